//! The topic list: every topic with its stage marks, and beside it the files that the selected one resolves to.

use std::time::SystemTime;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use super::{
    action::{Action, Motion},
    keymap::Key,
    overlays::{Leave, fuzzy},
    shell::{Effect, Shell},
    theme,
    waiting::WaitingList,
    widgets::{self, pager::Paragraph, said},
};
use crate::{
    review::{Stage, State},
    text::safe,
    workspace::{Listed, ListedUnit, Workspace},
};

const STAGE_COLUMN: usize = 7;
const AGE_COLUMN: usize = 5;

pub struct TopicList {
    project: String,
    pub waiting: WaitingList,
    topics: Vec<Listed>,
    query: String,
    is_filtering: bool,
    matching: Vec<usize>,
    cursor: usize,
    top: usize,
    /// Where the rows were last drawn.
    rows: Rect,
}

impl TopicList {
    pub fn new(workspace: &Workspace, selected: Option<&str>) -> Self {
        let topics = workspace.listing();
        Self {
            project: workspace.root().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            cursor: topics.iter().position(|listed| Some(&*listed.topic.name) == selected).unwrap_or(0),
            matching: (0..topics.len()).collect(),
            topics,
            waiting: WaitingList::default(),
            query: String::new(),
            is_filtering: false,
            top: 0,
            rows: Rect::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.topics.is_empty()
    }

    pub fn selected(&self) -> Option<&Listed> {
        self.topics.get(*self.matching.get(self.cursor)?)
    }

    /// True if the filter took the key.
    pub fn type_into_filter(&mut self, event: KeyEvent) -> bool {
        match event.code {
            KeyCode::Char(c) if self.is_filtering && Key::from(event).is_plain() => self.query.push(c),
            KeyCode::Backspace if self.is_filtering => self.is_filtering = self.query.pop().is_some(),
            _ => return false,
        }
        self.filter();
        true
    }

    fn filter(&mut self) {
        (self.matching, self.cursor) = (fuzzy(&self.query, self.topics.iter().map(|it| it.topic.name.as_str())), 0);
    }

    pub fn act(&mut self, action: Action, shell: &mut Shell) {
        if self.waiting.act(action, (self.cursor, self.topics.len()), shell) {
            return;
        }
        match action {
            Action::Move(Motion::Right) | Action::Open => {
                shell.effect = self.selected().map(|it| Effect::Open(it.topic.clone()))
            }
            Action::Move(motion) => {
                self.cursor = motion.in_list(self.cursor, self.matching.len(), self.rows.height.into())
            }
            Action::Search => self.is_filtering = true,
            Action::Close if self.is_filtering => {
                (self.is_filtering, self.query) = (false, String::new());
                self.filter();
            }
            Action::Recheck => shell.effect = Some(Effect::Leave(Leave::ToTopics)),
            Action::Quit => shell.effect = Some(Effect::Leave(Leave::Quit)),
            _ => shell.say(format!(
                "{} opens the selected topic, and {} filters the list.",
                shell.key(Action::Open),
                shell.key(Action::Search)
            )),
        }
    }

    /// A click selects a topic, and a second one opens it.
    pub fn click(&mut self, x: u16, y: u16, shell: &mut Shell) {
        if self.waiting.click(x, y, shell) {
            return;
        }
        let row = self.rows.contains((x, y).into()).then(|| self.top + usize::from(y - self.rows.y));
        match row.filter(|&row| row < self.matching.len()) {
            Some(row) if row == self.cursor => self.act(Action::Open, shell),
            Some(row) => self.cursor = row,
            None => {}
        }
    }

    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        match self.is_filtering {
            true => vec![(Action::Open, "review"), (Action::Close, "clear the filter")],
            false => vec![
                (Action::Open, "review"),
                (Action::Search, "filter"),
                (Action::Recheck, "read again"),
                (Action::Quit, "quit"),
            ],
        }
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect) {
        let (header, body) = widgets::split_rows(area, 1);
        let mut title = vec![Span::styled(" specwalk ", theme::KEY), said(&self.project, theme::BOLD), "  ".into()];
        if self.is_filtering {
            title.extend([
                Span::styled("/", theme::KEY),
                Span::raw(safe::visible(&self.query).into_owned()),
                Span::styled(" ", theme::CURSOR),
            ]);
        }
        widgets::put(buffer, header, [Line::from(title)]);
        let body = self.waiting.draw(buffer, body);
        let (list, files) = match area.width >= 110 {
            true => widgets::split_columns(body, (usize::from(area.width) * 3 / 5).min(100)),
            false => widgets::split_rows(body, usize::from(body.height).saturating_sub(10).max(5)),
        };
        self.draw_list(buffer, list);
        let detail = self.selected().map(|listed| format!("{} format", listed.topic.format.name())).unwrap_or_default();
        let inside = widgets::padded(widgets::frame(buffer, files, "Files", &detail, false));
        let paragraphs =
            self.selected().into_iter().flat_map(|listed| &listed.units).flat_map(|it| describe(it, area.width >= 110));
        widgets::put(buffer, inside, paragraphs.flat_map(|paragraph| paragraph.lines(inside.width.into())));
    }

