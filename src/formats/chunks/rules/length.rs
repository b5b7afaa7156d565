//! Chunks that are much longer or shorter than the rest, or too long to take in at once.

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chunks::read::{self, Plan},
    review::Severity,
    text::Message,
};

pub static OUTLIER: Rule = Rule { id: "chunk-length-outlier", severity: Severity::Warning, check: check_outliers };
pub static LIMIT: Rule = Rule { id: "chunk-length-limit", severity: Severity::Info, check: check_limit };

const FEWEST_CHUNKS: usize = 3;
const LINE_LIMIT: usize = 200;
const LONG: f64 = 2.0;
const SHORT: f64 = 0.5;

fn lengths(plan: &Plan) -> (Vec<f64>, f64) {
    let lengths: Vec<f64> = plan.chunks.iter().map(|chunk| chunk.document.line_count() as f64).collect();
    let mean = lengths.iter().sum::<f64>() / lengths.len().max(1) as f64;
    (lengths, mean)
}

fn check_outliers(context: &Context) -> Outcome {
    let plan = read::plan(context);
    if plan.chunks.len() < FEWEST_CHUNKS {
        return Outcome::NotRun(Message::new("chunk.too-few"));
    }
    let (lengths, mean) = lengths(&plan);
    let deviation = (lengths.iter().map(|length| (length - mean).powi(2)).sum::<f64>() / lengths.len() as f64).sqrt();
    let hits = plan.chunks.iter().zip(&lengths).filter_map(|(chunk, &length)| {
        let (id, severity) = match () {
            () if length > LONG * mean => ("chunk.long", Severity::Warning),
            () if length < SHORT * mean => ("chunk.short", Severity::Info),
            () => return None,
        };
        // Rounded down, so that a short chunk never reads as half the mean.
        let message = message!(
            id,
            ratio = format!("{:.1}", (10.0 * length / mean).floor() / 10.0),
            lines = length,
            mean = mean.round(),
            deviation = deviation.round()
        );
        Some(Hit::new(format!("{} {id}", chunk.name()), chunk.start(), message).severity(severity))
    });
    hits.collect()
}

fn check_limit(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let (lengths, mean) = lengths(&plan);
    let over = || (0..lengths.len()).filter(|&index| (LINE_LIMIT as f64..=LONG * mean).contains(&lengths[index]));
    let message = message!("chunk.over-limit", limit = LINE_LIMIT, chunks = plan.tags(over()));
    over().next().map(|first| Hit::new("", plan.chunks[first].start(), message)).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    fn of_lengths(rule: &Rule, lengths: [usize; 3]) -> Vec<String> {
        let texts = lengths.map(|length| "text\n".repeat(length));
        hits(rule, &[(1, ALL, &texts[0]), (2, ALL, &texts[1]), (3, ALL, &texts[2])])
    }

    #[test]
    fn exactly_twice_or_half_the_mean_is_no_outlier() {
        assert!(of_lengths(&OUTLIER, [10, 10, 40]).is_empty());
        let hits = of_lengths(&OUTLIER, [8, 10, 42]);
        assert!(hits[0].starts_with("01-model:1 INFO 0.4x average"), "{hits:?}");
        assert_eq!(hits[1], "03-route:1 WARNING 2.1x average - consider splitting (42 lines; mean 20, deviation 16)");
        assert!(why_not_run(&OUTLIER, &[(3, ALL, GONE)]).contains("three"));
    }

    #[test]
    fn chunks_over_the_limit_are_one_finding() {
        assert_eq!(of_lengths(&LIMIT, [199, 200, 300]), ["02-guards:1 INFO 200 lines or more: 02, 03"]);
        assert!(of_lengths(&LIMIT, [199, 199, 199]).is_empty());
    }
}
