//! Citations that name nothing, or that disagree with each other.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::{coverage, gather::one_if_many};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    model::{Citation, ItemKind},
    review::Severity,
    text::listing::some_of,
};

pub static UNKNOWN: Rule = Rule { id: "unknown-requirement", severity: Severity::Warning, check: unknown };
pub static DISAGREE: Rule = Rule { id: "citations-disagree", severity: Severity::Warning, check: disagree };

fn is_own(context: &Context, citation: &Citation) -> bool {
    context.unit.has(&citation.place.path)
}

/// A reader gives an id that it cannot find as the citation's row, as it was written.
fn unknown(context: &Context) -> Outcome {
    let model = context.model();
    if model.items.iter().all(|item| item.kind != ItemKind::Requirement) {
        return Outcome::NotApplicable;
    }
    let mut known: HashSet<&str> = model.all().map(|item| &*item.key).collect();
    let unknown = model.citations.iter().filter(|citation| is_own(context, citation) && known.insert(&citation.row));
    let hit = |citation: &Citation| {
        let message = message!("unknown-requirement", id = &citation.row);
        Hit::new(&citation.row, citation.place.clone(), message).quoting(context.text(&citation.place).trim())
    };
    one_if_many(unknown.map(hit).collect(), "unknown-requirement.many").into_iter().collect()
}

fn disagree(context: &Context) -> Outcome {
    let model = context.model();
    let tasks: HashMap<&str, usize> = model.tasks.iter().enumerate().map(|(at, task)| (&*task.item.key, at)).collect();
    // For each requirement: the tasks that cite it, and those that the table gives it.
    let mut rows: HashMap<&str, [BTreeSet<usize>; 2]> = HashMap::default();
    let (mut citing, mut table) = (HashSet::default(), HashMap::default());
    for citation in model.citations.iter().filter(|citation| is_own(context, citation)) {
        let Some(&task) = tasks.get(&*citation.column) else { continue };
        let is_in_table = !model.tasks[task].item.place.holds(&citation.place);
        rows.entry(&citation.row).or_default()[usize::from(is_in_table)].insert(task);
        if is_in_table {
            table.entry(&*citation.row).or_insert(&citation.place);
        } else {
            citing.insert(task);
        }
    }
    if citing.is_empty() || table.is_empty() {
        return Outcome::Ran(Vec::new());
    }
    // A summary that goes by titles is read too loosely to be compared with the tasks.
    let differences = model.items.iter().filter(|item| coverage::has_id(item)).filter_map(|item| {
        let ([own, listed], place) = (rows.get(&*item.key)?, *table.get(&*item.key)?);
        let differing = own.symmetric_difference(listed).filter(|task| citing.contains(task));
        let labels: Vec<&str> = differing.map(|&task| &*model.tasks[task].item.label).collect();
        (!labels.is_empty()).then(|| (place, format!("{} ({})", item.label, labels.join(", "))))
    });
    let differences: Vec<_> = differences.collect();
    let message = message!("citations-disagree", list = some_of(differences.iter().map(|(_, text)| text)));
    differences.first().map(|(place, _)| Hit::new("", (*place).clone(), message)).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::*};

    const SPEC: &str = "# S\n## R1. Fines\nx\n## R2. Holds\nx\n";

    #[test]
    fn a_cited_id_must_be_in_the_spec() {
        assert_eq!(
            hits(&UNKNOWN, &plan_for(SPEC, &tasks(&["Closes: R7"]))),
            ["2 WARNING The spec has no requirement R7"]
        );
        assert!(hits(&UNKNOWN, &plan_for(SPEC, &tasks(&["Closes: R-01 and TD-7"]))).is_empty());
    }

    #[test]
    fn the_table_must_match_the_tasks_that_cite() {
        let found = |table: &str| {
            hits(&DISAGREE, &plan_for(SPEC, &(tasks(&["Closes: R1", "Closes: R2", ""]) + "## Review\n" + table)))
        };
        assert_eq!(
            found("- R1 → Task 2\n"),
            ["8 WARNING The coverage summary and the tasks' own lines disagree on R1 (T1, T2)"]
        );
        assert!(found("- R1 → Tasks 1, 3\n- R2 → Task 2\n").is_empty());
    }
}
