//! Saving, its preview, repairs, and leaving the topic with an account of the sitting.

use std::collections::HashSet;

use crossterm::event::KeyCode;
use ratatui::text::Span;

use super::{Done, ReviewScreen, count};
use crate::{
    engine::{Repair, Unit},
    report::markdown,
    review::{Change, Conflict, Edit, Stage},
    tui::{
        action::Action,
        overlays::{Choice, Dialog, Leave, Unsaved},
        shell::{Effect, Request, Shell},
        theme,
        widgets::{
            diff::{self, Grain},
            pager::Paragraph,
            said,
        },
    },
    workspace::{Error, PlannedWrite, Slot},
};

fn as_diff(writes: &[PlannedWrite]) -> Vec<Paragraph> {
    let file = |write: &PlannedWrite| {
        let new = Span::styled(if write.before.text().is_empty() { " (new)" } else { "" }, theme::MUTED);
        let name = Paragraph::new(vec![said(&write.before.path, theme::heading(2)), new]);
        [vec![name], diff::paragraphs(write.before.text(), &write.after, Grain::Lines)].concat()
    };
    writes.iter().map(file).collect::<Vec<_>>().join(&Paragraph::default())
}

pub(super) fn restamp_advice(shell: &Shell) -> String {
    format!("Only checkboxes or spacing changed; {} opens the gate again.", shell.key(Action::Save))
}

pub(super) fn describe(conflict: &Conflict, stage: Stage, shell: &Shell) -> String {
    match conflict {
        Conflict::Verdict { .. } => {
            format!("Someone saved another verdict than yours; {} goes to it.", shell.key(Action::NextDecision))
        }
        Conflict::Lapsed if stage == Stage::Result => "The work changed after you signed it; look again.".into(),
        Conflict::Lapsed => format!("The text changed after you signed it; {} shows how.", shell.key(Action::Changes)),
        Conflict::Overtaken(what) => {
            format!("Someone decided otherwise on {what}, and theirs stands until you decide again.")
        }
    }
}

impl ReviewScreen {
    /// True if nothing is left unsaved.
    pub(super) fn save(&mut self, shell: &mut Shell) -> Result<bool, Error> {
        let touched = self.unsaved_units();
        self.session.record(self.index);
        let saved = self.session.save();
        self.settle_after_reload()?;
        let saved = saved.map_err(|error| Error::Refused(format!("Not saved, but your edits are kept. {error}")))?;
        self.touched.extend(touched.into_iter().filter(|_| !saved.written.is_empty()));
        if let Some(problem) = saved.problems.first() {
            let outcome = if self.session.work.steps().is_empty() {
                "The review is saved, but not"
            } else {
                "Not saved, but your edits are kept."
            };
            return Error::refused(format!("{outcome} {problem}"));
        }
        let gate = if self.unit()?.gate.is_ok() { " The gate is open." } else { "" };
        let mut told = vec![match saved.written.len() {
            0 => format!("Nothing has changed, so nothing was written.{gate}"),
            files => format!("Saved {}.{gate}", count(files, "file")),
        }];
        told.extend(saved.notes.iter().map(|note| note.say(self.language()) + "."));
        let mut warnings: Vec<String> =
            saved.conflicts.iter().map(|conflict| describe(conflict, self.panes.unit.stage, shell)).collect();
        warnings.dedup();
        if warnings.is_empty() {
            shell.cheer(told.join(" "));
            return Ok(true);
        }
        shell.warn([told, warnings].concat().join(" "));
        let (unit, panes) = self.parts()?;
        panes.findings.start(unit);
        self.lead_from_findings().map(|()| false)
    }

