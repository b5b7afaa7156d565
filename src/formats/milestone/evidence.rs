//! What to look at for each question of a milestone's checklist.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    model, notes,
    plan::{Milestone, Slice, own_document},
    rules::completeness,
    slice::{Cited, SlicePlan},
    tags::{Entry, Tag},
};
use crate::{
    engine::{Context, Evidence},
    model::{Item, ItemKind, Matrix},
    read::identifiers::mentioned,
    rules::pairing,
    text::{Lines, Place, listing::some_of, safe, words},
};

/// Words of statements that often cannot both hold.
const OPPOSITES: [(&[&str], &[&str]); 5] = [
    (&["fail", "reject", "refus", "error", "throw"], &["idempoten", "no-op", "succe", "silent", "ignor"]),
    (&["update", "overwrit", "writ", "chang"], &["never", "unchanged", "read-only", "immutab", "untouched"]),
    (&["synchron", "immediate", "inline"], &["queue", "async", "background", "later"]),
    (&["delet", "remov", "drop"], &["keep", "retain", "preserv", "stay"]),
    (&["require", "mandator"], &["optional"]),
];
const PAIRS_A_SLICE: usize = 8;
/// How much code is shown when a single line is cited.
const CODE_LINES: usize = 12;

fn tasks(context: &Context) -> Vec<Item> {
    context.model().of_kinds(&[ItemKind::Task])
}

pub fn goals(context: &Context) -> Vec<Evidence> {
    pairing::gaps_first(context, model::goals_by_tasks(context))
}

/// Slice by slice, so that no later task is offered.
pub fn uat(context: &Context) -> Vec<Evidence> {
    let (milestone, whole) = (Milestone::of(context), model::uat_by_tasks(context));
    let mut tasks_so_far = 0;
    let of_slice = |slice: &Slice| {
        tasks_so_far += slice.plan.as_ref().map_or(0, |plan| plan.tasks.len());
        let rows = whole.rows.iter().filter(|row| row.group.as_ref() == Some(&slice.id)).cloned().collect();
        pairing::gaps_first(context, Matrix { rows, columns: whole.columns[..tasks_so_far].to_vec(), ..whole.clone() })
    };
    milestone.slices.iter().flat_map(of_slice).collect()
}

pub fn decisions(context: &Context) -> Vec<Evidence> {
    pairing::gaps_first(context, model::decisions_by_tasks(context))
}

pub fn deferred(context: &Context) -> Vec<Evidence> {
    pairing::closest(context, Milestone::of(context).discussion.deferred.clone(), tasks(context))
}

pub fn widest_tasks(context: &Context) -> Vec<Evidence> {
    let (milestone, mut found) = (Milestone::of(context), Vec::new());
    for (placed, item) in milestone.tasks().zip(tasks(context)) {
        let files = &placed.task.files;
        let folders: BTreeSet<&str> =
            files.iter().map(|(path, _)| path.rsplit_once('/').map_or(".", |it| it.0)).collect();
        let joins = placed.task.name.matches(" and ").count();
        let note = format!("{}: files {}, in {}", item.name(), files.len(), some_of(&folders));
        found.push((Reverse(files.len() + 2 * folders.len() + 3 * joins), Evidence::new(item.place, note)));
    }
    found.sort_by_key(|(width, _)| *width);
    found.into_iter().map(|(_, evidence)| evidence).collect()
}

pub fn conventions(context: &Context) -> Vec<Evidence> {
    let document = Milestone::of(context).document(context, "CLAUDE.md");
    pairing::closest(context, document.map(|it| pairing::directives(&it)).unwrap_or_default(), tasks(context))
}

pub fn unknowns(context: &Context) -> Vec<Evidence> {
    let of_slice = |(slice, plan): (&Slice, &SlicePlan)| -> Vec<Evidence> {
        let first = plan.tasks.first();
        // Within its own slice, `T0001` is as good as the whole id.
        let ids = first.map(|task| [&*task.id, task.id.rsplit('-').next().unwrap_or_default()]);
        let is_taken_up = |entry: &Entry| mentioned(&entry.text).any(|id| ids.is_some_and(|ids| ids.contains(&&*id)));
        let open = plan.listed("unknowns").into_iter().filter(|entry| !is_taken_up(entry));
        let describe = |entry: Entry| Evidence {
            beside: first.map(|task| plan.source.place(&task.tag)),
            ..Evidence::new(plan.source.document.span(entry.lines), format!("{}: {}", slice.id, entry.text))
        };
        open.map(describe).collect()
    };
    Milestone::of(context).plans().flat_map(of_slice).collect()
}

fn code_of(context: &Context, reference: &Tag) -> Option<Place> {
    let cited = Cited::read(reference.filled("at")?);
    let document = Milestone::of(context).document(context, cited.path)?;
    let (first, last) = cited.lines.filter(|(first, _)| (1..=document.line_count()).contains(first))?;
    let last = if last > first { last } else { first + CODE_LINES - 1 };
    Some(document.span(Lines::new(first, last.min(document.line_count()))))
}

