//! Findings as Markdown, for their author or a pull request.

use super::{Run, text::location, verdict};
use crate::{
    engine::Current,
    review::{Decision, Finding, Verdict},
    text::{Language, Message, markdown::inline, safe},
};

fn code(text: &str) -> String {
    format!("`{}`", safe::one_line(text).replace('`', "'"))
}

fn item(current: &Current, finding: &Finding) -> String {
    let (id, place) = (inline(&finding.id), code(&location(current, finding)));
    let mut item = format!("- **{id} {}** {place}: {}\n", finding.severity.name(), inline(&finding.text));
    for (label, text) in [("Quote", &finding.fragment), ("Fix", &finding.fix), ("Note", &finding.note)] {
        item.extend(text.iter().map(|text| format!("  - {label}: {}\n", inline(text))));
    }
    item.extend(finding.replies.iter().map(|it| format!("  - Reply from {}: {}\n", inline(&it.by), inline(&it.text))));
    item
}

/// A unit's open findings, gravest first.
pub fn open_findings(current: &Current) -> String {
    let mut open: Vec<&Finding> = current.open_findings().collect();
    open.sort_by_key(|finding| finding.severity);
    open.into_iter().map(|finding| item(current, finding)).collect()
}

pub fn heading(current: &Current, language: Language) -> String {
    let state = inline(&verdict::of_unit(current).say(language));
    format!("### {} {}: {state}\n", current.stage().title(), code(&current.context.shown(&current.context.unit.path)))
}

pub fn render(run: &Run) -> String {
    let say = |message: &Message| inline(&message.say(run.language));
    let mut blocks = Vec::new();
    for current in &run.units {
        blocks.extend([heading(current, run.language), open_findings(current)]);
        blocks.extend(verdict::remarks(current, run.language).iter().map(|remark| say(remark) + "\n"));
    }
    let written: Vec<Message> = run.written.iter().map(|path| message!("note.wrote", path = path)).collect();
    blocks.extend(verdict::of_run(run).iter().chain(run.notes).chain(&written).map(|line| say(line) + "\n"));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// What a sitting decided in one unit, and what is still open. `is_new` tells the findings that it touched.
pub fn account(current: &Current, is_new: &dyn Fn(&Finding) -> bool, language: Language) -> String {
    const LINES: usize = 12;
    let line = |finding: &Finding| {
        let by = finding.verdict_by.as_ref().map(|name| format!(" ({})", inline(name))).unwrap_or_default();
        let note = finding.note.as_ref().map(|note| format!("\n  - Note: {}", inline(note))).unwrap_or_default();
        let (id, decision) = (inline(&finding.id), Decision::on(finding).name());
        let place = if finding.is_open() { format!(" {}", code(&location(current, finding))) } else { String::new() };
        format!(
            "- {id} {} **{decision}**{by}{place}:  {}{note}\n",
            finding.severity.name(),
            inline(&safe::shorten(&finding.text, 160))
        )
    };
    let mut account = heading(current, language);
    let mut signers: Vec<&str> =
        current.review.phases.iter().filter(|it| it.passed).filter_map(|it| it.signed_by.as_deref()).collect();
    signers.sort_unstable();
    signers.dedup();
    if !signers.is_empty() {
        account += &format!("- Signed by {}\n", inline(&signers.join(", ")));
    }
    for is_open in [false, true] {
        let wanted = |it: &&Finding| if is_open { it.verdict == Verdict::Open } else { !it.is_open() && is_new(it) };
        let mut findings: Vec<&Finding> = current.findings().filter(wanted).collect();
        findings.sort_by_key(|finding| finding.severity);
        account.extend(findings.iter().take(LINES).map(|finding| line(finding)));
        if findings.len() > LINES {
            account += &format!("- and {} more {}\n", findings.len() - LINES, if is_open { "open" } else { "decided" });
        }
    }
    account
}
