//! What was decided since the topic was opened, to be printed when the screen closes.

use foldhash::HashSet;

use crate::{
    report::markdown,
    review::{Change, FindingKey, UnitId},
    tui::widgets::count,
    workspace::Session,
};

#[derive(Default, Clone)]
pub struct Sitting {
    /// For each unit that was edited, the findings that were decided.
    touched: Vec<(UnitId, HashSet<FindingKey>)>,
}

impl Sitting {
    /// That of the edits that are not saved yet.
    pub fn unsaved(session: &Session) -> Self {
        let touched = session.work.edits().map(|edit| {
            let decided = edit.change.finding().filter(|_| matches!(edit.change, Change::Decide { .. }));
            (edit.unit.clone(), decided.into_iter().cloned().collect())
        });
        Self { touched: touched.collect() }
    }

    pub fn add(&mut self, other: Self) {
        self.touched.extend(other.touched);
    }

    /// What was decided and what is open, as Markdown; empty if nothing was done.
    pub fn account(&self, session: &Session) -> String {
        let (unsaved, mut account) = (Self::unsaved(session), Vec::new());
        for current in session.slots.iter().flat_map(|slot| &slot.current) {
            let own: Vec<_> =
                self.touched.iter().chain(&unsaved.touched).filter(|(unit, _)| current.context.unit.is(unit)).collect();
            if !own.is_empty() {
                let decided: HashSet<&FindingKey> = own.iter().flat_map(|(_, keys)| keys).collect();
                account.push(markdown::account(
                    current,
                    &|finding| decided.contains(&finding.key),
                    session.workspace.language(),
                ));
            }
        }
        match session.work.steps().len() {
            0 => {}
            steps => account.push(format!("{} kept for later, and not yet in the files.\n", count(steps, "edit"))),
        }
        account.join("\n")
    }
}
