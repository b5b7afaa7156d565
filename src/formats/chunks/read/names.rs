//! Names of guards, factories and validators: those that chunks use, and the patterns that prose lays down.

use std::{collections::BTreeMap, fmt, sync::Arc};

use super::chunk::Chunk;
use crate::{
    engine::Context,
    read::labels,
    text::{Document, LineKind, Lines, Words},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Guard,
    Factory,
    Validation,
}

impl Family {
    /// As a conventions file lists it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Guard => "Guard clauses",
            Self::Factory => "Factory methods",
            Self::Validation => "Validation",
        }
    }

    /// What any way to write that title starts with.
    pub fn stem(self) -> &'static str {
        match self {
            Self::Guard => "guard",
            Self::Factory => "factor",
            Self::Validation => "validat",
        }
    }
}

/// Within a family, a tie goes to the earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    Ensure,
    Assert,
    Require,
    OrRaise,
    Create,
    Make,
    Build,
    New,
    Validate,
    Check,
    IsValid,
}

/// Each pattern's family, and its words before and after the noun.
const PATTERNS: [(Pattern, Family, &[&str], &[&str]); 11] = [
    (Pattern::Ensure, Family::Guard, &["ensure"], &[]),
    (Pattern::Assert, Family::Guard, &["assert"], &[]),
    (Pattern::Require, Family::Guard, &["require"], &[]),
    (Pattern::OrRaise, Family::Guard, &[], &["or", "raise"]),
    (Pattern::Create, Family::Factory, &["create"], &[]),
    (Pattern::Make, Family::Factory, &["make"], &[]),
    (Pattern::Build, Family::Factory, &["build"], &[]),
    (Pattern::New, Family::Factory, &["new"], &[]),
    (Pattern::Validate, Family::Validation, &["validate"], &[]),
    (Pattern::Check, Family::Validation, &["check"], &[]),
    (Pattern::IsValid, Family::Validation, &["is", "valid"], &[]),
];

impl Pattern {
    pub fn family(self) -> Family {
        PATTERNS[self as usize].1
    }

    fn around<'a>(self, noun: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
        let (_, _, before, after) = PATTERNS[self as usize];
        before.iter().copied().chain(noun).chain(after.iter().copied())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.around(std::iter::once("*")).collect::<Vec<_>>().join("_"))
    }
}

#[derive(Debug)]
pub struct Name {
    pub text: String,
    pub pattern: Pattern,
    /// The words that the pattern leaves, as written.
    noun: Vec<String>,
    /// In the order of the chunks.
    pub uses: Vec<Use>,
}

#[derive(Debug, Clone, Copy)]
pub struct Use {
    pub chunk: usize,
    pub line: usize,
    pub is_definition: bool,
}

impl Name {
    pub fn read(text: &str) -> Option<Self> {
        let parts = parts(text);
        let is = |own: &[&str], words: &[&str]| own.iter().zip(words).all(|(own, word)| own.eq_ignore_ascii_case(word));
        let fits = |&&(_, _, before, after): &&(Pattern, Family, &[&str], &[&str])| {
            parts.len() > before.len() + after.len()
                && is(&parts, before)
                && is(&parts[parts.len() - after.len()..], after)
        };
        let &(pattern, _, before, after) = PATTERNS.iter().find(fits)?;
        let mut noun = &parts[before.len()..parts.len() - after.len()];
        if pattern == Pattern::OrRaise && noun.len() > 1 && labels::is_any(noun[0], &["validate", "check"]) {
            noun = &noun[1..];
        }
        // `get_loan_or_raise` is a query, and `NewServer` is how Go spells a constructor.
        let is_other = pattern == Pattern::OrRaise && labels::is_any(noun[0], &["get", "find", "load", "fetch"])
            || text.starts_with("New")
            || !text.contains(char::is_lowercase);
        let noun = noun.iter().map(|&word| word.to_owned()).collect();
        (!is_other).then(|| Self { text: text.to_owned(), pattern, noun, uses: Vec::new() })
    }

    pub fn noun(&self) -> String {
        self.noun.concat().to_lowercase()
    }

