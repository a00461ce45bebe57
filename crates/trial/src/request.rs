//! What a caller asks of a trial, and what it is told along the way.

use std::{fmt, time::Instant};

use receipt_access::{Manifest, Workspace, confine::Strictness};
use receipt_base::{RootPath, Time, escape};
use receipt_record::{Check, Run};

use crate::change::Changed;

pub struct Trial<'a> {
    pub workspace: &'a Workspace,
    pub checks: &'a [Check],
    /// The tree as it was handed in, before any check ran. All else in the root is git-ignored.
    pub now: &'a Manifest,
    /// Every path that differs from the base.
    pub changes: &'a [Changed],
    /// What to call the base, as in "it failed at main".
    pub base: &'a str,
    /// The changed paths that are the worker's to change. Run B keeps the tests among them.
    pub workers: &'a [RootPath],
    /// The changed paths that run B puts back, whatever they are.
    pub frozen: &'a [RootPath],
    /// The changed paths whose edits git will not commit. A pass that needs them is undecided.
    pub overlooked: &'a [RootPath],
    /// Tests that must pass. With any, other old failures are notes.
    pub fixes: &'a [String],
    /// Also make run D.
    pub prove: bool,
    pub old_failures_are_notes: bool,
    /// A pass that needs a git-ignored file made since then is undecided.
    pub dispatched_at: Option<Time>,
    pub reply: Option<&'a str>,
    pub strictness: Strictness,
    /// For the whole trial.
    pub deadline: Option<Instant>,
    pub progress: &'a dyn Fn(&Step),
}

/// A run that is about to start.
pub struct Step<'a> {
    pub run: Run,
    pub argv: &'a [String],
    pub again: bool,
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.run {
            Run::A => "the work as handed in",
            Run::B => "the old tests on the new code",
            Run::C => "the old tests on the old code",
            Run::D => "the new tests on the old code",
        };
        let (command, again) = (escape::command(self.argv), if self.again { " again" } else { "" });
        write!(f, "run {} of `{}`{again}: {what}", self.run, escape::line(&command))
    }
}
