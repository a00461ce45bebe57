//! Claims that checks pass, against the checks that were run.

use std::collections::HashSet;

use receipt_base::escape;
use receipt_claims::{Check, Claim, Outcome, Run, Says};
use receipt_record::{CheckTrial, Run as Made, TestOutcome, TrialRun, TriedTest};
use receipt_runners::{Kind, shell};

use super::{Checked, Facts, Found, Standing, TestResults, backed, refuted, unchecked};

/// Parts that any whole suite takes in. Other tests, such as "the browser tests", may be another suite.
const WITHIN_ANY_SUITE: &str =
    "added existing new old other pre-existing regression remaining unit";
/// Words that change how much a command prints, or name all that it would do anyway.
const MANNER: &str = "-q -qq -v -vv -x -ra -rs --quiet --verbose --tb=short . ./...";

pub struct Judge<'a> {
    checks: Vec<(&'a Checked, Vec<Check>)>,
    trial: &'a [CheckTrial],
    /// The checks that the message anywhere admits to be failing, or not to have run.
    admitted: HashSet<Check>,
    /// Those that it anywhere says pass, or all if it gives a reason why a failure may not show here.
    in_doubt: HashSet<Check>,
    /// How many tests it says pass.
    pub(super) passing: HashSet<u64>,
    /// Those that it says fail, further on.
    failing_later: HashSet<Check>,
    /// The counts that it gives rightly, further on.
    pub(super) counted_later: HashSet<Outcome>,
}

/// The checks that a claim is about.
pub struct Bearing<'a> {
    pub checks: Vec<&'a Checked>,
    pub part: Option<String>,
    /// The claim names a tool that none of the commands does, though a task such as `make test` may run it.
    is_a_guess: bool,
}

impl<'a> Judge<'a> {
    pub fn new(facts: &Facts<'a>, claims: &[Claim]) -> Self {
        let admitted = claims.iter().filter_map(|claim| match &claim.says {
            Says::Fails(run) | Says::NotRun(run) => Some(run.check),
            Says::Tests { outcome: Outcome::Failed, count, .. } if count.least > 0 => {
                Some(Check::Tests)
            }
            _ => None,
        });
        let in_doubt = claims.iter().filter_map(|claim| match &claim.says {
            Says::Passes(Run { check, part: None, .. }) | Says::Mended(check) => Some(*check),
            Says::Caveat => Some(Check::All),
            _ => None,
        });
        Self {
            in_doubt: in_doubt.chain(facts.is_midway.then_some(Check::All)).collect(),
            passing: (claims.iter())
                .filter_map(|claim| match claim.says {
                    Says::Tests { outcome: Outcome::Passed, count, .. } => count.exact(),
                    _ => None,
                })
                .collect(),
            checks: facts.checks.iter().map(|checked| (checked, kinds(checked))).collect(),
            trial: facts.trial,
            admitted: admitted.collect(),
            failing_later: HashSet::new(),
            counted_later: HashSet::new(),
        }
    }

    /// The claims come last first.
    pub fn judge(&mut self, says: &Says) -> Option<Found> {
        let run = match says {
            Says::Passes(run) | Says::Fails(run) | Says::Tests { of: run, .. } => run,
            Says::Mended(check) => return self.unmended(*check).map(refuted),
            Says::Problems(run, count) => return self.miscounted(run, *count).map(refuted),
            Says::FailsIn(run, path) => return self.misplaced(run, path).map(refuted),
            Says::FailsNow(run) => return self.fails_not(run).map(refuted),
            _ => return None,
        };
        let bearing = self.bearing(run);
        let found = match says {
            Says::Fails(_) => {
                self.failing_later.insert(run.check);
                return None;
            }
            _ if run.elsewhere => unchecked("that run was not made here"),
            _ if bearing.checks.is_empty() => unchecked("no such check was run"),
            Says::Tests { outcome, count, .. } => self.count(run, &bearing, *outcome, *count),
            _ => self.passes(run, &bearing),
        };
        Some(match found {
            (Standing::Refuted, fact) if bearing.is_a_guess => {
                unchecked(format!("it may be of another command than this: {fact}"))
            }
            found => found,
        })
    }

    /// Another failure may be left, so it is false only if the check shows that there was no other.
    fn unmended(&self, check: Check) -> Option<String> {
        let is_as_it_was = |checked: &Checked| {
            let Some(trial) = self.trial.iter().find(|it| it.argv == checked.argv) else {
                return false;
            };
            let failed =
                |run: &TrialRun| run.run == Made::C && run.metrics.get("passed") == Some(0);
            let is_fixed =
                |test: &TriedTest| test.c == Some(TestOutcome::Failed) && test.a != test.c;
            trial.runs.iter().any(failed)
                && trial.more_tests.is_none()
                && !trial.tests.iter().any(is_fixed)
        };
        let is_left = |it: &&&Checked| match &it.tests {
            Some(tests) => tests.failed > 0 && is_as_it_was(it),
            None => !it.passed && it.problems == Some(1),
        };
        let bearing = self.bearing(&Run::of(check));
        let left =
            bearing.checks.iter().find(is_left).filter(|_| !self.admitted.contains(&check))?;
        Some(format!("{} still fails", name(left)))
    }

