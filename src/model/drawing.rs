//! A graph laid out in character cells: in layers, or a node to a row with its edges in lanes.

use ascii_dag::{EdgePath, LayoutEdge, PortBound, PortPolicy, PortSide, RenderOptions};
use foldhash::{HashMap, HashSet};
use unicode_width::UnicodeWidthStr;

use super::{Graph, Shape};
use crate::text::safe;

/// More lanes than this cannot be followed by eye.
const MOST_LANES: usize = 24;
/// Up to this many lanes, there is a blank column between them.
const SPACED_LANES: usize = 12;

#[derive(Debug, Clone, Default)]
pub struct Drawing {
    /// The lines. The caller paints the labels over them.
    pub rows: Vec<String>,
    /// For each node that was drawn, in reading order: its index, row, first column and width.
    pub boxes: Vec<(usize, usize, usize, usize)>,
    /// For each edge that was drawn: its index, and the row and column of its ends and bends.
    pub routes: Vec<(usize, Vec<(usize, usize)>)>,
    pub width: usize,
}

impl Graph {
    /// Whether one edge turns on the line of an unrelated one, so that the eye can take the wrong way from there.
    pub fn is_muddled(&self, drawing: &Drawing) -> bool {
        let between = |at: usize, one: usize, other: usize| (one.min(other)..=one.max(other)).contains(&at);
        let passes = |points: &[(usize, usize)], at: &(usize, usize)| {
            points.windows(2).any(|leg| between(at.0, leg[0].0, leg[1].0) && between(at.1, leg[0].1, leg[1].1))
        };
        drawing.routes.iter().any(|(edge, bends)| {
            let (before, after) = self.ends[*edge];
            let is_unrelated = |other: usize| self.ends[other].0 != before && self.ends[other].1 != after;
            let mut others = drawing.routes.iter().filter(|(other, _)| is_unrelated(*other));
            others.any(|(_, points)| bends.iter().skip(1).rev().skip(1).any(|bend| passes(points, bend)))
        })
    }

    /// A node's label as a drawing makes room for it, between brackets.
    pub fn short_label(&self, node: usize) -> String {
        safe::fit(&self.nodes[node].label, 20)
    }

    /// Lays out these nodes in layers, top to bottom. Those with no edge follow in rows of at most `width` cells.
    pub fn draw_within(&self, nodes: &[usize], width: usize) -> Drawing {
        self.draw_layers(&self.shape(), nodes, width)
    }

    /// [`Self::draw_within`], where the shape is known.
    pub fn draw_layers(&self, shape: &Shape, nodes: &[usize], width: usize) -> Drawing {
        let edges = self.telling_edges(shape, nodes);
        let joined: HashSet<usize> = edges.iter().flat_map(|&edge| <[usize; 2]>::from(self.ends[edge])).collect();
        let (joined, alone): (Vec<usize>, Vec<usize>) = nodes.iter().partition(|node| joined.contains(node));
        let mut drawing = if joined.is_empty() { Drawing::default() } else { self.layers(&joined, &edges) };
        drawing.rows.extend((!joined.is_empty() && !alone.is_empty()).then(String::new));
        let mut column = usize::MAX;
        for node in alone {
            let size = self.short_label(node).width() + 2;
            if column.saturating_add(size) > width {
                drawing.rows.push(String::new());
                column = 0;
            }
            drawing.boxes.push((node, drawing.rows.len() - 1, column, size));
            column += size + 1;
        }
        drawing.boxes.sort_by_key(|&(_, row, column, _)| (row, column));
        let ends = drawing.boxes.iter().map(|&(.., column, size)| column + size);
        drawing.width = drawing.rows.iter().map(|row| row.chars().count()).chain(ends).max().unwrap_or(0);
        drawing
    }

