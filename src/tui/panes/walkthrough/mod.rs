//! The plan one page at a time: an overview, each task in dependency order, and what was decided.

mod covers;
mod notes;

use foldhash::{HashMap, HashSet};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};
use serde::{Deserialize, Serialize};

use super::pane::{Pane, Scene};
use crate::{
    engine::Current,
    model::{Coverage, Graph, Item, MatrixKind, Shape},
    review::FindingKey,
    text::{Language, Place, hash},
    tui::{
        action::{Action, Motion, PaneId},
        theme,
        widgets::{
            self, Spans, count,
            pager::{Pager, Paragraph},
        },
    },
};

/// A pane lower than this shows the notes in a few words.
const ROOM_FOR_NOTES: u16 = 8;

/// What is remembered between sittings.
#[derive(Default, Serialize, Deserialize)]
pub struct Bookmark {
    at: Option<String>,
    /// For each task's key, the hash of its text when it was read.
    read: HashMap<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Page {
    Overview,
    /// By its position in the order.
    Task(usize),
    Summary,
}

/// Which ends have been on screen since the page was turned to.
#[derive(Debug, Clone, Copy, Default)]
pub struct SeenEnds {
    pub text: bool,
    pub diff: bool,
}

pub struct Walkthrough {
    graph: Graph,
    shape: Shape,
    coverages: Vec<Coverage>,
    /// Of each node's text.
    hashes: Vec<String>,
    page: Page,
    pub bookmark: Bookmark,
    pub seen: SeenEnds,
    /// Whether the preview is a part of this page, and so has to be read.
    pub has_preview: bool,
    /// How many questions have something to show in this task.
    pub questions: usize,
    /// The findings that Space has stopped at. It stops at each only once.
    pub stops: HashSet<FindingKey>,
    /// A task's notes, or the whole of the first or the last page.
    pub pager: Pager,
    /// The first and the last page tell of the review, and are written again when that has changed.
    pub is_cover_stale: bool,
}

impl Walkthrough {
    /// A unit without tasks is walked by the nodes of its graph. `None` if it has neither.
    pub fn new(current: &Current, bookmark: Bookmark) -> Option<Self> {
        let (context, format) = (&current.context, current.context.topic.format);
        let graph = format.graphs(context).into_iter().next()?;
        let matrices = format.matrices(context).into_iter().filter(|matrix| matrix.kind == MatrixKind::Coverage);
        let shape = graph.shape();
        let position = shape.order.iter().position(|&node| Some(&graph.nodes[node].key) == bookmark.at.as_ref());
        (!graph.nodes.is_empty()).then(|| Self {
            coverages: matrices.map(|matrix| context.suggested_coverage(matrix)).collect(),
            hashes: graph.nodes.iter().map(|node| hash::of_substance(context.text(&node.place).lines())).collect(),
            page: position.map_or(Page::Overview, Page::Task),
            graph,
            shape,
            bookmark,
            seen: SeenEnds::default(),
            has_preview: false,
            questions: 0,
            stops: HashSet::default(),
            pager: Pager::default(),
            is_cover_stale: true,
        })
    }

    /// The same page of the plan as it is now.
    pub fn renewed(self, current: &Current) -> Option<Self> {
        let hash = self.node().map(|node| self.hashes[node].clone());
        let mut walk = Self { stops: self.stops, ..Self::new(current, self.bookmark)? };
        if self.page == Page::Summary {
            walk.page = Page::Summary;
        }
        if walk.node().map(|node| &walk.hashes[node]) == hash.as_ref() {
            walk.seen = self.seen;
        }
        Some(walk)
    }

    pub fn page(&self) -> Page {
        self.page
    }

    fn node(&self) -> Option<usize> {
        if let Page::Task(position) = self.page { Some(self.shape.order[position]) } else { None }
    }

    /// `None` on the first and the last page.
    pub fn task(&self) -> Option<&Item> {
        Some(&self.graph.nodes[self.node()?])
    }

    /// False if there is no such page.
    pub fn open(&mut self, page: Page) -> bool {
        if matches!(page, Page::Task(position) if position >= self.shape.order.len()) {
            return false;
        }
        (self.page, self.seen) = (page, SeenEnds::default());
        self.bookmark.at = self.task().map(|task| task.key.clone());
        true
    }

    /// False at either end.
    pub fn turn(&mut self, forward: bool) -> bool {
        let last = self.shape.order.len() - 1;
        self.open(match (self.page, forward) {
            (Page::Overview, false) | (Page::Summary, true) => return false,
            (Page::Overview, true) => Page::Task(0),
            (Page::Summary, false) => Page::Task(last),
            (Page::Task(0), false) => Page::Overview,
            (Page::Task(position), true) if position == last => Page::Summary,
            (Page::Task(position), _) => Page::Task(if forward { position + 1 } else { position - 1 }),
        })
    }

    /// False if no task holds the place.
    pub fn turn_to(&mut self, place: &Place) -> bool {
        let node = super::item_at(&self.graph.nodes, place);
        self.shape
            .order
            .iter()
            .position(|&own| Some(own) == node)
            .is_some_and(|position| self.open(Page::Task(position)))
    }

    /// Marks the task as read if both its ends have been seen. True if that is news.
    pub fn mark_read(&mut self) -> bool {
        let has_ended = self.seen.text && (self.seen.diff || !self.has_preview);
        let Some(node) = self.node().filter(|&node| has_ended && !self.is_read(node)) else { return false };
        self.bookmark.read.insert(self.graph.nodes[node].key.clone(), self.hashes[node].clone());
        true
    }

    fn is_read(&self, node: usize) -> bool {
        self.bookmark.read.get(&self.graph.nodes[node].key) == Some(&self.hashes[node])
    }

