//! The input as a worker's output, and as what a host gives its hook.

#![no_main]

use receipt_base::input;
use receipt_fuzz::{assert_explained, assert_round_trip, however_cut};
use receipt_hosts::{Answer, Host, Moment, read_moment, render_answer};
use receipt_record::Handback;
use receipt_transcript::handback::{Reader, Returned};
use serde_json::{Map, Value};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    as_output(bytes);
    if let Ok(payload) = serde_json::from_slice(bytes) {
        as_a_hook_payload(payload);
    }
});

fn as_output(bytes: &[u8]) {
    let returned = however_cut(bytes, |pieces| {
        let mut reader = Reader::default();
        pieces.for_each(|piece| reader.feed(piece));
        reader.finish(None, None).map_err(|error| Box::new(error.into_salvage().1))
    });
    match returned {
        Ok(Returned::Plain(reply)) => assert_eq!(reply, input::text(bytes)),
        Ok(Returned::Handback { handback, .. }) => {
            let is_described =
                !handback.response_model.is_empty() && handback.agent_count > Some(0);
            assert!(is_described || handback.crash.is_some(), "{handback:?}");
            assert_round_trip::<Handback>(&handback);
        }
        // An attempt is recorded whatever the worker printed, so this too is signed and read back.
        Err(salvage) => assert_round_trip(&salvage),
    }
}

fn as_a_hook_payload(mut payload: Map<String, Value>) {
    // These are the only fields that lead to a file.
    payload.retain(|field, _| !field.ends_with("transcript_path"));
    let payload = Value::from(payload).to_string();
    for &host in Host::ALL {
        let stop = match read_moment(host, payload.as_bytes()) {
            Ok(Some(Moment::Stop(stop))) => stop,
            Ok(_) => continue,
            Err(failure) => {
                assert_explained(failure);
                continue;
            }
        };
        assert!(!stop.place.session.is_empty());
        // A mistyped id is passed on, so that the hook can tell the user of it.
        let is_of_an_id = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
        assert!(stop.contract.iter().all(|id| id.chars().all(is_of_an_id)), "{payload}");
        let answer = render_answer(host, stop.manner, &Answer::Block(stop.reply.clone())).stdout;
        assert!(serde_json::from_str::<Map<_, _>>(&answer).is_ok() && answer.lines().count() == 1);
    }
}
