//! A scratch project, and the real binary run in it.

pub mod chain;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_specwalk");

/// Through these, a test would open a pane in the user's own terminal, or change their agents' settings.
const BLANKED: [&str; 8] = [
    "TMUX",
    "ZELLIJ",
    "KITTY_LISTEN_ON",
    "WEZTERM_PANE",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_REMOTE",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
];

pub struct Project {
    /// Holds the project, and beside it the user's configuration and state.
    pub home: TempDir,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let home = TempDir::new().expect("a temporary folder");
        let root = home.path().canonicalize().expect("its real path").join("project");
        fs::create_dir(&root).expect("the project's folder");
        let project = Self { home, root };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// The built-in demo project, with its git history.
    pub fn demo() -> Self {
        let project = Self::new(&[]);
        project.run(&["demo", "."]).exits(0);
        project
    }

    /// A copy of a folder under `tests/fixtures`.
    pub fn fixture(name: &str) -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).expect("a folder");
            for entry in fs::read_dir(from).expect("the fixture").flatten() {
                match entry.path().is_dir() {
                    true => copy(&entry.path(), &to.join(entry.file_name())),
                    false => drop(fs::copy(entry.path(), to.join(entry.file_name())).expect("a copy")),
                }
            }
        }
        let project = Self::new(&[]);
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name), &project.root);
        project
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().expect("a folder")).expect("its folder");
        fs::write(file, bytes).expect("the file");
    }

    /// A shell script in the place of a program, for [`Self::path_with_programs`].
    #[cfg(unix)]
    pub fn write_program(&self, name: &str, script: &str) {
        let path = format!("../bin/{name}");
        self.write(&path, format!("#!/bin/sh\n{script}\n"));
        let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(self.root.join(path), mode).expect("its mode");
    }

    /// A PATH with those programs and a shell, and nothing else of this machine's.
    #[cfg(unix)]
    pub fn path_with_programs(&self) -> String {
        self.write_program("sh", "exec /bin/sh \"$@\"");
        self.home.path().join("bin").display().to_string()
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces the last occurrence, which is the body's where frontmatter quotes it.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        let (before, after) = text.rsplit_once(old).unwrap_or_else(|| panic!("{path} has no {old:?}"));
        self.write(path, format!("{before}{new}{after}"));
    }

    /// Nothing of the machine's own configuration reaches the binary or git.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let below = |name: &str| self.home.path().join(name).display().to_string();
        let fixed = [("LC_ALL", "C.UTF-8"), ("GIT_CONFIG_NOSYSTEM", "1"), ("USER", "tester"), ("NO_COLOR", "")];
        let folders =
            [("HOME", ""), ("XDG_CONFIG_HOME", "config"), ("XDG_STATE_HOME", "state"), ("GIT_CONFIG_GLOBAL", "none")];
        let fixed =
            fixed.into_iter().chain(BLANKED.map(|name| (name, ""))).map(|(name, value)| (name, value.to_owned()));
        fixed.chain(folders.into_iter().map(|(name, folder)| (name, below(folder)))).collect()
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.root).envs(self.environment());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.feed(arguments, "")
    }

    /// Runs the binary with this on its standard input.
    pub fn feed(&self, arguments: &[&str], input: &str) -> Output {
        finish(self.command(BINARY, arguments), input)
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let arguments = [&["-c", "user.name=tester", "-c", "user.email=tester@example.com"], arguments].concat();
        finish(self.command("git", &arguments), "").exits(0).out.trim().to_owned()
    }

    /// Commits everything, in a new repository if there is none.
    pub fn commit(&self, subject: &str) {
        if !self.root.join(".git").exists() {
            self.git(&["init", "-q", "-b", "main"]);
        }
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", subject]);
    }

    /// The first document of `check … --force --keep-going --format json`.
    #[track_caller]
    pub fn checked(&self, target: &[&str]) -> Value {
        let arguments = [&["check", "--force", "--keep-going", "--format", "json"], target].concat();
        self.run(&arguments).json()["documents"][0].take()
    }
}

pub fn finish(mut command: Command, input: &str) -> Output {
    let mut child = command.spawn().expect("the program starts");
    // A program that does not read its input may have gone already.
    let _ = child.stdin.take().expect("a pipe").write_all(input.as_bytes());
    let output = child.wait_with_output().expect("the program ends");
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Output { code: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
}
