//! One file's text, with its lines, outline, frontmatter and hashes worked out when first asked for.

use std::{ops::Range, sync::OnceLock};

use memchr::memmem::Finder;

use super::{
    Fence, FilePath, Heading, Line, LineKind, Lines, Phrases, Place,
    encoding::Encoding,
    hash, lexicon,
    line_index::{LineIndex, LinedText},
    outline::{Outline, outside_fences},
    words,
    written::Written,
    yaml::{self, Node, YamlError},
};

#[derive(Debug)]
pub struct Document {
    pub path: FilePath,
    pub encoding: Encoding,
    /// Why the file could not be read; the text is then empty. Only a format that tolerates this ever sees it.
    pub unreadable: Option<String>,
    text: String,
    /// The byte range of the YAML between the two `---` lines, and where the body starts.
    frontmatter: Option<(Range<usize>, usize)>,
    index: OnceLock<LineIndex>,
    outline: OnceLock<Outline>,
    yaml: OnceLock<Result<Node, YamlError>>,
    body_hash: OnceLock<String>,
    content_hashes: OnceLock<ContentHashes>,
}

#[derive(Debug)]
struct ContentHashes {
    own: String,
    /// Those that it would have with no blank line at the top, or with one.
    reformatted: Vec<String>,
}

impl Document {
    /// `text` is plain: no BOM, and LF line endings.
    pub fn new(path: FilePath, text: String) -> Self {
        Self {
            frontmatter: is_prose(&path).then(|| find_frontmatter(&text)).flatten(),
            path,
            encoding: Encoding::default(),
            unreadable: None,
            text,
            index: OnceLock::new(),
            outline: OnceLock::new(),
            yaml: OnceLock::new(),
            body_hash: OnceLock::new(),
            content_hashes: OnceLock::new(),
        }
    }

