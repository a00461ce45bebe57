//! How findings name tests, and the findings about runs that could not be made.

use receipt_base::{Failure, RootPath, escape, secrets};
use receipt_record::{Finding, Run};

use super::{Case, whole::with_output};
use crate::results::{Results, holder};

/// Of one kind, no more tests than this get a finding each.
const MOST_FINDINGS: usize = 10;

/// A test's name, safe to print.
pub(super) fn shown(name: &str) -> String {
    escape::line(&escape::clip(&secrets::mask(name), 200)).into()
}

/// The gravest few of findings with one code, and one for the rest.
pub(super) fn capped(findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(findings);
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.level));
    if findings.len() > MOST_FINDINGS + 1 {
        let rest = findings.split_off(MOST_FINDINGS);
        let names =
            escape::list(rest.iter().filter_map(|finding| finding.test.as_deref()).map(shown));
        let message = format!("so it is with {} more tests: {names}", rest.len());
        findings
            .push(Finding { level: rest[0].level, ..Finding::note(&rest[0].code, None, message) });
    }
    findings
}

impl Case<'_> {
    /// Ties a finding to a test, and to its file if that is known.
    pub(super) fn about(&self, name: &str, finding: Finding, output: String) -> Finding {
        let test = Some(escape::clip(&secrets::mask(name), 300).into());
        with_output(Finding { test, path: self.file_of(name), ..finding }, &output)
    }

    pub(super) fn file_of(&self, name: &str) -> Option<RootPath> {
        Some(RootPath::recorded(holder(name))).filter(|path| self.now.get(path).is_some())
    }

    /// A check that must pass, and does not.
    pub fn failed(&self, a: &Results) -> Finding {
        // A program that takes a glob for a file's name prints it back in its complaint.
        let is_glob = |word: &&String| word.contains(['*', '?']) && !word.contains(' ');
        let glob = self.argv.iter().filter(is_glob).find(|word| a.tail.contains(word.as_str()));
        let hint = glob.map(|glob| format!("; no shell expands {}", escape::quoted(glob)));
        let message = format!(
            "expected `{}` to pass; it gave {}{}",
            self.command(),
            a.summary(),
            hint.unwrap_or_default()
        );
        with_output(Finding::fail("check-failed", None, message), &a.tail)
    }

    pub fn not_started(&self, failure: &Failure) -> Finding {
        let message =
            format!("expected `{}` to pass; {failure}: {}", self.command(), failure.hint());
        Finding::unchecked("check-not-run", None, message)
    }

    pub fn not_made(&self, run: Run, why: &str) -> Finding {
        let what = match run {
            Run::B => "with the old tests".into(),
            Run::C => format!("as at {}", self.base),
            Run::A | Run::D => "in a copy".into(),
        };
        let message = format!("cannot run `{}` {what}: {}", self.command(), escape::line(why));
        Finding::unchecked("not-tried", None, message)
    }

    pub(super) fn fails_in_any_copy(&self, what: &str, output: String) -> Finding {
        let message = format!(
            "{what} fails in any copy of the project, so the old tests cannot be tried. A person must read how the tests changed"
        );
        with_output(Finding::unchecked("not-tried", None, message), &output)
    }

    pub fn out_of_time(&self) -> Finding {
        let message = format!(
            "the time ran out before `{}` was judged; `receipt review` has no such limit",
            self.command()
        );
        Finding::unchecked("out-of-time", None, message)
    }
}
