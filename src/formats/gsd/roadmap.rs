//! What a phase has to deliver: its section of the roadmap, the requirements that it names, and its decisions.

use std::sync::Arc;

use super::discover::{self, MILESTONES, PLANNING};
use crate::{
    engine::Project,
    formats::milestone::{
        notes::Discussion,
        roadmap::{Goals, from_markdown},
    },
    model::{Item, ItemKind},
    read::{folders::file_named, identifiers, labels, progress},
    text::{Document, FilePath, Heading, Line, Lines},
};

const ROADMAP: &str = "ROADMAP.md";
const REQUIREMENTS: &str = "REQUIREMENTS.md";

#[derive(Default)]
pub struct Brief {
    pub goals: Goals,
    pub discussion: Discussion,
    /// Those that it was read from.
    pub files: Vec<FilePath>,
}

impl Brief {
    pub fn of(project: &dyn Project, folder: &FilePath) -> Arc<Self> {
        project.memo().keyed(folder.clone(), || Self::read(project, folder))
    }

    fn read(project: &dyn Project, folder: &FilePath) -> Self {
        let mut brief = Self::default();
        if let Some((roadmap, lines)) = find_section(project, folder) {
            brief.goals = from_markdown(&roadmap, lines);
            brief.files.push(roadmap.path.clone());
            brief.add_requirement_texts(project, &roadmap.path);
        }
        let entries = project.list(folder);
        let context = entries.iter().find(|entry| entry.path.ends_with("CONTEXT.md"));
        if let Some(entry) = context {
            brief.discussion = project.document(&entry.path).map(Discussion::read).unwrap_or_default();
            brief.files.push(entry.path.clone());
        }
        brief
    }

    /// A finished milestone has a register of its own, beside its roadmap.
    fn add_requirement_texts(&mut self, project: &dyn Project, roadmap: &FilePath) {
        let paths = [roadmap.replace(ROADMAP, REQUIREMENTS), format!("{PLANNING}/{REQUIREMENTS}")];
        let Some(register) = paths.iter().find_map(|path| project.document(path).ok()) else { return };
        let defined = identifiers::defined(&register, register.body(), ItemKind::Requirement);
        for item in &mut self.goals.requirements {
            if let Some(own) = defined.iter().find(|own| own.key == item.key) {
                *item = own.clone();
            }
        }
        if self.goals.requirements.iter().any(|item| item.place.path == register.path) {
            self.files.push(register.path.clone());
        }
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.goals.requirements.iter().chain(&self.goals.criteria).chain(&self.discussion.decisions)
    }
}

/// Numbers may start again with each milestone, so an archived phase goes by its own milestone's roadmap first. A
/// phase whose folder was left behind is in the newest archive that has it.
fn find_section(project: &dyn Project, folder: &FilePath) -> Option<(Arc<Document>, Lines)> {
    let number = discover::phase_number(folder)?;
    let own = folder.folder().strip_suffix("phases").map(|start| FilePath::from(format!("{start}{ROADMAP}")));
    let entries = project.list(MILESTONES);
    let archived = entries.iter().rev().map(|entry| entry.path.clone()).filter(|path| path.ends_with(ROADMAP));
    let candidates = own.into_iter().chain(file_named(project, PLANNING, ROADMAP)).chain(archived);
    candidates.filter_map(|path| project.document(&path).ok()).find_map(|roadmap| {
        let lines = described(&roadmap, section(&roadmap, number)?);
        Some((roadmap, lines))
    })
}

fn section<'a>(roadmap: &'a Document, number: &str) -> Option<&'a Heading> {
    roadmap.headings().iter().find(|heading| {
        let rest = labels::after_word(labels::heading_words(&heading.title), &["phase", "fase"]);
        rest.and_then(|rest| discover::number(rest.trim_start())) == Some(number)
    })
}

/// A section up to its list of plans, which comes last and is filled in as the work goes on.
fn described(roadmap: &Document, section: &Heading) -> Lines {
    let mut lines = roadmap.lines(section.content());
    let end = lines.find(|line| has_label(line, &["plans", "plan", "total plans"]) || line.text.starts_with("</"));
    let has_more = |end: &Line| roadmap.lines(Lines::new(end.number, section.lines.last)).any(|it| states_a_goal(&it));
    let last = end.filter(|end| !has_more(end)).map_or(section.lines.last, |end| end.number - 1);
    Lines::new(section.line() + 1, last)
}

fn has_label(line: &Line, names: &[&str]) -> bool {
    labels::labelled(line.text).is_some_and(|(label, _)| labels::is_any(label, names))
}

fn states_a_goal(line: &Line) -> bool {
    line.text.starts_with("**")
        && labels::starts_with_any(labels::lead(line.text), &["goal", "requirements", "success criteria"])
}

/// Of the files that all phases share, only this phase's part counts, and under the name that it has until its
/// milestone is archived.
pub fn without_progress(project: &dyn Project, folder: &FilePath, document: &Document) -> Option<Document> {
    let name = [ROADMAP, REQUIREMENTS].into_iter().find(|name| document.path.ends_with(name))?;
    let mut kept = vec![""; document.line_count()];
    let own: Vec<Lines> = if name == ROADMAP {
        let section = section(document, discover::phase_number(folder)?)?;
        kept[section.line() - 1] = "### Phase";
        vec![described(document, section)]
    } else {
        let named = &Brief::of(project, folder).goals.requirements;
        let defined = identifiers::defined(document, document.body(), ItemKind::Requirement).into_iter();
        defined.filter(|it| named.iter().any(|own| own.key == it.key)).map(|it| it.place.lines).collect()
    };
    for line in own.into_iter().flat_map(|lines| document.lines(lines)).filter(|line| !is_progress(line)) {
        kept[line.number - 1] = line.text;
    }
    Some(Document::new(name.into(), kept.join("\n") + "\n"))
}

fn is_progress(line: &Line) -> bool {
    progress::is_status_line(line.text)
        || has_label(line, &["plans", "plan", "total plans", "completed"])
        || line.text.contains("-PLAN.md")
        || line.text == "---"
}
