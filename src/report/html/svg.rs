//! A graph as inline SVG: the linked nodes in layers, and under them those that stand alone.

use maud::{Markup, html};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::layout::{self, Layout};
use crate::{
    model::{Basis, Graph, Item, ItemKind},
    report::trace::{Fault, Shaped},
    text::{Language, safe},
};

/// The page's width, less the frame.
const ROOM: f64 = 960.0;
const MARGIN: f64 = 24.0;
const HEIGHT: f64 = 62.0;
const NARROW: f64 = 176.0;
const WIDE: f64 = 250.0;
/// Of an average letter of a title.
const LETTER: f64 = 6.7;
const ARROWHEAD: f64 = 8.0;

/// What an arrow means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrows {
    /// From what is wanted to what follows from it.
    Flow,
    /// From a part to the part that it needs.
    Needs,
    /// From a task to the task that uses its result.
    Work,
}

/// Turns layers, and positions across them, into points of the picture.
struct Frame {
    runs_right: bool,
    width: f64,
    /// From one layer's start to the next one's.
    pitch: f64,
}

impl Frame {
    /// Few, full layers read best as columns, and many as rows.
    fn fitting(layers: &[usize]) -> Self {
        let count = layers.iter().max().map_or(0, |last| last + 1);
        let fullest = (0..count).map(|layer| layers.iter().filter(|&&own| own == layer).count()).max().unwrap_or(0);
        match count {
            0..=2 => Self { runs_right: true, width: WIDE, pitch: WIDE + (fullest as f64 * 28.0).clamp(80.0, 360.0) },
            3 => Self { runs_right: true, width: WIDE, pitch: WIDE + 80.0 },
            _ if count == 4 || fullest > count => Self { runs_right: true, width: NARROW, pitch: NARROW + 66.0 },
            _ => Self { runs_right: false, width: if fullest < 3 { WIDE } else { NARROW }, pitch: HEIGHT + 40.0 },
        }
    }

    /// A box's extent along the layers' direction, and across it.
    fn extent(&self) -> (f64, f64) {
        if self.runs_right { (self.width, HEIGHT) } else { (HEIGHT, self.width) }
    }

    fn point(&self, along: f64, across: f64) -> (f64, f64) {
        if self.runs_right { (along, across) } else { (across, along) }
    }

    fn at(&self, along: f64, across: f64) -> String {
        let (x, y) = self.point(along, across);
        format!("{x:.0} {y:.0}")
    }

    /// An edge's line and its arrowhead.
    fn edge(&self, route: &[(usize, f64)], points_on: bool) -> (String, String) {
        let (depth, last) = (self.extent().0, route.len() - 1);
        let (mut line, mut along, mut across) = (String::new(), 0.0, 0.0);
        for (index, &(layer, position)) in route.iter().enumerate() {
            let start = layer as f64 * self.pitch - if index == last && points_on { ARROWHEAD } else { 0.0 };
            let end = layer as f64 * self.pitch + depth + if index == 0 && !points_on { ARROWHEAD } else { 0.0 };
            let middle = f64::midpoint(along, start);
            if index > 0 {
                line +=
                    &format!("C{} {} {}", self.at(middle, across), self.at(middle, position), self.at(start, position));
            }
            if index < last {
                line += &format!("{}{}", if index == 0 { 'M' } else { 'L' }, self.at(end, position));
            }
            (along, across) = (end, position);
        }
        let head = match points_on {
            true => self.arrowhead(route[last].0 as f64 * self.pitch, route[last].1, -ARROWHEAD),
            false => self.arrowhead(route[0].0 as f64 * self.pitch + depth, route[0].1, ARROWHEAD),
        };
        (line, head)
    }

    /// The same for a node that needs itself.
    fn own_loop(&self, (layer, centre): (usize, f64)) -> (String, String) {
        let side = layer as f64 * self.pitch + self.extent().0;
        let (out, back) = (self.at(side + 28.0, centre - 20.0), self.at(side + 28.0, centre + 10.0));
        let line =
            format!("M{}C{out} {back} {}", self.at(side, centre - 10.0), self.at(side + ARROWHEAD, centre + 10.0));
        (line, self.arrowhead(side, centre + 10.0, ARROWHEAD))
    }

    fn arrowhead(&self, tip: f64, across: f64, length: f64) -> String {
        format!(
            "M{}L{} {}Z",
            self.at(tip, across),
            self.at(tip + length, across - 4.0),
            self.at(tip + length, across + 4.0)
        )
    }
}

