//! A spec's requirements, with ids or without, and its criteria.

use foldhash::HashMap;

use super::{
    counting::Counter,
    ids::Id,
    items::{by_position, entries, make_keys_unique, title},
    labels,
};
use crate::{
    model::{Item, ItemKind},
    text::{Document, Heading, LineKind, Lines, Words, blocks, words},
};

const FAMILIES: &[&str] = &["R", "REQ", "FR", "NFR"];
static CRITERIA: Words = Words::named("criteria-headings");
static REQUIREMENTS: Words = Words::named("requirement-headings");

static ASIDES: Words = Words::named("spec-asides");
static OVERVIEWS: Words = Words::named("spec-overviews");
static REMEDIES: Words = Words::named("remedy-labels");

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Title,
    /// It says why, or what is left out, and so do its subsections.
    Aside,
    /// It sums up, but its subsections may say what to build.
    Overview,
    Criteria,
    /// A section that is called "Requirements".
    Requirements,
    Design,
}

/// A heading's words in lower case, as the lists of headings have them.
pub fn folded_heading(title: &str) -> String {
    let unnumbered = Counter::at_start(title).filter(|it| it.word.is_empty() && !title.is_ascii());
    words::fold(labels::heading_words(unnumbered.map_or(title, |it| it.title)))
}

/// Whether a folded heading stands over reasons or a summary, and not over what to build.
pub fn is_aside(heading: &str) -> bool {
    is_listed(heading, &ASIDES) || is_listed(heading, &OVERVIEWS)
}

/// Whether a line stands among reasons, risks or what is left out.
pub fn is_left_aside(spec: &Document, line: usize) -> bool {
    let above = std::iter::successors(spec.section_at(line), |heading| Some(&spec.headings()[heading.parent?]));
    above.filter(|heading| heading.level > 1).any(|heading| is_listed(&folded_heading(&heading.title), &ASIDES))
}

/// `heading` is in lower case.
pub fn is_listed(heading: &str, list: &[&str]) -> bool {
    let matches = |entry: &&str| match (entry.strip_prefix('*'), entry.strip_suffix('*')) {
        (Some(words), _) => heading.contains(words) && words::find_word(heading, words).is_some(),
        (None, Some(start)) => heading.starts_with(start),
        // "Context" is an aside, and "Context window" is not.
        (None, None) => heading.strip_prefix(entry).map(str::trim_start).is_some_and(|rest| {
            !rest.starts_with(|c: char| c.is_alphanumeric() || "-_`".contains(c))
                || labels::after_word(rest, &["and", "и", "y", "e", "und", "et", "및"]).is_some()
                || rest.starts_with(['と', '与', '和', '及'])
        }),
    };
    let may_match = |entry: &&&str| entry.starts_with('*') || entry.bytes().next() == heading.bytes().next();
    list.iter().filter(may_match).any(matches)
}

/// For each heading.
fn roles(spec: &Document) -> Vec<Role> {
    let headings = spec.headings();
    let has_title = headings
        .first()
        .is_some_and(|first| first.level == 1 || headings.len() > 1 && first.lines.last == spec.line_count());
    let mut roles: Vec<Role> = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        let (text, inherited) = (labels::heading_words(&heading.title), heading.parent.map(|parent| roles[parent]));
        let is_requirement = Id::at_start(text).is_some_and(|id| FAMILIES.contains(&id.family));
        let folded = if Id::at_start(text).is_some() { String::new() } else { folded_heading(text) };
        roles.push(match inherited {
            _ if index == 0 && has_title && !is_requirement => Role::Title,
            _ if labels::starts_with_any(text, &CRITERIA) => Role::Criteria,
            _ if is_listed(&folded, &ASIDES) => Role::Aside,
            Some(Role::Aside) if labels::is_any(text, &REMEDIES) => Role::Design,
            None | Some(Role::Title | Role::Design) if is_listed(&folded, &OVERVIEWS) => Role::Overview,
            _ if labels::has_any(text, &REQUIREMENTS) && text.split(' ').count() <= 3 => Role::Requirements,
            Some(role @ (Role::Aside | Role::Criteria | Role::Requirements)) => role,
            _ => Role::Design,
        });
    }
    roles
}

pub fn items(spec: &Document) -> Vec<Item> {
    let roles = roles(spec);
    let mut items = with_ids(spec, &roles);
    if items.is_empty() {
        items = sections(spec, &roles);
    }
    items.extend(criteria(spec, &roles, &items));
    make_keys_unique(&mut items);
    items
}

fn identified(text: &str, spec: &Document, lines: Lines) -> Option<Item> {
    let id = Id::at_start(text)?;
    let rest = &text[id.text.len()..];
    // "R2 is harder" talks about a requirement.
    if rest.starts_with([',', '\'']) || rest.trim_start().starts_with(char::is_lowercase) {
        return None;
    }
    let rest = rest.trim_start_matches(labels::SEPARATORS);
    let name = rest.split_once(":**").map_or(rest, |(name, _)| name);
    Some(Item::new(ItemKind::Requirement, id.text, title(name), spec.span(lines)))
}

