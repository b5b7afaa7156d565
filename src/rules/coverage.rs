//! Rows of a coverage matrix that nothing serves, and columns that serve nothing.

use foldhash::HashSet;

use super::{drift, pairing, recognised, uncited};
use crate::{
    engine::{Context, Evidence, Hit, Outcome, Rule, views},
    model::{Coverage, Item, ItemKind, Link, LinkKind, Matrix},
    review::{Severity, Stage},
    source,
    text::{Message, Place, words},
};

pub static REQUIREMENT: Rule = Rule { id: "uncovered-requirement", severity: Severity::Critical, check: requirements };
pub static OUTCOME: Rule = Rule { id: "uncovered-outcome", severity: Severity::Warning, check: outcomes };

/// The rows of one sort that nothing covers, and how far the plan cites rows of that sort at all.
pub struct Gaps<'a> {
    pub uncovered: Vec<&'a Item>,
    /// Whether any row is cited.
    pub cites_any: bool,
    /// Whether most rows have a link, or had one that a reviewer rejected.
    pub links_most: bool,
}

impl<'a> Gaps<'a> {
    pub fn among(coverage: &'a Coverage, counts: impl Fn(&Item) -> bool) -> Self {
        let rows = &coverage.matrix.rows;
        let counted: Vec<usize> = (0..rows.len()).filter(|&row| counts(&rows[row])).collect();
        let is_cited = |row: usize| coverage.links[row].iter().any(|link| link.cited_at.is_some());
        let linked = counted.iter().filter(|&&row| coverage.is_covered(row) || is_cited(row)).count();
        Self {
            uncovered: counted.iter().filter(|&&row| !coverage.is_covered(row)).map(|&row| &rows[row]).collect(),
            cites_any: counted.iter().any(|&row| is_cited(row)),
            links_most: linked * 2 > counted.len(),
        }
    }
}

/// The uncovered rows among those that `counts`; `None` unless linking them is the plan's habit.
pub fn gaps(coverage: &Coverage, counts: impl Fn(&Item) -> bool) -> Option<Vec<&Item>> {
    let gaps = Gaps::among(coverage, counts);
    gaps.links_most.then_some(gaps.uncovered)
}

pub fn has_id(item: &Item) -> bool {
    item.kind == ItemKind::Requirement && item.key.ends_with(&item.label)
}

fn requirements(context: &Context) -> Outcome {
    if let Some(outcome) = recognised::without_tasks(context) {
        return outcome;
    }
    if !context.model().has_any(&[ItemKind::Requirement, ItemKind::Outcome]) {
        return Outcome::NotRun(Message::new("not-run.no-spec"));
    }
    let coverage = context.coverage(views::requirements_by_tasks(&context.model()));
    let rows = &coverage.matrix.rows;
    if coverage.covered_rows() == rows.len() {
        return Outcome::Ran(Vec::new());
    }
    let Some(gaps) = gaps(&coverage, has_id) else {
        return Outcome::NotRun(match () {
            () if rows.iter().any(has_id) => Message::new("not-run.few-citations"),
            () if context.documents_of(Stage::Spec).is_empty() => Message::new("not-run.no-spec"),
            () => Message::new("not-run.no-ids"),
        });
    };
    let cited: HashSet<&str> = coverage.matrix.citations.iter().map(|citation| &*citation.row).collect();
    let hit = |item: &Item| {
        let mention =
            (gaps.len() <= 100 && !cited.contains(&*item.key)).then(|| mention(context, &item.label)).flatten();
        let (message, severity) = match mention {
            Some(_) => (Message::new("uncovered-requirement.mentioned"), Severity::Warning),
            None => (Message::new("uncovered-requirement"), Severity::Critical),
        };
        let message = message.with("id", &item.label).with("title", crate::text::safe::shorten(&item.title, 80));
        Hit::new(&item.key, mention.unwrap_or_else(|| item.place.clone()), message)
            .severity(severity)
            .listed_as(&item.label)
    };
    let (blocking, others): (Vec<_>, Vec<_>) =
        gaps.iter().map(|item| (*item, hit(item))).partition(|(_, hit)| hit.severity == Some(Severity::Critical));
    uncited::weigh(context, &coverage, blocking).into_iter().chain(others.into_iter().map(|(_, hit)| hit)).collect()
}

