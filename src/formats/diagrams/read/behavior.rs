//! Sequence diagrams, and the acceptance criteria that refer to them by number.

use super::{blocks::Block, sections};
use crate::text::{Document, Lines, blocks, words};

#[derive(Debug)]
pub struct Sequence {
    /// From its title, or else from the heading above it.
    pub numbers: Vec<u32>,
    pub title: String,
    /// From its title on.
    pub lines: Lines,
}

#[derive(Debug)]
pub struct Criterion {
    pub id: String,
    pub text: String,
    pub line: usize,
    pub references: Vec<u32>,
    /// What the column for references says, if it says anything.
    pub remark: Option<String>,
}

pub fn sequence(document: &Document, block: &Block) -> Sequence {
    let heading = document.section_at(block.lines.first).map_or("", |heading| &heading.title);
    let (first, title) = block.title.unwrap_or((block.lines.first, heading));
    let numbers = Some(numbers(title)).filter(|own| !own.is_empty()).unwrap_or_else(|| numbers(heading));
    Sequence { numbers, title: words::plain(title), lines: Lines::new(first, block.lines.last) }
}

pub fn criteria(document: &Document) -> Vec<Criterion> {
    let sections = sections(document, &["acceptance criteria", "критерии приемки"]);
    let mut criteria = Vec::new();
    for table in sections.flat_map(|section| blocks::tables(document, section.content())) {
        let names_references = |title: &&str| {
            let title = title.to_lowercase();
            ["sequence", "behavio", "traces"].iter().any(|word| title.contains(word))
        };
        let column = table.header.cells.iter().rposition(names_references).filter(|&column| column > 1);
        for row in &table.rows {
            let Some(id) = row.cells.first().map(|cell| words::plain(cell)).filter(|id| is_id(id)) else { continue };
            let cell = column.and_then(|column| row.cells.get(column)).copied().unwrap_or_default();
            let mut references: Vec<u32> = row.cells.iter().flat_map(|cell| numbers(cell)).collect();
            if let Some(bare) = Some(cell.trim_start_matches('§')).filter(|bare| bare.starts_with('#')) {
                read_numbers(bare, &mut references);
            }
            references.sort_unstable();
            references.dedup();
            let text = row.cells.get(1).copied().unwrap_or_default().to_owned();
            let remark = cell.contains(char::is_alphanumeric).then(|| words::plain(cell));
            criteria.push(Criterion { id, text, line: row.line, references, remark });
        }
    }
    criteria
}

/// `AC-001`, `AC7`, `SP-012a`.
fn is_id(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
    rest.len() < text.len() && rest.trim_start_matches(['-', '_', ' ']).starts_with(|c: char| c.is_ascii_digit())
}

/// The numbers in `§Behavior #1, #3`, `Behavior 2`, `Behaviors #2–#4` and `§B#5`.
pub fn numbers(text: &str) -> Vec<u32> {
    let mut numbers = Vec::new();
    for (at, initial) in text.match_indices(['B', 'b']) {
        let (before, from) = text.split_at(at);
        let (word, rest) = from.split_at(from.bytes().take_while(u8::is_ascii_alphabetic).count());
        let is_named =
            ["behavior", "behaviour", "behaviors", "behaviours"].iter().any(|it| word.eq_ignore_ascii_case(it));
        // In running text, "behavior 3 times" is no reference.
        let is_marked = initial == "B" || at == 0 || before.ends_with('§') || rest.trim_start().starts_with('#');
        if is_named && is_marked || word == "B" && before.ends_with('§') {
            read_numbers(rest, &mut numbers);
        }
    }
    numbers
}

fn read_numbers(text: &str, numbers: &mut Vec<u32>) {
    const WIDEST_RANGE: u32 = 50;
    let Some((mut last, mut rest)) = number(text) else { return };
    numbers.push(last);
    loop {
        let joined = rest.trim_start();
        let next = [",", "&", "/", "+", "and ", "–", "-", ".."].into_iter().find_map(|joint| {
            let after = joined.strip_prefix(joint)?;
            let is_range = matches!(joint, "–" | "-" | "..");
            // "Behavior #1 - 404 on a miss" has one number.
            let is_tight = joined.len() == rest.len() && !after.starts_with(' ');
            let is_number = after.trim_start().starts_with('#') || is_tight;
            Some((is_range, number(after).filter(|_| is_number)?))
        });
        let Some((is_range, (next, after))) = next else { return };
        match is_range && next > last && next - last <= WIDEST_RANGE {
            true => numbers.extend(last + 1..=next),
            false => numbers.push(next),
        }
        (last, rest) = (next, after);
    }
}

fn number(text: &str) -> Option<(u32, &str)> {
    let text = text.trim_start_matches([' ', '\t', '#']);
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_come_in_many_spellings() {
        let cases: [(&str, &[u32]); 8] = [
            ("§Behavior #1 + §Behavior #4 (retry)", &[1, 4]),
            ("Behaviour 2", &[2]),
            ("§B#7", &[7]),
            ("BEHAVIOR #2 & #5 — both", &[2, 5]),
            ("§Behaviors #2–#4", &[2, 3, 4]),
            ("Behavior #1 - 404 on a miss", &[1]),
            ("the same behavior 3 times, plan B 2", &[]),
            ("Behavior #99999999999999999999", &[]),
        ];
        for (text, expected) in cases {
            assert_eq!(numbers(text), expected, "{text}");
        }
    }
}
