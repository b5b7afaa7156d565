//! Planned beside delivered: the code that a task gives, with what became of each line.

use ratatui::text::{Line, Span};

use super::sheet::{Row, words};
use crate::{
    model::{Arrival, Delivery},
    tui::{
        theme,
        widgets::{count, markdown::displayable, said},
    },
};

/// `✓ 40 lines arrived · ≈ 3 changed · ✗ 2 did not`
fn tally(deliveries: &[Delivery]) -> Vec<Span<'static>> {
    let sum = |of: fn(&Delivery) -> usize| deliveries.iter().map(of).sum::<usize>();
    let (arrived, changed, absent) = (sum(Delivery::arrived), sum(Delivery::changed), sum(Delivery::absent));
    let parts = [
        (arrived, format!("✓ {} arrived", count(arrived, "line")), theme::GOOD),
        (changed, format!("≈ {changed} changed"), theme::DOUBT),
        (absent, format!("✗ {absent} not found"), theme::BAD),
    ];
    let parts = parts.into_iter().filter(|part| part.0 > 0).map(|(_, text, style)| vec![Span::styled(text, style)]);
    parts.collect::<Vec<_>>().join(&Span::styled(" · ", theme::MUTED))
}

pub fn summary(deliveries: &[Delivery]) -> Option<Row> {
    let line = [vec![Span::styled("Its code: ", theme::MUTED)], tally(deliveries)].concat();
    (!deliveries.is_empty()).then(|| Row::Words(Line::from(line)))
}

pub fn rows(deliveries: &[Delivery]) -> Vec<Row> {
    let mut rows = Vec::new();
    for delivery in deliveries {
        let file = delivery.file.as_ref().map_or("no changed file".into(), ToString::to_string);
        rows.push(Row::Words(said(&format!("Line {} → {file}", delivery.place.line()), theme::heading(2)).into()));
        rows.push(Row::Words(Line::from(tally(std::slice::from_ref(delivery)))));
        rows.extend(differences(delivery));
    }
    rows.extend(rows.is_empty().then(|| words("This task gives no code.", theme::MUTED)));
    rows
}

/// The lines that did not arrive as planned, with one line around each run of them.
fn differences(delivery: &Delivery) -> Vec<Row> {
    let lines = &delivery.lines;
    let differs = |at: usize| lines.get(at).is_some_and(|it| matches!(it.1, Arrival::Changed(_) | Arrival::Absent));
    let quote =
        |mark, style, text: &str, own| Row::Quote(Span::styled(mark, style), Span::styled(displayable(text), own));
    let (mut rows, mut last_shown) = (Vec::new(), None);
    for (at, (text, arrival)) in lines.iter().enumerate() {
        if !(differs(at) || differs(at + 1) || at > 0 && differs(at - 1)) {
            continue;
        }
        rows.extend(last_shown.replace(at).filter(|last| last + 1 < at).map(|_| words("     ⋯", theme::MUTED)));
        match arrival {
            Arrival::Arrived | Arrival::TooShort => rows.push(quote("     ", theme::MUTED, text, theme::MUTED)),
            Arrival::Absent => rows.push(quote("   ✗ ", theme::BAD, text, theme::PLAIN)),
            Arrival::Changed(made) => {
                let indent = &text[..text.len() - text.trim_start().len()];
                rows.push(quote("plan ", theme::DOUBT, text, theme::MUTED));
                rows.push(quote(" now ", theme::DOUBT, &format!("{indent}{made}"), theme::PLAIN));
            }
        }
    }
    rows
}
