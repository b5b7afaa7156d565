//! Work that may take longer than a frame, on a thread of its own.

use std::{
    sync::{
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Receiver},
    },
    time::Duration,
};

static RUNNING: AtomicUsize = AtomicUsize::new(0);
static HAS_NEWS: AtomicBool = AtomicBool::new(false);

/// While this holds, the screen must not sleep for long.
pub fn is_busy() -> bool {
    RUNNING.load(Ordering::Acquire) > 0 || HAS_NEWS.load(Ordering::Acquire)
}

/// Whether a job has ended since this was last asked.
pub fn take_news() -> bool {
    HAS_NEWS.swap(false, Ordering::AcqRel)
}

/// Dropping it throws its answer away.
pub struct Job<T>(Receiver<T>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, answer) = mpsc::channel();
        RUNNING.fetch_add(1, Ordering::Release);
        std::thread::spawn(move || {
            let _ = sender.send(work());
            HAS_NEWS.store(true, Ordering::Release);
            RUNNING.fetch_sub(1, Ordering::Release);
        });
        Self(answer)
    }

    /// It is given once. `None` if it is not ready in time.
    pub fn answer_within(&self, patience: Duration) -> Option<T> {
        self.0.recv_timeout(patience).ok()
    }
}
