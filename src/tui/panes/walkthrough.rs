//! The plan one task at a time, in dependency order: which page is open, which are read, and each one's brief.

use std::collections::HashMap;

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};
use serde::{Deserialize, Serialize};

use super::pane::{Pane, Scene};
use crate::{
    engine::Current,
    model::{Coverage, FileAction, Graph, Item, Link, LinkKind, MatrixKind, Shape, Task},
    text::{Language, hash, words},
    tui::{
        action::Motion,
        theme,
        widgets::{
            self, markdown,
            pager::{Pager, Paragraph},
            said,
        },
    },
};

/// What is remembered between sittings.
#[derive(Default, Serialize, Deserialize)]
pub struct Bookmark {
    at: Option<String>,
    /// For each task's key, the hash of its text when it was read.
    read: HashMap<String, String>,
}

pub struct Walkthrough {
    graph: Graph,
    shape: Shape,
    coverages: Vec<Coverage>,
    /// Of each node's text.
    hashes: Vec<String>,
    /// A position in the shape's order.
    page: usize,
    pub bookmark: Bookmark,
    pub brief: Pager,
}

impl Walkthrough {
    /// A unit without tasks is walked by the nodes of its graph. `None` if it has neither.
    pub fn new(current: &Current, bookmark: Bookmark) -> Option<Self> {
        let (context, format) = (&current.context, current.context.topic.format);
        let graph = format.graphs(context).into_iter().next()?;
        let matrices = format.matrices(context).into_iter().filter(|matrix| matrix.kind == MatrixKind::Coverage);
        let shape = graph.shape();
        let page =
            shape.order.iter().position(|&node| Some(&graph.nodes[node].key) == bookmark.at.as_ref()).unwrap_or(0);
        (!graph.nodes.is_empty()).then(|| Self {
            coverages: matrices.map(|matrix| context.suggested_coverage(matrix)).collect(),
            hashes: graph.nodes.iter().map(|node| hash::of_substance(context.text(&node.place).lines())).collect(),
            brief: Pager::default(),
            graph,
            shape,
            page,
            bookmark,
        })
    }

    fn node(&self) -> usize {
        self.shape.order[self.page]
    }

    pub fn item(&self) -> &Item {
        &self.graph.nodes[self.node()]
    }

    /// False at either end.
    pub fn turn(&mut self, forward: bool) -> bool {
        let page = if forward { self.page + 1 } else { self.page.wrapping_sub(1) };
        (page < self.shape.order.len()).then(|| self.page = page).is_some()
    }

    /// False if no task holds the place.
    pub fn turn_to(&mut self, place: &crate::text::Place) -> bool {
        let node = super::item_at(&self.graph.nodes, place);
        self.shape.order.iter().position(|&own| Some(own) == node).map(|page| self.page = page).is_some()
    }

    pub fn mark_read(&mut self) {
        let key = self.item().key.clone();
        self.bookmark.read.insert(key.clone(), self.hashes[self.node()].clone());
        self.bookmark.at = Some(key);
    }

    fn is_read(&self, node: usize) -> bool {
        self.bookmark.read.get(&self.graph.nodes[node].key) == Some(&self.hashes[node])
    }

    pub fn unread(&self) -> usize {
        (0..self.graph.nodes.len()).filter(|&node| !self.is_read(node)).count()
    }