    fn layers(&self, nodes: &[usize], edges: &[usize]) -> Drawing {
        // The layout counts characters, so it gets stand-ins as wide as the labels.
        let stand_ins: Vec<String> =
            nodes.iter().map(|&node| "x".repeat(self.short_label(node).width().max(1))).collect();
        let ends = || edges.iter().map(|&edge| self.ends[edge]);
        let is_joint = |node| ends().filter(|&(_, after)| after == node).count() > 1;
        let mut dag = ascii_dag::Graph::new();
        dag.set_port_policy(PortPolicy::Spread(PortBound::Face));
        for (&node, stand_in) in nodes.iter().zip(&stand_ins) {
            dag.add_node(node, stand_in.as_str());
            // A plain fork reads best from one stem. Where edges also meet, each needs its own to be told apart.
            if !is_joint(node) && !ends().any(|(before, after)| before == node && is_joint(after)) {
                dag.set_node_port_policy(node, PortPolicy::Single);
            }
        }
        for (before, after) in ends() {
            dag.add_edge(before, after, None).from_port(PortSide::South).to_port(PortSide::North);
        }
        let layout = dag.compute_layout();
        Drawing {
            rows: layout.render_string(&RenderOptions::plain()).trim_end().lines().map(str::to_owned).collect(),
            boxes: layout.nodes().iter().map(|node| (node.id, node.y, node.x, node.width)).collect(),
            routes: layout.edges().iter().filter_map(|it| Some((*edges.get(it.edge_index)?, route(it)))).collect(),
            width: 0,
        }
    }

    /// One node to a row, each after those that it needs, as git draws a history. A node that needs nothing is hollow.
    /// The edge that closes a cycle is left out. `None` if too many edges run side by side.
    pub fn draw_lanes(&self, shape: &Shape, nodes: &[usize]) -> Option<Drawing> {
        let (order, rows) = in_order(shape, nodes);
        let (mut needs, mut last_use) = (vec![Vec::new(); order.len()], vec![0; order.len()]);
        let mut edges = Vec::new();
        for edge in self.telling_edges(shape, nodes) {
            let (from, to) = (rows[&self.ends[edge].0], rows[&self.ends[edge].1]);
            if from < to {
                needs[to].push(from);
                last_use[from] = last_use[from].max(to);
                edges.push((edge, from, to));
            }
        }
        // For each lane, the last row that it is taken for.
        let (mut taken, mut lanes, mut lines) = (Vec::<usize>::new(), Vec::<usize>::new(), Vec::new());
        for (row, needs) in needs.iter().enumerate() {
            let joined: Vec<usize> = needs.iter().map(|&from| lanes[from]).collect();
            let inherited = joined.iter().copied().filter(|&lane| taken[lane] == row).min();
            // Right under another node, it would seem to need that.
            let is_free = |&last: &usize| last + usize::from(!needs.is_empty()) < row;
            let own = inherited.or_else(|| taken.iter().position(is_free)).unwrap_or(taken.len());
            if own == MOST_LANES {
                return None;
            }
            taken.resize(taken.len().max(own + 1), 0);
            lines.push(lane_cells(&taken, row, own, &joined));
            taken[own] = last_use[row].max(row);
            lanes.push(own);
        }
        let step = if taken.len() <= SPACED_LANES { 2 } else { 1 };
        let start = (taken.len().max(1) - 1) * step + 2;
        let size = order.iter().map(|&node| self.short_label(node).width() + 2).max().unwrap_or(0);
        let route =
            |from: usize, to: usize| vec![(from, lanes[from] * step), (to, lanes[from] * step), (to, lanes[to] * step)];
        // With no column between lanes, an edge has to cross over them to be seen at all.
        let signs =
            |&cell: &[char; 2]| if step == 1 && cell == ['│', '─'] { ['─'; 2] } else { cell }.into_iter().take(step);
        Some(Drawing {
            rows: lines.iter().map(|cells| cells.iter().flat_map(signs).collect()).collect(),
            boxes: order.iter().enumerate().map(|(row, &node)| (node, row, start, size)).collect(),
            routes: edges.into_iter().map(|(edge, from, to)| (edge, route(from, to))).collect(),
            width: start + size,
        })
    }

