//! What OpenSpec asks of a proposal and of a change's requirements.

use std::collections::HashSet;

use super::{
    capability_specs,
    deltas::{self, Delta, Operation, comparable},
    proposal,
};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::toolkit,
    model::ItemKind,
    review::{Severity, Stage},
    rules::gather::{self, one_if_many},
    text::{Document, LineKind, Message, listing::some_of, words},
};

pub static SECTIONS: Rule = Rule { id: "openspec-sections", severity: Severity::Warning, check: sections };
pub static CAPABILITY: Rule = Rule { id: "openspec-capability", severity: Severity::Warning, check: capabilities };
pub static NO_DELTA: Rule = Rule { id: "openspec-no-delta", severity: Severity::Warning, check: without_deltas };

pub static NO_SCENARIO: Rule = Rule {
    id: "openspec-no-scenario",
    severity: Severity::Warning,
    check: |context| {
        let has_none = |document: &Document, delta: &Delta| deltas::scenarios(document, delta).next().is_none();
        in_force(context, ["openspec.no-scenario", "openspec.no-scenario.many"], has_none)
    },
};

pub static NO_SHALL: Rule = Rule {
    id: "openspec-no-shall",
    severity: Severity::Warning,
    check: |context| in_force(context, ["openspec.no-shall", "openspec.no-shall.many"], lacks_shall),
};

pub static UNKNOWN_TARGET: Rule =
    Rule { id: "openspec-unknown-target", severity: Severity::Warning, check: unknown_targets };

fn sections(context: &Context) -> Outcome {
    let document = context.main();
    let is_missing = |section: &proposal::Section| {
        let has_text = |heading: &crate::text::Heading| {
            document.lines(heading.content()).any(|line| !matches!(line.kind, LineKind::Blank | LineKind::Comment))
        };
        !proposal::section(document, *section).is_some_and(has_text)
    };
    let missing: Vec<&str> = [proposal::WHY, proposal::WHAT, proposal::IMPACT]
        .into_iter()
        .filter(is_missing)
        .map(|(name, _)| name)
        .collect();
    let hit = |names: String| Hit::new(&names, document.start(), message!("openspec.sections", names = &names));
    (!missing.is_empty()).then(|| hit(missing.join(", "))).into_iter().collect()
}

fn capabilities(context: &Context) -> Outcome {
    let Some(document) = context.documents_of(Stage::Intent).pop() else { return Outcome::NotApplicable };
    let specs = toolkit::spec_documents(context).0;
    let written: HashSet<&str> = specs.iter().map(|spec| deltas::capability(spec)).collect();
    let mut missing = proposal::capabilities(&document);
    missing.retain(|(_, name)| !written.contains(&**name));
    let names = some_of(missing.iter().map(|(_, name)| name));
    let message = message!("openspec.capability", names = &names);
    missing.first().map(|(line, _)| Hit::new(names, document.place(*line), message)).into_iter().collect()
}

fn is_archived(context: &Context) -> bool {
    context.unit.path.below("openspec/changes/archive").is_some()
}

fn without_deltas(context: &Context) -> Outcome {
    // With no requirement at all, another rule has said so.
    if is_archived(context) || context.own_items(&[ItemKind::Requirement]).is_empty() {
        return Outcome::NotApplicable;
    }
    let mut specs = toolkit::spec_documents(context).0;
    specs.retain(|it| {
        deltas::read(it).all(|delta| delta.operation.is_none()) && deltas::renamed_to(it).next().is_none()
    });
    let hits = specs.iter().map(|spec| {
        let name = deltas::capability(spec);
        Hit::new(name, spec.start(), message!("openspec.no-delta", name = name))
    });
    Outcome::Ran(one_if_many(hits.collect(), "openspec.no-delta.many"))
}

fn hit(document: &Document, delta: &Delta, message: Message) -> Hit {
    let name = words::plain(delta.name);
    let subject = format!("{}/{}", deltas::capability(document), comparable(delta.name));
    Hit::new(subject, document.place(delta.heading.line()), message.with("name", &name)).listed_as(name)
}

