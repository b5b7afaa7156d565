//! Work on many topics, spread over the cores.

use std::cmp::Reverse;

use rayon::{ThreadPoolBuilder, prelude::*};

use crate::store::environment;

/// The units of one topic are not worth starting the thread pool for.
const FEW: usize = 4;

/// On Linux, each costs about 5 MB of huge pages.
const MOST_THREADS: usize = 8;

fn pool() -> ThreadPoolBuilder {
    // Given 0 threads, the pool goes by rayon's own variable.
    let is_chosen = environment::variable("RAYON_NUM_THREADS").is_some();
    let cores = std::thread::available_parallelism().ok().filter(|_| !is_chosen);
    ThreadPoolBuilder::new().num_threads(cores.map_or(0, |cores| cores.get().min(MOST_THREADS)))
}

/// For a command that will share out much work: its own thread then takes part, and does not sleep meanwhile.
pub fn start() {
    // It fails only if the pool runs already.
    _ = pool().use_current_thread().build_global();
}

/// For a caller whose own thread has to stay free, such as the screen.
pub fn start_beside() {
    _ = pool().build_global();
}

/// The results stand in the order of the items.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if items.len() <= FEW {
        return items.into_iter().map(work).collect();
    }
    // Topics differ much in size, so a core that is free must be able to take any single one.
    items.into_par_iter().with_max_len(1).map(work).collect()
}

/// Like [`map`], but no core is left alone with a large item at the end.
pub fn map_largest_first<T: Send, R: Send>(
    items: Vec<T>,
    size: impl Fn(&T) -> usize,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if items.len() <= FEW {
        return map(items, work);
    }
    let mut queue: Vec<(usize, T)> = items.into_iter().enumerate().collect();
    queue.sort_by_cached_key(|(_, item)| Reverse(size(item)));
    let mut done: Vec<(usize, R)> = queue.into_iter().par_bridge().map(|(at, item)| (at, work(item))).collect();
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Does two jobs on this many items, side by side if that is worth it.
pub fn both<A: Send, B: Send>(
    items: usize,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if items <= FEW { (one(), other()) } else { rayon::join(one, other) }
}
