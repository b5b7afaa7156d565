//! Class diagrams: the fields, and which of them are marked as new or changed.

use super::blocks::{Block, after_keyword};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mark {
    New,
    Changed,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub mark: Option<Mark>,
    pub line: usize,
}

#[derive(Debug)]
pub struct Class {
    pub name: String,
    pub alias: Option<String>,
    pub mark: Option<Mark>,
    pub fields: Vec<Field>,
}

pub fn is_declaration(text: &str) -> bool {
    declared(text).is_some()
}

/// In a sequence, `entity` declares a participant; only with a body is it a class.
fn declared(text: &str) -> Option<&str> {
    let entity = || after_keyword(text, &["entity"]).filter(|rest| rest.contains('{'));
    after_keyword(text, &["class", "abstract class"]).or_else(entity).filter(|rest| !rest.starts_with([':', '-']))
}

pub fn read(block: &Block) -> Vec<Class> {
    let (mut classes, mut in_body): (Vec<Class>, _) = (Vec::new(), false);
    for &(line, text) in &block.statements {
        if let Some(rest) = declared(text).filter(|_| !in_body) {
            let (header, body) = rest.split_once('{').map_or((rest, None), |(header, body)| (header, Some(body)));
            let mut class = class(header);
            in_body = body.is_some_and(|body| !body.ends_with('}'));
            let members = body.unwrap_or_default().trim_end_matches('}').split(';');
            class.fields.extend(members.filter_map(|member| field(member, line)));
            classes.push(class);
        } else if text.starts_with('}') || text == "{" {
            in_body = text == "{";
        } else if in_body && let Some(class) = classes.last_mut() {
            class.fields.extend(field(text, line));
        } else if let Some((owner, member)) = text.split_once(':')
            && let owner = owner.trim()
            && !owner.contains(' ')
            && let Some(class) = classes.iter_mut().rfind(|class| class.names().any(|name| name == owner))
        {
            class.fields.extend(field(member, line));
        }
    }
    classes
}

impl Class {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.name).chain(self.alias.as_deref())
    }
}

fn class(header: &str) -> Class {
    let name = |text: &str| {
        let quoted = text.strip_prefix('"').and_then(|inside| inside.split('"').next());
        quoted.or_else(|| text.split([' ', '\t', '<']).next()).unwrap_or_default().to_owned()
    };
    let alias = header.split_once(" as ").map(|(_, alias)| name(alias.trim_start()));
    Class { name: name(header), alias, mark: mark(header), fields: Vec::new() }
}

const SQL_TYPES: &str = "int integer smallint bigint serial numeric decimal float real bool boolean char varchar text \
                         uuid date datetime timestamp timestamptz json jsonb";

/// The name in `due_on timestamp`, which has the order of a table's column. `String text` has not.
fn column_name(member: &str) -> Option<&str> {
    let is_type = |word: &str| {
        SQL_TYPES.split(' ').any(|it| word.split('(').next().is_some_and(|own| own.eq_ignore_ascii_case(it)))
    };
    let mut words = member.trim_start_matches(['+', '-', '#', '~', '*']).split_whitespace();
    let name = words.next().filter(|name| name.starts_with(char::is_lowercase) && !is_type(name))?;
    (!name.contains('(') && !["string", "void"].contains(&name) && is_type(words.next()?)).then_some(name)
}

/// `+name: type`, `type name` or `name sqltype`; a method is none.
fn field(member: &str, line: usize) -> Option<Field> {
    let mut parts = member.split("<<");
    let before = parts.next().unwrap_or_default();
    let bare: String = std::iter::once(before).chain(parts.filter_map(|part| Some(part.split_once(">>")?.1))).collect();
    let head = bare.split([':', '=']).next().unwrap_or_default().trim();
    let head = column_name(head).unwrap_or(head);
    let is_method = if bare.contains(':') { head.contains('(') } else { head.ends_with(')') };
    let name = head.split_whitespace().next_back()?.trim_matches(|c: char| !c.is_alphanumeric() && c != '_');
    let is_field = !is_method && !member.contains("{method}") && name.contains(char::is_alphanumeric);
    is_field.then(|| Field { name: name.to_owned(), mark: mark(member), line })
}

/// Stereotypes may be compound: `<<new, optional>>`, `<<changed: was text>>`.
fn mark(text: &str) -> Option<Mark> {
    let stereotypes = text.split("<<").skip(1).filter_map(|part| part.split([':', '>']).next());
    let mut words =
        stereotypes.flat_map(|stereotype| stereotype.split(',')).filter_map(|it| it.split_whitespace().next());
    words.find_map(|word| match word.to_ascii_lowercase().as_str() {
        "new" => Some(Mark::New),
        "changed" => Some(Mark::Changed),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_is_a_field_in_either_order_and_never_a_method() {
        let read = |member| field(member, 1).map(|field| (field.name, field.mark));
        assert_eq!(read("+fee: decimal(8,2) <<new, optional>>"), Some(("fee".into(), Some(Mark::New))));
        assert_eq!(read("-varchar(20) dueOn <<changed: new zone>>"), Some(("dueOn".into(), Some(Mark::Changed))));
        assert_eq!(read("<<pk>> * id : int"), Some(("id".into(), None)));
        for (member, name) in
            [("+fee numeric(8,2)", "fee"), ("due_on DATE NOT NULL", "due_on"), ("String text", "text")]
        {
            assert_eq!(read(member), Some((name.into(), None)));
        }
        for other in ["+renew(days: int): bool <<new>>", "void close() <<new>>", "--"] {
            assert_eq!(read(other), None, "{other}");
        }
    }
}
