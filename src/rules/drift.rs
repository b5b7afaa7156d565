//! Evidence of what changed on the way from a spec to its plan: a value, a name, or something left out.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::terms::{self, Spelling};
use crate::{
    engine::{Context, Evidence},
    model::{Item, ItemKind},
    read::{labels, paths},
    review::Stage,
    text::{Document, Place, Words, listing},
};

static BANS: Words = Words::named("bans");

static NAME: LazyLock<Regex> = pattern!(r"(?-u)-{0,2}[A-Za-z_][A-Za-z0-9_-]*");
/// `MAX_LOANS = 5`, `max_loans: int = 5`, and "`max_loans` (default 5)".
static SETTING: LazyLock<Regex> = pattern!(
    r"([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+|[A-Z][a-z0-9]+)+)(?:(?:: [a-z0-9]+)? ?= ?|`? ?\(?(?:is|defaults? to|default:?) `?|`? = `?)([0-9][0-9_]*(?:\.[0-9]+)?)(?:[`,;)]|\.? *$|\. | +(?:#|//))"
);

/// Names are compared one by one.
const MOST_NAMES: usize = 300;
const MOST_SHOWN: usize = 6;

/// The names of some documents, each where it first stands.
fn names(documents: &[Arc<Document>]) -> HashMap<&str, Place> {
    let mut names = HashMap::default();
    for document in documents {
        for line in document.lines(document.body()) {
            for name in NAME.find_iter(line.text) {
                names.entry(name.as_str()).or_insert_with(|| document.place(line.number));
            }
        }
    }
    names
}

/// The numbers that some documents give to each name.
fn settings(documents: &[Arc<Document>]) -> BTreeMap<&str, Vec<(f64, Place)>> {
    let mut settings: BTreeMap<&str, Vec<(f64, Place)>> = BTreeMap::new();
    for document in documents {
        for line in document.lines(document.body()) {
            for (_, [name, value]) in SETTING.captures_iter(line.text).map(|found| found.extract()) {
                let value = value.replace('_', "").parse().map(|value| (value, document.place(line.number)));
                settings.entry(name).or_default().extend(value);
            }
        }
    }
    settings
}

/// Values and names that the plan has otherwise than its spec.
pub fn differences(context: &Context) -> Vec<Evidence> {
    let specs = context.documents_of(Stage::Spec);
    if specs.is_empty() {
        return Vec::new();
    }
    [other_values(&specs, &context.documents), other_names(&specs, &context.documents)].concat()
}

/// A name with several values on one side is a variable, or is being tested, and is no setting.
fn other_values(specs: &[Arc<Document>], plans: &[Arc<Document>]) -> Vec<Evidence> {
    let only = |given: &[(f64, Place)]| given.first().filter(|first| given.iter().all(|it| it.0 == first.0)).cloned();
    let planned = settings(plans);
    let differs = |(name, given): (&str, Vec<(f64, Place)>)| {
        let ((specified, there), (value, here)) = (only(&given)?, only(planned.get(name)?)?);
        let note = format!("`{name}` is {value} in the plan, and {specified} in the spec");
        // A counter starts at 0.
        (value != specified && value != 0.0 && specified != 0.0).then(|| Evidence::new(here, note).beside(there))
    };
    settings(specs).into_iter().filter_map(differs).take(MOST_SHOWN).collect()
}

fn other_names(specs: &[Arc<Document>], plans: &[Arc<Document>]) -> Vec<Evidence> {
    let (specified, planned) = (names(specs), names(plans));
    let quoted = specs.iter().flat_map(|spec| spec.prose(spec.body())).flat_map(|line| terms::names_in(line.text));
    let mut seen = HashSet::default();
    let lost = quoted.filter(|name| !planned.contains_key(name) && seen.insert(*name)).take(MOST_NAMES);
    let mut new: Vec<(Spelling, &Place)> = planned
        .iter()
        .filter(|(name, _)| !specified.contains_key(*name))
        .map(|(name, place)| (Spelling::of(name), place))
        .collect();
    new.sort_unstable_by_key(|(spelling, _)| spelling.name);
    let renamed = |name: &str| {
        let (own, is_plural_of) = (Spelling::of(name), |one: &str, other: &str| one.strip_suffix('s') == Some(other));
        let (Spelling { name: other, .. }, place) = new.iter().find(|(other, _)| {
            own.difference(other).is_some() || is_plural_of(name, other.name) || is_plural_of(other.name, name)
        })?;
        let note = format!("The plan has `{other}` where the spec has `{name}`");
        Some(Evidence::new((*place).clone(), note).beside(specified.get(name)?.clone()))
    };
    lost.filter_map(renamed).take(MOST_SHOWN).collect()
}

