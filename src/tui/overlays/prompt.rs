//! Where text is typed: a finding, a reply, a search, a name.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
    widgets::Widget,
};
use ratatui_textarea::{CursorMove, TextArea, WrapMode};
use serde::{Deserialize, Serialize};

use super::{Position, Reply, window};
use crate::{
    model::TaskStatus,
    review::{Decision, FindingKey, Severity, UnitId},
    text::safe,
    tui::{keymap::Key, theme, widgets},
    workspace::NewFinding,
};
use unicode_segmentation::UnicodeSegmentation;

const QUOTED_ROWS: usize = 4;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Purpose {
    Finding(Box<NewFinding>),
    /// To the findings with these keys. The first release journalled it as a note.
    #[serde(alias = "Note")]
    Reply(Vec<FindingKey>),
    /// Why these decisions set aside someone else's CRITICAL.
    Reason(Vec<(FindingKey, Decision)>),
    /// Why these tasks have this status.
    Overrule(Vec<String>, TaskStatus),
    Search {
        whole_chain: bool,
    },
    /// In the source or the preview.
    SearchCode {
        whole_project: bool,
    },
    Partner,
}

/// A prompt as it stands. One that holds work is journalled, and so survives a crash half typed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Draft {
    /// The unit that it is for.
    pub unit: UnitId,
    pub purpose: Purpose,
    pub title: String,
    /// One for each field. A finding has its text and its fix.
    pub texts: Vec<String>,
}

impl Draft {
    pub fn holds_work(&self) -> bool {
        !matches!(self.purpose, Purpose::Search { .. } | Purpose::SearchCode { .. } | Purpose::Partner)
            && self.texts.iter().any(|text| !text.trim().is_empty())
    }
}

pub struct Prompt {
    draft: Draft,
    fields: Vec<TextArea<'static>>,
    active: usize,
}

fn typeable(text: &str) -> String {
    safe::visible(&text.replace("\r\n", "\n").replace('\r', "\n")).into_owned()
}

/// The field edits by characters, and an emoji or an accented letter may be several.
fn characters_passed(field: &TextArea, key: Key) -> usize {
    let cursor = field.cursor();
    let line = &field.lines()[cursor.0];
    let (before, after) = line.split_at(line.char_indices().nth(cursor.1).map_or(line.len(), |(at, _)| at));
    let passed = match key.code {
        _ if !key.is_plain() => None,
        KeyCode::Backspace | KeyCode::Left => before.graphemes(true).next_back(),
        KeyCode::Delete | KeyCode::Right => after.graphemes(true).next(),
        _ => None,
    };
    passed.map_or(1, |grapheme| grapheme.chars().count())
}

impl Prompt {
    pub fn new(draft: Draft) -> Self {
        let hints: &[&str] = match &draft.purpose {
            Purpose::Finding(finding) if finding.suggestion.is_some() => &["Nothing: delete the lines", "(optional)"],
            Purpose::Finding(finding) if finding.is_question => &["What do you want to know?"],
            Purpose::Finding(_) => &["What is wrong?", "How to mend it (optional)"],
            Purpose::Overrule(..) | Purpose::Reason(_) => &["Why?"],
            _ => &[""],
        };
        let field = |(at, hint): (usize, &&str)| {
            let mut field: TextArea = typeable(draft.texts.get(at).map_or("", String::as_str)).split('\n').collect();
            field.set_wrap_mode(WrapMode::WordOrGlyph);
            field.set_cursor_line_style(theme::PLAIN);
            field.set_placeholder_text(*hint);
            field.set_placeholder_style(theme::MUTED);
            field.move_cursor(CursorMove::Bottom);
            field.move_cursor(CursorMove::End);
            field
        };
        Self { fields: hints.iter().enumerate().map(field).collect(), draft, active: 0 }
    }

    pub fn draft(&self) -> Draft {
        Draft { texts: self.fields.iter().map(|field| field.lines().join("\n")).collect(), ..self.draft.clone() }
    }

