//! What the plan's code gives a reviewer to look at. None of it is sure enough for a finding.

use foldhash::HashSet;

use super::{
    Change, Preview,
    codebase::ends_in,
    definitions::{self, Kind},
    language::{self, Language},
    placing::Basis,
    rules::files_of_spec,
    syntax,
};
use crate::{
    engine::{Context, Evidence},
    model::{DiffLine, FileAction, Item},
    review::Stage,
    text::{Document, Lines, Place, Words, safe},
};

pub use super::unknown::evidence as unknown_names;

static STUBS: Words = Words::named("code-stubs");
static ASSERTIONS: Words = Words::named("code-assertions");

const MOST_SHOWN: usize = 8;

/// `look` is given each block of a program's code, and answers with a line of the plan and what to say of it.
fn in_each_block(context: &Context, look: impl Fn(&Change, &Document) -> Option<(usize, String)>) -> Vec<Evidence> {
    let preview = Preview::of(context);
    let is_program = |change: &&Change| {
        change.path.as_ref().is_none_or(|path| Language::of_file(path).is_some_and(Language::is_for_programs))
    };
    let describe = |(task, change): (&Item, &Change)| {
        let plan = context.document(&change.block.path)?;
        let (line, note) = look(change, &plan)?;
        Some(Evidence::new(plan.place(line), format!("{} {note}", task.label)))
    };
    let changes = preview.tasks.iter().flat_map(|it| it.changes.iter().filter(is_program).map(|own| (&it.task, own)));
    changes.filter_map(describe).take(MOST_SHOWN).collect()
}

/// Code that only stands in for the work, and code that is left out of a file that has no other. One line a block.
pub fn stubs(context: &Context) -> Vec<Evidence> {
    let preview = Preview::of(context);
    in_each_block(context, |change, plan| {
        let is_test = change.path.as_ref().is_some_and(|path| language::is_test_file(path));
        let mut lines = plan.lines(change.block.lines).filter(|line| {
            // A test's fakes raise "not implemented" on purpose.
            is_stub(line.text) && (!is_test || syntax::comment(line.text).is_some())
                || change.placed == Ok(Basis::NewFile) && is_left_out(line.text)
        });
        let line = lines.find(|line| is_there_at_the_end(&preview, change, line.text))?;
        let what = if is_stub(line.text) { "leaves a stub" } else { "leaves code out of a new file" };
        Some((line.number, format!("{what}: `{}`", safe::shorten(line.text.trim(), 80).replace('`', "'"))))
    })
}

/// Bare dots are also the body of a Python protocol.
fn is_left_out(line: &str) -> bool {
    syntax::is_elision(line) && syntax::comment(line).is_some_and(|words| words.starts_with(['.', '…']))
}

/// A stub that a later block of the plan takes out again is a step on the way.
fn is_there_at_the_end(preview: &Preview, change: &Change, text: &str) -> bool {
    let is_added = |line: &DiffLine| matches!(line, DiffLine::Added(own) if own.trim() == text.trim());
    let file = preview.files.iter().find(|file| Some(&file.path) == change.path.as_ref() && change.placed.is_ok());
    file.is_none_or(|file| file.hunks.iter().flat_map(|hunk| &hunk.lines).any(is_added))
}

/// Tests that pass whatever the code does, short of a crash. One a block.
pub fn tests_that_assert_nothing(context: &Context) -> Vec<Evidence> {
    in_each_block(context, |change, plan| {
        let code: Vec<String> = plan.lines(change.block.lines).map(|line| line.text.to_owned()).collect();
        (0..code.len()).find_map(|at| {
            let name = test_on(&code, at)?;
            let body = &code[syntax::with_preamble(&code, at)..syntax::statement(&code, at).end];
            let is_whole = syntax::is_balanced(body) && !body.iter().any(|line| syntax::is_elision(line));
            let note = format!("has a test that asserts nothing: `{}`", safe::shorten(&name, 70).replace('`', "'"));
            (is_whole && body.len() > 1 && !body.iter().any(|line| asserts(line, &name)))
                .then(|| (change.block.line() + at, note))
        })
    })
}

/// The name of the test that a line starts. A suite is none.
fn test_on(code: &[String], at: usize) -> Option<String> {
    let (defined, opener) = (definitions::in_line(&code[at])?, definitions::identifier(code[at].trim_start()));
    let is_marked = at > 0 && syntax::is_decorator(&code[at - 1]) && language::is_test_code(&code[at - 1..at]);
    let is_named = defined.name.starts_with("test_") && opener != "fn"
        || code[at].starts_with("func Test") && defined.name != "TestMain";
    let is_test = match defined.kind {
        Kind::Test => matches!(opener, "it" | "test"),
        Kind::Function => is_named || is_marked && !code[at - 1].contains("fixture"),
        _ => false,
    };
    is_test.then_some(defined.name)
}

fn asserts(line: &str, test: &str) -> bool {
    let code = line.replace(test, "").to_lowercase();
    let is_always_true =
        ["asserttrue", "assert!(true);", "expect(true).tobe(true);"].contains(&&*syntax::squeezed(&code));
    syntax::comment(line).is_none() && !is_always_true && ASSERTIONS.iter().any(|sign| code.contains(sign))
}

/// A test may well speak of a stub in a string, or expect its error.
fn is_stub(line: &str) -> bool {
    match syntax::comment(line).or_else(|| Some(line.split_once(" // ").or_else(|| line.split_once(" # "))?.1)) {
        Some(words) => STUBS.iter().any(|stub| words.starts_with(stub) || words.to_lowercase().starts_with(stub)),
        None => {
            let is_raised = ["raise ", "throw ", "panic", "todo!", "unimplemented!"]
                .iter()
                .any(|start| line.trim_start().starts_with(start));
            is_raised && STUBS.iter().any(|stub| line.contains(stub) || line.to_lowercase().contains(stub))
        }
    }
}

/// Where the spec lists its files, the source files that the plan changes besides them.
pub fn files_beyond_spec(context: &Context) -> Vec<Evidence> {
    let (listed, model, specs) = (files_of_spec(context), context.model(), context.documents_of(Stage::Spec));
    let Some((_, list)) = listed.first().filter(|_| listed.len() > 1) else { return Vec::new() };
    let mut seen = HashSet::default();
    let mut found = Vec::new();
    for task in &model.tasks {
        for file in task
            .files
            .iter()
            .filter(|file| !file.optional && file.action != FileAction::Test && seen.insert(&file.path))
        {
            let name = file.path.rsplit('/').next().unwrap_or_default();
            let is_known = listed.iter().any(|(path, _)| ends_in(&file.path, path))
                || specs.iter().any(|spec| spec.text().contains(name));
            if !is_known && !language::is_test_file(&file.path) && !name.ends_with(".md") {
                let note = format!(
                    "{} changes `{}`, which the spec's list of files does not have",
                    task.item.label, file.path
                );
                found.push(
                    Evidence::new(Place { lines: Lines::one(file.line), ..task.item.place.clone() }, note)
                        .beside(list.clone()),
                );
            }
        }
    }
    found.truncate(MOST_SHOWN);
    found
}
