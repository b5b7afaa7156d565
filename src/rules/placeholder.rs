//! Markers that stand where content should be.

use std::collections::BTreeMap;

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    read::labels,
    review::Severity,
    text::{Document, Line, LineKind, Lines, Message, Phrases, Words, blocks, words},
};

pub static RULE: Rule = Rule { id: "placeholder", severity: Severity::Critical, check };

static MARKERS: Words = Words::named("placeholder-markers");
static NEGATIONS: Words = Words::named("placeholder-negations");
static GOVERNORS: Words = Words::named("placeholder-governors");
static STATES: Words = Words::named("workflow-states");
static COPULAS: Words = Words::named("copulas");
static NOUNS: Words = Words::named("after-a-marker-as-noun");
static STATUS: Words = Words::named("status-labels");
static MENDS: Words = Words::named("placeholder-mends");
static TALK: Words = Words::named("placeholder-talk");

/// How many lines around a marker are looked at.
const NEARBY: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stand {
    Slot,
    Sentence,
    Comment,
}

/// The built-in ones and the project's.
struct Markers(Phrases);

fn check(context: &Context) -> Outcome {
    let all = MARKERS.iter().map(|&marker| marker.to_owned()).chain(context.inputs.placeholders.iter().cloned());
    let Markers(markers) = &*context.project.memo().get(|| Markers(Phrases::new(all)));
    context.documents.iter().flat_map(|document| in_document(document, markers)).collect()
}

fn in_document(document: &Document, phrases: &Phrases) -> Vec<Hit> {
    let markers = &Vec::from_iter(phrases.all());
    let mut found: BTreeMap<(usize, Stand), (Line, &str, usize)> = BTreeMap::new();
    for line in document.lines_with(phrases) {
        let candidates = markers.iter().filter(|marker| words::find(line.text, marker).is_some());
        if let Some((stand, marker)) =
            candidates.filter_map(|it| Some((stand(document, line, it, markers)?, *it))).min()
        {
            let section = document.section_at(line.number).map_or(0, |heading| heading.line());
            found.entry((section, stand)).or_insert((line, marker, 0)).2 += 1;
        }
    }
    let hit = |((section, stand), (line, marker, count)): ((usize, Stand), (Line, &str, usize))| {
        let (message, severity) = match stand {
            Stand::Slot if count > 1 => (Message::new("placeholder.several"), Severity::Critical),
            Stand::Slot => (Message::new("placeholder.slot"), Severity::Critical),
            Stand::Sentence => (Message::new("placeholder.sentence"), Severity::Warning),
            Stand::Comment => (Message::new("placeholder.comment"), Severity::Warning),
        };
        // Headings such as "Notes" repeat under different parents.
        let parent = document.section_at(section).and_then(|it| it.parent).map(|at| &document.headings()[at]);
        let parent = parent.filter(|it| it.level > 1).map_or("", |it| &it.title);
        let subject =
            format!("{} {parent} {} {}", document.path.name(), document.line(section).trim_end(), stand as u8);
        let message = message.with("marker", marker).with("count", count);
        Hit::new(subject, document.place(line.number), message).severity(severity).quoting(labels::content(line.text))
    };
    found.into_iter().map(hit).collect()
}

fn stand(document: &Document, line: Line, marker: &str, markers: &[&str]) -> Option<Stand> {
    let text = words::without_code(line.text);
    let judge = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + marker.len()..]);
        match line.kind {
            _ if is_joined(before, after) || is_quoted(before) => None,
            LineKind::Code | LineKind::Comment => is_comment(document, line, before).then_some(Stand::Comment),
            LineKind::Text if is_indented_code(document, line) => None,
            LineKind::Table
                if marker == "TODO"
                    && !after.starts_with(':')
                    && (lists_states(document, line) || is_under_status(document, line, at)) =>
            {
                None
            }
            LineKind::Heading | LineKind::Text | LineKind::Table => in_prose(&line.text[..at], marker, after, markers),
            _ => None,
        }
    };
    text.match_indices(marker).take(8).filter_map(judge).min()
}

