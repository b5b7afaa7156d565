//! What each reviewer has seen on this machine: the text of each section, and the replies.
//!
//! The stored review cannot tell that. Its hash moves on with anybody's save, an author's reply included.

use std::time::Duration;

use foldhash::HashSet;

use super::{
    SectionChange, Session,
    passages::{self, Passage},
};
use crate::{
    engine::Current,
    review::{Change, Edit},
    store::StateFolder,
    text::{Lines, Message, Place},
};

const REMEMBERED_FOR: Duration = Duration::from_secs(180 * 24 * 3_600);

/// What the reviewer has seen of an open topic.
pub struct Seen<'a> {
    session: &'a Session,
}

impl<'a> Seen<'a> {
    pub fn of(session: &'a Session) -> Self {
        Self { session }
    }

    fn folder(&self) -> StateFolder {
        self.session.workspace.state.below("seen")
    }

    fn seen_name(&self, current: &Current) -> String {
        format!("{} {} {}", self.session.workspace.reviewer(), current.stage(), current.context.unit.path)
    }

    /// Without it, changes are told from the text that was last signed or saved.
    fn remember_seen(&self, current: &Current, passages: &[Passage]) {
        let _ = self.folder().remember(&self.seen_name(current), &passages);
    }

    /// A newcomer starts from the text that was last signed or saved, and is remembered from then on.
    fn last_seen(&self, current: &Current) -> Vec<Passage> {
        self.folder().recall(&self.seen_name(current)).unwrap_or_else(|| {
            let mut passages = Passage::all_of(&current.stored.texts);
            let index = self.session.index_of(&current.context.unit.id());
            let changes = index.map(|index| self.session.difference(index).sections).unwrap_or_default();
            changes
                .into_iter()
                .filter(|it| current.context.unit.has(&it.path))
                .for_each(|it| take_back(&mut passages, it));
            self.remember_seen(current, &passages);
            self.folder().forget_older_than(REMEMBERED_FOR);
            passages
        })
    }

    /// The sections of a document that are not as the reviewer last saw them.
    pub fn unseen_changes(&self, index: usize) -> Vec<SectionChange> {
        let Some(current) = self.session.current(index).ok().filter(|it| it.stage().is_document()) else {
            return Vec::new();
        };
        let changes = passages::changes(&self.last_seen(current), &Passage::all_of(&current.stored.texts));
        changes.into_iter().map(|(_, change)| change).collect()
    }

    pub fn see_change(&self, index: usize, seen: &SectionChange) {
        let Ok(current) = self.session.current(index) else { return };
        let (mut old, new) = (self.last_seen(current), Passage::all_of(&current.stored.texts));
        let Some((was, _)) = passages::changes(&old, &new).into_iter().find(|(_, change)| change == seen) else {
            return;
        };
        let now = new.into_iter().find(|passage| Some(&passage.place) == seen.place.as_ref());
        old.splice(was.map_or(old.len()..old.len(), |at| at..at + 1), now);
        self.remember_seen(current, &old);
    }

    /// On a save. Whoever signs a stage answers for all its text, and whoever judges a finding has begun to read it.
    pub(super) fn note_text_as_reviewed(&self, current: &Current) {
        let own: Vec<&Edit> = self.session.work.edits().filter(|edit| current.context.unit.is(&edit.unit)).collect();
        let has_signed = current.review.all_passed() && own.iter().any(|it| matches!(it.change, Change::Vouch { .. }));
        match current.stage().is_document() {
            true if has_signed => self.remember_seen(current, &Passage::all_of(&current.stored.texts)),
            true if !own.is_empty() => drop(self.last_seen(current)),
            _ => {}
        }
    }

    /// For a signature that is given without the screen.
    pub fn note_on_unseen_changes(&self, index: usize) -> Option<Message> {
        let titles: Vec<String> = self.unseen_changes(index).into_iter().map(|change| change.title).collect();
        let path = &self.session.slots[index].unit.path;
        (!titles.is_empty()).then(|| message!("review.unseen", path = path, sections = titles.join("; ")))
    }

    fn replies_name(&self) -> String {
        format!("replies read by {}", self.session.workspace.reviewer())
    }

    /// Their keys.
    pub fn replies_read(&self) -> HashSet<String> {
        self.session.state().recall(&self.replies_name()).unwrap_or_default()
    }

    pub fn note_replies_read(&self, keys: impl IntoIterator<Item = String>) {
        let mut read = self.replies_read();
        read.extend(keys);
        // Then they only come up once more.
        let _ = self.session.state().remember(&self.replies_name(), &read);
    }
}

/// Makes today's passages what they were before a change.
fn take_back(passages: &mut Vec<Passage>, SectionChange { path, title, place, texts }: SectionChange) {
    let before = texts.map(|(before, _)| before);
    match passages.iter().position(|passage| Some(&passage.place) == place.as_ref()) {
        Some(at) if before.as_deref() == Some("") => drop(passages.remove(at)),
        Some(at) => passages[at].text = before,
        None => passages.push(Passage { place: Place { path, lines: Lines::one(1) }, title, text: before }),
    }
}
