//! The requirements that a plan answers to: a file named in the call, or its own part of the roadmap.

use foldhash::{HashMap, HashSet};

use super::{discover, plan::Plan, wording};
use crate::{
    engine::Context,
    model::{Item, ItemKind},
    read::{identifiers, items::by_position, labels},
    review::Stage,
    text::{Document, Heading, Line, LineKind, Lines, Words, blocks, json::Json},
};

static LABELS: Words = Words::named("roadmap-requirement-labels");
const FAMILIES: [&str; 3] = ["REQ", "FR", "NFR"];
/// Milestones, phases, tasks and decisions have ids too.
const OTHER_FAMILIES: [&str; 8] = ["M", "P", "W", "V", "TASK", "ADR", "SC", "EPIC"];
static LEFT_OUT: Words = Words::named("left-out");

/// Requirements, then success criteria. `cited` holds the ids that the plan's tasks mention.
pub fn read(context: &Context, plan: &Plan, cited: &HashSet<&str>) -> Vec<Item> {
    let mut items = match (&context.inputs.requirements, context.documents_of(Stage::Spec).first()) {
        (Some(named), _) => whole_file(named),
        (None, Some(roadmap)) => own_part(roadmap, plan, cited),
        (None, None) => Vec::new(),
    };
    for (line, text) in plan.json.get("requirement_refs").texts() {
        let (id, title) = identifiers::leading(text).unwrap_or((text, String::new()));
        items.push(Item::new(ItemKind::Requirement, id, title, plan.document.place(line)));
    }
    let mut seen = HashSet::default();
    items.retain(|item| seen.insert(item.key.clone()));
    items
}

fn whole_file(document: &Document) -> Vec<Item> {
    if let Ok(json) = Json::of(document) {
        let requirement = |entry: &Json| {
            let stated = || {
                Some((entry.get("id").text()?, entry.first_of(&["title", "text", "description"]).text()?.to_owned()))
            };
            let (id, title) = stated().or_else(|| identifiers::leading(entry.text()?))?;
            Some(Item::new(ItemKind::Requirement, id, title, document.span(entry.lines)))
        };
        return json.walk().flat_map(Json::items).filter_map(requirement).collect();
    }
    let with_ids = Stated::read(document).within(document.body());
    match with_ids.is_empty() {
        true => numbered(document, document.body(), ItemKind::Requirement, "R"),
        false => with_ids.into_iter().chain(criteria(document, document.body())).collect(),
    }
}

/// Each place where a document lists a requirement after `Requirements:`, or defines one, by its line.
struct Stated(Vec<(usize, Item)>);

impl Stated {
    fn read(document: &Document) -> Self {
        let listed = |line: Line| {
            let list = LABELS.iter().find_map(|label| after_label(line.text, label)).unwrap_or_default();
            wording::ids(&without_remarks(list)).into_iter().map(move |id| (line.number, id))
        };
        let listed: Vec<(usize, String)> = document.prose(document.body()).flat_map(listed).collect();
        let families: HashSet<&str> = listed.iter().map(|(_, id)| family(id)).collect();
        let mut defined = identifiers::defined(document, document.body(), ItemKind::Requirement);
        // A document that lists its requirements shows what their ids look like.
        defined.retain(|item| match family(&item.key) {
            own if families.is_empty() => !OTHER_FAMILIES.contains(&own),
            own => families.contains(own) || FAMILIES.contains(&own),
        });
        let by_id: HashMap<&str, &Item> = defined.iter().map(|item| (&*item.key, item)).collect();
        let item = |(line, id): &(usize, String)| {
            let bare = || Item::new(ItemKind::Requirement, id, "", document.place(*line));
            (*line, by_id.get(&**id).map_or_else(bare, |&item| item.clone()))
        };
        let wanted = defined.iter().filter(|item| !is_left_out(document, item.place.line()));
        let mut all: Vec<_> = listed.iter().map(item).chain(wanted.map(|it| (it.place.line(), it.clone()))).collect();
        all.sort_by_key(|(line, _)| *line);
        Self(all)
    }

    fn within(&self, lines: Lines) -> Vec<Item> {
        let rest = &self.0[self.0.partition_point(|(line, _)| *line < lines.first)..];
        let mut seen = HashSet::default();
        let items = rest.iter().take_while(|(line, _)| *line <= lines.last).map(|(_, item)| item);
        items.filter(|item| seen.insert(&item.key)).cloned().collect()
    }
}

fn family(id: &str) -> &str {
    id.split(|c: char| !c.is_ascii_uppercase()).next().unwrap_or_default()
}

/// `REQ-001 (store it as UTF-8)` lists one id.
fn without_remarks(list: &str) -> String {
    let after_remark = |part| str::split_once(part, [')', '）']).map_or("", |(_, rest)| rest);
    let mut parts = list.split(['(', '（']);
    parts.next().into_iter().chain(parts.map(after_remark)).collect()
}

fn headings_above(document: &Document, line: usize) -> impl Iterator<Item = &Heading> {
    std::iter::successors(document.section_at(line), |heading| Some(&document.headings()[heading.parent?]))
}

