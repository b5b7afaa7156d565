//! An agent's side of a review: a process with no terminal, which asks and waits.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use super::common::{BINARY, Output, Project};

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A plan on which no rule fires. Its lines 11 and 13 are the same.
pub const PLAN: &str = "\
# Cache the catalogue

**Goal:** answer a search from memory.

### Task 1: Add the cache

**Files:**
- Create: `src/cache.py`

Keep every answer for an hour.
Log each miss.
Evict the oldest answer first.
Log each miss.

Run: `pytest tests/test_cache.py`
Expected: the second search reads no file

### Task 2: Warm it

**Files:**
- Create: `src/warm.py`

Load all titles at the start.

Run: `pytest tests/test_warm.py`
Expected: the first search reads no file
";

/// A repository without any document.
pub fn empty_project() -> Project {
    let project = Project::new(&[("src/search.py", "def search():\n    pass\n")]);
    project.commit("Search");
    project
}

pub struct Asker {
    child: Child,
    /// Standard error line by line, and standard output once it is closed.
    complaints: Receiver<String>,
    answer: Receiver<String>,
}

impl Asker {
    pub fn start(project: &Project, arguments: &[&str]) -> Self {
        Self::spawn(project.command(BINARY, arguments), "")
    }

    pub fn spawn(mut command: Command, input: &str) -> Self {
        let mut child = command.spawn().expect("the program starts");
        child.stdin.take().expect("a pipe").write_all(input.as_bytes()).expect("it reads its input");
        let (mut out, err) = (child.stdout.take().expect("a pipe"), child.stderr.take().expect("a pipe"));
        let ((complain, complaints), (tell, answer)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(err).lines().map_while(Result::ok).try_for_each(|it| complain.send(it))
        });
        std::thread::spawn(move || {
            let mut text = String::new();
            out.read_to_string(&mut text).map(|_| tell.send(text))
        });
        Self { child, complaints, answer }
    }

    /// Returns once the request is posted, and no launcher is left to try.
    #[track_caller]
    pub fn waits(self) -> Self {
        let mut said = Vec::new();
        while !said.last().is_some_and(|line: &String| line.contains("specwalk: waiting")) {
            said.push(self.complaints.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("it does not wait: {said:?}")));
        }
        self
    }

    pub fn kill(&mut self) {
        self.child.kill().expect("it is killed");
        self.child.wait().expect("its status");
    }

    #[track_caller]
    pub fn ends(mut self) -> Output {
        let out = self.answer.recv_timeout(PATIENCE).expect("an answer");
        let code = self.child.wait().expect("its status").code().unwrap_or(-1);
        Output { code, out, err: self.complaints.iter().collect::<Vec<_>>().join("\n") }
    }
}

impl Drop for Asker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Runs the `specwalk reply` that the feedback names, as an agent would.
#[track_caller]
pub fn reply(project: &Project, feedback: &str, id: &str, text: &str) {
    let command = feedback.lines().find_map(|line| line.trim().strip_prefix("specwalk reply ID ")).expect("a command");
    let script = format!("\"$0\" reply {id} {}", command.replace("--text TEXT", "--text \"$1\""));
    super::common::finish(project.command("sh", &["-c", &script, BINARY, text]), "").exits(0);
}

/// Keys that put the cursor on the next line with this text.
pub fn go_to(text: &str) -> String {
    format!("/{text}\r")
}
