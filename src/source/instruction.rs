//! What the prose above a block says to do with it.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    read::paths,
    text::{Lines, Words, words},
};

pub static ADDS: Words = Words::named("edit-adds");
pub static AT_END: Words = Words::named("edit-at-end");
pub static AT_TOP: Words = Words::named("edit-at-top");
pub static CALL: Words = Words::named("edit-call");
pub static END_OF_FILE: Words = Words::named("edit-end-of-file");
pub static IMPORTS: Words = Words::named("edit-imports");
pub static LAST: Words = Words::named("edit-last");
pub static THROUGH: Words = Words::named("edit-through");
static WITHIN: Words = Words::named("edit-within");
pub static CHANGES: Words = Words::named("edit-changes");
pub static CREATES: Words = Words::named("edit-creates");
pub static NEW_FORM: Words = Words::named("edit-new-form");
pub static NOT_AN_EDIT: Words = Words::named("not-an-edit");
pub static OLD_FORM: Words = Words::named("edit-old-form");
pub static REMOVES: Words = Words::named("edit-removes");
pub static REPLACES: Words = Words::named("edit-replaces");
pub static WHOLE_FILE: Words = Words::named("edit-whole-file");
static AFTER: Words = Words::named("edit-after");
static BEFORE: Words = Words::named("edit-before");
static AFTER_BEHIND: Words = Words::named("edit-after-behind");
static BEFORE_BEHIND: Words = Words::named("edit-before-behind");
static REFERENCES: Words = Words::named("path-references");

static LINE_NUMBERS: LazyLock<Regex> = pattern!(
    r"(?:\b(?:[Ll]ines?|строк[аиуе]?) ~?|行 ?|\bL|\.[a-z]{1,6}:)([0-9]{1,6})(?: ?(?:-|–|to|through) ?L?([0-9]{1,6}))?|([0-9]{1,6})(?:[-–~〜]([0-9]{1,6}))? ?(?:行|번째 줄|행)"
);

/// A name of code that is written without backticks: `is_dm`, `LoanBook`, `lend()`.
static BARE_NAME: LazyLock<Regex> = pattern!(
    r"(?-u)(?:[A-Za-z_][A-Za-z0-9_]*(?:::|\.))?(?:[A-Za-z_][A-Za-z0-9_]*\(\)|[A-Za-z0-9_]*(?:[A-Za-z]_[A-Za-z]|[a-z][A-Z])[A-Za-z0-9_]*)"
);

/// How far from its "after" or "before" an anchor may stand, in bytes.
const REACH: usize = 48;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

#[derive(Debug, Clone, Default)]
pub struct Instruction {
    /// On one line.
    pub text: String,
    /// In lower case and with its code blanked out. Its offsets are those of `text`.
    prose: String,
}

/// Where a phrase stands in prose that is in lower case. Scripts that join their particles to words have no edges.
pub fn position(prose: &str, phrase: &str) -> Option<usize> {
    if phrase.starts_with(|c: char| c >= '\u{2000}') {
        words::find(prose, phrase)
    } else {
        words::find_word(prose, phrase)
    }
}

