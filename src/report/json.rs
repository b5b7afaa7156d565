//! A check as JSON. Scripts rely on these fields; docs/commands.md lists them.

use serde_json::{Value, json};

use super::Run;
use crate::{
    engine::Current,
    model::{Reconciliation, TaskResult},
    review::{Finding, Reply, Stance},
    text::{Language, safe},
};

pub const VERSION: u32 = 1;

pub fn render(run: &Run) -> String {
    let documents: Vec<Value> = run.units.iter().map(|current| document(current)).collect();
    safe::json(&json!({ "version": VERSION, "documents": documents, "written": run.written }))
}

fn document(current: &Current) -> Value {
    let phase = |phase: &crate::review::PhaseRecord| {
        let status = if phase.passed { "passed" } else { "in_progress" };
        json!({ "name": phase.name, "status": status, "signed_by": phase.signed_by.as_ref().filter(|_| phase.passed) })
    };
    let mut document = json!({
        "format": current.context.topic.format.name(),
        "topic": current.context.project.package().join(&current.context.topic.name),
        "stage": current.stage(),
        "path": current.context.shown(&current.context.unit.path),
        "body_hash": current.stored.texts.body_hash(),
        "state": current.state().name(),
        "cached": current.is_cached(),
        "phases": current.review.phases.iter().map(phase).collect::<Vec<_>>(),
        "findings": current.findings().map(|it| finding(current, it)).collect::<Vec<_>>(),
    });
    if current.stage() == crate::review::Stage::Result {
        let nothing = Reconciliation::default();
        let result = current.reconciliation().filter(|result| !result.is_pending()).unwrap_or(&nothing);
        let base = current.reconciliation().and_then(|result| result.changes.base.as_ref()).map(|base| &base.id);
        document["base"] = json!(base.or(current.review.base.as_ref()));
        document["until"] = json!(result.changes.until.as_ref().map(|until| &until.id));
        document["range"] =
            json!((!result.changes.steps.is_empty()).then(|| super::result::range(&result.changes, Language::En)));
        document["commits"] = result.changes.commits().map(|commit| &*commit.id).collect();
        document["changed_since_signing"] = current.changed_work().iter().map(|file| &*file.path).collect();
        document["excess"] = json!(result.excess);
        document["tasks"] = result.tasks.iter().map(task).collect();
    }
    document
}

pub fn finding(current: &Current, finding: &Finding) -> Value {
    json!({
        "id": finding.id,
        "rule": finding.rule(),
        "check": finding.check,
        "phase": finding.phase,
        "severity": finding.severity,
        "path": current.context.shown(finding.file.as_ref().unwrap_or(&current.context.unit.path)),
        "line": finding.place.as_ref().map(|place| place.line()),
        "section": finding.section,
        "fragment": finding.fragment,
        "text": finding.text,
        "fix": finding.fix,
        "raised_by": finding.raised_by,
        "verdict": finding.verdict,
        "verdict_by": finding.verdict_by,
        "verdict_at": finding.verdict_at,
        "note": finding.note,
        "question": finding.is_question,
        "suggestion": finding.suggestion.as_ref().map(|suggestion| &suggestion.text),
        "replaces": finding.suggestion.as_ref().map(|suggestion| &suggestion.replaces),
        "disputed": finding.disputed.iter().map(stance).collect::<Vec<_>>(),
        "replies": finding.replies.iter().map(reply).collect::<Vec<_>>(),
    })
}

fn stance(stance: &Stance) -> Value {
    json!({ "verdict": stance.decision.name(), "by": stance.by, "at": stance.at })
}

fn reply(reply: &Reply) -> Value {
    json!({ "by": reply.by, "at": reply.at, "text": reply.text })
}

fn task(result: &TaskResult) -> Value {
    json!({
        "id": result.task.label,
        "title": result.task.title,
        "line": result.task.place.line(),
        "status": result.status,
        "overruled": result.is_overruled(),
        "changed": result.changed,
        "untouched": result.gaps.iter().filter(|gap| gap.shortfall.is_certain()).map(|gap| &gap.path).collect::<Vec<_>>(),
        "shortfalls": result.gaps.iter().map(|gap| gap.message().say(Language::En)).collect::<Vec<_>>(),
        "commits": result.commits.iter().map(|commit| &commit.subject).collect::<Vec<_>>(),
    })
}
