//! Where a plan says which task serves which requirement: in the task, or in the closing self-review.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use crate::{
    model::{Citation, Item, ItemKind},
    read::{
        foreign,
        ids::{self, Id, Positions, Span, TaskMention},
        labels, tasks,
    },
    text::{Document, Heading, LineKind, Lines, Words, words},
};

static LABELS: Words = Words::named("citation-labels");
const CONNECTORS: &[&str] = &["→", "->", "=>", "|", "—", "–", ":", " by", " in", "✓", "✅"];

/// What a plan can cite: its spec's requirements or, without any, the intent's outcomes.
pub struct Targets<'a> {
    items: Vec<&'a Item>,
    by_id: Positions,
    families: HashSet<&'a str>,
    by_section: HashMap<&'a str, Lines>,
    headings: &'a [Heading],
    /// Few plans cite by title, so this waits until one does.
    by_title: OnceCell<HashMap<String, Lines>>,
    /// For each item, the one that it is nested in, as `R1.1` is in `R1`.
    parents: Vec<Option<usize>>,
}

impl<'a> Targets<'a> {
    pub fn new(all: &'a [Item], spec: Option<&'a Document>) -> Self {
        let has_requirements = all.iter().any(|item| item.kind == ItemKind::Requirement);
        let kind = if has_requirements { ItemKind::Requirement } else { ItemKind::Outcome };
        let items: Vec<&Item> = all.iter().filter(|item| item.kind == kind).collect();
        let own_id = |item: &'a Item| Id::at_start(&item.label).filter(|_| item.key == item.label || !has_requirements);
        let with_ids = || items.iter().enumerate().filter_map(|(at, item)| Some((at, own_id(item)?)));
        let headings = spec.map_or(&[][..], Document::headings);
        let mut parents: Vec<Option<usize>> = Vec::new();
        for (at, item) in items.iter().enumerate() {
            let mut enclosing = std::iter::successors(at.checked_sub(1), |&above| parents[above]);
            parents.push(enclosing.find(|&above| items[above].place.holds(&item.place)));
        }
        Self {
            parents,
            by_id: Positions::new(with_ids().map(|(at, id)| (at, id.canonical()))),
            families: with_ids().map(|(_, id)| id.family).collect(),
            by_section: headings
                .iter()
                .rev()
                .filter_map(|heading| Some((labels::numbered(&heading.title).0?, heading.lines)))
                .collect(),
            headings: if has_requirements { headings } else { &[] },
            by_title: OnceCell::new(),
            items,
        }
    }

    /// The keys that a text names by id or by `§`. An id of the spec's family that it lacks is given as written.
    pub fn named(&self, text: &str) -> Vec<String> {
        let mut keys = Vec::new();
        let is_ours = |(id, _): &(Id, ids::Span)| self.families.contains(id.family);
        let own = match !self.families.is_empty() && ids::scan(text).iter().any(is_ours) {
            true => foreign::without_ids(text, self.items.first().map_or("", |item| &item.place.path)),
            false => "".into(),
        };
        for (id, span) in ids::scan(&own).into_iter().filter(is_ours) {
            let range = self.by_id.find(&span);
            keys.extend((range.is_empty() && id.family.starts_with('R')).then(|| id.text.to_owned()));
            if let (Some(first), Some(last)) = (self.items[range.clone()].first(), self.items[range].last()) {
                keys.extend(self.within(Lines::new(first.place.line(), last.place.lines.last)));
            }
        }
        let sections = ids::sections(text).filter_map(|number| self.by_section.get(number));
        keys.extend(sections.flat_map(|&section| self.within(section)));
        keys
    }