/// `R1. Fines` for the heading `r1. Fines`.
fn with_family_raised(title: &str) -> String {
    let (letters, rest) = title.split_at(title.bytes().take_while(u8::is_ascii_lowercase).count());
    format!("{}{rest}", letters.to_ascii_uppercase())
}

/// Headings, bullets, paragraphs and table rows that start with an id.
fn with_ids(spec: &Document, roles: &[Role]) -> Vec<Item> {
    let mut found: Vec<Item> = Vec::new();
    let counts = |item: &Item, role: Role| {
        role == Role::Requirements || Id::at_start(&item.label).is_some_and(|id| FAMILIES.contains(&id.family))
    };
    let headings = spec.headings().iter().zip(roles.iter().copied());
    let headings = || headings.clone().filter(|(_, role)| !matches!(role, Role::Aside | Role::Criteria));
    let mut first: HashMap<String, (usize, Option<usize>)> = HashMap::default();
    for (heading, role) in headings() {
        let item = identified(&with_family_raised(labels::heading_words(&heading.title)), spec, heading.lines);
        let Some(item) = item.filter(|it| counts(it, role)) else { continue };
        match *first.entry(item.key.clone()).or_insert((found.len(), heading.parent)) {
            // A later chapter goes through the requirements again, to say how each is built.
            (at, parent) if parent != heading.parent => found[at].context = Some(item.place),
            _ => found.push(item),
        }
    }
    if found.is_empty() {
        for (heading, role) in headings() {
            found.extend(
                identified_blocks(spec, spec.passage_at(heading.line())).into_iter().filter(|it| counts(it, role)),
            );
        }
        if spec.headings().is_empty() {
            found = identified_blocks(spec, spec.body());
        }
        let mut seen = foldhash::HashSet::default();
        found.retain(|item| seen.insert(item.key.clone()));
        // One line that happens to start with `R1` does not make it a spec with ids.
        if found.len() == 1 && !roles.contains(&Role::Requirements) {
            found.clear();
        }
    }
    found
}

fn identified_blocks(spec: &Document, passage: Lines) -> Vec<Item> {
    let starts = |text: &str| Id::at_start(labels::lead(text.trim_start_matches('|'))).is_some();
    if !spec.prose(passage).any(|line| starts(line.text)) {
        return Vec::new();
    }
    let bullets = blocks::list_items(spec, passage);
    let mut found: Vec<Item> =
        bullets.iter().filter_map(|it| identified(labels::lead(&it.text), spec, it.extent)).collect();
    if found.is_empty() {
        let is_start = |line: &crate::text::Line| line.kind == LineKind::Text && blocks::indent(line.text) == 0;
        let paragraphs = spec.prose(passage).filter(is_start);
        found =
            paragraphs.filter_map(|line| identified(labels::lead(line.text), spec, Lines::one(line.number))).collect();
        let ends: Vec<usize> = found.iter().skip(1).map(|next| next.place.line() - 1).chain([passage.last]).collect();
        found.iter_mut().zip(ends).for_each(|(item, end)| item.place.lines.last = end);
    }
    if found.is_empty() {
        let tables = blocks::tables(spec, passage);
        let row = |row: &blocks::Row| {
            identified(labels::lead(&row.cells[..row.cells.len().min(2)].join(": ")), spec, Lines::one(row.line))
        };
        found = tables.iter().flat_map(|table| &table.rows).filter_map(row).collect();
    }
    found
}

/// The sections that say what to build, two levels deep.
fn sections(spec: &Document, roles: &[Role]) -> Vec<Item> {
    let headings = spec.headings();
    let is_top = |heading: &Heading| heading.parent.is_none_or(|parent| roles[parent] == Role::Title);
    let builds = |index: usize| matches!(roles[index], Role::Design | Role::Requirements);
    let mut is_split = vec![false; headings.len()];
    for (index, heading) in headings.iter().enumerate() {
        if let Some(parent) = heading.parent.filter(|_| builds(index)) {
            is_split[parent] = is_top(&headings[parent]);
        }
    }
    let mut found: Vec<Item> = Vec::new();
    for (index, heading) in headings.iter().enumerate().filter(|(index, _)| builds(*index) && !is_split[*index]) {
        let parent = heading.parent.filter(|_| !is_top(heading));
        if parent.is_some_and(|parent| !is_split[parent]) || spec.slice(heading.content()).trim().is_empty() {
            continue;
        }
        let group = parent.map(|parent| title(&headings[parent].title));
        let is_list = roles[index] == Role::Requirements && labels::has_any(&heading.title, &REQUIREMENTS);
        let bullets = if is_list { top_bullets(spec, heading.content()) } else { Vec::new() };
        for bullet in &bullets {
            found.push(by_position(ItemKind::Requirement, "S", found.len(), &bullet.text, spec.span(bullet.extent)));
        }
        if bullets.is_empty() {
            let (number, text) = labels::numbered(&heading.title);
            let mut item = by_position(ItemKind::Requirement, "S", found.len(), text, spec.span(heading.lines));
            item.label = number.map_or(item.label, |number| format!("§{number}"));
            let is_set_off = |id: Id| text[id.text.len()..].trim_start().starts_with(['.', ':', '—', '–', '-']);
            let own = identified(text, spec, heading.lines).filter(|_| Id::at_start(text).is_some_and(is_set_off));
            let context = parent.map(|parent| spec.span(spec.passage_at(headings[parent].line())));
            found.push(Item { group, context, ..own.unwrap_or(item) });
        }
    }
    found
}

