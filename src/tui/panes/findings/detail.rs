//! The selected row in full: a finding, a question with its evidence, or a task's status.

use ratatui::{style::Style, text::Span};

use super::{FindingsPane, Row, rows::conflict_on};
use crate::{
    engine::{Check, Current, Occasion, Outcome},
    model::TaskResult,
    review::{Decision, Finding, Origin, Reply, Stance},
    text::safe,
    tui::{
        action::Action,
        panes::pane::Speech,
        theme,
        widgets::{
            diff::{self, Grain},
            markdown::{self, displayable},
            pager::Paragraph,
            said,
        },
    },
    workspace::SectionChange,
};

/// Someone's text as it is, with only its code spans styled.
fn words(text: &str, style: Style) -> Vec<Span<'static>> {
    let text = text.lines().map(displayable).collect::<Vec<_>>().join("\n");
    if !text.matches('`').count().is_multiple_of(2) {
        return vec![Span::styled(text, style)];
    }
    let styles = [style, style.patch(theme::CODE)].into_iter().cycle();
    text.split('`').zip(styles).map(|(part, style)| Span::styled(part.to_owned(), style)).collect()
}

/// A long note without its middle: it starts with what it is about, and ends with why it is listed.
fn gist(note: &str) -> String {
    const KEPT: usize = 9;
    let words: Vec<&str> = note.split_whitespace().collect();
    if words.len() <= 2 * KEPT + 3 {
        return safe::shorten(note, 200);
    }
    let gist = format!("{} … {}", words[..KEPT].join(" "), words[words.len() - KEPT..].join(" "));
    safe::shorten(&crate::text::words::plain(&gist), 300)
}

/// The document's own words, styled as the artifact shows them.
fn quoted(quote: &str) -> Vec<Span<'static>> {
    // A quote may begin or end in the middle of some emphasis.
    match quote.matches("**").count().is_multiple_of(2) {
        true => markdown::inline(quote, theme::QUOTE),
        false => words(&quote.replace("**", ""), theme::QUOTE),
    }
}

fn labelled(label: &'static str, text: &str) -> Paragraph {
    Paragraph::led(Span::styled(label, theme::BOLD), words(text, theme::PLAIN))
}

impl FindingsPane {
    pub fn detail(&self, current: &Current, speech: Speech) -> Vec<Paragraph> {
        let Some(row) = self.row() else { return Vec::new() };
        match (row, row.finding(current), row.task(current)) {
            (_, Some(finding), _) => of_finding(finding, current, speech),
            (_, _, Some(task)) => of_task(task),
            (Row::Change(change), ..) => of_change(change, speech),
            (Row::Check { phase, check }, ..) => self.of_check(*phase, check, current, speech),
            _ => Vec::new(),
        }
    }

