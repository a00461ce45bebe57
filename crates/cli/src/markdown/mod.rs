//! A review's verdict as GitHub's Markdown, for a comment on a pull request or a job's summary.

mod inert;
mod shown;
#[cfg(test)]
mod tests;

use receipt_base::{Id, escape};
use receipt_record::{
    Acceptance, CheckTrial, ClaimStatus, Decision, Discrepancy, Finding, Level, Metrics, Run,
    TestOutcome, TriedTest, WeighedClaim,
};

use self::inert::{block, cell, in_cell, prose, span};
pub use self::shown::without_comments;

/// The bytes that each section may take. A comment holds 65,536 characters, and a summary 1 MiB.
const REASONS: usize = 22_000;
const TESTS: usize = 14_000;
const CLAIMS: usize = 14_000;
const CHECKS: usize = 4_000;
const NOTES: usize = 5_000;

pub struct About<'a> {
    pub id: Id,
    pub base: &'a str,
    pub changed: usize,
    /// How many files differ from `HEAD`.
    pub uncommitted: usize,
    pub checks: &'a [String],
}

pub fn verdict(about: &About, acceptance: &Acceptance) -> String {
    let mark = match acceptance.decision {
        Decision::Accepted => "✅",
        Decision::Undecided => "⚠️",
        Decision::Rejected => "❌",
    };
    let mut page = format!(
        "## {mark} receipt: {}\n\n{} changed since {}. Signed as `{}`.\n",
        acceptance.decision.name(),
        escape::counted(about.changed, "file"),
        span(about.base, 200),
        about.id,
    );
    if about.uncommitted > 0 {
        let files = escape::counted(about.uncommitted, "file");
        page += &format!(
            "\n**This is of a working tree, not of a commit:** it has uncommitted changes to {files}.\n"
        );
    }
    if let Some(reason) = &acceptance.waiver {
        page += &format!("\nFalse claims in the reply were waived: {}\n", span(reason, 300));
    }
    if acceptance.judged == Some(true) {
        page += "\nWhoever ran the review has passed what a person must look at.\n";
    }
    page + &reasons(acceptance)
        + &tests(&acceptance.trial)
        + &claims(&acceptance.claims)
        + &checks(about.checks, &acceptance.trial)
        + &notes(&acceptance.findings)
}

/// As many `items` as fit in `bytes`, and a count of the rest and of the `unlisted`.
fn section(title: &str, head: &str, items: Vec<String>, unlisted: usize, bytes: usize) -> String {
    if items.is_empty() {
        return String::new();
    }
    let (mut text, mut more) = (format!("\n### {title}\n\n{head}"), unlisted);
    for item in items {
        if more == unlisted && text.len() + item.len() <= bytes {
            text += &item;
        } else {
            more += 1;
        }
    }
    let rest = if more == 0 { String::new() } else { format!("\n… and {more} more.\n") };
    format!("{}\n{rest}", text.trim_end())
}

