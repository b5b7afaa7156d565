//! Requirements that give no way to accept them.

use foldhash::HashSet;

use super::{coverage, gather::one_if_many, pairing};
use crate::{
    engine::{Context, Evidence, Hit, Outcome, Rule},
    model::{Item, ItemKind},
    review::Severity,
    text::{Message, Place},
};

pub static RULE: Rule = Rule { id: "missing-criterion", severity: Severity::Warning, check };

/// All the requirements, and those that hold no criterion.
fn without_criteria(context: &Context) -> (usize, Vec<Item>) {
    let owners: HashSet<Place> =
        context.own_items(&[ItemKind::Criterion]).into_iter().filter_map(|it| it.context).collect();
    let requirements = context.own_items(&[ItemKind::Requirement]);
    (requirements.len(), requirements.into_iter().filter(|item| !owners.contains(&item.place)).collect())
}

fn check(context: &Context) -> Outcome {
    let (count, lacking) = without_criteria(context);
    if lacking.len() * 2 >= count {
        return Outcome::NotRun(Message::new("not-run.few-criteria"));
    }
    let hit = |item: &Item| {
        Hit::new(&item.key, item.place.clone(), message!("missing-criterion", id = &item.label)).listed_as(&item.label)
    };
    Outcome::Ran(one_if_many(lacking.iter().map(hit).collect(), "missing-criterion.many"))
}

/// The requirements that no criterion is about. A spec without any criteria is shown once.
pub fn evidence(context: &Context) -> Vec<Evidence> {
    let (mut criteria, (_, mut lacking)) = (context.own_items(&[ItemKind::Criterion]), without_criteria(context));
    if criteria.is_empty() {
        let note = "The spec has no acceptance criteria, so each requirement has to be its own test";
        return lacking.first().map(|first| Evidence::new(first.place.clone(), note)).into_iter().collect();
    }
    criteria.retain(|criterion| criterion.context.is_none());
    // A section that only explains the design needs none.
    lacking.retain(coverage::has_id);
    let unmatched = pairing::nearest(context, lacking, &criteria).into_iter().filter(|(_, nearest)| nearest.is_none());
    unmatched
        .map(|(item, _)| Evidence::new(item.place.clone(), format!("{}: no criterion is about it", item.name())))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::spec};

    #[test]
    fn a_criterion_is_missed_only_where_it_is_the_custom() {
        let context = spec("# S\n## R1. A\nAcceptance: a\n## R2. B\nAcceptance: b\n## R3. C\nc\n");
        assert_eq!(hits(&RULE, &context), ["6 WARNING R3 has no acceptance criterion, though most requirements do"]);
        let context = spec("# S\n## R1. Fines\nx\n## R2. Holds\ny\n## Success Criteria\n- A fine is shown\n");
        assert!(hits(&RULE, &context).is_empty());
        assert_eq!(
            evidence(&context).iter().map(|it| &*it.note).collect::<Vec<_>>(),
            ["R2 Holds: no criterion is about it"]
        );
        assert_eq!(evidence(&spec("# S\n## R1. Fines\nx\n## R2. Holds\ny\n")).len(), 1);
    }
}
