//! The screen on a plan in a git repository of 100,000 source files.

use std::{path::Path, time::Duration};

use crate::{Outcome, RUNS, command, percentile, screen::Screen, show, time_keys, write};

const FILES: usize = 100_000;
const TASKS: usize = 12;
const PLAN: &str = "docs/superpowers/plans/2026-01-01-large.md";
/// A reviewer reads for at least this long before the first key.
const READING: Duration = Duration::from_secs(2);

/// What is opened, the words of the plan's line that names it, and what then shows.
const LOOKUPS: [(&str, &str, &str); 4] = [
    ("a path", "whole path", "function step500_0("),
    ("a path by its ending", "an ending", "function step777_0("),
    ("a name in a file of the plan", "near name", "function step1_3("),
    ("a name anywhere", "far name", "function step99999_3("),
];

fn path_of(file: usize) -> String {
    format!("packages/p{}/src/m{}/part{file}.ts", file / 1_000, file / 50 % 20)
}

fn function(file: usize, number: usize, factor: usize) -> String {
    format!(
        "export function step{file}_{number}(input: Input): number {{\n  const rows = input.rows.filter((row) => row.id > {number});\n  return rows.length * {factor};\n}}\n"
    )
}

fn plan() -> String {
    let mut plan = format!(
        "# Large\n\n**Goal:** count twice.\n\n- A whole path: `{}`\n- Only an ending: `m15/part777.ts`\n- A near name: `step1_3`\n- A far name: `step99999_3`\n\n",
        path_of(500)
    );
    for task in 1..=TASKS {
        let (old, new) = (path_of(task), path_of(task).replace(".ts", ".test.ts"));
        let test: String = (0..8).map(|number| function(FILES + task, number, 1)).collect();
        plan += &format!(
            "### Task {task}: Count part {task}\n\n**Files:**\n- Modify: `{old}`\n- Create: `{new}`\n\nCreate `{new}`:\n\n```ts\n{test}```\n\n\
             Replace `step{task}_2` in `{old}` with:\n\n```ts\n{}```\n\nRun: `npm test part{task}`\nExpected: 3 tests pass\n\n",
            function(task, 2, 2).replace("rows.length", "countRows(rows)")
        );
    }
    plan
}

fn generate(root: &Path, files: usize) -> Outcome<()> {
    for file in 0..files {
        write(root, &path_of(file), &(0..8).map(|number| function(file, number, 1) + "\n").collect::<String>())?;
    }
    write(root, PLAN, &plan())?;
    write(root, ".gitignore", ".config/\n.state/\n")?;
    let git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
    for words in [&["init", "-q"][..], &["add", "-A"], &["commit", "-q", "--no-gpg-sign", "-m", "Plan"]] {
        if !command(root, &[&git, words].concat()).status()?.success() {
            return Err(format!("git {} failed", words[0]).into());
        }
    }
    Ok(())
}

fn first_frame(root: &Path) -> Outcome<f64> {
    let frames = (0..RUNS).map(|_| Ok(Screen::open(root, PLAN)?.first_frame)).collect::<Outcome<_>>()?;
    Ok(percentile(frames, 50))
}

/// A new process, so that nothing is remembered from an earlier measurement.
fn opened(root: &Path) -> Outcome<Screen> {
    let screen = Screen::open(root, PLAN)?;
    std::thread::sleep(READING);
    Ok(screen)
}

/// The median time from `keys` to `awaited`, after the keys of `approach`.
fn time_to(root: &Path, approach: &str, keys: &str, awaited: &str) -> Outcome<Option<f64>> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let mut screen = opened(root)?;
        screen.press_for(approach, "")?;
        times.push(screen.press_for(keys, awaited)?);
    }
    Ok(Some(percentile(times, 50)))
}

fn keys_during_a_search(root: &Path) -> Outcome<Option<f64>> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let mut screen = opened(root)?;
        screen.press_for("/far name\r", "Match 1")?;
        times.push(screen.press('\r')?);
        while screen.shows("Looking for") {
            times.push(screen.press('z')?);
        }
    }
    Ok(Some(percentile(times, 99)))
}

pub fn measure() -> Outcome<()> {
    let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
    generate(small.path(), 2 * TASKS)?;
    generate(large.path(), FILES)?;
    let root = large.path();
    println!("A repository of {FILES} files");
    show("first frame", Some(first_frame(root)?), "ms");
    show("  of the same plan in a small repository", Some(first_frame(small.path())?), "ms");
    for (what, line, awaited) in LOOKUPS {
        show(&format!("open {what}"), time_to(root, &format!("/{line}\r"), "\r", awaited)?, "ms");
    }
    show("key to frame during a search: 99th percentile", keys_during_a_search(root)?, "ms");
    show("find a file by its letters", time_to(root, "\x10", "part98765", &path_of(98_765))?, "ms");
    show("open the preview", time_to(root, "1", "B", "Preview ─")?, "ms");
    show("open the walkthrough's first task", time_to(root, "W", "l", "Preview ─")?, "ms");
    time_keys(&mut opened(root)?, "source", "/whole path\r\r", "jjj}jG{kg")?;
    time_keys(&mut opened(root)?, "preview", "C", "ljjj}lGgh")?;
    time_keys(&mut opened(root)?, "walkthrough", "Wl", "  lhh")
}
