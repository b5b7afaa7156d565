//! Chunks that are laid out unlike the others.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chunks::read::{
        self,
        chunk::{self, Chunk, STEP_WORDS},
    },
    read::labels,
    review::Severity,
    text::words,
};

pub static WORDING: Rule = Rule { id: "chunk-step-wording", severity: Severity::Warning, check: check_wording };
pub static SECTION: Rule = Rule { id: "chunk-section-missing", severity: Severity::Info, check: check_sections };

fn check_wording(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let users = |word: &str| -> BTreeSet<usize> {
        (0..plan.chunks.len()).filter(|&index| plan.chunks[index].steps.iter().any(|step| step.word == word)).collect()
    };
    let mut wordings: Vec<_> = STEP_WORDS.iter().map(|word| (*word, users(word))).collect();
    wordings.sort_by_key(|(_, users)| Reverse(users.len()));
    let (standard, conforming) = &wordings[0];
    let hits = wordings[1..].iter().filter_map(|(word, users)| {
        let chunk = &plan.chunks[*users.difference(conforming).next()?];
        let step = chunk.steps.iter().find(|step| step.word == *word)?;
        let message = message!(
            "chunk.step-wording",
            word = capitalised(word),
            chunks = plan.tags(users.difference(conforming).copied()),
            standard = capitalised(standard),
            others = plan.tags(conforming.iter().copied())
        );
        Some(Hit::new(*word, chunk.document.place(step.lines.first), message))
    });
    hits.collect()
}

fn capitalised(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

/// Each by its folded title, with the title as written. Files have a rule of their own.
fn sections(chunk: &Chunk) -> BTreeMap<String, String> {
    let is_decisions = |line| chunk.decision_sections.iter().any(|section| section.first == line);
    let headings = chunk.document.headings().iter().filter(|it| it.level == 2 && !is_decisions(it.line()));
    let titles = headings.filter(|heading| chunk::numbered(&heading.title).is_none()).map(|heading| {
        let title = words::plain(labels::heading_words(&heading.title));
        title.split([':', '(']).next().unwrap_or_default().trim().to_owned()
    });
    let steps = chunk.steps.first().map(|step| (String::new(), format!("{} N", capitalised(&step.word))));
    let titles = titles.filter(|title| !title.is_empty() && !labels::is_any(title, &["files"]));
    titles.map(|title| (words::fold(&title), title)).chain(steps).collect()
}

fn check_sections(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let sections: Vec<_> = plan.chunks.iter().map(sections).collect();
    let mut counts: BTreeMap<&str, (usize, &str)> = BTreeMap::new();
    sections.iter().flatten().for_each(|(key, title)| counts.entry(key).or_insert((0, title)).0 += 1);
    let usual = counts.into_iter().filter(|(_, (count, _))| count * 4 >= sections.len() * 3);
    let hits = usual.filter_map(|(key, (count, title))| {
        let lacking = || (0..sections.len()).filter(|&index| !sections[index].contains_key(key));
        let message = message!("chunk.section-missing", title = title, chunks = plan.tags(lacking()));
        Some(Hit::new(
            key,
            plan.chunks[lacking().next()?].start(),
            message.with("count", count).with("total", sections.len()),
        ))
    });
    hits.collect()
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    #[test]
    fn the_rarer_word_for_a_step_is_reported() {
        let expected = "03-route:7 WARNING \"Phase N\" is used in 03, and \"Step N\" in 01, 02";
        assert_eq!(hits(&WORDING, &[(3, "## Step", "## Phase")]), [expected]);
        assert!(hits(&WORDING, &[(3, "## Step 1", "## Phase 1: Red\n\n### STEP 1")]).is_empty());
    }

    #[test]
    fn a_section_is_usual_from_three_quarters_on() {
        let undo = |chunk| (chunk, "## Step 4", "## Rollback\n\n## Step 4");
        let fourth = [("04-mail.md", "# Task 4: Mail\n\n## Phase 1: Send\n")];
        let expected = "04-mail:1 INFO 3 of 4 chunks have a \"Rollback\" section; it is missing from 04";
        assert_eq!(hits_in(&SECTION, &extended(&[undo(1), undo(2), undo(3)], &fourth)), [expected]);
        assert!(hits_in(&SECTION, &extended(&[undo(1), undo(2)], &fourth)).is_empty());
    }
}
