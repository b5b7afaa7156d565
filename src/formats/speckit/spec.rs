//! A `spec.md`: user stories with their scenarios, `FR-001` and `SC-001`.

use foldhash::HashSet;

use crate::{
    formats::toolkit::STORY_WORDS,
    model::{Item, ItemKind},
    read::{
        counting::is_mention,
        identifiers, ids,
        items::{by_position, title},
        labels, spec,
    },
    text::{Document, Heading, LineKind, blocks},
};

const FAMILIES: [&str; 5] = ["FR", "NFR", "SC", "R", "REQ"];

pub fn stories(document: &Document) -> impl Iterator<Item = (&Heading, Item)> {
    document.headings().iter().filter_map(|heading| {
        let words = labels::heading_words(&heading.title);
        let rest = STORY_WORDS.iter().chain(&["us", "story"]).find_map(|it| labels::after(words, it))?;
        let rest = rest.trim_start_matches([' ', '-', '#']);
        let number = ids::number_at_start(rest)?;
        let name = rest[number.len()..].trim_start_matches(labels::SEPARATORS);
        let name = name.split_once("(Priority").map_or(name, |(name, _)| name);
        let story = Item::new(ItemKind::Requirement, format!("US{number}"), title(name), document.span(heading.lines));
        Some((heading, Item { group: Some("User stories".into()), ..story }))
    })
}

/// A story's Given / When / Then items.
pub fn scenarios(document: &Document, story: &Heading) -> Vec<blocks::ListItem> {
    let mut items = blocks::list_items(document, story.content());
    items.retain(|item| item.depth == 0 && !item.text.is_empty());
    items
}

/// `- **FR-001**: …`, with or without the emphasis; or a heading, a paragraph or a table's row that starts so.
fn identified(document: &Document) -> Vec<Item> {
    let read = |item: blocks::ListItem| {
        let text = labels::untagged(item.text.trim_start_matches(['*', '_']));
        let id = ids::Id::at_start(text).filter(|id| FAMILIES.contains(&id.family))?;
        let rest = &text[id.text.len()..];
        // "FR-002 covers this" only talks about one.
        let is_stated = rest.trim_start().starts_with(['*', ':', '：', '(', '[', '—', '–', '-']);
        let name = title(rest.trim_start_matches(labels::SEPARATORS));
        let group = document.section_at(item.lines.first).map(|heading| title(&heading.title));
        is_stated.then(|| Item { group, ..Item::new(ItemKind::Requirement, id.text, name, document.span(item.extent)) })
    };
    let mut items: Vec<Item> = blocks::list_items(document, document.body()).into_iter().filter_map(read).collect();
    let listed: HashSet<String> = items.iter().map(|item| item.key.clone()).collect();
    let mut others = identifiers::defined(document, document.body(), ItemKind::Requirement);
    others.extend(paragraphs(document));
    let mut seen = HashSet::default();
    others.retain(|it| seen.insert(it.key.clone()));
    others
        .retain(|it| ["FR-", "NFR-", "SC-"].iter().any(|start| it.key.starts_with(start)) && !listed.contains(&it.key));
    items.extend(others);
    items
}

/// `FR-007 The system MUST …`, as a paragraph of its own.
fn paragraphs(document: &Document) -> impl Iterator<Item = Item> {
    let starts = document.prose(document.body()).filter(|line| document.kind(line.number - 1) == LineKind::Blank);
    starts.filter(|line| line.kind == LineKind::Text).filter_map(|line| {
        let text = labels::untagged(line.text.trim_start_matches(['*', '_']));
        let id = ids::Id::at_start(text)?;
        let rest =
            Some(&text[id.text.len()..]).filter(|rest| rest.starts_with([' ', '*', ':']) && !is_mention(rest))?;
        let name = title(rest.trim_start_matches(labels::SEPARATORS));
        Some(Item::new(ItemKind::Requirement, id.text, name, document.place(line.number)))
    })
}

pub fn read(document: &Document) -> Vec<Item> {
    let mut items = identified(document);
    let mut count = 0;
    for (heading, story) in stories(document) {
        for scenario in scenarios(document, heading) {
            let item = by_position(ItemKind::Criterion, "AC", count, &scenario.text, document.span(scenario.extent));
            items.push(Item { context: Some(story.place.clone()), ..item });
            count += 1;
        }
        items.push(story);
    }
    items.sort_by_key(|item| item.place.line());
    if items.is_empty() { spec::items(document) } else { items }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stories_and_ids_are_requirements_and_scenarios_their_criteria() {
        let text = "### User Story 1 - Renew (Priority: P1)\n1. **Given** a loan\n## Requirements\n\
                    * **FR-001**: MUST renew\n- FR-001 is urgent\n- **SC-001:** 9 of 10\n## Use cases";
        let names: Vec<String> = read(&Document::new("spec.md".into(), text.into())).iter().map(Item::name).collect();
        assert_eq!(names, ["US1 Renew", "AC1 Given a loan", "FR-001 MUST renew", "SC-001 9 of 10"]);
    }

    #[test]
    fn an_id_may_stand_behind_a_tag_or_open_a_paragraph() {
        let text = "- **[P2] FR-001**: Waive\n\nFR-002 The desk MUST print.\n\nFR-003 comes later.";
        let names: Vec<String> = read(&Document::new("spec.md".into(), text.into())).iter().map(Item::name).collect();
        assert_eq!(names, ["FR-001 Waive", "FR-002 The desk MUST print."]);
    }

    #[test]
    fn a_requirement_need_not_be_a_bullet() {
        let text =
            "### FR-001: Renew\n\n**FR-002**: Remind\n\n| Id | Text |\n|--|--|\n| FR-003 | Fine |\n| FR-001 | US1 |";
        let names: Vec<String> = read(&Document::new("spec.md".into(), text.into())).iter().map(Item::name).collect();
        assert_eq!(names, ["FR-001 Renew", "FR-002 Remind", "FR-003 Fine"]);
    }
}
