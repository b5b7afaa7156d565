//! The notes beside a task: what it serves, needs and unblocks. They come in full, and in a few words.

use ratatui::text::Span;

use super::{Walkthrough, sections};
use crate::{
    engine::Current,
    model::{FileAction, Item, Link, LinkKind, Task},
    text::{Language, words},
    tui::{
        theme,
        widgets::{Spans, markdown, pager::Paragraph, said},
    },
};

const MOST_NEIGHBOURS: usize = 30;

impl Walkthrough {
    pub(super) fn notes(&self, node: usize, current: &Current, language: Language) -> Vec<Paragraph> {
        let model = current.context.model();
        let task = model.tasks.iter().find(|task| task.item.key == self.graph.nodes[node].key);
        let needed = |(edge, node): (usize, usize)| {
            let lead = if self.is_faulty(edge) { Span::styled("! ", theme::BAD.bold()) } else { bullet() };
            let reason = markdown::inline(&self.graph.edges[edge].reason.say(language), theme::MUTED);
            let name = vec![said(&self.graph.nodes[node].name(), theme::PLAIN), "\n".into()];
            Paragraph::led(lead, [name, reason].concat())
        };
        let unblocked = |(_, node): (usize, usize)| {
            Paragraph::led(bullet(), vec![said(&self.graph.nodes[node].name(), theme::PLAIN)])
        };
        let has_rows = task.is_some() && self.coverages.iter().any(|coverage| !coverage.matrix.rows.is_empty());
        let served = self.served(node).into_iter().flat_map(|(link, row)| requirement(current, link, row)).collect();
        let verified = task.map(|task| or_else(verification(task), "Nothing says how it is verified."));
        sections([
            ("Serves", if has_rows { or_else(served, "Nothing is linked to it.") } else { served }),
            ("Needs", self.graph.needs(node).take(MOST_NEIGHBOURS).map(needed).collect()),
            ("Unblocks", self.graph.unblocks(node).take(MOST_NEIGHBOURS).map(unblocked).collect()),
            ("Verified by", verified.unwrap_or_default()),
            ("Files", task.map(files).unwrap_or_default()),
        ])
    }

