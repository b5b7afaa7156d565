//! The rules that read the source: what a plan takes to be there, and is not.

use foldhash::HashSet;

use super::{
    Baseline, Change, Codebase, Obstacle, Preview,
    blocks::{self, Block},
    codebase::{ends_in, inside, nearness},
    draft::Draft,
    instruction::{self as said, Instruction},
    placing::snippet,
    progress::Progress,
};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    model::{FileAction, FileUse, Item, Model, Task},
    read::{files, labels, paths},
    review::{Severity, Stage},
    text::{Document, Fence, FilePath, LineKind, Lines, Message, Place, Words, blocks::checkbox, listing},
};

pub static MISSING_FILE: Rule = Rule {
    id: "source-missing-file",
    severity: Severity::Warning,
    check: |context| before_the_work(context, missing_files),
};
pub static RANGE: Rule = Rule {
    id: "source-range-past-end",
    severity: Severity::Warning,
    check: |context| before_the_work(context, ranges_past_the_end),
};
pub static SNIPPET: Rule = Rule {
    id: "source-snippet-missing",
    severity: Severity::Warning,
    check: |context| before_the_work(context, missing_snippet),
};
pub static DONE: Rule = Rule { id: "source-already-done", severity: Severity::Info, check: already_done };
pub static SPEC_FILES: Rule = Rule {
    id: "source-spec-file-unplanned",
    severity: Severity::Warning,
    check: |context| before_the_work(context, unplanned_files),
};

static TOOLS: Words = Words::named("tools");
static EXCUSES: Words = Words::named("path-excuses");
static FILE_LISTS: Words = Words::named("file-list-headings");

/// A snippet and its new form have only a few words between them.
const LINES_BETWEEN: usize = 6;

/// A longer heading is a sentence that happens to speak of files.
const WORDS_IN_A_LIST_HEADING: usize = 7;

/// More missing files than this have one cause, and are one finding.
const FEW: usize = 3;

fn already_done(context: &Context) -> Outcome {
    let is_done = Progress::in_work_tree(context) == Progress::Done;
    is_done.then(|| Hit::new("done", context.main().start(), Message::new("source-already-done"))).into_iter().collect()
}

/// Once the work has begun, a fault counts only if it was there before, too.
fn before_the_work(context: &Context, find: fn(&Context, &Codebase) -> Vec<Hit>) -> Outcome {
    let progress = Progress::in_work_tree(context);
    let mut hits = if progress == Progress::Done { Vec::new() } else { find(context, &Codebase::of(context)) };
    if progress == Progress::Begun && !hits.is_empty() {
        let baseline = Baseline::of(context);
        if baseline.commit.is_none() {
            return Outcome::NotRun(Message::new("not-run.work-begun"));
        }
        let earlier = find(context, &baseline.codebase);
        hits.retain(|hit| earlier.iter().any(|other| other.subject == hit.subject));
    }
    Outcome::Ran(hits)
}

/// A file that a task lists, with the line that lists it.
struct Named<'a> {
    task: &'a Item,
    file: &'a FileUse,
    place: Place,
}

/// Each file where the plan first lists it. Later tasks find it as the earlier ones left it.
fn first_uses(model: &Model) -> Vec<Named<'_>> {
    let (mut seen, mut found) = (HashSet::default(), Vec::new());
    for task in &model.tasks {
        for file in task.files.iter().filter(|file| file.action != FileAction::Read && seen.insert(&file.path)) {
            let place = Place { lines: Lines::one(file.line), ..task.item.place.clone() };
            found.push(Named { task: &task.item, file, place });
        }
    }
    found
}

impl Named<'_> {
    /// Whether the plan says in so many words that the file is there.
    fn is_said_to_exist(&self, context: &Context) -> bool {
        let line = context.text(&self.place);
        let is_ticked = checkbox(&line).is_some_and(|at| line.as_bytes()[at] != b' ');
        let is_still_to_change = matches!(self.file.action, FileAction::Modify | FileAction::Delete) && !is_ticked;
        let before_path = line.split(&*self.file.path).next().unwrap_or_default();
        let actions = before_path.split(|c: char| !c.is_alphabetic()).filter_map(files::action);
        let is_labelled = actions.take(1).any(|action| action == self.file.action);
        is_still_to_change
            && !self.file.optional
            && is_labelled
            && !line.contains("(new")
            && !Instruction::new(line).says(&EXCUSES)
    }
}

