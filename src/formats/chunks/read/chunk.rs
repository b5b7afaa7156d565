//! One chunk: its title, its steps and its design decisions.

use std::sync::Arc;

use crate::{
    formats::chunks::id::Id,
    model::FileUse,
    read::{
        labels,
        tasks::{self, SHELLS},
    },
    text::{Document, Fence, Heading, Line, LineKind, Lines, Place, Words, safe, words},
};

pub static STEP_WORDS: Words = Words::named("step-words");
static DECISION_WORDS: Words = Words::named("decision-headings");

pub struct Chunk {
    pub document: Arc<Document>,
    pub id: Id,
    /// The number in `# Task 3: Title`.
    pub titled: Option<Id>,
    pub title: String,
    pub steps: Vec<Step>,
    /// The passages headed "Design Decisions" or the like.
    pub decision_sections: Vec<Lines>,
}

pub struct Step {
    /// In lower case and in the singular.
    pub word: String,
    pub title: String,
    /// Up to the next step, or the end of its section.
    pub lines: Lines,
}

pub struct Decision {
    pub title: String,
    pub lines: Lines,
}

pub fn read(document: Arc<Document>, id: Id) -> Chunk {
    let heading = document.headings().first();
    let numbered = heading.and_then(|heading| numbered(&heading.title));
    let title = numbered.as_ref().map(|it| it.title).or(heading.map(|heading| &*heading.title));
    let title = title.filter(|title| !title.is_empty()).unwrap_or(document.path.stem());
    let is_step = |it: &Numbered| labels::is_any(it.word, &STEP_WORDS) && heading.is_some_and(|it| it.level > 1);
    Chunk {
        id,
        titled: numbered.filter(|it| !is_step(it)).and_then(|it| Id::read(it.number)),
        title: words::plain(title),
        steps: steps(&document),
        decision_sections: decision_sections(&document),
        document,
    }
}

impl Chunk {
    pub fn name(&self) -> &str {
        self.document.path.name()
    }

    /// The number as the file's name has it.
    pub fn tag(&self) -> &str {
        self.name().split('-').next().unwrap_or_default()
    }

    pub fn start(&self) -> Place {
        self.document.start()
    }

    pub fn step_at(&self, line: usize) -> Option<&Step> {
        let after = self.steps.partition_point(|step| step.lines.first <= line);
        self.steps[..after].last().filter(|step| step.lines.contains(line))
    }

    /// The fences that hold code, as opposed to commands and their output.
    pub fn code_in(&self, lines: Lines) -> impl Iterator<Item = &Fence> {
        let is_shell =
            |fence: &&Fence| SHELLS.contains(&&*fence.language) && !self.document.slice(fence.code).contains("<<");
        self.document.fences_in(lines).iter().filter(move |fence| !is_shell(fence))
    }

    /// A chunk of several tasks has a list of files under each.
    pub fn files(&self) -> impl Iterator<Item = FileUse> {
        let document = &self.document;
        let headings = document.headings().iter().map(Heading::line);
        let mut starts: Vec<usize> = std::iter::once(document.body().first).chain(headings).collect();
        starts.dedup();
        starts.into_iter().flat_map(|start| tasks::file_uses(document, document.passage_at(start)))
    }

    /// Each `**Why …?**` or subheading with what follows it; a section without any is one decision.
    pub fn decisions(&self) -> Vec<Decision> {
        let mut decisions = Vec::new();
        for section in &self.decision_sections {
            let lines = self.document.prose(Lines::new(section.first + 1, section.last));
            let is_start = |line: &Line| line.kind == LineKind::Heading || labels::content(line.text).starts_with("**");
            let mut starts: Vec<Line> = lines.clone().filter(is_start).collect();
            starts.extend(lines.take(usize::from(starts.is_empty())));
            for (index, start) in starts.iter().enumerate() {
                let last = starts.get(index + 1).map_or(section.last, |next| next.number - 1);
                let title = safe::shorten(&words::plain(labels::content(start.text.trim_start_matches('#'))), 160);
                decisions.push(Decision { title, lines: Lines::new(start.number, last) });
            }
        }
        decisions
    }
}

pub struct Numbered<'a> {
    pub word: &'a str,
    pub number: &'a str,
    pub title: &'a str,
}

