//! A plan that writes the implementation instead of its intent.

use super::{SlicePlan, each_slice};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    text::{Words, blocks},
};
use regex::Regex;
use std::sync::LazyLock;

const LONG_FENCE: usize = 200;
static DDL: Words = Words::named("schema-code");
static TIMESTAMPED: LazyLock<Regex> = pattern!(r"[0-9]{4}_[0-9]{2}_[0-9]{2}_[0-9]{6}_[a-z_]*\.php");

pub static RULE: Rule = Rule { id: "milestone-over-specified", severity: Severity::Warning, check };

fn ddl(plan: &SlicePlan) -> Option<usize> {
    let is_ddl = |line: &str| {
        let line = line.trim_start();
        let line = blocks::after_marker(line).or(line.strip_prefix("<action>")).unwrap_or(line).trim_start_matches('`');
        let line = line.strip_prefix("$table").unwrap_or(line);
        // "Create table rows for each tag" is a sentence.
        let is_sentence = line.starts_with("Create table") || line.starts_with("Alter ");
        !is_sentence
            && DDL.iter().any(|start| line.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start)))
    };
    plan.source.filled_lines(&plan.source.all()).find(|(_, line)| is_ddl(line)).map(|(at, _)| at)
}

fn timestamped_name(plan: &SlicePlan) -> Option<usize> {
    let is_cited = |at: &usize| plan.reality_check.as_ref().is_some_and(|block| block.whole.contains(at));
    TIMESTAMPED.find_iter(&plan.source.text).map(|name| name.end() - ".php".len()).find(|at| !is_cited(at))
}

fn long_fence(plan: &SlicePlan) -> Option<usize> {
    let source = &plan.source;
    source
        .fences
        .iter()
        .find(|fence| source.text[(*fence).clone()].trim().chars().count() >= LONG_FENCE)
        .map(|it| it.start - 1)
}

fn check(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let signals = [
            ("milestone.ddl", ddl(plan)),
            ("milestone.timestamped", timestamped_name(plan)),
            ("milestone.long-fence", long_fence(plan)),
        ];
        let hit = |(id, at): (&'static str, Option<usize>)| {
            Some(Hit::new(
                format!("{} {id}", slice.id),
                plan.source.at(plan.source.text.floor_char_boundary(at?)),
                message!(id, slice = &slice.id),
            ))
        };
        signals.into_iter().filter_map(hit).collect::<Vec<_>>()
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn each_signal_is_one_finding() {
        acting("\nCREATE TABLE tags (\n$table->string('a');").raises(&RULE, &["DDL"]);
        acting("Add 2026_01_02_030405_create_tags.php").raises(&RULE, &["timestamped"]);
        acting("Create table rows. Add 2026_create_tags.php").raises(&RULE, &[]);
    }

    #[test]
    fn two_small_fences_are_not_one_large_one() {
        let fence = |length| format!("\n```py\n{}\n```\n", "x".repeat(length));
        acting(&fence(200)).raises(&RULE, &["200 characters"]);
        acting(&[fence(199), "y".repeat(300), fence(199)].concat()).raises(&RULE, &[]);
    }
}
