//! Places that are guessed from words: a place that the plan describes, or a definition with a like name.
//! Each is shown as a guess.

use std::collections::HashSet;

use super::{Basis, Job, Placing, anchors, pieces};
use crate::{
    source::{
        definitions::Kind,
        draft::Draft,
        instruction::{self as said, Side},
        language, syntax,
    },
    text::{Words, blocks::indent, words::Vocabulary},
};

static FILLERS: Words = Words::named("place-fillers");

type Terms = HashSet<u32>;

/// The stems of a text's words and of the parts of its names.
fn terms(vocabulary: &mut Vocabulary, text: &str) -> Terms {
    let spaced: String = text
        .chars()
        .zip(text.chars().skip(1).chain([' ']))
        .flat_map(|(own, next)| {
            let own = if own.is_alphanumeric() { own } else { ' ' };
            [Some(own), (own.is_lowercase() && next.is_uppercase()).then_some(' ')]
        })
        .flatten()
        .collect();
    let words: Vec<&str> = spaced.split(' ').filter(|word| !crate::read::labels::is_any(word, &FILLERS)).collect();
    vocabulary.terms(&words.join(" ")).into_iter().collect()
}

/// The lines that have every word of a description, or all but one of four or more.
fn described(job: &Job, description: &str) -> Vec<usize> {
    let (draft, mut vocabulary) = (job.draft, Vocabulary::default());
    let wanted = terms(&mut vocabulary, description);
    let scope = anchors::scope(job).filter(|_| !pieces::is_definitions(job)).map(|at| draft.extent(at));
    let is_landmark = |at: &usize| {
        scope.is_some()
            || draft.defined[*at].is_some()
            || !draft.is_markdown
                && syntax::comment(&draft.lines[*at]).is_some()
                && !language::is_test_code(&job.block.code)
    };
    let lines = scope.clone().unwrap_or(0..draft.len()).filter(is_landmark);
    let scored: Vec<(usize, usize)> =
        lines.map(|at| (terms(&mut vocabulary, &draft.lines[at]).intersection(&wanted).count(), at)).collect();
    let best = scored.iter().map(|(score, _)| *score).max().unwrap_or(0);
    let is_enough = best > 0 && best + usize::from(wanted.len() > 3) >= wanted.len();
    scored.into_iter().filter(|&(score, _)| is_enough && score == best).map(|(_, at)| at).collect()
}

/// The last line of the run of code that starts at a line, up to the next blank line at its depth.
fn end_of_paragraph(draft: &Draft, start: usize) -> usize {
    let mut last = start;
    while let next = draft.extent(last).end
        && draft
            .lines
            .get(next)
            .is_some_and(|line| !syntax::is_blank(line) && indent(line) == indent(&draft.lines[start]))
    {
        last = next;
    }
    last
}

/// "After the socket is set up", "near the tests of rendering".
pub fn described_place(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let mut descriptions = block.near.descriptions();
    // Where something starts is surer than where something ends.
    descriptions.sort_by_key(|(side, _)| *side == Side::After);
    let place = |(side, description): (Side, &str)| {
        let found = described(job, description);
        let (&first, &last) = found.first().zip(found.last())?;
        let are_definitions = found.iter().all(|&at| draft.defined[at].is_some());
        let is_one_group =
            are_definitions && (first..last).filter(|&at| draft.defined[at].is_some()).count() <= 2 * found.len();
        if last - first > 2 * anchors::ONE_PLACE && !is_one_group {
            return None;
        }
        let line = match side {
            Side::Before => first,
            Side::After if are_definitions => last,
            Side::After => end_of_paragraph(draft, anchors::enclosing(draft, last, indent(&draft.lines[first]))),
        };
        anchors::beside(job, side, line, Basis::Described(side, description.trim().replace('`', "")))
    };
    descriptions.into_iter().filter(|_| !block.near.says(&said::REPLACES)).find_map(place)
}

/// New definitions mean the same wherever they stand. They are shown where they would most likely go.
pub fn beside_kin(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let own = pieces::split(&block.code, draft.is_markdown);
    let is_new =
        own.iter().filter_map(|piece| piece.defines.as_ref()).all(|it| draft.definitions_of(&it.name).is_empty());
    if !pieces::is_definitions(job) || !is_new || draft.is_markdown || block.near.says(&said::REPLACES) {
        return None;
    }
    if let Some(at) = anchors::scope(job) {
        return anchors::beside(job, Side::After, at, Basis::Kin(draft.defined[at].clone()?.name));
    }
    let (head, definition) =
        own.iter().find_map(|piece| Some((piece.head, piece.defines.as_ref().filter(|it| it.kind != Kind::Value)?)))?;
    let is_test = |name: &str, kind| kind == Kind::Test || name.to_lowercase().starts_with("test");
    let is_peer = |at: &usize| {
        let is_as_deep = definition.kind == Kind::Test || indent(&draft.lines[*at]) == indent(&block.code[head]);
        draft.defined[*at].as_ref().is_some_and(|it| {
            is_as_deep
                && it.kind == definition.kind
                && is_test(&it.name, it.kind) == is_test(&definition.name, definition.kind)
        })
    };
    let peers: Vec<usize> = (0..draft.len()).filter(is_peer).collect();
    // A new test usually follows the last one. Other code has no such habit.
    let at = match is_test(&definition.name, definition.kind) {
        true => peers.last().copied().filter(|_| peers.len() <= FEW_TESTS),
        false => generalisation(draft, &peers, &definition.name),
    };
    match at {
        Some(at) => anchors::beside(job, Side::After, at, Basis::Kin(draft.defined[at].clone()?.name)),
        None => draft.is_new().then(|| pieces::at_end(job, Basis::NewDefinitions))?,
    }
}

/// In a file with more tests than this, a new one goes into one of their groups.
const FEW_TESTS: usize = 30;

/// The definition whose name a longer one starts with, as `render_basis` does with `render`.
fn generalisation(draft: &Draft, peers: &[usize], name: &str) -> Option<usize> {
    let length =
        |&at: &usize| draft.defined[at].as_ref().filter(|it| name.starts_with(&it.name)).map(|it| (it.name.len(), at));
    peers.iter().filter_map(length).max().map(|(_, at)| at)
}
