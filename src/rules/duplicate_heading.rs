//! Two headings of one name under one parent.

use foldhash::{HashMap, HashMapExt};

use super::gather::one_if_many;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    text::{Document, words},
};

pub static RULE: Rule = Rule { id: "duplicate-heading", severity: Severity::Warning, check };

fn check(context: &Context) -> Outcome {
    let hits = context.documents.iter().flat_map(|document| repeats(document)).collect();
    let hits = one_if_many(hits, "duplicate-heading.many");
    hits.into_iter().map(|hit| hit.critical_in_an_intent(context.unit.stage)).collect()
}

fn repeats(document: &Document) -> Vec<Hit> {
    let (mut seen, mut hits) = (HashMap::with_capacity(document.headings().len()), Vec::new());
    for heading in document.headings() {
        let key = (heading.parent, heading.level, words::fold(&heading.title));
        if *seen.entry(key).and_modify(|times| *times += 1).or_insert(1) == 2 {
            let parent = heading.parent.map_or("", |parent| &document.headings()[parent].title);
            let message = message!("duplicate-heading", title = words::plain(&heading.title));
            let subject = format!("{} {parent} {}", document.path.name(), heading.title);
            hits.push(
                Hit::new(subject, document.place(heading.line()), message).listed_as(words::plain(&heading.title)),
            );
        }
    }
    hits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::spec};

    #[test]
    fn a_repeat_counts_only_under_one_parent() {
        assert_eq!(hits(&RULE, &spec("## Tests\n## tests\n")), ["2 WARNING The heading \"tests\" is repeated"]);
        assert!(hits(&RULE, &spec("## A\n### Tests\n## B\n### Tests\n```md\n## A\n```\n")).is_empty());
    }
}