fn is_left_out(document: &Document, line: usize) -> bool {
    let says_so = |heading: &Heading| labels::starts_with_any(labels::heading_words(&heading.title), &LEFT_OUT);
    headings_above(document, line).any(|heading| heading.level > 1 && says_so(heading))
}

/// A roadmap spans many plans, so only the phase that this one is named after counts, or those that it cites.
fn own_part(roadmap: &Document, plan: &Plan, cited: &HashSet<&str>) -> Vec<Item> {
    let stated = Stated::read(roadmap);
    let (phases, foreign): (Vec<&Heading>, Vec<&Heading>) =
        roadmap.headings().iter().filter(|it| is_phase(it)).partition(|it| is_of_own_milestone(plan, roadmap, it));
    let named: Vec<&&Heading> = phases.iter().filter(|phase| is_named_after(plan, phase)).collect();
    let mut own = match named[..] {
        [only] => vec![only.lines],
        _ => most_cited(&stated, &phases, cited),
    };
    let references: HashSet<&str> = plan.json.get("requirement_refs").texts().map(|(_, id)| id).collect();
    let all = stated.within(roadmap.body());
    let is_whole = foreign.is_empty() && (phases.len() <= 1 || all.iter().any(|item| cited.contains(&*item.key)));
    if own.is_empty() && references.is_empty() && is_whole {
        own.push(roadmap.body());
    }
    let items = own.into_iter().flat_map(|lines| stated.within(lines).into_iter().chain(criteria(roadmap, lines)));
    items.chain(all.into_iter().filter(|item| references.contains(&*item.key))).collect()
}

/// The phases of which the tasks cite the most, or over half: one remark on a later phase does not take it on.
fn most_cited(stated: &Stated, phases: &[&Heading], cited: &HashSet<&str>) -> Vec<Lines> {
    let count = |phase: &&Heading| {
        let items = stated.within(phase.lines);
        (phase.lines, items.iter().filter(|item| cited.contains(&*item.key)).count(), items.len())
    };
    let counts: Vec<_> = phases.iter().map(count).filter(|&(_, cited, _)| cited > 0).collect();
    let most = counts.iter().map(|&(_, cited, _)| cited).max();
    let own = counts.into_iter().filter(|&(_, cited, all)| Some(cited) == most || 2 * cited > all);
    own.map(|(lines, ..)| lines).collect()
}

fn lower_words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_phase(heading: &Heading) -> bool {
    let words = lower_words(&heading.title);
    heading.level > 1 && words.len() > 1 && ["phase", "session", "阶段"].contains(&&*words[0])
}

/// 2 of `Milestone 2`, `M2` or `milestones/M2-fines`.
fn milestone(text: &str) -> Option<u32> {
    let words = lower_words(text);
    let spelled = words.windows(2).find_map(|pair| pair[1].parse().ok().filter(|_| pair[0] == "milestone"));
    spelled.or_else(|| words.iter().find_map(|word| word.strip_prefix('m')?.parse().ok()))
}

fn field<'a>(plan: &'a Plan, key: &str) -> Option<&'a str> {
    [&plan.json, plan.json.get("_metadata")].into_iter().find_map(|json| json.get(key).text())
}

/// Unless both name a milestone, it may be.
fn is_of_own_milestone(plan: &Plan, roadmap: &Document, phase: &Heading) -> bool {
    let stated = field(plan, "milestone").and_then(|text| text.parse().ok().or_else(|| milestone(text)));
    let theirs = headings_above(roadmap, phase.line()).skip(1).find_map(|heading| milestone(&heading.title));
    stated.or_else(|| milestone(&plan.document.path)).zip(theirs).is_none_or(|(own, theirs)| own == theirs)
}

fn is_named_after(plan: &Plan, phase: &Heading) -> bool {
    let title = lower_words(&phase.title);
    let is_number =
        |word: &str| word.trim_start_matches(['p', 'P']).trim_start_matches('0') == title[1].trim_start_matches('0');
    let name = lower_words(&discover::short_name(&plan.document.path.folder()));
    let telling: Vec<&String> = title[2..].iter().filter(|word| word.len() > 2).collect();
    let shared = telling.iter().filter(|word| name.contains(word)).count();
    // Every milestone has a phase 1, so the number alone proves little.
    let thirds_needed = if name.iter().any(|word| is_number(word)) { 1 } else { 2 };
    field(plan, "phase").is_some_and(is_number) || shared > 0 && 3 * shared >= thirds_needed * telling.len()
}

/// What follows `**Label**:` on a line, in any letter case.
fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let rest = labels::after(labels::content(line).trim_start_matches(['*', '#', ' ', '\t']), label)?;
    (rest.is_empty() || rest.starts_with(['*', ':', '：'])).then_some(rest)
}

