//! Places a graph's nodes in layers, and finds each edge a way between the boxes.
//!
//! Positions are given across the layers, so that the drawing may run downwards or to the right.

use crate::model::Graph;

const SWEEPS: usize = 6;
/// The room that an edge takes where it passes through a layer.
const LANE: f64 = 4.0;
const GAP: f64 = 14.0;

/// A node, or a point at which an edge passes through a layer.
struct Slot {
    layer: usize,
    size: f64,
    centre: f64,
    neighbours: Vec<usize>,
}

pub struct Layout {
    /// For each node, its layer and the middle of its box.
    pub nodes: Vec<(usize, f64)>,
    /// For each edge, where it meets each layer, from its upper end to its lower. Empty for a node that needs itself.
    pub routes: Vec<Vec<(usize, f64)>>,
    pub breadth: f64,
}

/// Each node's layer. Within a cycle, the document's order decides.
pub fn layers(graph: &Graph, in_cycle: &[bool]) -> Vec<usize> {
    let forwards = |(&(before, after), &in_cycle): (&(usize, usize), &bool)| match in_cycle {
        true => (before.min(after), before.max(after)),
        false => (before, after),
    };
    let ends = graph.ends.iter().zip(in_cycle).map(forwards).collect();
    Graph { ends, ..graph.clone() }.shape().levels
}

impl Layout {
    /// `size` is a box's extent across the layers.
    pub fn of(layers: &[usize], ends: &[(usize, usize)], size: f64) -> Self {
        let slot = |layer, size| Slot { layer, size, centre: 0.0, neighbours: Vec::new() };
        let mut slots: Vec<Slot> = layers.iter().map(|&layer| slot(layer, size)).collect();
        let mut paths: Vec<Vec<usize>> = Vec::new();
        for &(one, other) in ends {
            let (upper, lower) = if layers[one] < layers[other] { (one, other) } else { (other, one) };
            let first_lane = slots.len();
            slots.extend((layers[upper] + 1..layers[lower]).map(|layer| slot(layer, LANE)));
            let path = [upper].into_iter().chain(first_lane..slots.len()).chain([lower]).filter(|_| one != other);
            let path: Vec<usize> = path.collect();
            for pair in path.windows(2) {
                slots[pair[0]].neighbours.push(pair[1]);
                slots[pair[1]].neighbours.push(pair[0]);
            }
            paths.push(path);
        }
        arrange(&mut slots);
        let start = slots.iter().map(|slot| slot.centre - slot.size / 2.0).fold(f64::MAX, f64::min);
        slots.iter_mut().for_each(|slot| slot.centre -= start);
        let mut routes: Vec<Vec<(usize, f64)>> =
            paths.iter().map(|path| path.iter().map(|&at| (slots[at].layer, slots[at].centre)).collect()).collect();
        spread_ends(&slots, &paths, &mut routes);
        Self {
            nodes: slots[..layers.len()].iter().map(|slot| (slot.layer, slot.centre)).collect(),
            breadth: slots.iter().map(|slot| slot.centre + slot.size / 2.0).fold(0.0, f64::max),
            routes,
        }
    }
}

/// Sweeps down and up, and each time moves a slot towards its neighbours in the layer that was just placed.
fn arrange(slots: &mut [Slot]) {
    let mut rows = vec![Vec::new(); slots.iter().map(|slot| slot.layer + 1).max().unwrap_or_default()];
    slots.iter().enumerate().for_each(|(index, slot)| rows[slot.layer].push(index));
    for sweep in 0..=SWEEPS {
        let is_down = sweep % 2 == 0;
        for step in 0..rows.len() {
            let layer = if is_down { step } else { rows.len() - 1 - step };
            let wish = |&index: &usize| {
                let neighbours = slots[index].neighbours.iter().map(|&other| &slots[other]);
                let placed: Vec<f64> =
                    neighbours.filter(|it| (it.layer < layer) == is_down).map(|it| it.centre).collect();
                let mean = (!placed.is_empty()).then(|| placed.iter().sum::<f64>() / placed.len() as f64);
                (index, mean.unwrap_or(slots[index].centre))
            };
            let mut wishes: Vec<(usize, f64)> = rows[layer].iter().map(wish).collect();
            wishes.sort_by(|a, b| a.1.total_cmp(&b.1));
            rows[layer] = wishes.iter().map(|wish| wish.0).collect();
            place(slots, &wishes);
        }
    }
}

/// As near to the wishes as their order allows: slots that would overlap move as one run, about their mean.
fn place(slots: &mut [Slot], wishes: &[(usize, f64)]) {
    let (mut offsets, mut end) = (Vec::new(), 0.0);
    // For each run, how far its slots wish to be moved in all, and how many they are.
    let mut runs: Vec<(f64, usize)> = Vec::new();
    let shift = |run: (f64, usize)| run.0 / run.1 as f64;
    for &(index, wish) in wishes {
        let offset = end + slots[index].size / 2.0;
        end += slots[index].size + GAP;
        offsets.push(offset);
        let mut run = (wish - offset, 1);
        while let Some(before) = runs.pop_if(|before| shift(*before) > shift(run)) {
            run = (run.0 + before.0, run.1 + before.1);
        }
        runs.push(run);
    }
    let shifts = runs.into_iter().flat_map(|run| std::iter::repeat_n(shift(run), run.1));
    for ((&(index, _), offset), shift) in wishes.iter().zip(offsets).zip(shifts) {
        slots[index].centre = offset + shift;
    }
}

/// Gives the edges on one side of a box a point each, so that no two arrowheads coincide.
fn spread_ends(slots: &[Slot], paths: &[Vec<usize>], routes: &mut [Vec<(usize, f64)>]) {
    // The node and its side, where the edge heads from there, the edge, and which of its points this is.
    let mut ends: Vec<((usize, bool), f64, usize, usize)> = Vec::new();
    for (edge, path) in paths.iter().enumerate().filter(|(_, path)| path.len() > 1) {
        let last = path.len() - 1;
        ends.push(((path[0], true), slots[path[1]].centre, edge, 0));
        ends.push(((path[last], false), slots[path[last - 1]].centre, edge, last));
    }
    ends.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for side in ends.chunk_by(|a, b| a.0 == b.0) {
        let step = (slots[side[0].0.0].size * 0.8 / side.len() as f64).min(18.0);
        for (position, &(_, _, edge, point)) in side.iter().enumerate() {
            routes[edge][point].1 += step * (position as f64 - (side.len() - 1) as f64 / 2.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_do_not_overlap_and_a_long_edge_passes_between_them() {
        let layout = Layout::of(&[0, 1, 1, 2], &[(0, 1), (0, 2), (1, 3), (0, 3), (3, 3)], 100.0);
        let (one, other, lane) = (layout.nodes[1].1, layout.nodes[2].1, layout.routes[3][1].1);
        assert!((one - other).abs() >= 100.0 && (lane - one).abs() > 50.0 && (lane - other).abs() > 50.0);
        assert!(layout.routes[4].is_empty());
    }

    #[test]
    fn the_two_edges_of_a_short_cycle_stay_apart() {
        let layout = Layout::of(&[0, 1], &[(0, 1), (1, 0)], 100.0);
        assert!(layout.routes[0].iter().zip(&layout.routes[1]).all(|(one, other)| (one.1 - other.1).abs() > 10.0));
    }
}
