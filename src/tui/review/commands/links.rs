//! The matrix's actions: deciding on links, and turning a gap into a finding.

use super::writing;
use crate::{
    model::{Item, LinkDecision, LinkKind},
    review::{Finding, FindingKey, Severity},
    tui::{
        action::{Action, PaneId},
        review::desk::{Beside, Desk, Done},
        shell::Shell,
        widgets::count,
    },
    workspace::{Error, NewFinding},
};

fn selected_cell(desk: &mut Desk) -> Result<(Item, Item), Error> {
    if desk.focus != PaneId::Coverage {
        desk.focus_on(PaneId::Coverage)?;
        return Error::refused("That key acts on the matrix's selected cell; here it is.");
    }
    let coverage = &desk.panes.coverage;
    match coverage.cell().filter(|_| coverage.takes_decisions()) {
        Some((row, column)) => Ok((row.clone(), column.clone())),
        None => Error::refused("This matrix has no links to decide on."),
    }
}

pub fn decide_link(desk: &mut Desk, decision: Option<LinkDecision>, shell: &mut Shell) -> Done {
    let (row, column) = selected_cell(desk)?;
    desk.session.link(desk.index, &[(&row, &column)], decision)?;
    desk.refresh_links()?;
    let done = match decision {
        Some(LinkDecision::Confirmed) => "confirmed",
        Some(LinkDecision::Rejected) => "rejected",
        None => "is undecided again",
    };
    shell.say(format!("{} × {} {done}; {} undoes.", row.label, column.label, shell.key(Action::Undo)));
    if decision.is_some() {
        desk.panes.coverage.advance();
    }
    desk.lead_from(PaneId::Coverage)
}

pub fn confirm_strong(desk: &mut Desk, shell: &mut Shell) -> Done {
    selected_cell(desk)?;
    let Some(coverage) = desk.panes.coverage.coverage() else { return Ok(()) };
    let strong = coverage.matrix.rows.iter().zip(&coverage.links).flat_map(|(row, links)| {
        let strong = links.iter().filter(|link| link.kind == LinkKind::Suggested && link.strong);
        strong.map(move |link| (row, &coverage.matrix.columns[link.column]))
    });
    let cells: Vec<(&Item, &Item)> = strong.collect();
    if cells.is_empty() {
        return Error::refused("No suggestion here is a strong one (≈).");
    }
    desk.session.link(desk.index, &cells, Some(LinkDecision::Confirmed))?;
    shell.say(format!("{} confirmed; {} undoes.", count(cells.len(), "strong suggestion"), shell.key(Action::Undo)));
    desk.refresh_links()
}

pub fn report_gap(desk: &mut Desk, shell: &mut Shell) -> Done {
    let (row, _) = selected_cell(desk)?;
    if desk.panes.coverage.row_is_covered() {
        return Error::refused(format!(
            "{} has a link; {} rejects it first.",
            row.label,
            shell.key(Action::RejectLink)
        ));
    }
    let (current, language) = (desk.current()?, desk.language());
    let message = message!("gap.uncovered", item = row.name(), stage = current.stage());
    let text = message.say(language);
    let says_so = |it: &&Finding| {
        it.text == text || it.fires && it.file.is_some() && it.place.as_ref().is_some_and(|at| row.place.holds(at))
    };
    if let Some(known) = current.review.findings.iter().filter(|it| it.is_open()).find(says_so) {
        return Error::refused(format!("{} says so already.", known.id));
    }
    let phase = current
        .stored
        .specs
        .iter()
        .find(|spec| spec.name == "coverage")
        .or(current.stored.specs.get(desk.panes.findings.phase));
    let finding = NewFinding {
        key: FindingKey::of_person(),
        phase: phase.map_or("", |spec| spec.name).to_owned(),
        check: None,
        severity: Severity::Warning,
        quote: Some(row.title.clone())
            .filter(|title| current.stored.sections.find_quote(&row.place.path, title).is_some()),
        place: row.place,
        text: String::new(),
        fix: None,
        is_question: false,
        suggestion: None,
        source: None,
    };
    writing::add_finding(desk, finding, &[text, message.fix(language).unwrap_or_default()], shell)
}

pub fn next_view(desk: &mut Desk, shell: &mut Shell) -> Done {
    let is_graph = desk.focus == PaneId::Dependencies;
    desk.focus_on(if is_graph { PaneId::Dependencies } else { PaneId::Coverage })?;
    let (current, panes) = desk.parts()?;
    let has_another = if is_graph { panes.graph.next_view() } else { panes.coverage.next_view(current) };
    if !has_another {
        shell.say(format!("This stage has no other {}.", if is_graph { "graph" } else { "matrix" }));
    }
    Ok(())
}

pub fn list_view(desk: &mut Desk) -> Done {
    let result = desk.result_slot().and_then(|index| desk.session.current(index).ok());
    match (desk.focus, &mut desk.panes.beside, result) {
        (PaneId::Dependencies, ..) if desk.panes.graph.toggle_neighbours() => {}
        (PaneId::Dependencies, ..) => {
            return Error::refused("The graph is too large to draw whole; `specwalk trace` prints it.");
        }
        (PaneId::Beside, Some(Beside::Code(code)), Some(result)) => code.next_view(result),
        _ => {
            desk.focus_on(PaneId::Coverage)?;
            desk.panes.coverage.toggle_list();
        }
    }
    Ok(())
}