    pub(super) fn preview(&mut self, shell: &mut Shell) -> Done {
        match &self.session.preview(self.index)?[..] {
            [] => shell.say("A save would change nothing."),
            writes => {
                let mut paragraphs = as_diff(writes);
                if self.session.workspace.config.report {
                    paragraphs.push(Span::styled("\nThe HTML report is brought up to date too.", theme::MUTED).into());
                }
                let dialog = Dialog::new("What a save would write", paragraphs).wide();
                shell.dialog(dialog.answer(KeyCode::Enter, "save", Choice::Act(Action::Save)));
            }
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, shell: &mut Shell) -> Done {
        let unit = self.unit()?;
        let open = unit.review.findings.iter().filter(|finding| finding.is_open()).count();
        if open == 0 {
            return Error::refused("No finding is open, so there is nothing to copy.");
        }
        let text = format!("{}\n{}", markdown::heading(unit, self.language()), markdown::open_findings(unit));
        shell.effect = Some(Effect::Terminal(Request::Copy(text)));
        shell.cheer(format!("Copied {} as Markdown.", count(open, "open finding")));
        Ok(())
    }

    pub(super) fn start_repair(&mut self, shell: &mut Shell) -> Done {
        let unit = self.unit()?;
        let finding = self.panes.findings.findings(unit).into_iter().next();
        let repairs =
            finding.map(|finding| unit.context.topic.format.repairs(&unit.context, finding)).unwrap_or_default();
        if repairs.is_empty() {
            return Error::refused(format!(
                "specwalk cannot mend this by itself; {} opens the editor there.",
                shell.key(Action::Editor)
            ));
        }
        self.go_on_repairing(None, repairs, shell)
    }

    /// Applies the repair that was confirmed, and shows the next.
    pub(super) fn go_on_repairing(
        &mut self,
        confirmed: Option<Repair>,
        mut rest: Vec<Repair>,
        shell: &mut Shell,
    ) -> Done {
        if let Some(repair) = confirmed {
            let done = self.session.repair(&repair);
            self.settle_after_reload().and(done)?;
            shell.cheer(format!("Done: {}.", repair.title));
        }
        if !rest.is_empty() {
            let next = rest.remove(0);
            let dialog = Dialog::new(format!("{}?", next.title), as_diff(&self.session.repair_writes(&next)?)).wide();
            let dialog = dialog.answer(KeyCode::Enter, "change the files", Choice::Repair(Some(next), rest.clone()));
            shell.dialog(dialog.answer(KeyCode::Char('n'), "not this", Choice::Repair(None, rest)));
        }
        Ok(())
    }

    pub(super) fn ask_to_leave(&mut self, leave: Leave, shell: &mut Shell) {
        let unsaved = self.session.work.steps().len();
        if unsaved == 0 {
            shell.effect = Some(Effect::Leave(leave));
            return;
        }
        let told = "Edits that are kept for later come back when you open this topic again.";
        let mut dialog = Dialog::new(count(unsaved, "unsaved edit"), vec![Span::raw(told).into()]);
        for (key, label, unsaved) in [
            ('s', "save", Unsaved::Save),
            ('k', "keep for later", Unsaved::KeepForLater),
            ('d', "discard", Unsaved::Discard),
        ] {
            dialog = dialog.answer(KeyCode::Char(key), label, Choice::Leave(leave, unsaved));
        }
        shell.dialog(dialog);
    }

    pub(super) fn leave(&mut self, leave: Leave, unsaved: Unsaved, shell: &mut Shell) -> Done {
        match (unsaved, self.session.work.problem.clone()) {
            (Unsaved::KeepForLater, Some(problem)) => {
                return Error::refused(format!("They cannot be kept for later ({problem}); save them instead."));
            }
            (Unsaved::Discard, _) => self.session.discard(),
            (Unsaved::Save, _) if !self.save(shell)? => return Ok(()),
            (Unsaved::Save | Unsaved::KeepForLater, _) => {}
        }
        shell.effect = Some(Effect::Leave(leave));
        Ok(())
    }

    /// The units with unsaved edits, each with the findings that those decide.
    fn unsaved_units(&self) -> Vec<(Unit, HashSet<String>)> {
        let decided =
            |edit: &Edit| if let Change::Decide { key, .. } = &edit.change { Some(key.clone()) } else { None };
        let edits = |slot: &Slot| self.session.work.edits().filter(|edit| slot.owns(edit)).collect::<Vec<_>>();
        let slots = self
            .session
            .slots
            .iter()
            .map(|slot| (slot.unit.clone(), edits(slot)))
            .filter(|(_, edits)| !edits.is_empty());
        slots.map(|(unit, edits)| (unit, edits.into_iter().filter_map(decided).collect())).collect()
    }

    /// What this sitting decided and what is open, as Markdown; empty if it did nothing.
    pub fn account(&self) -> String {
        let (touched, mut account) = ([self.touched.clone(), self.unsaved_units()].concat(), Vec::new());
        for (index, unit) in
            self.session.slots.iter().enumerate().filter_map(|(at, slot)| Some((at, slot.assessment.as_ref().ok()?)))
        {
            let own: Vec<_> = touched.iter().filter(|(unit, _)| self.session.index_of(unit) == Some(index)).collect();
            if !own.is_empty() {
                account.push(markdown::account(
                    unit,
                    &|finding| own.iter().any(|(_, keys)| keys.contains(&finding.key)),
                    self.language(),
                ));
            }
        }
        let unsaved = self.session.work.steps().len();
        account.extend(
            (unsaved > 0).then(|| format!("{} kept for later, and not yet in the files.\n", count(unsaved, "edit"))),
        );
        account.join("\n")
    }
}
