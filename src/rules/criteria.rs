//! Requirements that give no way to accept them.

use std::collections::HashSet;

use super::{gather::one_if_many, pairing};
use crate::{
    engine::{Context, Evidence, Hit, Outcome, Rule},
    model::{Item, ItemKind, Link},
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

/// Each requirement without a criterion of its own, beside the likeliest of the spec's general ones.
pub fn evidence(context: &Context) -> Vec<Evidence> {
    let mut general = context.own_items(&[ItemKind::Criterion]);
    general.retain(|criterion| criterion.context.is_none());
    let describe = |(item, nearest): (Item, Option<(Item, Link)>)| {
        let evidence = |note: &str| Evidence::new(item.place.clone(), format!("{}: {note}", item.name()));
        match nearest {
            Some((other, _)) => evidence(&format!("the nearest criterion is {}", other.name())).beside(other.place),
            None => evidence("no criterion shares its words"),
        }
    };
    let pairs = pairing::nearest(context, without_criteria(context).1, &general);
    let mut found: Vec<Evidence> = pairs.into_iter().map(describe).collect();
    found.sort_by_key(|evidence| evidence.beside.is_some());
    found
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
        assert_eq!(evidence(&context).iter().map(|it| it.beside.is_some()).collect::<Vec<_>>(), [false, true]);
    }
}