    /// The whole file, frontmatter included.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn body_text(&self) -> &str {
        &self.text[self.frontmatter.as_ref().map_or(0, |(_, body)| *body)..]
    }

    pub fn frontmatter_text(&self) -> Option<&str> {
        self.frontmatter.as_ref().map(|(yaml, _)| &self.text[yaml.clone()])
    }

    /// Whether it starts with TOML between two lines of `+++`, as Hugo and Zola want it.
    pub fn has_toml_frontmatter(&self) -> bool {
        let mut lines = self.text.lines().map(str::trim_end);
        lines.next() == Some("+++") && lines.any(|line| line == "+++")
    }

    /// The frontmatter as a map, which is empty if there is none.
    pub fn frontmatter(&self) -> Result<&Node, &YamlError> {
        let read = || match self.frontmatter_text() {
            Some(text) => yaml::read_map(text, 2),
            None if self.text.starts_with("<<<<<<<") => Err(YamlError::MergeConflict(1)),
            None if opens_frontmatter(&self.text) => Err(YamlError::Unclosed),
            None => Ok(Node::Map(Vec::new())),
        };
        self.yaml.get_or_init(read).as_ref()
    }

    fn lined(&self) -> LinedText<'_> {
        self.index.get_or_init(|| LineIndex::of(&self.text)).over(&self.text)
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| match is_prose(&self.path) {
            true => Outline::of_markdown(self.lined(), self.body()),
            false => Outline::of_code(self.line_count()),
        })
    }

    pub fn line_count(&self) -> usize {
        self.lined().count()
    }

    /// The lines after the frontmatter.
    pub fn body(&self) -> Lines {
        let hidden = &self.text.as_bytes()[..self.text.len() - self.body_text().len()];
        let hidden = hidden.split_last().map_or(0, |(_, rest)| memchr::memchr_iter(b'\n', rest).count() + 1);
        Lines::new(hidden + 1, self.line_count())
    }

    /// A line counted from 1, with non-breaking spaces made plain; empty past the end.
    pub fn line(&self, number: usize) -> &str {
        self.slice(Lines::one(number))
    }

    /// These lines as one string, without the last line break.
    pub fn slice(&self, lines: Lines) -> &str {
        self.lined().slice(lines)
    }

    pub fn kind(&self, number: usize) -> LineKind {
        self.outline().kinds.get(number.wrapping_sub(1)).copied().unwrap_or(LineKind::Blank)
    }

    pub fn lines(&self, lines: Lines) -> impl DoubleEndedIterator<Item = Line<'_>> + Clone {
        self.lines_that(lines, |_| true)
    }

    /// Most of a plan is code, which this passes over without looking at it.
    pub fn lines_that(
        &self,
        lines: Lines,
        is_wanted: impl Fn(LineKind) -> bool + Clone,
    ) -> impl DoubleEndedIterator<Item = Line<'_>> + Clone {
        let (lined, kinds) = (self.lined(), &self.outline().kinds);
        let numbers = (lines.first.max(1)..lines.last.min(kinds.len()) + 1).filter(move |it| is_wanted(kinds[it - 1]));
        numbers.map(move |number| Line { number, text: lined.line(number), kind: kinds[number - 1], opening: None })
    }

    /// The lines of a fence's code whose first byte is wanted.
    pub fn code_led_by(&self, fence: &Fence, is_wanted: impl Fn(&u8) -> bool) -> impl Iterator<Item = Line<'_>> {
        let (lined, kind) = (self.lined(), LineKind::Code);
        let numbers =
            (fence.code.first..fence.code.last + 1).filter(move |&it| lined.raw(it).first().is_some_and(&is_wanted));
        numbers.map(move |number| Line { number, text: lined.line(number), kind, opening: None })
    }

    /// The lines of the body that have one of the phrases anywhere.
    pub fn lines_with(&self, phrases: &Phrases) -> impl Iterator<Item = Line<'_>> + use<'_> {
        let numbers = self.lined().search([self.body()], |text| phrases.starts(text.as_bytes()));
        numbers.into_iter().flat_map(|number| self.lines(Lines::one(number)))
    }

    /// The numbers of the body's lines outside fences in which `search` finds something. See [`LinedText::search`].
    pub fn search_outside_fences<'a, Offsets: IntoIterator<Item = usize>>(
        &'a self,
        search: impl Fn(&'a str) -> Offsets,
    ) -> Vec<usize> {
        self.lined().search(outside_fences(self.body(), self.fences()), search)
    }

    pub fn has_outside_fences(&self, phrase: &str) -> bool {
        let (lined, finder) = (self.lined(), Finder::new(phrase));
        outside_fences(self.body(), self.fences()).any(|run| finder.find(lined.slice(run).as_bytes()).is_some())
    }

    /// The lines of the body that are neither blank nor inside a fence.
    pub fn written(&self, lines: Lines) -> impl DoubleEndedIterator<Item = Line<'_>> + Clone {
        self.written_that(lines, |_| true)
    }

    /// The author's own words: headings, text and tables, but no code, quotations or comments.
    pub fn prose(&self, lines: Lines) -> impl DoubleEndedIterator<Item = Line<'_>> + Clone {
        self.written_that(lines, |line| line.kind.is_prose())
    }

    /// At least those lines of [`Self::prose`] whose words start with one of `words`. The others are not looked at.
    pub fn prose_led_by(&self, lines: Lines, words: &[&str]) -> impl Iterator<Item = Line<'_>> + use<'_> {
        let mut is_initial = [false; lexicon::INITIALS];
        words.iter().for_each(|word| is_initial[usize::from(lexicon::initial(word))] = true);
        self.written_that(lines, move |line| is_initial[usize::from(line.initial)] && line.kind.is_prose())
    }

    fn written_that(
        &self,
        lines: Lines,
        is_wanted: impl Fn(&Written) -> bool + Clone,
    ) -> impl DoubleEndedIterator<Item = Line<'_>> + Clone {
        let (lined, written) = (self.lined(), self.outline().written.within(lines));
        written.iter().filter(move |line| is_wanted(line)).map(move |line| line.line(lined))
    }

    pub fn headings(&self) -> &[Heading] {
        &self.outline().headings
    }

    /// The headings that start within `lines`.
    pub fn headings_in(&self, lines: Lines) -> &[Heading] {
        starting_in(self.headings(), lines, Heading::line)
    }

    pub fn fences(&self) -> &[Fence] {
        &self.outline().fences
    }

    /// The fences that start within `lines`.
    pub fn fences_in(&self, lines: Lines) -> &[Fence] {
        starting_in(self.fences(), lines, |fence| fence.lines.first)
    }

    /// The nearest heading at or above a line.
    pub fn section_at(&self, line: usize) -> Option<&Heading> {
        self.headings_in(Lines::new(0, line)).last()
    }

    /// From the heading at or above `line` (or the body's start) to the next heading of any level.
    pub fn passage_at(&self, line: usize) -> Lines {
        let first = self.section_at(line).map_or_else(|| self.body().first, Heading::line);
        let next = self.headings_in(Lines::new(line + 1, usize::MAX)).first();
        Lines::new(first, next.map_or(self.line_count(), |heading| heading.line() - 1))
    }

    pub fn place(&self, line: usize) -> Place {
        self.span(Lines::one(line))
    }

    pub fn span(&self, lines: Lines) -> Place {
        Place { path: self.path.clone(), lines }
    }

    /// The place for what concerns the whole document: its first line of text.
    pub fn start(&self) -> Place {
        let first = self.lines(self.body()).find(|line| line.kind != LineKind::Blank);
        self.place(first.map_or(1, |line| line.number))
    }

    /// The hash that the gate hook computes for this file as it stands.
    pub fn body_hash(&self) -> &str {
        self.body_hash.get_or_init(|| match self.frontmatter {
            // It never gets YAML frontmatter, so no hook reads its review.
            _ if self.has_toml_frontmatter() => self.body_hash_when_saved(),
            None => hash::of(&self.text),
            Some(_) => hash::of_lines(between_rules(&self.text).skip(2).flatten()),
        })
    }

    /// The body hash that the file has once it carries frontmatter.
    pub fn body_hash_when_saved(&self) -> String {
        hash::of_lines(between_rules(self.body_text()).flatten())
    }

    /// Like the body hash, but blind to ticks, trailing spaces and blank lines at the end.
    pub fn content_hash(&self) -> &str {
        &self.content_hashes().own
    }

    /// Whether this is its content hash, give or take the blank line that formatters put after frontmatter.
    pub fn has_content_hash(&self, wanted: &str) -> bool {
        let ContentHashes { own, reformatted } = self.content_hashes();
        own == wanted || reformatted.iter().any(|hash| hash == wanted)
    }

    fn content_hashes(&self) -> &ContentHashes {
        self.content_hashes.get_or_init(|| {
            let body = self.body_text().trim_end();
            let lines = words::split_lines(body).filter(|line| !body.is_empty() && line.trim_end() != "---");
            let content = hash::unticked(lines, body.len());
            let rest = content.trim_start_matches('\n');
            let blank = content.len() - rest.len();
            let others = ["", "\n"].into_iter().filter(|top| top.len() != blank);
            ContentHashes {
                own: hash::of(&content),
                reformatted: others.map(|top| hash::of_parts([top, rest])).collect(),
            }
        })
    }
}

