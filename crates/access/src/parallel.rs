//! Work on many files at once, without starting a thread pool for work that is over sooner.

use std::time::{Duration, Instant};

use rayon::prelude::*;

/// Fewer items than this never go to the pool, and this many always do.
const FEW: usize = 4;
const MANY: usize = 128;

/// Fewer items than this are freed or looked through in less time than it takes to hand them over.
pub const WORTH_A_THREAD: usize = 4096;

/// How long the calling thread works alone on any number in between. Starting and waking a pool
/// takes about a millisecond.
const ALONE_FOR: Duration = Duration::from_millis(3);

/// `work` on each item, in order. Each thread gets state of its own from `start`.
pub fn map_with<T: Sync, S, R: Send>(
    items: &[T],
    start: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, &T) -> R + Sync + Send,
) -> Vec<R> {
    let mut done = Vec::with_capacity(items.len());
    if items.len() < MANY {
        let (mut state, started) = (start(), Instant::now());
        let alone = items.iter().take_while(|_| items.len() < FEW || started.elapsed() < ALONE_FOR);
        done.extend(alone.map(|item| work(&mut state, item)));
    }
    if done.len() < items.len() {
        done.par_extend(items[done.len()..].par_iter().map_init(start, work));
    }
    done
}

pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    map_with(items, || (), |(), item| work(item))
}

/// Two jobs at once, of which one mostly waits for a program or a disk.
pub fn both<A: Send, B>(aside: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let (aside, here) = (scope.spawn(aside), here());
        (aside.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), here)
    })
}

/// The same if that `is_worth` a thread, and else one after the other.
pub fn both_if<A: Send, B>(
    is_worth: bool,
    aside: impl FnOnce() -> A + Send,
    here: impl FnOnce() -> B,
) -> (A, B) {
    if is_worth { both(aside, here) } else { (aside(), here()) }
}

/// Frees many items on another core, while the caller goes on.
pub fn discard<T: Send + 'static>(items: Vec<T>) {
    if items.len() >= WORTH_A_THREAD {
        rayon::spawn(|| drop(items));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_done_once_and_in_order_wherever_the_pool_takes_over() {
        for count in [0, FEW - 1, FEW, MANY - 1, MANY] {
            for slow in [0, 2, count] {
                let items: Vec<usize> = (0..count).collect();
                let done = map(&items, |&item| {
                    if item == slow {
                        std::thread::sleep(ALONE_FOR);
                    }
                    item
                });
                assert_eq!(done, items);
            }
        }
    }
}
