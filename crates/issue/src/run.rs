//! `run`: how a command ended, bound to the tree as it left it.

use std::{path::PathBuf, time::Duration};

use receipt_access::{DoorError, Fault, Manifest, Walk, Workspace};
use receipt_base::{Exit, Failure};
use receipt_procedures::RUN;
use receipt_record::{Metrics, Reading, Request, RunRequest};
use serde::Serialize;

use crate::Evidence;

pub struct Run {
    pub argv: Vec<String>,
    pub inputs: Vec<PathBuf>,
    pub junit: Option<PathBuf>,
    pub timeout: Option<Duration>,
}

#[derive(Serialize)]
pub struct Ran {
    pub metrics: Metrics,
    pub notes: Vec<String>,
    /// The last lines of the output. They are not signed.
    pub output: String,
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
    request.except = workspace.own_files_within(&request.scope().paths);

    // The report is what the run made, not what it tested, and running it again rewrites it.
    request.except.extend(request.junit.clone());

    let ran = receipt_observe::run(root, &request, echo)?;
    if let Some(input) = request.inputs.iter().find(|input| !root.absolute(input).exists()) {
        return Err(DoorError { path: input.clone(), fault: Fault::Missing }.into());
    }
    let manifest = Manifest::of(root, &Walk::new(root, &request.scope())?.run()?)?;
    let result = Reading {
        path: ".".into(),
        metrics: ran.metrics.clone(),
        notes: ran.notes.clone(),
        ..Reading::default()
    };
    let report = Ran { metrics: ran.metrics, notes: ran.notes, output: ran.tail };
    Ok(Evidence::of_tree(Request::Run(request), &RUN, &manifest, result, report))
}
