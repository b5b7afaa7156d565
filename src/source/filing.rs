//! Which file a block belongs to. Each clue gives a file points, and only a clear winner is taken.

use foldhash::{HashMap, HashSet};

use super::{
    Codebase,
    blocks::Block,
    codebase::{ends_in, inside, nearness},
    definitions,
    draft::Draft,
    instruction::{self as said, Instruction},
    language::{self, Language},
    placing::snippet,
    syntax,
};
use crate::{
    engine::{PathKind, Unshown},
    model::{FileAction, Task},
    read::paths,
    text::{FilePath, words},
};

/// The points by which the best file has to lead.
const CLEAR_LEAD: i32 = 2;
/// The files that are weighed for one block.
const MOST_CANDIDATES: usize = 40;

/// The files that the plan has touched so far, over those of the codebase.
pub struct Workbench<'a> {
    pub codebase: &'a Codebase,
    pub drafts: HashMap<FilePath, Result<Draft, Unshown>>,
    /// Every file that a task lists, as the project has it or will have it.
    planned: Vec<FilePath>,
}

/// A file that a task lists.
#[derive(Debug, Clone)]
pub struct Listed {
    pub path: FilePath,
    pub action: FileAction,
    /// The plan's line that lists it.
    pub line: usize,
}

impl<'a> Workbench<'a> {
    pub fn new(codebase: &'a Codebase) -> Self {
        Self { codebase, drafts: HashMap::default(), planned: Vec::new() }
    }

    pub fn draft(&mut self, path: &FilePath) -> &mut Result<Draft, Unshown> {
        let read = || self.codebase.read(path).map(|file| Draft::new(path, file.text()));
        self.drafts.entry(path.clone()).or_insert_with(read)
    }

    pub fn list(&mut self, task: &Task) -> Vec<Listed> {
        let mut listed: Vec<Listed> = Vec::new();
        for file in task.files.iter().filter(|file| file.action != FileAction::Read && !file.path.ends_with('/')) {
            let is_new = file.action == FileAction::Create;
            let path = if is_new {
                inside(&file.path).or_else(|| self.resolve(&file.path, &[]))
            } else {
                let before = listed.last().filter(|before| before.line == file.line);
                before
                    .and_then(|before| self.beside(&before.path, &file.path))
                    .or_else(|| self.resolve(&file.path, &[]))
            };
            listed.extend(path.map(|path| Listed { path, action: file.action, line: file.line }));
        }
        self.planned.extend(listed.iter().map(|file| file.path.clone()));
        listed
    }

    /// The file that a bare name means after a whole path: `stock/orders.py`, `store.py`.
    fn beside(&self, before: &FilePath, name: &str) -> Option<FilePath> {
        let is_known = |path: &FilePath| self.codebase.has_file(path) || self.planned.contains(path);
        let name = inside(name).filter(|name| !name.contains('/') && !is_known(name))?;
        Some(before.folder().join(&name)).filter(is_known)
    }

    /// The file that a path means, whether it is there yet or not. The task's own files come first.
    fn resolve(&self, named: &str, listed: &[Listed]) -> Option<FilePath> {
        let exact = inside(named);
        let ending = exact.as_deref().unwrap_or(named);
        let own = || listed.iter().map(|file| &file.path);
        if let Some(path) = own().find(|path| ***path == *ending).or_else(|| own().find(|path| ends_in(path, ending))) {
            return Some(path.clone());
        }
        match exact.as_ref().and_then(|path| self.codebase.kind(path)) {
            Some(PathKind::File) => return exact,
            Some(PathKind::Folder) => return None,
            None => {}
        }
        if let Some(path) = self.planned.iter().rfind(|path| ends_in(path, ending)) {
            return Some(path.clone());
        }
        let mut found = self.codebase.find(named);
        let closeness = |path: &FilePath| self.planned.last().map_or(0, |last| nearness(path, last));
        found.sort_by_key(|path| std::cmp::Reverse(closeness(path)));
        match &found[..] {
            [] => exact.map(|path| self.in_known_folder(&path).unwrap_or(path)),
            [one, other, ..] if closeness(one) == closeness(other) => None,
            [one, ..] => Some(one.clone()),
        }
    }

