//! A dependency graph: its cycles, its order and its longest chain.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use foldhash::{HashMap, HashSet};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use super::{Edge, Item};
use crate::text::Message;

#[derive(Debug, Clone)]
pub struct Graph {
    pub title: Message,
    pub nodes: Vec<Item>,
    /// At most one for a pair of nodes.
    pub edges: Vec<Edge>,
    /// For each edge, the indices of its `before` and `after` nodes.
    pub ends: Vec<(usize, usize)>,
}

/// What follows from a graph's edges. Nodes are indices.
#[derive(Debug, Clone, Default)]
pub struct Shape {
    /// One closed path for each knot of nodes that need each other; its first node is not repeated at the end.
    pub cycles: Vec<Vec<usize>>,
    /// For each edge, whether it lies on a cycle.
    pub in_cycle: Vec<bool>,
    /// Every node after those that it needs, and otherwise in document order.
    pub order: Vec<usize>,
    /// For each node, the length of the longest chain before it. No edge joins the nodes of one level.
    pub levels: Vec<usize>,
    pub longest_chain: Vec<usize>,
}

impl Graph {
    /// Edges that name no node are left out; of several between one pair, the first stays.
    pub fn new<'a>(title: Message, nodes: Vec<Item>, edges: impl IntoIterator<Item = &'a Edge>) -> Self {
        let index: HashMap<&str, usize> = nodes.iter().enumerate().rev().map(|(at, node)| (&*node.key, at)).collect();
        let mut seen = HashSet::default();
        let (edges, ends) = (edges.into_iter())
            .filter_map(|edge| Some((edge, (*index.get(&*edge.before)?, *index.get(&*edge.after)?))))
            .filter(|(_, ends)| seen.insert(*ends))
            .map(|(edge, ends)| (edge.clone(), ends))
            .unzip();
        Self { title, nodes, edges, ends }
    }

    /// The edges into a node, each with the node that it needs.
    pub fn needs(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.ends.iter().enumerate().filter(move |(_, ends)| ends.1 == node).map(|(edge, ends)| (edge, ends.0))
    }

    /// The edges out of a node, each with the node that needs it.
    pub fn unblocks(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.ends.iter().enumerate().filter(move |(_, ends)| ends.0 == node).map(|(edge, ends)| (edge, ends.1))
    }

    pub fn shape(&self) -> Shape {
        let count = self.nodes.len();
        let mut graph = DiGraph::<(), (), usize>::with_capacity(count, self.ends.len());
        let indices: Vec<_> = (0..count).map(|_| graph.add_node(())).collect();
        graph.extend_with_edges(self.ends.iter().map(|&(before, after)| (indices[before], indices[after])));
        // Each knot goes by its first node.
        let mut knot = vec![0; count];
        for members in kosaraju_scc(&graph) {
            let first = members.iter().map(|node| node.index()).min().unwrap_or_default();
            members.iter().for_each(|node| knot[node.index()] = first);
        }
        let in_cycle: Vec<bool> = self.ends.iter().map(|&(before, after)| knot[before] == knot[after]).collect();
        let (mut inside, mut onward) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let mut waiting = vec![0; count];
        for (&(before, after), &cyclic) in self.ends.iter().zip(&in_cycle) {
            let next = if cyclic { &mut inside } else { &mut onward };
            next[before].push(after);
            waiting[after] += usize::from(!cyclic);
        }
        let cycles =
            (0..count).filter(|&node| knot[node] == node).filter_map(|node| loop_from(node, &inside)).collect();

        let mut ready: BinaryHeap<_> = (0..count).filter(|&node| waiting[node] == 0).map(Reverse).collect();
        let (mut order, mut levels, mut previous) = (Vec::new(), vec![0; count], vec![None; count]);
        while let Some(Reverse(node)) = ready.pop() {
            order.push(node);
            for &next in &onward[node] {
                if levels[node] >= levels[next] {
                    (levels[next], previous[next]) = (levels[node] + 1, Some(node));
                }
                waiting[next] -= 1;
                ready.extend((waiting[next] == 0).then_some(Reverse(next)));
            }
        }
        let deepest = (0..count).rev().max_by_key(|&node| levels[node]).filter(|&node| levels[node] > 0);
        let mut longest_chain: Vec<usize> = std::iter::successors(deepest, |&node| previous[node]).collect();
        longest_chain.reverse();
        Shape { cycles, in_cycle, order, levels, longest_chain }
    }
}

/// The shortest way from a node back to itself.
fn loop_from(start: usize, next: &[Vec<usize>]) -> Option<Vec<usize>> {
    let (mut came_from, mut queue) = (HashMap::default(), VecDeque::from([start]));
    while let Some(node) = queue.pop_front() {
        if next[node].contains(&start) {
            let mut path: Vec<usize> = std::iter::successors(Some(node), |at| came_from.get(at).copied()).collect();
            path.reverse();
            return Some(path);
        }
        for &onward in &next[node] {
            came_from.entry(onward).or_insert_with(|| {
                queue.push_back(onward);
                node
            });
        }
    }
    None
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::{
        model::{EdgeKind, ItemKind},
        text::Document,
    };

    pub fn graph(count: usize, ends: &[(usize, usize)]) -> Graph {
        let (place, title) = (Document::new("a.md".into(), String::new()).start(), Message::new("graph.tasks"));
        let edge = |&(before, after): &(usize, usize)| Edge {
            before: format!("T{before}"),
            after: format!("T{after}"),
            kind: EdgeKind::Stated,
            reason: title.clone(),
            place: place.clone(),
            out_of_order: false,
        };
        let nodes = (0..count).map(|n| Item::new(ItemKind::Task, format!("T{n}"), "", place.clone())).collect();
        Graph::new(title.clone(), nodes, &ends.iter().map(edge).collect::<Vec<_>>())
    }

    #[test]
    fn order_follows_needs_and_then_the_document() {
        let shape = graph(4, &[(2, 0), (0, 3), (1, 3)]).shape();
        assert_eq!((shape.order, shape.levels), (vec![1, 2, 0, 3], vec![1, 0, 0, 2]));
        assert_eq!(shape.longest_chain, [2, 0, 3]);
    }

    #[test]
    fn every_cycle_has_its_path_and_no_node_is_lost() {
        let shape = graph(5, &[(0, 2), (2, 1), (1, 0), (1, 3), (4, 4)]).shape();
        assert_eq!(shape.cycles, [vec![0, 2, 1], vec![4]]);
        assert_eq!((shape.in_cycle, shape.order.len()), (vec![true, true, true, false, true], 5));
    }
}
