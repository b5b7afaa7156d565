//! What is said about a result: which commits were taken, how its tasks stand, and what a signature vouches for.

use crate::{
    engine::Current,
    model::{Blind, Changes, Commit, End, Reconciliation, Start, TaskStatus},
    text::{Language, Message, listing},
};

pub fn remarks(current: &Current, language: Language) -> Vec<Message> {
    let mut remarks = Vec::from_iter(shallow_history(current));
    if let Some(result) = current.reconciliation().filter(|result| !result.is_pending()) {
        remarks.push(Message::new("range.remark").with("range", range(&result.changes, language)));
        remarks.push(task_counts(result));
        remarks.extend(labels(result, &[TaskStatus::Manual]).map(|it| Message::new("result.untold").with("tasks", it)));
    }
    if current.review.is_blocked() {
        // Otherwise the verdict line says it.
        remarks.extend(current.work_changed());
    }
    remarks
}

/// A result that is pending only as far as a shallow clone can tell.
pub fn shallow_history(current: &Current) -> Option<Message> {
    let is_cut_off = current.reconciliation().is_some_and(|result| result.changes.blind == Some(Blind::Shallow));
    (is_cut_off && current.is_pending()).then(|| Message::new("state.shallow"))
}

pub fn task_counts(result: &Reconciliation) -> Message {
    let count =
        |message: Message, status: TaskStatus| message.with(status.name(), result.tasks_that_are(status).count());
    TaskStatus::ALL.into_iter().fold(Message::new("state.tasks"), count)
}

/// `None` if no task has one of the statuses.
fn labels(result: &Reconciliation, statuses: &[TaskStatus]) -> Option<String> {
    let tasks = result.tasks.iter().filter(|it| statuses.contains(&it.status));
    Some(listing::at_most(30, tasks.map(|it| &it.task.label))).filter(|labels| !labels.is_empty())
}

/// Which commits were taken for the plan's own, and why, in one line.
pub fn range(changes: &Changes, language: Language) -> String {
    let (base, until) = (&changes.base, &changes.until);
    let [base, until] = [base, until].map(|commit| commit.as_ref().map_or("–", Commit::short_id));
    let start = Message::new(match changes.start {
        Start::AfterPlan if changes.blind == Some(Blind::Shallow) => "range.after-cut",
        Start::AfterPlan => "range.after-plan",
        Start::WithPlan => "range.with-plan",
        Start::BeforePlan => "range.before-plan",
        Start::Head => "range.uncommitted-plan",
        Start::Chosen => "range.chosen-start",
    });
    let end = match &changes.end {
        End::Open => Message::new("range.open"),
        End::NextPlan(name) => Message::new("range.next-plan").with("name", name),
        End::Merged => Message::new("range.merged"),
        End::Unmerged(name) => Message::new("range.unmerged").with("name", name),
        End::MovedOn => Message::new("range.moved-on"),
        End::Chosen => Message::new("range.chosen-end").with("until", until),
    };
    let others = (changes.passed_over > 0).then(|| Message::new("range.others").with("count", changes.passed_over));
    let parts = [start.with("base", base), end].into_iter().chain(others).map(|part| part.say(language));
    std::iter::once(taken(changes, language)).chain(parts).collect::<Vec<_>>().join(", ")
}

fn taken(changes: &Changes, language: Language) -> String {
    let has_uncommitted = changes.steps.last().is_some_and(|step| step.commit.is_none());
    let ids: Vec<&str> = changes.commits().map(Commit::short_id).collect();
    let commits = match ids[..] {
        [] => Message::new(if has_uncommitted { "range.only-uncommitted" } else { "range.nothing" }),
        [only] => Message::new("range.one").with("first", only),
        [first, .., last] => {
            Message::new("range.many").with("count", ids.len()).with("first", first).with("last", last)
        }
    };
    match has_uncommitted && !ids.is_empty() {
        true => Message::new("range.and-uncommitted").with("commits", commits.say(language)).say(language),
        false => commits.say(language),
    }
}

/// The last line for a signed result. It claims no more than was checked.
pub fn what_was_checked(current: &Current) -> Message {
    let Some(result) = current.reconciliation().filter(|result| !result.tasks.is_empty()) else {
        return Message::new("result.checked-nothing");
    };
    let shown = result.tasks_that_are(TaskStatus::Done).filter(|it| !it.is_overruled()).count();
    let rest = result.tasks.iter().filter(|it| it.status != TaskStatus::Done || it.is_overruled());
    let id = if shown == result.tasks.len() { "result.checked-all" } else { "result.checked-some" };
    let rest = listing::at_most(30, rest.map(|it| &it.task.label));
    Message::new(id).with("done", shown).with("total", result.tasks.len()).with("tasks", rest)
}
