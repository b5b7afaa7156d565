//! From the ids that a call names to the findings that they stand for.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::{
    review::FindingKey,
    workspace::{Depth, Error, PrintedIds, Session},
};

/// The one unit that has all these findings, and their keys.
pub fn find(session: &mut Session, units: &[usize], ids: &str) -> Result<(usize, Vec<FindingKey>), Error> {
    let ids: Vec<&str> = ids.split(',').map(str::trim).filter(|id| !id.is_empty()).collect();
    if ids.is_empty() {
        return Error::refused("name the findings by their ids, such as F-001,F-004");
    }
    let wanted: BTreeSet<String> = ids.iter().map(|id| id.to_ascii_uppercase()).collect();
    let mut unknown = wanted.clone();
    // An id may be one that only `check --force` has shown.
    for depth in [Depth::Checked, Depth::Forced] {
        let mut found = Vec::new();
        for &index in units {
            let (mut missing, mut keys) = (wanted.clone(), Vec::new());
            for finding in &session.check(index, depth)?.review.findings {
                let id = finding.id.to_ascii_uppercase();
                keys.extend(wanted.contains(&id).then(|| finding.key.clone()));
                missing.remove(&id);
                unknown.remove(&id);
            }
            found.extend(missing.is_empty().then_some((index, keys)));
        }
        if let [(one, _), (other, _), ..] = &found[..] {
            let [one, other] = [one, other].map(|&index| &session.slots[index].unit);
            let both = format!("{} {} and {} {}", one.stage, one.path, other.stage, other.path);
            return Error::refused(format!("both {both} have {}; name the stage and the file", ids.join(", ")));
        }
        if let Some((index, keys)) = found.pop() {
            refuse_if_unclear(session, index, &keys)?;
            return Ok((index, keys));
        }
    }
    let name = match units {
        [index] => &*session.slots[*index].unit.path,
        _ => &session.topic.name,
    };
    Error::refused(match Vec::from_iter(unknown).join(", ") {
        none if none.is_empty() => format!("{name}: {} are in different stages; name one stage a call", ids.join(", ")),
        unknown => format!("{name}: there is no finding {unknown}; `specwalk check --keep-going` lists the open ones"),
    })
}

fn refuse_if_unclear(session: &Session, index: usize, keys: &[FindingKey]) -> Result<(), Error> {
    let (current, keys) = (session.current(index)?, HashSet::<&FindingKey>::from_iter(keys));
    let named: Vec<_> = current.review.findings.iter().filter(|finding| keys.contains(&finding.key)).collect();
    let mut ids = HashSet::default();
    if let Some(second) = named.iter().find(|finding| !ids.insert(finding.id.to_ascii_uppercase())) {
        let (path, id) = (&current.context.unit.path, &second.id);
        return Error::refused(format!(
            "{path}: {id} is ambiguous, as several findings have it; `specwalk merge` renumbers them"
        ));
    }
    PrintedIds::of(&session.workspace).refuse_shifted(current, &named)
}
