//! Counting in the shape that the compiler vectorises.

/// Places tested at a time: a multiple of the vector width, whose count still fits a byte.
const BATCH: usize = 128;

/// How many runs of `N` neighbouring items pass `test`; runs overlap.
///
/// A test that uses `&` and `|` has no branch, and so runs on many places at once.
#[inline(always)]
pub(super) fn count_runs<T: Copy, const N: usize>(
    items: &[T],
    test: impl Fn([T; N]) -> bool,
) -> u64 {
    let count = |batch: &[T]| batch.array_windows().map(|&run| u8::from(test(run))).sum::<u8>();
    let (mut total, mut rest) = (0, items);
    while let Some(batch) = rest.get(..BATCH + N - 1) {
        total += u64::from(count(batch));
        rest = &rest[BATCH..];
    }
    total + u64::from(count(rest))
}
