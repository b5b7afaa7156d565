//! The dependency graph: which of a unit's graphs is shown, how it is laid out, and the selected node.

mod draw;

use std::collections::BTreeSet;

use ratatui::{buffer::Buffer, layout::Rect};

use super::{
    hints::Hints,
    pane::{Click, Pane, Scene},
};
use crate::{
    engine::Current,
    model::{Drawing, Graph, Item, Shape},
    text::Place,
    tui::action::{Action, Motion},
};

/// The most nodes and edges that are laid out in layers.
const LAYERED: (usize, usize) = (60, 400);
/// Layers of up to this many columns and rows can be taken in at a glance. Larger ones need a zoomed pane.
const AT_A_GLANCE: (usize, usize) = (44, 16);
const NEIGHBOURS_SHOWN: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Layers,
    /// A node and its title to a row.
    Lanes,
}

struct Picture {
    form: Form,
    drawing: Drawing,
    /// The zoomed pane's width, and the node whose neighbours these are.
    made_for: (Option<usize>, Option<usize>),
}

#[derive(Default)]
pub struct GraphPane {
    graphs: Vec<Graph>,
    /// Which of them is shown.
    view: usize,
    shape: Shape,
    selected: usize,
    pub neighbours_only: bool,
    /// Too tangled for lanes, and too large for layers.
    is_too_large: bool,
    picture: Option<Picture>,
    /// The drawing's row and column at the pane's top left, and that corner on screen.
    offset: (usize, usize),
    canvas: Rect,
}

impl GraphPane {
    /// Keeps the view and the selection where they still exist.
    pub fn load(&mut self, current: &Current) {
        let key = self.item().map(|item| item.key.clone());
        self.graphs = current.context.topic.format.graphs(&current.context);
        self.show(self.view);
        self.selected =
            self.graph().and_then(|it| it.nodes.iter().position(|node| Some(&node.key) == key.as_ref())).unwrap_or(0);
    }

    fn show(&mut self, view: usize) {
        self.view = view % self.graphs.len().max(1);
        self.shape = self.graph().map(Graph::shape).unwrap_or_default();
        (self.selected, self.picture, self.neighbours_only, self.is_too_large) = (0, None, false, false);
    }

    pub fn graph(&self) -> Option<&Graph> {
        self.graphs.get(self.view)
    }

    pub fn item(&self) -> Option<&Item> {
        self.graph()?.nodes.get(self.selected)
    }

    pub fn has_other_views(&self) -> bool {
        self.graphs.len() > 1
    }

    /// False if there is no other.
    pub fn next_view(&mut self) -> bool {
        self.has_other_views().then(|| self.show(self.view + 1)).is_some()
    }

    /// False if the graph is too large to show whole.
    pub fn toggle_neighbours(&mut self) -> bool {
        self.neighbours_only = !self.neighbours_only || self.is_too_large;
        !self.is_too_large
    }

    /// Why there is nothing to draw.
    pub fn emptiness(&self) -> Option<String> {
        match self.graph().map(|graph| (graph.nodes.len(), graph.edges.len())) {
            None | Some((0, _)) => Some("No dependencies were found in this stage.".into()),
            Some((1, 0)) => Some("There is only one node.".into()),
            Some((nodes, 0)) => Some(format!("No dependency found among these {nodes}.")),
            Some(_) => None,
        }
    }

