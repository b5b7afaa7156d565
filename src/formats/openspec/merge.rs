//! What stops a delta from being merged into the project's spec when its change is archived.

use foldhash::{HashMap, HashSet};

use super::{
    change,
    deltas::{self, Operation},
    grammar::{self, Block, Section, Spec, folded},
    rules::named_hit,
};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    read::labels,
    review::Severity,
    rules::gather::{self, one_if_many},
    text::{Document, Message, listing::some_of},
};

pub static UNKNOWN_TARGET: Rule = Rule {
    id: "openspec-unknown-target",
    severity: Severity::Critical,
    check: |context| each_delta(context, unknown_targets),
};
pub static CONFLICT: Rule =
    Rule { id: "openspec-conflict", severity: Severity::Critical, check: |context| each_delta(context, conflicts) };
pub static DROPPED_SCENARIO: Rule = Rule {
    id: "openspec-dropped-scenario",
    severity: Severity::Critical,
    check: |context| each_delta(context, dropped_scenarios),
};
pub static MAIN_SPEC: Rule = Rule {
    id: "openspec-main-spec",
    severity: Severity::Critical,
    check: |context| each_delta(context, |merge| unfit_main_spec(merge).into_iter().collect()),
};

/// One capability's delta beside its main spec.
pub struct Merge<'a> {
    document: &'a Document,
    pub delta: Spec<'a>,
    main: Option<(&'a Document, Spec<'a>)>,
    /// The main spec's requirements by name, once the delta's renames are made.
    pub current: HashMap<&'a str, Block<'a>>,
    may_retire: bool,
}

impl<'a> Merge<'a> {
    pub fn new(document: &'a Document, main: Option<&'a Document>) -> Self {
        let (delta, main) = (Spec::read(document), main.map(|main| (main, Spec::read(main))));
        // Where a main spec is malformed, that is the finding, and its requirements are still found.
        let blocks = main.iter().flat_map(|(_, spec)| &spec.blocks);
        let mut current: HashMap<&str, Block> = blocks.map(|block| (block.name, *block)).collect();
        for rename in &delta.renames {
            if !current.contains_key(rename.to)
                && let Some(block) = current.remove(rename.from)
            {
                current.insert(rename.to, block);
            }
        }
        Self { document, delta, main, current, may_retire: false }
    }

    fn hit(&self, name: &str, line: usize, message: Message) -> Hit {
        named_hit(self.document, name, line, message)
    }

    fn spellings(&self) -> HashMap<String, &'a str> {
        self.current.keys().map(|name| (folded(name), *name)).collect()
    }
}

fn each_delta(context: &Context, check: fn(&Merge) -> Vec<Hit>) -> Outcome {
    if change::is_archived(context) {
        return Outcome::NotRun(Message::new("openspec.not-run.archived"));
    }
    let may_retire = change::declares(context, "retire_capabilities");
    let mut hits = Vec::new();
    for document in &change::delta_specs(context) {
        let main = change::main_spec(context, document);
        hits.extend(check(&Merge { may_retire, ..Merge::new(document, main.as_deref()) }));
    }
    Outcome::Ran(hits)
}