/// A word and a number, in any language: `Step 2: Run it`, `Steps 1-3`, `Story 4.1 — Store`; not `HTTP 404 pages`.
pub fn numbered(text: &str) -> Option<Numbered<'_>> {
    let (word, rest) = text.trim_start_matches(['*', '_']).split_once([' ', '\t'])?;
    let rest = rest.trim_start_matches([' ', '#']);
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c)).unwrap_or(rest.len());
    let (number, title) = (rest[..length].trim_end_matches(['.', '-']), &rest[length..]);
    let is_set_off = number.len() < length || !title.trim_start().starts_with(char::is_alphanumeric);
    let is_numbered = number.starts_with(|c: char| c.is_ascii_digit()) && word.chars().all(char::is_alphabetic);
    (is_numbered && (is_set_off || labels::is_any(word, &STEP_WORDS) || labels::is_any(word, &["task", "chunk"])))
        .then(|| Numbered { word, number, title: title.trim_start_matches(labels::SEPARATORS).trim_end_matches('*') })
}

fn steps(document: &Document) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for line in document.prose(document.body()) {
        let heading = document.section_at(line.number).filter(|heading| heading.line() == line.number);
        let text = heading.map_or_else(|| labels::content(line.text), |heading| &heading.title);
        let Some(found) = (heading.is_some() || text.starts_with("**")).then(|| numbered(text)).flatten() else {
            continue;
        };
        let word = words::fold(found.word);
        let known = STEP_WORDS.iter().find(|known| word == **known || word.strip_suffix('s') == Some(known));
        let last = match heading {
            Some(heading) if heading.level > 1 && (known.is_some() || Id::read(found.number).is_some()) => {
                heading.lines.last
            }
            None if known.is_some() => document.passage_at(line.number).last,
            _ => continue,
        };
        if let Some(previous) = steps.last_mut() {
            previous.lines.last = previous.lines.last.min(line.number - 1);
        }
        let word = known.map_or(word, |known| (*known).to_owned());
        steps.push(Step { word, title: words::plain(found.title), lines: Lines::new(line.number, last) });
    }
    steps
}

fn decision_sections(document: &Document) -> Vec<Lines> {
    let mut sections: Vec<Lines> = Vec::new();
    for line in document.prose(document.body()) {
        let heading = document.section_at(line.number).filter(|heading| heading.line() == line.number);
        let label = || line.text.strip_prefix("**")?.split("**").next();
        let Some(title) = heading.filter(|it| it.level > 1).map(|heading| &*heading.title).or_else(label) else {
            continue;
        };
        let is_inside = sections.last().is_some_and(|section| section.contains(line.number));
        if !is_inside && labels::has_any(title, &DECISION_WORDS) && (heading.is_some() || numbered(title).is_none()) {
            let last = heading.map_or_else(|| document.passage_at(line.number).last, |heading| heading.lines.last);
            let is_step =
                |it: &Line| labels::content(it.text).starts_with("**") && numbered(labels::content(it.text)).is_some();
            let step = document.prose(Lines::new(line.number + 1, last)).find(is_step);
            let lines = Lines::new(line.number, step.map_or(last, |step| step.number - 1));
            let is_filled = |it: Line| it.number > line.number && !it.text.trim().is_empty();
            sections.extend((heading.is_none() || document.lines(lines).any(is_filled)).then_some(lines));
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunk(text: &str) -> Chunk {
        read(Arc::new(Document::new("03-a.md".into(), text.into())), Id::read("3").unwrap())
    }

    #[test]
    fn a_step_is_a_word_and_a_number_outside_fences() {
        let text = "# Tarea 3: Cola\n## Paso 1: Escribir\n```sh\n# Step 9: no\n```\n## HTTP 404 pages\n\
                    - [ ] **Steps 2-3: Run**\ntext\n## Vaihe 4. Testaa\n";
        let chunk = chunk(text);
        let read: Vec<_> = chunk.steps.iter().map(|it| (&*it.word, &*it.title, it.lines.last)).collect();
        assert_eq!(read, [("paso", "Escribir", 5), ("step", "Run", 8), ("vaihe", "Testaa", 9)]);
        assert_eq!((chunk.titled, &*chunk.title), (Id::read("3"), "Cola"));
    }

    #[test]
    fn each_why_is_a_decision() {
        let chunk = chunk("# A\n## Decisiones de diseño\n**Why a?**\n- b\n\n**Why c?**\n- d\n\n**Step 1: E**\n");
        let read: Vec<_> = chunk.decisions().into_iter().map(|it| (it.title, it.lines.last)).collect();
        assert_eq!(read, [("Why a?".to_owned(), 5), ("Why c?".to_owned(), 8)]);
    }
}
