//! Work on many topics, spread over the cores.

use rayon::prelude::*;

use crate::store::environment;

/// The units of one topic are not worth starting the thread pool for.
const FEW: usize = 4;

/// On Linux, each costs about 5 MB of huge pages.
const MOST_THREADS: usize = 8;

/// For a command that will share out much work: its own thread then takes part, and does not sleep meanwhile.
pub fn start() {
    // Given 0 threads, the pool goes by rayon's own variable.
    let is_chosen = environment::variable("RAYON_NUM_THREADS").is_some();
    let threads =
        std::thread::available_parallelism().ok().filter(|_| !is_chosen).map_or(0, |it| it.get().min(MOST_THREADS));
    // It fails only if the pool runs already.
    _ = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global();
}

/// The results stand in the order of the items.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if items.len() <= FEW {
        return items.into_iter().map(work).collect();
    }
    // Topics differ much in size, so a core that is free must be able to take any single one.
    items.into_par_iter().with_max_len(1).map(work).collect()
}

/// Does two jobs on this many items, side by side if that is worth it.
pub fn both<A: Send, B: Send>(
    items: usize,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if items <= FEW { (one(), other()) } else { rayon::join(one, other) }
}