    /// One part for each of the first three notes that has something to say.
    pub(super) fn gist(&self, node: usize, has_titles: bool) -> Vec<Spans> {
        let requirement = |(link, row): (&Link, &Item)| {
            let name = if has_titles { row.name() } else { row.label.clone() };
            vec![theme::link(link.kind, link.strong), " ".into(), said(&name, theme::PLAIN)]
        };
        let unblocked = |(_, node): (usize, usize)| vec![said(&self.graph.nodes[node].label, theme::PLAIN)];
        let parts: [(&'static str, Vec<Spans>); 3] = [
            ("Serves ", self.served(node).into_iter().map(requirement).collect()),
            ("Needs ", self.needed_labels(node)),
            ("Unblocks ", self.graph.unblocks(node).take(MOST_NEIGHBOURS).map(unblocked).collect()),
        ];
        let parts = parts.into_iter().filter(|(_, named)| !named.is_empty());
        parts
            .map(|(title, named)| [vec![Span::styled(title, theme::heading(2))], named.join(&Span::raw(", "))].concat())
            .collect()
    }

    pub(super) fn needed_labels(&self, node: usize) -> Vec<Spans> {
        let label = |(edge, node): (usize, usize)| match &self.graph.nodes[node].label {
            label if self.is_faulty(edge) => vec![said(&format!("!{label}"), theme::BAD.bold())],
            label => vec![said(label, theme::PLAIN)],
        };
        self.graph.needs(node).take(MOST_NEIGHBOURS).map(label).collect()
    }

    fn is_faulty(&self, edge: usize) -> bool {
        self.graph.edges[edge].out_of_order || self.shape.in_cycle[edge]
    }

    /// The requirements that it serves. A guess is shown where it is a row's best, or the best that there is.
    fn served(&self, node: usize) -> Vec<(&Link, &Item)> {
        let mut served = Vec::new();
        for coverage in &self.coverages {
            let column = coverage.matrix.columns.iter().position(|item| item.key == self.graph.nodes[node].key);
            for (row, links) in coverage.matrix.rows.iter().zip(&coverage.links) {
                let is_own =
                    |(_, link): &(usize, &Link)| Some(link.column) == column && link.kind != LinkKind::Rejected;
                served.extend(links.iter().enumerate().find(is_own).map(|(rank, link)| (rank, link, row)));
            }
        }
        served.sort_by_key(|&(rank, link, _)| (link.kind, !link.strong, if link.kind.covers() { 0 } else { rank }));
        let likely = served.iter().take_while(|&&(rank, link, _)| link.kind.covers() || rank == 0).count();
        served.into_iter().take(likely.clamp(1, 12)).map(|(_, link, row)| (link, row)).collect()
    }
}

fn requirement(current: &Current, link: &Link, row: &Item) -> Vec<Paragraph> {
    let guess = if link.kind == LinkKind::Suggested { " (suggested)" } else { "" };
    let name = Paragraph {
        lead: vec![theme::link(link.kind, link.strong), " ".into()],
        text: vec![said(&row.name(), theme::BOLD), Span::styled(guess, theme::MUTED)],
    };
    let quote = quote(current, row)
        .map(|quote| Paragraph::led("  ".into(), markdown::inline(&format!("“{quote}”"), theme::QUOTE)));
    std::iter::once(name).chain(quote).collect()
}

/// The start of an item's own text, unless its title has said it all.
fn quote(current: &Current, item: &Item) -> Option<String> {
    let document = current.document(&item.place)?;
    let lines = document.lines(item.place.lines).filter(|line| line.kind == crate::text::LineKind::Text).take(8);
    let text = lines
        .map(|line| crate::text::blocks::after_marker(line.text).unwrap_or(line.text).trim())
        .collect::<Vec<_>>()
        .join(" ");
    (words::plain(&text).len() > item.name().len() + 8
        || !text.is_empty() && !words::plain(&text).contains(&item.title))
    .then(|| crate::text::safe::shorten(&text, 260))
}

fn files(task: &Task) -> Vec<Paragraph> {
    let line = |file: &crate::model::FileUse| {
        let (verb, style) = match file.action {
            FileAction::Create => ("create ", theme::GOOD),
            FileAction::Modify => ("modify ", theme::DOUBT),
            FileAction::Delete => ("delete ", theme::BAD),
            FileAction::Test => ("test   ", theme::ACCENT),
            FileAction::Read => ("read   ", theme::MUTED),
        };
        Paragraph::led(Span::styled(verb, style), vec![said(&file.path, theme::PLAIN)])
    };
    task.files.iter().take(100).map(line).collect()
}

fn verification(task: &Task) -> Vec<Paragraph> {
    const SHOWN: usize = 8;
    const SET_UP: [&str; 9] =
        ["Produces:", "cd ", "mkdir ", "export ", "cp ", "mv ", "rm ", "git checkout ", "git switch "];
    let mut seen = foldhash::HashSet::default();
    let mut lines: Vec<&String> = task.verification.lines().iter().filter(|line| seen.insert(*line)).collect();
    lines.sort_by_key(|line| SET_UP.iter().any(|command| line.starts_with(command)) && !line.contains("&&"));
    let bullet = |line: &&String| {
        Paragraph::led(Span::styled("• ", theme::ACCENT), vec![said(&words::plain(line), theme::PLAIN)])
    };
    let more = (lines.len() > SHOWN).then(|| Span::styled(format!("  and {} more", lines.len() - SHOWN), theme::MUTED));
    lines.iter().take(SHOWN).map(bullet).chain(more.map(Paragraph::from)).collect()
}

fn bullet() -> Span<'static> {
    Span::styled("• ", theme::ACCENT)
}

fn or_else(paragraphs: Vec<Paragraph>, remark: &'static str) -> Vec<Paragraph> {
    if paragraphs.is_empty() { vec![Span::styled(remark, theme::DOUBT).into()] } else { paragraphs }
}