fn is_prose(path: &FilePath) -> bool {
    path.is_markdown() || path.has_extension("txt") || path.has_extension("mdx") || path.stem() == path.name()
}

fn starting_in<T>(sorted: &[T], lines: Lines, start: impl Fn(&T) -> usize) -> &[T] {
    let rest = &sorted[sorted.partition_point(|it| start(it) < lines.first)..];
    &rest[..rest.partition_point(|it| start(it) <= lines.last)]
}

fn find_frontmatter(text: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = words::split_lines(text);
    let start = lines.next().filter(|first| first.trim_end() == "---")?.len() + 1;
    let mut end = start;
    for line in lines {
        if words::trim(line) == "---" {
            return Some((start..end, text.len().min(end + line.len() + 1)));
        }
        end += line.len() + 1;
    }
    None
}

/// The runs of lines between those that are exactly `---`, each without its last line break; `None` for no lines.
fn between_rules(text: &str) -> impl Iterator<Item = Option<&str>> {
    let is_rule = |&at: &usize| {
        (at == 0 || text[..at].ends_with('\n')) && text.as_bytes().get(at + 3).is_none_or(|&next| next == b'\n')
    };
    let mut from = 0;
    memchr::memmem::find_iter(text.as_bytes(), "---").filter(is_rule).chain([text.len()]).map(move |end| {
        let run = &text[std::mem::replace(&mut from, text.len().min(end + 4))..end];
        (!run.is_empty()).then(|| run.strip_suffix('\n').unwrap_or(run))
    })
}

