//! The input as a file of envelopes, and as a payload that a trusted key has signed.

#![no_main]

use std::sync::LazyLock;

use base64::{Engine, engine::general_purpose::STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use receipt_base::input;
use receipt_fuzz::{assert_explained, assert_round_trip};
use receipt_record::{Bundle, Envelope, Home, Keyring, Record, Refusal};
use sha2::Sha256;

const SECRET: [u8; 32] = [7; 32];

/// No seed holds a signature by this key.
static KEYRING: LazyLock<Keyring> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("key");
    std::fs::write(&file, format!("receipt-hmac-sha256:{}", STANDARD.encode(SECRET))).unwrap();
    Home::new(folder.path().into()).with_key(&file).unwrap().keyring()
});

/// The list of signatures of `payload`, as DSSE makes them.
fn signatures(payload: &[u8]) -> String {
    let head = format!("DSSEv1 28 application/vnd.in-toto+json {} ", payload.len());
    let mac =
        Hmac::<Sha256>::new_from_slice(&SECRET).unwrap().chain_update(head).chain_update(payload);
    format!(r#"[{{"sig":"{}"}}]"#, STANDARD.encode(mac.finalize().into_bytes()))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    as_a_file(&input::text(bytes));
    as_a_payload(bytes);
});

fn open(envelope: &Envelope) -> Result<Record, Refusal> {
    KEYRING.open_any(envelope, envelope.claimed_id())
}

fn as_a_file(text: &str) {
    let bundle = Bundle::parse(text);
    if let (Ok(envelope), true) = (Envelope::parse(text), text.trim_start().starts_with('{')) {
        assert_eq!(bundle.as_ref().unwrap().to_lines(), envelope.to_line());
    }
    let bundle = match bundle {
        Ok(bundle) => bundle,
        Err(refusal) => return assert_explained(refusal),
    };
    let lines = bundle.to_lines();
    assert_eq!(Bundle::parse(&lines).unwrap().to_lines(), lines);
    for (_, envelope) in bundle.envelopes() {
        assert_explained(open(envelope).err().expect("opened with no trusted signature"));
    }
}

fn as_a_payload(payload: &[u8]) {
    assert!(open(&wrap(payload, "[]")).is_err(), "opened unsigned");
    let envelope = wrap(payload, &signatures(payload));
    let record = match open(&envelope) {
        Ok(record) => record,
        Err(refusal) => return assert!(matches!(refusal, Refusal::Malformed(_)), "{refusal}"),
    };
    assert!(record.id().names(&envelope.digest()));
    match &record {
        Record::Receipt(receipt) => assert_round_trip(receipt.statement()),
        Record::Contract(contract) => assert_round_trip(contract.statement()),
        Record::Acceptance(acceptance) => assert_round_trip(acceptance.statement()),
    }

    // The same JSON in other bytes.
    let signatures = serde_json::to_value(&envelope).unwrap()["signatures"].to_string();
    let edited = wrap(&[payload, b" "].concat(), &signatures);
    assert!(matches!(open(&edited), Err(Refusal::BadSignature)), "opened after an edit");
}

fn wrap(payload: &[u8], signatures: &str) -> Envelope {
    let payload = STANDARD.encode(payload);
    let fields = format!(r#""payload":"{payload}","signatures":{signatures}"#);
    Envelope::parse(&format!(r#"{{"payloadType":"application/vnd.in-toto+json",{fields}}}"#))
        .unwrap()
}
