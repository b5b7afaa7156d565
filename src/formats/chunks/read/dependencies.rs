//! Which chunk needs which, as the overview's sentences and table and the chunks' own headers say.

use std::sync::Arc;

use super::{Plan, overview};
use crate::{
    engine::Context,
    formats::chunks::id::Id,
    read::labels,
    text::{Document, LineKind, Lines, Place, Words, blocks, words},
};

static UNITS: Words = Words::named("chunk-words");
static NEEDS: Words = Words::named("chunk-needs");
static PRECEDES: Words = Words::named("chunk-precedes");
static NEGATIONS: Words = Words::named("chunk-negations");
static JOINTS: Words = Words::named("chunk-joints");
static RANGES: Words = Words::named("chunk-ranges");
static FILLERS: Words = Words::named("chunk-fillers");

pub struct Dependency {
    pub after: Id,
    pub before: Id,
    pub place: Place,
}

pub struct Dependencies(pub Vec<Dependency>);

pub fn stated(context: &Context) -> Arc<Dependencies> {
    context.cached(|context| {
        let plan = super::plan(context);
        let mut found = plan.overview.as_ref().map(|it| in_overview(&plan, &it.document)).unwrap_or_default();
        for chunk in &plan.chunks {
            let header = chunk.document.lines(chunk.document.passage_at(chunk.start().line()));
            for line in header.filter(|line| matches!(line.kind, LineKind::Text | LineKind::Quote)) {
                let labelled = line.text.split(" | ").filter_map(labels::labelled);
                let values = labelled.filter(|(label, _)| labels::starts_with_any(label, &["depend"]));
                let place = || chunk.document.place(line.number);
                let ids = values.flat_map(|(_, value)| listed(&plan, value, chunk.id));
                found.extend(ids.map(|before| Dependency { after: chunk.id, before, place: place() }));
            }
        }
        Dependencies(found)
    })
}

fn in_overview(plan: &Plan, document: &Document) -> Vec<Dependency> {
    let mut found = Vec::new();
    let mut add = |after, before, line| found.push(Dependency { after, before, place: document.place(line) });
    let is_about_order = |title: &str| labels::starts_with_any(labels::heading_words(title), &["depend", "зависим"]);
    let is_about_order = |title: &str| is_about_order(title) || labels::has_any(title, &["dependencies", "order"]);
    let mut read_to = 0;
    for section in document.headings().iter().filter(|heading| heading.level > 1 && is_about_order(&heading.title)) {
        let lines = document.lines(Lines::new(section.line().max(read_to) + 1, section.lines.last));
        for line in lines.filter(|line| matches!(line.kind, LineKind::Text | LineKind::Code)) {
            let sentences = labels::content(line.text).split(';').flat_map(|part| part.split(". "));
            sentences.flat_map(|it| pairs(plan, it)).for_each(|(after, before)| add(after, before, line.number));
        }
        read_to = read_to.max(section.lines.last);
    }
    for table in blocks::tables(document, document.body()) {
        let Some(column) = table.header.cells.iter().position(|it| labels::starts_with_any(it, &["depend"])) else {
            continue;
        };
        for row in table.rows.iter().filter(|_| column > 0) {
            let Some((first, cell)) = row.cells.first().zip(row.cells.get(column)) else { continue };
            let Some(&after) = ids(first).first() else { continue };
            listed(plan, cell, after).into_iter().for_each(|before| add(after, before, row.line));
        }
    }
    // "Epics are sequential".
    let is_sequential = |text: &str| {
        let rest =
            labels::after_word(labels::lead(text), &UNITS).and_then(|rest| labels::after(rest, " are sequential"));
        rest.is_some_and(|rest| !labels::has_any(rest, &["except", "but", "unless"]))
    };
    if let Some(line) = document.prose(document.body()).find(|line| is_sequential(line.text)) {
        let steps = plan.chunks.windows(2).filter(|pair| pair[0].id != pair[1].id);
        steps.for_each(|pair| add(pair[1].id, pair[0].id, line.number));
    }
    found
}

/// What a cell or a `Depends on:` line lists.
fn listed(plan: &Plan, text: &str, after: Id) -> Vec<Id> {
    let files = overview::files(text).into_iter().filter(|(name, _)| !name.trim_start_matches("./").contains('/'));
    let files: Vec<Id> = files.filter_map(|(name, _)| Id::of_file(&name.into())).filter(|id| id.number > 0).collect();
    match () {
        () if !files.is_empty() => files,
        () if labels::after_word(text, &["all"]).is_some() => all_before(plan, after).collect(),
        () => ids(text),
    }
}

fn all_before(plan: &Plan, after: Id) -> impl Iterator<Item = Id> {
    plan.chunks.iter().map(|chunk| chunk.id).take_while(move |id| *id < after)
}

/// The numbers that a text starts with: `Tasks 1, 3-4`.
pub fn ids(text: &str) -> Vec<Id> {
    let text = words::plain(text);
    group(&tokens(&text), false).0
}

