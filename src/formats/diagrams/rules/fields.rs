//! The marked fields of the class diagram against the columns of the migration.

use foldhash::{HashMap, HashSet};

use super::{need, need_ddl, run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::diagrams::{
        matching::squashed,
        read::{
            Spec,
            classes::{Class, Mark},
            ddl::{Change, Object, Target, Verb},
        },
    },
    review::Severity,
    text::Message,
};

pub static NO_DDL: Rule = Rule { id: "diagram-field-no-ddl", severity: Severity::Warning, check: check_fields };
pub static UNMARKED: Rule = Rule { id: "diagram-column-unmarked", severity: Severity::Warning, check: check_columns };

fn need_both(spec: &Spec) -> Result<(), Message> {
    need_ddl(spec)?;
    need(!spec.classes.is_empty(), Message::new("diagram.no-classes"))
}

fn forward(spec: &Spec) -> impl Iterator<Item = &Change> {
    spec.migrations.iter().flat_map(|migration| &migration.forward)
}

/// The new names of what the forward migration renames, by its table and its old name.
fn renamed(spec: &Spec, target: Target) -> HashMap<(&str, &str), &str> {
    let renames = forward(spec).filter(|change| change.target == target).filter_map(|change| match &change.verb {
        Verb::Rename(new) => Some(((&*change.table, &*change.name), &**new)),
        _ => None,
    });
    renames.collect()
}

/// Each table's class: the one of its name, or of the name that it is given, in the singular or the plural.
fn classes_by_table(spec: &Spec) -> HashMap<&str, Vec<&Class>> {
    let mut by_name: HashMap<String, Vec<&Class>> = HashMap::default();
    for class in &spec.classes {
        for name in class.names().map(|name| squashed(name.rsplit('.').next().unwrap_or(name))) {
            let irregular = [("y", "ies"), ("person", "people"), ("child", "children"), ("s", "")];
            let irregular =
                irregular.iter().filter_map(|(one, many)| Some(format!("{}{many}", name.strip_suffix(one)?)));
            for form in irregular.chain([format!("{name}s"), format!("{name}es"), name.clone()]) {
                by_name.entry(form).or_default().push(class);
            }
        }
    }
    let renamed = renamed(spec, Target::Table);
    let classes =
        |table| by_name.get(&squashed(table)).or_else(|| by_name.get(&squashed(renamed.get(&(table, table))?)));
    forward(spec).filter_map(|it| Some((&*it.table, classes(&*it.table)?.clone()))).collect()
}

fn check_fields(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_both(spec)?;
        let classes = classes_by_table(spec);
        let with_table: HashSet<&str> = classes.values().flatten().map(|class| &*class.name).collect();
        // A table that is named like no class may be that of any class that is named like no table.
        let mut done: HashSet<(Option<&str>, String, Mark)> = HashSet::default();
        for change in forward(spec) {
            let owners = classes.get(&*change.table).map(|own| own.iter().map(|class| Some(&*class.name)).collect());
            for owner in owners.unwrap_or(vec![None]) {
                done.extend(marks(change).into_iter().map(|(column, mark)| (owner, squashed(column), mark)));
            }
        }
        // `ALTER TYPE loan_status` changes the field `status` without naming its table.
        let types = forward(spec).filter(|it| it.target == Target::Object(Object::Type) && it.verb == Verb::Alter);
        let types: Vec<String> = types.map(|change| squashed(&change.name)).collect();
        let fields = spec.classes.iter().flat_map(|class| class.fields.iter().map(move |field| (class, field)));
        let hits = fields.filter_map(|(class, field)| {
            let (mark, owner) = (field.mark?, with_table.get(&*class.name).copied());
            let message = match mark {
                _ if done.contains(&(owner, squashed(&field.name), mark)) => return None,
                Mark::Changed if types.iter().any(|name| name.ends_with(&squashed(&field.name))) => return None,
                Mark::New => Message::new("diagram.field-not-added"),
                Mark::Changed => Message::new("diagram.field-not-altered"),
            };
            let name = format!("{}.{}", class.name, field.name);
            Some(Hit::new(&name, document.place(field.line), message.with("field", &name)))
        });
        Ok(hits.collect())
    })
}

/// The columns whose marks a change bears out. SQLite changes a column by building its table anew.
fn marks(change: &Change) -> Vec<(&String, Mark)> {
    match (change.target, &change.verb) {
        (Target::Table, Verb::Add) => {
            change.columns.iter().flat_map(|it| [(it, Mark::New), (it, Mark::Changed)]).collect()
        }
        (Target::Object(Object::Constraint), Verb::Add) => {
            change.columns.iter().map(|it| (it, Mark::Changed)).collect()
        }
        (Target::Column, Verb::Add) => vec![(&change.name, Mark::New)],
        (Target::Column, Verb::Alter) => vec![(&change.name, Mark::Changed)],
        (Target::Column, Verb::Rename(new)) => {
            vec![(&change.name, Mark::Changed), (new, Mark::Changed), (new, Mark::New)]
        }
        _ => Vec::new(),
    }
}

