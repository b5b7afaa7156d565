//! The requests that wait for a person, above the topics.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use crate::{
    agents::Request,
    tui::{
        action::{Action, Motion},
        shell::{Effect, Shell},
        theme,
        widgets::{self, said},
    },
};

const MOST_ROWS: usize = 5;

#[derive(Default)]
pub struct WaitingList {
    requests: Vec<Request>,
    /// `None` while the cursor is among the topics.
    cursor: Option<usize>,
    top: usize,
    /// Where the rows were last drawn.
    rows: Rect,
}

impl WaitingList {
    /// The cursor stays on what it is on.
    pub fn show(&mut self, requests: &[Request]) {
        let kept = self.selected().map(|own| requests.iter().position(|request| request.id == own.id).unwrap_or(0));
        self.cursor = kept.filter(|_| !requests.is_empty());
        self.requests = requests.to_vec();
    }

    pub fn select_first(&mut self) {
        self.cursor = (!self.requests.is_empty()).then_some(0);
    }

    pub fn selected(&self) -> Option<&Request> {
        self.requests.get(self.cursor?)
    }

    /// True if the action was for this list. The topics below it have their cursor on row `topic_row` of `topics`.
    pub fn act(&mut self, action: Action, (topic_row, topics): (usize, usize), shell: &mut Shell) -> bool {
        let Some(last) = self.requests.len().checked_sub(1) else { return false };
        match (action, self.cursor) {
            (Action::Open | Action::NextDecision | Action::Move(Motion::Right), _)
                if self.cursor.is_some() || topics == 0 =>
            {
                shell.effect = Some(Effect::OpenRequest(Box::new(self.requests[self.cursor.unwrap_or(0)].clone())));
            }
            (Action::Move(Motion::Up), None) if topic_row == 0 => self.cursor = Some(last),
            (Action::Move(Motion::Down), Some(at)) if at == last && topics > 0 => self.cursor = None,
            (Action::Move(motion @ (Motion::Up | Motion::Down)), Some(at)) => {
                self.cursor = Some(motion.in_list(at, last + 1, MOST_ROWS));
            }
            (Action::Move(_) | Action::Search, _) if topics > 0 => {
                self.cursor = None;
                return false;
            }
            _ => return false,
        }
        true
    }

    /// A click selects a request, and a second one opens it. True if it was on one.
    pub fn click(&mut self, x: u16, y: u16, shell: &mut Shell) -> bool {
        let row = self.rows.contains((x, y).into()).then(|| self.top + usize::from(y - self.rows.y));
        let row = row.filter(|&row| row < self.requests.len());
        if row.is_some() && std::mem::replace(&mut self.cursor, row) == row {
            self.act(Action::Open, (0, 0), shell);
        }
        self.cursor = row;
        row.is_some()
    }

    /// Returns what is left of the area.
    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect) -> Rect {
        if self.requests.is_empty() {
            self.rows = Rect::default();
            return area;
        }
        let (own, rest) = widgets::split_rows(area, self.requests.len().min(MOST_ROWS) + 2);
        let count = self.requests.len().to_string();
        self.rows = widgets::frame(buffer, own, "Waiting for your review", &count, self.cursor.is_some());
        widgets::keep_in_view(&mut self.top, self.cursor.unwrap_or(0), self.requests.len(), self.rows.height.into());
        let lines = self.requests.iter().enumerate().map(|(at, request)| row(request, self.cursor == Some(at)));
        widgets::put(buffer, self.rows, lines.skip(self.top));
        if let Some(at) = self.cursor {
            widgets::mark_cursor(buffer, widgets::row_of(self.rows, at.saturating_sub(self.top)), true);
        }
        rest
    }
}

fn row(request: &Request, is_selected: bool) -> Line<'static> {
    Line::from(vec![
        Span::raw(if is_selected { "▶ " } else { "  " }),
        said(&request.topic, theme::BOLD),
        Span::raw("  "),
        said(&format!("{} asks about the {}", request.author.name, request.unit.stage), theme::QUESTION),
    ])
}
