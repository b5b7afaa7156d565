//! Whether a slice's reality check is there, and its evidence real.

use foldhash::HashSet;

use super::{Milestone, SlicePlan, each_slice, phrases_in};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::milestone::{
        slice::Cited,
        tags::{self, Tag},
    },
    review::Severity,
    text::{Message, Words, safe},
};

/// Each with whether it may be empty.
const PARTS: [(&str, bool); 4] =
    [("files_read", false), ("commands_run", true), ("assumptions", false), ("unknowns", true)];
static WAIVERS: Words = Words::named("waivers");

pub static BLOCK: Rule = Rule { id: "milestone-reality-check", severity: Severity::Critical, check: block };
pub static FILES: Rule = Rule { id: "milestone-unread-file", severity: Severity::Critical, check: files };
pub static ASSUMPTION: Rule =
    Rule { id: "milestone-unverified-assumption", severity: Severity::Critical, check: assumptions };
pub static WAIVER: Rule = Rule { id: "milestone-silent-waiver", severity: Severity::Critical, check: waivers };

fn block(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let source = &plan.source;
        let hit_with = |at, id, parts: &[&str]| {
            let message = message!(id, slice = &slice.id, parts = parts.join(", "));
            Hit::new(format!("{} {id}", slice.id), source.at(at), message)
        };
        let hit = |at, id| hit_with(at, id, &[]);
        let tasks = source
            .first("tasks", &source.all())
            .or(plan.tasks.first().map(|task| task.tag.clone()))
            .map(|tag| tag.whole.start);
        let Some(block) = plan.reality_check.as_ref().filter(|block| !source.body(block).is_empty()) else {
            let at = plan.reality_check.as_ref().map(|block| block.whole.start).or(tasks);
            return vec![hit(at.unwrap_or(0), "milestone.no-reality-check")];
        };
        let (mut absent, mut empty) = (Vec::new(), Vec::new());
        for (name, may_be_empty) in PARTS {
            match plan.checked(name).first() {
                None => absent.push(name),
                Some(part) => empty.extend((!may_be_empty && source.body(part).is_empty()).then_some(name)),
            }
        }
        let at = block.whole.start;
        let listing = |names: Vec<&str>, id| (!names.is_empty()).then(|| hit_with(at, id, &names));
        let faults = [
            tasks.filter(|&tasks| tasks < at).map(|_| hit(at, "milestone.late-reality-check")),
            listing(absent, "milestone.no-part"),
            listing(empty, "milestone.empty-part").map(|hit| hit.severity(Severity::Warning)),
        ];
        faults.into_iter().flatten().collect()
    })
}

fn files(context: &Context) -> Outcome {
    let milestone = Milestone::of(context);
    each_slice(context, |slice, plan| {
        let (mut hits, mut seen) = (Vec::new(), HashSet::default());
        for entry in plan.listed("files_read") {
            let paths = Cited::all(&entry.text).map(|cited| cited.path).filter(|path| !path.contains('*'));
            for path in paths.filter(|path| !milestone.exists(context, path) && seen.insert(path.to_string())) {
                let message = message!("milestone.no-such-file", slice = &slice.id, path = path);
                hits.push(
                    Hit::new(format!("{} {path}", slice.id), plan.source.document.span(entry.lines), message)
                        .quoting(path),
                );
            }
        }
        hits
    })
}

/// A block of the reality check, as one line.
fn text_of(plan: &SlicePlan, name: &str) -> String {
    plan.checked(name)
        .iter()
        .map(|block| safe::one_line(&tags::decoded(plan.source.body(block))))
        .collect::<Vec<_>>()
        .join(" ")
}

/// `a.rs:1` is neither in `a.rs:12` nor in `data.rs:1`.
fn has_token(text: &str, token: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() || "_-/".contains(c);
    text.match_indices(token).any(|(at, _)| {
        let after = &text[at + token.len()..];
        !text[..at].trim_end_matches("./").ends_with(joins)
            && !after.strip_prefix('.').unwrap_or(after).starts_with(joins)
    })
}

