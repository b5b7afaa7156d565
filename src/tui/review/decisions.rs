//! Verdicts, notes and new findings, and taking them back.

use crossterm::event::KeyCode;

use super::{Beside, Done, ReviewScreen, count};
use crate::{
    review::{Change, Decision, Finding, Severity, Verdict},
    tui::{
        action::{Action, Pane},
        overlays::{Choice, Dialog, Purpose},
        panes::findings::RowId,
        shell::Shell,
        theme,
        widgets::said,
    },
    workspace::{Error, NewFinding},
};

impl ReviewScreen {
    /// After any edit.
    pub(super) fn refresh_review(&mut self) -> Done {
        let (unit, panes) = self.parts()?;
        panes.findings.refresh(unit);
        Ok(())
    }

    /// Keys act only on what the reviewer can see to be selected.
    fn selected_findings(&mut self, shell: &Shell) -> Result<Vec<Finding>, Error> {
        if !self.shows_findings() {
            self.focus_on(Pane::Findings)?;
            return Error::refused("The findings were out of sight, so nothing was changed; here they are.");
        }
        let findings: Vec<Finding> = self.panes.findings.findings(self.unit()?).into_iter().cloned().collect();
        if findings.is_empty() {
            let (next, new) = (shell.key(Action::NextDecision), shell.key(Action::NewFinding));
            return Error::refused(format!("No finding is selected; {next} goes to the next, and {new} writes one."));
        }
        Ok(findings)
    }

    pub(super) fn decide(&mut self, decision: Decision, shell: &mut Shell) -> Done {
        let findings = self.selected_findings(shell)?;
        let decisions: Vec<_> = findings.iter().map(|finding| (finding.key.clone(), decision)).collect();
        let is_unchanged = |it: &&Finding| {
            it.rule().is_none() && it.anchor.hash.is_some() && !it.anchor.changed && !it.anchor.quote_is_gone
        };
        match findings.iter().filter(|it| it.verdict != Verdict::Fixed).find(is_unchanged) {
            Some(finding) if decision == Decision::Verdict(Verdict::Fixed) => {
                let question =
                    format!("The text that {} is about has not changed. Mark it fixed all the same?", finding.id);
                let dialog = Dialog::new("Fixed already?", vec![said(&question, theme::PLAIN).into()]);
                shell.dialog(dialog.answer(KeyCode::Enter, "mark it fixed", Choice::Decide(decisions)));
                Ok(())
            }
            _ => self.commit_decisions(&decisions, shell),
        }
    }

    pub(super) fn commit_decisions(&mut self, decisions: &[(String, Decision)], shell: &mut Shell) -> Done {
        let earlier = |(key, _): &(String, Decision)| self.unit().ok()?.review.finding(key)?.earlier_verdict;
        let are_kept = decisions.iter().all(|it| earlier(it).map(Decision::Verdict) == Some(it.1));
        self.session.decide(self.index, decisions)?;
        self.refresh_review()?;
        let what = match decisions {
            _ if are_kept => format!("{} kept", count(decisions.len(), "verdict")),
            [(key, decision)] => {
                format!("{} {}", self.unit()?.review.finding(key).map_or("", |it| &it.id), decision.name())
            }
            [(_, first), ..] => format!("{} {}", count(decisions.len(), "finding"), first.name()),
            [] => return Ok(()),
        };
        let is_reopened = decisions.iter().all(|(_, decision)| *decision == Decision::Verdict(Verdict::Open));
        let (unit, panes) = self.parts()?;
        let rest = if is_reopened || panes.findings.next_decision(unit, true) {
            String::new()
        } else {
            self.what_is_left(shell)?
        };
        shell.say(format!("{what}; {} undoes. {rest}", shell.key(Action::Undo)));
        self.show_next_decision()
    }