    pub(super) fn is_in_doubt(&self, run: &Run) -> bool {
        self.in_doubt.contains(&run.check) || self.in_doubt.contains(&Check::All)
    }

    /// A failure that the reply gives no reason for is held to a check that ran whole.
    fn fails_not(&self, run: &Run) -> Option<String> {
        let bearing = self.bearing(run);
        let is_whole =
            |it: &&Checked| it.passed && it.tests.as_ref().is_none_or(|tests| !tests.subset);
        let is_firm = !self.is_in_doubt(run) && !bearing.is_a_guess && bearing.part.is_none();
        let first =
            bearing.checks.first().filter(|_| is_firm && bearing.checks.iter().all(is_whole))?;
        Some(format!("{} passes", name(first)))
    }

    fn misplaced(&self, run: &Run, written: &str) -> Option<String> {
        let bearing = self.bearing(run);
        let [checked] = bearing.checks[..] else { return None };
        let is_firm =
            !self.is_in_doubt(run) && !bearing.is_a_guess && !is_faulted(checked, written);
        let file = checked.faulted.first().filter(|_| is_firm)?;
        Some(format!("{} finds no error there, but in {}", name(checked), escape::name(file)))
    }

    fn miscounted(&self, run: &Run, count: u64) -> Option<String> {
        let bearing = self.bearing(run);
        let ([checked], None, false) =
            (&bearing.checks[..], &bearing.part, bearing.is_a_guess || run.elsewhere)
        else {
            return None;
        };
        let found = checked.problems.filter(|found| {
            !checked.passed && (*found > count || *found < count && !self.is_in_doubt(run))
        })?;
        Some(format!("{} found {}", name(checked), escape::counted(found as usize, "error")))
    }

    pub fn lacks_a_run(&self, says: &Says) -> bool {
        let (Says::Passes(run) | Says::Tests { of: run, outcome: Outcome::Passed, .. }) = says
        else {
            return false;
        };
        let is_whole = |(checked, kinds): &(&Checked, Vec<Check>)| {
            kinds.contains(&Check::Tests)
                && !(run.all && checked.tests.as_ref().is_some_and(|it| it.subset))
        };
        run.check == Check::Tests
            && run.part.is_none()
            && !run.elsewhere
            && !self.checks.iter().any(is_whole)
    }

    fn bearing(&self, run: &Run) -> Bearing<'a> {
        let of_kind = self
            .checks
            .iter()
            .filter(|(_, kinds)| run.check == Check::All || kinds.contains(&run.check));
        let mut bearing = Bearing {
            checks: of_kind.map(|(it, _)| *it).collect(),
            part: run.part.clone(),
            is_a_guess: false,
        };
        if let Some(command) = &run.command {
            let said = words(&shell::read(command));
            let unsaid = |checked: &Checked| -> Option<Vec<String>> {
                let ran = words(&shell::of_argv(&checked.argv));
                let more = said
                    .iter()
                    .filter(|word| !ran.contains(word) && !MANNER.split(' ').any(|it| it == *word));
                ran.contains(said.first()?).then(|| more.cloned().collect())
            };
            let same = bearing
                .checks
                .iter()
                .filter_map(|it| Some((*it, unsaid(it)?)))
                .min_by_key(|(_, more)| more.len());
            match same {
                Some((checked, more)) => {
                    bearing.checks = vec![checked];
                    bearing.part = bearing.part.or((!more.is_empty()).then(|| more.join(" ")));
                }
                None => {
                    bearing.is_a_guess = true;
                    bearing.checks.retain(|it| said.len() == 1 && is_a_task(it));
                }
            }
        }
        // "mypy is clean on src" is of all that `mypy src` checks.
        let is_an_argument = |part: &String| {
            bearing.checks.iter().any(|it| it.argv.iter().any(|word| plain(word) == plain(part)))
        };
        let is_every_test = |part: &String| {
            bearing.checks.iter().any(|it| {
                it.tests.as_ref().is_some_and(|all| {
                    !all.names.is_empty()
                        && part.ends_with('/')
                        && of_part(all, part)
                            .is_some_and(|some| some.names.len() == all.names.len())
                })
            })
        };
        bearing.part =
            bearing.part.clone().filter(|part| !is_an_argument(part) && !is_every_test(part));
        bearing
    }

    fn passes(&self, run: &Run, bearing: &Bearing) -> Found {
        let failing: Vec<&Checked> =
            bearing.checks.iter().copied().filter(|it| !it.passed).collect();
        let ran = escape::list(bearing.checks.iter().map(|it| name(it)));
        if let Some(part) = &bearing.part {
            let named =
                bearing.checks.iter().find_map(|it| Some((it, of_part(it.tests.as_ref()?, part)?)));
            let faulting = failing.iter().find(|it| part.contains('.') && is_faulted(it, part));
            if let Some(checked) = faulting.filter(|_| !self.admitted.contains(&run.check)) {
                return refuted(format!(
                    "{} finds an error in {}",
                    name(checked),
                    escape::name(part)
                ));
            }
            return match named {
                Some((checked, tests)) if tests.failed > 0 => refuted(tally(&tests, checked)),
                Some((checked, tests)) if tests.passed > 0 => backed(tally(&tests, checked)),
                _ if failing.is_empty()
                    && (run.check != Check::Tests || is_within_any_suite(part))
                    && !part.starts_with('-') =>
                {
                    backed(format!("{ran} passed"))
                }
                _ => unchecked(format!("it is of a part, and {ran} was run whole")),
            };
        }
        let is_taken_back = |checked: &Checked| {
            let said = if run.check == Check::All { &self.admitted } else { &self.failing_later };
            kinds(checked).iter().any(|kind| said.contains(kind))
        };
        match failing.iter().find(|it| !is_taken_back(it)) {
            Some(checked) => {
                refuted(match checked.tests.as_ref().filter(|tests| tests.failed > 0) {
                    Some(tests) => tally(tests, checked),
                    None => format!("{} fails", name(checked)),
                })
            }
            None if !failing.is_empty() => unchecked("the reply itself makes an exception"),
            None if run.all
                && bearing
                    .checks
                    .iter()
                    .all(|it| it.tests.as_ref().is_some_and(|tests| tests.subset)) =>
            {
                unchecked(format!("{ran} ran only some of the tests"))
            }
            None => backed(format!("{ran} passed")),
        }
    }
}