    fn of_check(&self, phase: usize, check: &Check, current: &Current, speech: Speech) -> Vec<Paragraph> {
        let mut detail = Vec::new();
        if let Some(question) = &check.question {
            detail.push(Paragraph::new(words(question.ask, theme::BOLD)));
            let (evidence, open) = (self.evidence_of(check), speech.keymap.label(Action::Open));
            let has_skipped =
                check.rules.iter().any(|rule| current.outcome(rule).and_then(Outcome::why_not_run).is_some());
            let guide = match self.step {
                _ if !current.asks(check) => match question.occasion {
                    Occasion::SignedBefore => {
                        "It has not been signed before, so there is nothing to compare.".to_owned()
                    }
                    Occasion::Always | Occasion::Naming(_) => "There is nothing to ask here.".to_owned(),
                },
                _ if evidence.is_empty()
                    && (has_skipped || current.review.has_passed(current.stored.specs[phase].name)) =>
                {
                    String::new()
                }
                _ if evidence.is_empty() => {
                    let [next, new] = [Action::NextDecision, Action::NewFinding].map(|it| speech.keymap.label(it));
                    format!("Nothing points to a fault. If you see none, {next} goes on; {new} writes a finding.")
                }
                Some(step) => format!(
                    "{} of {}; {open} for the next, {} to write a finding",
                    step + 1,
                    evidence.len(),
                    speech.keymap.label(Action::NewFinding)
                ),
                None => format!(
                    "{open} steps through {} to look at:",
                    if evidence.len() == 1 { "1 place".into() } else { format!("{} places", evidence.len()) }
                ),
            };
            detail.extend((!guide.is_empty()).then(|| Span::styled(guide, theme::MUTED).into()));
            for (at, piece) in evidence.iter().enumerate().skip(self.step.unwrap_or(0)).take(40) {
                let (lead, style) = if self.step == Some(at) { ("▶ ", theme::KEY) } else { ("· ", theme::MUTED) };
                let note = if self.step == Some(at) { safe::shorten(&piece.note, 600) } else { gist(&piece.note) };
                detail.push(Paragraph::led(Span::styled(lead, style), words(&note, theme::PLAIN)));
            }
        }
        if let Some(name) = current
            .review
            .phase(current.stored.specs[phase].name)
            .filter(|it| it.passed)
            .and_then(|it| it.signed_by.as_ref())
        {
            detail.insert(0, said(&format!("Signed by {name}."), theme::GOOD).into());
        }
        if current.is_cached() && !check.rules.is_empty() {
            let again = speech.keymap.label(Action::Recheck);
            detail.push(
                said(&format!("The recorded review is current, so no rule ran; {again} runs them."), theme::MUTED)
                    .into(),
            );
        }
        let mut told = None;
        for rule in check.rules {
            match current.outcome(rule).and_then(Outcome::why_not_run) {
                Some(reason) if told.replace(reason.clone()).as_ref() == Some(&reason) => {}
                Some(reason) => detail.push(labelled("Not run: ", &reason.say(speech.language))),
                None if current.outcome(rule) == Some(&Outcome::NotApplicable) => {}
                _ if check.question.is_some() => {}
                _ => detail.push(Paragraph::led(
                    Span::styled("Finds: ", theme::MUTED),
                    words(&rule.page().finds, theme::MUTED),
                )),
            }
        }
        detail
    }
}

fn of_finding(finding: &Finding, current: &Current, speech: Speech) -> Vec<Paragraph> {
    let key = |action| speech.keymap.label(action);
    let mut detail = Vec::new();
    let alert = match (conflict_on(current, finding), finding.earlier_verdict) {
        (Some(mine), _) => {
            let (them, theirs) =
                (finding.verdict_by.as_deref().unwrap_or("Someone"), theme::decision(Decision::on(finding)));
            Some(format!(
                "{them} saved “{theirs}”, and you chose “{}”. The verdict key that you press now stands.",
                theme::decision(mine)
            ))
        }
        _ if !finding.disputed.is_empty() => {
            let stance = |it: &Stance| {
                format!("{} said “{}”", it.by.as_deref().unwrap_or("someone"), theme::decision(it.decision))
            };
            let stances: Vec<String> = finding.disputed.iter().map(stance).collect();
            Some(format!("On two branches, {}. The verdict key that you press now stands.", stances.join(", and ")))
        }
        (None, Some(earlier)) if finding.is_open() => {
            Some(format!("It was {} before its section changed.", theme::decision(Decision::Verdict(earlier))))
        }
        _ if finding.is_open() && finding.is_question && finding.has_an_answer() => {
            Some(format!("Answered? {} closes it, {} replies.", key(Action::Fixed), key(Action::Note)))
        }
        _ if finding.is_open() && finding.anchor.changed => Some(format!(
            "Its section has changed. Fixed? {} says yes, {} asks again.",
            key(Action::Fixed),
            key(Action::AskForFix)
        )),
        _ => None,
    };
    detail.extend(alert.map(|alert| said(&alert, theme::DOUBT).into()));
    // A whole paragraph in bold is hard to read.
    let style = if finding.text.chars().count() > 160 { theme::PLAIN } else { theme::BOLD };
    detail.push(Paragraph::new(words(&finding.text, style)));
    match &finding.suggestion {
        Some(suggestion) => detail.extend(diff::paragraphs(&suggestion.replaces, &suggestion.text, Grain::Lines)),
        None => detail
            .extend(finding.fragment.iter().map(|it| Paragraph::led(Span::styled("▎ ", theme::MUTED), quoted(it)))),
    }
    detail.extend(finding.fix.iter().map(|fix| labelled("Fix: ", fix)));
    detail.extend(finding.note.iter().map(|note| labelled("Note: ", note)));
    detail.extend(finding.replies.iter().map(of_reply));

    let file = finding.file.as_ref().map(|file| format!("{} ", file.name())).unwrap_or_default();
    let mut facts = vec![finding.severity.name().to_owned()];
    facts.extend(
        finding
            .section
            .as_ref()
            .map(|section| format!("{file}§ {}", safe::fit(&crate::text::words::plain(section), 48))),
    );
    facts.push(match (finding.origin(), &finding.raised_by) {
        (Origin::Rule(rule), _) => format!("rule {rule}"),
        (Origin::Agent, Some(source)) => format!("proposed by {source}"),
        (_, Some(name)) => format!("raised by {name}"),
        _ => "raised by another tool".to_owned(),
    });
    if !finding.is_open() || finding.verdict_by.is_some() {
        let by = finding.verdict_by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
        let at = finding.verdict_at.as_ref().map(|date| format!(" on {date}")).unwrap_or_default();
        facts.push(format!("{}{by}{at}", theme::decision(Decision::on(finding))));
    }
    detail.push(said(&facts.join(" · "), theme::MUTED).into());
    detail
}