    /// The edges among these nodes, less those that a longer path implies: they would only cross the drawing.
    fn telling_edges(&self, shape: &Shape, nodes: &[usize]) -> Vec<usize> {
        let (order, ranks) = in_order(shape, nodes);
        let ranked =
            |(edge, (before, after)): (usize, &(usize, usize))| Some((edge, *ranks.get(before)?, *ranks.get(after)?));
        let edges: Vec<_> =
            self.ends.iter().enumerate().filter_map(ranked).filter(|(_, from, to)| from != to).collect();
        let mut next = vec![Vec::new(); order.len()];
        for &(_, from, to) in edges.iter().filter(|&&(edge, ..)| !shape.in_cycle[edge]) {
            next[from].push(to);
        }
        // For each node, a bit for each that is two or more steps after it.
        let mut far = vec![Vec::new(); order.len()];
        for from in (0..order.len()).rev() {
            let mut reached = vec![0_u64; order.len().div_ceil(64)];
            for &step in &next[from] {
                reached.iter_mut().zip(&far[step]).for_each(|(own, onward)| *own |= onward);
                next[step].iter().for_each(|onward| reached[onward / 64] |= 1 << (onward % 64));
            }
            far[from] = reached;
        }
        let is_telling = |&(edge, from, to): &(usize, usize, usize)| {
            self.edges[edge].out_of_order || far[from][to / 64] >> (to % 64) & 1 == 0
        };
        edges.into_iter().filter(is_telling).map(|(edge, ..)| edge).collect()
    }
}

/// These nodes in the shape's order, and each one's position in that.
fn in_order(shape: &Shape, nodes: &[usize]) -> (Vec<usize>, HashMap<usize, usize>) {
    let mut is_wanted = vec![false; shape.order.len()];
    nodes.iter().for_each(|&node| is_wanted[node] = true);
    let order: Vec<usize> = shape.order.iter().copied().filter(|&node| is_wanted[node]).collect();
    let ranks = order.iter().enumerate().map(|(rank, &node)| (node, rank)).collect();
    (order, ranks)
}

/// Each lane's sign on a node's row, with what stands between it and the next.
fn lane_cells(taken: &[usize], row: usize, own: usize, joined: &[usize]) -> Vec<[char; 2]> {
    let (left, right) = joined.iter().fold((own, own), |(left, right), &lane| (left.min(lane), right.max(lane)));
    let sign = |lane: usize, goes_on: bool| match (joined.contains(&lane), goes_on) {
        _ if lane == own && joined.is_empty() => '◇',
        _ if lane == own => '◆',
        (true, true) if lane == left => '├',
        (true, true) if lane == right => '┤',
        (true, true) => '┼',
        (true, false) if lane == left => '╰',
        (true, false) if lane == right => '╯',
        (true, false) => '┴',
        (false, true) => '│',
        (false, false) if (left..right).contains(&lane) => '─',
        (false, false) => ' ',
    };
    let cell = |(lane, &last)| [sign(lane, last > row), if (left..right).contains(&lane) { '─' } else { ' ' }];
    taken.iter().enumerate().map(cell).collect()
}

fn route(edge: &LayoutEdge) -> Vec<(usize, usize)> {
    let (from, to) = ((edge.from_y, edge.from_x), (edge.to_y, edge.to_x));
    let bends = match &edge.path {
        EdgePath::Corner { bend_at } => vec![(*bend_at, from.1), (*bend_at, to.1)],
        EdgePath::Orthogonal { bends } => bends.iter().map(|&(x, y)| (y, x)).collect(),
        EdgePath::MultiSegment { waypoints, start_offset } => {
            // It turns on the row after each waypoint.
            let stops: Vec<_> =
                std::iter::once((from.1, from.0 + start_offset)).chain(waypoints.iter().copied()).collect();
            let onward = waypoints.iter().map(|&(x, _)| x).chain([to.1]);
            stops.iter().zip(onward).flat_map(|(&(x, y), next)| [(y + 1, x), (y + 1, next)]).collect()
        }
        _ => Vec::new(),
    };
    [vec![from], bends, vec![to]].concat()
}

