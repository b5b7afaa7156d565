//! Where the panes go at each size, and drawing them there.

use ratatui::{
    buffer::Buffer,
    layout::{Margin, Rect},
};

use super::{Beside, ReviewScreen, count};
use crate::{
    engine::Assessment,
    model::ItemKind,
    text::FilePath,
    tui::{
        action::{Action, Pane},
        keymap::Keymap,
        panes::{artifact::Marks, findings::Speech},
        theme,
        widgets::{self, split_columns, split_rows},
    },
};

/// All four panes show where they have this many columns and rows between them.
const ROOMY: (u16, u16) = (100, 27);
/// An empty pane keeps its title and one line.
const SHRUNK: usize = 3;

fn share(length: u16, percent: usize) -> usize {
    usize::from(length) * percent / 100
}

impl ReviewScreen {
    fn is_roomy(&self, area: Rect) -> bool {
        area.width >= ROOMY.0 && area.height >= ROOMY.1 && !self.is_zoomed && self.panes.walk.is_none()
    }

    /// All the panes, as last drawn.
    pub(super) fn body(&self) -> Rect {
        self.areas.iter().map(|(_, area)| *area).reduce(Rect::union).unwrap_or_default()
    }

    pub(super) fn shows_findings(&self) -> bool {
        self.layout_of(self.body()).iter().any(|(pane, _)| *pane == Pane::Findings)
    }

    fn layout_of(&self, area: Rect) -> Vec<(Pane, Rect)> {
        let has_split = self.panes.beside.is_some();
        let (reading, mut others) = match self.focus {
            Pane::Artifact | Pane::Beside if self.is_zoomed => (area, Vec::new()),
            pane if self.is_zoomed => return vec![(pane, area)],
            _ if self.panes.walk.is_some() => {
                let (reading, side) =
                    split_columns(area, share(area.width, if has_split && area.width >= 160 { 70 } else { 57 }));
                if area.height < ROOMY.1 {
                    let (brief, findings) =
                        split_rows(side, share(side.height, if self.focus == Pane::Findings { 40 } else { 58 }));
                    (reading, vec![(Pane::Dependencies, brief), (Pane::Findings, findings)])
                } else {
                    // The brief has the page's whole height, so that none of it needs scrolling to in front of a room.
                    let rows = if self.focus == Pane::Findings {
                        share(area.height, 58)
                    } else {
                        share(area.height, 36).min(12)
                    };
                    let (reading, findings) = split_rows(reading, usize::from(area.height) - rows);
                    (reading, vec![(Pane::Dependencies, side), (Pane::Findings, findings)])
                }
            }
            _ if self.is_roomy(area) => self.four_panes(area),
            _ if self.companion == Pane::Findings => {
                let (reading, findings) = split_columns(area, share(area.width, 50));
                (reading, vec![(Pane::Findings, findings)])
            }
            _ => {
                let rows = self.wanted_rows(self.companion, area.width.into()).min(share(area.height, 68));
                let (reading, below) = split_rows(area, usize::from(area.height).saturating_sub(rows));
                (reading, vec![(self.companion, below)])
            }
        };
        match has_split {
            false => others.push((Pane::Artifact, reading)),
            true if reading.height < 10 => {
                others.push((if self.focus == Pane::Beside { Pane::Beside } else { Pane::Artifact }, reading))
            }
            true => {
                let (artifact, beside) = match reading.width >= 100 {
                    true => split_columns(reading, share(reading.width, 50)),
                    false => {
                        let rows = self.wanted_rows(Pane::Beside, reading.width.into());
                        split_rows(
                            reading,
                            usize::from(reading.height).saturating_sub(rows).max(share(reading.height, 50)),
                        )
                    }
                };
                others.extend([(Pane::Artifact, artifact), (Pane::Beside, beside)]);
            }
        }
        others
    }

