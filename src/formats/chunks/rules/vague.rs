//! Instructions that stand in for the code.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::as_one_if_shared;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chunks::read::{self, chunk::Chunk},
    review::Severity,
    rules::phrases::OwnWords,
    text::{Line, LineKind, Lines, Words},
};

pub static RULE: Rule = Rule { id: "chunk-vague", severity: Severity::Warning, check };

static PHRASES: Words = Words::named("vague-instructions");

fn check(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let mut by_phrase: BTreeMap<&str, Vec<(usize, Hit)>> = BTreeMap::new();
    for (index, chunk) in plan.chunks.iter().enumerate() {
        // A step's title and its text often say the same.
        let (mut last_step, mut counts) = (None, HashMap::default());
        for line in chunk.document.prose(chunk.document.body()) {
            let Some(phrase) = phrase_in(chunk, line) else { continue };
            let step = chunk.step_at(line.number).map(|step| (step.lines.first, phrase));
            if step.is_none() || last_step != step {
                let count: &mut usize = counts.entry(phrase).or_default();
                *count += 1;
                let (subject, place) =
                    (format!("{} {phrase} {count}", chunk.name()), chunk.document.place(line.number));
                let hit = Hit::new(subject, place, message!("chunk.vague", phrase = phrase));
                by_phrase.entry(phrase).or_default().push((index, hit.quoting(line.text.trim())));
            }
            last_step = step;
        }
    }
    let shared = |phrase| message!("chunk.most-vague", phrase = phrase);
    let groups = by_phrase.into_iter().map(|(phrase, hits)| as_one_if_shared(&plan, phrase, shared(phrase), hits));
    let mut hits: Vec<Hit> = groups.flatten().collect();
    hits.sort_by(|one, other| one.place.cmp(&other.place));
    Outcome::Ran(hits)
}

pub fn phrase_in(chunk: &Chunk, line: Line) -> Option<&'static str> {
    let step = chunk.step_at(line.number);
    let is_instruction = line.kind == LineKind::Text || step.is_some_and(|step| step.lines.first == line.number);
    let nearby = step.map_or(Lines::new(line.number, line.number + 3), |step| step.lines);
    if !is_instruction || chunk.code_in(nearby).next().is_some() {
        return None;
    }
    let words = OwnWords::of(line.text);
    let is_decision = || chunk.decision_sections.iter().any(|section| section.contains(line.number));
    PHRASES.iter().copied().find(|phrase| words.say(phrase)).filter(|_| !is_decision())
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    fn with(step: &str) -> Vec<String> {
        hits(&RULE, &[(3, "## Step 4", &format!("## Step 3b: Finish\n\n{step}\n\n## Step 4"))])
    }

    #[test]
    fn a_phrase_counts_in_a_step_without_code() {
        let expected = "03-route:32 WARNING \"handle errors\" - needs the actual code";
        assert_eq!(with("Handle errors appropriately.\n```bash\npytest\n```"), [expected]);
        assert_eq!(with("Follow the pattern from chunk 2.").len(), 1);
    }

    #[test]
    fn a_habit_of_most_chunks_is_one_finding() {
        let habit = |chunk| (chunk, "**Files:**", "Write tests for it.\n\n**Files:**");
        assert_eq!(hits(&RULE, &[habit(1), habit(2)]).len(), 2);
        assert_eq!(hits(&RULE, &[habit(1), habit(2), habit(3)]).len(), 1);
    }

    #[test]
    fn quotes_code_and_longer_words_are_left_alone() {
        for text in
            ["Add validation:\n```python\nassert a\n```", "Commit as \"add validation\".", "We mishandle errors."]
        {
            assert_eq!(with(text), [""; 0], "{text}");
        }
    }
}