fn of_change(change: &SectionChange, speech: Speech) -> Vec<Paragraph> {
    let what = match (&change.place, &change.texts) {
        (None, _) => "was removed",
        (_, Some((before, _))) if before.is_empty() => "is new",
        _ => "has changed",
    };
    let [next, new] = [Action::NextDecision, Action::NewFinding].map(|it| speech.keymap.label(it));
    let advice = format!("If the change is right, {next} goes on; {new} writes a finding.");
    vec![
        said(&format!("This section {what} since you last looked."), theme::BOLD).into(),
        said(&advice, theme::MUTED).into(),
    ]
}

fn of_reply(reply: &Reply) -> Paragraph {
    let verdict =
        reply.verdict.map(|verdict| format!(", {}", theme::decision(Decision::Verdict(verdict)))).unwrap_or_default();
    let head = [said(&reply.by, theme::BOLD), said(&format!(" {}{verdict}: ", reply.at), theme::MUTED)];
    Paragraph::led(Span::styled("↳ ", theme::MUTED), head.into_iter().chain(words(&reply.text, theme::PLAIN)).collect())
}

fn of_task(result: &TaskResult) -> Vec<Paragraph> {
    let mut detail = vec![said(&result.task.name(), theme::BOLD).into()];
    if let Some(overrule) = result.overrule.as_ref().filter(|overrule| overrule.status.is_some()) {
        detail.push(said(&format!("* Set to {} by {}.", result.status.label(), overrule.by), theme::QUESTION).into());
        detail.extend(overrule.note.iter().map(|note| labelled("Note: ", note)));
    }
    let changed: Vec<&str> = result.changed.iter().take(50).map(|path| &**path).collect();
    let subjects: Vec<&str> = result.commits.iter().map(|commit| commit.subject.as_str()).collect();
    let gaps: Vec<String> =
        result.gaps.iter().take(50).map(|gap| gap.message().say(crate::text::Language::En)).collect();
    let lists =
        [("Not as planned: ", gaps.join("; ")), ("Changed: ", changed.join(", ")), ("Commits: ", subjects.join("; "))];
    detail.extend(lists.iter().filter(|(_, list)| !list.is_empty()).map(|(label, list)| labelled(label, list)));
    if detail.len() == 1 {
        detail.push(Span::styled("It names no file that could show whether it was done.", theme::MUTED).into());
    }
    detail
}
