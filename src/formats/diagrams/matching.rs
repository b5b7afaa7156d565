//! Which C4 elements and which nodes of the dependency graph are the same thing, going by their names.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::{HashMap, HashSet};

use super::read::{
    self, Spec,
    c4::{Element, Level, Role},
    dependencies::Node,
};
use crate::{
    engine::Context,
    model::LinkDecision,
    text::{Document, words},
};

pub const NODE_KEY: &str = "node:";
pub const ELEMENT_KEY: &str = "element:";
/// Shorter names are part of too many others.
const SHORTEST_PART: usize = 4;
/// Parts of names are compared pair by pair, which larger diagrams go without.
const MOST_PAIRS: usize = 100_000;

pub struct Matches {
    /// An element's id, and the index of a node.
    pub pairs: BTreeSet<(String, usize)>,
    /// For each node, whether it is named under Contracts or Libraries.
    pub in_contracts: Vec<bool>,
}

pub fn matches(context: &Context) -> Arc<Matches> {
    context.cached(|context| {
        let spec = read::spec(context);
        Matches { pairs: pairs(&spec), in_contracts: in_contracts(context.main(), &spec.graph.nodes) }
    })
}

/// One side of the comparison: those that found no partner, and how many were looked at.
pub struct Side<T> {
    pub unmatched: Vec<T>,
    pub total: usize,
    /// Most nodes are named by an element's id, so a name without a partner is more than a failed guess.
    pub goes_by_ids: bool,
}

impl<T> Side<T> {
    /// With less than 70% matched, the two diagrams are drawn at different grains, and single names say nothing.
    pub fn mostly_matches(&self) -> bool {
        self.unmatched.len() * 10 <= self.total * 3
    }
}

/// The related components that are no node, and the nodes that are no element, with the reviewer's links counted in.
pub fn unmatched<'a>(context: &Context, spec: &'a Spec) -> (Side<&'a Element>, Side<&'a Node>) {
    let matches = matches(context);
    let mut pairs: HashSet<(&str, &str)> =
        matches.pairs.iter().map(|(id, node)| (&**id, &*spec.graph.nodes[*node].name)).collect();
    for link in &context.decisions.links {
        let Some(pair) = link.row.strip_prefix(ELEMENT_KEY).zip(link.column.strip_prefix(NODE_KEY)) else {
            continue;
        };
        match link.decision {
            LinkDecision::Confirmed => pairs.insert(pair),
            LinkDecision::Rejected => pairs.remove(&pair),
        };
    }
    let goes_by_ids =
        matches.pairs.iter().filter(|(id, node)| spec.graph.nodes[*node].names().any(|name| name == id)).count() * 2
            >= spec.graph.nodes.len();
    let (ids, names): (HashSet<&str>, HashSet<&str>) = pairs.into_iter().unzip();
    let mut components = related_components(spec);
    let total = components.len();
    components.retain(|element| !ids.contains(&*element.id));
    let nodes = spec.graph.nodes.iter().zip(&matches.in_contracts);
    let nodes = nodes.filter(|(node, is_external)| !**is_external && !names.contains(&*node.name)).map(|it| it.0);
    (
        Side { unmatched: components, total, goes_by_ids },
        Side { unmatched: nodes.collect(), total: spec.graph.nodes.len(), goes_by_ids },
    )
}

/// The components and containers at the ends of a component diagram's relations.
fn related_components(spec: &Spec) -> Vec<&Element> {
    let relations = spec.c4_of(Level::Component).flat_map(|diagram| &diagram.relations);
    let mut ends: HashSet<&str> = relations.flat_map(|relation| &relation.ends).map(String::as_str).collect();
    let elements = spec.elements_of(Level::Component).chain(spec.elements_of(Level::Container));
    elements.filter(|it| matches!(it.role, Role::Component | Role::Container) && ends.remove(&*it.id)).collect()
}