fn unknown_targets(merge: &Merge) -> Vec<Hit> {
    let folder = change::main_folder(merge.document);
    // Each with whether OpenSpec needs it to be there. It takes a removed requirement that is not for already gone.
    let mut targets: Vec<(&str, usize, bool)> = Vec::new();
    targets.extend(merge.delta.of(Operation::Modified).map(|block| (block.name, block.lines.first, true)));
    let unmade = merge.delta.renames.iter().filter(|rename| !merge.current.contains_key(rename.to));
    targets.extend(unmade.map(|rename| (rename.from, rename.line, true)));
    targets.extend(merge.delta.of(Operation::Removed).map(|block| (block.name, block.lines.first, false)));
    let Some((main, _)) = merge.main else {
        let message = message!("openspec.unknown-capability", folder = &folder);
        let hit =
            |&(_, line, is_needed)| Hit::new(&folder, merge.document.place(line), message).severity(weight(is_needed));
        return targets.first().map(hit).into_iter().collect();
    };
    let (spellings, mut hits) = (merge.spellings(), Vec::new());
    for (name, line, is_needed) in targets.into_iter().filter(|(name, ..)| !merge.current.contains_key(name)) {
        let near = spellings.get(&folded(name));
        let message = match near {
            Some(near) => message!("openspec.misspelt-target", path = &main.path, other = near),
            None => message!("openspec.unknown-target", path = &main.path),
        };
        hits.push(merge.hit(name, line, message).severity(weight(is_needed || near.is_some())));
    }
    hits.sort_by_key(|hit| hit.severity);
    if hits.len() > gather::FEW {
        let id = "openspec.unknown-targets";
        hits = gather::as_one(&hits, id, message!(id, path = &main.path)).into_iter().collect();
    }
    hits.into_iter().map(|hit| Hit { subject: format!("{folder}: {}", hit.subject), ..hit }).collect()
}

fn weight(is_refused: bool) -> Severity {
    if is_refused { Severity::Critical } else { Severity::Warning }
}

fn conflicts(merge: &Merge) -> Vec<Hit> {
    let mut hits = repeated_names(merge);
    for &(line, name) in &merge.delta.half_renames {
        hits.push(merge.hit(name, line, Message::new("openspec.half-rename")));
    }
    if let Some((main, spec)) = &merge.main {
        let exists = |name, line| merge.hit(name, line, message!("openspec.exists", path = &main.path));
        let (spellings, removed) = (merge.spellings(), names(merge.delta.of(Operation::Removed)));
        for block in merge.delta.of(Operation::Added) {
            let Some(old) = spellings.get(&folded(block.name)).filter(|old| !removed.contains(**old)) else { continue };
            // One that is there word for word has been merged early, which OpenSpec allows.
            if main.slice(merge.current[old].lines).trim() != merge.document.slice(block.lines).trim() {
                hits.push(exists(block.name, block.lines.first));
            }
        }
        let before: HashMap<String, &str> = spec.blocks.iter().map(|block| (folded(block.name), block.name)).collect();
        let moved: HashSet<&str> = merge.delta.renames.iter().map(|rename| rename.from).collect();
        for rename in merge.delta.renames.iter().filter(|rename| before.contains_key(&folded(rename.from))) {
            if before.get(&folded(rename.to)).is_some_and(|taken| !moved.contains(taken)) {
                hits.push(exists(rename.to, rename.line));
            }
        }
    }
    let mut seen = HashSet::default();
    hits.retain(|hit| seen.insert(hit.subject.clone()));
    let mut hits = one_if_many(hits, "openspec.conflict.many");
    hits.iter_mut().for_each(|hit| hit.subject.insert_str(0, &format!("{}: ", deltas::capability(merge.document))));
    hits
}

fn names<'a, 'b: 'a>(blocks: impl Iterator<Item = &'a Block<'b>>) -> HashSet<&'b str> {
    blocks.map(|block| block.name).collect()
}

/// A change does one thing to a name. Only a requirement's new name may be modified too.
fn repeated_names(merge: &Merge) -> Vec<Hit> {
    let (mut first, mut hits): (HashMap<&str, Operation>, _) = Default::default();
    let mut clash = |name, line, one: Operation, other: Operation| {
        let message = match one == other {
            true => message!("openspec.twice", operation = one.name()),
            false => message!("openspec.two-operations", one = one.name(), other = other.name()),
        };
        Vec::push(&mut hits, merge.hit(name, line, message));
    };
    for operation in [Operation::Added, Operation::Modified, Operation::Removed] {
        for block in merge.delta.of(operation) {
            if let Some(earlier) = first.insert(block.name, operation) {
                clash(block.name, block.lines.first, earlier, operation);
            }
        }
    }
    let (mut sources, mut results) = (HashSet::default(), HashSet::default());
    for rename in &merge.delta.renames {
        let on_old = first.get(rename.from).filter(|it| **it != Operation::Added).map(|it| (rename.from, *it));
        let on_new = first.get(rename.to).filter(|it| **it == Operation::Added).map(|it| (rename.to, *it));
        let is_repeated = !sources.insert(rename.from) | !results.insert(rename.to);
        if let Some((name, other)) = on_old.or(on_new).or(is_repeated.then_some((rename.from, Operation::Renamed))) {
            clash(name, rename.line, Operation::Renamed, other);
        }
    }
    hits
}