/// A hit for each requirement that will stand after the change, and is at fault.
fn in_force(
    context: &Context,
    [message, many]: [&'static str; 2],
    is_at_fault: fn(&Document, &Delta) -> bool,
) -> Outcome {
    let mut hits = Vec::new();
    for document in &toolkit::spec_documents(context).0 {
        let stands = |delta: &Delta| !matches!(delta.operation, Some(Operation::Removed | Operation::Renamed));
        let faulty = deltas::read(document).filter(|delta| stands(delta) && is_at_fault(document, delta));
        hits.extend(faulty.map(|delta| hit(document, &delta, Message::new(message))));
    }
    Outcome::Ran(one_if_many(hits, many))
}

fn lacks_shall(document: &Document, delta: &Delta) -> bool {
    let text = document.slice(document.passage_at(delta.heading.line()));
    let has = |word: &&str| words::find_word(text, word).is_some();
    let is_english = ["the", "The", "is", "are", "should", "and", "can", "will"].iter().any(has)
        && !text.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
    is_english && !["SHALL", "MUST"].iter().any(has)
}

fn unknown_targets(context: &Context) -> Outcome {
    if is_archived(context) {
        return Outcome::NotRun(Message::new("openspec.not-run.archived"));
    }
    let mut hits = Vec::new();
    let current = context.project.memo().get(|| Current(capability_specs(&*context.project, "openspec/specs".into())));
    for document in &toolkit::spec_documents(context).0 {
        let is_target = |delta: &Delta| matches!(delta.operation, Some(Operation::Modified | Operation::Removed));
        let mut targets: Vec<Delta> = deltas::read(document).filter(is_target).collect();
        if targets.is_empty() {
            continue;
        }
        let folder = format!("openspec/specs/{}", deltas::capability(document));
        let spec = current.0.iter().find(|path| *path.folder() == *folder).and_then(|path| context.document(path));
        let Some(spec) = spec else {
            let message = message!("openspec.unknown-capability", folder = &folder);
            hits.push(Hit::new(folder, document.place(targets[0].heading.line()), message));
            continue;
        };
        let names = deltas::read(&spec).map(|delta| delta.name).chain(deltas::renamed_to(document).map(|it| it.1));
        let known: HashSet<String> = names.map(comparable).collect();
        targets.retain(|delta| !known.contains(&comparable(delta.name)));
        let message = message!("openspec.unknown-target", path = &spec.path);
        let own: Vec<Hit> = targets.iter().map(|delta| hit(document, delta, message.clone())).collect();
        let own = match own.len() > gather::FEW {
            true => {
                let id = "openspec.unknown-targets";
                gather::as_one(&own, id, message!(id, path = &spec.path)).into_iter().collect()
            }
            false => own,
        };
        hits.extend(own.into_iter().map(|hit| Hit { subject: format!("{folder}: {}", hit.subject), ..hit }));
    }
    Outcome::Ran(hits)
}

/// The specs that the project has today.
struct Current(Vec<crate::text::FilePath>);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::{context, hits};

    const DELTA: &str = "openspec/changes/a/specs/loans/spec.md";
    const PROPOSAL: &str = "openspec/changes/a/proposal.md";

    #[test]
    fn a_proposal_has_its_sections_and_a_spec_for_each_capability() {
        let text =
            "## Why\n<!-- say why -->\n## What changes\n- x\n## Capabilities\n- `loans`: y\n- `fines`: z\n- None";
        let files = [(PROPOSAL, text), (DELTA, "")];
        assert_eq!(
            hits(&SECTIONS, &context(Stage::Intent, &files)),
            ["1 WARNING The proposal says nothing under: Why, Impact"]
        );
        assert_eq!(
            hits(&CAPABILITY, &context(Stage::Spec, &files)),
            ["7 WARNING The proposal lists capabilities that the change has no spec for: fines"]
        );
    }

    #[test]
    fn a_removed_requirement_needs_no_scenario_and_a_japanese_one_no_shall() {
        let text = "## ADDED Requirements\n### Requirement: Renew\nThe loan can be renewed.\n\
                    ### Requirement: 延長\n貸出は延長できる (the API)\n#### Scenario: 期限前\n\
                    ## REMOVED Requirements\n### Requirement: Fax\nThe fax is gone.";
        let context = context(Stage::Spec, &[(DELTA, text)]);
        assert_eq!(hits(&NO_SCENARIO, &context), ["2 WARNING “Renew” has no scenario"]);
        assert_eq!(hits(&NO_SHALL, &context), ["2 WARNING “Renew” has neither SHALL nor MUST"]);
    }

    #[test]
    fn only_an_open_change_must_find_what_it_modifies() {
        let text = "## MODIFIED Requirements\n### Requirement: due  DATE\n### Requirement: Renewal\n\
                    ### Requirement: Fine\n## RENAMED Requirements\n- TO: `### Requirement: Renewal`";
        let current = ("openspec/specs/loans/spec.md", "## Requirements\n### Requirement: Due date");
        let expected =
            "4 WARNING “Fine” is modified or removed, but openspec/specs/loans/spec.md has no such requirement";
        assert_eq!(hits(&UNKNOWN_TARGET, &context(Stage::Spec, &[(DELTA, text), current])), [expected]);
        assert_eq!(hits(&UNKNOWN_TARGET, &context(Stage::Spec, &[(DELTA, text)])).len(), 1);
        let archived = "openspec/changes/archive/2026-01-05-a/specs/loans/spec.md";
        assert_eq!(hits(&UNKNOWN_TARGET, &context(Stage::Spec, &[(archived, text), current])), [""; 0]);
    }

    #[test]
    fn each_spec_of_an_open_change_has_a_delta() {
        let marked = "## ✨ ADDED Requirements\n### Desk\n#### **Requirement: Renew**";
        let plain = "## Requirements\n### Requirement: Fine";
        let files = [(DELTA, marked), ("openspec/changes/a/specs/fines/spec.md", plain)];
        let expected = "1 WARNING The spec of fines adds, modifies, removes and renames no requirement";
        assert_eq!(hits(&NO_DELTA, &context(Stage::Spec, &files)), [expected]);
        let archived = "openspec/changes/archive/2026-01-05-a/specs/fines/spec.md";
        assert_eq!(hits(&NO_DELTA, &context(Stage::Spec, &[(archived, plain)])), [""; 0]);
    }
}
