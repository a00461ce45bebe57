//! What the words may say of a cited receipt. It counts against a reply only if the reply nowhere gives
//! that figure rightly, for then the words can hardly be of anything else.

use std::collections::HashMap;

use receipt_base::RootPath;
use receipt_claims::{Bound, Claim, Figure, Likely, Reach, Says, Subject, Tally};

use super::{
    Outcome, Reading, Tier, UNTIED, choose, expects,
    near::{FEW, Near, Topic},
};
use crate::claim::{About, Expects};

/// A likely total of no more than one in so many of the signed one is taken for a part's.
const PART: u64 = 2;
/// The same of a doubtful one.
const SMALL_PART: u64 = 6;
/// One that is only likely, and so many times the file's, is taken for a limit or a source's.
const SEVERAL_TIMES: u64 = 3;

/// Where a reply last gives each figure.
#[derive(Default)]
struct Given {
    /// By exhibit and metric.
    rightly: HashMap<(usize, String), usize>,
    /// By value, of the numbers that claim nothing.
    loosely: HashMap<u64, usize>,
}

impl Tier<'_> {
    /// Those of the likely claims that are judged. `firm` is what the others came to, of which the
    /// doubtful are excused alike.
    pub(super) fn likely(&mut self, firm: &mut [Outcome]) -> Vec<(usize, Vec<(About, Expects)>)> {
        let survey = self.survey;
        let tie = |(place, Likely { claim, tally }): (usize, &Likely)| {
            let outcome = match (tally, &claim.says) {
                (Some(tally), _) => self.tally(claim, tally),
                (None, Says::Figure(figure)) => self.cited_figure(claim, figure),
                _ => Err(UNTIED),
            };
            Some((place, outcome.ok()?))
        };
        let mut likely: Vec<_> = survey.likely.iter().enumerate().filter_map(tie).collect();
        let mut given = Given::default();
        let firm_found = survey
            .claims
            .iter()
            .zip(&*firm)
            .filter_map(|(claim, it)| Some((claim, it.as_ref().ok()?)));
        let likely_found =
            likely.iter().map(|(place, found)| (&survey.likely[*place].claim, found));
        for (claim, found) in firm_found.chain(likely_found) {
            for (place, metric, said, signed) in found.iter().filter_map(|it| self.figures(it)) {
                if said == Bound::exactly(signed) {
                    let last = given.rightly.entry((place, metric.into())).or_default();
                    *last = claim.words.end.max(*last);
                }
            }
        }
        given.loosely.extend(survey.asides.iter().filter_map(|it| Some((it.value?, it.words.end))));
        likely.retain(|(place, found)| {
            let claim = &survey.likely[*place].claim;
            !found.iter().any(|it| self.is_excused(claim, it, false, &given))
        });
        for (claim, outcome) in survey.claims.iter().zip(firm) {
            let is_doubtful = match claim.says {
                Says::Figure(Figure { is_doubtful, .. }) => is_doubtful,
                // "One in seven tests fails (2 of 14)."
                Says::Tests { .. } => self.message[claim.words.end..]
                    .strip_prefix(" (")
                    .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())),
                _ => false,
            };
            if is_doubtful
                && outcome.iter().flatten().any(|it| self.is_excused(claim, it, true, &given))
            {
                *outcome = Err("may be of a part, or of another thing");
            }
        }
        likely
    }

    /// Whether a figure that does not fit may well be of something else. A firm one is only if the
    /// right figure follows it, or it is a small part of a file that it does not name.
    fn is_excused(
        &self,
        claim: &Claim,
        found: &(About, Expects),
        is_firm: bool,
        given: &Given,
    ) -> bool {
        let Some((place, metric, said, signed)) = self.figures(found) else {
            return match found {
                (About::Exhibit(place), _) => {
                    !is_firm && given.rightly.contains_key(&(*place, "matches".into()))
                }
                _ => !is_firm,
            };
        };
        let names_it =
            is_firm && matches!(claim.says, Says::Figure(Figure { of: Subject::Path(_), .. }));
        let is_a_part =
            said.least > 0 && said.most <= signed / if is_firm { SMALL_PART } else { PART };
        let is_too_large = !is_firm && said.least / SEVERAL_TIMES > signed && metric != "tests_run";
        let is_far = match &claim.says {
            Says::Figure(figure @ Figure { is_doubtful: true, .. }) if metric != "matches" => {
                let is_the_sum = |total: &Reading| said.holds(total.signed);
                let mut others = self.exhibits[place].reading.metrics.iter();
                others.any(|(_, other)| !is_firm && other > 3 && said == Bound::exactly(other))
                    || is_a_part && !names_it
                    || is_too_large
                    || self.total_of_all(figure).iter().any(is_the_sum)
            }
            Says::Figure(figure) => figure.is_doubtful && !is_firm,
            _ => false,
        };
        let rightly = given.rightly.get(&(place, metric.into())).filter(|_| !names_it);
        let loosely = given.loosely.get(&signed).filter(|_| signed > 1);
        let is_given =
            rightly.into_iter().chain(loosely).any(|at| !is_firm || *at >= claim.words.end);
        !said.holds(signed) && (is_far || is_given)
    }

    /// The exhibit and the metric that a figure is of, what is said of it, and what is signed.
    fn figures<'a>(&self, found: &'a (About, Expects)) -> Option<(usize, &'a str, Bound, u64)> {
        let (place, metric, said) = match found {
            (About::Exhibit(place), Expects::Count { metric, value }) => {
                (place, metric, Bound::exactly(*value))
            }
            (About::Exhibit(place), Expects::Within { metric, range }) => (place, metric, *range),
            _ => return None,
        };
        Some((*place, metric, said, self.figure(*place, metric)?))
    }

    fn cited_figure(&mut self, claim: &Claim, figure: &Figure) -> Outcome {
        let topic = self.topic_of(claim, figure.metrics);
        let near = self.index.near(self.survey, claim, topic);
        let is_cited = |near: &Near| near.cited_reach().is_some();
        let cited = self.index.nearest(self.survey, claim, topic, is_cited);
        match topic {
            _ if cited.reach > Reach::Line && self.exhibits.len() > 1 => Err(UNTIED),
            // A right figure is not held against the reply, whichever cited file it is of.
            Topic::File => {
                let all = self.index.on(Topic::File);
                let all = &all[..all.len().min(FEW)];
                let mut readings = self.singly(all, figure.metrics);
                readings.extend(self.totals(all, figure.metrics));
                choose(readings, figure.count, false).or_else(|_| self.size(claim, figure))
            }
            Topic::Run => {
                let places = near.places()?;
                let mut readings = self.singly(&places, figure.metrics);
                readings.extend(self.totals(&places, figure.metrics));
                // Failures beside a run that has none may be those that it mends.
                let is_sure = readings.first().is_some_and(|it| it.signed > 0)
                    || self.last_pass.is_none() && near.reach == Reach::Phrase;
                choose(readings, figure.count, is_sure)
            }
            Topic::Search => self.search_figure(claim, figure),
            Topic::Quote => Err(UNTIED),
        }
    }

    fn tally(&mut self, claim: &Claim, tally: &Tally) -> Outcome {
        let searches = self.index.on(Topic::Search);
        let pattern = |place: usize| self.search(place).map(|it| &it.pattern);
        let near = self.index.near(self.survey, claim, Topic::Search);
        let places: Vec<usize> = match tally.search {
            Some(search) => {
                near.first().filter(|it| pattern(*it) == pattern(searches[search])).collect()
            }
            None if near.reach <= Reach::Line || searches.len() == 1 => near.places()?,
            None => Vec::new(),
        };
        let fits = |place: &&usize| {
            self.figure(**place, "matches").is_some_and(|it| tally.count.holds(it))
        };
        let place = *places.iter().find(fits).or(places.first()).ok_or(UNTIED)?;
        // The sum of several searches for one pattern is for the firm reading to judge.
        let alike = searches.iter().take(FEW).filter(|it| pattern(**it) == pattern(place));
        let sum = alike.filter_map(|it| self.figure(*it, "matches")).sum();
        if !fits(&&place) && tally.count.holds(sum) {
            return Err(UNTIED);
        }
        let scopes = &self.search(place).ok_or(UNTIED)?.paths;
        let mut parts = Vec::new();
        for written in &tally.places {
            let called = |scope: &&RootPath| {
                scope.as_str().split(['/', '.']).any(|it| it.eq_ignore_ascii_case(written))
            };
            let path = written.contains(['/', '.']).then(|| self.path_of(written)).flatten();
            match path {
                Some(path) if !scopes.iter().any(|scope| path.is_within(scope)) => {
                    return Err(UNTIED);
                }
                path => parts.push(path.or(scopes.iter().find(called).cloned())),
            }
        }
        let is_whole =
            parts.is_empty() || scopes.iter().all(|scope| parts.contains(&Some(scope.clone())));
        let said = match parts.into_iter().flatten().next() {
            _ if is_whole => expects("matches", tally.count),
            Some(path)
                if let (Some(count), [written]) = (tally.count.exact(), &tally.places[..])
                    && written.contains('.')
                    && self.figure(place, "matches") != Some(0) =>
            {
                self.of_part(place, path, "matches", count)?
            }
            _ if tally.count.least > 0 => {
                expects("matches", Bound { most: u64::MAX, ..tally.count })
            }
            _ if self.figure(place, "matches") == Some(0) => expects("matches", tally.count),
            Some(path) if tally.count.most == 0 => self.of_part(place, path, "matches", 0)?,
            _ => return Err(UNTIED),
        };
        Ok(vec![(About::Exhibit(place), said)])
    }
}
