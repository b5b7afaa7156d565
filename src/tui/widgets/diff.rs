//! Two versions of a text as paragraphs, line by line and word by word.

use std::time::Duration;

use ratatui::text::Span;
use similar::{ChangeTag, DiffOp, TextDiff};

use super::{markdown::displayable, pager::Paragraph};
use crate::tui::theme;

/// Past this a diff is made coarser, not slower.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    Lines,
    Words,
}

pub fn paragraphs(before: &str, after: &str, grain: Grain) -> Vec<Paragraph> {
    let (old, new): (Vec<&str>, Vec<&str>) = (before.lines().collect(), after.lines().collect());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let mut paragraphs = Vec::new();
    for (index, group) in diff.grouped_ops(2).iter().enumerate() {
        paragraphs.extend((index > 0).then(|| Span::styled("  ⋯", theme::MUTED).into()));
        for op in group {
            let (removed, added) = (&old[op.old_range()], &new[op.new_range()]);
            let whole = |lines: &[&str], sign, style| -> Vec<Paragraph> {
                let line = |line: &&str| {
                    Paragraph::led(Span::styled(sign, style), vec![Span::styled(displayable(line), style)])
                };
                lines.iter().map(line).collect()
            };
            match op {
                DiffOp::Equal { .. } => paragraphs.extend(whole(added, "  ", theme::MUTED)),
                DiffOp::Replace { .. } if grain == Grain::Words => paragraphs.push(by_word(removed, added)),
                _ => paragraphs.extend([whole(removed, "- ", theme::BAD), whole(added, "+ ", theme::GOOD)].concat()),
            }
        }
    }
    paragraphs
}

fn by_word(removed: &[&str], added: &[&str]) -> Paragraph {
    let [old, new] =
        [removed, added].map(|lines| lines.iter().map(|line| displayable(line)).collect::<Vec<_>>().join("\n"));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_words(&old, &new);
    let (mut spans, mut previous) = (Vec::new(), ChangeTag::Equal);
    for change in diff.iter_all_changes() {
        // Where strikethrough does not show, the old word would run into the new.
        if (std::mem::replace(&mut previous, change.tag()), change.tag()) == (ChangeTag::Delete, ChangeTag::Insert) {
            spans.push(Span::styled("→", theme::MUTED));
        }
        let style = match change.tag() {
            ChangeTag::Equal => theme::PLAIN,
            ChangeTag::Delete => theme::BAD.crossed_out(),
            ChangeTag::Insert => theme::GOOD.bold().underlined(),
        };
        spans.push(Span::styled(change.value().to_owned(), style));
    }
    Paragraph::led(Span::styled("~ ", theme::DOUBT), spans)
}
