//! How a task says that it is verified: the commands that it runs, and what they should give.

use super::{
    items::title,
    labels,
    tasks::{SHELLS, step},
};
use crate::text::{Document, Fence, Line, LineKind, Lines, Words, safe, words};

static COMMAND_WORDS: Words = Words::named("command-labels");
static EXPECTATIONS: Words = Words::named("expectations");
static TOOLS: Words = Words::named("tools");

/// Whether [`read`] would find anything.
pub fn is_in(plan: &Document, lines: Lines) -> bool {
    let is_check = |text| is_expectation(text) || is_command(text);
    // A check mostly stands near the end of its task.
    fenced_commands(plan, lines).next().is_some() || plan.prose(lines).rev().any(|line| is_check(own_words(line)))
}

pub fn read(plan: &Document, lines: Lines) -> Vec<String> {
    let mut found: Vec<(usize, String)> = Vec::new();
    for line in plan.prose(lines) {
        let text = own_words(line);
        let is_expectation = is_expectation(text);
        let is_only_a_label = text.trim_end_matches(['*', ' ']).ends_with([':', '：']);
        let is_followed = || plan.fences_in(Lines::new(line.number + 1, line.number + 2)).first();
        if is_expectation
            && is_only_a_label
            && let Some(fence) = is_followed().filter(|fence| !is_shell(fence))
        {
            found.push((line.number, title(&format!("{text} {}", plan.line(fence.code.first)))));
        } else if is_expectation || is_command(text) {
            found.push(whole_sentence(plan, line, text));
        }
    }
    found.dedup_by_key(|(line, _)| *line);
    found.extend(fenced_commands(plan, lines).map(|(line, command)| (line, safe::one_line(command))));
    found.sort_by_key(|(line, _)| *line);
    found.into_iter().map(|(_, text)| text).collect()
}

fn own_words(line: Line<'_>) -> &str {
    step(line).map_or_else(|| line.words(), |(_, title)| title)
}

fn is_command(text: &str) -> bool {
    labels::after_word(text, &COMMAND_WORDS).is_some() && text.contains('`') || words::code_spans(text).any(runs_a_tool)
}

fn fenced_commands(plan: &Document, lines: Lines) -> impl Iterator<Item = (usize, &str)> {
    let holds_commands = |fence: &&Fence| is_shell(fence) || fence.language.is_empty() && is_announced(plan, fence);
    plan.fences_in(lines).iter().filter(holds_commands).flat_map(|fence| commands(plan, fence))
}

fn is_announced(plan: &Document, fence: &Fence) -> bool {
    let lead_in = plan.prose(Lines::new(fence.lines.first.saturating_sub(2), fence.lines.first)).next_back();
    lead_in.is_some_and(|line| labels::after_word(labels::lead(line.text), &COMMAND_WORDS).is_some())
}

/// `text` of a line, with the lines that it is wrapped over or, for a heading, the first under it; and where that starts.
fn whole_sentence(plan: &Document, line: Line, text: &str) -> (usize, String) {
    const MOST_LINES: usize = 4;
    let is_wrapped = |number: &usize| {
        [*number - 1, *number].iter().all(|&at| plan.kind(at) == LineKind::Text)
            && plan.line(*number).trim_start().starts_with(char::is_lowercase)
            && !plan.line(*number - 1).ends_with('.')
    };
    let first = line.number - (2..=line.number).rev().take(MOST_LINES).take_while(is_wrapped).count();
    let last = line.number + (line.number + 1..).take(MOST_LINES).take_while(is_wrapped).count();
    let under = || plan.prose(Lines::new(last + 1, last + 2)).find(|next| next.kind == LineKind::Text);
    let whole = match (line.kind == LineKind::Heading).then(under).flatten() {
        Some(next) => title(&format!("{text}: {}", labels::content(next.text))),
        None if first == last => title(text),
        None => title(labels::lead(plan.slice(Lines::new(first, last)))),
    };
    (first, whole)
}

/// `cd web && CI=1 npm test`, `./gradlew check`
fn runs_a_tool(span: &str) -> bool {
    if !span.as_bytes().contains(&b' ') {
        return span == "pytest";
    }
    let command = if span.contains('&') { span.rsplit("&& ").next().unwrap_or(span) } else { span };
    let mut words = command.split(' ').skip_while(|word| word.contains('=') && !word.starts_with('='));
    let (program, argument) = (words.next().unwrap_or_default(), words.next());
    let is_tool = || program.starts_with("./") || TOOLS.contains(&program.rsplit('/').next().unwrap_or(program));
    match argument {
        Some(argument) => !argument.starts_with(['=', '(', '{', ':']) && is_tool(),
        None => program == "pytest",
    }
}

fn is_shell(fence: &Fence) -> bool {
    SHELLS.contains(&fence.language.as_str())
}

/// The first few commands of a fence. Staging and committing verify nothing.
fn commands<'a>(plan: &'a Document, fence: &Fence) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
    const SHOWN: usize = 4;
    let continues = |number: usize| plan.line(number - 1).ends_with('\\');
    let lines =
        plan.lines(fence.code).filter(move |line| !continues(line.number)).map(|line| (line.number, line.text.trim()));
    let lines = lines.take_while(|(_, text)| words::find(text, "git commit").is_none());
    let is_command =
        |(_, text): &(usize, &str)| !text.is_empty() && !text.starts_with('#') && !text.starts_with("git add");
    lines.filter(is_command).take(SHOWN)
}

/// Whether a line says what should come out.
pub fn is_expectation(text: &str) -> bool {
    labels::starts_with_any(text, &EXPECTATIONS)
        && !labels::starts_with_any(text, &["checkout", "check out", "checkbox"])
        || words::find(text, "Expected").is_some()
}
