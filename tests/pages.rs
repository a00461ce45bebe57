//! `quote`, from pages that a server on loopback gives.

use crate::{
    quoting::outcome,
    server::Server,
    world::{World, ends},
};

const WORDS: &str = "Retries stop at five";

#[test]
fn a_page_is_matched_by_its_visible_text() {
    let (world, server) = (World::new(), Server::start());
    let page = server.page(
        200,
        "<script>'kept in a script'</script><!-- left in a comment -->\
         <p title='put in an attribute'>Retries <b>stop</b>\n at&nbsp;five &amp; no later</p>",
    );
    assert_eq!(outcome(&world, &page, "Retries stop at five & no later"), ends(0, "verified"));
    assert_eq!(outcome(&world, &page, "Retries stop at nine & no later"), ends(1, "partial"));
    for unseen in ["kept in a script", "left in a comment", "put in an attribute"] {
        assert_eq!(outcome(&world, &page, unseen), ends(1, "absent"), "{unseen}");
    }
}

#[test]
fn only_a_page_that_is_gone_refutes() {
    let (world, server) = (World::new(), Server::start());
    for status in [404, 410] {
        assert_eq!(outcome(&world, &server.page(status, WORDS), WORDS), ends(1, "unresolved"));
    }
    for status in [401, 403, 429, 500, 503] {
        assert_eq!(outcome(&world, &server.page(status, WORDS), WORDS), ends(2, "unconfirmable"));
    }
}

#[test]
fn a_page_that_is_oversized_cut_short_or_no_text_is_unconfirmable() {
    let (world, server) = (World::new(), Server::start());
    let oversized = format!("{WORDS}{}", " ".repeat(16 << 20));
    for (header, body, why) in [
        ("Content-Type: text/html", "<div id=app></div><script>render()</script>", "no text"),
        ("Content-Type: text/plain", &*oversized, "16 MiB"),
        ("Content-Length: 99999999", WORDS, "16 MiB"),
        ("Content-Length: 999", WORDS, "could not be read"),
        ("Content-Type: application/pdf", WORDS, "not text"),
    ] {
        let page = server.serve("/page", 200, header, body);
        world.receipt(&format!("quote {page} '{WORDS}'")).expect(2).says("unconfirmable").says(why);
    }
}

#[test]
fn redirects_are_followed_but_not_for_ever() {
    let (world, server) = (World::new(), Server::start());
    server.page(200, WORDS);
    let moved = server.serve("/old", 301, "Location: /page", "");
    assert_eq!(outcome(&world, &moved, WORDS), ends(0, "verified"));
    let circle = server.serve("/circle", 302, "Location: /circle", "");
    assert_eq!(outcome(&world, &circle, WORDS), ends(2, "unconfirmable"));
}

#[test]
fn another_character_set_is_read_as_declared() {
    let (world, server) = (World::new(), Server::start());
    for (header, body) in [
        ("Content-Type: text/html; charset=windows-1252", &b"<p>un caf\xe9 noir"[..]),
        ("Content-Type: text/html", b"<meta charset=iso-8859-1><p>un caf\xe9 noir"),
    ] {
        let page = server.serve("/page", 200, header, body);
        assert_eq!(outcome(&world, &page, "un café noir"), ends(0, "verified"), "{header}");
    }
}

#[test]
fn loopback_is_not_reached_without_leave() {
    let (world, server) = (World::new(), Server::start());
    let page = server.page(200, WORDS);
    let id = world.issue(&format!("quote {page} '{WORDS}'"));
    let url = page.trim_start_matches("--allow-private ");
    world.receipt(&format!("quote {url} '{WORDS}'")).expect(2).says("--allow-private");
    assert_eq!(world.verify(&format!("{id} --rerun")), ends(2, "unreadable"));
    let with_password = page.replace("://", "://user:word@");
    assert_eq!(world.error(&format!("quote {with_password} five")), ends(2, "bad-url"));
    assert_eq!(server.requests(), 1);
}

#[test]
fn a_page_is_attested_and_fetched_again_only_with_rerun() {
    let (world, server) = (World::new(), Server::start());
    let id = world.issue(&format!("quote {} '{WORDS}'", server.page(200, WORDS)));
    assert_eq!(world.verify(&id), ends(0, "attested"));
    assert_eq!(world.verify(&format!("{id} --strict")), ends(2, "attested"));
    assert_eq!(server.requests(), 1);
    for (status, html, ending) in [
        (200, WORDS, ends(0, "verified")),
        (200, &format!("<h1>News</h1>{WORDS}"), ends(0, "still-holds")),
        (200, "Retries never stop", ends(1, "snapshot-mismatch")),
        (404, WORDS, ends(1, "snapshot-mismatch")),
        (503, WORDS, ends(2, "unreadable")),
    ] {
        server.page(status, html);
        assert_eq!(world.verify(&format!("{id} --rerun --allow-private")), ending, "{status}");
    }
}

#[test]
fn a_page_that_did_not_bear_the_words_out_is_never_attested() {
    let (world, server) = (World::new(), Server::start());
    for (status, ending) in [
        (200, ends(1, "claim-mismatch")),
        (404, ends(1, "claim-mismatch")),
        (403, ends(2, "unsupported-claim")),
    ] {
        let id = world.issue(&format!("quote {} '{WORDS}'", server.page(status, "Other words")));
        assert_eq!(world.verify(&id), ending, "{status}");
    }
}

#[test]
fn a_reply_may_not_give_another_url_for_the_page_that_was_quoted() {
    let (server, world) = (Server::start(), World::with(&[]));
    let id = world.issue(&format!("quote {} '{WORDS}'", server.page(200, WORDS)));
    let site = &server.origin;
    for (reply, code) in [
        (format!("`{site}/page#retries` says \"{WORDS}\" ({id})."), 0),
        (format!("According to {site}/, \"{WORDS}\" ({id})."), 0),
        (format!("\"{WORDS}\" ({site}/page, {id}). {site}/other says more."), 0),
        (format!("`{site}/other` says \"{WORDS}\" ({id})."), 1),
        (format!("{site}/pa \"{WORDS}\" found=1 {id}"), 1),
    ] {
        assert_eq!(world.pipe("verify --reply -", &reply).code, code, "{reply}");
    }
}

#[test]
fn words_are_not_signed_as_absent_from_a_page_that_is_not_in_its_character_set() {
    let (world, server) = (World::new(), Server::start());
    let serve = |body: &[u8]| server.serve("/page", 200, "Content-Type: text/html", body);
    let page = serve(b"<p>caf\xe9 au lait");
    world.receipt(&format!("quote {page} 'café au lait'")).expect(2).says("page is UTF-8");
    assert_eq!(outcome(&world, &page, "au lait"), ends(0, "verified"));
    for readable in [&b"<!-- caf\xe9 -->tea"[..], "tea \u{fffd}".as_bytes()] {
        assert_eq!(outcome(&world, &serve(readable), "café au lait"), ends(1, "absent"));
    }
}
