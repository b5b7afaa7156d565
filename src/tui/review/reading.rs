//! Aids to reading: search, the outline, the split, the changes since signing, and the editor.

use super::{Beside, Done, ReviewScreen, Search};
use crate::{
    review::Stage,
    text::{Document, Lines, Place, words},
    tui::{
        action::{Action, Pane},
        overlays::{Choice, Menu, MenuItem},
        panes::{
            artifact::{Sheet, Viewer},
            changes::ChangesPane,
        },
        shell::{Effect, Request, Shell},
    },
    workspace::Error,
};

impl ReviewScreen {
    pub(super) fn search_for(&mut self, query: &str, whole_chain: bool, shell: &mut Shell) -> Done {
        self.search = Search { query: query.to_lowercase(), whole_chain };
        if query.is_empty() { Ok(()) } else { self.find(true, shell) }
    }

    pub(super) fn find(&mut self, forward: bool, shell: &mut Shell) -> Done {
        let (Search { query, whole_chain }, context) = (&self.search, &self.unit()?.context);
        if query.is_empty() {
            return Error::refused(format!(
                "Nothing has been searched for; {} starts a search.",
                shell.key(Action::Search)
            ));
        }
        let here = self.panes.artifact.place();
        let mut files: Vec<_> =
            if *whole_chain { context.topic.files().collect() } else { context.unit.files().collect() };
        files.extend(Some(&here.path).filter(|path| !files.contains(path)));
        let in_file = |file: &Document| -> Vec<Place> {
            let found = file.lines(file.body()).filter(|line| line.text.to_lowercase().contains(query));
            found.map(|line| file.place(line.number)).collect()
        };
        let matches: Vec<Place> =
            files.iter().filter_map(|path| context.document(path)).flat_map(|file| in_file(&file)).collect();
        let rank = |place: &Place| (files.iter().position(|path| **path == place.path), place.line());
        let found = match forward {
            true => matches.iter().position(|place| rank(place) > rank(&here)).unwrap_or(0),
            false => {
                matches.iter().rposition(|place| rank(place) < rank(&here)).unwrap_or(matches.len().saturating_sub(1))
            }
        };
        let Some(place) = matches.get(found) else {
            let scope = if *whole_chain { "the chain" } else { "this stage; Tab in the search takes the whole chain" };
            return Error::refused(format!("“{query}” is not in {scope}."));
        };
        shell.say(format!("Match {} of {}, in {}", found + 1, matches.len(), place.path.name()));
        self.jump(place)?;
        self.focus_on(Pane::Artifact)
    }

    pub(super) fn outline(&mut self, shell: &mut Shell) -> Done {
        let (context, here) = (&self.unit()?.context, self.panes.artifact.place());
        let (mut items, mut cursor) = (Vec::new(), 0);
        for sheet in context.documents.iter().map(|file| Sheet::of(context, file.clone())) {
            let file = (context.documents.len() > 1).then(|| (sheet.file.path.name().to_owned(), sheet.file.start()));
            let headings = sheet.shown.headings().iter().map(|heading| {
                ("  ".repeat(heading.level) + &words::plain(&heading.title), sheet.place(Lines::one(heading.line())))
            });
            for (label, place) in file.into_iter().chain(headings) {
                if place.path == here.path && place.line() <= here.line() {
                    cursor = items.len();
                }
                items.push(MenuItem { label, aside: place.line().to_string(), choice: Choice::Jump(place) });
            }
        }
        shell.menu(Menu::new("Outline", items, cursor));
        Ok(())
    }

    pub(super) fn toggle_selection(&mut self) -> Done {
        match self.focus {
            Pane::Artifact => self.panes.artifact.toggle_selection(),
            Pane::Findings => self.panes.findings.toggle_selection(),
            _ => return Error::refused("Lines are selected in the artifact, and rows in the findings."),
        }
        Ok(())
    }

    pub(super) fn change_listing(&mut self, action: Action) -> Done {
        let (unit, panes) = self.parts()?;
        match action {
            Action::FilterSeverity => panes.findings.cycle_severity(),
            Action::FilterVerdict => panes.findings.cycle_verdict(),
            _ => panes.findings.all_phases ^= true,
        }
        panes.findings.refresh(unit);
        self.focus_on(Pane::Findings)?;
        self.lead_from_findings()
    }

    pub(super) fn toggle_split(&mut self) -> Done {
        let (unit, panes) = self.parts()?;
        if matches!(panes.beside, Some(Beside::Document { is_pinned: true, .. })) {
            return self.close_split();
        }
        let upstream = unit.context.upstream();
        let nearest = upstream
            .last()
            .and_then(|(last, _)| upstream.iter().find(|(stage, _)| stage == last))
            .map(|(_, file)| file);
        let Some(file) = nearest.or(unit.context.inputs.request.as_ref()) else {
            let way_out = if unit.stage() == Stage::Intent { "; --request FILE gives it one" } else { "" };
            return Error::refused(format!("This {} has no upstream document{way_out}.", unit.stage()));
        };
        let viewer = Box::new(Viewer::new(Sheet::of(&unit.context, file.clone())));
        panes.beside = Some(Beside::Document { viewer, is_pinned: true });
        panes.load_views(unit);
        let here = panes.artifact.place();
        if !panes.is_own(&here) {
            panes.come_home(unit);
            panes.show(unit, &here);
        }
        panes.follow(unit, &here, Pane::Artifact);
        Ok(())
    }

    /// False if nothing has changed.
    pub(super) fn open_changes(&mut self) -> bool {
        let mut changes = ChangesPane::new(&self.session.difference(self.index));
        changes.follow(&self.panes.artifact.place());
        let has_any = changes.count > 0;
        if has_any {
            self.panes.beside = Some(Beside::Changes(changes));
        }
        has_any
    }

    pub(super) fn toggle_changes(&mut self, shell: &mut Shell) -> Done {
        if matches!(self.panes.beside, Some(Beside::Changes(_))) && self.focus == Pane::Beside {
            return self.close_split();
        }
        if self.open_changes() {
            return self.focus_on(Pane::Beside);
        }
        let review = &self.unit()?.review;
        let since = match review.stamp {
            _ if review.baseline.is_some() || review.all_passed() => "signed",
            Some(_) => "saved",
            None => "opened",
        };
        shell.say(format!("Nothing has changed since it was {since}."));
        Ok(())
    }

    pub(super) fn edit(&mut self, shell: &mut Shell) {
        let of_place = |place: Place| (place.path.clone(), place.line());
        let beside = match &self.panes.beside {
            Some(Beside::Document { viewer, .. }) => Some(of_place(viewer.place())),
            Some(Beside::Code(code)) => code.hunk().map(|(path, _, line)| (path, line)),
            _ => None,
        };
        let (path, line) =
            beside.filter(|_| self.focus == Pane::Beside).unwrap_or_else(|| of_place(self.panes.artifact.place()));
        shell.effect =
            Some(Effect::Terminal(Request::Edit { file: self.session.workspace.files.absolute(&path), line }));
    }
}
