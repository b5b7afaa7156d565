//! Evidence of contradictions: a demand beside a ban on one subject, and one name with two values.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::{
    engine::{Context, Evidence},
    read::{labels, paths},
    text::{
        LineKind, Place, Words,
        words::{Term, Vocabulary},
    },
};

static DEMANDS: Words = Words::named("demands");
static BANS: Words = Words::named("bans");
static CONDITIONS: Words = Words::named("statement-conditions");
/// Pairs are compared one by one.
const STATEMENTS: usize = 400;
/// Sentences that share less of their words than this are mostly about different things.
const LEAST_LIKENESS: f64 = 0.35;
const PAIRS_SHOWN: usize = 8;

pub fn evidence(context: &Context) -> Vec<Evidence> {
    let mut found = two_values(context);
    found.extend(opposites(context));
    found
}

fn prose(context: &Context) -> impl Iterator<Item = (Place, &str)> {
    context.documents.iter().flat_map(|document| {
        let lines = document.prose(document.body()).filter(|line| line.kind != LineKind::Heading);
        lines.map(|line| (document.place(line.number), line.text))
    })
}

fn opposites(context: &Context) -> Vec<Evidence> {
    let mut vocabulary = Vocabulary::default();
    let modal: BTreeSet<Term> = DEMANDS.iter().chain(BANS.iter()).flat_map(|word| vocabulary.terms(word)).collect();
    let (mut demands, mut bans, mut uses) = (Vec::new(), Vec::new(), HashMap::<Term, f64>::default());
    for (place, text) in prose(context) {
        for sentence in
            text.split(". ").filter(|it| labels::has_any(it, &DEMANDS) || labels::has_any(it, &["never", "нельзя"]))
        {
            let terms: BTreeSet<Term> =
                vocabulary.terms(sentence).into_iter().filter(|term| !modal.contains(term)).collect();
            terms.iter().for_each(|term| *uses.entry(*term).or_default() += 1.0);
            let side = if labels::has_any(sentence, &BANS) { &mut bans } else { &mut demands };
            side.extend((side.len() < STATEMENTS).then(|| (place.clone(), terms)));
        }
    }
    let weight = |terms: &mut dyn Iterator<Item = &Term>| terms.map(|term| 1.0 / uses[term].sqrt()).sum::<f64>();
    let mut pairs = Vec::new();
    for (place, banned) in &bans {
        let likeness = |(other, demanded): &(Place, BTreeSet<Term>)| {
            let shared: Vec<Term> = banned.intersection(demanded).copied().collect();
            let score = weight(&mut shared.iter()) / weight(&mut banned.union(demanded));
            (shared.len() >= 2 && score >= LEAST_LIKENESS && other != place).then(|| (score, other.clone(), shared))
        };
        if let Some((score, other, shared)) = demands.iter().filter_map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)) {
            let subject: Vec<&str> = shared.iter().take(5).map(|&term| vocabulary.spelling(term)).collect();
            let note = format!(
                "this forbids what line {} seems to demand (both speak of {})",
                other.line(),
                subject.join(", ")
            );
            pairs.push((score, Evidence::new(place.clone(), note).beside(other)));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs.into_iter().take(PAIRS_SHOWN).map(|(_, evidence)| evidence).collect()
}

/// The number in `= 5`, `` ` is `5` `` or ` (default 5)`.
fn value_after(text: &str) -> Option<&str> {
    static FILLERS: Words = Words::named("value-fillers");
    let mut parts = text.split([' ', '`', '=', ':', '(', ')', '|', ',', ';']).filter(|part| !part.is_empty());
    let value = parts.find(|part| !labels::is_any(part, &FILLERS))?.trim_matches(['.', '*']);
    let is_number =
        value.starts_with(|c: char| c.is_ascii_digit()) && !value.contains(['-', '–', '−']) && !text.starts_with('(');
    (is_number || matches!(value, "true" | "false")).then_some(value)
}

fn two_values(context: &Context) -> Vec<Evidence> {
    let mut values: BTreeMap<&str, Vec<(&str, Place)>> = BTreeMap::new();
    // "When `x` is 0" gives a case, and no value.
    for (place, text) in prose(context).filter(|(_, text)| !labels::has_any(text, &CONDITIONS)) {
        for (at, _) in text.match_indices('`').step_by(2).take(32) {
            let rest = &text[at + 1..];
            let (name, rest) =
                rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)).unwrap_or(0));
            let is_name = name.len() > 2 && name.starts_with(|c: char| !c.is_ascii_digit());
            if let Some(value) = value_after(rest).filter(|_| is_name && !paths::has_extension(name)) {
                values.entry(name).or_default().push((value, place.clone()));
            }
        }
    }
    let conflict = |(name, given): (&str, Vec<(&str, Place)>)| {
        let (first, place) = given.first()?;
        let (second, other) = given.iter().find(|(value, other)| value != first && other != place)?;
        let note = format!("{name} is {second} here, and {first} on line {}", place.line());
        Some(Evidence::new(other.clone(), note).beside(place.clone()))
    };
    values.into_iter().filter_map(conflict).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::spec;

    #[test]
    fn opposite_demands_and_two_values_are_paired() {
        let text = "Guests must see the loan history.\n`max_loans` is 5.\nThe log must rotate daily.\n\
                    Guests MUST NOT see loan history.\nSet `max_loans = 8`; `grace` is 2.\n`grace`: 2\n";
        let pairs: Vec<_> =
            evidence(&spec(text)).iter().map(|it| (it.place.line(), it.beside.as_ref().unwrap().line())).collect();
        assert_eq!(pairs, [(5, 2), (4, 1)]);
    }
}
