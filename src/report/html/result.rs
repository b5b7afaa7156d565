//! A result: the plan compared with the changes.

use maud::{Markup, html};

use super::{
    findings, looks,
    sheet::{IN_A_CELL, ROWS, Sheet, Tone, badge, chip, named, plain, rich},
};
use crate::{
    model::{Commit, Item, ItemKind, Reconciliation, Reflection, Shortfall, TaskResult, TaskStatus},
    review::Severity,
};

const COMMITS_SHOWN: usize = 4;

pub fn render(sheet: &Sheet) -> Markup {
    let result = sheet.current.reconciliation();
    let results = html! {
        @if let Some(result) = result.filter(|result| !result.is_pending()) {
            (tasks(sheet, result))
            (reflections(sheet, result))
            h4 { (sheet.say("report.excess")) }
            @if result.excess.is_empty() { (sheet.nothing("report.no-excess")) } @else { p { (sheet.codes(&result.excess, ROWS)) } }
        } @else {
            (sheet.nothing(if result.is_some() { "report.no-changes" } else { "report.no-history" }))
        }
        @if !sheet.current.is_pending() { (findings::phases(sheet)) (findings::table(sheet)) }
        (findings::verdict(sheet))
    };
    html! { (sheet.section("report.result-summary", summary(sheet, result))) (sheet.section("report.results", results)) }
}

fn commit(commit: &Commit) -> Markup {
    html! { code { (commit.short_id()) } " " (plain(&commit.subject)) }
}

fn summary(sheet: &Sheet, result: Option<&Reconciliation>) -> Markup {
    html! {
        dl.facts {
            @for (stage, paths) in findings::documents(sheet) {
                dt { (looks::stage_title(stage, sheet.language)) }
                dd { @if paths.is_empty() { (sheet.say("report.no-document")) } (sheet.codes(&paths, IN_A_CELL)) }
            }
            @if let Some(changes) = result.map(|result| &result.changes) {
                dt { (sheet.say("report.base")) }
                dd { @if let Some(base) = &changes.base { (commit(base)) } @else { (sheet.say("report.no-commits")) } }
                dt { (sheet.say("report.until")) }
                dd { @if let Some(until) = &changes.until { (commit(until)) } @else { (sheet.say("report.work-tree")) } }
                @if !changes.is_pending {
                    dt { (sheet.say("range.title")) }
                    dd { (plain(&crate::report::result::range(changes, sheet.language))) }
                }
                dt { (sheet.say("report.changed-files")) }
                dd { (changes.files.len()) }
            }
        }
    }
}

fn look(status: TaskStatus) -> (&'static str, Tone) {
    match status {
        TaskStatus::Done => ("report.done", Tone::Good),
        TaskStatus::Partial => ("report.partial", Tone::Warn),
        TaskStatus::Missing => ("report.missing", Tone::Bad),
        TaskStatus::Manual => ("report.manual", Tone::Note),
    }
}

fn tasks(sheet: &Sheet, result: &Reconciliation) -> Markup {
    let counts =
        TaskStatus::ALL.map(|status| (look(status), result.tasks.iter().filter(|it| it.status == status).count()));
    let mut tasks: Vec<&TaskResult> = result.tasks.iter().collect();
    let has_critical = sheet.current.findings().any(|finding| finding.severity == Severity::Critical);
    let is_unaccounted =
        sheet.current.stored.gate.is_ok() && !has_critical && tasks.iter().any(|it| it.status == TaskStatus::Missing);
    if tasks.len() > ROWS {
        tasks.sort_by_key(|task| task.status == TaskStatus::Done);
    }
    html! {
        h4 { (sheet.say("report.task-coverage")) }
        @if tasks.is_empty() {
            (sheet.nothing("report.no-tasks"))
        } @else {
            ul.tiles { @for ((label, tone), count) in counts { (sheet.tile(count, &sheet.say(label), tone.if_any(count))) } }
            div.bar { @for ((_, tone), count) in counts { @if count > 0 { i.(tone.class()) style={ "flex:" (count) } {} } } }
            @if is_unaccounted { p.callout.warn { (rich(&sheet.say("report.recorded-earlier"))) } }
            table.rows.evidence {
                thead { tr { @for id in ["report.task", "report.status", "report.evidence"] { th { (sheet.say(id)) } } } }
                tbody { @for task in tasks.iter().take(ROWS) { (row(sheet, task)) } }
            }
            (sheet.more(tasks.len(), ROWS))
        }
    }
}

