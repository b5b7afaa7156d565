//! Bringing the panes up to date with the session.

use super::{Beside, Desk, Done};
use crate::workspace::Depth;

impl Desk {
    /// After any edit.
    pub fn refresh_review(&mut self) -> Done {
        let (current, panes) = self.parts()?;
        panes.findings.refresh(current);
        panes.walk.iter_mut().for_each(|walk| walk.is_cover_stale = true);
        Ok(())
    }

    /// After an edit that rules take into account.
    pub fn refresh_links(&mut self) -> Done {
        let (current, panes) = self.parts()?;
        panes.findings.evidence.clear();
        panes.findings.refresh(current);
        panes.coverage.relink(current);
        if current.checked.result.is_some() {
            panes.are_views_loaded = false;
            panes.reset_beside(current);
        }
        if panes.walk.is_some() {
            self.open_page(false)?;
        }
        self.gather_evidence();
        self.keep_focus_in_sight();
        Ok(())
    }

    /// Gives every pane the unit's present text, each at the place where it was.
    pub fn refresh_texts(&mut self) -> Done {
        self.gather_news()?;
        let (current, panes) = self.parts()?;
        panes.unit = current.context.unit.clone();
        (panes.are_views_loaded, panes.is_preview_prepared) = (false, false);
        panes.sources.iter_mut().for_each(|source| source.bring_up_to_date(&current.context));
        panes.findings.forget_what_was_gathered();
        panes.findings.refresh(current);
        panes.artifact.bring_up_to_date(&current.context);
        match &mut panes.beside {
            Some(Beside::Document(split)) => split.viewer.bring_up_to_date(&current.context),
            Some(Beside::Changes(changes)) if changes.only.is_some() => {
                panes.reset_beside(current);
                self.show_selected_change()?;
            }
            Some(Beside::Changes(_)) => {
                panes.reset_beside(current);
                self.open_changes();
            }
            _ => panes.reset_beside(current),
        }
        if let Some(walk) = self.panes.walk.take() {
            self.panes.walk = walk.renewed(self.current()?);
            self.panes.findings.scope = None;
            self.refresh_review()?;
            self.open_page(false)?;
        }
        self.gather_evidence();
        self.keep_focus_in_sight();
        Ok(())
    }

    /// After the session has read its files again.
    pub fn settle_after_reload(&mut self) -> Done {
        self.index = self.session.index_of(&self.panes.unit.id()).unwrap_or_default();
        self.session.check(self.index, Depth::Checked)?;
        self.refresh_texts()
    }
}
