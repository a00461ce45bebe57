//! The counter that issues receipts, at each SIMD level, against the one that verifies them.

#![no_main]

use receipt_count::{Counter, SimdLevel};
use receipt_fuzz::pieces;
use receipt_verify::recount::Recounter;

/// Both counters treat a file's first 8,000 bytes apart. This puts the input across their end.
const FILLER: [u8; 7980] = [b'x'; 7980];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let as_text = bytes.len().is_multiple_of(3);
    compare(&pieces(bytes).collect::<Vec<_>>(), as_text, &SimdLevel::available());
    // Only now and then, since it takes most of the time.
    if bytes.len().is_multiple_of(7) {
        let (bom, rest) = bytes.split_at(bytes.len().min(3));
        let long: Vec<&[u8]> = [bom, &FILLER].into_iter().chain(pieces(rest)).collect();
        compare(&long, as_text, &SimdLevel::available()[..1]);
    }
});

fn compare(pieces: &[&[u8]], as_text: bool, levels: &[SimdLevel]) {
    let mut recounter = Recounter::new(as_text);
    pieces.iter().for_each(|piece| recounter.feed(piece));
    let expected = recounter.finish();

    let mut whole = Counter::new(as_text);
    whole.feed(&pieces.concat());
    let whole = whole.finish();
    assert_eq!((whole.encoding, &whole.metrics), (expected.encoding, &expected.metrics));

    for &level in levels {
        let mut counter = Counter::with_level(as_text, level);
        pieces.iter().for_each(|piece| counter.feed(piece));
        assert_eq!(counter.finish(), whole, "in pieces, with {level:?}");
    }
}
