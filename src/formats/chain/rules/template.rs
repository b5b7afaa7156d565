//! An intent has its seven sections, and nothing in it is left empty.

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chain::read::intent::Section,
    read::labels,
    review::Severity,
    rules::gather::one_if_many,
    text::{Document, Heading, LineKind, blocks, words},
};

pub static MISSING_SECTION: Rule = Rule { id: "missing-section", severity: Severity::Critical, check: missing };
pub static EMPTY: Rule = Rule { id: "empty-part", severity: Severity::Critical, check: empty };

fn missing(context: &Context) -> Outcome {
    let intent = context.main();
    let names: Vec<&str> = Section::ALL.into_iter().filter(|it| it.find(intent).is_none()).map(Section::name).collect();
    let list = names.join(", ");
    let hit = || Hit::new(&list, intent.start(), message!("missing-section", list = &list));
    (!names.is_empty()).then(hit).into_iter().collect()
}

pub fn is_empty(intent: &Document, heading: &Heading) -> bool {
    let is_filler = |kind| matches!(kind, LineKind::Blank | LineKind::Rule | LineKind::Underline | LineKind::Comment);
    intent.lines(heading.content()).all(|line| is_filler(line.kind))
}

fn empty(context: &Context) -> Outcome {
    let intent = context.main();
    let hit = |line: usize, id: &'static str| {
        let section =
            intent.section_at(line).map_or_else(|| intent.path.name().to_owned(), |it| words::plain(&it.title));
        Hit::new(format!("{id} {section}"), intent.place(line), message!(id, section = &section)).listed_as(section)
    };
    let sections = intent.headings().iter().filter(|heading| heading.level > 1 && is_empty(intent, heading));
    let mut hits: Vec<Hit> = sections.map(|heading| hit(heading.line(), "empty-part.section")).collect();
    // A wrapped sentence may end in a line such as `2048.`
    let is_wrapped = |line: usize| {
        let text = intent.line(line);
        text.contains(char::is_numeric)
            && intent.kind(line - 1) == LineKind::Text
            && (blocks::indent(text) > 0 || text.len() > 4)
    };
    let is_blank = |item: &blocks::ListItem| {
        item.extent == item.lines && labels::lead(&item.text).is_empty() && !is_wrapped(item.lines.first)
    };
    let bullets = blocks::list_items(intent, intent.body()).into_iter().filter(is_blank);
    hits.extend(bullets.map(|item| hit(item.lines.first, "empty-part.bullet")));
    hits.dedup_by(|a, b| a.subject == b.subject);
    Outcome::Ran(one_if_many(hits, "empty-part.many"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::intent};

    #[test]
    fn sections_match_by_their_start() {
        let text =
            "## objective\n## 2. Desired Outcomes\n## Health Metrics (must hold)\n## Constraints\n## Stop Rules\n";
        assert_eq!(
            hits(&MISSING_SECTION, &intent(text)),
            ["1 CRITICAL The intent lacks Strategic Context, Autonomy Zones"]
        );
        assert!(
            hits(&MISSING_SECTION, &intent(&format!("{text}## Strategic Context\n## Autonomy Zones\n"))).is_empty()
        );
    }

    #[test]
    fn a_subheading_or_a_nested_list_is_content() {
        let found = hits(&EMPTY, &intent("## A\n\n## B\n-\n- x\n"));
        assert_eq!(found, ["1 CRITICAL The section \"A\" is empty", "4 CRITICAL A bullet under \"B\" is empty"]);
        assert!(hits(&EMPTY, &intent("## A\n### B\n-\n  - x\n- up to\n  2048.\n")).is_empty());
    }
}
