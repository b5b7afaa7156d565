//! Containers against the component diagrams that open them up.

use foldhash::{HashMap, HashSet};

use super::{as_code, need_c4, run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::diagrams::{
        matching::{cores, is_part, named_files},
        read::{
            Spec,
            c4::{Element, Level, Role},
        },
    },
    review::Severity,
    text::{Document, LineKind, Words, words},
};

pub static UNOPENED: Rule =
    Rule { id: "diagram-container-unopened", severity: Severity::Warning, check: check_unopened };
pub static UNKNOWN_BOUNDARY: Rule =
    Rule { id: "diagram-boundary-unknown", severity: Severity::Info, check: check_boundaries };
pub static OUTSIDE: Rule = Rule { id: "diagram-component-outside", severity: Severity::Info, check: check_outside };

/// What the spec says of a container; what most needs a look comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Changed,
    Unsaid,
    /// It says so on this line.
    Unchanged(usize),
}

/// Which containers the component diagrams open, and which of their boundaries are no container.
struct Opened<'a> {
    containers: HashSet<&'a str>,
    strays: Vec<&'a Element>,
}

impl<'a> Opened<'a> {
    fn of(spec: &'a Spec) -> Self {
        let names = |element: &Element| [vec![element.id.clone()], cores(&element.id), cores(&element.label)].concat();
        let is_container = |element: &&Element| matches!(element.role, Role::Container | Role::ContainerBoundary);
        let containers = || spec.elements_of(Level::Container).filter(is_container);
        let mut by_name: HashMap<String, Vec<&str>> = HashMap::default();
        for container in containers() {
            names(container).into_iter().for_each(|name| by_name.entry(name).or_default().push(&container.id));
        }
        let (mut opened, mut seen) = (Self { containers: HashSet::default(), strays: Vec::new() }, HashSet::default());
        for boundary in boundaries(spec).filter(|boundary| seen.insert(&boundary.id)) {
            let mut own: Vec<&str> =
                names(boundary).iter().filter_map(|it| by_name.get(it)).flatten().copied().collect();
            if own.is_empty() {
                own.extend(containers().take(MOST_COMPARED).find(|it| is_part_of(boundary, it)).map(|it| &*it.id));
            }
            opened.strays.extend(own.is_empty().then_some(boundary));
            opened.containers.extend(own);
        }
        opened
    }
}

const MOST_COMPARED: usize = 100;

/// The boundary's label adds words to the container's, or names one of its files.
fn is_part_of(boundary: &Element, container: &Element) -> bool {
    let own = cores(&boundary.label);
    cores(&container.label).iter().any(|label| own.iter().any(|own| is_part(label, own)))
        || named_files(container).any(|file| boundary.label.split(' ').any(|word| word == file))
}

fn boundaries(spec: &Spec) -> impl Iterator<Item = &Element> {
    spec.elements_of(Level::Component).filter(|element| element.role == Role::ContainerBoundary)
}

/// The containers that could have a component diagram and do not.
pub fn unopened<'a>(document: &Document, spec: &'a Spec) -> Vec<(&'a Element, Status)> {
    let (opened, mut seen) = (Opened::of(spec).containers, HashSet::default());
    let containers = spec.elements_of(Level::Container).filter(|element| element.role == Role::Container);
    let containers =
        containers.filter(|it| !it.is_store && !it.is_external && seen.insert(&it.id) && !opened.contains(&*it.id));
    let mut sentences = None;
    let with_status = |container: &'a Element| {
        (container, status(document, container, sentences.get_or_insert_with(|| unchanged_sentences(document))))
    };
    containers.map(with_status).collect()
}

static UNCHANGED: Words = Words::named("unchanged");

fn unchanged_sentences(document: &Document) -> Vec<(usize, String)> {
    let says_so = |text: &str| UNCHANGED.iter().any(|phrase| text.contains(phrase));
    let may_say_so = |text: &str| ["hange", "ouched", "HANGE", "мен"].iter().any(|part| text.contains(part));
    let mut sentences = Vec::new();
    for line in document.prose(document.body()).filter(|it| it.kind != LineKind::Heading && may_say_so(it.text)) {
        let text = words::fold(line.text);
        let own = text.split(". ").flat_map(|sentence| sentence.split("; ")).filter(|sentence| says_so(sentence));
        sentences.extend(own.map(|sentence| (line.number, sentence.to_owned())));
    }
    sentences
}

