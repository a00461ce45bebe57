//! The input as a test runner's output, and as its JUnit report.

#![no_main]

use std::io::BufReader;

use receipt_fuzz::{assert_explained, however_cut};
use receipt_runners::{Reader, Report, junit, plain, unprefixed};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let printed = however_cut(bytes, |pieces| read(0, pieces));
    assert_eq!(read(1, &mut [bytes].into_iter()), printed, "on the other stream");
    let text = plain(&String::from_utf8_lossy(bytes));
    assert!(!text.contains('\x1b') && text.lines().all(|line| line.ends_with(unprefixed(line))));

    let reported = junit(bytes).map_err(assert_explained).ok();
    for capacity in [1, 2 + bytes.len() % 64] {
        let buffered = junit(BufReader::with_capacity(capacity, bytes)).ok();
        assert_eq!(buffered, reported, "read {capacity} bytes at a time");
    }

    for counts in [printed].into_iter().chain(reported).filter_map(|report| report.counts) {
        assert!(counts.run().max(counts.skipped) < 1 << 53, "{counts:?}");
    }
});

fn read(stream: usize, pieces: &mut dyn Iterator<Item = &[u8]>) -> Report {
    let mut reader = Reader::default();
    pieces.for_each(|piece| reader.feed(stream, piece));
    reader.finish()
}
