//! An intent's seven sections, and what they list.

use crate::{
    model::{Item, ItemKind},
    read::{
        items::{by_position, entries, make_keys_unique, title},
        labels,
    },
    text::{Document, Heading, LineKind, Lines, Words, blocks, words},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Objective,
    Outcomes,
    Metrics,
    Context,
    Constraints,
    Zones,
    StopRules,
}

impl Section {
    pub const ALL: [Self; 7] = [
        Self::Objective,
        Self::Outcomes,
        Self::Metrics,
        Self::Context,
        Self::Constraints,
        Self::Zones,
        Self::StopRules,
    ];

    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// Its name in the template, and how its heading may start.
    fn names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Objective => ("Objective", &["objective", "цель"]),
            Self::Outcomes => ("Desired Outcomes", &["desired outcome", "желаемые результаты", "ожидаемые результаты"]),
            Self::Metrics => ("Health Metrics", &["health metric", "метрики"]),
            Self::Context => ("Strategic Context", &["strategic context", "стратегический контекст"]),
            Self::Constraints => ("Constraints", &["constraint", "ограничения"]),
            Self::Zones => ("Autonomy Zones", &["autonomy zone", "зоны автоном"]),
            Self::StopRules => ("Stop Rules", &["stop rule", "правила остановки"]),
        }
    }

    /// Of several such headings, the first of the highest level; the document's title is none.
    pub fn find(self, intent: &Document) -> Option<&Heading> {
        let is_it = |heading: &&Heading| labels::starts_with_any(labels::heading_words(&heading.title), self.names().1);
        intent.headings().iter().filter(is_it).min_by_key(|heading| if heading.level == 1 { 7 } else { heading.level })
    }
}

/// Each zone's label, and how its bullet may start.
pub const ZONES: [(&str, &[&str]); 4] = [
    ("Full", &["full", "полная"]),
    ("Guarded", &["guarded", "под контролем", "с контролем"]),
    ("Proposal-first", &["proposal", "сначала предлож", "по согласованию"]),
    ("No autonomy", &["no autonomy", "no-autonomy", "no-go", "human only", "human-only", "без автоном", "нет автоном"]),
];
const BINDINGS: [(&str, &[&str]); 2] =
    [("steering", &["steering", "направляющие", "мягкие"]), ("hard", &["hard", "жёсткие", "жесткие"])];
pub static DONE_WHEN: Words = Words::named("done-when");

fn listed(intent: &Document, section: Section, kind: ItemKind, prefix: &str) -> Vec<Item> {
    let found = section.find(intent).map(|heading| entries(intent, heading.content())).unwrap_or_default();
    found
        .iter()
        .enumerate()
        .map(|(at, (lines, text))| by_position(kind, prefix, at, text, intent.span(*lines)))
        .collect()
}

pub fn items(intent: &Document) -> Vec<Item> {
    let mut items = Vec::new();
    if let Some(heading) = Section::Objective.find(intent) {
        let first = intent.prose(heading.content()).next().map_or(0, |line| line.number);
        let paragraph =
            intent.lines(Lines::new(first, heading.lines.last)).take_while(|it| first > 0 && it.kind == LineKind::Text);
        let text = paragraph.map(|line| line.text).collect::<Vec<_>>().join(" ");
        items.push(Item::new(ItemKind::Objective, "Objective", title(&text), intent.span(heading.lines)));
    }
    items.extend(listed(intent, Section::Outcomes, ItemKind::Outcome, "O"));
    items.extend(listed(intent, Section::Metrics, ItemKind::Metric, "M"));
    for (item, bindings) in constraints(intent) {
        items.push(Item { group: (bindings.len() == 1).then(|| bindings[0].to_owned()), ..item });
    }
    items.extend(zones(intent));
    items.extend(stop_rules(intent));
    make_keys_unique(&mut items);
    items
}

fn binding(text: &str) -> Option<&'static str> {
    BINDINGS.iter().find(|(_, names)| labels::after_word(text, *names).is_some()).map(|(name, _)| *name)
}

