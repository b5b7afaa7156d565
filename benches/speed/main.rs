//! `cargo bench`: the release binary on a generated project, beside rumdl where that is installed.
//! `cargo bench -- large` and `cargo bench -- extremes` measure only those parts. docs/performance.md has the method.

mod extremes;
mod large;
mod project;
mod screen;

use std::{
    io::Read,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use screen::Screen;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const BINARY: &str = env!("CARGO_BIN_EXE_specwalk");
const EVERYTHING: [&str; 5] = [BINARY, "check", "--all", "--force", "--keep-going"];
const RUMDL: [&str; 4] = ["rumdl", "check", "--no-cache", "--no-config"];
const RUNS: usize = 9;
const KEYS_A_PANE: usize = 300;

/// A name, the keys that lead there, and the keys that are timed in turn.
const PANES: [(&str, &str, &str); 5] = [
    ("artifact", "1", "jjj}jjj\x04jjjZ}jjjk"),
    ("findings", "2", "jj]jj]jj]jj]j[[[[*jjjj*"),
    ("dependencies", "3", "jjjlljjkhjllgj"),
    ("coverage", "4", "jljl+jlhk-jjgu"),
    ("walkthrough", "W", "ljjljjlh"),
];

/// Keeps the user's own configuration and journals out of it.
fn own_folders(root: &Path) -> [(&'static str, PathBuf); 2] {
    [("XDG_CONFIG_HOME", root.join(".config")), ("XDG_STATE_HOME", root.join(".state"))]
}

fn command(root: &Path, words: &[&str]) -> Command {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(root).envs(own_folders(root)).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn write(root: &Path, path: &str, text: &str) -> std::io::Result<()> {
    let file = root.join(path);
    std::fs::create_dir_all(file.parent().unwrap_or(root))?;
    std::fs::write(file, text)
}

fn percentile(mut times: Vec<Duration>, percent: usize) -> f64 {
    times.sort();
    times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3
}

/// `None` if the program is not installed or cannot use the files.
fn time(root: &Path, words: &[&str]) -> Option<Duration> {
    let start = Instant::now();
    matches!(command(root, words).status().ok()?.code(), Some(0 | 1)).then(|| start.elapsed())
}

/// In milliseconds. The commands take turns, so that a busy moment of the machine slows them all.
fn medians<const N: usize>(root: &Path, commands: [&[&str]; N]) -> [Option<f64>; N] {
    let rounds: Vec<_> = (0..RUNS).map(|_| commands.map(|words| time(root, words))).collect();
    std::array::from_fn(|at| Some(percentile(rounds.iter().map(|round| round[at]).collect::<Option<_>>()?, 50)))
}

/// In megabytes. The JSON is larger than a pipe, so the process is still there to be asked once it has begun to print.
fn peak_memory(root: &Path, words: &[&str]) -> Option<f64> {
    let mut child = command(root, &[words, &["--format", "json"]].concat()).stdout(Stdio::piped()).spawn().ok()?;
    let mut output = child.stdout.take()?;
    let status =
        output.read_exact(&mut [0]).and_then(|()| std::fs::read_to_string(format!("/proc/{}/status", child.id())));
    drop(output);
    child.wait().ok()?;
    let status = status.ok()?;
    Some(status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

fn show(name: &str, figure: Option<f64>, unit: &str) {
    println!("{name:52}{}", figure.map_or_else(|| "not measured".into(), |figure| format!("{figure:8.2} {unit}")));
}

/// `approach` leads to the pane, and `keys` are timed in turn.
fn time_keys(screen: &mut Screen, pane: &str, approach: &str, keys: &str) -> Outcome<()> {
    approach.chars().try_for_each(|key| screen.press(key).map(drop))?;
    let times: Vec<Duration> =
        keys.chars().cycle().take(KEYS_A_PANE).map(|key| screen.press(key)).collect::<Outcome<_>>()?;
    show(&format!("key to frame, {pane}: median"), Some(percentile(times.clone(), 50)), "ms");
    show("  99th percentile", Some(percentile(times, 99)), "ms");
    Ok(())
}

fn main() -> Outcome<()> {
    if std::env::args().any(|argument| argument == "large") {
        return large::measure();
    }
    if std::env::args().any(|argument| argument == "extremes") {
        return extremes::measure();
    }
    let (real, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let (root, plan) = (real.path(), project::generate(real.path(), 1)?);
    project::generate(large.path(), 10)?;
    let folders = std::fs::read_dir(root.join("docs/superpowers"))?
        .flatten()
        .flat_map(|it| std::fs::read_dir(it.path()))
        .flatten();
    let sizes: Vec<u64> = folders.flatten().flat_map(|file| file.metadata()).map(|metadata| metadata.len()).collect();
    let (bytes, largest) = (sizes.iter().sum::<u64>() as f64, sizes.iter().max().copied().unwrap_or(0));
    println!("{} documents, {:.1} MB, the largest {} KB", sizes.len(), bytes / 1e6, largest / 1000);

    let ratio = |one: Option<f64>, other: Option<f64>| Some(one? / other?);
    let [all, rumdl_all] = medians(root, [&EVERYTHING, &[&RUMDL[..], &["docs"]].concat()]);
    show("check everything, uncached", all, "ms");
    show("rumdl on the same files", rumdl_all, "ms");
    show("  times as fast", ratio(rumdl_all, all), "×");
    let [gate, rumdl_one] = medians(root, [&[BINARY, "gate", "plan", &plan], &[&RUMDL[..], &[&plan]].concat()]);
    let frames = (0..RUNS).map(|_| Ok(Screen::open(root, &plan)?.first_frame)).collect::<Outcome<_>>()?;
    show("gate on the largest plan", gate, "ms");
    show("first frame of the largest plan", Some(percentile(frames, 50)), "ms");
    show("rumdl on the largest plan", rumdl_one, "ms");
    let [tenfold] = medians(large.path(), [&EVERYTHING]);
    show("check ten times as much", tenfold, "ms");
    show("  times as long", ratio(tenfold, all), "×");
    show("peak memory", peak_memory(root, &EVERYTHING), "MB");
    show("peak memory at ten times", peak_memory(large.path(), &EVERYTHING), "MB");

    for (pane, approach, keys) in PANES {
        time_keys(&mut Screen::open(root, &plan)?, pane, approach, keys)?;
    }
    show("idle screen", Screen::open(root, &plan)?.idle_share().map(|share| share * 100.0), "% of a core");
    large::measure()?;
    extremes::measure()
}
