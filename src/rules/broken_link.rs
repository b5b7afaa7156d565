//! `[text](#anchor)` and `§3.2` that lead nowhere.

use std::sync::Arc;

use foldhash::HashSet;
use percent_encoding::percent_decode_str;

use super::gather::one_if_many;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    read::labels,
    review::{Severity, Stage},
    text::{Document, FilePath, Words, words},
};

pub static RULE: Rule = Rule { id: "broken-link", severity: Severity::Warning, check };

static POINTERS: Words = Words::named("section-pointers");
static OTHER_DOCUMENTS: Words = Words::named("other-documents");

fn check(context: &Context) -> Outcome {
    let mut hits = Vec::new();
    for document in &context.documents {
        if document.has_outside_fences("](#") {
            let mut broken = anchors(document);
            broken.retain(|hit| !is_text_for_another_file(context, hit));
            hits.extend(one_if_many(broken, "broken-link.many"));
        }
        // A plan's `§` points into its spec.
        let has_target = context.unit.stage != Stage::Plan || !context.documents_of(Stage::Spec).is_empty();
        if has_target && document.has_outside_fences("§") {
            hits.extend(one_if_many(sections(context, document), "broken-link.many-sections"));
        }
    }
    hits.into_iter().map(|hit| hit.critical_in_an_intent(context.unit.stage)).collect()
}

/// A task that writes Markdown quotes the links of that file.
fn is_text_for_another_file(context: &Context, hit: &Hit) -> bool {
    let model = context.model();
    let owner = model.tasks[..model.tasks.partition_point(|task| task.item.place.line() <= hit.place.line())].last();
    owner.is_some_and(|task| task.item.place.holds(&hit.place) && task.files.iter().any(|it| it.path.ends_with(".md")))
}

fn hit(document: &Document, line: usize, target: String) -> Hit {
    Hit::new(&target, document.place(line), message!("broken-link", target = &target)).quoting(target)
}

/// Sites differ in what they make of punctuation, so only letters and digits are compared.
fn slug(text: &str) -> String {
    words::fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

fn anchors(document: &Document) -> Vec<Hit> {
    let mut known: HashSet<String> = document.headings().iter().map(|heading| slug(&heading.title)).collect();
    for opener in ["id=\"", "name=\"", "{#"] {
        known.extend(
            document.body_text().split(opener).skip(1).filter_map(|rest| rest.split(['"', '}', '\n']).next()).map(slug),
        );
    }
    known.extend([String::new(), "top".into()]);
    let mut hits = Vec::new();
    for line in document.prose(document.body()).filter(|line| line.text.contains("](#")) {
        for anchor in
            words::without_code(line.text).split("](#").skip(1).filter_map(|rest| rest.split([')', ' ']).next())
        {
            let decoded = percent_decode_str(anchor).decode_utf8_lossy();
            // A repeated heading's anchor ends in `-1`.
            let repeated = decoded.rsplit_once('-').filter(|(_, count)| count.parse::<u8>().is_ok());
            if !repeated.is_some_and(|(first, _)| known.contains(&slug(first))) && known.insert(slug(&decoded)) {
                hits.push(hit(document, line.number, format!("#{decoded}")));
            }
        }
    }
    hits
}

/// What a `§` may mean: a heading's number, a numbered item under it or, where nothing is numbered, a position.
fn numbers(document: &Document) -> Vec<String> {
    let mut found = Vec::new();
    for heading in document.headings() {
        let second = || labels::numbered(heading.title.split_once(' ')?.1).0;
        let Some(number) = labels::numbered(&heading.title).0.or_else(second) else { continue };
        found.push(number.to_owned());
        for line in document.prose(document.passage_at(heading.line())).skip(1) {
            let own = labels::numbered(line.text.trim_start_matches(['-', ' '])).0;
            found.extend(own.into_iter().flat_map(|own| [own.to_owned(), format!("{number}.{own}")]));
        }
    }
    if document.headings().iter().all(|heading| labels::numbered(&heading.title).0.is_none()) {
        found.extend(
            (1..=document.headings().iter().filter(|heading| heading.level == 2).count()).map(|n| n.to_string()),
        );
    }
    found
}

/// `BGB`, `UStG`: a law is named after its paragraph.
fn is_a_statute(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ',', ')']);
    word.len() > 2 && word.ends_with(['G', 'B']) && word.bytes().filter(u8::is_ascii_uppercase).count() > 1
}

/// `LLD §4`,  `` `api.md` §2 ``, `RFC 9110 §3`, `§4 of the guide`.
fn is_about_another_document(before: &str, after: &str, is_plan: bool) -> bool {
    let mut earlier = before.rsplit([' ', '(']).map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty());
    let is_name = |word: &str| {
        word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_uppercase())
            || !is_plan && labels::starts_with_any(word, &OTHER_DOCUMENTS)
    };
    before.contains(".md")
        || earlier.by_ref().take(2).any(is_name)
        || after.starts_with(" of ")
        || after.starts_with(" in ")
        || after.split(' ').nth(1).is_some_and(is_a_statute)
}