    /// Before it is measured or drawn. `zoomed` is the width of a pane that fills the screen.
    pub fn lay_out(&mut self, zoomed: Option<usize>) {
        let made_for = (zoomed, self.neighbours_only.then_some(self.selected));
        let is_current = self.picture.as_ref().is_some_and(|picture| picture.made_for == made_for);
        let Some(graph) = self.graph().filter(|_| !is_current && self.emptiness().is_none()) else { return };
        let nodes: Vec<usize> = if self.neighbours_only {
            let needs = graph.needs(self.selected).take(NEIGHBOURS_SHOWN);
            let near = needs.chain(graph.unblocks(self.selected).take(NEIGHBOURS_SHOWN)).map(|(_, node)| node);
            near.chain([self.selected]).collect::<BTreeSet<_>>().into_iter().collect()
        } else {
            (0..graph.nodes.len()).collect()
        };
        let (columns, rows) = zoomed.map_or(AT_A_GLANCE, |width| (width.saturating_sub(4), usize::MAX));
        let is_small = self.neighbours_only || nodes.len() <= LAYERED.0 && graph.edges.len() <= LAYERED.1;
        let layers = is_small.then(|| graph.draw_layers(&self.shape, &nodes, columns));
        let is_clear = |layers: &Drawing| zoomed.is_some() || !graph.is_muddled(layers);
        let fits = layers.as_ref().is_some_and(|it| it.width <= columns && it.rows.len() <= rows && is_clear(it));
        let lanes = if fits { None } else { graph.draw_lanes(&self.shape, &nodes) };
        match lanes.map(|lanes| (Form::Lanes, lanes)).or(layers.map(|layers| (Form::Layers, layers))) {
            Some((form, drawing)) => self.picture = Some(Picture { form, drawing, made_for }),
            None => {
                (self.is_too_large, self.neighbours_only) = (true, true);
                self.lay_out(zoomed);
            }
        }
    }
}

impl Pane for GraphPane {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        self.draw_framed(buffer, area, scene.speech.language, scene.is_focused);
    }

    fn go(&mut self, motion: Motion, _: &Current) {
        // Keys may come faster than frames.
        self.lay_out(self.picture.as_ref().and_then(|picture| picture.made_for.0));
        let Some((graph, picture)) = self.graph().zip(self.picture.as_ref()) else { return };
        let (boxes, is_layered) = (&picture.drawing.boxes, picture.form == Form::Layers);
        let here = boxes.iter().position(|it| it.0 == self.selected).filter(|_| !self.neighbours_only);
        let step = |at, motion: Motion| Some(boxes[motion.in_list(at, boxes.len(), self.canvas.height.into())].0);
        let moved = match (motion, here) {
            (Motion::Left, Some(at)) if is_layered => step(at, Motion::Up),
            (Motion::Right, Some(at)) if is_layered => step(at, Motion::Down),
            (Motion::Left, _) => graph.needs(self.selected).map(|(_, node)| node).max(),
            (Motion::Right, _) => graph.unblocks(self.selected).map(|(_, node)| node).min(),
            (Motion::Up | Motion::Down, Some(at)) if is_layered => {
                let (_, row, column, _) = boxes[at];
                let onward = boxes.iter().filter(|it| if motion == Motion::Up { it.1 < row } else { it.1 > row });
                onward.min_by_key(|it| (it.1.abs_diff(row), it.2.abs_diff(column))).map(|it| it.0)
            }
            (_, Some(at)) => step(at, motion),
            (_, None) => Some(motion.in_list(self.selected, graph.nodes.len(), 10)),
        };
        self.selected = moved.unwrap_or(self.selected);
    }

    fn click(&mut self, Click { x, y, .. }: Click, _: &Current) {
        let Some(picture) = self.picture.as_ref().filter(|_| self.canvas.contains((x, y).into())) else { return };
        let (row, column) =
            (usize::from(y - self.canvas.y) + self.offset.0, usize::from(x - self.canvas.x) + self.offset.1);
        let on_row = picture.drawing.boxes.iter().filter(|it| it.1 == row);
        self.selected = on_row.min_by_key(|it| column.abs_diff(it.2 + it.3 / 2)).map_or(self.selected, |it| it.0);
    }

    fn follow(&mut self, place: &Place, _: &Current) {
        self.selected = self.graph().and_then(|graph| super::item_at(&graph.nodes, place)).unwrap_or(self.selected);
    }

    fn selection(&self, _: &Current) -> Option<Place> {
        self.item().map(|item| item.place.clone())
    }

    fn hints(&self, _: &Current, hints: &mut Hints) {
        let other = if self.neighbours_only { "whole graph" } else { "neighbours" };
        hints.offer(!self.is_empty(), &[(Action::Open, "read"), (Action::ListView, other)]);
        hints.offer(self.has_other_views(), &[(Action::NextView, "next graph")]);
    }

    fn is_empty(&self) -> bool {
        self.emptiness().is_some()
    }

    fn wanted_rows(&self, width: usize, _: bool) -> usize {
        self.height(width)
    }
}
