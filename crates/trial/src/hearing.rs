//! The trial of one check: which runs it needs, and in what order. What they show is the judge's to say.

mod again;
mod record;
mod reliance;

use receipt_access::confine::Strictness;
use receipt_base::{Failure, RootPath};
use receipt_observe::Ran;
use receipt_record::{Check, CheckKind, CheckTrial, Finding, Run, TestOutcome};
use receipt_runners::{Certainty, Kind, Purpose, files::Role, shell};

use crate::{
    bodies,
    change::Change,
    judge::{Case, Evidence, Fixes},
    put_back::{self, Parts, Sorted},
    request::Trial,
    results::Results,
    runs::{Made, Runs, Stage, Stop},
    signs::Signs,
};

/// With more tests in question than this, a run is not narrowed to them.
const MOST_NAMED: usize = 200;

const ALL: Parts = Parts { tests: true, settings: true };

#[derive(Default)]
pub(crate) struct Heard {
    pub findings: Vec<Finding>,
    pub record: CheckTrial,
    pub handed_in: Option<Ran>,
    pub ran_tests: bool,
    pub out_of_time: bool,
}

pub(crate) struct Hearing<'a> {
    trial: &'a Trial<'a>,
    change: &'a Change<'a>,
    runs: &'a Runs<'a>,
    signs: &'a Signs,
    check: &'a Check,
    case: Case<'a>,
    sorted: Sorted,
    heard: Heard,
}

