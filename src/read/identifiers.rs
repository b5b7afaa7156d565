//! Ids that a tool hands out and that are compared as written, such as `REQ-AUTH-001` and `D-arch-1`: where a text
//! mentions, lists or defines them. Those that people number by hand are for [`super::ids`].

use foldhash::HashSet;

use crate::{
    model::{Item, ItemKind},
    text::{Document, LineKind, Lines, blocks, words},
};

/// A longer range would be a typing mistake.
const LONGEST_RANGE: u64 = 200;

fn is_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

/// Starts with capitals and ends with a number, which a letter may follow.
fn is_id(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let numbered = word.strip_suffix(|c: char| c.is_ascii_alphabetic()).unwrap_or(word);
    rest.len() < word.len()
        && rest.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '_'))
        && numbered.ends_with(|c: char| c.is_ascii_digit())
}

/// The ids in a text, with `REQ-001..003` and `REQ-001..REQ-003` spelled out.
pub fn mentioned(text: &str) -> impl Iterator<Item = String> {
    let tokens = text.split(|c| !is_part(c)).filter(|token| token.starts_with(|c: char| c.is_ascii_uppercase()));
    tokens.flat_map(|token| {
        let token = token.trim_end_matches(['.', '-', '_']);
        let (first, last) = token.split_once("..").unwrap_or((token, ""));
        let own = is_id(first).then(|| first.to_owned());
        let further = own.as_ref().and_then(|_| rest_of_range(first, last));
        own.into_iter().chain(further.into_iter().flatten())
    })
}

fn rest_of_range(first: &str, last: &str) -> Option<Vec<String>> {
    let prefix = first.trim_end_matches(|c: char| c.is_ascii_digit());
    let width = first.len() - prefix.len();
    let to: u64 = last.strip_prefix(prefix).unwrap_or(last).parse().ok()?;
    let from: u64 = first[prefix.len()..].parse().ok()?;
    let numbers = (to.checked_sub(from)? <= LONGEST_RANGE).then_some(from..=to)?;
    Some(numbers.skip(1).map(|number| format!("{prefix}{number:0width$}")).collect())
}

/// The id that a text starts with, and the plain words after it.
pub fn leading(text: &str) -> Option<(&str, String)> {
    let text = text.trim_start_matches(['*', '_', '`', '[', ' ']);
    let id = text.split(|c| !is_part(c)).next()?.trim_end_matches(['.', '-', '_']);
    let rest = || text[id.len()..].trim_start_matches(|c: char| c.is_whitespace() || "*_]):：.-–—".contains(c));
    (is_id(id) && !id.contains("..")).then(|| (id, words::plain(rest()).trim_start_matches([':', ' ']).to_owned()))
}

/// The headings, list items, table rows and lines that start with an id. Of one id, the first counts.
pub fn defined(document: &Document, lines: Lines, kind: ItemKind) -> Vec<Item> {
    let items = blocks::list_items(document, lines).into_iter().map(|item| (item.extent, item.text));
    let headings = document.headings_in(lines).iter().map(|heading| {
        (Lines::new(heading.line(), document.passage_at(heading.line()).last.min(lines.last)), heading.title.clone())
    });
    let others = document.lines(lines).filter_map(|line| match line.kind {
        LineKind::Table => Some((Lines::one(line.number), blocks::cells(line.text).get(..2)?.join(": "))),
        LineKind::Text if line.text.contains([':', '：']) => Some((Lines::one(line.number), line.text.to_owned())),
        _ => None,
    });
    let define = |(lines, text): (Lines, String)| {
        let (id, title) = leading(&text)?;
        Some(Item::new(kind, id, title, document.span(lines)))
    };
    let mut found: Vec<Item> = items.chain(headings).chain(others).filter_map(define).collect();
    found.sort_by_key(|item| item.place.line());
    let mut seen = HashSet::default();
    found.retain(|item| seen.insert(item.key.clone()));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_whole_words_and_ranges_are_spelled_out() {
        let ids: Vec<String> =
            mentioned("Meets SC-1, 见REQ-008..010 and D-arch-2. Not Sha256 or R1..R999999999999").collect();
        assert_eq!(ids, ["SC-1", "REQ-008", "REQ-009", "REQ-010", "D-arch-2", "R1"]);
    }

    #[test]
    fn an_id_is_defined_where_it_leads() {
        let text = "- [ ] **REQ-01**: Lend\n- See REQ-09\n\n### REQ-02 — Return\n\n| REQ-03 | Renew |\n\nREQ-04: Hold\n- REQ-01 again";
        let document = Document::new("a.md".into(), text.into());
        let names: Vec<String> =
            defined(&document, document.body(), ItemKind::Requirement).iter().map(Item::name).collect();
        assert_eq!(names, ["REQ-01 Lend", "REQ-02 Return", "REQ-03 Renew", "REQ-04 Hold"]);
    }
}
