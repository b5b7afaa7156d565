//! Makes a document's text harmless to show: no control character reaches a terminal.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn stand_in(c: char) -> char {
    match c {
        '\0'..='\u{1f}' => char::from_u32(0x2400 + u32::from(c)).unwrap_or('\u{fffd}'),
        '\u{7f}' => '\u{2421}',
        _ if is_hidden(c) => '\u{fffd}',
        _ => c,
    }
}

/// Control characters as their visible pictures; line breaks and tabs stay.
pub fn visible(text: &str) -> Cow<'_, str> {
    let stays = |c: char| matches!(c, '\n' | '\t') || !is_hidden(c);
    match text.chars().all(stays) {
        true => text.into(),
        false => text.chars().map(|c| if stays(c) { c } else { stand_in(c) }).collect(),
    }
}

/// JSON with the control characters that it may leave raw written as escapes.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("a report's keys are strings") + "\n";
    let is_raw = |c: char| c >= '\u{7f}' && is_hidden(c);
    if !text.contains(is_raw) {
        return text;
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_raw(c) { escaped.push_str(&format!("\\u{:04x}", u32::from(c))) } else { escaped.push(c) }
    }
    escaped
}

/// [`visible`], with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    if is_one_line(text) {
        return text.trim_matches(' ').to_owned();
    }
    let mut line = String::with_capacity(text.len());
    for word in text.split([' ', '\n', '\t']).filter(|word| !word.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        if word.contains(is_hidden) { line.extend(word.chars().map(stand_in)) } else { line.push_str(word) }
    }
    line
}

/// Whether [`one_line`] would at most trim it.
pub fn is_one_line(text: &str) -> bool {
    // Outside ASCII, every hidden character starts with one of two bytes.
    let is_plain = text.bytes().fold(true, |so_far, byte| so_far & !matches!(byte, ..b' ' | 0x7f | 0xc2 | 0xe2));
    !text.contains("  ") && (is_plain || text.chars().all(|c| matches!(c, ' '..='~') || !is_hidden(c)))
}

/// At most `limit` characters, the last an ellipsis if any were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match (text.len() > limit).then(|| text.chars().nth(limit)).flatten() {
        None => text.to_owned(),
        Some(_) => text.chars().take(limit.saturating_sub(1)).chain(['…']).collect(),
    }
}

/// [`one_line`], cut to at most `columns` of a terminal.
pub fn fit(text: &str, columns: usize) -> String {
    let line = one_line(text);
    if line.width() <= columns {
        return line;
    }
    let mut used = 0;
    let kept = line.graphemes(true).take_while(|grapheme| {
        used += grapheme.width();
        used < columns
    });
    kept.chain((columns > 0).then_some("…")).collect()
}

/// [`fit`], filled with spaces to exactly `columns`.
pub fn pad(text: &str, columns: usize) -> String {
    let fitted = fit(text, columns);
    let gap = columns.saturating_sub(fitted.width());
    fitted + &" ".repeat(gap)
}

/// A word that a shell reads back as it is.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { text.into() } else { shlex::try_quote(text).unwrap_or_default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_become_visible() {
        assert_eq!(visible("a\x1b[2J\u{9b}\r\n"), "a␛[2J\u{fffd}␍\n");
    }

    #[test]
    fn one_line_joins_the_words_and_shows_what_was_hidden() {
        assert_eq!(one_line(" plain\n\twords  a\x1b[2J "), "plain words a␛[2J");
    }

    #[test]
    fn wide_characters_are_cut_by_columns() {
        assert_eq!(pad("日本語です", 6), "日本… ");
        assert_eq!(fit("abc", 0), "");
    }
}
