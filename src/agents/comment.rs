//! One finding as its author is sent it.

use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::{
    engine::Current,
    review::{Finding, Origin, Severity, Stage, Suggestion, Verdict},
    text::{blocks::find_lines, markdown::fenced, safe},
};

/// What the author is to do about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Change,
    Question,
    Suggestion,
    Deletion,
    /// The reviewer has closed it, and left a word on it.
    Note,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Said {
    pub by: String,
    pub at: String,
    pub text: String,
}

/// Its fields are those of `specwalk ask --format json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comment {
    pub id: String,
    pub kind: Kind,
    pub severity: Severity,
    pub stage: Stage,
    /// `None` if the author sent only a text.
    pub path: Option<String>,
    pub line: Option<usize>,
    pub end_line: Option<usize>,
    pub section: Option<String>,
    pub quote: Option<String>,
    pub text: String,
    pub fix: Option<String>,
    pub suggestion: Option<Suggestion>,
    pub diff: Option<String>,
    pub note: Option<String>,
    pub replies: Vec<Said>,
}

/// Whether a person raised it, asked for its fix, or wrote on it. What only a rule or a model has said is left out.
pub fn is_for_the_author(finding: &Finding, reviewer: &str) -> bool {
    let has_a_word = finding.note.is_some() || finding.replies.last().is_some_and(|reply| reply.by == reviewer);
    match finding.verdict {
        Verdict::Open => finding.fix_requested || finding.origin() == Origin::Person || has_a_word,
        Verdict::Accepted | Verdict::Wontfix => has_a_word,
        Verdict::Fixed => false,
    }
}

impl Comment {
    /// `shift` is the number of lines by which a save that is yet to come will move the text.
    pub fn of(finding: &Finding, current: &Current, path: Option<String>, shift: isize) -> Self {
        let place = finding.place.as_ref();
        let replaced =
            || find_lines(&*current.document(place?)?, &finding.suggestion.as_ref()?.replaces, place?.line());
        let lines = replaced().or(place.map(|place| place.lines));
        Self {
            id: finding.id.clone(),
            kind: kind_of(finding),
            severity: finding.severity,
            stage: current.stage(),
            path,
            line: lines.map(|lines| lines.first.saturating_add_signed(shift)),
            end_line: lines.map(|lines| lines.last.saturating_add_signed(shift)),
            section: finding.section.clone(),
            quote: finding.fragment.clone(),
            text: finding.text.clone(),
            fix: finding.fix.clone(),
            suggestion: finding.suggestion.clone(),
            diff: finding.suggestion.as_ref().map(diff_of),
            note: finding.note.clone(),
            replies: finding
                .replies
                .iter()
                .map(|reply| Said { by: reply.by.clone(), at: reply.at.clone(), text: reply.text.clone() })
                .collect(),
        }
    }

    fn place(&self) -> String {
        let lines = match self.line.zip(self.end_line) {
            Some((first, last)) if first < last => Some(format!("{first}-{last}")),
            lines => lines.map(|(first, _)| first.to_string()),
        };
        match (self.path.as_deref().map(safe::one_line), lines) {
            (Some(path), Some(lines)) => format!("at {path}:{lines}"),
            (None, Some(lines)) => format!("at line {lines}"),
            (Some(path), None) => format!("in {path}, on text that is gone"),
            (None, None) => "on text that is gone".into(),
        }
    }

    /// One item of a list. All that people wrote is indented under it, so none of it can pass for our own words.
    pub fn markdown(&self) -> String {
        let kind = match self.kind {
            Kind::Change => self.severity.name(),
            Kind::Question => "QUESTION",
            Kind::Suggestion => "SUGGESTED TEXT",
            Kind::Deletion => "DELETE",
            Kind::Note => "NOTE",
        };
        let mut parts = Vec::new();
        parts.extend(self.quote.iter().map(|quote| format!("> {}\n", safe::one_line(quote))));
        parts.push(self.text.clone());
        parts.extend(self.fix.iter().map(|fix| format!("Fix: {fix}")));
        parts.extend(self.diff.as_deref().map(|diff| fenced("diff", diff)));
        parts.extend(self.note.iter().map(|note| format!("Note: {note}")));
        parts.extend(self.replies.iter().map(|it| format!("- {} replied: {}", it.by, it.text.replace('\n', "\n  "))));
        let mut item = format!("- **{} {kind}** {}\n", safe::one_line(&self.id), self.place());
        for line in safe::visible(&parts.join("\n")).lines() {
            item.extend([if line.is_empty() { "" } else { "  " }, line, "\n"]);
        }
        item
    }
}

fn kind_of(finding: &Finding) -> Kind {
    match &finding.suggestion {
        _ if !finding.is_open() => Kind::Note,
        Some(suggestion) if suggestion.text.is_empty() => Kind::Deletion,
        Some(_) => Kind::Suggestion,
        None if finding.is_question => Kind::Question,
        None => Kind::Change,
    }
}

fn diff_of(Suggestion { replaces, text }: &Suggestion) -> String {
    let (old, new): (Vec<&str>, Vec<&str>) = (replaces.split('\n').collect(), text.lines().collect());
    let diff = TextDiff::configure().diff_slices(&old, &new);
    diff.iter_all_changes().map(|change| format!("{}{}\n", change.tag(), change.value())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggestion_is_a_diff_in_a_fence_that_its_own_fences_cannot_close() {
        let suggestion = Suggestion { replaces: "```sh\nmake\n```".into(), text: "```sh\nmake test\n```".into() };
        assert_eq!(fenced("diff", &diff_of(&suggestion)), "````diff\n ```sh\n-make\n+make test\n ```\n````");
        assert_eq!(diff_of(&Suggestion { replaces: "a\n".into(), text: String::new() }), "-a\n-\n");
    }
}
