//! Work on many topics, spread over the cores.

use rayon::prelude::*;

/// The units of one topic are not worth starting the thread pool for.
const FEW: usize = 4;

/// For a command that will share out much work: its own thread then takes part, and does not sleep meanwhile.
pub fn start() {
    // It fails only if the pool runs already.
    _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
}

/// The results stand in the order of the items.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if items.len() <= FEW {
        return items.into_iter().map(work).collect();
    }
    // Topics differ much in size, so a core that is free must be able to take any single one.
    items.into_par_iter().with_max_len(1).map(work).collect()
}
