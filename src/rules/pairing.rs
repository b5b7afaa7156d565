//! Evidence that sets a statement beside the task that is likeliest to bear on it.

use crate::{
    engine::{Context, Evidence},
    model::{Coverage, Item, ItemKind, Link, Matrix, MatrixKind},
    text::{Document, Message, Words, blocks, words},
};

/// Every row beside its best task: rows with no link first, then guesses, then those that are covered.
pub fn gaps_first(context: &Context, matrix: Matrix) -> Vec<Evidence> {
    let Coverage { matrix, links } = context.suggested_coverage(matrix);
    let describe = |(row, links): (&Item, &Vec<Link>)| {
        let Some(link) = links.iter().find(|link| link.kind.covers() || !link.words.is_empty()) else {
            return (
                0,
                Evidence::new(row.place.clone(), format!("{}: no task cites it or shares its words", row.label)),
            );
        };
        let task = &matrix.columns[link.column];
        let (rank, note) = match link.kind.covers() {
            true => (3, format!("{}: {} link to {}", row.label, link.kind.name(), task.name())),
            false => (
                1 + u8::from(link.strong),
                format!("{}: perhaps {} ({})", row.label, task.label, link.words.join(", ")),
            ),
        };
        (rank, Evidence::new(row.place.clone(), note).beside(task.place.clone()))
    };
    let mut ranked: Vec<_> = matrix.rows.iter().zip(&links).map(describe).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, evidence)| evidence).collect()
}

/// For each statement, the candidate that shares most with it, shown with the statement beside it. Closest first.
pub fn closest(context: &Context, statements: Vec<Item>, candidates: Vec<Item>) -> Vec<Evidence> {
    let pairs = nearest(context, statements, &candidates).into_iter();
    let mut pairs: Vec<_> = pairs.filter_map(|(statement, nearest)| Some((statement, nearest?))).collect();
    pairs.sort_by_key(|(_, (_, link))| (std::cmp::Reverse(link.words.len()), !link.strong));
    let describe = |(statement, (candidate, link)): (Item, (Item, Link))| {
        let note = format!("{} against {} ({})", candidate.label, statement.name(), link.words.join(", "));
        Evidence::new(candidate.place, note).beside(statement.place)
    };
    pairs.into_iter().map(describe).collect()
}

/// What a file of conventions asks for: its list items, and the other lines that command or forbid.
pub fn directives(document: &Document) -> Vec<Item> {
    static COMMANDING: Words = Words::named("commanding");
    let items = blocks::list_items(document, document.body());
    let in_list = |line| {
        items[..items.partition_point(|item| item.lines.first <= line)]
            .last()
            .is_some_and(|item| item.lines.contains(line))
    };
    let commands = |text: &str| COMMANDING.iter().any(|word| words::find_word(&words::fold(text), word).is_some());
    let lines = document.prose(document.body()).filter(|line| !in_list(line.number) && commands(line.text));
    let lines = lines.map(|line| (document.place(line.number), line.text));
    let all = items.iter().map(|item| (document.span(item.lines), item.text.as_str())).chain(lines);
    all.map(|(place, text)| {
        Item::new(ItemKind::Constraint, format!("{}:", document.path.name()), words::plain(text), place)
    })
    .collect()
}

/// Each row, with the column that shares most words with it.
pub fn nearest(context: &Context, rows: Vec<Item>, columns: &[Item]) -> Vec<(Item, Option<(Item, Link)>)> {
    let title = Message::new("graph.intent");
    let matrix = Matrix { title, kind: MatrixKind::Relation, rows, columns: columns.to_vec(), citations: Vec::new() };
    let coverage = context.suggested_coverage(matrix);
    let best = |links: Vec<Link>| {
        links.into_iter().find(|link| !link.words.is_empty()).map(|link| (columns[link.column].clone(), link))
    };
    coverage.matrix.rows.into_iter().zip(coverage.links.into_iter().map(best)).collect()
}
