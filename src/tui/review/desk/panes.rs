//! One unit's panes, and which document shows in which of them.

use crate::{
    engine::{Current, Evidence, Unit},
    text::Place,
    tui::{
        action::PaneId,
        panes::{
            artifact::{Sheet, Viewer},
            changes::ChangesPane,
            code::CodePane,
            coverage::CoveragePane,
            findings::FindingsPane,
            graph::GraphPane,
            pane::Pane,
            preview::PreviewPane,
            source::SourcePane,
            split::SplitPane,
            walkthrough::Walkthrough,
        },
    },
};

/// What the artifact is split with.
pub enum Beside {
    Document(Box<SplitPane>),
    Code(CodePane),
    Changes(ChangesPane),
    Preview(Box<PreviewPane>),
}

pub struct Panes {
    pub unit: Unit,
    pub artifact: Viewer,
    /// The unit's own document, while the artifact pane shows another's.
    home: Option<Viewer>,
    pub beside: Option<Beside>,
    /// The preview comes back when the evidence or the split that took its place has closed.
    pub keeps_preview: bool,
    /// Whether the preview of this text has been started in the background.
    pub is_preview_prepared: bool,
    /// The source files and lists that were opened, one from another. The last covers whatever is beside the artifact.
    pub sources: Vec<SourcePane>,
    pub findings: FindingsPane,
    pub graph: GraphPane,
    pub coverage: CoveragePane,
    /// The graph and the matrix are worked out only once they are on screen.
    pub are_views_loaded: bool,
    pub walk: Option<Walkthrough>,
    /// Some of the review has left its file, and can be brought back.
    pub is_review_removed: bool,
}

impl Panes {
    pub fn new(current: &Current) -> Self {
        let mut findings = FindingsPane::default();
        findings.start(current);
        Self {
            unit: current.context.unit.clone(),
            artifact: Viewer::of_unit(&current.context),
            home: None,
            beside: None,
            keeps_preview: false,
            is_preview_prepared: false,
            sources: Vec::new(),
            findings,
            graph: GraphPane::default(),
            coverage: CoveragePane::default(),
            are_views_loaded: false,
            walk: None,
            is_review_removed: false,
        }
    }

    pub fn load_views(&mut self, current: &Current) {
        if !std::mem::replace(&mut self.are_views_loaded, true) {
            let is_first = self.graph.graph().is_none();
            self.graph.load(current);
            self.coverage.load(current);
            if is_first {
                let place = self
                    .findings
                    .row()
                    .and_then(|row| row.place(current))
                    .cloned()
                    .unwrap_or_else(|| self.artifact.place());
                self.graph.follow(&place, current);
                self.coverage.follow(&place, current);
            }
        }
    }

    pub fn get(&self, id: PaneId) -> Option<&dyn Pane> {
        Some(match (id, &self.walk) {
            (PaneId::Artifact, _) => &self.artifact,
            (PaneId::Findings, _) => &self.findings,
            (PaneId::Dependencies, Some(walk)) => walk,
            (PaneId::Dependencies, None) => &self.graph,
            (PaneId::Coverage, _) => &self.coverage,
            (PaneId::Beside, _) if !self.sources.is_empty() => self.sources.last()?,
            (PaneId::Beside, _) => match self.beside.as_ref()? {
                Beside::Preview(preview) => &**preview,
                Beside::Document(split) => &**split,
                Beside::Code(code) => code,
                Beside::Changes(changes) => changes,
            },
        })
    }

    pub fn get_mut(&mut self, id: PaneId) -> Option<&mut dyn Pane> {
        Some(match (id, &mut self.walk) {
            (PaneId::Artifact, _) => &mut self.artifact,
            (PaneId::Findings, _) => &mut self.findings,
            (PaneId::Dependencies, Some(walk)) => walk,
            (PaneId::Dependencies, None) => &mut self.graph,
            (PaneId::Coverage, _) => &mut self.coverage,
            (PaneId::Beside, _) if !self.sources.is_empty() => self.sources.last_mut()?,
            (PaneId::Beside, _) => match self.beside.as_mut()? {
                Beside::Preview(preview) => &mut **preview,
                Beside::Document(split) => &mut **split,
                Beside::Code(code) => code,
                Beside::Changes(changes) => changes,
            },
        })
    }

