//! The checklist of a milestone, and the category that each item's findings are reported under.

use super::{evidence, rules::*};
use crate::{
    engine::{Check, Phase, check_of},
    review::Finding,
};

pub static PHASES: &[Phase] = &[
    Phase::new(
        "structure",
        &[
            Check::new("inputs", "The roadmap and every slice are there", &[&inputs::MISSING]),
            Check::new("task-ids", "Task ids fit their slice and count from 1", &[&ids::ID]),
            Check::new("task-attributes", "Tasks have depends_on, wave and tier", &[&ids::ATTRIBUTES]),
            Check::new("promotion", "A claimed promotion trigger is real", &[&ids::PROMOTION]),
            Check::new("dependencies", "Dependencies lie in earlier slices", &[&dependencies::BROKEN]),
            Check::new("cycles", "Dependencies form no cycle", &[&dependencies::CYCLE]),
        ],
    ),
    Phase::new(
        "coverage",
        &[
            Check::new("success-criteria", "Every success criterion has a task", &[&coverage::GOAL])
                .asking("Does some task really deliver each success criterion and requirement?", evidence::goals),
            Check::new("uat", "Every UAT criterion has a task", &[&inputs::NO_UAT, &coverage::UAT]).asking(
                "Does a task of its slice, or of an earlier one, implement each acceptance criterion?",
                evidence::uat,
            ),
            Check::new("decisions", "Every locked decision has a task", &[&coverage::DECISION]).asking(
                "Is each locked decision carried out in full, and not cut down to a stub?",
                evidence::decisions,
            ),
            Check::new("deferred", "No task builds a deferred idea", &[])
                .asking("Do the tasks stay clear of what was deferred?", evidence::deferred),
        ],
    ),
    Phase::new(
        "tasks",
        &[
            Check::new("atomic", "Each task is one commit", &[&scope::NON_ATOMIC])
                .asking("Does each task deliver one thing, which one commit subject can name?", evidence::widest_tasks),
            Check::new("bounded", "Each task's scope is bounded", &[&scope::UNBOUNDED]),
            Check::new("intent-only", "The plan gives intent, not code", &[&over_specified::RULE]),
            Check::new("nyquist", "Every production change is verified", &[&verify::UNVERIFIED]),
            Check::new("verify-commands", "Verify commands can run", &[&verify::UNKNOWN_COMMAND, &verify::INLINE_CODE]),
            Check::new("parallel", "Parallel tasks do not race", &[&verify::RACE]),
            Check::new("askuser", "Users are asked through the helper", &[&agents::ASKUSER, &agents::OTHER_QUESTION]),
            Check::new("critics", "No retired critic is named", &[&agents::RETIRED_CRITIC]),
            Check::new("agent-hooks", "No agent declares hooks", &[&agents::HOOKS]),
            Check::new("agent-model", "No agent names a model", &[&agents::MODEL]),
            Check::new("conventions", "The plan keeps to CLAUDE.md", &[])
                .asking("Does every action keep to what CLAUDE.md requires and forbids?", evidence::conventions),
        ],
    ),
    Phase::new(
        "reality",
        &[
            Check::new("reality-check", "Each slice has a whole reality check", &[&reality::BLOCK]),
            Check::new("files-read", "The files that were read exist", &[&reality::FILES]),
            Check::new("assumptions", "Every assumption has its evidence", &[&reality::ASSUMPTION, &reality::WAIVER]),
            Check::new("unknowns", "The first task looks into the unknowns", &[])
                .asking("Does the first task of its slice find out each unknown?", evidence::unknowns),
            Check::new("pattern-claims", "Mirrored code has a pattern_ref", &[&patterns::CLAIM, &patterns::INCOMPLETE]),
            Check::new("pattern-fidelity", "Cited code does what is claimed", &[&patterns::CITATION]).asking(
                "Does each behavior name something observable, and does the cited code do it?",
                evidence::cited_code,
            ),
        ],
    ),
    Phase::new(
        "consistency",
        &[
            Check::new("pairwise", "A slice's requirements can all hold", &[])
                .asking("Can the criteria and actions of each slice all be true at once?", evidence::pairs),
            Check::new("mirrored", "Criteria fit the mirrored behaviour", &[&patterns::DEVIATION]).asking(
                "Can the mirrored code meet each criterion, or does a deviation say where it cannot?",
                evidence::mirrored,
            ),
            Check::new("evidence", "The plan agrees with what is known", &[]).asking(
                "Does the plan agree with verified research, the architecture and locked decisions?",
                evidence::external,
            ),
        ],
    ),
    Phase::new(
        "completeness",
        &[
            Check::new("whole", "Edge cases and failures are planned", &[])
                .asking("Does the plan cover edge cases, failure modes and observability?", evidence::edge_cases),
            Check::new("ambition", "The result is more than good enough", &[])
                .asking("Would what this plan ships impress, rather than merely do?", evidence::aims),
            Check::new("no-stubs", "Nothing is tabled unless deferred", &[&completeness::STUB])
                .asking("Is every stub or follow-up among the ideas that were deferred?", evidence::stubs),
            Check::new("no-workarounds", "A workaround has an ADR", &[&completeness::WORKAROUND]),
            Check::new(
                "runnable",
                "The plan is finished and can be verified",
                &[&completeness::UNRUNNABLE, &completeness::PLACEHOLDER],
            ),
        ],
    ),
];

/// The canonical codes, each with its checklist items.
const CATEGORIES: [(&str, &[&str]); 16] = [
    ("missing-success-criterion", &["success-criteria", "uat", "decisions"]),
    ("non-atomic-task", &["atomic"]),
    ("unbounded-scope", &["bounded"]),
    ("broken-dependency", &["task-ids", "dependencies"]),
    ("cyclic-dependency", &["cycles"]),
    ("fake-promotion-trigger", &["task-attributes", "promotion"]),
    ("missing-coverage-annotation", &["nyquist"]),
    ("bare-askuser-call", &["askuser"]),
    ("hook-field-present", &["agent-hooks"]),
    ("forbidden-agent-field", &["agent-model"]),
    ("unverified-assumption", &["reality-check", "files-read", "assumptions", "unknowns", "pattern-fidelity"]),
    ("verify-command-unknown", &["verify-commands"]),
    ("parallel-task-implicit-dependency", &["parallel"]),
    ("contradictory-requirements", &["pairwise", "mirrored", "evidence"]),
    ("pattern-claim-unverified", &["pattern-claims"]),
    ("plan-over-specifies-implementation", &["intent-only"]),
];

/// By the finding's checklist item. Every item of `consistency` has one category, so there the phase is enough.
pub fn category(finding: &Finding) -> &'static str {
    let check = check_of(PHASES, finding).or((finding.phase == "consistency").then_some("pairwise"));
    let found = CATEGORIES.iter().find(|(_, checks)| check.is_some_and(|check| checks.contains(&check)));
    found.map_or("unknown-category", |(code, _)| code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_category_belongs_to_items_of_the_checklist_and_has_a_rule() {
        let check = |id: &&str| PHASES.iter().flat_map(|phase| phase.checks).find(|check| check.id == *id).unwrap();
        for (code, checks) in CATEGORIES {
            assert!(checks.iter().map(check).map(|check| check.rules.len()).sum::<usize>() > 0, "{code}");
        }
    }
}
