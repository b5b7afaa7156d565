//! The requirements that a plan answers to: a file named in the call, or its own part of the roadmap.

use std::collections::{HashMap, HashSet};

use super::{discover, plan::Plan};
use crate::{
    formats::{
        Context,
        common::{identifiers, items::by_position},
    },
    review::Stage,
    text::{Document, Heading, LineKind, Lines, blocks, json::Json},
    trace::{Item, ItemKind},
};

/// Requirements, then success criteria. `cited` holds the ids that the plan's tasks mention.
pub fn read(context: &Context, plan: &Plan, cited: &HashSet<&str>) -> Vec<Item> {
    let mut items = match (&context.inputs.requirements, context.documents_of(Stage::Spec).first()) {
        (Some(named), _) => whole_file(named),
        (None, Some(roadmap)) => own_part(roadmap, plan, cited),
        (None, None) => Vec::new(),
    };
    for (line, text) in plan.json.get("requirement_refs").texts() {
        let (id, title) = identifiers::leading(text).unwrap_or((text, String::new()));
        items.push(Item::new(ItemKind::Requirement, id, title, plan.document.place(line)));
    }
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.key.clone()));
    items
}

fn whole_file(document: &Document) -> Vec<Item> {
    if let Ok(json) = Json::of(document) {
        let requirement = |entry: &Json| {
            let stated = || {
                Some((entry.get("id").text()?, entry.first_of(&["title", "text", "description"]).text()?.to_owned()))
            };
            let (id, title) = stated().or_else(|| identifiers::leading(entry.text()?))?;
            Some(Item::new(ItemKind::Requirement, id, title, document.span(entry.lines)))
        };
        return json.walk().flat_map(Json::items).filter_map(requirement).collect();
    }
    let with_ids = requirements(document, document.body(), &definitions(document));
    match with_ids.is_empty() {
        true => numbered(document, document.body(), ItemKind::Requirement, "R"),
        false => with_ids.into_iter().chain(criteria(document, document.body())).collect(),
    }
}

fn definitions(document: &Document) -> Vec<Item> {
    let mut defined = identifiers::defined(document, document.body(), ItemKind::Requirement);
    // Milestones, phases, tasks and decisions have ids too.
    let prefix = |item: &Item| item.key.chars().take_while(char::is_ascii_uppercase).collect::<String>();
    defined.retain(|item| !["M", "P", "W", "V", "TASK", "ADR", "SC"].contains(&&*prefix(item)));
    defined
}

/// A roadmap spans many plans, so only the phases that this one cites or is named after count.
fn own_part(roadmap: &Document, plan: &Plan, cited: &HashSet<&str>) -> Vec<Item> {
    let defined = definitions(roadmap);
    let phases: Vec<&Heading> = roadmap.headings().iter().filter(|heading| is_phase(heading)).collect();
    let items = |lines| requirements(roadmap, lines, &defined).into_iter().chain(criteria(roadmap, lines));
    let is_cited = |lines| requirements(roadmap, lines, &defined).iter().any(|item| cited.contains(&*item.key));
    let mut own: Vec<Lines> =
        phases.iter().filter(|phase| is_named_after(plan, phase)).map(|phase| phase.lines).collect();
    if own.is_empty() {
        own = phases.iter().map(|phase| phase.lines).filter(|&lines| is_cited(lines)).collect();
    }
    if own.is_empty() && plan.json.get("requirement_refs").is_empty() && (phases.len() <= 1 || is_cited(roadmap.body()))
    {
        own.push(roadmap.body());
    }
    let named: HashSet<&str> = plan.json.get("requirement_refs").texts().map(|(_, id)| id).collect();
    own.into_iter().flat_map(items).chain(defined.iter().filter(|item| named.contains(&*item.key)).cloned()).collect()
}

fn lower_words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_phase(heading: &Heading) -> bool {
    let words = lower_words(&heading.title);
    heading.level > 1 && words.len() > 1 && ["phase", "session", "阶段"].contains(&&*words[0])
}

fn is_named_after(plan: &Plan, phase: &Heading) -> bool {
    let title = lower_words(&phase.title);
    let is_number =
        |word: &str| word.trim_start_matches(['p', 'P']).trim_start_matches('0') == title[1].trim_start_matches('0');
    let stated = [&plan.json, plan.json.get("_metadata")].into_iter().find_map(|json| json.get("phase").text());
    let name = lower_words(&discover::short_name(&plan.document.path.folder()));
    let telling: Vec<&String> = title[2..].iter().filter(|word| word.len() > 2).collect();
    let shared = telling.iter().filter(|word| name.contains(word)).count();
    // Every milestone has a phase 1, so the number alone proves little.
    let thirds_needed = if name.iter().any(|word| is_number(word)) { 1 } else { 2 };
    stated.is_some_and(is_number) || shared > 0 && 3 * shared >= thirds_needed * telling.len()
}