/// A name as it is compared, whatever its style.
fn letters(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

/// Requirements of whose names and files the plan mentions none, or misses several.
pub fn omissions(context: &Context) -> Vec<Evidence> {
    let model = context.model();
    let other_plans = model.items.iter().filter(|item| item.kind == ItemKind::Task).map(|item| &item.place.path);
    let other_plans = other_plans.collect::<HashSet<_>>().into_iter().filter_map(|path| context.document(path));
    let planned: String =
        context.documents.iter().cloned().chain(other_plans).map(|plan| letters(plan.text())).collect();
    let mut seen = HashSet::default();
    let mut found = Vec::new();
    for item in model.items.iter().filter(|item| item.kind == ItemKind::Requirement).take(MOST_NAMES) {
        let Some(spec) = context.document(&item.place.path) else { continue };
        let mut named = named_by(&spec, item);
        named.retain(|(name, _)| seen.insert(name.to_string()));
        let missing: Vec<_> = named.iter().filter(|(name, _)| !planned.contains(&letters(name))).collect();
        // One name of many is usually an aside about the code as it is.
        if let Some((_, line)) = missing.first().filter(|_| missing.len() * 2 > named.len()) {
            let list = listing::as_code(missing.iter().map(|(name, _)| name));
            let note = format!("{}: the plan never mentions {list}", item.name());
            found.push((missing.len(), Evidence::new(spec.place(*line), note)));
        }
    }
    found.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    found.into_iter().map(|(_, evidence)| evidence).take(MOST_SHOWN).collect()
}

/// The names and the files that a requirement quotes and does not rule out, each with its line.
fn named_by<'a>(spec: &'a Document, item: &Item) -> Vec<(&'a str, usize)> {
    let mut named = Vec::new();
    let rules_out =
        |text: &str| labels::has_any(text, &BANS) || labels::has_any(text, &["no", "not", "unchanged", "existing"]);
    for line in spec.prose(item.place.lines).filter(|line| !rules_out(line.text)) {
        let is_source =
            |path: &&str| path.contains('/') && paths::has_extension(path) && !path.contains(['<', '*', '{']);
        let files = paths::quoted_paths(line.text).filter(is_source).filter_map(|path| path.rsplit('/').next());
        named.extend(terms::names_in(line.text).chain(files).map(|name| (name, line.number)));
    }
    named
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{plan_for, tasks};

    fn notes(find: fn(&Context) -> Vec<Evidence>, spec: &str, task: &str) -> Vec<String> {
        find(&plan_for(&format!("# S\n## R1. Loans\n{spec}\n"), &tasks(&[task])))
            .into_iter()
            .map(|it| it.note)
            .collect()
    }

    #[test]
    fn a_value_or_a_name_that_the_plan_has_otherwise_is_evidence() {
        let spec = "`max_loans` defaults to 5, and `GRACE_DAYS = 2`. Store `cancelled_at` and `--due-date`.";
        let task = "```python\nmax_loans: int = 8\nGRACE_DAYS = 2\nloan.canceled_at = due_date\n```";
        assert_eq!(
            notes(differences, spec, task),
            [
                "`max_loans` is 8 in the plan, and 5 in the spec",
                "The plan has `canceled_at` where the spec has `cancelled_at`"
            ]
        );
        assert_eq!(notes(differences, "`max_loans` is 5.", "```python\nf(max_loans=1)\nf(max_loans=2)\n```"), [""; 0]);
    }

    #[test]
    fn a_requirement_whose_names_the_plan_never_mentions_is_evidence() {
        let spec = "Add `renew_all` and `--dry-run`.\nIt must not call `give_back`.";
        assert_eq!(notes(omissions, spec, "Work."), ["R1 Loans: the plan never mentions `renew_all`, `--dry-run`"]);
        assert_eq!(notes(omissions, spec, "Write `renewAll(dry_run)`."), [""; 0]);
    }
}
