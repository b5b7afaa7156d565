//! The caller's terminal, for a command whose input or output is redirected.

/// Does `work` with the caller's terminal as standard input and output. `None` if the caller has none.
///
/// Only a standard stream counts. A process that an agent started with pipes may still be able to open `/dev/tty`, but
/// that is the agent's screen.
#[cfg(unix)]
pub fn lend<T>(work: impl FnOnce() -> T) -> Option<T> {
    use std::{io, os::fd::AsFd};

    use rustix::{process::getpgrp, stdio, termios::tcgetpgrp};

    let (input, output, errors) = (io::stdin(), io::stdout(), io::stderr());
    let mut streams = [output.as_fd(), errors.as_fd(), input.as_fd()].into_iter();
    // A job in the background would be stopped as soon as it touched the terminal.
    let terminal = streams.find(|stream| tcgetpgrp(stream) == Ok(getpgrp()))?.try_clone_to_owned().ok()?;
    let own_output = output.as_fd().try_clone_to_owned().ok()?;
    stdio::dup2_stdin(&terminal).and_then(|()| stdio::dup2_stdout(&terminal)).ok()?;
    let outcome = work();
    let _ = io::Write::flush(&mut output.lock());
    let _ = stdio::dup2_stdout(&own_output);
    Some(outcome)
}

/// Does `work` if standard input and output are a console. `None` if they are not.
#[cfg(not(unix))]
pub fn lend<T>(work: impl FnOnce() -> T) -> Option<T> {
    use std::io::{self, IsTerminal};

    (io::stdin().is_terminal() && io::stdout().is_terminal()).then(work)
}
