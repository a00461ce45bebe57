//! Runs a command, and reports on the tests that it ran.

mod reports;
mod shown;
mod summary;

use std::{
    collections::HashMap,
    env, fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use receipt_access::{
    DoorError, Ending, Fault, Program, ProgramError, Root, Stream, confine::Confinement,
};
use receipt_base::{Failure, RootPath, input};
use receipt_record::{Metrics, RunRequest, Tests};
use receipt_runners::{Report, Setup, Surroundings};
use tempfile::TempDir;

use reports::{Asked, Watched};
use shown::Shown;
pub use summary::passed;

/// A recipe or a setting is no larger than this.
const MAX_SETTING: u64 = 1 << 20;

/// How a caller wants the command started, beyond what is signed.
#[derive(Clone, Copy, Default)]
pub struct Launch<'a> {
    /// Added to the environment.
    pub env: &'a [(&'a str, String)],
    pub confinement: Option<&'a Confinement>,
    /// A folder that the program can write, for its reporters' files. By default, the system's.
    pub temporary: Option<&'a Path>,
    /// Where the program sees the root, if it is mounted somewhere else.
    pub seen_at: Option<&'a Path>,
    /// Has the runner go on after a failure, so that an old one hides no new one.
    pub exhaustive: bool,
}

pub struct Ran {
    pub metrics: Metrics,
    pub notes: Vec<String>,
    /// The last lines of its output, without colour.
    pub tail: String,
    pub ending: Ending,
    pub report: Report,
    /// What is signed of the report, if a test runner was seen.
    pub tests: Option<Tests>,
    /// The JUnit reports that were asked for, and that it wrote.
    pub junit_files: Vec<RootPath>,
}

pub fn run(root: &Root, request: &RunRequest, echo: &mut dyn FnMut(&[u8])) -> Result<Ran, Failure> {
    run_with(root, request, &Launch::default(), echo)
}

pub fn run_with(
    root: &Root,
    request: &RunRequest,
    launch: &Launch,
    echo: &mut dyn FnMut(&[u8]),
) -> Result<Ran, Failure> {
    if !root.is_folder(&request.folder) {
        return Err(DoorError { path: request.folder.clone(), fault: Fault::Missing }.into());
    }
    receipt_base::secrets::learn_from(&request.argv);
    let folder = root.absolute(&request.folder);
    let variable = |name: &str| {
        let given = launch.env.iter().rfind(|(given, _)| *given == name);
        given.map(|(_, value)| value.clone()).or_else(|| env::var(name).ok())
    };
    let (setup, _reporter_files) = prepare(request, launch, &folder, &variable);
    let asked = request.junit.as_ref().map(|path| Asked::new(root, path)).transpose()?;
    let watched: Vec<_> = setup.side_reports.iter().map(|it| Watched::new(&folder, it)).collect();

    let mut env: HashMap<_, _> = launch.env.iter().cloned().collect();
    env.extend(setup.env.iter().map(|(name, value)| (*name, value.clone())));
    let env: Vec<_> = env.into_iter().collect();
    let timeout = request.timeout_ms.map(Duration::from_millis);
    let program = Program { argv: &setup.argv, folder: &folder, timeout, stdin: None, env: &env };
    let (mut reader, mut shown) = (setup.reader(), Shown::new(&setup, echo));
    let ending: Result<_, ProgramError> =
        program.run_confined(launch.confinement, &mut |stream, output| {
            let stream = usize::from(stream == Stream::Stderr);
            reader.feed(stream, output);
            shown.feed(stream, output);
        });
    let (ending, tail) = (ending?, shown.finish());

    let (mut report, mut notes, mut junit_files) = (reader.finish(), Vec::new(), Vec::new());
    match asked {
        Some(asked) => junit_files = asked.read_into(&mut report, &mut notes)?,
        None => watched.iter().for_each(|watched| watched.read_into(&mut report)),
    }
    report.hold_against(&request.argv, ending == Ending::Exited(0));
    for top in [root.path()].into_iter().chain(launch.seen_at) {
        report.leave_out_folder(
            &top.join(request.folder.to_path()).components().collect::<PathBuf>().to_string_lossy(),
        );
    }
    let tests = summary::tests(root, request, &report, ending, &variable);
    let metrics = summary::metrics(&report, tests.as_ref(), ending);
    notes.extend(summary::notes(request, &report, tests.as_ref(), ending));
    Ok(Ran { metrics, notes, tail, ending, report, tests, junit_files })
}

/// With nowhere to put a reporter's files, the command runs as it was typed.
fn prepare(
    request: &RunRequest,
    launch: &Launch,
    folder: &Path,
    variable: &dyn Fn(&str) -> Option<String>,
) -> (Setup, Option<TempDir>) {
    let read = |path: &str| {
        let path = folder.join(path);
        fs::metadata(&path).ok().filter(|it| it.is_file() && it.len() <= MAX_SETTING)?;
        Some(input::text(&fs::read(path).ok()?).into_owned())
    };
    let attempt = || -> io::Result<_> {
        let within = launch.temporary.or(launch.confinement.and_then(Confinement::temporary));
        let within = within.map_or_else(env::temp_dir, Path::to_owned).canonicalize()?;
        let temporary = tempfile::Builder::new().prefix("receipt-run-").tempdir_in(within)?;
        let around = Surroundings {
            variable,
            read: &read,
            temporary: temporary.path().to_str().ok_or(io::ErrorKind::InvalidFilename)?,
            exhaustive: launch.exhaustive,
            has_junit: request.junit.is_some(),
        };
        let setup = receipt_runners::prepare(&request.argv, &around);
        setup.files.iter().try_for_each(|(path, text)| fs::write(path, text))?;
        // A signal that ends this process would leave the folder behind, so it is kept only if needed.
        let is_needed = !setup.files.is_empty() || !setup.side_reports.is_empty();
        Ok((setup, is_needed.then_some(temporary)))
    };
    attempt().unwrap_or_else(|_| (Setup::as_typed(&request.argv), None))
}
