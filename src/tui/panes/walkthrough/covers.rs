//! The walkthrough's first page, on the plan as a whole, and its last, on what was decided.

use ratatui::{buffer::Buffer, layout::Rect, text::Span};

use super::{Page, Walkthrough, sections};
use crate::{
    engine::Current,
    model::ItemKind,
    read::labels,
    review::{Decision, Finding},
    source::{Baseline, Preview},
    text::{Document, LineKind, Lines, Words, safe, words},
    tui::{
        action::Action,
        keymap::Keymap,
        panes::{pane::Scene, preview::rows},
        theme,
        widgets::{self, count, markdown, pager::Paragraph, said},
    },
};

static GOAL: Words = Words::named("plan-goal");

/// An overview lists no more files or findings than this.
const MOST_LISTED: usize = 15;
const LONGEST_GOAL: usize = 500;

impl Walkthrough {
    pub(super) fn draw_cover(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        let (current, keymap, is_first) = (scene.current, scene.speech.keymap, self.page == Page::Overview);
        if std::mem::take(&mut self.is_cover_stale) {
            self.pager.replace(if is_first { self.overview(current, keymap) } else { self.summary(current, keymap) });
        }
        let heading = current.context.main().headings().first().filter(|heading| heading.level == 1);
        let title = heading.map_or_else(|| current.context.topic.name.clone(), |heading| words::plain(&heading.title));
        let inner =
            widgets::frame(buffer, area, if is_first { "Overview" } else { "Summary" }, &title, scene.is_focused);
        self.pager.draw(buffer, inner);
    }

    fn overview(&self, current: &Current, keymap: &Keymap) -> Vec<Paragraph> {
        let context = &current.context;
        let preview = (!context.model().tasks.is_empty()).then(|| Preview::of(context));
        let goal = self.goal(current).map(|goal| markdown::inline(&safe::shorten(&goal, LONGEST_GOAL), theme::PLAIN));
        let noun = if self.graph.nodes[0].kind == ItemKind::Task { "task" } else { "item" };
        let size = [Some(count(self.graph.nodes.len(), noun)), preview.as_ref().map(|preview| preview.size())];
        let size = vec![said(&size.into_iter().flatten().collect::<Vec<_>>().join(", "), theme::PLAIN)];
        let mut page: Vec<Paragraph> = [("Goal  ", goal), ("Size  ", Some(size))]
            .into_iter()
            .filter_map(|(title, text)| Some(Paragraph::led(Span::styled(title, theme::heading(2)), text?)))
            .collect();
        let baseline = preview.as_ref().and_then(|_| Baseline::of(context).remark());
        page.extend(baseline.map(|remark| Paragraph::led("      ".into(), vec![said(&remark, theme::DOUBT)])));
        page.push(Paragraph::default());

        let mut open: Vec<&Finding> = current.review.findings.iter().filter(|finding| finding.is_open()).collect();
        open.sort_by_key(|finding| finding.severity);
        let files = preview.iter().flat_map(|preview| &preview.files).map(rows::file_summary).collect();
        page.extend(sections([
            ("Open findings", the_first(open.into_iter().map(finding_row).collect(), "")),
            ("Order", self.shape.order.iter().map(|&node| self.task_row(node, preview.as_deref())).collect()),
            ("Files", the_first(files, &format!("; {} shows them all", keymap.label(Action::PlanByFile)))),
        ]));
        page
    }

    /// What the plan calls its goal, or else its first paragraph. Only the text above its tasks counts.
    fn goal(&self, current: &Current) -> Option<String> {
        let plan = current.context.documents.iter().find(|document| document.path.is_markdown())?;
        let starts = self.graph.nodes.iter().filter(|node| node.place.path == plan.path).map(|node| node.place.line());
        let head = Lines::new(plan.body().first, starts.min().map_or(plan.line_count(), |first| first - 1));
        let is_goal = |label: &str| labels::is_any(label, &GOAL);
        let mut prose = plan.lines(head).filter(|line| line.kind == LineKind::Text);
        let labelled = prose.clone().find_map(|line| {
            let (_, value) = labels::labelled(line.text).filter(|(label, _)| is_goal(label))?;
            Some(format!("{value} {}", paragraph_from(plan, line.number + 1)))
        });
        let is_under_goal =
            |number| plan.section_at(number).is_some_and(|it| is_goal(labels::heading_words(&it.title)));
        let start = prose.clone().find(|line| is_under_goal(line.number));
        let start = start.or_else(|| prose.find(|line| labels::labelled(line.text).is_none()));
        let goal = labelled
            .filter(|goal| !goal.trim().is_empty())
            .or_else(|| start.map(|line| format!("{} {}", line.text.trim(), paragraph_from(plan, line.number + 1))));
        goal.map(|goal| goal.trim().to_owned())
    }