    pub(super) fn key(&mut self, event: KeyEvent) -> Reply {
        let key = Key::from(event);
        let is_line_break = key.is_control('j')
            || key.code == KeyCode::Enter && event.modifiers.intersects(KeyModifiers::ALT | KeyModifiers::SHIFT);
        match (key.code, &mut self.draft.purpose) {
            (KeyCode::Esc, _) => return Reply::Cancel,
            _ if key.is_control('c') => return Reply::Cancel,
            _ if is_line_break => self.fields[self.active].insert_newline(),
            (KeyCode::Enter, _) => return Reply::Submitted(Box::new(self.draft())),
            (KeyCode::Tab, Purpose::Finding(finding)) => {
                finding.severity = Severity::ALL[(finding.severity as usize + 2) % Severity::ALL.len()];
            }
            (
                KeyCode::Tab,
                Purpose::Search { whole_chain: is_wide } | Purpose::SearchCode { whole_project: is_wide },
            ) => *is_wide ^= true,
            (KeyCode::Tab | KeyCode::BackTab, _) => {}
            _ if key.is_control('u') => _ = self.fields[self.active].delete_line_by_head(),
            (KeyCode::Up | KeyCode::Down, _) => {
                let before = self.fields[self.active].cursor();
                self.fields[self.active].input(event);
                if self.fields[self.active].cursor() == before {
                    self.active = if key.code == KeyCode::Up { 0 } else { self.fields.len() - 1 };
                }
            }
            (KeyCode::Char(c), _) if key.is_plain() => self.paste(&c.to_string()),
            _ => {
                let field = &mut self.fields[self.active];
                for _ in 0..characters_passed(field, key) {
                    field.input(event);
                }
            }
        }
        Reply::Stay
    }

    pub(super) fn paste(&mut self, text: &str) {
        self.fields[self.active].insert_str(typeable(text));
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer, screen: Rect) {
        let width = usize::from(screen.width).min(100);
        let rows = |field: &TextArea| {
            let wrapped =
                field.lines().iter().map(|line| widgets::wrap(&[Span::raw(line)], width.saturating_sub(11)).len());
            wrapped.sum::<usize>().min(8)
        };
        let head = self.head(width.saturating_sub(4));
        let height = head.len() + self.fields.iter().map(rows).sum::<usize>() + 2;
        let inner = window(buffer, screen, (width, height), &self.draft.title, Position::Bottom);
        let (top, mut rest) = widgets::split_rows(widgets::padded(inner), head.len());
        widgets::put(buffer, top, head);
        let is_suggestion = matches!(&self.draft.purpose, Purpose::Finding(finding) if finding.suggestion.is_some());
        let second_label = if is_suggestion { "Why:" } else { "Fix:" };
        for (at, field) in self.fields.iter_mut().enumerate() {
            let (area, below) = widgets::split_rows(rest, rows(field));
            let (label, text) = widgets::split_columns(area, if at == 0 { 2 } else { 5 });
            let style = if at == self.active { theme::KEY } else { theme::MUTED };
            widgets::put(buffer, label, [Line::styled(if at == 0 { "›" } else { second_label }, style)]);
            field.set_cursor_style(if at == self.active { theme::CARET } else { theme::PLAIN });
            if text.width > 1 && text.height > 0 {
                (&*field).render(text, buffer);
            }
            rest = below;
        }
        let keys: &[(&str, &str)] = match &self.draft.purpose {
            Purpose::Finding(_) if is_suggestion => &[("Enter", " suggest  "), ("^J", " new line  "), ("↓", " why  ")],
            Purpose::Finding(finding) if finding.is_question => &[("Enter", " ask  "), ("Tab", " severity  ")],
            Purpose::Finding(_) => &[("Enter", " add  "), ("Tab", " severity  "), ("↓", " fix  ")],
            Purpose::Search { whole_chain: false } => &[("Enter", " find in this stage  "), ("Tab", " whole chain  ")],
            Purpose::Search { whole_chain: true } => {
                &[("Enter", " find in the whole chain  "), ("Tab", " this stage  ")]
            }
            Purpose::SearchCode { whole_project: false } => &[("Enter", " find here  "), ("Tab", " whole project  ")],
            Purpose::SearchCode { whole_project: true } => &[("Enter", " list its uses in the project  ")],
            Purpose::Partner => &[("Enter", " done  ")],
            _ => &[("Enter", " done  "), ("^J", " new line  ")],
        };
        let spans = keys
            .iter()
            .chain(&[("Esc", " cancel")])
            .flat_map(|&(key, label)| [Span::styled(key, theme::HINT), Span::raw(label)]);
        widgets::footnote(buffer, inner, spans.collect());
    }

    fn head(&self, width: usize) -> Vec<Line<'static>> {
        let Purpose::Finding(finding) = &self.draft.purpose else { return Vec::new() };
        let lead = vec![
            Span::styled(finding.severity.name(), theme::severity(finding.severity).bold()),
            Span::styled(" ▎ ", theme::MUTED),
        ];
        let quote = widgets::ending_with(lead, finding.quote.as_deref().unwrap_or("no quote"), theme::QUOTE, width);
        // Before anything is typed, its text has the lines of code that it will quote.
        let code = finding.text.lines().filter(|line| !line.is_empty()).take(QUOTED_ROWS);
        std::iter::once(quote)
            .chain(code.map(|line| Line::styled(widgets::markdown::displayable(line), theme::MUTED)))
            .collect()
    }
}
