//! `F-NNN`. People talk of findings by their ids before these are saved, so an id that was shown stays.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{Finding, FindingKey, Origin};

/// The ids of the findings that are not stored yet, by key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShownIds(HashMap<FindingKey, String>);

impl ShownIds {
    /// Gives each new finding the id that it had, unless someone else has saved one under that, or else the next.
    /// They end up after the stored ones, in the order of their ids.
    pub fn assign(&mut self, findings: &mut [Finding]) {
        let (new, stored): (Vec<_>, Vec<_>) = findings.iter_mut().partition(|finding| finding.stored_at.is_none());
        let taken: HashSet<&str> = stored.iter().map(|finding| finding.id.as_str()).collect();
        let present: HashSet<&FindingKey> = new.iter().map(|finding| &finding.key).collect();
        self.0.retain(|_, id| !taken.contains(id.as_str()));
        // A rule's finding may come back at any time, but one that was undone only until another is written.
        let is_live = |key: &FindingKey| present.contains(key) || matches!(key.origin(), Origin::Rule(_));
        if present.iter().any(|&key| !self.0.contains_key(key)) {
            self.0.retain(|key, _| is_live(key));
        }
        // One that comes back into the file keeps the id that it had there.
        for finding in new.iter().filter(|it| !it.id.is_empty() && !taken.contains(it.id.as_str())) {
            if !self.0.contains_key(&finding.key) && self.0.values().all(|id| *id != finding.id) {
                self.0.insert(finding.key.clone(), finding.id.clone());
            }
        }
        let mut next = next_number(taken.into_iter().chain(self.0.values().map(String::as_str)));
        for finding in new {
            finding.stored.id.clone_from(self.0.entry(finding.key.clone()).or_insert_with(|| take_id(&mut next)));
        }
        findings.sort_by_cached_key(|it| it.stored_at.is_none().then(|| next_number([it.id.as_str()].into_iter())));
    }
}

pub(super) fn next_number<'a>(ids: impl Iterator<Item = &'a str>) -> u64 {
    u64::from(ids.filter_map(|id| id.strip_prefix("F-")?.parse::<u32>().ok()).max().unwrap_or(0)) + 1
}

pub(super) fn take_id(next_number: &mut u64) -> String {
    *next_number += 1;
    format!("F-{:03}", *next_number - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assigned(shown: &mut ShownIds, stored: &[&str], keys: &[&str]) -> Vec<String> {
        let stored = stored.iter().map(|&id| Finding {
            stored_at: Some(0),
            ..crate::review::StoredFinding { id: id.into(), ..Default::default() }.into()
        });
        let mut findings: Vec<Finding> = keys
            .iter()
            .map(|&key| Finding::from(crate::review::StoredFinding { key: key.into(), ..Default::default() }))
            .chain(stored)
            .collect();
        shown.assign(&mut findings);
        keys.iter().map(|key| findings.iter().find(|it| it.key == (*key).into()).unwrap().id.clone()).collect()
    }

    #[test]
    fn an_id_stays_when_the_finding_before_it_goes_and_moves_only_for_a_saved_one() {
        let mut shown = ShownIds::default();
        assert_eq!(assigned(&mut shown, &[], &["a/1", "b/1", "person/1"]), ["F-001", "F-002", "F-003"]);
        assert_eq!(assigned(&mut shown, &[], &["b/1", "person/2"]), ["F-002", "F-003"]);
        assert_eq!(assigned(&mut shown, &["F-002"], &["a/1", "b/1", "person/2"]), ["F-001", "F-004", "F-003"]);
    }
}
