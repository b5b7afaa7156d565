//! What the review came to: its phases, its findings and its verdict.

use maud::{Markup, html};

use super::{
    looks,
    sheet::{ROWS, Sheet, Tone, badge, plain, rich},
};
use crate::{
    report::{Run, Scope, verdict},
    review::{Finding, Review, Severity, Signing, Stage, Verdict},
    text::{FilePath, Message, Place, safe},
};

/// What the usual phases ask. Any other phase goes by its name alone.
const PHASES: [(&str, &str); 8] = [
    ("structure", "report.phase-structure"),
    ("completeness", "report.phase-completeness"),
    ("coverage", "report.phase-coverage"),
    ("clarity", "report.phase-clarity"),
    ("consistency", "report.phase-consistency"),
    ("alignment", "report.phase-alignment"),
    ("dependencies", "report.phase-dependencies"),
    ("verifiability", "report.phase-verifiability"),
];

/// The last block of an intent, a spec or a plan.
pub fn results(sheet: &Sheet) -> Markup {
    sheet.section("report.results", html! { (phases(sheet)) (changed_sections(sheet)) (table(sheet)) (verdict(sheet)) })
}

fn severity_tone(severity: Severity) -> Tone {
    match severity {
        Severity::Critical => Tone::Bad,
        Severity::Warning => Tone::Warn,
        Severity::Info => Tone::Note,
    }
}

fn open_in<'a>(sheet: &Sheet<'a>, phase: usize) -> impl Iterator<Item = &'a Finding> {
    let current = sheet.current;
    current.findings().filter(move |it| it.is_open() && Review::phase_index(&current.stored.specs, it) == phase)
}

pub fn phases(sheet: &Sheet) -> Markup {
    let (review, specs) = (&sheet.current.review, &sheet.current.stored.specs);
    let blocked_at = review.blocked_at(specs).unwrap_or(usize::MAX);
    let phase = |index: usize, name: &str| {
        let record = review.phase(name).filter(|phase| phase.passed);
        let (sign, status, tone) = match record.map(|phase| &phase.signed_by) {
            Some(Some(name)) => ("✓", message!("report.signed", name = name), Tone::Good),
            Some(None) => ("✓", Message::new("report.passed"), Tone::Good),
            None if open_in(sheet, index).any(|finding| finding.blocks()) => {
                ("✕", Message::new("report.blocked"), Tone::Bad)
            }
            None if index > blocked_at => ("–", Message::new("report.waiting"), Tone::Quiet),
            None => ("○", Message::new("report.unsigned"), Tone::Note),
        };
        let open = open_in(sheet, index).count();
        html! {
            li.(tone.class()) {
                b { (plain(name)) }
                span.status { (sign) " " (sheet.tell(&status)) }
                @if let Some((_, asks)) = PHASES.iter().find(|(known, _)| *known == name) { small { (sheet.say(asks)) } }
                @if open > 0 { small.open { (sheet.tell(&message!("report.open-count", count = open))) } }
            }
        }
    };
    let foreign = review.phases.iter().filter(|phase| specs.iter().all(|spec| spec.name != phase.name));
    let names = specs.iter().map(|spec| spec.name).chain(foreign.map(|phase| &*phase.name));
    html! {
        h4 { (sheet.say("report.phases")) }
        ol.phases { @for (index, name) in names.take(ROWS).enumerate() { (phase(index, name)) } }
    }
}

/// Those that differ from the text that was last signed, each with the findings in it.
fn changed_sections(sheet: &Sheet) -> Markup {
    let current = sheet.current;
    let changed = current.changed_since_signing().unwrap_or_default();
    let title = |place: &Place| current.document(place).and_then(|it| Some(it.section_at(place.line())?.title.clone()));
    let is_in = |finding: &Finding, place: &Place| finding.place.as_ref().is_some_and(|own| place.holds(own));
    html! {
        @if !changed.is_empty() {
            h4 { (sheet.say("report.changed-sections")) }
            ul {
                @for place in changed.iter().take(ROWS) {
                    li {
                        (plain(&title(place).unwrap_or_default())) " "
                        small { (plain(place.path.name())) ":" (place.line()) }
                        @for finding in current.findings().filter(|it| is_in(it, place)) { " " b.id { (safe::fit(&finding.id, 32)) } }
                    }
                }
            }
            (sheet.more(changed.len(), ROWS))
        }
    }
}

/// Open ones first, and gravest first.
pub fn table(sheet: &Sheet) -> Markup {
    let mut findings: Vec<&Finding> = sheet.current.findings().collect();
    findings.sort_by_key(|finding| (!finding.is_open(), finding.severity));
    html! {
        h4 { (sheet.say("report.findings")) @if findings.len() > 1 { " " span.count { (findings.len()) } } }
        @if findings.is_empty() {
            (sheet.nothing("report.no-findings"))
        } @else {
            table.rows.findings {
                thead { tr { @for id in ["report.id", "report.where", "report.finding", "report.verdict"] { th { (sheet.say(id)) } } } }
                tbody { @for finding in findings.iter().take(ROWS) { (row(sheet, finding)) } }
            }
            (sheet.more(findings.len(), ROWS))
        }
    }
}