/// `[hard]`, `(steering)`, `Hard: …`; but not "hard to read".
fn tags(text: &str) -> Vec<&'static str> {
    let text = words::without_code(text);
    let bracketed = text.split(['[', '(']).skip(1).filter_map(|rest| Some(rest.split_once([']', ')'])?.0));
    let label = labels::labelled(&text).map(|(label, _)| label.split(" (").next().unwrap_or(label));
    let bold = text.strip_prefix("**").and_then(|rest| rest.split("**").next());
    let only_tags = |tag: &str| {
        let words = tag
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty() && !labels::is_any(word, &["and", "constraint", "constraints"]));
        words.map(binding).collect::<Option<Vec<_>>>()
    };
    bracketed.chain(label).chain(bold).filter_map(only_tags).flatten().collect()
}

/// Each constraint with what it is bound to, by its own tags and by what it stands under.
pub fn constraints(intent: &Document) -> Vec<(Item, Vec<&'static str>)> {
    let Some(section) = Section::Constraints.find(intent) else { return Vec::new() };
    let mut found: Vec<(Item, Vec<&str>)> = Vec::new();
    let (mut under, mut from, mut level) = (None, section.line() + 1, usize::MAX);
    let bullets = blocks::list_items(intent, section.content());
    for (index, bullet) in bullets.iter().enumerate().filter(|(_, bullet)| bullet.depth == 0 && !bullet.text.is_empty())
    {
        for line in intent.prose(Lines::new(from, bullet.lines.first - 1)) {
            let own = binding(labels::heading_words(line.text.trim_start_matches(['#', ' '])));
            match intent.section_at(line.number).filter(|heading| heading.line() == line.number) {
                Some(heading) if own.is_some() || heading.level <= level => (under, level) = (own, heading.level),
                None if line.text.starts_with("**") || line.text.ends_with(':') => under = own.or(under),
                _ => {}
            }
        }
        from = bullet.extent.last + 1;
        let mut bindings = tags(&bullet.text);
        let is_only_a_label =
            !bindings.is_empty() && labels::labelled(&bullet.text).is_none_or(|(_, value)| value.is_empty());
        let nested = bullets[index + 1..].iter().take_while(|it| it.depth > 0).filter(|it| it.depth == 1);
        let members: Vec<_> = nested.filter(|_| is_only_a_label).collect();
        bindings.extend(under);
        bindings.sort_unstable();
        bindings.dedup();
        for member in if members.is_empty() { vec![bullet] } else { members } {
            let item = by_position(ItemKind::Constraint, "C", found.len(), &member.text, intent.span(member.extent));
            found.push((item, bindings.clone()));
        }
    }
    found
}

/// The bullet, paragraph, row or subsection that starts at a line, and its text past `Label:`.
fn block_at(intent: &Document, number: usize, end: usize) -> (Lines, String) {
    let line = intent.line(number);
    let last = match intent.section_at(number).filter(|heading| heading.line() == number) {
        Some(heading) => heading.lines.last,
        None => {
            let is_bullet = blocks::after_marker(line).is_some();
            let leads_a_list = !is_bullet && labels::labelled(line).is_none_or(|(_, value)| value.is_empty());
            let goes_on = |next: &crate::text::Line| match (next.kind, blocks::after_marker(next.text)) {
                (LineKind::Blank, _) => true,
                (LineKind::Text, _) if blocks::indent(next.text) > blocks::indent(line) => true,
                (LineKind::Text, Some(_)) => leads_a_list,
                (LineKind::Text, None) => {
                    intent.kind(next.number - 1) == LineKind::Text && labels::labelled(next.text).is_none()
                }
                _ => false,
            };
            let rest = intent.lines(Lines::new(number + 1, end)).take_while(goes_on);
            rest.filter(|next| next.kind != LineKind::Blank).last().map_or(number, |next| next.number)
        }
    };
    let own = match intent.kind(number) {
        LineKind::Heading => "",
        LineKind::Table => blocks::cells(line).last().copied().unwrap_or_default(),
        _ => line.split_once(':').map_or(labels::content(line), |(_, value)| value.trim_start_matches('*')),
    };
    let rest = intent.prose(Lines::new(number + 1, last)).map(|next| labels::content(next.text));
    (Lines::new(number, last), std::iter::once(own).chain(rest).collect::<Vec<_>>().join(" "))
}