    /// A new file whose folder is written short: `scene/new.rs`, where the only `scene` is in `core/src`.
    fn in_known_folder(&self, path: &FilePath) -> Option<FilePath> {
        if self.codebase.has_top_of(path) {
            return None;
        }
        let short = path.folder();
        let mut folders = self.codebase.files().iter().map(FilePath::folder).filter(|folder| ends_in(folder, &short));
        let first = folders.next()?;
        folders.all(|other| other == first).then(|| first.join(path.name()))
    }

    /// `previous` is the file of the task's last block that had one.
    pub fn file_of(&mut self, block: &Block, listed: &[Listed], previous: Option<&FilePath>) -> Option<FilePath> {
        if let Some(path) = block.own_path.as_ref().and_then(|named| self.resolve(named, listed))
            && (block.is_shell() || block.language().is_none_or(|language| language.fits(&path)))
        {
            return Some(path);
        }
        let mut points = self.by_words(block, listed, previous);
        points.truncate(MOST_CANDIDATES);
        points.retain(|(path, points)| may_hold(block, path, *points) || self.is_quoted_from(block, path));
        // What the plan says outright is not outweighed by what the code looks like.
        if points.iter().any(|(_, own)| *own > NEAR) {
            points.retain(|(_, own)| *own >= NEAR);
        }
        if points.len() > 1 {
            for (path, points) in &mut points {
                *points += self.by_code(block, path);
            }
        }
        points.sort_by_key(|(_, points)| -points);
        match &points[..] {
            [(_, best), (_, second), ..] if best - second < CLEAR_LEAD => None,
            // A test is not put into the only file that the task lists, unless the plan says so.
            [(path, 0)] if is_test_for_other_code(block, path) => None,
            _ => points.into_iter().next().map(|(path, _)| path),
        }
    }

    /// A block of plain text that the plan calls the old form, and that the file has.
    fn is_quoted_from(&mut self, block: &Block, path: &FilePath) -> bool {
        let is_there = |draft: &Draft| !snippet::find(draft, &block.code).is_empty();
        block.near.last_sentence().starts_with(&said::OLD_FORM) && self.draft(path).as_ref().is_ok_and(is_there)
    }

    fn by_words(&self, block: &Block, listed: &[Listed], previous: Option<&FilePath>) -> Vec<(FilePath, i32)> {
        let mut points: Vec<(FilePath, i32)> = Vec::new();
        let mut give = |path: FilePath, own: i32| match points.iter_mut().find(|(known, _)| *known == path) {
            Some((_, known)) => *known = own.max(*known),
            None => points.push((path, own)),
        };
        let sentence = block.near.last_sentence();
        for (instruction, worth) in
            [(&sentence, NEAR + 2), (&block.near, NEAR), (&block.above, 7), (&block.step_title, 5)]
        {
            let mut named = instruction.paths();
            named.extend(listed_names(instruction, listed));
            let fitting = named.into_iter().filter_map(|named| self.resolve(&named, listed));
            for (nth, path) in fitting.enumerate() {
                let is_listed = listed.iter().any(|file| file.path == path);
                let is_there = self.codebase.has_file(&path)
                    || self.planned.contains(&path)
                    || matches!(self.drafts.get(&path), Some(Ok(_)));
                match () {
                    () if is_listed => give(path, worth + 2 * i32::from(nth == 0)),
                    // A task that lists its files seldom changes another.
                    () if is_there || block.is_said_to_edit() => {
                        give(path, if listed.is_empty() { worth } else { worth - 6 } + 2 * i32::from(nth == 0))
                    }
                    () => {}
                }
            }
        }
        let created = block.near.paths().into_iter().next().filter(|_| block.near.starts_with(&said::CREATES));
        created.and_then(|named| self.resolve(&named, listed)).into_iter().for_each(|path| give(path, 3 * NEAR));
        previous.into_iter().for_each(|path| give(path.clone(), if block.continues { SAME_STEP } else { 1 }));
        listed.iter().filter(|file| file.action != FileAction::Delete).for_each(|file| give(file.path.clone(), 0));
        points
    }

