//! Takes out of a document what only says how far the work is, so that carrying a plan out costs no review.
//!
//! Every function keeps each line at its number, and gives `None` if there is nothing to take out. A status that a
//! template starts at "pending" is put back to that, so an untouched plan hashes as its own text.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use super::{labels, task_runs::announces_tasks};
use crate::text::{Document, Lines, Words, blocks, json::Json, words};

static STATUS: Words = Words::named("progress-labels");

/// The document with some of its lines replaced.
pub fn with_lines(document: &Document, replaced: Vec<(usize, String)>) -> Option<Document> {
    if replaced.is_empty() {
        return None;
    }
    let mut lines: Vec<&str> = document.text().split('\n').collect();
    for (number, text) in &replaced {
        lines[number - 1] = text;
    }
    Some(Document::new(document.path.clone(), lines.join("\n")))
}

fn is_status(label: &str) -> bool {
    labels::is_any(&words::plain(label), &STATUS)
}

/// `**Status:** done`
pub fn is_status_line(line: &str) -> bool {
    line.starts_with("**") && labels::labelled(line).is_some_and(|(label, _)| is_status(label))
}

/// Resets the status column of each table of tasks, and a `**Status:**` line under the title.
pub fn from_markdown(document: &Document) -> Option<Document> {
    let mut replaced = Vec::new();
    for table in blocks::tables(document, document.body()) {
        let Some(column) = table.header.cells.iter().position(|cell| is_status(cell)) else { continue };
        if !lists_work(document, &table) {
            continue;
        }
        let (header, label) = (table.header.line, format!(" {} ", table.header.cells[column]));
        let rule = blocks::is_table_rule(document.line(header + 1)).then_some((header + 1, "--------"));
        let rows = table.rows.iter().map(|row| (row.line, " Pending "));
        for (number, cell) in [(header, &*label)].into_iter().chain(rule).chain(rows) {
            let mut line = document.line(number).to_owned();
            if let Some(range) = blocks::cell_ranges(&line).get(column) {
                line.replace_range(range.clone(), cell);
                replaced.push((number, line));
            }
        }
    }
    let opening = document.prose(document.passage_at(document.start().line()));
    let stated = opening.filter(|line| is_status_line(line.text));
    replaced.extend(stated.take(1).map(|line| (line.number, String::new())));
    with_lines(document, replaced)
}

/// In a table of routes, a status is part of what is to be built.
fn lists_work(document: &Document, table: &blocks::Table) -> bool {
    static WORK: Words = Words::named("work-columns");
    let names_work = table.header.cells.iter().any(|cell| labels::is_any(&words::plain(cell), &WORK));
    names_work || document.section_at(table.header.line).is_some_and(|it| announces_tasks(it) || is_status(&it.title))
}

/// Resets each `status:` among these lines of YAML.
pub fn from_yaml(document: &Document, lines: Lines) -> Option<Document> {
    static FIELD: LazyLock<Regex> = pattern!(r#"((?:^\s*(?:- )?|[{,] ?)status: *)["']?[A-Za-z][\w-]*["']?"#);
    let stated = document.lines(lines).filter(|line| line.text.contains("status:"));
    with_lines(document, stated.map(|it| (it.number, FIELD.replace_all(it.text, "${1}pending").into())).collect())
}

/// Removes these members from a JSON record, from its `meta`, and from the `tasks` in it.
pub fn from_json(document: &Document, keys: &[&str]) -> Option<Document> {
    static MEMBER: LazyLock<Regex> = pattern!(r#""(\w+)"\s*:\s*(?:"(?:[^"\\]|\\.)*"|[\w.+-]+)([ \t]*,[ \t]*)?"#);
    let text = document.text();
    let json = keys.iter().any(|key| text.contains(key)).then(|| Json::of(document).ok())??;
    let records = std::iter::once(&json).chain(json.get("tasks").items()).flat_map(|it| [it, it.get("meta")]);
    let members = records.flat_map(Json::entries).filter(|(key, _)| keys.contains(&&**key));
    let wanted: HashSet<(&str, usize)> = members.map(|(key, value)| (&**key, value.line())).collect();
    let (mut kept, mut from, mut line, mut counted) = (String::new(), 0, 1, 0);
    for member in MEMBER.captures_iter(text) {
        let whole = member.get_match();
        line += text[counted..whole.start()].matches('\n').count();
        counted = whole.start();
        if !wanted.contains(&(&member[1], line)) {
            continue;
        }
        kept.push_str(&text[from..whole.start()]);
        // The last member takes with it the comma that it gave to the one before.
        if member.get(2).is_none() && kept.trim_end().ends_with(',') {
            kept.remove(kept.trim_end().len() - 1);
            kept.truncate(kept.trim_end_matches(' ').len());
        }
        kept.extend(whole.as_str().matches('\n'));
        from = whole.end();
    }
    (from > 0).then(|| Document::new(document.path.clone(), kept + &text[from..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::hash;

    fn hashed(path: &str, text: &str, take_out: fn(&Document) -> Option<Document>) -> String {
        let document = Document::new(path.into(), text.into());
        let left = take_out(&document);
        let left = left.as_ref().unwrap_or(&document);
        assert_eq!(left.line_count(), document.line_count(), "{text}");
        hash::of_substance(left.text().lines())
    }

    fn json(text: &str) -> String {
        hashed("a.json", text, |document| from_json(document, &["status", "completed_at"]))
    }

    #[test]
    fn a_json_status_may_change_come_and_go() {
        let fresh = json("{\n  \"id\": 1,\n  \"meta\": {\"risk\": 2}\n}");
        for text in [
            "{\n  \"id\": 1,\n  \"status\": \"pending\",\n  \"meta\": {\"risk\": 2, \"status\": \"done\"}\n}",
            "{\n  \"id\": 1,\n  \"meta\": {\"risk\": 2},\n  \"status\": \"done\",\n  \"completed_at\": null\n}",
        ] {
            assert_eq!(json(text), fresh, "{text}");
        }
    }

    #[test]
    fn a_status_that_is_to_be_built_counts() {
        assert_ne!(json("{\"test\": {\"status\": 200}}"), json("{\"test\": {\"status\": 404}}"));
        let routes = |status| format!("## Routes\n| Route | Status |\n|---|---|\n| /a | {status} |\n");
        assert_ne!(hashed("a.md", &routes(200), from_markdown), hashed("a.md", &routes(404), from_markdown));
    }

    #[test]
    fn only_the_status_column_of_a_task_table_is_reset() {
        let table = |text| hashed("a.md", text, from_markdown);
        let fresh = table("# P\n| Task | Status |\n|---|---|\n| Lid | Pending |\n");
        assert_eq!(table("# P\n**Status:** done\n| Task | Status    |\n|---|-----|\n| Lid | ✅ (a1b2) |\n"), fresh);
        assert_ne!(table("# P\n| Task | Status |\n|---|---|\n| Spout | Pending |\n"), fresh);
    }

    #[test]
    fn a_yaml_status_is_reset_in_block_and_flow_style() {
        let yaml = |text| hashed("a.yaml", text, |document| from_yaml(document, document.body()));
        assert_eq!(
            yaml("status: done\ns: [{id: 1, status: 'in-progress'}]"),
            yaml("status: a\ns: [{id: 1, status: b}]")
        );
        assert_ne!(yaml("goal: show status: late"), yaml("goal: show status: due"));
    }
}