fn pairs(spec: &Spec) -> BTreeSet<(String, usize)> {
    let elements: Vec<&Element> = spec.c4.iter().flat_map(|diagram| &diagram.elements).collect();
    let ids: HashSet<&str> = elements.iter().map(|element| &*element.id).collect();
    let (mut pairs, mut loose_nodes) = (BTreeSet::new(), Vec::new());
    for (index, node) in spec.graph.nodes.iter().enumerate() {
        match node.names().find(|name| ids.contains(name.as_str())) {
            Some(id) => drop(pairs.insert((id.clone(), index))),
            None => loose_nodes.push((index, node.names().flat_map(|name| cores(name)).collect::<Vec<_>>())),
        }
    }
    // Where the author used the id itself, a likeness to some other name is chance.
    let settled: HashSet<String> = pairs.iter().map(|(id, _)| id.clone()).collect();
    let mut by_core: HashMap<String, Vec<&str>> = HashMap::default();
    for element in elements.iter().filter(|element| !settled.contains(&element.id)) {
        for core in cores(&element.id).into_iter().chain(cores(&element.label)) {
            by_core.entry(core).or_default().push(&element.id);
        }
    }
    let mut by_file: HashMap<&str, Vec<&str>> = HashMap::default();
    for element in &elements {
        named_files(element).for_each(|file| by_file.entry(file).or_default().push(&element.id));
    }
    let compares_parts = by_core.len() * loose_nodes.len() <= MOST_PAIRS;
    for (index, cores) in &loose_nodes {
        let file = spec.graph.nodes[*index].name.rsplit('/').next().and_then(|file| by_file.get(file));
        let same = cores.iter().filter_map(|core| by_core.get(core)).chain(file);
        let alike = by_core.iter().take_while(|_| compares_parts);
        let alike = alike.filter(|(other, _)| cores.iter().any(|core| is_part(core, other) || is_part(other, core)));
        pairs.extend(same.chain(alike.map(|it| it.1)).flatten().map(|id| ((*id).to_owned(), *index)));
    }
    pairs
}

/// The files that an element says it consists of or works on.
pub fn named_files(element: &Element) -> impl Iterator<Item = &str> {
    let words = element.detail.split([' ', ',', ';', '(', ')', '/']).map(|word| word.trim_end_matches(['.', ':']));
    words.filter(|word| without_extension(word) != *word && !word.eq_ignore_ascii_case("skill.md"))
}

pub fn is_part(part: &str, whole: &str) -> bool {
    (SHORTEST_PART..whole.len()).contains(&part.len()) && whole.contains(part)
}

/// What is left of the names in a label without remarks, folders, extensions, punctuation and letter case.
pub fn cores(label: &str) -> Vec<String> {
    let mut depth = 0;
    let outside_brackets = |&c: &char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth <= 0 && c != ')'
    };
    let label = words::fold(&label.replace("\\n", " ").chars().filter(outside_brackets).collect::<String>());
    let core = |name: &str| {
        let mut stems = name.rsplit('/').map(|segment| squashed(without_extension(segment.trim())));
        stems.find(|stem| !matches!(stem.as_str(), "" | "skill" | "index" | "init" | "mod"))
    };
    label.split(['+', ',', ':', '#']).filter_map(core).collect()
}

fn without_extension(name: &str) -> &str {
    let is_extension = |text: &str| text.len() <= 5 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    name.rsplit_once('.')
        .filter(|(stem, extension)| !stem.is_empty() && is_extension(extension))
        .map_or(name, |it| it.0)
}

/// Letters and digits alone, in lower case: `dueOn` and `due_on` come out the same.
pub fn squashed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn in_contracts(document: &Document, nodes: &[Node]) -> Vec<bool> {
    let sections = read::sections(document, &["contracts", "libraries", "контракты"]);
    let text = sections.map(|section| words::fold(document.slice(section.content()))).collect::<Vec<_>>().join("\n");
    let is_named = |node: &Node| {
        let name = words::fold(node.name.split(" (").next().unwrap_or_default());
        let last = name.rsplit('/').next().filter(|last| last.len() >= SHORTEST_PART && last.len() < name.len());
        std::iter::once(&*name).chain(last).any(|name| words::find_word(&text, name).is_some())
    };
    nodes.iter().map(is_named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_reduced_to_its_core() {
        assert_eq!(cores("src/shelf/hold_queue.py (new)"), ["holdqueue"]);
        assert_eq!(cores("notify/index.ts + Mailer"), ["notify", "mailer"]);
    }
}
