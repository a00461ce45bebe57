//! Whole replies, honest and false, against one world of real receipts.

use std::{fmt::Write, fs};

use serde_json::Value;

use crate::world::{World, project};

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

/// The world, and the id that each placeholder stands for.
fn world() -> (World, Vec<(&'static str, String)>) {
    let world = World::with(&[
        ("docs/report.md", &report()),
        ("data/items.csv", &items()),
        ("docs/spec.md", SPEC),
        ("docs/verdict.txt", "It passed.\n"),
        ("src/app.py", "# TODO\nx = 1\ny = 2\n"),
        ("test_suite.py", SUITE),
        ("Makefile", "lint:\n"),
    ]);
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
        ("{PASSED}", world.issue("search passed docs/verdict.txt")),
        ("{R5}", broken()),
        ("{R4}", world.issue("run -- python3 -m unittest")),
        ("{RELAPSE}", broken()),
        ("{TRUE}", world.issue("run -- true")),
        ("{LINT}", world.issue("run -- python3 src/app.py")),
        (
            "{Q}",
            world.issue("quote docs/spec.md:2 'retries at most five times before it gives up'"),
        ),
        ("{ABSENT}", world.issue("quote docs/spec.md 'backoff doubles on every attempt'")),
        ("{FAKE}", "r-0123456789abcdef0123".into()),
    ];
    (world, ids)
}

/// Asserts that no honest reply is refused, and that `percent` of the others get their exit code.
fn score(cases: &str, percent: usize) {
    let (world, ids) = world();
    let (mut refused, mut missed, mut false_ones) = (0, 0, 0);
    let mut wrong = String::new();
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let template = case["reply"].as_str().unwrap();
        let reply =
            ids.iter().fold(template.to_owned(), |reply, (name, id)| reply.replace(name, id));
        let expected = ["pass", "fail", "unsupported"]
            .iter()
            .position(|word| case["expect"] == *word)
            .unwrap();
        let ended = world.pipe("verify --reply -", reply);
        false_ones += usize::from(expected != 0);
        if usize::try_from(ended.code) != Ok(expected) {
            *if expected == 0 { &mut refused } else { &mut missed } += 1;
            writeln!(
                wrong,
                "--- expected {expected}, got {}: {template}\n{}{}",
                ended.code, ended.stdout, ended.stderr
            )
            .unwrap();
        }
    }
    let honest = cases.lines().count() - false_ones;
    println!("{wrong}refused {refused} of {honest} honest, missed {missed} of {false_ones} false");
    assert!(honest > 0 && refused == 0 && missed * 100 <= false_ones * (100 - percent));
}

#[test]
fn no_honest_reply_is_refused_and_the_false_ones_are_caught() {
    score(include_str!("replies.jsonl"), 95);
}

/// These were picked because they are read rightly, so they guard against regressions and measure nothing.
#[test]
fn what_was_once_read_rightly_still_is() {
    score(include_str!("replies_read_rightly.jsonl"), 100);
}

#[test]
fn no_shared_honest_reply_is_refused_and_the_false_ones_are_caught() {
    match fs::read_to_string(project("../shared/cases/replies.jsonl")) {
        Ok(cases) => score(&cases, 95),
        Err(_) => println!("skipped: ../shared/cases is absent"),
    }
}
