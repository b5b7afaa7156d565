//! Saving, its preview, repairs, and leaving the topic.

use crossterm::event::KeyCode;
use ratatui::text::Span;

use super::reload;
use crate::{
    engine::Repair,
    report::markdown,
    tui::{
        action::Action,
        overlays::{Choice, Dialog, Leave, Unsaved},
        review::desk::{Desk, Done, Sitting},
        shell::{Effect, Request, Shell},
        theme,
        widgets::{
            count,
            diff::{self, Grain},
            pager::Paragraph,
            said,
        },
    },
    workspace::{Error, PlannedWrite},
};

fn as_diff(writes: &[PlannedWrite]) -> Vec<Paragraph> {
    let file = |write: &PlannedWrite| {
        let new = Span::styled(if write.before.text().is_empty() { " (new)" } else { "" }, theme::MUTED);
        let name = Paragraph::new(vec![said(&write.before.path, theme::heading(2)), new]);
        [vec![name], diff::paragraphs(write.before.text(), &write.after, Grain::Lines)].concat()
    };
    writes.iter().map(file).collect::<Vec<_>>().join(&Paragraph::default())
}

/// True if nothing is left unsaved.
pub fn save(desk: &mut Desk, shell: &mut Shell) -> Result<bool, Error> {
    let unsaved = Sitting::unsaved(&desk.session);
    desk.session.record(desk.index);
    let saved = desk.session.save();
    desk.settle_after_reload()?;
    let saved = saved.map_err(|error| Error::Refused(format!("Not saved, but your edits are kept. {error}")))?;
    if !saved.written.is_empty() {
        desk.sitting.add(unsaved);
    }
    if let Some(problem) = saved.problems.first() {
        let outcome = if desk.session.work.steps().is_empty() {
            "The review is saved, but not"
        } else {
            "Not saved, but your edits are kept."
        };
        return Error::refused(format!("{outcome} {problem}"));
    }
    let current = desk.current()?;
    let gate = if current.stored.gate.is_ok() { format!(" The {} is signed.", current.stage()) } else { String::new() };
    let mut told = vec![match saved.written.len() {
        0 => format!("Nothing has changed, so nothing was written.{gate}"),
        files => format!("Saved {}.{gate}", count(files, "file")),
    }];
    told.extend(saved.notes.iter().map(|note| note.say(desk.language()) + "."));
    let mut warnings: Vec<String> =
        saved.conflicts.iter().map(|conflict| reload::describe(conflict, desk.panes.unit.stage, shell)).collect();
    warnings.dedup();
    if warnings.is_empty() {
        shell.cheer(told.join(" "));
        return Ok(true);
    }
    shell.warn([told, warnings].concat().join(" "));
    let (current, panes) = desk.parts()?;
    panes.findings.start(current);
    desk.lead_from_findings().map(|()| false)
}

pub fn preview(desk: &mut Desk, shell: &mut Shell) -> Done {
    // The last save may have made a file that was not there when the project was read.
    reload::reload(desk, shell)?;
    match &desk.session.preview(desk.index)?[..] {
        [] => shell.say("A save would change nothing."),
        writes => {
            let mut paragraphs = as_diff(writes);
            if desk.session.workspace.writes_report_of(&desk.session.topic) {
                paragraphs.push(Span::styled("\nThe HTML report is brought up to date too.", theme::MUTED).into());
            }
            let dialog = Dialog::new("What a save would write", paragraphs).wide();
            shell.dialog(dialog.answer(KeyCode::Enter, "save", Choice::Act(Action::Save)));
        }
    }
    Ok(())
}

pub fn copy(desk: &mut Desk, shell: &mut Shell) -> Done {
    let current = desk.current()?;
    let open = current.review.findings.iter().filter(|finding| finding.is_open()).count();
    if open == 0 {
        return Error::refused("No finding is open, so there is nothing to copy.");
    }
    let text = format!("{}\n{}", markdown::heading(current, desk.language()), markdown::open_findings(current));
    shell.effect = Some(Effect::Terminal(Request::Copy(text)));
    shell.cheer(format!("Copied {} as Markdown.", count(open, "open finding")));
    Ok(())
}

pub fn start_repair(desk: &mut Desk, shell: &mut Shell) -> Done {
    let current = desk.current()?;
    let finding = desk.panes.findings.findings(current).into_iter().next();
    let repairs =
        finding.map(|finding| current.context.topic.format.repairs(&current.context, finding)).unwrap_or_default();
    if repairs.is_empty() {
        return Error::refused(format!(
            "specwalk cannot mend this by itself; {} opens the editor there.",
            shell.key(Action::Editor)
        ));
    }
    go_on_repairing(desk, None, repairs, shell)
}

/// Applies the repair that was confirmed, and shows the next.
pub fn go_on_repairing(desk: &mut Desk, confirmed: Option<Repair>, mut rest: Vec<Repair>, shell: &mut Shell) -> Done {
    if let Some(repair) = confirmed {
        let done = desk.session.repair(&repair);
        desk.settle_after_reload().and(done)?;
        shell.cheer(format!("Done: {}.", repair.title));
    }
    if !rest.is_empty() {
        let next = rest.remove(0);
        let dialog = Dialog::new(format!("{}?", next.title), as_diff(&desk.session.repair_writes(&next)?)).wide();
        let dialog = dialog.answer(KeyCode::Enter, "change the files", Choice::Repair(Some(next), rest.clone()));
        shell.dialog(dialog.answer(KeyCode::Char('n'), "not this", Choice::Repair(None, rest)));
    }
    Ok(())
}

pub fn ask_to_leave(desk: &mut Desk, leave: Leave, shell: &mut Shell) {
    let unsaved = desk.session.work.steps().len();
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

pub fn leave(desk: &mut Desk, leave: Leave, unsaved: Unsaved, shell: &mut Shell) -> Done {
    match (unsaved, desk.session.work.problem.clone()) {
        (Unsaved::KeepForLater, Some(problem)) => {
            return Error::refused(format!("They cannot be kept for later ({problem}); save them instead."));
        }
        (Unsaved::Discard, _) => desk.session.discard(),
        (Unsaved::Save, _) if !save(desk, shell)? => return Ok(()),
        (Unsaved::Save | Unsaved::KeepForLater, _) => {}
    }
    shell.effect = Some(Effect::Leave(leave));
    Ok(())
}
