//! Draws the graph pane: the lines, the nodes over them, and in words what the selected node needs and unblocks.

use foldhash::HashSet;
use ratatui::{
    buffer::{Buffer, Cell},
    layout::Rect,
    text::{Line, Span},
};

use super::{Form, GraphPane};
use crate::{
    model::{Basis, Drawing, EdgeKind, Graph, ItemKind},
    text::{Language, safe},
    tui::{
        theme,
        widgets::{self, Spans, markdown, pager::Paragraph, said},
    },
};

/// The columns that the words need beside the drawing, and the rows that they need under it.
const WORDS: (usize, usize) = (26, 4);
/// The columns that titles need beside lanes.
const TITLES: usize = 32;
/// Titles line up behind ids of up to this width. One long id must not push them all aside.
const ALIGNED_ID: usize = 7;

fn mark_edge(cell: &mut Cell, is_faulty: bool) {
    cell.set_style(if is_faulty { theme::BAD } else { theme::ACCENT }.bold().not_dim());
    match cell.symbol() {
        "│" if is_faulty => _ = cell.set_symbol("┇"),
        "─" if is_faulty => _ = cell.set_symbol("┅"),
        _ => {}
    }
}

impl GraphPane {
    /// The rows that it can fill in a pane of this width, borders included.
    pub(super) fn height(&self, width: usize) -> usize {
        match &self.picture {
            Some(picture) if !self.neighbours_only => {
                let rows = picture.drawing.rows.len();
                2 + if self.columns_for_drawing(width.saturating_sub(4)).is_some() {
                    rows.max(6)
                } else {
                    rows + WORDS.1
                }
            }
            _ => usize::MAX,
        }
    }

    /// `None` if the words have to go under it.
    fn columns_for_drawing(&self, width: usize) -> Option<usize> {
        let picture = self.picture.as_ref()?;
        let (least, wanted) = match picture.form {
            Form::Layers => (picture.drawing.width, width / 4),
            Form::Lanes => (picture.drawing.width + TITLES, width * 3 / 5),
        };
        (least + 2 + WORDS.0 <= width).then(|| wanted.clamp(least, width - 2 - WORDS.0))
    }

    pub(super) fn draw_framed(&mut self, buffer: &mut Buffer, area: Rect, language: Language, is_focused: bool) {
        let mut title = self.graph().map(|graph| graph.title.say(language)).unwrap_or_default();
        title += if self.neighbours_only && self.emptiness().is_none() { ", neighbours" } else { "" };
        let inner = widgets::frame(buffer, area, "3 Dependencies", &title, is_focused);
        let inside = widgets::padded(inner);
        if let Some(why) = self.emptiness() {
            return widgets::remark(buffer, inside, &why);
        }
        let (width, height) = (usize::from(inside.width), usize::from(inside.height));
        let name = self.item().map(|item| item.name()).unwrap_or_default();
        let (words, heading) = match self.columns_for_drawing(width) {
            Some(columns) => {
                let (canvas, rest) = widgets::split_columns(inside, columns);
                self.canvas = canvas;
                let name = Span::styled(safe::fit(&name, (width - columns) * 3 / 2), theme::BOLD);
                (widgets::split_columns(rest, 2).1, widgets::wrap(&[name], width - columns - 2))
            }
            None => {
                let rows = self.picture.as_ref().map_or(0, |it| it.drawing.rows.len());
                let (canvas, rest) = widgets::split_rows(inside, rows.min(height - (height / 3).min(WORDS.1 + 2)));
                self.canvas = canvas;
                (rest, vec![widgets::caption(&name, "", width)])
            }
        };
        self.paint(buffer, inner, is_focused);
        let reasons = self.words(language);
        widgets::put(
            buffer,
            words,
            heading.into_iter().chain(reasons.iter().flat_map(|it| it.lines(words.width.into()))),
        );
        widgets::footnote(buffer, inner, self.legend());
    }