    /// What to do once nothing waits for a decision.
    pub(super) fn what_is_left(&self, shell: &Shell) -> Result<String, Error> {
        let (unit, key) = (self.unit()?, |action| shell.key(action));
        let is_filtered = self.panes.findings.severity.is_some() || self.panes.findings.verdict.is_some();
        Ok(match () {
            () if unit.review.all_passed() && !self.session.work.steps().is_empty() => {
                format!("The stage is signed; {} saves.", key(Action::Save))
            }
            () if unit.review.all_passed() && self.index + 1 < self.session.slots.len() => {
                format!("The stage is signed; {} goes to the next.", key(Action::NextStage))
            }
            () if unit.review.all_passed() => "The stage is signed.".into(),
            () if is_filtered => "Nothing else passes the filter.".into(),
            () if self.panes.walk.is_some() => format!("{} goes on.", key(Action::NextDecision)),
            () if unit.review.is_blocked() => {
                format!("The rest is the author's: {} copies it, {} saves.", key(Action::Copy), key(Action::Save))
            }
            () if unit.is_pending() => "There is no result to review yet.".into(),
            () => format!("Nothing is left to decide; {} signs the stage.", key(Action::SignStage)),
        })
    }

    pub(super) fn next_decision(&mut self, shell: &mut Shell) -> Done {
        self.remember_place();
        let (unit, panes) = self.parts()?;
        let before = panes.findings.selected_id().cloned();
        let has_moved = panes.findings.next_decision(unit, false) && panes.findings.selected_id() != before.as_ref();
        if panes.walk.is_some() && !(has_moved && panes.findings.is_after(before.as_ref(), unit)) {
            let shows_more =
                panes.artifact.turn_screen() || panes.walk.as_mut().is_some_and(|it| it.brief.turn_screen());
            return if shows_more { Ok(()) } else { self.turn_page(true, shell) };
        }
        let selected = panes.findings.findings(unit);
        if !has_moved && !selected.iter().any(|finding| finding.needs_decision() && finding.anchor.changed) {
            let is_waiting = selected.iter().any(|finding| finding.needs_decision());
            shell.say(if is_waiting {
                "This is the last one that needs a decision.".into()
            } else {
                self.what_is_left(shell)?
            });
        }
        self.focus_on(Pane::Findings)?;
        self.show_next_decision()
    }

    /// Keeps the verdicts that a change reopened; or says that a stale stage still holds.
    pub(super) fn keep(&mut self, shell: &mut Shell) -> Done {
        let unit = self.unit()?;
        let earlier =
            |it: &Finding| Some((it.key.clone(), Decision::Verdict(it.earlier_verdict.filter(|_| it.is_open())?)));
        let decisions: Vec<_> = unit.review.findings.iter().filter_map(earlier).collect();
        if !decisions.is_empty() {
            return self.commit_decisions(&decisions, shell);
        }
        if !unit.review.all_passed() || unit.stale_upstream().is_empty() {
            return Error::refused("No verdict was reopened, and nothing upstream has changed since a signature.");
        }
        let stage = unit.stage();
        self.sign(None, shell)?;
        shell.cheer(format!("The {stage} still holds; {} saves.", shell.key(Action::Save)));
        Ok(())
    }

    pub(super) fn start_note(&mut self, shell: &mut Shell) -> Done {
        let findings = self.selected_findings(shell)?;
        let (title, note) = match &findings[..] {
            [only] => (format!("Note on {}", only.id), only.note.clone()),
            _ => (format!("Note on {}", count(findings.len(), "finding")), None),
        };
        shell.prompt(self.draft(
            Purpose::Note(findings.into_iter().map(|it| it.key).collect()),
            title,
            note.into_iter().collect(),
        ));
        Ok(())
    }

    pub(super) fn add_note(&mut self, keys: &[String], note: &str, shell: &mut Shell) -> Done {
        let review = &self.unit()?.review;
        if keys.iter().all(|key| review.finding(key).is_none()) {
            return Error::refused("Its finding has gone with a change to the text.");
        }
        self.session.annotate(self.index, keys, note)?;
        shell.say(format!(
            "{}; {} undoes.",
            if note.is_empty() { "No note" } else { "Noted" },
            shell.key(Action::Undo)
        ));
        self.refresh_review()
    }

