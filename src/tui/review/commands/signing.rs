//! Signing a phase, or the whole stage.

use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::text::Span;

use super::queue;
use crate::{
    engine::Check,
    review::{Finding, Review, Signing},
    text::words,
    tui::{
        action::{Action, PaneId},
        overlays::{Choice, Dialog},
        panes::findings::RowId,
        review::desk::{Desk, Done},
        shell::Shell,
        theme,
        widgets::{count, pager::Paragraph, said},
    },
    workspace::{Error, SectionChange},
};

/// Shows the first finding that stops this phase from being signed.
fn refuse_if_blocked(desk: &mut Desk, phase: usize, shell: &Shell) -> Done {
    let current = desk.current()?;
    let phase_of = |finding: &&Finding| Review::phase_index(&current.stored.specs, finding);
    let blocking = current.review.findings.iter().filter(|finding| finding.blocks() && phase_of(finding) <= phase);
    let Some(first) = blocking.min_by_key(phase_of) else { return Ok(()) };
    let (id, [accept, copy]) = (&first.id, [Action::Accept, Action::Copy].map(|action| shell.key(action)));
    let why = format!(
        "{id} is CRITICAL and open: {accept} says that the text is fine as is, and {copy} copies it for the author."
    );
    let row = RowId::Finding(first.key.clone());
    desk.end_walk()?;
    let (current, panes) = desk.parts()?;
    (panes.findings.severity, panes.findings.verdict) = (None, None);
    panes.findings.select(&row, current);
    desk.focus_on(PaneId::Findings)?;
    desk.lead_from_findings().and(Error::refused(why))
}

pub fn sign_phase(desk: &mut Desk, shell: &mut Shell) -> Done {
    let phase = desk.panes.findings.phase;
    refuse_if_blocked(desk, phase, shell)?;
    let is_last = desk.current()?.unsigned().map(|(at, _)| at).eq([phase]);
    let told = if is_last { unseen_changes(desk) } else { Vec::new() };
    confirm(desk, Some(phase), told, shell)
}

fn unseen_changes(desk: &Desk) -> Vec<Paragraph> {
    let line = |change: &Arc<SectionChange>| {
        Paragraph::led(Span::styled("↻ ", theme::DOUBT), vec![said(&words::plain(&change.title), theme::PLAIN)])
    };
    let mut told: Vec<Paragraph> = desk.panes.findings.news.unseen_sections().map(line).collect();
    if !told.is_empty() {
        told.insert(
            0,
            Span::styled("These sections have changed, and you have not looked at them:", theme::BOLD).into(),
        );
    }
    told
}

/// Lists the questions that have not been looked at first, since signing answers them.
pub fn ask_to_sign_stage(desk: &mut Desk, shell: &mut Shell) -> Done {
    let first = desk.current()?.unsigned().next().map_or(usize::MAX, |(phase, _)| phase);
    refuse_if_blocked(desk, first, shell)?;
    let current = desk.current()?;
    let unseen = unseen_questions(desk)?.into_iter();
    let ask = |(at, check): (usize, &'static Check)| {
        let phase = Span::styled(format!(" ({})", current.stored.specs[at].name), theme::MUTED);
        Paragraph::led(
            Span::styled("? ", theme::QUESTION),
            vec![check.question.as_ref().map_or(check.title, |it| it.ask).into(), phase],
        )
    };
    let mut told: Vec<Paragraph> = unseen.map(ask).collect();
    if !told.is_empty() {
        told.insert(0, Span::styled("Signing answers these too, and you have not looked at them:", theme::BOLD).into());
    }
    let undecided = current.review.findings.iter().filter(|finding| finding.needs_decision()).count();
    if undecided > 0 && !current.review.all_passed() {
        told.insert(
            0,
            Span::styled(format!("{} will stay open, with no verdict.", count(undecided, "finding")), theme::DOUBT)
                .into(),
        );
    }
    confirm(desk, None, [unseen_changes(desk), told].concat(), shell)
}

/// Signs at once if there is nothing to tell first.
fn confirm(desk: &mut Desk, phase: Option<usize>, told: Vec<Paragraph>, shell: &mut Shell) -> Done {
    if told.is_empty() {
        return sign(desk, phase, shell);
    }
    let dialog = Dialog::new(format!("Sign the {}?", desk.current()?.stage()), told);
    let dialog = dialog.answer(KeyCode::Enter, "sign", Choice::Sign(phase));
    shell.dialog(dialog.answer(KeyCode::Char('l'), "look first", Choice::LookFirst));
    Ok(())
}

/// Goes to what signing would pass over, a question with nothing to show included.
pub fn look_first(desk: &mut Desk, shell: &mut Shell) -> Done {
    desk.end_walk()?;
    let mut has_moved = queue::advance(desk)?;
    if !has_moved && let Some((_, check)) = unseen_questions(desk)?.first() {
        let (current, panes) = desk.parts()?;
        has_moved = panes.findings.select(&RowId::Check(check.id.to_owned()), current);
    }
    queue::show(desk, has_moved, shell)
}

/// Each with its phase, up to the first phase that is blocked.
fn unseen_questions(desk: &Desk) -> Result<Vec<(usize, &'static Check)>, Error> {
    let current = desk.current()?;
    let reachable = current.review.blocked_at(&current.stored.specs).unwrap_or(usize::MAX);
    let phases = current.stored.phases().iter().enumerate().take(reachable);
    let checks = phases.flat_map(|(at, phase)| phase.checks.iter().map(move |check| (at, check)));
    Ok(checks.filter(|(at, check)| desk.panes.findings.is_unseen(*at, check, current)).collect())
}

pub fn sign(desk: &mut Desk, only: Option<usize>, shell: &mut Shell) -> Done {
    let signed = desk.session.sign(desk.index, only)?;
    desk.refresh_review()?;
    let current = desk.current()?;
    let next = current.stored.specs.iter().position(|spec| !current.review.has_passed(spec.name));
    let done = match only.and_then(|phase| current.stored.specs.get(phase)) {
        _ if !signed.is_empty() && next.is_none() => format!("Signed as {}.", desk.reviewer),
        _ if !signed.is_empty() => format!("Signed {} as {}.", signed.join(", "), desk.reviewer),
        Some(spec) if spec.signing == Signing::NotNeeded => {
            format!("{} is all rules, and passes by itself.", spec.name)
        }
        _ => String::new(),
    };
    let rest = match next {
        None => queue::what_is_left(desk, shell)?,
        Some(phase) if current.review.blocked_at(&current.stored.specs) == Some(phase) => {
            format!("An open CRITICAL stops {}.", current.stored.specs[phase].name)
        }
        Some(phase) => format!("Next is {}.", current.stored.specs[phase].name),
    };
    shell.cheer(format!("{done} {rest}"));
    next.filter(|_| desk.panes.walk.is_none()).map_or(Ok(()), |phase| desk.show_phase(phase))
}
