//! `run`: how a command ended, bound to the files that it ran on.

mod binding;

use std::{path::PathBuf, time::Duration};

use receipt_access::Workspace;
use receipt_base::{Exit, Failure, escape};
use receipt_procedures::RUN;
use receipt_record::{Metrics, Reading, Request, RunRequest, Tests};
use receipt_runners::{Kind, Outcome, command, shell};
use serde::Serialize;

use crate::Evidence;
use binding::Before;

/// The most failures that are shown with an excerpt.
const MAX_FAILURES: usize = 20;

pub struct Run {
    pub argv: Vec<String>,
    pub inputs: Vec<PathBuf>,
    pub junit: Option<PathBuf>,
    pub timeout: Option<Duration>,
}

#[derive(Serialize)]
pub struct Ran {
    pub metrics: Metrics,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Tests>,
    /// The first failed tests. Their excerpts are not signed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failed>,
    pub notes: Vec<String>,
    /// The last lines of the output. They are not signed.
    pub output: String,
}

#[derive(Serialize)]
pub struct Failed {
    pub test: String,
    pub excerpt: String,
}

impl Ran {
    pub fn exit(&self) -> Exit {
        if self.metrics.get("passed") == Some(1) { Exit::Confirmed } else { Exit::Refuted }
    }
}

pub fn run(
    workspace: &Workspace,
    ask: &Run,
    echo: &mut dyn FnMut(&[u8]),
) -> Result<Evidence<Ran>, Failure> {
    let root = &workspace.root;
    let mut request = RunRequest {
        argv: ask.argv.clone(),
        folder: root.current(),
        inputs: root.locate_all(&ask.inputs)?,
        except: Vec::new(),
        junit: ask.junit.as_deref().map(|path| root.locate(path)).transpose()?,
        timeout_ms: ask
            .timeout
            .map(|timeout| u32::try_from(timeout.as_millis()).unwrap_or(u32::MAX).into()),
    };
    let script = shell::of_argv(&request.argv);
    let before = Before::take(workspace, &request, script.may_run(Kind::Tests))?;

    let mut ran = receipt_observe::run(root, &request, echo)?;
    let is_of_tests =
        script.may_run(Kind::Tests) && ran.tests.is_some() || command::may_be_tests(&request.argv);
    let (manifest, edited) = before.bind(&mut request, &ran.junit_files, is_of_tests)?;
    if !edited.is_empty() {
        let edited = escape::list(edited);
        ran.notes.push(format!(
            "{edited} changed during the run, so this receipt is stale: run it again"
        ));
    }

    let result = Reading {
        path: ".".into(),
        metrics: ran.metrics.clone(),
        tests: ran.tests.clone(),
        notes: ran.notes.clone(),
        ..Reading::default()
    };
    let failures = ran
        .report
        .named(Outcome::Failed)
        .take(MAX_FAILURES)
        .map(|(name, test)| Failed { test: name.into(), excerpt: test.excerpt.clone() });
    let failures = failures.collect();
    let report = Ran {
        metrics: ran.metrics,
        tests: ran.tests,
        failures,
        notes: ran.notes,
        output: ran.tail,
    };
    Ok(Evidence::of_tree(Request::Run(request), &RUN, &manifest, result, report))
}
