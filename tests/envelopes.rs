//! The form of a record, and what becomes of one that is changed without the key.

use std::fs;

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    forge::{IN_TOTO, decoded, mac},
    world::{World, ends, utf16},
};

const INVENTED: &str = "r-0123456789abcdef0123";

fn measured() -> (World, String) {
    let world = World::with(&[("a.txt", "red\n\nblue\n")]);
    let id = world.issue("measure a.txt");
    (world, id)
}

fn with_payload(envelope: &Value, from: &str, to: &str) -> Value {
    let payload = String::from_utf8(decoded(&envelope["payload"])).unwrap();
    assert!(payload.contains(from));
    let mut edited = envelope.clone();
    edited["payload"] = STANDARD.encode(payload.replace(from, to)).into();
    edited
}

#[test]
fn a_record_is_a_dsse_envelope_named_by_its_payload() {
    let (world, id) = measured();
    let envelope = world.envelope(&id);
    let payload = decoded(&envelope["payload"]);
    assert_eq!(envelope["payloadType"], IN_TOTO);
    assert_eq!(envelope["signatures"][0]["sig"], mac(&world.secret(), IN_TOTO, &payload));
    assert_eq!(id, format!("r-{}", &hex::encode(Sha256::digest(&payload))[..20]));

    let statement = world.statement(&id);
    let sha256 = hex::encode(Sha256::digest("red\n\nblue\n"));
    assert_eq!(statement["_type"], "https://in-toto.io/Statement/v1");
    assert_eq!(statement["predicateType"], "urn:receipt:measurement:v1");
    assert_eq!(statement["subject"], json!([{ "name": "a.txt", "digest": { "sha256": sha256 } }]));
    let shape = |c: char| if c.is_ascii_digit() { '0' } else { c };
    let issued = statement["predicate"]["issuedAt"].as_str().unwrap().chars().map(shape);
    assert_eq!(issued.collect::<String>(), "0000-00-00T00:00:00.000000Z");
    let again = world.statement(&world.issue("measure a.txt"));
    assert_ne!(statement["predicate"]["nonce"], again["predicate"]["nonce"]);
}

#[test]
fn no_receipt_holds_an_absolute_path() {
    let (world, _) = measured();
    let (file, outside) = (world.root.join("a.txt"), world.outside.to_str().unwrap());
    for command in ["measure F", "search red F", "quote F red", "run --input F true"] {
        let id = world.issue(&command.replace('F', file.to_str().unwrap()));
        assert!(!world.statement(&id).to_string().contains(outside), "{command}");
    }
}