    /// The keys of the items that start in these lines of the spec, and of those that the lines stand in.
    fn within(&self, lines: Lines) -> Vec<String> {
        let from = self.items.partition_point(|item| item.place.line() < lines.first);
        let to = self.items.partition_point(|item| item.place.line() <= lines.last);
        let enclosing = std::iter::successors(from.checked_sub(1), |&above| self.parents[above]);
        let enclosing = enclosing.filter(|&above| self.items[above].place.lines.contains(lines.first));
        enclosing.chain(from..to).map(|at| self.items[at].key.clone()).collect()
    }

    /// Of several with one name, the later in this order counts: an item before a heading, the first before others.
    fn titles(&self) -> HashMap<String, Lines> {
        let sections = self.headings.iter().rev().filter(|heading| heading.parent.is_some());
        let titled = sections.map(|heading| (&heading.title, heading.lines));
        let titled = titled.chain(self.items.iter().rev().map(|item| (&item.title, item.place.lines)));
        let names = titled.flat_map(|(title, lines)| [(short_name(title), lines), (name(title), lines)]);
        names.filter(|(name, _)| name.len() > 3).collect()
    }

    /// [`Self::named`], or else the one whose title the text is.
    fn described(&self, text: &str) -> Vec<String> {
        let mut keys = self.named(text);
        if keys.is_empty() && !text.is_empty() {
            let by_title = self.by_title.get_or_init(|| self.titles());
            let lines = by_title.get(&name(text)).or_else(|| by_title.get(&short_name(text)));
            keys.extend(lines.into_iter().flat_map(|&lines| self.within(lines)));
        }
        keys
    }
}

fn name(text: &str) -> String {
    let bare = labels::numbered(text.trim_matches(|c: char| !c.is_alphanumeric())).1;
    words::fold(&words::plain(bare))
}

/// `fix 2` of `Fix 2: the retry loop`.
fn short_name(text: &str) -> String {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    name(text.split(['(', ':', '—', '–', '|']).next().unwrap_or_default())
}

pub fn read(plan: &Document, tasks: &[&Item], targets: &Targets) -> Vec<Citation> {
    let mut citations = Vec::new();
    if targets.items.is_empty() {
        return citations;
    }
    let positions = Positions::new(tasks.iter().map(|task| task.label.clone()).enumerate());
    let mut list_label = labels::ListLabel::default();
    for line in plan.written(plan.body()) {
        let label_above = list_label.over(line);
        if !matches!(line.kind, LineKind::Heading | LineKind::Text | LineKind::Table | LineKind::Quote) {
            continue;
        }
        let mut cite = |rows: &[String], task: &Item| {
            let citation =
                |row: &String| Citation { row: row.clone(), column: task.key.clone(), place: plan.place(line.number) };
            citations.extend(rows.iter().map(citation));
        };
        let owner = tasks[..tasks.partition_point(|task| task.place.line() <= line.number)].last();
        if let Some(task) = owner.filter(|task| task.place.lines.contains(line.number)) {
            if line.number == task.place.line() || tasks::step(line).is_some() {
                cite(&targets.named(line.text), task);
            } else if labels::starts_with_any(line.lead(), &LABELS)
                && let Some((_, value)) = labels::labelled(line.text)
            {
                cite(&targets.described(value), task);
            } else if label_above.is_some_and(|label| labels::starts_with_any(label, &LABELS)) {
                cite(&targets.described(labels::lead(line.text)), task);
            }
            continue;
        }
        let mut from = 0;
        let mentions = ids::task_mentions(line.text);
        for mention in &mentions {
            let before = line.text[from..mention.at.start].trim_end_matches([' ', '*']);
            let subject = match labels::lead(before) {
                // A row that starts with its task.
                "|" | "" if from == 0 => &line.text[mention.at.end..],
                lead if CONNECTORS.iter().any(|end| lead.ends_with(end)) => last_clause(lead, from > 0),
                _ => "",
            };
            let rows = targets.described(subject);
            mention.spans.iter().flat_map(|span| positions.find(span)).for_each(|at| cite(&rows, tasks[at]));
            from = mention.at.end;
        }
        if let Some((subject, later)) = shared_subject(line.text, &mentions) {
            let rows = targets.described(subject);
            later.into_iter().flat_map(|span| positions.find(span)).for_each(|at| cite(&rows, tasks[at]));
        }
    }
    citations
}

