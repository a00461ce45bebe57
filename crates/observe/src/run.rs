//! Runs a command, and counts the tests that it reports.

use std::{fs, path::PathBuf, time::Duration};

use receipt_access::{DoorError, Ending, Fault, Program, Root, Stream, Tail};
use receipt_procedures::{Summaries, Tally, junit};
use receipt_record::{Failure, Metrics, RootPath, RunRequest};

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

/// Whether the command is a shell script with a pipe, whose status is that of its last stage alone.
pub fn hides_status(argv: &[String]) -> bool {
    let is_shell = |word: &String| {
        matches!(word.rsplit('/').next(), Some("sh" | "bash" | "dash" | "zsh" | "ksh"))
    };
    let arguments: Vec<&String> = argv.iter().skip_while(|word| !is_shell(word)).collect();
    arguments.iter().any(|word| word.replace("||", "").contains('|'))
        && !arguments.iter().any(|word| word.contains("pipefail"))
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
    let tally = match request.junit.as_ref().map(|path| read_report(root, path)) {
        None => out.merge(err).finish(),
        Some(Ok(tally)) => Some(tally),
        Some(Err(why)) => {
            notes.push(why);
            Some(Tally::default())
        }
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
        notes.push("exit_code is that of a pipeline's last stage, and proves nothing about the stages before it".into());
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

fn read_report(root: &Root, path: &RootPath) -> Result<Tally, String> {
    match root.read(path, |bytes| Ok(junit(bytes))) {
        Ok(read) => read.made.map_err(|error| format!("{path} is no JUnit report: {error}")),
        Err(DoorError { fault: Fault::Missing, .. }) => {
            Err(format!("this run did not write {path}"))
        }
        Err(error) => Err(error.to_string()),
    }
}

/// An earlier run's report, kept out of the way. Neither a new mtime nor the same bytes could tell
/// a report that this run wrote from one that it found.
struct SetAside(Option<(PathBuf, PathBuf)>);

impl SetAside {
    fn new(root: &Root, path: &RootPath) -> Result<Self, DoorError> {
        if read_report(root, path).is_err() {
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
