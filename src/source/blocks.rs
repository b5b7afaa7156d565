//! The code blocks of a plan's tasks, each with the words that introduce it.

use foldhash::HashMap;

use super::{
    instruction::{self as said, Instruction, Side},
    language::Language,
    syntax,
};
use crate::{
    engine::Context,
    model::Task,
    read::{labels, paths, tasks},
    text::{Document, Fence, Line, LineKind, Lines, Place, blocks},
};

/// The prose that is read above a block, in lines.
const LONGEST_INSTRUCTION: usize = 24;

#[derive(Debug, Clone)]
pub struct Block {
    /// With its fences.
    pub place: Place,
    pub fence_language: String,
    /// Without the indentation of the list that it stands in, and without a first line that only names its file.
    pub code: Vec<String>,
    /// The file that the block itself names: in its fence, its first comment or its `cat >`.
    pub own_path: Option<String>,
    /// The paragraph or the list item right above it.
    pub near: Instruction,
    /// [`Self::above`], unless the block stands under an item of a list, where each item is a change of its own.
    pub wide: Instruction,
    /// All the prose since the block above, or since its step began.
    pub above: Instruction,
    pub step_title: Instruction,
    /// No step and no heading has begun since the block above.
    pub continues: bool,
}

impl Block {
    pub fn language(&self) -> Option<Language> {
        Language::of_fence(&self.fence_language)
    }

    /// What is said about its place, nearest words first.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        [&self.near, &self.wide].into_iter().chain((!self.continues).then_some(&self.step_title))
    }

    /// The lines that it is said to go at, and on which side of them.
    pub fn line_numbers(&self) -> Option<(Lines, Option<Side>)> {
        self.near.line_numbers().or_else(|| self.wide.line_numbers().filter(|_| self.near.quotes().is_empty()))
    }

    pub fn is_diff(&self) -> bool {
        matches!(&*self.fence_language, "diff" | "patch")
    }

    pub fn is_script(&self) -> bool {
        self.code.first().is_some_and(|line| line.starts_with("#!"))
    }

    pub fn is_shell(&self) -> bool {
        tasks::SHELLS.contains(&&*self.fence_language)
    }

    /// Whether its words put it into a file.
    pub fn is_said_to_edit(&self) -> bool {
        let sentence = self.near.last_sentence();
        let verbs = [&said::ADDS, &said::REPLACES, &said::CHANGES, &said::CREATES];
        !sentence.starts_with(&said::NOT_AN_EDIT) && verbs.iter().any(|verbs| self.near.says(verbs))
    }

    /// Whether the plan says that the next block takes the place of this one.
    pub fn is_said_to_be_replaced_by(&self, next: &Self) -> bool {
        let (own, link) = (self.near.last_sentence(), &next.wide);
        let label = link.without_remark();
        let is_link = label.word_count() <= 6
            && label.says(&said::NEW_FORM)
            && !link.says(&said::ADDS)
            && link.paths().is_empty();
        let is_new_form = own.says(&said::ADDS) || own.text.trim_end_matches([':', ' ', '*']).ends_with(" with");
        next.continues && is_link && own.says(&said::OLD_FORM) && !is_new_form
    }
}

/// For each task, its blocks. Where tasks are nested, a block is the innermost's.
pub fn of_tasks(context: &Context, tasks: &[Task]) -> Vec<Vec<Block>> {
    let documents: Vec<_> = tasks.iter().map(|task| context.document(&task.item.place.path)).collect();
    let mut owners = HashMap::default();
    for (index, (task, document)) in tasks.iter().zip(&documents).enumerate() {
        for fence in document.iter().flat_map(|document| document.fences_in(task.item.place.lines)) {
            owners.insert((&task.item.place.path, fence.lines.first), index);
        }
    }
    let mut all = Vec::new();
    for (index, (task, document)) in tasks.iter().zip(&documents).enumerate() {
        let mut own = document.as_ref().map(|document| of_task(document, task)).unwrap_or_default();
        own.retain(|block| owners.get(&(&task.item.place.path, block.place.line())) == Some(&index));
        all.push(own);
    }
    all
}

fn starts_step(line: Line) -> bool {
    match line.kind {
        LineKind::Heading => true,
        LineKind::Text => line.has_checkbox() || tasks::step(line).is_some(),
        _ => false,
    }
}

