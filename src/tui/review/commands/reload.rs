//! Reading the files again. The screen keeps its place and its edits, and says what changed.

use foldhash::{HashMap, HashSet};

use super::restoring;
use crate::{
    engine::Current,
    review::{Closed, Conflict, Decision, Finding, FindingKey, Stage, Texts},
    tui::{
        action::Action,
        panes::findings::RowId,
        review::desk::{Desk, Done},
        shell::Shell,
        widgets::count,
    },
    workspace::{self, Depth, Error},
};

const SECTIONS_NAMED: usize = 2;

pub fn check_again(desk: &mut Desk, shell: &mut Shell) -> Done {
    let has_told = reload(desk, shell)?;
    desk.session.check(desk.index, Depth::Forced)?;
    desk.refresh_texts()?;
    if !has_told {
        let open = desk.current()?.review.findings.iter().filter(|finding| finding.is_open()).count();
        shell.say(format!("Checked again: {} open.", count(open, "finding")));
    }
    Ok(())
}

/// True if it had something to tell.
pub fn reload(desk: &mut Desk, shell: &mut Shell) -> Result<bool, Error> {
    let texts: Vec<Texts> =
        desk.session.slots.iter().flat_map(|slot| &slot.current).map(|current| current.stored.texts.clone()).collect();
    let current = desk.current()?;
    let findings: HashMap<_, _> = current.review.findings.iter().map(|it| (it.key.clone(), it.clone())).collect();
    let (conflicts, was_signed, selected) =
        (current.conflicts.clone(), current.review.all_passed(), desk.panes.findings.selected_id().cloned());
    let (was_open, were_suspect) = (current.stored.gate.is_ok(), suspect_links(current));
    let was_removed = desk.panes.is_review_removed;
    desk.session.reload(&[desk.panes.unit.id()])?;

    desk.settle_after_reload()?;

    let mut news = changed_texts(desk, &texts);
    let text_changed = !news.is_empty();
    let current = desk.current()?;
    match desk.panes.is_review_removed && !was_removed {
        true => news.push(restoring::advice(shell)),
        false => news.extend(changed_findings(&findings, &current.review.findings)),
    }
    let repliers = current.review.findings.iter().filter_map(|it| {
        let known = findings.get(&it.key).map_or(0, |was| was.replies.len());
        Some((&it.id, &it.replies.get(known..)?.last()?.by))
    });
    news.extend(repliers.take(1).map(|(id, name)| format!("{name} replied to {id}.")));
    let suspect = suspect_links(current).saturating_sub(were_suspect);
    news.extend((suspect > 0).then(|| format!("{} turned suspect.", count(suspect, "link"))));
    let to_confirm = |it: &&Finding| it.is_open() && it.anchor.changed && it.earlier_verdict.is_none();
    let maybe_fixed = current.review.findings.iter().filter(to_confirm).count();
    news.extend((text_changed && maybe_fixed > 0).then(|| {
        format!("{} may be fixed: {} goes there.", count(maybe_fixed, "finding"), shell.key(Action::NextDecision))
    }));
    news.extend((was_open && current.stored.gate == Err(Closed::NeedsRestamp)).then(|| restamp_advice(shell)));
    news.extend((!was_signed && current.review.all_passed()).then(|| "The stage is signed now.".to_owned()));
    let new_conflict = current.conflicts.iter().find(|conflict| !conflicts.contains(conflict));
    news.extend(new_conflict.map(|conflict| describe(conflict, current.stage(), shell)));
    news.extend((text_changed && new_conflict.is_none()).then(|| format!("{} shows how.", shell.key(Action::Changes))));
    if !news.is_empty() {
        shell.warn(news.join(" "));
    }
    // A verdict key that is on its way must not land on whichever finding has moved up in place of one that went.
    if matches!(selected, Some(RowId::Finding(_))) && desk.panes.findings.selected_id() != selected.as_ref() {
        let (current, panes) = desk.parts()?;
        panes.findings.rest_on_item(current);
        desk.gather_evidence();
    }
    Ok(!news.is_empty())
}

fn changed_texts(desk: &Desk, before: &[Texts]) -> Vec<String> {
    let mut told = Vec::new();
    for now in desk.session.slots.iter().flat_map(|slot| &slot.current).map(|current| &current.stored.texts) {
        let then = before.iter().find(|then| then.documents[0].path == now.documents[0].path);
        let changes =
            then.filter(|then| then.content_hash() != now.content_hash()).map(|then| workspace::compare(then, now));
        if let Some(changes @ [first, ..]) = changes.as_deref() {
            let titles: Vec<&str> = changes.iter().take(SECTIONS_NAMED).map(|change| change.title.as_str()).collect();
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

fn suspect_links(current: &Current) -> usize {
    let context = &current.context;
    let matrices = if context.decisions.links.is_empty() { Vec::new() } else { context.topic.format.matrices(context) };
    matrices.into_iter().map(|matrix| context.coverage(matrix).suspect_links()).sum()
}

fn changed_findings(before: &HashMap<FindingKey, Finding>, now: &[Finding]) -> Vec<String> {
    let differing =
        || now.iter().filter(|it| before.get(&it.key).is_some_and(|was| Decision::on(was) != Decision::on(it)));
    let keys: HashSet<_> = now.iter().map(|finding| &finding.key).collect();
    // A rule's finding goes when its rule passes. Anyone else's goes only if it is taken out of the file.
    let (gone, removed): (Vec<_>, Vec<_>) =
        before.values().filter(|it| !keys.contains(&it.key)).partition(|it| it.rule().is_some());
    let groups: [(Vec<&Finding>, &str); 4] = [
        (removed, "removed from the file"),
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

pub fn changed_work_advice(current: &Current, shell: &Shell) -> String {
    let files = count(current.changed_work().len(), "file");
    format!("{files} changed after signing, as the diff shows; {} signs that too.", shell.key(Action::SignStage))
}

pub fn restamp_advice(shell: &Shell) -> String {
    format!("Only checkboxes or spacing changed; {} opens the gate again.", shell.key(Action::Save))
}

pub fn describe(conflict: &Conflict, stage: Stage, shell: &Shell) -> String {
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
