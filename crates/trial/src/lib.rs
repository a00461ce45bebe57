//! The trial: a check run on the new code with the new tests and with the old, test by test.
//!
//! | Run | Code | Tests and their settings |
//! | --- | --- | --- |
//! | A | new | new |
//! | B | new | old |
//! | C | old | old |
//! | D | old | new |

mod bodies;
mod change;
mod copy;
mod edits;
mod hearing;
mod installed;
mod judge;
mod kept;
mod put_back;
mod request;
mod results;
mod runs;
mod signs;

pub use change::{Changed, Old, Source};
pub use receipt_observe::Ran;
pub use request::{Step, Trial};

use receipt_access::{confine, parallel};
use receipt_base::Failure;
use receipt_record::{CheckTrial, Finding, Means};

use crate::{
    change::Change, hearing::Hearing, installed::Installed, judge::Fixes, put_back::Sorted,
    runs::Runs,
};

#[derive(Default)]
pub struct Tried {
    pub findings: Vec<Finding>,
    /// What to sign: one for each check.
    pub record: Vec<CheckTrial>,
    /// Run A of each check, if it started.
    pub handed_in: Vec<Option<Ran>>,
    pub out_of_time: bool,
}

impl Trial<'_> {
    /// Fails only if it was cancelled or interrupted, and then nothing is known.
    pub fn run(&self) -> Result<Tried, Failure> {
        if self.checks.is_empty() {
            return Ok(Tried::default());
        }
        let likely = || confine::likely_means(self.workspace.root.path(), self.strictness);
        let means = likely();
        let tried = self.run_under(means);
        match likely() {
            found if found != means => self.run_under(found),
            _ => tried,
        }
    }

    fn run_under(&self, means: Means) -> Result<Tried, Failure> {
        let change = Change::new(&self.workspace.root, self.now, self.changes);
        let runs = Runs::new(self, &change, means);
        let Some(installed) = Installed::around(self, &change, &runs.site) else {
            return self.hear(&change, &runs);
        };
        let (edited, tried) = parallel::both(|| installed.finding(), || self.hear(&change, &runs));
        let mut tried = tried?;
        tried.findings.extend(edited.filter(|_| tried.handed_in.iter().any(Option::is_some)));
        Ok(tried)
    }

    fn hear(&self, change: &Change, runs: &Runs) -> Result<Tried, Failure> {
        let (mut tried, signs) = (Tried::default(), signs::read(change));
        let mut fixes = Fixes::new(self.fixes);
        let mut ran_tests = false;
        // Sorted before any check can rewrite a file.
        let sorted =
            self.checks.iter().map(|check| (check, Sorted::new(self, change, &check.argv)));
        for check in sorted.collect::<Vec<_>>() {
            let heard = Hearing::hold(self, change, runs, &signs, check, &mut fixes)?;
            ran_tests |= heard.ran_tests;
            tried.findings.extend(heard.findings);
            tried.record.push(heard.record);
            tried.handed_in.push(heard.handed_in);
            tried.out_of_time |= heard.out_of_time;
        }
        if ran_tests {
            tried.findings.extend(signs.findings());
        }
        tried.findings.extend(fixes.never_seen());
        let mut made = tried.record.iter().flat_map(|check| &check.runs);
        if made.any(|run| run.confinement.by == Means::None) {
            let message = "the checks were not confined, and could have read your key. On Linux, install bubblewrap";
            tried.findings.push(Finding::note("not-confined", None, message));
        }
        Ok(tried)
    }
}
