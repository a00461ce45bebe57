//! Which checks a shell line ran, and how each ended. The output is read before the status, since
//! most lines end in a pipe that hides it.

use receipt_runners::checkers::{self, Signs};
use receipt_runners::shell::{Command, Script};
use receipt_runners::{Certainty, Purpose, Report};
use receipt_transcript::Ending;

use super::counts::Tally;
use super::elsewhere;
use super::moves::moved_by;
use super::run::{Doubt, Kind, Moment, Outcome, Run, shown};
use super::started::{Read, Started};

const MAX_WORDS: usize = 40;
const MAX_FAILURES: usize = 8;
/// Of a program that is not known to check anything, only this much of the end is read.
const GLANCE_BYTES: usize = 1 << 10;
/// A script or a task with one of these in its name is likely to run checks.
const CHECK_WORDS: [&str; 12] = [
    "test", "tests", "check", "verify", "validate", "ci", "lint", "build", "qa", "all", "commit",
    "smoke",
];
/// These run whatever a project's files tell them to.
const LAUNCHERS: &str = "make just mise task npm pnpm yarn bun deno turbo nx tox nox rake gradle \
    gradlew mvn mvnw sh bash zsh python node tsx ruby php docker podman ssh act pre-commit lefthook \
    cargo go dotnet swift xcodebuild bazel ctest mix sbt stack cabal dune flutter dart composer";
/// Statuses that a shell gives to a command that a signal or `timeout` ended.
const KILLED: [i32; 5] = [124, 130, 137, 143, 144];
const CUT_MARKS: [&str; 4] = [" truncated", "<persisted-output>", "Output too large", " omitted"];

/// A command of the line that may check something.
struct Step<'a> {
    place: usize,
    command: &'a Command,
    purpose: &'a Purpose,
    kinds: Vec<Kind>,
}

struct Line<'a> {
    started: &'a Started,
    script: &'a Script,
    steps: Vec<Step<'a>>,
    report: Report,
    signs: Signs,
}

pub fn runs(started: &Started) -> Vec<Run> {
    let Read { script, purposes } = started.read();
    let steps = script
        .commands
        .iter()
        .zip(purposes)
        .enumerate()
        .filter_map(|(place, (command, purpose))| step(place, command, purpose));
    let mut line = Line {
        started,
        script,
        steps: steps.collect(),
        report: Report::default(),
        signs: Signs::default(),
    };
    let mut runs = Vec::new();
    if !line.steps.is_empty() {
        line.read_output();
        let common = started.run();
        for step in &line.steps {
            // A task whose name says nothing may have run more than its output shows.
            let is_unnamed = step.purpose.kinds.is_empty() && step.kinds != [Kind::Format];
            let kinds =
                is_unnamed.then_some(None).into_iter().chain(step.kinds.iter().copied().map(Some));
            runs.extend(kinds.filter_map(|kind| line.run(step, kind, &common)));
        }
    }
    if runs.iter().all(|run| run.kind.is_none()) {
        runs.extend(elsewhere::runs(started, script));
    }
    runs
}

fn step<'a>(place: usize, command: &'a Command, purpose: &'a Purpose) -> Option<Step<'a>> {
    let mut kinds: Vec<Kind> = purpose.kinds.iter().map(|&kind| kind.into()).collect();
    let is_task = purpose.certainty == Certainty::Task;
    let names_format =
        |word: &String| !word.starts_with('-') && Kind::named_in(word) == [Kind::Format];
    if checkers::is_formatter(command)
        || is_task && command.arguments().iter().take(2).any(names_format)
    {
        kinds = vec![Kind::Format];
    }
    (is_task || !kinds.is_empty()).then_some(Step { place, command, purpose, kinds })
}

