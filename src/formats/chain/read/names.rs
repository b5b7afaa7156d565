//! Which task needs which by the names in its code: one defines a function, and another imports or quotes it.

use foldhash::{HashMap, HashSet};

use crate::{
    model::{Edge, EdgeKind, FileAction, Task, edges},
    read::labels,
    text::{Document, Line, LineKind, Words, lexicon::WordList, words},
};

static DEFINITIONS: Words = Words::named("definition-keywords");
const CONTRACTS: [&str; 2] = ["produces", "consumes"];

fn identifier(text: &str) -> &str {
    &text[..text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()]
}

/// Short or plain words are too often something else.
fn is_distinctive(name: &str) -> bool {
    name.len() >= 5 && !name.starts_with("test") && name.bytes().any(|byte| byte == b'_' || byte.is_ascii_uppercase())
}

fn without_modifiers(mut code: &str) -> &str {
    while let Some(rest) = ["export ", "pub ", "async ", "default "].iter().find_map(|word| code.strip_prefix(word)) {
        code = rest;
    }
    code
}

/// The name that an unindented line of code defines.
fn defined(code: &str) -> Option<&str> {
    let code = without_modifiers(code);
    DEFINITIONS.candidates(code).iter().find_map(|word| code.strip_prefix(word)).map(identifier)
}

fn named_in(span: &str) -> &str {
    let code = without_modifiers(span);
    defined(code).unwrap_or_else(|| identifier(code))
}

/// A task that makes or uses a name, and whether its line is sure enough to show a wrong order.
#[derive(Clone, Copy)]
struct Party {
    task: usize,
    is_sure: bool,
}

fn is_import(code: &str) -> bool {
    ["import ", "from ", "use "].iter().any(|word| code.starts_with(word))
}

fn leads_with(line: Line, word: &str) -> bool {
    labels::after_word(line.lead(), &[word]).is_some()
}

/// The sentences of a task that are read for names.
#[derive(Clone, Copy)]
enum Sentences {
    All,
    /// Only what a task produces and consumes is ever sure enough to show a wrong order.
    Contracts,
}

/// The lines of a task that may name something: sentences, and code that is not indented.
fn naming_lines<'a>(plan: &'a Document, task: &Task, sentences: Sentences) -> Vec<Line<'a>> {
    let own = task.item.place.lines;
    let mut lines: Vec<Line> = match sentences {
        Sentences::All => plan.prose(own).collect(),
        Sentences::Contracts => plan
            .prose_led_by(own, &CONTRACTS)
            .filter(|line| labels::after_word(line.lead(), &CONTRACTS).is_some())
            .collect(),
    };
    lines.retain(|line| line.kind == LineKind::Text);
    plan.fences_in(own).iter().for_each(|fence| lines.extend(plan.code_led_by(fence, u8::is_ascii_lowercase)));
    lines.sort_by_key(|line| line.number);
    lines
}

/// The first task that produces each name, or writes out its definition.
fn makers<'a>(tasks: &[Task], lines: &[Vec<Line<'a>>]) -> HashMap<&'a str, Party> {
    let mut makers = HashMap::default();
    for (index, (task, lines)) in tasks.iter().zip(lines).enumerate() {
        let has = |action| task.files.iter().any(|file| file.action == action);
        let (creates, modifies) = (has(FileAction::Create), has(FileAction::Modify));
        for &line in lines {
            if line.kind == LineKind::Text && leads_with(line, "produces") {
                for (nth, name) in words::code_spans(line.text).map(named_in).enumerate() {
                    makers.entry(name).or_insert(Party { task: index, is_sure: nth == 0 && creates });
                }
            } else if line.kind == LineKind::Code
                && creates
                && let Some(name) = defined(line.text).filter(|_| !is_import(line.text))
            {
                makers.entry(name).or_insert(Party { task: index, is_sure: !modifies });
            }
        }
    }
    makers.retain(|name, _| is_distinctive(name));
    makers
}

/// A line on which one task uses a name that another one makes.
struct Use<'a> {
    name: &'a str,
    maker: usize,
    user: usize,
    line: usize,
}

/// A task needs the one that produces, or first writes out, a name that it consumes, imports or quotes.
pub fn edges(plan: &Document, tasks: &[Task]) -> Vec<Edge> {
    let edge = |Use { name, maker, user, line }| {
        edges::between(tasks, maker, user, EdgeKind::Uses(name.to_owned()), message!("edge.uses", name = name), line)
    };
    uses(plan, tasks, Sentences::All).into_iter().map(edge).collect()
}

/// Whether one of the [`edges`] is out of order.
pub fn uses_a_name_early(plan: &Document, tasks: &[Task]) -> bool {
    uses(plan, tasks, Sentences::Contracts).iter().any(|it| it.maker > it.user)
}

/// The first for each pair of tasks.
fn uses<'a>(plan: &'a Document, tasks: &[Task], sentences: Sentences) -> Vec<Use<'a>> {
    let lines: Vec<Vec<Line>> = tasks.iter().map(|task| naming_lines(plan, task, sentences)).collect();
    if !lines.iter().flatten().any(|line| line.kind == LineKind::Text || is_import(line.text)) {
        return Vec::new();
    }
    let (makers, mut seen, mut found) = (makers(tasks, &lines), HashSet::default(), Vec::new());
    for (user, lines) in lines.into_iter().enumerate().filter(|_| !makers.is_empty()) {
        for line in lines {
            let is_code = line.kind == LineKind::Code;
            let is_sure =
                || is_code || leads_with(line, "consumes") && !labels::has_any(line.text, &["existing", "already"]);
            let mut uses = |name: &'a str| {
                let Some(maker) = makers.get(name).filter(|_| is_code || !leads_with(line, "produces")) else { return };
                let counts = maker.task < user || maker.task > user && maker.is_sure && is_sure();
                if counts && seen.insert((maker.task, user)) {
                    found.push(Use { name, maker: maker.task, user, line: line.number });
                }
            };
            if !is_code {
                words::code_spans(line.text).map(named_in).for_each(&mut uses);
            } else if is_import(line.text) {
                line.text.split([' ', ',', '{', '}', ':', ';']).for_each(&mut uses);
            }
        }
    }
    found
}