    /// The area for reading, and the other three panes.
    fn four_panes(&self, area: Rect) -> (Rect, Vec<(Pane, Rect)>) {
        let empty = (self.is_empty(Pane::Dependencies), self.is_empty(Pane::Coverage));
        let percent = if matches!(self.focus, Pane::Dependencies | Pane::Coverage) { 55 } else { 36 };
        let is_stacked = empty.0 != empty.1;
        let graph_width = share(
            area.width,
            if is_stacked {
                100
            } else if self.focus == Pane::Dependencies {
                60
            } else {
                42
            },
        );
        let wanted = [Pane::Dependencies, Pane::Coverage].map(|pane| self.wanted_rows(pane, graph_width));
        let rows = if is_stacked { wanted[0].saturating_add(wanted[1]) } else { wanted[0].max(wanted[1]) };
        let rows = rows.min(share(area.height, percent));
        let (top, bottom) = split_rows(area, usize::from(area.height) - rows);
        let findings_width = share(area.width, if self.panes.beside.is_some() { 32 } else { 43 }).clamp(44, 84);
        let (reading, findings) = split_columns(top, usize::from(area.width) - findings_width);
        let (graph, coverage) = match empty {
            (true, false) => split_rows(bottom, SHRUNK),
            (false, true) => split_rows(bottom, rows - SHRUNK),
            _ => split_columns(bottom, graph_width),
        };
        (reading, vec![(Pane::Findings, findings), (Pane::Dependencies, graph), (Pane::Coverage, coverage)])
    }

    /// The rows that a pane can fill, borders included.
    fn wanted_rows(&self, pane: Pane, width: usize) -> usize {
        match (pane, &self.panes.beside) {
            (Pane::Dependencies | Pane::Coverage, _) if self.is_empty(pane) => SHRUNK,
            (Pane::Dependencies, _) => self.panes.graph.wanted_rows(width),
            (Pane::Coverage, _) => self.panes.coverage.wanted_rows(self.focus == pane),
            (Pane::Beside, Some(Beside::Code(code))) => code.wanted_rows(),
            _ => usize::MAX,
        }
    }

    fn is_empty(&self, pane: Pane) -> bool {
        match pane {
            Pane::Dependencies => self.panes.graph.emptiness().is_some(),
            _ => self.panes.coverage.emptiness(self.language()).is_some(),
        }
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, keymap: &Keymap) {
        let (header, body) = split_rows(area, 2);
        self.draw_header(buffer, header);
        let shows_views = self.is_roomy(body) || self.companion != Pane::Findings && self.panes.walk.is_none();
        let zoomed = (self.is_zoomed && self.focus == Pane::Dependencies).then_some(body.width.into());
        match self.parts() {
            Ok((unit, panes)) if shows_views => {
                panes.load_views(unit);
                panes.graph.lay_out(zoomed);
            }
            Ok(_) => {}
            Err(error) => {
                return widgets::put(
                    buffer,
                    body,
                    widgets::wrap(&[widgets::said(&error.to_string(), theme::BAD)], body.width.into()),
                );
            }
        }
        self.areas = self.layout_of(body);
        for (pane, area) in self.areas.clone() {
            self.draw_pane(buffer, pane, area, Speech { keymap, language: self.language() });
        }
        self.point_to_hidden_panes(buffer, keymap);
    }

    /// A small screen says which keys bring up the panes that it has no room for.
    fn point_to_hidden_panes(&self, buffer: &mut Buffer, keymap: &Keymap) {
        let area_of = |wanted| self.areas.iter().find(|(pane, _)| *pane == wanted).map(|(_, area)| *area);
        let Some(area) = area_of(Pane::Artifact).filter(|_| self.panes.walk.is_none()) else { return };
        let others = [(Pane::Findings, "findings"), (Pane::Dependencies, "graph"), (Pane::Coverage, "matrix")];
        let hidden = others.into_iter().filter(|&(pane, _)| area_of(pane).is_none());
        let keys = widgets::keys(hidden.map(|(pane, name)| (keymap.label(Action::Focus(pane)), name)));
        widgets::footnote(buffer, area.inner(Margin::new(1, 1)), keys);
    }

