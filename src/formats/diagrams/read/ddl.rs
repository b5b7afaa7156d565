//! What a migration does to tables, columns, indexes and the like, forward and in reverse.

use super::sql::{self, Direction, Token};
use crate::text::{Document, Fence};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Verb {
    Add,
    Drop,
    /// `CREATE OR REPLACE` too.
    Alter,
    /// To this name.
    Rename(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Table,
    Column,
    Object(Object),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Object {
    Constraint,
    Index,
    View,
    Type,
    Sequence,
    Trigger,
    Function,
}

impl Target {
    const NAMED: [(&str, Self); 9] = [
        ("TABLE", Self::Table),
        ("COLUMN", Self::Column),
        ("CONSTRAINT", Self::Object(Object::Constraint)),
        ("INDEX", Self::Object(Object::Index)),
        ("VIEW", Self::Object(Object::View)),
        ("TYPE", Self::Object(Object::Type)),
        ("SEQUENCE", Self::Object(Object::Sequence)),
        ("TRIGGER", Self::Object(Object::Trigger)),
        ("FUNCTION", Self::Object(Object::Function)),
    ];

    pub fn keyword(self) -> &'static str {
        Self::NAMED.iter().find(|(_, target)| *target == self).map_or("", |(keyword, _)| keyword)
    }
}

/// Names are in lower case, without their schema. An index may have none.
#[derive(Debug)]
pub struct Change {
    pub verb: Verb,
    pub target: Target,
    pub name: String,
    /// The table that it is, or belongs to; empty if none is named.
    pub table: String,
    /// Those of a new table, index or constraint.
    pub columns: Vec<String>,
    pub line: usize,
}

/// One fence of SQL.
#[derive(Debug, Default)]
pub struct Migration {
    pub forward: Vec<Change>,
    pub reverse: Vec<Change>,
}

const INDEXES: &[&str] = &["index", "key", "fulltext", "spatial"];
const CONSTRAINTS: &[&str] = &["constraint", "primary", "foreign", "unique", "check", "exclude"];

/// Only fences with real statements about tables: comments and made-up SQL describe no migration.
pub fn read(document: &Document) -> Vec<Migration> {
    let fences = document.fences().iter().filter(|fence| is_migration(document, fence));
    let migrations = fences.map(|fence| {
        let mut migration = Migration::default();
        for (direction, tokens) in sql::statements(document, fence.code) {
            let side = if direction == Direction::Forward { &mut migration.forward } else { &mut migration.reverse };
            side.extend(changes(Cursor(&tokens)).unwrap_or_default());
        }
        migration
    });
    migrations.filter(|it| it.forward.iter().chain(&it.reverse).any(|change| !change.table.is_empty())).collect()
}

/// SQL elsewhere may be a query or today's schema.
fn is_migration(document: &Document, fence: &Fence) -> bool {
    let is_sql = fence.language.contains("sql") || matches!(fence.language.as_str(), "ddl" | "postgres");
    let under_heading = || {
        let title = document.section_at(fence.lines.first).map(|it| it.title.to_lowercase()).unwrap_or_default();
        ["migration", "ddl", "data model", "миграци"].iter().any(|word| title.contains(word))
    };
    is_sql && (under_heading() || document.lines(fence.code).any(|line| sql::marker(line.text).is_some()))
}

#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [Token<'a>]);

impl<'a> Cursor<'a> {
    fn next(&mut self) -> Option<&'a Token<'a>> {
        self.0.split_off_first()
    }

    fn take(&mut self, keywords: &[&str]) -> bool {
        self.0.first().is_some_and(|token| token.is_any(keywords)) && self.next().is_some()
    }

    fn name(&mut self) -> Option<String> {
        while self.take(&["if", "not", "exists", "only", "concurrently"]) {}
        let mut name = self.next()?;
        while self.take(&["."]) {
            name = self.next()?;
        }
        Some(name.text.to_lowercase())
    }

    /// The parts between commas, up to a bracket that closes none of theirs.
    fn list(self) -> impl Iterator<Item = Cursor<'a>> {
        let step = |depth: &mut i32, token: &Token| {
            *depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            *depth
        };
        let (mut outer, mut inner) = (0, 0);
        let end = self.0.iter().position(|token| step(&mut outer, token) < 0).unwrap_or(self.0.len());
        self.0[..end].split(move |token| step(&mut inner, token) == 0 && token.is(",")).map(Cursor)
    }

    fn skip_past(&mut self, keyword: &str) {
        while self.next().is_some_and(|token| !token.is(keyword)) {}
    }

    /// The first name of each part of the next bracket.
    fn columns(mut self) -> Vec<String> {
        self.skip_past("(");
        self.list().filter_map(|mut part| part.name()).collect()
    }
}

