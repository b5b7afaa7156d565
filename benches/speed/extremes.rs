//! Projects that are large in one way: a long history, a long list of topics, a full matrix.

use std::{fmt::Write as _, io::Write as _, path::Path, process::Stdio};

use crate::{BINARY, EVERYTHING, Outcome, command, medians, peak_memory, screen::Screen, show, write};

const PLANS: usize = 200;
const COMMITS_A_PLAN: usize = 100;
const TASKS_A_PLAN: usize = 8;
const TOPICS: usize = 2_500;
const MATRIX_SIDE: usize = 500;

fn plan_path(number: usize) -> String {
    format!("docs/superpowers/plans/2026-01-01-topic-{number}.md")
}

fn source_path(plan: usize, task: usize) -> String {
    format!("src/area{}/topic{plan}/part{task}.py", plan % 20)
}

fn plan(number: usize) -> String {
    let task = |task: usize| {
        let path = source_path(number, task);
        format!("### Task {}: Part {task}\n\n**Files:**\n- Create: `{path}`\n\nRun: `pytest`\n\n", task + 1)
    };
    format!("# Topic {number}\n\n{}", (0..TASKS_A_PLAN).map(task).collect::<String>())
}

/// Each plan is committed, and the commits after it change its files.
fn generate_history(root: &Path) -> Outcome<()> {
    let mut stream = String::new();
    for commit in 0..PLANS * COMMITS_A_PLAN {
        let (number, step) = (commit / COMMITS_A_PLAN, commit % COMMITS_A_PLAN);
        let (path, text) = match step {
            0 => (plan_path(number), plan(number)),
            _ => (source_path(number, step % TASKS_A_PLAN), format!("VALUE = {commit}\n")),
        };
        let (subject, time) = (format!("Change {commit}"), 1_767_225_600 + 600 * commit);
        writeln!(stream, "commit refs/heads/main\ncommitter bench <bench@example.com> {time} +0000")?;
        writeln!(stream, "data {}\n{subject}\nM 644 inline {path}\ndata {}\n{text}", subject.len(), text.len())?;
    }
    command(root, &["git", "init", "-q", "-b", "main"]).status()?;
    let mut import = command(root, &["git", "fast-import"]).stdin(Stdio::piped()).spawn()?;
    import.stdin.take().ok_or("git has no input")?.write_all(stream.as_bytes())?;
    if !import.wait()?.success() || !command(root, &["git", "reset", "-q", "--hard"]).status()?.success() {
        return Err("git could not make the history".into());
    }
    Ok(write(root, ".git/info/exclude", ".config/\n.state/\n")?)
}

fn history() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    generate_history(root)?;
    println!("{PLANS} plans and {} commits", PLANS * COMMITS_A_PLAN);
    let [everything, log] = medians(root, [&EVERYTHING, &["git", "log", "--name-only"]]);
    show("check everything, results included", everything, "ms");
    show("git log --name-only", log, "ms");
    show("peak memory", peak_memory(root, &EVERYTHING), "MB");
    Ok(())
}

fn topic_list() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    (0..TOPICS).try_for_each(|number| write(folder.path(), &plan_path(number), &plan(number)))?;
    let mut screen = Screen::start(folder.path(), &[BINARY])?;
    println!("A list of {TOPICS} topics");
    show("first frame", Some(screen.first_frame.as_secs_f64() * 1e3), "ms");
    screen.wait_until_quiet();
    show("idle screen", screen.idle_share().map(|share| share * 100.0), "% of a core");
    Ok(())
}

fn full_matrix() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let each = |text: &dyn Fn(usize) -> String| (1..=MATRIX_SIDE).map(text).collect::<String>();
    let spec = each(&|number| format!("### R{number}. Rule {number}\n\nIt holds.\n\n"));
    let plan = each(&|number| format!("### Task {number}: Part {number}\n\n**Closes:** R1-R{MATRIX_SIDE}\n\n"));
    write(folder.path(), "docs/superpowers/specs/2026-01-01-topic-0-design.md", &format!("# Spec\n\n{spec}"))?;
    write(folder.path(), &plan_path(0), &format!("# Plan\n\n{plan}"))?;
    println!("{MATRIX_SIDE} × {MATRIX_SIDE} links");
    show("peak memory of the trace as JSON", peak_memory(folder.path(), &[BINARY, "trace", "plan", "topic-0"]), "MB");
    Ok(())
}

pub fn measure() -> Outcome<()> {
    history()?;
    topic_list()?;
    full_matrix()
}
