//! An intent that calls itself approved, and is not.

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    read::labels,
    review::Severity,
    text::Message,
};

pub static STATUS_GUARD: Rule = Rule { id: "approved-but-invalid", severity: Severity::Critical, check: status };

const LABELS: [&str; 2] = ["status", "статус"];

fn status(context: &Context) -> Outcome {
    let intent = context.main();
    let approves = |(label, value): (&str, &str)| {
        labels::is_any(label, &LABELS)
            && labels::starts_with_any(value.trim_start_matches(['*', '`']), &["approved", "утвержд"])
    };
    let line =
        intent.prose_led_by(intent.body(), &LABELS).find(|line| labels::labelled(line.text).is_some_and(approves));
    let hit = line.map(|line| {
        Hit::new("", intent.place(line.number), Message::new("approved-but-invalid")).quoting(line.text.trim())
    });
    hit.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::intent;

    #[test]
    fn only_an_approved_intent_is_guarded() {
        assert!(matches!(status(&intent("**Status:** approved")), Outcome::Ran(hits) if hits.len() == 1));
        assert!(status(&intent("**Status:** not approved")).hits().is_empty());
    }
}
