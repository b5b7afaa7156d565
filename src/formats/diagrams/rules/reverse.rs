//! Forward statements that the reverse migration does not undo.

use foldhash::{HashMap, HashSet};

use super::{as_code, need_ddl, run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::diagrams::read::ddl::{Change, Migration, Object, Target, Verb},
    review::Severity,
};

pub static RULE: Rule = Rule { id: "diagram-ddl-no-reverse", severity: Severity::Warning, check };

fn check(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_ddl(spec)?;
        let mut hits = Vec::new();
        for migration in &spec.migrations {
            let reverse = Reverse::of(migration);
            let left = migration.forward.iter().filter(|change| !reverse.undoes(change));
            let (names, lines): (Vec<String>, Vec<usize>) = left.map(|change| (describe(change), change.line)).unzip();
            if migration.reverse.is_empty() && !names.is_empty() {
                let message = message!("diagram.no-reverse", changes = as_code(&names));
                hits.push(Hit::new(&names[0], document.place(lines[0]), message));
            } else {
                hits.extend(names.iter().zip(lines).map(|(name, line)| {
                    Hit::new(name, document.place(line), message!("diagram.not-reversed", change = name))
                }));
            }
        }
        Ok(hits)
    })
}

/// A table, column or other object: its table if it is a column, and its name.
type Subject<'a> = (Target, &'a str, &'a str);

/// What a migration's reverse does, with tables and columns under the names that they had before it all.
#[derive(Default)]
struct Reverse<'a> {
    /// By the table (empty for a table's own name) and the new name.
    old_names: HashMap<(&'a str, &'a str), &'a str>,
    done: HashSet<(Verb, Subject<'a>)>,
    added_going_forward: HashSet<Subject<'a>>,
    drops_an_index: bool,
}

impl<'a> Reverse<'a> {
    fn of(migration: &'a Migration) -> Self {
        let mut reverse = Self::default();
        let (of_tables, others): (Vec<_>, Vec<_>) = migration.forward.iter().partition(|it| it.target == Target::Table);
        for change in of_tables.into_iter().chain(others) {
            if let Verb::Rename(new) = &change.verb {
                reverse.old_names.insert((reverse.subject(change).1, new), &change.name);
            }
        }
        reverse.done = migration.reverse.iter().map(|change| (change.verb.clone(), reverse.subject(change))).collect();
        reverse.drops_an_index =
            migration.reverse.iter().any(|it| it.verb == Verb::Drop && it.target == Target::Object(Object::Index));
        let added = migration.forward.iter().filter(|change| change.verb == Verb::Add);
        reverse.added_going_forward = added.map(|change| reverse.subject(change)).collect();
        reverse
    }

    fn old(&self, owner: &'a str, name: &'a str) -> &'a str {
        self.old_names.get(&(owner, name)).copied().unwrap_or(name)
    }

    /// Only a column goes by its table: `DROP INDEX` names none. MySQL drops a unique constraint as an index.
    fn subject(&self, change: &'a Change) -> Subject<'a> {
        let owner = if change.target == Target::Column { self.old("", &change.table) } else { "" };
        let is_constraint = change.target == Target::Object(Object::Constraint);
        (
            if is_constraint { Target::Object(Object::Index) } else { change.target },
            owner,
            self.old(owner, &change.name),
        )
    }

    fn undoes(&self, change: &'a Change) -> bool {
        let (subject, table) = (self.subject(change), self.old("", &change.table));
        let does = |verb| self.done.contains(&(verb, subject));
        let drops_column = |column| self.done.contains(&(Verb::Drop, (Target::Column, table, self.old(table, column))));
        let is_paired = match &change.verb {
            // The database names it, so any index that is dropped may be this one.
            Verb::Add if change.name.is_empty() => self.drops_an_index,
            Verb::Add => does(Verb::Drop),
            Verb::Drop => does(Verb::Add),
            Verb::Alter => does(Verb::Alter) || does(Verb::Drop),
            Verb::Rename(_) => does(Verb::Rename(change.name.clone())),
        };
        is_paired
            || does(Verb::Drop) && self.added_going_forward.contains(&subject)
            || self.done.contains(&(Verb::Drop, (Target::Table, "", table)))
            || matches!(change.target, Target::Object(_)) && change.columns.iter().any(|column| drops_column(column))
    }
}

