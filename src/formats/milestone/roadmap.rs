//! What a milestone has to deliver: its success criteria and the requirements in its scope.

use foldhash::HashSet;

use super::discover::{self, Layout};
use crate::{
    engine::Context,
    model::{Item, ItemKind},
    read::{folders, identifiers, labels},
    text::{
        Document, Lines, Place, blocks,
        json::Json,
        safe, words,
        yaml::{self, Node},
    },
};

#[derive(Default)]
pub struct Goals {
    pub criteria: Vec<Item>,
    pub requirements: Vec<Item>,
    /// Where the milestone's goal is stated.
    pub goal: Option<Place>,
    /// The ids of the slices that the roadmap lists.
    pub slices: Vec<String>,
    /// Why `roadmap.yaml` cannot be read.
    pub damage: Option<(Place, String)>,
}

impl Goals {
    /// From `roadmap.yaml`, or else from the first of the files made from it that has any criteria.
    pub fn read(context: &Context, layout: &Layout) -> Self {
        let project = &*context.project;
        let shared = |name| context.document(&folders::file_named(project, &layout.home(), name)?);
        let own = |role| context.document(&discover::own_file(project, &layout.folder(), role)?);
        let mut goals = shared("roadmap.yaml").map(|document| from_yaml(&document, &layout.id)).unwrap_or_default();
        let copies: [&dyn Fn() -> Option<Self>; 3] = [
            &|| shared("ROADMAP.md").and_then(|document| from_section(&document, &layout.id)),
            &|| own("META.json").and_then(|document| from_json(&document)),
            &|| own("ROADMAP.md").map(|document| from_markdown(&document, document.body())),
        ];
        for copy in copies {
            if let Some(copy) = goals.criteria.is_empty().then(copy).flatten() {
                goals.criteria = copy.criteria;
                goals.requirements.extend(copy.requirements);
                goals.goal = goals.goal.or(copy.goal);
            }
        }
        let registers = ["REQUIREMENTS.md", "PROJECT.md"].into_iter().filter_map(shared);
        let register: Vec<Item> =
            registers.flat_map(|it| identifiers::defined(&it, it.body(), ItemKind::Requirement)).collect();
        let mut seen = HashSet::default();
        goals.requirements.retain(|item| seen.insert(item.key.clone()));
        for item in &mut goals.requirements {
            if let Some(defined) = register.iter().find(|defined| defined.key == item.key) {
                *item = defined.clone();
            }
        }
        goals
    }

    /// One without an id takes its position.
    fn add_criterion(&mut self, id: Option<&str>, text: &str, place: Place) {
        let leading = identifiers::leading(text).filter(|(id, _)| id.starts_with("SC-"));
        let (own, title) = leading.map_or_else(|| (None, words::plain(text)), |(id, title)| (Some(id), title));
        let id = id.or(own).map_or_else(|| format!("SC-{}", self.criteria.len() + 1), str::to_owned);
        self.criteria.push(Item::new(ItemKind::Criterion, id, safe::one_line(&title), place));
    }

    fn add_requirements(&mut self, text: &str, place: &Place) {
        self.requirements
            .extend(identifiers::mentioned(text).map(|id| Item::new(ItemKind::Requirement, id, "", place.clone())));
    }
}

fn from_yaml(document: &Document, id: &str) -> Goals {
    let mut goals = Goals::default();
    let roadmap = match yaml::read_map(document.slice(document.body()), 1) {
        Ok(roadmap) => roadmap,
        Err(error) => {
            let line = if let yaml::YamlError::Syntax { line, .. } = error { line } else { 1 };
            return Goals {
                damage: Some((document.place(line.min(document.line_count()).max(1)), error.to_string())),
                ..goals
            };
        }
    };
    let has_number =
        |node: &&Node| node.get("number").text().and_then(|it| it.parse().ok()) == discover::number(id, 'M', 3);
    let milestones = || roadmap.get("milestones").items().iter();
    let own = milestones().find(|node| node.get("id").text() == Some(id)).or_else(|| milestones().find(has_number));
    // In the first version of the schema, criteria belong to phases, and a phase may stand for a milestone.
    let parts: Vec<&Node> = match own {
        Some(own) => [own].into_iter().chain(own.get("phases").items()).collect(),
        None => milestones().flat_map(|node| node.get("phases").items()).filter(has_number).take(1).collect(),
    };
    // The YAML tree has no positions, so each value is looked for in the text, below its milestone's id.
    let find = |from: usize, text: &str| {
        let start = &text[..text.floor_char_boundary(24)];
        let start = start.split(['"', '\'', '\n']).next().unwrap_or(start);
        (from..=document.line_count()).find(|&line| document.line(line).contains(start)).unwrap_or(from)
    };
    let top = document
        .lines(document.body())
        .find(|line| line.text.contains("id") && words::find_word(line.text, id).is_some());
    let top = top.map_or(1, |line| line.number);
    let mut line = top;
    for part in parts {
        goals.goal = goals.goal.or(part.get("goal").text().map(|goal| document.place(find(top, goal))));
        goals.slices.extend(part.get("slices").items().iter().filter_map(|it| it.get("id").text()).map(str::to_owned));
        for text in part.get("requirements").items().iter().chain([part.get("requirements")]).filter_map(Node::text) {
            goals.add_requirements(text, &document.place(find(top, text)));
        }
        for criterion in part.get("success_criteria").items() {
            // A bare string with a colon in it reads as a map of one entry.
            let as_written =
                || criterion.entries().first().map(|(key, it)| format!("{key}: {}", it.text().unwrap_or_default()));
            let Some(text) = criterion.text().or(criterion.get("text").text()).map(str::to_owned).or_else(as_written)
            else {
                continue;
            };
            line = find(line, &text);
            goals.add_criterion(criterion.get("id").text(), &text, document.place(line));
        }
    }
    goals
}

