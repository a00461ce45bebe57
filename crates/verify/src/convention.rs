//! Why a wrong number may have seemed right. An explanation never makes a claim pass.

use receipt_record::Metrics;

/// Metrics that are taken for one another, the likeliest mix-up first.
const FAMILIES: [&[&str]; 6] = [
    &["records", "rows"],
    &["lines", "nonempty_lines", "newlines", "nonblank_lines", "records", "rows", "items"],
    &["chars", "bytes"],
    &["headings", "h2", "h2_lexical", "h1", "h3"],
    &["matches", "files_matched"],
    &["tests_run", "tests_passed"],
];

fn who_reports(metric: &str) -> &'static str {
    match metric {
        "lines" => ", which counts empty lines, and a last line with no line feed",
        "nonempty_lines" => ", which PowerShell's Measure-Object -Line reports",
        "newlines" => ", which wc -l reports",
        "nonblank_lines" => ", which leaves out lines of white space",
        "records" => ", which counts the header",
        "rows" => ", which leaves out the header",
        "bytes" => ", which wc -c reports",
        "chars" => ", which wc -m reports",
        "h2_lexical" => ", which grep -c '^## ' reports, code fences included",
        "files_matched" => ", which counts files, not lines",
        _ => "",
    }
}

/// The convention that gives `claimed` for `metric`, if one does. `whose` is "this file's" or the like.
pub fn explain(metric: &str, claimed: u64, metrics: &Metrics, whose: &str) -> Option<String> {
    let sum = |a, b| Some(metrics.get(a)? + metrics.get(b)?);
    // These two are mostly the same number, and naming one is enough.
    let is_news =
        |other: &str| other != "nonblank_lines" || metrics.get("nonempty_lines") != Some(claimed);
    let fits = |family: &&[&str]| {
        let fitting =
            family.iter().filter(|other| metrics.get(other) == Some(claimed) && is_news(other));
        fitting.take(2).map(|other| format!("{other}{}", who_reports(other))).collect::<Vec<_>>()
    };
    let mut families = FAMILIES.iter().filter(|family| family.contains(&metric)).map(fits);
    if let Some(fitting) = families.find(|fitting| !fitting.is_empty()) {
        return Some(format!("{claimed} is {whose} {}", fitting.join(", and its ")));
    }
    let why = match metric {
        "lines" if metrics.get("newlines").map(|newlines| newlines + 1) == Some(claimed) => {
            "counts an empty line after the last line feed, as editors and split(\"\\n\") do"
        }
        "tests_run" | "tests_passed" if sum("tests_run", "tests_skipped") == Some(claimed) => {
            "counts the skipped tests too"
        }
        _ => return None,
    };
    Some(format!("{claimed} {why}"))
}
