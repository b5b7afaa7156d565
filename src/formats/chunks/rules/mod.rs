//! The rules of a chunked plan, and what they share.

pub mod code;
pub mod decisions;
pub mod dependencies;
pub mod index;
pub mod length;
pub mod naming;
pub mod numbers;
pub mod structure;
pub mod vague;

use super::read::{self, Plan, chunk::Chunk};
use crate::{
    formats::{Context, Hit, Outcome},
    text::Message,
};

/// Runs a check on each chunk; `shared` is as for [`as_one_if_shared`].
fn each_chunk(context: &Context, shared: Message, check: impl Fn(&Chunk) -> Vec<Hit>) -> Outcome {
    let plan = read::plan(context);
    let hits =
        plan.chunks.iter().enumerate().flat_map(|(index, it)| check(it).into_iter().map(move |hit| (index, hit)));
    Outcome::Ran(as_one_if_shared(&plan, "", shared, hits.collect()))
}

/// A fault that most chunks share is one finding, said by `shared`, which gets `{count}`, `{total}` and `{chunks}`.
/// Each hit comes with its chunk, in their order.
fn as_one_if_shared(plan: &Plan, subject: &str, shared: Message, hits: Vec<(usize, Hit)>) -> Vec<Hit> {
    let (mut chunks, mut hits): (Vec<usize>, Vec<Hit>) = hits.into_iter().unzip();
    chunks.dedup();
    if chunks.len() < 3 || chunks.len() * 2 <= plan.chunks.len() {
        return hits;
    }
    let message = shared.with("count", chunks.len()).with("total", plan.chunks.len()).with("chunks", plan.tags(chunks));
    vec![Hit { subject: subject.to_owned(), message, ..hits.swap_remove(0) }]
}

#[cfg(test)]
pub mod testing {
    use crate::{
        formats::{Context, Outcome, Rule, testing},
        review::Stage,
        text::Language,
    };

    /// The overview, the three chunks by their numbers, and the conventions.
    pub const FILES: [(&str, &str); 5] = [
        (
            "docs/plans/holds/00-overview.md",
            include_str!("../../../../tests/fixtures/chunks/docs/plans/holds/00-overview.md"),
        ),
        (
            "docs/plans/holds/01-model.md",
            include_str!("../../../../tests/fixtures/chunks/docs/plans/holds/01-model.md"),
        ),
        (
            "docs/plans/holds/02-guards.md",
            include_str!("../../../../tests/fixtures/chunks/docs/plans/holds/02-guards.md"),
        ),
        (
            "docs/plans/holds/03-route.md",
            include_str!("../../../../tests/fixtures/chunks/docs/plans/holds/03-route.md"),
        ),
        (
            "docs/plans/00-conventions.md",
            include_str!("../../../../tests/fixtures/chunks/docs/plans/00-conventions.md"),
        ),
    ];
    pub const CONVENTIONS: usize = 4;
    /// In place of the old text: the whole file.
    pub const ALL: &str = "";
    /// In place of a file's whole text: there is no such file.
    pub const GONE: &str = "gone";

    /// An index into [`FILES`], a text of that file, and what replaces it.
    pub type Edit<'a> = (usize, &'a str, &'a str);

    pub fn edited(edits: &[Edit]) -> Context {
        extended(edits, &[])
    }

    /// With more files in the plan's folder.
    pub fn extended(edits: &[Edit], more: &[(&str, &str)]) -> Context {
        let mut files = FILES.map(|(path, text)| (path.to_owned(), text.to_owned())).to_vec();
        for &(file, old, new) in edits {
            let text = &mut files[file].1;
            assert!(text.contains(old), "the fixture has no {old}");
            *text = if old == ALL { new.to_owned() } else { text.replace(old, new) };
        }
        files.extend(more.iter().map(|(name, text)| (format!("docs/plans/holds/{name}"), (*text).to_owned())));
        let files: Vec<(&str, &str)> =
            files.iter().map(|(path, text)| (&**path, &**text)).filter(|it| it.1 != GONE).collect();
        testing::context(Stage::Plan, &files)
    }

    pub fn hits(rule: &Rule, edits: &[Edit]) -> Vec<String> {
        hits_in(rule, &edited(edits))
    }

    /// As `STEM:LINE SEVERITY text`.
    pub fn hits_in(rule: &Rule, context: &Context) -> Vec<String> {
        let Outcome::Ran(hits) = (rule.check)(context) else { panic!("{} did not run", rule.id) };
        let described = hits.iter().zip(testing::hits(rule, context));
        described.map(|(hit, text)| format!("{}:{text}", hit.place.path.stem())).collect()
    }

    pub fn why_not_run(rule: &Rule, edits: &[Edit]) -> String {
        let Outcome::NotRun(reason) = (rule.check)(&edited(edits)) else { panic!("{} ran", rule.id) };
        reason.say(Language::En)
    }
}

#[cfg(test)]
mod tests {
    use super::testing::*;
    use crate::formats::{chunks::checklist::PHASES, testing};

    #[test]
    fn every_rule_runs_on_the_clean_plan_and_raises_nothing() {
        for rule in PHASES.iter().flat_map(|phase| phase.checks).flat_map(|check| check.rules) {
            assert_eq!(hits(rule, &[]), [""; 0], "{}", rule.id);
        }
    }

    #[test]
    fn a_file_that_is_cut_anywhere_is_still_read() {
        for (file, (_, text)) in FILES.iter().enumerate() {
            for (end, _) in text.char_indices().step_by(11) {
                let context = edited(&[(file, ALL, &text[..end])]);
                assert!(testing::all_hits(&context).iter().all(|hit| !hit.contains("CRITICAL")), "{file} {end}");
                assert_eq!(context.model().tasks.len(), 3);
            }
        }
    }
}