fn from_json(document: &Document) -> Option<Goals> {
    let (json, mut goals) = (Json::of(document).ok()?, Goals::default());
    goals.goal = json.find("goal").map(|goal| document.span(goal.lines));
    json.get("requirements").texts().for_each(|(line, text)| goals.add_requirements(text, &document.place(line)));
    for criterion in json.get("success_criteria").items() {
        let text = criterion.text().or(criterion.get("text").text()).unwrap_or_default();
        goals.add_criterion(criterion.get("id").text(), text, document.span(criterion.lines));
    }
    Some(goals)
}

fn from_section(document: &Document, id: &str) -> Option<Goals> {
    let heading = document.headings().iter().find(|heading| words::find_word(&heading.title, id).is_some())?;
    Some(from_markdown(document, heading.content()))
}

pub fn from_markdown(document: &Document, lines: Lines) -> Goals {
    let mut goals = Goals::default();
    let mut list: Option<Lines> = None;
    for line in document.prose(lines) {
        let heading = document.headings_in(Lines::one(line.number)).first().map(|heading| (&*heading.title, ""));
        let labelled = line.text.starts_with("**").then(|| labels::labelled(line.text)).flatten();
        let Some((label, value)) = heading.or(labelled) else { continue };
        if let Some(list) = &mut list {
            list.last = list.last.min(line.number - 1);
        }
        // A remark may follow: "Success Criteria** (what must be true)".
        match words::fold(label).split(['*', '(']).next().unwrap_or_default().trim_end() {
            "goal" => goals.goal = Some(document.place(line.number)),
            "requirements" | "requirements covered" => goals.add_requirements(value, &document.place(line.number)),
            "success criteria" => list = list.or(Some(Lines::new(line.number + 1, lines.last))),
            _ => {}
        }
    }
    let items = list.map(|list| blocks::list_items(document, list)).unwrap_or_default();
    for item in items.iter().filter(|item| item.depth == 0 && !item.text.is_empty()) {
        goals.add_criterion(None, &item.text, document.span(item.extent));
    }
    if goals.criteria.is_empty() {
        goals.criteria = identifiers::defined(document, lines, ItemKind::Criterion);
        goals.criteria.retain(|item| item.key.starts_with("SC-"));
    }
    goals
}

#[cfg(test)]
mod tests {
    use super::super::{plan::Milestone, testing::*};
    use crate::formats::testing::Sample;

    fn goals(sample: Sample) -> Vec<String> {
        let milestone = Milestone::of(&sample.context());
        let all = milestone.goals.criteria.iter().chain(&milestone.goals.requirements);
        all.map(|item| format!("{}:{} {}", item.place.path.name(), item.place.line(), item.name())).collect()
    }

    #[test]
    fn criteria_have_their_lines_and_requirements_their_text() {
        let expected = [
            "roadmap.yaml:10 SC-1 A note keeps its tags",
            "roadmap.yaml:11 SC-2 Notes are listed by tag",
            "REQUIREMENTS.md:3 REQ-01 Notes can be organised",
        ];
        assert_eq!(goals(clean()), expected);
    }

    #[test]
    fn the_older_schema_and_the_generated_files_stand_in() {
        let phases = "milestones:\n  - id: v1\n    phases:\n      - {number: 1, success_criteria: [Old]}\n";
        assert_eq!(goals(clean().with(ROADMAP, phases)), ["roadmap.yaml:4 SC-1 Old"]);
        let generated =
            "### M001: Tags\n**Requirements**: R-9\n**Success Criteria**:\n  1. Made\n**Slices**:\n- S001 (done): x\n";
        let without = || clean().without(ROADMAP);
        assert_eq!(
            goals(without().with(".nubos-pilot/ROADMAP.md", generated)),
            ["ROADMAP.md:4 SC-1 Made", "ROADMAP.md:2 R-9"]
        );
        let meta = without().with(".nubos-pilot/milestones/M001/M001-META.json", r#"{"success_criteria": ["Meta"]}"#);
        assert_eq!(goals(meta), ["M001-META.json:1 SC-1 Meta"]);
    }
}
