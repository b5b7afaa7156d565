//! Puts a document's words into a Markdown report so that they stay words.

use super::safe;

/// One line in which nothing but a plain `code span` is markup.
pub fn inline(text: &str) -> String {
    let line = safe::one_line(text);
    let (mut escaped, mut rest, mut previous) = (String::with_capacity(line.len()), line.as_str(), ' ');
    // `files[0]` means nothing to Markdown, and stays readable.
    let may_link = line.starts_with('[') || line.contains("](") || line.contains("][");
    let block_mark = block_mark(&line);
    while let Some(c) = rest.chars().next() {
        let span = code_span(rest).filter(|_| previous != '`');
        let (taken, after) = rest.split_at(span.unwrap_or(c.len_utf8()));
        let is_markup = match c {
            '_' => !(previous.is_alphanumeric() && after.starts_with(char::is_alphanumeric)),
            '&' => after.starts_with(|next: char| next == '#' || next.is_ascii_alphabetic()),
            '[' | ']' => may_link,
            '\\' | '`' | '*' | '<' | '>' | '~' | '@' => true,
            _ => block_mark == Some(line.len() - rest.len()),
        };
        if is_markup && span.is_none() {
            escaped.push('\\');
        }
        escaped.push_str(taken);
        (previous, rest) = (c, after);
    }
    escaped
}

/// [`inline`], for a table.
pub fn cell(text: &str) -> String {
    inline(text).replace('|', "\\|")
}

/// A block of code, in a fence that is longer than any run of backticks in it.
pub fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.strip_suffix('\n').unwrap_or(code))
}

/// Where the mark stands that would make the line a heading, a list item or a rule.
fn block_mark(line: &str) -> Option<usize> {
    let first = line.split(' ').next()?;
    let digits = first.bytes().take_while(u8::is_ascii_digit).count();
    let marks = if digits > 0 { ".)" } else { "#-+=" };
    (line.len() > 1 && first.len() > digits && first[digits..].chars().all(|c| marks.contains(c))).then_some(digits)
}

/// The length of the span between single backticks that the text starts with.
fn code_span(text: &str) -> Option<usize> {
    let (code, after) = text.strip_prefix('`')?.split_once('`')?;
    // In a table, the backslash of a `\|` would cancel the one that `cell` adds.
    (!code.is_empty() && !after.starts_with('`') && !code.contains("\\|")).then_some(code.len() + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped_outside_code() {
        assert_eq!(inline("<b>\n# [a](b) `<c>` due_on _d_"), r"\<b\> # \[a\](b) `<c>` due_on \_d\_");
        assert_eq!(inline("``<b>`"), r"\`\`\<b\>\`");
        assert_eq!(cell("a | `b|c`"), r"a \| `b\|c`");
    }

    #[test]
    fn words_stay_words_at_the_start_of_a_list_item() {
        for text in ["# a <b>c</b> ![d](e) *f* _g_ &amp; \\", "1. read_first files[0]: x", "[a]: b", "- [ ] c", "--- -"]
        {
            let markdown = format!("- {}", inline(text));
            let shown = pulldown_cmark::Parser::new(&markdown).filter_map(|event| match event {
                pulldown_cmark::Event::Text(text) => Some(text.to_string()),
                _ => None,
            });
            assert_eq!(shown.collect::<String>(), text);
        }
        assert_eq!(inline("read_first of files[0]"), "read_first of files[0]");
    }
}
