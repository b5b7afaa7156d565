//! A `proposal.md`: Why is the objective, and What Changes lists the outcomes.

use crate::{
    engine::{Context, Evidence},
    model::{Item, ItemKind},
    read::{
        items::{by_position, entries, title},
        labels,
    },
    text::{Document, Heading, Lines, Words, blocks, words},
};

/// A section's name in the template, and how its heading may start.
pub type Section = (&'static str, &'static [&'static str]);

pub const WHY: Section = ("Why", &["why", "motivation", "なぜ", "为什么", "背景", "зачем", "почему"]);
pub const WHAT: Section = ("What Changes", &["what", "変更", "变更", "改动", "что"]);
const CAPABILITIES: Section = ("Capabilities", &["capabilities"]);
pub const IMPACT: Section = ("Impact", &["impact", "影響", "影响", "влияние"]);

pub fn section(proposal: &Document, (_, starts): Section) -> Option<&Heading> {
    let is_it = |heading: &&Heading| labels::starts_with_any(labels::heading_words(&heading.title), starts);
    proposal.headings().iter().filter(is_it).min_by_key(|heading| if heading.level == 1 { 7 } else { heading.level })
}

/// A long What Changes has a subsection for each change, and its bullets are details.
fn changes(proposal: &Document, what: &Heading) -> Vec<(Lines, String)> {
    let parts = proposal.headings_in(what.content()).iter().filter(|heading| heading.level == what.level + 1);
    let parts: Vec<_> = parts.map(|it| (it.lines, labels::heading_words(&it.title).to_owned())).collect();
    let before = Lines::new(what.line() + 1, parts.first().map_or(what.lines.last, |(lines, _)| lines.first - 1));
    let has_list = parts.is_empty() || !blocks::list_items(proposal, before).is_empty();
    if !has_list {
        return parts.into_iter().filter(|(_, title)| !announces_non_goals(title)).collect();
    }
    let (mut changes, mut from, mut is_left_out) = (Vec::new(), before.first, false);
    for (lines, text) in entries(proposal, before) {
        // A sentence before an entry starts a new list, and says whether that one is left out.
        if let Some(lead_in) = proposal.prose(Lines::new(from, lines.first - 1)).next_back() {
            is_left_out = announces_non_goals(lead_in.text);
        }
        from = lines.last + 1;
        if !is_left_out {
            changes.push((lines, text));
        }
    }
    changes
}

/// A short line is a label. A longer one must lead into the list with its last sentence.
fn announces_non_goals(line: &str) -> bool {
    const WORDS_IN_A_LABEL: usize = 5;
    static NON_GOALS: Words = Words::named("non-goals");
    let line = words::fold(&words::plain(line));
    let last_sentence = line.rsplit(". ").next().unwrap_or_default();
    let leads_in = line.ends_with([':', '：']) || line.split_whitespace().count() <= WORDS_IN_A_LABEL;
    leads_in && NON_GOALS.iter().any(|words| last_sentence.contains(words))
}

pub fn items(proposal: &Document) -> Vec<Item> {
    let objective = section(proposal, WHY).map(|why| {
        let first = proposal.prose(why.content()).next().map_or("", |line| line.text);
        Item::new(ItemKind::Objective, "Why", title(first), proposal.span(why.lines))
    });
    let changes = section(proposal, WHAT).map(|what| changes(proposal, what)).unwrap_or_default();
    let outcome = |(at, (lines, text)): (usize, &(Lines, String))| {
        by_position(ItemKind::Outcome, "O", at, text, proposal.span(*lines))
    };
    objective.into_iter().chain(changes.iter().enumerate().map(outcome)).collect()
}

/// The names that Capabilities lists without a condition, with their lines.
pub fn capabilities(proposal: &Document) -> Vec<(usize, String)> {
    let bullets = section(proposal, CAPABILITIES).map(|it| blocks::list_items(proposal, it.content()));
    let name = |item: blocks::ListItem| {
        let starts_with_name = item.depth == 0 && item.text.trim_start_matches('*').starts_with('`');
        let name = words::code_spans(&item.text).next().filter(|_| starts_with_name && !is_conditional(&item.text))?;
        Some((item.lines.first, name.to_owned()))
    };
    bullets.into_iter().flatten().filter_map(name).collect()
}

/// "`fines` (as needed): …", "`fines`: only if the rate changes"
fn is_conditional(entry: &str) -> bool {
    static CONDITIONS: Words = Words::named("file-conditions");
    let prose = words::without_code(entry);
    let first = prose.split(|c: char| !c.is_alphabetic()).find(|word| !["", "as", "only"].contains(word));
    first.is_some_and(|word| word == "needed" || labels::is_any(word, &CONDITIONS))
}

/// Each change beside the reason that is given for all of them, and then the impact.
pub fn beside_why(context: &Context) -> Vec<Evidence> {
    let (proposal, model) = (context.main(), context.model());
    let place = |own| section(proposal, own).map(|heading| proposal.span(heading.lines));
    let changes = model.items.iter().filter(|item| item.kind == ItemKind::Outcome);
    let changes = changes.map(|item| Evidence { beside: place(WHY), ..Evidence::new(item.place.clone(), item.name()) });
    let impact =
        place(IMPACT).map(|own| Evidence { beside: place(WHAT), ..Evidence::new(own, "what it says is affected") });
    changes.chain(impact).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capability_with_a_condition_needs_no_spec() {
        let list = "- `loans`: renews if nobody waits\n- `fines` (as needed): rates\n- `holds`: only if it queues\n";
        let proposal = Document::new("proposal.md".into(), format!("## Capabilities\n{list}"));
        assert_eq!(capabilities(&proposal), [(2, "loans".to_owned())]);
    }

    #[test]
    fn what_a_proposal_leaves_out_is_no_outcome() {
        for changes in [
            "- Lend maps\n\nThese are **non-goals**:\n\n- Sell maps\n- Print maps\n\nAlso:\n- Renew maps\n",
            "Selling maps is out of scope. This change will:\n- Lend maps\n\nIt renews them, which was out of scope before.\n- Renew maps\n",
            "### Lend maps\n- a\n### Out of scope\n- b\n### Renew maps\n",
        ] {
            let proposal = Document::new("proposal.md".into(), format!("## What Changes\n{changes}"));
            let titles: Vec<String> = items(&proposal).into_iter().map(|item| item.title).collect();
            assert_eq!(titles, ["Lend maps", "Renew maps"]);
        }
    }
}