fn row(sheet: &Sheet, finding: &Finding) -> Markup {
    let (verdict, tone) = match finding.verdict {
        Verdict::Open if finding.fix_requested => ("report.fix-requested", Tone::Warn),
        Verdict::Open => ("report.open", Tone::Warn),
        Verdict::Accepted => ("report.accepted", Tone::Note),
        Verdict::Wontfix => ("report.wontfix", Tone::Quiet),
        Verdict::Fixed => ("report.fixed", Tone::Good),
    };
    let place = finding.place.as_ref().map(|place| match place.path == sheet.current.context.unit.path {
        true => message!("trace.line", line = place.line()).say(sheet.language),
        false => format!("{}:{}", place.path.name(), place.line()),
    });
    let source = finding.rule().or(finding.raised_by.as_deref());
    html! {
        tr.closed[!finding.is_open()] {
            td { b.id { (safe::fit(&finding.id, 32)) } " " (badge(finding.severity.name(), severity_tone(finding.severity))) }
            td {
                @if let Some(section) = &finding.section { (rich(&safe::shorten(section.trim_start_matches(['#', ' ']), 120))) }
                small { (plain(&place.iter().chain([&finding.phase]).map(String::as_str).collect::<Vec<_>>().join(" · "))) }
            }
            td {
                (rich(&finding.text))
                @if let Some(fragment) = &finding.fragment { blockquote { (plain(fragment)) } }
                @if let Some(fix) = &finding.fix { span.excerpt { b { (sheet.say("report.fix")) } " " (rich(fix)) } }
                @if let Some(source) = source { small { (plain(source)) } }
                @for reply in &finding.replies { span.excerpt { b { (plain(&reply.by)) } " " (plain(&reply.at)) ": " (rich(&reply.text)) } }
            }
            td {
                (badge(&sheet.say(verdict), tone))
                @for detail in [&finding.verdict_by, &finding.verdict_at].into_iter().flatten() { small { (plain(detail)) } }
                @if let Some(note) = &finding.note { span.excerpt { (rich(note)) } }
            }
        }
    }
}

/// The counts, the verdict with the next step, and the chain of documents.
pub fn verdict(sheet: &Sheet) -> Markup {
    let current = sheet.current;
    let advisory: Vec<usize> =
        (0..current.stored.specs.len()).filter(|&at| current.stored.specs[at].signing == Signing::Advisory).collect();
    let notes: usize = advisory.iter().map(|&phase| open_in(sheet, phase).count()).sum();
    let closed = current.findings().filter(|finding| !finding.is_open()).count();
    let run = Run { units: vec![current], scope: Scope::Named, language: sheet.language, written: &[], notes: &[] };
    // The tasks' counts have a block of their own.
    let counts = current.reconciliation().map(crate::report::result::task_counts);
    let remarks =
        verdict::remarks(current, sheet.language).into_iter().filter(|remark| Some(remark) != counts.as_ref());
    let (sign, _, tone) = looks::look(current.state());
    html! {
        h4 { (sheet.say("report.verdict")) }
        ul.tiles {
            @for severity in Severity::ALL {
                @let count = verdict::open_count(current, severity);
                @let label = message!("report.open-of", severity = severity.name()).say(sheet.language);
                (sheet.tile(count, &label, severity_tone(severity).if_any(count)))
            }
            @if !advisory.is_empty() { (sheet.tile(notes, &sheet.say("report.advisory-notes"), Tone::Note.if_any(notes))) }
            (sheet.tile(closed, &sheet.say("report.closed"), Tone::Quiet))
        }
        div.callout.verdict.(tone.class()) {
            p { b { (sign) " " (sheet.tell(&verdict::of_unit(current))) } }
            @for line in remarks.chain(verdict::of_run(&run).into_iter().skip(1)) { p { (sheet.tell(&line)) } }
            @if current.stage() == Stage::Intent && sheet.has_template() { p { (rich(&sheet.say("report.after-intent"))) } }
        }
        @if current.stage() != Stage::Intent { (chain(sheet)) }
    }
}

/// The stages up to this one, each with its documents.
pub fn documents(sheet: &Sheet) -> Vec<(Stage, Vec<FilePath>)> {
    let context = &sheet.current.context;
    let stages = Stage::ALL.into_iter().filter(|&stage| stage <= context.unit.subject);
    let paths = |stage| (stage, context.documents_of(stage).iter().map(|document| document.path.clone()).collect());
    stages.filter(|&stage| !context.topic.format.phases(stage).is_empty()).map(paths).collect()
}

fn chain(sheet: &Sheet) -> Markup {
    let stages = documents(sheet);
    let is_result = sheet.current.stage() == Stage::Result;
    html! {
        @if stages.len() > 1 || is_result {
            ol.chain {
                @for (stage, paths) in &stages {
                    li {
                        b { (looks::stage_title(*stage, sheet.language)) }
                        small { (paths.first().map_or_else(|| sheet.say("report.no-document"), |path| plain(path.name()))) }
                    }
                }
                @if is_result { li { b { (looks::stage_title(Stage::Result, sheet.language)) } small { "git diff" } } }
            }
        }
    }
}
