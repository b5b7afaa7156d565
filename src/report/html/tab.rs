//! A stage's tab: its label, and for each unit a heading, the stage's own blocks and the results.

use maud::{Markup, html};

use super::{
    intent,
    looks::{look, stage_title},
    plan, result,
    sheet::{Sheet, Tone, badge, plain, rich},
    spec,
};
use crate::{
    engine::Current,
    read::labels,
    review::{Stage, State},
    text::{Language, LineKind, Lines, Message, safe},
};

/// A unit, or why it could not be read.
pub type Shown<'a> = Result<&'a Current, String>;

pub fn render(stage: Stage, units: &[Shown], language: Language, is_first: bool) -> Markup {
    let state = units.iter().map(|current| current.as_ref().map_or(State::NeedsWork, |current| current.state())).max();
    let (sign, wording, tone) = state.map_or(("–", "report.unchecked", Tone::Quiet), look);
    let (id, title, wording) = (format!("tab-{stage}"), stage_title(stage, language), Message::new(wording));
    // Of several checked buttons the last one counts, so the page opens at the latest stage that has news.
    let is_checked = is_first || state.is_some_and(|state| state != State::Pending);
    html! {
        input type="radio" name="tab" id=(id) checked[is_checked]
            data-specwalk=(state.map_or("blank", State::name));
        label.(tone.class()) for=(id) { b { (title) } span { i { (sign) } " " small { (wording.say(language)) } } }
        div.tab.blank[units.is_empty()] {
            p.printed { (title) }
            @if units.is_empty() { p.placeholder { (Message::new("report.placeholder").say(language)) } }
            @for current in units {
                @match current {
                    Ok(current) => (article(&Sheet::new(current, language))),
                    Err(problem) => p.callout.bad { (rich(problem)) },
                }
            }
        }
    }
}

fn article(sheet: &Sheet) -> Markup {
    let (current, document) = (sheet.current, sheet.current.context.main());
    let title = document.headings().first().filter(|heading| heading.level == 1);
    let (sign, wording, tone) = look(current.state());
    html! {
        article {
            header {
                h2 { (rich(&safe::shorten(title.map_or(document.path.name(), |heading| &heading.title), 160))) }
                p.source {
                    (badge(&format!("{sign} {}", sheet.say(wording)), tone)) " " code { (plain(&document.path)) }
                    " " span { (sheet.tell(&message!("report.hash", hash = current.stored.texts.body_hash()))) }
                }
                @if let Some(lead) = lead(sheet) { p.lead { (rich(&lead)) } }
            }
            @match current.stage() {
                Stage::Intent => (intent::render(sheet)),
                Stage::Spec => (spec::render(sheet)),
                Stage::Plan => (plan::render(sheet)),
                Stage::Result => (result::render(sheet)),
            }
        }
    }
}

/// The paragraph with which a spec or a plan introduces itself. Dates and links above it are too short to count.
fn lead(sheet: &Sheet) -> Option<String> {
    const OPENING_LINES: usize = 40;
    const WORDS: usize = 9;
    let document =
        Some(sheet.current.context.main()).filter(|_| matches!(sheet.current.stage(), Stage::Spec | Stage::Plan))?;
    let own_items = sheet.model.all().filter(|item| item.place.path == document.path);
    let first_item = own_items.map(|item| item.place.line()).min().unwrap_or(usize::MAX);
    let opening = document.lines(document.body()).take(OPENING_LINES).take_while(|line| line.number < first_item);
    let mut paragraphs = opening.filter(|line| line.kind == LineKind::Text && !line.text.starts_with([' ', '-', '+']));
    let first = paragraphs.find(|line| line.text.split(' ').count() >= WORDS)?;
    let rest = document.lines(Lines::new(first.number + 1, document.line_count()));
    let rest = rest.take_while(|line| line.kind == LineKind::Text && !line.text.starts_with(['*', '-']));
    let lines: Vec<&str> = std::iter::once(first).chain(rest).map(|line| labels::content(line.text)).collect();
    Some(safe::shorten(&lines.join(" "), 600))
}
