//! Counts and finds patterns of a few neighbouring items, in loops that the compiler vectorises.
//!
//! A test written with `&` and `|` has no branch, so it can run on many places at once.
//! `dispatch!` only has the loop compiled again for each width of vector that a machine may have.

use fearless_simd::{Level, dispatch};

/// How many runs of `N` neighbouring items pass `test`. Runs overlap.
pub(super) fn count_runs<T, const N: usize>(items: &[T], test: impl Fn(&[T; N]) -> bool) -> u64 {
    const LANES: usize = 64;
    dispatch!(Level::new(), _ => {
        let (mut total, mut rest) = (0, items);
        while rest.len() >= LANES + N - 1 {
            // Counts one byte wide keep the vectors full, and are added up before they overflow.
            let mut passed = [0u8; LANES];
            for row in rest.windows(LANES + N - 1).step_by(LANES).take(u8::MAX.into()) {
                passed = std::array::from_fn(#[inline(always)] |at| {
                    passed[at] + u8::from(row[at..].first_chunk().is_some_and(&test))
                });
                rest = &rest[LANES..];
            }
            total += passed.into_iter().map(u64::from).sum::<u64>();
        }
        total + rest.array_windows().filter(|run| test(run)).count() as u64
    })
}

/// One byte for each run of `N` neighbouring items, appended to `out`.
pub(super) fn map_runs<T, const N: usize>(
    items: &[T],
    out: &mut Vec<u8>,
    map: impl Fn(&[T; N]) -> u8,
) {
    let start = out.len();
    out.resize(start + items.array_windows::<N>().len(), 0);
    let out = &mut out[start..];
    dispatch!(Level::new(), _ => for (byte, run) in out.iter_mut().zip(items.windows(N)) {
        *byte = run.first_chunk().map_or(0, &map);
    });
}

/// Where each run of `N` neighbouring bytes that passes `test` starts.
pub(super) fn find_runs<const N: usize, F>(
    bytes: &[u8],
    test: F,
) -> impl Iterator<Item = usize> + use<N, F>
where
    F: Fn(&[u8; N]) -> bool,
{
    let mut passed = Vec::new();
    map_runs(bytes, &mut passed, |run| u8::from(test(run)));
    let mut from = 0;
    std::iter::from_fn(move || {
        // Where hits are dense, a glance ahead costs less than starting a search.
        let near = passed[from..].iter().take(4).position(|&hit| hit == 1);
        let at = from + near.or_else(|| memchr::memchr(1, &passed[from..]))?;
        from = at + 1;
        Some(at)
    })
}
