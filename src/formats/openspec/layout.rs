//! What a change writes where OpenSpec will not read it.

use super::{
    CAPABILITY_DEPTH, change,
    deltas::{self, Operation},
    grammar::{self, Section, Spec},
    rules::named_hit,
};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::toolkit,
    read::{folders, labels},
    review::Severity,
    rules::gather::one_if_many,
    text::{Document, FilePath, LineKind, Lines, Message, blocks},
};

pub static NO_DELTA: Rule = Rule { id: "openspec-no-delta", severity: Severity::Critical, check: without_deltas };
pub static IGNORED: Rule = Rule { id: "openspec-ignored", severity: Severity::Critical, check: ignored };
pub static TASK_LIST: Rule = Rule { id: "openspec-task-list", severity: Severity::Critical, check: task_list };

fn files_under_specs(context: &Context) -> Vec<FilePath> {
    folders::files_below(&*context.project, &change::folder(context).join("specs"), CAPABILITY_DEPTH)
}

/// The deltas that are no `specs/CAPABILITY/spec.md`.
fn stray_files(context: &Context) -> Vec<FilePath> {
    let top = change::folder(context).join("specs/spec.md");
    let has_delta = |path: &FilePath| context.document(path).is_some_and(|it| Spec::read(&it).delta_heading.is_some());
    let mut files = files_under_specs(context);
    files.retain(|path| *path == top || path.is_markdown() && path.name() != "spec.md" && has_delta(path));
    files
}

fn without_deltas(context: &Context) -> Outcome {
    if change::is_archived(context) || !change::answers_for_it(context) {
        return Outcome::NotApplicable;
    }
    let (specs, skips) = (change::delta_specs(context), change::declares(context, "skip_specs"));
    let mut hits = Vec::new();
    for spec in specs.iter().filter(|spec| !Spec::read(spec).changes_something()) {
        let name = deltas::capability(spec);
        hits.push(Hit::new(name, spec.start(), message!("openspec.no-delta", name = name)));
    }
    let mut hits = one_if_many(hits, "openspec.no-delta.many");
    if skips && !files_under_specs(context).is_empty() {
        hits.push(Hit::new("skip_specs", context.main().start(), Message::new("openspec.skips-specs")));
    } else if !skips && specs.is_empty() && stray_files(context).is_empty() {
        hits.push(Hit::new("", context.main().start(), Message::new("openspec.no-specs")));
    }
    Outcome::Ran(hits)
}

fn ignored(context: &Context) -> Outcome {
    if !change::answers_for_it(context) {
        return Outcome::NotApplicable;
    }
    let (mut files, mut headings) = (Vec::new(), Vec::new());
    for path in stray_files(context) {
        let name = path.below(&change::folder(context)).unwrap_or(&path);
        files.push(Hit::new(name, context.main().start(), message!("openspec.stray-file", path = name)));
    }
    let files = one_if_many(files, "openspec.stray-file.many").into_iter();
    // It is too late to block, but a file that was not read is still named.
    if change::is_archived(context) {
        return files.map(|hit| hit.severity(Severity::Warning)).collect();
    }
    change::delta_specs(context).iter().for_each(|document| headings.extend(ignored_headings(document)));
    headings.sort_by_key(|hit| hit.severity);
    let headings = one_if_many(headings, "openspec.ignored.many");
    files.chain(headings).collect()
}

fn ignored_headings(document: &Document) -> Vec<Hit> {
    let (spec, mut hits) = (Spec::read(document), Vec::new());
    // Where nothing at all is applied, another rule says so.
    if !spec.changes_something() {
        return hits;
    }
    for block in spec.blocks.iter().filter(|block| !matches!(block.section, Section::Delta(_))) {
        hits.push(named_hit(document, block.name, block.lines.first, Message::new("openspec.outside-delta")));
    }
    for &(line, title) in &spec.other_headings {
        let lines = document.section_at(line).map_or(Lines::one(line), |heading| heading.lines);
        // It is merged as the tail of the requirement above it, and then taken for one without a scenario.
        let is_carried = spec.in_force().any(|block| block.lines.contains(line));
        let is_refused = is_carried && !grammar::has_scenario(document, lines);
        let is_only_a_group = !is_carried && document.slice(Lines::new(line + 1, lines.last)).trim().is_empty();
        let hit = named_hit(document, title, line, Message::new("openspec.no-requirement-word"));
        hits.extend(
            (!is_only_a_group).then(|| hit.severity(if is_refused { Severity::Critical } else { Severity::Warning })),
        );
    }
    let stands = |delta: &deltas::Delta| delta.operation != Some(Operation::Renamed);
    for delta in deltas::read(document).filter(stands) {
        let line = delta.heading.line();
        let is_known = spec.blocks.binary_search_by_key(&line, |block| block.lines.first).is_ok()
            || spec.other_headings.binary_search_by_key(&line, |(line, _)| *line).is_ok();
        let hit = named_hit(document, delta.name, line, Message::new("openspec.no-requirement-word"));
        hits.extend((!is_known).then(|| hit.severity(Severity::Warning)));
    }
    hits
}

