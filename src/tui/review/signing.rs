//! Signing a phase, or the whole stage.

use crossterm::event::KeyCode;
use ratatui::text::Span;

use super::{Done, ReviewScreen, count};
use crate::{
    engine::Check,
    review::{Finding, Review, Signing},
    tui::{
        action::{Action, Pane},
        overlays::{Choice, Dialog},
        panes::findings::RowId,
        shell::Shell,
        theme,
        widgets::pager::Paragraph,
    },
    workspace::Error,
};

impl ReviewScreen {
    /// Shows the first finding that stops this phase from being signed.
    fn refuse_if_blocked(&mut self, phase: usize, shell: &Shell) -> Done {
        let unit = self.unit()?;
        let phase_of = |finding: &&Finding| Review::phase_index(&unit.specs, finding);
        let blocking = unit.review.findings.iter().filter(|finding| finding.blocks() && phase_of(finding) <= phase);
        let Some(first) = blocking.min_by_key(phase_of) else { return Ok(()) };
        let (id, [accept, copy]) = (&first.id, [Action::Accept, Action::Copy].map(|action| shell.key(action)));
        let why = format!("{id} is CRITICAL and open: {accept} accepts it, or {copy} copies it for the author.");
        let row = RowId::Finding(first.key.clone());
        self.end_walk()?;
        let (unit, panes) = self.parts()?;
        (panes.findings.severity, panes.findings.verdict) = (None, None);
        panes.findings.select(&row, unit);
        self.focus_on(Pane::Findings)?;
        self.lead_from_findings().and(Error::refused(why))
    }

    pub(super) fn sign_phase(&mut self, shell: &mut Shell) -> Done {
        let phase = self.panes.findings.phase;
        self.refuse_if_blocked(phase, shell)?;
        self.sign(Some(phase), shell)
    }

    /// Lists the questions that have not been looked at first, since signing answers them.
    pub(super) fn ask_to_sign_stage(&mut self, shell: &mut Shell) -> Done {
        let first = self.unit()?.unsigned().next().map_or(usize::MAX, |(phase, _)| phase);
        self.refuse_if_blocked(first, shell)?;
        let unit = self.unit()?;
        let phases = unit.phases().iter().enumerate().take(unit.review.blocked_at(&unit.specs).unwrap_or(usize::MAX));
        let checks = phases.flat_map(|(at, phase)| phase.checks.iter().map(move |check| (at, check)));
        let unseen = checks.filter(|(at, check)| self.panes.findings.is_unseen(*at, check, unit));
        let ask = |(at, check): (usize, &'static Check)| {
            let phase = Span::styled(format!(" ({})", unit.specs[at].name), theme::MUTED);
            Paragraph::led(
                Span::styled("? ", theme::QUESTION),
                vec![check.question.as_ref().map_or(check.title, |it| it.ask).into(), phase],
            )
        };
        let mut told: Vec<Paragraph> = unseen.map(ask).collect();
        if !told.is_empty() {
            told.insert(
                0,
                Span::styled("Signing answers these too, and you have not looked at them:", theme::BOLD).into(),
            );
        }
        let undecided = unit.review.findings.iter().filter(|finding| finding.needs_decision()).count();
        if undecided > 0 && !unit.review.all_passed() {
            told.insert(
                0,
                Span::styled(format!("{} will stay open, with no verdict.", count(undecided, "finding")), theme::DOUBT)
                    .into(),
            );
        }
        if told.is_empty() {
            return self.sign(None, shell);
        }
        let dialog = Dialog::new(format!("Sign the {}?", unit.stage()), told);
        let dialog = dialog.answer(KeyCode::Enter, "sign", Choice::SignStage);
        shell.dialog(dialog.answer(KeyCode::Char('l'), "look first", Choice::Act(Action::NextDecision)));
        Ok(())
    }

    pub(super) fn sign(&mut self, only: Option<usize>, shell: &mut Shell) -> Done {
        let signed = self.session.sign(self.index, only)?;
        self.refresh_review()?;
        let unit = self.unit()?;
        let next = unit.specs.iter().position(|spec| !unit.review.has_passed(spec.name));
        let done = match only.and_then(|phase| unit.specs.get(phase)) {
            _ if !signed.is_empty() && next.is_none() => format!("Signed as {}.", self.reviewer),
            _ if !signed.is_empty() => format!("Signed {} as {}.", signed.join(", "), self.reviewer),
            Some(spec) if spec.signing == Signing::NotNeeded => {
                format!("{} is all rules, and passes by itself.", spec.name)
            }
            _ => String::new(),
        };
        let rest = match next {
            None => self.what_is_left(shell)?,
            Some(phase) if unit.review.blocked_at(&unit.specs) == Some(phase) => {
                format!("An open CRITICAL stops {}.", unit.specs[phase].name)
            }
            Some(phase) => format!("Next is {}.", unit.specs[phase].name),
        };
        shell.cheer(format!("{done} {rest}"));
        next.filter(|_| self.panes.walk.is_none()).map_or(Ok(()), |phase| self.show_phase(phase))
    }
}