    fn draw_list(&mut self, buffer: &mut Buffer, area: Rect) {
        let count = match self.matching.len() == self.topics.len() {
            true => self.topics.len().to_string(),
            false => format!("{} of {}", self.matching.len(), self.topics.len()),
        };
        let has_cursor = self.waiting.selected().is_none();
        let inner = widgets::frame(buffer, area, "Topics", &count, has_cursor);
        let (head, rows) = widgets::split_rows(inner, 1);
        let is_mixed = self.topics.windows(2).any(|pair| pair[0].topic.format.name() != pair[1].topic.format.name());
        let format_column = if is_mixed { 11 } else { 0 };
        let name_column = usize::from(inner.width).saturating_sub(3 + format_column + 4 * STAGE_COLUMN + AGE_COLUMN);
        let titles = Stage::ALL.map(|stage| format!("{:^STAGE_COLUMN$}", stage.title())).concat();
        widgets::put(buffer, head, [Line::styled(" ".repeat(2 + name_column + format_column) + &titles, theme::MUTED)]);
        self.rows = rows;
        widgets::keep_in_view(&mut self.top, self.cursor, self.matching.len(), rows.height.into());
        let line = |(row, &at): (usize, &usize)| {
            let listed = &self.topics[at];
            let mark = |stage| {
                let mark = listed.stage(stage).map_or(Span::raw(""), |(state, open)| theme::state(state, open));
                Span::styled(format!("{:^STAGE_COLUMN$}", mark.content), mark.style)
            };
            let unsaved = Span::styled(if listed.has_unsaved_work { "unsaved " } else { "" }, theme::DOUBT.bold());
            let name = [
                Span::raw(if row == self.cursor && has_cursor { "▶ " } else { "  " }),
                Span::raw(safe::pad(&listed.topic.name, name_column.saturating_sub(1 + unsaved.width())) + " "),
                unsaved,
                Span::styled(safe::pad(listed.topic.format.name(), format_column), theme::MUTED),
            ];
            let age =
                Span::styled(format!("{:>AGE_COLUMN$}", listed.modified.map(age).unwrap_or_default()), theme::MUTED);
            name.into_iter().chain(Stage::ALL.map(mark)).chain([age]).collect::<Line>()
        };
        widgets::put(buffer, rows, self.matching.iter().enumerate().skip(self.top).map(line));
        match self.matching.is_empty() {
            true if self.topics.is_empty() => widgets::remark(buffer, rows, "This project has no documents yet."),
            true => widgets::put(buffer, rows, [Line::styled("  No topic matches.", theme::MUTED)]),
            false if !has_cursor => {}
            false => widgets::mark_cursor(buffer, widgets::row_of(rows, self.cursor.saturating_sub(self.top)), true),
        }
        widgets::scroll_mark(buffer, rows, self.top, rows.height.into(), self.matching.len());
        widgets::footnote(buffer, inner, legend());
    }
}

fn legend() -> widgets::Spans {
    let states = [
        (State::Ok, " signed"),
        (State::Unreviewed, " not signed"),
        (State::Stale, " changed since"),
        (State::Pending, " pending"),
    ];
    states.map(|(state, name)| vec![theme::state(state, 0), Span::styled(name, theme::MUTED)]).join(&Span::raw("  "))
}

fn describe(listed: &ListedUnit, is_roomy: bool) -> Vec<Paragraph> {
    const FILES_SHOWN: usize = 6;
    let state = match listed.state {
        State::Ok => "signed",
        State::Pending => "not reconciled yet",
        State::Unreviewed => "not signed",
        State::Stale => "changed since it was signed",
        State::NeedsWork => "needs work",
    };
    let open = if listed.open_findings > 0 { format!(", {} open", listed.open_findings) } else { String::new() };
    let title = Span::styled(format!(" {:7}", listed.unit.stage.title()), theme::BOLD);
    let mut paragraphs = vec![Paragraph::new(vec![
        theme::state(listed.state, 0),
        title,
        Span::styled(format!("{state}{open}"), theme::MUTED),
    ])];
    let indented = |text: &str, style| Paragraph::led("  ".into(), vec![said(text, style)]);
    let files = || listed.unit.files().filter(|_| listed.unit.stage != Stage::Result);
    let shown = if is_roomy { FILES_SHOWN } else { 1 };
    paragraphs.extend(files().take(shown).map(|path| indented(path, theme::PLAIN)));
    paragraphs.extend(
        files()
            .count()
            .checked_sub(shown)
            .filter(|&more| more > 0)
            .map(|more| indented(&format!("and {more} more"), theme::MUTED)),
    );
    paragraphs.extend(listed.problem.iter().map(|problem| indented(&problem.reason, theme::BAD)));
    paragraphs.extend(is_roomy.then(Paragraph::default));
    paragraphs
}

fn age(time: SystemTime) -> String {
    let minutes = time.elapsed().map_or(0, |elapsed| elapsed.as_secs() / 60);
    let units = [(525_600, "y"), (10_080, "w"), (1_440, "d"), (60, "h"), (1, "m")];
    units
        .into_iter()
        .find(|&(size, _)| minutes >= size)
        .map_or_else(|| "now".into(), |(size, unit)| format!("{}{unit}", minutes / size))
}