/// A rule with a lower-case key right under it, which no author means as prose.
fn opens_frontmatter(text: &str) -> bool {
    let mut lines = text.lines();
    let is_key = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    lines.next().is_some_and(|first| first.trim_end() == "---")
        && lines.next().and_then(|second| second.split_once(':')).is_some_and(|(key, _)| is_key(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(text: &str) -> Document {
        Document::new("a.md".into(), text.into())
    }

    #[test]
    fn the_body_hash_drops_frontmatter_and_every_rule() {
        let saved = document("---\na: 1\n---\n# T\n---\nx");
        assert_eq!(saved.body_hash(), hash::of("# T\nx\n"));
        let bare = document("# T\n---\nx");
        assert_eq!(bare.body_hash(), hash::of("# T\n---\nx"));
        assert_eq!(bare.body_hash_when_saved(), saved.body_hash());
    }

    #[test]
    fn sections_nest_and_skip_fences_and_comments() {
        let text = "---\na: 1\n---\nTitle\n===\n##\u{a0}A ##\n```md\n## no\n```\n<!--\n## no\n-->\n### B\n\nC\n---\n";
        let document = document(text);
        let read: Vec<_> = document.headings().iter().map(|h| (h.title.as_str(), h.line(), h.lines.last)).collect();
        assert_eq!(read, [("Title", 4, 16), ("A", 6, 14), ("B", 13, 14), ("C", 15, 16)]);
        assert_eq!(document.passage_at(8), Lines::new(6, 12));
    }

    #[test]
    fn an_empty_file_has_a_place() {
        assert_eq!(document("").start().line(), 1);
        assert!(document("---\n---").headings().is_empty());
    }

    #[test]
    fn the_content_hash_is_found_with_and_without_a_blank_line_at_the_top() {
        let with_top =
            |top: &str| Document::new("a.md".into(), format!("---\na: 1\n---\n{top}# T  \n---\n- [x] a\n\n"));
        let [none, one, two] = ["", " \n", "\n\n"].map(with_top);
        assert_eq!(none.content_hash(), hash::of("# T\n- [ ] a\n"));
        assert_eq!(one.content_hash(), hash::of("\n# T\n- [ ] a\n"));
        assert!([&none, &one].iter().all(|it| two.has_content_hash(it.content_hash())));
        assert!(none.has_content_hash(one.content_hash()) && !none.has_content_hash(two.content_hash()));
        assert_eq!(Document::new("a.md".into(), "\n".into()).content_hash(), hash::of(""));
    }

    #[test]
    fn a_search_outside_fences_names_each_line_once() {
        let text = "---\nx: 1\n---\nx x\n```\nx y\n```\n```\nx\n```\n\na\nb x";
        let document = Document::new("a.md".into(), text.into());
        assert_eq!(document.search_outside_fences(|text| text.match_indices('x').map(|(at, _)| at)), [4, 13]);
        assert!(document.has_outside_fences("b x") && !document.has_outside_fences("y"));
    }
}
