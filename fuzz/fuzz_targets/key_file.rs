//! A key file is the same key, or the same refusal, however an editor saved it.

#![no_main]

use receipt_base::input;
use receipt_record::{Algorithm, Key};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let id = |bytes: &[u8]| Key::parse(bytes).map(|key| key.id().clone());
    let key = Key::parse(bytes);
    let expected = key.clone().map(|key| key.id().clone());

    let text = input::text(bytes);
    let padded = format!("\u{feff}\n{}\n\n", text.replace('\n', " \r\n"));
    assert_eq!(id(padded.as_bytes()), expected, "with a BOM, CRLF and blank lines");
    let utf16: Vec<u8> = padded.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(id(&utf16), expected, "as UTF-16");

    let Ok(key) = key else { return };
    assert!(id(format!("{text}\n{text}").as_bytes()).is_err(), "two keys read as one");
    match key.algorithm() {
        Algorithm::Ed25519 => assert_eq!(id(key.public_pem().unwrap().as_bytes()), expected),
        Algorithm::Hmac => assert!(key.public_pem().is_err(), "a secret was exported"),
    }
});
