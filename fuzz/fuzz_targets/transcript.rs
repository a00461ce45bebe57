//! The input as a transcript of each host, read whole and in two parts, and then judged.

#![no_main]

use std::fs;

use receipt_fuzz::assert_explained;
use receipt_transcript::{Event, Host, Reader, What};
use receipt_verify::events::{Session, replay};

const MESSAGE: &str = "All 12 tests pass, lint is clean, it builds, and CI is green.";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.jsonl");
    let cut =
        bytes[..bytes.len() / 2].iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
    for &host in Host::ALL {
        let events_of = |parts: &[&[u8]]| {
            let (mut reader, mut events) = (Reader::of(host), Vec::new());
            for part in parts {
                fs::write(&path, part).unwrap();
                reader = serde_json::from_str(&serde_json::to_string(&reader).unwrap()).ok()?;
                let mut take = |event: Event| match event.what {
                    What::Restarted => events.clear(),
                    _ => events.push(event),
                };
                reader.read(&path, &mut take).map_err(assert_explained).ok()?;
            }
            Some(events)
        };
        if let Some((whole, in_parts)) = events_of(&[bytes]).zip(events_of(&[&bytes[..cut], bytes]))
        {
            assert_eq!(whole, in_parts);
        }
    }
    fs::write(&path, bytes).unwrap();
    let mut session = Session::default();
    assert_eq!(replay(&path, &mut |_| {}).is_ok(), session.catch_up(&path).is_ok());
    if session.host().is_some() {
        let claims = receipt_claims::read(MESSAGE);
        let judged = session.judge(MESSAGE, &claims);
        assert!(judged.iter().all(|claim| !claim.evidence.fact.is_empty()));
        if let Ok(loaded) =
            serde_json::from_str::<Session>(&serde_json::to_string(&session).unwrap())
        {
            assert_eq!(loaded.judge(MESSAGE, &claims), judged);
        }
    }
});