/// Each `(after, before)` of a sentence.
fn pairs(plan: &Plan, sentence: &str) -> Vec<(Id, Id)> {
    let sentence = sentence.replace("-->", "→").replace("->", "→").replace("→", " → ");
    let tokens = tokens(&sentence);
    let (mut pairs, mut subjects, mut is_negated, mut at) = (Vec::new(), Vec::new(), false, 0);
    while let Some(token) = tokens.get(at) {
        let (own, length) = group(&tokens[at..], false);
        if !own.is_empty() && (at == 0 || labels::is_any(token, &UNITS)) {
            (subjects, is_negated, at) = (own, false, at + length);
            continue;
        }
        at += 1;
        is_negated |= labels::is_any(token, &NEGATIONS);
        if !is_negated && labels::is_any(token, &["sequential", "sequentially"]) {
            pairs.extend(subjects.windows(2).map(|pair: &[Id]| (pair[1], pair[0])));
        }
        if !is_verb(token) {
            continue;
        }
        at += tokens[at..].iter().take_while(|token| labels::is_any(token, &FILLERS)).count();
        let is_all = tokens.get(at).is_some_and(|token| labels::is_any(token, &["all", "everything", "todas"]));
        let (objects, length) = group(&tokens[at..], *token != "→");
        at += length;
        if let Some(last) = objects.last().filter(|_| subjects.is_empty() && is_about_all(&tokens)) {
            subjects = plan.chunks.iter().map(|chunk| chunk.id).filter(|id| id.number > last.number).collect();
        }
        for &subject in subjects.iter().filter(|_| !is_negated) {
            match labels::is_any(token, &PRECEDES) {
                true => pairs.extend(objects.iter().map(|&object| (object, subject))),
                false if is_all => pairs.extend(all_before(plan, subjects[0]).map(|object| (subject, object))),
                false => pairs.extend(objects.iter().map(|&object| (subject, object))),
            }
        }
        if *token == "→" {
            subjects = objects;
        }
    }
    pairs
}

/// "All other tasks depend on …"
fn is_about_all(tokens: &[&str]) -> bool {
    let mut rest =
        tokens.iter().skip(1).skip_while(|it| labels::is_any(it, &["other", "later", "remaining", "subsequent"]));
    tokens.first().is_some_and(|first| labels::is_any(first, &["all", "every"]))
        && rest.next().is_some_and(|it| labels::is_any(it, &UNITS))
        && rest.next().is_some_and(|it| labels::is_any(it, &NEEDS))
}

fn is_verb(token: &str) -> bool {
    labels::is_any(token, &NEEDS) || labels::is_any(token, &PRECEDES)
}

/// A list of numbers and its length in tokens. As an object it ends before the subject of a next clause.
fn group(tokens: &[&str], is_object: bool) -> (Vec<Id>, usize) {
    let (mut ids, mut length): (Vec<Id>, _) = (Vec::new(), 0);
    loop {
        let skipped = |at: usize, words| tokens[at..].iter().take_while(|it| labels::is_any(it, words)).count();
        let joints = skipped(length, &JOINTS);
        let is_range = skipped(length, &RANGES) > 0 && !ids.is_empty();
        let at = length + joints + usize::from(is_range);
        let at = at + skipped(at, &UNITS);
        let number = tokens.get(at).and_then(|token| Id::read(token.trim_start_matches(['T', '#'])));
        let starts_clause = is_object && joints > 0 && tokens.get(at + 1).is_some_and(|next| is_verb(next));
        let Some(id) = number.filter(|_| !starts_clause && ids.is_empty() != (joints > 0 || is_range)) else {
            return (ids, length);
        };
        if let Some(last) = ids.last().filter(|_| is_range) {
            ids.extend((last.number + 1..id.number).map(|number| Id { number, letter: None }));
        }
        ids.push(id);
        length = at + 1;
    }
}

/// Words, numbers and the marks between numbers; remarks in brackets are left out. `5.1` is one token and no chunk.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut depth, mut rest) = (Vec::new(), 0_usize, text);
    while let Some(c) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && !".#".contains(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(c.len_utf8()));
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ' ' | '\t' | '*' | '`' | '[' | ']' => {}
            _ if depth == 0 => tokens.push(token.trim_end_matches('.')),
            _ => {}
        }
        rest = after;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::chunks::rules::testing;

    #[test]
    fn sentences_are_read_as_people_write_them() {
        let plan = super::super::plan(&testing::edited(&[]));
        let cases = [
            ("Task 3 depends on 1 and 2.", "3<1 3<2"),
            ("**Tasks 3-4** depend on Task 2 (not Task 1) for the 404 page", "3<2 4<2"),
            ("Task 2 needs Task 1, Task 4 needs Tasks 1–3", "2<1 4<1 4<2 4<3"),
            ("Tasks 2, 3 can run in parallel after Task 1", "2<1 3<1"),
            ("Task 3 depends on all previous tasks", "3<1 3<2"),
            ("Task 1 must be done before Task 2a", "2a<1"),
            ("Task 1 -> Task 2, Task 3 → Task 4", "2<1 3<1 4<2 4<3"),
            ("La tarea 2 depende de la tarea 1", "2<1"),
            ("Task 2 depends on Task 1 and can run beside Task 3", "2<1"),
            ("All other tasks depend on Task 1", "2<1 3<1"),
            ("Tasks 1-3 must run sequentially", "2<1 3<2"),
            ("Tasks 1-3 need not be sequential", ""),
            ("Tasks 3-4 can run in parallel", ""),
            ("Task 3 doesn't depend on Task 2", ""),
            ("Task 2 requires Python 3 and story 1.2", ""),
        ];
        for (sentence, expected) in cases {
            let read: Vec<String> =
                pairs(&plan, sentence).iter().map(|(after, before)| format!("{after}<{before}")).collect();
            assert_eq!(read.join(" "), expected, "{sentence}");
        }
    }
}
