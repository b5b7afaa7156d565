//! Following the files: when one changes on disk, the screen keeps its place and its edits, and says what changed.

use std::collections::{HashMap, HashSet};

use super::{Beside, Done, ReviewScreen, count, saving};
use crate::{
    engine::Assessment,
    review::{Closed, Decision, Finding, Texts},
    tui::{
        action::Action,
        panes::{findings::RowId, walkthrough::Walkthrough},
        shell::Shell,
    },
    workspace::{self, Depth, Error},
};

const SECTIONS_NAMED: usize = 2;

impl ReviewScreen {
    /// Called a few times a second. True if the screen has to be drawn again.
    pub fn watch(&mut self, shell: &mut Shell) -> bool {
        let heard = self.hear_advisor(shell);
        if !self.session.is_outdated() && self.disk_problem.is_none() {
            return heard;
        }
        let problem = self.reload(shell).err().map(|error| error.to_string());
        match &problem {
            Some(_) if problem == self.disk_problem => return heard,
            Some(problem) => shell.warn(format!("{problem}. Your edits are kept.")),
            None => {}
        }
        self.disk_problem = problem;
        true
    }

    pub(super) fn check_again(&mut self, shell: &mut Shell) -> Done {
        let has_told = self.reload(shell)?;
        self.session.check(self.index, Depth::Forced)?;
        self.refresh_texts()?;
        if !has_told {
            let open = self.unit()?.review.findings.iter().filter(|finding| finding.is_open()).count();
            shell.say(format!("Checked again: {} open.", count(open, "finding")));
        }
        Ok(())
    }

    /// True if it had something to tell.
    pub fn reload(&mut self, shell: &mut Shell) -> Result<bool, Error> {
        let texts: Vec<Texts> =
            self.session.slots.iter().flat_map(|slot| &slot.assessment).map(|unit| unit.texts.clone()).collect();
        let unit = self.unit()?;
        let findings = unit.review.findings.iter().map(|it| (it.key.clone(), it.clone())).collect();
        let (conflicts, was_signed, selected) =
            (unit.conflicts.clone(), unit.review.all_passed(), self.panes.findings.selected_id().cloned());
        let (was_open, were_suspect) = (unit.gate.is_ok(), suspect_links(unit));
        self.session.reload(std::slice::from_ref(&self.panes.unit))?;
        if self.disk_problem.take().is_some() {
            shell.say("The file can be read again.");
        }
        self.settle_after_reload()?;

        let mut news = self.changed_texts(&texts);
        let text_changed = !news.is_empty();
        let unit = self.unit()?;
        news.extend(changed_findings(&findings, &unit.review.findings));
        let suspect = suspect_links(unit).saturating_sub(were_suspect);
        news.extend((suspect > 0).then(|| format!("{} turned suspect.", count(suspect, "link"))));
        let to_confirm = |it: &&Finding| it.is_open() && it.anchor.changed && it.earlier_verdict.is_none();
        let maybe_fixed = unit.review.findings.iter().filter(to_confirm).count();
        news.extend((text_changed && maybe_fixed > 0).then(|| {
            format!("{} may be fixed: {} goes there.", count(maybe_fixed, "finding"), shell.key(Action::NextDecision))
        }));
        news.extend((was_open && unit.gate == Err(Closed::NeedsRestamp)).then(|| saving::restamp_advice(shell)));
        news.extend((!was_signed && unit.review.all_passed()).then(|| "The stage is signed now.".to_owned()));
        let new_conflict = unit.conflicts.iter().find(|conflict| !conflicts.contains(conflict));
        news.extend(new_conflict.map(|conflict| saving::describe(conflict, unit.stage(), shell)));
        news.extend(
            (text_changed && new_conflict.is_none()).then(|| format!("{} shows how.", shell.key(Action::Changes))),
        );
        if !news.is_empty() {
            shell.warn(news.join(" "));
        }
        // A verdict key that is on its way must not land on whichever finding has moved up in place of one that went.
        if matches!(selected, Some(RowId::Finding(_))) && self.panes.findings.selected_id() != selected.as_ref() {
            let (unit, panes) = self.parts()?;
            panes.findings.rest_on_item(unit);
            self.gather_evidence();
        }
        Ok(!news.is_empty())
    }

