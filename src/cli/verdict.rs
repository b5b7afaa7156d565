//! `specwalk verdict`

use std::collections::{BTreeSet, HashSet};

use clap::Args;

use super::{
    Exit,
    arguments::{Opened, Where, Who},
    output,
};
use crate::{
    review::{Conflict, Decision, Finding, FindingKey, StoredFinding, Verdict},
    text::Language,
    workspace::{Depth, Error, Session},
};

#[derive(Args)]
pub struct Arguments {
    verdict: Verdict,
    /// The findings, as `check` prints them: F-001,F-004
    #[arg(value_name = "ID[,ID…]")]
    ids: String,
    #[command(flatten)]
    place: Where,
    /// Why; it is kept with the finding
    #[arg(long, allow_hyphen_values = true)]
    note: Option<String>,
    #[command(flatten)]
    who: Who,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let Opened { mut session, units, .. } = arguments.place.open_named(language, &arguments.who)?;
    let ids: Vec<&str> = arguments.ids.split(',').map(str::trim).filter(|id| !id.is_empty()).collect();
    if ids.is_empty() {
        return Error::refused("name the findings by their ids, such as F-001,F-004");
    }
    let (index, keys) = find(&mut session, &units, &ids)?;
    let decisions: Vec<_> = keys.iter().map(|key| (key.clone(), Decision::Verdict(arguments.verdict))).collect();
    let (keys, reviewer) = (HashSet::<FindingKey>::from_iter(keys), session.workspace.reviewer());
    let before = session.current(index)?.review.findings.iter().filter(|finding| keys.contains(&finding.key));
    let before: Vec<Finding> = before.cloned().collect();
    session.decide(index, &decisions)?;
    if let Some(note) = &arguments.note {
        annotate(&mut session, index, &before, note)?;
    }
    let unit = session.slots[index].unit.id();
    let saved = session.save()?;
    let review = &session.current(session.index_of(&unit).unwrap_or_default())?.review;

    let findings = || review.findings.iter().filter(|finding| keys.contains(&finding.key));
    let is_replaced =
        |it: &&Finding| !it.is_open() && it.verdict != arguments.verdict && it.verdict_by.as_ref() != Some(&reviewer);
    if !saved.written.is_empty() || saved.problems.is_empty() {
        let lines = findings().map(|finding| format!("{} {}: {}", finding.id, finding.verdict.name(), finding.text));
        let replaced = before.iter().filter(is_replaced).map(|it| {
            format!("{} was {} by {}", it.id, it.verdict.name(), it.verdict_by.as_deref().unwrap_or("another tool"))
        });
        let replaced = replaced.filter(|_| saved.conflicts.is_empty());
        output::print_lines(lines.chain(replaced).chain(output::written(&saved, session.workspace.language())))?;
    }
    if saved.conflicts.iter().any(|conflict| matches!(conflict, Conflict::Verdict { .. })) {
        return Error::refused(
            "someone else gave another verdict just now, and theirs stands; give yours again to replace it",
        );
    }
    if findings().any(|finding| finding.is_open() && arguments.verdict != Verdict::Open) {
        return Error::refused(
            "the text changed while the verdict was being saved; read it and give the verdict again",
        );
    }
    Ok(output::problems(&saved))
}

/// The caller has not seen the note that is there, so one that is not their own stays above the new one.
fn annotate(session: &mut Session, index: usize, findings: &[Finding], note: &str) -> Result<(), Error> {
    let (reviewer, mut replaced) = (Some(session.workspace.reviewer()), Vec::new());
    for StoredFinding { key, note: theirs, note_by, .. } in findings.iter().map(|it| &it.stored) {
        let Some(theirs) = theirs.as_deref().filter(|_| *note_by != reviewer).map(str::trim_end) else {
            replaced.push(key.clone());
            continue;
        };
        if !note.trim().is_empty() && !format!("\n{theirs}\n").contains(&format!("\n{note}\n")) {
            session.annotate(index, std::slice::from_ref(key), &format!("{theirs}\n{note}"))?;
        }
    }
    session.annotate(index, &replaced, note)
}

/// The one unit that has all these findings, and their keys. Another tool may have given two findings one id.
fn find(session: &mut Session, units: &[usize], ids: &[&str]) -> Result<(usize, Vec<FindingKey>), Error> {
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
        if let Some(only) = found.pop() {
            return Ok(only);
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