fn describe(change: &Change) -> String {
    let verb = match (&change.verb, change.target) {
        (Verb::Add, Target::Column | Target::Object(Object::Constraint)) => "ADD",
        (Verb::Add, _) => "CREATE",
        (Verb::Drop, _) => "DROP",
        (Verb::Alter, _) => "ALTER",
        (Verb::Rename(_), _) => "RENAME",
    };
    let name = match change.target {
        Target::Column => format!("{}.{}", change.table, change.name),
        _ if change.name.is_empty() => format!("ON {} ({})", change.table, change.columns.join(", ")),
        _ => change.name.clone(),
    };
    format!("{verb} {} {name}", change.target.keyword())
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    fn with(forward: &str, reverse: &str) -> Vec<String> {
        hits(&RULE, &[("-- reverse", &format!("{forward}\n-- reverse\n{reverse}"))])
    }

    #[test]
    fn each_statement_needs_its_own_counterpart() {
        let expected = "59 WARNING `ADD COLUMN loans.renewal_count` is not undone under `-- reverse`";
        assert_eq!(hits(&RULE, &[("DROP COLUMN renewal_count", "DROP COLUMN renewals")]), [expected]);
        assert!(with("CREATE INDEX by_due ON loans (due_on);", "")[0].contains("`CREATE INDEX by_due`"));
        assert!(with("CREATE INDEX ON loans (due_on);", "")[0].contains("`CREATE INDEX ON loans (due_on)`"));
        assert_eq!(with("ALTER TABLE loans DROP a;", "ALTER TABLE loans DROP a;").len(), 1);
        assert_eq!(with("ALTER TABLE loans RENAME a TO b;", "ALTER TABLE loans RENAME b TO c;").len(), 1);
    }

    #[test]
    fn a_drop_undoes_what_was_built_on_it_and_names_may_change() {
        let pairs = [
            ("CREATE INDEX by_count ON loans (renewal_count);", ""),
            ("CREATE TABLE holds (id int); CREATE UNIQUE INDEX one ON holds (id);", "DROP TABLE IF EXISTS holds;"),
            ("CREATE INDEX ON loans (due_on);", "DROP INDEX loans_due_on_idx;"),
            ("CREATE TABLE holds (id int); CREATE TRIGGER t BEFORE UPDATE ON holds EXECUTE f();", "DROP TABLE holds;"),
            ("DROP INDEX IF EXISTS one; CREATE INDEX one ON loans (id);", "DROP INDEX one;"),
            ("CREATE OR REPLACE VIEW late AS SELECT 2;", "CREATE OR REPLACE VIEW late AS SELECT 1;"),
            ("ALTER TABLE loans ADD UNIQUE KEY one (id);", "ALTER TABLE loans DROP INDEX one;"),
            ("ALTER TABLE a ADD c int, DROP b, RENAME c TO b;", "ALTER TABLE a ADD d text, DROP b, RENAME d TO b;"),
            ("ALTER TABLE loans RENAME a TO b;", "ALTER TABLE loans RENAME COLUMN b TO a;"),
            ("ALTER TABLE a RENAME TO b; ALTER TABLE b ADD c int;", "ALTER TABLE b RENAME TO a; ALTER TABLE a DROP c;"),
        ];
        for (forward, reverse) in pairs {
            assert_eq!(with(forward, reverse), [""; 0], "{forward}");
        }
    }

    #[test]
    fn the_markers_of_migration_tools_divide_it_too() {
        for marker in ["-- +goose Down", "-- migrate:down", "-- +migrate Down", "/* Rollback */"] {
            assert_eq!(hits(&RULE, &[("-- reverse", marker)]), [""; 0], "{marker}");
        }
    }

    #[test]
    fn no_reverse_at_all_is_one_finding() {
        assert_eq!(hits(&RULE, &[("-- reverse", "-- reverse lookups follow")]).len(), 1);
    }
}