#[test]
fn an_edited_receipt_is_a_bad_signature() {
    let (world, id) = measured();
    let envelope = world.envelope(&id);
    let sig = decoded(&envelope["signatures"][0]["sig"]);
    let with_sig = |sig: &[u8]| {
        let mut edited = envelope.clone();
        edited["signatures"][0]["sig"] = STANDARD.encode(sig).into();
        edited
    };
    let mut retyped = envelope.clone();
    retyped["payloadType"] = "application/json".into();
    for edited in [
        with_payload(&envelope, r#""lines":3"#, r#""lines":2"#),
        with_payload(&envelope, r#""lines":3"#, r#""lines": 3"#),
        with_payload(&envelope, "{", "not JSON"),
        with_sig(&[0; 32]),
        with_sig(&sig[..16]),
        with_sig(&[&sig[..], &[0]].concat()),
        with_sig(&[]),
        retyped,
    ] {
        assert_eq!(world.verify(&world.saved(&edited)), ends(1, "bad-signature"));
    }
}

#[test]
fn an_edited_receipt_cannot_hide_as_another_kind_beside_a_good_one() {
    let (world, id) = measured();
    let good = world.envelope(&id);
    let disguised = with_payload(&good, "measurement:v1", "contract:v1");
    let both = world.pipe("--json verify -", format!("{good}\n{disguised}\n"));
    assert_eq!(both.statuses(), ends(1, "bad-signature verified"));
}

#[test]
fn a_record_stored_under_another_id_is_a_bad_signature() {
    let (world, id) = measured();
    let other = world.issue("measure a.txt");
    world.sh(&format!(r#"cd "$RECEIPT_HOME"/records; cp {other}.json {id}.json"#));
    assert_eq!(world.verify(&id), ends(1, "bad-signature"));
    assert_eq!(world.error(&format!("show {id}")).1, "bad-signature");
    world.sh(&format!(r#"echo '{{' > "$RECEIPT_HOME"/records/{id}.json"#));
    assert_eq!(world.verify(&id), ends(2, "malformed"));
}

#[test]
fn one_trusted_signature_is_enough_and_keyid_is_only_a_hint() {
    let (world, id) = measured();
    let mut envelope = world.envelope(&id);
    let good = envelope["signatures"][0].take();
    let junk = json!({ "keyid": "other", "sig": "AAAA" });
    let many = |junks| [vec![junk.clone(); junks], vec![good.clone()]].concat();
    for (signatures, code, status) in [
        (json!(many(1)), 0, "verified"),
        (json!([good, junk]), 0, "verified"),
        (json!([{ "sig": good["sig"] }]), 0, "verified"),
        (json!([{ "keyid": "other", "sig": good["sig"] }]), 0, "verified"),
        (json!(many(15)), 0, "verified"),
        (json!(many(16)), 2, "malformed"),
        (json!([junk]), 2, "unknown-key"),
        (json!([{ "sig": "AAAA" }]), 1, "bad-signature"),
        (json!([]), 2, "malformed"),
    ] {
        envelope["signatures"] = signatures;
        let ending = world.verify(&world.saved(&envelope));
        assert_eq!(ending, ends(code, status), "{}", envelope["signatures"]);
    }
}

#[test]
fn url_safe_base64_is_read() {
    let (world, id) = measured();
    let mut statement = world.statement(&id);
    statement["later"] = "???>>>???>>>".into();
    let mut envelope = world.sealed(IN_TOTO, statement.to_string().as_bytes());
    for field in ["/payload", "/signatures/0/sig"] {
        let field = envelope.pointer_mut(field).unwrap();
        *field = URL_SAFE_NO_PAD.encode(decoded(field)).into();
    }
    assert!(envelope["payload"].as_str().unwrap().contains('_'));
    assert_eq!(world.verify(&world.saved(&envelope)), ends(0, "verified"));
}

#[test]
fn a_public_key_cannot_serve_as_an_hmac_secret() {
    let world = World::with(&[("a.txt", "red\n")]);
    world.receipt("key new --ed25519").expect(0);
    let pem = world.sh("receipt key export | tee ../key.pub");
    let der = STANDARD.decode(pem.lines().nth(1).unwrap()).unwrap();
    let mut envelope = world.envelope(&world.issue("measure a.txt"));
    for secret in [pem.as_bytes(), &der, &der[der.len() - 32..]] {
        let sig = mac(secret, IN_TOTO, &decoded(&envelope["payload"]));
        envelope["signatures"][0]["sig"] = sig.into();
        for key in ["", "--key ../key.pub"] {
            let ending = world.verify(&format!("{} {key}", world.saved(&envelope)));
            assert_eq!(ending, ends(1, "bad-signature"));
        }
    }
}

#[test]
fn an_envelope_reads_the_same_however_it_was_saved() {
    let (world, id) = measured();
    let pretty = format!("{:#}\n", world.envelope(&id)).replace('\n', "\r\n");
    for saved in [format!("\u{feff}{pretty}").into_bytes(), utf16(&pretty), pretty.into_bytes()] {
        assert_eq!(world.pipe("--json verify -", saved).statuses(), ends(0, "verified"));
    }
}

#[test]
fn what_is_no_envelope_is_malformed() {
    let (world, id) = measured();
    let whole = world.envelope(&id).to_string();
    let statement = world.statement(&id).to_string();
    let not_base64 = whole.replace(r#""payload":""#, r#""payload":"!"#);
    for text in ["done", "{}", "null", &whole[..whole.len() / 2], &statement, &not_base64] {
        assert_eq!(world.pipe("--json verify -", text).statuses(), ends(2, "malformed"), "{text}");
    }
}

#[test]
fn a_deep_or_oversized_envelope_is_refused_with_the_limit_named() {
    let (world, id) = measured();
    let rest = &world.envelope(&id).to_string()[1..];
    let nested = |depth| format!(r#"{{"x":{}{},{rest}"#, "[".repeat(depth), "]".repeat(depth));
    world.pipe("verify -", nested(127)).expect(0);
    for depth in [128, 100_000] {
        world.pipe("verify -", nested(depth)).expect(2).says("malformed").says("128");
    }
    fs::File::create(world.root.join("big")).unwrap().set_len((64 << 20) + 1).unwrap();
    world.receipt("verify big").expect(2).says("64 MiB");
    world.shell("receipt verify - < /dev/zero").expect(2).says("64 MiB");
    world.receipt("verify --reply big").expect(2).says("16 MiB");
}

#[test]
fn an_invented_id_is_an_unknown_receipt() {
    let (world, _) = measured();
    for id in [INVENTED, "r-abc123"] {
        assert_eq!(world.verify(id), ends(1, "unknown-receipt"));
    }
    world.receipt(&format!("verify {INVENTED}")).never_says("did you mean");
}

#[test]
fn a_mistyped_id_gets_a_suggestion_and_still_fails() {
    let (world, id) = measured();
    let mistyped = |places: &[usize]| -> String {
        id.char_indices().map(|(at, c)| if places.contains(&at) { 'x' } else { c }).collect()
    };
    for typed in [mistyped(&[2]), mistyped(&[7, 21]), format!("r-{}", &id[3..])] {
        world.receipt(&format!("verify {typed}")).expect(1).says(&format!("did you mean {id}?"));
    }
    let far = mistyped(&[2, 3, 4]);
    world.receipt(&format!("verify {far}")).expect(1).never_says("did you mean");
    assert_eq!(world.verify(&id.to_uppercase()), ends(0, "verified"));
}

#[test]
fn with_no_store_an_id_is_an_error_and_not_an_accusation() {
    let world = World::new();
    assert_eq!(world.verify(INVENTED), ends(2, "no-store"));
    world.receipt(&format!("verify {INVENTED}")).says("hint: ").says("--home");
    assert!(!world.home.exists());
}

#[test]
fn the_id_of_another_kind_of_record_is_no_receipt() {
    let (world, id) = measured();
    assert_eq!(world.verify(&id.replace("r-", "c-")), ends(2, "malformed"));
}

#[test]
fn an_envelope_that_was_pasted_into_a_fence_or_a_list_is_told_so() {
    let (world, id) = measured();
    let envelope = world.envelope(&id);
    for (text, cause) in [
        (format!("```json\n{envelope}\n```\n"), "code fence"),
        (format!("\n[{envelope}]"), "array"),
    ] {
        for command in ["verify -", "verify --bundle -"] {
            world.pipe(command, &text).expect(2).says(cause);
        }
    }
}

#[test]
fn copies_of_a_record_pool_their_signatures_and_share_one_limit() {
    let (world, id) = measured();
    let good = world.envelope(&id);
    let junk = |count: u8| {
        let mut copy = good.clone();
        let signature = |n| json!({ "keyid": "other", "sig": STANDARD.encode([n]) });
        copy["signatures"] = (0..count).map(signature).collect();
        copy
    };
    for (count, ending) in [(15, ends(0, "verified")), (16, ends(2, "malformed"))] {
        for copies in [format!("{good}\n{}", junk(count)), format!("{}\n{good}", junk(count))] {
            assert_eq!(world.pipe("--json verify -", copies).statuses(), ending);
        }
    }
}

#[test]
fn a_pipe_that_nobody_writes_to_is_refused_without_waiting() {
    let (world, _) = measured();
    world.sh("mkfifo pipe");
    assert_eq!(world.verify("pipe"), ends(2, "malformed"));
}

#[test]
fn a_stored_record_that_cannot_be_read_is_an_error_and_not_an_accusation() {
    let (world, id) = measured();
    world.sh(&format!(r#"cd "$RECEIPT_HOME"/records; rm {id}.json; mkdir {id}.json"#));
    assert_eq!(world.verify(&id), ends(2, "unreadable"));
}