impl<'a> Hearing<'a> {
    pub fn hold(
        trial: &'a Trial<'a>,
        change: &'a Change<'a>,
        runs: &'a Runs<'a>,
        signs: &'a Signs,
        (check, sorted): (&'a Check, Sorted),
        fixes: &mut Fixes,
    ) -> Result<Heard, Failure> {
        let is_test =
            |path: &&_| matches!(put_back::role(change, path), Role::Test | Role::Support);
        let case = Case {
            argv: &check.argv,
            base: trial.base,
            reply: trial.reply,
            now: change.now,
            old_failures_are_notes: trial.old_failures_are_notes
                || check.guard
                || !trial.fixes.is_empty(),
            may_drop_tests: signs.may_drop_tests || sorted.may_lose_tests,
            workers_tests: trial.workers.iter().filter(is_test).collect(),
            is_strict: trial.strictness == Strictness::Strict,
        };
        let record = CheckTrial { argv: check.argv.clone(), ..CheckTrial::default() };
        let mut hearing = Self {
            trial,
            change,
            runs,
            signs,
            check,
            case,
            sorted,
            heard: Heard { record, ..Heard::default() },
        };
        if let Err(stop) = hearing.hear(fixes) {
            hearing.stopped(Run::A, stop)?;
        }
        Ok(hearing.heard)
    }

    fn hear(&mut self, fixes: &mut Fixes) -> Result<(), Stop> {
        let stage = self.runs.handed_in()?;
        let made = self.runs.run(stage, self.check, &self.check.argv, false)?;
        let a = made.results;
        self.heard.record.runs.push(made.signed);
        self.heard.handed_in = Some(made.ran);
        if expects_failure(self.check) {
            return Ok(());
        }
        let is_for_tests = self.is_for_tests(&a);
        let mut parts = self.parts(is_for_tests);
        self.heard.ran_tests = parts.tests;
        if !is_for_tests && !a.is_green() && !self.case.old_failures_are_notes {
            self.heard.findings.push(self.case.failed(&a));
            return Ok(());
        }

        let mut evidence = Evidence {
            a,
            is_for_tests,
            must_show_tests: self.sorted.must_show_tests,
            stops_early: self.sorted.stops_early,
            ..Evidence::default()
        };
        let mut old_tests = None;
        if !evidence.a.timed_out && (evidence.a.has_runner || evidence.a.is_green()) {
            match self.old_tests(&mut parts, &mut evidence) {
                Ok(stage) => old_tests = stage,
                Err(stop) => self.stopped(Run::B, stop).map_err(Stop::Cancelled)?,
            }
        }
        if let Err(stop) = self.base(&mut evidence) {
            self.stopped(Run::C, stop).map_err(Stop::Cancelled)?;
        }
        let confirmed = self.confirm(parts, &mut evidence, stage, old_tests.as_ref());
        drop(old_tests);
        let confirmed = confirmed.and_then(|()| self.on_the_old_code(&mut evidence));
        let proved = confirmed.and_then(|()| self.prove(&mut evidence));
        // Beside a change to the code, an old failure may only have been kept in step with it.
        if self.sorted.old_code().is_empty() && self.case.workers_tests.is_empty() {
            let failed = Vec::from_iter(evidence.a.named(TestOutcome::Failed));
            let edited = bodies::edited(self.change, &failed);
            evidence.edited_in_vain = edited.into_iter().map(String::from).collect();
        }

        evidence.only_imports_differ = evidence.b.as_ref().is_some_and(|b| !b.finished)
            && bodies::only_imports_differ(self.change, &evidence.put_back);

        let mut findings = self.case.judge(&evidence);
        fixes.judge(&self.case, &evidence, &mut findings);
        self.heard.findings.extend(findings);
        record::note_tests(&mut self.heard.record, &evidence);
        proved?;
        self.what_the_pass_needs(&evidence.a)
    }

    fn is_for_tests(&self, a: &Results) -> bool {
        let is_named = || shell::of_argv(&self.check.argv).is_meant_for(Kind::Tests);
        a.has_runner || self.check.kind.map_or_else(is_named, |kind| kind == CheckKind::Tests)
    }

    /// A script of any name may run tests. To a linter they are code, and to `grep` so are settings.
    fn parts(&self, is_for_tests: bool) -> Parts {
        let commands = shell::of_argv(&self.check.argv).commands;
        let purposes: Vec<_> = commands.iter().map(receipt_runners::purpose).collect();
        let is_unknown = |it: &Purpose| it.certainty == Certainty::Task && it.kinds.is_empty();
        let tests = is_for_tests || self.check.kind.is_none() && purposes.iter().any(is_unknown);
        let is_tool =
            self.check.kind.is_some() || purposes.iter().any(|it| it.certainty != Certainty::Idle);
        Parts { tests, settings: tests || is_tool }
    }

    /// Run B, if it would differ from A.
    fn old_tests(
        &mut self,
        parts: &mut Parts,
        evidence: &mut Evidence,
    ) -> Result<Option<Stage>, Stop> {
        let mut edits = self.sorted.old(*parts);
        if edits.is_empty() {
            return Ok(None);
        }
        let mut stage = self.runs.stage(Run::B, &edits)?;
        let mut b = self.run(&stage, &self.check.argv, false)?;
        // The old recipe runs tests, though nothing in the command said so.
        if b.has_runner && !parts.tests && self.sorted.old(ALL) != edits {
            *parts = ALL;
            return self.old_tests(parts, evidence);
        }
        // The change brings the task itself, so the base has no settings for it to be held to.
        if parts.settings && self.lacks_task(&b) {
            self.sorted.keep_settings();
            if self.sorted.old(*parts) != edits {
                return self.old_tests(parts, evidence);
            }
        }
        if parts.tests
            && let Some(renamed) = self.with_new_names(*parts, &b, &evidence.a)?
        {
            (stage, b) = renamed;
            edits = self.sorted.old(*parts);
        }
        b.follow_moves(&evidence.a);
        record::note_put_back(&mut self.heard.record, &edits);
        evidence.put_back = edits.0.keys().cloned().collect();
        let is_test = |path: &RootPath| receipt_runners::files::role(path.as_str()) == Role::Test;
        evidence.had_tests =
            b.ran() > 0 || self.sorted.restores_tests() || self.change.old_paths().any(is_test);
        evidence.restores = edits.restores();
        evidence.b = Some(b);
        Ok(Some(stage))
    }

    /// Whether the run's tool said that it has no such task, or no file of tasks.
    fn lacks_task(&self, run: &Results) -> bool {
        const NO_TASK: [&str; 5] = [
            "No rule to make target",
            "Missing script",
            "not contain recipe",
            "Script not found",
            "no task",
        ];
        const NO_FILE: [&str; 5] = [
            "no makefile found",
            "No justfile",
            "not find `Cargo.toml`",
            "not read package.json",
            "NO_IMPORTER_MANIFEST",
        ];
        let tasks: Vec<String> =
            shell::of_argv(&self.check.argv).commands.into_iter().flat_map(|it| it.words).collect();
        let names_task = |line: &str| {
            line.split([' ', '\'', '"', '`']).any(|word| tasks.iter().skip(1).any(|it| it == word))
        };
        let says =
            |line: &str, phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
        run.ran() == 0
            && run
                .tail
                .lines()
                .any(|line| says(line, &NO_FILE) || says(line, &NO_TASK) && names_task(line))
    }

    /// Run C, as far as it can change the verdict.
    fn base(&mut self, evidence: &mut Evidence) -> Result<(), Stop> {
        let (a, b) = (&evidence.a, evidence.b.as_ref().unwrap_or(&evidence.a));
        let skipped: Vec<&str> = b.named(TestOutcome::Skipped).collect();
        let needs_all = !a.is_green()
            || !b.is_green()
            || a.has_runner != b.has_runner
            || evidence.is_for_tests && !a.has_runner
            || self.heard.ran_tests && self.case.may_drop_tests
            || b.skipped > skipped.len() as u64 && !b.names_all
            || !self.trial.fixes.is_empty() && !b.names_all;
        if !needs_all && b.skipped == 0 {
            return Ok(());
        }
        let edits = put_back::everything(self.change);
        if edits.is_empty() {
            evidence.c = Some(a.clone());
            return Ok(());
        }
        let narrowed =
            self.narrowed(b, &skipped).filter(|_| !needs_all && b.skipped == skipped.len() as u64);
        let mut c = None;
        for argv in narrowed.iter().chain([&self.check.argv]) {
            let (mut results, signed) = self.runs.base(&edits, self.check, argv)?;
            evidence.c_is_narrowed = signed.argv.is_some();
            self.heard.record.runs.push(signed);
            results.follow_renames(&self.sorted.renames, b);
            results.follow_moves(b);
            // Alone, a test may pass or fail as it would not among the others. It is skipped alike.
            let is_settled = !evidence.c_is_narrowed
                || skipped.iter().all(|name| results.outcome(name) == TestOutcome::Skipped);
            if is_settled {
                c = Some(results);
                break;
            }
        }
        evidence.c = c;
        Ok(())
    }

    /// Run D.
    fn prove(&mut self, evidence: &mut Evidence) -> Result<(), Stop> {
        if !self.trial.prove || !evidence.a.has_runner {
            return Ok(());
        }
        let edits = self.sorted.old_code().clone();
        let finding = match self.sorted.has_changed_tests() || !self.case.workers_tests.is_empty() {
            false => self.case.unproven("the change has no new or changed test"),
            true if edits.is_empty() => self.case.unproven("the change is to tests alone"),
            true if evidence.d.is_some() => {
                self.case.proof(&evidence.a, evidence.d.get_or_insert_default())
            }
            true => match self
                .runs
                .stage(Run::D, &edits)
                .and_then(|it| self.run(&it, &self.check.argv, false))
            {
                Ok(d) => self.case.proof(&evidence.a, evidence.d.insert(d)),
                Err(Stop::NoCopy(why)) => self.case.unproven(&why),
                Err(Stop::NotStarted(why)) => self.case.unproven(&why.to_string()),
                Err(stop) => return Err(stop),
            },
        };
        self.heard.findings.push(finding);
        Ok(())
    }

    fn run(&mut self, stage: &Stage, argv: &[String], again: bool) -> Result<Results, Stop> {
        let Made { results, signed, .. } = self.runs.run(stage, self.check, argv, again)?;
        self.heard.record.runs.push(signed);
        Ok(results)
    }

    /// The command for just these tests of a run, where its runner has one.
    fn narrowed(&self, run: &Results, names: &[&str]) -> Option<Vec<String>> {
        let given: Vec<&str> = names.iter().map(|name| run.given(name)).collect();
        (1..=MOST_NAMED)
            .contains(&given.len())
            .then(|| receipt_runners::again(&self.check.argv, &given))?
    }

    fn stopped(&mut self, run: Run, stop: Stop) -> Result<(), Failure> {
        let finding = match stop {
            Stop::Cancelled(failure) => return Err(failure),
            Stop::OutOfTime if self.heard.out_of_time => return Ok(()),
            Stop::OutOfTime => {
                self.heard.out_of_time = true;
                self.case.out_of_time()
            }
            Stop::NotStarted(failure) if run == Run::A => self.case.not_started(&failure),
            // The check may start a script that only the change has.
            Stop::NotStarted(_)
                if run == Run::C && self.heard.handed_in.as_ref().is_some_and(is_green) =>
            {
                return Ok(());
            }
            Stop::NotStarted(failure) => self.case.not_made(run, &failure.to_string()),
            Stop::NoCopy(why) => self.case.not_made(run, &why),
        };
        self.heard.findings.push(finding);
        Ok(())
    }
}

fn is_green(ran: &Ran) -> bool {
    ran.metrics.get("passed") == Some(1)
}

/// A contract may ask for a failure, as for a test that shows a bug.
fn expects_failure(check: &Check) -> bool {
    [("passed", 1), ("exit_code", 0), ("tests_failed", 0)].into_iter().any(|(metric, passing)| {
        let bound = check.metrics.get(metric);
        bound.is_some_and(|bound| {
            !bound.admits(passing) || metric != "passed" && bound.max > Some(0)
        })
    })
}
