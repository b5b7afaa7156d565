//! What GSD's own checker asks, as far as a rule can tell.

use std::collections::BTreeMap;

use super::{
    model::{self, Needed},
    plan::Plan,
};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::milestone::slice::Task,
    model::{Item, ItemKind, Matrix},
    review::Severity,
    rules::{
        coverage::Gaps,
        gather::{as_one, one_if_many},
        recognised,
    },
    text::{Message, listing::some_of, safe},
};

pub static NO_TASKS: Rule = Rule { id: "gsd-no-tasks", severity: Severity::Warning, check: no_tasks };
pub static INCOMPLETE: Rule = Rule { id: "gsd-incomplete-task", severity: Severity::Warning, check: incomplete };
pub static REQUIREMENT: Rule = Rule { id: "gsd-uncovered", severity: Severity::Critical, check: requirements };
pub static DECISION: Rule = Rule { id: "gsd-uncited-decision", severity: Severity::Warning, check: decisions };
pub static SAME_WAVE: Rule = Rule { id: "gsd-same-wave", severity: Severity::Warning, check: same_wave };
pub static SHARED_FILE: Rule = Rule { id: "gsd-parallel-writes", severity: Severity::Warning, check: shared_files };
pub static SCOPE: Rule = Rule { id: "gsd-scope", severity: Severity::Info, check: scope };
pub static MUST_HAVES: Rule = Rule { id: "gsd-no-must-haves", severity: Severity::Warning, check: must_haves };

const MOST_TASKS: usize = 4;
const MOST_FILES: usize = 14;

/// One finding for all the plans that are at fault.
fn plans_where(context: &Context, message: &'static str, is_at_fault: impl Fn(&Plan) -> bool) -> Outcome {
    let plans = Plan::all(context);
    let faulty: Vec<&Plan> = plans.iter().filter(|plan| is_at_fault(plan)).collect();
    let message = message!(message, plans = some_of(faulty.iter().map(|plan| &plan.id)));
    faulty.first().map(|plan| Hit::new("", plan.document().start(), message)).into_iter().collect()
}

fn no_tasks(context: &Context) -> Outcome {
    let model = context.model();
    plans_where(context, "gsd.no-tasks", |plan| model.tasks.iter().all(|it| it.item.place.path != plan.document().path))
}

fn scope(context: &Context) -> Outcome {
    plans_where(context, "gsd.scope", |plan| {
        let own_work = plan.tagged.tasks.iter().filter(|task| !model::is_checkpoint(task));
        own_work.count() > MOST_TASKS || plan.files.len() > MOST_FILES
    })
}

fn must_haves(context: &Context) -> Outcome {
    match super::discover::phase_number(&context.unit.path.folder()) {
        Some(_) => plans_where(context, "gsd.no-must-haves", |plan| plan.block("must_haves").is_none()),
        None => Outcome::NotApplicable,
    }
}

/// A task that only runs something has an empty `<files>`, and says so.
fn lacking(plan: &Plan, task: &Task) -> Vec<&'static str> {
    let source = &plan.tagged.source;
    let has = |name: &str| {
        source.first(name, &task.tag.body).is_some_and(|it| name == "files" || !source.body(&it).is_empty())
    };
    let parts: [(&str, &[&str]); 4] = [
        ("<files>", &["files", "files_modified"]),
        ("<action>", &["action", "implementation"]),
        ("<verify>", &["verify", "behavior"]),
        ("<done>", &["done", "acceptance_criteria", "behavior"]),
    ];
    parts.into_iter().filter(|(_, names)| !names.iter().copied().any(has)).map(|(part, _)| part).collect()
}

