//! What mends a naming finding: the rename across the chunks and, apart from it, a line in the conventions.

use std::collections::BTreeMap;

use super::{
    discover,
    read::{
        self, Plan,
        names::{self, Name, Names, Pattern},
    },
    renames::{self, Cause, Rename},
    rules::naming,
};
use crate::{
    engine::{Context, Repair},
    read::{labels, paths},
    review::Finding,
    text::{Language, LineKind, Message},
};

pub fn of(context: &Context, finding: &Finding) -> Vec<Repair> {
    let (plan, names) = (read::plan(context), names::used(context));
    let renames = renames::all(&plan, &names);
    let Some(rename) = renames.iter().find(|rename| naming::key(rename) == finding.key) else { return Vec::new() };
    let convention = (rename.cause != Cause::Convention).then(|| convention(context, &plan, rename.to)).flatten();
    across_chunks(context, &names, rename).into_iter().chain(convention).collect()
}

fn across_chunks(context: &Context, names: &Names, rename: &Rename) -> Option<Repair> {
    let new_names = rename.names.iter().map(|name| (name, name.renamed(rename.to)));
    let new_names: BTreeMap<&str, String> =
        new_names.filter(|(name, new)| !collides(names, name, new)).map(|(name, new)| (&*name.text, new)).collect();
    let changed = context.documents.iter().filter_map(|document| {
        let text = renamed(document.text(), &new_names);
        (text != document.text()).then(|| (document.path.clone(), text))
    });
    let files: Vec<_> = changed.collect();
    let (old, new) = match new_names.first_key_value()? {
        (old, new) if new_names.len() == 1 => ((*old).to_owned(), new.clone()),
        _ => (rename.from().to_string(), rename.to.to_string()),
    };
    let title = if files.len() == 1 { Message::new("chunk.rename-one") } else { Message::new("chunk.rename") };
    let title = title.with("old", old).with("new", new).with("count", files.len()).say(Language::En);
    (!files.is_empty()).then_some(Repair { title, files })
}

/// A chunk that defines both names would end up defining one twice.
fn collides(names: &Names, name: &Name, new: &str) -> bool {
    let definers =
        |name: &Name| -> Vec<usize> { name.uses.iter().filter(|it| it.is_definition).map(|it| it.chunk).collect() };
    let taken = names.0.binary_search_by(|other| other.text.as_str().cmp(new)).map(|index| definers(&names.0[index]));
    taken.is_ok_and(|taken| definers(name).iter().any(|chunk| taken.contains(chunk)))
}

/// Whole names only. A file or a module of that name stays, as it may exist already.
fn renamed(text: &str, new_names: &BTreeMap<&str, String>) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (at, word) in names::identifiers(text) {
        let Some(new) = new_names.get(word) else { continue };
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let ending = after.split(|c: char| !c.is_alphanumeric() && c != '.').next().unwrap_or_default();
        let is_path = before.ends_with('/') || after.starts_with('/') || paths::has_extension(ending);
        if !is_path && !after.starts_with(" import ") {
            result.extend([&text[copied..at], new]);
            copied = at + word.len();
        }
    }
    result + &text[copied..]
}

fn convention(context: &Context, plan: &Plan, pattern: Pattern) -> Option<Repair> {
    const HEADING: &str = "## Naming Conventions";
    let bullet = format!("- {}: `{pattern}`", pattern.family().title());
    let file = match &plan.conventions {
        Some(document) => {
            let mut lines: Vec<&str> = document.text().lines().collect();
            match document.headings().iter().find(|heading| labels::has_any(&heading.title, &["naming"])) {
                Some(heading) => {
                    let own = document.lines(document.passage_at(heading.line()));
                    let last = own.rev().find(|line| !matches!(line.kind, LineKind::Blank | LineKind::Rule))?;
                    let gap = (last.kind != LineKind::Text).then_some("");
                    lines.splice(last.number..last.number, gap.into_iter().chain([&*bullet]));
                }
                None => lines.extend(["", HEADING, "", &bullet]),
            }
            (document.path.clone(), lines.join("\n") + "\n")
        }
        None => {
            let path = discover::new_conventions(&context.main().path.folder());
            // One that is there and could not be read is not ours to replace.
            (!context.project.exists(&path)).then(|| (path, format!("# Conventions\n\n{HEADING}\n\n{bullet}\n")))?
        }
    };
    let title = message!("chunk.add-convention", pattern = pattern, path = &file.0).say(Language::En);
    Some(Repair { title, files: vec![file] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::chunks::rules::testing::*, review::FindingKey};

    fn repairs(context: &Context, rule: &str, subject: &str) -> Vec<Repair> {
        of(
            context,
            &Finding::from(crate::review::StoredFinding {
                key: FindingKey::of_rule(rule, subject),
                ..Default::default()
            }),
        )
    }

    #[test]
    fn a_rename_mends_its_finding_and_leaves_the_conventions_alone() {
        let context = edited(&[(2, "ensure_member", "assert_member"), (3, "ensure_member", "assert_member")]);
        let [repair] = &repairs(&context, "chunk-name-convention", "assert_*")[..] else { panic!() };
        assert_eq!(repair.title, "Rename assert_member to ensure_member in 2 files");
        assert_eq!(repair.files, [2, 3].map(|index| (FILES[index].into(), clean_text(index))));
    }

    #[test]
    fn the_conventions_change_in_a_repair_of_their_own() {
        let mut edits =
            vec![(3, "create_hold", "make_hold"), (CONVENTIONS, "- Factory methods: `create_[entity]`\n", "")];
        let [_, added] = &repairs(&edited(&edits), "chunk-name-synonym", "make_hold")[..] else { panic!() };
        let expected = clean_text(CONVENTIONS).replace("create_[entity]", "create_*");
        assert_eq!(added.files, [(FILES[CONVENTIONS].into(), expected)]);

        edits.push((CONVENTIONS, ALL, GONE));
        let [_, created] = &repairs(&edited(&edits), "chunk-name-synonym", "make_hold")[..] else { panic!() };
        assert_eq!(created.title, "Add create_* to docs/plans/00-conventions.md");
    }

    #[test]
    fn only_whole_names_change_and_no_path() {
        let new_names = BTreeMap::from([("make_hold", "create_hold".to_owned())]);
        let kept = "make_holds test_make_hold make_holdя src/make_hold make_hold.py from make_hold import";
        assert_eq!(renamed(&format!("{kept} make_hold"), &new_names), format!("{kept} create_hold"));
    }

    #[test]
    fn a_rename_never_merges_two_functions() {
        let context = edited(&[(1, "def create_hold(", "def make_hold(): pass\ndef create_hold(")]);
        assert_eq!(repairs(&context, "chunk-name-convention", "make_*"), []);
    }
}
