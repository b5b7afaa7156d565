//! Finds what has happened since the reviewer last looked, shows it, and notes when they have seen it.

use std::sync::Arc;

use super::{Beside, Desk, Done};
use crate::{
    text::Place,
    tui::{
        action::PaneId,
        panes::{changes::ChangesPane, findings::Row},
    },
    workspace::{ReviewSnapshots, SectionChange, Seen},
};

impl Desk {
    /// After the files were read.
    pub fn gather_news(&mut self) -> Done {
        let (current, read) = (self.session.current(self.index)?, Seen::of(&self.session).replies_read());
        let replies = current.review.findings.iter().flat_map(|it| it.replies_since_last_of(&self.reviewer));
        let unread = replies.map(|reply| reply.key.clone()).filter(|key| !read.contains(key)).collect();
        let findings = &mut self.panes.findings;
        let selected = if let Some(Row::Change(change)) = findings.row() { Some(change.clone()) } else { None };
        findings.news.renew(unread, Seen::of(&self.session).unseen_changes(self.index), selected.as_ref());
        self.panes.is_review_removed = ReviewSnapshots::of(&self.session.workspace).removed_from(current).is_some();
        Ok(())
    }

    /// The changed section that is selected, or the one that has brought the selected finding back.
    fn selected_change(&self) -> Option<Arc<SectionChange>> {
        let findings = &self.panes.findings;
        if let Row::Change(change) = findings.row()? {
            return Some(change.clone());
        }
        let is_free = self.panes.walk.is_none() && matches!(self.panes.beside, None | Some(Beside::Changes(_)));
        let finding = findings.finding(self.current().ok()?).filter(|it| is_free && it.has_come_back())?;
        let place = finding.place.as_ref()?;
        findings.news.sections().find(|change| change.place.as_ref().is_some_and(|own| own.holds(place))).cloned()
    }

    fn shown_change(&self) -> Option<(&Arc<SectionChange>, &ChangesPane)> {
        let Some(Beside::Changes(pane)) = &self.panes.beside else { return None };
        Some((pane.only.as_ref().filter(|_| self.panes.sources.is_empty())?, pane))
    }

    /// Puts its diff beside the artifact, and takes away that of the one that was selected before.
    pub(super) fn show_selected_change(&mut self) -> Done {
        let (wanted, shown) = (self.selected_change(), self.shown_change().map(|(change, _)| change.clone()));
        let (current, panes) = self.parts()?;
        match wanted {
            _ if wanted == shown => {}
            Some(change) => panes.beside = Some(Beside::Changes(ChangesPane::of_one(change))),
            None => panes.reset_beside(current),
        }
        Ok(())
    }

    fn is_drawn(&self, wanted: PaneId) -> bool {
        self.areas.iter().any(|&(pane, area)| pane == wanted && area.height > 2)
    }

    pub fn has_more_of_change(&self) -> bool {
        let is_selected = matches!(self.panes.findings.row(), Some(Row::Change(_))) && self.is_drawn(PaneId::Beside);
        is_selected && self.shown_change().is_some_and(|(_, pane)| pane.pager.has_more_below())
    }

    /// Turns to the rest of the selected section's diff. False if its end is in view.
    pub fn read_on_in_change(&mut self) -> bool {
        let has_more = self.has_more_of_change();
        if has_more && let Some(Beside::Changes(pane)) = &mut self.panes.beside {
            pane.pager.turn_screen();
        }
        has_more
    }

    /// After a frame.
    pub(super) fn note_news_as_seen(&mut self) {
        let at_end =
            self.shown_change().filter(|(_, pane)| !pane.pager.has_more_below() && self.is_drawn(PaneId::Beside));
        if let Some(change) = at_end.map(|(change, _)| change.clone()) {
            self.see(&change);
        }
        if self.is_drawn(PaneId::Findings)
            && let Ok(current) = self.session.current(self.index)
            && let Some(finding) = self.panes.findings.finding(current)
            && self.panes.findings.news.has_reply(finding)
        {
            Seen::of(&self.session).note_replies_read(self.panes.findings.news.read_replies(finding));
        }
    }

    /// For a text that was read whole.
    pub(super) fn see_changes_within(&mut self, read: &Place) {
        let is_within = |change: &&Arc<SectionChange>| change.place.as_ref().is_some_and(|place| read.holds(place));
        let within: Vec<_> = self.panes.findings.news.unseen_sections().filter(is_within).cloned().collect();
        within.iter().for_each(|change| self.see(change));
    }

    fn see(&mut self, change: &Arc<SectionChange>) {
        if self.panes.findings.news.see(change) {
            Seen::of(&self.session).see_change(self.index, change);
        }
    }
}
