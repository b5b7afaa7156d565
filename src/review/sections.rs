//! Ties findings to the text: stamps a new one with its section, and finds a stored one's place again.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError},
};

use foldhash::HashMap;
use regex::Regex;

use super::{
    Anchor, Finding, Origin, StoredFinding,
    texts::{ProgressFilter, SectionHash, Texts},
};
use crate::text::{Document, FilePath, Heading, Lines, Place, blocks, hash, safe, words};

type Lookup = Box<dyn Fn(&str) -> Option<Arc<Document>> + Send + Sync>;

pub struct Sections {
    main: FilePath,
    section_hash: SectionHash,
    lookup: Lookup,
    progress: ProgressFilter,
    files: Mutex<HashMap<FilePath, Option<Arc<Indexed>>>>,
}

/// A document with what makes thousands of look-ups in it cheap.
struct Indexed {
    document: Arc<Document>,
    /// The same without its progress.
    hashed: Arc<Document>,
    section_hash: SectionHash,
    /// The sections by their hashes, made only where a heading repeats.
    by_hash: OnceLock<HashMap<String, Lines>>,
    hashes: Mutex<HashMap<Lines, String>>,
    /// The headings under each of their [`names`].
    titles: OnceLock<BTreeMap<String, Vec<usize>>>,
    /// The headings by their titles [`without_number`]; `None` where several have one.
    by_words: OnceLock<HashMap<String, Option<usize>>>,
    /// The body after [`squeeze`], and where each of its lines starts in that.
    squeezed: OnceLock<(Vec<u8>, Vec<usize>)>,
}

impl Sections {
    pub fn new(
        main: FilePath,
        section_hash: SectionHash,
        lookup: impl Fn(&str) -> Option<Arc<Document>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            main,
            section_hash,
            lookup: Box::new(lookup),
            progress: ProgressFilter::default(),
            files: Mutex::default(),
        }
    }

    pub fn without(self, progress: ProgressFilter) -> Self {
        Self { progress, ..self }
    }

    /// Of these documents alone.
    pub fn of_texts(main: FilePath, texts: Texts) -> Self {
        let progress = texts.progress();
        Self::new(main, texts.section_hash(), move |path| texts.documents.iter().find(|it| *it.path == *path).cloned())
            .without(progress)
    }

    fn file(&self, path: &FilePath) -> Option<Arc<Indexed>> {
        let index = |document| {
            Arc::new(Indexed {
                hashed: self.progress.apply(&document),
                document,
                section_hash: self.section_hash,
                by_hash: OnceLock::new(),
                hashes: Mutex::default(),
                titles: OnceLock::new(),
                by_words: OnceLock::new(),
                squeezed: OnceLock::new(),
            })
        };
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.entry(path.clone()).or_insert_with(|| (self.lookup)(path).map(index)).clone()
    }

    /// Puts a new finding at a place.
    pub fn stamp(&self, finding: &mut Finding, place: Place) {
        if let Some(file) = self.file(&place.path) {
            let heading = file.document.section_at(place.line());
            finding.stored.section = heading.map(|heading| heading.title.clone());
            finding.stored.section_hash = Some(file.hash(file.extent(heading)));
        }
        finding.anchor = Anchor { hash: finding.section_hash.clone(), ..Anchor::default() };
        finding.stored.fragment = (finding.stored.fragment.take())
            .map(|quote| {
                safe::shorten(&quote.split_whitespace().collect::<Vec<_>>().join(" "), StoredFinding::FRAGMENT_LENGTH)
            })
            .filter(|quote| !quote.is_empty());
        if let Some(file) = self.file(&place.path).filter(|_| finding.origin() == Origin::Person) {
            finding.stored.span = file.span_of(place.lines, finding.fragment.as_deref());
        }
        finding.stored.file = (place.path != self.main).then(|| place.path.clone());
        finding.place = Some(place);
    }

    /// Finds a stored finding in today's text, and notes whether its section is still the same.
    pub fn locate(&self, finding: &mut Finding) {
        let stored = finding.stored.section_hash.as_deref().map(|hash| hash.get(..16).unwrap_or(hash));
        let Some(file) = self.file(finding.file.as_ref().unwrap_or(&self.main)) else {
            (finding.place, finding.anchor) =
                (None, Anchor { hash: None, changed: stored.is_some(), quote_is_gone: true });
            return;
        };
        let quote = finding.stored.fragment.as_deref();
        let mut section = file.section(finding.section.as_deref(), stored, quote);
        if stored.is_some_and(|stored| !section.is_some_and(|section| file.has_hash(section, stored)))
            && let Some(heading) = finding.section.as_deref().and_then(|title| file.renumbered(title, section, quote))
        {
            section = Some(file.extent(Some(heading)));
            if finding.origin() != Origin::Foreign {
                finding.stored.section = Some(heading.title.clone());
            }
        }
        let in_section = section.zip(quote).and_then(|(section, quote)| file.find(quote, section));
        let quoted = in_section.or_else(|| file.find(quote?, file.document.body()));
        let start = section.map(|section| Lines::one(section.first));
        let quote_is_gone = quote.is_some() && quoted.is_none();
        let changed = stored.is_some_and(|stored| !section.is_some_and(|section| file.has_hash(section, stored)));
        let selected = section.zip(finding.span).map(|(section, span)| file.lines_of(span, section));
        let selected = selected.filter(|&lines| !changed || quote.is_some_and(|it| file.find(it, lines).is_some()));
        let quote_is_gone = quote_is_gone && selected.is_none();
        finding.stored.span = finding.span.filter(|_| selected.is_some());
        // An author answers a comment by changing its line, and the comment should stay beside that line.
        let reworded = || {
            let quote = finding.fragment.as_deref().filter(|_| quote_is_gone && finding.origin() == Origin::Person)?;
            blocks::find_reworded(&file.document, quote, section?)
        };
        finding.place =
            selected.or(in_section).or_else(reworded).or(start).or(quoted).map(|lines| file.document.span(lines));
        finding.anchor = Anchor { hash: section.map(|section| file.hash(section)), changed, quote_is_gone };
    }

    /// Where a file has this text, whatever its line breaks and emphasis.
    pub fn find_quote(&self, path: &FilePath, quote: &str) -> Option<Place> {
        let file = self.file(path)?;
        Some(file.document.span(file.find(quote, file.document.body())?))
    }
}

