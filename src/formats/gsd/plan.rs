//! One `NN-MM-PLAN.md`: its frontmatter and its tasks.

use std::sync::Arc;

use super::discover;
use crate::{
    engine::Context,
    formats::milestone::slice::{self, SlicePlan},
    read::progress,
    text::{Document, Lines, blocks},
};

/// A value of the frontmatter, with its line.
pub type Value = (String, usize);

pub struct Plan {
    /// `05-01`
    pub id: String,
    pub tagged: SlicePlan,
    pub wave: Option<u32>,
    pub needs: Vec<Value>,
    pub files: Vec<Value>,
    pub requirements: Vec<Value>,
    /// What has to be true once it is done.
    pub truths: Vec<Value>,
}

impl Plan {
    pub fn all(context: &Context) -> Arc<Vec<Self>> {
        context.cached(|context| context.documents.iter().cloned().map(Self::read).collect())
    }

    fn read(document: Arc<Document>) -> Self {
        let id = document.path.name().trim_end_matches("PLAN.md").trim_end_matches('-');
        let id = if id.is_empty() { "PLAN" } else { id };
        let mut tagged = SlicePlan::read(document.clone(), id);
        if tagged.tasks.is_empty() {
            // A test-driven plan has one feature in place of tasks.
            let features = tagged.source.tags("feature", &tagged.source.all()).into_iter();
            tagged.tasks = features.map(|tag| slice::read_task(&tagged.source, tag, id.to_owned())).collect();
        }
        Self {
            id: id.to_owned(),
            tagged,
            wave: values(&document, "wave").first().and_then(|(wave, _)| wave.parse().ok()),
            needs: values(&document, "depends_on"),
            files: values(&document, "files_modified"),
            requirements: [values(&document, "requirements"), values(&document, "requirements_addressed")].concat(),
            truths: values(&document, "truths"),
        }
    }

    pub fn document(&self) -> &Document {
        &self.tagged.source.document
    }

    /// The lines of the frontmatter under a key.
    pub fn block(&self, key: &str) -> Option<Lines> {
        block(self.document(), key)
    }
}

/// The phase and the plan that a name gives: `05-01`, `05-01-PLAN.md`, `05-name/01`, or `01` without its phase.
pub fn numbers(name: &str) -> Option<(Option<&str>, &str)> {
    let name = name.trim_end_matches(".md").trim_end_matches("-PLAN");
    let (start, last) = name.rsplit_once(['-', '/', ' ']).unwrap_or(("", name));
    Some((discover::number(start), discover::number(last)?))
}

fn frontmatter(document: &Document) -> Lines {
    Lines::new(2, document.body().first.saturating_sub(2))
}

fn block(document: &Document, key: &str) -> Option<Lines> {
    let mut lines = document.lines(frontmatter(document));
    let first =
        lines.find(|line| line.text.trim_start().strip_prefix(key).is_some_and(|rest| rest.starts_with(':')))?;
    let depth = blocks::indent(first.text);
    let is_inside = |text: &str| match blocks::indent(text).cmp(&depth) {
        std::cmp::Ordering::Equal => text.trim_start().starts_with(['-', ']']) || text.trim().is_empty(),
        order => order.is_gt() || text.trim().is_empty(),
    };
    Some(Lines::new(first.number, lines.take_while(|line| is_inside(line.text)).last().unwrap_or(first).number))
}

/// It goes by lines, since one regular expression in double quotes is enough to make a plan's YAML invalid.
fn values(document: &Document, key: &str) -> Vec<Value> {
    let Some(block) = block(document, key) else { return Vec::new() };
    let mut found = Vec::new();
    let inline = document.line(block.first).split_once(':').map_or("", |(_, value)| value).trim();
    for line in document.lines(block) {
        let text = if line.number == block.first { inline } else { line.text.trim() };
        let text = if text.ends_with(['"', '\'']) { text } else { text.split('#').next().unwrap_or_default().trim() };
        let entries: Vec<&str> = match text.strip_prefix("- ") {
            Some(entry) => vec![entry],
            None if line.number == block.first || inline.starts_with('[') => {
                let listed = text.strip_prefix('[').unwrap_or(text);
                listed.strip_suffix(']').unwrap_or(listed).split(',').collect()
            }
            None => Vec::new(),
        };
        let entries = entries.into_iter().map(|entry| entry.trim().trim_matches(['"', '\'']));
        found.extend(
            entries.filter(|it| !["", "null", "none", "~"].contains(it)).map(|it| (it.to_owned(), line.number)),
        );
    }
    found
}

pub fn without_progress(document: &Document) -> Option<Document> {
    let stated = ["status:", "completed:", "completed_at:"];
    let lines =
        document.lines(frontmatter(document)).filter(|line| stated.iter().any(|key| line.text.starts_with(key)));
    progress::with_lines(document, lines.map(|line| (line.number, String::new())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_in_any_style_and_from_invalid_yaml() {
        for yaml in [
            "a: [\"05-01\", 05-02] # why",
            "a:\n  - 05-01\n  - '05-02'",
            "a:\n- 05-01 # x\n- 05-02",
            "a: [\n 05-01,\n 05-02\n]",
        ] {
            let document = Document::new("a.md".into(), format!("---\n{yaml}\nb: \"\\.\"\n---\n"));
            let read: Vec<String> = values(&document, "a").into_iter().map(|(text, _)| text).collect();
            assert_eq!(read, ["05-01", "05-02"], "{yaml}");
        }
    }

    #[test]
    fn a_plan_goes_by_many_names() {
        for name in ["05-01", "5-1", "05-01-PLAN.md", "05-holds/01", "05-holds-01"] {
            assert_eq!(numbers(name), Some((Some("5"), "1")), "{name}");
        }
        assert_eq!([numbers("01"), numbers("plan-01"), numbers("setup")], [Some((None, "1")), Some((None, "1")), None]);
    }
}
