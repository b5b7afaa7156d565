//! Findings that say more than "wrong": a question, a suggested text, or "delete this".

use super::writing;
use crate::{
    review::Severity,
    text::blocks::find_lines,
    tui::{
        action::{Action, PaneId},
        overlays::{Draft, Purpose},
        review::desk::{Beside, Desk, Done},
        shell::Shell,
    },
    workspace::{Error, NewFinding},
};

const REPLACE: &str = "Use the suggested text.";
const DELETE: &str = "Delete this.";

/// The action that starts a finding of this kind.
pub fn action_for(finding: &NewFinding) -> Action {
    match finding.suggestion {
        Some(_) => Action::Suggest,
        None if finding.is_question => Action::Question,
        None => Action::NewFinding,
    }
}

/// What was typed into a cancelled finding. A suggestion's text comes back only for a suggestion on the same
/// lines.
pub fn abandoned_texts(desk: &mut Desk, new: &NewFinding) -> Option<Vec<String>> {
    let fits = |draft: &mut Draft| match &draft.purpose {
        Purpose::Finding(old) if old.suggestion.is_some() => {
            let is_same_place = new.suggestion == old.suggestion || new.place.line() == old.place.line();
            new.suggestion.is_some() && is_same_place && draft.texts.first() != old.suggestion.as_ref()
        }
        _ => new.suggestion.is_none(),
    };
    desk.abandoned.take_if(fits).map(|draft| draft.texts)
}

fn lines_of(finding: &NewFinding) -> String {
    match finding.place.lines {
        lines if lines.count() > 1 => format!("lines {} to {}", lines.first, lines.last),
        lines => format!("line {}", lines.first),
    }
}

pub fn start_question(desk: &mut Desk, shell: &mut Shell) -> Done {
    let finding = NewFinding { is_question: true, severity: Severity::Info, ..writing::on_selection(desk)? };
    let title = format!("Question on {}", lines_of(&finding));
    let texts = abandoned_texts(desk, &finding).unwrap_or_default();
    shell.prompt(desk.draft(Purpose::Finding(finding.into()), title, texts));
    Ok(())
}

/// A finding on the selected lines of a document, with their text.
fn replacing(desk: &Desk) -> Result<(NewFinding, String), Error> {
    let (finding, context) = (writing::on_selection(desk)?, &desk.current()?.context);
    let is_document_beside = matches!(desk.panes.beside, Some(Beside::Document(_))) && desk.panes.sources.is_empty();
    let is_on_code = desk.focus == PaneId::Beside && !is_document_beside;
    if is_on_code || !context.topic.files().any(|file| *file == finding.place.path) {
        return Error::refused("A suggestion is for the document's own text; select its lines first.");
    }
    let selected = context.text(&finding.place);
    Ok((NewFinding { suggestion: Some(selected.clone()), ..finding }, selected))
}

pub fn start_suggestion(desk: &mut Desk, shell: &mut Shell) -> Done {
    let (finding, selected) = replacing(desk)?;
    let title = format!("Suggested text for {}", lines_of(&finding));
    let texts = abandoned_texts(desk, &finding).unwrap_or_else(|| vec![selected]);
    shell.prompt(desk.draft(Purpose::Finding(finding.into()), title, texts));
    Ok(())
}

/// While it is typed, the finding's `suggestion` has the lines as they stood. `texts` are the new ones, and why.
pub fn add_suggestion(desk: &mut Desk, mut finding: NewFinding, texts: &[String], shell: &mut Shell) -> Done {
    let [new, why] = [0, 1].map(|at| texts.get(at).map_or("", String::as_str));
    let (old, new) = (finding.suggestion.take().unwrap_or_default(), if new.trim().is_empty() { "" } else { new });
    if new == old {
        return Error::refused("The text is as it was; change it first, or cancel with Esc.");
    }
    // The document may have changed while the suggestion was being typed.
    let document = desk.current()?.document(&finding.place);
    let Some(lines) = document.and_then(|document| find_lines(&document, &old, finding.place.line())) else {
        return Error::refused("Those lines have changed meanwhile. Esc, and suggest again: your text comes back.");
    };
    (finding.place.lines, finding.suggestion) = (lines, Some(new.to_owned()));
    let usual = if new.is_empty() { DELETE } else { REPLACE };
    writing::add_finding(desk, finding, &[if why.trim().is_empty() { usual } else { why }.to_owned()], shell)
}

pub fn suggest_deleting(desk: &mut Desk, shell: &mut Shell) -> Done {
    let (finding, selected) = replacing(desk)?;
    if selected.trim().is_empty() {
        return Error::refused("That line is blank; select the text that should go.");
    }
    writing::add_finding(desk, NewFinding { suggestion: Some(String::new()), ..finding }, &[DELETE.into()], shell)
}
