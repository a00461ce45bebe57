//! When a run passed, but shows less than it is cited for (spec V21, V27).

use receipt_base::escape;
use receipt_record::Metrics;
use receipt_runners::command;

use crate::claim::Says;

/// Why a run that the parent did not name does not back the `claims` of a `reply`, if it does not.
pub fn why(argv: &[String], metrics: &Metrics, claims: &[&Says], reply: &str) -> Option<String> {
    if metrics.get("passed") != Some(1) {
        return None;
    }
    let names: Vec<&str> = claims
        .iter()
        .filter_map(|says| if let Says::Command(name) = says { Some(&**name) } else { None })
        .collect();
    if metrics.get("tests_run").is_none() {
        let why = without_counts(argv, &names, claims.contains(&&Says::TestsPass))?;
        return Some(format!("it counted no tests, and {why}"));
    }
    // A reply that says how many ran does not pass a few off as all.
    let is_counted = |says: &&Says| matches!(says, Says::Count { metric, .. } if metric == "tests_run" || metric == "tests_passed");
    if claims.iter().any(is_counted) {
        return None;
    }
    let word = command::untold_selection(&names, argv, reply)?;
    Some(format!("it picked some of the tests, and {}", left_out(&word)))
}

fn without_counts(argv: &[String], names: &[&str], of_tests: bool) -> Option<String> {
    if names.is_empty() {
        Some("nobody named its command".into())
    } else if receipt_runners::hides_status(argv) {
        Some("its script hides its status".into())
    } else if of_tests && !command::may_be_tests(argv) {
        Some("its command is no test suite".into())
    } else if let Some(word) = command::telling_omission(names, argv, of_tests) {
        Some(left_out(&word))
    } else if of_tests && command::evades_tests(argv) {
        Some("its command exits 0 whether or not they pass".into())
    } else {
        None
    }
}

fn left_out(word: &str) -> String {
    format!("the reply leaves {} out of its command", escape::quoted(word))
}
