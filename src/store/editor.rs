//! Opens the user's editor at a line.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
};

use super::environment;

#[derive(Debug, thiserror::Error)]
pub enum EditorError {
    #[error("$EDITOR (`{0}`) is no command; mend its quotes")]
    NoCommand(String),
    #[error("`{0}` could not be started ({1}); set $EDITOR to your editor")]
    NotStarted(String, std::io::Error),
    #[error("`{0}` failed ({1}); check $EDITOR. Whatever it saved has been read")]
    Failed(String, ExitStatus),
}

/// Returns when the editor has ended.
pub fn open(file: &Path, line: usize) -> Result<(), EditorError> {
    let editor = environment::variable("VISUAL")
        .or_else(|| environment::variable("EDITOR"))
        .unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.into());
    run(editor, file, line)
}

fn run(editor: String, file: &Path, line: usize) -> Result<(), EditorError> {
    let words = words(&editor);
    let Some((program, options)) = words.split_first() else {
        return Err(EditorError::NoCommand(editor));
    };
    // On Windows, `code` is `code.cmd`, which only a search of the PATH finds.
    let found = which::which(program).unwrap_or_else(|_| program.clone());
    match Command::new(found).args(options).args(place(program, file, line)).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(EditorError::Failed(editor, status)),
        Err(error) => Err(EditorError::NotStarted(editor, error)),
    }
}

fn words(editor: &str) -> Vec<PathBuf> {
    if from_home(editor).is_file() {
        return vec![from_home(editor)];
    }
    // A backslash in a Windows path escapes nothing.
    let editor = if cfg!(windows) { editor.replace('\\', "/") } else { editor.to_owned() };
    shlex::split(&editor).unwrap_or_default().iter().map(|word| from_home(word)).collect()
}

fn from_home(word: &str) -> PathBuf {
    word.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| word.into())
}

/// The arguments that open a file at a line. An edition, such as `code-insiders`, goes by its first word.
fn place(program: &Path, file: &Path, line: usize) -> Vec<OsString> {
    let name = program.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut with_line = file.as_os_str().to_owned();
    with_line.push(format!(":{line}"));
    match name.split(['-', '_', ' ']).next().unwrap_or_default() {
        "code" | "codium" | "cursor" | "windsurf" | "kiro" => vec!["--goto".into(), with_line],
        "hx" | "helix" | "subl" | "sublime" | "zed" | "zeditor" => vec![with_line],
        "notepad" => vec![file.into()],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        let told = |program: &str| place(Path::new(program), Path::new("a.md"), 7).join(" ".as_ref());
        assert_eq!(["code-insiders", "/opt/windsurf", "Code.cmd"].map(told), ["--goto a.md:7"; 3]);
        assert_eq!(["zeditor", "sublime_text"].map(told), ["a.md:7"; 2]);
        assert_eq!(told("nvim"), "+7 a.md");
    }

    #[test]
    fn a_tilde_is_the_home_folder() {
        assert_eq!(words("~/bin/edit -w"), [std::env::home_dir().unwrap().join("bin/edit"), "-w".into()]);
    }

    #[test]
    #[cfg(unix)]
    fn a_failed_exit_is_reported() {
        assert!(matches!(run("false".into(), Path::new("a.md"), 1), Err(EditorError::Failed(..))));
        assert!(run("true".into(), Path::new("a.md"), 1).is_ok());
    }
}
