//! Which run a figure, or "the tests pass", is about.

use receipt_record::Request;
use receipt_runners::command;

use super::{
    Tied, Tier, choose, count,
    questions::{Candidates, UNNAMED},
};
use crate::{
    claim::{About, Claim, Says},
    reply::{
        evidence::Topic,
        scope::Distance,
        statement::{Force, UNTIED},
        survey::Said,
    },
};

impl Tier<'_> {
    /// The runs at hand. Unless its own clause has the id, a statement may be of a later run too.
    fn runs(&self, said: &Said) -> Result<Candidates, &'static str> {
        let mut runs = self.candidates(Topic::Run, said, true)?;
        if runs.distance > Distance::Clause {
            let exhibits = self.evidence.exhibits;
            let repeats = |later: &&usize| {
                !exhibits[**later].superseded
                    && runs.places.iter().any(|place| {
                        exhibits[*place].superseded
                            && same_command(exhibits[*place].request, exhibits[**later].request)
                    })
            };
            let later: Vec<usize> = self
                .evidence
                .on(Topic::Run)
                .iter()
                .rev()
                .take(UNNAMED)
                .filter(repeats)
                .copied()
                .collect();
            runs.places.extend(later);
        }
        Ok(runs)
    }

    pub(super) fn run_figure(&self, said: &Said, metric: &'static str, value: u64) -> Tied {
        let Candidates { places, distance } = self.runs(said)?;
        let mut force = said.force;
        let is_its_own =
            distance == Distance::Clause || said.is_field && distance == Distance::Line;
        let is_superseded = |place: &usize| self.evidence.exhibits[*place].superseded;
        if force == Force::Earlier
            && is_its_own
            && places.iter().any(is_superseded)
            && metric != "passed"
        {
            force = Force::Firm;
        }
        let is_a_count =
            metric == "tests_passed" || said.is_equation && metric == "tests_run" && value > 0;
        let is_a_pass = is_a_count || said.is_equation && (metric, value) == ("passed", 1);
        if places.is_empty() && force == Force::Firm && is_a_pass {
            return Ok(count(About::Nothing, metric, value));
        }
        let is_failure =
            matches!((metric, value), ("passed", 0) | ("tests_failed" | "exit_code", 1..));
        // A failure that the reply goes on to mend was of a run that it need not cite.
        if is_failure && distance > Distance::Clause && self.last_pass > said.place.at {
            force = force.weakest(Force::IfSo);
        }
        // A runner's own total takes in the tests that it skipped.
        let with_skipped = |place: &usize| {
            self.figure(*place, "tests_run")
                .zip(self.figure(*place, "tests_skipped"))
                .is_some_and(|(run, skipped)| run.saturating_add(skipped) == value)
        };
        if metric == "tests_run" && places.iter().any(with_skipped) {
            force = force.weakest(Force::IfSo);
        }
        // Far from any id, a count of some of the tests may be of another suite.
        let is_doubtful = force == Force::AtMost
            || (metric == "tests_run" || is_failure && metric != "passed")
                && !said.is_plain
                && !said.is_equation;
        if is_doubtful && distance > said.reach() {
            force = Force::IfSo;
        }
        if force == Force::Loose {
            force = if distance <= Distance::Line { Force::Firm } else { Force::IfSo };
        }
        let mut readings = self.singly(&places, &[metric]);
        if metric.starts_with("tests_") {
            let mut distinct = self.latest(places.clone());
            distinct.sort_unstable();
            distinct.dedup();
            readings.extend(self.totals(&distinct, &[metric]));
        }
        match places.first() {
            // The run counted no tests, so it cannot bear out how many passed.
            Some(place)
                if readings.is_empty()
                    && force == Force::Firm
                    && is_a_count
                    && !self.asked.contains(place) =>
            {
                Ok(count(About::Exhibit(*place), metric, value))
            }
            _ => choose(readings, value, force),
        }
    }

    pub(super) fn tests_pass(&self, said: &Said) -> Tied {
        let runs = self.runs(said)?;
        let mut places = self.latest(runs.places);
        if runs.distance > Distance::Clause
            && places.iter().all(|place| self.figure(*place, "tests_run").is_none())
        {
            // The nearest run may be the linter's.
            places.extend(
                self.evidence
                    .on(Topic::Run)
                    .iter()
                    .rev()
                    .take(UNNAMED)
                    .filter(|place| self.figure(**place, "tests_run").is_some()),
            );
        }
        if places.iter().any(|place| self.figure(*place, "tests_run").is_some()) {
            places.retain(|place| self.figure(*place, "tests_run").is_some());
        }
        let passing = places.iter().find(|place| self.figure(**place, "passed") == Some(1));
        let about = match (passing, places.first(), said.force) {
            (Some(place), _, force)
                if force == Force::Firm || !self.evidence.exhibits[*place].superseded =>
            {
                About::Exhibit(*place)
            }
            (None, Some(place), Force::Firm) => About::Exhibit(*place),
            (None, None, Force::Firm) => About::Nothing,
            _ => return Err(UNTIED),
        };
        Ok(Claim { about, says: Says::TestsPass })
    }
}

fn same_command(one: &Request, other: &Request) -> bool {
    matches!((one, other), (Request::Run(one), Request::Run(other)) if command::essence(&one.argv) == command::essence(&other.argv))
}