    fn draw_pane(&mut self, buffer: &mut Buffer, pane: Pane, area: Rect, speech: Speech) {
        let result = self.result_slot().and_then(|slot| self.session.assessment(slot).ok());
        let Ok(unit) = self.session.assessment(self.index) else { return };
        let (panes, is_focused, query) = (&mut self.panes, self.focus == pane, &self.search.query);
        match (pane, &mut panes.beside, &mut panes.walk) {
            (Pane::Artifact, _, walk) => {
                let is_task = walk.as_ref().is_some_and(|walk| walk.item().kind == ItemKind::Task);
                let (path, name) = (panes.artifact.path(), if is_task { "1 Task" } else { "1 Artifact" });
                let title = walk.as_ref().map_or_else(
                    || title_of(unit, path, "", usize::from(area.width).saturating_sub(name.len())),
                    |walk| walk.item().name(),
                );
                let (inner, marks) = (widgets::frame(buffer, area, name, &title, is_focused), marks_in(unit, path));
                panes.artifact.draw(buffer, inner, &marks, query, is_focused);
            }
            (Pane::Findings, ..) => panes.findings.draw(buffer, area, unit, speech, is_focused),
            (Pane::Dependencies, _, Some(walk)) => {
                let inner = widgets::frame(buffer, area, "3 Brief", "", is_focused);
                walk.brief.draw(buffer, inner);
            }
            (Pane::Dependencies, ..) => panes.graph.draw(buffer, area, speech.language, is_focused),
            (Pane::Coverage, ..) => panes.coverage.draw(buffer, area, unit, speech.language, is_focused),
            (Pane::Beside, Some(Beside::Document { viewer, is_pinned }), _) => {
                let (name, why) = ("Beside", if *is_pinned { "upstream" } else { "evidence" });
                let title = title_of(unit, viewer.path(), why, usize::from(area.width).saturating_sub(name.len()));
                let inner = widgets::frame(buffer, area, name, &title, is_focused);
                let marks = marks_in(unit, viewer.path());
                viewer.draw(buffer, inner, &marks, query, is_focused);
            }
            (Pane::Beside, Some(Beside::Code(code)), _) => code.draw(buffer, area, result.unwrap_or(unit), is_focused),
            (Pane::Beside, Some(Beside::Changes(changes)), _) => {
                let inner = widgets::frame(buffer, area, "Changes", &count(changes.count, "section"), is_focused);
                changes.pager.draw(buffer, inner);
            }
            (Pane::Beside, None, _) => {}
        }
    }
}

/// Why the file is shown, its stage if that is not the unit's own, and its name, with its folder where there is room.
fn title_of(unit: &Assessment, path: &FilePath, why: &str, width: usize) -> String {
    let stage = unit.context.upstream().iter().find(|(_, file)| file.path == *path).map(|(stage, _)| stage.to_string());
    let lead = match (why, stage) {
        ("", None) => String::new(),
        ("", Some(stage)) => format!("{stage}: "),
        (why, None) => format!("{why}: "),
        (why, Some(stage)) => format!("{why}, {stage}: "),
    };
    let (room, long) = (
        width.saturating_sub(lead.len() + widgets::TITLE_TRIM),
        FilePath::from(path.folder().name()).join(path.name()),
    );
    lead + &widgets::path_end(if long.chars().count() <= room { &long } else { path.name() }, room)
}

fn marks_in(unit: &Assessment, path: &FilePath) -> Marks {
    let mut marks = Marks::new();
    for finding in unit.review.findings.iter().filter(|finding| finding.is_open()) {
        if let Some(place) = finding.place.as_ref().filter(|place| place.path == *path) {
            marks
                .entry(place.line())
                .and_modify(|gravest| *gravest = finding.severity.min(*gravest))
                .or_insert(finding.severity);
        }
    }
    marks
}