fn claim(reference: &Tag) -> String {
    let name = reference.filled("symbol").or(reference.filled("at")).unwrap_or("pattern_ref");
    safe::one_line(&format!("{name}: {}", reference.filled("behavior").unwrap_or("no behavior is claimed")))
}

pub fn cited_code(context: &Context) -> Vec<Evidence> {
    let of_slice = |(_, plan): (&Slice, &SlicePlan)| -> Vec<Evidence> {
        let describe =
            |tag: &Tag| Evidence { beside: code_of(context, tag), ..Evidence::new(plan.source.place(tag), claim(tag)) };
        plan.checked("pattern_ref").iter().map(describe).collect()
    };
    Milestone::of(context).plans().flat_map(of_slice).collect()
}

/// What a slice must make true, in its acceptance test and its tasks.
fn criteria(slice: &Slice, plan: &SlicePlan) -> Vec<Item> {
    let uat = slice.uat.iter().flat_map(|uat| &uat.criteria).map(|criterion| criterion.item.clone());
    let promised = plan.tasks.iter().flat_map(|task| plan.promises(task).into_iter().map(move |entry| (task, entry)));
    uat.chain(promised.map(|(task, entry)| {
        Item::new(ItemKind::Criterion, &task.id, entry.text, plan.source.document.span(entry.lines))
    }))
    .collect()
}

/// A statement's terms, and for each pair of [`OPPOSITES`] the sides that it takes.
struct Stance {
    terms: BTreeSet<words::Term>,
    sides: [(bool, bool); OPPOSITES.len()],
}

impl Stance {
    fn of(text: &str, vocabulary: &mut words::Vocabulary) -> Self {
        let lower = words::fold(text);
        let says =
            |stems: &[&str]| lower.split([' ', '`', '(']).any(|word| stems.iter().any(|stem| word.starts_with(stem)));
        Self {
            terms: vocabulary.terms(text).into_iter().collect(),
            sides: OPPOSITES.map(|(one, other)| (says(one), says(other))),
        }
    }

    /// Whether the two take opposite sides on one subject, and how many terms they share.
    fn against(&self, other: &Self) -> (bool, usize) {
        let shared = self.terms.intersection(&other.terms).count();
        let opposed = self.sides.iter().zip(&other.sides).any(|(a, b)| a != b && (a.0 && b.1 || a.1 && b.0));
        (opposed && shared > 0, shared)
    }
}

pub fn pairs(context: &Context) -> Vec<Evidence> {
    /// Only this many statements after each are compared with it, which bounds the time on a huge slice.
    const REACH: usize = 200;
    let (mut found, mut vocabulary) = (Vec::new(), words::Vocabulary::default());
    for (slice, plan) in Milestone::of(context).plans() {
        let actions = plan.tasks.iter().filter_map(|task| Some((task, task.action.as_ref()?)));
        let actions = actions.map(|(task, tag)| {
            Item::new(ItemKind::Task, &task.id, safe::one_line(plan.source.body(tag)), plan.source.place(tag))
        });
        let statements: Vec<Item> = criteria(slice, plan).into_iter().chain(actions).collect();
        let stances: Vec<Stance> = statements.iter().map(|item| Stance::of(&item.title, &mut vocabulary)).collect();
        let pairs = (0..stances.len()).flat_map(|a| (a + 1..stances.len()).take(REACH).map(move |b| (a, b)));
        let mut ranked: Vec<_> = pairs.map(|(a, b)| (Reverse(stances[a].against(&stances[b])), a, b)).collect();
        ranked.retain(|&(Reverse((opposed, shared)), ..)| opposed || shared > 1);
        ranked.sort();
        found.extend(ranked.into_iter().take(PAIRS_A_SLICE).map(|(rank, a, b)| {
            let [one, other] = [a, b].map(|at| safe::shorten(&statements[at].title, 60));
            let note = format!("\"{one}\" {} \"{other}\"", if rank.0.0 { "may contradict" } else { "bears on" });
            (rank, Evidence::new(statements[a].place.clone(), note).beside(statements[b].place.clone()))
        }));
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, evidence)| evidence).collect()
}

pub fn mirrored(context: &Context) -> Vec<Evidence> {
    let (mut found, mut vocabulary) = (Vec::new(), words::Vocabulary::default());
    for (slice, plan) in Milestone::of(context).plans() {
        let deviations = plan.checked("deviation");
        for reference in plan.checked("pattern_ref") {
            let behavior = Stance::of(&claim(&reference), &mut vocabulary);
            let deviates = deviations.iter().any(|it| it.filled("ref") == reference.filled("symbol"));
            let beside = code_of(context, &reference).unwrap_or_else(|| plan.source.place(&reference));
            for criterion in criteria(slice, plan) {
                let rank = Reverse(Stance::of(&criterion.title, &mut vocabulary).against(&behavior));
                let note = format!(
                    "against {}{}",
                    claim(&reference),
                    if deviates { " (a deviation is declared)" } else { "" }
                );
                found.push((rank, Evidence::new(criterion.place, note).beside(beside.clone())));
            }
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, evidence)| evidence).collect()
}

