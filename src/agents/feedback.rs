//! What is sent back to an author: the outcome, the comments, and how to answer them.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    Author,
    comment::{self, Comment, Kind},
};
use crate::{
    engine::Storage,
    review::Stage,
    store::root,
    text::{Document, FilePath, safe},
    workspace::{Error, PlannedWrite, Session},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Approved,
    ChangesWanted,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feedback {
    pub outcome: Outcome,
    pub reviewer: String,
    pub stage: Stage,
    /// `None` if the author sent only a text.
    pub path: Option<String>,
    /// In the order of the text.
    pub comments: Vec<Comment>,
    /// With `ID` and `TEXT` to fill in; one for each document that has comments.
    pub reply_commands: Vec<String>,
    /// The review is stored at the top of the document, where the author must leave it.
    is_in_frontmatter: bool,
    next_round: Option<String>,
}

/// What the feedback is drawn from.
pub struct Sources<'a> {
    pub session: &'a Session,
    /// The unit that was asked about, and then any others that the reviewer has worked on.
    pub units: &'a [usize],
    /// `None` if nobody asked, and the feedback is for the clipboard.
    pub author: Option<&'a Author>,
    /// What a save is about to write. Lines are counted as they will be after it.
    pub unsaved: &'a [PlannedWrite],
}

impl Sources<'_> {
    /// From the project's root if the author works there, and else the whole path.
    fn path_for_author(&self, path: &FilePath) -> Option<String> {
        let workspace = &self.session.workspace;
        match (workspace.outside_path(path), self.author) {
            (Some(_), _) => Some(workspace.agent_plan(&self.session.topic)?.file?.display().to_string()),
            (None, Some(author)) if author.folder != root::real(workspace.root()) => {
                Some(workspace.files.absolute(path).display().to_string())
            }
            (None, _) => Some(path.to_string()),
        }
    }

    fn comments_on(&self, index: usize, reviewer: &str) -> Result<Vec<Comment>, Error> {
        let current = self.session.current(index)?;
        let shifts: HashMap<&FilePath, isize> = self.unsaved.iter().map(|it| (&it.before.path, shift_by(it))).collect();
        let mut comments = Vec::new();
        for finding in current.review.findings.iter().filter(|it| comment::is_for_the_author(it, reviewer)) {
            let file = finding.file.as_ref().unwrap_or(&current.context.unit.path);
            let shift = shifts.get(file).copied().unwrap_or(0);
            comments.push(Comment::of(finding, current, self.path_for_author(file), shift));
        }
        comments.sort_by(|one, other| (&one.path, one.line).cmp(&(&other.path, other.line)));
        Ok(comments)
    }

    fn reply_command(&self, index: usize) -> String {
        let unit = &self.session.slots[index].unit;
        let path = self.path_for_author(&unit.path);
        let target = path.map_or_else(|| self.session.topic_id(), |path| safe::shell_word(&path).into_owned());
        let name = safe::shell_word(self.author.map_or("author", |author| &author.name));
        safe::visible(&format!("specwalk reply ID {} {target} --as {name} --text TEXT", unit.stage)).into_owned()
    }

    pub fn feedback(&self, outcome: Outcome) -> Result<Feedback, Error> {
        let (unit, reviewer) = (&self.session.slots[self.units[0]].unit, self.session.workspace.reviewer());
        let (mut comments, mut reply_commands) = (Vec::new(), Vec::new());
        for &index in self.units {
            let own = self.comments_on(index, &reviewer)?;
            reply_commands.extend((!own.is_empty()).then(|| self.reply_command(index)));
            comments.extend(own);
        }
        Ok(Feedback {
            outcome,
            reviewer,
            stage: unit.stage,
            path: self.path_for_author(&unit.path),
            comments,
            reply_commands,
            is_in_frontmatter: self.session.topic.format.abilities().storage == Storage::Frontmatter,
            next_round: self.author.map(|author| author.next_round.clone()),
        })
    }
}

/// How far a write moves a document's body.
fn shift_by(PlannedWrite { before, after }: &PlannedWrite) -> isize {
    Document::new(before.path.clone(), after.clone()).body().first as isize - before.body().first as isize
}

/// Agents count UTF-16 units.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

impl Feedback {
    /// Whether any comment waits for the author.
    pub fn asks_for_anything(&self) -> bool {
        self.comments.iter().any(|comment| comment.kind != Kind::Note)
    }

    pub fn markdown(&self) -> String {
        let comments = self.comments.iter().map(Comment::markdown);
        self.around(comments.collect())
    }

    /// At most `limit` long. Comments that do not fit are left out whole, and `keep` is given the full text, to store it
    /// and say where.
    pub fn markdown_within(&self, limit: usize, keep: impl FnOnce(&str) -> String) -> String {
        let whole = self.markdown();
        if length(&whole) <= limit {
            return whole;
        }
        let pointer = format!("Not all comments fit here. Read them all {} before you go on.\n", keep(&whole));
        let mut room = limit.saturating_sub(length(&self.around(vec![pointer.clone()])));
        let mut parts = Vec::new();
        for comment in self.comments.iter().map(Comment::markdown) {
            if let Some(left) = room.checked_sub(length(&comment) + 1) {
                room = left;
                parts.push(comment);
            }
        }
        parts.insert(0, pointer);
        safe::shorten(&self.around(parts), limit)
    }

    fn around(&self, comments: Vec<String>) -> String {
        [vec![self.opening()], comments, self.closing().into_iter().collect()].concat().join("\n")
    }

    fn opening(&self) -> String {
        let reviewer = safe::one_line(&self.reviewer);
        let document = match &self.path {
            Some(path) => format!("the {} {}", self.stage, safe::one_line(path)),
            None => format!("your {}", self.stage),
        };
        match self.outcome {
            Outcome::ChangesWanted => format!("# Changes wanted\n\n{reviewer} has reviewed {document}.\n"),
            Outcome::Approved if self.comments.is_empty() => {
                format!("# Approved\n\n{reviewer} has signed {document}.\n")
            }
            Outcome::Approved => format!(
                "# Approved, with notes\n\n{reviewer} has signed {document}. Keep these notes in mind as you go on. \
                 Do not edit the {} for them, as that would void the signature.\n",
                self.stage
            ),
        }
    }

    fn closing(&self) -> Option<String> {
        if self.outcome == Outcome::Approved {
            return None;
        }
        let mut steps = Vec::new();
        let mut edit = "Make the changes that are asked for.".to_owned();
        if self.comments.iter().any(|comment| comment.kind == Kind::Question) {
            edit += " A QUESTION wants an answer, and no change.";
        }
        if self.is_in_frontmatter {
            edit += " Leave the frontmatter as it is: it holds the review, and a reply moves the lines below it.";
        }
        steps.push(edit);
        let commands: String = self.reply_commands.iter().map(|command| format!("\n\n       {command}")).collect();
        steps.push(format!(
            "Reply to each comment with what you changed, your answer, or why you disagree. Only the reviewer closes one.{commands}\n"
        ));
        steps.extend(self.next_round.clone());
        let steps: String = (1..).zip(steps).map(|(number, step)| format!("{number}. {step}\n")).collect();
        Some(format!("## How to answer\n\n{}\n", steps.trim_end()))
    }
}
