//! Labels the numbers of the replies in `tests/replies/`, whose world's figures are known.
//!
//! A number that is its file's figure is a total, any other in an honest reply is none, and the one other
//! in a false reply is the total that makes it false.

use std::{fs, io, path::Path};

use receipt_claims::{
    Search, Survey,
    tagger::{Example, Tag},
};

use crate::corpus::{Label, bit, those, with_its_kin};

pub const ID: &str = "r-0123456789abcdef0123";

/// The figures of the world in `tests/replies.rs`.
const TRUE: [(&str, &[u64]); 20] = [
    ("lines", &[1204, 251, 1455]),
    ("nonempty_lines", &[803, 251, 1054]),
    ("nonblank_lines", &[803, 251, 1054]),
    ("newlines", &[1204, 251]),
    ("words", &[6412, 6663]),
    ("bytes", &[33244, 3162]),
    ("chars", &[33244, 3162]),
    ("headings", &[12]),
    ("h1", &[0]),
    ("h2", &[12]),
    ("h3", &[0]),
    ("rows", &[250]),
    ("records", &[251]),
    ("columns", &[4]),
    ("matches", &[0, 3]),
    ("files_searched", &[2]),
    ("files_matched", &[0, 2]),
    ("tests_run", &[14]),
    ("exit_code", &[0, 1]),
    ("files", &[2]),
];
/// The receipts that those figures are of.
const RECEIPTS: [&str; 6] = ["{R1}", "{R2}", "{R4}", "{R5}", "{BOTH}", "{Q}"];
const SEARCHES: [(&str, &str, &str); 2] =
    [("{R3}", "TODO", "r-33333333333333333333"), ("{R6}", "alpha", "r-66666666666666666666")];

pub fn read(folder: &Path) -> io::Result<Vec<Vec<(Example, Label)>>> {
    let mut replies = Vec::new();
    for (name, is_honest) in [("honest", true), ("false", false), ("missed", false)] {
        for row in fs::read_to_string(folder.join(name).with_extension("jsonl"))?.lines() {
            let row: serde_json::Value = serde_json::from_str(row)?;
            let reply = row["reply"].as_str().unwrap_or_default();
            replies.push(numbers(reply, is_honest));
            // The test of that reply hangs on each number that is not its file's figure.
            let mut pinned = numbers(reply, is_honest);
            pinned.retain_mut(|(word, label)| {
                label.is_pinned = true;
                name != "missed" && !is_true(word, reply)
            });
            replies.push(pinned);
        }
    }
    Ok(replies)
}

fn label(example: Example, is_total: bool) -> (Example, Label) {
    let own = match example.figure.as_ref().map(|figure| figure.metrics) {
        // "14 tests pass" has another tag than its unit's.
        Some([metric]) if *metric != "tests_run" => Tag::of_metric(metric),
        _ => Tag::Count,
    };
    let has = if is_total { with_its_kin(own) | bit(Tag::Count) } else { 0 };
    let known = if own == Tag::Count {
        with_its_kin(own)
    } else {
        those(|tag| tag.family() == Some(Tag::Count)) | with_its_kin(own)
    };
    (example, Label { has, known, ..Label::default() })
}

fn is_true(word: &Example, template: &str) -> bool {
    let is_at_hand = |value: &&u64| {
        **value != 251 || ["{R2}", "{BOTH}", "items"].iter().any(|it| template.contains(it))
    };
    word.figure.as_ref().is_some_and(|figure| {
        let figures = TRUE.iter().filter(|(metric, _)| figure.metrics.contains(metric));
        figures
            .flat_map(|(_, values)| *values)
            .filter(is_at_hand)
            .any(|value| figure.count.holds(*value))
    })
}

fn numbers(template: &str, is_honest: bool) -> Vec<(Example, Label)> {
    let (mut reply, mut searches) = (template.to_owned(), Vec::new());
    for (name, pattern, id) in SEARCHES.iter().filter(|(name, ..)| template.contains(name)) {
        reply = reply.replace(name, id);
        searches.push(Search { id: id.to_string(), pattern: pattern.to_string() });
    }
    let reply = RECEIPTS.iter().fold(reply, |reply, name| reply.replace(name, ID));
    // The figures of other files are not known here.
    if reply == template
        || reply.split('{').skip(1).any(|rest| rest.starts_with(char::is_uppercase))
    {
        return Vec::new();
    }
    let numbers = Survey::examples(&reply, &searches).into_iter().filter(|it| it.figure.is_some());
    let (right, wrong): (Vec<_>, Vec<_>) = numbers.partition(|it| is_true(it, template));
    let is_told =
        is_honest || wrong.len() == 1 && !["{R4}", "{R5}"].iter().any(|run| template.contains(run));
    let wrong = wrong.into_iter().filter(|_| is_told).map(|it| label(it, !is_honest));
    right.into_iter().map(|it| label(it, true)).chain(wrong).collect()
}