fn top_bullets(spec: &Document, lines: Lines) -> Vec<blocks::ListItem> {
    blocks::list_items(spec, lines).into_iter().filter(|item| item.depth == 0 && !item.text.is_empty()).collect()
}

/// A criterion inside a requirement has that requirement as its context.
fn criteria(spec: &Document, roles: &[Role], requirements: &[Item]) -> Vec<Item> {
    let mut found: Vec<(Lines, String)> = Vec::new();
    for (heading, role) in spec.headings().iter().zip(roles) {
        let passage = spec.passage_at(heading.line());
        if *role == Role::Criteria {
            found.extend(entries(spec, Lines::new(passage.first + 1, passage.last)));
            continue;
        }
        for line in spec.prose(passage).filter(|line| line.kind == LineKind::Text && *role != Role::Aside) {
            let Some((label, value)) = labels::labelled(line.text) else { continue };
            if labels::starts_with_any(label, &CRITERIA) || labels::is_any(label, &["dod"]) {
                let is_listed = |line: &crate::text::Line| {
                    line.kind == LineKind::Blank
                        || line.text.starts_with([' ', '\t'])
                        || blocks::after_marker(line.text).is_some()
                };
                let listed = spec
                    .lines(Lines::new(line.number + 1, passage.last))
                    .take_while(|it| value.is_empty() && is_listed(it));
                let bullets = top_bullets(spec, Lines::new(line.number + 1, listed.last().map_or(0, |it| it.number)));
                found.extend(bullets.into_iter().map(|item| (item.extent, item.text)));
                found.extend((!value.is_empty()).then(|| (Lines::one(line.number), value.to_owned())));
            }
        }
    }
    let item = |(position, (lines, text)): (usize, &(Lines, String))| {
        let item = by_position(ItemKind::Criterion, "AC", position, text, spec.span(*lines));
        let owner = requirements[..requirements.partition_point(|it| it.place.line() <= lines.first)].last();
        Item { context: owner.map(|it| it.place.clone()).filter(|place| place.holds(&item.place)), ..item }
    };
    found.iter().enumerate().map(item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        items(&Document::new("spec.md".into(), text.into())).iter().map(Item::name).collect()
    }

    #[test]
    fn ids_stand_in_headings_bullets_and_paragraphs_but_not_among_risks() {
        assert_eq!(
            names("# S\n## Design\nx\n### R1 — `A`\n**Acceptance:** it holds\n### R2a: B\n"),
            ["R1 A", "R2a B", "AC1 it holds"]
        );
        assert_eq!(
            names("# S\n## Requirements\n- **R-002 — Title:** text\n## Open risks\n- **R3.** Slow\n"),
            ["R-002 Title"]
        );
        assert_eq!(names("# S\n## Requirements\nSEC-1. One.\n\nSEC-2. Two.\n"), ["SEC-1 One.", "SEC-2 Two."]);
    }

    #[test]
    fn without_ids_the_sections_that_say_what_to_build_count() {
        let text = "# S\n## Context\n### Today\nx\n## Design\n### 2.1 Context window\nx\n#### Deep\nx\n## Errors\nx\n\
                    ## Non-goals\nx\n## Success Criteria\n- Fast\n";
        assert_eq!(names(text), ["§2.1 Context window", "S2 Errors", "AC1 Fast"]);
    }

    #[test]
    fn a_later_chapter_may_go_through_the_ids_again() {
        assert_eq!(names("# S\n## What\n### R1. A\n### R2. B\n## How\n### R1. In a.py\n"), ["R1 A", "R2 B"]);
    }

    #[test]
    fn the_subsections_of_an_overview_count() {
        assert_eq!(names("# S\n## Files changed\nTwo.\n### a.py\nx\n## Summary\nx\n"), ["S1 a.py"]);
    }

    #[test]
    fn a_key_outlives_an_edit_elsewhere() {
        let last_key = |text: &str| items(&Document::new("spec.md".into(), text.into())).pop().unwrap().key;
        assert_eq!(last_key("# S\n## 1. Fines\nx\n"), last_key("# S\n## 1. Holds\nx\n## 2. Fines\ny\n"));
    }
}
