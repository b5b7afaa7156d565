//! The phases of an intent, a spec and a plan.

use super::rules::{completeness, status, steps, template};
use crate::{
    engine::{Check, Phase},
    formats::diagrams,
    rules::{agreement, changes, checks as shared, duplicate_heading, numbering, observable},
};

pub static INTENT: &[Phase] = &[
    Phase::new(
        "structure",
        &[
            shared::PLACEHOLDERS,
            Check::new("sections", "All seven sections are there", &[&template::MISSING_SECTION]),
            Check::new("empty", "No bullet or section is empty", &[&template::EMPTY]),
            shared::LINKS,
            shared::HEADINGS,
        ],
    ),
    Phase::new(
        "completeness",
        &[
            Check::new("constraints-bound", "Each constraint is steering or hard", &[&completeness::CONSTRAINTS]),
            Check::new("zones", "All four autonomy zones are set", &[&completeness::ZONES]),
            Check::new("done-when", "A stop rule says when it is done", &[&completeness::DONE_WHEN]),
            Check::new("metrics", "There are health metrics", &[&completeness::METRICS]),
            Check::new("context", "The context has links and a trade-off", &[&completeness::CONTEXT]),
        ],
    ),
    Phase::new(
        "clarity",
        &[
            Check::new("outcomes-observable", "Outcomes can be observed", &[&observable::OUTCOME])
                .asking("Could a user see each outcome without reading the code?", observable::outcomes),
            Check::new("done-measurable", "\"Done when\" can be measured", &[&observable::DONE_WHEN])
                .asking("Does \"Done when\" name a result that someone could check?", observable::done_criteria),
            Check::new("metrics-measurable", "Health metrics can be measured", &[&observable::METRIC])
                .asking("Does each health metric name something that can be measured?", observable::metrics),
            shared::VAGUE_WORDS,
        ],
    ),
    Phase::new(
        "consistency",
        &[
            changes::SUMMARY,
            Check::new("contradictions", "The intent agrees with itself", &[])
                .asking("Can the outcomes be reached within the constraints and the metrics?", agreement::tensions),
            Check::new("status", "It is approved only if it is valid", &[&status::STATUS_GUARD]),
        ],
    ),
    Phase::new(
        "alignment",
        &[Check::new("request", "It is what was asked for", &[])
            .asking("Do the objective and the outcomes cover the request, and nothing else?", agreement::with_request)],
    )
    .advisory(),
];

pub static SPEC: &[Phase] = &[
    Phase::new(
        "structure",
        &[shared::PLACEHOLDERS, shared::LINKS, shared::SECTION_NUMBERS, shared::HEADINGS, shared::HAS_REQUIREMENTS],
    ),
    Phase::new("coverage", &[shared::OUTCOMES_COVERED, shared::REQUIREMENTS_BOUND, shared::CONTRADICTIONS]),
    Phase::new("clarity", &[shared::VAGUE_WORDS, shared::CRITERIA, shared::TERMS]),
    Phase::new(
        "consistency",
        &[
            changes::SUMMARY,
            diagrams::CONTAINERS,
            diagrams::COMPONENTS,
            diagrams::ACYCLIC,
            diagrams::CLASSES,
            diagrams::SEQUENCES,
        ],
    ),
];

pub static PLAN: &[Phase] = &[
    Phase::new(
        "structure",
        &[
            shared::PLACEHOLDERS,
            Check::new(
                "numbering",
                "Tasks and steps are numbered in order",
                &[&numbering::REPEATED_TASK, &numbering::TASKS, &steps::NUMBERING],
            ),
            Check::new(
                "duplicate-headings",
                "No heading or step is repeated",
                &[&duplicate_heading::RULE, &steps::DUPLICATE],
            ),
            shared::LINKS,
            shared::HAS_TASKS,
        ],
    ),
    Phase::new("coverage", &[shared::REQUIREMENTS_COVERED, shared::TASKS_BOUND]),
    Phase::new("dependencies", &[shared::ORDER, shared::CYCLES, shared::ARTIFACTS]),
    Phase::new("verifiability", &[shared::DONE_DEFINED, shared::RESULTS_NAMED, shared::VERIFIED]),
    Phase::new("consistency", &[changes::SUMMARY]),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::all_hits, review::Signing, rules::testing};

    #[test]
    fn only_structure_and_completeness_pass_by_themselves() {
        for phase in INTENT.iter().chain(SPEC).chain(PLAN) {
            let is_automatic = phase.spec().signing == Signing::NotNeeded;
            assert_eq!(is_automatic, matches!(phase.name, "structure" | "completeness"), "{}", phase.name);
        }
    }

    #[test]
    fn an_empty_document_is_one_finding() {
        for context in [testing::intent(""), testing::spec(""), testing::plan("")] {
            assert_eq!(all_hits(&context).len(), 1, "{:?}", all_hits(&context));
        }
    }

    const PIECES: &[&str] = &[
        "\n",
        "\n",
        "\n",
        "\n## ",
        "\n### ",
        "\n- ",
        "\n  - ",
        "\n- [ ] **",
        "\n## Task 1: ",
        "\n## Задача 2",
        "Step 1:",
        "\n**Files:**",
        "Modify: ",
        "`",
        "a/b.rs",
        "\n```sh\n",
        "\n```\n",
        "git commit -m \"",
        "Depends on: ",
        "Task 2",
        "R1",
        "-R99999999999999999999",
        "Closes: ",
        " → ",
        "|",
        "§",
        "1.",
        "](#",
        "%",
        "(",
        ")",
        "**",
        ":",
        " ",
        "é",
        "İ",
        "語",
        "—",
        "TODO",
        "???",
        "fast",
        "must ",
        "not ",
        "Desired Outcomes",
        "Constraints",
        "Stop Rules",
        "Autonomy Zones",
        "Done when",
        "Full",
        "[hard]",
        "Acceptance",
        "Requirements",
        "utcome ",
        "implemented",
        "; ",
    ];

    proptest::proptest! {
        #[test]
        fn no_text_makes_a_rule_or_a_question_panic(
            pieces in proptest::collection::vec(proptest::sample::select(PIECES), 0..120),
        ) {
            let text = pieces.concat();
            for context in [testing::intent(&text), testing::spec(&text), testing::plan_for(&text, &text)] {
                all_hits(&context);
                let checks = context.topic.format.phases(context.unit.stage).iter().flat_map(|phase| phase.checks);
                for evidence in checks.filter_map(|check| check.question.as_ref()).flat_map(|it| (it.evidence)(&context)) {
                    proptest::prop_assert!(evidence.place.line() > 0);
                }
            }
        }
    }
}
