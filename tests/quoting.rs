//! `quote`, from files.

use crate::world::{World, ends, utf16};

const SOURCE: &str = "\
# Policy

> The client does **not** retry after
> 15 attempts \u{2014} it\u{2019}s the \u{201c}caf\u{e9}\u{201d} rule.

## Limits

Uploads stop at 2,500 files, whatever their size, each day.
";

fn world() -> World {
    World::with(&[("s.md", SOURCE)])
}

/// The exit code and the outcome, with which `found` must agree.
pub fn outcome(world: &World, source: &str, text: &str) -> (i32, String) {
    let ended = world.pipe(&format!("--json quote {source} -"), text);
    let json = ended.json();
    assert_eq!(json["metrics"]["found"], u64::from(json["outcome"] == "verified"), "{json}");
    (ended.code, json["outcome"].as_str().unwrap().into())
}

#[test]
fn a_faithful_quotation_is_verified_however_it_is_typed() {
    let world = world();
    for text in [
        "The client does not retry after 15 attempts",
        "the client does *not* retry\r\nafter 15 attempts\r\n",
        "15 attempts - it's the \"cafe\u{301}\" rule.",
        "Uploads stop at 2,500 files ... each day",
    ] {
        assert_eq!(outcome(&world, "s.md", text), ends(0, "verified"), "{text}");
    }
    world
        .receipt("quote s.md 'Uploads stop at 2,500 files ... each day'")
        .says("whatever their size");
    world.write("s.md", utf16(&SOURCE.replace('\n', "\r\n")));
    assert_eq!(outcome(&world, "s.md:3", "not retry after 15 attempts"), ends(0, "verified"));
}

#[test]
fn a_changed_word_digit_or_negation_is_never_verified() {
    let world = world();
    for text in [
        "The client does not retry after 16 attempts",
        "The client does retry after 15 attempts",
        "The server does not retry after 15 attempts",
        "does not retry after 1",
        "5 attempts",
        "500 files",
        "Uploads stop at 2",
        "loads stop at",
        "The client ... each day",
    ] {
        assert_eq!(outcome(&world, "s.md", text).0, 1, "{text}");
    }
}

#[test]
fn a_place_is_a_line_a_range_or_a_section() {
    let world = world();
    for place in [":8", ":6-8", "#Limits", "#Policy"] {
        let source = format!("s.md{place}");
        assert_eq!(outcome(&world, &source, "Uploads stop"), ends(0, "verified"), "{place}");
    }
    for place in [":4", ":1-2", ":99", "#Limits", "#Nowhere"] {
        let source = format!("s.md{place}");
        assert_eq!(outcome(&world, &source, "The client does not"), ends(1, "partial"), "{place}");
    }
}

#[test]
fn real_words_at_the_wrong_line_differ_from_wrong_words_at_the_right_one() {
    let world = World::with(&[("s.txt", "intro\nretries stop at five\n")]);
    world.receipt("quote s.txt:9 'retries stop at five'").expect(1).says("partial").says("line 2");
    world.receipt("quote s.txt:2 'retries stop at nine'").expect(1).says("absent");
}

#[test]
fn a_near_quotation_is_shown_what_the_source_says() {
    let near = "quote s.md 'The client does not retry after 16 attempts'";
    world().receipt(near).expect(1).says("partial").says("15 attempts").says("line 3");
}

#[test]
fn a_source_that_is_gone_refutes_and_one_that_is_no_text_shows_nothing() {
    let world = World::with(&[("a.bin", "\0plum")]);
    assert_eq!(outcome(&world, "gone.txt:3", "plum"), ends(1, "unresolved"));
    assert_eq!(outcome(&world, "a.bin", "plum"), ends(2, "unconfirmable"));
    let id = world.issue("quote a.bin plum");
    assert_eq!(world.verify(&id), ends(2, "unsupported-claim"));
    assert_eq!(world.verify(&format!("{id} --claim found=0")), ends(2, "unsupported-claim"));
}

