//! A plan that leaves part of the work for later, or was itself left unfinished.

use super::{Milestone, Placed, each_slice, each_task, is_denied, phrases_in};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::milestone::tags::{Source, Span},
    read::identifiers,
    review::Severity,
    text::{Place, Words, words},
};

static STUBS: Words = Words::named("stubs");
static WORKAROUNDS: Words = Words::named("workarounds");

pub static STUB: Rule = Rule { id: "milestone-stub", severity: Severity::Warning, check: undeferred };
pub static WORKAROUND: Rule = Rule { id: "milestone-workaround", severity: Severity::Warning, check: workarounds };
pub static UNRUNNABLE: Rule = Rule { id: "milestone-nothing-to-run", severity: Severity::Warning, check: unrunnable };
pub static PLACEHOLDER: Rule = Rule { id: "milestone-leftover", severity: Severity::Warning, check: leftovers };

pub struct Stub {
    /// A task's id, or a criterion's label.
    pub owner: String,
    pub word: &'static str,
    pub place: Place,
}

fn affirmed(text: &str, phrases: &[&'static str]) -> impl Iterator<Item = (Span, &'static str)> {
    phrases_in(text, phrases).into_iter().filter(|(span, _)| !is_denied(text, span.start))
}

/// The word by which a criterion settles for less. The placeholder of an input field is none.
fn stub_word(criterion: &str) -> Option<&'static str> {
    let is_about_a_field = || !phrases_in(criterion, &["input", "field", "textarea", "search box"]).is_empty();
    let prose = words::without_code(criterion);
    affirmed(&prose, &STUBS).map(|(_, word)| word).find(|&word| word != "placeholder" || !is_about_a_field())
}

pub fn stubs(milestone: &Milestone) -> Vec<Stub> {
    let of_tasks = milestone.tasks().filter_map(|Placed { plan, task, .. }| {
        let (entry, word) =
            plan.promises(task).into_iter().find_map(|entry| Some((entry.lines, stub_word(&entry.text)?)))?;
        Some(Stub { owner: task.id.clone(), word, place: plan.source.document.span(entry) })
    });
    let criteria =
        milestone.slices.iter().flat_map(|slice| &slice.uat).flat_map(|uat| &uat.criteria).map(|it| &it.item);
    let of_uat = criteria.filter_map(|item| {
        Some(Stub { owner: item.label.clone(), word: stub_word(&item.title)?, place: item.place.clone() })
    });
    of_tasks.chain(of_uat).collect()
}

fn undeferred(context: &Context) -> Outcome {
    let milestone = Milestone::of(context);
    let found = if milestone.discussion.deferred.is_empty() { stubs(&milestone) } else { Vec::new() };
    let hit = |stub: Stub| {
        Hit::new(&stub.owner, stub.place, message!("milestone.stub", owner = &stub.owner, word = stub.word))
    };
    found.into_iter().map(hit).collect()
}

fn workarounds(context: &Context) -> Outcome {
    each_task(context, |placed| {
        let (source, body) = (&placed.plan.source, &placed.task.tag.body);
        let (span, word) = affirmed(&source.prose[body.clone()], &WORKAROUNDS).next()?;
        let has_record = identifiers::mentioned(&source.text[body.clone()])
            .any(|id| id.starts_with("ADR") || id.starts_with("D-arch-"));
        let hit = placed.hit_at(body.start + span.start, message!("milestone.workaround", word = word));
        (!has_record).then(|| hit.quoting(&source.text[body.start..][span]))
    })
}

fn unrunnable(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let last = plan.tasks.last().filter(|_| plan.tasks.iter().all(|task| task.verify_lines().next().is_none()))?;
        Some(Hit::new(
            &slice.id,
            plan.source.at(last.tag.whole.start),
            message!("milestone.unrunnable", slice = &slice.id),
        ))
    })
}

fn leftovers(context: &Context) -> Outcome {
    let milestone = Milestone::of(context);
    let hit = |(source, exempt): (&Source, Option<Span>)| {
        let is_variable = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let variables = source.prose.match_indices("{{").filter_map(|(at, _)| {
            let (name, _) = source.prose[at + 2..source.prose.floor_char_boundary(at + 60)].split_once("}}")?;
            is_variable(name).then_some((at, name.len() + 4))
        });
        let marks = phrases_in(&source.prose, &["tbd"]).into_iter().map(|(span, _)| (span.start, span.len()));
        let found: Vec<_> =
            marks.filter(|(at, _)| !exempt.as_ref().is_some_and(|it| it.contains(at))).chain(variables).collect();
        let &(at, length) = found.iter().min()?;
        let (name, mark) = (source.document.path.name(), &source.text[at..at + length]);
        let message = message!("milestone.leftover", file = name, mark = mark, count = found.len());
        Some(Hit::new(&*source.document.path, source.at(at), message).quoting(mark))
    };
    // In a reality check, `TBD` is a waiver and has its own rule.
    let plans =
        milestone.plans().map(|(_, plan)| (&plan.source, plan.reality_check.as_ref().map(|block| block.whole.clone())));
    plans
        .chain(milestone.slices.iter().flat_map(|slice| &slice.uat).map(|uat| (&uat.source, None)))
        .filter_map(hit)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn a_stub_needs_something_deferred() {
        let promising = |text: &str| with_sibling("", &format!("<acceptance_criteria>- {text}</acceptance_criteria>"));
        let undeferred = |text| promising(text).edit(CONTEXT, "- Sharing tags between users", "<!-- none yet -->");
        undeferred("Search is a stub").raises(&STUB, &["M001-S001-T0002"]);
        undeferred("The page is a placeholder").raises(&STUB, &["M001-S001-T0002"]);
        undeferred("The input has the placeholder \"Tag\"").raises(&STUB, &[]);
        undeferred("No stub remains").raises(&STUB, &[]);
        promising("Search is a stub").raises(&STUB, &[]);
    }

    #[test]
    fn a_workaround_needs_a_record() {
        acting("Monkey-patch the clock.").raises(&WORKAROUND, &["monkey-patch"]);
        acting("Monkey-patch the clock (ADR-0007).").raises(&WORKAROUND, &[]);
        acting("Remove the old hack.").raises(&WORKAROUND, &[]);
    }

    #[test]
    fn one_verify_command_a_slice_is_enough() {
        clean().edit(SECOND, "pytest tests/test_api.py", "# later").raises(&UNRUNNABLE, &["S002"]);
        with_sibling("", "").raises(&UNRUNNABLE, &[]);
    }

    #[test]
    fn leftovers_are_one_finding_a_file() {
        acting("{{slice_name}} is TBD").raises(&PLACEHOLDER, &["{{slice_name}} (2 in all)"]);
        acting("Render `{{title}}` <!-- TBD -->").raises(&PLACEHOLDER, &[]);
    }
}
