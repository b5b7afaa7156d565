//! A diagram spec in the shared model: its graph and its two matrices.

use foldhash::{HashMap, HashSet};

use super::{
    matching::{self, ELEMENT_KEY, NODE_KEY},
    read::{
        self, Spec,
        c4::{Level, Role},
        dependencies::{Arrow, Dependencies},
    },
};
use crate::{
    engine::Context,
    model::{Citation, Edge, EdgeKind, Graph, Item, ItemKind, Matrix, MatrixKind, Model},
    text::{Document, Message, words},
};

pub fn read(context: &Context) -> Model {
    let graph = graph(context.main(), &read::spec(context).graph, |_| true);
    let (behavior, components) = (criteria_by_sequences(context), components_by_nodes(context));
    let mut items = [graph.nodes, behavior.rows, behavior.columns, components.rows].concat();
    items.sort_by_key(|item| item.place.line());
    let citations = [behavior.citations, components.citations].concat();
    Model { items, edges: graph.edges, citations, ..Model::default() }
}

/// Its nodes are those of `dependencies`, in their order.
pub fn graph(document: &Document, dependencies: &Dependencies, wanted: impl Fn(&Arrow) -> bool) -> Graph {
    let nodes = nodes(document, dependencies);
    let edge = |arrow: &Arrow| {
        let (from, to) = (&nodes[arrow.from], &nodes[arrow.to]);
        let reason = match arrow.label.is_empty() {
            true => Message::new("diagram.edge"),
            false => message!("diagram.edge-labelled", label = &arrow.label),
        };
        Edge {
            before: to.key.clone(),
            after: from.key.clone(),
            kind: EdgeKind::Stated,
            reason: reason.with("from", &from.title).with("to", &to.title),
            place: document.place(arrow.line),
            out_of_order: false,
        }
    };
    let edges: Vec<Edge> = dependencies.arrows.iter().filter(|arrow| wanted(arrow)).map(edge).collect();
    Graph::new(Message::new("diagram.graph"), nodes, &edges)
}

/// A path is labelled by its last part, or by its folder where files share a name.
fn nodes(document: &Document, dependencies: &Dependencies) -> Vec<Item> {
    fn parts(name: &str) -> impl Iterator<Item = &str> {
        let is_path = !name.contains(' ');
        name.rsplit('/').filter(move |part| is_path && part.contains(char::is_alphanumeric)).take(2)
    }
    let mut uses: HashMap<&str, usize> = HashMap::default();
    dependencies.nodes.iter().flat_map(|node| parts(&node.name)).for_each(|part| *uses.entry(part).or_default() += 1);
    let items = dependencies.nodes.iter().map(|node| {
        let label = parts(&node.name).find(|part| uses[part] == 1).unwrap_or(&node.name);
        Item::new(ItemKind::Component, label, &node.name, document.place(node.line))
            .keyed(format!("{NODE_KEY}{}", node.name))
    });
    items.collect()
}

pub fn criteria_by_sequences(context: &Context) -> Matrix {
    let (document, spec) = (context.main(), read::spec(context));
    let columns = sequences(document, &spec);
    let mut by_number: HashMap<u32, Vec<&str>> = HashMap::default();
    for (sequence, item) in spec.sequences.iter().zip(&columns) {
        sequence.numbers.iter().for_each(|&number| by_number.entry(number).or_default().push(&item.key));
    }
    let (mut rows, mut citations, mut keys) = (Vec::new(), Vec::new(), Keys::default());
    for criterion in &spec.criteria {
        let (key, place) = (keys.unique(criterion.id.clone()), document.place(criterion.line));
        let cited = criterion.references.iter().filter_map(|number| by_number.get(number)).flatten();
        citations.extend(cited.map(|&column| Citation {
            row: key.clone(),
            column: column.into(),
            place: place.clone(),
        }));
        rows.push(Item::new(ItemKind::Criterion, &criterion.id, words::plain(&criterion.text), place).keyed(key));
    }
    Matrix { title: Message::new("diagram.criteria-sequences"), kind: MatrixKind::Coverage, rows, columns, citations }
}

fn sequences(document: &Document, spec: &Spec) -> Vec<Item> {
    let mut keys = Keys::default();
    let items = spec.sequences.iter().enumerate().map(|(index, sequence)| {
        let (label, key) = match sequence.numbers.first() {
            Some(number) => (format!("#{number}"), format!("behavior:{number}")),
            None => (format!("S{}", index + 1), format!("sequence:{}", sequence.title)),
        };
        let numbered = sequence.title.split_once(" — ").filter(|(start, _)| start.ends_with(&label));
        let title = numbered.map_or(&*sequence.title, |(_, rest)| rest);
        Item::new(ItemKind::Sequence, label, title, document.span(sequence.lines)).keyed(keys.unique(key))
    });
    items.collect()
}

/// The rows are the components, and those other elements that are a node or could be one.
pub fn components_by_nodes(context: &Context) -> Matrix {
    let (document, spec, matches) = (context.main(), read::spec(context), matching::matches(context));
    let columns = nodes(document, &spec.graph);
    let mut seen = HashSet::default();
    let elements = spec.elements_of(Level::Component).chain(spec.elements_of(Level::Container));
    let rows =
        elements.filter(|it| matches!(it.role, Role::Component | Role::Container) && seen.insert(&it.id)).map(|it| {
            let group = Some(if it.role == Role::Component { "component" } else { "container" }.to_owned());
            let item = Item::new(ItemKind::Component, &it.id, words::plain(&it.label), document.place(it.line));
            Item { group, ..item.keyed(format!("{ELEMENT_KEY}{}", it.id)) }
        });
    let rows = rows.collect();
    let citations = matches.pairs.iter().map(|(id, node)| Citation {
        row: format!("{ELEMENT_KEY}{id}"),
        column: columns[*node].key.clone(),
        place: columns[*node].place.clone(),
    });
    let citations = citations.collect();
    Matrix { title: Message::new("diagram.components-nodes"), kind: MatrixKind::Relation, rows, columns, citations }
}

/// Tells apart the items that a spec gives one id.
#[derive(Default)]
struct Keys(HashMap<String, usize>);

impl Keys {
    fn unique(&mut self, key: String) -> String {
        let count = self.0.entry(key.clone()).or_default();
        *count += 1;
        if *count == 1 { key } else { format!("{key}~{count}") }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::rules::testing::*, *};

    #[test]
    fn nodes_get_short_labels_and_edges_their_reasons() {
        let context = edited(&[("[policy]", "[src/policy/index.ts]"), ("[store]", "[src/store/index.ts]")]);
        let graph = &context.topic.format.graphs(&context)[0];
        let labels: Vec<&str> = graph.nodes.iter().map(|node| &*node.label).collect();
        assert_eq!(labels, ["routes", "renewals", "policy", "store", "smtplib"]);
        assert_eq!(graph.edges[2].reason.say(Default::default()), "renewals depends on src/store/index.ts: saves with");
    }

    #[test]
    fn the_matrices_hold_references_and_like_names() {
        let context = edited(&[]);
        let covered = |matrix| {
            let coverage = context.coverage(matrix);
            (coverage.covered_rows(), coverage.matrix.rows.len(), coverage.matrix.columns.len())
        };
        assert_eq!(covered(criteria_by_sequences(&context)), (3, 3, 2));
        assert_eq!(covered(components_by_nodes(&context)), (4, 7, 5));
    }
}
