//! Which key signs, which are trusted, and that no secret gets out.

use crate::world::{World, ends, project, utf16};

fn world() -> World {
    World::with(&[("a.txt", "red\n")])
}

fn signing_key(world: &World) -> String {
    let listed = world.json("key list");
    let signing = listed["keys"].as_array().unwrap().iter().find(|key| key["signing"] == true);
    signing.unwrap()["keyid"].as_str().unwrap().into()
}

#[test]
fn the_first_signature_makes_a_key_that_only_its_owner_can_read() {
    let world = world();
    world.sh("umask 000; receipt measure a.txt; receipt key new --ed25519 -o ../named.key");
    let modes = world.sh(r#"cd "$RECEIPT_HOME"; ls -ld secret secret/* ../named.key | cut -c-10"#);
    assert_eq!(modes, "-rw-------\ndrwx------\n-rw-------\n");
    assert_eq!(world.secret().len(), 32);
}

#[test]
fn a_hidden_key_is_an_error_and_never_a_second_key() {
    let world = world();
    let id = world.issue("measure a.txt");
    world.sh(r#"mv "$RECEIPT_HOME"/secret ../hidden; mkdir "$RECEIPT_HOME"/secret"#);
    let before = world.contents();
    assert_eq!(world.error("measure a.txt"), ends(2, "key-hidden"));
    world.receipt(&format!("verify {id}")).expect(2).says("unknown-key").says("receipt mcp");
    assert_eq!(world.contents(), before);
}

#[test]
fn an_ed25519_receipt_verifies_where_the_secrets_are_hidden() {
    let world = world();
    world.receipt("key new --ed25519").expect(0);
    let id = world.issue("measure a.txt");
    world.sh(r#"rm -r "$RECEIPT_HOME"/secret"#);
    assert_eq!(world.verify(&id), ends(0, "verified"));
}

#[test]
fn a_new_key_signs_from_then_on_and_earlier_keys_still_verify() {
    let world = world();
    let mut ids = vec![world.issue("measure a.txt")];
    for kind in ["--ed25519", ""] {
        let keyid = world.json(&format!("key new {kind}"))["keyid"].take();
        let id = world.issue("measure a.txt");
        assert_eq!(world.envelope(&id)["signatures"][0]["keyid"], keyid);
        assert_eq!(signing_key(&world), keyid);
        ids.push(id);
    }
    ids.iter().for_each(|id| assert_eq!(world.verify(id), ends(0, "verified")));
    assert_eq!(world.json("key list")["keys"].as_array().unwrap().len(), 3);
}

#[test]
fn a_named_key_alone_signs_and_is_trusted() {
    let world = world();
    world.receipt("key new -o ../k").expect(0);
    assert!(!world.home.exists());
    let (ours, named) = (world.issue("measure a.txt"), world.issue("measure a.txt --key ../k"));
    assert_eq!(world.verify(&named), ends(2, "unknown-key"));
    assert_eq!(world.verify(&format!("{ours} --key ../k")), ends(2, "unknown-key"));
    world.sh(&format!("RECEIPT_KEY=../k receipt verify {named}"));
    assert_eq!(world.error(&format!("verify {ours} --key ../gone")), ends(2, "missing"));
}

#[test]
fn a_revoked_key_neither_verifies_nor_signs_nor_comes_back() {
    for kind in ["", "--ed25519"] {
        let world = world();
        world.sh(&format!(r#"receipt key new {kind}; cp "$RECEIPT_HOME"/secret/* ../copy"#));
        let id = world.issue("measure a.txt");
        world.receipt(&format!("key revoke {}", signing_key(&world))).expect(0);
        for key in ["", "--key ../copy"] {
            assert_eq!(world.verify(&format!("{id} {key}")), ends(1, "revoked-key"));
            assert_eq!(world.error(&format!("measure a.txt {key}")), ends(2, "revoked-key"));
        }
        assert_eq!(world.error("key trust ../copy"), ends(2, "revoked-key"));
        assert_eq!(world.error(&format!("show {id}")).1, "revoked-key");
        assert_eq!(world.json("key list")["keys"][0]["signing"], false);
        world.receipt("key new").expect(0);
        assert_eq!(world.verify(&world.issue("measure a.txt")), ends(0, "verified"));
        assert_eq!(world.verify(&id), ends(1, "revoked-key"));
        assert_eq!(world.error("key revoke nobody"), ends(2, "unknown-key"));
    }
}

#[test]
fn revocations_that_cannot_be_read_bring_no_key_back() {
    let world = world();
    let id = world.issue("measure a.txt");
    world.receipt(&format!("key revoke {}", signing_key(&world))).expect(0);
    let script = format!(
        r#"list="$RECEIPT_HOME"/revoked; chmod 000 "$list"; trap 'chmod 700 "$list"' EXIT
        receipt verify {id}"#
    );
    let Some(ended) = world.unprivileged(&script) else { return };
    ended.expect(1).says("revoked-key");
}

#[test]
fn a_trusted_public_key_verifies_and_cannot_sign() {
    let (worker, parent) = (world(), world());
    worker.receipt("key new --ed25519").expect(0);
    parent.write("worker.pub", worker.sh("receipt key export"));
    let envelope = parent.saved(&worker.envelope(&worker.issue("measure a.txt")));
    assert_eq!(parent.verify(&envelope), ends(2, "unknown-key"));
    parent.receipt("key trust worker.pub").expect(0);
    assert_eq!(parent.verify(&envelope), ends(0, "verified"));
    assert_eq!(parent.json("key list")["keys"][0]["trusted_for"], "receipts");
    assert_eq!(parent.error("measure a.txt --key worker.pub"), ends(2, "wrong-kind-of-key"));
    parent.receipt("key trust worker.pub --parent").expect(0);
    assert_eq!(parent.json("key list")["keys"][0]["trusted_for"], "parent");
}

#[test]
fn trusting_a_private_key_keeps_only_its_public_half() {
    let world = world();
    world.sh("receipt key new --ed25519 -o ../k; receipt key trust ../k");
    world.shell(r#"grep -rh BEGIN "$RECEIPT_HOME""#).says("PUBLIC KEY").never_says("PRIVATE");
}

#[test]
fn an_hmac_key_is_neither_exported_nor_trusted() {
    let world = world();
    assert_eq!(world.error("key export"), ends(2, "unknown-key"));
    world.sh("receipt measure a.txt; receipt key new -o ../k");
    assert_eq!(world.error("key export"), ends(2, "wrong-kind-of-key"));
    assert_eq!(world.error("key trust ../k"), ends(2, "wrong-kind-of-key"));
}

#[test]
fn no_key_is_written_over() {
    let world = world();
    world.sh("receipt key new -o k; receipt measure a.txt");
    let key = world.read("k");
    for command in ["key new -o k", "key new -o a.txt", "measure a.txt -o k", "export -o k"] {
        world.receipt(command).expect(2);
    }
    assert_eq!((world.read("k"), world.read("a.txt")), (key, "red\n".into()));
}

#[test]
fn no_secret_is_printed_or_passed_to_a_child() {
    let world = world();
    world.receipt("key new -o ../k").expect(0);
    let key = world.read("../k");
    let secret = &key.trim()["receipt-hmac-sha256:".len()..][..30];
    world.write("../damaged", &key[..key.len() - 8]);
    for command in ["key list", "key export", "run env", "--json run env"] {
        world.shell(&format!("RECEIPT_KEY=../k receipt {command}")).never_says(secret);
    }
    world.receipt("measure a.txt --key ../damaged").expect(2).never_says(secret);
}

#[test]
fn a_key_given_in_place_of_its_path_is_refused_and_not_repeated() {
    let world = world();
    world.receipt("key new -o ../k").expect(0);
    let key = world.read("../k");
    for script in ["receipt measure a.txt --key $(<../k)", "RECEIPT_KEY=$(<../k) receipt key list"]
    {
        world.shell(script).expect(2).never_says(&key[20..50]).says("file");
    }
}

#[test]
fn a_key_is_the_same_however_it_was_saved() {
    for kind in ["", "--ed25519"] {
        let world = world();
        world.receipt(&format!("key new {kind} -o ../k")).expect(0);
        let (id, key) = (world.issue("measure a.txt --key ../k"), world.read("../k"));
        let crlf = key.replace('\n', "\r\n");
        let spaced = format!("\n{}", key.replace('\n', " \n\n"));
        let texts = [&crlf, &format!("\u{feff}{key}"), &spaced, key.trim()].map(Vec::from);
        for saved in texts.into_iter().chain([utf16(&crlf)]) {
            world.write("../k", saved);
            assert_eq!(world.verify(&format!("{id} --key ../k")), ends(0, "verified"));
        }
    }
}

#[test]
fn what_is_not_one_whole_key_is_refused() {
    let world = world();
    world.sh("receipt key new -o ../hmac; receipt key new --ed25519 -o ../pem");
    for script in [":", "cat hmac pem", "head -n 2 pem", "cut -c-44 hmac", "sed 2s/^..// pem"] {
        world.sh(&format!("cd ..; {script} > bad"));
        assert_eq!(world.error("measure a.txt --key ../bad"), ends(2, "bad-key"), "{script}");
    }
}

#[test]
fn an_example_key_copied_into_the_home_has_no_effect() {
    for name in ["hmac.key", "ed25519.key"] {
        let (world, key) = (world(), project("keys-example").join(name).display().to_string());
        let id = world.issue(&format!("measure a.txt --key '{key}'"));
        world.sh(&format!(r#"receipt key new; cp '{key}' "$RECEIPT_HOME"/secret/*"#));
        assert_eq!(world.verify(&id), ends(2, "unknown-key"));
        assert_eq!(world.error("measure a.txt"), ends(2, "example-key"));
    }
}

#[test]
fn a_public_key_has_the_role_of_the_folder_that_it_lies_in() {
    for role in ["receipts", "parent"] {
        let world = world();
        world.receipt("key new --ed25519 -o ../k").expect(0);
        let pem = world.sh("receipt key export --key ../k");
        world.write(&format!("../home/trusted/{role}/k.pem"), pem);
        assert_eq!(world.json("key list")["keys"][0]["trusted_for"], role);
    }
}

#[test]
fn a_marker_that_cannot_be_read_is_an_error_and_never_a_second_key() {
    let world = world();
    world.sh(r#"mkdir -p "$RECEIPT_HOME"/signer"#);
    assert_eq!(world.error("measure a.txt"), ends(2, "unreadable"));
    assert!(!world.home.join("secret").exists());
}

#[test]
fn a_public_key_is_refused_before_the_command_runs() {
    let world = world();
    world.sh("receipt key new --ed25519 -o ../k; receipt key export --key ../k > ../k.pub");
    assert_eq!(world.error("--key ../k.pub run touch ran"), ends(2, "wrong-kind-of-key"));
    assert!(!world.root.join("ran").exists());
}

#[test]
fn a_pem_block_on_one_line_is_named_as_that() {
    let world = world();
    world.sh("receipt key new --ed25519 -o ../pem");
    for line_break in [" ", "", r"\n"] {
        world.write("../flat", world.read("../pem").replace('\n', line_break));
        world.receipt("--key ../flat measure a.txt").expect(2).says("on one line");
    }
}
