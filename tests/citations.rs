//! `quote --from`, its receipt, and the contract terms that rest on it.

use serde_json::{Value, json};

use crate::{
    mcp::Session,
    pdfs::{column, pdf},
    server::Server,
    world::{World, ends, utf16},
};

const PAGE: &str = "<h1>News</h1><p>The bridge was <b>opened</b> in 1911.";

const REPORT: &str = "\
# Report

The so-called \"fast path\" is a \"fix\" at src/cart.py:2.
The notes say \"retries stop at five\" ([notes](../notes.txt)).
It is known that \"the plums are ripe by June\".[^paper]

> The bridge was opened in 1911.
> — [News](ORIGIN/page)

[^paper]: A paper, `papers/p.pdf#page=2`.
";

fn world(server: &Server) -> World {
    server.page(200, PAGE);
    server.serve("/gone", 404, "Content-Type: text/html", "No such page");
    World::with(&[
        ("src/cart.py", "def total():\n    return 0\n"),
        ("notes.txt", "We agreed that retries\nstop at five.\n"),
        ("papers/p.pdf", &pdf(&["", &column(50, 700, 10, "The plums are ripe by June.")])),
        ("docs/report.md", &REPORT.replace("ORIGIN", &server.origin)),
    ])
}

const CHECK: &str = "quote --allow-private --from docs/report.md";

/// Each citation's line and outcome.
fn outcomes(json: &Value) -> String {
    let one = |one: &Value| format!("{}:{}", one["line"], one["outcome"].as_str().unwrap());
    let all = json["citations"].as_array().unwrap_or_else(|| panic!("{json}"));
    all.iter().map(one).collect::<Vec<_>>().join(" ")
}

fn cite(world: &World, document: &str) -> (i32, String) {
    world.write("d.md", document);
    let ended = world.receipt("--json quote --from d.md");
    (ended.code, outcomes(&ended.json()))
}

#[test]
fn code_text_a_pdf_and_a_page_are_checked_by_one_command_and_one_receipt() {
    let server = Server::start();
    let world = world(&server);
    let json = world.receipt(&format!("--json {CHECK}")).expect(0).json();
    assert_eq!(outcomes(&json), "3:verified 4:verified 5:verified 7:verified");
    let counts = json!({ "citations": 4, "verified": 4, "partial": 0, "absent": 0, "unresolved": 0, "unconfirmable": 0 });
    assert_eq!(json["metrics"], counts);
    let id = json["id"].as_str().unwrap();
    assert_eq!(world.verify(&format!("{id} --claim citations=4")), ends(0, "attested"));
    assert_eq!(world.verify(&format!("{id} --claim citations=5")), ends(1, "claim-mismatch"));
    assert_eq!(server.requests(), 1);
    assert_eq!(world.verify(&format!("{id} --rerun --allow-private")), ends(0, "verified"));
    server.page(200, "<p>The bridge was opened in 1912.");
    assert_eq!(
        world.verify(&format!("{id} --rerun --allow-private")),
        ends(1, "snapshot-mismatch")
    );
    assert_eq!(world.verify(&format!("{id} --rerun")), ends(2, "unreadable"));
}

#[test]
fn each_kind_of_false_citation_is_refuted_with_the_documents_line() {
    let server = Server::start();
    let world = world(&server);
    let report = world.read("docs/report.md");
    for (true_part, false_part, finding, says) in [
        ("cart.py:2", "cart.py:3", "absent  docs/report.md:3", "it has 2 lines"),
        ("cart.py:2", "card.py:2", "unresolved  docs/report.md:3", "does not exist"),
        ("retries stop", "retries never stop", "partial  docs/report.md:4", "retries stop at five"),
        (
            "by June",
            "by July",
            "partial  docs/report.md:5",
            "page 2 says: The plums are ripe by June",
        ),
        ("[^paper]:", "[^other]:", "unresolved  docs/report.md:5", "does not define"),
        ("1911", "1912", "partial  docs/report.md:7", "opened in 1911"),
        ("/page", "/gone", "unresolved  docs/report.md:7", "404"),
    ] {
        world.write("docs/report.md", report.replace(true_part, false_part));
        world.receipt(CHECK).expect(1).says(finding).says(says).says("citations=4 verified=3");
    }
    assert_eq!(world.verify(&world.issue(CHECK)), ends(1, "claim-mismatch"));
}

