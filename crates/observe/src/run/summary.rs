//! What is signed of a run: its metrics, its tests and its notes (`spec/procedures/run.md`).

use std::time::Duration;

use receipt_access::{Ending, Root, Walk};
use receipt_base::{RootPath, escape, secrets};
use receipt_record::{Metrics, RunRequest, Scope, Tests};
use receipt_runners::{Kind, Outcome, Progress, Report, shell};

/// A name is signed up to this many characters.
const MAX_NAME: usize = 200;

/// The definition of `passed`. A receipt of version 1 has no `tests`.
pub fn passed(metrics: &Metrics, tests: Option<&Tests>) -> bool {
    metrics.get("exit_code") == Some(0)
        && metrics.get("tests_run") != Some(0)
        && metrics.get("tests_failed").unwrap_or(0) == 0
        && tests.is_none_or(|tests| !tests.unfinished && tests.failed.is_empty())
}

pub(super) fn tests(
    root: &Root,
    request: &RunRequest,
    report: &Report,
    ending: Ending,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Option<Tests> {
    let signed = |text: &str| escape::clip(&secrets::mask(text), MAX_NAME).into_owned();
    let names =
        |outcome| report.named(outcome).take(Tests::MAX_NAMES).map(|it| signed(it.0)).collect();
    let paths = || {
        let scope = Scope { paths: vec![RootPath::root()], gitignore: true, ..Scope::default() };
        let tree = Walk::new(root, &scope).and_then(|walk| walk.run()).unwrap_or_default();
        let top = request.folder.to_path();
        let from_folder = |path: &RootPath| match path.to_path().strip_prefix(&top) {
            _ if request.folder.is_root() => path.as_str().into(),
            Ok(below) => below.to_string_lossy().into_owned(),
            Err(_) => format!("../{}", path.as_str()),
        };
        tree.files().map(from_folder).collect()
    };
    (!report.runners.is_empty()).then(|| Tests {
        runners: report.runners.iter().map(|runner| runner.name().into()).collect(),
        failed: names(Outcome::Failed),
        skipped: names(Outcome::Skipped),
        unfinished: !report.finished() || !matches!(ending, Ending::Exited(_)),
        subset: receipt_runners::subset(&request.argv, report, &paths, variable)
            .map(|it| signed(&it)),
    })
}

pub(super) fn metrics(report: &Report, tests: Option<&Tests>, ending: Ending) -> Metrics {
    let mut figures = Vec::new();
    if let Ending::Exited(code) = ending {
        figures.push(("exit_code", code.unsigned_abs().into()));
    }
    // A runner that broke off ran tests that no summary counts.
    if let Some(counts) = report.counts.filter(|_| report.progress != Progress::BrokenOff) {
        figures.extend([
            ("tests_run", counts.run()),
            ("tests_failed", counts.failed),
            ("tests_skipped", counts.skipped),
        ]);
    }
    let verdict = passed(&figures.iter().copied().collect(), tests);
    figures.into_iter().chain([("passed", verdict.into())]).collect()
}

pub(super) fn notes(
    request: &RunRequest,
    report: &Report,
    tests: Option<&Tests>,
    ending: Ending,
) -> Vec<String> {
    let script = shell::of_argv(&request.argv);
    let timeout = Duration::from_millis(request.timeout_ms.unwrap_or_default());
    let has_failure = report.counts.is_some_and(|counts| counts.failed > 0)
        || tests.is_some_and(|tests| !tests.failed.is_empty());
    let how_it_went = match (ending, report.progress) {
        (Ending::Signalled(signal), _) => Some(format!("ended by signal {signal}")),
        (Ending::TimedOut, _) => Some(format!("timed out after {timeout:?}")),
        (_, Progress::BrokenOff) => {
            Some("the run did not finish: the test runner never summed up".into())
        }
        (Ending::Exited(0), _) if has_failure => {
            Some("the exit code is 0, but tests failed".into())
        }
        (_, Progress::Partial) => Some(
            "the run did not finish: the test runner stopped early, or could not load a file"
                .into(),
        ),
        _ if report.counts.is_some_and(|counts| counts.run() == 0) => Some("no test ran".into()),
        (Ending::Exited(1..), _) if report.counts.is_some() && !has_failure => {
            Some("the report shows no failure, but the exit code is not 0".into())
        }
        _ => None,
    };
    let subset = tests.and_then(|tests| tests.subset.as_ref());
    let only_prints = report.counts.is_some_and(|it| it.run() > 0) && !script.may_run(Kind::Tests);
    [
        how_it_went,
        subset.map(|words| format!("this is only some of the tests, picked by {}", escape::quoted(words))),
        only_prints.then(|| "the command runs no tests: it only shows a report of some".into()),
        script.hides_status().then(|| "exit_code is that of the last command of a pipeline or list, and proves nothing about those before it".into()),
    ]
    .into_iter()
    .flatten()
    .collect()
}
