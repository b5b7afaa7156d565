//! A change's `specs/CAPABILITY/spec.md`: the requirements that it adds, modifies, removes or renames.

use super::grammar::Spec;
use crate::{
    model::{Item, ItemKind},
    read::{
        items::{by_position, title},
        labels,
    },
    text::{Document, Heading, words},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Added,
    Modified,
    Removed,
    Renamed,
}

impl Operation {
    pub const ALL: [Self; 4] = [Self::Added, Self::Modified, Self::Removed, Self::Renamed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "ADDED",
            Self::Modified => "MODIFIED",
            Self::Removed => "REMOVED",
            Self::Renamed => "RENAMED",
        }
    }
}

pub struct Delta<'a> {
    /// `None` outside a `## ADDED Requirements` or its like, as in the project's own specs.
    pub operation: Option<Operation>,
    pub name: &'a str,
    pub heading: &'a Heading,
}

/// What follows `Requirement:` or `Scenario:`.
fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    Some(
        labels::after(labels::heading_words(text), label)?
            .trim_start_matches([' ', '*'])
            .strip_prefix([':', '：'])?
            .trim_matches([' ', '\t', '*']),
    )
}

fn operation(heading: &Heading) -> Option<Operation> {
    let words = labels::heading_words(&heading.title);
    Operation::ALL.into_iter().find(|it| labels::after_word(words, &[&*it.name().to_ascii_lowercase()]).is_some())
}

pub fn read(document: &Document) -> impl Iterator<Item = Delta<'_>> {
    let headings = document.headings();
    headings.iter().filter_map(move |heading| {
        let name = after_label(&heading.title, "requirement")?;
        let mut above = std::iter::successors(heading.parent, |&parent| headings[parent].parent);
        Some(Delta { operation: above.find_map(|parent| operation(&headings[parent])), name, heading })
    })
}

pub fn scenarios<'a>(document: &'a Document, delta: &Delta) -> impl Iterator<Item = &'a Heading> + use<'a> {
    let level = delta.heading.level;
    document.headings_in(delta.heading.content()).iter().filter(move |heading| heading.level == level + 1)
}

/// The names in a RENAMED section's ``- TO: `### Requirement: Name` `` lines, with their line numbers.
pub fn renamed_to(document: &Document) -> impl Iterator<Item = (usize, &str)> {
    let sections = document.headings().iter().filter(|heading| operation(heading) == Some(Operation::Renamed));
    sections.flat_map(|section| document.prose(section.content())).filter_map(|line| {
        let name = after_label(labels::lead(line.text), "to")?.trim_matches(['`', '#', '*', ' ']);
        Some((line.number, after_label(name, "requirement").unwrap_or(name)))
    })
}

/// The folders between `specs/` and the file.
pub fn capability(document: &Document) -> &str {
    let folder = document.path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let change = folder.split_once("openspec/changes/").map_or(folder, |(_, change)| change);
    let below_change = change.split_once('/').map_or("", |(_, rest)| rest);
    below_change.split_once("specs/").map_or("", |(_, capability)| capability)
}

/// A name as it is compared: without letter case, emphasis and doubled spaces.
pub fn comparable(name: &str) -> String {
    words::fold(&title(name))
}

/// Requirements go by their capability and name, so that a link to one outlives the archiving of its change.
pub fn items(documents: &[std::sync::Arc<Document>]) -> Vec<Item> {
    let (mut items, mut requirements, mut criteria) = (Vec::new(), 0, 0);
    for document in documents {
        let capability = capability(document);
        let mut requirement = |name: &str, place| {
            requirements += 1;
            let item = Item::new(ItemKind::Requirement, format!("R{requirements}"), title(name), place);
            Item { group: Some(capability.to_owned()), ..item.keyed(format!("{capability}/{}", comparable(name))) }
        };
        let mut named = foldhash::HashSet::default();
        for delta in read(document) {
            let place = document.span(delta.heading.lines);
            named.insert(comparable(delta.name));
            items.push(requirement(delta.name, place.clone()));
            for scenario in scenarios(document, &delta) {
                let name = after_label(&scenario.title, "scenario").unwrap_or(&scenario.title);
                let item = by_position(ItemKind::Criterion, "AC", criteria, name, document.span(scenario.lines));
                items.push(Item { context: Some(place.clone()), ..item });
                criteria += 1;
            }
        }
        let spec = Spec::read(document);
        let removed = spec.of(Operation::Removed).map(|block| (block.lines.first, block.name));
        let only_listed = renamed_to(document).chain(removed).filter(|(_, name)| !named.contains(&comparable(name)));
        items.extend(only_listed.map(|(line, name)| requirement(name, document.place(line))));
    }
    items
}
