//! The files that a milestone cannot be checked without.

use super::{Milestone, Slice};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::milestone::discover,
    read::folders,
    review::Severity,
};

pub static MISSING: Rule = Rule { id: "milestone-missing-input", severity: Severity::Critical, check: missing };
pub static NO_UAT: Rule = Rule { id: "milestone-no-uat", severity: Severity::Critical, check: no_uat };

fn missing(context: &Context) -> Outcome {
    let milestone = Milestone::of(context);
    let (start, goals) = (context.main().start(), &milestone.goals);
    let hit = |subject: &str, id| {
        Hit::new(subject, start.clone(), message!(id, id = subject, milestone = &milestone.layout.id))
    };
    let mut hits = Vec::new();
    if discover::own_file(&*context.project, &milestone.layout.folder(), "ROADMAP.md").is_none() {
        hits.push(hit("overview", "milestone.no-overview").severity(Severity::Warning));
    }
    if folders::file_named(&*context.project, &milestone.layout.home(), "PROJECT.md").is_none() {
        hits.push(hit("project", "milestone.no-project").severity(Severity::Warning));
    }
    if let Some((place, reason)) = &goals.damage {
        hits.push(Hit::new("roadmap", place.clone(), message!("milestone.bad-roadmap", reason = reason)));
    } else if goals.criteria.is_empty() {
        hits.push(hit("criteria", "milestone.no-criteria").severity(Severity::Warning));
    }
    if milestone.slices.is_empty() {
        hits.push(hit("slices", "milestone.no-slices"));
        return Outcome::Ran(hits);
    }
    for slice in &milestone.slices {
        hits.extend(match &slice.plan {
            None => Some(hit(&slice.id, "milestone.no-plan")),
            Some(plan) => plan
                .tasks
                .is_empty()
                .then(|| Hit { place: plan.source.document.start(), ..hit(&slice.id, "milestone.no-tasks") }),
        });
    }
    let unplanned = goals.slices.iter().filter(|id| milestone.slices.iter().all(|slice| slice.id != **id));
    hits.into_iter().chain(unplanned.map(|id| hit(id, "milestone.no-plan"))).collect()
}

fn no_uat(context: &Context) -> Outcome {
    let hit = |slice: &Slice| {
        let (document, id) = match &slice.uat {
            Some(uat) if uat.criteria.is_empty() => (&uat.source.document, "milestone.empty-uat"),
            Some(_) => return None,
            None => (&slice.plan.as_ref()?.source.document, "milestone.no-uat"),
        };
        Some(Hit::new(&slice.id, document.start(), message!(id, slice = &slice.id)))
    };
    Milestone::of(context).slices.iter().filter_map(hit).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn what_is_missing_is_reported_in_a_file_that_exists() {
        clean().without(SECOND).raises(&MISSING, &["M001-ROADMAP.md:1 CRITICAL S002 has no plan"]);
        clean().edit(ROADMAP, "id: S002", "id: S003").raises(&MISSING, &["S003 has no plan"]);
        clean().with(SECOND, "Prose <!-- <task id=\"x\"/> -->").raises(&MISSING, &["S002-PLAN.md:1 CRITICAL No task"]);
        clean().with(ROADMAP, "a: 1\nb: [\n").raises(&MISSING, &["CRITICAL roadmap.yaml cannot be read"]);
        clean().without(ROADMAP).raises(&MISSING, &["WARNING No success criteria"]);
        clean().without(".nubos-pilot/PROJECT.md").raises(&MISSING, &["WARNING The project has no PROJECT.md"]);
        clean().without(CONTEXT).raises(&MISSING, &[]);
    }

    #[test]
    fn a_uat_needs_criteria_under_a_tag_or_a_heading() {
        clean().without(FIRST_UAT).raises(&NO_UAT, &["S001-PLAN.md"]);
        clean()
            .with(FIRST_UAT, "<acceptance_criteria><!-- - x --></acceptance_criteria>")
            .raises(&NO_UAT, &["S001-UAT.md"]);
        clean().with(FIRST_UAT, "## Acceptance Criteria\n\n1. It works").raises(&NO_UAT, &[]);
    }
}
