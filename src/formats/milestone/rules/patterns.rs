//! Whether code that a plan says to mirror was looked at first.

use foldhash::HashSet;

use super::{Milestone, each_slice};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::milestone::{mirror, slice::Cited, tags::Tag},
    review::Severity,
    text::listing::some_of,
};

pub static CLAIM: Rule = Rule { id: "milestone-pattern-claim", severity: Severity::Critical, check: claims };
pub static INCOMPLETE: Rule =
    Rule { id: "milestone-incomplete-pattern", severity: Severity::Critical, check: incomplete };
pub static CITATION: Rule = Rule { id: "milestone-pattern-citation", severity: Severity::Critical, check: citations };
pub static DEVIATION: Rule = Rule { id: "milestone-stray-deviation", severity: Severity::Critical, check: deviations };

fn claims(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let mut seen = HashSet::default();
        let claims = mirror::unbacked(plan).into_iter().filter(|claim| seen.insert(claim.code.clone()));
        let hits = claims.map(|claim| {
            let message = message!("milestone.pattern-claim", phrase = claim.phrase, code = some_of(&claim.code));
            Hit::new(format!("{} {}", slice.id, claim.code.join(" ")), plan.source.at(claim.offset), message)
                .quoting(claim.sentence)
        });
        hits.collect::<Vec<_>>()
    })
}

/// Its `at`, if that is `path:line` or `path:line-line`.
fn location(reference: &Tag) -> Option<(Cited<'_>, (usize, usize))> {
    let at = reference.filled("at")?;
    let cited = Cited::read(at);
    (cited.whole == at && !cited.path.contains([' ', ':'])).then_some((cited, cited.lines?))
}

fn name(tag: &Tag) -> &str {
    ["symbol", "ref", "at"].into_iter().find_map(|name| tag.filled(name)).unwrap_or("(unnamed)")
}

fn incomplete(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let mut hits = Vec::new();
        for (kind, needed) in
            [("pattern_ref", &["at", "behavior"][..]), ("deviation", &["ref", "from", "to", "reason"])]
        {
            for tag in plan.source.tags(kind, &plan.source.all()) {
                let lacks =
                    |name: &&str| if *name == "at" { location(&tag).is_none() } else { tag.filled(name).is_none() };
                let absent: Vec<&str> = needed
                    .iter()
                    .copied()
                    .filter(lacks)
                    .map(|it| if it == "at" { "at=\"path:line\"" } else { it })
                    .collect();
                let message = message!("milestone.incomplete-pattern", kind = kind, name = name(&tag));
                let subject = format!("{} {kind} {}", slice.id, name(&tag));
                hits.extend(
                    (!absent.is_empty())
                        .then(|| Hit::new(subject, plan.source.place(&tag), message.with("absent", absent.join(", ")))),
                );
            }
        }
        hits
    })
}

fn citations(context: &Context) -> Outcome {
    let milestone = Milestone::of(context);
    each_slice(context, |slice, plan| {
        let entries = plan.listed("files_read");
        let hit = |tag: &Tag| {
            let (cited, (first, last)) = location(tag)?;
            let holds_it = |read: Cited| {
                read.path == cited.path && read.lines.is_some_and(|(from, to)| from <= last && first <= to)
            };
            let id = match milestone.document(context, cited.path) {
                None if !milestone.exists(context, cited.path) => "milestone.cited-nothing",
                Some(document) if !(1..=document.line_count()).contains(&first) => "milestone.cited-nothing",
                _ if entries.iter().any(|entry| Cited::all(&entry.text).any(holds_it)) => return None,
                _ => "milestone.cited-unread",
            };
            let message = message!(id, name = name(tag), at = cited.whole);
            Some(Hit::new(format!("{} {}", slice.id, name(tag)), plan.source.place(tag), message).quoting(cited.whole))
        };
        plan.checked("pattern_ref").iter().filter_map(hit).collect::<Vec<_>>()
    })
}

fn deviations(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let references = plan.checked("pattern_ref");
        let named = references.iter().flat_map(|tag| [tag.filled("symbol"), tag.filled("at")]).flatten();
        let known: HashSet<String> = named.flat_map(mirror::forms).collect();
        let hit = |tag: &Tag| {
            let own = tag
                .filled("ref")
                .filter(|own| !mirror::forms(own).first().is_some_and(|whole| known.contains(whole)))?;
            Some(Hit::new(
                format!("{} {own}", slice.id),
                plan.source.place(tag),
                message!("milestone.stray-deviation", name = own),
            ))
        };
        plan.checked("deviation").iter().filter_map(hit).collect::<Vec<_>>()
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn a_mirrored_function_needs_its_own_reference() {
        acting("Same pattern as `drop_note`.").raises(&CLAIM, &["drop_note"]);
        acting("Same pattern as src/notes.py.").raises(&CLAIM, &[]);
    }

    #[test]
    fn every_attribute_is_needed_but_the_symbol() {
        clean()
            .edit(FIRST, "at=\"src/notes.py:4\"", "at=\"src/notes.py\"")
            .raises(&INCOMPLETE, &["lacks at=\"path:line\""]);
        clean().edit(FIRST, "reason=", "why=").raises(&INCOMPLETE, &["deviation add_note lacks reason"]);
        clean().edit(FIRST, "symbol=", "name=").raises(&INCOMPLETE, &[]);
    }

    #[test]
    fn the_cited_line_exists_and_was_read() {
        let citing = |at: &str| clean().edit(FIRST, "at=\"src/notes.py:4\"", &format!("at=\"{at}\""));
        citing("src/notes.py:99").raises(&CITATION, &["does not exist"]);
        citing("src/notes.py:1").raises(&CITATION, &["files_read does not list"]);
        citing("src/notes.py:5").raises(&CITATION, &[]);
        citing("./src/notes.py:4").raises(&CITATION, &[]);
        citing("src/api.py:1")
            .edit(FIRST, "<files_read>", "<files_read>\n    - a.py:3, src/api.py:7,1")
            .raises(&CITATION, &[]);
    }

    #[test]
    fn a_deviation_names_what_it_departs_from() {
        clean().edit(FIRST, "ref=\"add_note\"", "ref=\"drop_note\"").raises(&DEVIATION, &["drop_note"]);
        clean().edit(FIRST, "ref=\"add_note\"", "ref=\"add_note()\"").raises(&DEVIATION, &[]);
    }
}
