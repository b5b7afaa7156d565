//! A spec in which no diagram was recognised.

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::diagrams::read,
    review::Severity,
    text::Message,
};

pub static RULE: Rule = Rule { id: "diagram-none", severity: Severity::Warning, check };

fn check(context: &Context) -> Outcome {
    let spec = read::spec(context);
    let is_empty =
        spec.c4.is_empty() && spec.graph.nodes.is_empty() && spec.classes.is_empty() && spec.sequences.is_empty();
    is_empty.then(|| Hit::new("", context.main().start(), Message::new("diagram.none"))).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    #[test]
    fn other_notations_are_not_diagrams_but_one_kind_is_enough() {
        assert_eq!(hits(&RULE, &[("```plantuml", "```text")]).len(), 1);
        assert!(hits(&RULE, &[("!include", "' include"), ("class ", "object ")]).is_empty());
    }
}