    /// How far the walk has come, and the tasks around this one.
    pub fn strip(&self, width: usize) -> Line<'static> {
        let total = self.shape.order.len();
        let mut spans = vec![Span::styled(format!(" {} of {total} read  ", total - self.unread()), theme::BOLD)];
        let widest = self.graph.nodes.iter().map(|node| node.label.len()).max().unwrap_or(0).min(20);
        let room = width.saturating_sub(spans[0].width()) / (widest + 3);
        let first = self.page.saturating_sub(room / 2).min(total.saturating_sub(room));
        for (page, &node) in self.shape.order.iter().enumerate().skip(first).take(room.max(1)) {
            let (sign, style) = match self.bookmark.read.contains_key(&self.graph.nodes[node].key) {
                _ if self.is_read(node) => ("✓", theme::GOOD),
                true => ("↻", theme::DOUBT),
                false => ("·", theme::MUTED),
            };
            spans.push(Span::styled(
                format!(" {sign}{} ", self.graph.short_label(node)),
                if page == self.page { theme::CURSOR.bold() } else { style },
            ));
        }
        Line::from(spans)
    }

    pub fn write_brief(&mut self, current: &Current, language: Language) {
        let model = current.context.model();
        let task = model.tasks.iter().find(|task| task.item.key == self.item().key);
        let edge = |(edge, node): (usize, usize)| {
            let is_faulty = self.graph.edges[edge].out_of_order || self.shape.in_cycle[edge];
            let lead =
                if is_faulty { Span::styled("! ", theme::BAD.bold()) } else { Span::styled("• ", theme::ACCENT) };
            let reason = markdown::inline(&self.graph.edges[edge].reason.say(language), theme::MUTED);
            Paragraph::led(
                lead,
                [vec![said(&self.graph.nodes[node].name(), theme::PLAIN), "\n".into()], reason].concat(),
            )
        };
        let unblocked = |(_, node): (usize, usize)| {
            Paragraph::led(Span::styled("• ", theme::ACCENT), vec![said(&self.graph.nodes[node].name(), theme::PLAIN)])
        };
        let has_rows = task.is_some() && self.coverages.iter().any(|coverage| !coverage.matrix.rows.is_empty());
        let sections = [
            ("Serves", self.serves(current), has_rows.then_some("Nothing is linked to it.")),
            ("Files", task.map(files).unwrap_or_default(), None),
            ("Needs", self.graph.needs(self.node()).take(30).map(edge).collect(), None),
            (
                "Verified by",
                task.map(verification).unwrap_or_default(),
                task.map(|_| "Nothing says how it is verified."),
            ),
            ("Unblocks", self.graph.unblocks(self.node()).take(30).map(unblocked).collect(), None),
        ];
        let mut brief = Vec::new();
        for (title, mut paragraphs, otherwise) in sections {
            paragraphs.extend(
                otherwise.filter(|_| paragraphs.is_empty()).map(|remark| Span::styled(remark, theme::DOUBT).into()),
            );
            if !paragraphs.is_empty() {
                brief.extend(
                    [vec![Span::styled(title, theme::heading(2)).into()], paragraphs, vec![Paragraph::default()]]
                        .concat(),
                );
            }
        }
        brief.pop();
        self.brief = Pager::new(brief);
    }

    /// The requirements that it serves, quoted. A guess is shown where it is a row's best, or the best that there is.
    fn serves(&self, current: &Current) -> Vec<Paragraph> {
        let mut served = Vec::new();
        for coverage in &self.coverages {
            let column = coverage.matrix.columns.iter().position(|item| item.key == self.item().key);
            for (row, links) in coverage.matrix.rows.iter().zip(&coverage.links) {
                let is_own =
                    |(_, link): &(usize, &Link)| Some(link.column) == column && link.kind != LinkKind::Rejected;
                served.extend(links.iter().enumerate().find(is_own).map(|(rank, link)| (rank, link, row)));
            }
        }
        served.sort_by_key(|&(rank, link, _)| (link.kind, !link.strong, if link.kind.covers() { 0 } else { rank }));
        let likely = served.iter().take_while(|&&(rank, link, _)| link.kind.covers() || rank == 0).count();
        served.truncate(likely.max(1));
        let describe = |(_, link, row): (usize, &Link, &Item)| {
            let guess = if link.kind == LinkKind::Suggested { " (suggested)" } else { "" };
            let name = Paragraph {
                lead: vec![theme::link(link.kind, link.strong), " ".into()],
                text: vec![said(&row.name(), theme::BOLD), Span::styled(guess, theme::MUTED)],
            };
            let quote = quote(current, row)
                .map(|quote| Paragraph::led("  ".into(), markdown::inline(&format!("“{quote}”"), theme::QUOTE)));
            std::iter::once(name).chain(quote)
        };
        served.into_iter().take(12).flat_map(describe).collect()
    }
}

/// The start of an item's own text, unless its title has said it all.
fn quote(current: &Current, item: &Item) -> Option<String> {
    let document = current.document(&item.place)?;
    let lines = document.lines(item.place.lines).filter(|line| line.kind == crate::text::LineKind::Text).take(8);
    let text = lines
        .map(|line| crate::text::blocks::after_marker(line.text).unwrap_or(line.text).trim())
        .collect::<Vec<_>>()
        .join(" ");
    (words::plain(&text).len() > item.name().len() + 8
        || !text.is_empty() && !words::plain(&text).contains(&item.title))
    .then(|| crate::text::safe::shorten(&text, 260))
}

fn files(task: &Task) -> Vec<Paragraph> {
    let line = |file: &crate::model::FileUse| {
        let (verb, style) = match file.action {
            FileAction::Create => ("create ", theme::GOOD),
            FileAction::Modify => ("modify ", theme::DOUBT),
            FileAction::Delete => ("delete ", theme::BAD),
            FileAction::Test => ("test   ", theme::ACCENT),
            FileAction::Read => ("read   ", theme::MUTED),
        };
        Paragraph::led(Span::styled(verb, style), vec![said(&file.path, theme::PLAIN)])
    };
    task.files.iter().take(100).map(line).collect()
}

fn verification(task: &Task) -> Vec<Paragraph> {
    const SHOWN: usize = 8;
    const SET_UP: [&str; 9] =
        ["Produces:", "cd ", "mkdir ", "export ", "cp ", "mv ", "rm ", "git checkout ", "git switch "];
    let mut seen = std::collections::HashSet::new();
    let mut lines: Vec<&String> = task.verification.iter().filter(|line| seen.insert(*line)).collect();
    lines.sort_by_key(|line| SET_UP.iter().any(|command| line.starts_with(command)) && !line.contains("&&"));
    let bullet = |line: &&String| {
        Paragraph::led(Span::styled("• ", theme::ACCENT), vec![said(&words::plain(line), theme::PLAIN)])
    };
    let more = (lines.len() > SHOWN).then(|| Span::styled(format!("  and {} more", lines.len() - SHOWN), theme::MUTED));
    lines.iter().take(SHOWN).map(bullet).chain(more.map(Paragraph::from)).collect()
}

impl Pane for Walkthrough {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        let inner = widgets::frame(buffer, area, "3 Notes", "", scene.is_focused);
        self.brief.draw(buffer, inner);
    }

    fn go(&mut self, motion: Motion, _: &Current) {
        self.brief.scroll(motion);
    }
}