/// A bare number is too common to be a mention.
fn mention(context: &Context, id: &str) -> Option<Place> {
    let mut documents = context.documents.iter().filter(|_| id.starts_with(char::is_alphabetic));
    documents.find_map(|document| {
        let line = document.prose(document.body()).find(|line| words::find_word(line.text, id).is_some())?;
        Some(document.place(line.number))
    })
}

fn outcomes(context: &Context) -> Outcome {
    let coverage = context.coverage(views::outcomes_by_requirements(&context.model()));
    if coverage.matrix.rows.is_empty() {
        return Outcome::NotRun(Message::new("not-run.no-intent"));
    }
    let Some(gaps) = gaps(&coverage, |_| true) else { return Outcome::NotRun(Message::new("not-run.few-outcomes")) };
    let hit = |item: &Item| {
        let message =
            message!("uncovered-outcome", id = &item.label, title = crate::text::safe::shorten(&item.title, 80));
        Hit::new(&item.key, item.place.clone(), message)
    };
    gaps.into_iter().map(hit).collect()
}

/// A suggestion that shares this many words says that the two are about the same thing.
const MANY_WORDS: usize = 3;

/// Rows that nothing seems to serve, and those whose link was confirmed on other text. A row that is plainly
/// served, though not cited, is left out: the matrix shows it.
fn open_rows(context: &Context, matrix: Matrix, column: &str) -> Vec<Evidence> {
    let coverage = context.suggested_coverage(matrix);
    let Matrix { rows, columns, .. } = &coverage.matrix;
    let is_citing_a_habit = Gaps::among(&coverage, |_| true).links_most;
    let mut ranked = Vec::new();
    for (row, (item, links)) in rows.iter().zip(&coverage.links).enumerate() {
        let first = |kind| links.iter().find(|link| link.kind == kind).map(|link| (link, &columns[link.column]));
        let evidence = |note: String| Evidence::new(item.place.clone(), format!("{}: {note}", item.name()));
        let is_promise = has_id(item) || item.kind == ItemKind::Outcome;
        match (first(LinkKind::Suspect), first(LinkKind::Suggested)) {
            (Some((_, other)), _) => {
                let note = format!("its text or that of {} has changed since their link was confirmed", other.label);
                ranked.push((1, evidence(note).beside(other.place.clone())));
            }
            _ if coverage.is_covered(row) => {}
            (_, None) => ranked.push((0, evidence(format!("no {column} speaks of it")))),
            (_, Some((link, other)))
                if link.words.len() < MANY_WORDS || is_promise && (is_citing_a_habit || !link.strong) =>
            {
                let note = format!("no {column} cites it; the closest is {}", other.name());
                ranked.push((2 + link.words.len(), evidence(note).beside(other.place.clone())));
            }
            (_, Some(_)) => {}
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, evidence)| evidence).collect()
}

/// Columns that seem to serve no row: all that cite none where most do, and otherwise those that are like none.
fn extra_columns(context: &Context, matrix: Matrix, note: &str) -> Vec<Evidence> {
    let coverage = context.coverage(matrix);
    let Matrix { rows, columns, .. } = &coverage.matrix;
    let linked: HashSet<usize> =
        coverage.links.iter().flatten().filter(|it| it.kind.covers()).map(|it| it.column).collect();
    let is_open = |(column, item): &(usize, &Item)| context.unit.has(&item.place.path) && !linked.contains(column);
    let open = columns.iter().enumerate().filter(|it| !rows.is_empty() && is_open(it)).map(|(_, item)| item.clone());
    let is_citing_a_habit = linked.len() * 2 > columns.len();
    let describe = |(item, nearest): (Item, Option<(Item, Link)>)| {
        let is_alike = nearest.as_ref().is_some_and(|(_, link)| link.words.len() >= MANY_WORDS);
        let evidence = Evidence::new(item.place.clone(), format!("{}: {note}", item.name()));
        (!is_alike || is_citing_a_habit && item.kind == ItemKind::Task)
            .then(|| Evidence { beside: nearest.map(|(row, _)| row.place), ..evidence })
    };
    pairing::nearest(context, open.collect(), rows).into_iter().filter_map(describe).collect()
}

