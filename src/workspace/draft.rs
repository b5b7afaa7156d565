//! A key changes a few bytes of a half-typed text, and the journal gets only those.

use serde::{Deserialize, Serialize};

/// At this byte, so many bytes give way to this text.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splice(usize, usize, String);

impl Splice {
    pub fn between(old: &str, new: &str) -> Self {
        let start = common_bytes(old.chars(), new.chars());
        let end = common_bytes(old[start..].chars().rev(), new[start..].chars().rev());
        Self(start, old.len() - start - end, new[start..new.len() - end].to_owned())
    }

    /// `None` if it was not made for this text.
    pub fn apply(&self, old: &str) -> Option<String> {
        let Self(start, removed, added) = self;
        Some([old.get(..*start)?, added, old.get(start.checked_add(*removed)?..)?].concat())
    }
}

fn common_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(same, _)| same.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_splice_holds_only_what_differs() {
        assert_eq!(Splice::between("aяa", "aяяa"), Splice(3, 0, "я".into()));
        for (old, new) in [("aaa", "aa"), ("", "я"), ("мир", "мор"), ("same", "same")] {
            assert_eq!(Splice::between(old, new).apply(old).as_deref(), Some(new));
        }
    }
}
