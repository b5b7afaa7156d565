//! What a spec's requirements refer to: the intent's outcomes, each other, and components.

use foldhash::{HashMap, HashSet};
use petgraph::{algo::has_path_connecting, graph::DiGraph};

use super::{citations::Targets, paraphrase::Paraphrases};
use crate::{
    model::{Citation, Edge, EdgeKind, Item, ItemKind, Model, edges},
    read::{
        ids, labels,
        paths::{self, Mention},
    },
    text::{Document, Line, LineKind, Message, Words, blocks, words},
};

/// More would crowd the drawing.
const COMPONENTS: usize = 8;
static LINKS: Words = Words::named("component-link-verbs");
static DEPENDS: Words = Words::named("requirement-dependency-verbs");

/// `O2` or `Outcome 2`, counted as the intent lists them.
fn outcome_numbers(text: &str) -> Vec<usize> {
    if words::find(text, "O").or_else(|| words::find(text, "utcome")).is_none() {
        return Vec::new();
    }
    let short = ids::scan(text).into_iter().filter(|(id, _)| matches!(id.family, "O" | "DO"));
    let number = |id: &str| id.trim_start_matches(['D', 'O']).parse::<usize>().ok();
    let ranges = short.filter_map(|(_, (first, last))| Some(number(&first)?..=number(&last)?.min(999)));
    let listed = |(at, word): (usize, &str)| {
        let parts = text[at + word.len()..].trim_start_matches('s').split([' ', ',', '#', ':', '*', '.', ')']);
        parts.filter(|part| !matches!(*part, "" | "and")).map_while(|part| part.parse().ok()).collect::<Vec<_>>()
    };
    ranges.flatten().chain(text.match_indices("utcome").flat_map(listed)).collect()
}

/// What a row of a table, or a line with an arrow, says in its own words, and the requirements that it names for that.
fn coverage_row<'a>(line: Line<'a>, targets: &Targets) -> Option<(&'a str, Vec<String>)> {
    let parts = match line.kind {
        LineKind::Table => blocks::cells(line.text),
        _ => words::find(line.text, "→").map(|at| vec![&line.text[..at], &line.text[at + "→".len()..]])?,
    };
    let subject =
        parts.iter().position(|part| part.split_whitespace().count() > 1 && targets.named(part).is_empty())?;
    let named: Vec<String> = parts.iter().flat_map(|part| targets.named(part)).collect();
    (!named.is_empty()).then(|| (parts[subject], named))
}

/// An outcome is cited inside a requirement, or on one line with requirements, by its number or its own words.
pub fn outcome_citations(spec: &Document, items: &[Item]) -> Vec<Citation> {
    let of_kind = |kind| items.iter().filter(|item| item.kind == kind).collect::<Vec<_>>();
    let (outcomes, requirements) = (of_kind(ItemKind::Outcome), of_kind(ItemKind::Requirement));
    if outcomes.is_empty() || requirements.is_empty() {
        return Vec::new();
    }
    let targets = Targets::new(items, Some(spec));
    let (mut citations, mut paraphrases) = (Vec::new(), Paraphrases::of(outcomes.iter().map(|it| &*it.title)));
    for line in spec.prose(spec.body()) {
        let owner = requirements[..requirements.partition_point(|it| it.place.line() <= line.number)].last();
        let owner = owner.filter(|it| it.place.lines.contains(line.number));
        let numbers = outcome_numbers(line.text);
        if numbers.is_empty()
            && let Some((subject, columns)) = coverage_row(line, &targets)
            && let Some(row) = paraphrases.original_of(subject)
        {
            let place = spec.place(line.number);
            citations.extend(columns.into_iter().map(|column| Citation {
                row: outcomes[row].key.clone(),
                column,
                place: place.clone(),
            }));
            continue;
        }
        if owner.is_some() && numbers.is_empty() {
            continue;
        }
        let columns = owner.map_or_else(|| targets.named(line.text), |owner| vec![owner.key.clone()]);
        if columns.is_empty() {
            continue;
        }
        let mut rows: Vec<&&Item> = numbers.into_iter().filter_map(|n| outcomes.get(n.checked_sub(1)?)).collect();
        if owner.is_none() {
            let text = words::plain(line.text);
            rows.extend(outcomes.iter().filter(|outcome| text.contains(outcome.title.trim_end_matches(['.', '…']))));
        }
        for row in rows {
            let cite = |column: &String| Citation {
                row: row.key.clone(),
                column: column.clone(),
                place: spec.place(line.number),
            };
            citations.extend(columns.iter().map(cite));
        }
    }
    citations
}