pub fn open_outcomes(context: &Context) -> Vec<Evidence> {
    open_rows(context, views::outcomes_by_requirements(&context.model()), "requirement")
}

pub fn extra_requirements(context: &Context) -> Vec<Evidence> {
    extra_columns(context, views::outcomes_by_requirements(&context.model()), "no outcome seems to call for it")
}

/// The evidence that does not depend on links. It is kept, because gathering it after each decision would be slow.
struct TextEvidence {
    departures: Vec<Evidence>,
    omissions: Vec<Evidence>,
}

/// Where the plan differs from its spec, where its code leaves work undone, and what it does not take up.
pub fn open_requirements(context: &Context) -> Vec<Evidence> {
    let open = open_rows(context, views::requirements_by_tasks(&context.model()), "task");
    let of_text = context.cached(|context| TextEvidence {
        departures: [drift::differences(context), source::evidence::stubs(context)].concat(),
        omissions: drift::omissions(context),
    });
    [&of_text.departures[..], &open, &of_text.omissions].concat()
}

pub fn extra_tasks(context: &Context) -> Vec<Evidence> {
    let model = context.model();
    let mut found = extra_columns(context, views::requirements_by_tasks(&model), "it is linked to no requirement");
    // Where tasks list their files, one without any only checks or ships the work of the others.
    if model.tasks.iter().filter(|task| !task.files.is_empty()).count() * 2 > model.tasks.len() {
        found.retain(|it| model.tasks.iter().any(|task| task.item.place == it.place && !task.files.is_empty()));
    }
    found.extend(source::evidence::files_beyond_spec(context));
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::testing::{context, hits},
        model::{LinkChoice, LinkDecision},
        review::Stage,
        rules::testing::*,
    };

    const SPEC: &str = "# S\n## R1. Fines\nx\n## R2. Holds\nx\n## R3. Reminders\nMail from `src/mail.py`.\n";

    fn choice(row: &str, decision: LinkDecision) -> LinkChoice {
        LinkChoice { row: row.into(), column: "T1".into(), decision, hash: String::new(), by: String::new() }
    }

    #[test]
    fn the_one_id_that_no_task_cites_blocks_until_a_reviewer_links_it() {
        let mut context = plan_for(SPEC, &tasks(&["Closes: R1, R2"]));
        assert_eq!(hits(&REQUIREMENT, &context), ["6 CRITICAL No task covers R3 \"Reminders\""]);
        context.decisions.links = vec![choice("R3", LinkDecision::Confirmed), choice("R1", LinkDecision::Rejected)];
        assert_eq!(hits(&REQUIREMENT, &context), ["2 CRITICAL No task covers R1 \"Fines\""]);
    }

    #[test]
    fn a_requirement_that_the_plan_speaks_of_only_warns() {
        let context = plan_for(SPEC, &format!("R3 comes later.\n{}", tasks(&["Closes: R1, R2"])));
        assert!(hits(&REQUIREMENT, &context)[0].starts_with("1 WARNING"));
    }

    #[test]
    fn a_plan_that_cites_few_ids_gets_a_question() {
        let context = plan_for(SPEC, &tasks(&["Closes: R1", "Expire the holds."]));
        assert!(matches!((REQUIREMENT.check)(&context), Outcome::NotRun(_)));
        let notes: Vec<String> = open_requirements(&context).into_iter().map(|it| it.note).collect();
        assert!(
            notes[0].starts_with("R3") && notes[1].contains("the closest is T2") && notes[2].contains("mail.py"),
            "{notes:?}"
        );
        assert_eq!(extra_tasks(&context)[0].note, "T2 Work: it is linked to no requirement");
    }

    #[test]
    fn an_outcome_is_missed_only_where_most_are_cited() {
        let found = |spec| {
            let intent = ("docs/superpowers/intents/a-intent.md", "## Desired Outcomes\n- A\n- B\n- C\n");
            hits(&OUTCOME, &context(Stage::Spec, &[("docs/superpowers/specs/a-design.md", spec), intent]))
        };
        assert_eq!(found("# S\n## R1. X\nServes O1, O2."), ["4 WARNING No requirement covers O3 \"C\""]);
        assert!(found("# S\n## R1. X\nServes O1.").is_empty());
    }
}
