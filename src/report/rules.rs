//! The checklists in words: `specwalk explain`, and the rules page that is made from the same text.

use crate::{
    engine::{Check, Phase, Rule, RulePage},
    formats::{self, FORMATS},
    review::Stage,
};

/// Every checklist item, with its format and stage.
fn items() -> impl Iterator<Item = (&'static str, Stage, &'static Phase, &'static Check)> {
    let stages = FORMATS.iter().flat_map(|format| Stage::ALL.map(|stage| (format.name(), stage, format.phases(stage))));
    stages.flat_map(|(format, stage, phases)| {
        phases.iter().flat_map(move |phase| phase.checks.iter().map(move |check| (format, stage, phase, check)))
    })
}

/// A labelled block, indented so that it is code in Markdown too.
fn indented(label: &str, text: &str) -> String {
    let lines: String = text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
    if lines.is_empty() { lines } else { format!("{label}:\n\n{lines}\n") }
}

pub fn explain(rule: &Rule) -> String {
    let homes = items().filter(|(.., check)| check.rules.iter().any(|own| own.id == rule.id));
    let homes: String = homes
        .map(|(format, stage, phase, check)| format!("  {format} {stage}, {}: {}\n", phase.name, check.title))
        .collect();
    let (Rule { id, severity, .. }, RulePage { finds, why, example, mend }) = (rule, rule.page());
    let shown = indented("Example", example) + &indented("Mended", mend);
    format!(
        "{id} ({})\n\nFinds: {finds}\n\nWhy: {why}\n\n{shown}Checklist items:\n{homes}\n\
         To change it, put `{id} = \"off\"` (or a severity) under [rules] in .specwalk.toml.\n",
        severity.name()
    )
}

/// A checklist item's question and rules; `None` if no item has this id.
pub fn explain_item(id: &str) -> Option<String> {
    let (.., check) = items().find(|(.., check)| check.id.eq_ignore_ascii_case(id))?;
    let question = check.question.iter().map(|question| format!("Asks: {}\n", question.ask));
    let rules = check.rules.iter().map(|rule| format!("Rule {}: {}\n", rule.id, rule.page().finds));
    let parts: Vec<String> = question.chain(rules).collect();
    Some(format!("{} (a checklist item): {}\n\n{}", check.id, check.title, parts.join("\n")))
}

pub fn list() -> String {
    let rules = formats::rules();
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or_default();
    let line = |rule: &&Rule| {
        format!("{:width$}  {:8}  {}\n", rule.id, rule.severity.name(), crate::text::safe::fit(&rule.page().finds, 80))
    };
    rules.iter().map(line).collect()
}

/// docs/rules.md
pub fn page() -> String {
    let cell = |text: &str| {
        let parts = text
            .split('`')
            .enumerate()
            .map(|(at, part)| if at % 2 == 0 { part.replace('<', "&lt;") } else { part.into() });
        parts.collect::<Vec<_>>().join("`").replace('|', "\\|")
    };
    let mut page = String::from(
        "# Checklists and rules\n\n\
         Each item of a checklist is checked by rules, put to the reviewer as a question, or both. A phase with a question\n\
         passes only when someone signs it. `specwalk explain --page` prints this page, and a test keeps it true to the code.\n",
    );
    let mut stage_shown = None;
    for (format, stage, phase, check) in items() {
        if stage_shown.replace((format, stage)) != Some((format, stage)) {
            page += &format!("\n## {format}: {stage}\n\n| Phase | Item | Rules | Question |\n|---|---|---|---|\n");
        }
        let rules: Vec<String> = check.rules.iter().map(|rule| format!("[{0}](#{0})", rule.id)).collect();
        let (ask, advisory) =
            (check.question.as_ref().map_or("", |it| it.ask), if phase.advisory { " (advisory)" } else { "" });
        page += &format!(
            "| {}{advisory} | {} (`{}`) | {} | {} |\n",
            phase.name,
            cell(check.title),
            check.id,
            rules.join(", "),
            cell(ask)
        );
    }
    page += "\n## Rules\n";
    for rule in formats::rules() {
        let text = cell(&format!("{} {}", rule.page().finds, rule.page().why)).replace("\\|", "|");
        page += &format!("\n### {}\n\n{}. {text}\n", rule.id, rule.severity.name());
        let shown = indented("Example", &rule.page().example) + &indented("Mended", &rule.page().mend);
        page += &format!("\n{}\n", shown.trim_end());
        page.truncate(page.trim_end().len() + 1);
    }
    page
}

#[cfg(test)]
mod tests {
    use foldhash::HashSet;

    use super::*;
    use crate::review::Signing;

    #[test]
    fn every_item_is_checked_somehow_and_has_an_id_of_its_own() {
        let mut ids = HashSet::default();
        for (format, stage, _, check) in items() {
            assert!(!check.rules.is_empty() || check.question.is_some(), "{}", check.id);
            assert!(ids.insert((format, stage, check.id)), "{format} {stage} {}", check.id);
        }
    }

    #[test]
    fn no_two_rules_share_an_id() {
        let rules = formats::rules();
        for rule in items().flat_map(|(.., check)| check.rules) {
            assert!(std::ptr::eq(*rules.iter().find(|own| own.id == rule.id).unwrap(), *rule), "{}", rule.id);
        }
    }

    #[test]
    fn no_stage_passes_without_a_signature() {
        for phases in FORMATS.iter().flat_map(|format| Stage::ALL.map(|stage| format.phases(stage))) {
            assert!(phases.is_empty() || phases.iter().any(|phase| phase.spec().signing == Signing::Needed));
        }
    }
}
