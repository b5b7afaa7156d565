//! The tmux that specwalk runs in, if it runs in one.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use super::environment;

/// Unless it is told otherwise, tmux ignores OSC 52 from programs, but passes its own buffers on to the clipboard.
pub fn load_buffer(text: &str) {
    let mut tmux = Command::new("tmux");
    tmux.args(["load-buffer", "-w", "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    if environment::variable("TMUX").is_some()
        && let Ok(mut child) = tmux.spawn()
    {
        let _ = child.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
        let _ = child.wait();
    }
}