fn incomplete(context: &Context) -> Outcome {
    let (model, mut hits) = (context.model(), Vec::new());
    for plan in Plan::all(context).iter() {
        let own = model.tasks.iter().map(|task| &task.item).filter(|item| item.place.path == plan.document().path);
        for (task, item) in plan.tagged.tasks.iter().zip(own).filter(|(task, _)| !model::is_checkpoint(task)) {
            let parts = lacking(plan, task).join(", ");
            let message = message!("gsd.incomplete", task = &item.label, parts = &parts);
            let hit = Hit::new(&item.key, plan.document().place(item.place.line()), message);
            hits.extend((!parts.is_empty()).then(|| hit.listed_as(format!("{} ({parts})", item.label))));
        }
    }
    recognised::without_tasks(context).unwrap_or_else(|| Outcome::Ran(one_if_many(hits, "gsd.incomplete.many")))
}

/// Older plans cite nothing, and then only a reader can tell what is covered.
fn uncited(context: &Context, matrix: Matrix, kind: ItemKind, message: &'static str) -> Result<Vec<Hit>, Outcome> {
    let coverage = context.coverage(matrix);
    let gaps = Gaps::among(&coverage, |item| item.kind == kind);
    if !gaps.cites_any && !gaps.uncovered.is_empty() {
        return Err(Outcome::NotRun(Message::new("gsd.not-run.none-cited")));
    }
    let hits = gaps.uncovered.iter().map(|item: &&Item| {
        Hit::new(&item.key, item.place.clone(), message!(message, name = safe::shorten(&item.name(), 90)))
    });
    Ok(hits.collect())
}

fn requirements(context: &Context) -> Outcome {
    let matrix = model::goals_by_tasks(context);
    if matrix.rows.iter().all(|row| row.kind != ItemKind::Requirement) {
        return Outcome::NotRun(Message::new("gsd.not-run.no-requirements"));
    }
    let hits = uncited(context, matrix, ItemKind::Requirement, "gsd.uncovered");
    hits.map_or_else(|outcome| outcome, |hits| Outcome::Ran(one_if_many(hits, "gsd.uncovered.many")))
}

fn decisions(context: &Context) -> Outcome {
    match uncited(context, model::decisions_by_tasks(context), ItemKind::Decision, "gsd.decision") {
        Ok(hits) if hits.len() > 1 => as_one(&hits, "", Message::new("gsd.decision.many")).into_iter().collect(),
        Ok(hits) => Outcome::Ran(hits),
        Err(outcome) => outcome,
    }
}

fn same_wave(context: &Context) -> Outcome {
    let (plans, mut hits) = (Plan::all(context), Vec::new());
    for plan in plans.iter() {
        for (name, line) in &plan.needs {
            if let (Needed::Own(at), Some(wave)) = (model::needed(context, &plans, name), plan.wave)
                && plans[at].wave == plan.wave
            {
                let message = message!("gsd.same-wave", plan = &plan.id, other = &plans[at].id, wave = wave);
                hits.push(Hit::new(format!("{} {}", plan.id, plans[at].id), plan.document().place(*line), message));
            }
        }
    }
    Outcome::Ran(hits)
}

fn shared_files(context: &Context) -> Outcome {
    let plans = Plan::all(context);
    let mut writers: BTreeMap<(u32, &str), Vec<(&Plan, usize)>> = BTreeMap::new();
    // A plan that closes gaps is written after the others have run, and counts its waves anew.
    for plan in plans.iter().filter(|plan| plan.block("gap_closure").is_none()) {
        for (path, line) in plan.files.iter().filter(|(path, _)| !path.starts_with(".planning") && !path.ends_with('/'))
        {
            plan.wave.into_iter().for_each(|wave| writers.entry((wave, path)).or_default().push((plan, *line)));
        }
    }
    let clashes: Vec<_> = writers.into_iter().filter(|(_, own)| own.iter().any(|it| it.0.id != own[0].0.id)).collect();
    let hits = clashes.chunk_by(|one, other| one.0.0 == other.0.0).map(|in_wave| {
        let ((wave, _), first) = &in_wave[0];
        let files =
            in_wave.iter().map(|((_, path), own)| format!("{path} ({})", some_of(own.iter().map(|it| &it.0.id))));
        let message = message!("gsd.parallel-writes", wave = wave, files = some_of(files));
        Hit::new(wave.to_string(), first[1].0.document().place(first[1].1), message)
    });
    hits.collect()
}

