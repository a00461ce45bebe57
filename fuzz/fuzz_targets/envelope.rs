//! The input as a file of envelopes, and as a payload that a trusted key has signed.

#![no_main]

use std::sync::LazyLock;

use receipt_fuzz::{assert_explained, assert_round_trip};
use receipt_record::{Algorithm, Bundle, Envelope, Home, Key, Keyring, Record, Refusal, Signer};
use receipt_base::input;
use base64::{Engine, engine::general_purpose::STANDARD};

/// The key is new in each process, so no input holds a signature by it.
static KEYS: LazyLock<(Signer, Keyring)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("key");
    Key::generate(Algorithm::Hmac).unwrap().save(&file).unwrap();
    let home = Home::new(folder.path().into()).with_key(&file).unwrap();
    (home.signer().unwrap(), home.keyring())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    as_a_file(&input::text(bytes));
    as_a_payload(bytes);
});

fn open(envelope: &Envelope) -> Result<Record, Refusal> {
    KEYS.1.open_any(envelope, envelope.claimed_id())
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
    let mut envelope = wrap(payload, "[]");
    assert!(open(&envelope).is_err(), "opened unsigned");
    KEYS.0.sign(&mut envelope).unwrap();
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