    pub(super) fn start_finding(&mut self, shell: &mut Shell) -> Done {
        let (unit, findings) = (self.unit()?, &self.panes.findings);
        let viewer = match &self.panes.beside {
            Some(Beside::Document { viewer, .. }) if self.focus == Pane::Beside => viewer,
            _ => &self.panes.artifact,
        };
        let Some(phase) = unit.specs.get(findings.phase) else {
            return Error::refused("This stage has no phase to write it in.");
        };
        let check = findings.check().filter(|_| self.focus == Pane::Findings || findings.current_evidence().is_some());
        let finding = NewFinding {
            key: Finding::person_key(),
            phase: phase.name.to_owned(),
            check: check.map(|check| check.id.to_owned()),
            severity: Severity::Warning,
            place: viewer.place(),
            quote: viewer.quote(),
            text: String::new(),
            fix: None,
            source: None,
        };
        let title =
            format!("New finding on line {}: {}", finding.place.line(), check.map_or(phase.name, |check| check.title));
        // A finding belongs to the document, so one about code stands on its task and names the code's line.
        let code = match &self.panes.beside {
            Some(Beside::Code(code)) if self.focus == Pane::Beside => code.hunk(),
            _ => None,
        };
        let opening = code.map(|(path, _, line)| format!("`{path}:{line}`: "));
        let texts = self.abandoned.take().map_or_else(|| opening.into_iter().collect(), |draft| draft.texts);
        shell.prompt(self.draft(Purpose::Finding(finding), title, texts));
        Ok(())
    }

    /// `texts` are its text and its fix.
    pub(super) fn add_finding(&mut self, mut finding: NewFinding, texts: &[String], shell: &mut Shell) -> Done {
        let mut texts = texts.iter().map(|text| text.trim().to_owned());
        (finding.text, finding.fix) = (texts.next().unwrap_or_default(), texts.next().filter(|fix| !fix.is_empty()));
        // The document may have changed while the finding was being typed.
        let unit = self.unit()?;
        let has_moved = |quote: &&String| {
            !unit
                .context
                .text(&finding.place)
                .lines()
                .next()
                .is_some_and(|line| line.contains(*quote) || quote.contains(line.trim()))
        };
        let moved = finding.quote.as_ref().filter(has_moved).filter(|_| finding.place.lines.count() == 1);
        finding.place =
            moved.and_then(|quote| unit.sections.find_quote(&finding.place.path, quote)).unwrap_or(finding.place);
        let key = finding.key.clone();
        self.session.raise(self.index, vec![finding])?;
        self.panes.artifact.clear_selection();
        self.refresh_review()?;
        let (unit, panes) = self.parts()?;
        if panes.findings.current_evidence().is_none() {
            panes.findings.select(&RowId::Finding(key.clone()), unit);
        }
        shell.say(format!(
            "{} added; {} undoes.",
            unit.review.finding(&key).map_or("", |it| &it.id),
            shell.key(Action::Undo)
        ));
        Ok(())
    }

    pub(super) fn undo(&mut self, backward: bool, shell: &mut Shell) -> Done {
        let step = if backward { self.session.undo() } else { self.session.redo() };
        let Some(edit) = step.as_ref().and_then(|step| step.first()) else {
            return Error::refused(if backward {
                "There is nothing unsaved to undo."
            } else {
                "There is nothing to redo."
            });
        };
        self.refresh_review()?;
        if let Some(index) = self.session.slots.iter().position(|slot| slot.owns(edit)) {
            self.switch_to(index, shell)?;
        }
        if edit.informs_rules() {
            self.refresh_links()?;
        }
        let (what, key) = match &edit.change {
            Change::Decide { key, to, .. } => (format!("“{}”", to.name()), Some(key)),
            Change::Note { key, .. } => ("the note".into(), Some(key)),
            Change::Raise(finding) => ("the new finding".into(), Some(&finding.key)),
            Change::Sign { .. } | Change::Vouch { .. } => ("the signature".into(), None),
            Change::Link { .. } => ("the decision on the link".into(), None),
            Change::Overrule { .. } => ("the word on the task".into(), None),
            Change::Base(_) => ("the choice of base".into(), None),
        };
        let (verb, reverse) = if backward { ("Undid", Action::Redo) } else { ("Redid", Action::Undo) };
        shell.say(format!("{verb} {what}; {} reverses that.", shell.key(reverse)));
        let (unit, panes) = self.parts()?;
        match key.is_some_and(|key| panes.findings.select(&RowId::Finding(key.clone()), unit)) {
            true => self.lead_from_findings(),
            false => Ok(()),
        }
    }
}
