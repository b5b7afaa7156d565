//! The trace as one Mermaid flowchart, with a subgraph for each graph and matrix.

use super::{Shaped, Trace, link_name};
use crate::{
    model::{Basis, Coverage, Item, LinkKind, MatrixKind},
    text::safe,
};

const LABEL_COLUMNS: usize = 70;

pub fn render(trace: &Trace) -> String {
    let mut chart = Chart { trace, lines: vec!["flowchart LR".into()], links: 0, faulty_links: Vec::new() };
    trace.graphs.iter().enumerate().for_each(|(index, shaped)| chart.graph(&format!("g{index}"), shaped));
    trace.coverages.iter().enumerate().for_each(|(index, coverage)| chart.matrix(&format!("m{index}"), coverage));
    chart.lines.push("  classDef gap stroke:#c0392b,stroke-width:2px,stroke-dasharray:4".into());
    if !chart.faulty_links.is_empty() {
        chart.lines.push(format!("  linkStyle {} stroke:#c0392b,stroke-width:2px", chart.faulty_links.join(",")));
    }
    chart.lines.join("\n") + "\n"
}

struct Chart<'a> {
    trace: &'a Trace<'a>,
    lines: Vec<String>,
    /// Mermaid styles a link by its position in the chart.
    links: usize,
    faulty_links: Vec<String>,
}

impl Chart<'_> {
    fn node(&mut self, id: &str, item: &Item, class: &str) {
        self.lines.push(format!("    {id}[{}]{class}", label(&item.name())));
    }

    fn link(&mut self, from: &str, arrow: &str, text: Option<String>, to: &str) {
        let text = text.map(|text| format!("|{}|", label(&text))).unwrap_or_default();
        self.lines.push(format!("    {from} {arrow}{text} {to}"));
        self.links += 1;
    }

    fn graph(&mut self, id: &str, shaped: &Shaped) {
        let graph = &shaped.graph;
        if graph.nodes.is_empty() {
            return;
        }
        self.lines.push(format!("  subgraph {id}[{}]", label(&self.trace.say(&graph.title))));
        graph.nodes.iter().enumerate().for_each(|(index, node)| self.node(&format!("{id}n{index}"), node, ""));
        for (index, (edge, (before, after))) in graph.edges.iter().zip(&graph.ends).enumerate() {
            let arrow = match edge.basis() {
                _ if shaped.is_on_longest_chain(index) => "==>",
                Basis::Stated => "-->",
                Basis::Inferred => "-.->",
            };
            let mut text = self.trace.say(&edge.reason).replace('`', "");
            if let Some(fault) = shaped.fault(index) {
                text = format!("{}, {text}", self.trace.say(&fault.message()));
                self.faulty_links.push(self.links.to_string());
            }
            self.link(&format!("{id}n{before}"), arrow, Some(text), &format!("{id}n{after}"));
        }
        self.lines.push("  end".into());
    }

    fn matrix(&mut self, id: &str, coverage: &Coverage) {
        let matrix = &coverage.matrix;
        if matrix.rows.is_empty() {
            return;
        }
        self.lines.push(format!("  subgraph {id}[{}]", label(&self.trace.say(&matrix.title))));
        matrix.columns.iter().enumerate().for_each(|(index, item)| self.node(&format!("{id}c{index}"), item, ""));
        for (index, (row, links)) in matrix.rows.iter().zip(&coverage.links).enumerate() {
            let (row_id, is_covered) = (format!("{id}r{index}"), coverage.is_covered(index));
            self.node(&row_id, row, if matrix.kind == MatrixKind::Coverage && !is_covered { ":::gap" } else { "" });
            // Every suggestion would bury the links that count.
            let guess = links.iter().find(|link| link.kind == LinkKind::Suggested).filter(|_| !is_covered);
            for link in links.iter().filter(|link| link.kind.covers()).chain(guess) {
                let text = (link.kind != LinkKind::Cited).then(|| self.trace.say(&link_name(link.kind)));
                let arrow = if link.kind.covers() { "---" } else { "-.-" };
                self.link(&row_id, arrow, text, &format!("{id}c{}", link.column));
            }
        }
        self.lines.push("  end".into());
    }
}

/// Quoted, with all that Mermaid, its Markdown or HTML could act on written as a character code.
fn label(text: &str) -> String {
    let text = safe::fit(text, LABEL_COLUMNS);
    let mut quoted = String::from('"');
    for (at, c) in text.char_indices() {
        let stays = match c {
            // Mermaid takes any line with `direction LR` in it for that statement.
            _ if c.is_whitespace() => c == ' ' && !text[..at].ends_with("direction"),
            '.' | '-' => text[at + 1..].starts_with(char::is_alphanumeric),
            ',' | '/' | '×' | '§' | '…' | '—' | '→' => true,
            _ => c.is_alphanumeric(),
        };
        if stays { quoted.push(c) } else { quoted.push_str(&format!("#{};", u32::from(c))) }
    }
    quoted + if text.is_empty() { " \"" } else { "\"" }
}

#[cfg(test)]
mod tests {
    use super::label;

    #[test]
    fn a_label_keeps_words_and_paths_and_encodes_the_rest() {
        assert_eq!(label("T1 Правка src/a-b.rs"), "\"T1 Правка src/a-b.rs\"");
        assert_eq!(label("\"]<b>#1;"), "\"#34;#93;#60;b#62;#35;1#59;\"");
        assert_eq!(label("1. direction LR"), "\"1#46; direction#32;LR\"");
        assert_eq!(label(""), "\" \"");
    }
}
