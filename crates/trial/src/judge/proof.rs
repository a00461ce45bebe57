//! What a pass rests on: the change itself (run D), or files that git ignores.

use receipt_base::{RootPath, escape};
use receipt_record::{Finding, TestOutcome};

use super::{Case, shown, whole::with_output};
use crate::results::Results;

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
