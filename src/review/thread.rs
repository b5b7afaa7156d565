//! What people say about a finding: its replies, and its one note.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{StoredFinding, Verdict};

/// One entry in a finding's thread. It is appended, and never rewritten.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// Tells it from another with the same words, so that a replay or a merge adds it only once.
    pub key: String,
    pub by: String,
    pub at: String,
    pub text: String,
    /// The verdict that it gives the reason for.
    pub verdict: Option<Verdict>,
}

impl Reply {
    pub fn new(by: &str, at: &str, text: &str) -> Self {
        let key = format!("{:08x}", fastrand::u32(..));
        Self { key, by: by.to_owned(), at: at.to_owned(), text: text.to_owned(), verdict: None }
    }
}

impl StoredFinding {
    pub(super) fn add_reply(&mut self, reply: &Reply) {
        if self.replies.iter().all(|own| own.key != reply.key) {
            self.replies.push(reply.clone());
        }
    }

    /// Someone other than who raised it has had the last word.
    pub fn has_an_answer(&self) -> bool {
        self.replies.last().is_some_and(|reply| self.raised_by.as_ref() != Some(&reply.by))
    }

    /// The replies that came after this person's last one.
    pub fn replies_since_last_of(&self, name: &str) -> &[Reply] {
        &self.replies[self.replies.iter().rposition(|reply| reply.by == name).map_or(0, |own| own + 1)..]
    }

    /// Replaces the note that `by` saw. If someone has changed it meanwhile, both keep their lines.
    pub(super) fn change_note(&mut self, from: Option<&str>, to: Option<&str>, by: &str) {
        let before = self.note.clone();
        self.note = merge_notes(from, before.as_deref(), to);
        if self.note != before {
            let is_added_to = |(theirs, now): (String, &String)| now.starts_with(&format!("{}\n", theirs.trim_end()));
            let is_shared =
                self.note_by.as_deref() != Some(by) && before.zip(self.note.as_ref()).is_some_and(is_added_to);
            self.note_by = (self.note.is_some() && !is_shared).then(|| by.to_owned());
        }
    }
}

/// `first`, and below it the lines that `second` has added to `base`. No line is repeated.
pub(super) fn merge_notes(base: Option<&str>, first: Option<&str>, second: Option<&str>) -> Option<String> {
    let Some(kept) = first.filter(|_| first != base) else {
        return second.filter(|_| first == base || second != base).map(str::to_owned);
    };
    let known: HashSet<&str> = kept.lines().chain(base.unwrap_or_default().lines()).collect();
    let added = second.unwrap_or_default().lines().filter(|line| !known.contains(line));
    Some(added.fold(kept.to_owned(), |note, line| format!("{}\n{line}", note.trim_end())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_additions_to_one_note_repeat_nothing() {
        assert_eq!(merge_notes(Some("a"), Some("a\nb"), Some("a\nc")).as_deref(), Some("a\nb\nc"));
        assert_eq!(merge_notes(Some("a"), Some("a\nb\nc"), Some("a\nc")).as_deref(), Some("a\nb\nc"));
    }

    #[test]
    fn a_note_that_only_one_side_changed_is_theirs() {
        assert_eq!(merge_notes(Some("a"), Some("a"), None), None);
        assert_eq!(merge_notes(Some("a"), None, Some("a")), None);
        assert_eq!(merge_notes(Some("a"), None, Some("b")).as_deref(), Some("b"));
        assert_eq!(merge_notes(Some("a"), Some("b"), None).as_deref(), Some("b"));
    }
}
