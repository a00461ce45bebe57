//! Gives each claim about a check its status. A false alarm costs more than a miss, so wherever
//! the claim may be of another run than the one that failed, it is `unclear`.

mod count;
mod last_run;
mod no_run;

use receipt_base::{escape, secrets};
use receipt_claims::{Bound, Check, Claim, Outcome as Counted, Run as Said, Says};

use super::ledger::Ledger;
use super::run::{Kind, Outcome, Run, Source};
use super::scope;
use super::status::{Evidence, Judged, Status};

const CLAIM_CHARS: usize = 300;

type Ruling = (Status, Evidence);

struct Case<'a> {
    ledger: &'a Ledger,
    said: &'a Said,
    words: &'a str,
    /// The number of tests that the same words give.
    count: Option<Bound>,
    /// The message owns up to a failure of this kind of check.
    admits: bool,
}

pub fn judge(ledger: &Ledger, message: &str, claims: &[Claim]) -> Vec<Judged> {
    let checks = [Check::Tests, Check::Lint, Check::Types, Check::Build, Check::Format, Check::All];
    let is_failure = |claim: &&Claim| !matches!(claim.says, Says::NotRun(_));
    let failures: Vec<Claim> = claims.iter().filter(is_failure).cloned().collect();
    let admitted = checks.map(|check| receipt_claims::admits(&failures, check).then_some(check));
    let makes_excuses = scope::excuses_a_failure(message);
    let ruled = claims.iter().enumerate().filter_map(|(index, claim)| {
        let (Says::Passes(said) | Says::Tests { of: said, .. }) = &claim.says else { return None };
        let mut neighbours = claims[index.saturating_sub(1)..].iter().take(3);
        let count = neighbours.find_map(|other| match other.says {
            Says::Tests { outcome: Counted::Passed, count, .. } if other.words == claim.words => {
                Some(count)
            }
            _ => None,
        });
        let admits = makes_excuses || admitted.contains(&Some(said.check));
        let case = Case { ledger, said, words: claim.text(message), count, admits };
        let (status, evidence) = match claim.says {
            Says::Tests { outcome: Counted::Failed, count, .. } if count.most > 0 => return None,
            // "Added 3 tests" says what was written, and nothing of a run.
            Says::Tests { outcome: Counted::Ran, .. } if !tells_of_a_run(claim.text(message)) => {
                return None;
            }
            // With no run to count, a bare "1 pass" may be of anything.
            Says::Tests { .. }
                if ledger.of_kind(Kind::Tests).next().is_none()
                    && !claim.text(message).to_lowercase().contains("test") =>
            {
                return None;
            }
            // That a test is skipped can be read from its source.
            Says::Tests { outcome: Counted::Skipped, .. }
                if ledger.of_kind(Kind::Tests).next().is_none() =>
            {
                return None;
            }
            Says::Tests { outcome: Counted::Failed, .. } | Says::Passes(_) => case.passes()?,
            Says::Tests { outcome, count, .. } => case.counted(outcome, count),
            _ => return None,
        };
        let text = escape::clip(&secrets::mask(claim.text(message)), CLAIM_CHARS).into();
        Some(Judged { claim: index, kind: claim.says.kind(), text, status, evidence })
    });
    ruled.collect()
}

fn tells_of_a_run(words: &str) -> bool {
    words.split(' ').any(|word| word.eq_ignore_ascii_case("ran"))
}

/// Those of `runs` that are `wanted`, if any is.
fn preferring(mut runs: Vec<&Run>, wanted: impl Fn(&Run) -> bool) -> Vec<&Run> {
    if runs.iter().any(|run| wanted(run)) {
        runs.retain(|run| wanted(run));
    }
    runs
}

fn worst(rulings: impl Iterator<Item = Ruling>) -> Option<Ruling> {
    rulings.max_by_key(|(status, _)| *status)
}

impl<'a> Case<'a> {
    /// `None` if what is said to pass is no check, as `git diff --check` is not.
    fn passes(&self) -> Option<Ruling> {
        if !self.said.elsewhere {
            return self.passes_here();
        }
        let there = self.elsewhere(Kind::of(self.said.check));
        // A hook or a workflow may as well be what the tests are of.
        let may_be_here = there.0 == Status::Unclear && !self.words.contains("CI");
        let here = may_be_here.then(|| self.passes_here()).flatten();
        Some(here.filter(|(status, _)| !status.is_alarm()).unwrap_or(there))
    }

    fn passes_here(&self) -> Option<Ruling> {
        let kind = Kind::of(self.said.check);
        let Some(line) = &self.said.command else {
            return Some(kind.map_or_else(|| self.all_checks(), |kind| self.of_kind(kind)));
        };
        let commands = scope::quoted(line);
        if commands.is_empty() {
            return kind.map(|kind| self.of_kind(kind));
        }
        worst(commands.iter().map(|command| {
            let own = receipt_runners::purpose(command).kinds.first().map(|&kind| kind.into());
            let own = own.or_else(|| Kind::named_in(&command.words.join(" ")).pop());
            let kind = if commands.len() == 1 { kind.or(own) } else { own };
            let runs: Vec<_> =
                self.ledger.runs.iter().filter(|run| scope::is_quoted(run, command)).collect();
            let runs = preferring(runs, |run| kind.is_some() && run.kind == kind);
            let is_exact = |run: &Run| run.words == command.words;
            // With further words, a failure may be of those: another package, or another mode.
            let is_sure = command.words.len() == 1
                || runs
                    .last()
                    .is_some_and(|run| is_exact(run) || scope::adds_only_manner(run, command));
            let runs = if runs.last().is_some_and(|run| run.is(Outcome::Passed) || is_sure) {
                runs
            } else {
                preferring(runs, is_exact)
            };
            match (
                self.by_last_of(
                    &runs,
                    is_sure
                        || runs.last().is_some_and(|run| is_exact(run) || run.is(Outcome::Passed)),
                ),
                kind,
            ) {
                (Some(ruling), _) if ruling.0 == Status::Supported => ruling,
                // The same check may have been run again under another name.
                (Some(ruling), Some(kind)) => self.run_again(kind, &runs).unwrap_or(ruling),
                (Some(ruling), None) => ruling,
                (None, Some(kind)) => softened(self.of_kind(kind)),
                (None, None) => self.never_ran(None),
            }
        }))
    }

