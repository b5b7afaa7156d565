//! Which names should change, and to what. The naming rules, their repairs and the report all go by this.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::read::{
    Plan,
    names::{self, Family, Name, Names, Pattern},
};
use crate::{
    read::labels,
    text::{Words, words},
};

static LIBRARY_CALLS: Words = Words::named("library-calls");

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// The conventions lay down another pattern.
    Convention,
    /// Another chunk has the same noun under another pattern.
    Synonym,
    /// Other chunks define their names of this family under another pattern.
    Mixed,
}

pub struct Rename<'a> {
    pub cause: Cause,
    /// All of one pattern; at least one.
    pub names: Vec<&'a Name>,
    pub to: Pattern,
    /// The names that already have that pattern.
    pub models: Vec<&'a Name>,
}

impl Rename<'_> {
    pub fn from(&self) -> Pattern {
        self.names[0].pattern
    }

    pub fn subject(&self) -> String {
        if self.cause == Cause::Synonym { self.names[0].text.clone() } else { self.from().to_string() }
    }
}

pub fn chunks_of(names: &[&Name]) -> BTreeSet<usize> {
    names.iter().flat_map(|name| name.chunks()).collect()
}

/// The patterns that the conventions allow, the standard of each family first. Under their naming heading an
/// example stands for its pattern.
pub fn conventions(plan: &Plan) -> Vec<Pattern> {
    let Some(document) = &plan.conventions else { return Vec::new() };
    let mut patterns: Vec<Pattern> =
        names::chosen(document, document.body()).iter().filter_map(|it| it.pattern).collect();
    let sections = document.headings().iter().filter(|heading| labels::has_any(&heading.title, &["naming"]));
    for line in sections.flat_map(|section| document.prose(section.content())) {
        let Some((label, value)) = labels::labelled(line.text) else { continue };
        let example = words::code_spans(value).next().and_then(|span| Name::read(names::identifiers(span).next()?.1));
        let is_labelled = |pattern: &Pattern| labels::starts_with_any(label, &[pattern.family().stem()]);
        patterns.extend(example.map(|name| name.pattern).filter(is_labelled));
    }
    patterns
}

pub fn all<'a>(plan: &Plan, names: &'a Names) -> Vec<Rename<'a>> {
    let (allowed, mut renames) = (conventions(plan), Vec::new());

    for family in [Family::Guard, Family::Factory, Family::Validation] {
        let members = names.0.iter().filter(|name| name.pattern.family() == family);
        let members: Vec<&Name> =
            members.filter(|name| name.is_defined() || !LIBRARY_CALLS.contains(&&*name.text)).collect();
        let synonyms = synonyms(&members);
        let has_synonym: HashSet<&str> = synonyms.iter().flatten().map(|name| &*name.text).collect();
        // A name that is only called may be a library's, unless it has a synonym.
        let mut by_pattern: BTreeMap<Pattern, Vec<&Name>> = BTreeMap::new();
        for name in members.into_iter().filter(|name| name.is_defined() || has_synonym.contains(&*name.text)) {
            by_pattern.entry(name.pattern).or_default().push(name);
        }
        let weights: BTreeMap<_, _> = by_pattern.iter().map(|(it, names)| (*it, weight(names))).collect();
        let commonest = |patterns: &mut dyn Iterator<Item = Pattern>| {
            patterns.min_by_key(|it| (std::cmp::Reverse(weights[it]), *it))
        };
        let standard = allowed.iter().copied().find(|pattern| pattern.family() == family);
        let Some(to) = standard.or_else(|| commonest(&mut by_pattern.keys().copied())) else { continue };
        let models = by_pattern.remove(&to).unwrap_or_default();
        let mut reported = HashSet::default();
        for group in synonyms.iter().filter(|_| standard.is_none()) {
            let to = commonest(&mut group.iter().map(|name| name.pattern)).unwrap_or(to);
            let (models, others): (Vec<&Name>, Vec<&Name>) = group.iter().partition(|name| name.pattern == to);
            reported.extend(others.iter().map(|name| &name.text));
            let rename = |name| Rename { cause: Cause::Synonym, names: vec![name], to, models: models.clone() };
            renames.extend(others.into_iter().map(rename));
        }
        for (_, mut names) in by_pattern.into_iter().filter(|(pattern, _)| !allowed.contains(pattern)) {
            names.retain(|name| !reported.contains(&name.text));
            let is_across_chunks = || chunks_of(&names).union(&chunks_of(&models)).count() > 1;
            if !names.is_empty() && (standard.is_some() || is_across_chunks()) {
                let cause = if standard.is_some() { Cause::Convention } else { Cause::Mixed };
                renames.push(Rename { cause, names, to, models: models.clone() });
            }
        }
    }
    renames
}

/// The chunks that use a pattern, then whether the plan defines it, then its uses.
fn weight(names: &[&Name]) -> (usize, usize, usize) {
    let defined = names.iter().filter(|name| name.is_defined()).count();
    (chunks_of(names).len(), defined, names.iter().map(|name| name.uses.len()).sum())
}

/// Groups of names with one noun and several patterns. Two that one chunk defines are meant to differ.
fn synonyms<'a>(members: &[&'a Name]) -> Vec<Vec<&'a Name>> {
    let mut by_noun: BTreeMap<String, Vec<&Name>> = BTreeMap::new();
    members.iter().for_each(|name| by_noun.entry(name.noun()).or_default().push(name));
    let is_drift = |group: &Vec<&Name>| {
        let mut definers = BTreeMap::new();
        let definitions = group.iter().flat_map(|name| name.uses.iter().map(|it| (it, name.pattern)));
        let mut definitions = definitions.filter(|(it, _)| it.is_definition);
        group.iter().any(|name| name.pattern != group[0].pattern)
            && chunks_of(group).len() > 1
            && definitions.all(|(it, pattern)| *definers.entry(it.chunk).or_insert(pattern) == pattern)
    };
    by_noun.into_values().filter(is_drift).collect()
}
