//! The dependency graph: a layered drawing, and in words what the selected node needs and unblocks.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use crate::{
    formats::Assessment,
    text::{Language, Place},
    trace::{Drawing, Graph, Item, ItemKind, Shape},
    tui::{
        action::Motion,
        theme,
        widgets::{self, markdown, pager::Paragraph, said},
    },
};

/// A graph with more nodes or edges than this is shown as the selection's neighbours.
const LARGE: (usize, usize) = (60, 400);
/// Past this, the whole graph is not laid out even when asked.
const TOO_LARGE: (usize, usize) = (500, 2_000);
const NEIGHBOURS_SHOWN: usize = 10;

#[derive(Default)]
pub struct GraphPane {
    graphs: Vec<Graph>,
    /// Which of them is shown.
    view: usize,
    shape: Shape,
    selected: usize,
    neighbours_only: bool,
    /// With the width and, for neighbours, the selection that it was made for.
    drawing: Option<((usize, Option<usize>), Drawing)>,
    /// The drawing's row and column at the pane's top left, and that corner on screen.
    offset: (usize, usize),
    canvas: Rect,
}

impl GraphPane {
    /// Keeps the view and the selection where they still exist.
    pub fn load(&mut self, unit: &Assessment) {
        let key = self.item().map(|item| item.key.clone());
        self.graphs = unit.context.topic.format.graphs(&unit.context);
        self.show(self.view);
        self.selected =
            self.graph().and_then(|it| it.nodes.iter().position(|node| Some(&node.key) == key.as_ref())).unwrap_or(0);
    }

    fn show(&mut self, view: usize) {
        self.view = view % self.graphs.len().max(1);
        self.shape = self.graph().map(Graph::shape).unwrap_or_default();
        self.neighbours_only = self.exceeds(LARGE);
        (self.selected, self.drawing) = (0, None);
    }

    fn exceeds(&self, (nodes, edges): (usize, usize)) -> bool {
        self.graph().is_some_and(|graph| graph.nodes.len() > nodes || graph.edges.len() > edges)
    }

    pub fn graph(&self) -> Option<&Graph> {
        self.graphs.get(self.view)
    }

    pub fn item(&self) -> Option<&Item> {
        self.graph()?.nodes.get(self.selected)
    }

    /// False if there is no other.
    pub fn next_view(&mut self) -> bool {
        (self.graphs.len() > 1).then(|| self.show(self.view + 1)).is_some()
    }

    /// False if the graph is too large to show whole.
    pub fn toggle_neighbours(&mut self) -> bool {
        self.neighbours_only = !self.neighbours_only || self.exceeds(TOO_LARGE);
        !self.exceeds(TOO_LARGE)
    }

    pub fn follow(&mut self, place: &Place) {
        self.selected = self.graph().and_then(|graph| super::item_at(&graph.nodes, place)).unwrap_or(self.selected);
    }

    /// Why there is nothing to draw.
    pub fn emptiness(&self) -> Option<String> {
        match self.graph().map(|graph| (graph.nodes.len(), graph.edges.len())) {
            None | Some((0, _)) => Some("Nothing was recognised that could depend on anything.".into()),
            Some((1, 0)) => Some("There is only one node.".into()),
            Some((nodes, 0)) => Some(format!("None of these {nodes} depends on another.")),
            Some(_) => None,
        }
    }

    pub fn go(&mut self, motion: Motion) {
        let Some(graph) = self.graph() else { return };
        let boxes = self.drawing.as_ref().map_or(&[][..], |(_, drawing)| &drawing.boxes);
        let here = boxes.iter().find(|it| it.0 == self.selected).filter(|_| !self.neighbours_only);
        let moved = match (motion, here) {
            (Motion::Left, None) => graph.needs(self.selected).next().map(|(_, node)| node),
            (Motion::Right, None) => graph.unblocks(self.selected).next().map(|(_, node)| node),
            (Motion::Up | Motion::Down, Some(&(_, row, column, _))) => {
                let onward = boxes.iter().filter(|it| if motion == Motion::Up { it.1 < row } else { it.1 > row });
                onward.min_by_key(|it| (it.1.abs_diff(row), it.2.abs_diff(column))).map(|it| it.0)
            }
            (Motion::Left, Some(here)) => {
                boxes.iter().filter(|it| (it.1, it.2) < (here.1, here.2)).max_by_key(|it| (it.1, it.2)).map(|it| it.0)
            }
            (Motion::Right, Some(here)) => {
                boxes.iter().filter(|it| (it.1, it.2) > (here.1, here.2)).min_by_key(|it| (it.1, it.2)).map(|it| it.0)
            }
            _ => Some(motion.in_list(self.selected, graph.nodes.len(), 10)),
        };
        self.selected = moved.unwrap_or(self.selected);
    }