fn check_columns(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_both(spec)?;
        let classes = classes_by_table(spec);
        let with_table: HashSet<&str> = classes.values().flatten().map(|class| &*class.name).collect();
        let mut is_new: HashMap<(Option<&str>, String), bool> = HashMap::default();
        for class in &spec.classes {
            for field in &class.fields {
                let key = (with_table.get(&*class.name).copied(), squashed(&field.name));
                *is_new.entry(key).or_default() |= field.mark.or(class.mark) == Some(Mark::New);
            }
        }
        let added = forward(spec).filter(|change| change.target == Target::Column && change.verb == Verb::Add);
        // One that is added only to be renamed stands in for another while its data is copied.
        let renamed = renamed(spec, Target::Column);
        let hits = added.filter(|it| !renamed.contains_key(&(&*it.table, &*it.name))).filter_map(|change| {
            let class = classes.get(&*change.table).and_then(|own| own.first()).map(|class| &*class.name);
            let message = match (is_new.get(&(class, squashed(&change.name))), class) {
                (Some(true), _) => return None,
                (Some(false), Some(class)) => message!("diagram.column-unmarked", class = class),
                (None, Some(class)) => message!("diagram.column-no-field", class = class),
                (_, None) => Message::new("diagram.column-no-class"),
            };
            let name = format!("{}.{}", change.table, change.name);
            Some(Hit::new(&name, document.place(change.line), message.with("column", &name)))
        });
        Ok(hits.collect())
    })
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    const ADD: &str = "ALTER TABLE loans ADD COLUMN renewal_count int NOT NULL DEFAULT 0;";

    #[test]
    fn a_new_field_is_added_going_forward_and_to_its_own_table() {
        let expected = "48 WARNING `Loan.renewalCount` is marked `<<new>>`, but the forward migration does not add it";
        assert_eq!(hits(&NO_DDL, &[(ADD, "")]), [expected]);
        assert_eq!(hits(&NO_DDL, &[(ADD, "ALTER TABLE members ADD renewal_count int;")]), [expected]);
        assert!(hits(&NO_DDL, &[(ADD, "CREATE TABLE loan (id int, renewal_count int);")]).is_empty());
        assert!(hits(&NO_DDL, &[("TABLE loans", "TABLE tbl_lending")]).is_empty());
    }

    #[test]
    fn a_changed_field_is_altered_or_renamed() {
        let alter = "ALTER COLUMN due_on TYPE timestamp";
        assert_eq!(hits(&NO_DDL, &[(alter, "ALTER COLUMN id TYPE bigint")]).len(), 1);
        assert!(hits(&NO_DDL, &[(alter, "RENAME COLUMN due TO due_on")]).is_empty());
        assert!(hits(&NO_DDL, &[(alter, "ADD CONSTRAINT soon CHECK (due_on < now())")]).is_empty());
        assert_eq!(hits(&NO_DDL, &[(alter, "ADD INDEX soon (due_on)")]).len(), 1);
        assert!(hits(&NO_DDL, &[(alter, "OWNER TO desk; ALTER TYPE loan_due_on ADD VALUE 'never'")]).is_empty());
    }

    #[test]
    fn a_table_or_a_column_may_be_rebuilt_under_another_name() {
        let table = "CREATE TABLE next (renewal_count int); DROP TABLE loans; ALTER TABLE next RENAME TO loans;";
        assert!(hits(&NO_DDL, &[(ADD, table)]).is_empty());
        let column = "ALTER TABLE loans ADD next timestamp, DROP due_on, RENAME next TO due_on;";
        assert!(hits(&UNMARKED, &[(ADD, column)]).is_empty());
    }

    #[test]
    fn an_added_column_is_a_new_field() {
        let expected =
            "59 WARNING the migration adds `loans.renewal_count`, but `Loan` does not mark that field `<<new>>`";
        assert_eq!(hits(&UNMARKED, &[("int <<new>>", "int")]), [expected]);
        assert_eq!(hits(&UNMARKED, &[("+renewalCount", "+renewals")]).len(), 1);
        assert!(hits(&UNMARKED, &[("int <<new>>", "int"), ("class Loan {", "class Loan <<new>> {")]).is_empty());
    }

    #[test]
    fn comments_are_no_ddl() {
        assert!(why_not_run(&NO_DDL, &[("ALTER TABLE", "-- ALTER TABLE")]).contains("no DDL"));
    }
}