    pub fn is_defined(&self) -> bool {
        self.uses.iter().any(|it| it.is_definition)
    }

    pub fn chunks(&self) -> impl Iterator<Item = usize> {
        self.uses.chunk_by(|one, other| one.chunk == other.chunk).map(|uses| uses[0].chunk)
    }

    /// The name in another pattern, in its own letter style.
    pub fn renamed(&self, pattern: Pattern) -> String {
        let bare = self.text.trim_start_matches('_');
        let words = pattern.around(self.noun.iter().map(String::as_str));
        let recased = |(index, word): (usize, &str)| match index > 0 || bare.starts_with(char::is_uppercase) {
            true => word[..1].to_ascii_uppercase() + &word[1..],
            false => word[..1].to_ascii_lowercase() + &word[1..],
        };
        let name: String = match bare.contains('_') {
            true => words.collect::<Vec<_>>().join("_"),
            false => words.enumerate().map(recased).collect(),
        };
        format!("{}{name}", &self.text[..self.text.len() - bare.len()])
    }
}

/// The words of a name in snake or camel case.
fn parts(name: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for mut rest in name.split('_').filter(|part| !part.is_empty()) {
        let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        while let Some(at) = rest.as_bytes().windows(2).position(is_hump) {
            parts.push(&rest[..=at]);
            rest = &rest[at + 1..];
        }
        parts.push(rest);
    }
    parts
}

/// Sorted by their text.
pub struct Names(pub Vec<Name>);

pub fn used(context: &Context) -> Arc<Names> {
    context.cached(|context| {
        let mut names = BTreeMap::new();
        let plan = super::plan(context);
        plan.chunks.iter().enumerate().for_each(|(index, chunk)| collect(index, chunk, &mut names));
        Names(names.into_values().flatten().collect())
    })
}

fn collect<'a>(index: usize, chunk: &'a Chunk, names: &mut BTreeMap<&'a str, Option<Name>>) {
    for line in chunk.document.lines(chunk.document.body()) {
        let is_code = line.kind == LineKind::Code;
        // A decision may name what it decided against.
        let is_prose = || line.text.contains('`') && !chunk.decision_sections.iter().any(|it| it.contains(line.number));
        if !is_code && !is_prose() || !line.text.contains('(') && !line.text.contains("def ") {
            continue;
        }
        for (at, word) in identifiers(line.text).filter(|(_, word)| may_fit(word)) {
            let (before, after) = (&line.text[..at], &line.text[at + word.len()..]);
            let is_definition = is_code && is_definition(before, after);
            let is_call = after.trim_start_matches(['!', '?']).starts_with('(')
                && !["class ", "new ", "struct "].iter().any(|word| before.ends_with(word));
            if (is_definition || is_call)
                && let Some(name) = names.entry(word).or_insert_with(|| Name::read(word))
            {
                name.uses.push(Use { chunk: index, line: line.number, is_definition });
            }
        }
    }
}

/// Each with its offset. One that has letters outside ASCII is left out whole.
pub fn identifiers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let mut end = 0;
    let runs = text.as_bytes().chunk_by(move |&one, &other| is_part(one) == is_part(other));
    runs.filter_map(move |run| {
        let at = end;
        end = at + run.len();
        let is_whole = || !text[..at].ends_with(char::is_alphabetic) && !text[end..].starts_with(char::is_alphabetic);
        (is_part(run[0]) && is_whole()).then(|| (at, &text[at..end]))
    })
}

fn may_fit(word: &str) -> bool {
    let mut starts = PATTERNS.iter().filter_map(|(_, _, before, _)| before.first());
    word.len() > 4
        && (word.ends_with("aise") || starts.any(|it| labels::after(word.trim_start_matches('_'), it).is_some()))
}

