//! Forward statements that the reverse migration does not undo.

use std::collections::{HashMap, HashSet};

use super::{as_code, need_ddl, run};
use crate::{
    formats::{
        Context, Hit, Outcome, Rule,
        diagrams::read::ddl::{Change, Migration, Target, Verb},
    },
    review::Severity,
    text::Message,
};

pub static RULE: Rule = Rule {
    id: "diagram-ddl-no-reverse",
    severity: Severity::Warning,
    finds: "A forward statement with no counterpart under `-- reverse` in the same fence: DROP for ADD or CREATE and \
            the other way round, ALTER for ALTER, RENAME for RENAME. Dropping a table or column undoes what was done \
            to it.",
    why: "The migration cannot be rolled back.",
    check,
};

fn check(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_ddl(spec)?;
        let mut hits = Vec::new();
        for migration in &spec.migrations {
            let reverse = Reverse::of(migration);
            let left = migration.forward.iter().filter(|change| !reverse.undoes(change));
            let (names, lines): (Vec<String>, Vec<usize>) = left.map(|change| (describe(change), change.line)).unzip();
            if migration.reverse.is_empty() && !names.is_empty() {
                let message = Message::new("diagram.no-reverse").with("changes", as_code(&names));
                hits.push(Hit::new(&names[0], document.place(lines[0]), message));
            } else {
                hits.extend(names.iter().zip(lines).map(|(name, line)| {
                    Hit::new(name, document.place(line), Message::new("diagram.not-reversed").with("change", name))
                }));
            }
        }
        Ok(hits)
    })
}

/// What a migration's reverse does, with tables and columns under the names that they had before it all.
struct Reverse<'a> {
    /// By the table (empty for a table's own name) and the new name.
    old_names: HashMap<(&'a str, &'a str), &'a str>,
    done: HashSet<(Verb, Target, &'a str, &'a str)>,
}

impl<'a> Reverse<'a> {
    fn of(migration: &'a Migration) -> Self {
        let mut reverse = Self { old_names: HashMap::new(), done: HashSet::new() };
        for target in [Target::Table, Target::Column, Target::Object] {
            for change in migration.forward.iter().filter(|change| change.target == target) {
                if let Verb::Rename(new) = &change.verb {
                    reverse.old_names.insert((reverse.subject(change).0, new), &change.name);
                }
            }
        }
        for change in &migration.reverse {
            let (owner, name) = reverse.subject(change);
            reverse.done.insert((change.verb.clone(), change.target, owner, name));
        }
        reverse
    }

    fn old(&self, owner: &'a str, name: &'a str) -> &'a str {
        self.old_names.get(&(owner, name)).copied().unwrap_or(name)
    }

    /// Only a column goes by its table: `DROP INDEX` names none.
    fn subject(&self, change: &'a Change) -> (&'a str, &'a str) {
        let owner = if change.target == Target::Column { self.old("", &change.table) } else { "" };
        (owner, self.old(owner, &change.name))
    }

    fn undoes(&self, change: &'a Change) -> bool {
        let ((owner, name), table) = (self.subject(change), self.old("", &change.table));
        let does = |verb| self.done.contains(&(verb, change.target, owner, name));
        let drops_column = |column| self.done.contains(&(Verb::Drop, Target::Column, table, self.old(table, column)));
        let is_paired = match &change.verb {
            Verb::Add => does(Verb::Drop),
            Verb::Drop => does(Verb::Add),
            Verb::Alter => does(Verb::Alter) || does(Verb::Drop),
            Verb::Rename(_) => does(Verb::Rename(change.name.clone())),
        };
        is_paired
            || self.done.contains(&(Verb::Drop, Target::Table, "", table))
            || change.target == Target::Object && change.columns.iter().any(|column| drops_column(column))
    }
}

fn describe(change: &Change) -> String {
    let verb = match (&change.verb, change.target) {
        (Verb::Add, Target::Column) => "ADD",
        (Verb::Add, _) => "CREATE",
        (Verb::Drop, _) => "DROP",
        (Verb::Alter, _) => "ALTER",
        (Verb::Rename(_), _) => "RENAME",
    };
    match change.target {
        Target::Table => format!("{verb} TABLE {}", change.name),
        Target::Column => format!("{verb} COLUMN {}.{}", change.table, change.name),
        Target::Object => format!("{verb} {}", change.name),
    }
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
        assert_eq!(with("CREATE INDEX by_due ON loans (due_on);", "").len(), 1);
        assert_eq!(with("ALTER TABLE loans RENAME a TO b;", "ALTER TABLE loans RENAME b TO c;").len(), 1);
    }

    #[test]
    fn a_drop_undoes_what_was_built_on_it_and_names_may_change() {
        let pairs = [
            ("CREATE INDEX by_count ON loans (renewal_count);", ""),
            ("CREATE TABLE holds (id int); CREATE UNIQUE INDEX one ON holds (id);", "DROP TABLE IF EXISTS holds;"),
            ("ALTER TABLE loans RENAME a TO b;", "ALTER TABLE loans RENAME COLUMN b TO a;"),
            ("ALTER TABLE a RENAME TO b; ALTER TABLE b ADD c int;", "ALTER TABLE b RENAME TO a; ALTER TABLE a DROP c;"),
        ];
        for (forward, reverse) in pairs {
            assert_eq!(with(forward, reverse), [""; 0], "{forward}");
        }
    }

    #[test]
    fn no_reverse_at_all_is_one_finding() {
        assert_eq!(hits(&RULE, &[("-- reverse", "-- reverse lookups follow")]).len(), 1);
    }
}