impl Indexed {
    /// A title's section is the whole document, which any edit would change, so only its own text counts.
    fn extent(&self, heading: Option<&Heading>) -> Lines {
        match heading {
            Some(heading) if heading.level > 1 => heading.lines,
            _ => self.document.passage_at(heading.map_or(0, Heading::line)),
        }
    }

    /// Where these lines stand in their section; `None` if the quote finds just them.
    fn span_of(&self, lines: Lines, quote: Option<&str>) -> Option<Lines> {
        let section = self.extent(self.document.section_at(lines.first));
        let within = |line: usize| (line + 1).saturating_sub(section.first).max(1);
        let quoted = quote.and_then(|quote| self.find(quote, section));
        (quoted != Some(lines)).then(|| Lines::new(within(lines.first), within(lines.last)))
    }

    /// The other way round.
    fn lines_of(&self, span: Lines, section: Lines) -> Lines {
        let in_file = |line: usize| (section.first + line - 1).min(self.document.line_count());
        Lines::new(in_file(span.first), in_file(span.last))
    }

    fn hash(&self, lines: Lines) -> String {
        let mut hashes = self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        hashes.entry(lines).or_insert_with(|| (self.section_hash)(self.hashed.slice(lines))).clone()
    }

    /// Other tools hash the lines as they stand, with or without the heading. The first release hashed progress too.
    fn has_hash(&self, section: Lines, stored: &str) -> bool {
        let exact = |first| hash::of_lines(self.document.slice(Lines::new(first, section.last)).split('\n'));
        let with_progress = || (self.section_hash)(self.document.slice(section));
        self.hash(section) == stored
            || [exact(section.first), exact(section.first + 1), with_progress()].contains(&stored.into())
    }

