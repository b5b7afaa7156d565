//! The overview's index against the files of the folder.

use foldhash::HashSet;

use super::each_chunk;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chunks::{discover, read},
    review::Severity,
    rules::gather::one_if_many,
    text::Message,
};

pub static NO_OVERVIEW: Rule = Rule { id: "chunk-no-overview", severity: Severity::Warning, check: check_parts };
pub static BROKEN_LINK: Rule = Rule { id: "chunk-link-broken", severity: Severity::Critical, check: check_links };
pub static UNLISTED: Rule = Rule { id: "chunk-unlisted", severity: Severity::Warning, check: check_listed };

fn check_parts(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let id = match plan.overview {
        None => Some("chunk.no-overview"),
        Some(_) => plan.chunks.is_empty().then_some("chunk.no-chunks"),
    };
    id.map(|id| Hit::new(id, context.main().start(), Message::new(id))).into_iter().collect()
}

fn check_links(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let Some(overview) = &plan.overview else { return Outcome::NotRun(Message::new("chunk.without-overview")) };
    let folder = overview.document.path.folder();
    let mut known: HashSet<_> = context.unit.files().collect();
    let links = overview.entries.iter().filter(|it| it.is_link && it.path.folder() == folder);
    let broken = links.filter(|entry| !discover::is_conventions(&entry.path) && known.insert(&entry.path));
    let hits = broken.map(|entry| {
        let message = message!("chunk.link-broken", name = entry.path.name());
        Hit::new(entry.path.name(), overview.document.place(entry.line), message)
    });
    Outcome::Ran(one_if_many(hits.collect(), "chunk.links-broken"))
}

fn check_listed(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let Some(overview) = &plan.overview else { return Outcome::NotRun(Message::new("chunk.without-overview")) };
    let listed: HashSet<_> = overview.entries.iter().map(|entry| &entry.path).collect();
    let last_link = overview.entries.iter().rfind(|entry| entry.is_link);
    let place = last_link.map_or_else(|| overview.document.start(), |entry| overview.document.place(entry.line));
    each_chunk(context, Message::new("chunk.most-unlisted"), |chunk| {
        // A name with spaces is not told apart in running text.
        let is_listed = listed.contains(&chunk.document.path)
            || chunk.name().contains(' ') && overview.document.text().contains(chunk.name());
        let message = message!("chunk.unlisted", name = chunk.name());
        (!is_listed).then(|| Hit::new(chunk.name(), place.clone(), message)).into_iter().collect()
    })
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    const LINK: &str = "[03-route.md](03-route.md)";

    #[test]
    fn a_plan_has_an_overview_and_chunks() {
        assert_eq!(hits(&NO_OVERVIEW, &[(0, ALL, GONE)]).len(), 1);
        assert_eq!(hits(&NO_OVERVIEW, &[(1, ALL, GONE), (2, ALL, GONE), (3, ALL, GONE)]).len(), 1);
        assert!(hits(&NO_OVERVIEW, &[(1, ALL, GONE), (2, ALL, GONE)]).is_empty());
        assert!(why_not_run(&BROKEN_LINK, &[(0, ALL, GONE)]).contains("overview"));
    }

    #[test]
    fn a_link_or_a_cell_must_lead_to_a_file_but_an_example_need_not() {
        let expected = ["00-overview:11 CRITICAL the overview lists `03-routes.md`, which does not exist"];
        assert_eq!(hits(&BROKEN_LINK, &[(0, LINK, "[03-route.md](03-routes.md)")]), expected);
        assert_eq!(hits(&BROKEN_LINK, &[(0, LINK, "`03-routes.md`")]), expected);
        assert!(
            hits(&BROKEN_LINK, &[(0, "## Dependencies", "Fines may become `04-fines.md`.\n## Dependencies")])
                .is_empty()
        );
    }

    #[test]
    fn a_chunk_is_listed_in_any_way() {
        assert_eq!(
            hits(&UNLISTED, &[(0, LINK, "")]),
            ["00-overview:10 WARNING the overview does not list `03-route.md`"]
        );
        assert!(hits(&UNLISTED, &[(0, LINK, "`docs/plans/holds/03-route.md`")]).is_empty());
        assert_eq!(hits(&UNLISTED, &[(0, ".md", "")]).len(), 1);
    }

    #[test]
    fn many_missing_chunks_are_one_finding() {
        let more = format!("{LINK} [a](04-a.md) [b](05-b.md) [c](06-c.md) [d](07-d.md)");
        let expected =
            "00-overview:11 CRITICAL the overview lists 4 chunks that do not exist: 04-a.md, 05-b.md, 06-c.md, 07-d.md";
        assert_eq!(hits(&BROKEN_LINK, &[(0, LINK, &more)]), [expected]);
    }
}
