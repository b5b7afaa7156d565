//! When a topic was written. A clone gives every file the same modification time, so that comes last.

use foldhash::HashSet;
use jiff::{Timestamp, civil::Date, tz::TimeZone};

use crate::{
    engine::{Project, Topic},
    read::folders,
    text::FilePath,
    workspace::Workspace,
};

/// The files that differ from their last commit.
struct Uncommitted(HashSet<FilePath>);

/// The latest date that stands before the name of one of its files or folders.
pub fn in_names(topic: &Topic) -> Option<Date> {
    topic.files().flat_map(|path| path.split('/')).filter_map(|name| folders::date(name)?.parse().ok()).max()
}

/// The day on which one of its files last changed.
pub fn in_history(workspace: &Workspace, topic: &Topic) -> Option<Date> {
    let changed = |path| committed(workspace, path).or_else(|| workspace.files.modified(path)?.try_into().ok());
    Some(topic.files().filter_map(changed).max()?.to_zoned_datetime(TimeZone::system()).date())
}

fn committed(workspace: &Workspace, path: &FilePath) -> Option<Timestamp> {
    let history = workspace.files.history().ok()?;
    let differing = || Uncommitted(history.changed_since("HEAD").into_iter().flatten().collect());
    if workspace.files.memo().get(differing).0.contains(path) {
        return None;
    }
    Timestamp::from_second(history.last_changed(path)?).ok()
}
