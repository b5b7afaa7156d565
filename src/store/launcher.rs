//! Gets a command a screen when its caller has none: a popup, a pane, or a window of the user's choice.

use std::{
    io,
    process::{Child, Command, Stdio},
};

use super::{environment::variable, programs};
use crate::text::safe;

/// Stands for the command in the user's `launcher`.
const SLOT: &str = "{command}";

/// A popup gets its environment from the multiplexer. These have to be the caller's, set or not.
const PASSED_ON: [&str; 11] = [
    "HOME",
    "PATH",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "LC_ALL",
    "LC_MESSAGES",
    "LANG",
    "USER",
    "VISUAL",
    "EDITOR",
    "GIT_CONFIG_GLOBAL",
];
/// Those that say where the request is. For the others, the multiplexer's value beats having none.
const CLEARED_IF_UNSET: [&str; 2] = ["XDG_CONFIG_HOME", "XDG_STATE_HOME"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Launcher {
    words: Vec<String>,
    /// It ends at once, and well, if another popup is in the way. So it is worth trying again.
    pub may_be_busy: bool,
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

fn for_shell(command: &[String]) -> String {
    command.iter().map(|word| safe::shell_word(word)).collect::<Vec<_>>().join(" ")
}

/// specwalk itself with these arguments, in the caller's environment.
fn own_command(arguments: &[&str]) -> Vec<String> {
    let mut words = Vec::new();
    if cfg!(unix) {
        words.push("env".to_owned());
        let unset = CLEARED_IF_UNSET.into_iter().filter(|name| variable(name).is_none());
        words.extend(unset.flat_map(|name| owned(&["-u", name])));
        words.extend(PASSED_ON.into_iter().filter_map(|name| Some(format!("{name}={}", variable(name)?))));
    }
    [words, vec![programs::own_path()], owned(arguments)].concat()
}

impl Launcher {
    /// Those that may work here, best first. The user's own is the only one, and an empty one means none.
    pub fn all(configured: Option<&str>, arguments: &[&str]) -> Vec<Self> {
        let command = own_command(arguments);
        if let Some(template) = configured {
            return Self::configured(template, &command).into_iter().collect();
        }
        let tmux = variable("TMUX").map(|_| Self::tmux(&command));
        tmux.into_iter().chain(Self::panes(&command, &variable)).collect()
    }

    fn running(start: &[&str], command: &[String]) -> Self {
        Self { words: [&owned(start), command].concat(), may_be_busy: false }
    }

    fn configured(template: &str, command: &[String]) -> Option<Self> {
        let template_words = shlex::split(template).filter(|words| !words.is_empty())?;
        let mut words = Vec::new();
        for word in template_words {
            match word == SLOT {
                true => words.extend_from_slice(command),
                false => words.push(word.replace(SLOT, &for_shell(command))),
            }
        }
        if !template.contains(SLOT) {
            words.extend_from_slice(command);
        }
        Some(Self { words, may_be_busy: false })
    }

    fn tmux(command: &[String]) -> Self {
        let command = [for_shell(command)];
        let mode = Command::new("tmux").args(["display-message", "-p", "#{client_control_mode}"]).output();
        // A client in control mode, such as iTerm2's, never draws a popup.
        if mode.is_ok_and(|said| said.stdout.starts_with(b"1")) {
            return Self::running(&["tmux", "new-window", "-n", "specwalk"], &command);
        }
        Self {
            may_be_busy: true,
            ..Self::running(&["tmux", "display-popup", "-E", "-w", "95%", "-h", "95%"], &command)
        }
    }

    fn panes(command: &[String], variable: &dyn Fn(&str) -> Option<String>) -> Vec<Self> {
        let mut found = Vec::new();
        if variable("ZELLIJ").is_some() {
            let start = ["zellij", "run", "--floating", "--close-on-exit", "--name", "specwalk"];
            let size = ["-x", "2%", "-y", "2%", "--width", "96%", "--height", "96%", "--"];
            found.push(Self::running(&[&start[..], &size].concat(), command));
        }
        if let Some((socket, window)) = variable("KITTY_LISTEN_ON").zip(variable("KITTY_WINDOW_ID")) {
            let own_tab = format!("window_id:{window}");
            let start = ["kitty", "@", "--to", &socket, "launch", "--type=overlay", "--match", &own_tab];
            found.push(Self::running(&start, command));
        }
        if let Some(pane) = variable("WEZTERM_PANE") {
            let start = ["wezterm", "cli", "split-pane", "--bottom", "--percent", "90", "--pane-id", &pane, "--"];
            found.push(Self::running(&start, command));
        }
        found
    }

    pub fn name(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// It shares no stream with the caller, whose agent waits for those to close, and it outlives the caller.
    pub fn start(&self) -> io::Result<Child> {
        let mut command = Command::new(self.name());
        command.args(self.words.iter().skip(1)).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words_of(template: &str) -> Option<Vec<String>> {
        Launcher::configured(template, &owned(&["/my bin/specwalk", "--answer"])).map(|launcher| launcher.words)
    }

    #[test]
    fn the_users_launcher_gets_the_command_as_words_or_as_one_string() {
        let as_words = owned(&["term", "-e", "/my bin/specwalk", "--answer"]);
        assert_eq!((words_of("term -e"), words_of("term -e {command}")), (Some(as_words.clone()), Some(as_words)));
        assert_eq!(words_of("sh -c 'exec {command}'").unwrap()[2], "exec '/my bin/specwalk' --answer");
        assert_eq!(words_of(" "), None);
    }

    #[test]
    fn a_pane_is_offered_for_each_terminal_that_the_environment_names() {
        let names = |set: &[&str]| -> Vec<String> {
            let found = Launcher::panes(&[], &|name| set.contains(&name).then(|| "1".into()));
            found.iter().map(|launcher| launcher.name().to_owned()).collect()
        };
        assert_eq!(names(&["WEZTERM_PANE", "ZELLIJ"]), ["zellij", "wezterm"]);
        assert_eq!(names(&["KITTY_LISTEN_ON", "KITTY_WINDOW_ID"]), ["kitty"]);
        assert!(names(&["KITTY_WINDOW_ID"]).is_empty(), "kitty takes no orders without a socket");
    }
}
