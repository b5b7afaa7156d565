//! Bringing back a review that was removed from its file.

use crossterm::event::KeyCode;
use ratatui::text::Span;

use crate::{
    review::{Decision, StoredFinding},
    tui::{
        action::Action,
        overlays::{Choice, Dialog},
        review::desk::{Desk, Done},
        shell::Shell,
        theme,
        widgets::{count, pager::Paragraph, said},
    },
    workspace::{Error, ReviewSnapshots},
};

pub fn advice(shell: &Shell) -> String {
    format!("Part of this review was removed from the file; press {} to bring it back.", shell.key(Action::Restore))
}

pub fn offer(desk: &mut Desk, shell: &mut Shell) -> Done {
    let Some(kept) = ReviewSnapshots::of(&desk.session.workspace).removed_from(desk.current()?) else {
        return Error::refused("Nothing that was saved on this machine is missing from this review.");
    };
    let item = |text: String| Paragraph::led("• ".into(), vec![said(&text, theme::PLAIN)]);
    let finding = |it: &StoredFinding| format!("{} ({}) {}", it.id, theme::decision(Decision::on(it)), it.text);
    let choices = [(kept.links.len(), "decided link"), (kept.overrules.len(), "overruled task")];
    let lines = (kept.findings.iter().map(finding))
        .chain(choices.into_iter().filter(|(number, _)| *number > 0).map(|(number, what)| count(number, what)))
        .chain(kept.signature.iter().map(|_| "the signature".to_owned()));
    let opening = Span::raw("This was saved on this machine, and is no longer in the file:").into();
    let dialog = Dialog::new("Bring the review back?", std::iter::once(opening).chain(lines.map(item)).collect());
    let dialog = dialog.answer(KeyCode::Enter, "bring it back", Choice::Restore);
    shell.dialog(dialog.answer(KeyCode::Char('d'), "drop it for good", Choice::ForgetRemoved));
    Ok(())
}

pub fn restore(desk: &mut Desk, shell: &mut Shell) -> Done {
    desk.session.restore(desk.index)?;
    let [save, undo] = [Action::Save, Action::Undo].map(|action| shell.key(action));
    shell.cheer(format!("The review is back; {save} saves, and {undo} undoes."));
    desk.refresh_texts()
}

pub fn forget(desk: &mut Desk, shell: &mut Shell) -> Done {
    desk.session.forget_removed(desk.index)?;
    shell.say("It will not be offered again.");
    desk.gather_news()
}