    fn section(&self, title: Option<&str>, stored: Option<&str>, quote: Option<&str>) -> Option<Lines> {
        let Some(title) = title else { return stored.map(|_| self.extent(None)) };
        let headings = self.document.headings();
        let titles = self.titles.get_or_init(|| {
            let mut titles: BTreeMap<String, Vec<usize>> = BTreeMap::new();
            for (index, heading) in headings.iter().enumerate() {
                names(&heading.title).for_each(|name| titles.entry(name).or_default().push(index));
            }
            titles
        });
        let by_start = |part: &str| {
            let start = Some(tidy(part)).filter(|start| start.len() >= 4)?;
            let candidates = titles.range(start.clone()..).take_while(|(name, _)| name.starts_with(&start));
            let starting = candidates.filter(|(name, _)| words::find_word(name, &start) == Some(0));
            starting.map(|(_, found)| found).min_by_key(|found| found[0])
        };
        let mut parts = std::iter::once(title).chain(title.split(" / ").filter(|part| *part != title));
        let found = parts.find_map(|part| names(part).find_map(|name| titles.get(&name)).or_else(|| by_start(part)))?;
        // Headings such as "Step 1" repeat.
        let extent = |&index: &usize| self.extent(Some(&headings[index]));
        if let [only] = &found[..] {
            return Some(extent(only));
        }
        let by_hash = self.by_hash.get_or_init(|| {
            let all = headings.iter().rev().map(|heading| self.extent(Some(heading)));
            all.map(|lines| (self.hash(lines), lines)).collect()
        });
        let unchanged = stored.and_then(|stored| by_hash.get(stored).copied());
        let by_quote = || {
            let first = self.find(quote?, Lines::new(extent(&found[0]).first, self.document.line_count()))?.first;
            let from_there = &found[found.partition_point(|index| extent(index).last < first)..];
            from_there.iter().map(extent).find(|&lines| self.find(quote.unwrap_or_default(), lines).is_some())
        };
        unchanged.or_else(by_quote).or_else(|| found.first().map(extent))
    }

    /// The heading that a section has now, if `by_name` has only taken over its number.
    fn renumbered(&self, title: &str, by_name: Option<Lines>, quote: Option<&str>) -> Option<&Heading> {
        let (words, named) = (without_number(title), by_name.and_then(|lines| self.document.section_at(lines.first)));
        if !words.is_empty() && named.is_some_and(|named| without_number(&named.title) == words) {
            return None;
        }
        let by_words = self.by_words.get_or_init(|| {
            let mut by_words = HashMap::default();
            for (index, heading) in self.document.headings().iter().enumerate() {
                by_words.entry(without_number(&heading.title)).and_modify(|only| *only = None).or_insert(Some(index));
            }
            by_words
        });
        let same_words = by_words.get(&words).copied().flatten().filter(|_| !words.is_empty());
        same_words.map(|index| &self.document.headings()[index]).or_else(|| {
            let (quote, body) = (quote?, self.document.body());
            let has_stayed = by_name.is_some_and(|section| self.find(quote, section).is_some());
            let quoted = self.find(quote, body).filter(|_| !has_stayed)?;
            // A quote that many tasks have says nothing about which is meant.
            let is_only = self.find(quote, Lines::new(quoted.last + 1, body.last)).is_none();
            self.document.section_at(quoted.first).filter(|_| is_only)
        })
    }

    fn find(&self, quote: &str, within: Lines) -> Option<Lines> {
        let (text, starts) = self.squeezed.get_or_init(|| {
            let (mut text, mut starts) = (Vec::with_capacity(self.document.text().len()), vec![0]);
            for number in 1..=self.document.line_count() {
                squeeze(self.document.line(number), &mut text);
                starts.push(text.len());
            }
            (text, starts)
        });
        let (written, mut quote) = (quote.trim_end_matches('…').trim_end_matches("..."), Vec::new());
        squeeze(written, &mut quote);
        let (from, to) = (*starts.get(within.first.checked_sub(1)?)?, *starts.get(within.last)?);
        let at = from + memchr::memmem::find(text.get(from..to)?, &quote)?;
        let line_of = |offset| starts.partition_point(|&start| start <= offset);
        (!quote.is_empty()).then(|| Lines::new(line_of(at), line_of(at + quote.len() - 1)))
    }
}

