//! C4 diagrams: elements, the boundaries around them, and their relations.

use super::blocks::Block;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Context,
    Container,
    Component,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Container,
    Component,
    ContainerBoundary,
    OtherBoundary,
    /// A person or a system.
    Other,
}

#[derive(Debug)]
pub struct Element {
    pub role: Role,
    pub id: String,
    pub label: String,
    /// Its technology and description.
    pub detail: String,
    pub line: usize,
    pub is_external: bool,
    /// A database or a queue.
    pub is_store: bool,
    /// It stands in a `Container_Boundary`, however deep.
    pub is_bounded: bool,
}

#[derive(Debug)]
pub struct Relation {
    pub ends: [String; 2],
    pub line: usize,
}

#[derive(Debug)]
pub struct Diagram {
    pub level: Level,
    pub elements: Vec<Element>,
    pub relations: Vec<Relation>,
    /// It includes a file that may declare more elements.
    pub includes_more: bool,
}

pub fn read(block: &Block, level: Level) -> Diagram {
    let includes_more = block.includes().any(|include| !include.contains("C4"));
    let mut diagram = Diagram { level, elements: Vec::new(), relations: Vec::new(), includes_more };
    // For each open brace, whether it is a container's or stands in one.
    let mut open: Vec<bool> = Vec::new();
    let mut last_role = None;
    for &(line, text) in &block.statements {
        let is_bounded = open.last() == Some(&true);
        if text != "{" {
            last_role = None;
        }
        if let Some((name, rest)) = text.split_once('(')
            && let name = name.trim_end()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            let mut arguments = arguments(rest).map(str::to_owned);
            let (first, second) = (arguments.next().unwrap_or_default(), arguments.next().unwrap_or_default());
            if name == "Rel" || name.starts_with("Rel_") || name.starts_with("BiRel") {
                diagram.relations.push(Relation { ends: [first, second], line });
            } else if let Some(role) = role(name) {
                let (is_external, is_store) = (name.ends_with("_Ext"), name.contains("Db") || name.contains("Queue"));
                let detail = arguments.collect::<Vec<_>>().join(" ");
                let element =
                    Element { role, id: first, label: second, detail, line, is_external, is_store, is_bounded };
                diagram.elements.push(element);
                last_role = Some(role);
            }
        }
        if text.ends_with('{') {
            open.push(is_bounded || last_role == Some(Role::ContainerBoundary));
        } else if text.starts_with('}') {
            open.pop();
        }
    }
    diagram
}

fn role(name: &str) -> Option<Role> {
    let starts = [
        ("Container_Boundary", Role::ContainerBoundary),
        ("System_Boundary", Role::OtherBoundary),
        ("Enterprise_Boundary", Role::OtherBoundary),
        ("Boundary", Role::OtherBoundary),
        ("Container", Role::Container),
        ("Component", Role::Component),
        ("System", Role::Other),
        ("Person", Role::Other),
    ];
    starts.into_iter().find(|(start, _)| name.starts_with(start)).map(|(_, role)| role)
}

/// A macro's arguments, from after its `(`. Of those given by name, only the ones that say who and what.
fn arguments(text: &str) -> impl Iterator<Item = &str> {
    let mut in_quotes = false;
    let parts = text.split(move |c| {
        in_quotes ^= c == '"';
        !in_quotes && matches!(c, ',' | ')')
    });
    let values =
        parts.map(str::trim).filter_map(|part| match part.strip_prefix('$').and_then(|it| it.split_once('=')) {
            Some((name, value)) => matches!(name.trim(), "alias" | "label" | "from" | "to").then(|| value.trim()),
            None => Some(part),
        });
    values.map(|value| value.trim_matches('"'))
}
