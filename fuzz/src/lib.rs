//! What several targets assert in the same way.

use std::{fmt::Debug, iter};

use receipt_base::Failure;
use serde::{Serialize, de::DeserializeOwned};

/// `bytes` in pieces of 0 to 130 bytes. The input, read backwards, picks the lengths, so any file
/// is a seed as it stands and the fuzzer still steers the cuts.
pub fn pieces(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut lengths = bytes.iter().rev().map(|byte| usize::from(byte % 131));
    let mut rest = bytes;
    iter::from_fn(move || {
        let length = lengths.next().unwrap_or(usize::MAX).min(rest.len());
        rest.split_off(..length).filter(|piece| !piece.is_empty() || !rest.is_empty())
    })
}

/// What `read` makes of `bytes`, which must be the same whole, in pieces and a byte at a time.
pub fn however_cut<T: PartialEq + Debug>(
    bytes: &[u8],
    read: impl Fn(&mut dyn Iterator<Item = &[u8]>) -> T,
) -> T {
    let whole = read(&mut iter::once(bytes));
    assert_eq!(whole, read(&mut pieces(bytes)), "whole, and in pieces");
    assert_eq!(whole, read(&mut bytes.chunks(1)), "whole, and a byte at a time");
    whole
}

/// A refusal has a kebab-case code, a message and a hint.
pub fn assert_explained(error: impl Into<Failure>) {
    let failure = error.into();
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase());
    assert!(failure.code().name().split('-').all(is_word), "{}", failure.code());
    assert!(!failure.to_string().is_empty() && !failure.hint().is_empty(), "{failure:?}");
}

/// What is written of `value` can be read, and is then written the same.
pub fn assert_round_trip<T: Serialize + DeserializeOwned>(value: &T) {
    let written = serde_json::to_string(value).unwrap();
    let read: T = serde_json::from_str(&written).expect(&written);
    assert_eq!(serde_json::to_string(&read).unwrap(), written);
}
