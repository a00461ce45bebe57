//! The weights, as a hash table that is used where it lies, so that a short reply does not wait for it.
//!
//! It is a row of 32-bit numbers: for each bucket, where its entries start, and then the entries. An
//! entry has 18 more bits of its feature's hash, 6 for its tag and 8 for the weight.

use super::{Tag, features::mix};

/// A weight of this much adds 1 to the log-odds.
pub const UNIT: f32 = 50.0;
const BUCKETS: usize = 1 << 16;

static TABLE: &[u8] = include_bytes!("weights.bin");

/// The feature that has an entry for each tag that a word may have.
pub fn gate(spelling: u64) -> u64 {
    mix(0, spelling)
}

/// Its bucket, and the bits that its entries have.
fn split(feature: u64) -> (usize, u32) {
    ((feature >> 48) as usize, (feature >> 30) as u32 & 0x3ffff)
}

/// The feature's weights, each with its tag's number.
pub(super) fn of(feature: u64) -> impl Iterator<Item = (usize, i32)> {
    let ((bucket, mark), numbers) = (split(feature), TABLE.as_chunks().0);
    let [start, end] = [bucket, bucket + 1].map(|at| u32::from_le_bytes(numbers[at]) as usize);
    let entries = numbers[start..end].iter().map(|entry| u32::from_le_bytes(*entry));
    entries
        .filter(move |entry| entry >> 14 == mark)
        .map(|entry| ((entry >> 8 & 63) as usize, i32::from(entry as i8)))
}

pub fn table(mut weights: Vec<(u64, Tag, i8)>) -> Vec<u8> {
    weights.sort_by_key(|(feature, ..)| *feature);
    let start =
        |bucket| BUCKETS + 1 + weights.partition_point(|(feature, ..)| split(*feature).0 < bucket);
    let entry = |&(feature, tag, weight): &(u64, Tag, i8)| {
        split(feature).1 << 14 | (tag as u32) << 8 | u32::from(weight as u8)
    };
    let numbers = (0..=BUCKETS).map(|bucket| start(bucket) as u32).chain(weights.iter().map(entry));
    numbers.flat_map(u32::to_le_bytes).collect()
}