fn row<const N: usize>(cells: [&str; N]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn head<const N: usize>(titles: [&str; N]) -> String {
    row(titles) + &row(["---"; N])
}

fn reasons(acceptance: &Acceptance) -> String {
    let of_finding = |finding: &Finding| {
        let output = finding.output.as_deref().filter(|output| !output.trim().is_empty());
        let output = output.map(|output| block(output, 15, 160) + "\n").unwrap_or_default();
        format!("**{}** {}\n\n{output}", finding.level.name(), prose(&finding.to_string(), 600))
    };
    let of_discrepancy =
        |it: &Discrepancy| format!("**false** {}\n\n", prose(&it.to_string(), 600));
    let findings = |level| acceptance.findings.iter().filter(move |it| it.level == level);
    let refuted = acceptance.claims.iter().filter(|claim| claim.status == ClaimStatus::Refuted);
    let in_table = Vec::from_iter(refuted.map(|claim| escape::quoted(&claim.text)));
    let is_new = |it: &&Discrepancy| !in_table.iter().any(|words| it.detail.contains(words));
    let discrepancies = acceptance.discrepancies.iter().filter(is_new).map(of_discrepancy);
    let all = findings(Level::Fail).map(of_finding).chain(discrepancies);
    let all = all.chain(findings(Level::Unchecked).map(of_finding));
    section("Findings", "", all.collect(), 0, REASONS)
}

fn tests(trial: &[CheckTrial]) -> String {
    let word = |outcome| match outcome {
        Some(TestOutcome::Failed) => "**failed**",
        Some(TestOutcome::Passed) => "passed",
        Some(TestOutcome::Skipped) => "skipped",
        Some(TestOutcome::Absent) => "absent",
        None => "not run",
    };
    let all = || trial.iter().flat_map(|check| &check.tests);
    let proves = all().any(|test| test.d.is_some());
    let line = |TriedTest { name, a, b, c, d }: &TriedTest| {
        // With no test or setting changed, the old tests are the new ones.
        let (name, [a, b, c, d]) = (cell(name, 200), [*a, b.or(*a), *c, *d].map(word));
        if proves { row([&name, c, b, a, d]) } else { row([&name, c, b, a]) }
    };
    let titles @ [test, c, b, a, _] =
        ["Test", "At the base", "Old test, new code", "Now", "New test, old code"];
    let head = if proves { head(titles) } else { head([test, c, b, a]) };
    let unlisted: u64 = trial.iter().filter_map(|check| check.more_tests).sum();
    section(
        "Tests that changed outcome",
        &head,
        all().map(line).collect(),
        unlisted as usize,
        TESTS,
    )
}

fn claims(claims: &[WeighedClaim]) -> String {
    let line = |claim: &WeighedClaim| {
        let status = match claim.status {
            ClaimStatus::Refuted => "**false**",
            ClaimStatus::Backed => "true",
            ClaimStatus::Unchecked => "unchecked",
        };
        row([&cell(&claim.text, 200), status, &in_cell(&prose(&claim.evidence, 300))])
    };
    let head = head(["The reply says", "Found", "Evidence"]);
    section("Claims", &head, claims.iter().map(line).collect(), 0, CLAIMS)
}

fn checks(commands: &[String], trial: &[CheckTrial]) -> String {
    let line = |command: &String| {
        let tried = trial.iter().find(|check| escape::command(&check.argv) == *command);
        let figures = |wanted: Run| {
            let mut runs = tried.iter().flat_map(|check| &check.runs);
            let run = runs.find(|run| run.run == wanted && !run.again);
            run.map_or("not run".into(), |run| {
                let part = if run.argv.is_some() { " (some tests only)" } else { "" };
                outcome(&run.metrics) + part
            })
        };
        row([&cell(command, 200), &figures(Run::C), &figures(Run::A)])
    };
    let head = head(["Check", "At the base", "Now"]);
    section("Checks", &head, commands.iter().map(line).collect(), 0, CHECKS)
}

/// Such as `**failed**: 2 ran, 1 failed`.
fn outcome(metrics: &Metrics) -> String {
    let count = |name, word| Some(format!("{} {word}", metrics.get(name)?));
    let any = |name| metrics.get(name).is_some_and(|count| count > 0);
    let mut parts = Vec::from_iter(count("tests_run", "ran"));
    parts.extend(count("tests_failed", "failed"));
    parts.extend(count("tests_skipped", "skipped").filter(|_| any("tests_skipped")));
    if metrics.get("exit_code").is_none() {
        parts.push("cut short".into());
    } else if !any("tests_failed") {
        let status = metrics.get("exit_code").filter(|status| *status != 0);
        parts.extend(status.map(|status| format!("exit status {status}")));
    }
    let word = if any("passed") { "passed" } else { "**failed**" };
    if parts.is_empty() { word.into() } else { format!("{word}: {}", parts.join(", ")) }
}

fn notes(findings: &[Finding]) -> String {
    // The tables have these.
    let is_shown = |note: &Finding| ["unchecked-claims", "tests-counted"].contains(&&*note.code);
    let notes = findings.iter().filter(|it| it.level == Level::Note && !is_shown(it));
    let lines = notes.map(|note| format!("- {}\n", prose(&note.to_string(), 400)));
    section("Notes", "", lines.collect(), 0, NOTES)
}