    fn legend(&self) -> Spans {
        let has_fault = self.graph().is_some_and(|graph| (0..graph.edges.len()).any(|edge| self.is_faulty(edge)));
        let has_lanes = self.picture.as_ref().is_some_and(|it| it.form == Form::Lanes);
        let signs = [
            (has_lanes && !has_fault, "◇ no dependency found", theme::MUTED),
            (self.marks_longest_chain(), "«» longest chain", theme::MUTED),
            (has_fault, "!! cycle or wrong order", theme::BAD),
        ];
        let shown = signs.into_iter().filter(|(is_shown, ..)| *is_shown);
        shown.map(|(_, sign, style)| vec![Span::styled(sign, style)]).collect::<Vec<_>>().join(&Span::raw("  "))
    }

    /// Not if it is the whole graph.
    fn marks_longest_chain(&self) -> bool {
        self.is_of_tasks() && (2..self.shape.order.len()).contains(&self.shape.longest_chain.len())
    }

    fn is_of_tasks(&self) -> bool {
        self.item().is_some_and(|item| item.kind == ItemKind::Task)
    }

    fn is_faulty(&self, edge: usize) -> bool {
        self.shape.in_cycle[edge] || self.graph().is_some_and(|graph| graph.edges[edge].out_of_order)
    }

    fn paint(&mut self, buffer: &mut Buffer, inner: Rect, is_focused: bool) {
        let (Some(graph), Some(picture)) = (self.graphs.get(self.view), &self.picture) else { return };
        let (drawing, width, height) = (&picture.drawing, usize::from(self.canvas.width), self.canvas.height.into());
        if let Some(&(_, row, column, size)) = drawing.boxes.iter().find(|it| it.0 == self.selected) {
            match picture.form {
                Form::Lanes => widgets::keep_in_view(&mut self.offset.0, row, drawing.rows.len(), height),
                Form::Layers => {
                    self.offset.0 = row.saturating_sub(height / 2).min(drawing.rows.len().saturating_sub(height))
                }
            }
            self.offset.1 = (column + size / 2).saturating_sub(width / 2).min(drawing.width.saturating_sub(width));
        }
        let (top, left) = self.offset;
        let line = |row: &String| Line::styled(row.chars().skip(left).collect::<String>(), theme::MUTED);
        widgets::put(buffer, self.canvas, drawing.rows.iter().skip(top).map(line));
        self.paint_routes(buffer, graph, drawing);
        let faulty: HashSet<usize> =
            (0..graph.edges.len()).filter(|&edge| self.is_faulty(edge)).map(|edge| graph.ends[edge].1).collect();
        for &(node, row, column, size) in drawing.boxes.iter().filter(|it| (top..top + height).contains(&it.1)) {
            let (open, close, style) = match () {
                () if faulty.contains(&node) => ('!', '!', theme::BAD.bold()),
                () if self.marks_longest_chain() && self.shape.longest_chain.contains(&node) => {
                    ('«', '»', theme::heading(2))
                }
                () => ('[', ']', theme::PLAIN),
            };
            let style = if node == self.selected { theme::cursor(is_focused) } else { style };
            let at = widgets::split_columns(widgets::row_of(self.canvas, row - top), column.saturating_sub(left)).1;
            let (item, room) = (&graph.nodes[node], usize::from(at.width));
            let line = match picture.form {
                Form::Layers => {
                    let label = format!("{open}{}{close}", graph.short_label(node));
                    Span::styled(label.chars().skip(left.saturating_sub(column)).collect::<String>(), style).into()
                }
                Form::Lanes if item.title.is_empty() || item.title == item.label => {
                    Span::styled(format!("{open}{}{close}", safe::fit(&item.label, room.saturating_sub(2))), style)
                        .into()
                }
                Form::Lanes => {
                    let label = Span::styled(format!("{open}{}{close}", graph.short_label(node)), style);
                    let gap = Span::raw(" ".repeat(size.min(ALIGNED_ID).saturating_sub(label.width()) + 1));
                    let style = if node == self.selected { theme::KEY } else { theme::PLAIN };
                    widgets::ending_with(vec![label, gap], &item.title, style, room)
                }
            };
            buffer.set_style(widgets::split_columns(at, line.width()).0, theme::RESET);
            widgets::put(buffer, at, [line]);
        }
        widgets::scroll_mark(buffer, inner, top, height, drawing.rows.len());
    }

