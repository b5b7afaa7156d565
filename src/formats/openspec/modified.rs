//! A MODIFIED requirement beside the one that it replaces. A delta repeats the whole requirement, so only a diff shows
//! what it changes.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::{change, deltas::Operation, grammar::Block, merge::Merge};
use crate::{
    engine::{Context, Evidence, Page},
    text::{Document, Language, Lines, Message, Place, markdown},
};

/// Past this a diff is made coarser, not slower.
const PATIENCE: Duration = Duration::from_millis(200);

struct Modified {
    name: String,
    now: Place,
    /// In the main spec.
    before: Place,
    /// The lines that differ, each with its sign, and the headings of the scenarios that they stand in.
    diff: Vec<(ChangeTag, String)>,
}

impl Modified {
    /// An archived change has been merged already, so the main spec no longer has what it replaced.
    fn all(context: &Context, delta: &Document) -> Vec<Self> {
        let Some(main) = change::main_spec(context, delta).filter(|_| !change::is_archived(context)) else {
            return Vec::new();
        };
        let merge = Merge::new(delta, Some(&main));
        let pairs = merge.delta.of(Operation::Modified).filter_map(|new| Some((merge.current.get(new.name)?, new)));
        pairs.map(|(old, new)| Self::of((&main, old), (delta, new))).collect()
    }

    fn of((main, old): (&Document, &Block), (delta, new): (&Document, &Block)) -> Self {
        let (before, now) = (filled_lines(main, old.lines), filled_lines(delta, new.lines));
        let (mut diff, mut heading) = (Vec::new(), None);
        for change in TextDiff::configure().timeout(PATIENCE).diff_slices(&before, &now).iter_all_changes() {
            let (tag, line) = (change.tag(), change.value().to_string());
            if line.starts_with('#') {
                heading = (tag == ChangeTag::Equal).then(|| (tag, line.clone()));
            }
            if tag != ChangeTag::Equal {
                diff.extend(heading.take().into_iter().chain([(tag, line)]));
            }
        }
        Self { name: new.name.to_owned(), now: delta.span(new.lines), before: main.span(old.lines), diff }
    }

    fn count(&self, wanted: ChangeTag) -> usize {
        self.diff.iter().filter(|(tag, _)| *tag == wanted).count()
    }

    fn summary(&self) -> String {
        let (removed, added) = (self.count(ChangeTag::Delete), self.count(ChangeTag::Insert));
        let message = match self.diff.is_empty() {
            true => Message::new("openspec.modified.same"),
            false => message!("openspec.modified", removed = removed, added = added),
        };
        message.with("place", &self.before).say(Language::En)
    }
}

/// What stands under a requirement's heading.
fn filled_lines(document: &Document, block: Lines) -> Vec<&str> {
    let lines = document.lines(Lines::new(block.first + 1, block.last)).map(|line| line.text.trim_end());
    lines.filter(|line| !line.is_empty() && *line != "---").collect()
}

/// The delta as it stands, with a diff under the heading of each MODIFIED requirement.
pub fn page(context: &Context, delta: &Document) -> Option<Page> {
    let is_delta = change::delta_specs(context).iter().any(|spec| spec.path == delta.path);
    let mut all = is_delta.then(|| Modified::all(context, delta))?.into_iter().peekable();
    all.peek()?;
    let mut page = Page::new();
    for line in delta.lines(delta.body()) {
        page.push((line.number, line.text.to_owned()));
        let Some(modified) = all.next_if(|it| it.now.line() == line.number) else { continue };
        page.push((line.number, format!("> {}", markdown::inline(&modified.summary()))));
        if !modified.diff.is_empty() {
            let lines: String = modified.diff.iter().map(|(tag, text)| format!("{tag} {text}\n")).collect();
            page.push((line.number, markdown::fenced("diff", &lines)));
        }
    }
    Some(page)
}

/// Those that drop most come first.
pub fn evidence(context: &Context) -> Vec<Evidence> {
    let mut all: Vec<Modified> =
        change::delta_specs(context).iter().flat_map(|it| Modified::all(context, it)).collect();
    all.sort_by_key(|modified| std::cmp::Reverse(modified.count(ChangeTag::Delete)));
    all.into_iter()
        .map(|it| Evidence::new(it.now.clone(), format!("{}: {}", it.name, it.summary())).beside(it.before))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::context, review::Stage};

    const DUE: &str =
        "### Requirement: Due\nIt SHALL fall due.\n#### Scenario: Late\n- 14 days\n#### Scenario: Lost\n- pay\n";

    fn changing(folder: &str) -> Context {
        let delta = format!("## MODIFIED Requirements\n{}", DUE.replace("14", "21"));
        let main = format!("## Requirements\n{DUE}");
        let path = format!("openspec/changes/{folder}/specs/loans/spec.md");
        context(Stage::Spec, &[(&path, &delta), ("openspec/specs/loans/spec.md", &main)])
    }

    #[test]
    fn the_changed_lines_stand_under_the_heading_with_their_scenario() {
        let context = changing("a");
        let page = page(&context, context.main()).unwrap();
        assert_eq!(page[3], (2, "```diff\n  #### Scenario: Late\n- - 14 days\n+ - 21 days\n```".to_owned()));
        assert_eq!(page[4], (3, "It SHALL fall due.".to_owned()));
        assert_eq!(evidence(&context)[0].beside.as_ref().unwrap().to_string(), "openspec/specs/loans/spec.md:2");
    }

    #[test]
    fn an_archived_change_has_nothing_to_be_compared_with() {
        let context = changing("archive/2026-01-05-a");
        assert_eq!(page(&context, context.main()), None);
    }
}
