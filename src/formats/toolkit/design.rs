//! The design beside a spec: its parts, the requirements that they cite, and which of them name each other.

use foldhash::{HashMap, HashSet};

use super::citations::{Named, Requirements};
use crate::{
    model::{Citation, Edge, EdgeKind, Graph, Item, ItemKind, Model, edges},
    read::spec,
    text::{Document, Message, Place},
};

/// `HoldQueue` of "3. HoldQueue (storage)": a word that only code would spell so.
fn identifier(title: &str) -> Option<&str> {
    let first = title.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let has_hump = first.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    (has_hump || first.contains('_')).then_some(first)
}

fn edge(before: &Item, after: &Item, reason: Message, place: Place) -> Edge {
    edges::of_items(before, after, EdgeKind::Suggested, reason, place)
}

pub fn add(design: &Document, model: &mut Model) {
    let sections = spec::items(design).into_iter().filter(|item| item.kind == ItemKind::Requirement);
    let part = |(item, number): (Item, usize)| Item {
        kind: ItemKind::Component,
        key: format!("design:{}", item.key),
        label: identifier(&item.title).map_or_else(|| format!("D{number}"), str::to_owned),
        ..item
    };
    let parts: Vec<Item> = sections.zip(1..).map(part).collect();
    let by_name: HashMap<&str, &Item> =
        parts.iter().rev().filter_map(|it| Some((identifier(&it.title)?, it))).collect();
    let (requirements, mut uses) = (Requirements::new(&model.items), HashSet::default());
    for part in &parts {
        for (named, line) in requirements.named(design, part.place.lines) {
            let (Named::Known(requirement), place) = (named, design.place(line)) else { continue };
            model.edges.push(edge(requirement, part, Message::new("edge.designs"), place.clone()));
            model.citations.push(Citation { row: requirement.key.clone(), column: part.key.clone(), place });
        }
        for line in design.lines(part.place.lines).filter(|_| by_name.len() > 1 && identifier(&part.title).is_some()) {
            let words = line.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            for used in words.filter_map(|word| by_name.get(word)).filter(|used| used.label != part.label) {
                // Two parts that name each other are no cycle.
                if !uses.contains(&(&part.key, &used.key)) && uses.insert((&used.key, &part.key)) {
                    model.edges.push(edge(used, part, Message::new("edge.mentions"), design.place(line.number)));
                }
            }
        }
    }
    // In a design, "Requirements: Python 3.11" is as likely as a citation.
    let is_meant = |id: &str, line| id.starts_with(char::is_alphabetic) || design.line(line).contains("Validates");
    let mut unknown = requirements.named(design, design.body());
    unknown.retain(|(named, line)| matches!(named, Named::Unknown(id) if is_meant(id, *line)));
    model.citations.extend(unknown.into_iter().map(|(named, line)| Citation {
        row: named.row().to_owned(),
        column: String::new(),
        place: design.place(line),
    }));
    model.items.extend(parts);
}

/// Dozens of requirements that nothing refers to would hide the few that something does.
pub fn graph(model: &Model) -> Graph {
    let linked: HashSet<&str> = model.edges.iter().flat_map(|edge| [&*edge.before, &*edge.after]).collect();
    let nodes = model.all().filter(|item| linked.contains(&*item.key)).cloned().collect();
    Graph::new(Message::new("graph.requirements"), nodes, &model.edges)
}

#[cfg(test)]
mod tests {
    use crate::{formats::testing, review::Stage, rules::citations::UNKNOWN};

    #[test]
    fn a_design_cites_only_requirements_that_exist() {
        let design = "## Correctness Properties\n### Property 1: Order\n**Validates: Requirements 1.1, 1.4**\n\nRequirements: Python 3.11";
        let files = [(".kiro/specs/a/requirements.md", "### Requirement 1\n1. a"), (".kiro/specs/a/design.md", design)];
        let hits = testing::hits(&UNKNOWN, &testing::context(Stage::Spec, &files));
        assert_eq!(hits, ["3 WARNING The spec has no requirement 1.4"]);
    }
}