    fn by_code(&mut self, block: &Block, path: &FilePath) -> i32 {
        let is_program = block.language().is_some_and(Language::is_for_programs);
        let is_test = language::is_test_code(&block.code) || block.step_title.text.contains("failing test");
        let mut points =
            if is_program && is_test != language::is_test_file(path) && !(is_test && path.has_extension("rs")) {
                -4
            } else {
                0
            };
        points += 2 * i32::from(is_about(block, path));
        let Ok(draft) = self.draft(path) else {
            // A whole file starts with its imports.
            return points
                + 2 * i32::from(block.is_script() || block.code.iter().take(8).any(|line| syntax::is_import(line)));
        };
        // A file is in one package.
        let package = |lines: &[String]| lines.iter().find(|line| line.starts_with("package ")).cloned();
        points -=
            8 * i32::from(package(&block.code).zip(package(&draft.lines)).is_some_and(|(own, other)| own != other));
        let own: HashSet<String> = block
            .code
            .iter()
            .filter(|line| syntax::is_telling(line) && !syntax::is_import(line))
            .map(|line| syntax::squeezed(line))
            .collect();
        let shared: HashSet<&String> = draft.keys.iter().filter(|key| own.contains(*key)).collect();
        points += (shared.len() * 6).div_ceil(own.len().max(1)) as i32;
        let defines = |name: &str| !draft.definitions_of(name).is_empty();
        let mut defined = block.code.iter().filter_map(|line| definitions::in_line(line));
        points += 3 * i32::from(defined.any(|definition| defines(&definition.name)));
        points + 3 * i32::from(block.wide.quotes().iter().any(|(_, quote)| defines(definitions::identifier(quote))))
    }
}

/// The points for a path in the paragraph above the block, and for the file of the block above in the same step.
const NEAR: i32 = 10;
const SAME_STEP: i32 = 5;

/// The task's files that an instruction names by a word that need not look like a path: `LICENSE`, `.env`, `LoanView`.
fn listed_names(instruction: &Instruction, listed: &[Listed]) -> Vec<String> {
    let words: Vec<&str> =
        instruction.text.split(|c: char| !c.is_ascii_alphanumeric() && !"._-/".contains(c)).collect();
    let spans: Vec<&str> = words::code_spans(&instruction.text).collect();
    let is_named = |path: &&FilePath| {
        let is_type = path.stem().starts_with(char::is_uppercase) && spans.contains(&path.stem());
        let is_unusual = !paths::is_path(path.name());
        is_type || is_unusual && words.iter().any(|word| ends_in(path, word.trim_end_matches('.')))
    };
    listed.iter().map(|file| &file.path).filter(is_named).map(|path| path.to_string()).collect()
}

/// Rust keeps its tests in the file that they test.
fn is_test_for_other_code(block: &Block, path: &FilePath) -> bool {
    let is_test = block.language().is_some_and(Language::is_for_programs) && language::is_test_code(&block.code);
    is_test && !language::is_test_file(path) && !path.has_extension("rs")
}

/// Whether the block's words or its first definition have the file's name in them.
fn is_about(block: &Block, path: &FilePath) -> bool {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let stem = plain(path.name().split('.').next().unwrap_or_default()).replace("test", "");
    let defined = block.code.iter().find_map(|line| definitions::in_line(line)).map(|it| it.name).unwrap_or_default();
    stem.len() > 2
        && [&block.near.text, &block.step_title.text, &defined].iter().any(|text| plain(text).contains(&stem))
}

/// Commands, output and prose go into a file only where the plan says so. Code goes into any file of its language.
fn may_hold(block: &Block, path: &FilePath, points: i32) -> bool {
    let is_named = points >= NEAR || points >= SAME_STEP && block.is_said_to_edit();
    let is_output = block.near.last_sentence().starts_with(&said::NOT_AN_EDIT) && !block.is_said_to_edit();
    let is_bare = Language::of_file(path).is_none();
    match block.language() {
        _ if block.is_diff() => true,
        Some(language) if block.is_script() => language.fits(path) || is_bare,
        _ if is_output && points < NEAR => false,
        Some(language) if block.is_shell() => {
            let is_command =
                is_output || block.code.iter().any(|line| line.starts_with("git ") || line.starts_with("chmod "));
            !is_command && is_named && (language.fits(path) || is_bare || path.is_markdown() && block.is_said_to_edit())
        }
        Some(language) => {
            language.fits(path)
                || is_bare && is_named
                || path.is_markdown() && points >= NEAR && block.is_said_to_edit()
        }
        None => {
            !is_output
                && !block.is_shell()
                && (is_named || block.continues && points >= SAME_STEP && block.near.says(&said::NEW_FORM))
        }
    }
}
