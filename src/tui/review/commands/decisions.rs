//! Giving verdicts, and taking edits back.

use crossterm::event::KeyCode;

use super::{queue, signing, stages};
use crate::{
    review::{Change, Decision, Finding, FindingKey, Verdict},
    tui::{
        action::{Action, PaneId},
        overlays::{Choice, Dialog, Purpose},
        panes::findings::RowId,
        review::desk::{Desk, Done},
        shell::Shell,
        theme,
        widgets::{count, said},
    },
    workspace::Error,
};

/// Keys act only on what the reviewer can see to be selected.
pub fn selected_findings(desk: &mut Desk, shell: &Shell) -> Result<Vec<Finding>, Error> {
    if !desk.shows_findings() {
        desk.focus_on(PaneId::Findings)?;
        return Error::refused("The findings were out of sight, so nothing was changed; here they are.");
    }
    let findings: Vec<Finding> = desk.panes.findings.findings(desk.current()?).into_iter().cloned().collect();
    if findings.is_empty() {
        let (next, new) = (shell.key(Action::NextDecision), shell.key(Action::NewFinding));
        return Error::refused(format!("No finding is selected; {next} goes to the next, and {new} writes one."));
    }
    Ok(findings)
}

pub fn decide(desk: &mut Desk, decision: Decision, shell: &mut Shell) -> Done {
    let findings = selected_findings(desk, shell)?;
    let decisions: Vec<_> = findings.iter().map(|finding| (finding.key.clone(), decision)).collect();
    let overruled = |finding: &Finding| match decision {
        Decision::Verdict(verdict) => {
            Some((finding.id.clone(), finding.overruled_by(&desk.reviewer, verdict)?.to_owned()))
        }
        Decision::AskForFix => None,
    };
    if let Some((id, name)) = findings.iter().find_map(overruled) {
        let title = format!("{id} is {name}'s CRITICAL. Tell them why you say “{}”", theme::decision(decision));
        shell.prompt(desk.draft(Purpose::Reason(decisions), title, Vec::new()));
        return Ok(());
    }
    let is_unchanged = |it: &&Finding| {
        it.rule().is_none()
            && !it.is_question
            && it.anchor.hash.is_some()
            && !it.anchor.changed
            && !it.anchor.quote_is_gone
    };
    match findings.iter().filter(|it| it.verdict != Verdict::Fixed).find(is_unchanged) {
        Some(finding) if decision == Decision::Verdict(Verdict::Fixed) => {
            let question =
                format!("The text that {} is about has not changed. Mark it fixed all the same?", finding.id);
            let dialog = Dialog::new("Fixed already?", vec![said(&question, theme::PLAIN).into()]);
            shell.dialog(dialog.answer(KeyCode::Enter, "mark it fixed", Choice::Decide(decisions)));
            Ok(())
        }
        _ => commit_decisions(desk, &decisions, "", shell),
    }
}

/// `reason` is for whoever is overruled on a CRITICAL.
pub fn commit_decisions(
    desk: &mut Desk,
    decisions: &[(FindingKey, Decision)],
    reason: &str,
    shell: &mut Shell,
) -> Done {
    let earlier = |(key, _): &(FindingKey, Decision)| desk.current().ok()?.review.finding(key)?.earlier_verdict;
    let are_kept = decisions.iter().all(|it| earlier(it).map(Decision::Verdict) == Some(it.1));
    desk.session.decide_because(desk.index, decisions, reason)?;
    desk.just_decided = decisions.iter().map(|(key, _)| key.clone()).collect();
    desk.refresh_review()?;
    let what = match decisions {
        _ if are_kept => format!("{} kept", count(decisions.len(), "verdict")),
        [(key, decision)] => {
            format!("{} {}", desk.current()?.review.finding(key).map_or("", |it| &it.id), theme::decision(*decision))
        }
        [(_, first), ..] => format!("{} {}", count(decisions.len(), "finding"), theme::decision(*first)),
        [] => return Ok(()),
    };
    let is_reopened = decisions.iter().all(|(_, decision)| *decision == Decision::Verdict(Verdict::Open));
    let rest =
        if is_reopened || queue::select_next(desk, true)? { String::new() } else { queue::what_is_left(desk, shell)? };
    shell.say(format!("{what}; {} undoes. {rest}", shell.key(Action::Undo)));
    queue::show_next_decision(desk)
}

/// Keeps the verdicts that a change reopened; or says that a stale stage still holds.
pub fn keep(desk: &mut Desk, shell: &mut Shell) -> Done {
    let current = desk.current()?;
    let earlier =
        |it: &Finding| Some((it.key.clone(), Decision::Verdict(it.earlier_verdict.filter(|_| it.is_open())?)));
    let decisions: Vec<_> = current.review.findings.iter().filter_map(earlier).collect();
    if !decisions.is_empty() {
        return commit_decisions(desk, &decisions, "", shell);
    }
    if !current.review.all_passed() || current.stale_upstream().is_empty() && current.changed_work().is_empty() {
        return Error::refused("No verdict was reopened, and nothing upstream has changed since a signature.");
    }
    let stage = current.stage();
    signing::sign(desk, None, shell)?;
    shell.cheer(format!("The {stage} still holds; {} saves.", shell.key(Action::Save)));
    Ok(())
}

pub fn undo(desk: &mut Desk, backward: bool, shell: &mut Shell) -> Done {
    let step = if backward { desk.session.undo() } else { desk.session.redo() };
    let Some(edit) = step.as_ref().and_then(|step| step.first()) else {
        return Error::refused(if backward {
            "There is nothing unsaved to undo."
        } else {
            "There is nothing to redo."
        });
    };
    desk.refresh_review()?;
    if let Some(index) = desk.session.slots.iter().position(|slot| slot.owns(edit)) {
        stages::switch_to(desk, index, shell)?;
    }
    if edit.informs_rules() {
        desk.refresh_links()?;
    }
    let (what, key) = match &edit.change {
        Change::Decide { key, to, .. } => (format!("“{}”", theme::decision(*to)), Some(key)),
        Change::Note { key, .. } => ("the note".into(), Some(key)),
        Change::Reply { key, .. } => ("the reply".into(), Some(key)),
        Change::Restore(_) => ("bringing the review back".into(), None),
        Change::Raise(finding) => ("the new finding".into(), Some(&finding.key)),
        Change::Sign { .. } | Change::Vouch { .. } | Change::Cover(_) => ("the signature".into(), None),
        Change::Link { .. } => ("the decision on the link".into(), None),
        Change::Overrule { .. } => ("the word on the task".into(), None),
        Change::Base(_) | Change::Until(_) => ("the choice of commits".into(), None),
    };
    let (verb, reverse) = if backward { ("Undid", Action::Redo) } else { ("Redid", Action::Undo) };
    shell.say(format!("{verb} {what}; {} reverses that.", shell.key(reverse)));
    let (current, panes) = desk.parts()?;
    match key.is_some_and(|key| panes.findings.select(&RowId::Finding(key.clone()), current)) {
        true => desk.lead_from_findings(),
        false => Ok(()),
    }
}
