//! One unit's panes, and the one selection: whichever pane moves, the others follow it to the same thing.

use crate::{
    engine::{Assessment, Evidence, Unit},
    text::Place,
    tui::{
        action::Pane,
        panes::{
            artifact::{Sheet, Viewer},
            changes::ChangesPane,
            code::CodePane,
            coverage::CoveragePane,
            findings::FindingsPane,
            graph::GraphPane,
            walkthrough::Walkthrough,
        },
    },
};

/// What the artifact is split with.
pub(super) enum Beside {
    /// `is_pinned` if the reviewer asked for the split, and it is not just showing a piece of evidence.
    Document {
        viewer: Box<Viewer>,
        is_pinned: bool,
    },
    Code(CodePane),
    Changes(ChangesPane),
}

pub(super) struct Panes {
    pub unit: Unit,
    pub artifact: Viewer,
    /// The unit's own document, while the artifact pane shows another's.
    home: Option<Viewer>,
    pub beside: Option<Beside>,
    pub findings: FindingsPane,
    pub graph: GraphPane,
    pub coverage: CoveragePane,
    /// The graph and the matrix are worked out only once they are on screen.
    pub are_views_loaded: bool,
    pub walk: Option<Walkthrough>,
}

impl Panes {
    pub fn new(unit: &Assessment) -> Self {
        let mut findings = FindingsPane::default();
        findings.start(unit);
        Self {
            unit: unit.context.unit.clone(),
            artifact: Viewer::new(Sheet::of(&unit.context, unit.context.main().clone())),
            home: None,
            beside: None,
            findings,
            graph: GraphPane::default(),
            coverage: CoveragePane::default(),
            are_views_loaded: false,
            walk: None,
        }
    }

    pub fn load_views(&mut self, unit: &Assessment) {
        if !std::mem::replace(&mut self.are_views_loaded, true) {
            let is_first = self.graph.graph().is_none();
            self.graph.load(unit);
            self.coverage.load(unit);
            if is_first {
                let place = self
                    .findings
                    .row()
                    .and_then(|row| row.place(unit))
                    .cloned()
                    .unwrap_or_else(|| self.artifact.place());
                self.graph.follow(&place);
                self.coverage.follow(&place);
            }
        }
    }

    pub fn is_own(&self, place: &Place) -> bool {
        self.unit.has(&place.path)
    }

    /// Brings a place into the artifact; or, if it is another document's and there is a split, into that.
    pub fn show(&mut self, unit: &Assessment, place: &Place) {
        let is_own = self.is_own(place);
        if is_own {
            self.come_home(unit);
        } else if self.home.is_none()
            && self.walk.is_none()
            && !matches!(self.beside, Some(Beside::Document { is_pinned: true, .. }))
        {
            let stand_in = Viewer::new(self.artifact.sheet.clone());
            self.home = Some(std::mem::replace(&mut self.artifact, stand_in));
        }
        let viewer = match &mut self.beside {
            Some(Beside::Document { viewer, is_pinned: true }) if !is_own => viewer,
            _ if self.walk.is_some() && !self.artifact.shows(place) => return,
            _ => &mut self.artifact,
        };
        if !viewer.shows(place) {
            let Some(sheet) = Sheet::at(&unit.context, place) else { return };
            *viewer = Viewer::new(sheet);
        }
        viewer.go_to(place.lines);
    }

    /// Puts the unit's own document back into the artifact pane, where it was left.
    pub fn come_home(&mut self, unit: &Assessment) {
        if let Some(home) = self.home.take() {
            self.artifact = home;
            self.artifact.bring_up_to_date(&unit.context);
        }
    }

    /// Moves every pane but the leading one to a place.
    pub fn follow(&mut self, unit: &Assessment, place: &Place, leader: Pane) {
        if leader != Pane::Artifact && leader != Pane::Beside {
            self.show(unit, place);
        }
        if leader != Pane::Findings {
            self.findings.follow(place, unit);
        }
        if leader != Pane::Dependencies {
            self.graph.follow(place);
        }
        if leader != Pane::Coverage {
            self.coverage.follow(place);
        }
        match (&mut self.beside, unit.reconciliation()) {
            (Some(Beside::Code(code)), Some(result)) => code.follow(result, place),
            (Some(Beside::Changes(changes)), _) => changes.follow(place),
            (Some(Beside::Document { is_pinned: true, .. }), _) if leader != Pane::Beside => {
                if let Some(linked) = self.coverage.linked_to(place).filter(|other| !self.is_own(other)).cloned() {
                    self.show(unit, &linked);
                }
            }
            _ => {}
        }
    }

    /// A result shows its diff beside the task; any other stage starts without a split.
    pub fn reset_beside(&mut self, unit: &Assessment) {
        self.beside = unit.reconciliation().filter(|result| !result.is_pending()).map(|result| {
            let mut code = CodePane::default();
            code.follow(result, &self.artifact.place());
            Beside::Code(code)
        });
    }

    pub fn show_evidence(&mut self, unit: &Assessment, evidence: &Evidence, leader: Pane) {
        // What lies outside the unit goes into the split, so that the text under review stays in sight.
        let fits = |place| self.is_own(place) && (self.walk.is_none() || self.artifact.shows(place));
        let (here, other) = match &evidence.beside {
            Some(other) if fits(other) && !fits(&evidence.place) => (other, Some(&evidence.place)),
            other => (&evidence.place, other.as_ref()),
        };
        self.close_evidence(unit);
        self.follow(unit, here, leader);
        if let Some((place, sheet)) = other.and_then(|place| Some((place, Sheet::at(&unit.context, place)?))) {
            let mut viewer = Box::new(Viewer::new(sheet));
            viewer.go_to(place.lines);
            let is_pinned = matches!(self.beside, Some(Beside::Document { is_pinned: true, .. }));
            self.beside = Some(Beside::Document { viewer, is_pinned });
        }
    }

    pub fn close_evidence(&mut self, unit: &Assessment) {
        if matches!(self.beside, Some(Beside::Document { is_pinned: false, .. })) {
            self.reset_beside(unit);
        }
    }
}
