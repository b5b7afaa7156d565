//! Whether each task is verified, by commands that exist, and undisturbed by its siblings.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use super::{Milestone, Placed, each_slice, each_task, not_run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::milestone::shell::Toolbox,
    review::Severity,
    text::{FilePath, listing::some_of},
};

pub static UNVERIFIED: Rule =
    Rule { id: "milestone-unverified-change", severity: Severity::Warning, check: unverified };
pub static UNKNOWN_COMMAND: Rule =
    Rule { id: "milestone-unknown-command", severity: Severity::Critical, check: unknown_commands };
pub static INLINE_CODE: Rule = Rule { id: "milestone-inline-code", severity: Severity::Warning, check: inline_code };
pub static RACE: Rule = Rule { id: "milestone-parallel-race", severity: Severity::Critical, check: races };

fn is_production(path: &str) -> bool {
    let path = FilePath::from(path.to_ascii_lowercase());
    let is_under = |folders: &[&str]| path.folder().split('/').any(|folder| folders.contains(&folder));
    let stem = path.stem();
    let is_test = is_under(&["test", "tests", "__tests__", "spec", "e2e", "fixtures", "testdata"])
        || stem.starts_with("test_")
        || ["_test", ".test", ".spec", "_spec"].iter().any(|end| stem.ends_with(end));
    let is_prose = ["md", "mdx", "rst", "adoc"].iter().any(|it| path.has_extension(it)) || stem == "license";
    !is_test && !is_under(&["docs", "doc"]) && (!is_prose || is_under(&["agents", "workflows"]))
}

/// The first production file of a task that nothing verifies.
fn unverified_file<'a>(placed: &Placed<'a>) -> Option<&'a str> {
    let task = placed.task;
    let is_verified = task.tag.filled("tdd") == Some("true") || task.verify_lines().next().is_some();
    task.files.iter().map(|(path, _)| path.as_str()).find(|path| !is_verified && is_production(path))
}

fn unverified(context: &Context) -> Outcome {
    each_task(context, |placed| {
        unverified_file(&placed).map(|path| placed.hit(message!("milestone.unverified", path = path)))
    })
}

fn unknown_commands(context: &Context) -> Outcome {
    let milestone = Milestone::of(context);
    if milestone.tasks().next().is_none() {
        return not_run();
    }
    let (mut toolbox, mut hits) = (Toolbox::new(context, &milestone.layout.home()), Vec::new());
    for (slice, plan) in milestone.plans() {
        for task in &plan.tasks {
            let action = task.action.as_ref().map_or("", |action| plan.source.body(action));
            for path in task.files.iter().filter_map(|(path, _)| milestone.layout.root.resolve(path)) {
                toolbox.planned.entry(path).or_default().push(action);
            }
        }
        // A command that several tasks of a slice call is one fault.
        let mut seen = HashSet::default();
        for (task, script) in plan.tasks.iter().flat_map(|task| task.scripts.iter().map(move |script| (task, script))) {
            for unknown in toolbox.unknown_in(&script.text).into_iter().filter(|it| seen.insert(it.command.clone())) {
                let place = plan.source.document.place(script.line + unknown.line);
                let subject = format!("{} {}", slice.id, unknown.command);
                hits.push(Hit::new(subject, place, unknown.why.with("task", &task.id)).quoting(unknown.command));
            }
        }
    }
    Outcome::Ran(hits)
}

fn inline_code(context: &Context) -> Outcome {
    static INLINE: LazyLock<Regex> = pattern!(
        r"(?:^|[\s;&|(/])((?:(?:node|bun)(?: --?[\w=-]+)* (?:-e|-p|--eval|--print)|python[0-9.]*(?: -\w)* -c|(?:ruby|perl)(?: -\w+)* -e|php -r|deno eval))(?:[\s=]|$)"
    );
    each_task(context, |placed| {
        let mut lines = placed.task.verify_lines();
        let (line, command) = lines.find_map(|(line, text)| Some((line, INLINE.captures(text)?.get(1)?.as_str())))?;
        let hit = placed.hit(message!("milestone.verify.inline", command = command)).quoting(command);
        Some(Hit { place: placed.plan.source.document.place(line), ..hit })
    })
}

