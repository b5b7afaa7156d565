//! What Spec Kit's template asks of user stories and their tasks.

use super::spec;
use crate::{
    engine::{Context, Hit, Outcome, Rule, views},
    formats::toolkit,
    model::Item,
    read::ids,
    review::Severity,
    rules::{coverage, recognised},
    text::{Message, listing::some_of},
};

pub static NO_SCENARIO: Rule =
    Rule { id: "speckit-no-scenario", severity: Severity::Warning, check: without_scenarios };
pub static UNCOVERED: Rule = Rule { id: "speckit-uncovered", severity: Severity::Critical, check: uncovered };

fn uncovered(context: &Context) -> Outcome {
    if let Some(outcome) = recognised::without_tasks(context) {
        return outcome;
    }
    let coverage = context.coverage(views::requirements_by_tasks(&context.model()));
    let is_story = |item: &Item| item.label.starts_with("US");
    let stories = coverage::Gaps::among(&coverage, is_story);
    let is_usual = stories.links_most;
    let tags_stories =
        is_usual || stories.uncovered.len() < coverage.matrix.rows.iter().filter(|it| is_story(it)).count();
    let is_citable =
        |item: &Item| ids::Id::at_start(&item.label).is_some_and(|id| ["FR", "NFR", "R", "REQ"].contains(&id.family));
    let others = coverage::gaps(&coverage, is_citable);
    if !tags_stories && others.is_none() {
        let has_spec = !coverage.matrix.rows.is_empty();
        return Outcome::NotRun(Message::new(if has_spec { "not-run.few-citations" } else { "not-run.no-spec" }));
    }
    let spoken_of = toolkit::named_in(context.main(), &coverage.matrix.rows);
    let story = |item: &Item| {
        let is_lost = is_usual && !spoken_of.contains(&item.key);
        let message = message!("speckit.uncovered-story", story = item.name());
        Hit::new(&item.key, item.place.clone(), message).severity(if is_lost {
            Severity::Critical
        } else {
            Severity::Warning
        })
    };
    let uncited = others.filter(|items| !items.is_empty()).map(|items| {
        let ids = some_of(items.iter().map(|item| &item.label));
        Hit::new(&ids, items[0].place.clone(), message!("speckit.uncited", ids = &ids)).severity(Severity::Warning)
    });
    stories.uncovered.into_iter().filter(|_| tags_stories).map(story).chain(uncited).collect()
}

fn without_scenarios(context: &Context) -> Outcome {
    let (mut hits, mut has_stories) = (Vec::new(), false);
    for document in &toolkit::spec_documents(context).0 {
        for (heading, story) in spec::stories(document) {
            has_stories = true;
            if spec::scenarios(document, heading).is_empty() && !document.slice(heading.content()).contains("Then") {
                let message = message!("speckit.no-scenario", story = story.name());
                hits.push(Hit::new(story.key, document.place(heading.line()), message));
            }
        }
    }
    if has_stories { Outcome::Ran(hits) } else { Outcome::NotRun(Message::new("speckit.not-run.no-stories")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing, review::Stage};

    #[test]
    fn a_story_needs_a_task_and_a_requirement_need_not_be_cited() {
        let spec = "### User Story 1 - A\n### User Story 2 - B\n### User Story 3 - C\n## Requirements\n\
                    - **FR-001**: a\n- **FR-002**: b\n- **FR-003**: c\n- **SC-001**: d";
        let hits = |tasks: &str| {
            let files = [("specs/001-a/tasks.md", tasks), ("specs/001-a/spec.md", spec)];
            testing::hits(&UNCOVERED, &testing::context(Stage::Plan, &files))
        };
        assert_eq!(hits("- [ ] T001 [US1] [US2] a (FR-001)"), ["3 CRITICAL No task is for US3 C"]);
        let deferred = "- [ ] T001 [US1] [US2] a\n## Notes\nUser Story 3 waits for the next release.";
        assert_eq!(hits(deferred), ["3 WARNING No task is for US3 C"]);
        assert_eq!(hits("- [ ] T001 [US1] a"), ["2 WARNING No task is for US2 B", "3 WARNING No task is for US3 C"]);
        assert!(
            testing::why_not_run(
                &UNCOVERED,
                &testing::context(
                    Stage::Plan,
                    &[("specs/001-a/tasks.md", "- [ ] T001 a"), ("specs/001-a/spec.md", spec)]
                )
            )
            .contains("cite")
        );
        let tasks = "## Phase 1: User Story 3\n- [ ] T001 [US1] [US2] a\n\nCoverage: FR-001, FR-003 → T001";
        assert_eq!(hits(tasks), ["6 WARNING Most requirements are cited by a task, but not: FR-002"]);
    }

    #[test]
    fn a_scenario_may_be_a_paragraph() {
        let text = "### User Story 1 - Renew\n**When** due, **Then** remind.\n### User Story 2 - Hold\nLater.";
        let context = testing::context(Stage::Spec, &[("specs/001-a/spec.md", text)]);
        assert_eq!(testing::hits(&NO_SCENARIO, &context), ["3 WARNING US2 Hold has no acceptance scenario"]);
    }
}
