//! Components against the nodes of the dependency graph.

use super::{Checked, as_code, need_c4, need_graph, run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::diagrams::{
        matching::{self, Side},
        read::{
            c4::{Element, Level},
            dependencies::Node,
        },
    },
    review::Severity,
    text::{Document, Message},
};

pub static NO_NODE: Rule =
    Rule { id: "diagram-component-no-node", severity: Severity::Warning, check: |context| compare(context, no_node) };

pub static NO_COMPONENT: Rule = Rule {
    id: "diagram-node-no-component",
    severity: Severity::Warning,
    check: |context| compare(context, no_component),
};

pub static NAMES_DIFFER: Rule =
    Rule { id: "diagram-names-differ", severity: Severity::Info, check: |context| compare(context, names_differ) };

fn compare(context: &Context, check: fn(&Document, Side<&Element>, Side<&Node>) -> Vec<Hit>) -> Outcome {
    run(context, |document, spec| -> Checked {
        need_c4(spec, Level::Component).or_else(|reason| need_c4(spec, Level::Container).map_err(|_| reason))?;
        need_graph(spec)?;
        let (components, nodes) = matching::unmatched(context, spec);
        Ok(check(document, components, nodes))
    })
}

fn severity<T>(side: &Side<T>) -> Severity {
    if side.goes_by_ids { Severity::Warning } else { Severity::Info }
}

fn no_node(document: &Document, components: Side<&Element>, _: Side<&Node>) -> Vec<Hit> {
    let hits = components.unmatched.iter().filter(|_| components.mostly_matches()).map(|component| {
        let message = message!("diagram.component-no-node", id = &component.id);
        Hit::new(&component.id, document.place(component.line), message).severity(severity(&components))
    });
    hits.collect()
}

fn no_component(document: &Document, _: Side<&Element>, nodes: Side<&Node>) -> Vec<Hit> {
    let hits = nodes.unmatched.iter().filter(|_| nodes.mostly_matches()).map(|node| {
        Hit::new(&node.name, document.place(node.line), message!("diagram.node-no-component", name = &node.name))
            .severity(severity(&nodes))
    });
    hits.collect()
}

fn names_differ(document: &Document, components: Side<&Element>, nodes: Side<&Node>) -> Vec<Hit> {
    let component = components.unmatched.first().filter(|_| !components.mostly_matches());
    let node = nodes.unmatched.first().filter(|_| !nodes.mostly_matches());
    let (message, line) = match (component, node) {
        (Some(component), Some(_)) => (Message::new("diagram.names-differ"), component.line),
        (Some(component), None) => (Message::new("diagram.components-differ"), component.line),
        (None, Some(node)) => (Message::new("diagram.nodes-differ"), node.line),
        (None, None) => return Vec::new(),
    };
    let message = message
        .with("components", format!("{}/{}", components.unmatched.len(), components.total))
        .with("ids", as_code(components.unmatched.iter().map(|component| &component.id)))
        .with("nodes", format!("{}/{}", nodes.unmatched.len(), nodes.total))
        .with("names", as_code(nodes.unmatched.iter().map(|node| &node.name)));
    vec![Hit::new("", document.place(line), message)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::{diagrams::rules::testing::*, testing},
        model::{LinkChoice, LinkDecision},
    };

    #[test]
    fn a_related_component_needs_a_node_of_a_like_name() {
        let expected = "32 WARNING component `policy` is in a relation, but not in the dependency graph";
        assert_eq!(hits(&NO_NODE, &[("[renewals] --> [policy]", "")]), [expected]);
        assert!(hits(&NO_NODE, &[("[policy]", "[src/shelf/loan_policy.py]")]).is_empty());
    }

    #[test]
    fn a_node_is_an_element_or_named_under_contracts() {
        assert_eq!(hits(&NO_COMPONENT, &[("[smtplib]", "[redis]")]).len(), 1);
        assert!(hits(&NO_COMPONENT, &[("[smtplib]", "[kiosk]")]).is_empty());
    }

    #[test]
    fn among_file_names_a_miss_is_only_a_hint_and_a_description_counts() {
        let mut edits =
            vec![("[routes]", "[routes.py]"), ("[renewals]", "[renewals.py]"), ("[store]", "[sql/db_io.py]")];
        let hits_of = |edits: &[(&str, &str)]| hits(&NO_NODE, edits);
        assert!(matches!(&hits_of(&edits)[..], [hit] if hit.contains("INFO component `store`")));
        edits.push(("Saves loans", "Saves loans (db_io.py)"));
        assert!(hits_of(&edits).is_empty());
    }

    #[test]
    fn diagrams_of_different_grains_are_one_note() {
        let edits = [("[policy]", "[a.py]"), ("[store]", "[b.py]"), ("[routes]", "[c.py]")];
        assert_eq!([&NO_NODE, &NO_COMPONENT, &NAMES_DIFFER].map(|rule| hits(rule, &edits).len()), [0, 0, 1]);
        assert!(hits(&NAMES_DIFFER, &edits[..1]).is_empty());
    }

    #[test]
    fn a_confirmed_link_is_a_match() {
        let mut context = edited(&[("[policy]", "[limits]")]);
        assert_eq!(testing::all_hits(&context).len(), 2);
        context.decisions.links.push(LinkChoice {
            row: "element:policy".into(),
            column: "node:limits".into(),
            decision: LinkDecision::Confirmed,
            hash: String::new(),
            by: "you".into(),
        });
        assert!(testing::all_hits(&context).is_empty());
    }
}
