//! The keys worth showing just now, most useful first.

use crate::tui::action::Action;

pub type Hint = (Action, &'static str);

pub const VERDICTS: [Hint; 3] =
    [(Action::AskForFix, "ask for a fix"), (Action::Accept, "fine as is"), (Action::Wontfix, "won't fix")];
pub const NEW_FINDING: Hint = (Action::NewFinding, "new finding");

#[derive(Default)]
pub struct Hints(pub Vec<Hint>);

impl Hints {
    /// A key is hinted at once, in the first words that it was added with.
    pub fn add(&mut self, some: &[Hint]) {
        for &hint in some {
            if self.0.iter().all(|known| known.0 != hint.0) {
                self.0.push(hint);
            }
        }
    }

    pub fn offer(&mut self, is_apt: bool, some: &[Hint]) {
        if is_apt {
            self.add(some);
        }
    }
}
