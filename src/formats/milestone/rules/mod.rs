//! The rules of a milestone.

pub mod agents;
pub mod completeness;
pub mod coverage;
pub mod dependencies;
pub mod ids;
pub mod inputs;
pub mod over_specified;
pub mod patterns;
pub mod reality;
pub mod scope;
pub mod verify;

use super::{
    plan::{Milestone, Placed, Slice},
    slice::SlicePlan,
    tags::Span,
};
use crate::{
    engine::{Context, Hit, Outcome},
    text::{Message, Words, words},
};

fn not_run() -> Outcome {
    Outcome::NotRun(Message::new("milestone.not-run.no-tasks"))
}

fn each_slice<I: IntoIterator<Item = Hit>>(
    context: &Context,
    mut check: impl FnMut(&Slice, &SlicePlan) -> I,
) -> Outcome {
    let milestone = Milestone::of(context);
    if milestone.plans().next().is_none() {
        return not_run();
    }
    milestone.plans().flat_map(|(slice, plan)| check(slice, plan)).collect()
}

fn each_task<I: IntoIterator<Item = Hit>>(context: &Context, check: impl FnMut(Placed) -> I) -> Outcome {
    let milestone = Milestone::of(context);
    if milestone.tasks().next().is_none() {
        return not_run();
    }
    milestone.tasks().flat_map(check).collect()
}

impl Placed<'_> {
    /// The task's one hit under a rule, at its opening tag.
    fn hit(&self, message: Message) -> Hit {
        self.hit_at(self.task.tag.whole.start, message)
    }

    fn hit_at(&self, offset: usize, message: Message) -> Hit {
        Hit::new(&self.task.id, self.plan.source.at(offset), message.with("task", &self.task.id))
    }
}

/// Where these phrases stand in a text as whole words, in any letter case. They are given in lower case.
fn phrases_in(text: &str, phrases: &[&'static str]) -> Vec<(Span, &'static str)> {
    let lower = text.to_ascii_lowercase();
    let mut found = Vec::new();
    for &phrase in phrases {
        let (mut from, first) = (0, phrase.split(' ').next().unwrap_or(phrase));
        while let Some(at) = words::find_word(&lower[from..], first).map(|at| from + at) {
            from = at + first.len();
            let rest = phrase.split(' ').skip(1).try_fold(&lower[from..], after_word);
            found.extend(rest.map(|rest| (at..lower.len() - rest.len(), phrase)));
        }
    }
    found.sort_unstable_by_key(|(span, _)| span.start);
    found
}

/// What follows the word, if it comes next, on this line or the one below. A wider gap is blanked-out code.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let next = text.strip_prefix(' ').unwrap_or(text);
    let next = next.strip_prefix('\n').map_or(next, |below| below.trim_start_matches([' ', '\t']));
    next.strip_prefix(word).filter(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// Whether the words shortly before an offset, in its clause, deny or remove what stands there.
fn is_denied(text: &str, offset: usize) -> bool {
    static DENIALS: Words = Words::named("denials");
    let clause = text[text.floor_char_boundary(offset.saturating_sub(60))..offset]
        .rsplit(['\n', ';', '>'])
        .next()
        .unwrap_or_default();
    !phrases_in(clause.rsplit(". ").next().unwrap_or(clause), &DENIALS).is_empty()
}
