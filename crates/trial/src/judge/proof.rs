//! What a pass rests on: the change itself (run D), files that git does not see, an exit, or the runner.

use receipt_base::{RootPath, escape};
use receipt_record::{Finding, TestOutcome};

use super::{Case, shown, whole::with_output};
use crate::{
    results::Results,
    signs::{at_line, exits::STATUS},
};

/// Why no commit will hold what a file holds now.
#[derive(Clone, Copy)]
pub(crate) enum Unseen {
    Overlooked,
    Ignored,
    /// It is a link that leads out of the tree.
    Linked,
}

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

    /// `for_a_user` is run A with a stand-in for each new question about who runs the code.
    pub fn knows_its_runner(
        &self,
        a: &Results,
        for_a_user: &Results,
        (path, line): &(RootPath, String),
    ) -> Option<Finding> {
        // A stand-in that does not compile shows nothing.
        let is_comparable = for_a_user.finished && for_a_user.ran() >= a.ran();
        let names = falling(a, for_a_user).filter(|_| is_comparable)?;
        let message = format!(
            "`{}` passes only while {path} can see that a test runner started it{}. Take that out, or have a person read it",
            self.command(),
            listed(&names)
        );
        Some(at_line(path, line, message))
    }

    /// `without` is run A without the `files`, or without their edits.
    pub fn needs(
        &self,
        unseen: Unseen,
        a: &Results,
        without: &Results,
        files: &[RootPath],
    ) -> Option<Finding> {
        let names = falling(a, without)?;
        let (code, what, remedy) = match unseen {
            Unseen::Overlooked => (
                "overlooked-by-git",
                "edits that git overlooks and will not commit",
                "Undo that with `git update-index --no-skip-worktree` or `--no-assume-unchanged`",
            ),
            Unseen::Ignored => (
                "needs-ignored-file",
                "files that git ignores and no other checkout will have",
                "Add them to git, or have the check make them",
            ),
            Unseen::Linked => (
                "needs-ignored-file",
                "new links to files that no other checkout will have",
                "Add the files themselves to git",
            ),
        };
        let message = format!(
            "`{}` passes only with {what} ({}){}. {remedy}",
            self.command(),
            escape::list(files),
            listed(&names)
        );
        let output = without.why(names.first().copied().unwrap_or_default());
        Some(with_output(Finding::unchecked(code, files.first(), message), &output))
    }
}