fn changes(mut cursor: Cursor) -> Option<Vec<Change>> {
    let first = cursor.next()?;
    let replaces = cursor.take(&["or"]) && cursor.take(&["replace", "alter"]);
    while cursor.take(&["unique", "materialized", "unlogged", "virtual"]) {}
    let (_, target) = Target::NAMED.into_iter().find(|(keyword, _)| cursor.take(&[keyword]))?;
    let change = |verb, name: String| {
        let table = if target == Target::Table { name.clone() } else { String::new() };
        Change { verb, target, name, table, columns: Vec::new(), line: first.line }
    };
    if first.is("drop") {
        return Some(cursor.list().filter_map(|mut part| Some(change(Verb::Drop, part.name()?))).collect());
    }
    cursor.take(&["concurrently"]);
    let name = if cursor.0.first()?.is("on") { String::new() } else { cursor.name()? };
    if first.is("create") {
        let mut created = change(if replaces { Verb::Alter } else { Verb::Add }, name);
        if matches!(target, Target::Object(Object::Index | Object::Trigger)) {
            cursor.skip_past("on");
            created.table = cursor.name().unwrap_or_default();
        }
        return Some(vec![Change { columns: cursor.columns(), ..created }]);
    }
    match target {
        _ if !first.is("alter") => None,
        Target::Table => Some(cursor.list().flat_map(|it| actions(it, &name)).collect()),
        Target::Object(Object::Type) => Some(vec![change(Verb::Alter, name)]),
        _ => None,
    }
}

/// `ADD (a int, b int)` is two actions.
fn actions(mut cursor: Cursor, table: &str) -> Vec<Change> {
    let Some(verb) = cursor.next() else { return Vec::new() };
    let mut inside = cursor;
    inside.take(&["column"]);
    let parts = if inside.take(&["("]) { inside.list().collect() } else { vec![cursor] };
    parts.into_iter().filter_map(|part| action(verb, part, table)).collect()
}

/// One action of an `ALTER TABLE`.
fn action(first: &Token, mut cursor: Cursor, table: &str) -> Option<Change> {
    let change = |verb, target, name| {
        Some(Change { verb, target, name, table: table.to_owned(), columns: Vec::new(), line: first.line })
    };
    if first.is("rename") && cursor.take(&["to", "as"]) {
        return change(Verb::Rename(cursor.name()?), Target::Table, table.to_owned());
    }
    let target = if cursor.take(CONSTRAINTS) {
        Target::Object(Object::Constraint)
    } else if cursor.take(INDEXES) {
        Target::Object(Object::Index)
    } else {
        cursor.take(&["column"]);
        Target::Column
    };
    let is_object = target != Target::Column;
    while is_object && cursor.take(&["key", "index"]) {}
    // A constraint without a name cannot be paired with its reverse.
    let name = cursor.name().filter(|name| name != "(")?;
    let verb = match first.text.to_ascii_lowercase().as_str() {
        "add" => Verb::Add,
        "drop" => Verb::Drop,
        "alter" | "modify" => Verb::Alter,
        "rename" | "change" => {
            cursor.take(&["to"]);
            cursor.name().filter(|new| *new != name).map_or(Verb::Alter, Verb::Rename)
        }
        _ => return None,
    };
    let added = change(verb, target, name)?;
    Some(if is_object { Change { columns: cursor.columns(), ..added } } else { added })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forward(sql: &str) -> Vec<String> {
        let document = Document::new("a.md".into(), format!("```sql\n-- forward\n{sql}\n```\n"));
        let changes = read(&document).into_iter().flat_map(|migration| migration.forward);
        changes
            .map(|it| format!("{:?} {:?} {}.{} {}", it.verb, it.target, it.table, it.name, it.columns.join(",")))
            .collect()
    }

    #[test]
    fn one_statement_may_do_several_things() {
        let sql = "alter table only public.\"Loans\"\n add column if not exists fee numeric(8,2) default 'a;b',\n \
                   add constraint fee_ok check (fee > 0), rename due to due_on, modify note text";
        let read = [
            "Add Column loans.fee ",
            "Add Object(Constraint) loans.fee_ok fee",
            "Rename(\"due_on\") Column loans.due ",
            "Alter Column loans.note ",
        ];
        assert_eq!(forward(sql), read);
    }

    #[test]
    fn a_new_table_has_its_columns_even_without_a_semicolon() {
        let sql = "CREATE TABLE holds (id int, fee numeric(8,2))\nDROP TABLE waits, queues";
        assert_eq!(
            forward(sql),
            ["Add Table holds.holds id,fee", "Drop Table waits.waits ", "Drop Table queues.queues "]
        );
    }

    #[test]
    fn a_do_block_runs_and_a_functions_body_does_not() {
        let sql = "DO $$ BEGIN IF true THEN ALTER TABLE a ADD b int; END IF; END $$;\n\
                   CREATE FUNCTION f() RETURNS void AS $body$ BEGIN NULL; DROP TABLE a; END $body$;";
        assert_eq!(forward(sql), ["Add Column a.b ", "Add Object(Function) .f "]);
    }

    #[test]
    fn columns_may_be_bracketed_and_an_index_unnamed() {
        let sql = "ALTER TABLE a ADD (b number(3), c int), ADD FULLTEXT INDEX d (b)\nCREATE INDEX ON a (c)";
        let read = ["Add Column a.b ", "Add Column a.c ", "Add Object(Index) a.d b", "Add Object(Index) a. c"];
        assert_eq!(forward(sql), read);
    }

    #[test]
    fn comments_and_made_up_sql_are_no_migration() {
        let sql = "-- ALTER TABLE a ADD b int;\n/* CREATE TABLE c (d int); */\nALTER STRUCT E ADD FIELD f;";
        assert_eq!(forward(sql), [""; 0]);
    }
}
