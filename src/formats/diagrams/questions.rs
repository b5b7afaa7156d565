//! The evidence for what only a reader can judge.

use foldhash::{HashMap, HashSet};

use super::{
    discover, matching, model,
    read::{
        self,
        c4::{Level, Role},
    },
    rules::{containers, cycle},
};
use crate::{
    engine::{Context, Evidence},
    model::LinkKind,
    text::{Lines, Place, words},
};

pub fn containers(context: &Context) -> Vec<Evidence> {
    let (document, spec) = (context.main(), read::spec(context));
    let mut unopened = containers::unopened(document, &spec);
    unopened.sort_by_key(|(_, status)| *status);
    let evidence = unopened.into_iter().map(|(container, status)| {
        let (said, beside) = match status {
            containers::Status::Changed => ("is marked as new or changed", None),
            containers::Status::Unsaid => ("is not said to be unchanged", None),
            containers::Status::Unchanged(line) => ("is said to be unchanged", Some(line)),
        };
        let note = format!("`{}` has no component diagram and {said}", container.id);
        let beside = beside.filter(|&line| line != container.line).map(|line| document.place(line));
        Evidence { beside, ..Evidence::new(document.place(container.line), note) }
    });
    evidence.collect()
}

/// What found no partner, beside the graph; then each component beside its path in the scout report.
pub fn components(context: &Context) -> Vec<Evidence> {
    let (document, spec) = (context.main(), read::spec(context));
    let (components, nodes) = matching::unmatched(context, &spec);
    let around = |lines: &mut dyn Iterator<Item = usize>| {
        let line = lines.next()?;
        Some(document.span(document.fences_in(Lines::new(0, line)).last()?.code))
    };
    let graph = around(&mut spec.graph.nodes.iter().map(|node| node.line));
    let drawn = || spec.elements_of(Level::Component).chain(spec.elements_of(Level::Container));
    let diagram = around(&mut drawn().map(|element| element.line));
    let mut evidence = Vec::new();
    if graph.is_some() && diagram.is_some() {
        evidence.extend(components.unmatched.iter().map(|component| Evidence {
            place: document.place(component.line),
            note: format!("component `{}` has no node of a like name", component.id),
            beside: graph.clone(),
        }));
        evidence.extend(nodes.unmatched.iter().map(|node| Evidence {
            place: document.place(node.line),
            note: format!("node `{}` has no C4 element of a like name", node.name),
            beside: diagram.clone(),
        }));
    }
    let Some(paths) = scouted_paths(context) else { return evidence };
    for component in spec.elements_of(Level::Component).filter(|element| element.role == Role::Component) {
        let cores = [matching::cores(&component.label), matching::cores(&component.id)].concat();
        let place = document.place(component.line);
        evidence.push(match cores.iter().find_map(|core| paths.get(core)) {
            Some((path, scouted)) => {
                Evidence::new(place, format!("the scout report has `{}` as `{path}`", component.id))
                    .beside(scouted.clone())
            }
            None => Evidence::new(place, format!("the scout report has no path like `{}`", component.id)),
        });
    }
    evidence
}

/// The paths in `docs/scout/SLUG.md`, or in the `scout.md` archived with the spec, by the core of their names.
fn scouted_paths(context: &Context) -> Option<HashMap<String, (String, Place)>> {
    let spec = &context.main().path;
    let report = context.document(&format!("docs/scout/{}.md", discover::slug(spec)));
    let report = report.or_else(|| context.document(&spec.folder().join("scout.md")))?;
    let mut paths = HashMap::default();
    for line in report.lines(report.body()).rev() {
        let words = line.text.split([' ', '\t', '`', '|', '(', ')', ',']).filter_map(|word| word.split(':').next());
        for path in words.filter(|word| word.contains('/') || word.trim_end_matches('.').contains('.')) {
            let path = path.trim_end_matches('.');
            paths
                .extend(matching::cores(path).into_iter().map(|core| (core, (path.into(), report.place(line.number)))));
        }
    }
    Some(paths)
}

