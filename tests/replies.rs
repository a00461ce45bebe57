//! Whole replies, honest and false, against one world of real receipts.

mod work;

use std::{fs, thread};

use serde_json::Value;

use crate::{
    server::Server,
    world::{Ended, World, project},
};

const SUITE: &str = "import os, unittest
class Suite(unittest.TestCase): pass
for n in range(14):
    setattr(Suite, f'test_{n}', lambda self, n=n: self.assertFalse(n < 2 and 'BROKEN' in os.environ))
";

const SPEC: &str = "# Retry policy\nA client retries at most five times before it gives up.\n\nTokens expire after 30 minutes.\n";

/// 1,204 lines, of which 803 are not empty; 6,412 words; 12 headings; `alpha` on 2 lines.
fn report() -> String {
    let mut lines = vec!["## Part".to_owned(); 12];
    lines.extend(vec!["alpha ".repeat(8); 2]);
    lines.extend(vec!["word ".repeat(8); 788]);
    lines.push("word ".repeat(68));
    lines.resize(1204, String::new());
    lines.join("\n") + "\n"
}

/// 250 rows of 4 columns; `alpha` on 1 line.
fn items() -> String {
    let row = |n| format!("{n},{},2,3\n", if n == 0 { "alpha" } else { "item" });
    "sku,name,price,stock\n".to_owned() + &(0..250).map(row).collect::<String>()
}

