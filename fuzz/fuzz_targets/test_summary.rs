//! The input as a test runner's output, and as its JUnit report.

#![no_main]

use std::io::BufReader;

use receipt_fuzz::{assert_explained, however_cut};
use receipt_runners::{Summaries, Tally, junit};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let printed = however_cut(bytes, |pieces| summaries(pieces).finish());
    let as_stderr = Summaries::default().merge(summaries(&mut [bytes].into_iter()));
    assert_eq!(as_stderr.finish(), printed, "on the other stream");
    let crlf = bytes.split(|&byte| byte == b'\n').flat_map(|line| [line, b"\r\n"]);
    assert_eq!(summaries(&mut { crlf }).finish(), printed, "with CRLF");

    let reported = junit(bytes).map_err(assert_explained).ok();
    for capacity in [1, 2 + bytes.len() % 64] {
        let buffered = junit(BufReader::with_capacity(capacity, bytes)).ok();
        assert_eq!(buffered, reported, "read {capacity} bytes at a time");
    }

    for Tally { run, failed, skipped } in printed.into_iter().chain(reported) {
        assert!(failed <= run && run.max(skipped) < 1 << 53, "{run} {failed} {skipped}");
    }
});

fn summaries(pieces: &mut dyn Iterator<Item = &[u8]>) -> Summaries {
    let mut summaries = Summaries::default();
    pieces.for_each(|piece| summaries.feed(piece));
    summaries
}
