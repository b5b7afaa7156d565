//! Places that the plan only describes. Each is shown as a guess.

use foldhash::HashSet;

use super::{Basis, Job, Placing, anchors, landmarks, pieces};
use crate::{
    source::{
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
    let scope = landmarks::scope(job).filter(|_| !pieces::is_definitions(job)).map(|at| draft.extent(at));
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
        if last - first > 2 * landmarks::ONE_PLACE && !is_one_group {
            return None;
        }
        let line = match side {
            Side::Before => first,
            Side::After if are_definitions => last,
            Side::After => end_of_paragraph(draft, landmarks::enclosing(draft, last, indent(&draft.lines[first]))),
        };
        anchors::beside(job, side, line, Basis::Described(side, description.trim().replace('`', "")))
    };
    descriptions.into_iter().filter(|_| !block.near.says(&said::REPLACES)).find_map(place)
}