fn squeeze(text: &str, into: &mut Vec<u8>) {
    let stays = |c: char| c > ' ' && !c.is_whitespace() && !matches!(c, '*' | '`');
    if !text.is_ascii() {
        return text.split(|c| !stays(c)).for_each(|word| into.extend(word.as_bytes()));
    }
    // Every byte is written and only those that stay are counted, as a branch on each would be mispredicted.
    let mut end = into.len();
    into.resize(end + text.len(), 0);
    for byte in text.bytes() {
        into[end] = byte;
        end += usize::from((byte > b' ') & (byte != b'*') & (byte != b'`'));
    }
    into.truncate(end);
}

fn tidy(title: &str) -> String {
    words::fold(&words::plain(title.trim_start_matches(['#', '§', ' '])))
}

/// What a heading goes by: its tidied title, and its leading id (`task 5`, `4.1`).
fn names(title: &str) -> impl Iterator<Item = String> + use<> {
    let title = tidy(title);
    let words: Vec<&str> = title.split([' ', ':', ',']).filter(|word| !word.is_empty()).take(2).collect();
    let numbered = words.iter().position(|word| word.contains(|c: char| c.is_ascii_digit()));
    let id = numbered.map(|last| words[..=last].join(" ").trim_end_matches(['.', ')']).to_owned());
    let id = id.filter(|id| *id != title);
    std::iter::once(title).chain(id)
}

/// `add guard` of `Task 5: Add guard`.
pub fn without_number(title: &str) -> String {
    static NUMBER: LazyLock<Regex> = pattern!(r"^(?:\S+ )?\S*\d\S*\W*");
    NUMBER.replace(&tidy(title), "").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str =
        "# Plan\n## Task 5: Add `guard`\nOne\n**two** three\n## Task 50: Other\n## 4.1 Limits and costs\n";

    fn located(section: &str, fragment: Option<&str>) -> Option<usize> {
        let document = Arc::new(Document::new("a.md".into(), TEXT.into()));
        let mut finding = Finding::from(crate::review::StoredFinding {
            section: Some(section.into()),
            fragment: fragment.map(Into::into),
            ..Default::default()
        });
        Sections::new("a.md".into(), hash::of, move |_| Some(document.clone())).locate(&mut finding);
        finding.place.map(|place| place.line())
    }

    #[test]
    fn a_section_resolves_however_it_was_written() {
        for section in ["Task 5: Add `guard`", "## task 5: add guard", "Task 5", "Task 5, Step 2", "Nothing / Task 5"] {
            assert_eq!(located(section, None), Some(2), "{section}");
        }
        assert_eq!((located("§4.1", None), located("4.1 Limits", None)), (Some(6), Some(6)));
        assert_eq!(located("Rollout", None), None);
    }

    #[test]
    fn a_comment_follows_its_line_when_that_is_reworded() {
        let line_in = |text: &str| {
            let document = Arc::new(Document::new("a.md".into(), text.into()));
            let mut finding = Finding::from(StoredFinding {
                key: crate::review::FindingKey::as_stored("person/1".into()),
                section: Some("Task 1".into()),
                fragment: Some("Run the installer with the default version".into()),
                ..Default::default()
            });
            Sections::new("a.md".into(), hash::of, move |_| Some(document.clone())).locate(&mut finding);
            assert!(finding.anchor.quote_is_gone);
            finding.place.unwrap().line()
        };
        let reworded = "Run the installer with version 3\n";
        assert_eq!(line_in(&format!("## Task 1\nMake a folder\n{reworded}")), 3);
        assert_eq!(line_in(&format!("## Task 1\n{reworded}{reworded}")), 1);
        assert_eq!(line_in(&format!("## Task 1\nRun the tests\n## Task 2\n{reworded}")), 1);
    }

    #[test]
    fn a_quote_narrows_it_to_the_line() {
        assert_eq!(located("Task 5", Some("two three")), Some(4));
        assert_eq!(located("Gone", Some("One two…")), Some(3));
    }
}
