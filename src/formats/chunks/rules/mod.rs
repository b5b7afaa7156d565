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
    engine::{Context, Hit, Outcome},
    rules::gather,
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
    let one = gather::as_one(&hits, subject, message);
    one.map(|hit| Hit { fragment: hits.swap_remove(0).fragment, ..hit }).into_iter().collect()
}

#[cfg(test)]
pub mod testing {
    use include_dir::{Dir, include_dir};

    use crate::{
        engine::{Context, Outcome, Rule},
        formats::testing::{self, Sample},
    };

    /// The overview, the three chunks by their numbers, and the conventions.
    pub const FILES: [&str; 5] = [
        "docs/plans/holds/00-overview.md",
        "docs/plans/holds/01-model.md",
        "docs/plans/holds/02-guards.md",
        "docs/plans/holds/03-route.md",
        "docs/plans/00-conventions.md",
    ];
    pub const CONVENTIONS: usize = 4;
    /// In place of the old text: the whole file.
    pub const ALL: &str = "";
    /// In place of a file's whole text: there is no such file.
    pub const GONE: &str = "gone";

    /// An index into [`FILES`], a text of that file, and what replaces it.
    pub type Edit<'a> = (usize, &'a str, &'a str);

    pub fn clean_text(file: usize) -> String {
        edited(&[]).document(FILES[file]).unwrap().text().to_owned()
    }

    pub fn edited(edits: &[Edit]) -> Context {
        extended(edits, &[])
    }

    /// With more files in the plan's folder.
    pub fn extended(edits: &[Edit], more: &[(&str, &str)]) -> Context {
        static FIXTURE: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/chunks");
        let edit = |sample: Sample, &(file, old, new): &Edit| match (old, new) {
            (ALL, GONE) => sample.without(FILES[file]),
            (ALL, _) => sample.with(FILES[file], new),
            _ => sample.edit_all(FILES[file], old, new),
        };
        let sample = edits.iter().fold(Sample::new(&FIXTURE, "docs/plans/holds"), edit);
        more.iter()
            .fold(sample, |sample, (name, text)| sample.with(&format!("docs/plans/holds/{name}"), text))
            .context()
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
        testing::why_not_run(rule, &edited(edits))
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
        for file in 0..FILES.len() {
            let text = clean_text(file);
            for (end, _) in text.char_indices().step_by(11) {
                let context = edited(&[(file, ALL, &text[..end])]);
                assert!(testing::all_hits(&context).iter().all(|hit| !hit.contains("CRITICAL")), "{file} {end}");
                assert_eq!(context.model().tasks.len(), 3);
            }
        }
    }
}