    pub fn has_pinned_split(&self) -> bool {
        matches!(&self.beside, Some(Beside::Document(split)) if split.is_pinned)
    }

    pub fn is_own(&self, place: &Place) -> bool {
        self.unit.has(&place.path)
    }

    /// Brings a place into the artifact; or, if it is another document's and there is a split, into that.
    pub fn show(&mut self, current: &Current, place: &Place) {
        let is_own = self.is_own(place);
        if is_own {
            self.come_home(current);
        } else if self.home.is_none() && self.walk.is_none() && !self.has_pinned_split() {
            let stand_in = Viewer::new(self.artifact.sheet.clone());
            self.home = Some(std::mem::replace(&mut self.artifact, stand_in));
        }
        let viewer = match &mut self.beside {
            Some(Beside::Document(split)) if split.is_pinned && !is_own => &mut split.viewer,
            _ if self.walk.as_ref().is_some_and(|walk| walk.task().is_some()) && !self.artifact.shows(place) => return,
            _ => &mut self.artifact,
        };
        if !viewer.shows(place) {
            let Some(sheet) = Sheet::at(&current.context, place) else { return };
            *viewer = Viewer::new(sheet);
        }
        viewer.go_to(place.lines);
    }

    /// Puts the unit's own document back into the artifact pane, where it was left.
    pub fn come_home(&mut self, current: &Current) {
        if let Some(home) = self.home.take() {
            self.artifact = home;
            self.artifact.bring_up_to_date(&current.context);
        }
    }

    /// Moves every pane but the leading one to a place.
    pub fn follow(&mut self, current: &Current, place: &Place, leader: PaneId) {
        if !leader.is_for_reading() {
            self.show(current, place);
        }
        for id in [PaneId::Findings, PaneId::Dependencies, PaneId::Coverage, PaneId::Beside] {
            if let Some(pane) = self.get_mut(id).filter(|_| id != leader) {
                pane.follow(place, current);
            }
        }
        if self.walk.is_some() {
            self.graph.follow(place, current);
        }
        if self.has_pinned_split()
            && leader != PaneId::Beside
            && let Some(linked) = self.coverage.linked_to(place).filter(|other| !self.is_own(other)).cloned()
        {
            self.show(current, &linked);
        }
    }

    /// A result shows its diff beside the task; any other stage starts without a split.
    pub fn reset_beside(&mut self, current: &Current) {
        if self.keeps_preview {
            let (context, place) = (&current.context, self.artifact.place());
            let preview = self
                .preview()
                .map_or_else(|| PreviewPane::at(context, &place, false), |it| it.renewed(context, &place));
            self.beside = Some(Beside::Preview(Box::new(preview)));
            return;
        }
        let result = current.reconciliation().filter(|it| !it.is_pending() || !current.changed_work().is_empty());
        self.beside = result.map(|result| {
            let mut code = CodePane::default();
            code.show_at(result, &self.artifact.place());
            if let Some(Beside::Code(earlier)) = &self.beside {
                code.resume(earlier);
            }
            code.follow(&self.artifact.place(), current);
            Beside::Code(code)
        });
    }

    pub fn show_evidence(&mut self, current: &Current, evidence: &Evidence, leader: PaneId) {
        // What lies outside the unit goes into the split, so that the text under review stays in sight.
        let fits = |place| self.is_own(place) && (self.walk.is_none() || self.artifact.shows(place));
        let (here, other) = match &evidence.beside {
            Some(other) if fits(other) && !fits(&evidence.place) => (other, Some(&evidence.place)),
            other => (&evidence.place, other.as_ref()),
        };
        self.close_evidence(current);
        self.follow(current, here, leader);
        if let Some((place, sheet)) = other.and_then(|place| Some((place, Sheet::at(&current.context, place)?))) {
            let mut viewer = Viewer::new(sheet);
            viewer.go_to(place.lines);
            let is_pinned = self.has_pinned_split();
            self.beside = Some(Beside::Document(Box::new(SplitPane { viewer, is_pinned })));
        }
    }

    /// A source file that was open goes with it, since it would cover what is to be shown next.
    pub fn close_evidence(&mut self, current: &Current) {
        self.sources.clear();
        if matches!(&self.beside, Some(Beside::Document(split)) if !split.is_pinned) {
            self.reset_beside(current);
        }
    }
}