fn status(document: &Document, container: &Element, sentences: &[(usize, String)]) -> Status {
    let declaration = document.line(container.line);
    let folded = words::fold(declaration);
    let is_marked = ["NEW", "CHANGED", "MODIFIED"].iter().any(|mark| words::find_word(declaration, mark).is_some())
        || ["\"new:", "\"changed:", "\"new\"", "\"changed\"", "(new)\"", "(changed)\""]
            .iter()
            .any(|it| folded.contains(it));
    if is_marked {
        return Status::Changed;
    }
    if UNCHANGED.iter().any(|phrase| folded.contains(phrase)) {
        return Status::Unchanged(container.line);
    }
    let names = [words::fold(&container.id), words::fold(&container.label)];
    let covers = |sentence: &str| {
        let is_blanket = ["other containers", "remaining containers", "unchanged containers"];
        names.iter().any(|name| !name.is_empty() && words::find_word(sentence, name).is_some())
            || is_blanket.iter().any(|phrase| sentence.contains(phrase))
    };
    sentences.iter().find(|(_, sentence)| covers(sentence)).map_or(Status::Unsaid, |(line, _)| Status::Unchanged(*line))
}

fn check_unopened(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_c4(spec, Level::Container)?;
        let unopened = unopened(document, spec);
        let with = |wanted| unopened.iter().filter(move |(_, status)| *status == wanted).map(|it| it.0);
        let changed = with(Status::Changed).map(|container| {
            let message = message!("diagram.container-changed", id = &container.id);
            Hit::new(&container.id, document.place(container.line), message)
        });
        let unsaid = with(Status::Unsaid).next().map(|first| {
            let message = message!("diagram.container-unsaid", ids = as_code(with(Status::Unsaid).map(|it| &it.id)));
            Hit::new("", document.place(first.line), message).severity(Severity::Info)
        });
        Ok(changed.chain(unsaid).collect())
    })
}

fn check_boundaries(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_c4(spec, Level::Container)?;
        need_c4(spec, Level::Component)?;
        let hits = Opened::of(spec)
            .strays
            .into_iter()
            .map(|it| Hit::new(&it.id, document.place(it.line), message!("diagram.boundary-unknown", id = &it.id)));
        Ok(hits.collect())
    })
}

fn check_outside(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_c4(spec, Level::Component)?;
        let components = spec.elements_of(Level::Component).filter(|element| element.role == Role::Component);
        // One diagram may show, as a neighbour, a component that another has in its container.
        let mut placed: HashSet<&str> = components.filter(|it| it.is_bounded).map(|it| &*it.id).collect();
        let hits = spec.c4_of(Level::Component).filter_map(|diagram| {
            let own = diagram.elements.iter().filter(|it| it.role == Role::Component && !it.is_external);
            let outside: Vec<&Element> = own.filter(|component| placed.insert(&component.id)).collect();
            let first = outside.first()?;
            let message = message!("diagram.component-outside", ids = as_code(outside.iter().map(|it| &it.id)));
            Some(Hit::new(&first.id, document.place(first.line), message))
        });
        Ok(hits.collect())
    })
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    const SAID: &str = "The kiosk is unchanged.";

    #[test]
    fn a_container_is_opened_or_said_to_be_unchanged() {
        let unsaid = "14 INFO no component diagram, and not said to be unchanged: `kiosk`";
        assert_eq!(hits(&UNOPENED, &[(SAID, "The kiosk is new. The database is unchanged.")]), [unsaid]);
        assert!(hits(&UNOPENED, &[(SAID, "All other containers are unchanged.")]).is_empty());
        assert!(hits(&UNOPENED, &[(SAID, ""), ("Lends books", "Lends books (unchanged)")]).is_empty());
    }

    #[test]
    fn a_marked_container_needs_its_diagram() {
        let expected = "14 WARNING container `kiosk` is marked as new or changed, but has no component diagram";
        assert_eq!(hits(&UNOPENED, &[("Lends books", "CHANGED: renews too")]), [expected]);
        assert!(hits(&UNOPENED, &[("Lends books", "Lends new books")]).is_empty());
    }

    #[test]
    fn a_boundary_is_a_container_by_id_or_by_label() {
        let boundary = "Container_Boundary(api, \"Loan API\")";
        assert_eq!(hits(&UNKNOWN_BOUNDARY, &[(boundary, "Container_Boundary(web, \"Web\")")]).len(), 1);
        for label in ["loan-api (v2)", "Loan API internals"] {
            assert!(
                hits(&UNKNOWN_BOUNDARY, &[(boundary, &format!("Container_Boundary(web, \"{label}\")"))]).is_empty()
            );
        }
    }

    #[test]
    fn only_an_external_component_may_stand_outside() {
        let relation = "Rel(routes, renewals";
        let with = |declaration| hits(&OUTSIDE, &[(relation, &format!("{declaration}(clock, \"Clock\")\n{relation}"))]);
        assert_eq!(with("Component"), ["35 INFO in no `Container_Boundary`: `clock`"]);
        assert!(with("Component_Ext").is_empty());
    }

    #[test]
    fn elements_given_by_reference_cannot_be_checked() {
        let edits = [("!include", "' include"), (SAID, "@ref element:loan-api")];
        assert!(why_not_run(&UNOPENED, &edits).contains("@ref"));
    }
}
