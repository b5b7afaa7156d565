//! Rules and questions on the model. Each is written once; a format chooses its id, severity and wording.

pub mod agreement;
pub mod broken_link;
pub mod changes;
pub mod checks;
pub mod citations;
pub mod contradictions;
pub mod coverage;
pub mod criteria;
pub mod cycles;
mod dangling;
mod drift;
pub mod duplicate_heading;
pub mod gather;
pub mod needs;
pub mod numbering;
pub mod observable;
pub mod order;
pub mod pairing;
pub mod phrases;
pub mod placeholder;
pub mod recognised;
pub mod terms;
mod uncited;
pub mod unfilled;
pub mod unread;
pub mod vague_word;
pub mod verification;

#[cfg(test)]
pub mod testing;