/// Whether a task, a command or another plan of the project makes the file.
pub(super) fn is_made_elsewhere(context: &Context, path: &FilePath) -> bool {
    let model = context.model();
    let is_new = |file: &&FileUse| file.action == FileAction::Create;
    let covers =
        |named: &str| ends_in(named, path) || ends_in(path, named) || named.ends_with('/') && path.starts_with(named);
    model.tasks.iter().flat_map(|task| &task.files).filter(is_new).any(|file| covers(&file.path))
        || context.documents.iter().any(|plan| plan.lines(plan.body()).any(|line| makes(line.text, line.kind, path)))
        || sibling_plans(context).any(|plan| {
            plan.text().contains(path.name()) && plan.lines(plan.body()).any(|line| makes(line.text, line.kind, path))
        })
}

/// The plans that may run before this one: those of its spec, and those beside it that are not carried out yet or are as new.
fn sibling_plans(context: &Context) -> impl Iterator<Item = std::sync::Arc<Document>> {
    let of_spec = context
        .model()
        .items
        .iter()
        .filter(|item| item.kind == crate::model::ItemKind::Task)
        .map(|item| item.place.path.clone())
        .collect::<Vec<_>>();
    let of_topic = context.topic.units_of(Stage::Plan).map(|unit| unit.path.clone());
    let paths: HashSet<FilePath> = of_spec.into_iter().chain(of_topic).filter(|path| !context.unit.has(path)).collect();
    paths.into_iter().filter_map(|path| context.document(&path))
}

/// Whether a line creates the file: by saying so, or by a command that writes it or scaffolds its folder.
fn makes(line: &str, kind: LineKind, path: &FilePath) -> bool {
    let has_command = match kind {
        LineKind::Code if line.contains('&') => line.split("&&").any(|command| command_makes(command, path)),
        LineKind::Code => command_makes(line, path),
        _ => crate::text::words::code_spans(line).any(|command| command_makes(command, path)),
    };
    let is_created = || {
        files::entry(labels::content(line), 0, FileAction::Read)
            .iter()
            .any(|file| file.action == FileAction::Create && ends_in(path, &file.path))
    };
    has_command
        || kind != LineKind::Code
            && line.contains(path.name())
            && Instruction::new(line.to_owned()).says(&said::CREATES)
            && is_created()
}

fn command_makes(command: &str, path: &FilePath) -> bool {
    let words = command.split_ascii_whitespace().map(|word| word.trim_matches(['"', '\'']));
    let words = words.map(|word| word.strip_prefix("./").unwrap_or(word));
    let may_copy =
        |program| TOOLS.contains(&program) || ["git", "clone", "cp", "mv", "ln", "rsync", "touch"].contains(&program);
    // Nearly every line of code ends here.
    if !words.clone().next().is_some_and(may_copy) && !command.contains(path.name()) {
        return false;
    }
    let words: Vec<&str> = words.collect();
    let words = words.strip_prefix(&["git"]).unwrap_or(&words);
    let holds = |target: &&str| ends_in(path, target) || path.below(target.trim_end_matches('/')).is_some();
    let is_scaffold = words
        .iter()
        .take(4)
        .any(|word| matches!(*word, "init" | "new" | "create" | "clone") || word.starts_with("create-"));
    let is_tool = words.first().is_some_and(|word| TOOLS.contains(word) || *word == "clone");
    match words {
        ["cp" | "mv" | "ln" | "rsync", .., target] => holds(target),
        ["touch", targets @ ..] => targets.iter().any(holds),
        // A scaffold that names no folder fills the one that it runs in.
        _ if is_scaffold && is_tool => words.iter().any(holds) || !path.contains('/') || words.contains(&"."),
        _ => words.windows(2).any(|pair| matches!(pair[0], ">" | "tee" | "-o" | "--output") && ends_in(path, pair[1])),
    }
}

/// A file of the same name, or of the same stem in the same folder. The nearest comes first.
fn likely_place(codebase: &Codebase, path: &FilePath) -> Option<FilePath> {
    let namesakes: Vec<&FilePath> = codebase.named(path.name()).collect();
    let likeness = |other: &&FilePath| {
        other.split('/').filter(|part| path.split('/').any(|own| own == *part)).count() + nearness(other, path)
    };
    let best = namesakes
        .iter()
        .copied()
        .max_by_key(likeness)
        .filter(|best| namesakes.iter().filter(|it| likeness(it) == likeness(best)).count() == 1);
    let start = format!("{}.", path.folder().join(path.stem()));
    let other_extension = || {
        codebase.files().iter().find(|other| other.strip_prefix(&start).is_some_and(|rest| !rest.contains(['.', '/'])))
    };
    other_extension().or(best).cloned()
}

