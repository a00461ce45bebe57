//! A request to the signer is of this schema, and nothing in it is passed over.

#![no_main]

use receipt_fuzz::{assert_explained, assert_round_trip};
use receipt_issue::signer::parse_request;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    let request = match parse_request(line) {
        Ok(request) => request,
        Err(refusal) => {
            assert!(refusal.to_string().chars().count() < 300, "the refusal echoes the request");
            return assert_explained(refusal);
        }
    };
    assert_eq!(request.schema, 1);
    assert_round_trip(&request);
    assert_fields_kept(&serde_json::from_slice(line).unwrap(), &serde_json::json!(request));
    for path in &request.except {
        let depth = path.to_path().components().count();
        assert!(depth <= path.as_str().split('/').count(), "an escape spelled a /");
    }
});

fn assert_fields_kept(sent: &Value, read: &Value) {
    let (Some(sent), Some(read)) = (sent.as_object(), read.as_object()) else { return };
    for (field, value) in sent {
        assert_fields_kept(value, read.get(field).expect(field));
    }
}
