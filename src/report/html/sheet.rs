//! One unit's part of a tab, and the pieces that its blocks share.

use std::sync::Arc;

use maud::{Markup, html};

use crate::{
    engine::Current,
    model::{Item, ItemKind, Model},
    read::labels,
    text::{Language, Line, LineKind, Lines, Message, Place, blocks, safe, words},
};

/// A longer table or list is cut, and says by how much.
pub const ROWS: usize = 500;
/// The same for the files, labels or commits in one cell.
pub const IN_A_CELL: usize = 12;
const TEXT_LENGTH: usize = 1200;
const EXCERPT_LENGTH: usize = 260;

/// What a colour stands for. It is always backed by a word or a sign.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Warn,
    Bad,
    Note,
    Quiet,
}

impl Tone {
    pub fn class(self) -> &'static str {
        ["good", "warn", "bad", "note", "quiet"][self as usize]
    }

    /// A count of none is nothing to look at.
    pub fn if_any(self, count: usize) -> Self {
        if count > 0 { self } else { Self::Quiet }
    }
}

pub struct Sheet<'a> {
    pub current: &'a Current,
    pub model: Arc<Model>,
    pub language: Language,
}

impl<'a> Sheet<'a> {
    pub fn new(current: &'a Current, language: Language) -> Self {
        Self { current, model: current.context.model(), language }
    }

    pub fn say(&self, id: &'static str) -> String {
        Message::new(id).say(self.language)
    }

    pub fn tell(&self, message: &Message) -> Markup {
        rich(&message.say(self.language))
    }

    /// Documents that carry their own review follow a fixed template, so a part that is missing is worth showing.
    pub fn has_template(&self) -> bool {
        self.current.context.topic.format.abilities().has_template
    }

    /// Those that the unit itself states, and not a document upstream.
    pub fn own(&self, kind: ItemKind) -> Vec<&Item> {
        let is_own = |item: &&Item| item.kind == kind && self.current.context.unit.has(&item.place.path);
        self.model.all().filter(is_own).collect()
    }

    pub fn section(&self, title: &'static str, body: Markup) -> Markup {
        html! { section { h3 { (self.say(title)) } (body) } }
    }

    pub fn nothing(&self, why: &'static str) -> Markup {
        html! { p.nothing { (self.say(why)) } }
    }

    /// How many of `total` were left out past `shown`.
    pub fn more(&self, total: usize, shown: usize) -> Markup {
        html! { @if total > shown { span.more { (self.tell(&message!("report.more", count = total - shown))) } } }
    }

    pub fn tile(&self, value: impl ToString, label: &str, tone: Tone) -> Markup {
        html! { li.(tone.class()) { b { (value.to_string()) } span { (label) } } }
    }

    /// Paths or commands, a line each.
    pub fn codes<T: std::ops::Deref<Target = str>>(&self, texts: &[T], limit: usize) -> Markup {
        html! { @for text in texts.iter().take(limit) { code.line { (plain(text)) } } (self.more(texts.len(), limit)) }
    }

    pub fn chips(&self, items: &[&Item]) -> Markup {
        html! { @for item in items.iter().take(IN_A_CELL) { (chip(item)) " " } (self.more(items.len(), IN_A_CELL)) }
    }

    /// A heading, and each item on a row of its own, under its group.
    pub fn listing(&self, title: &'static str, items: &[&Item]) -> Markup {
        let groups = items[..items.len().min(ROWS)].chunk_by(|one, other| one.group == other.group);
        html! {
            @if !items.is_empty() || self.has_template() {
                h4 { (self.say(title)) @if items.len() > 1 { " " span.count { (items.len()) } } }
                @if items.is_empty() { (self.nothing("report.none-stated")) }
                @for group in groups {
                    @if let Some(name) = &group[0].group { h5 { (self.group_name(name)) } }
                    ul.items { @for item in group { li { (chip(item)) div { (self.words_of(item)) } } } }
                }
                (self.more(items.len(), ROWS))
            }
        }
    }

    fn group_name(&self, group: &str) -> String {
        match group {
            "hard" => self.say("report.hard"),
            "steering" => self.say("report.steering"),
            _ => plain(group),
        }
    }