#[test]
fn a_quotation_of_nothing_is_refused() {
    let world = world();
    for text in ["''", "' '", "...", "-"] {
        assert_eq!(world.error(&format!("quote s.md {text}")), ends(2, "bad-quotation"), "{text}");
    }
}

#[test]
fn a_true_receipt_of_a_failed_quotation_passes_only_if_that_is_the_claim() {
    let world = world();
    for source in ["s.md", "gone.md"] {
        let id = world.issue(&format!("quote {source} 'nothing like it whatsoever'"));
        assert_eq!(world.verify(&id), ends(1, "claim-mismatch"));
        assert_eq!(world.verify(&format!("{id} --claim found=1")), ends(1, "claim-mismatch"));
        assert_eq!(world.verify(&format!("{id} --claim found=0")), ends(0, "verified"));
        world.write(source, "nothing like it whatsoever\n");
        assert_eq!(world.verify(&format!("{id} --claim found=0")), ends(1, "snapshot-mismatch"));
    }
}

#[test]
fn a_quotation_still_holds_until_its_own_words_change() {
    let world = world();
    let id = world.issue("quote s.md 'stop at 2,500 files'");
    world.receipt(&format!("verify {id}")).expect(0).says("stop at 2,500 files").says("s.md");
    world.write("s.md", format!("Preface\n\n{SOURCE}"));
    assert_eq!(world.verify(&id), ends(0, "still-holds"));
    world.write("s.md", SOURCE.replace("2,500", "2,600"));
    assert_eq!(world.verify(&id), ends(1, "snapshot-mismatch"));
    world.write("s.md", "\0");
    assert_eq!(world.verify(&id), ends(2, "unreadable"));
}

#[test]
fn a_line_may_be_cited_as_compilers_and_forges_do() {
    let world = World::with(&[("d.md", "one\ntwo\nthree\n")]);
    for (place, code) in [(":2:1", 0), ("#L2", 0), ("#L1-L2", 0), (":1:2", 1), ("#L3", 1)] {
        world.receipt(&format!("quote 'd.md{place}' two")).expect(code);
    }
}

#[test]
fn words_are_not_signed_as_absent_from_a_file_that_is_not_all_utf8() {
    let world = World::new();
    world.write("l.txt", b"caf\xe9 au lait\r\n");
    world.receipt("quote l.txt 'café au lait'").expect(2).says("UTF-8");
    world.receipt("quote l.txt 'au lait'").expect(0);
}

#[test]
fn a_quotation_may_start_after_a_suspended_hyphen_but_not_inside_a_wrapped_word() {
    let world = World::with(&[(
        "s.txt",
        "Both pre- and post-war prices rose. It is non-\nnegotiable today.\n",
    )]);
    world.receipt("quote s.txt 'and post-war prices rose'").expect(0);
    world.receipt("quote s.txt 'negotiable today'").expect(1);
}

#[test]
fn a_quotation_cannot_be_credited_to_another_file() {
    let world = World::with(&[("s.md", SOURCE), ("t.md", "other\n")]);
    let id = world.issue("quote s.md 'Uploads stop at'");
    for (file, code) in [("s.md", 0), ("t.md", 1)] {
        let reply = format!("{file} says \"Uploads stop at\" ({id}).");
        assert_eq!(world.verify_reply(&reply).0, code, "{file}");
    }
}

#[test]
fn a_negation_just_before_the_words_may_be_dropped_neither_from_a_source_nor_from_a_receipt() {
    let world = World::with(&[("s.md", "You must not delete the backups.\n")]);
    world.receipt("quote s.md 'delete the backups'").expect(1).says("partial").says("negation");
    let id = world.issue("quote s.md 'You must not delete the backups'");
    for (words, code) in [("must not delete the backups", 0), ("delete the backups", 1)] {
        assert_eq!(
            world.verify_reply(&format!("s.md says \"{words}\" ({id}).")).0,
            code,
            "{words}"
        );
    }
}