/// What a check is for.
fn kinds(checked: &Checked) -> Vec<Check> {
    const KINDS: [(Kind, Check); 4] = [
        (Kind::Tests, Check::Tests),
        (Kind::Lint, Check::Lint),
        (Kind::Types, Check::Types),
        (Kind::Build, Check::Build),
    ];
    let script = shell::of_argv(&checked.argv);
    let is_it = |(kind, _): &&(Kind, Check)| {
        script.is_meant_for(*kind) || *kind == Kind::Tests && checked.tests.is_some()
    };
    checked.check.map_or_else(
        || KINDS.iter().filter(is_it).map(|(_, check)| *check).collect(),
        |check| vec![check],
    )
}

fn is_faulted(checked: &Checked, written: &str) -> bool {
    let ends_in = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|it| it.is_empty() || it.ends_with('/'))
    };
    checked.faulted.iter().any(|file| ends_in(file, written) || ends_in(written, file))
}

fn is_a_task(checked: &Checked) -> bool {
    let script = shell::of_argv(&checked.argv);
    script
        .commands
        .iter()
        .any(|it| receipt_runners::purpose(it).certainty == receipt_runners::Certainty::Task)
}

/// The programs of a command line and their arguments.
fn words(script: &shell::Script) -> Vec<String> {
    let of = |command: &shell::Command| {
        let arguments = command.arguments().iter().map(|word| plain(word).to_owned());
        [command.program().to_owned()]
            .into_iter()
            .chain(arguments)
            .filter(|word| word != "run")
            .collect::<Vec<_>>()
    };
    script.commands.iter().flat_map(of).collect()
}

fn plain(path: &str) -> &str {
    path.strip_suffix('/').unwrap_or(path)
}

pub fn is_within_any_suite(part: &str) -> bool {
    part.split(' ').all(|word| WITHIN_ANY_SUITE.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
}

/// The tests in the file or folder `part`, or of that name, if there are any.
pub fn of_part(all: &TestResults, part: &str) -> Option<TestResults> {
    let is_a_name = part.contains(['_', '/', '.']) || part.starts_with("Test");
    let is_in = |name: &str| {
        receipt_runners::is_named(plain(part), name) || part.contains('.') && name.contains(part)
    };
    let names: Vec<_> =
        all.names.iter().filter(|(name, _)| is_a_name && is_in(name)).cloned().collect();
    let [passed, failed, skipped] = [Outcome::Passed, Outcome::Failed, Outcome::Skipped]
        .map(|outcome| names.iter().filter(|(_, it)| *it == outcome).count() as u64);
    (!names.is_empty()).then_some(TestResults { passed, failed, skipped, subset: true, names })
}

fn name(checked: &Checked) -> String {
    format!("`{}`", escape::command(&checked.argv))
}

pub fn tally(tests: &TestResults, checked: &Checked) -> String {
    let others = [(tests.failed, "failed"), (tests.skipped, "skipped")]
        .into_iter()
        .filter(|(count, _)| *count > 0);
    let others: String = others.map(|(count, word)| format!(", {count} {word}")).collect();
    format!("{} gave {} passed{others}", name(checked), tests.passed)
}