#[cfg(test)]
mod tests {
    use include_dir::{Dir, include_dir};

    use super::*;
    use crate::{
        formats::testing::{Sample, all_hits, why_not_run},
        rules::order,
    };

    const FIRST: &str = ".planning/phases/02-holds/02-01-PLAN.md";
    const SECOND: &str = ".planning/phases/02-holds/02-02-PLAN.md";

    fn clean() -> Sample {
        static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/gsd");
        Sample::new(&FILES, ".planning/phases/02-holds")
    }

    #[test]
    fn the_clean_phase_raises_nothing() {
        assert_eq!(all_hits(&clean().context()), [""; 0]);
    }

    #[test]
    fn a_requirement_needs_a_plan_once_any_is_cited() {
        let dropped = clean().edit(SECOND, "  - HOLD-02\n", "");
        dropped.raises(&REQUIREMENT, &["REQUIREMENTS.md:5 CRITICAL No plan covers HOLD-02"]);
        assert!(why_not_run(&REQUIREMENT, &dropped.edit(FIRST, "[HOLD-01]", "[]").context()).contains("cite"));
    }

    #[test]
    fn a_decision_is_cited_by_a_task_or_a_must_have() {
        clean().edit(SECOND, " (D-02)", "").raises(&DECISION, &["02-CONTEXT.md:5 WARNING"]);
    }

    #[test]
    fn a_checkpoint_needs_no_files_and_any_other_task_does() {
        clean().edit(FIRST, "<files>src/holds.py</files>", "").raises(&INCOMPLETE, &["P1.T1 has no <files>"]);
        clean().edit(SECOND, "checkpoint:human-verify", "auto").raises(&INCOMPLETE, &["P2.T2"]);
    }

    #[test]
    fn a_plan_waits_for_plans_of_earlier_waves() {
        clean().edit(SECOND, "wave: 2", "wave: 1").raises(&SAME_WAVE, &["02-02 depends on 02-01"]);
        clean().edit(FIRST, "wave: 1", "wave: 3").raises(&order::LATER_TASK, &["CRITICAL P2.T1 depends on P1.T2"]);
        clean().edit(FIRST, "depends_on: []", "depends_on: [02]").raises(&order::CYCLE, &["CRITICAL"]);
        clean().edit(SECOND, "\"02-01\"", "02-07").raises(&order::UNKNOWN_TASK, &["02-07"]);
        clean().edit(SECOND, "\"02-01\"", "01-03").raises(&order::UNKNOWN_TASK, &[]);
    }

    #[test]
    fn plans_of_one_wave_write_different_files() {
        let sharing = clean().edit(SECOND, "  - src/api.py", "  - src/holds.py");
        sharing.raises(&SHARED_FILE, &[]);
        sharing.edit(SECOND, "wave: 2", "wave: 1").raises(&SHARED_FILE, &["src/holds.py (02-01, 02-02)"]);
    }

    #[test]
    fn a_plan_without_tags_is_read_as_markdown_or_reported() {
        clean().with(SECOND, "## Task 1: Routes\n").raises(&NO_TASKS, &[]);
        clean().with(SECOND, "<feature><name>Routes</name></feature>").raises(&NO_TASKS, &[]);
        clean().with(SECOND, "Later.").raises(&NO_TASKS, &["02-02"]);
        clean().with(SECOND, "Later.").raises(&MUST_HAVES, &["02-02"]);
    }

    #[test]
    fn a_large_plan_gets_a_hint() {
        clean().with(SECOND, &"<task></task>\n".repeat(5)).raises(&SCOPE, &["INFO"]);
        clean().with(SECOND, &"<task></task>\n".repeat(4)).raises(&SCOPE, &[]);
    }
}
