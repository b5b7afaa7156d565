//! A spec as OpenSpec itself reads it. It takes one spelling of each heading, where [`super::deltas`] takes any.

use std::sync::LazyLock;

use regex::Regex;

use super::deltas::Operation;
use crate::{
    read::labels,
    text::{Document, Line, LineKind, Lines, words},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Delta(Operation),
    /// `## Requirements`, which holds those of a main spec.
    Requirements,
    Other,
}

/// A `### Requirement:` heading with all that follows it, up to the next one or the next `##`.
#[derive(Debug, Clone, Copy)]
pub struct Block<'a> {
    pub section: Section,
    pub name: &'a str,
    pub lines: Lines,
}

#[derive(Debug, Clone, Copy)]
pub struct Rename<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub line: usize,
}

#[derive(Default)]
pub struct Spec<'a> {
    pub blocks: Vec<Block<'a>>,
    pub renames: Vec<Rename<'a>>,
    /// The `FROM:` and `TO:` lines that lack their other half.
    pub half_renames: Vec<(usize, &'a str)>,
    /// The `###` headings among added or modified requirements that name no requirement.
    pub other_headings: Vec<(usize, &'a str)>,
    /// The line of the first `## ADDED Requirements` or its like.
    pub delta_heading: Option<usize>,
}

fn outside_fences(document: &Document, lines: Lines) -> impl Iterator<Item = Line<'_>> {
    document.lines(lines).filter(|line| !matches!(line.kind, LineKind::Code | LineKind::FenceMarker))
}

/// The level and the title of a heading that starts its line.
fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    (title.len() < line.len() && title.starts_with([' ', '\t'])).then(|| (line.len() - title.len(), unclosed(title)))
}

fn unclosed(title: &str) -> &str {
    let open = title.trim_end().trim_end_matches('#');
    if open.ends_with([' ', '\t']) { open.trim() } else { title.trim() }
}

fn requirement(line: &str) -> Option<&str> {
    labels::after(line.strip_prefix("###")?.trim_start(), "requirement:").map(unclosed).filter(|it| !it.is_empty())
}

/// The lead and the name of ``- FROM: `### Requirement: Name` ``. A removal has no lead.
fn quoted_requirement(line: &str) -> Option<(&str, &str)> {
    static QUOTED: LazyLock<Regex> =
        pattern!(r"^\s*(?:[-*+]?\s*(FROM|TO):|[-*+])\s*`?###\s*Requirement:\s*(.+?)`?\s*$");
    let found = line.contains("###").then(|| QUOTED.captures(line))??;
    Some((found.get(1).map_or("", |lead| lead.as_str()), unclosed(found.get(2)?.as_str())))
}

fn section(title: &str) -> Section {
    let is_its = |operation: &&Operation| title.eq_ignore_ascii_case(&format!("{} Requirements", operation.name()));
    match Operation::ALL.iter().find(is_its) {
        Some(operation) => Section::Delta(*operation),
        None if title.eq_ignore_ascii_case("requirements") => Section::Requirements,
        None => Section::Other,
    }
}

impl<'a> Spec<'a> {
    pub fn read(document: &'a Document) -> Self {
        let (mut spec, mut current, mut from) = (Self::default(), Section::Other, None);
        let end = document.line_count();
        for Line { number, text, .. } in outside_fences(document, Lines::new(1, end)) {
            if let Some(name) = requirement(text) {
                spec.close_block(number);
                spec.blocks.push(Block { section: current, name, lines: Lines::new(number, end) });
                continue;
            }
            match (heading(text), current, quoted_requirement(text)) {
                (Some((2, title)), ..) => {
                    spec.close_block(number);
                    spec.half_renames.extend(from.take());
                    current = section(title);
                    spec.delta_heading = spec.delta_heading.or(matches!(current, Section::Delta(_)).then_some(number));
                }
                (Some((3, title)), Section::Delta(Operation::Added | Operation::Modified), _) => {
                    spec.other_headings.push((number, title));
                }
                (_, Section::Delta(Operation::Removed), Some(("", name))) => {
                    spec.close_block(number);
                    spec.blocks.push(Block { section: current, name, lines: Lines::one(number) });
                }
                (_, Section::Delta(Operation::Renamed), Some(("FROM", name))) => {
                    spec.half_renames.extend(from.replace((number, name)));
                }
                (_, Section::Delta(Operation::Renamed), Some(("TO", to))) => match from.take() {
                    Some((line, from)) => spec.renames.push(Rename { from, to, line }),
                    None => spec.half_renames.push((number, to)),
                },
                _ => {}
            }
        }
        spec.half_renames.extend(from);
        spec
    }

    fn close_block(&mut self, next: usize) {
        if let Some(block) = self.blocks.last_mut() {
            block.lines.last = block.lines.last.min(next - 1);
        }
    }

    pub fn under(&self, section: Section) -> impl Iterator<Item = &Block<'a>> {
        self.blocks.iter().filter(move |block| block.section == section)
    }

    pub fn of(&self, operation: Operation) -> impl Iterator<Item = &Block<'a>> {
        self.under(Section::Delta(operation))
    }

    /// Those that stand after the change.
    pub fn in_force(&self) -> impl Iterator<Item = &Block<'a>> {
        self.blocks.iter().filter(|it| matches!(it.section, Section::Delta(Operation::Added | Operation::Modified)))
    }

    pub fn changes_something(&self) -> bool {
        self.in_force().chain(self.of(Operation::Removed)).next().is_some() || !self.renames.is_empty()
    }
}

fn body(lines: Lines) -> Lines {
    Lines::new(lines.first + 1, lines.last)
}

/// The name of each `####` heading below the first line, and whether anything stands under it.
pub fn scenarios(document: &Document, lines: Lines) -> Vec<(&str, bool)> {
    let (mut found, mut is_open): (Vec<(&str, bool)>, _) = (Vec::new(), false);
    for line in document.lines(body(lines)).filter(|line| line.kind != LineKind::Blank) {
        match heading(line.text).filter(|(level, _)| *level <= 4 && line.kind != LineKind::Code) {
            Some((level, title)) => {
                is_open = level == 4;
                found.extend(is_open.then(|| (labels::after(title, "scenario:").unwrap_or(title).trim(), false)));
            }
            None => found.iter_mut().last().filter(|_| is_open).into_iter().for_each(|last| last.1 = true),
        }
    }
    found
}

pub fn has_scenario(document: &Document, lines: Lines) -> bool {
    scenarios(document, lines).iter().any(|(_, has_steps)| *has_steps)
}

/// What a requirement says before its first scenario. Lines such as `**Priority**: high` count only if that is all.
pub fn statement(document: &Document, lines: Lines) -> String {
    let own = outside_fences(document, body(lines)).take_while(|line| heading(line.text).is_none());
    let is_field = |text: &&str| {
        text.strip_prefix("**").and_then(|it| it.split_once('*')).is_some_and(|it| it.1.starts_with("*:"))
    };
    let (fields, said): (Vec<&str>, _) = own.map(|it| it.text.trim()).filter(|it| !it.is_empty()).partition(is_field);
    if said.is_empty() { fields } else { said }.join("\n")
}

/// Names that differ only so are taken for a slip of the pen.
pub fn folded(name: &str) -> String {
    words::fold(name).split_whitespace().collect::<Vec<_>>().join(" ")
}
