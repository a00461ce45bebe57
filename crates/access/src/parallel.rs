//! Work on many files at once, without starting a thread pool for a few.

use rayon::prelude::*;

const POOL_FROM: usize = 4;

/// `work` on each item, in order. Each thread gets state of its own from `start`.
pub fn map_with<T: Sync, S, R: Send>(
    items: &[T],
    start: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, &T) -> R + Sync + Send,
) -> Vec<R> {
    if items.len() < POOL_FROM {
        let mut state = start();
        return items.iter().map(|item| work(&mut state, item)).collect();
    }
    items.par_iter().map_init(start, work).collect()
}

pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    map_with(items, || (), |(), item| work(item))
}
