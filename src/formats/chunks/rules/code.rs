//! What a chunk has to spell out: code, assertions, files and expected output.

use super::{each_chunk, vague};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chunks::read::chunk::{Chunk, Step},
    read::labels,
    review::Severity,
    text::{Line, Lines, Message, Words, safe, words},
};

pub static NO_CODE: Rule = Rule { id: "chunk-no-code", severity: Severity::Warning, check: check_code };
pub static NO_ASSERTION: Rule =
    Rule { id: "chunk-test-no-assertion", severity: Severity::Warning, check: check_assertions };
pub static NO_FILES: Rule = Rule { id: "chunk-no-files", severity: Severity::Warning, check: check_files };
pub static NO_EXPECTED: Rule = Rule { id: "chunk-run-no-expected", severity: Severity::Warning, check: check_expected };

static WRITES: Words = Words::named("writing-verbs");
static TESTS: Words = Words::named("test-words");
static PROSE: Words = Words::named("prose-work");
static ASSERTIONS: Words = Words::named("assertions");

fn writing_steps(chunk: &Chunk) -> impl Iterator<Item = &Step> {
    chunk
        .steps
        .iter()
        .filter(|step| labels::after_word(&step.title, &WRITES).is_some() && !labels::has_any(&step.title, &PROSE))
}

fn step_hit(chunk: &Chunk, step: &Step, message: Message) -> Hit {
    let message = message.with("step", safe::shorten(&step.title, 60));
    Hit::new(format!("{} {}", chunk.name(), step.title), chunk.document.place(step.lines.first), message)
}

/// A fence that holds only comments and `...` leaves the code to be written.
fn has_code(chunk: &Chunk, step: &Step) -> bool {
    let is_filler = |text: &str| text.is_empty() || ["# ", "//", "...", "…"].iter().any(|mark| text.starts_with(mark));
    let mut lines = chunk.document.fences_in(step.lines).iter().flat_map(|fence| chunk.document.lines(fence.code));
    lines.any(|line| !is_filler(line.text.trim()))
}

fn check_code(context: &Context) -> Outcome {
    each_chunk(context, Message::new("chunk.most-no-code"), |chunk| {
        let document = &chunk.document;
        if document.fences().is_empty() {
            return vec![Hit::new(chunk.name(), chunk.start(), Message::new("chunk.no-code"))];
        }
        // A vague phrase is the same fault, and has its own finding.
        let is_vague = |step: &Step| document.prose(step.lines).any(|line| vague::phrase_in(chunk, line).is_some());
        // A phase has its code in its steps.
        let has_steps = |step: &Step| chunk.step_at(step.lines.last + 1).is_some_and(|next| next.word != step.word);
        let bare = writing_steps(chunk).filter(|it| !has_code(chunk, it) && !is_vague(it) && !has_steps(it));
        bare.map(|step| step_hit(chunk, step, Message::new("chunk.step-no-code"))).collect()
    })
}

fn check_assertions(context: &Context) -> Outcome {
    each_chunk(context, Message::new("chunk.most-no-assertion"), |chunk| {
        let asserts_nothing = |step: &&Step| {
            let code = chunk.code_in(step.lines).map(|fence| chunk.document.slice(fence.code).to_ascii_lowercase());
            let code: Vec<String> = code.collect();
            // A fence that calls nothing is the test's input or its expected output.
            code.iter().any(|code| code.contains('('))
                && !code.iter().any(|code| ASSERTIONS.iter().any(|word| code.contains(word)))
        };
        // "Write the code to pass the test" and "Write test helpers" write none.
        let writes_test = |step: &&Step| {
            let object = step.title.split(" to ").next().unwrap_or_default().split(" para ").next().unwrap_or_default();
            labels::has_any(object, &TESTS)
                && !labels::has_any(object, &["helper", "helpers", "fixture", "fixtures", "setup", "code"])
        };
        let steps = writing_steps(chunk).filter(writes_test).filter(asserts_nothing);
        steps.map(|step| step_hit(chunk, step, Message::new("chunk.no-assertion"))).collect()
    })
}

fn check_files(context: &Context) -> Outcome {
    each_chunk(context, Message::new("chunk.most-no-files"), |chunk| {
        let hit = || Hit::new(chunk.name(), chunk.start(), Message::new("chunk.no-files"));
        chunk.files().next().is_none().then(hit).into_iter().collect()
    })
}