/// Set in by four spaces after a blank line, and not under a bullet.
fn is_indented_code(document: &Document, line: Line) -> bool {
    let is_set_in = |line: &Line| blocks::indent(line.text) >= 4 && blocks::after_marker(line.text).is_none();
    let mut above = document.lines(Lines::new(line.number.saturating_sub(NEARBY), line.number - 1)).rev();
    let is_lead_in = |lead: Line| {
        blocks::indent(lead.text) == 0
            && blocks::after_marker(lead.text).is_none()
            && document.kind(lead.number + 1) == LineKind::Blank
    };
    is_set_in(&line) && above.find(|it| it.kind != LineKind::Blank && !is_set_in(it)).is_some_and(is_lead_in)
}

/// A table whose first column has TODO and another state.
fn lists_states(document: &Document, line: Line) -> bool {
    let names = |row: &Line, states: &[&str]| {
        row.kind == LineKind::Table
            && blocks::cells(row.text).first().is_some_and(|it| states.contains(&&*words::plain(it)))
    };
    let mut below = document.lines(Lines::new(line.number, line.number + NEARBY)).take_while(|it| it.kind == line.kind);
    names(&line, &["TODO"]) && below.any(|row| names(&row, &STATES))
}

/// Part of a word, a path or `TBD/TODO`.
fn is_joined(before: &str, after: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() && !words::is_ideographic(c) || c == '/' || c == '?';
    let before = before.strip_suffix("//").unwrap_or(before);
    before.trim_end_matches(['_', '-']).ends_with(joins) || after.trim_start_matches(['_', '-', '.']).starts_with(joins)
}

fn is_quoted(before: &str) -> bool {
    let is_open = |open, close| before.rfind(open) > before.rfind(close);
    before.matches('"').count() % 2 == 1 || before.ends_with('\'') || is_open('«', '»') || is_open('“', '”')
}

fn is_comment(document: &Document, line: Line, before: &str) -> bool {
    let fence = document.fences_in(Lines::new(0, line.number)).last();
    let is_prose = line.kind == LineKind::Code && fence.is_some_and(|it| matches!(&*it.language, "md" | "markdown"));
    !is_prose
        && !before.trim_end().ends_with("---")
        && ["//", "#", "/*", "--"].iter().any(|opener| before.trim_end().ends_with(opener))
}

fn in_prose(before: &str, marker: &str, after: &str, markers: &[&str]) -> Option<Stand> {
    let emphasis = ['*', '_', ' ', '\t'];
    let lead = labels::content(before.trim_start_matches('#')).trim_end_matches(emphasis);
    let rest = after.trim_start_matches(emphasis);
    let (folded, clause) =
        (words::fold(&format!("{lead} {rest}")), lead.rsplit(['.', ';', '|']).next().unwrap_or(lead));
    let is_alone = (lead.is_empty() || lead.ends_with(['|', '[', '(', '<', '{', ':', '=', '—', '–', '→']))
        && (rest.is_empty() || rest.starts_with(['|', ']', ')', '>', '}', '.', ';', '(', '—', '–', '-']));
    let is_an_object = labels::is_any(lead.rsplit(' ').next().unwrap_or(lead), &GOVERNORS);
    let is_slot = is_alone || rest.starts_with(':') || after.starts_with('(') && after.contains("):");
    let is_listed = || markers.iter().any(|other| clause.contains(other) || rest.contains(other));
    let is_talk = TALK.iter().any(|word| folded.contains(word));
    let is_a_state =
        STATES.iter().any(|state| [before, after].iter().any(|side| words::find_word(side, state).is_some()));
    if is_an_object || is_a_state && marker == "TODO" && !rest.starts_with(':') {
        return None;
    }
    if is_slot
        && (is_alone || !labels::has_any(clause, &NEGATIONS))
        && !(is_talk && labels::has_any(&folded, &NEGATIONS))
    {
        return Some(Stand::Slot);
    }
    if ["TODO", "FIXME"].contains(&marker) && !is_said_of_something(lead, rest) {
        return None;
    }
    let is_mended = clause.rsplit([' ', '(']).take(3).any(|word| labels::is_any(word, &MENDS));
    (!is_talk && !is_mended && !names_a_thing(lead, rest) && !labels::has_any(clause, &NEGATIONS) && !is_listed())
        .then_some(Stand::Sentence)
}