    fn unread(&self) -> impl Iterator<Item = &Item> {
        self.shape.order.iter().filter(|&&node| !self.is_read(node)).map(|&node| &self.graph.nodes[node])
    }

    pub fn first_unread(&self) -> Option<Page> {
        self.shape.order.iter().position(|&node| !self.is_read(node)).map(Page::Task)
    }

    fn sign(&self, node: usize) -> Span<'static> {
        match self.bookmark.read.contains_key(&self.graph.nodes[node].key) {
            _ if self.is_read(node) => Span::styled("✓", theme::GOOD),
            true => Span::styled("↻", theme::DOUBT),
            false => Span::styled("·", theme::MUTED),
        }
    }

    /// How far the walk has come, and the pages around this one.
    pub fn strip(&self, width: usize) -> Line<'static> {
        let total = self.shape.order.len();
        let progress = Span::styled(format!(" {} of {total} read ", total - self.unread().count()), theme::BOLD);
        let tab = |page, text: String, style| {
            Span::styled(text, if page == self.page { theme::CURSOR.bold() } else { style })
        };
        let (overview, summary) = (
            tab(Page::Overview, " overview ".into(), theme::MUTED),
            tab(Page::Summary, " summary ".into(), theme::MUTED),
        );
        let widest = (0..total).map(|node| self.graph.short_label(node).chars().count()).max().unwrap_or(0);
        let room = (width.saturating_sub(progress.width() + overview.width() + summary.width()) / (widest + 3)).max(1);
        let here = match self.page {
            Page::Overview => 0,
            Page::Task(position) => position,
            Page::Summary => total,
        };
        let first = here.saturating_sub(room / 2).min(total.saturating_sub(room));
        let tasks = self.shape.order.iter().enumerate().skip(first).take(room).map(|(position, &node)| {
            let sign = self.sign(node);
            tab(Page::Task(position), format!(" {}{} ", sign.content, self.graph.short_label(node)), sign.style)
        });
        [progress, overview].into_iter().chain(tasks).chain([summary]).collect()
    }

    pub fn write_page(&mut self, current: &Current, language: Language) {
        self.pager = Pager::new(self.node().map(|node| self.notes(node, current, language)).unwrap_or_default());
        self.is_cover_stale = true;
    }

    /// The rows that the notes take in a few words, borders included.
    pub fn gist_rows(&self) -> usize {
        self.node().map_or(0, |node| self.gist(node, false).len()).max(1) + 2
    }

    /// On a small screen, one line stands for the findings and the notes.
    fn summary_line(&self, node: usize, scene: &Scene, width: usize) -> Line<'static> {
        let (task, key) = (&self.graph.nodes[node].place, |pane| scene.speech.keymap.label(Action::Focus(pane)));
        let open = scene.current.review.findings.iter().filter(|finding| finding.is_open());
        let own: Vec<_> =
            open.filter(|it| it.place.as_ref().is_some_and(|at| task.holds(at))).map(|it| it.severity).collect();
        let mut spans = vec![Span::raw(" ")];
        let (told, style) = match (own.iter().min(), self.questions) {
            (Some(&gravest), _) => (
                format!("{} {}", theme::severity_sign(gravest).content, count(own.len(), "finding")),
                theme::severity(gravest),
            ),
            (None, 0) => (String::new(), theme::PLAIN),
            (None, questions) => (count(questions, "question"), theme::QUESTION),
        };
        if !told.is_empty() {
            spans.extend([Span::styled(key(PaneId::Findings), theme::HINT), Span::styled(format!(" {told}  "), style)]);
        }
        spans.extend([Span::styled(key(PaneId::Dependencies), theme::HINT), " notes  ".into()]);
        for part in self.gist(node, false) {
            if widgets::width_of(&spans) + widgets::width_of(&part) <= width {
                spans.extend(part.into_iter().chain(["  ".into()]));
            }
        }
        Line::from(spans)
    }
}

/// Each under its title, unless it is empty.
fn sections<const N: usize>(sections: [(&'static str, Vec<Paragraph>); N]) -> Vec<Paragraph> {
    let filled = sections.into_iter().filter(|(_, paragraphs)| !paragraphs.is_empty());
    let titled =
        filled.map(|(title, paragraphs)| [vec![Span::styled(title, theme::heading(2)).into()], paragraphs].concat());
    titled.collect::<Vec<_>>().join(&Paragraph::default())
}

/// As much as fits on one line.
fn clipped(spans: &Spans, width: usize) -> Line<'static> {
    let mut lines = widgets::wrap(spans, width.saturating_sub(2));
    let is_cut = lines.len() > 1;
    let mut first = lines.swap_remove(0);
    first.extend(is_cut.then(|| Span::raw(" …")));
    first
}

impl Pane for Walkthrough {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        let Some(node) = self.node() else { return self.draw_cover(buffer, area, scene) };
        if area.height == 1 {
            return widgets::put(buffer, area, [self.summary_line(node, scene, area.width.into())]);
        }
        let inner = widgets::frame(buffer, area, "3 Notes", "", scene.is_focused);
        let (gist, text) = (self.gist(node, true), widgets::padded(inner));
        match () {
            () if area.height >= ROOM_FOR_NOTES || scene.is_focused => self.pager.draw(buffer, inner),
            () if gist.is_empty() => widgets::remark(buffer, text, "No requirement and no dependency found."),
            () => widgets::put(buffer, text, gist.iter().map(|part| clipped(part, text.width.into()))),
        }
    }

    fn go(&mut self, motion: Motion, _: &Current) {
        self.pager.scroll(motion);
    }
}
