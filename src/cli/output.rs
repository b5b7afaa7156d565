//! Standard output and standard error.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Read, Write},
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use super::Exit;
use crate::{
    report::text::Paint,
    store::{FileError, environment},
    text::{Language, encoding, limits::DOCUMENT_BYTES, safe},
    workspace::{Error, Saved},
};

/// A reader that has seen enough and closed the pipe is no error.
pub fn print(text: &str) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(FileError::new("standard output", format!("it cannot be written ({error})")).into())
        }
        _ => Ok(()),
    }
}

pub fn read_input() -> Result<String, Error> {
    let (mut bytes, name) = (Vec::new(), "standard input");
    io::stdin().take(DOCUMENT_BYTES + 1).read_to_end(&mut bytes).map_err(|error| FileError::reading(name, &error))?;
    if bytes.len() as u64 > DOCUMENT_BYTES {
        return Err(
            FileError::new(name, format!("it is over the limit of {} MB; send less", DOCUMENT_BYTES >> 20)).into()
        );
    }
    Ok(encoding::decode(bytes).map_err(|error| FileError::new(name, error))?.0)
}

pub fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<(), Error> {
    print(&lines.into_iter().map(|line| safe::one_line(&line) + "\n").collect::<String>())
}

pub fn complain(problem: &dyn Display) -> Exit {
    let _ = writeln!(io::stderr(), "specwalk: {}", safe::one_line(&problem.to_string()));
    Exit::Unusable
}

pub fn paint() -> Paint {
    Paint(io::stdout().is_terminal() && environment::allows_colour())
}

/// Names each file that a save could not write.
pub fn problems(saved: &Saved) -> Exit {
    saved.problems.iter().map(|problem| complain(problem)).max().unwrap_or(Exit::Fine)
}

pub fn written(saved: &Saved, language: Language) -> impl Iterator<Item = String> {
    let paths = saved.written.iter().map(|path| message!("note.wrote", path = path));
    saved.notes.iter().cloned().chain(paths).map(move |message| message.say(language))
}

/// A count on the terminal, once a run has lasted long enough to need one.
pub struct Progress {
    total: usize,
    done: AtomicUsize,
    quiet_until: Option<Instant>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let quiet_until = io::stderr().is_terminal().then(|| Instant::now() + Duration::from_millis(400));
        Self { total, done: AtomicUsize::new(0), quiet_until }
    }

    fn is_shown(&self) -> bool {
        self.total > 1 && self.quiet_until.is_some_and(|until| Instant::now() > until)
    }

    pub fn step(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if self.is_shown() {
            let _ = write!(io::stderr(), "\rchecked {done} of {} topics", self.total);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown() {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}