fn of_task(document: &Document, task: &Task) -> Vec<Block> {
    let (mut found, mut from, mut step_title) = (Vec::new(), task.item.place.line(), Instruction::default());
    for fence in document.fences_in(task.item.place.lines) {
        let step =
            document.prose(Lines::new(from, fence.lines.first - 1)).rfind(|&it| starts_step(it)).map(|it| it.number);
        if let Some(line) = step {
            step_title = prose(document, Lines::one(line));
        }
        let first = step.unwrap_or(from).max(fence.lines.first.saturating_sub(LONGEST_INSTRUCTION));
        let above = Lines::new(first, fence.lines.first - 1);
        let near = last_paragraph(document, above);
        let is_item = near.first <= near.last && blocks::after_marker(document.line(near.first)).is_some();
        let (code, own_path) = code_of(document, fence);
        found.push(Block {
            place: document.span(fence.lines),
            fence_language: fence.language.clone(),
            near: prose(document, near),
            wide: prose(document, if is_item { near } else { above }),
            above: prose(document, above),
            step_title: step_title.clone(),
            continues: step.is_none(),
            code,
            own_path,
        });
        from = fence.lines.last + 1;
    }
    found.retain(|block| !block.code.is_empty());
    found
}

fn last_paragraph(document: &Document, lines: Lines) -> Lines {
    let from_below = document.lines(lines).rev().skip_while(|line| line.kind == LineKind::Blank);
    let paragraph: Vec<_> = from_below.take_while(|line| line.kind != LineKind::Blank).collect();
    let first = paragraph.iter().find(|line| blocks::after_marker(line.text).is_some()).or(paragraph.last());
    Lines::new(first.map_or(lines.last + 1, |line| line.number), lines.last)
}

fn prose(document: &Document, lines: Lines) -> Instruction {
    let lines = document.lines(lines).filter(|line| line.kind != LineKind::Blank);
    let texts: Vec<&str> =
        lines.map(|line| labels::content(&line.text[..line.text.floor_char_boundary(1_000)])).collect();
    Instruction::new(texts.join(" "))
}

fn code_of(document: &Document, fence: &Fence) -> (Vec<String>, Option<String>) {
    let opener = document.line(fence.lines.first);
    let lines: Vec<String> = document.lines(fence.code).map(|line| line.text.to_owned()).collect();
    let mut code = syntax::shifted(&lines, syntax::margin(opener), "");
    let mut named =
        opener.split([' ', ':', '=', '"', '\'', '`', '{', '}']).skip(1).find(|word| is_file(word)).map(str::to_owned);
    if let Some((path, body)) = here_document(&code).filter(|_| tasks::SHELLS.contains(&&*fence.language)) {
        (named, code) = (Some(path), body);
    } else if let Some(path) = code.iter().take(4).find_map(|line| line.strip_prefix("+++ ")) {
        named = Some(path.trim().trim_start_matches("b/").to_owned());
    } else if let Some((path, is_alone)) = code.first().and_then(|line| path_in_comment(line))
        && (!tasks::SHELLS.contains(&&*fence.language) || path.ends_with("sh"))
    {
        named = Some(path);
        code.drain(..usize::from(is_alone));
    }
    code.truncate(code.len() - code.iter().rev().take_while(|line| syntax::is_blank(line)).count());
    code.drain(..code.iter().take_while(|line| syntax::is_blank(line)).count());
    (code, named)
}

fn is_file(word: &str) -> bool {
    paths::is_path(word) && paths::has_extension(word)
}

/// The path in `// src/a.ts` or `# Add to a.py`, and whether the comment is only there to name it.
fn path_in_comment(line: &str) -> Option<(String, bool)> {
    let words = syntax::comment(line)?;
    let mention = paths::in_prose(words).into_iter().next().filter(|mention| is_file(&mention.path))?;
    let before = Instruction::new(words[..mention.from].to_owned());
    let is_subject = before.word_count() <= 1 || before.word_count() <= 3 && before.says(&said::ADDS);
    is_subject.then(|| (mention.path, words[mention.to..].split_whitespace().count() <= 4))
}

/// The file and the text of `cat > FILE <<EOF`.
fn here_document(code: &[String]) -> Option<(String, Vec<String>)> {
    let start = code.iter().position(|line| line.starts_with("cat ") && line.contains("<<") && !line.contains(">>"))?;
    let word_after =
        |mark| Some(code[start].split_once(mark)?.1.split_whitespace().next()?.trim_matches(['\'', '"', '-']));
    let (path, end) = (word_after(">").filter(|path| !path.starts_with(['/', '$', '~']))?, word_after("<<")?);
    Some((path.to_owned(), code[start + 1..].iter().take_while(|line| line.trim() != end).cloned().collect()))
}
