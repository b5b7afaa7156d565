//! Items that need each other in a circle.

use foldhash::{HashMap, HashSet};

use crate::{
    engine::{Context, Hit},
    model::{EdgeKind, Graph, Item},
    review::Severity,
    text::{Message, safe::shorten},
};

pub struct Cycle {
    /// Each needs the next, and the last needs the first.
    pub nodes: Vec<usize>,
    /// For each node, the edge by which it needs the next.
    pub edges: Vec<usize>,
}

/// One cycle for each knot of nodes that need each other.
pub fn of(graph: &Graph) -> Vec<Cycle> {
    let edge_at: HashMap<(usize, usize), usize> = graph.ends.iter().copied().zip(0..).collect();
    let cycle = |mut nodes: Vec<usize>| {
        // A shape's path runs the other way, from what is needed to what needs it.
        nodes[1..].reverse();
        let steps = nodes.iter().zip(nodes.iter().cycle().skip(1));
        let edges = steps.filter_map(|(&after, &before)| edge_at.get(&(before, after)).copied()).collect();
        Cycle { nodes, edges }
    };
    graph.shape().cycles.into_iter().map(cycle).collect()
}

/// How a format words a cycle among its tasks.
pub struct Wording {
    /// The id of a message with a `{path}`.
    pub message: &'static str,
    pub name: fn(&Item) -> &str,
    /// What joins the names in the finding's subject, and so in its stored key.
    pub joint: &'static str,
    pub reach: Reach,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Stated dependencies only. The path leads from each task to the one that it needs.
    Stated,
    /// Inferred ones too, as a WARNING. The path follows the order of work, and a long one is cut.
    Inferred,
}

const LONGEST_PATH: usize = 200;

pub fn among_tasks(context: &Context, wording: &Wording) -> Vec<Hit> {
    let model = context.model();
    let position: HashMap<&str, usize> = model.tasks.iter().map(|task| &*task.item.key).zip(0..).collect();
    if model.edges.iter().all(|edge| position.get(&*edge.before) < position.get(&*edge.after)) {
        return Vec::new();
    }
    let graph_of = |counts: fn(&EdgeKind) -> bool| {
        let nodes = model.tasks.iter().map(|task| task.item.clone()).collect();
        Graph::new(Message::new("graph.tasks"), nodes, model.edges.iter().filter(|edge| counts(&edge.kind)))
    };
    let stated = graph_of(|kind| *kind == EdgeKind::Stated);
    let cycles = of(&stated);
    let mut hits: Vec<Hit> = cycles.iter().map(|cycle| hit(&stated, cycle, wording)).collect();
    if wording.reach == Reach::Inferred {
        let reported: HashSet<&usize> = cycles.iter().flat_map(|cycle| &cycle.nodes).collect();
        let whole = graph_of(|kind| *kind != EdgeKind::Listed);
        let others = of(&whole).into_iter().filter(|cycle| !cycle.nodes.iter().any(|node| reported.contains(node)));
        hits.extend(others.map(|cycle| hit(&whole, &cycle, wording).severity(Severity::Warning)));
    }
    hits
}

fn hit(graph: &Graph, cycle: &Cycle, wording: &Wording) -> Hit {
    let closed = cycle.nodes.iter().chain(cycle.nodes.first());
    let mut names: Vec<&str> = closed.map(|&node| (wording.name)(&graph.nodes[node])).collect();
    let longest = match wording.reach {
        Reach::Stated => usize::MAX,
        Reach::Inferred => {
            names.reverse();
            LONGEST_PATH
        }
    };
    let message = message!(wording.message, path = shorten(&names.join(" → "), longest));
    Hit::new(shorten(&names.join(wording.joint), longest), graph.edges[cycle.edges[0]].place.clone(), message)
}