/// The command in a line that reads the whole work tree.
fn tree_reader(line: &str) -> Option<String> {
    let line = line.to_ascii_lowercase();
    let words = line.split(|c: char| c.is_whitespace() || ";&|()`'\"".contains(c)).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.map(|word| word.rsplit_once("bin/").map_or(word, |(_, name)| name)).collect();
    (0..words.len()).find_map(|at| match words[at..] {
        [name @ ("update-docs" | "pint" | "eslint" | "tsc"), ..] => Some(name.to_owned()),
        ["git", "diff" | "status" | "ls-files" | "log", ..]
        | ["pre-commit", "run", ..]
        | ["phpstan", "analyse" | "analyze", ..] => Some(words[at..at + 2].join(" ")),
        ["find", ref rest @ ..] if rest.iter().take(8).any(|word| *word == "-newer") => Some("find -newer".to_owned()),
        _ => None,
    })
}

fn races(context: &Context) -> Outcome {
    each_slice(context, |_, plan| {
        let parallel = || plan.tasks.iter().filter(|task| task.needs.is_empty());
        let writers: Vec<&str> = parallel().filter(|task| !task.files.is_empty()).map(|task| &*task.id).collect();
        let hits = parallel().filter_map(|task| {
            let (line, command) = task.verify_lines().find_map(|(line, text)| Some((line, tree_reader(text)?)))?;
            let mut siblings = writers.iter().filter(|id| **id != task.id).peekable();
            siblings.peek()?;
            let message = message!("milestone.race", task = &task.id, command = command);
            Some(Hit::new(&task.id, plan.source.document.place(line), message.with("siblings", some_of(siblings))))
        });
        hits.collect::<Vec<_>>()
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn only_production_changes_need_a_verify_command() {
        with_sibling("", "<files>agents/a.md</files><verify><manual>look</manual></verify>")
            .raises(&UNVERIFIED, &["agents/a.md"]);
        with_sibling("", "<files>README.md, tests/a.py, src/a.test.ts</files>").raises(&UNVERIFIED, &[]);
        with_sibling("", "<files>src/a.py</files>")
            .edit(FIRST, "\"haiku\"", "\"haiku\" tdd=\"true\"")
            .raises(&UNVERIFIED, &[]);
    }

    #[test]
    fn a_command_is_reported_at_its_line() {
        let verifying = clean().edit(SECOND, "pytest tests/test_api.py", "pytest \\\n tests &amp;&amp;\n frobnicate");
        verifying.raises(&UNKNOWN_COMMAND, &["S002-PLAN.md:26 CRITICAL M001-S002-T0001 verifies with `frobnicate`"]);
    }

    #[test]
    fn what_the_plan_adds_by_then_can_be_run() {
        let adding = |action: &str| {
            let verify = "<verify>./check.sh && npm run smoke</verify>";
            with_sibling("", &format!("<files>check.sh, package.json</files><action>{action}</action>{verify}"))
                .with("package.json", "{}")
        };
        adding("Add the script `smoke`").raises(&UNKNOWN_COMMAND, &[]);
        adding("Bump the version").raises(&UNKNOWN_COMMAND, &["npm run smoke"]);
    }

    #[test]
    fn reading_the_work_tree_races_with_a_sibling_that_writes() {
        with_sibling("", "<verify>vendor/bin/phpstan analyse</verify>")
            .raises(&RACE, &["`phpstan analyse` while M001-S001-T0001"]);
        with_sibling("", "<verify>test -f eslint.config.js</verify>").raises(&RACE, &[]);
        clean().edit(FIRST, "pytest tests/test_tags.py", "git diff").raises(&RACE, &[]);
    }

    #[test]
    fn inline_code_hides_what_is_run() {
        let verifying = |command| clean().edit(SECOND, "pytest tests/test_api.py", command);
        verifying("true && node -e 'x()'").raises(&INLINE_CODE, &["`node -e`"]);
        verifying(".venv/bin/python3 -c 'import a'").raises(&INLINE_CODE, &["`python3 -c`"]);
        verifying("python -m pytest -c tox.ini; grep -e node a").raises(&INLINE_CODE, &[]);
    }
}
