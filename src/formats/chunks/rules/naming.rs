//! Guards, factories and validators that are named in more than one way.

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chunks::{
        read::{self, Plan, names},
        renames::{self, Cause, Rename},
    },
    review::{FindingKey, Severity},
    text::{Message, listing},
};

pub static CONVENTION: Rule = Rule {
    id: "chunk-name-convention",
    severity: Severity::Warning,
    check: |context| check(context, Cause::Convention),
};

pub static SYNONYM: Rule =
    Rule { id: "chunk-name-synonym", severity: Severity::Warning, check: |context| check(context, Cause::Synonym) };
pub static MIXED: Rule =
    Rule { id: "chunk-name-mixed", severity: Severity::Info, check: |context| check(context, Cause::Mixed) };

/// That of the finding that asks for this rename.
pub fn key(rename: &Rename) -> FindingKey {
    let rule = match rename.cause {
        Cause::Convention => &CONVENTION,
        Cause::Synonym => &SYNONYM,
        Cause::Mixed => &MIXED,
    };
    FindingKey::of_rule(rule.id, &rename.subject())
}

fn check(context: &Context, cause: Cause) -> Outcome {
    let (plan, names) = (read::plan(context), names::used(context));
    if cause == Cause::Convention && plan.conventions.is_none() {
        return Outcome::NotRun(Message::new("chunk.without-conventions"));
    }
    renames::all(&plan, &names).iter().filter(|rename| rename.cause == cause).filter_map(|it| hit(&plan, it)).collect()
}

fn hit(plan: &Plan, rename: &Rename) -> Option<Hit> {
    let listed = |names: &[&names::Name]| listing::as_code(names.iter().map(|name| &name.text));
    let uses = rename.names.iter().flat_map(|name| name.uses.iter().map(move |used| (name, used)));
    let (name, used) = uses.min_by_key(|(_, used)| (!used.is_definition, used.chunk, used.line))?;
    let message = match rename.cause {
        Cause::Convention => Message::new("chunk.name-convention"),
        Cause::Synonym => Message::new("chunk.name-synonym"),
        Cause::Mixed => Message::new("chunk.name-mixed"),
    };
    let message = message
        .with("names", listed(&rename.names))
        .with("chunks", plan.tags(renames::chunks_of(&rename.names)))
        .with("pattern", rename.to)
        .with("models", listed(&rename.models))
        .with("others", plan.tags(renames::chunks_of(&rename.models)));
    Some(Hit::new(rename.subject(), plan.chunks[used.chunk].document.place(used.line), message).quoting(&name.text))
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    const NO_CONVENTIONS: Edit = (CONVENTIONS, ALL, GONE);
    const RETURN: &str = "    return 201";

    #[test]
    fn the_conventions_outvote_the_chunks() {
        let expected = "02-guards:23 WARNING the conventions ask for `require_*`, not `ensure_member` (in 02, 03)";
        assert_eq!(hits(&CONVENTION, &[(CONVENTIONS, "ensure_[condition]", "require_[condition]")]), [expected]);
        assert_eq!(hits(&CONVENTION, &[(CONVENTIONS, "ensure_[condition]", "require_login()")]), [expected]);
        assert!(hits(&CONVENTION, &[(3, RETURN, "    mailer.assert_sent(build_opener())")]).is_empty());
        assert!(why_not_run(&CONVENTION, &[NO_CONVENTIONS]).contains("conventions"));
    }

    #[test]
    fn one_noun_under_two_patterns_is_reported_once() {
        let drift = (3, "ensure_member", "assertMember");
        let expected = "03-route:20 WARNING `assertMember` (in 03) is `ensure_member` (in 02) under another name";
        assert_eq!(hits(&SYNONYM, &[drift, NO_CONVENTIONS]), [expected]);
        assert!(hits(&MIXED, &[drift, NO_CONVENTIONS]).is_empty() && hits(&SYNONYM, &[drift]).is_empty());
    }

    #[test]
    fn a_librarys_call_and_a_deliberate_pair_are_no_synonyms() {
        let library = [(1, "create_hold", "make_task"), (3, RETURN, "    asyncio.create_task(mail())"), NO_CONVENTIONS];
        assert!(hits(&SYNONYM, &library).is_empty());
        let pair = (1, "def create_hold(", "def build_hold(): pass\ndef create_hold(");
        assert!(hits(&SYNONYM, &[pair, NO_CONVENTIONS]).is_empty());
    }

    #[test]
    fn other_nouns_count_only_where_they_are_defined() {
        for definition in [
            "def make_reply(a):",
            "const makeReply = (a) => 1",
            "func (s *S) makeReply() {",
            "makeReply(a): R {",
            "public Reply MakeReply(Hold a)",
        ] {
            assert_eq!(hits(&MIXED, &[(3, RETURN, definition), NO_CONVENTIONS]).len(), 1, "{definition}");
        }
        for other in [
            "make_reply(a)",
            "const newHolds = holds.map((it) => it)",
            "if (makeReply(a)) {",
            "private Reply reply = makeReply(a);",
            "async with make_reply(a) as reply:",
        ] {
            assert!(hits(&MIXED, &[(3, RETURN, other), NO_CONVENTIONS]).is_empty(), "{other}");
        }
    }
}