fn assumptions(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let (files, commands) = (text_of(plan, "files_read"), text_of(plan, "commands_run"));
        let is_there = |evidence: &str| match evidence
            .trim()
            .strip_prefix("cmd:")
            .map(|command| command.trim_matches([' ', '`']))
        {
            Some(command) => !command.is_empty() && commands.contains(&safe::one_line(command)),
            None => evidence.contains(['.', '/', ':']) && has_token(&files, evidence.trim().trim_start_matches("./")),
        };
        let hit = |tag: &Tag| {
            let message = match tag.filled("verified_by") {
                None => Message::new("milestone.no-evidence"),
                Some(evidence) if is_there(evidence) || evidence.split(',').all(is_there) => return None,
                Some(evidence) => message!("milestone.false-evidence", evidence = evidence),
            };
            let text = safe::one_line(plan.source.body(tag));
            Some(Hit::new(
                format!("{} {text}", slice.id),
                plan.source.place(tag),
                message.with("text", safe::shorten(&text, 80)),
            ))
        };
        let tagged = plan.checked("assumption");
        let loose = plan.listed("assumptions").into_iter().filter(|_| tagged.is_empty()).map(|entry| {
            let message = message!("milestone.no-evidence", text = safe::shorten(&entry.text, 80));
            Hit::new(format!("{} {}", slice.id, entry.text), plan.source.document.span(entry.lines), message)
        });
        tagged.iter().filter_map(hit).chain(loose).collect::<Vec<_>>()
    })
}

fn waivers(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let (source, mut seen) = (&plan.source, HashSet::default());
        let span = plan.reality_check.as_ref().map_or(0..0, |block| block.body.clone());
        let found =
            phrases_in(&source.prose[span.clone()], &WAIVERS).into_iter().filter(|(_, phrase)| seen.insert(*phrase));
        let hits = found.map(|(own, phrase)| {
            let words = &source.text[span.start..][own.clone()];
            let message = message!("milestone.waiver", slice = &slice.id, phrase = safe::one_line(words));
            Hit::new(format!("{} {phrase}", slice.id), source.at(span.start + own.start), message).quoting(words)
        });
        hits.collect::<Vec<_>>()
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn the_block_stands_above_the_tasks_with_all_its_parts() {
        let task = "<tasks><task id=\"M001-S002-T0001\"/></tasks>";
        clean()
            .with(SECOND, &format!("<reality_check><!-- later --></reality_check>{task}"))
            .raises(&BLOCK, &["has no reality check"]);
        let late = format!("{task}<reality_check><files_read/></reality_check>");
        clean().with(SECOND, &late).raises(&BLOCK, &["below", "commands_run, assumptions, unknowns", "WARNING"]);
        clean().edit(FIRST, "- `python3 --version` → \"Python 3.12.1\"", "").raises(&BLOCK, &[]);
    }

    #[test]
    fn a_file_that_was_read_exists_whatever_its_line() {
        clean().edit(SECOND, "- src/api.py:1", "- src/app.py:1").raises(&FILES, &["src/app.py"]);
        clean().edit(SECOND, "- src/api.py:1", "* `src/api.py:900` (routes)").raises(&FILES, &[]);
        clean().edit(SECOND, "- src/api.py:1", "- **src/api.py:1**\n- src/*.py").raises(&FILES, &[]);
        clean().edit(SECOND, "- src/api.py:1", "- src/api.py:1, src/app.py:2").raises(&FILES, &["src/app.py"]);
    }

    #[test]
    fn evidence_is_matched_as_a_whole_token() {
        clean().edit(SECOND, "- src/api.py:1", "- src/api.py:12").raises(&ASSUMPTION, &["src/api.py:1"]);
        clean().edit(SECOND, "by=\"src/", "by=\"./src/").raises(&ASSUMPTION, &[]);
        clean().edit(SECOND, "verified_by=\"src/api.py:1\"", "").raises(&ASSUMPTION, &["has no verified_by"]);
        clean().edit(FIRST, "cmd:python3 --version", "cmd:pip list").raises(&ASSUMPTION, &["cmd:pip list"]);
        clean().edit(FIRST, "cmd:python3 --version", "cmd:python3").raises(&ASSUMPTION, &[]);
    }

    #[test]
    fn a_waiver_is_a_whole_word_inside_the_block() {
        clean().edit(FIRST, "Python is", "Python is Likely").raises(&WAIVER, &["\"Likely\""]);
        clean().edit(FIRST, "Python is", "It should\n    work. Python is").raises(&WAIVER, &["\"should work\""]);
        acting("It should work.").edit(FIRST, "Python is", "Python is unlikely").raises(&WAIVER, &[]);
    }
}