fn check_expected(context: &Context) -> Outcome {
    each_chunk(context, Message::new("chunk.most-no-expected"), |chunk| {
        let document = &chunk.document;
        let (mut hits, mut read_to) = (Vec::new(), 0);
        for line in document.prose(document.body()) {
            let run = labels::labelled(line.text).filter(|(label, _)| labels::is_any(label, &["run", "ejecutar"]));
            let Some((_, command)) = run.filter(|_| line.number > read_to) else { continue };
            let last =
                chunk.step_at(line.number).map_or_else(|| document.passage_at(line.number), |step| step.lines).last;
            let tells = |text: &str| {
                labels::has_any(text, &["expected", "expect", "expects", "should", "esperado", "esperada"])
            };
            let is_left_blank = |line: &Line| {
                line.text.trim_end_matches(['*', '_', ' ']).ends_with(':')
                    && document.lines(Lines::new(line.number + 1, last)).all(|it| it.text.trim().is_empty())
            };
            let mut rest = document.lines(Lines::new(line.number, last));
            let told = rest.find(|line| tells(&words::without_code(line.text)) && !is_left_blank(line));
            read_to = told.map_or(last, |told| told.number);
            if told.is_none() && !command.contains("git commit") && !command.contains("git add") {
                let step = chunk.step_at(line.number).map_or("", |step| &step.title);
                let subject = format!("{} {step} {command}", chunk.name());
                hits.push(Hit::new(subject, document.place(line.number), Message::new("chunk.no-expected")));
            }
        }
        hits
    })
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    fn with(rule: &Rule, step: &str) -> Vec<String> {
        hits(rule, &[(3, "## Step 4", &format!("## Step 3b: {step}\n\n## Step 4"))])
    }

    #[test]
    fn a_writing_step_has_a_fence() {
        assert_eq!(
            with(&NO_CODE, "Implement the reply"),
            ["03-route:30 WARNING \"Implement the reply\" - the step has no code"]
        );
        for other in ["Read the reply", "Write the README", "Implement validation"] {
            assert!(with(&NO_CODE, other).is_empty(), "{other}");
        }
    }

    #[test]
    fn a_fault_of_most_chunks_is_one_finding() {
        let bare = |chunk| (chunk, ALL, "# A\n\n## Step 1: Write it\n\n## Step 2: Write more\n");
        assert_eq!(hits(&NO_CODE, &[bare(1), bare(2)]).len(), 2);
        let expected = "01-model:1 WARNING 3 of 3 chunks lack code where it is expected: 01, 02, 03";
        assert_eq!(hits(&NO_CODE, &[bare(1), bare(2), bare(3)]), [expected]);
    }

    #[test]
    fn a_test_asserts_something() {
        assert_eq!(hits(&NO_ASSERTION, &[(3, "    assert ", "    ")]).len(), 1);
        assert!(with(&NO_ASSERTION, "Write just enough to pass the test\n```python\nx = 1\n```").is_empty());
    }

    #[test]
    fn a_chunk_lists_its_files_in_any_language() {
        let listed = "- Create: `src/routes.py`\n- Test: `tests/test_routes.py`";
        assert_eq!(hits(&NO_FILES, &[(3, listed, "- the usual ones")]).len(), 1);
        assert!(hits(&NO_FILES, &[(3, listed, "* Crear: `src/routes.py`"), (3, "Files", "Archivos")]).is_empty());
    }

    #[test]
    fn an_expectation_belongs_to_its_own_step() {
        assert_eq!(with(&NO_EXPECTED, "Lint\n\nRun: `ruff check`").len(), 1);
        assert!(with(&NO_EXPECTED, "Lint\n\n**Run:** `ruff check`\nRun: `mypy`\n\n**Expected:** no output").is_empty());
    }

    #[test]
    fn a_fence_of_comments_and_a_blank_expectation_say_nothing() {
        assert_eq!(with(&NO_CODE, "Implement the reply\n```python\n# TODO\n...\n```").len(), 1);
        assert_eq!(with(&NO_EXPECTED, "Lint\n\nRun: `ruff check`\n**Expected:**").len(), 1);
        assert!(with(&NO_EXPECTED, "Lint\n\nRun: `ruff check`\nExpected:\n```\nAll clear\n```").is_empty());
    }

    #[test]
    fn sample_output_is_no_test() {
        assert!(with(&NO_ASSERTION, "Write the test of the receipt\n```\nHold 7, due on Monday\n```").is_empty());
    }
}
