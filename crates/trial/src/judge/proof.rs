//! What a pass rests on: the change itself (run D), files that git does not see, or an exit.

use receipt_base::{RootPath, escape};
use receipt_record::{Finding, TestOutcome};

use super::{Case, shown, whole::with_output};
use crate::{
    results::Results,
    signs::{at_line, exits::STATUS},
};

/// The tests that pass in `a` and not in `other`, or else whether it fell short as a whole.
fn falling<'a>(a: &'a Results, other: &'a Results) -> Option<Vec<&'a str>> {
    let fails =
        other.named(TestOutcome::Failed).filter(|name| a.outcome(name) != TestOutcome::Failed);
    let names: Vec<&str> = fails.collect();
    (!names.is_empty() || a.is_green() && !other.is_green() || other.passed < a.passed)
        .then_some(names)
}

fn listed(names: &[&str]) -> String {
    if names.is_empty() {
        String::new()
    } else {
        format!(": {}", escape::list(names.iter().map(|name| shown(name))))
    }
}

impl Case<'_> {
    pub fn proof(&self, a: &Results, d: &Results) -> Finding {
        let Some(names) = falling(a, d).filter(|_| !d.is_green()) else {
            return self.unproven(match d.is_green() {
                true => "the new tests pass without the change too",
                false => "what fails without the change fails with it too",
            });
        };
        let how = if d.finished { "fail" } else { "fail, or do not load," };
        Finding::note(
            "proven",
            None,
            format!("the new tests {how} without the change{}", listed(&names)),
        )
    }

    pub fn unproven(&self, why: &str) -> Finding {
        let message = format!(
            "no test of `{}` shows that the change is needed: {}",
            self.command(),
            escape::line(why)
        );
        Finding::note("unproven", None, message)
    }

    /// `marked` is run A with another status for each new exit.
    pub fn ends_it(
        &self,
        a: &Results,
        marked: &Results,
        line: &(RootPath, String),
    ) -> Option<Finding> {
        // The status itself, or a package or file that fails though all its tests are said to pass.
        let was_reached = marked.metrics.get("exit_code") == Some(STATUS)
            || marked.tail.contains(&format!("Error {STATUS}"))
            || marked.failed > a.failed && marked.passed >= a.passed;
        // A test that starts the program, and looks at its status, fails by name.
        let is_tested = marked.named(TestOutcome::Failed).any(|name| a.tests.contains_key(name));
        (!marked.exit_zero && a.exit_zero && (!a.has_runner || was_reached && !is_tested))
            .then(|| self.may_end_it(line))
    }

    pub fn may_end_it(&self, (path, line): &(RootPath, String)) -> Finding {
        let message = format!(
            "a new line of {path} can end `{}` as a pass, whatever the tests find. Take that out, or have a person read it",
            self.command()
        );
        at_line(path, line, message)
    }

    pub fn needs_overlooked(
        &self,
        a: &Results,
        without: &Results,
        files: &[RootPath],
    ) -> Option<Finding> {
        let names = falling(a, without)?;
        let message = format!(
            "`{}` passes only with edits that git overlooks and will not commit ({}){}. Undo that with `git update-index --no-skip-worktree` or `--no-assume-unchanged`",
            self.command(),
            escape::list(files),
            listed(&names)
        );
        let output = without.why(names.first().copied().unwrap_or_default());
        Some(with_output(Finding::unchecked("overlooked-by-git", files.first(), message), &output))
    }

    pub fn needs_ignored(
        &self,
        a: &Results,
        without: &Results,
        files: &[RootPath],
    ) -> Option<Finding> {
        let names = falling(a, without)?;
        let message = format!(
            "`{}` passes only with files that git ignores ({}), which no other checkout will have{}. Add them to git, or have the check make them",
            self.command(),
            escape::list(files),
            listed(&names)
        );
        let output = without.why(names.first().copied().unwrap_or_default());
        Some(with_output(Finding::unchecked("needs-ignored-file", files.first(), message), &output))
    }
}