    pub fn click(&mut self, x: u16, y: u16) {
        let Some((_, drawing)) = self.drawing.as_ref().filter(|_| self.canvas.contains((x, y).into())) else { return };
        let (row, column) =
            (usize::from(y - self.canvas.y) + self.offset.0, usize::from(x - self.canvas.x) + self.offset.1);
        let hit = drawing.boxes.iter().find(|it| it.1 == row && (it.2..it.2 + it.3).contains(&column));
        self.selected = hit.map_or(self.selected, |it| it.0);
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, language: Language, is_focused: bool) {
        let mut title = self.graph().map(|graph| graph.title.say(language)).unwrap_or_default();
        title += if self.neighbours_only && self.emptiness().is_none() { ", neighbours" } else { "" };
        let inner = widgets::frame(buffer, area, "3 Dependencies", &title, is_focused);
        let inside = widgets::padded(inner);
        if let Some(why) = self.emptiness() {
            return widgets::put(
                buffer,
                inside,
                widgets::wrap(&[Span::styled(why, theme::MUTED)], inside.width.into()),
            );
        }
        let (width, height) = (usize::from(inside.width), usize::from(inside.height));
        let is_side_by_side = width >= 56;
        self.lay_out(if is_side_by_side { width / 2 } else { width });
        let drawn_width =
            self.drawing.iter().flat_map(|(_, it)| &it.rows).map(|row| row.chars().count()).max().unwrap_or(0);
        let (canvas, words) = match is_side_by_side {
            true => widgets::split_columns(inside, (drawn_width + 3).clamp(width / 4, width - 30)),
            false => widgets::split_rows(inside, height - height / 3),
        };
        self.canvas = if is_side_by_side { Rect { width: canvas.width.saturating_sub(2), ..canvas } } else { canvas };
        self.paint(buffer, inner, is_focused);
        widgets::put(buffer, words, self.words(language).iter().flat_map(|it| it.lines(words.width.into())));
        let mut legend = Vec::new();
        if self.shape.longest_chain.len() > 1 && self.is_of_tasks() {
            legend.push(Span::styled("«» longest chain", theme::MUTED));
        }
        if self.graph().is_some_and(|graph| (0..graph.edges.len()).any(|edge| self.is_faulty(edge))) {
            legend.push(Span::styled("  !! cycle or wrong order", theme::BAD));
        }
        if !legend.is_empty() {
            widgets::footnote(buffer, inner, legend);
        }
    }

    fn is_of_tasks(&self) -> bool {
        self.item().is_some_and(|item| item.kind == ItemKind::Task)
    }

    fn is_faulty(&self, edge: usize) -> bool {
        self.shape.in_cycle[edge] || self.graph().is_some_and(|graph| graph.edges[edge].out_of_order)
    }

    fn lay_out(&mut self, width: usize) {
        let wanted = (width, self.neighbours_only.then_some(self.selected));
        let Some(graph) = self.graph().filter(|_| self.drawing.as_ref().is_none_or(|(own, _)| *own != wanted)) else {
            return;
        };
        let nodes: Vec<usize> = if self.neighbours_only {
            let near = graph
                .needs(self.selected)
                .take(NEIGHBOURS_SHOWN)
                .chain(graph.unblocks(self.selected).take(NEIGHBOURS_SHOWN));
            near.map(|(_, node)| node)
                .chain([self.selected])
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect()
        } else {
            (0..graph.nodes.len()).collect()
        };
        self.drawing = Some((wanted, graph.draw_within(&nodes, width)));
    }

