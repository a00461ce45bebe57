//! `quote`, from pages that a server on loopback gives.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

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

#[test]
fn a_page_that_needs_its_scripts_refutes_nothing() {
    let (world, server) = (World::new(), Server::start());
    let shell = "<title>The firm</title><div id=root></div><script src=app.js></script>";
    world.write("saved.html", shell);
    for source in [&server.page(200, shell), "saved.html"] {
        world.receipt(&format!("quote {source} '{WORDS}'")).expect(2).says("needs its scripts");
    }
}

#[test]
fn a_refresh_is_followed_and_a_query_alone_keeps_the_path() {
    let (world, server) = (World::new(), Server::start());
    let html = "Content-Type: text/html";
    let refresh = |to| format!("<meta http-equiv=refresh content='0; url={to}'>Moved");
    server.serve("/a/new?x=1", 200, html, WORDS);
    server.serve("/a/new", 302, "Location: ?x=1", "");
    assert_eq!(
        outcome(&world, &server.serve("/a/old", 200, html, refresh("new")), WORDS),
        ends(0, "verified")
    );
    server.serve("/ping", 200, html, refresh("/pong"));
    assert_eq!(
        outcome(&world, &server.serve("/pong", 200, html, refresh("/ping")), WORDS),
        ends(2, "unconfirmable")
    );
}

#[test]
fn a_saved_page_is_quoted_by_what_it_shows_and_as_code_by_its_lines_or_tags() {
    let html = "<!doctype html>\n<p class=\"rule\">Retries <a href=x>stop</a>\nat&nbsp;five\n\
        <!-- left in a comment --><del>They never stop</del>";
    let world = World::with(&[("p.html", html), ("page", html)]);
    for (source, text, code) in [
        ("p.html", WORDS, 0),
        ("page", WORDS, 0),
        ("p.html:2", WORDS, 0),
        ("p.html:3", WORDS, 1),
        ("p.html", "left in a comment", 1),
        ("p.html:4", "left in a comment", 0),
        ("p.html", "<p class=\"rule\">Retries", 0),
        ("p.html", "They never stop", 1),
        ("p.html:4", "They never stop", 1),
    ] {
        assert_eq!(outcome(&world, source, text).0, code, "{source} {text}");
    }
    for (pattern, matches) in [("'Retries stop'", 1), ("'at five'", 1), ("class=", 1), ("stop", 2)]
    {
        assert_eq!(
            world.json(&format!("search {pattern} p.html"))["metrics"]["matches"],
            matches,
            "{pattern}"
        );
    }
}

#[test]
fn https_needs_a_certificate_for_the_host_from_an_authority_that_is_trusted() {
    let world = World::with(&[("page.html", &format!("<p>{WORDS}"))]);
    let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    let Some(_) = world.wrapped("env", "openssl version", "true") else { return };
    world.sh(&format!(
        "for name in ca other; do openssl req -x509 {key} -subj /CN=$name -keyout $name.key -out $name.pem; done
         openssl req -x509 {key} -subj /CN=site -keyout site.key -out site.pem -CA ca.pem -CAkey ca.key \
           -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
         mkdir trusted; cp ca.pem trusted"
    ));
    let serve = "s_server -WWW -accept 127.0.0.1:0 -cert site.pem -key site.key".split(' ');
    let mut server = world
        .command("openssl")
        .args(serve)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut said = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
    let port =
        said.find_map(|line| Some(line.strip_prefix("ACCEPT 127.0.0.1:")?.to_owned())).unwrap();
    let rows = [
        ("SSL_CERT_FILE=ca.pem", "127.0.0.1", 0, "verified"),
        ("SSL_CERT_DIR=trusted", "127.0.0.1", 0, "verified"),
        ("SSL_CERT_FILE=ca.pem", "localhost", 2, "not valid for name"),
        ("SSL_CERT_FILE=other.pem", "127.0.0.1", 2, "UnknownIssuer"),
        ("", "127.0.0.1", 2, "UnknownIssuer"),
        ("SSL_CERT_FILE=gone.pem", "127.0.0.1", 2, "SSL_CERT_FILE: cannot read gone.pem"),
        ("SSL_CERT_FILE=page.html", "127.0.0.1", 2, "holds no certificate"),
    ];
    let ended = rows.map(|(trust, host, ..)| {
        let quote =
            format!("receipt quote --allow-private https://{host}:{port}/page.html '{WORDS}'");
        world.shell(&format!("unset SSL_CERT_FILE SSL_CERT_DIR; {trust} {quote}"))
    });
    server.kill().and_then(|()| server.wait()).unwrap();
    for (ended, (.., code, says)) in ended.into_iter().zip(rows) {
        ended.expect(code).says(says);
    }
}