fn dropped_scenarios(merge: &Merge) -> Vec<Hit> {
    let Some((main, _)) = merge.main else { return Vec::new() };
    let mut hits = Vec::new();
    for block in merge.delta.of(Operation::Modified) {
        let Some(old) = merge.current.get(block.name) else { continue };
        let mut kept: HashMap<&str, usize> = HashMap::default();
        for (name, _) in grammar::scenarios(merge.document, block.lines) {
            *kept.entry(name).or_default() += 1;
        }
        let mut dropped = Vec::new();
        for (name, _) in grammar::scenarios(main, old.lines) {
            match kept.get_mut(name).filter(|left| **left > 0) {
                Some(left) => *left -= 1,
                None => dropped.push(format!("“{name}”")),
            }
        }
        if !dropped.is_empty() {
            let message = message!("openspec.dropped-scenario", scenarios = some_of(&dropped), path = &main.path);
            hits.push(merge.hit(block.name, block.lines.first, message));
        }
    }
    hits
}

/// Archiving writes the merged spec only if all of it is valid, the parts that the change leaves alone too.
fn unfit_main_spec(merge: &Merge) -> Option<Hit> {
    let (main, spec) = merge.main.as_ref().filter(|_| merge.delta.changes_something())?;
    let replaced = names(merge.delta.of(Operation::Modified).chain(merge.delta.of(Operation::Removed)));
    let mut untouched: Vec<&Block> =
        merge.current.iter().filter(|(name, _)| !replaced.contains(**name)).map(|(_, block)| block).collect();
    untouched.sort_by_key(|block| block.lines);
    let is_emptied = untouched.is_empty() && merge.delta.in_force().next().is_none();
    let mut seen = HashSet::default();
    let misplaced = spec.blocks.iter().find(|it| it.section != Section::Requirements || !seen.insert(it.name));
    let is_bare =
        |it: &&&Block| !grammar::has_scenario(main, it.lines) || grammar::statement(main, it.lines).is_empty();
    let has_purpose = main.headings().iter().any(|heading| {
        labels::is_any(&heading.title, &["purpose"]) && !main.slice(heading.content()).trim().is_empty()
    });
    let (line, message) = match (spec.delta_heading, misplaced, untouched.iter().find(is_bare)) {
        (Some(line), ..) => (line, Message::new("openspec.main.delta-heading")),
        (_, Some(block), _) => (block.lines.first, Message::new("openspec.main.misplaced").with("name", block.name)),
        _ if is_emptied && merge.may_retire => return None,
        _ if is_emptied => (1, Message::new("openspec.main.emptied")),
        _ if !has_purpose => (1, Message::new("openspec.main.no-purpose")),
        (.., Some(block)) => (block.lines.first, Message::new("openspec.main.bare").with("name", block.name)),
        _ => return None,
    };
    let message = message.with("place", main.place(line));
    Some(Hit::new(deltas::capability(merge.document), merge.document.start(), message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::testing::{context, hits},
        review::Stage,
    };

    const DELTA: &str = "openspec/changes/a/specs/loans/spec.md";
    const DUE: &str =
        "### Requirement: Due date\nIt SHALL fall due.\n#### Scenario: Late\n- x\n#### Scenario: Early\n- y\n";

    fn against(rule: &Rule, delta: &str, main: &str) -> Vec<String> {
        hits(rule, &context(Stage::Spec, &[(DELTA, delta), ("openspec/specs/loans/spec.md", main)]))
    }

    fn found(rule: &Rule, delta: &str) -> Vec<String> {
        against(rule, delta, &format!("## Purpose\nLoans.\n## Requirements\n{DUE}"))
    }

    fn rename(from: &str, to: &str) -> String {
        format!("## RENAMED Requirements\n- FROM: `### Requirement: {from}`\n- TO: `### Requirement: {to}`\n")
    }

    #[test]
    fn only_an_open_change_must_find_what_it_modifies() {
        let text = "## MODIFIED Requirements\n### Requirement: due  DATE\n### Requirement: Fine\n\
                    ## REMOVED Requirements\n- `### Requirement: Fax`\n";
        let starts = ["2 CRITICAL “due  DATE” is spelt “Due date”", "3 CRITICAL “Fine”", "5 WARNING “Fax”"];
        let all = found(&UNKNOWN_TARGET, text);
        assert!(all.len() == 3 && all.iter().zip(starts).all(|(hit, start)| hit.starts_with(start)), "{all:?}");
        assert_eq!(hits(&UNKNOWN_TARGET, &context(Stage::Spec, &[(DELTA, text)])).len(), 1);
        let archived = "openspec/changes/archive/2026-01-05-a/specs/loans/spec.md";
        assert_eq!(hits(&UNKNOWN_TARGET, &context(Stage::Spec, &[(archived, text)])), [""; 0]);
        let renamed = rename("Due date", "Term") + "## MODIFIED Requirements\n### Requirement: Term\n";
        assert_eq!(found(&UNKNOWN_TARGET, &renamed), [""; 0]);
        assert_eq!(found(&UNKNOWN_TARGET, &rename("Fine", "Fee")).len(), 1);
    }

    #[test]
    fn a_modified_requirement_keeps_its_scenarios() {
        let all = found(&DROPPED_SCENARIO, &format!("## MODIFIED Requirements\n{}", DUE.replace("Early", "Lost")));
        assert!(all.len() == 1 && all[0].contains("“Early”") && !all[0].contains("Late"), "{all:?}");
        assert_eq!(found(&DROPPED_SCENARIO, &format!("## MODIFIED Requirements\n{DUE}#### More\n- z")), [""; 0]);
    }

    #[test]
    fn a_name_has_one_operation_and_is_added_once() {
        for (delta, words) in [
            ("## ADDED Requirements\n### Requirement: A\n### Requirement: A\n".to_owned(), "twice under ADDED"),
            (rename("Due date", "Term") + "## MODIFIED Requirements\n" + DUE, "RENAMED and MODIFIED"),
            ("## ADDED Requirements\n### Requirement: due date\n".to_owned(), "already has"),
            ("## RENAMED Requirements\n- TO: `### Requirement: A`\n".to_owned(), "FROM"),
        ] {
            let all = found(&CONFLICT, &delta);
            assert!(all.len() == 1 && all[0].contains(words), "{all:?}");
        }
        assert_eq!(found(&CONFLICT, &format!("## ADDED Requirements\n{DUE}")), [""; 0]);
    }

    #[test]
    fn the_merged_spec_has_to_be_valid() {
        let added = "## ADDED Requirements\n### Requirement: Fine\n";
        assert_eq!(found(&MAIN_SPEC, added), [""; 0]);
        for (main, words) in [
            (format!("## Purpose\nx\n## ADDED Requirements\n{DUE}"), "spec.md:3"),
            (format!("## Requirements\n{DUE}"), "Purpose"),
            ("## Purpose\nx\n## Requirements\n### Requirement: Bare\nIt SHALL.\n".to_owned(), "“Bare”"),
        ] {
            assert!(against(&MAIN_SPEC, added, &main)[0].contains(words), "{main}");
        }
        assert!(found(&MAIN_SPEC, "## REMOVED Requirements\n### Requirement: Due date\n")[0].contains("last"));
    }
}