fn start_of(line: &str) -> &str {
    labels::heading_words(labels::lead(line.trim_start_matches(['#', '|'])))
}

fn zones(intent: &Document) -> Vec<Item> {
    let Some(section) = Section::Zones.find(intent) else { return Vec::new() };
    let zone = |(label, starts): &(&str, &[&str])| {
        let is_wrapped = |text: &str| blocks::indent(text) > 0 && blocks::after_marker(text).is_none();
        let line = intent
            .prose(section.content())
            .find(|line| !is_wrapped(line.text) && labels::starts_with_any(start_of(line.text), *starts))?;
        let (lines, text) = block_at(intent, line.number, section.lines.last);
        Some(Item::new(ItemKind::Zone, *label, title(&text), intent.span(lines)))
    };
    ZONES.iter().filter_map(zone).collect()
}

/// The `Done when` criteria have the group `done when`; each nested bullet is one.
fn stop_rules(intent: &Document) -> Vec<Item> {
    let Some(section) = Section::StopRules.find(intent) else { return Vec::new() };
    let mut found: Vec<(Lines, String, bool)> = Vec::new();
    let mut from = section.line() + 1;
    // `Done when` may also be a heading of its own, right after the section.
    let next = intent.headings_in(Lines::one(section.lines.last + 1)).first();
    let end =
        next.filter(|it| labels::starts_with_any(&it.title, &DONE_WHEN)).map_or(section.lines.last, |it| it.lines.last);
    while let Some(line) = intent.prose(Lines::new(from, end)).next() {
        let is_done = labels::starts_with_any(start_of(line.text), &DONE_WHEN);
        from = line.number + 1;
        if !is_done
            && (line.kind == LineKind::Heading
                || blocks::after_marker(line.text).is_none() && line.text.ends_with([':', '*']))
        {
            continue;
        }
        let (lines, text) = block_at(intent, line.number, end);
        from = lines.last + 1;
        let nested = blocks::list_items(intent, Lines::new(line.number + 1, lines.last));
        match is_done {
            true if !nested.is_empty() => {
                found.extend(nested.into_iter().filter(|it| it.depth == 0).map(|it| (it.extent, it.text, true)))
            }
            true => found.push((lines, text, true)),
            false => found.push((
                lines,
                intent.prose(lines).map(|it| labels::content(it.text)).collect::<Vec<_>>().join(" "),
                false,
            )),
        }
    }
    let item = |(at, (lines, text, is_done)): (usize, &(Lines, String, bool))| Item {
        group: is_done.then(|| DONE_WHEN[0].to_owned()),
        ..by_position(ItemKind::StopRule, "SR", at, text, intent.span(*lines))
    };
    found.retain(|(_, text, _)| !text.trim().is_empty());
    found.iter().enumerate().map(item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let describe = |item: &Item| format!("{} [{}]", item.name(), item.group.as_deref().unwrap_or_default());
        items(&Document::new("intent.md".into(), text.into())).iter().map(describe).collect()
    }

    #[test]
    fn a_constraint_is_bound_by_its_subheading_or_its_tag() {
        let text = "## Constraints\n- Hard to say\n- [hard] A\n### Steering (soft)\n- B\n  wraps\n### Other\n- C\n";
        assert_eq!(read(text), ["C1 Hard to say []", "C2 [hard] A [hard]", "C3 B wraps [steering]", "C4 C []"]);
    }

    #[test]
    fn zones_are_plain_or_bold() {
        let text = "## AUTONOMY ZONES\n* Full autonomy (low risk): tests\n* **Guarded:**\n  * schema\n";
        assert_eq!(read(text), ["Full tests []", "Guarded schema []"]);
    }

    #[test]
    fn done_when_comes_in_many_forms() {
        for form in [
            "- Done when: it holds",
            "**Done when:**\n\n- it holds",
            "### Done when\nit holds",
            "- Done when\n  - it holds",
        ] {
            assert_eq!(
                read(&format!("## Stop Rules\n- Halt if: x\n\n{form}\n")),
                ["SR1 Halt if: x []", "SR2 it holds [done when]"],
                "{form}"
            );
        }
    }
}
