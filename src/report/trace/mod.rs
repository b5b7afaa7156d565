//! A unit's graphs and matrices, for `specwalk trace`.

pub mod csv;
pub mod json;
pub mod mermaid;
pub mod text;

use foldhash::HashSet;

use crate::{
    engine::Current,
    model::{Basis, Coverage, Graph, LinkKind, Shape},
    text::{Language, Message},
};

pub struct Trace<'a> {
    pub current: &'a Current,
    pub language: Language,
    pub graphs: Vec<Shaped>,
    /// With suggestions.
    pub coverages: Vec<Coverage>,
}

impl<'a> Trace<'a> {
    pub fn of(current: &'a Current, language: Language) -> Self {
        let (context, format) = (&current.context, current.context.topic.format);
        let coverages = context.matrices().into_iter().map(|matrix| context.suggested_coverage(matrix)).collect();
        Self { current, language, graphs: format.graphs(context).into_iter().map(Shaped::new).collect(), coverages }
    }

    fn say(&self, message: &Message) -> String {
        message.say(self.language)
    }
}

/// A graph with what follows from its edges.
pub struct Shaped {
    pub graph: Graph,
    pub shape: Shape,
    chain_links: HashSet<(usize, usize)>,
}

/// What is wrong with an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Cycle,
    OutOfOrder,
}

impl Fault {
    pub fn message(self) -> Message {
        match self {
            Self::Cycle => Message::new("trace.in-cycle"),
            Self::OutOfOrder => Message::new("trace.out-of-order"),
        }
    }
}

impl Shaped {
    pub fn new(graph: Graph) -> Self {
        let shape = graph.shape();
        let chain_links = shape.longest_chain.windows(2).map(|pair| (pair[0], pair[1])).collect();
        Self { graph, shape, chain_links }
    }

    /// Every cycle has an edge that is out of order, so the cycle is what is said of that edge.
    pub fn fault(&self, edge: usize) -> Option<Fault> {
        let out_of_order = self.graph.edges[edge].out_of_order.then_some(Fault::OutOfOrder);
        self.shape.in_cycle[edge].then_some(Fault::Cycle).or(out_of_order)
    }

    pub fn is_on_longest_chain(&self, edge: usize) -> bool {
        self.chain_links.contains(&self.graph.ends[edge])
    }

    /// For each node, whether an edge touches it.
    pub fn linked(&self) -> Vec<bool> {
        let mut linked = vec![false; self.graph.nodes.len()];
        self.graph.ends.iter().for_each(|&(before, after)| (linked[before], linked[after]) = (true, true));
        linked
    }

    /// `T1 → T3 → T4`, with the middle of a long one left out.
    pub fn path(&self, nodes: &[usize]) -> String {
        const ENDS: usize = 10;
        let mut labels: Vec<&str> = nodes.iter().map(|&node| &*self.graph.nodes[node].label).collect();
        if labels.len() > 3 * ENDS {
            labels.splice(ENDS..labels.len() - ENDS, ["…"]);
        }
        labels.join(" → ")
    }

    /// Each cycle, in words.
    pub fn cycles(&self) -> Vec<Message> {
        let closed = |cycle: &Vec<usize>| cycle.iter().chain(cycle.first()).copied().collect::<Vec<_>>();
        self.shape.cycles.iter().map(|cycle| message!("trace.cycle", path = self.path(&closed(cycle)))).collect()
    }

    pub fn longest_chain(&self) -> Option<Message> {
        let chain = &self.shape.longest_chain;
        (!chain.is_empty()).then(|| message!("trace.longest-chain", count = chain.len(), path = self.path(chain)))
    }
}

pub fn link_name(kind: LinkKind) -> Message {
    match kind {
        LinkKind::Confirmed => Message::new("trace.confirmed"),
        LinkKind::Cited => Message::new("trace.cited"),
        LinkKind::Suspect => Message::new("trace.suspect"),
        LinkKind::Suggested => Message::new("trace.suggested"),
        LinkKind::Rejected => Message::new("trace.rejected"),
    }
}

fn basis_name(basis: Basis) -> &'static str {
    match basis {
        Basis::Stated => "stated",
        Basis::Inferred => "inferred",
    }
}
