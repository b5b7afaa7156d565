//! Puts a document's words into a Markdown report so that they stay words.

use crate::text::safe;

/// One line in which nothing but a plain `code span` is markup.
pub fn inline(text: &str) -> String {
    let line = safe::one_line(text);
    let (mut escaped, mut rest, mut previous) = (String::with_capacity(line.len()), line.as_str(), ' ');
    while let Some(c) = rest.chars().next() {
        let span = code_span(rest).filter(|_| previous != '`');
        let (taken, after) = rest.split_at(span.unwrap_or(c.len_utf8()));
        let is_markup = match c {
            '_' => !(previous.is_alphanumeric() && after.starts_with(char::is_alphanumeric)),
            '&' => after.starts_with(|next: char| next == '#' || next.is_ascii_alphabetic()),
            _ => matches!(c, '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '~'),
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
}