fn task_list(context: &Context) -> Outcome {
    if change::is_archived(context) {
        return Outcome::NotApplicable;
    }
    let plan = context.main();
    let listed = plan.lines(plan.body()).filter(|line| line.kind == LineKind::Text);
    let listed: Vec<_> = listed.filter_map(|line| Some((line.number, blocks::after_marker(line.text)?))).collect();
    if let Some((line, _)) = listed.first().filter(|_| !listed.iter().any(|(_, text)| toolkit::boxed(text).is_some())) {
        return Outcome::Ran(vec![Hit::new("", plan.place(*line), Message::new("openspec.no-checkbox"))]);
    }
    let mut hits = Vec::new();
    for (line, text) in listed.iter().filter_map(|(line, text)| Some((*line, toolkit::boxed(text)?.trim()))) {
        let id = text.split(' ').next().filter(|id| crate::read::ids::number_at_start(id) == Some(id));
        let Some((id, (own, _))) = id.and_then(|id| Some((id, id.split_once('.')?))) else { continue };
        if let Some(group) = group_at(plan, line).filter(|it| it.trim_start_matches('0') != own.trim_start_matches('0'))
        {
            hits.push(Hit::new(id, plan.place(line), message!("openspec.wrong-group", task = id, group = group)));
        }
    }
    Outcome::Ran(one_if_many(hits, "openspec.wrong-group.many"))
}

/// The `2` of the `## 2. Routes` that a line stands under.
fn group_at(plan: &Document, line: usize) -> Option<&str> {
    let mut above = std::iter::successors(plan.section_at(line), |heading| Some(&plan.headings()[heading.parent?]));
    let title = &above.find(|heading| heading.level == 2)?.title;
    let number = labels::numbered(title).0.filter(|number| number.bytes().all(|byte| byte.is_ascii_digit()))?;
    title.strip_prefix(number).filter(|rest| *rest == "." || rest.starts_with(". ")).map(|_| number)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::testing::{context, hits},
        review::Stage,
        rules::recognised,
    };

    const DELTA: &str = "openspec/changes/a/specs/loans/spec.md";
    const TASKS: &str = "openspec/changes/a/tasks.md";
    const ADDED: &str = "## ADDED Requirements\n### Requirement: Renew\nIt SHALL.\n#### Scenario: A\n- x\n";

    #[test]
    fn each_spec_of_an_open_change_has_a_delta() {
        let plain = "## Requirements\n### Requirement: Fine";
        let files = [(DELTA, ADDED), ("openspec/changes/a/specs/fines/spec.md", plain)];
        let expected = "1 CRITICAL The spec of fines adds, modifies, removes and renames no requirement";
        assert_eq!(hits(&NO_DELTA, &context(Stage::Spec, &files)), [expected]);
        let archived = "openspec/changes/archive/2026-01-05-a/specs/fines/spec.md";
        assert_eq!(hits(&NO_DELTA, &context(Stage::Spec, &[(archived, plain)])), [""; 0]);
    }

    #[test]
    fn a_change_without_specs_has_to_say_so() {
        let skipping = ("openspec/changes/a/.openspec.yaml", "schema: spec-driven\nskip_specs: true\n");
        assert_eq!(hits(&NO_DELTA, &context(Stage::Plan, &[(TASKS, "")])).len(), 1);
        assert_eq!(hits(&NO_DELTA, &context(Stage::Plan, &[(TASKS, ""), skipping])), [""; 0]);
        assert_eq!(hits(&NO_DELTA, &context(Stage::Spec, &[(DELTA, ADDED), skipping])).len(), 1);
    }

    #[test]
    fn what_archiving_passes_over_is_named() {
        let stray = context(Stage::Plan, &[(TASKS, ""), ("openspec/changes/a/specs/loans.md", ADDED)]);
        assert!(hits(&IGNORED, &stray)[0].contains("specs/loans.md") && hits(&NO_DELTA, &stray).is_empty());
        let weights = |more: &str| {
            let found = hits(&IGNORED, &context(Stage::Spec, &[(DELTA, &format!("{ADDED}{more}"))]));
            found.iter().map(|hit| hit.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
        };
        assert_eq!(weights("### Release\nIt SHALL.\n#### Scenario: B\n- y\n"), ["6 WARNING"]);
        assert_eq!(weights("### Notes\nLater.\n"), ["6 CRITICAL"]);
        assert_eq!(weights("## More\n### Requirement: Hold\n"), ["7 CRITICAL"]);
        assert_eq!(weights("## Notes\n### Later\n"), [""; 0]);
    }

    #[test]
    fn a_design_needs_no_requirement_and_an_archived_stray_is_named() {
        let path = |name| format!("openspec/changes/archive/2026-01-05-a/{name}");
        let (design, stray, delta) = (path("design.md"), path("specs/spec.md"), path("specs/loans/spec.md"));
        let with_stray = context(Stage::Spec, &[(&design, "## Context\nx"), (&stray, ADDED)]);
        assert_eq!(hits(&recognised::REQUIREMENTS, &with_stray), [""; 0]);
        assert!(hits(&IGNORED, &with_stray)[0].starts_with("1 WARNING"));
        assert_eq!(hits(&recognised::REQUIREMENTS, &context(Stage::Spec, &[(&delta, "## Purpose\nx")])).len(), 1);
    }

    #[test]
    fn tasks_are_checkboxes_numbered_after_their_group() {
        let found = |text| hits(&TASK_LIST, &context(Stage::Plan, &[(TASKS, text)]));
        assert!(found("## 1. Store\n- 1.1 Table\n")[0].contains("checkbox"));
        assert_eq!(found("## 1. Store\n- [ ] 1.1 A\n- [ x] 2.1 B\n"), ["3 CRITICAL Task 2.1 stands in group 1"]);
        assert_eq!(found("## 1. Store\n- [ ] 1.1 A\n## Later\n- [ ] 2.1 B\n"), [""; 0]);
    }
}