/// `is_whole` is false for an excerpt, whose longest chain is not the graph's.
pub fn render(shaped: &Shaped, arrows: Arrows, is_whole: bool, name: &str, language: Language) -> Markup {
    let (graph, is_linked) = (&shaped.graph, shaped.linked());
    let (linked, alone): (Vec<_>, Vec<_>) = graph.nodes.iter().zip(is_linked).partition(|(_, is_linked)| *is_linked);
    // It has the same edges, in the same order.
    let layered =
        Graph::new(graph.title.clone(), linked.iter().map(|(node, _)| (*node).clone()).collect(), &graph.edges);
    let layers = layers(&layered, shaped, arrows);
    let frame = Frame::fitting(&layers);
    let (depth, size) = frame.extent();
    let layout = Layout::of(&layers, &layered.ends, size);
    let (mut width, mut height) = match layers.iter().max() {
        Some(&last) => frame.point(last as f64 * frame.pitch + depth, layout.breadth),
        None => (0.0, -MARGIN),
    };
    let in_a_row = ((ROOM.max(width) - MARGIN) / (frame.width + 14.0)) as usize;
    let spot =
        |index: usize| ((index % in_a_row) as f64 * (frame.width + 14.0), (index / in_a_row) as f64 * (HEIGHT + 14.0));
    let below = height + MARGIN;
    for (x, y) in (0..alone.len()).map(spot) {
        (width, height) = (width.max(x + frame.width), below + y + HEIGHT);
    }
    let mut classes = vec![""; layered.nodes.len()];
    let marks_chain = is_whole && arrows == Arrows::Work;
    let mut edges: Vec<(usize, usize, &str)> = (0..graph.edges.len())
        .map(|edge| match shaped.fault(edge) {
            Some(Fault::Cycle) => (3, edge, "cycle"),
            Some(Fault::OutOfOrder) => (2, edge, "early"),
            None if marks_chain && shaped.is_on_longest_chain(edge) => (1, edge, "longest"),
            None => (0, edge, ""),
        })
        .collect();
    // The gravest is drawn last, and so gives its nodes their look.
    edges.sort_unstable();
    for &(_, edge, class) in &edges {
        (classes[layered.ends[edge].0], classes[layered.ends[edge].1]) = (class, class);
    }
    let (width, height) = (width + 2.0 * MARGIN, height + 2.0 * MARGIN);
    html! {
        svg role="img" aria-label=(name) viewBox=(format!("-{MARGIN} -{MARGIN} {width:.0} {height:.0}"))
            style=(format!("--width:{width:.0}px")) {
            @for &(_, index, class) in &edges {
                @let (edge, (before, after)) = (&graph.edges[index], layered.ends[index]);
                @let (line, head) = match before == after {
                    true => frame.own_loop(layout.nodes[before]),
                    false => frame.edge(&layout.routes[index], (layers[before] < layers[after]) != (arrows == Arrows::Needs)),
                };
                g.edge.(class).inferred[edge.basis() == Basis::Inferred] {
                    title { (safe::fit(&edge.reason.say(language), 200)) }
                    path d=(line) {}
                    path.head d=(head) {}
                }
            }
            @for ((item, &(layer, centre)), class) in layered.nodes.iter().zip(&layout.nodes).zip(classes) {
                (node(item, frame.point(layer as f64 * frame.pitch, centre - size / 2.0), frame.width, class))
            }
            @for (index, (item, _)) in alone.iter().enumerate() {
                (node(item, (spot(index).0, below + spot(index).1), frame.width, ""))
            }
        }
    }
}

/// Arrows run with the layers, and all metrics stand in the last one.
fn layers(graph: &Graph, shaped: &Shaped, arrows: Arrows) -> Vec<usize> {
    let mut layers = layout::layers(graph, &shaped.shape.in_cycle);
    let last = layers.iter().copied().max().unwrap_or_default();
    let is_end = |node: usize| graph.nodes[node].kind == ItemKind::Metric && graph.unblocks(node).next().is_none();
    let after_the_rest = (0..layers.len()).filter(|&node| !is_end(node)).map(|node| layers[node] + 1).max();
    for (node, layer) in layers.iter_mut().enumerate() {
        match arrows {
            Arrows::Needs => *layer = last - *layer,
            Arrows::Flow if is_end(node) => *layer = after_the_rest.unwrap_or_default(),
            Arrows::Flow | Arrows::Work => {}
        }
    }
    layers
}

fn node(item: &Item, (x, y): (f64, f64), width: f64, class: &str) -> Markup {
    let columns = ((width - 20.0) / LETTER) as usize;
    let lines = if item.title == item.label { Vec::new() } else { two_lines(&item.title, columns) };
    let is_tinted = matches!(item.kind, ItemKind::Objective | ItemKind::Component | ItemKind::Metric);
    let sign = match class {
        "cycle" => "↻ ",
        "early" => "! ",
        _ => "",
    };
    let top = 35 - 8 * lines.len();
    html! {
        g.node.(class).tinted[is_tinted] transform=(format!("translate({x:.0} {y:.0})")) {
            title { (safe::fit(&item.name(), 260)) }
            rect width=(width) height=(HEIGHT) rx="8" {}
            text.label x="10" y=(top) { (sign) (safe::fit(&item.label, columns - 4)) }
            @for (index, line) in lines.iter().enumerate() { text x="10" y=(top + 17 + 15 * index) { (line) } }
        }
    }
}

/// Breaks at a space or a slash if one is near the end of the line.
fn two_lines(title: &str, columns: usize) -> Vec<String> {
    let title = safe::fit(title, 3 * columns);
    if title.width() <= columns {
        return vec![title];
    }
    let mut used = 0;
    let overflows = |&(_, c): &(usize, char)| {
        used += c.width().unwrap_or_default();
        used > columns
    };
    let end = title.char_indices().find(overflows).map_or(title.len(), |(at, _)| at);
    let end = title[..end].rfind([' ', '/']).filter(|&at| at > end / 2).map_or(end, |at| at + 1);
    vec![title[..end].trim_end().to_owned(), safe::fit(&title[end..], columns)]
}

#[cfg(test)]
mod tests {
    use super::two_lines;

    #[test]
    fn a_title_is_broken_by_columns() {
        assert_eq!(two_lines("Answer 429 when over budget", 12), ["Answer 429", "when over b…"]);
        assert_eq!(two_lines("日本語の題名です", 10), ["日本語の題", "名です"]);
    }
}