/// What follows `**Label**:` on a line, in any letter case.
fn after_label(line: &str, label: &str) -> Option<String> {
    let text = blocks::after_marker(line).unwrap_or(line).trim_start_matches(['*', '#', ' ', '\t']);
    let rest = text.get(label.len()..).filter(|_| text[..label.len()].eq_ignore_ascii_case(label))?;
    (rest.is_empty() || rest.starts_with(['*', ':', '：'])).then(|| rest.to_owned())
}

/// Those that these lines list after `Requirements:`, or define.
fn requirements(document: &Document, lines: Lines, defined: &[Item]) -> Vec<Item> {
    let by_id: HashMap<&str, &Item> = defined.iter().map(|item| (&*item.key, item)).collect();
    let mut items = Vec::new();
    for line in document.prose(lines) {
        let listed = after_label(line.text, "requirements").unwrap_or_default();
        items.extend(identifiers::mentioned(&listed).map(|id| match by_id.get(&*id) {
            Some(&item) => item.clone(),
            None => Item::new(ItemKind::Requirement, id, "", document.place(line.number)),
        }));
    }
    items.extend(defined.iter().filter(|item| lines.contains(item.place.line())).cloned());
    items
}

fn criteria(document: &Document, lines: Lines) -> Vec<Item> {
    let labels = document.prose(lines).filter(|line| after_label(line.text, "success criteria").is_some());
    let list = |label: crate::text::Line| {
        let ends = |line: &crate::text::Line| {
            let text = blocks::after_marker(line.text).unwrap_or(line.text);
            line.kind == LineKind::Heading
                || text.starts_with("**") && blocks::indent(line.text) <= blocks::indent(label.text)
        };
        let end = document.lines(Lines::new(label.number + 1, lines.last)).find(ends);
        let below = Lines::new(label.number + 1, end.map_or(lines.last, |line| line.number - 1));
        numbered(document, below, ItemKind::Criterion, "SC")
    };
    labels.flat_map(list).collect()
}

/// List items that have no ids: a position for a label, and their words for a key.
fn numbered(document: &Document, lines: Lines, kind: ItemKind, prefix: &str) -> Vec<Item> {
    let items = blocks::list_items(document, lines).into_iter().filter(|item| item.depth == 0).enumerate();
    items.map(|(at, item)| by_position(kind, prefix, at, &item.text, document.span(item.extent))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::context;

    const ROADMAP: &str = "# Roadmap\n\n### Phase 1: Book holds and their expiry\n**Requirements**: REQ-001..002\n\
        **Success Criteria**:\n1. A hold is kept\n\n**Goal**:\n- none\n\n### Phase 2: Fines\n- REQ-003: Charge by the day\n";

    fn labels(folder: &str, plan: &str) -> Vec<String> {
        let path = format!(".workflow/scratch/{folder}/plan.json");
        let model = context(Stage::Plan, &[(&path, plan), (".workflow/roadmap.md", ROADMAP)]).model();
        model.items.iter().map(Item::name).collect()
    }

    #[test]
    fn a_plan_answers_to_the_phase_that_it_is_named_after_or_cites() {
        assert_eq!(labels("plan-P1-book-holds", "{}"), ["REQ-001", "REQ-002", "SC1 A hold is kept"]);
        assert_eq!(labels("x", r#"{"tasks": [{"requirement_refs": ["REQ-003"]}]}"#), ["REQ-003 Charge by the day"]);
        assert_eq!(
            labels("x", r#"{"requirement_refs": ["REQ-003", "REQ-9"]}"#),
            ["REQ-003 Charge by the day", "REQ-9"]
        );
        assert!(labels("plan-P1-book-search", "{}").is_empty());
    }

    #[test]
    fn a_named_file_counts_whole_with_or_without_ids() {
        let names = |path: &str, text: &str| -> Vec<String> {
            whole_file(&Document::new(path.into(), text.into())).iter().map(Item::name).collect()
        };
        assert_eq!(names("a.md", ROADMAP).len(), 4);
        assert_eq!(names("a.txt", "* Lend\n  * to members\n* Return"), ["R1 Lend", "R2 Return"]);
        assert_eq!(
            names("a.json", r#"{"all": [{"id": "F1", "text": "Lend"}, "F2: Return"]}"#),
            ["F1 Lend", "F2 Return"]
        );
    }
}
