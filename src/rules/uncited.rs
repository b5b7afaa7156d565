//! How much it weighs that no task cites a requirement. A criterion whose siblings are cited has most likely only
//! been left out of a list.

use foldhash::{HashMap, HashSet};

use super::gather::{FEW, as_one};
use crate::{
    engine::{Context, Hit},
    model::{Coverage, Item},
    review::Severity,
    text::{Message, safe, words::Vocabulary},
};

const MANY: &str = "uncovered-requirement.many";

/// The requirement that a criterion such as `R2.3` is listed under.
fn parent(item: &Item) -> Option<&str> {
    item.group.as_ref().and(item.label.rsplit_once('.')).map(|(parent, _)| parent)
}

pub fn weigh(context: &Context, coverage: &Coverage, gaps: Vec<(&Item, Hit)>) -> Vec<Hit> {
    let mut citing: HashMap<&str, Vec<&Item>> = HashMap::default();
    for (row, links) in coverage.matrix.rows.iter().zip(&coverage.links) {
        let tasks = links.iter().filter(|link| link.kind.covers()).map(|link| &coverage.matrix.columns[link.column]);
        if let Some(parent) = parent(row) {
            citing.entry(parent).or_default().extend(tasks);
        }
    }
    let (total, mut lost, mut left_out) = (gaps.len(), Vec::new(), Vec::new());
    for (item, hit) in gaps {
        let tasks = parent(item).and_then(|parent| citing.get(parent));
        let Some(task) = tasks.and_then(|tasks| likeliest(context, item, tasks)) else {
            lost.push(hit);
            continue;
        };
        let title = safe::shorten(&item.title, 80);
        let message = message!("uncovered-requirement.sibling", id = &item.label, title = title, task = &task.label);
        let label = format!("{} ({}?)", item.label, task.label);
        left_out.push(Hit { message, ..hit }.severity(Severity::Warning).listed_as(label));
    }
    if total <= FEW {
        return [lost, left_out].concat();
    }
    let subject = if lost.is_empty() { MANY } else { "siblings" };
    let warning = gathered(&left_out, subject, "uncovered-requirement.siblings");
    gathered(&lost, MANY, MANY).into_iter().chain(warning).collect()
}

fn gathered(hits: &[Hit], subject: &str, message: &'static str) -> Option<Hit> {
    match hits {
        [only] => Some(Hit { subject: subject.to_owned(), ..only.clone() }),
        _ => as_one(hits, subject, Message::new(message)),
    }
}

/// Of the tasks that cite its siblings, the one that shares most words with it.
fn likeliest<'a>(context: &Context, item: &Item, tasks: &[&'a Item]) -> Option<&'a Item> {
    const MOST_COMPARED: usize = 32;
    let mut vocabulary = Vocabulary::default();
    let own: HashSet<_> = vocabulary.terms(&item.title).into_iter().collect();
    let shared = |task: &&Item| {
        let terms: HashSet<_> = vocabulary.terms(&context.text(&task.place)).into_iter().collect();
        terms.intersection(&own).count()
    };
    tasks.iter().copied().take(MOST_COMPARED).rev().max_by_key(shared)
}

#[cfg(test)]
mod tests {
    use crate::{
        formats::testing::{context, hits},
        review::Stage,
        rules::coverage::REQUIREMENT,
    };

    #[test]
    fn a_criterion_with_cited_siblings_warns_and_a_whole_requirement_blocks() {
        let spec = "### Requirement 1\n1. Heat\n2. Stop\n3. Light the lamp\n4. Beep\n### Requirement 2\n1. Descale";
        let plan = "- [ ] 1. Heater\n  - _Requirements: 1.1, 1.2_\n- [ ] 2. Lamp and beeper\n  - _Requirements: 1.4_";
        let files = [(".kiro/specs/a/tasks.md", plan), (".kiro/specs/a/requirements.md", spec)];
        let sibling = "4 WARNING No task cites R1.3 \"Light the lamp\"; it most likely belongs to T2";
        assert_eq!(
            hits(&REQUIREMENT, &context(Stage::Plan, &files)),
            ["7 CRITICAL No task covers R2.1 \"Descale\"", sibling]
        );
    }
}