fn criteria(document: &Document, lines: Lines) -> Vec<Item> {
    let labels = document.prose(lines).filter(|line| after_label(line.text, "success criteria").is_some());
    let list = |label: Line| {
        let ends = |line: &Line| {
            let text = blocks::after_marker(line.text).unwrap_or(line.text);
            line.kind == LineKind::Heading
                || text.starts_with("**") && blocks::indent(line.text) <= blocks::indent(label.text)
        };
        let end = document.lines(Lines::new(label.number + 1, lines.last)).find(ends);
        let below = Lines::new(label.number + 1, end.map_or(lines.last, |line| line.number - 1));
        numbered(document, below, ItemKind::Criterion, "SC")
    };
    labels.flat_map(list).collect()
}

/// List items that have no ids: a position for a label, and their words for a key.
fn numbered(document: &Document, lines: Lines, kind: ItemKind, prefix: &str) -> Vec<Item> {
    let items = blocks::list_items(document, lines).into_iter().filter(|item| item.depth == 0).enumerate();
    items.map(|(at, item)| by_position(kind, prefix, at, &item.text, document.span(item.extent))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::context;

    const ROADMAP: &str = "# Roadmap\n\n### Phase 1: Book holds and their expiry\n**Requirements**: REQ-001..002\n\
        **Success Criteria**:\n1. A hold is kept\n\n**Goal**:\n- none\n\n### Phase 2: Fines\n- REQ-003: Charge by the day\n";

    fn labels(folder: &str, plan: &str) -> Vec<String> {
        labels_in(ROADMAP, folder, plan)
    }

    fn labels_in(roadmap: &str, folder: &str, plan: &str) -> Vec<String> {
        let path = format!(".workflow/scratch/{folder}/plan.json");
        let model = context(Stage::Plan, &[(&path, plan), (".workflow/roadmap.md", roadmap)]).model();
        model.items.iter().map(Item::name).collect()
    }

    #[test]
    fn a_plan_answers_to_the_phase_that_it_is_named_after_or_cites() {
        assert_eq!(labels("plan-P1-book-holds", "{}"), ["REQ-001", "REQ-002", "SC1 A hold is kept"]);
        assert_eq!(labels("x", r#"{"tasks": [{"requirement_refs": ["REQ-003"]}]}"#), ["REQ-003 Charge by the day"]);
        assert_eq!(
            labels("x", r#"{"requirement_refs": ["REQ-003", "REQ-9"]}"#),
            ["REQ-003 Charge by the day", "REQ-9"]
        );
        assert!(labels("plan-P1-book-search", "{}").is_empty());
    }

    #[test]
    fn a_named_file_counts_whole_with_or_without_ids() {
        let names = |path: &str, text: &str| -> Vec<String> {
            whole_file(&Document::new(path.into(), text.into())).iter().map(Item::name).collect()
        };
        assert_eq!(names("a.md", ROADMAP).len(), 4);
        assert_eq!(names("a.txt", "* Lend\n  * to members\n* Return"), ["R1 Lend", "R2 Return"]);
        assert_eq!(
            names("a.json", r#"{"all": [{"id": "F1", "text": "Lend"}, "F2: Return"]}"#),
            ["F1 Lend", "F2 Return"]
        );
    }

    #[test]
    fn each_milestone_has_its_own_first_phase() {
        let roadmap = "## Milestone 1\n### Phase 1: Holds\nRequirements: REQ-1\n\
                       ## Milestone 2\n### Phase 1: Fines\nRequirements: REQ-2";
        assert_eq!(labels_in(roadmap, "x", r#"{"phase": 1, "milestone": "M2"}"#), ["REQ-2"]);
        assert_eq!(labels_in(roadmap, "M1/x", r#"{"phase": 1}"#), ["REQ-1"]);
        assert_eq!(labels_in(roadmap, "x", r#"{"phase": 1, "tasks": [{"title": "Meet REQ-2"}]}"#), ["REQ-2"]);
        assert!(labels_in(roadmap, "x", r#"{"phase": 1, "milestone": 3}"#).is_empty());
        assert!(labels_in(roadmap, "M3/x", r#"{"tasks": [{"title": "Keep REQ-2 working"}]}"#).is_empty());
    }

    #[test]
    fn a_remark_on_a_later_phase_does_not_take_it_on() {
        let roadmap = "## Phase 1: Holds\nRequirements: REQ-1, REQ-2\n## Phase 2: Fines\nRequirements: REQ-3, REQ-4";
        let plan = r#"{"tasks": [{"title": "Meet REQ-1 and REQ-2, and leave room for REQ-3"}]}"#;
        assert_eq!(labels_in(roadmap, "x", plan), ["REQ-1", "REQ-2"]);
    }

    #[test]
    fn not_every_id_of_a_roadmap_is_a_requirement() {
        let roadmap =
            "**需求**：REQ-1~3 (as UTF-8, see ADR-2)\n- BUG-7: a crash\n- NFR-1: Quick\n## Deferred\n- REQ-9: Fax";
        assert_eq!(labels_in(roadmap, "x", "{}"), ["REQ-1", "REQ-2", "REQ-3", "NFR-1 Quick"]);
    }
}
