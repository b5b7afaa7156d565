//! Opens the user's editor at a line.

use std::{path::Path, process::Command};

use super::environment;

#[derive(Debug, thiserror::Error)]
pub enum EditorError {
    #[error("$EDITOR (`{0}`) is no command; mend its quotes")]
    NoCommand(String),
    #[error("`{0}` could not be started ({1}); set $EDITOR to your editor")]
    NotStarted(String, std::io::Error),
}

/// Returns when the editor has ended.
pub fn open(file: &Path, line: usize) -> Result<(), EditorError> {
    let editor = environment::variable("VISUAL")
        .or_else(|| environment::variable("EDITOR"))
        .unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.into());
    let words =
        if Path::new(&editor).is_file() { vec![editor.clone()] } else { shlex::split(&editor).unwrap_or_default() };
    let Some((program, options)) = words.split_first() else {
        return Err(EditorError::NoCommand(editor));
    };
    let with_line = || {
        let mut place = file.as_os_str().to_owned();
        place.push(format!(":{line}"));
        place
    };
    let mut command = Command::new(program);
    command.args(options);
    match Path::new(program).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default() {
        "code" | "codium" | "cursor" => command.arg("--goto").arg(with_line()),
        "hx" | "helix" | "subl" | "zed" => command.arg(with_line()),
        "notepad" => command.arg(file),
        _ => command.arg(format!("+{line}")).arg(file),
    };
    command.status().map(drop).map_err(|error| EditorError::NotStarted(editor.clone(), error))
}
