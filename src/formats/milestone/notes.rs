//! What stands around the slice plans: acceptance tests, locked decisions, research and architecture.

use std::sync::Arc;

use foldhash::HashSet;

use super::tags::{Entry, Source, Span};
use crate::{
    model::{Item, ItemKind},
    read::identifiers,
    text::{Document, Lines, hash, words},
};

/// A tagged block, or else the section whose heading has one of these words.
fn block(source: &Source, tag: &str, headings: &[&str]) -> Option<Span> {
    let section = || {
        let has_word = |title: &str| headings.iter().any(|word| words::fold(title).contains(word));
        let heading =
            source.document.headings().iter().find(|heading| heading.level > 1 && has_word(&heading.title))?;
        Some(source.span_of(heading.content()))
    };
    source.first(tag, &source.all()).map(|tag| tag.body).or_else(section)
}

fn entries(source: &Source, tag: &str, headings: &[&str]) -> Vec<Entry> {
    block(source, tag, headings).map(|span| source.entries(&span)).unwrap_or_default()
}

pub struct Criterion {
    /// What a task of its slice cites it by.
    pub id: String,
    pub item: Item,
}

/// A slice's acceptance test.
pub struct Uat {
    pub source: Source,
    pub criteria: Vec<Criterion>,
    pub edge_cases: Vec<Entry>,
}

impl Uat {
    pub fn read(document: Arc<Document>, slice_id: &str, slice_number: u32) -> Self {
        let source = Source::new(document);
        let mut seen = HashSet::default();
        let criterion = |(entry, position): (Entry, usize)| {
            let own =
                identifiers::leading(&entry.text).filter(|(id, _)| id.contains('-') && seen.insert(id.to_string()));
            let (id, key, title) = match own {
                Some((id, title)) => (id.to_owned(), id.to_owned(), title),
                None => (format!("AC-{position}"), hash::of(&entry.text)[..8].to_owned(), words::plain(&entry.text)),
            };
            let item = Item::new(
                ItemKind::Criterion,
                format!("S{slice_number}.{id}"),
                title,
                source.document.span(entry.lines),
            );
            Criterion { id, item: Item { group: Some(slice_id.to_owned()), ..item.keyed(format!("{slice_id}/{key}")) } }
        };
        let criteria =
            entries(&source, "acceptance_criteria", &["acceptance"]).into_iter().zip(1..).map(criterion).collect();
        Self { criteria, edge_cases: entries(&source, "edge_cases", &["edge case"]), source }
    }
}

/// What was settled with the user before planning.
#[derive(Default)]
pub struct Discussion {
    pub decisions: Vec<Item>,
    pub deferred: Vec<Item>,
}

impl Discussion {
    pub fn read(document: Arc<Document>) -> Self {
        let source = Source::new(document);
        let document = &source.document;
        let lines = |span: Span| Lines::new(source.line(span.start), source.line(span.end.saturating_sub(1)));
        let deferred_words = ["deferred"];
        let free = [block(&source, "deferred", &deferred_words), block(&source, "discretion", &["discretion"])];
        let free: Vec<Lines> = free.into_iter().flatten().map(lines).collect();
        let locked = block(&source, "decisions", &["decisions"]).unwrap_or(source.all());
        let mut decisions = identifiers::defined(document, lines(locked.clone()), ItemKind::Decision);
        // A decision may share its line with the block's tag.
        let on_tag_line = source.entries(&locked).into_iter().take(1).filter_map(|entry| {
            let (id, title) =
                identifiers::leading(&entry.text).filter(|(id, _)| decisions.iter().all(|it| it.key != *id))?;
            Some(Item::new(ItemKind::Decision, id, title, document.span(entry.lines)))
        });
        decisions.splice(0..0, on_tag_line.collect::<Vec<_>>());
        let is_decision = |id: &str| {
            id.strip_prefix("D-").is_some_and(|rest| rest.len() > 1 && rest.bytes().all(|it| it.is_ascii_digit()))
        };
        decisions.retain(|item| is_decision(&item.key) && !free.iter().any(|lines| lines.contains(item.place.line())));
        let ideas = entries(&source, "deferred", &deferred_words).into_iter();
        let ideas =
            ideas.filter(|entry| !words::fold(entry.text.trim_start_matches(['(', '_', '*'])).starts_with("none"));
        let idea = |entry: Entry| {
            Item::new(ItemKind::Constraint, "deferred:", words::plain(&entry.text), document.span(entry.lines))
        };
        Self { decisions, deferred: ideas.map(idea).collect() }
    }
}

/// The claims that were verified or cited. One that is assumed binds no plan.
pub fn research_claims(document: &Document) -> Vec<Item> {
    let claims = document.prose(document.body()).filter(|line| {
        ["[VERIFIED", "[CITED", "[CACHED:VERIFIED", "[CACHED:CITED"].iter().any(|tag| line.text.contains(tag))
    });
    let title = |text| words::plain(crate::text::blocks::after_marker(text).unwrap_or(text));
    claims
        .map(|line| Item::new(ItemKind::Constraint, "research:", title(line.text), document.place(line.number)))
        .collect()
}

/// Those that still stand.
pub fn architecture_decisions(document: &Document) -> Vec<Item> {
    let stands = |item: &Item| {
        let status = document.slice(item.place.lines).lines().map(words::fold).find(|line| line.contains("status"));
        !status.is_some_and(|line| ["rejected", "superseded", "proposed"].iter().any(|word| line.contains(word)))
    };
    identifiers::defined(document, document.body(), ItemKind::Decision).into_iter().filter(stands).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(text: &str) -> Arc<Document> {
        Arc::new(Document::new("a.md".into(), text.into()))
    }

    fn names(items: &[Item]) -> Vec<String> {
        items.iter().map(Item::name).collect()
    }

    #[test]
    fn decisions_are_read_from_tags_or_headings_and_only_locked_ones_count() {
        let tagged = Discussion::read(document(
            "<decisions>- D-01: Tags\n- **D-02:** Case</decisions>\n<deferred><!-- - x --></deferred>",
        ));
        assert_eq!((tagged.decisions.len(), tagged.deferred.len()), (2, 0));
        let text = "## DECISIONS\n### D-01: Tags\n### Claude's Discretion\n- D-02: Colour\n## Deferred Ideas\n* D-03: Sharing\n";
        let headed = Discussion::read(document(text));
        assert_eq!((names(&headed.decisions), headed.deferred.len()), (vec!["D-01 Tags".to_owned()], 1));
    }

    #[test]
    fn a_criterion_is_numbered_by_position_unless_it_has_an_id() {
        let uat = Uat::read(document("<acceptance_criteria>\n- One\n- UAT-7: Two\n</acceptance_criteria>"), "S002", 2);
        assert_eq!(uat.criteria.iter().map(|it| it.item.name()).collect::<Vec<_>>(), ["S2.AC-1 One", "S2.UAT-7 Two"]);
    }

    #[test]
    fn assumed_claims_and_rejected_decisions_bind_nothing() {
        let research = document("- a [VERIFIED]\n- b [CACHED:ASSUMED]\n- c [CITED: x]");
        assert_eq!(research_claims(&research).len(), 2);
        let architecture = document("### D-arch-1: One store\n\n### D-arch-2: Two\n- **Status:** rejected");
        assert_eq!(names(&architecture_decisions(&architecture)), ["D-arch-1 One store"]);
    }
}
