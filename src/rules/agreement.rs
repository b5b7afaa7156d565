//! Whether an intent agrees with itself, and with the request behind it.

use super::{contradictions, pairing::nearest};
use crate::{
    engine::{Context, Evidence},
    model::{Item, ItemKind, Link},
    read::{items, labels},
};

/// Constraints beside the outcomes, and metrics beside the objective, where they speak of the same things.
pub fn tensions(context: &Context) -> Vec<Evidence> {
    let of = |kind| context.own_items(&[kind]);
    let mut pairs = nearest(context, of(ItemKind::Constraint), &of(ItemKind::Outcome));
    pairs.extend(nearest(context, of(ItemKind::Metric), &of(ItemKind::Objective)));
    let mut pairs: Vec<_> = pairs.into_iter().filter_map(|(item, nearest)| Some((item, nearest?))).collect();
    let forbids = |item: &Item| labels::has_any(&item.title, &["no", "not", "never", "only", "не", "нельзя", "только"]);
    pairs.sort_by_key(|(item, (_, link))| std::cmp::Reverse(link.words.len() + 2 * usize::from(forbids(item))));
    let describe = |(item, (other, link)): (Item, (Item, Link))| {
        let note = format!("{} and {} both speak of {}", item.label, other.label, link.words.join(", "));
        Evidence::new(item.place, note).beside(other.place)
    };
    pairs.into_iter().map(describe).chain(contradictions::evidence(context)).collect()
}

/// What was asked for beside what the intent promises, and the reverse; whatever has no counterpart comes first.
pub fn with_request(context: &Context) -> Vec<Evidence> {
    let promised = context.own_items(&[ItemKind::Objective, ItemKind::Outcome]);
    let Some(request) = &context.inputs.request else {
        let describe = |item: Item| {
            Evidence::new(item.place.clone(), format!("{} (--request FILE sets the request beside it)", item.name()))
        };
        return promised.into_iter().map(describe).collect();
    };
    let asked = items::requested(request);
    let mut pairs = nearest(context, asked.clone(), &promised);
    pairs.extend(nearest(context, promised, &asked).into_iter().filter(|(_, nearest)| nearest.is_none()));
    pairs.sort_by_key(|(_, nearest)| nearest.as_ref().map(|(_, link)| link.words.len()));
    let describe = |(item, nearest): (Item, Option<(Item, Link)>)| {
        let evidence = |note: &str| Evidence::new(item.place.clone(), format!("{}: {note}", item.name()));
        match nearest {
            Some((other, _)) => evidence(&format!("asked for; the nearest is {}", other.label)).beside(other.place),
            None if item.place.path == request.path => {
                evidence("asked for, and nothing in the intent shares its words")
            }
            None => evidence("nothing in the request shares its words"),
        }
    };
    pairs.into_iter().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::Inputs, rules::testing::intent, text::Document};

    #[test]
    fn a_constraint_is_shown_beside_the_outcome_that_it_touches() {
        let found = tensions(&intent(
            "## Desired Outcomes\n- Holds expire\n- Readers get mail\n## Constraints\n- Send no mail\n",
        ));
        assert_eq!(found[0].note, "C1 and O2 both speak of mail");
    }

    #[test]
    fn what_was_asked_and_not_promised_comes_first() {
        let mut context = intent("## Desired Outcomes\n- Holds expire\n");
        let request = Document::new("request.md".into(), "- Expire old holds\n- Print labels\n".into());
        context.inputs = Inputs { request: Some(request.into()), ..Inputs::default() }.into();
        assert!(with_request(&context)[0].note.starts_with("Q2 Print labels: asked for, and nothing"));
    }
}
