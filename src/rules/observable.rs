//! Outcomes, criteria and metrics name what can be seen, and not the work behind it.

use super::vague_word::has_number;
use crate::{
    engine::{Context, Evidence, Hit, Outcome, Rule},
    model::{Item, ItemKind},
    read::labels,
    review::Severity,
    text::{Message, Words, words},
};

pub static OUTCOME: Rule = Rule {
    id: "outcome-is-an-act",
    severity: Severity::Critical,
    check: |context| report(context.own_items(&[ItemKind::Outcome]), is_an_act, Message::new("outcome-is-an-act")),
};

pub static DONE_WHEN: Rule = Rule {
    id: "done-is-an-act",
    severity: Severity::Critical,
    check: |context| {
        let mut criteria = criteria(context);
        criteria.truncate(usize::from(criteria.iter().all(|item| is_an_act(&item.title))));
        report(criteria, is_an_act, Message::new("done-is-an-act"))
    },
};

pub static METRIC: Rule = Rule {
    id: "metric-is-a-mood",
    severity: Severity::Warning,
    check: |context| report(context.own_items(&[ItemKind::Metric]), is_a_mood, Message::new("metric-is-a-mood")),
};

static CODE: Words = Words::named("code-nouns");
static BUILT: Words = Words::named("built");
static MADE: Words = Words::named("made");
static ORDERS: Words = Words::named("build-orders");
static TAILS: Words = Words::named("effectless-tails");
static MORE_WORK: Words = Words::named("more-work");
static EFFECTS: Words = Words::named("effects");
static MOODS: Words = Words::named("moods");

fn is_an_act(text: &str) -> bool {
    let text = words::fold(text);
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric() && !"_./".contains(c))
        .map(|it| it.trim_matches('.'))
        .filter(|it| !it.is_empty())
        .collect();
    if [";", ",", ":", " — ", ". "].iter().any(|end| text.contains(end))
        || words.iter().any(|word| EFFECTS.contains(word))
    {
        return false;
    }
    let is_made =
        |word: &str| if word.is_ascii() { MADE.contains(&word) } else { labels::starts_with_any(word, &MADE) };
    let is_code = |word: &&str| {
        CODE.iter().any(|code| word.strip_prefix(code).is_some_and(|end| end.chars().count() <= 1 || end == "es"))
    };
    let verb =
        words.iter().position(|word| labels::starts_with_any(word, &BUILT) || ORDERS.contains(word) || is_made(word));
    let Some(verb) = verb else { return false };
    let (subject, rest) = (&words[..verb], &words[verb + 1..]);
    let nearby =
        if subject.is_empty() { &rest[..rest.len().min(4)] } else { &subject[subject.len().saturating_sub(4)..] };
    let ends_there = subject.is_empty() && rest.first() != Some(&"and")
        || rest.iter().all(|word| MORE_WORK.contains(word))
        || TAILS.contains(&rest[0]) && !rest.contains(&"and");
    let is_about_work = if is_made(words[verb]) {
        nearby.iter().any(is_code)
    } else {
        subject.is_empty() || !ORDERS.contains(&words[verb])
    };
    ends_there && is_about_work
}

fn is_a_mood(text: &str) -> bool {
    let is_mood = |word: &str| labels::is_any(word.trim_matches(|c: char| !c.is_alphanumeric()), &MOODS);
    text.split(' ').any(is_mood)
        && !has_number(text)
        && !["happy path", "known good"].iter().any(|it| words::fold(text).contains(it))
}

fn report(items: Vec<Item>, is_at_fault: fn(&str) -> bool, message: Message) -> Outcome {
    let hit = |item: Item| Hit::new(item.key, item.place, message.clone().with("id", item.label)).quoting(item.title);
    items.into_iter().filter(|item| is_at_fault(&item.title)).map(hit).collect()
}

fn criteria(context: &Context) -> Vec<Item> {
    context.own_items(&[ItemKind::StopRule]).into_iter().filter(|item| item.group.is_some()).collect()
}

/// Every item, those that speak of the work first, and then those with nothing to count or look up.
fn ranked(context: &Context, items: Vec<Item>) -> Vec<Evidence> {
    let describe = |item: Item| {
        let text = context.text(&item.place);
        let folded = words::fold(&item.title);
        let of_work =
            folded.split(' ').any(|word| labels::starts_with_any(word, &BUILT) || labels::is_any(word, &CODE));
        let (rank, remark) = match () {
            () if of_work => (0, "speaks of the code"),
            () if has_number(&text) => (3, "has a number"),
            () if text.contains('`') => (2, "has no number"),
            () => (1, "has no number, and names nothing to look up"),
        };
        (rank, Evidence::new(item.place, format!("{} {remark}: {}", item.label, item.title)))
    };
    let mut found: Vec<_> = items.into_iter().map(describe).collect();
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, evidence)| evidence).collect()
}

pub fn outcomes(context: &Context) -> Vec<Evidence> {
    ranked(context, context.own_items(&[ItemKind::Outcome]))
}

pub fn done_criteria(context: &Context) -> Vec<Evidence> {
    ranked(context, criteria(context))
}

pub fn metrics(context: &Context) -> Vec<Evidence> {
    ranked(context, context.own_items(&[ItemKind::Metric]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::intent};

    #[test]
    fn an_outcome_must_be_more_than_the_work() {
        let found = |text: &str| hits(&OUTCOME, &intent(&format!("## Desired Outcomes\n- {text}\n"))).len();
        for act in
            ["Paging is implemented.", "A helper is added to `a.py`", "Implement paging", "Добавлена функция поиска"]
        {
            assert_eq!(found(act), 1, "{act}");
        }
        for effect in [
            "A loan is added to the list.",
            "Paging is implemented, so long lists load.",
            "The code added by a reader is shown",
            "Implemented and 3 tests pass",
        ] {
            assert_eq!(found(effect), 0, "{effect}");
        }
    }

    #[test]
    fn one_real_criterion_is_enough() {
        assert_eq!(hits(&DONE_WHEN, &intent("## Stop Rules\n- Done when: the code is written and merged.\n")).len(), 1);
        assert!(
            hits(&DONE_WHEN, &intent("## Stop Rules\n- Done when:\n  - code written\n  - a fine shows\n")).is_empty()
        );
    }

    #[test]
    fn a_mood_with_a_number_is_a_metric() {
        let context = intent("## Health Metrics\n- 90% of readers are happy\n- The desk feels calm\n");
        assert_eq!(hits(&METRIC, &context), ["3 WARNING Health metric M2 names a mood, and nothing to measure"]);
        assert!(metrics(&context)[0].note.starts_with("M2"));
    }
}
