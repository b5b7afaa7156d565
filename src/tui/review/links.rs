//! The matrix's actions: deciding on links, and turning a gap into a finding.

use super::{Beside, Done, ReviewScreen, count};
use crate::{
    model::{Item, LinkDecision, LinkKind},
    review::{Finding, Severity},
    text::Message,
    tui::{
        action::{Action, Pane},
        shell::Shell,
    },
    workspace::{Error, NewFinding},
};

impl ReviewScreen {
    /// After an edit that rules take into account.
    pub(super) fn refresh_links(&mut self) -> Done {
        let (unit, panes) = self.parts()?;
        panes.findings.evidence.clear();
        panes.findings.refresh(unit);
        panes.coverage.relink(unit);
        if unit.result.is_some() {
            panes.are_views_loaded = false;
            panes.reset_beside(unit);
        }
        if panes.walk.is_some() {
            self.open_page(false)?;
        }
        self.gather_evidence();
        self.keep_focus_in_sight();
        Ok(())
    }

    fn selected_cell(&mut self) -> Result<(Item, Item), Error> {
        if self.focus != Pane::Coverage {
            self.focus_on(Pane::Coverage)?;
            return Error::refused("That key acts on the matrix's selected cell; here it is.");
        }
        let coverage = &self.panes.coverage;
        match coverage.cell().filter(|_| coverage.takes_decisions()) {
            Some((row, column)) => Ok((row.clone(), column.clone())),
            None => Error::refused("This matrix has no links to decide on."),
        }
    }

    pub(super) fn decide_link(&mut self, decision: Option<LinkDecision>, shell: &mut Shell) -> Done {
        let (row, column) = self.selected_cell()?;
        self.session.link(self.index, &[(&row, &column)], decision)?;
        self.refresh_links()?;
        let done = match decision {
            Some(LinkDecision::Confirmed) => "confirmed",
            Some(LinkDecision::Rejected) => "rejected",
            None => "is undecided again",
        };
        shell.say(format!("{} × {} {done}; {} undoes.", row.label, column.label, shell.key(Action::Undo)));
        if decision.is_some() {
            self.panes.coverage.advance();
        }
        self.lead_from(Pane::Coverage)
    }

    pub(super) fn confirm_strong(&mut self, shell: &mut Shell) -> Done {
        self.selected_cell()?;
        let Some(coverage) = self.panes.coverage.coverage() else { return Ok(()) };
        let strong = coverage.matrix.rows.iter().zip(&coverage.links).flat_map(|(row, links)| {
            let strong = links.iter().filter(|link| link.kind == LinkKind::Suggested && link.strong);
            strong.map(move |link| (row, &coverage.matrix.columns[link.column]))
        });
        let cells: Vec<(&Item, &Item)> = strong.collect();
        if cells.is_empty() {
            return Error::refused("No suggestion here is a strong one (◉).");
        }
        self.session.link(self.index, &cells, Some(LinkDecision::Confirmed))?;
        shell.say(format!(
            "{} confirmed; {} undoes.",
            count(cells.len(), "strong suggestion"),
            shell.key(Action::Undo)
        ));
        self.refresh_links()
    }

    pub(super) fn report_gap(&mut self, shell: &mut Shell) -> Done {
        let (row, _) = self.selected_cell()?;
        if self.panes.coverage.row_is_covered() {
            return Error::refused(format!(
                "{} has a link; {} rejects it first.",
                row.label,
                shell.key(Action::RejectLink)
            ));
        }
        let (unit, language) = (self.unit()?, self.language());
        let message = Message::new("gap.uncovered").with("item", row.name()).with("stage", unit.stage());
        let text = message.say(language);
        let says_so = |it: &&Finding| {
            it.text == text
                || it.fires() && it.file.is_some() && it.place.as_ref().is_some_and(|at| row.place.holds(at))
        };
        if let Some(known) = unit.review.findings.iter().filter(|it| it.is_open()).find(says_so) {
            return Error::refused(format!("{} says so already.", known.id));
        }
        let phase =
            unit.specs.iter().find(|spec| spec.name == "coverage").or(unit.specs.get(self.panes.findings.phase));
        let finding = NewFinding {
            key: Finding::person_key(),
            phase: phase.map_or("", |spec| spec.name).to_owned(),
            check: None,
            severity: Severity::Warning,
            quote: Some(row.title.clone()).filter(|title| unit.sections.find_quote(&row.place.path, title).is_some()),
            place: row.place,
            text: String::new(),
            fix: None,
            source: None,
        };
        self.add_finding(finding, &[text, message.fix(language).unwrap_or_default()], shell)
    }

    pub(super) fn next_view(&mut self, shell: &mut Shell) -> Done {
        let is_graph = self.focus == Pane::Dependencies;
        self.focus_on(if is_graph { Pane::Dependencies } else { Pane::Coverage })?;
        let (unit, panes) = self.parts()?;
        let has_another = if is_graph { panes.graph.next_view() } else { panes.coverage.next_view(unit) };
        if !has_another {
            shell.say(format!("This stage has no other {}.", if is_graph { "graph" } else { "matrix" }));
        }
        Ok(())
    }

    pub(super) fn list_view(&mut self) -> Done {
        let result = self.result_slot().and_then(|index| self.session.assessment(index).ok()?.reconciliation());
        match (self.focus, &mut self.panes.beside, result) {
            (Pane::Dependencies, ..) if self.panes.graph.toggle_neighbours() => {}
            (Pane::Dependencies, ..) => {
                return Error::refused("The graph is too large to draw whole; `specwalk trace` prints it.");
            }
            (Pane::Beside, Some(Beside::Code(code)), Some(result)) => {
                code.toggle_everything(result, &self.panes.artifact.place())
            }
            _ => {
                self.focus_on(Pane::Coverage)?;
                self.panes.coverage.toggle_list();
            }
        }
        Ok(())
    }
}
