//! Commands that run another command.

use super::lexer::Word;

/// Each with its options that take a value, and how many operands stand before the inner command.
const PREFIXES: [(&str, &[&str], usize); 13] = [
    ("env", &["-u", "--unset", "-C", "--chdir"], 0),
    ("time", &["-f", "-o"], 0),
    ("nohup", &[], 0),
    ("setsid", &[], 0),
    ("command", &[], 0),
    ("builtin", &[], 0),
    ("exec", &["-a"], 0),
    ("nice", &["-n", "--adjustment"], 0),
    ("ionice", &["-c", "-n", "--class"], 0),
    ("chrt", &[], 1),
    ("stdbuf", &["-i", "-o", "-e"], 0),
    ("timeout", &["-s", "-k", "--signal", "--kill-after"], 1),
    ("xargs", &["-I", "-n", "-P", "-L", "-d", "-a", "-E", "-s", "--max-args", "--max-procs"], 0),
];
const COMPOSE_OPTIONS: [&str; 9] =
    ["-f", "--file", "-p", "--project-name", "--profile", "--env-file", "--project-directory", "--context", "-H"];
/// The options of `docker run` and `exec` that take no value. Most do take one.
const CONTAINER_SWITCHES: [&str; 14] = [
    "--rm",
    "--detach",
    "--interactive",
    "--tty",
    "--no-TTY",
    "--no-tty",
    "--privileged",
    "--init",
    "--no-deps",
    "--build",
    "--service-ports",
    "--read-only",
    "--quiet",
    "--remove-orphans",
];

#[derive(Debug, PartialEq, Eq)]
pub enum Inner<'a> {
    /// The commands that it runs, if any.
    Commands(Vec<&'a [Word]>),
    /// Where the project's files lie at other paths, if at all.
    InContainer(&'a [Word]),
    Script(&'a Word),
}

/// What follows the options that `words` starts with.
pub fn after_options(mut words: &[Word], takes_value: impl Fn(&str) -> bool) -> &[Word] {
    while let Some(option) = words.first().filter(|word| word.text.starts_with('-')) {
        words = words.get(1 + usize::from(takes_value(&option.text))..).unwrap_or_default();
    }
    words
}

/// `None` for a command that wraps no other.
pub fn inner<'a>(name: &str, arguments: &'a [Word]) -> Option<Inner<'a>> {
    match name {
        "command" if arguments.first().is_some_and(|it| it.text.eq_ignore_ascii_case("-v")) => None,
        "docker" | "podman" | "docker-compose" => in_container(arguments).map(Inner::InContainer),
        "find" => {
            let actions = arguments.split(|word| ["-exec", "-execdir", "-ok"].contains(&&*word.text)).skip(1);
            Some(Inner::Commands(
                actions.filter_map(|it| it.split(|word| word.text == ";" || word.text == "+").next()).collect(),
            ))
        }
        "sh" | "bash" | "zsh" => {
            let mut options = arguments.iter().take_while(|it| it.text.starts_with('-') || it.text == "pipefail");
            let at = options
                .position(|it| it.text.starts_with('-') && !it.text.starts_with("--") && it.text.contains('c'))?;
            arguments.get(at + 1).map(Inner::Script)
        }
        _ => {
            let (_, valued, operands) = PREFIXES.iter().find(|(own, ..)| *own == name)?;
            let rest = after_options(arguments, |option| valued.contains(&option)).get(*operands..).unwrap_or_default();
            Some(Inner::Commands(vec![&rest[rest.iter().take_while(|word| word.is_assignment()).count()..]]))
        }
    }
}

fn in_container(arguments: &[Word]) -> Option<&[Word]> {
    let skip = |words| after_options(words, |option| COMPOSE_OPTIONS.contains(&option));
    let (mut verb, mut rest) = skip(arguments).split_first()?;
    if verb.text == "compose" || verb.text == "container" {
        (verb, rest) = skip(rest).split_first()?;
    }
    let takes_value = |option: &str| match option.strip_prefix("--") {
        Some(name) => !name.is_empty() && !name.contains('=') && !CONTAINER_SWITCHES.contains(&option),
        None => option.len() == 2 && !option.ends_with(['i', 't', 'd', 'T', 'P', 'q']),
    };
    let command = after_options(rest, takes_value).get(1..).filter(|_| verb.text == "exec" || verb.text == "run")?;
    // After an entry point, and from an option on, the words are arguments.
    let is_command =
        !rest.iter().any(|it| it.text.starts_with("--entrypoint")) && !command.first()?.text.starts_with('-');
    is_command.then_some(command)
}
