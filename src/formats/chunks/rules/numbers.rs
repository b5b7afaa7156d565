//! The chunks' numbers: in their files' names, their titles and the index.

use foldhash::HashMap;

use super::each_chunk;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chunks::read,
    review::Severity,
    rules::gather::one_if_many,
    text::Message,
};

pub static SEQUENCE: Rule = Rule { id: "chunk-number-sequence", severity: Severity::Warning, check: check_sequence };
pub static MISMATCH: Rule = Rule { id: "chunk-number-mismatch", severity: Severity::Warning, check: check_titles };

fn check_sequence(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let linked = plan.linked();
    let is_in_tens = plan.chunks.iter().all(|chunk| chunk.id.number.is_multiple_of(10));
    let (mut repeats, mut skips) = (Vec::new(), Vec::new());
    for (previous, chunk) in plan.chunks.iter().zip(plan.chunks.iter().skip(1)) {
        let hit = |id| {
            let message = message!(id, name = chunk.name(), previous = previous.name());
            Hit::new(chunk.name(), chunk.start(), message).listed_as(previous.name())
        };
        if previous.id == chunk.id {
            repeats.push(hit("chunk.number-repeated"));
        } else if !is_in_tens && (previous.id.number + 1..chunk.id.number).any(|it| !linked.contains(&it)) {
            skips.push(hit("chunk.number-skipped"));
        }
    }
    repeats.into_iter().chain(one_if_many(skips, "chunk.numbers-skipped")).collect()
}

fn check_titles(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let rows = plan.overview.iter().flat_map(|overview| {
        let entries = overview.entries.iter().filter(|entry| entry.is_link).rev();
        entries.filter_map(|entry| Some((&entry.path, (entry.row?, overview.document.place(entry.line)))))
    });
    let rows: HashMap<_, _> = rows.collect();
    each_chunk(context, Message::new("chunk.most-misnumbered"), |chunk| {
        let titled = chunk.titled.map(|id| (id, chunk.start(), Message::new("chunk.title-number")));
        let row =
            rows.get(&chunk.document.path).map(|(id, place)| (*id, place.clone(), Message::new("chunk.row-number")));
        let wrong = titled.into_iter().chain(row).filter(|(id, ..)| id.number != chunk.id.number).take(1);
        let hits = wrong.map(|(id, place, message)| {
            Hit::new(chunk.name(), place, message.with("name", chunk.name()).with("number", id))
        });
        hits.collect()
    })
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    #[test]
    fn a_number_is_neither_repeated_nor_skipped() {
        let with = |name| hits_in(&SEQUENCE, &extended(&[], &[(name, "# More")]));
        assert_eq!(with("03-tests.md"), ["03-tests:1 WARNING `03-tests.md` has the same number as `03-route.md`"]);
        assert_eq!(with("05-tests.md"), ["05-tests:1 WARNING the numbers jump from `03-route.md` to `05-tests.md`"]);
        assert!(with("03a-tests.md").is_empty() && with("00-before.md").is_empty());
        assert!(hits(&SEQUENCE, &[(2, ALL, GONE)]).is_empty());
    }

    #[test]
    fn the_title_and_the_row_have_the_files_number() {
        assert_eq!(
            hits(&MISMATCH, &[(3, "Task 3", "Tarea 4")]),
            ["03-route:1 WARNING `03-route.md` is titled as number 4"]
        );
        assert_eq!(hits(&MISMATCH, &[(0, "| 3 |", "| 4 |")]).len(), 1);
        assert!(hits(&MISMATCH, &[(3, "Task 3: Serve", "HTTP 201 for")]).is_empty());
    }

    #[test]
    fn many_jumps_are_one_finding() {
        let sparse = ["11-a.md", "21-b.md", "31-c.md", "41-d.md"].map(|name| (name, "# More"));
        let expected = "11-a:1 WARNING the numbers jump 4 times, after 03-route.md, 11-a.md, 21-b.md, 31-c.md";
        assert_eq!(hits_in(&SEQUENCE, &extended(&[], &sparse)), [expected]);
    }
}
