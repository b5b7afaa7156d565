//! A matrix as a grid; or, where that would be large and mostly empty, as a list with the gaps first.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::sheet::{IN_A_CELL, ROWS, Sheet, Tone, badge, chip, named};
use crate::{
    model::{Citation, Coverage, ItemKind, Link, LinkKind, Matrix, MatrixKind},
    report::trace::link_name,
    text::{Message, safe},
};

const GRID_COLUMNS: usize = 24;
const GRID_ROWS: usize = 80;
/// Suggestions cost rows × columns, and every save would pay for them.
const CELLS_WITH_SUGGESTIONS: usize = 40_000;
/// Longer labels are written upwards.
const LEVEL_LABEL: usize = 5;

fn mark(kind: LinkKind) -> (&'static str, Tone) {
    match kind {
        LinkKind::Confirmed => ("✓", Tone::Good),
        LinkKind::Cited => ("■", Tone::Note),
        LinkKind::Suspect => ("!", Tone::Warn),
        LinkKind::Suggested => ("~", Tone::Quiet),
        LinkKind::Rejected => ("✕", Tone::Quiet),
    }
}

pub fn render(sheet: &Sheet, matrix: Matrix) -> Markup {
    let is_empty = matrix.rows.is_empty() || matrix.columns.is_empty();
    if is_empty && !sheet.has_template() {
        return Markup::default();
    } else if matrix.columns.iter().all(|column| column.kind == ItemKind::File) && matrix.kind == MatrixKind::Facts {
        return overlaps(sheet, matrix);
    }
    let title = if matrix.kind == MatrixKind::Coverage { "report.coverage" } else { "report.relations" };
    let context = &sheet.current.context;
    let is_small = matrix.rows.len().saturating_mul(matrix.columns.len()) <= CELLS_WITH_SUGGESTIONS;
    let mut coverage = if is_small { context.suggested_coverage(matrix) } else { context.coverage(matrix) };
    for links in &mut coverage.links {
        // Only a row with no real link shows a guess, and only its best.
        let mut wants_guess = !links.iter().any(|link| link.kind.covers());
        links.retain(|link| link.kind != LinkKind::Suggested || std::mem::take(&mut wants_guess));
    }
    let (matrix, linked) = (&coverage.matrix, coverage.covered_rows());
    let about = match matrix.kind {
        MatrixKind::Coverage if linked > 0 => Message::new("report.linked"),
        _ if linked == 0 => Message::new("report.nothing-linked"),
        _ => Message::new("report.related"),
    };
    html! {
        h4 { (sheet.say(title)) " " span.of { (sheet.tell(&matrix.title)) } }
        @if is_empty {
            (sheet.nothing("report.no-matrix"))
        } @else {
            p.about { (sheet.tell(&about.with("linked", linked).with("rows", matrix.rows.len()))) }
            (body(sheet, &coverage))
        }
    }
}

/// The files that more than one task touches. The others are listed with their task.
fn overlaps(sheet: &Sheet, matrix: Matrix) -> Markup {
    let turn = |it: Citation| Citation { row: it.column, column: it.row, place: it.place };
    let citations = matrix.citations.into_iter().map(turn).collect();
    let turned = Matrix { rows: matrix.columns, columns: matrix.rows, citations, ..matrix };
    let Coverage { matrix, links } = sheet.current.context.coverage(turned);
    let (rows, links): (Vec<_>, Vec<_>) =
        matrix.rows.into_iter().zip(links).filter(|(_, links)| links.len() > 1).unzip();
    let shared = Coverage { matrix: Matrix { rows, ..matrix }, links };
    html! {
        h4 { (sheet.say("report.overlaps")) " " span.of { (sheet.tell(&shared.matrix.title)) } }
        @if shared.links.is_empty() {
            (sheet.nothing("report.no-overlaps"))
        } @else {
            p.about { (sheet.say("report.overlaps-about")) }
            (body(sheet, &shared))
        }
    }
}

fn body(sheet: &Sheet, coverage: &Coverage) -> Markup {
    let matrix = &coverage.matrix;
    let kinds: BTreeSet<LinkKind> = coverage.links.iter().flatten().map(|link| link.kind).collect();
    html! {
        @if matrix.columns.len() <= GRID_COLUMNS && matrix.rows.len() <= GRID_ROWS { (grid(sheet, coverage)) } @else { (list(sheet, coverage)) }
        @if matrix.kind != MatrixKind::Facts {
            ul.legend {
                @for kind in kinds {
                    li {
                        b.mark.(mark(kind).1.class()) { (mark(kind).0) } " " (sheet.tell(&link_name(kind)))
                        @if kind == LinkKind::Suggested { " " (sheet.say("report.only-a-guess")) }
                    }
                }
            }
        }
    }
}

/// Where the documents cite nothing at all, marking every row would say nothing.
fn gaps(coverage: &Coverage) -> Vec<bool> {
    let has_gaps = coverage.matrix.kind == MatrixKind::Coverage && coverage.covered_rows() > 0;
    (0..coverage.links.len()).map(|row| has_gaps && !coverage.is_covered(row)).collect()
}

fn sign(link: &Link) -> Markup {
    let (sign, tone) = mark(link.kind);
    let words = (!link.words.is_empty()).then(|| safe::fit(&link.words.join(", "), 120));
    html! { b.mark.(tone.class()) title=[words] { (sign) } }
}

fn grid(sheet: &Sheet, coverage: &Coverage) -> Markup {
    let (matrix, gaps) = (&coverage.matrix, gaps(coverage));
    let is_upright = matrix.columns.iter().any(|column| column.label.chars().count() > LEVEL_LABEL);
    html! {
        div.scroll {
            table.grid.upright[is_upright] {
                thead { tr { td {} @for column in &matrix.columns { th scope="col" { (chip(column)) } } } }
                tbody {
                    @for (index, row) in matrix.rows.iter().enumerate() {
                        tr.gap[gaps[index]] {
                            th scope="row" {
                                span { (named(row, 110)) }
                                @if gaps[index] { " " (badge(&sheet.say("trace.no-link"), Tone::Bad)) }
                            }
                            @for column in 0..matrix.columns.len() { td { @if let Some(link) = coverage.link(index, column) { (sign(link)) } } }
                        }
                    }
                }
            }
        }
        @if matrix.kind != MatrixKind::Facts {
            ul.key { @for column in matrix.columns.iter().filter(|it| it.title != it.label) { li { (named(column, 70)) } } }
        }
    }
}

fn list(sheet: &Sheet, coverage: &Coverage) -> Markup {
    let (matrix, gaps) = (&coverage.matrix, gaps(coverage));
    let mut rows: Vec<usize> = (0..matrix.rows.len()).collect();
    rows.sort_by_key(|&row| !gaps[row]);
    html! {
        ul.items.judged {
            @for &row in rows.iter().take(ROWS) {
                li {
                    div { (named(&matrix.rows[row], 110)) }
                    span.links {
                        @if gaps[row] { (badge(&sheet.say("trace.no-link"), Tone::Bad)) " " }
                        @for link in coverage.links[row].iter().take(IN_A_CELL) { span { (sign(link)) (chip(&matrix.columns[link.column])) } " " }
                        (sheet.more(coverage.links[row].len(), IN_A_CELL))
                    }
                }
            }
        }
        (sheet.more(rows.len(), ROWS))
    }
}
