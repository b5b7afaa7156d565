//! Whether each outcome, requirement and criterion shows in the changes, going by the tasks linked to it.

use foldhash::HashMap;

use crate::{
    engine::{Context, views},
    model::{Coverage, Item, ItemKind, MatrixKind, Reflection, TaskResult, TaskStatus},
    text::Message,
};

const ROWS: [ItemKind; 3] = [ItemKind::Outcome, ItemKind::Requirement, ItemKind::Criterion];

/// The keys of the columns that cover a row.
fn covering(coverage: &Coverage, row: usize) -> impl Iterator<Item = &str> {
    let links = coverage.links[row].iter().filter(|link| link.kind.covers());
    links.map(|link| coverage.matrix.columns[link.column].key.as_str())
}

/// Each row with the plan's own tasks that serve it. An outcome is also served through its requirements.
pub fn served<'a>(context: &Context, tasks: &'a [TaskResult]) -> Vec<(Item, Vec<&'a TaskResult>)> {
    let (model, title) = (context.model(), Message::new("matrix.requirements-tasks"));
    let direct = context.coverage(views::matrix(&model, title, MatrixKind::Coverage, &ROWS, ItemKind::Task));
    let outcomes = context.coverage(views::outcomes_by_requirements(&model));
    let task_at: HashMap<&str, usize> = tasks.iter().enumerate().map(|(at, it)| (&*it.task.key, at)).collect();
    let rows = &direct.matrix.rows;
    let row_at: HashMap<&str, usize> = rows.iter().enumerate().map(|(at, row)| (&*row.key, at)).collect();

    let mut through: Vec<Vec<usize>> = (0..rows.len()).map(|row| vec![row]).collect();
    for (index, outcome) in outcomes.matrix.rows.iter().enumerate() {
        through[row_at[&*outcome.key]].extend(covering(&outcomes, index).filter_map(|key| row_at.get(key)));
    }
    for (row, requirement) in parts(rows) {
        through[row].push(requirement);
    }
    let serving = |rows: Vec<usize>| {
        let keys = rows.into_iter().flat_map(|row| covering(&direct, row));
        let mut own: Vec<usize> = keys.filter_map(|key| task_at.get(key).copied()).collect();
        own.sort_unstable();
        own.dedup();
        own.into_iter().map(|at| &tasks[at]).collect()
    };
    rows.iter().cloned().zip(through.into_iter().map(serving)).collect()
}

/// Each criterion that stands inside a requirement, with that requirement.
pub fn parts<'a>(rows: impl IntoIterator<Item = &'a Item>) -> Vec<(usize, usize)> {
    let (mut requirements, mut criteria) = (Vec::new(), Vec::new());
    for (index, row) in rows.into_iter().enumerate() {
        match row.kind {
            ItemKind::Requirement => requirements.push((&row.place, index)),
            ItemKind::Criterion => criteria.push((&row.place, index)),
            _ => {}
        }
    }
    requirements.sort();
    let within = |&(place, index): &(&crate::text::Place, usize)| {
        let after = requirements.partition_point(|(own, _)| (&own.path, own.line()) <= (&place.path, place.line()));
        requirements[..after].last().filter(|(own, _)| own.holds(place)).map(|&(_, requirement)| (index, requirement))
    };
    criteria.iter().filter_map(within).collect()
}

pub fn of(context: &Context, tasks: &[TaskResult]) -> Vec<(Item, Reflection)> {
    let judge = |serving: &[&TaskResult]| {
        let known = || serving.iter().map(|task| task.status).filter(|&status| status != TaskStatus::Manual);
        match known().next() {
            None => Reflection::Unknown,
            _ if known().all(|status| status == TaskStatus::Done) => Reflection::Reflected,
            _ if serving.iter().all(|task| task.status == TaskStatus::Missing) => Reflection::NotReflected,
            _ => Reflection::Partly,
        }
    };
    served(context, tasks).into_iter().map(|(row, serving)| (row, judge(&serving))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        model::{LinkChoice, LinkDecision},
        result::{reconcile, testing::Case},
    };

    #[test]
    fn an_outcome_follows_its_requirements_to_their_tasks() {
        use Reflection::{NotReflected, Partly, Reflected, Unknown};
        let mut case = Case::new(&["a.py", "b.py", ""], &["a.py"]);
        case.linked(ItemKind::Outcome, "O1", &["R1", "R2"]);
        for (key, tasks) in [("R1", &["T1", "T3"][..]), ("R2", &["T2"]), ("R3", &["T3"]), ("R4", &[])] {
            case.linked(ItemKind::Requirement, key, tasks);
        }
        let mut context = case.context();
        let reflected = |context: &Context| -> Vec<Reflection> {
            reconcile::reconcile(context).unwrap().reflected.iter().map(|(_, how)| *how).collect()
        };
        assert_eq!(reflected(&context), [Partly, Reflected, NotReflected, Unknown, Unknown]);
        let (row, column, decision) = ("O1".into(), "R2".into(), LinkDecision::Rejected);
        context.decisions.links.push(LinkChoice { row, column, decision, hash: String::new(), by: "you".into() });
        assert_eq!(reflected(&context)[0], Reflected);
    }
}