    /// The selection's edges stand out, and over them the faulty ones, which are dashed too.
    fn paint_routes(&self, buffer: &mut Buffer, graph: &Graph, drawing: &Drawing) {
        let is_selected = |edge: usize| <[usize; 2]>::from(graph.ends[edge]).contains(&self.selected);
        let selected = drawing.routes.iter().filter(|it| is_selected(it.0));
        let faulty = drawing.routes.iter().filter(|it| self.is_faulty(it.0));
        let within = |one: usize, other: usize, offset: usize, size: u16| {
            let end = |at: usize| at.saturating_sub(offset).min(size.into()) as u16;
            (end(one.min(other)), end(one.max(other) + 1) - end(one.min(other)))
        };
        for (edge, points) in selected.chain(faulty) {
            for (from, to) in points.iter().zip(&points[1..]) {
                let (y, height) = within(from.0, to.0, self.offset.0, self.canvas.height);
                let (x, width) = within(from.1, to.1, self.offset.1, self.canvas.width);
                for at in Rect::new(self.canvas.x + x, self.canvas.y + y, width, height).positions() {
                    buffer.cell_mut(at).into_iter().for_each(|cell| mark_edge(cell, self.is_faulty(*edge)));
                }
            }
        }
    }

    fn words(&self, language: Language) -> Vec<Paragraph> {
        let Some(graph) = self.graph() else { return Vec::new() };
        let labels = |nodes: &mut dyn Iterator<Item = usize>, between| {
            let shown: Vec<&str> = (&mut *nodes).take(24).map(|node| graph.nodes[node].label.as_str()).collect();
            shown.join(between) + if nodes.next().is_some() { " …" } else { "" }
        };
        let row = |sign: &'static str, style, text: &str| {
            Paragraph::led(Span::styled(sign, style), markdown::inline(text, theme::PLAIN))
        };
        let list = |sign: &'static str, label: &'static str, nodes: &mut dyn Iterator<Item = usize>| {
            let list = Some(labels(nodes, ", ")).filter(|list| !list.is_empty())?;
            let text = vec![Span::styled(label, theme::MUTED), said(&list, theme::PLAIN)];
            Some(Paragraph::led(Span::styled(sign, theme::ACCENT), text))
        };
        let is_guessed =
            graph.edges.iter().zip(&self.shape.in_cycle).any(|(it, &on)| on && it.basis() == Basis::Inferred);
        let cycle = |cycle: &Vec<usize>| {
            row(
                if is_guessed { "possible cycle " } else { "cycle " },
                theme::BAD.bold(),
                &labels(&mut cycle.iter().chain(cycle.first()).copied(), " → "),
            )
        };
        let mut words: Vec<Paragraph> = self.shape.cycles.iter().take(3).map(cycle).collect();
        let is_shared = |edge: usize| graph.edges[edge].kind == EdgeKind::SharedFile;
        let mut needs: Vec<usize> = graph.needs(self.selected).map(|(edge, _)| edge).collect();
        needs.sort_by_key(|&edge| (!self.is_faulty(edge), std::cmp::Reverse(graph.ends[edge].0)));
        let mut reasons = needs.iter().take(40).map(|&edge| {
            let reason = graph.edges[edge].reason.say(language);
            match graph.edges[edge].out_of_order {
                true => row("! ", theme::BAD.bold(), &format!("{reason}, but that comes later")),
                false if is_shared(edge) => row("≈ ", theme::ACCENT, &reason),
                false => row("↑ ", theme::ACCENT, &reason),
            }
        });
        words.extend(reasons.by_ref().take(3));
        let (sharing, needing): (Vec<_>, Vec<_>) =
            graph.unblocks(self.selected).partition(|&(edge, _)| is_shared(edge));
        let onward = if self.is_of_tasks() { "unblocks " } else { "leads to " };
        words.extend(list("↓ ", onward, &mut needing.iter().map(|&(_, node)| node)));
        words.extend(
            sharing.iter().take(3).map(|&(edge, _)| row("≈ ", theme::ACCENT, &graph.edges[edge].reason.say(language))),
        );
        if self.is_of_tasks() {
            let levels = &self.shape.levels;
            let is_beside = |&node: &usize| node != self.selected && levels[node] == levels[self.selected];
            words.extend(list("· ", "no dependency found with ", &mut (0..graph.nodes.len()).filter(is_beside)));
        }
        words.extend(reasons);
        words
    }
}
