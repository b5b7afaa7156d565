//! The Plan Lint report, and what is said once the rounds are used up.

use super::{
    checklist::{DECISIONS, DETAIL, LENGTH, NAMING},
    read::{self, Plan, names},
    renames::{self, Cause, Rename},
    rules::naming,
};
use crate::{
    engine::NativeInput,
    review::Finding,
    text::{Language, Message, markdown, safe},
};

const ROUNDS: u32 = 3;

pub fn escalation(round: u32, findings: &[Finding]) -> Option<Message> {
    const SHOWN: usize = 10;
    let open: Vec<&Finding> = findings.iter().filter(|finding| finding.is_open()).collect();
    let describe = |finding: &&Finding| format!("{} {}", finding.id, safe::fit(&finding.text, 70)).trim().to_owned();
    let mut left: Vec<String> = open.iter().take(SHOWN).map(describe).collect();
    left.extend((open.len() > SHOWN).then(|| format!("and {} more", open.len() - SHOWN)));
    let message = message!("chunk.escalation", round = round, left = left.join("; "));
    (round >= ROUNDS && !open.is_empty()).then_some(message)
}

pub fn report(input: &NativeInput) -> String {
    let plan = read::plan(input.context);
    let open: Vec<&Finding> = input.findings.iter().filter(|finding| finding.is_open()).collect();
    if open.is_empty() {
        return passed(plan.chunks.len());
    }
    let of = |phase: &'static str| open.iter().copied().filter(move |finding| finding.phase == phase);
    let file = |finding: &Finding| {
        let path = finding.place.as_ref().map(|place| &place.path).or(finding.file.as_ref());
        path.unwrap_or(&input.context.main().path).clone()
    };
    let name = |finding: &Finding| file(finding).name().to_owned();
    let line = |finding: &Finding| finding.place.as_ref().map_or("-".to_owned(), |place| place.line().to_string());
    let length = |finding: &Finding| input.context.document(&file(finding)).map_or(0, |it| it.line_count()).to_string();

    let names = names::used(input.context);
    let renames: Vec<_> = renames::all(&plan, &names).into_iter().map(|it| (naming::key(&it), it)).collect();
    let mut naming: Vec<[String; 3]> = Vec::new();
    for finding in of(NAMING) {
        let rows = match renames.iter().find(|(key, _)| *key == finding.key) {
            Some((_, rename)) => rename_rows(&plan, rename),
            None => vec![[finding.fragment.clone().unwrap_or("-".into()), name(finding), finding.text.clone()]],
        };
        let new: Vec<_> = rows.into_iter().filter(|row| !naming.contains(row)).collect();
        naming.extend(new);
    }
    // The report has no section for the index, whose faults are those of the plan's structure.
    let others = open.iter().filter(|finding| ![NAMING, DETAIL, DECISIONS, LENGTH].contains(&&*finding.phase));
    let structure = others.flat_map(|finding| {
        let fix = finding.fix.iter().map(|fix| format!("Recommendation: {fix}"));
        std::iter::once(format!("{}: {}", name(finding), finding.text)).chain(fix)
    });
    let sections = [
        ("Naming Inconsistencies", table(["Pattern", "Used In", "Recommendation"], naming)),
        (
            "Detail Level Issues",
            table(["Chunk", "Line", "Issue"], of(DETAIL).map(|it| [name(it), line(it), it.text.clone()])),
        ),
        ("Design Decision Issues", table(["Chunk", "Issue"], of(DECISIONS).map(|it| [name(it), it.text.clone()]))),
        ("Structure Variations", structure.map(|text| format!("- {}\n", markdown::inline(&text))).collect()),
        (
            "Length Outliers",
            table(["Chunk", "Lines", "Issue"], of(LENGTH).map(|it| [name(it), length(it), it.text.clone()])),
        ),
    ];
    let mut report = "## Plan Lint Results\n".to_owned();
    for (title, body) in &sections {
        report.extend(["\n### ", title, "\n", if body.is_empty() { "None.\n" } else { body }]);
    }
    if let Some(message) = escalation(input.round, input.findings) {
        report.extend(["\n", &markdown::inline(&message.say(Language::En)), "\n"]);
    }
    report
}

fn passed(chunks: usize) -> String {
    format!(
        "## Plan Lint: PASSED ✓\n\n\
         - {chunks} chunks analyzed\n\
         - 0 naming inconsistencies\n\
         - 0 detail level issues\n\
         - 0 Design Decision issues\n\
         - 0 structure variations\n\
         - All chunks within normal length range\n\n\
         Plan is ready for architectural review (ddd-workflow:plan-review).\n"
    )
}

/// The standard, then each name that departs from it.
fn rename_rows(plan: &Plan, rename: &Rename) -> Vec<[String; 3]> {
    let standard = match &rename.models[..] {
        [only] => format!("`{}()`", only.text),
        _ => format!("`{}`", rename.to),
    };
    let is_only_laid_down = rename.cause == Cause::Convention && rename.models.is_empty();
    let users =
        if is_only_laid_down { "conventions".to_owned() } else { plan.tags(renames::chunks_of(&rename.models)) };
    let others = rename
        .names
        .iter()
        .map(|it| [format!("`{}()`", it.text), plan.tags(it.chunks()), format!("Change to `{}`", rename.to)]);
    std::iter::once([standard, users, "Standardize on this".to_owned()]).chain(others).collect()
}

/// Empty without rows.
fn table<const WIDTH: usize>(header: [&str; WIDTH], rows: impl IntoIterator<Item = [String; WIDTH]>) -> String {
    let rows: String =
        rows.into_iter().map(|row| format!("| {} |\n", row.map(|it| markdown::cell(&it)).join(" | "))).collect();
    let rule = header.map(|title| "-".repeat(title.len() + 2)).join("|");
    if rows.is_empty() { rows } else { format!("| {} |\n|{rule}|\n{rows}", header.join(" | ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::NativeStyle,
        formats::{chunks::rules::testing::edited, testing::native_with_own_finding},
        review::Verdict,
    };

    #[test]
    fn the_third_round_lists_what_is_open() {
        let finding = |id: &str, verdict| {
            Finding::from(crate::review::StoredFinding {
                id: id.into(),
                text: "vague".into(),
                verdict,
                ..Default::default()
            })
        };
        let findings = [finding("F-001", Verdict::Accepted), finding("F-002", Verdict::Open)];
        let said = escalation(3, &findings).unwrap().say(crate::text::Language::En);
        assert!(said.contains("F-002 vague") && !said.contains("F-001"), "{said}");
        assert_eq!((escalation(2, &findings), escalation(3, &findings[..1])), (None, None));
    }

    #[test]
    fn a_persons_finding_stands_in_its_section() {
        let report = native_with_own_finding(&edited(&[]), "exact-paths", NativeStyle::Usual);
        let section = report.split("### ").find(|section| section.starts_with("Detail Level Issues")).unwrap();
        assert!(section.contains("| 00-overview.md | 1 | Holds never expire |"), "{report}");
    }
}
