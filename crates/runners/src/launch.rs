//! Starts a command so that its runner names every test and replays none, and judges what it reported.

use std::borrow::Cow;

use crate::{
    call::Call,
    kind::Kind,
    known::{self, Known, RUNNERS},
    output::{Reader, plain, unprefixed},
    purpose::{Certainty, purpose},
    report::{Outcome, Progress, Report, Runner},
    setup::{Preparing, Setup, Surroundings},
    shell::{self, Command, Script},
};

/// What keeps a task runner from showing an earlier result in place of running the task.
const NO_REPLAY: [(&str, &str); 4] = [
    ("TURBO_FORCE", "true"),
    ("NX_SKIP_NX_CACHE", "true"),
    ("NX_DAEMON", "false"),
    ("WIREIT_CACHE", "none"),
];

pub fn prepare(argv: &[String], around: &Surroundings) -> Setup {
    let script = shell::of_argv(argv);
    let has_task = script.commands.iter().any(|it| purpose(it).certainty == Certainty::Task);
    let mut setup = Setup::as_typed(argv);
    if has_task {
        setup.env.extend(NO_REPLAY.map(|(name, value)| (name, value.into())));
        // By default nx shows nothing of a task that succeeds.
        let style = "NX_DEFAULT_OUTPUT_STYLE";
        setup.env.insert(style, (around.variable)(style).unwrap_or_else(|| "stream".into()));
    }
    for known in RUNNERS {
        let mut calls = script.commands.iter().filter_map(|command| known.call(command));
        let call = calls.find(|call| !call.is_idle());
        if call.is_none() && !has_task {
            continue;
        }
        let start = sole_command(argv, &script).map(|(start, _)| start);
        let arguments_at = start.zip(call.as_ref()).map(|(start, call)| start + call.head.len());
        let mut preparing = Preparing { around, setup, runner: known.runner, arguments_at };
        (known.prepare)(&mut preparing, call.as_ref());
        setup = preparing.setup;
    }
    setup
}

/// The command, and where its words start in `argv`, if no shell stands between.
fn sole_command<'a>(argv: &[String], script: &'a Script) -> Option<(usize, &'a Command)> {
    let [command] = &script.commands[..] else { return None };
    let start = command.wrappers.len() + command.env.len();
    (argv.get(start..) == Some(&command.words)).then_some((start, command))
}

/// The command that runs these tests again, and as few others as its runner allows.
///
/// `None` where there is no such command, as behind `make`. A runner may refuse a test that is not there.
pub fn again(argv: &[String], tests: &[&str]) -> Option<Vec<String>> {
    /// Well below what any system allows for a command line.
    const MAX_BYTES: usize = 32 << 10;
    let script = shell::of_argv(argv);
    let (start, command) = sole_command(argv, &script)?;
    let (known, call) = known::recognise(command)?;
    let is_plain = |test: &&str| !test.starts_with('-') && !test.contains(['\0', '…']);
    let bytes: usize = tests.iter().map(|test| test.len()).sum();
    let words = (known.again)(&call, tests)
        .filter(|_| (1..MAX_BYTES).contains(&bytes) && tests.iter().all(is_plain))?;
    Some([&argv[..start], &words].concat())
}

impl Setup {
    pub fn as_typed(argv: &[String]) -> Self {
        Self { argv: argv.to_vec(), ..Self::default() }
    }

    pub fn reader(&self) -> Reader {
        Reader::new(self.go_is_verbose)
    }

    /// Whether [`Setup::is_chatter`] holds of any line.
    pub fn has_chatter(&self) -> bool {
        !self.made_verbose.is_empty()
    }

    /// Whether the line only names a pass that the command did not ask to see.
    pub fn is_chatter(&self, line: &str) -> bool {
        let mut verbose = RUNNERS.iter().filter(|known| self.made_verbose.contains(&known.runner));
        let line: Cow<_> = if line.contains('\x1b') { plain(line).into() } else { line.into() };
        let line = unprefixed(line.trim_end());
        verbose.any(|known| (known.is_chatter)(line))
    }
}

impl Report {
    /// Takes in the JUnit reports that a runner wrote beside its output.
    pub fn add_side_reports(&mut self, runner: Runner, side: Self) {
        let hides_failure = self.succeeded() == Some(false) && side.succeeded() != Some(false);
        if self.runners.iter().all(|seen| *seen == runner) && !hides_failure && self.finished() {
            (self.counts, self.tests) = (side.counts, side.tests);
            self.saw(runner);
        } else {
            // Where the output is of several runners, this one's figures may be missing from it.
            self.counts = match self.runners.contains(&runner) {
                true => self.counts,
                false => self.counts.zip(side.counts).map(|(own, side)| own + side),
            };
            let has_failures = self.named(Outcome::Failed).next().is_some();
            let tests = side
                .tests
                .into_iter()
                .filter(|(_, it)| it.outcome != Outcome::Failed || !has_failures);
            self.supplement(Self {
                runners: vec![runner],
                tests: tests.collect(),
                ..Self::default()
            });
        }
    }

    pub fn broke_off(&mut self, runner: Runner) {
        self.saw(runner);
        self.progress = Progress::BrokenOff;
    }

    /// Holds what the output said against the command that printed it.
    pub fn hold_against(&mut self, argv: &[String], has_succeeded: bool) {
        let script = shell::of_argv(argv);
        let calls: Vec<_> =
            script.commands.iter().filter_map(|it| Some((it, known::recognise(it)?))).collect();
        let is_meant = script.commands.iter().map(purpose).any(|it| it.kinds == [Kind::Tests]);
        let is_by_builder = matches!(self.runners[..], [Runner("maven" | "gradle")]);
        let is_empty =
            self.tests.is_empty() && self.counts.is_none_or(|it| it.run() + it.skipped == 0);
        // A line that `grep` shows starts no run, and a build need not have any tests.
        if !script.may_run(Kind::Tests) && self.counts.is_none()
            || !is_meant && is_by_builder && is_empty && self.finished()
        {
            *self = Self::default();
        }
        for (command, (known, call)) in calls.iter().filter(|(_, (_, call))| !call.is_idle()) {
            self.hold_against_call(command, known, call, has_succeeded);
        }
    }

    fn hold_against_call(
        &mut self,
        command: &Command,
        known: &Known,
        call: &Call,
        has_succeeded: bool,
    ) {
        let is_heard = !command.redirected && !command.piped && !command.hidden;
        if self.runners.is_empty() && (!has_succeeded || is_heard && known.always_speaks) {
            self.broke_off(known.runner);
        }
        if call.bails() && self.counts.is_some_and(|counts| counts.failed > 0) {
            self.progress = self.progress.max(Progress::Partial);
        }
    }

    /// Takes a folder out of the names and excerpts, so that a copy's tests are named as the original's.
    pub fn leave_out_folder(&mut self, folder: &str) {
        let folder = format!("{}/", folder.trim_end_matches('/'));
        if folder.len() > 1 {
            for (name, mut test) in std::mem::take(&mut self.tests) {
                test.excerpt = test.excerpt.replace(&folder, "");
                self.insert(name.replace(&folder, ""), test);
            }
        }
    }
}