/// Each cycle beside the open question that names most of its nodes.
pub fn cycles(context: &Context) -> Vec<Evidence> {
    let (document, spec) = (context.main(), read::spec(context));
    let section = read::sections(document, &["open questions", "открытые вопросы"]).next();
    let evidence = cycle::cycles(document, &spec.graph).into_iter().map(|cycle| {
        let mentions = section.into_iter().flat_map(|section| document.prose(section.content())).map(|line| {
            let text = words::fold(line.text);
            let named = cycle.names.iter().map(|name| words::fold(name)).filter(|name| text.contains(name)).count();
            (named + usize::from(text.contains("cycl") || text.contains("circular")), line.number)
        });
        let (said, beside) = match mentions.filter(|(score, _)| *score > 0).max() {
            Some((_, line)) => ("an open question may speak of it", Some(document.place(line))),
            None => ("no open question names it", section.map(|section| document.span(section.lines))),
        };
        Evidence { beside, ..Evidence::new(document.place(cycle.line), format!("{}: {said}", cycle.path())) }
    });
    evidence.collect()
}

/// Each criterion beside its sequence, those that share the fewest words with it first.
pub fn sequences(context: &Context) -> Vec<Evidence> {
    let coverage = context.suggested_coverage(model::criteria_by_sequences(context));
    let mut vocabulary = words::Vocabulary::default();
    let mut terms = |text: &str| vocabulary.terms(text).into_iter().collect::<HashSet<_>>();
    let drawn: Vec<_> = coverage.matrix.columns.iter().map(|sequence| terms(&context.text(&sequence.place))).collect();
    let mut ranked = Vec::new();
    for (criterion, links) in coverage.matrix.rows.iter().zip(&coverage.links) {
        let promised = terms(&criterion.title);
        let is_covered = links.iter().any(|link| link.kind.covers());
        for link in links.iter().filter(|link| link.kind.covers()) {
            let sequence = &coverage.matrix.columns[link.column];
            let shared = promised.intersection(&drawn[link.column]).count();
            let note =
                format!("{} has {shared} of the {} terms of {}", sequence.label, promised.len(), criterion.label);
            let evidence = Evidence::new(criterion.place.clone(), note).beside(sequence.place.clone());
            ranked.push((1 + 100 * shared / promised.len().max(1), evidence));
        }
        if let Some(link) = links.iter().find(|link| !is_covered && link.kind == LinkKind::Suggested) {
            let sequence = &coverage.matrix.columns[link.column];
            let note = format!("{} has no sequence; {} is the nearest in wording", criterion.label, sequence.label);
            ranked.push((0, Evidence::new(criterion.place.clone(), note).beside(sequence.place.clone())));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, evidence)| evidence).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::rules::testing::*, *};
    use crate::{formats::testing, review::Stage};

    #[test]
    fn a_container_stands_beside_the_sentence_that_excuses_it() {
        let [evidence] = &containers(&edited(&[]))[..] else { panic!() };
        assert_eq!((evidence.place.line(), evidence.beside.as_ref().map(Place::line)), (14, Some(22)));
    }

    #[test]
    fn a_component_stands_beside_its_scouted_path() {
        let scout = ("docs/scout/renewals.md", "# Scout\n- `src/shelf/store.py:12` has the SQL.\n");
        let evidence = components(&testing::context(Stage::Spec, &[("docs/specs/renewals.md", CLEAN), scout]));
        let found: Vec<_> = evidence.iter().filter(|it| it.beside.is_some()).map(|it| &*it.note).collect();
        assert_eq!((found, evidence.len()), (vec!["the scout report has `store` as `src/shelf/store.py`"], 4));
    }

    #[test]
    fn a_cycle_stands_beside_its_justification() {
        let edits = [("[smtplib]", "[routes]"), ("- None.", "- Fees?\n- Renewals calls routes back, lazily.")];
        let [evidence] = &cycles(&edited(&edits))[..] else { panic!() };
        assert_eq!(evidence.beside.as_ref().map(Place::line), Some(120));
    }

    #[test]
    fn a_criterion_without_a_sequence_comes_first() {
        let evidence = sequences(&edited(&[("§Behavior #2", "")]));
        assert_eq!(evidence[0].note, "AC-003 has no sequence; #2 is the nearest in wording");
        assert_eq!(evidence.len(), 3);
    }
}
