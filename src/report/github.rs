//! Open findings as GitHub's workflow commands, which it shows beside a pull request's lines.

use super::{Run, text, verdict};
use crate::{
    engine::Current,
    review::{Finding, Severity},
    text::{FilePath, safe},
};

/// GitHub shows this many annotations of a level in a step, and drops the rest.
const SHOWN: usize = 10;

/// `project` is the project's folder in its repository.
pub fn render(run: &Run, project: &FilePath) -> String {
    let findings = run.units.iter().flat_map(|current| current.findings().map(move |finding| (*current, finding)));
    let mut open: Vec<(&Current, &Finding)> = findings.filter(|(_, finding)| finding.is_open()).collect();
    open.sort_by_key(|(_, finding)| finding.severity);
    let levels = open.chunk_by(|one, other| one.1.severity == other.1.severity);
    let annotations = levels.flat_map(|level| of_one_level(level, project));
    let written = run.written.iter().map(|path| message!("note.wrote", path = path));
    let closing = verdict::of_run(run).into_iter().chain(run.notes.iter().cloned()).chain(written);
    annotations.chain(closing.map(|message| log_line(&message.say(run.language)))).map(|line| line + "\n").collect()
}

/// Past what GitHub shows, the last annotation says how many more there are, and those are lines of the log.
fn of_one_level(findings: &[(&Current, &Finding)], project: &FilePath) -> Vec<String> {
    let (shown, rest) = findings.split_at(if findings.len() > SHOWN { SHOWN - 1 } else { findings.len() });
    let mut lines: Vec<String> = shown.iter().map(|(current, finding)| annotation(current, finding, project)).collect();
    if let Some((_, first)) = rest.first() {
        let (command, count, severity) = (command(first.severity), rest.len(), first.severity.name());
        lines.push(format!(
            "::{command} title=specwalk::{count} more {severity} findings are listed in this step's log"
        ));
    }
    let logged = rest.iter().map(|(current, it)| format!("{}: {} {}", text::location(current, it), it.id, it.text));
    lines.extend(logged.map(|line| log_line(&line)));
    lines
}

fn command(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    }
}

/// A file that the call brought in from outside the project keeps its absolute path.
pub(super) fn path_in_repository(current: &Current, finding: &Finding, project: &FilePath) -> FilePath {
    let placed = finding.place.as_ref().map(|place| &place.path);
    let path = placed.or(finding.file.as_ref()).unwrap_or(&current.context.unit.path);
    if path.starts_with('/') { path.clone() } else { project.join(&current.context.shown(path)) }
}

fn annotation(current: &Current, finding: &Finding, project: &FilePath) -> String {
    let command = command(finding.severity);
    let file = property(&path_in_repository(current, finding, project));
    let line = finding.place.as_ref().map(|place| format!(",line={}", place.line().max(1))).unwrap_or_default();
    let title = property(&format!("specwalk {} {}", finding.id, finding.rule().unwrap_or(&finding.phase)));
    let quote = finding.fragment.iter().map(|fragment| format!("> {fragment}"));
    let lines: Vec<String> = [finding.text.clone()].into_iter().chain(quote).chain(finding.fix.clone()).collect();
    format!("::{command} file={file}{line},title={title}::{}", data(&lines.join("\n")))
}

fn data(text: &str) -> String {
    safe::visible(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace('\t', " ")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// The runner takes `::` at a line's start, and `##[` anywhere in it, for a command.
fn log_line(text: &str) -> String {
    safe::one_line(text).trim_start_matches(|c: char| c == ':' || c.is_whitespace()).replace("##[", "## [")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_a_command_or_starts_one() {
        assert_eq!(data("50%0A\r\n::error::\x1b"), "50%250A%0D%0A::error::␛");
        assert_eq!(property("a,line=1::b"), "a%2Cline=1%3A%3Ab");
        assert_eq!(log_line(" ::error::a\n##[error]"), "error::a ## [error]");
    }
}