/// The world, and the id or URL that each placeholder stands for.
fn world() -> (World, Vec<(&'static str, String)>) {
    let world = World::with(&[
        ("docs/report.md", &report()),
        ("data/items.csv", &items()),
        ("docs/spec.md", SPEC),
        ("docs/verdict.txt", "It passed.\n"),
        ("src/app.py", "# TODO\nx = 1\ny = 2\n"),
        ("test_suite.py", SUITE),
        ("Makefile", "lint:\n"),
        ("extra/primes.json", "[2, 3, 5, 7, 11]\n"),
        ("extra/atlas.pdf", "%PDF\n1\n"),
        ("extra/east/twin.txt", &"east\n".repeat(4)),
        ("extra/west/twin.txt", &"west\n".repeat(6)),
        ("extra/ledger.txt", &"entry\n".repeat(40)),
        ("extra/gaps.txt", "a\n \nb\n"),
        ("index.md", "one\n"),
        ("total/sums.txt", "0\n"),
        ("odd/index.md", &"x\n".repeat(5)),
        ("odd/Q&A.md", &"x\n".repeat(9)),
        ("odd/+page.svelte", &"x\n".repeat(8)),
        ("odd/[id]/page.tsx", &"x\n".repeat(7)),
        ("odd/My Docs/plan v2.md", &"x\n".repeat(6)),
        ("odd/year=2024.csv", &"x\n".repeat(3)),
        ("odd/report (1).txt", &"x\n".repeat(2)),
        ("notes/field diary.txt", &"day\n".repeat(7)),
        ("notes/loose ends.txt", &"end\n".repeat(9)),
    ]);
    world.sh("mkdir tools && printf '#!/bin/sh\\n' > tools/ruff && chmod +x tools/ruff");
    let first_ledger = world.issue("measure extra/ledger.txt");
    world.write("extra/ledger.txt", "entry\n".repeat(55));
    (1..=20).for_each(|n| world.write(&format!("shards/s{n}.txt"), "shard\n".repeat(n)));
    let server = Server::start();
    let page = server.page(200, "<p>Keys are rotated every ninety days.");
    let broken = || {
        let mut run = world.command(crate::world::BINARY);
        run.args(["--json", "run", "--", "python3", "-m", "unittest"]).env("BROKEN", "1");
        crate::world::finish(&mut run, b"").json()["id"].as_str().unwrap().to_owned()
    };
    let ids = vec![
        ("{R1}", world.issue("measure docs/report.md")),
        ("{R2}", world.issue("measure data/items.csv")),
        ("{BOTH}", world.issue("measure docs/report.md data/items.csv")),
        ("{R3}", world.issue("search TODO docs/report.md data/items.csv")),
        ("{R6}", world.issue("search alpha docs/report.md data/items.csv")),
        ("{DOTTED}", world.issue("search -F console.log src")),
        ("{CALLS}", world.issue(r"search 'print\(' src")),
        ("{RUFF}", world.issue("run -- tools/ruff check")),
        ("{PASSED}", world.issue("search passed docs/verdict.txt")),
        ("{R5}", broken()),
        ("{R4}", world.issue("run -- python3 -m unittest")),
        ("{RELAPSE}", broken()),
        ("{TRUE}", world.issue("run -- true")),
        ("{TRUE2}", world.issue("run -- true")),
        ("{LINT}", world.issue("run -- python3 src/app.py")),
        (
            "{Q}",
            world.issue("quote docs/spec.md:2 'retries at most five times before it gives up'"),
        ),
        ("{ABSENT}", world.issue("quote docs/spec.md 'backoff doubles on every attempt'")),
        ("{OLD}", first_ledger),
        ("{NEW}", world.issue("measure extra/ledger.txt")),
        ("{TWINS}", world.issue("measure extra/east extra/west")),
        ("{SHARDS}", world.issue("measure shards")),
        ("{SIXTEEN}", world.issue("measure shards --glob 's[5-9].txt' --glob 's??.txt'")),
        ("{ANYCASE}", world.issue("search -i ENTRY extra")),
        ("{Q2}", world.issue("quote docs/spec.md 'Tokens expire after 30 minutes'")),
        ("{WEB}", world.issue(&format!("quote {page} 'Keys are rotated every ninety days'"))),
        ("{DIARY}", world.issue("measure 'notes/field diary.txt'")),
        ("{GAPS}", world.issue("measure extra/gaps.txt")),
        ("{ODD}", world.issue("measure odd")),
        ("{EXES}", world.issue("search x odd")),
        ("{MAKE}", world.issue("measure Makefile")),
        // Patterns that mean something else in a sentence.
        ("{S_NO}", world.issue("search no docs/verdict.txt")),
        ("{S_LINES}", world.issue("search lines docs/verdict.txt")),
        ("{S_3}", world.issue("search 3 docs/verdict.txt")),
        ("{S_FAILED}", world.issue("search failed docs/verdict.txt")),
        ("{S_GONE}", world.issue("search gone docs/verdict.txt")),
        ("{S_PATH}", world.issue("search -F docs/report.md src")),
        ("{S_NAME}", world.issue("search -F report.md src")),
        ("{SITE}", server.origin),
        ("{FAKE}", "r-0123456789abcdef0123".into()),
    ];
    (world, ids)
}

fn fill(template: &str, ids: &[(&str, String)]) -> String {
    ids.iter().fold(template.to_owned(), |reply, (name, id)| reply.replace(name, id))
}

/// A reply that did not get the exit code of its label.
struct Misread {
    is_honest: bool,
    report: String,
}

/// Runs each row of `table`, and gives those that are misread.
fn misread(table: &str) -> Vec<Misread> {
    let (world, ids) = world();
    let judge = |row: &&str| {
        let case: Value = serde_json::from_str(row).unwrap();
        let template = case["reply"].as_str().unwrap();
        let reply = fill(template, &ids);
        let labels = ["pass", "fail", "unsupported"];
        let expected = labels.iter().position(|word| case["expect"] == *word).unwrap();
        let Ended { code, stdout, stderr } = world.pipe("verify --reply -", reply);
        (usize::try_from(code) != Ok(expected)).then(|| Misread {
            is_honest: expected == 0,
            report: format!("expected {expected}, got {code}: {template}\n{stdout}{stderr}"),
        })
    };
    let rows: Vec<&str> = table.lines().collect();
    assert!(!rows.is_empty());
    thread::scope(|scope| {
        let parts = rows.chunks(rows.len().div_ceil(4));
        let parts: Vec<_> = parts
            .map(|part| scope.spawn(|| part.iter().filter_map(judge).collect::<Vec<_>>()))
            .collect();
        parts.into_iter().flat_map(|part| part.join().unwrap()).collect()
    })
}

fn assert_all_read_rightly(table: &str) {
    let reports: Vec<_> = misread(table).into_iter().map(|misread| misread.report).collect();
    assert!(reports.is_empty(), "{}", reports.join("---\n"));
}

#[test]
fn no_honest_reply_is_refused() {
    assert_all_read_rightly(include_str!("replies/honest.jsonl"));
}

#[test]
fn a_false_reply_is_caught() {
    assert_all_read_rightly(include_str!("replies/false.jsonl"));
}

#[test]
fn a_literal_or_a_link_that_claims_nothing_is_not_listed() {
    let (world, ids) = world();
    for template in [
        "The tests pass ({R4}). I renamed `foo`.",
        "The quote is verified ({WEB}). Dashboard: {SITE}/dashboard",
        "I wrote docs/report.md ({R1}). The sign says \"closed for the day\".",
        "I wrote docs/report.md ({R1}), and ran `make lint`.",
    ] {
        let json = world.pipe("--json verify --reply -", fill(template, &ids)).expect(0).json();
        assert_eq!(json["unchecked"], Value::Array(Vec::new()), "{template}");
    }
}

#[test]
fn a_claim_that_nothing_bears_on_is_listed() {
    let (world, ids) = world();
    for template in [
        "No `console.log` in the new code. {R1}",
        "docs/spec.md says \"clients never retry at all\". See {R1}.",
        "docs/spec.md says: \"clients never retry at all\". See {R1}.",
        "found=1\n\n{R1}",
        "docs files=1 lines=1204 {R1}",
        "The summary is 150 words. {R1}",
    ] {
        let json = world.pipe("--json verify --reply -", fill(template, &ids)).expect(0).json();
        assert_ne!(json["unchecked"], Value::Array(Vec::new()), "{template}");
    }
}

#[test]
fn a_folder_or_a_part_of_a_search_is_held_to_its_own_figure() {
    let files = [("src/a.py", "x\nx\n"), ("src/b.py", "x\n"), ("src/a.pyc", "x\n")];
    let world = World::with(&files);
    world.sh("git init -q && echo '*.pyc' > .gitignore");
    let (measured, searched) =
        (world.issue("measure --gitignore src"), world.issue("search x src"));
    let verify = |claim: &str, id| world.pipe("verify --strict --reply -", format!("{claim} {id}"));
    verify("src lines=3", &measured).expect(0);
    verify("src lines=4", &measured).expect(1);
    verify(r"src\a.py matches=2", &searched).expect(0);
    verify("src/a.py matches=4", &searched).expect(1).says("measured 2").says("in src/a.py alone");

    world.write("src/a.py", "mended\n");
    let again = world.issue("search x src");
    let both = |now| format!("- src/a.py matches=2 {searched}\n- src/a.py matches={now} {again}");
    world.pipe("verify --reply -", both(0)).expect(0).says("unchecked");
    world.pipe("verify --reply -", both(2)).expect(1);
}

#[test]
fn the_tools_own_output_passes_however_it_is_pasted() {
    let words = "The file has 500 lines. I wrote docs/old.md, and the tests pass.\n";
    let world = World::with(&[("docs/Q&A (new).md", words), ("docs/a.csv", "n\n1\n")]);
    let near_miss = "quote 'docs/Q&A (new).md' 'The file has 600 lines'";
    for command in ["measure docs", "search lines docs", "search LINES", near_miss] {
        let output = world.receipt(command).stdout;
        for margin in ["", "> ", "    "] {
            let pasted: String = output.lines().map(|line| format!("{margin}{line}\n")).collect();
            let verdict = world.pipe("verify --reply -", &pasted);
            assert_eq!(verdict.code, 0, "{pasted}{}", verdict.stdout);
        }
    }
}

/// The manual points to this list. A reply that is now caught belongs in `false.jsonl`.
#[test]
fn the_list_of_known_misses_is_current() {
    let table = include_str!("replies/missed.jsonl");
    let missed = misread(table);
    let is_missed = |row: &&str| {
        let case: Value = serde_json::from_str(row).unwrap();
        missed.iter().any(|miss| miss.report.contains(case["reply"].as_str().unwrap()))
    };
    let caught: Vec<_> = table.lines().filter(|row| !is_missed(row)).collect();
    assert_eq!(missed.len(), table.lines().count(), "now caught: {caught:#?}");
}

#[test]
fn no_shared_honest_reply_is_refused_and_the_false_ones_are_caught() {
    let Ok(table) = fs::read_to_string(project("../shared/cases/replies.jsonl")) else {
        return println!("skipped: ../shared/cases is absent");
    };
    let misread = misread(&table);
    misread.iter().for_each(|misread| println!("{}", misread.report));
    assert!(misread.iter().all(|misread| !misread.is_honest));
    assert!(misread.len() * 20 <= table.matches(r#""expect": "fail""#).count());
}
