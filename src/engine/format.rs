//! What a format tells the rest of specwalk. Panes, reports and commands know nothing more about it.

use super::{Abilities, Check, Context, Outcome, Phase, Project, Rule, Topic, Unit, views};
use crate::{
    model::{Graph, Matrix, Model},
    review::{Finding, Stage},
    text::{Document, FilePath, Message},
};

pub trait Format: Sync {
    /// In kebab case: the `format` in JSON, and the folder under `.specwalk/`.
    fn name(&self) -> &'static str;

    /// Files or folders, from the project root, that show a folder to be the root of such a project.
    fn root_markers(&self) -> &'static [&'static str];

    /// More folders that it looks in, whose names are too common to mark a project.
    fn other_homes(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a file is one of the format's documents or is kept with them, so that changing it implements nothing.
    fn owns(&self, path: &FilePath) -> bool {
        self.root_markers().iter().any(|folder| path.below(folder).is_some())
    }

    fn abilities(&self) -> Abilities {
        Abilities::USUAL
    }

    /// Every topic of this format. It runs at most starts, so it should list folders and read few files.
    fn topics(&self, project: &dyn Project) -> Vec<Topic>;

    /// The topic that a file or folder belongs to. `stage` is the one that the call named.
    fn recognise(&self, project: &dyn Project, path: &FilePath, _stage: Option<Stage>) -> Option<Topic> {
        self.topics(project).into_iter().find(|topic| topic.has(path))
    }

    /// The folder that tells a topic from others of its name. It is stored with the topic's review.
    fn folder_of(&self, _project: &dyn Project, _topic: &Topic) -> Option<FilePath> {
        None
    }

    /// Adds the units that only reading the documents finds, such as a linked spec under another name.
    fn complete(&self, _project: &dyn Project, topic: Topic) -> Topic {
        topic
    }

    /// The files that a unit answers to, earliest stage first. For a result, those that its subject answers to.
    fn upstream(&self, _project: &dyn Project, topic: &Topic, unit: &Unit) -> Vec<(Stage, FilePath)> {
        let earlier = topic.units.iter().filter(|other| other.stage < unit.subject);
        earlier.flat_map(|other| other.files().map(|path| (other.stage, path.clone()))).collect()
    }

    /// The checklist of an intent, a spec or a plan; empty for a stage that the format does not have. Otherwise some
    /// phase has a question, so that only a signature opens a gate.
    fn checklist(&self, stage: Stage) -> &'static [Phase];

    /// [`Self::checklist`], or the result's.
    fn phases(&self, stage: Stage) -> &'static [Phase] {
        match stage.is_document() {
            true => self.checklist(stage),
            false => self.abilities().result.map_or(&[], |result| result.phases),
        }
    }

    /// Whether a spec is only a design, in a format that keeps the requirements in other files.
    fn is_only_a_design(&self, _context: &Context) -> bool {
        false
    }

    /// Never fails: what was not understood is for the rules to report. Callers use [`Context::model`].
    fn read(&self, context: &Context) -> Model;

    /// The most telling first.
    fn graphs(&self, context: &Context) -> Vec<Graph> {
        views::graphs(&context.model(), context.unit.subject)
    }

    /// The most telling first.
    fn matrices(&self, context: &Context) -> Vec<Matrix> {
        views::matrices(context)
    }

    /// A document of the unit, or upstream of it, without what only records progress; `None` if it has none of that.
    /// Reviews are hashed on it. Each line keeps its number.
    fn without_progress(&self, _context: &Context, _document: &Document) -> Option<Document> {
        None
    }

    /// What to show in place of a file that does not read well as it stands.
    fn page(&self, _context: &Context, _document: &Document) -> Option<Page> {
        None
    }

    /// The report that the format's own tools expect, if it has one.
    fn native(&self, _input: &NativeInput) -> Option<String> {
        None
    }

    /// What to tell a reviewer once the rounds of revision are used up.
    fn escalation(&self, _round: u32, _findings: &[Finding]) -> Option<Message> {
        None
    }

    /// Changes to the documents that would mend a finding. Each is shown as a diff and confirmed on its own.
    fn repairs(&self, _context: &Context, _finding: &Finding) -> Vec<Repair> {
        Vec::new()
    }
}

/// Lines of Markdown, each with the line of the file that it shows.
pub type Page = Vec<(usize, String)>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NativeStyle {
    Usual,
    /// The output's name ends in `.json`.
    Json,
}

pub struct NativeInput<'a> {
    pub context: &'a Context,
    /// All of them, whatever their verdict, and whoever raised them.
    pub findings: &'a [Finding],
    pub outcomes: &'a [(&'static Rule, Outcome)],
    /// The items whose question nobody has answered by signing its phase.
    pub unanswered: &'a [&'static Check],
    /// Counted from 1: the saved checks of changed documents since the last clean one, this check included.
    pub round: u32,
    pub style: NativeStyle,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repair {
    /// What confirming it does: "Rename assert_paid to ensure_paid in 2 chunks".
    pub title: String,
    /// Each file's whole new text. One that does not exist is created.
    pub files: Vec<(FilePath, String)>,
}
