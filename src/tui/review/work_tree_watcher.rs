//! Notices when the code under an open result changes. Git is asked off the drawing thread.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crate::{engine::Project, store::Files, workspace::Workspace};

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// The pause is so many times as long as git took, so that a large repository costs no more than a small one.
const PAUSE_FACTOR: u32 = 50;

struct Probe {
    /// The reading of the project that it is compared with.
    files: Arc<Files>,
    /// Whether the work tree differs, and how long that took to see.
    answer: JoinHandle<(bool, Duration)>,
}

#[derive(Default)]
pub struct WorkTreeWatcher {
    probe: Option<Probe>,
    not_before: Option<Instant>,
}

impl WorkTreeWatcher {
    /// Called a few times a second, and never waits.
    pub fn has_changed(&mut self, workspace: &Workspace) -> bool {
        if let Some(Probe { files, answer }) = self.probe.take_if(|probe| probe.answer.is_finished()) {
            let (differs, took) = answer.join().unwrap_or_default();
            self.not_before = Some(Instant::now() + SHORTEST_PAUSE.max(took * PAUSE_FACTOR));
            return differs && Arc::ptr_eq(&files, &workspace.files);
        }
        if self.probe.is_none() && self.not_before.is_none_or(|time| Instant::now() >= time) {
            let (seen, now) = (workspace.files.clone(), workspace.fresh().files);
            let answer = thread::spawn(move || {
                let (start, mark) = (Instant::now(), |files: &Files| files.history().ok()?.work_tree_mark());
                (mark(&seen) != mark(&now), start.elapsed())
            });
            self.probe = Some(Probe { files: workspace.files.clone(), answer });
        }
        false
    }
}