    fn changed_texts(&self, before: &[Texts]) -> Vec<String> {
        let mut told = Vec::new();
        for now in self.session.slots.iter().flat_map(|slot| &slot.assessment).map(|unit| &unit.texts) {
            let then = before.iter().find(|then| then.documents[0].path == now.documents[0].path);
            let changes =
                then.filter(|then| then.content_hash() != now.content_hash()).map(|then| workspace::compare(then, now));
            if let Some(changes @ [first, ..]) = changes.as_deref() {
                let titles: Vec<&str> =
                    changes.iter().take(SECTIONS_NAMED).map(|change| change.title.as_str()).collect();
                let more = if changes.len() > SECTIONS_NAMED {
                    format!(" and {} more", changes.len() - SECTIONS_NAMED)
                } else {
                    String::new()
                };
                told.push(format!("{} changed in “{}”{more}.", first.path.name(), titles.join("”, “")));
            }
        }
        told.dedup();
        told
    }

    /// After the session has read its files again.
    pub(super) fn settle_after_reload(&mut self) -> Done {
        self.index = self.session.index_of(&self.panes.unit).unwrap_or_default();
        self.session.check(self.index, Depth::Checked)?;
        self.refresh_texts()
    }

    /// Gives every pane the unit's present text, each at the place where it was.
    pub(super) fn refresh_texts(&mut self) -> Done {
        let (unit, panes) = self.parts()?;
        panes.unit = unit.context.unit.clone();
        panes.are_views_loaded = false;
        panes.findings.forget_what_was_gathered();
        panes.findings.refresh(unit);
        panes.artifact.bring_up_to_date(&unit.context);
        match &mut panes.beside {
            Some(Beside::Document { viewer, .. }) => viewer.bring_up_to_date(&unit.context),
            Some(Beside::Changes(_)) => {
                panes.reset_beside(unit);
                self.open_changes();
            }
            _ => panes.reset_beside(unit),
        }
        if let Some(walk) = self.panes.walk.take() {
            self.panes.walk = Walkthrough::new(self.unit()?, walk.bookmark);
            self.panes.findings.scope = None;
            self.refresh_review()?;
            self.open_page(false)?;
        }
        self.gather_evidence();
        self.keep_focus_in_sight();
        Ok(())
    }
}

fn suspect_links(unit: &Assessment) -> usize {
    let context = &unit.context;
    let matrices = if context.decisions.links.is_empty() { Vec::new() } else { context.topic.format.matrices(context) };
    matrices.into_iter().map(|matrix| context.coverage(matrix).suspect_links()).sum()
}

fn changed_findings(before: &HashMap<String, Finding>, now: &[Finding]) -> Vec<String> {
    let differing =
        || now.iter().filter(|it| before.get(&it.key).is_some_and(|was| Decision::on(was) != Decision::on(it)));
    let keys: HashSet<&str> = now.iter().map(|finding| finding.key.as_str()).collect();
    let gone = before.values().filter(|it| !keys.contains(it.key.as_str()));
    let groups: [(Vec<&Finding>, &str); 3] = [
        (now.iter().filter(|it| !before.contains_key(&it.key)).collect(), "added"),
        (differing().filter(|it| !it.is_open() && it.verdict_by.is_none()).chain(gone).collect(), "fixed"),
        (differing().filter(|it| it.needs_decision() && it.verdict_by.is_none()).collect(), "reopened"),
    ];
    let arrived: Vec<&str> = differing().filter_map(|finding| finding.verdict_by.as_deref()).collect();
    let told = groups.iter().filter_map(|(findings, what)| match &findings[..] {
        [] => None,
        [only] => Some(format!("{} {what}.", only.id)),
        _ => Some(format!("{} {what}.", count(findings.len(), "finding"))),
    });
    told.chain(arrived.first().map(|name| format!("{} arrived from {name}.", count(arrived.len(), "verdict"))))
        .collect()
}