/// "The TBD list", or "TBD purposes" in a row of things: the marker says which are meant.
fn names_a_thing(lead: &str, rest: &str) -> bool {
    let next = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    lead.ends_with(',') && next.len() > 3 && next.ends_with('s') && !next.ends_with("ss")
        || labels::starts_with_any(rest, &["list", "row", "item", "file", "table", "entr", "comment", "app"])
}

/// "The port is TODO" and "TODO choose a port" leave work undone. Elsewhere in a sentence it is a noun, or Spanish.
fn is_said_of_something(lead: &str, rest: &str) -> bool {
    let opens = lead.is_empty() || lead.ends_with(['(', '.', ':', '—', '|']);
    let is_order =
        opens && rest.starts_with(|c: char| c.is_ascii_lowercase()) && labels::after_word(rest, &NOUNS).is_none();
    is_order || labels::is_any(lead.rsplit(' ').next().unwrap_or(lead), &COPULAS)
}

/// A cell under the heading "Status" says how far the work is.
fn is_under_status(document: &Document, line: Line, at: usize) -> bool {
    let above = document.lines(Lines::new(line.number.saturating_sub(10 * NEARBY), line.number)).rev();
    let header = above.take_while(|row| row.kind == LineKind::Table).last().filter(|it| it.number < line.number);
    let column = blocks::cell_ranges(line.text).iter().position(|cell| cell.contains(&at));
    let title = header.zip(column).and_then(|(header, column)| blocks::cells(header.text).get(column).copied());
    title.is_some_and(|title| labels::has_any(title, &STATUS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::Inputs, formats::testing::hits, rules::testing::spec};

    fn severity(text: &str) -> Option<String> {
        hits(&RULE, &spec(text)).first().map(|hit| hit.split(' ').nth(1).unwrap().to_owned())
    }

    #[test]
    fn a_marker_in_a_slot_blocks() {
        for text in [
            "- TBD",
            "Must not exceed: **TBD**",
            "| a | ??? |",
            "Ports [TODO]",
            "1. FIXME: choose",
            "TODO(me): x",
            "- a\n\n    TBD",
        ] {
            assert_eq!(severity(text).as_deref(), Some("CRITICAL"), "{text}");
        }
    }

    #[test]
    fn in_a_sentence_or_a_comment_it_warns() {
        for text in [
            "The limit is TBD for now.",
            "The port is TODO for now.",
            "It keeps a log, TBD where.",
            "TODO choose a port",
            "```js\nrun(); // TODO retry\n```",
        ] {
            assert_eq!(severity(text).as_deref(), Some("WARNING"), "{text}");
        }
    }

    #[test]
    fn talk_about_markers_is_none() {
        let talk = [
            "See docs/TODO.md",
            "No TBD remains",
            "Grep `TODO:`",
            "Say \"TBD\"",
            "> TBD",
            "Why???",
            "The audit found stale names, TBD headings and dead links.",
            "Fill the TBD on the lid page. Its title (was TBD) is new.",
            "Swap TODO block in heat() for the cut-off",
            "Este módulo controla TODO el ciclo.\nTODO el agua hierve.",
            "| Id | Status |\n|-|-|\n| 1 | TODO |",
            "Update TODO: add a row",
            "~~~md\n# TODO\n~~~",
            "It prints:\n\n    TODO: buy milk",
            "| State | Means |\n|-|-|\n| TODO | waits |\n| DONE | over |",
        ];
        for text in talk {
            assert_eq!(severity(text), None, "{text}");
        }
    }

    #[test]
    fn a_section_gives_one_finding_and_a_project_may_add_markers() {
        let mut context = spec("## A\n- XXX\n- TBD\n");
        context.inputs = Inputs { placeholders: vec!["XXX".into()], ..Inputs::default() }.into();
        assert_eq!(hits(&RULE, &context), ["2 CRITICAL 2 placeholders stand in this section, starting with XXX"]);
    }

    #[test]
    fn a_state_that_is_called_todo_is_none() {
        assert_eq!(severity("- status: TODO | IN_PROGRESS | DONE"), None);
        assert_eq!(severity("- TODO: say when a card is DONE").as_deref(), Some("CRITICAL"));
    }
}