#[cfg(test)]
mod tests {
    use crate::model::graph::tests::graph;

    fn lanes(count: usize, ends: &[(usize, usize)]) -> Option<Vec<String>> {
        let graph = graph(count, ends);
        let drawing = graph.draw_lanes(&graph.shape(), &Vec::from_iter(0..count))?;
        Some(drawing.rows.iter().map(|row| row.trim_end().to_owned()).collect())
    }

    #[test]
    fn an_edge_that_a_longer_path_implies_is_not_drawn() {
        let graph = graph(3, &[(0, 1), (1, 2), (0, 2)]);
        assert_eq!(graph.telling_edges(&graph.shape(), &[0, 1, 2]), [0, 1]);
    }

    #[test]
    fn boxes_say_where_the_nodes_are_drawn() {
        let drawing = graph(3, &[(0, 1), (0, 2), (2, 0)]).draw_within(&[0, 1, 2], 40);
        assert_eq!(drawing.boxes.len(), 3);
        for (_, row, column, width) in drawing.boxes {
            assert_eq!(drawing.rows[row].chars().skip(column).take(width).collect::<String>(), "[xx]");
        }
    }

    #[test]
    fn every_bend_of_a_route_lies_on_a_drawn_line() {
        let pairs: Vec<_> = (0..5).flat_map(|after| (0..after).map(move |before| (before, after))).collect();
        for chosen in 0..1 << pairs.len() {
            let ends: Vec<_> = (0..pairs.len()).filter(|bit| chosen >> bit & 1 == 1).map(|bit| pairs[bit]).collect();
            let drawing = graph(5, &ends).draw_within(&[0, 1, 2, 3, 4], 40);
            for &(row, column) in drawing.routes.iter().flat_map(|(_, points)| points) {
                let sign = drawing.rows[row].chars().nth(column);
                assert!(sign.is_some_and(|sign| sign != ' '), "{:?}\n{}", drawing.routes, drawing.rows.join("\n"));
            }
        }
    }

    #[test]
    fn a_crossing_is_clear_but_a_turn_on_another_line_is_not() {
        let graph = graph(4, &[(0, 2), (1, 3)]);
        let is_muddled = |other: &[(usize, usize)]| {
            let routes = vec![(0, vec![(0, 0), (1, 0), (1, 8), (3, 8)]), (1, other.to_vec())];
            graph.is_muddled(&super::Drawing { routes, ..Default::default() })
        };
        assert!(!is_muddled(&[(0, 4), (3, 4)]));
        assert!(is_muddled(&[(0, 8), (1, 8), (1, 16), (3, 16)]));
    }

    #[test]
    fn a_fork_has_one_stem() {
        let drawing = graph(5, &[(0, 1), (0, 2), (0, 3), (0, 4)]).draw_within(&[0, 1, 2, 3, 4], 40);
        assert_eq!(drawing.rows[1].matches(['┴', '┼', '┘', '└']).count(), 1, "{}", drawing.rows[1]);
    }

    #[test]
    fn lanes_fork_and_meet() {
        assert_eq!(lanes(5, &[(0, 1), (0, 2), (1, 3), (2, 3)]).unwrap(), ["◇", "├─◆", "◆ │", "◆─╯", "◇"]);
    }

    #[test]
    fn a_node_stands_right_under_another_only_if_it_needs_that() {
        assert_eq!(lanes(4, &[(0, 1), (0, 2), (0, 3)]).unwrap(), ["◇", "├─◆", "├───◆", "◆"]);
    }

    #[test]
    fn lanes_give_up_on_too_many_edges_side_by_side() {
        assert_eq!(lanes(60, &Vec::from_iter((0..30).map(|node| (node, node + 30)))), None);
    }
}