    /// What an item says. Its title may be only a heading, or cut short.
    pub fn words_of(&self, item: &Item) -> Markup {
        let (is_headed, prose) = self.prose_at(&item.place);
        let start: String = item.title.chars().take(40).collect();
        let has_title = !prose.is_empty() && words::plain(&prose).contains(start.trim_end_matches('…'));
        html! {
            @if has_title && !is_headed {
                (rich(without_label(&prose, &item.label)))
            } @else if is_headed && !prose.is_empty() {
                b { (plain(&item.title)) }
                span.excerpt { (rich(&safe::shorten(&prose, EXCERPT_LENGTH))) }
            } @else {
                (plain(&item.title))
            }
        }
    }

    /// An item's text whole, for one that is a section of its own. Without any, its title.
    pub fn paragraphs(&self, item: &Item) -> Vec<String> {
        let Some(document) = self.current.document(&item.place) else { return vec![item.title.clone()] };
        let lines: Vec<Line> = document.lines(item.place.lines).collect();
        let prose = |lines: &[Line]| {
            let (_, prose) = self.prose_at(&document.span(Lines::new(lines.first()?.number, lines.last()?.number)));
            Some(prose).filter(|prose| !prose.is_empty())
        };
        let found: Vec<String> = lines.split(|line| line.kind == LineKind::Blank).filter_map(prose).collect();
        if found.is_empty() { vec![item.title.clone()] } else { found }
    }

    /// Whether a place starts with a heading, and its running text on one line.
    fn prose_at(&self, place: &Place) -> (bool, String) {
        let Some(document) = self.current.document(place) else { return (false, String::new()) };
        let mut prose = String::new();
        for line in document.lines(place.lines).filter(|line| matches!(line.kind, LineKind::Text | LineKind::Quote)) {
            if prose.len() > 4 * TEXT_LENGTH {
                break;
            }
            let is_next_bullet = blocks::after_marker(line.text).is_some() && !prose.is_empty();
            prose.extend([if is_next_bullet { " • " } else { " " }, labels::content(line.text)]);
        }
        (document.kind(place.line()) == LineKind::Heading, safe::one_line(&prose))
    }
}

/// The label has a chip of its own.
fn without_label<'t>(text: &'t str, label: &str) -> &'t str {
    const SEPARATORS: [char; 6] = ['*', ':', '.', ' ', '—', '–'];
    let rest = text.trim_start_matches('*').strip_prefix(label).filter(|rest| rest.starts_with([':', '*', '.', ' ']));
    rest.filter(|_| label.contains(|c: char| c.is_ascii_digit()))
        .map_or(text, |rest| rest.trim_start_matches(SEPARATORS))
}

pub fn plain(text: &str) -> String {
    safe::shorten(&safe::one_line(text), TEXT_LENGTH)
}

/// Code spans are the only Markdown that is kept. All else, links too, stays text.
pub fn rich(markdown: &str) -> Markup {
    let text = plain(markdown);
    html! {
        @if text.contains("``") || !text.matches('`').count().is_multiple_of(2) && !text.ends_with('…') {
            (text)
        } @else {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part.replace("**", "")) }
            }
        }
    }
}

pub fn chip(item: &Item) -> Markup {
    html! { span.chip title=(safe::fit(&item.title, 120)) { (safe::fit(&item.label, 32)) } }
}

/// Its label, and its title if that says more.
pub fn named(item: &Item, columns: usize) -> Markup {
    html! {
        @if item.kind == ItemKind::File {
            code { (plain(&item.title)) }
        } @else {
            span.chip { (safe::fit(&item.label, 32)) }
            @if item.title != item.label { " " (safe::fit(&item.title, columns)) }
        }
    }
}

pub fn badge(text: &str, tone: Tone) -> Markup {
    html! { span.badge.(tone.class()) { (text) } }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_code_spans_become_markup() {
        assert_eq!(super::rich("**a** `<b>` [c](d)\x1b").0, "a <code>&lt;b&gt;</code> [c](d)␛");
        assert_eq!(super::rich("a ` b").0, "a ` b");
    }
}
