//! Which run "the tests pass", a count of tests or a command is about.

use receipt_claims::{Bound, Check, Claim, Figure, Named, Outcome as Ended, Reach, Run, Says};
use receipt_record::Request;
use receipt_runners::{Kind, command, shell};

use super::{
    Outcome, Tier, choose,
    near::{FEW, Topic},
};
use crate::claim::{About, Expects};

impl Tier<'_> {
    fn argv(&self, place: usize) -> &[String] {
        match self.exhibits[place].request {
            Request::Run(run) => &run.argv,
            _ => &[],
        }
    }

    /// The runs at hand. Unless its own words have the id, a claim may be of a later run too.
    fn runs(&self, claim: &Claim) -> Result<(Vec<usize>, Reach), &'static str> {
        let near = self.index.near(self.survey, claim, Topic::Run);
        let mut places = near.places()?;
        if near.reach > Reach::Phrase {
            let is_repeated = |later: &usize, place: &usize| {
                self.exhibits[*place].superseded
                    && command::essence(self.argv(*place)) == command::essence(self.argv(*later))
            };
            let later = near.first().filter(|later| {
                !self.exhibits[*later].superseded && places.iter().any(|it| is_repeated(later, it))
            });
            places.extend(later.collect::<Vec<_>>());
        }
        Ok((places, near.reach))
    }

    /// Those of them that counted tests. The nearest run may be the linter's.
    fn test_runs(&self, claim: &Claim) -> Result<(Vec<usize>, Reach), &'static str> {
        let (mut places, reach) = self.runs(claim)?;
        let is_counted = |place: &usize| self.figure(*place, "tests_run").is_some();
        if reach > Reach::Phrase && !places.iter().any(is_counted) {
            places
                .extend(self.index.near(self.survey, claim, Topic::Run).first().filter(is_counted));
        }
        if places.iter().any(is_counted) {
            places.retain(is_counted);
        }
        Ok((places, reach))
    }

    pub(super) fn passes(&self, claim: &Claim, run: &Run) -> Outcome {
        let passed = |place: &&usize| self.figure(**place, "passed") == Some(1);
        let kind = match run.check {
            _ if run.elsewhere => return Ok(Vec::new()),
            Check::Tests => {
                let Ok((places, reach)) = self.test_runs(claim) else { return Ok(Vec::new()) };
                let places = if reach == Reach::Phrase { places } else { self.latest(places) };
                let is_whole =
                    run.part.as_deref().is_none_or(|part| part.eq_ignore_ascii_case("unit"));
                let place = places
                    .iter()
                    .find(passed)
                    .filter(|_| is_whole || reach <= Reach::Line)
                    .or(places.first().filter(|_| is_whole));
                let said = [
                    Some(Expects::TestsPass),
                    (run.all && run.part.is_none()).then_some(Expects::WholeSuite),
                ];
                let named = place.filter(|place| {
                    run.command
                        .as_ref()
                        .is_some_and(|it| command::is_shortening(it, self.argv(**place)))
                });
                let said = said
                    .into_iter()
                    .flatten()
                    .chain(named.and(run.command.clone()).map(Expects::Command));
                return Ok(place.map_or_else(Vec::new, |place| {
                    said.map(|said| (About::Exhibit(*place), said)).collect()
                }));
            }
            Check::Lint | Check::Format => Some(Kind::Lint),
            Check::Types => Some(Kind::Types),
            Check::Build => Some(Kind::Build),
            Check::All => None,
        };
        let near = self.index.near(self.survey, claim, Topic::Run);
        let is_it = |place: &usize| match (&run.command, kind) {
            (Some(command), _) => command::is_shortening(command, self.argv(*place)),
            (None, Some(kind)) => shell::of_argv(self.argv(*place)).is_meant_for(kind),
            (None, None) => {
                near.reach <= Reach::Line && near.places().is_ok_and(|near| near.contains(place))
            }
        };
        let places = self.latest(near.first().filter(is_it).collect());
        let Some(place) =
            places.iter().find(passed).or(places.first().filter(|_| run.part.is_none()))
        else {
            return Ok(Vec::new());
        };
        let said = [Expects::Count { metric: "passed".into(), value: 1 }]
            .into_iter()
            .chain(run.command.clone().map(Expects::Command));
        Ok(said.map(|said| (About::Exhibit(*place), said)).collect())
    }

    pub(super) fn run_passed(&self, id: &str) -> Vec<(About, Expects)> {
        let id = id.parse().ok();
        let mut runs = self.index.on(Topic::Run).iter().take(FEW);
        let place = runs.find(|place| Some(self.exhibits[**place].id) == id);
        let said = Expects::Count { metric: "passed".into(), value: 1 };
        place.map(|place| (About::Exhibit(*place), said)).into_iter().collect()
    }

    /// A failure that the reply goes on to mend was of a run that it need not cite.
    fn is_mended(&self, claim: &Claim) -> bool {
        self.last_pass.is_some_and(|at| at > claim.words.start)
    }

    pub(super) fn fails(&self, claim: &Claim, run: &Run) -> Outcome {
        let is_sure = run.check == Check::Tests
            && run.part.as_deref().is_none_or(|part| part.eq_ignore_ascii_case("unit"))
            && !run.elsewhere
            && self.last_pass.is_none();
        let near = self.test_runs(claim).ok().filter(|(_, reach)| {
            is_sure && (*reach <= Reach::Sentence || self.index.on(Topic::Run).len() == 1)
        });
        let readings = near.map(|(places, _)| self.singly(&places, &["passed"]));
        Ok(choose(readings.unwrap_or_default(), Bound::exactly(0), true).unwrap_or_default())
    }

    pub(super) fn run_figure(&self, claim: &Claim, figure: &Figure) -> Outcome {
        let (places, reach) = self.runs(claim)?;
        let is_a_pass =
            figure.is_equation && figure.metrics != ["exit_code"] && figure.count.least > 0;
        if places.is_empty() && is_a_pass {
            return Ok(vec![(About::Nothing, super::expects(figure.metrics[0], figure.count))]);
        }
        let is_sure = figure.is_equation
            || reach <= Reach::Line
                && (figure.count.least == 0
                    || reach == Reach::Phrase && self.last_pass.is_none()
                    || !self.is_mended(claim));
        choose(self.singly(&places, figure.metrics), figure.count, is_sure)
    }

    pub(super) fn test_count(
        &self,
        claim: &Claim,
        run: &Run,
        outcome: Ended,
        count: Bound,
    ) -> Outcome {
        let metric = match outcome {
            Ended::Passed => "tests_passed",
            Ended::Failed => "tests_failed",
            Ended::Skipped => "tests_skipped",
            Ended::Ran => "tests_run",
        };
        let Ok((places, reach)) = self.test_runs(claim) else { return Ok(Vec::new()) };
        let mut readings = self.singly(&places, &[metric]);
        readings.extend(self.totals(&places, &[metric]));
        // A runner's own total takes in the tests that it skipped.
        let with_skipped = |place: &usize| {
            self.figure(*place, "tests_run")
                .zip(self.figure(*place, "tests_skipped"))
                .is_some_and(|(run, skipped)| count.holds(run.saturating_add(skipped)))
        };
        let is_past =
            claim.text(self.message).split(' ').any(|word| ["had", "was", "were"].contains(&word));
        let is_too_many = readings.iter().all(|reading| reading.signed < count.least);
        let is_sure = match (&run.part, outcome) {
            _ if run.elsewhere || outcome == Ended::Ran && places.iter().any(with_skipped) => false,
            (_, Ended::Failed)
                if count.least > 0
                    && reach > Reach::Phrase
                    && (self.is_mended(claim)
                        || (reach > Reach::Line || is_past)
                            && readings.iter().all(|it| it.signed == 0)) =>
            {
                false
            }
            (Some(part), _) if part.eq_ignore_ascii_case("unit") => true,
            (Some(_), Ended::Skipped | Ended::Ran) => false,
            (Some(_), _) => is_too_many && reach <= Reach::Sentence,
            (None, _) => true,
        };
        match places.first() {
            // The run counted no tests, so it cannot bear out how many passed.
            Some(place)
                if readings.is_empty()
                    && is_sure
                    && matches!(outcome, Ended::Passed | Ended::Ran)
                    && reach <= Reach::Line
                    && !self.asked.contains(place) =>
            {
                Ok(vec![(About::Exhibit(*place), super::expects(metric, count))])
            }
            _ => Ok(choose(readings, count, is_sure).unwrap_or_default()),
        }
    }

    /// The run near a command whose own command that is.
    pub(super) fn run_of(&self, claim: &Claim, said: &str) -> Option<usize> {
        self.index
            .near(self.survey, claim, Topic::Run)
            .first()
            .find(|place| command::is_shortening(said, self.argv(*place)))
    }

    pub(super) fn command(&self, claim: &Claim, said: &str) -> Outcome {
        let near = self.index.near(self.survey, claim, Topic::Run);
        // A run whose command the reply gives elsewhere is not being passed off as this one.
        let is_run = claim
            .text(self.message)
            .split(' ')
            .take(2)
            .any(|word| ["ran", "Ran", "$"].contains(&word))
            || claim.text(self.message).to_lowercase().starts_with("command");
        let passed_off = || {
            let is_of_it = near.reach == Reach::Phrase
                || is_run
                    && shell::read(said).is_meant_for(Kind::Tests)
                    && self.index.on(Topic::Run).len() == 1;
            near.places().ok()?.into_iter().find(|place| is_of_it && !self.asked.contains(place))
        };
        let place = self.run_of(claim, said).or_else(passed_off);
        Ok(place
            .map(|place| (About::Exhibit(place), Expects::Command(said.into())))
            .into_iter()
            .collect())
    }

    /// Citing a run says that it passed, and citing a quote that it was found, unless the words near
    /// its id own up.
    pub(super) fn admissions(&self) -> Vec<(About, Expects)> {
        let mut admitted = Vec::new();
        let is_attributed =
            |claim: &&Claim| matches!(claim.says, Says::Quotation { attributed: true, .. });
        let is_labelled = |gap: std::ops::Range<usize>| {
            gap.len() < 16 && self.message[gap].trim_end_matches([':', ' ', '`']) == ". Receipt"
        };
        let quotations: Vec<_> =
            self.survey.claims.iter().filter(is_attributed).map(|claim| &claim.sentence).collect();
        for (topic, named, metric) in
            [(Topic::Run, Named::Failure, "passed"), (Topic::Quote, Named::Miss, "found")]
        {
            let words: Vec<usize> = self
                .survey
                .mentions
                .iter()
                .filter(|it| it.named == named)
                .map(|it| it.at.start)
                .collect();
            for (at, place) in
                self.index.cited(topic).filter(|(_, place)| self.figure(*place, metric) == Some(0))
            {
                let holds_one = |(_, stretch): &(Reach, std::ops::Range<usize>)| {
                    words
                        .get(words.partition_point(|word| *word < stretch.start))
                        .is_some_and(|word| *word < stretch.end)
                };
                let mut around = self.survey.around_byte(at);
                // Words that are given as the source's own are taken back, if at all, from their sentence on.
                if let Some(quoting) = quotations
                    .get(quotations.partition_point(|it| it.start <= at).wrapping_sub(1))
                    .filter(|it| topic == Topic::Quote && (at < it.end || is_labelled(it.end..at)))
                {
                    around = vec![(
                        Reach::Line,
                        quoting.start..around.first().map_or(at, |(_, line)| line.end),
                    )];
                }
                if around.iter().any(holds_one) {
                    admitted.push((
                        About::Exhibit(place),
                        Expects::Count { metric: metric.into(), value: 0 },
                    ));
                }
            }
        }
        admitted
    }
}
