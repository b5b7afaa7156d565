//! `specwalk verdict`

use clap::Args;
use foldhash::HashSet;

use super::{
    Exit,
    arguments::{Opened, Where, Who},
    ids, output,
};
use crate::{
    review::{Conflict, Decision, Finding, FindingKey, StoredFinding, UnitId, Verdict},
    text::{Language, safe},
    workspace::{Error, Session},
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
    let (index, keys) = ids::find(&mut session, &units, &arguments.ids)?;
    let decisions: Vec<_> = keys.iter().map(|key| (key.clone(), Decision::Verdict(arguments.verdict))).collect();
    let (keys, reviewer) = (HashSet::<FindingKey>::from_iter(keys), session.workspace.reviewer());
    let before = session.current(index)?.review.findings.iter().filter(|finding| keys.contains(&finding.key));
    let before: Vec<Finding> = before.cloned().collect();
    session.decide_because(index, &decisions, arguments.note.as_deref().unwrap_or_default())?;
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
        let unexplained = before.iter().filter(|_| arguments.note.is_none());
        let asked = unexplained.filter_map(|finding| ask_why(finding, &reviewer, arguments.verdict, &unit));
        output::print_lines(
            lines.chain(replaced).chain(asked).chain(output::written(&saved, session.workspace.language())),
        )?;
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

fn ask_why(finding: &Finding, reviewer: &str, verdict: Verdict, unit: &UnitId) -> Option<String> {
    let (id, name) = (&finding.id, finding.overruled_by(reviewer, verdict)?);
    let command = format!("specwalk reply {id} {} {} --text TEXT", unit.stage, safe::shell_word(&unit.path));
    Some(format!("That overrules a CRITICAL of {name}'s. Tell them why with: {command}"))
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