fn sections(context: &Context, document: &Arc<Document>) -> Vec<Hit> {
    let is_plan = context.unit.stage == Stage::Plan;
    let specs = if is_plan { context.documents_of(Stage::Spec) } else { Vec::new() };

    let mut known: HashSet<String> = context.documents.iter().chain(&specs).flat_map(|it| numbers(it)).collect();
    let is_numbered = |it: &Arc<Document>| it.headings().iter().any(|it| labels::numbered(&it.title).0.is_some());
    let (mut hits, mut cites_others) = (Vec::new(), !context.documents.iter().chain(&specs).any(is_numbered));
    for line in document.prose(document.body()).filter(|line| line.text.contains('§')) {
        for (at, _) in words::without_code(line.text).match_indices('§').take(32) {
            let rest = line.text[at..].trim_start_matches(['§', ' ']);
            let number = rest[..rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len())]
                .trim_end_matches('.');
            if is_about_another_document(&line.text[..at], &rest[number.len()..], is_plan) {
                cites_others = true;
                break;
            }
            let is_lettered = || rest.get(..number.len() + 1).is_some_and(|longer| known.contains(longer));
            // Only a pointer such as "see", or a part of a section that is there, shows that this document is meant.
            let is_own = number.split_once('.').is_some_and(|(section, _)| known.contains(section))
                || line.text[..at].split_whitespace().next_back().is_some_and(|word| labels::has_any(word, &POINTERS));
            if is_own && !number.is_empty() && !is_lettered() && known.insert(number.to_owned()) {
                hits.push(hit(document, line.number, format!("§{number}")));
            }
        }
    }
    // A text that cites another document by its sections does not name it each time.
    if cites_others || are_a_neighbours(context, specs.first().unwrap_or(document), document, &hits) {
        Vec::new()
    } else {
        hits
    }
}

/// Whether another spec of the folder has all these sections. One number may match by chance, so it must be named too.
fn are_a_neighbours(context: &Context, spec: &Document, citing: &Document, hits: &[Hit]) -> bool {
    if hits.is_empty() {
        return false;
    }
    let is_named = |path: &FilePath| [spec, citing].iter().any(|it| it.text().contains(path.stem()));
    let has_all = |own: &HashSet<String>| hits.iter().all(|hit| own.contains(hit.subject.trim_start_matches('§')));
    let neighbours = numbers_in_folder(context, spec.path.folder());
    neighbours.iter().any(|(path, own)| has_all(own) && (hits.len() > 1 || is_named(path)))
}

fn numbers_in_folder(context: &Context, folder: FilePath) -> Arc<Vec<(FilePath, HashSet<String>)>> {
    context.project.memo().keyed(folder.clone(), || {
        let entries = context.project.list(&folder);
        let documents = entries.iter().filter(|it| it.path.is_markdown()).filter_map(|it| context.document(&it.path));
        documents.map(|document| (document.path.clone(), numbers(&document).into_iter().collect())).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::*};

    #[test]
    fn an_anchor_or_a_number_must_have_its_section() {
        let found = hits(&RULE, &spec("## 1. Limits\nSee [a](#quota) and §1.4.\n"));
        assert_eq!(found, ["2 WARNING #quota matches no section", "2 WARNING §1.4 matches no section"]);
        assert_eq!(hits(&RULE, &intent("[a](#b)")), ["1 CRITICAL #b matches no section"]);
    }

    #[test]
    fn a_bare_section_mark_may_be_another_documents() {
        assert_eq!(hits(&RULE, &spec("## 1. Limits\nSee §7.\n")).len(), 1);
        for text in ["## 1. Limits\nAs the rule (§7) demands.\n", "## 1. Limits\nSee §7.\nHANDBOOK.md §2 too.\n"] {
            assert_eq!(hits(&RULE, &spec(text)), [""; 0], "{text}");
        }
    }

    #[test]
    fn numbers_that_a_neighbouring_spec_has_are_its_own() {
        let found = |text: &str| {
            let own = ("docs/superpowers/specs/lid-design.md", &*format!("## 1. Limits\n{text}\n"));
            let other = ("docs/superpowers/specs/base-design.md", "## 6. Heat\n### 6.3 Coil\n## 8. Cord\n");
            hits(&RULE, &crate::formats::testing::context(Stage::Spec, &[own, other])).len()
        };
        assert_eq!([found("See §6.3, and see §8."), found("It extends base-design.\n\nSee §8.")], [0, 0]);
        assert_eq!([found("See §6.3, and see §9."), found("See §8.")], [2, 1]);
    }

    #[test]
    fn other_documents_and_encoded_anchors_are_fine() {
        assert!(
            hits(&RULE, &spec("## 1. Ёж & co\n[a](#1-%D1%91%D0%B6--co), §1, `[b](#c)`\nLLD §4, §5\n§ 14 UStG.\n"))
                .is_empty()
        );
        assert!(hits(&RULE, &plan_for("## 3. Limits\nx", "As §3 says.")).is_empty());
    }
}