/// Adds the edges between requirements, and as components the files that most requirements name.
pub fn add_graph(spec: &Document, model: &mut Model) {
    let requirements = model.of_kinds(&[ItemKind::Requirement]);
    let targets = Targets::new(&requirements, Some(spec));
    let position: HashMap<&str, usize> = requirements.iter().enumerate().map(|(at, item)| (&*item.key, at)).collect();
    let mut users: HashMap<&str, Vec<(usize, usize)>> = HashMap::default();
    let mut seen = HashSet::default();
    for (at, item) in requirements.iter().enumerate() {
        for line in spec.prose(item.place.lines) {
            for other in targets.named(line.text).iter().filter_map(|key| position.get(key.as_str()).copied()) {
                let is_stated =
                    labels::has_any(line.text, &DEPENDS) && labels::starts_with_any(labels::lead(line.text), &DEPENDS);
                // Pointing ahead is only a reading aid.
                if (other < at || other > at && is_stated) && seen.insert((other, at)) {
                    let (kind, reason) = match is_stated {
                        true => (EdgeKind::Stated, Message::new("edge.stated")),
                        false => (EdgeKind::Suggested, Message::new("edge.refers")),
                    };
                    model.edges.push(edges::of_items(
                        &requirements[other],
                        item,
                        kind,
                        reason,
                        spec.place(line.number),
                    ));
                }
            }
            for path in paths::quoted_paths(line.text).filter(|path| paths::has_extension(path)) {
                let users = users.entry(path.rsplit('/').next().unwrap_or(path)).or_default();
                users.extend(users.last().is_none_or(|last| last.0 != at).then_some((at, line.number)));
            }
        }
    }
    let mut components: Vec<_> = users.into_iter().collect();
    components.sort_by(|a, b| b.1.len().cmp(&a.1.len()).then(a.1[0].cmp(&b.1[0])).then(a.0.cmp(b.0)));
    for (name, users) in components.into_iter().take(COMPONENTS) {
        let component =
            Item::new(ItemKind::Component, name, name, spec.place(users[0].1)).keyed(format!("component:{name}"));
        let uses = |&(at, line): &(usize, usize)| {
            edges::of_items(
                &component,
                &requirements[at],
                EdgeKind::Suggested,
                Message::new("edge.names"),
                spec.place(line),
            )
        };
        model.edges.extend(users.iter().map(uses));
        model.items.push(component);
    }
    model.edges.extend(component_links(spec, &model.of_kinds(&[ItemKind::Component])));
}

/// "`app.py` calls `bucket.py`". A link back is left out, since two parts that talk to each other are no cycle.
fn component_links(spec: &Document, components: &[Item]) -> Vec<Edge> {
    let (mut links, mut graph) = (Vec::new(), DiGraph::<(), ()>::new());
    let nodes: Vec<_> = components.iter().map(|_| graph.add_node(())).collect();
    let is_named = |span: &&str| components.iter().any(|own| span.ends_with(&own.label));
    let lines = spec.prose(spec.body()).filter(|line| words::code_spans(line.text).filter(is_named).nth(1).is_some());
    for line in lines {
        let component = |it: &Mention| components.iter().position(|own| it.path.rsplit('/').next() == Some(&own.label));
        for pair in paths::in_prose(line.text).windows(2) {
            let Some((user, used)) = component(&pair[0]).zip(component(&pair[1])) else { continue };
            let between = line.text.get(pair[0].to..pair[1].from).unwrap_or_default();
            let is_link = !between.contains(". ") && (between.contains('→') || labels::has_any(between, &LINKS));
            let (from, to) = (nodes[user], nodes[used]);
            if is_link && !graph.contains_edge(from, to) && !has_path_connecting(&graph, to, from, None) {
                graph.add_edge(from, to, ());
                let (reason, place) = (Message::new("edge.component"), spec.place(line.number));
                links.push(edges::of_items(&components[used], &components[user], EdgeKind::Suggested, reason, place));
            }
        }
    }
    links
}

#[cfg(test)]
mod tests {
    use super::super::model_to_draw;
    use crate::{formats::testing::context, review::Stage, text::Language};

    #[test]
    fn a_component_is_linked_to_the_one_that_it_calls() {
        let spec =
            "# S\n## R1. A\n`app.py` calls `src/bucket.py`.\n## R2. B\n`bucket.py` calls `app.py`, like `log.py`.\n";
        let model = model_to_draw(&context(Stage::Spec, &[("docs/superpowers/specs/a-design.md", spec)]));
        let links = model.edges.iter().filter(|edge| edge.after.starts_with("component:"));
        assert_eq!(Vec::from_iter(links.map(|edge| edge.reason.say(Language::En))), ["`app.py` uses `bucket.py`"]);
    }

    #[test]
    fn a_coverage_table_may_put_the_outcomes_in_its_own_words() {
        let spec = "# S\n## R1. A\nx\n## R2. B\nx\n## Coverage\n| Outcome | Met by |\n|---|---|\n\
                    | Unclaimed holds expiring | R2 |\n| Fine shown to member | R1 |\n| Labels get printed | R1 |\n";
        let intent = "## Desired Outcomes\n- A member is shown the fine that is due.\n- A hold that nobody has claimed expires.\n";
        let files = [("docs/superpowers/specs/a-design.md", spec), ("docs/superpowers/intents/a-intent.md", intent)];
        let model = context(Stage::Spec, &files).model();
        let label = |key: &str| model.all().find(|item| item.key == key).unwrap().label.as_str();
        let cited: Vec<_> = model.citations.iter().map(|it| (label(&it.row), label(&it.column))).collect();
        assert_eq!(cited, [("O2", "R2"), ("O1", "R1")]);
    }

    #[test]
    fn a_spec_cites_outcomes_and_names_components() {
        let spec = "# S\n## R1. A\nServes outcome 2 in `src/a.py`; see R2.\n## R2. B\nDepends on R1.\n\
                    ## Acceptance\n- Fines are shown → R2\n";
        let intent = "## Desired Outcomes\n- Fines are shown.\n- Holds expire.\n";
        let files = [("docs/superpowers/specs/a-design.md", spec), ("docs/superpowers/intents/a-intent.md", intent)];
        let model = model_to_draw(&context(Stage::Spec, &files));
        let label = |key: &str| model.all().find(|item| item.key == key).unwrap().label.as_str();
        let cited: Vec<_> = model.citations.iter().map(|it| (label(&it.row), label(&it.column))).collect();
        assert_eq!(cited, [("O2", "R1"), ("O1", "R2")]);
        let reasons: Vec<_> = model.edges.iter().map(|edge| edge.reason.say(Language::En)).collect();
        assert_eq!(reasons, ["R2 depends on R1", "R1 names `a.py`"]);
    }
}