#[test]
fn a_page_is_fetched_once_however_often_it_is_cited() {
    let server = Server::start();
    let world = world(&server);
    let citation = |part| format!("\"opened in 1911\" ({}/page#{part})\n", server.origin);
    world.write("docs/report.md", (0..9).map(citation).collect::<String>());
    world.receipt(CHECK).expect(0).says("verified=9");
    assert_eq!(server.requests(), 1);
}

#[test]
fn nothing_or_too_little_to_check_is_never_a_pass() {
    let world =
        World::with(&[("a.txt", "one two three four\n"), ("b.bin", "\0"), ("c.txt", "1\r2\r")]);
    for (document, expected) in [
        ("A \"scare\" quote.", ""),
        ("c.txt:2", "1:unconfirmable"),
        ("a.txt:1, \"one two three four\" (b.bin)", "1:unconfirmable 1:verified"),
        ("\"one two three four\" (d.md)", "1:unconfirmable"),
        ("\"one two three four\" (../a.txt)", "1:unconfirmable"),
        ("\"one two three four\"[^1]\n\n[^1]: A book.", "1:unconfirmable"),
    ] {
        assert_eq!(cite(&world, document), ends(2, expected), "{document}");
        assert_eq!(world.verify(&world.issue("quote --from d.md")), ends(2, "unsupported-claim"));
    }
    world.write("d.md", "a.txt:1\n\n\"five six seven eight\"");
    world.receipt("quote --from d.md").expect(0).says("not checked").says("line 3");
    assert_eq!(world.verify(&format!("--strict {}", world.issue("quote --from d.md"))).0, 2);
    assert_eq!(cite(&world, "Smith, \"a study of limits\", a.txt"), ends(2, "1:unconfirmable"));
    world.write("d.md", "a.txt:1: `one two`\n\na.txt:1: `one five`");
    world.receipt("quote --from d.md").expect(0).says("citations=2").says("words at line 3,");
    assert_eq!(world.error("quote --from gone.md"), ends(2, "missing"));
    assert_eq!(world.error("quote --from b.bin"), ends(2, "unreadable"));
    assert_eq!(world.error("quote --from d.md a.txt one"), ends(2, "usage"));
}

#[test]
fn a_path_may_be_shortened_but_a_link_may_not() {
    let world = World::with(&[("src/a/mod.rs", "1\n"), ("src/b/mod.rs", "1\n2\n")]);
    let document = "mod.rs:2\na/mod.rs:2\nc/mod.rs:1\n[x](mod.rs#L1)\nsrc/a/mod.rs:0\n\"1\" (src/a/mod.rs:1-2)";
    let expected = "1:verified 2:absent 3:unresolved 4:unresolved 5:absent 6:partial";
    assert_eq!(cite(&world, document), ends(1, expected));
}

#[test]
fn the_receipt_binds_the_document_and_its_sources() {
    let (document, source) = ("\"one two three four\" (a.txt:1)\n", "one two three four\n");
    let world = World::with(&[("d.md", document), ("a.txt", source)]);
    let id = world.issue("quote --from d.md");
    for (document, source, ending) in [
        (document, source, ends(0, "verified")),
        (&format!("# Title\n{document}"), source, ends(0, "still-holds")),
        (document, &format!("{source}five\n"), ends(0, "still-holds")),
        (document, "one two three five\n", ends(1, "snapshot-mismatch")),
        (&document.replace("four", "five"), "one two three five\n", ends(1, "snapshot-mismatch")),
        (&format!("{document}a.txt:9"), source, ends(1, "snapshot-mismatch")),
        (document, "\0", ends(2, "unreadable")),
    ] {
        world.write("d.md", document);
        world.write("a.txt", source);
        assert_eq!(world.verify(&id), ending, "{document} {source}");
    }
}

#[test]
fn a_document_or_a_source_gives_the_same_result_however_it_was_saved() {
    let document = "\"It's de-\nleted in 5 days\" (a.txt:2), a.txt:4\n\n> \"No\" is a word of 6 letters\n> - a.html\n";
    let files = [
        ("d.md", document),
        ("a.txt", "Well.\nIt's dele-\nted in 5 days.\n"),
        ("a.html", "<meta charset=latin1><p>\"No\" is a word of 2 letters, café"),
    ];
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        utf16,
        |text| text.replace("\"It'", "“It’").replace("s\"", "s”").replace("It'", "It’").into(),
        |text| text.replace(" (", "\u{a0}(").replace("5 ", "5\u{a0}").into(),
    ];
    let world = World::with(&files);
    for (name, text) in files {
        for (way, saved) in ways.iter().enumerate().rev() {
            world.write(name, saved(text));
            let found = outcomes(&world.json("quote --from d.md"));
            assert_eq!(found, "1:verified 2:absent 4:partial", "{name} {way}");
        }
    }
}

