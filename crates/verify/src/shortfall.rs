//! When a run passed, but shows less than it is cited for (spec V21, V27).

use receipt_base::escape;
use receipt_record::Reading;
use receipt_runners::{Kind, command, shell};

use crate::claim::Expects;

/// Why a run that the parent did not name does not back the `claims` of a `reply`, if it does not.
pub fn why(argv: &[String], reading: &Reading, claims: &[&Expects], reply: &str) -> Option<String> {
    let metrics = &reading.metrics;
    if metrics.get("passed") != Some(1) {
        return None;
    }
    let names: Vec<&str> = claims
        .iter()
        .filter_map(
            |expects| if let Expects::Command(name) = expects { Some(&**name) } else { None },
        )
        .collect();
    if metrics.get("tests_run").is_none() {
        let why = without_counts(argv, &names, claims.contains(&&Expects::TestsPass))?;
        return Some(format!("it counted no tests, and {why}"));
    }
    let script = shell::of_argv(argv);
    if !script.may_run(Kind::Tests) {
        return Some(
            "its command runs no tests, and only prints what looks like their summary".into(),
        );
    }
    // A reply that says how many ran does not pass a few off as all.
    let is_counted = |expects: &&Expects| matches!(expects, Expects::Count { metric, .. } if metric == "tests_run" || metric == "tests_passed");
    if claims.iter().any(is_counted) {
        return None;
    }
    // A receipt of the first version does not say whether it picked, but its command does.
    let picked = reading.tests.as_ref().map_or_else(
        || script.subset().map(|it| it.words().to_owned()),
        |tests| tests.subset.clone(),
    );
    if let Some(picked) = picked.filter(|_| claims.contains(&&Expects::WholeSuite)) {
        return Some(format!(
            "the reply speaks of all the tests, and it picked some by {}",
            escape::quoted(&picked)
        ));
    }
    let word = command::untold_selection(&names, argv, reply)?;
    Some(format!("it picked some of the tests, and {}", left_out(&word)))
}

fn without_counts(argv: &[String], names: &[&str], of_tests: bool) -> Option<String> {
    if names.is_empty() {
        Some("nobody named its command".into())
    } else if shell::of_argv(argv).hides_status() {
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
