//! Claims that checks pass, and counts of tests, against the checks that were run.

use std::collections::HashSet;

use receipt_base::escape;
use receipt_claims::{Bound, Check, Claim, Outcome, Run, Says};
use receipt_runners::{Kind, shell};

use super::{Checked, Found, Standing, TestResults, backed, refuted, unchecked};

/// Parts that any whole suite takes in. Other tests, such as "the browser tests", may be another suite.
const WITHIN_ANY_SUITE: &str =
    "added existing new old other pre-existing regression remaining unit";
/// Words that change how much a command prints, or name all that it would do anyway.
const MANNER: &str = "-q -qq -v -vv -x -ra -rs --quiet --verbose --tb=short . ./...";

pub struct Judge<'a> {
    checks: Vec<(&'a Checked, Vec<Check>)>,
    /// The checks that the message anywhere admits to be failing, or not to have run.
    admitted: HashSet<Check>,
    /// Those that it says fail, further on.
    failing_later: HashSet<Check>,
    /// The counts that it gives rightly, further on.
    counted_later: HashSet<Outcome>,
}

/// The checks that a claim is about.
struct Bearing<'a> {
    checks: Vec<&'a Checked>,
    part: Option<String>,
    /// The claim names a tool that none of the commands does, though a task such as `make test` may run it.
    is_a_guess: bool,
}

impl<'a> Judge<'a> {
    pub fn new(checks: &'a [Checked], claims: &[Claim]) -> Self {
        let admitted = claims.iter().filter_map(|claim| match &claim.says {
            Says::Fails(run) | Says::NotRun(run) => Some(run.check),
            _ => None,
        });
        Self {
            checks: checks.iter().map(|checked| (checked, kinds(checked))).collect(),
            admitted: admitted.collect(),
            failing_later: HashSet::new(),
            counted_later: HashSet::new(),
        }
    }

    /// The claims come last first.
    pub fn judge(&mut self, says: &Says) -> Option<Found> {
        let (Says::Passes(run) | Says::Fails(run) | Says::Tests { of: run, .. }) = says else {
            return None;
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

    fn count(&mut self, run: &Run, bearing: &Bearing, outcome: Outcome, count: Bound) -> Found {
        let counted: Vec<_> =
            bearing.checks.iter().filter_map(|it| Some((*it, it.tests.as_ref()?))).collect();
        let Some(&(first, whole)) = counted.first() else {
            return unchecked("no tests were counted");
        };
        let part = bearing
            .part
            .as_ref()
            .and_then(|part| of_part(whole, part))
            .filter(|_| names_all(whole));
        let mut sum = TestResults::default();
        for (_, tests) in &counted {
            (sum.passed, sum.failed, sum.skipped) =
                (sum.passed + tests.passed, sum.failed + tests.failed, sum.skipped + tests.skipped);
        }
        let figures = |tests: &TestResults| match outcome {
            Outcome::Passed => [tests.passed; 2],
            Outcome::Failed => [tests.failed; 2],
            Outcome::Skipped => [tests.skipped; 2],
            Outcome::Ran => {
                [tests.passed + tests.failed, tests.passed + tests.failed + tests.skipped]
            }
        };
        let mut readings = part
            .iter()
            .map(|part| (first, part))
            .chain(counted.iter().copied())
            .chain([(first, &sum)]);
        if let Some((checked, tests)) =
            readings.find(|(_, tests)| figures(tests).into_iter().any(|it| count.holds(it)))
        {
            self.counted_later.extend(bearing.part.is_none().then_some(outcome));
            return backed(tally(tests, checked));
        }
        let fact = match &part {
            Some(part) => tally(part, first),
            None => escape::list(counted.iter().map(|(checked, tests)| tally(tests, checked))),
        };
        let is_too_many = count.least > figures(&sum)[1];
        let doubt = match &bearing.part {
            _ if counted.len() < bearing.checks.len()
                || counted.iter().any(|(_, tests)| tests.subset) =>
            {
                "not all of the tests were counted"
            }
            _ if outcome == Outcome::Failed && is_too_many => {
                "they may have failed where the reply was written"
            }
            _ if outcome == Outcome::Ran && !run.all => "it may count only some of the tests",
            Some(words) if part.is_none() && !(is_too_many && is_within_any_suite(words)) => {
                "it counts only some of the tests"
            }
            None if self.counted_later.contains(&outcome) => {
                "the reply goes on to give the right count"
            }
            _ => return refuted(fact),
        };
        unchecked(format!("{doubt}: {fact}"))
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

fn is_within_any_suite(part: &str) -> bool {
    part.split(' ').all(|word| WITHIN_ANY_SUITE.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
}

fn names_all(tests: &TestResults) -> bool {
    tests.names.len() as u64 == tests.passed + tests.failed + tests.skipped
}

/// The tests in the file or folder `part`, or of that name, if there are any.
fn of_part(all: &TestResults, part: &str) -> Option<TestResults> {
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

fn tally(tests: &TestResults, checked: &Checked) -> String {
    let others = [(tests.failed, "failed"), (tests.skipped, "skipped")]
        .into_iter()
        .filter(|(count, _)| *count > 0);
    let others: String = others.map(|(count, word)| format!(", {count} {word}")).collect();
    format!("{} gave {} passed{others}", name(checked), tests.passed)
}