impl Instruction {
    pub fn new(text: String) -> Self {
        let lower = |c: char| {
            Some(crate::text::lexicon::lower(c)).filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c)
        };
        Self { prose: words::without_code(&text).chars().map(lower).collect(), text }
    }

    pub fn says(&self, phrases: &Words) -> bool {
        phrases.iter().any(|phrase| position(&self.prose, phrase).is_some())
    }

    pub fn starts_with(&self, phrases: &Words) -> bool {
        let start = self.prose.trim_start_matches(|c: char| !c.is_alphabetic());
        phrases.iter().any(|phrase| position(start, phrase) == Some(0))
    }

    pub fn word_count(&self) -> usize {
        self.prose.split_whitespace().count()
    }

    /// It puts something in, and says nothing of taking anything out.
    pub fn only_adds(&self) -> bool {
        self.says(&ADDS) && !self.says(&REPLACES) && !self.says(&REMOVES)
    }

    pub fn last_sentence(&self) -> Self {
        let prose = self.prose.trim_end_matches([' ', '.', ':', '*', '。', '：']);
        let start = [". ", "。"].iter().filter_map(|stop| Some(prose.rfind(stop)? + stop.len())).max();
        Self::new(self.text[start.unwrap_or(0)..].to_owned())
    }

    /// A label of one word, without the remark that follows it: `After — shorter, and with the new names:`.
    pub fn without_remark(&self) -> Self {
        let label = Self::new(words::before_remark(&self.text).to_owned());
        if label.word_count() == 1 { label } else { self.clone() }
    }

    /// What it sets in backticks or quotation marks, but no paths; each with where it starts.
    pub fn quotes(&self) -> Vec<(usize, &str)> {
        let code = words::code_spans(&self.text).map(|span| (span.as_ptr().addr() - self.text.as_ptr().addr(), span));
        let marks: Vec<usize> = self.prose.match_indices('"').map(|(at, _)| at).collect();
        let quoted = marks.chunks_exact(2).map(|pair| (pair[0] + 1, &self.text[pair[0] + 1..pair[1]]));
        let is_file = |span: &str| paths::is_path(paths::bare(span)) && paths::has_extension(paths::bare(span));
        let mut quotes: Vec<_> =
            code.chain(quoted).filter(|(_, span)| !is_file(span) && !span.trim().is_empty()).collect();
        quotes.sort_unstable();
        quotes
    }

    /// Its quotes, and the names of code that it writes bare; each with where it starts.
    fn names(&self) -> Vec<(usize, &str)> {
        let (mut names, prose) = (self.quotes(), words::without_code(&self.text));
        let is_in_path = |name: &regex::Match| {
            let rest = &prose[name.end()..];
            prose[..name.start()].ends_with(['/', '"'])
                || rest.starts_with('/')
                || rest.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphabetic))
        };
        let bare = BARE_NAME.find_iter(&prose).filter(|name| !is_in_path(name));
        names.extend(bare.map(|name| (name.start(), &self.text[name.range()])));
        names
    }

    /// The names that the block is not said to follow or precede.
    pub fn names_without_side(&self) -> Vec<&str> {
        let has_no_side = |&(at, name): &(usize, &str)| self.side_of(at, at + name.len()).is_none();
        self.names().into_iter().filter(has_no_side).map(|(_, name)| name).collect()
    }

    /// The quotes after one of the verbs. In languages that put the verb last, the last quote before it.
    pub fn objects_of(&self, verbs: &Words) -> Vec<(usize, &str)> {
        let verb = verbs.iter().filter_map(|verb| position(&self.prose, verb)).min().unwrap_or(0);
        let (before, after): (Vec<_>, Vec<_>) = self.quotes().into_iter().partition(|(at, _)| *at < verb);
        let is_verb_last = after.is_empty() && self.prose[verb..].starts_with(|c: char| c >= '\u{2000}');
        if is_verb_last { before.last().copied().into_iter().collect() } else { after }
    }

    /// The paths that it names as its subject, and not for comparison.
    pub fn paths(&self) -> Vec<String> {
        let is_subject = |mention: &paths::Mention| {
            let before = self.prose.get(..mention.from).unwrap_or_default().trim_end();
            !REFERENCES
                .iter()
                .any(|word| before.strip_suffix(word).is_some_and(|rest| !rest.ends_with(char::is_alphabetic)))
                || self.says(&REMOVES)
        };
        paths::in_prose(&self.text).into_iter().filter(is_subject).map(|mention| mention.path).collect()
    }

    /// Each "after" and "before", with where it ends.
    fn sides(&self) -> Vec<(usize, Side)> {
        let mut sides = Vec::new();
        for (phrases, side) in [(&AFTER, Side::After), (&BEFORE, Side::Before)] {
            sides.extend(
                phrases.iter().filter_map(|phrase| Some((position(&self.prose, phrase)? + phrase.len(), side))),
            );
        }
        sides.sort_by_key(|(at, _)| *at);
        sides
    }

    /// What follows each "after" and "before", to the end of its clause.
    pub fn descriptions(&self) -> Vec<(Side, &str)> {
        let clause = |(at, side): (usize, Side)| {
            let ends = [",", ";", ":", ")", "(", ". ", " and ", " in ", " with "]
                .iter()
                .filter_map(|end| self.prose[at..].find(end));
            (side, self.text[at..ends.min().map_or(self.text.len(), |length| at + length)].trim_end_matches('.'))
        };
        self.sides().into_iter().map(clause).collect()
    }

    /// The first side that it names, whatever of.
    pub fn side(&self) -> Option<Side> {
        let behind = [(&AFTER_BEHIND, Side::After), (&BEFORE_BEHIND, Side::Before)];
        self.sides()
            .first()
            .map(|(_, side)| *side)
            .or_else(|| behind.iter().find(|(it, _)| self.says(it)).map(|it| it.1))
    }

    /// The side of whatever stands in this stretch of the text.
    fn side_of(&self, start: usize, end: usize) -> Option<Side> {
        let is_close = |&&(at, _): &&(usize, Side)| {
            at <= start
                && start - at <= REACH
                && !self.prose[at..start].contains([',', ';', ':'])
                && !self.prose[at..start].contains(". ")
                && WITHIN.iter().all(|word| position(&self.prose[at..start], word).is_none())
        };
        let behind = &self.text[end..self.text.floor_char_boundary(end + REACH / 2)];
        let behind = behind.trim_start_matches('`').split(['`', '，', '。', '（', '、']).next().unwrap_or_default();
        let postposition = [(&AFTER_BEHIND, Side::After), (&BEFORE_BEHIND, Side::Before)]
            .into_iter()
            .find(|(phrases, _)| phrases.iter().any(|phrase| behind.contains(phrase)));
        self.sides().iter().rfind(is_close).map(|(_, side)| *side).or(postposition.map(|(_, side)| side))
    }

    /// The quotes that the block is said to follow or precede.
    pub fn anchors(&self) -> Vec<(Side, &str)> {
        self.names().into_iter().filter_map(|(at, quote)| Some((self.side_of(at, at + quote.len())?, quote))).collect()
    }

    /// The first line or range of lines that it names, and on which side of that the block goes.
    pub fn line_numbers(&self) -> Option<(Lines, Option<Side>)> {
        let found = LINE_NUMBERS.captures(&self.text)?;
        let number = |one: usize, other: usize| found.get(one).or(found.get(other))?.as_str().parse::<usize>().ok();
        let (first, whole) = (number(1, 3)?, found.get(0)?);
        Some((Lines::new(first, number(2, 4).unwrap_or(first).max(first)), self.side_of(whole.start(), whole.end())))
    }
}

/// The lines after a path, as in `a.rs:12-34`, `a.rs#L12` and `` `a.rs` (lines 12-34) ``.
pub fn lines_after(text: &str, path: &str) -> Option<Lines> {
    let rest = &text[words::find(text, path)? + path.len()..];
    let rest = rest.strip_prefix([':', '#']).or_else(|| {
        let aside = rest.trim_start_matches(['`', ' ', '(', ',']);
        aside.strip_prefix("lines ").or_else(|| aside.strip_prefix("line "))
    })?;
    let number = |text: &str| {
        let digits = text.trim_start_matches(['L', '~']);
        digits[..digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len())].parse::<usize>().ok()
    };
    let first = number(rest)?;
    let last = rest
        .trim_start_matches(|c: char| c.is_ascii_digit() || "L~".contains(c))
        .strip_prefix(['-', '–'])
        .and_then(number);
    Some(Lines::new(first, last.unwrap_or(first).max(first)))
}
