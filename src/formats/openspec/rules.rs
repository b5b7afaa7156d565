//! What OpenSpec asks of a proposal and of a change's requirements.

use foldhash::HashSet;

use super::{
    change,
    deltas::{self, Operation, comparable},
    grammar::{self, Spec},
    proposal,
};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::toolkit,
    review::{Severity, Stage},
    rules::gather::one_if_many,
    text::{Document, LineKind, Lines, Message, Words, listing::some_of, words},
};

pub static SECTIONS: Rule = Rule { id: "openspec-sections", severity: Severity::Warning, check: sections };
pub static CAPABILITY: Rule = Rule { id: "openspec-capability", severity: Severity::Warning, check: capabilities };

pub static NO_SCENARIO: Rule = Rule {
    id: "openspec-no-scenario",
    severity: Severity::Critical,
    check: |context| in_force(context, ["openspec.no-scenario", "openspec.no-scenario.many"], lacks_scenario),
};

pub static NO_SHALL: Rule = Rule {
    id: "openspec-no-shall",
    severity: Severity::Critical,
    check: |context| in_force(context, ["openspec.no-shall", "openspec.no-shall.many"], lacks_shall),
};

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

/// A hit on one requirement, known by its capability and its name.
pub fn named_hit(document: &Document, name: &str, line: usize, message: Message) -> Hit {
    let (subject, name) = (format!("{}/{}", deltas::capability(document), comparable(name)), words::plain(name));
    Hit::new(subject, document.place(line), message.with("name", &name)).listed_as(name)
}

/// A hit for each requirement that will stand after the change, and is at fault. Only an open change is blocked.
fn in_force(
    context: &Context,
    [message, many]: [&'static str; 2],
    is_at_fault: fn(&Document, Lines) -> bool,
) -> Outcome {
    let severity = if change::is_archived(context) { Severity::Warning } else { Severity::Critical };
    let mut hits = Vec::new();
    for document in &change::delta_specs(context) {
        let spec = Spec::read(document);
        let stands = |block: &&grammar::Block| {
            !matches!(block.section, grammar::Section::Delta(Operation::Removed | Operation::Renamed))
        };
        for block in spec.blocks.iter().filter(stands).filter(|block| is_at_fault(document, block.lines)) {
            hits.push(named_hit(document, block.name, block.lines.first, Message::new(message)).severity(severity));
        }
    }
    Outcome::Ran(one_if_many(hits, many))
}

fn lacks_scenario(document: &Document, lines: Lines) -> bool {
    !grammar::has_scenario(document, lines)
}

fn lacks_shall(document: &Document, lines: Lines) -> bool {
    static FOREIGN: Words = Words::named("foreign-articles");
    let text = grammar::statement(document, lines);
    let has = |word: &&str| words::find_word(&text, word).is_some();
    let foreign_letters = text.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count();
    let is_english = foreign_letters * 10 <= text.chars().count() && (has(&"the") || !FOREIGN.iter().any(has));
    is_english && !["SHALL", "MUST"].iter().any(has)
}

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
                    ### Requirement: 延長\n貸出は延長できる (the API)\n#### Scenario: 期限前\n- x\n\
                    ## REMOVED Requirements\n### Requirement: Fax\nThe fax is gone.";
        let context = context(Stage::Spec, &[(DELTA, text)]);
        assert_eq!(hits(&NO_SCENARIO, &context), ["2 CRITICAL “Renew” has no scenario"]);
        assert_eq!(hits(&NO_SHALL, &context), ["2 CRITICAL “Renew” has neither SHALL nor MUST"]);
    }
}
