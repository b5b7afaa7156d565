//! A `requirements.md`. What tasks cite is the criterion: `2.3` is item 3 under `### Requirement 2`.

use crate::{
    formats::toolkit::REQUIREMENT_WORDS,
    model::{Item, ItemKind},
    read::{ids, items::title, labels, spec},
    text::{Document, Heading, Lines, Words, blocks},
};

static CRITERIA: Words = Words::named("acceptance-headings");

/// Each `### Requirement N`, with its number and its title.
pub fn headings(document: &Document) -> impl Iterator<Item = (&Heading, &str, &str)> {
    document.headings().iter().filter_map(|heading| {
        let words = labels::heading_words(&heading.title);
        let rests = REQUIREMENT_WORDS.iter().filter_map(|word| labels::after(words, word));
        let rest = rests.min_by_key(|rest| rest.len())?.trim_start_matches([' ', '#']);
        let number = ids::number_at_start(rest)?;
        Some((heading, number, rest[number.len()..].trim_start_matches('：').trim_start_matches(labels::SEPARATORS)))
    })
}

/// The numbered items of a requirement or, without any, the bullets under its "Acceptance Criteria".
pub fn criteria(document: &Document, heading: &Heading) -> Vec<(usize, blocks::ListItem)> {
    let is_label = |text: &str| labels::starts_with_any(labels::lead(text.trim_start_matches('#')), &CRITERIA);
    let label = document.prose(heading.content()).find(|line| is_label(line.text)).map(|line| line.number);
    let own_section = label.and_then(|line| document.section_at(line).filter(|it| it.line() == line));
    let lines = Lines::new(label.unwrap_or(heading.line()) + 1, own_section.unwrap_or(heading).lines.last);
    let mut items = blocks::list_items(document, lines);
    let marker = |item: &blocks::ListItem| -> Option<usize> {
        document.line(item.lines.first).trim_start().split(['.', ')']).next()?.parse().ok()
    };
    let is_numbered = items.iter().any(|item| item.depth == 0 && marker(item).is_some());
    items.retain(|item| item.depth == 0 && if is_numbered { marker(item).is_some() } else { label.is_some() });
    // A list that counts from 1 again below some text, such as "Notes:", is another list.
    let is_restart = |pair: &[blocks::ListItem]| {
        let between = Lines::new(pair[0].extent.last + 1, pair[1].lines.first - 1);
        marker(&pair[1]) == Some(1) && document.prose(between).next().is_some()
    };
    if let Some(at) = items.windows(2).position(is_restart).filter(|_| label.is_some()) {
        items.truncate(at + 1);
    }
    // Markdown counts on by itself where every item says "1.".
    let mut last = 0_usize;
    let number = |item: blocks::ListItem| {
        last = marker(&item).unwrap_or_default().max(last.saturating_add(1));
        (last, item)
    };
    // A struck criterion keeps its number, and needs no task.
    items.into_iter().map(number).filter(|(_, item)| !item.text.starts_with("~~")).collect()
}

fn requirement(number: &str, text: &str, document: &Document, lines: Lines) -> Item {
    Item::new(ItemKind::Requirement, format!("R{number}"), title(text), document.span(lines))
}

/// Lines that carry their whole number, as a bugfix spec's do: `2.1 WHEN …`.
pub fn self_numbered(document: &Document, lines: Lines) -> Vec<Item> {
    let read = |line: crate::text::Line| {
        let (number, text) = labels::numbered(labels::lead(line.text));
        let number = number.filter(|number| number.contains('.') && line.kind == crate::text::LineKind::Text)?;
        Some(requirement(number, text, document, Lines::one(line.number)))
    };
    document.prose(lines).filter_map(read).collect()
}

pub fn read(document: &Document) -> Vec<Item> {
    let mut items = Vec::new();
    for (heading, number, name) in headings(document) {
        let (mut own, listed) = (self_numbered(document, heading.content()), criteria(document, heading));
        // Under a criterion, "- 2.5 MB at most" is a figure.
        let is_criterion = |it: &Item| {
            it.label.starts_with(&format!("R{number}.")) && blocks::indent(document.line(it.place.line())) == 0
        };
        if !listed.is_empty() && !own.iter().any(is_criterion) {
            let item = |(at, it): (usize, blocks::ListItem)| {
                requirement(&format!("{number}.{at}"), &it.text, document, it.extent)
            };
            own = listed.into_iter().map(item).collect();
        }
        let Some(first) = own.first() else {
            items.push(requirement(number, name, document, heading.lines));
            continue;
        };
        let context = Some(document.span(Lines::new(heading.line(), first.place.line() - 1)));
        let group = Some(title(&heading.title));
        items.extend(own.into_iter().map(|item| Item { context: context.clone(), group: group.clone(), ..item }));
    }
    if items.is_empty() {
        items = self_numbered(document, document.body());
    }
    if items.is_empty() { spec::items(document) } else { items }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        read(&Document::new("requirements.md".into(), text.into())).iter().map(Item::name).collect()
    }

    #[test]
    fn a_criterion_is_numbered_after_its_requirement() {
        let text = "### Requirement 2: Holds\n1. a story\n#### Acceptance Criteria\n1. Queue\n   - oldest first\n1. Expire\n\
                    ### 要件3：通知\n**受け入れ基準**\n- 送信する\n### REQUIREMENT 4 - Fines\nLater.";
        assert_eq!(names(text), ["R2.1 Queue", "R2.2 Expire", "R3.1 送信する", "R4 Fines"]);
    }

    #[test]
    fn a_spec_off_the_template_is_read_by_its_numbers() {
        assert_eq!(names("## Expected Behavior\n\n2.1 WHEN due THEN remind"), ["R2.1 WHEN due THEN remind"]);
        assert_eq!(names("# Holds\n## Functional\n### 1.1 Queue\n- oldest first"), ["§1.1 Queue"]);
    }

    #[test]
    fn figures_notes_and_struck_items_are_no_criteria() {
        let text = "### Req 2 - Covers\n**Acceptance Criteria**\n1. Upload\n   - 2.5 MB at most\n2. ~~Crop~~\n3. Show\n\n\
                    **Notes:**\n1. Ask the artist\n### Requisito 3\n#### Acceptance Criteria\n- Print\n#### Notes\n- Later";
        assert_eq!(names(text), ["R2.1 Upload", "R2.3 Show", "R3.1 Print"]);
    }
}