fn is_definition(before: &str, after: &str) -> bool {
    let previous = before.trim_end_matches("self.").split_whitespace().next_back().unwrap_or_default();
    let opens_body = after.starts_with('(') && after.trim_end().ends_with('{') && !after.contains("=>");
    match previous {
        "def" | "defp" | "fn" | "func" | "function" | "fun" => true,
        "const" | "let" => {
            after.starts_with(" = ")
                && after.contains("=>")
                && !after.contains(" = use")
                && after[3..].trim_start_matches("async ").starts_with('(')
        }
        "" => opens_body && after.contains(')'),
        _ => {
            let starts = ["func (", "public ", "private ", "protected ", "internal ", "static ", "async "];
            // C# opens the body on the next line, or with an arrow; a field's value is no definition.
            let is_header =
                after.starts_with('(') && !before.contains(['=', '{']) && (opens_body || !before.contains('('));
            is_header
                && before.ends_with(' ')
                && !labels::is_any(previous, &["new", "with", "in"])
                && starts.iter().any(|start| before.trim_start().starts_with(start))
        }
    }
}

/// A pattern that prose writes with a wildcard: `ensure_*`, `create_[entity]`, `*_or_raise`.
pub struct Mention {
    /// Up to the wildcard, as written.
    pub stem: String,
    /// `None` for one of no known family.
    pub pattern: Option<Pattern>,
    pub line: usize,
}

/// The patterns that these lines choose; those after "not" or "instead of" in their clause are rejected ones.
pub fn chosen(document: &Document, lines: Lines) -> Vec<Mention> {
    static REJECTIONS: Words = Words::named("name-rejections");
    let mut mentions = Vec::new();
    for line in document.prose(lines).filter(|line| line.text.contains(['_', '`'])) {
        let clauses = line.text.split("; ");
        let words = clauses.flat_map(|clause| {
            let kept = identifiers(clause).take_while(|(_, word)| !labels::is_any(word, &REJECTIONS));
            kept.map(move |(at, word)| (&clause[..at], word, &clause[at + word.len()..]))
        });
        for (before, word, after) in words {
            let is_open = word.ends_with('_') && !word.starts_with('_') || before.ends_with('`');
            let sample = match () {
                () if is_open && after.starts_with(['*', '[', '<', '{']) => format!("{word}_x"),
                () if word.ends_with('_') && before.ends_with('`') && after.starts_with('`') => format!("{word}x"),
                () if word.starts_with('_') && before.ends_with(['*', ']', '>', '}']) => format!("x{word}"),
                () => continue,
            };
            let pattern = Name::read(&sample).filter(|name| name.noun() == "x").map(|name| name.pattern);
            if pattern.is_some() || word.ends_with('_') && after.starts_with('*') {
                mentions.push(Mention { stem: word.to_owned(), pattern, line: line.number });
            }
        }
    }
    mentions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renamed_name_keeps_its_style() {
        let cases = [
            ("_assert_paid_up", Pattern::Ensure, "_ensure_paid_up"),
            ("makeURLSigner", Pattern::Create, "createURLSigner"),
            ("CheckISBN", Pattern::IsValid, "IsValidISBN"),
            ("validate_member_or_raise", Pattern::Ensure, "ensure_member"),
            ("requireMember", Pattern::OrRaise, "memberOrRaise"),
        ];
        for (old, pattern, new) in cases {
            assert_eq!(Name::read(old).unwrap().renamed(pattern), new);
        }
        for other in ["checkout", "create_", "NewServer", "get_loan_or_raise", "BUILD_DIR", "newest_first"] {
            assert!(Name::read(other).is_none(), "{other}");
        }
    }

    #[test]
    fn prose_chooses_the_patterns_that_it_does_not_reject() {
        let text =
            "- Guards: `ensure_[condition]`, never `assert_*`\n- `make*` and `*_or_raise`\n- `fetch_*`, **check**\n";
        let document = Document::new("a.md".into(), text.into());
        let read: Vec<_> = chosen(&document, document.body()).iter().map(|it| it.pattern).collect();
        assert_eq!(read, [Some(Pattern::Ensure), Some(Pattern::Make), Some(Pattern::OrRaise), None]);
        let document = Document::new("a.md".into(), "Do not use `assert_*` vs. `require_*`; use `ensure_*`".into());
        assert_eq!(chosen(&document, document.body()).iter().map(|it| &*it.stem).collect::<Vec<_>>(), ["ensure_"]);
    }
}
