//! Runs the user's advisor command in the background: a brief goes in, and an answer comes out.

use std::{
    io::{self, Read, Write},
    path::Path,
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crate::text::limits::DOCUMENT_BYTES;

#[derive(Debug, thiserror::Error)]
pub enum AdvisorError {
    #[error("the advisor could not be run ({0}); check `advisor` in your config.toml")]
    NotStarted(#[from] io::Error),
    #[error("the advisor failed ({status}): {said}")]
    Failed { status: std::process::ExitStatus, said: String },
    #[error("the advisor gave no answer in {0} s; `advisor_timeout_seconds` in your config.toml allows it more")]
    TimedOut(u64),
}

/// Dropping it ends the command, with whatever that started.
pub struct Advisor {
    child: Child,
    /// Standard output and standard error.
    readers: Vec<JoinHandle<String>>,
    started: Instant,
    patience: Duration,
}

fn read_in_background(stream: Option<impl Read + Send + 'static>) -> JoinHandle<String> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = stream.map(|stream| stream.take(DOCUMENT_BYTES).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

/// In a process group of its own, so that whatever it starts can be ended with it.
#[cfg(unix)]
fn in_shell(command: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).process_group(0);
    shell
}

/// cmd does not read the quoting that other programs do. With `/S` it takes off the outer quotes and nothing else.
#[cfg(windows)]
fn in_shell(command: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    shell.args(["/S", "/C"]).raw_arg(format!("\"{command}\""));
    shell
}

impl Advisor {
    /// `command` comes from the user's own configuration, never from a project.
    pub fn start(command: &str, folder: &Path, brief: String, patience: Duration) -> Result<Self, AdvisorError> {
        let mut shell = in_shell(command);
        shell.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());

        let mut child = shell.spawn()?;
        let input = child.stdin.take();
        thread::spawn(move || input.map(|mut input| input.write_all(brief.as_bytes())));
        let readers = vec![read_in_background(child.stdout.take()), read_in_background(child.stderr.take())];
        Ok(Self { child, readers, started: Instant::now(), patience })
    }

    /// `None` while it is still at work.
    pub fn answer(&mut self) -> Option<Result<String, AdvisorError>> {
        let has_spoken = self.readers.iter().all(JoinHandle::is_finished);
        let Some(status) = has_spoken.then(|| self.child.try_wait().ok().flatten()).flatten() else {
            return (self.started.elapsed() > self.patience)
                .then_some(Err(AdvisorError::TimedOut(self.patience.as_secs())));
        };
        let mut streams = self.readers.drain(..).map(|reader| reader.join().unwrap_or_default());
        let (answer, complaint) = (streams.next().unwrap_or_default(), streams.next().unwrap_or_default());
        let said = complaint.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it said nothing").to_owned();
        Some(if status.success() { Ok(answer) } else { Err(AdvisorError::Failed { status, said }) })
    }
}

impl Drop for Advisor {
    fn drop(&mut self) {
        #[cfg(unix)]
        if !self.readers.is_empty() {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