    fn task_row(&self, node: usize, preview: Option<&Preview>) -> Paragraph {
        let item = &self.graph.nodes[node];
        let task = preview.and_then(|preview| preview.tasks.iter().find(|it| it.task.key == item.key));
        let has_code = preview.is_some_and(|preview| preview.changes().next().is_some());
        let (added, removed) = task.map(rows::size_of).unwrap_or_default();
        let size = if has_code { rows::counts(added, removed) } else { Vec::new() };
        let (mut text, needed) = (vec![said(&item.name(), theme::PLAIN)], self.needed_labels(node));
        if !needed.is_empty() {
            text.push(Span::styled("  needs ", theme::MUTED));
            text.extend(needed.join(&Span::raw(", ")).into_iter().map(|span| span.patch_style(theme::MUTED)));
        }
        Paragraph { lead: [size, vec![self.sign(node), " ".into()]].concat(), text }
    }

    fn summary(&self, current: &Current, keymap: &Keymap) -> Vec<Paragraph> {
        let findings = &current.review.findings;
        let rows =
            |wanted: fn(&Finding) -> bool| findings.iter().filter(|it| wanted(it)).map(finding_row).collect::<Vec<_>>();
        let unread: Vec<&str> = self.unread().map(|task| &*task.label).collect();
        let reading = match unread.is_empty() {
            true => Span::styled("Every task is read.", theme::GOOD),
            false => said(&format!("Not read to the end: {}.", unread.join(", ")), theme::DOUBT),
        };
        let mut page = vec![reading.into(), offer(current, keymap), Paragraph::default()];
        page.extend(findings.is_empty().then(|| Span::styled("There are no findings.", theme::MUTED).into()));
        page.extend(sections([
            ("Not decided", rows(Finding::needs_decision)),
            ("For the author", rows(|finding| finding.is_open() && !finding.needs_decision())),
            ("Closed", rows(|finding| !finding.is_open())),
        ]));
        page
    }
}

/// The rest of a paragraph, up to a blank line or the next label.
fn paragraph_from(plan: &Document, first: usize) -> String {
    let lines = plan.lines(Lines::new(first, plan.line_count()));
    let own = lines.take_while(|line| line.kind == LineKind::Text && !line.text.starts_with("**"));
    own.take(12).map(|line| line.text.trim()).collect::<Vec<_>>().join(" ")
}

fn offer(current: &Current, keymap: &Keymap) -> Paragraph {
    let stage = current.stage();
    let (state, style, keys) = match current.review.findings.iter().filter(|finding| finding.blocks()).count() {
        _ if current.review.all_passed() => (format!("The {stage} is signed."), theme::GOOD, vec![]),
        0 => (format!("The {stage} is not signed yet."), theme::BOLD, vec![(Action::SignStage, "sign it")]),
        blocking => (
            format!("The {stage} cannot be signed with {} open.", count(blocking, "CRITICAL finding")),
            theme::BAD,
            vec![(Action::Copy, "copy the findings")],
        ),
    };
    let keys = keys.into_iter().chain([(Action::Save, "save")]).map(|(action, label)| (keymap.label(action), label));
    Paragraph::new([vec![Span::styled(state, style), "  ".into()], widgets::keys(keys)].concat())
}

fn finding_row(finding: &Finding) -> Paragraph {
    let sign =
        if finding.is_open() { theme::severity_sign(finding.severity) } else { Span::styled("✓", theme::GOOD) };
    let first_line = safe::shorten(finding.text.lines().next().unwrap_or_default(), 200);
    let mut text = vec![said(&words::plain(&first_line), theme::PLAIN)];
    if !finding.is_open() {
        text.push(Span::styled(format!("  {}", theme::decision(Decision::on(finding))), theme::GOOD));
    }
    Paragraph { lead: vec![sign, " ".into(), said(&finding.id, theme::BOLD), " ".into()], text }
}

fn the_first(mut rows: Vec<Paragraph>, way_to_all: &str) -> Vec<Paragraph> {
    if rows.len() > MOST_LISTED + 1 {
        let more = rows.drain(MOST_LISTED..).count();
        rows.push(Span::styled(format!("and {more} more{way_to_all}"), theme::MUTED).into());
    }
    rows
}