fn missing_files(context: &Context, codebase: &Codebase) -> Vec<Hit> {
    let (model, mut hits) = (context.model(), Vec::new());
    let uses = first_uses(&model);
    // Plans are also kept away from their code, or speak of another repository.
    let is_here = |path: &FilePath| {
        codebase.has_file(path) || path.contains('/') && codebase.has_top_of(path) && !path.starts_with("docs/")
    };
    if !uses.iter().filter_map(|named| inside(&named.file.path)).any(|path| is_here(&path)) {
        return hits;
    }
    for named in uses.iter().filter(|named| named.file.action != FileAction::Create) {
        let Some(path) =
            inside(&named.file.path).filter(|path| codebase.kind(path).is_none() && !named.file.path.ends_with('/'))
        else {
            continue;
        };
        let is_a_file = paths::has_extension(&path) || codebase.kind(&path.folder()).is_some();
        if !is_a_file || !codebase.find(&path).is_empty() {
            continue;
        }
        let message = match likely_place(codebase, &path) {
            Some(other) => message!("source-missing-file.moved", other = other),
            None if !codebase.has_top_of(&path) => continue,
            None => Message::new("source-missing-file"),
        };
        if !named.is_said_to_exist(context) || codebase.is_ignored(&path) || is_made_elsewhere(context, &path) {
            continue;
        }
        let message = message.with("task", &named.task.label).with("path", &path);
        hits.push(Hit::new(&*path, named.place.clone(), message).quoting(&named.file.path));
    }
    as_one_if_many(hits, "source-missing-file.many")
}

fn as_one_if_many(hits: Vec<Hit>, id: &'static str) -> Vec<Hit> {
    if hits.len() <= FEW {
        return hits;
    }
    let message =
        Message::new(id).with("count", hits.len()).with("list", listing::as_code(hits.iter().map(|hit| &hit.subject)));
    vec![Hit::new(id, hits[0].place.clone(), message)]
}

fn ranges_past_the_end(context: &Context, codebase: &Codebase) -> Vec<Hit> {
    let model = context.model();
    let hit = |named: &Named| {
        let plan = context.document(&named.place.path).filter(|_| named.file.action != FileAction::Create)?;
        let lines = said::lines_after(plan.line(named.file.line), &named.file.path)?;
        let [path] = &codebase.find(&named.file.path)[..] else { return None };
        let length = codebase.read(path).ok()?.line_count();
        // The line after the last is where an addition starts.
        (lines.first > length + 2).then(|| {
            let message = message!(
                "source-range-past-end",
                task = &named.task.label,
                path = path,
                line = lines.first,
                length = length
            );
            Hit::new(&**path, named.place.clone(), message).quoting(&named.file.path)
        })
    };
    as_one_if_many(first_uses(&model).iter().filter_map(hit).collect(), "source-range-past-end.many")
}

/// Whether a task quotes code that none of its files has. That spares most plans the cost of a preview.
fn may_quote_what_is_gone(context: &Context, codebase: &Codebase, task: &Task) -> bool {
    let Some(plan) = context.document(&task.item.place.path) else { return false };
    let fences = plan.fences_in(task.item.place.lines);
    let is_pair = |pair: &[Fence]| {
        pair[0].language == pair[1].language && pair[1].lines.first - pair[0].lines.last <= LINES_BETWEEN
    };
    if !fences.windows(2).any(is_pair) && !fences.iter().any(|fence| matches!(&*fence.language, "diff" | "patch")) {
        return false;
    }
    let listed = task.files.iter().filter(|file| file.action != FileAction::Create).map(|file| file.path.clone());
    let prose = plan.prose(task.item.place.lines).filter(|_| task.files.is_empty());
    let named = listed.chain(prose.flat_map(|line| paths::in_line(line.text)));
    let files: Vec<_> =
        named.flat_map(|path| codebase.find(&path)).filter_map(|path| codebase.read(&path).ok()).collect();
    if files.is_empty() {
        return false;
    }
    let blocks = blocks::of_tasks(context, std::slice::from_ref(task)).concat();
    let is_in =
        |file: &Document, quote: &Block| !snippet::find(&Draft::new(&file.path, file.text()), &quote.code).is_empty();
    let mut quotes = blocks.windows(2).filter(|pair| pair[0].is_said_to_be_replaced_by(&pair[1]));
    blocks.iter().any(Block::is_diff) || quotes.any(|pair| !files.iter().any(|file| is_in(file, &pair[0])))
}