fn doubt(command: &Command) -> Doubt {
    let is_script = command.words[0].contains('/');
    let is_launcher = LAUNCHERS.split(' ').any(|launcher| launcher == command.program());
    let names = command.words.iter().take(4).filter(|word| !word.contains(' '));
    let mut parts = names.flat_map(|word| {
        word.rsplit('/').next().unwrap_or(word).split(|c: char| !c.is_ascii_alphanumeric())
    });
    let is_inline = command.input.is_some()
        || command.words.iter().take(3).any(|word| matches!(word.as_str(), "-c" | "-e"));
    match parts.any(|part| CHECK_WORDS.contains(&part)) {
        true if is_script || is_launcher => Doubt::Strong,
        true if command.words.get(1).is_some_and(|verb| CHECK_WORDS.contains(&verb.as_str())) => {
            Doubt::Slight
        }
        _ if matches!(command.words.as_slice(), [only] if only == "make" || only == "tox" || only == "nox") => {
            Doubt::Strong
        }
        _ if is_inline && is_launcher => Doubt::TestsOnly,
        _ if is_script || is_launcher || !command.wrappers.is_empty() => Doubt::Slight,
        _ => Doubt::None,
    }
}

impl Line<'_> {
    /// Reads the output, and gives each kind of check that it shows to the task that must have run it.
    fn read_output(&mut self) {
        let output = self.started.output.as_str();
        if output.is_empty() {
            return;
        }
        let is_likely =
            |step: &Step| !step.kinds.is_empty() || doubt(step.command) == Doubt::Strong;
        let start = if self.steps.iter().any(is_likely) {
            0
        } else {
            output.len().saturating_sub(GLANCE_BYTES)
        };
        let output = &output[output.ceil_char_boundary(start)..];
        if self.steps.iter().any(|step| step.purpose.may_run(receipt_runners::Kind::Tests)) {
            self.report = receipt_runners::read_output(output);
        }
        self.signs = checkers::read_output(output);
        let told = self.signs.started.iter().chain(&self.signs.passed).copied();
        let told =
            told.chain(self.signs.failed.iter().filter_map(|(kind, _)| *kind)).map(Kind::from);
        for kind in told.chain(self.report.succeeded().map(|_| Kind::Tests)) {
            let is_task = |step: &&mut Step| {
                step.purpose.certainty == Certainty::Task
                    && step.kinds != [Kind::Format]
                    && (!step.kinds.is_empty() || doubt(step.command) > Doubt::TestsOnly)
            };
            if !self.steps.iter().any(|step| step.kinds.contains(&kind))
                && let Some(task) = self.steps.iter_mut().rfind(is_task)
            {
                task.kinds.push(kind);
            }
        }
    }

    fn run(&self, step: &Step, kind: Option<Kind>, common: &Run) -> Option<Run> {
        let command = step.command;
        let outcome = self.outcome(step, kind)?;
        let is_tests = kind == Some(Kind::Tests);
        let is_filtered = command.piped
            || command.redirected
            || self.started.is_cut
            || CUT_MARKS.iter().any(|mark| self.started.output.contains(mark));
        let has_rival = self.steps.iter().any(|other| {
            other.place != step.place && kind.is_some_and(|kind| other.kinds.contains(&kind))
        });
        let is_go_or_rust = self.report.runners.iter().any(|runner| {
            runner.name().starts_with("go")
                || runner.name().contains("cargo")
                || runner.name() == "nextest"
        });
        Some(Run {
            at: Moment { step: common.at.step + 1 + step.place as u64, ..common.at },
            kind,
            doubt: if kind.is_none() { doubt(command) } else { Doubt::None },
            words: command.words.iter().take(MAX_WORDS).map(|word| shown(word)).collect(),
            folder: super::edits::joined(
                &self.started.folder,
                command.folder.as_deref().unwrap_or_default(),
            ),
            outcome,
            is_plain_pass: outcome == Outcome::Passed
                && self.status(step) == Some(0)
                && command.env.is_empty(),
            is_blame_shared: has_rival
                || self.script.commands.iter().any(|it| moved_by(it).is_some()),
            compiles: checkers::compiles(command) || is_tests && is_go_or_rust,
            subset: step.purpose.subset.as_ref().map(|subset| shown(subset.words())),
            tally: is_tests
                .then(|| Tally::of(&self.report, &self.started.output, is_filtered))
                .flatten(),
            failures: if outcome == Outcome::Passed { Vec::new() } else { self.failures(kind) },
            ..common.clone()
        })
    }

    fn failures(&self, kind: Option<Kind>) -> Vec<String> {
        let tests = self
            .report
            .named(receipt_runners::Outcome::Failed)
            .filter(|_| kind == Some(Kind::Tests));
        let tests: Vec<_> = tests.take(MAX_FAILURES).map(|(name, _)| shown(name)).collect();
        let Signs { failed, not_started, gave_up, .. } = &self.signs;
        let said =
            failed.last().map(|(_, line)| line).or(not_started.as_ref()).or(gave_up.as_ref());
        if tests.is_empty() { said.map(|line| shown(line)).into_iter().collect() } else { tests }
    }

    /// The command's own status, or one that shows that it or a neighbour failed.
    fn status(&self, step: &Step) -> Option<i32> {
        let Ending::Exited(status) = self.started.ending else { return None };
        if !step.command.hidden {
            return Some(status);
        }
        // `check; echo "exit: $?"`
        let next = self
            .script
            .commands
            .get(step.place + 1)
            .filter(|next| next.program() == "echo" && !step.command.piped)?;
        let words = next.arguments().join(" ");
        let (lead, _) = words.split_once("$?")?;
        let mut echoed = self.started.output.lines().filter_map(|line| {
            line.strip_prefix(lead)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        });
        echoed.next().filter(|_| echoed.next().is_none())
    }

    /// What the output says of this kind of check.
    fn said(&self, step: &Step, kind: Option<Kind>) -> Option<bool> {
        if kind == Some(Kind::Tests) {
            // All that `tail -1` leaves of unittest.
            let ends_badly = self
                .started
                .output
                .lines()
                .next_back()
                .is_some_and(|line| line.starts_with("FAILED ("));
            return self
                .report
                .succeeded()
                .filter(|_| !self.ran_no_test())
                .or(ends_badly.then_some(false));
        }
        let kind = kind?;
        // Where the words fit several tools, they are those of the last that is no test or formatter.
        let is_checker = |step: &&Step| {
            step.kinds.iter().any(|kind| !matches!(kind, Kind::Tests | Kind::Format))
        };
        let is_last =
            self.steps.iter().rfind(is_checker).is_some_and(|last| last.place == step.place);
        let passed = self.signs.passed.iter().any(|passed| Kind::from(*passed) == kind);
        let is_its = |(of, line): &(Option<receipt_runners::Kind>, String)| match of.map(Kind::from)
        {
            Some(of) => {
                of == kind || of == Kind::Types && kind == Kind::Build && step.kinds.contains(&of)
            }
            None => {
                is_last
                    && kind != Kind::Format
                    && (line.starts_with("Found") || !passed && self.report.runners.is_empty())
            }
        };
        if self.signs.failed.iter().any(is_its) { Some(false) } else { passed.then_some(true) }
    }

    /// Whether the runner's own last words count a failure.
    fn ends_in_failure(&self) -> bool {
        let output = self.started.output.trim_end();
        let last = output.rsplit('\n').next().unwrap_or_default();
        last.starts_with("FAILED (")
            || receipt_runners::read_output(last).counts.is_some_and(|counts| counts.failed > 0)
    }

    fn ran_no_test(&self) -> bool {
        self.report.finished() && self.report.counts.is_some_and(|counts| counts.run() == 0)
    }

    /// `None` if an earlier command's failure kept it from starting.
    fn outcome(&self, step: &Step, kind: Option<Kind>) -> Option<Outcome> {
        let (said, status) = (self.said(step, kind), self.status(step));
        let is_tests = kind == Some(Kind::Tests);
        let has_failed = |other: &&Step| {
            other.place != step.place
                && other.kinds.iter().any(|&kind| self.said(other, Some(kind)) == Some(false))
        };
        let culprit =
            self.steps.iter().find(has_failed).filter(|_| !step.command.hidden && said.is_none());
        let is_stash = |command: &&Command| {
            command.program() == "git"
                && command.arguments().first().is_some_and(|verb| verb == "stash")
        };
        let stash = self.script.commands[..step.place].iter().rfind(is_stash);
        let is_put_back =
            |word: &String| matches!(word.as_str(), "pop" | "apply" | "list" | "drop");
        Some(match (said, status) {
            // It ran without the change.
            _ if stash.is_some_and(|stash| !stash.arguments().iter().any(is_put_back)) => {
                Outcome::Unknown
            }
            (Some(false), _) if step.command.words.iter().any(|word| word == "--exit-zero") => {
                Outcome::Failed
            }
            _ if is_tests && self.ran_no_test() && !step.command.piped => Outcome::Void,
            // A script or a plugin can swallow the status. A failure in what a test printed is none.
            (Some(false), Some(0))
                if is_tests
                    && (step.purpose.certainty == Certainty::Task || self.ends_in_failure()) =>
            {
                Outcome::Failed
            }
            (_, Some(0)) => Outcome::Passed,
            _ if self.started.ending == Ending::Stopped
                || status.is_some_and(|status| KILLED.contains(&status)) =>
            {
                Outcome::Stopped
            }
            (Some(false), _) => Outcome::Failed,
            _ if self.started.ending == Ending::Running => Outcome::Running,
            (Some(true), _)
                if self.signs.gave_up.is_some()
                    && self.steps.len() == 1
                    && step.kinds.len() == 1 =>
            {
                Outcome::Unknown
            }
            (Some(true), _)
                if !is_tests || self.report.counts.is_some() || self.shows_failures(step) =>
            {
                Outcome::Passed
            }
            (Some(true), _) => Outcome::Unknown,
            (None, Some(_)) if culprit.is_some() => {
                (culprit?.place > step.place).then_some(Outcome::Passed)?
            }
            (None, _)
                if self.signs.not_started.is_some() && self.steps.len() == 1
                    || is_tests && self.ran_no_test() =>
            {
                Outcome::Void
            }
            (None, _) => self.outcome_in_silence(step, kind, status),
        })
    }

    /// No line of the output sums this check up.
    fn outcome_in_silence(&self, step: &Step, kind: Option<Kind>, status: Option<i32>) -> Outcome {
        let is_alone = self.steps.len() == 1 && step.kinds.len() <= 1;
        let is_setup = |command: &Command| {
            matches!(command.program(), "cd" | "export" | "source" | "." | "set" | "echo" | "sleep")
        };
        let others_are_setup =
            self.script.commands.iter().filter(|command| !is_setup(command)).count() == 1;
        let is_quiet = !self.signs.has_trouble
            && self.signs.failed.is_empty()
            && self.signs.gave_up.is_none()
            && self.signs.not_started.is_none();
        let prints_its_log = |it: &Command| {
            matches!(it.program(), "cat" | "tail")
                && it.arguments().iter().any(|file| step.command.writes.contains(file))
        };
        let is_shown = !step.command.background
            && (!step.command.redirected
                || self.started.was_log_read
                || self.script.commands.iter().any(prints_its_log))
            && self.shows_failures(step);
        match status {
            Some(_) if is_alone && (others_are_setup || step.command.hidden) => Outcome::Failed,
            _ if is_alone && self.signs.gave_up.is_some() => Outcome::Failed,
            Some(_) => Outcome::Unknown,
            // Most checkers print nothing when they pass. A runner does so only behind `grep FAIL`.
            None if is_quiet
                && is_shown
                && kind.is_some_and(|kind| {
                    kind != Kind::Tests
                        || self.started.output.trim().is_empty()
                            && self.filters(step).any(|filter| {
                                filter.program() != "head" && filter.program() != "tail"
                            })
                }) =>
            {
                Outcome::Passed
            }
            None => Outcome::Unknown,
        }
    }

    fn filters(&self, step: &Step) -> impl Iterator<Item = &Command> {
        let pairs = self.script.commands[step.place..].windows(2);
        pairs.take_while(|pair| pair[0].piped).map(|pair| &pair[1])
    }

    /// Whether a failure would have come through the filters that the output was piped to.
    fn shows_failures(&self, step: &Step) -> bool {
        self.filters(step).all(|filter| {
            let words = filter.arguments().join(" ").to_ascii_lowercase();
            match filter.program() {
                "tail" | "tee" | "cat" | "sort" | "uniq" => true,
                "head" => {
                    let limit = words.trim_start_matches(['-', 'n', ' ']).parse().unwrap_or(10);
                    self.started.output.lines().count() < limit
                }
                "grep" | "egrep" | "rg" => {
                    !words.starts_with("-c")
                        && (words.starts_with("-v")
                            != (words.contains("fail") || words.contains("error")))
                }
                _ => false,
            }
        })
    }
}