#[test]
fn over_mcp_a_document_is_checked_and_no_page_is_fetched_unasked() {
    let server = Server::start();
    let world = world(&server);
    for flags in [&[][..], &["--allow-fetch"]] {
        let mut session = Session::start(&world, flags);
        let json = session.call("quote", json!({ "from": "docs/report.md" }));
        assert_eq!(outcomes(&json), "3:verified 4:verified 5:verified 7:unconfirmable");
        assert_eq!(session.error("quote", json!({ "from": "notes.txt", "text": "a" })), "usage");
    }
    assert_eq!(server.requests(), 0);
}

const SOURCE: &str = "one two three four. five six seven eight.\n";
const FIRST: &str = "\"one two three four\" (a.txt)\n";
const SECOND: &str = "\"five six seven eight\" (a.txt)\n";
const FALSE: &str = "\"five six seven nine\" (a.txt)\n";

fn dispatch(world: &World, terms: &str) -> String {
    world.write(".receipt/c.toml", format!("task = 'Report.'\nretries = 9\n{terms}"));
    world.issue("dispatch .receipt/c.toml")
}

#[test]
fn a_contract_needs_enough_distinct_citations_and_all_of_them_true() {
    let world = World::with(&[("a.txt", SOURCE)]);
    let contract = dispatch(&world, "[[output]]\npath = 'r.md'\ncitations = { min = 2 }");
    world.write("mine.txt", SOURCE);
    for (report, code, says) in [
        (format!("{FIRST}{FIRST}It says \"two three\" (a.txt). See r.md:1."), 1, "it has 1"),
        (format!("{FIRST}{SECOND}{FALSE}"), 1, "r.md:3 cites \"five six seven nine\" from a.txt"),
        (format!("{FIRST}{}", SECOND.replace("a.txt", "mine.txt")), 2, "worker wrote: mine.txt"),
        (format!("{FIRST}See mine.txt:1."), 0, "accepted"),
    ] {
        world.write("r.md", report);
        world.receipt(&format!("accept {contract}")).expect(code).says(says);
    }
}

#[test]
fn a_false_citation_in_an_output_fails_under_quotes_too() {
    let world = World::with(&[("a.txt", SOURCE)]);
    let contract = dispatch(&world, "quotes = { min = 2 }\n[[output]]\npath = 'r.md'");
    let ids = ["one two three four", "five six seven eight"]
        .map(|text| world.issue(&format!("quote a.txt '{text}'")));
    world.write(".receipt/reply.md", ids.join("\n"));
    world.write("r.md", format!("{FIRST}{SECOND}{FALSE}"));
    world.receipt(&format!("accept {contract} --reply .receipt/reply.md")).expect(1).says("r.md:3");
    world.write("r.md", format!("{FIRST}{SECOND}"));
    world.receipt(&format!("accept {contract}")).expect(0);
}

#[test]
fn under_a_contract_a_page_is_taken_from_the_latest_receipt_and_never_fetched() {
    let server = Server::start();
    let world = World::new();
    let contract = dispatch(&world, "[[output]]\npath = 'r.md'\ncitations = { min = 1 }");
    let report =
        |year| world.write("r.md", format!("\"was opened in {year}\" ({}/page)", server.origin));
    let (check, page) = (format!("check {contract}"), server.page(200, PAGE));
    report(1911);
    world
        .receipt(&check)
        .expect(2)
        .says(&format!("receipt quote --contract {contract} --from r.md"));
    world.issue(&format!("quote --contract {contract} {page} 'The bridge was opened in 1911'"));
    world.receipt(&check).expect(0);
    report(1912);
    world.receipt(&check).expect(2);
    world.issue(&format!("quote --contract {contract} --allow-private --from r.md"));
    world.receipt(&check).expect(1).says("r.md:1");
    assert_eq!(server.requests(), 2);
}
