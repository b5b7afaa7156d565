//! The ids that a command last printed. An id is a position, so it may mean another finding when it is typed back.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Error, Workspace, parallel};
use crate::{
    engine::Current,
    review::{Finding, FindingKey},
    store::StateFolder,
};

const REMEMBERED_FOR: Duration = Duration::from_secs(30 * 24 * 3_600);

#[derive(PartialEq, Serialize, Deserialize)]
struct Printed {
    key: FindingKey,
    quote: Option<String>,
}

impl Printed {
    /// A rule's key may hang on a heading or on the order of its hits, so its quote has the last word.
    fn is(&self, finding: &Finding) -> bool {
        let is_same_rule = self.key.origin() == finding.origin() && self.quote == finding.fragment;
        match (finding.rule(), finding.stored_at) {
            (None, _) => self.key == finding.key,
            (Some(_), Some(_)) => self.key == finding.key || is_same_rule && self.quote.is_some(),
            (Some(_), None) => self.key == finding.key && is_same_rule,
        }
    }
}

fn name_of(current: &Current) -> String {
    format!("{} {}", current.stage(), current.context.unit.path)
}

pub struct PrintedIds(StateFolder);

impl PrintedIds {
    pub fn of(workspace: &Workspace) -> Self {
        Self(workspace.state.below("printed ids"))
    }

    fn printed_for(&self, current: &Current) -> BTreeMap<String, Printed> {
        self.0.recall(&name_of(current)).unwrap_or_default()
    }

    pub fn remember(&self, units: &[&Current]) {
        let remember = |current: &&Current| {
            let entry = |it: &Finding| (it.id.clone(), Printed { key: it.key.clone(), quote: it.fragment.clone() });
            let now: BTreeMap<String, Printed> = current.findings().map(entry).collect();
            // A check must work without a state folder. Its ids are then taken as they stand.
            now != self.printed_for(current) && self.0.remember(&name_of(current), &now).is_ok()
        };
        let is_filed = self.0.index();
        let with_ids =
            units.iter().filter(|current| current.findings().next().is_some() || is_filed(&name_of(current)));
        if parallel::map(with_ids.collect(), remember).contains(&true) {
            self.0.forget_older_than(REMEMBERED_FOR);
        }
    }

    /// Refuses if one of these findings has an id that was last printed for another.
    pub fn refuse_shifted(&self, current: &Current, findings: &[&Finding]) -> Result<(), Error> {
        let printed = self.printed_for(current);
        let shifted = findings.iter().find_map(|it| Some((&it.id, printed.get(&it.id).filter(|shown| !shown.is(it))?)));
        let Some((id, shown)) = shifted else { return Ok(()) };
        let now = current.review.findings.iter().find(|finding| shown.is(finding));
        let fate = now.map_or_else(|| "gone".to_owned(), |finding| format!("now {}", finding.id));
        Error::refused(format!(
            "{}: the {id} that was last printed is {fate}, and that id means another finding; run `specwalk check` again",
            current.context.unit.path
        ))
    }
}