/// After an earlier link on the same line, the next one's subject starts past that link's comment.
fn last_clause(text: &str, follows_a_link: bool) -> &str {
    let start = [" · ", "; ", ". "].iter().filter_map(|end| Some(text.find(end)? + end.len())).min();
    &text[start.filter(|_| follows_a_link).unwrap_or_default()..]
}

/// `R1 → Task 2 (parser), Task 5 (screen)`: with one subject on a line, every task after it serves it.
fn shared_subject<'a>(text: &'a str, mentions: &'a [TaskMention]) -> Option<(&'a str, Vec<&'a Span>)> {
    let (first, later) = mentions.split_first()?;
    let (subject, rest) = text.split_at(first.at.start);
    let is_link = CONNECTORS.iter().any(|end| subject.trim_end_matches([' ', '*']).ends_with(end));
    let is_listed = |mention: &&TaskMention| {
        let before = text[..mention.at.start].trim_end();
        before.ends_with([',', ';', '+']) || before.ends_with(" and")
    };
    (!later.is_empty() && is_link && !rest.contains('→') && !rest.contains("->"))
        .then(|| (labels::lead(subject), later.iter().filter(is_listed).flat_map(|it| &it.spans).collect()))
}

#[cfg(test)]
mod tests {
    use crate::{formats::testing::context, review::Stage};

    fn cited(spec: &str, plan: &str) -> String {
        let files = [("docs/superpowers/plans/a.md", plan), ("docs/superpowers/specs/a-design.md", spec)];
        let model = context(Stage::Plan, &files).model();
        let label =
            |key: &str| model.all().find(|item| item.key == key).map_or(format!("{key}?"), |it| it.label.clone());
        model.citations.iter().map(|it| format!("{}>{}", label(&it.row), it.column)).collect::<Vec<_>>().join(" ")
    }

    const WITH_IDS: &str = "# S\n## Requirements\n### R1. A\nx\n### R2. B\nx\n### R3. C\nx\n";

    #[test]
    fn a_task_cites_in_its_heading_and_under_a_label() {
        let plan = "## Task 1: A (R3)\nUnlike R1.\n## Task 2: B\n**Closes:** R-01–R-02, R9\n";
        assert_eq!(cited(WITH_IDS, plan), "R3>T1 R1>T2 R2>T2 R9?>T2");
        assert_eq!(cited(WITH_IDS, "## [x] Task 1: A\n_Requirements: R3_\n\n**Closes:**\n- R1\n"), "R3>T1 R1>T1");
    }

    #[test]
    fn a_requirement_and_those_nested_in_it_are_cited_together() {
        let spec = "# S\n## R1. A\n### R1.1 B\n### R1.2 C\n## R2. D\n### R2.1 E\n";
        assert_eq!(cited(spec, "## Task 1: A\nCovers: R1.2, R2\n"), "R1>T1 R1.2>T1 R2>T1 R2.1>T1");
    }

    #[test]
    fn the_self_review_cites_by_id_section_and_title() {
        let tasks = "## Task 1: A\n## Task 2: B\n## Self-review\n";
        let by_id = format!("{tasks}- R1 (a) → Task 2 (x), Task 1\n- R2 → Task 1 (depends on Task 2) · R3 → T2\n");
        assert_eq!(cited(WITH_IDS, &by_id), "R1>T2 R1>T1 R2>T1 R3>T2");
        let by_name = format!("{tasks}| Spec | Task |\n|---|---|\n| §1 | Task 1 |\n| `Due` dates | Tasks 1-2 |\n");
        assert_eq!(cited("# S\n## 1. Fines\nx\n## 2. Due dates\nx\n", &by_name), "§1>T1 §2>T1 §2>T2");
    }
}
