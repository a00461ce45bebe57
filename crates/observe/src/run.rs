//! Runs a command, and counts the tests that it reports.

use std::{fs, path::PathBuf, time::Duration};

use receipt_access::{DoorError, Ending, Fault, Program, Root, Stream, Tail};
use receipt_base::{Failure, RootPath};
use receipt_record::{Metrics, RunRequest};
use receipt_runners::{BadJunit, Summaries, Tally, hides_status, junit};

pub struct Ran {
    pub metrics: Metrics,
    pub notes: Vec<String>,
    /// The last lines of its output.
    pub tail: String,
}

/// The definition of `passed`, over a run's other metrics.
pub fn passed(metrics: &Metrics) -> bool {
    metrics.get("exit_code") == Some(0)
        && metrics.get("tests_run") != Some(0)
        && metrics.get("tests_failed").unwrap_or(0) == 0
}

pub fn run(root: &Root, request: &RunRequest, echo: &mut dyn FnMut(&[u8])) -> Result<Ran, Failure> {
    if !root.is_folder(&request.folder) {
        return Err(DoorError { path: request.folder.clone(), fault: Fault::Missing }.into());
    }
    let _earlier_report =
        request.junit.as_ref().map(|path| SetAside::new(root, path)).transpose()?;
    let timeout = request.timeout_ms.map(Duration::from_millis);
    let program = Program {
        argv: &request.argv,
        folder: &root.absolute(&request.folder),
        timeout,
        stdin: None,
        env: &[],
    };
    let (mut out, mut err, mut tail) =
        (Summaries::default(), Summaries::default(), Tail::new(4096));
    let ending = program.run(&mut |stream, output| {
        if stream == Stream::Stdout { &mut out } else { &mut err }.feed(output);
        tail.push(output);
        echo(output);
    })?;

    let mut notes = Vec::new();
    let printed = out.merge(err).finish();
    let tally = match &request.junit {
        None => printed,
        Some(path) => Some(reported(root, path, printed.unwrap_or_default(), &mut notes)?),
    };
    let mut figures = Vec::new();
    match ending {
        Ending::Exited(code) => figures.push(("exit_code", code.unsigned_abs().into())),
        Ending::Signalled(signal) => notes.push(format!("ended by signal {signal}")),
        Ending::TimedOut => {
            notes.push(format!("timed out after {:?}", timeout.unwrap_or_default()))
        }
    }
    if let Some(tally) = tally {
        figures.extend([
            ("tests_run", tally.run),
            ("tests_failed", tally.failed),
            ("tests_skipped", tally.skipped),
        ]);
        notes.extend(disagreement(tally, ending).map(String::from));
    }
    if hides_status(&request.argv) {
        notes.push("exit_code is that of the last command of a pipeline or list, and proves nothing about those before it".into());
    }
    let verdict = passed(&figures.iter().copied().collect());
    figures.push(("passed", verdict.into()));
    Ok(Ran { metrics: figures.into_iter().collect(), notes, tail: tail.last_lines(20) })
}

fn disagreement(tally: Tally, ending: Ending) -> Option<&'static str> {
    match ending {
        _ if tally.run == 0 => Some("no test ran"),
        Ending::Exited(0) if tally.failed > 0 => Some("the exit code is 0, but tests failed"),
        Ending::Exited(1..) if tally.failed == 0 => {
            Some("the report shows no failure, but the exit code is not 0")
        }
        _ => None,
    }
}

/// The figures of the report at `path`, unless it hides failures that the run `printed`.
fn reported(
    root: &Root,
    path: &RootPath,
    printed: Tally,
    notes: &mut Vec<String>,
) -> Result<Tally, BadJunit> {
    let (tally, note) = match read_report(root, path) {
        // The report may be of only one of the suites that ran.
        Ok(Ok(report)) if report.failed == 0 && printed.failed > 0 => (
            Tally { run: report.run.max(printed.run), failed: printed.failed, ..report },
            format!("the output reports failed tests, though {path} shows none"),
        ),
        Ok(Ok(report)) => return Ok(report),
        // Its tests may all have passed, so `passed=0` would be as unfounded as 1.
        Ok(Err(error @ BadJunit::TooLarge)) => return Err(error),
        Ok(Err(error)) => (Tally::default(), format!("{path} is no JUnit report: {error}")),
        Err(DoorError { fault: Fault::Missing, .. }) => {
            (Tally::default(), format!("this run did not write {path}"))
        }
        Err(error) => (Tally::default(), error.to_string()),
    };
    notes.push(note);
    Ok(tally)
}

fn read_report(root: &Root, path: &RootPath) -> Result<Result<Tally, BadJunit>, DoorError> {
    root.read(path, |bytes| Ok(junit(bytes))).map(|read| read.made)
}

/// An earlier run's report, kept out of the way. Neither a new mtime nor the same bytes could tell
/// a report that this run wrote from one that it found.
struct SetAside(Option<(PathBuf, PathBuf)>);

impl SetAside {
    fn new(root: &Root, path: &RootPath) -> Result<Self, DoorError> {
        if !matches!(read_report(root, path), Ok(Ok(_))) {
            return Ok(Self(None));
        }
        let place = root.absolute(path);
        let aside = place.with_added_extension(format!("before-{}", std::process::id()));
        fs::rename(&place, &aside)
            .map_err(|error| DoorError { path: path.clone(), fault: Fault::Unreadable(error) })?;
        Ok(Self(Some((place, aside))))
    }
}

impl Drop for SetAside {
    fn drop(&mut self) {
        if let Some((place, aside)) = &self.0 {
            let _ = if place.exists() { fs::remove_file(aside) } else { fs::rename(aside, place) };
        }
    }
}
