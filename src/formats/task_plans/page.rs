//! Shows a task or a plan as a page of Markdown, field by field in the order of the file.

use crate::{
    engine::Page,
    text::{
        Document,
        json::{Json, Value},
        safe,
    },
};

const ID: [&str; 2] = ["id", "task_id"];
/// Fields that get a heading however short they are.
const PROSE: [&str; 6] = ["description", "action", "summary", "approach", "objective", "problem"];
/// Fields that can start the bullet of an object in a list.
const LEADING: [&str; 8] = ["path", "file", "template_id", "id", "decision", "name", "wave", "step"];
const SHORT: usize = 60;

/// `None` for a file that is not a JSON object, which is best mended as it stands.
pub fn of(document: &Document) -> Option<Page> {
    let json = document.path.has_extension("json").then(|| Json::of(document).ok())?.filter(Json::is_map)?;
    let mut page = Writer(Page::new());
    let name = if document.path.name() == "plan.json" { "Plan" } else { document.path.stem() };
    page.record(&json, name, 1);
    Some(page.0)
}

struct Writer(Page);

impl Writer {
    fn line(&mut self, json: &Json, text: String) {
        self.0.push((json.line(), text));
    }

    fn gap(&mut self) {
        if let Some(&(line, _)) = self.0.last().filter(|(_, text)| !text.is_empty()) {
            self.0.push((line, String::new()));
        }
    }

    fn heading(&mut self, json: &Json, level: usize, title: &str) {
        self.gap();
        self.line(json, format!("{} {}", "#".repeat(level.min(6)), safe::one_line(title)));
    }

    /// A plan or a task.
    fn record(&mut self, json: &Json, name: &str, level: usize) {
        let (id, title) = (json.first_of(&ID).text().unwrap_or(name), json.get("title").text().unwrap_or_default());
        self.heading(json, level, &format!("{id} {title}"));
        let mut in_facts = false;
        for (key, value) in json.entries().iter().filter(|(_, value)| !value.is_empty()) {
            if ID.contains(&&**key) || key == "title" {
                continue;
            }
            let fact = brief(value).filter(|_| !PROSE.contains(&&**key));
            if fact.is_some() && !in_facts {
                self.gap();
            }
            in_facts = fact.is_some();
            match fact {
                Some(fact) => self.line(value, format!("**{}:** {fact}", label(key))),
                None => self.section(key, value, level + 1),
            }
        }
    }

    fn section(&mut self, key: &str, json: &Json, level: usize) {
        if key == "tasks" && json.items().iter().all(Json::is_map) && !json.is_map() && json.text().is_none() {
            return json.items().iter().for_each(|task| self.record(task, "Task", level));
        }
        self.heading(json, level, &label(key));
        match json.text() {
            Some(text) if key == "markdown" => text.lines().for_each(|line| self.line(json, line.to_owned())),
            Some(text) if key == "code_skeleton" => self.code(json, text, ""),
            Some(text) => text.lines().for_each(|line| self.line(json, as_text(line))),
            None => self.members(json, 0, None),
        }
    }

    fn code(&mut self, json: &Json, text: &str, margin: &str) {
        let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        let lines = [&*format!("{fence}text")]
            .into_iter()
            .chain(text.lines())
            .chain([&*fence])
            .map(|line| format!("{margin}{line}"))
            .collect::<Vec<_>>();
        lines.into_iter().for_each(|line| self.line(json, line));
    }

    /// What a list or an object holds, as bullets. `shown` already stands in the bullet above.
    fn members(&mut self, json: &Json, depth: usize, shown: Option<&str>) {
        let margin = "  ".repeat(depth);
        for item in json.items().iter().filter(|item| !item.is_empty()) {
            let lead = LEADING.into_iter().find(|key| item.get(key).text().is_some());
            let lead =
                lead.or_else(|| item.entries().iter().find(|(_, it)| it.text().is_some()).map(|(key, _)| &**key));
            let text = match lead.and_then(|key| Some((key, item.get(key).text()?))) {
                Some((key @ ("wave" | "step"), number)) => format!("{} {}", label(key), safe::one_line(number)),
                Some((_, text)) => as_text(text),
                None => scalar(item).map(|text| as_text(&text)).unwrap_or_default(),
            };
            self.line(item, format!("{margin}- {text}"));
            self.members(item, depth + 1, lead);
        }
        for (key, value) in json.entries().iter().filter(|(key, value)| !value.is_empty() && Some(&**key) != shown) {
            let block = value.text().filter(|text| text.contains('\n'));
            let inline = brief(value).or_else(|| scalar(value)).filter(|_| block.is_none());
            self.line(value, format!("{margin}- **{}:** {}", label(key), inline.as_deref().unwrap_or_default()));
            match (block, inline) {
                (Some(text), _) => self.code(value, text, &format!("{margin}  ")),
                (None, None) => self.members(value, depth + 1, None),
                (None, Some(_)) => {}
            }
        }
    }
}

fn scalar(json: &Json) -> Option<String> {
    match json.value {
        Value::Truth(truth) => Some(if truth { "yes" } else { "no" }.to_owned()),
        _ => json.text().map(safe::one_line),
    }
}

/// A short value, or a list of ids, on one line.
fn brief(json: &Json) -> Option<String> {
    let is_word = |item: &Json| item.text().is_some_and(|text| !text.contains([' ', '/', '.']) && text.is_ascii());
    if !json.items().is_empty() && json.items().iter().all(is_word) {
        return Some(json.items().iter().filter_map(scalar).collect::<Vec<_>>().join(", "));
    }
    scalar(json).filter(|text| text.chars().count() <= SHORT)
}

/// `read_first` as `Read first`.
fn label(key: &str) -> String {
    let words = safe::one_line(&key.replace('_', " "));
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Keeps a line from opening a heading, a fence or a comment that would swallow the rest of the page.
fn as_text(line: &str) -> String {
    let line = safe::one_line(line);
    let opens_block = ["#", "```", "~~~", "<!--", "---", "==="].iter().any(|mark| line.starts_with(mark));
    if opens_block { format!("\\{line}") } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(text: &str) -> Option<Vec<String>> {
        let page = of(&Document::new("TASK-1.json".into(), text.into()))?;
        Some(page.iter().filter(|(_, text)| !text.is_empty()).map(|(line, text)| format!("{line} {text}")).collect())
    }

    #[test]
    fn a_task_reads_as_a_page_whose_lines_point_into_the_file() {
        let task = r##"{"id": "T-1", "title": "Store tags", "risks": [],
            "depends_on": ["T-0", "T-9"],
            "action": "# not a heading",
            "files": [{"path": "a.py",
                       "action": "create"}],
            "convergence": {"criteria": [
                "a.py exists"]}}"##;
        let expected = [
            "1 # T-1 Store tags",
            "2 **Depends on:** T-0, T-9",
            "3 ## Action",
            "3 \\# not a heading",
            "4 ## Files",
            "4 - a.py",
            "5   - **Action:** create",
            "6 ## Convergence",
            "6 - **Criteria:** ",
            "7   - a.py exists",
        ];
        assert_eq!(page(task).unwrap(), expected);
    }

    #[test]
    fn broken_json_is_shown_as_it_is() {
        assert_eq!(page("{\"id\": "), None);
    }
}