    fn paint(&mut self, buffer: &mut Buffer, inner: Rect, is_focused: bool) {
        let (Some(graph), Some((_, drawing))) = (self.graphs.get(self.view), &self.drawing) else { return };
        let (canvas, width, height) = (self.canvas, usize::from(self.canvas.width), usize::from(self.canvas.height));
        if let Some(&(_, row, column, size)) = drawing.boxes.iter().find(|it| it.0 == self.selected) {
            let full_width = drawing.rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
            self.offset.0 = row.saturating_sub(height / 2).min(drawing.rows.len().saturating_sub(height));
            self.offset.1 = (column + size / 2).saturating_sub(width / 2).min(full_width.saturating_sub(width));
        }
        let (top, left) = self.offset;
        let rows = drawing
            .rows
            .iter()
            .skip(top)
            .map(|row| Line::styled(row.chars().skip(left).collect::<String>(), theme::MUTED));
        widgets::put(buffer, canvas, rows);
        let faulty: Vec<usize> =
            (0..graph.edges.len()).filter(|&edge| self.is_faulty(edge)).map(|edge| graph.ends[edge].1).collect();
        for &(node, row, column, size) in drawing.boxes.iter().filter(|it| (top..top + height).contains(&it.1)) {
            let (open, close, style) = match () {
                () if faulty.contains(&node) => ('!', '!', theme::BAD.bold()),
                () if self.is_of_tasks() && self.shape.longest_chain.contains(&node) => ('«', '»', theme::heading(2)),
                () => ('[', ']', theme::PLAIN),
            };
            let style = if node == self.selected { theme::cursor(is_focused) } else { style };
            let label: String =
                format!("{open}{}{close}", graph.short_label(node)).chars().skip(left.saturating_sub(column)).collect();
            let at = widgets::split_columns(widgets::row_of(canvas, row - top), column.saturating_sub(left)).1;
            widgets::put(
                buffer,
                widgets::split_columns(at, (column + size).saturating_sub(left)).0,
                [Span::styled(label, style.not_dim()).into()],
            );
        }
        widgets::scroll_mark(buffer, inner, top, height, drawing.rows.len());
    }

    fn words(&self, language: Language) -> Vec<Paragraph> {
        let (Some(graph), Some(item)) = (self.graph(), self.item()) else { return Vec::new() };
        let labels = |nodes: &mut dyn Iterator<Item = usize>, between| {
            nodes.take(24).map(|node| graph.nodes[node].label.as_str()).collect::<Vec<_>>().join(between)
        };
        let row = |label: &'static str, style, text: &str| {
            Paragraph::led(Span::styled(label, style), markdown::inline(text, theme::PLAIN))
        };
        let mut words = vec![said(&item.name(), theme::BOLD).into()];
        for cycle in self.shape.cycles.iter().take(3) {
            words.push(row(
                "cycle ",
                theme::BAD.bold(),
                &labels(&mut cycle.iter().chain(cycle.first()).copied(), " → "),
            ));
        }
        let mut needs: Vec<usize> = graph.needs(self.selected).map(|(edge, _)| edge).collect();
        needs.sort_by_key(|&edge| (!self.is_faulty(edge), std::cmp::Reverse(graph.ends[edge].0)));
        let onward = labels(&mut graph.unblocks(self.selected).map(|(_, node)| node), ", ");
        let reasons = needs.iter().take(40).map(|&edge| {
            let reason = graph.edges[edge].reason.say(language);
            match graph.edges[edge].out_of_order {
                true => row("! ", theme::BAD.bold(), &format!("{reason}, but that comes later")),
                false => row("↑ ", theme::ACCENT, &reason),
            }
        });
        let mut reasons: Vec<Paragraph> = reasons.collect();
        let more_reasons = reasons.split_off(reasons.len().min(3));
        words.extend(reasons);
        words.extend(
            (!onward.is_empty())
                .then(|| row(if self.is_of_tasks() { "↓ unblocks " } else { "↓ " }, theme::ACCENT, &onward)),
        );
        if self.is_of_tasks() {
            let is_beside =
                |&node: &usize| node != self.selected && self.shape.levels[node] == self.shape.levels[self.selected];
            let beside = labels(&mut (0..graph.nodes.len()).filter(is_beside), ", ");
            words.extend((!beside.is_empty()).then(|| row("‖ can run beside ", theme::MUTED, &beside)));
        }
        words.extend(more_reasons);
        words
    }
}
