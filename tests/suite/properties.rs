//! What holds for any note, any edits, any body and any frontmatter. The cases are the same on every run.

use crate::common::chain::*;
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use specwalk::for_tests::{Decision, Finding, LinkDecision, Node, Session, Severity, Verdict, encoding, yaml};

/// `PROPTEST_CASES` asks for more.
fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Any text, with plenty of what means something in YAML or Markdown.
fn text() -> impl Strategy<Value = String> {
    let marks = "\n|\n---\n|\r\n|\r|: | #|'|\"|\\|\t|  |- |[|]|{|}|,|&a|*a|!|%|>|no|null|~|12:30|1e5|0x1|2026-01-01|\u{85}|\u{2028}|\u{feff}|\u{a0}|\x1b|```|## Task 1: |word|слово|😀";
    let piece = prop_oneof![
        8 => select(marks.split('|').chain(["|"]).collect::<Vec<_>>()).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
        1 => select(vec!["[", "{\"", "- "]).prop_map(|mark| mark.repeat(70)),
    ];
    vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

/// Gives a verdict. It is refused exactly when it calls a finding fixed whose rule still fires.
fn decide(session: &mut Session, index: usize, finding: &Finding, decision: Decision) {
    let is_allowed = !(finding.fires && decision == Decision::Verdict(Verdict::Fixed));
    assert_eq!(session.decide(index, &[(finding.key.clone(), decision)]).is_ok(), is_allowed);
    let now = session.current(index).expect("the document").review.finding(&finding.key).map(|it| Decision::on(it));
    assert_eq!(now, Some(if is_allowed { decision } else { Decision::on(finding) }));
}

/// One of the things that a reviewer can do.
fn act(session: &mut Session, index: usize, (kind, which): (u8, Index)) {
    let unit = session.current(index).expect("the document");
    let (document, model) = (unit.context.main().clone(), unit.context.model());
    let findings = &unit.review.findings;
    match (kind, (!findings.is_empty()).then(|| which.get(findings).clone())) {
        (0..4, Some(finding)) => decide(session, index, &finding, Decision::Verdict(Verdict::ALL[usize::from(kind)])),
        (4, Some(finding)) => decide(session, index, &finding, Decision::AskForFix),
        (5, Some(finding)) => {
            let (keys, note) = ([finding.key.clone()], ["", "one", "two"][which.index(3)]);
            session.annotate(index, &keys, note).expect("a note");
        }
        (6, _) => drop(session.sign(index, None).expect("a signature")),
        // Phases pass in order, so a later one may be refused.
        (7, _) => drop(session.sign(index, Some(which.index(5)))),
        (8, _) => {
            let items: Vec<_> = model.all().collect();
            let decision = *which.get(&[None, Some(LinkDecision::Confirmed), Some(LinkDecision::Rejected)]);
            let cell = (items[which.index(items.len())], items[items.len() - 1]);
            session.link(index, &[cell], decision).expect("a link");
        }
        _ => {
            let line = which.index(document.body().count());
            raise(session, index, line, Severity::ALL[usize::from(kind) % 3], "Why?");
        }
    }
}

/// A value as people write it, to follow `key:` in a map that stands at the margin.
fn yaml_value() -> impl Strategy<Value = String> {
    const SCALARS: [&str; 26] = [
        "",
        " ~",
        " word",
        " two words # why",
        " 'it''s: #'",
        " \"a\\n\\\"b\"",
        " \"one\n  two\"",
        " one\n  two",
        "\n  below",
        " 012",
        " 1.10",
        " 2026-01-01",
        " да — нет",
        " a [b] {c}, d",
        " it's \"so\"",
        " http://a/b#c",
        " |\n  one\n\n  # two: [\n",
        " >-\n  folded\n  - text",
        " |+\n  kept\n",
        " []",
        " {}",
        " [a, 'b', {c: d}]",
        " { a: 1, b: [x] } # flow",
        " {\n  a: 1,\n  b: 2,\n  }",
        " !!str tagged",
        " *shared",
    ];
    select(&SCALARS[..]).prop_map(str::to_owned).prop_recursive(3, 12, 3, |inner| {
        let nested = |text: String, by: usize| text.replace('\n', &format!("\n{:by$}", ""));
        let item =
            prop_oneof![inner.clone(), yaml_entries(inner.clone()).prop_map(|it| format!(" {}", it.trim_start()))];
        prop_oneof![
            (yaml_entries(inner), 1..5usize).prop_map(move |(entries, by)| nested(entries, by)),
            (vec(item, 1..3), 0..3usize).prop_map(move |(items, by)| {
                nested(items.into_iter().map(|item| format!("\n-{}", nested(item, 2))).collect(), by)
            }),
        ]
    })
}

/// A map's entries, each after a line break.
fn yaml_entries(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let spelling = select(vec!["k@", "k@", "'k@'", "k @ ", "ключ@", "# note\nk@", "\nk@", "@.10"]);
    vec((spelling, value), 1..4).prop_map(|entries| {
        let entry =
            |(n, (key, value)): (usize, (&str, String))| format!("\n{}:{value}", key.replace('@', &n.to_string()));
        entries.into_iter().enumerate().map(entry).collect()
    })
}

/// Goes down as far as `path` leads, and there adds, removes or replaces something.
fn change(node: &mut Node, path: &[Index], new: Node) {
    match (node, path) {
        (Node::Map(entries), [only]) if entries.len() > 1 => drop(entries.remove(only.index(entries.len()))),
        (Node::Map(entries), [next, rest @ ..]) if !entries.is_empty() => {
            change(&mut next.get_mut(entries).1, rest, new)
        }
        (Node::List(items), [next, rest @ ..]) if !items.is_empty() => change(next.get_mut(items), rest, new),
        (map @ Node::Map(_), _) => *map.entry("added") = new,
        (Node::List(items), _) => items.push(new),
        (scalar, _) => *scalar = new,
    }
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn any_text_as_a_note_survives_a_save(first in text(), second in text()) {
        let project = labels();
        let (mut session, plan) = open(&project, PLAN, "first");
        let keys = [raise(&mut session, plan, 0, Severity::Info, &first)];
        for note in [&first, &second] {
            session.annotate(plan, &keys, note).unwrap();
            prop_assert_eq!(session.save().unwrap().problems, []);
            let finding = &stored(&project, PLAN)["review"]["findings"][0];
            prop_assert_eq!(finding["text"].as_str(), Some(&*first));
            prop_assert_eq!(finding["note"].as_str(), Some(&**note).filter(|note| !note.trim().is_empty()));
        }
    }

    #[test]
    fn any_edits_undo_to_the_first_state_and_are_saved_as_shown(
        path in select(vec![INTENT, PLAN]),
        is_signed: bool,
        actions in vec((0..12u8, any::<Index>()), 1..10),
    ) {
        let project = blocked();
        if is_signed {
            project.run(&["verdict", "accepted", "F-001", PLAN]).exits(0);
            project.run(&["sign", path]).exits(0);
        }
        let (mut session, index) = open(&project, path, "first");
        let shown = |session: &Session| session.current(index).unwrap().block_to_store("2026-01-01");
        let first = shown(&session);
        actions.into_iter().for_each(|action| act(&mut session, index, action));
        let last = shown(&session);
        while session.undo().is_some() {}
        prop_assert_eq!(shown(&session), first);
        while session.redo().is_some() {}
        prop_assert_eq!(&shown(&session), &last);
        session.record(index);
        prop_assert_eq!(session.save().unwrap().conflicts, []);
        let saved = &session.current(index).unwrap().stored.block;
        for key in ["phases", "findings", "links"] {
            prop_assert!(saved.get(key).says_the_same(last.get(key)), "{saved:?}\n{last:?}");
        }
    }

    #[test]
    fn saving_never_changes_a_body(head in select(vec!["", "---\na: 1\n---\n", "---\r\n---\r\n"]), body in text()) {
        let (project, body) = (labels(), format!("# Plan\n{}", body.replace('\0', "")));
        project.write(PLAN, format!("{head}{body}"));
        project.run(&["check", "--write", "--keep-going", PLAN]).says("Wrote");
        prop_assert!(project.read(PLAN).ends_with(&body));
        let (session, plan) = open(&project, PLAN, "first");
        let unit = session.current(plan).unwrap();
        prop_assert_eq!(unit.context.main().body_text(), encoding::decode(body.into()).unwrap().0);
        prop_assert_eq!(unit.stored.block.get("plan_hash").text(), Some(unit.stored.texts.body_hash()));
    }
}

proptest! {
    #![proptest_config(cases(1_000))]

    #[test]
    fn any_frontmatter_survives_a_patch(
        entries in yaml_entries(yaml_value()),
        changes in vec((vec(any::<Index>(), 0..5), text(), 0..3), 1..3),
    ) {
        let (above, below) = ("# top\nfirst:  &shared [ 1 ]", "\nlast:   'x' # stays\n");
        let text = format!("{above}{entries}{below}");
        let Ok(old) = yaml::read_map(&text, 1) else { return Ok(()) };
        let mut middle = Node::Map(old.entries()[1..old.entries().len() - 1].to_vec());
        for (path, word, depth) in changes {
            let wrap = |node, level| if level == 0 { Node::Map(vec![("id".into(), node)]) } else { Node::List(vec![node]) };
            change(&mut middle, &path, (0..depth).fold(Node::Text(word), wrap));
        }
        let ends = [&old.entries()[..1], &old.entries()[old.entries().len() - 1..]];
        let new = Node::Map([ends[0], middle.entries(), ends[1]].concat());
        let patched = yaml::patch(&text, &old, &new).unwrap_or_default();
        prop_assert!(yaml::read_map(&patched, 1).unwrap().says_the_same(&new), "{text}\n{new:?}");
        prop_assert!(patched.starts_with(above) && patched.contains(below), "{text}\n{patched}");
    }

    #[test]
    fn any_bytes_that_read_as_text_are_written_back_the_same(text in text(), charset in 0..3) {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        let bytes: Vec<u8> = match charset {
            0 => text.clone().into(),
            1 => units().flat_map(u16::to_le_bytes).collect(),
            _ => units().flat_map(u16::to_be_bytes).collect(),
        };
        if let Ok((plain, encoding)) = encoding::decode(bytes.clone()) {
            prop_assert_eq!(encoding.encode(&plain, &plain), bytes);
        }
    }
}
