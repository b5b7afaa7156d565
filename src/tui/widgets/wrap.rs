//! Soft wrap for styled text, by terminal columns.

use ratatui::{
    style::Style,
    text::{Line, Span},
};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub type Spans = Vec<Span<'static>>;

/// At least one line.
pub fn wrap(spans: &[Span], width: usize) -> Vec<Line<'static>> {
    wrap_hanging(Vec::new(), Span::raw(""), spans, width)
}

/// `lead` starts the first line. Later ones start with `hang`, filled to the same width.
pub fn wrap_hanging(lead: Spans, hang: Span<'static>, spans: &[Span], width: usize) -> Vec<Line<'static>> {
    let indent = super::width_of(&lead);
    let room = width.saturating_sub(indent).max(2);
    let cells: Vec<(&str, Style, usize)> =
        spans.iter().flat_map(|span| span.content.graphemes(true).map(|it| (it, span.style, it.width()))).collect();
    let (mut lines, mut rest, mut lead) = (Vec::new(), &cells[..], Some(lead));
    while !rest.is_empty() || lead.is_some() {
        let (shown, next) = first_line(rest, room);
        let hanging = || vec![hang.clone(), Span::raw(" ".repeat(indent.saturating_sub(hang.width())))];
        let mut line = lead.take().unwrap_or_else(hanging);
        for run in rest[..shown].chunk_by(|a, b| a.1 == b.1) {
            line.push(Span::styled(run.iter().map(|cell| cell.0).collect::<String>(), run[0].1));
        }
        lines.push(Line::from(line));
        rest = &rest[next..];
    }
    lines
}

/// As [`wrap_hanging`], but later lines keep the code's own indentation too.
pub fn wrap_code(mut lead: Spans, hang: Span<'static>, spans: &[Span], width: usize) -> Vec<Line<'static>> {
    let indent =
        spans.iter().flat_map(|span| span.content.bytes()).take_while(|&byte| byte == b' ').count().min(width / 3);
    let mut left = indent;
    let trim = |span: &'_ Span| {
        let cut = left.min(span.content.len());
        left -= cut;
        Span::styled(span.content[cut..].to_owned(), span.style)
    };
    lead.push(Span::raw(" ".repeat(indent)));
    wrap_hanging(lead, hang, &spans.iter().map(trim).collect::<Spans>(), width)
}

/// How many cells the first line shows, and where the next starts.
fn first_line(cells: &[(&str, Style, usize)], room: usize) -> (usize, usize) {
    let (mut used, mut gap, mut has_text) = (0, None, false);
    for (at, &(text, _, width)) in cells.iter().enumerate() {
        match text {
            "\n" => return (at, at + 1),
            " " if has_text => gap = Some((at, at + 1)),
            // No line starts with a closing mark.
            "。" | "、" | "，" | "）" | "」" | "；" | "：" => {}
            // Ideographs have no spaces between them.
            _ if has_text && (width > 1 || cells[at - 1].2 > 1) => gap = Some((at, at)),
            _ => has_text |= text != " ",
        }
        used += width;
        if used > room {
            // A long word is broken at a joint or where it stands, unless little is lost by moving it down.
            let after = |marks: &[&str]| (at / 2..at).rfind(|&at| marks.contains(&cells[at].0)).map(|at| at + 1);
            let joint = after(&["/"]).or_else(|| after(&["_", "-", "."])).unwrap_or(at.max(1));
            return gap.filter(|(end, _)| at - end < room.min(30)).unwrap_or((joint, joint));
        }
    }
    (cells.len(), cells.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str, width: usize) -> Vec<String> {
        wrap_hanging(vec!["- ".into()], "".into(), &[text.into()], width).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn it_breaks_between_words_and_hangs() {
        assert_eq!(wrapped("one two three\nfour", 9), ["- one two", "  three", "  four"]);
        assert_eq!(wrapped("abcdefgh", 5), ["- abc", "  def", "  gh"]);
        assert_eq!(wrapped("", 5), ["- "]);
    }

    #[test]
    fn wide_characters_and_emoji_count_as_two_columns() {
        assert_eq!(wrapped("日本語👩‍💻x", 7), ["- 日本", "  語👩‍💻x"]);
        assert_eq!(wrapped("日本語。", 8), ["- 日本", "  語。"]);
    }

    #[test]
    fn a_path_breaks_after_a_slash_and_code_keeps_its_indentation() {
        assert_eq!(wrapped("tests/holds.py", 11), ["- tests/", "  holds.py"]);
        let lines = wrap_code(Vec::new(), "".into(), &[" ".into(), " call(a, b)".into()], 10);
        assert_eq!(lines.iter().map(ToString::to_string).collect::<Vec<_>>(), ["  call(a,", "  b)"]);
    }
}