pub fn external(context: &Context) -> Vec<Evidence> {
    let milestone = Milestone::of(context);
    let own = |role| own_document(context, &milestone.layout.folder(), role);
    let mut known = milestone.discussion.decisions.clone();
    known.extend(own("RESEARCH.md").iter().flat_map(|document| notes::research_claims(document)));
    known.extend(own("ARCHITECTURE.md").iter().flat_map(|document| notes::architecture_decisions(document)));
    let uat = model::uat_by_tasks(context).rows;
    pairing::closest(context, known, tasks(context).into_iter().chain(uat).collect())
}

pub fn edge_cases(context: &Context) -> Vec<Evidence> {
    let (mut bare, mut cases) = (Vec::new(), Vec::new());
    for slice in &Milestone::of(context).slices {
        let Some(uat) = &slice.uat else { continue };
        let document = &uat.source.document;
        bare.extend(
            uat.edge_cases
                .is_empty()
                .then(|| Evidence::new(document.start(), format!("{} names no edge case", slice.id))),
        );
        let case = |entry: &Entry| {
            Item::new(ItemKind::Criterion, format!("{} edge case", slice.id), &entry.text, document.span(entry.lines))
        };
        cases.extend(uat.edge_cases.iter().map(case));
    }
    let matrix = Matrix { rows: cases, citations: Vec::new(), ..model::uat_by_tasks(context) };
    bare.into_iter().chain(pairing::gaps_first(context, matrix)).collect()
}

pub fn aims(context: &Context) -> Vec<Evidence> {
    let milestone = Milestone::of(context);
    let objective = |(slice, plan): (&Slice, &SlicePlan)| {
        let tag = plan.source.first("objective", &plan.source.all())?;
        let note = format!("{}: {}", slice.id, safe::one_line(plan.source.body(&tag)));
        Some(Evidence { beside: milestone.goals.goal.clone(), ..Evidence::new(plan.source.place(&tag), note) })
    };
    let goal = milestone.goals.goal.clone().map(|place| Evidence::new(place, "the milestone's goal"));
    milestone.plans().filter_map(objective).chain(goal).collect()
}

pub fn stubs(context: &Context) -> Vec<Evidence> {
    let milestone = Milestone::of(context);
    let ideas = &milestone.discussion.deferred;
    let beside = ideas.first().zip(ideas.last()).map(|(first, last)| Place {
        lines: Lines::new(first.place.line(), last.place.lines.last),
        ..first.place.clone()
    });
    let describe = |stub: completeness::Stub| Evidence {
        beside: beside.clone(),
        ..Evidence::new(stub.place, format!("{} promises \"{}\"", stub.owner, stub.word))
    };
    completeness::stubs(&milestone).into_iter().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    #[test]
    fn a_pattern_ref_is_shown_beside_the_code_that_it_cites() {
        let context = clean().context();
        let evidence = &cited_code(&context)[0];
        assert_eq!(evidence.note, "add_note: idempotent; adding a note again is a no-op");
        assert!(context.text(evidence.beside.as_ref().unwrap()).starts_with("def add_note"));
    }

    #[test]
    fn opposed_statements_come_first() {
        let context = clean().edit(FIRST_UAT, "</acceptance", "- Adding a tag twice fails\n</acceptance").context();
        assert!(
            pairs(&context)[0].note.contains("may contradict \"Adding a tag twice fails\""),
            "{:?}",
            pairs(&context)
        );
        assert_eq!(context.text(&mirrored(&context)[0].place), "- Adding a tag twice fails");
    }

    #[test]
    fn no_later_task_is_offered_for_a_criterion() {
        let context = clean().edit(FIRST_UAT, "</acceptance", "- The route answers JSON\n</acceptance").context();
        assert_eq!(uat(&context)[0].note, "S1.AC-3: no task cites it or shares its words");
    }

    #[test]
    fn what_is_known_is_set_beside_the_task_that_it_bears_on() {
        let research = "- The route table takes no wildcard [VERIFIED]\n- A route is slow [ASSUMED]\n";
        let sample = clean()
            .with(".nubos-pilot/milestones/M001/M001-RESEARCH.md", research)
            .with("CLAUDE.md", "Never add a route.\n");
        let context = sample.context();
        let claims: Vec<Evidence> = external(&context).into_iter().filter(|it| it.note.contains("research")).collect();
        assert_eq!((claims.len(), &*claims[0].place.path), (1, SECOND));
        assert_eq!(&*conventions(&context)[0].place.path, SECOND);
    }

    #[test]
    fn an_unknown_is_asked_about_unless_it_names_the_first_task() {
        let unknown = |text: &str| clean().edit(SECOND, "<unknowns>", &format!("<unknowns>{text}")).context();
        let context = unknown("- Proxy timeouts");
        assert_eq!(unknowns(&context)[0].note, "S002: Proxy timeouts");
        assert_eq!(crate::formats::testing::all_hits(&context), [""; 0]);
        for text in ["- Proxy timeouts (M001-S002-T0001)", "- T0001 finds the timeouts", "None."] {
            assert_eq!(unknowns(&unknown(text)), [], "{text}");
        }
    }
}
