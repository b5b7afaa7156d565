//! The topic list: every topic under what it needs, and the files of the selected one.

mod files;
mod filter;
mod table;
mod waiting;

use crossterm::event::KeyEvent;
use foldhash::HashSet;
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use self::{files::Room, filter::Filter, table::Columns, waiting::WaitingList};
use super::{
    action::{Action, Motion},
    overlays::Leave,
    shell::{Effect, Shell},
    theme,
    widgets::{self, said},
};
use crate::workspace::{Entry, Inbox, Need, TopicId, Workspace};

/// From this width on, the files stand beside the list.
const ROOMY: u16 = 160;
const WIDEST_LIST: usize = 116;
const ROWS_FOR_FILES: usize = 6;

/// The keys that do something else in the list than in a review.
pub const OWN_HELP: [(Action, &str); 5] = [
    (Action::Open, "review the selected topic"),
    (Action::Close, "clear the filters"),
    (Action::Search, "find a topic by its name"),
    (Action::FilterVerdict, "show one group, and then the next"),
    (Action::FilterSeverity, "show only the topics that need work"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Row {
    /// With the number of its topics.
    Heading(Need, usize),
    /// A position among those that are shown.
    Topic(usize),
}

pub struct TopicList {
    project: String,
    pub waiting: WaitingList,
    inbox: Inbox,
    filter: Filter,
    /// Positions in the inbox.
    shown: Vec<usize>,
    rows: Vec<Row>,
    /// What the reviewer has moved to. Until they move, the cursor stays on top while the rules sort the list.
    chosen: Option<TopicId>,
    cursor: usize,
    /// The topics that Space has led away from, so that it does not lead back to them.
    passed: HashSet<TopicId>,
    top: usize,
    /// Where the rows were last drawn.
    area: Rect,
}

impl TopicList {
    pub fn new(workspace: &Workspace) -> Self {
        let mut list = Self {
            project: workspace.root().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            waiting: WaitingList::default(),
            inbox: Inbox::open(workspace),
            filter: Filter::default(),
            shown: Vec::new(),
            rows: Vec::new(),
            chosen: None,
            cursor: 0,
            passed: HashSet::default(),
            top: 0,
            area: Rect::default(),
        };
        list.arrange();
        list
    }

    pub fn read_again(&mut self, workspace: &Workspace) {
        self.inbox.reopen(workspace);
        self.filter.query = None;
        self.passed.clear();
        self.arrange();
    }

    pub fn is_empty(&self) -> bool {
        self.inbox.entries().is_empty()
    }

    pub fn select(&mut self, topic: TopicId) {
        self.chosen = Some(topic);
        self.arrange();
    }

    /// Takes in what the rules have found. True if the screen has to be drawn again.
    pub fn tick(&mut self) -> bool {
        let has_news = self.inbox.catch_up();
        if has_news {
            self.arrange();
        }
        has_news
    }

    /// The first topic after this one that needs the reviewer, going round the end of the list.
    pub fn next_after(&mut self, topic: TopicId) -> Option<&Entry> {
        self.passed.insert(topic.clone());
        self.filter.query = None;
        self.inbox.wait_until_checked();
        self.select(topic);
        let (before, after) = self.shown.split_at(self.cursor);
        let mut entries = after.iter().chain(before).map(|&at| &self.inbox.entries()[at]);
        entries.find(|entry| entry.need() <= Need::Review && !self.passed.contains(&entry.id))
    }

    fn entry(&self, position: usize) -> Option<&Entry> {
        self.inbox.entries().get(*self.shown.get(position)?)
    }

    fn arrange(&mut self) {
        self.shown = self.filter.apply(&self.inbox);
        let entries = self.inbox.entries();
        self.cursor = self.shown.iter().position(|&at| Some(&entries[at].id) == self.chosen.as_ref()).unwrap_or(0);
        self.rows.clear();
        let mut first = 0;
        for group in self.shown.chunk_by(|&one, &other| entries[one].need() == entries[other].need()) {
            self.rows.extend(self.filter.keeps_groups().then(|| Row::Heading(entries[group[0]].need(), group.len())));
            self.rows.extend((first..first + group.len()).map(Row::Topic));
            first += group.len();
        }
    }

    fn move_to(&mut self, position: usize) {
        (self.cursor, self.chosen) = (position, self.entry(position).map(|entry| entry.id.clone()));
    }

    /// True if the filter took the key.
    pub fn type_into_filter(&mut self, event: KeyEvent) -> bool {
        let is_taken = self.filter.type_key(event);
        if is_taken {
            self.chosen = None;
            self.arrange();
        }
        is_taken
    }

    pub fn act(&mut self, action: Action, shell: &mut Shell) {
        if self.waiting.act(action, (self.cursor, self.inbox.entries().len()), shell) {
            return;
        }
        match action {
            Action::Move(Motion::Right) | Action::Open | Action::NextDecision => {
                shell.effect = self.entry(self.cursor).map(Effect::open)
            }
            Action::Move(motion @ (Motion::NextHeading | Motion::PreviousHeading)) => self.step_group(motion),
            Action::Move(motion) => {
                self.move_to(motion.in_list(self.cursor, self.shown.len(), self.area.height.into()))
            }
            Action::Search => self.filter.query = Some(String::new()),
            Action::FilterVerdict => self.change_filter(Filter::next_group),
            Action::FilterSeverity => self.change_filter(|filter| filter.only_needing_work ^= true),
            Action::Close if self.filter.is_set() => self.change_filter(|filter| *filter = Filter::default()),
            Action::Recheck => shell.effect = Some(Effect::Leave(Leave::ToTopics)),
            Action::Quit => shell.effect = Some(Effect::Leave(Leave::Quit)),
            _ => shell.say(format!(
                "{} opens the selected topic, and {} finds one by its name.",
                shell.key(Action::Open),
                shell.key(Action::Search)
            )),
        }
    }

    fn change_filter(&mut self, change: impl FnOnce(&mut Filter)) {
        change(&mut self.filter);
        self.arrange();
    }

    fn step_group(&mut self, motion: Motion) {
        let need = |position| self.entry(position).map(Entry::need);
        let mut starts = (0..self.shown.len()).filter(|&at| at == 0 || need(at) != need(at - 1));
        let start = match motion {
            Motion::NextHeading => starts.find(|&at| at > self.cursor),
            _ => starts.rfind(|&at| at < self.cursor),
        };
        self.move_to(start.unwrap_or(self.cursor));
    }

    /// A click selects a topic, and a second one opens it.
    pub fn click(&mut self, x: u16, y: u16, shell: &mut Shell) {
        if self.waiting.click(x, y, shell) || !self.area.contains((x, y).into()) {
            return;
        }
        match self.rows.get(self.top + usize::from(y - self.area.y)) {
            Some(&Row::Topic(position)) if position == self.cursor => self.act(Action::Open, shell),
            Some(&Row::Topic(position)) => self.move_to(position),
            _ => {}
        }
    }

    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        let mut hints = vec![(Action::Open, "review")];
        hints.extend(self.filter.is_set().then_some((Action::Close, "show all")));
        if self.filter.query.is_none() {
            hints.extend([
                (Action::Search, "find"),
                (Action::FilterVerdict, "one group"),
                (Action::FilterSeverity, "needs work"),
                (Action::Recheck, "read again"),
                (Action::Quit, "quit"),
            ]);
        }
        hints
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect) {
        let (header, body) = widgets::split_rows(area, 1);
        let title = vec![Span::styled(" specwalk ", theme::KEY), said(&self.project, theme::BOLD), "  ".into()];
        widgets::put(buffer, header, [Line::from([title, self.filter.label()].concat())]);
        let body = self.waiting.draw(buffer, body);
        let list_rows = usize::from(body.height).saturating_sub(ROWS_FOR_FILES).max(5);
        let ((list, files), room) = match area.width >= ROOMY {
            true => (widgets::split_columns(body, widgets::share(area.width, 66).min(WIDEST_LIST)), Room::BesideList),
            false => (widgets::split_rows(body, list_rows), Room::BelowList),
        };
        self.draw_list(buffer, list);
        files::draw(self.entry(self.cursor), buffer, files, room);
    }

    fn count(&self) -> String {
        let total = self.inbox.entries().len();
        let count =
            if self.shown.len() == total { total.to_string() } else { format!("{} of {total}", self.shown.len()) };
        match self.inbox.unchecked() {
            0 => count,
            unchecked => format!("{count}, checking {unchecked}"),
        }
    }

    fn draw_list(&mut self, buffer: &mut Buffer, area: Rect) {
        let has_cursor = self.waiting.selected().is_none();
        let inner = widgets::frame(buffer, area, "Topics", &self.count(), has_cursor);
        let formats = self.inbox.entries().iter().map(|entry| entry.listed.topic.format.name());
        let columns = Columns::within(inner.width.into(), formats.clone().min() != formats.max());
        let (head, area) = widgets::split_rows(inner, 1);
        widgets::put(buffer, head, [columns.titles()]);
        let cursor_row = self.rows.iter().position(|&row| row == Row::Topic(self.cursor)).unwrap_or(0);
        widgets::keep_in_view(&mut self.top, cursor_row, self.rows.len(), area.height.into());
        self.area = area;
        let lines = self.rows.iter().skip(self.top).filter_map(|&row| match row {
            Row::Heading(need, topics) => Some(table::heading(need, topics)),
            Row::Topic(position) => Some(columns.row(self.entry(position)?, has_cursor && position == self.cursor)),
        });
        widgets::put(buffer, area, lines);
        match self.shown.is_empty() {
            true if self.is_empty() => widgets::remark(buffer, area, "This project has no documents yet."),
            true => widgets::put(buffer, area, [Line::styled("  No topic passes the filter.", theme::MUTED)]),
            false if !has_cursor => {}
            false => widgets::mark_cursor(buffer, widgets::row_of(area, cursor_row.saturating_sub(self.top)), true),
        }
        widgets::scroll_mark(buffer, area, self.top, area.height.into(), self.rows.len());
        widgets::footnote(buffer, inner, table::legend());
    }
}