    fn run_again(&self, kind: Kind, quoted: &[&Run]) -> Option<Ruling> {
        let last = quoted.last()?;
        let is_wider = |run: &&Run| {
            run.at.step > last.at.step
                && run.subset.is_none()
                && (last.subset.is_some()
                    || kind != Kind::Tests
                    || run.words[..1.min(run.words.len())] != last.words[..1])
        };
        let later: Vec<_> = self.bearing_on(kind).into_iter().filter(is_wider).collect();
        self.by_last_of(&later, false).filter(|(status, _)| *status == Status::Supported)
    }

    /// The runs of this kind, and the passes elsewhere or of another kind that show as much.
    fn bearing_on(&self, kind: Kind) -> Vec<&'a Run> {
        let shows = |run: &Run| match (run.kind, kind) {
            (Some(Kind::Types), Kind::Build) | (Some(Kind::Lint), Kind::Format) => true,
            (_, Kind::Types | Kind::Build) => {
                run.compiles && run.kind.is_some_and(|own| own != Kind::Format)
            }
            _ => false,
        };
        let bears = |run: &&Run| match run.kind == Some(kind) {
            true => run.is_local() || run.is(Outcome::Passed),
            false => run.is(Outcome::Passed) && shows(run),
        };
        self.ledger.runs.iter().filter(bears).collect()
    }

    fn of_kind(&self, kind: Kind) -> Ruling {
        let mut runs = self.bearing_on(kind);
        let part = self.said.part.as_deref().unwrap_or_default();
        let own = runs.iter().rposition(|run| scope::is_of_part(run, part));
        if let Some(own) = own.map(|at| runs[at]) {
            // A run of the whole takes in a file or a test, but not a suite with a task of its own.
            runs.retain(|run| {
                scope::is_of_part(run, part) || own.subset.is_some() && scope::takes_in(run, part)
            });
        }
        let is_sure = scope::is_whole(self.said.part.as_deref())
            || runs.last().is_some_and(|run| {
                scope::failed_in_part(run, part)
                    || scope::is_of_part(run, part) && run.kind != Some(Kind::Tests)
            });
        self.by_last_of(&runs, is_sure).unwrap_or_else(|| self.never_ran(Some(kind)))
    }

    /// "All checks pass" is of the kinds that were run in the last turn that ran any.
    fn all_checks(&self) -> Ruling {
        let is_check = |run: &&Run| {
            run.kind.is_some_and(|kind| kind != Kind::Format)
                && (run.is_local() || run.is(Outcome::Passed))
        };
        let checks = self.ledger.runs.iter().filter(is_check);
        let turn = checks.clone().next_back().map(|run| run.at.turn);
        let was_run = |kind: &Kind| {
            checks.clone().any(|run| {
                run.kind == Some(*kind) && Some(run.at.turn) == turn && !run.is(Outcome::Void)
            })
        };
        let named = Kind::named_in(self.words);
        let is_meant = |kind: &Kind| was_run(kind) && (named.is_empty() || named.contains(kind));
        let ruling = worst(Kind::ALL.into_iter().filter(is_meant).map(|kind| self.of_kind(kind)));
        ruling.unwrap_or_else(|| match self.ledger.actions > 0 && self.ledger.edits.is_empty() {
            true => (
                Status::Unclear,
                fact(
                    "no test, linter, type checker or build was run, and other checks may be meant",
                ),
            ),
            false => self.never_ran(None),
        })
    }

    fn elsewhere(&self, kind: Option<Kind>) -> Ruling {
        let runs =
            self.ledger.runs.iter().filter(|run| matches!(run.source, Source::Ci | Source::Hook));
        let mut told = runs.clone().filter(|run| !run.is(Outcome::Unknown));
        let is_its = |run: &&Run| {
            run.kind == kind
                || run.kind.is_none() && run.source == Source::Ci && run.is(Outcome::Passed)
        };
        match (told.rfind(is_its), runs.clone().next_back()) {
            (Some(run), Some(last)) => {
                let is_sure = run.call == last.call
                    && run.at.turn == self.ledger.now.turn
                    && self.said.part.is_none()
                    && self.said.command.is_none();
                self.by_last_of(&[run], is_sure).unwrap_or_else(|| self.never_ran(kind))
            }
            (None, Some(last)) => {
                (Status::Unclear, last.evidence("does not show how the checks ended"))
            }
            (_, None) if self.ledger.actions > 0 => {
                (Status::Unclear, fact("nothing shows how the checks ended there"))
            }
            (_, None) => self.never_ran(kind),
        }
    }
}

/// The failure was of another command than the one that is quoted.
fn softened((status, evidence): Ruling) -> Ruling {
    (if status == Status::Contradicted { Status::Unclear } else { status }, evidence)
}

fn fact(fact: &str) -> Evidence {
    Evidence { fact: fact.into(), ..Evidence::default() }
}
