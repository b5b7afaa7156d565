//! Adding to a finding's thread.

use super::decisions;
use crate::{
    review::FindingKey,
    text::words,
    tui::{
        action::Action,
        overlays::Purpose,
        review::desk::{Desk, Done},
        shell::Shell,
        widgets::count,
    },
    workspace::Error,
};

/// About the findings that the last key decided, or else about the selected ones.
pub fn start(desk: &mut Desk, just_decided: Vec<FindingKey>, shell: &mut Shell) -> Done {
    let review = &desk.current()?.review;
    let mut findings: Vec<_> = just_decided.iter().filter_map(|key| review.finding(key)).cloned().collect();
    if findings.is_empty() {
        findings = decisions::selected_findings(desk, shell)?;
    }
    let title = match &findings[..] {
        [only] => format!("Reply to {}: {}", only.id, words::plain(only.text.lines().next().unwrap_or_default())),
        _ => format!("Reply to {}", count(findings.len(), "finding")),
    };
    let keys = findings.into_iter().map(|finding| finding.stored.key).collect();
    shell.prompt(desk.draft(Purpose::Reply(keys), title, Vec::new()));
    Ok(())
}

pub fn add(desk: &mut Desk, keys: &[FindingKey], text: &str, shell: &mut Shell) -> Done {
    let review = &desk.current()?.review;
    let ids: Vec<&str> = keys.iter().filter_map(|key| Some(&*review.finding(key)?.id)).collect();
    let to = match ids[..] {
        [] => return Error::refused("Its finding has gone with a change to the text."),
        [only] => only.to_owned(),
        _ => count(ids.len(), "finding"),
    };
    desk.session.reply(desk.index, keys, text)?;
    shell.say(format!("Replied to {to}; {} undoes.", shell.key(Action::Undo)));
    desk.refresh_review()
}