/// Once a plan: a snippet that is gone means that the plan is older than the code, and more will be gone.
fn missing_snippet(context: &Context, codebase: &Codebase) -> Vec<Hit> {
    let model = context.model();
    if !model.tasks.iter().any(|task| may_quote_what_is_gone(context, codebase, task)) {
        return Vec::new();
    }
    let all = blocks::of_tasks(context, &model.tasks);
    // A snippet that the file has at first is lost only to the preview of an earlier block.
    let was_there = |change: &Change, line: usize| {
        let quote =
            all.iter().flatten().find(|block| block.place.line() == line && block.place.path == change.block.path);
        let file = change.path.as_ref().and_then(|path| codebase.read(path).ok());
        quote
            .zip(file)
            .is_some_and(|(quote, file)| !snippet::find(&Draft::new(&file.path, file.text()), &quote.code).is_empty())
    };
    let (preview, mut unsure, mut missing) = (Preview::against(context, codebase), HashSet::default(), Vec::new());
    for task in &preview.tasks {
        for (change, path) in task.changes.iter().filter_map(|change| Some((change, change.path.as_ref()?))) {
            match change.placed {
                Err(Obstacle::SnippetMissing(line)) if !unsure.contains(path) && !was_there(change, line) => {
                    missing.push((&task.task, path, line));
                }
                // What came before may have made the snippet.
                Err(_) => _ = unsure.insert(path),
                Ok(_) if change.is_guess() => _ = unsure.insert(path),
                Ok(_) => {}
            }
        }
        unsure.extend(&task.without_code);
    }
    let Some(&(task, path, line)) = missing.first() else { return Vec::new() };
    let message = if missing.len() == 1 {
        Message::new("source-snippet-missing")
    } else {
        message!("source-snippet-missing.many", count = missing.len())
    };
    let place = Place { lines: Lines::one(line + 1), ..task.place.clone() };
    let quote = context.text(&place).trim().to_owned();
    vec![Hit::new("snippet", place, message.with("task", &task.label).with("path", path)).quoting(quote)]
}

/// The files that the spec lists under a heading for them, and says are to change.
pub(super) fn files_of_spec(context: &Context) -> Vec<(String, Place)> {
    let mut found = Vec::new();
    for spec in context.documents_of(Stage::Spec) {
        let is_list = |title: &str| {
            title.split(' ').count() <= WORDS_IN_A_LIST_HEADING
                && Instruction::new(title.to_owned()).says(&FILE_LISTS)
                && !labels::has_any(title, &["not", "unchanged", "untouched", "no"])
        };
        for heading in spec.headings().iter().filter(|heading| is_list(&heading.title)) {
            for line in spec.prose(spec.passage_at(heading.line())).skip(1) {
                let cells = if line.kind == LineKind::Table {
                    crate::text::blocks::cells(line.text)
                } else {
                    crate::text::blocks::after_marker(line.text).into_iter().collect()
                };
                let first =
                    cells.iter().take(2).flat_map(|cell| files::entry(cell, line.number, FileAction::Modify)).next();
                let file = first.filter(|file| {
                    !file.optional
                        && paths::has_extension(&file.path)
                        && inside(&file.path).is_some()
                        && !is_excused(line.text)
                });
                found.extend(file.map(|file| (file.path, spec.place(line.number))));
            }
        }
    }
    found
}

fn is_excused(line: &str) -> bool {
    labels::has_any(line, &["unchanged", "none", "no", "not"]) || Instruction::new(line.to_owned()).says(&EXCUSES)
}

fn unplanned_files(context: &Context, _: &Codebase) -> Vec<Hit> {
    let listed = files_of_spec(context);
    let plans: Vec<_> =
        context.documents.iter().cloned().chain(sibling_plans(context).filter(|_| !listed.is_empty())).collect();
    let is_planned =
        |path: &str| plans.iter().any(|plan| plan.text().contains(path.rsplit('/').next().unwrap_or(path)));
    let mut unplanned: Vec<&str> = listed.iter().map(|(path, _)| &**path).filter(|path| !is_planned(path)).collect();
    unplanned.dedup();
    // A plan that leaves out most of the list is one part of the work.
    if unplanned.is_empty() || unplanned.len() * 2 > listed.len() {
        return Vec::new();
    }
    vec![Hit::new(
        "files",
        context.main().start(),
        message!("source-spec-file-unplanned", list = listing::as_code(unplanned)),
    )]
}
