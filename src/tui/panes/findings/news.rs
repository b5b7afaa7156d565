//! What the reviewer has not seen yet: other people's replies, and the sections that have changed.

use std::sync::Arc;

use foldhash::HashSet;

use crate::{review::Finding, workspace::SectionChange};

#[derive(Default)]
pub struct News {
    /// The keys of the replies.
    unread: HashSet<String>,
    /// Each with whether it has been seen. Those stay listed, so that no row moves under the cursor.
    sections: Vec<(Arc<SectionChange>, bool)>,
}

impl News {
    /// `selected` stays listed even if it has been seen.
    pub fn renew(
        &mut self,
        unread: HashSet<String>,
        unseen: Vec<SectionChange>,
        selected: Option<&Arc<SectionChange>>,
    ) {
        let seen = selected.filter(|selected| unseen.iter().all(|change| change.title != selected.title));
        let seen = seen.map(|selected| (selected.clone(), true));
        self.sections = seen.into_iter().chain(unseen.into_iter().map(|change| (Arc::new(change), false))).collect();
        self.unread = unread;
    }

    pub fn has_reply(&self, finding: &Finding) -> bool {
        finding.replies.iter().any(|reply| self.unread.contains(&reply.key))
    }

    /// Returns the keys of those that were unread.
    pub fn read_replies(&mut self, finding: &Finding) -> Vec<String> {
        finding.replies.iter().filter_map(|reply| self.unread.take(&reply.key)).collect()
    }

    pub fn sections(&self) -> impl Iterator<Item = &Arc<SectionChange>> {
        self.sections.iter().map(|(change, _)| change)
    }

    pub fn unseen_sections(&self) -> impl Iterator<Item = &Arc<SectionChange>> {
        self.sections.iter().filter(|(_, is_seen)| !is_seen).map(|(change, _)| change)
    }

    pub fn is_unseen(&self, change: &Arc<SectionChange>) -> bool {
        self.unseen_sections().any(|own| Arc::ptr_eq(own, change))
    }

    /// False if it had been seen before.
    pub fn see(&mut self, change: &Arc<SectionChange>) -> bool {
        let own = self.sections.iter_mut().find(|(own, _)| Arc::ptr_eq(own, change));
        own.is_some_and(|(_, is_seen)| !std::mem::replace(is_seen, true))
    }
}