fn row(sheet: &Sheet, result: &TaskResult) -> Markup {
    let (label, tone) = look(result.status);
    html! {
        tr {
            td { (chip(&result.task)) " " b { (plain(&result.task.title)) } }
            td {
                (badge(&sheet.say(label), tone))
                @if let Some(overrule) = &result.overrule {
                    @if overrule.status.is_some() { small { (sheet.tell(&message!("report.overruled", name = &overrule.by))) } }
                    @if let Some(note) = &overrule.note { span.excerpt { (rich(note)) } }
                }
            }
            td {
                @for path in result.changed.iter().take(IN_A_CELL) {
                    span.line { em { (sheet.say("report.changed")) } " " code { (plain(path)) } }
                }
                (sheet.more(result.changed.len(), IN_A_CELL))
                @for gap in result.gaps.iter().take(IN_A_CELL) {
                    @if gap.shortfall == Shortfall::Untouched {
                        span.line.bad { em { (sheet.say("report.untouched")) } " " code { (plain(&gap.path)) } }
                    } @else {
                        span.line.bad[gap.shortfall.is_certain()] { (plain(&gap.message().say(sheet.language))) }
                    }
                }
                (sheet.more(result.gaps.len(), IN_A_CELL))
                @for own in result.commits.iter().take(COMMITS_SHOWN) {
                    span.line { em { (sheet.say("report.commit")) } " " (commit(own)) }
                }
                (sheet.more(result.commits.len(), COMMITS_SHOWN))
                @if result.changed.is_empty() && result.gaps.is_empty() && result.commits.is_empty() {
                    span.nothing { (sheet.say("report.no-evidence")) }
                }
            }
        }
    }
}

fn reflections(sheet: &Sheet, result: &Reconciliation) -> Markup {
    let kinds = [
        ("report.outcomes", ItemKind::Outcome),
        ("report.requirements", ItemKind::Requirement),
        ("report.criteria", ItemKind::Criterion),
    ];
    let look = |reflection| match reflection {
        Reflection::Reflected => ("report.reflected", Tone::Good),
        Reflection::Partly => ("report.partial", Tone::Warn),
        Reflection::NotReflected => ("report.missing", Tone::Bad),
        Reflection::Unknown => ("report.unknown", Tone::Quiet),
    };
    html! {
        h4 { (sheet.say("report.reflection")) }
        p.about { (sheet.say("report.reflection-about")) }
        @for (title, kind) in kinds {
            @let rows: Vec<&(Item, Reflection)> = result.reflected.iter().filter(|(item, _)| item.kind == kind).collect();
            @if !rows.is_empty() || kind != ItemKind::Criterion && sheet.has_template() {
                @let count = |wanted| rows.iter().filter(|row| row.1 == wanted).count();
                @let unknown = count(Reflection::Unknown);
                h5 {
                    (sheet.say(title)) " " (count(Reflection::Reflected)) "/" (rows.len())
                    @if unknown > 0 { " " span.count { (sheet.say("report.unknown")) ": " (unknown) } }
                }
                ul.items.judged {
                    @for (item, reflection) in rows.iter().take(ROWS) {
                        @let (label, tone) = look(*reflection);
                        li { div { (named(item, 240)) } (badge(&sheet.say(label), tone)) }
                    }
                }
                (sheet.more(rows.len(), ROWS))
            }
        }
    }
}
