//! Writing findings.

use super::commenting;
use crate::{
    review::{FindingKey, Severity},
    tui::{
        action::{Action, PaneId},
        overlays::Purpose,
        panes::findings::RowId,
        review::desk::{Beside, Desk, Done},
        shell::Shell,
    },
    workspace::{Error, NewFinding},
};

/// A finding on the selected lines, with nothing written in it yet.
pub fn on_selection(desk: &Desk) -> Result<NewFinding, Error> {
    let (current, findings) = (desk.current()?, &desk.panes.findings);
    let viewer = desk.focused_document();
    let Some(phase) = current.stored.specs.get(findings.phase) else {
        return Error::refused("This stage has no phase to write it in.");
    };
    let check = findings.check().filter(|_| desk.focus == PaneId::Findings || findings.current_evidence().is_some());
    Ok(NewFinding {
        key: FindingKey::of_person(),
        phase: phase.name.to_owned(),
        check: check.map(|check| check.id.to_owned()),
        severity: Severity::Warning,
        place: viewer.place(),
        quote: viewer.quote(),
        text: String::new(),
        fix: None,
        is_question: false,
        suggestion: None,
        source: None,
    })
}

pub fn start_finding(desk: &mut Desk, shell: &mut Shell) -> Done {
    let finding = on_selection(desk)?;
    let check = desk.panes.findings.check().filter(|_| finding.check.is_some());
    let item = check.map(|check| format!(": {}", check.title)).unwrap_or_default();
    let title = format!("New finding on line {}{item}", finding.place.line());
    // A finding belongs to the document, so one about code stands on its task and names the code's line.
    let code = match &desk.panes.beside {
        Some(Beside::Code(code)) if desk.focus == PaneId::Beside => code.hunk(),
        _ => None,
    };
    let opening = code.map(|(path, _, line)| format!("`{path}:{line}`: "));
    let texts = commenting::abandoned_texts(desk, &finding).unwrap_or_else(|| opening.into_iter().collect());
    shell.prompt(desk.draft(Purpose::Finding(finding.into()), title, texts));
    Ok(())
}

/// `texts` are its text and its fix. What the finding has as its text already is the code that it quotes, and goes last.
pub fn add_finding(desk: &mut Desk, mut finding: NewFinding, texts: &[String], shell: &mut Shell) -> Done {
    let mut texts = texts.iter().map(|text| text.trim().to_owned());
    (finding.text, finding.fix) =
        (texts.next().unwrap_or_default() + &finding.text, texts.next().filter(|fix| !fix.is_empty()));
    // The document may have changed while the finding was being typed.
    let current = desk.current()?;
    let has_moved = |quote: &&String| {
        !current
            .context
            .text(&finding.place)
            .lines()
            .next()
            .is_some_and(|line| line.contains(*quote) || quote.contains(line.trim()))
    };
    let moved = finding
        .quote
        .as_ref()
        .filter(has_moved)
        .filter(|_| finding.place.lines.count() == 1 && finding.suggestion.is_none());
    finding.place =
        moved.and_then(|quote| current.stored.sections.find_quote(&finding.place.path, quote)).unwrap_or(finding.place);
    let key = finding.key.clone();
    desk.session.raise(desk.index, vec![finding])?;
    desk.panes.artifact.clear_selection();
    desk.panes.listing_mut().map(|listing| listing.clear_selection());
    desk.refresh_review()?;
    let (current, panes) = desk.parts()?;
    if panes.findings.current_evidence().is_none() {
        panes.findings.select(&RowId::Finding(key.clone()), current);
    }
    shell.say(format!(
        "{} added; {} undoes.",
        current.review.finding(&key).map_or("", |it| &it.id),
        shell.key(Action::Undo)
    ));
    Ok(())
}
