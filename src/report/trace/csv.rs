//! The trace as one table: a row for each edge and link, and for each item that has none.

use csv::{QuoteStyle, WriterBuilder};

use super::{Shaped, Trace, basis_name};
use crate::{
    model::{Coverage, Item},
    text::safe,
};

const HEADER: [&str; 11] =
    ["view", "title", "from", "from_title", "from_place", "to", "to_title", "to_place", "kind", "marks", "reason"];

#[derive(Default)]
struct Row<'a> {
    from: Option<&'a Item>,
    to: Option<&'a Item>,
    kind: &'static str,
    marks: String,
    reason: String,
}

pub fn render(trace: &Trace) -> Result<String, csv::Error> {
    let graphs = trace.graphs.iter().map(|shaped| ("graph", &shaped.graph.title, edges(trace, shaped)));
    let matrices = trace.coverages.iter().map(|coverage| ("matrix", &coverage.matrix.title, links(coverage)));
    let item = |item: Option<&Item>| {
        item.map(|item| [item.id().to_owned(), item.title.clone(), item.place.to_string()]).unwrap_or_default()
    };
    let mut writer = WriterBuilder::new().quote_style(QuoteStyle::Always).from_writer(Vec::new());
    writer.write_record(HEADER)?;
    for (view, title, rows) in graphs.chain(matrices) {
        let title = trace.say(title);
        for row in rows {
            let (start, end) = ([view.to_owned(), title.clone()], [row.kind.to_owned(), row.marks, row.reason]);
            let texts = start.into_iter().chain(item(row.from)).chain(item(row.to)).chain(end);
            writer.write_record(texts.map(|text| cell(&text)))?;
        }
    }
    Ok(String::from_utf8_lossy(&writer.into_inner().map_err(|error| error.into_error())?).into_owned())
}

fn edges<'a>(trace: &Trace, shaped: &'a Shaped) -> Vec<Row<'a>> {
    let graph = &shaped.graph;
    let edges = graph.edges.iter().zip(&graph.ends).enumerate().map(|(index, (edge, &(before, after)))| {
        let marks = [
            ("cycle", shaped.shape.in_cycle[index]),
            ("out_of_order", edge.out_of_order),
            ("longest_chain", shaped.is_on_longest_chain(index)),
        ];
        Row {
            from: graph.nodes.get(before),
            to: graph.nodes.get(after),
            kind: basis_name(edge.basis()),
            marks: marks.iter().filter(|mark| mark.1).map(|mark| mark.0).collect::<Vec<_>>().join(" "),
            reason: trace.say(&edge.reason),
        }
    });
    let alone = graph.nodes.iter().zip(shaped.linked()).filter(|(_, is_linked)| !is_linked);
    edges.chain(alone.map(|(node, _)| Row { from: Some(node), kind: "none", ..Row::default() })).collect()
}

fn links(coverage: &Coverage) -> Vec<Row<'_>> {
    let (matrix, mut rows) = (&coverage.matrix, Vec::new());
    let mut is_listed = vec![false; matrix.columns.len()];
    for (index, (item, links)) in matrix.rows.iter().zip(&coverage.links).enumerate() {
        rows.extend((!coverage.is_covered(index)).then(|| Row { from: Some(item), kind: "none", ..Row::default() }));
        for link in links {
            is_listed[link.column] |= link.kind.covers();
            let (to, kind, reason) = (matrix.columns.get(link.column), link.kind.name(), link.words.join(" "));
            rows.push(Row { from: Some(item), to, kind, reason, ..Row::default() });
        }
    }
    let alone = matrix.columns.iter().zip(is_listed).filter(|(_, is_listed)| !is_listed);
    rows.extend(alone.map(|(item, _)| Row { to: Some(item), kind: "none", ..Row::default() }));
    rows
}

/// An apostrophe before what a spreadsheet would run. Some locales split cells at `;`, so that starts one too.
fn cell(text: &str) -> String {
    let defuse = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    safe::one_line(text).split(';').map(defuse).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::cell;

    #[test]
    fn no_cell_starts_a_formula() {
        assert_eq!(["\t=1+1", "@a", "a;-1", "a-b; c=d"].map(cell), ["'=1+1", "'@a", "a;'-1", "a-b; c=d"]);
    }
}
