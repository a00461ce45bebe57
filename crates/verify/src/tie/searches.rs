//! Which search, or which part of one, a count of hits, a pattern or a place is about.

use receipt_base::RootPath;
use receipt_claims::{Bound, Claim, Figure, Reach, Says, Subject};
use receipt_record::{Request, SearchRequest};

use super::{Outcome, Tier, choose, near::Topic};
use crate::claim::{About, Expects};

/// What searching a part again takes from a reply's allowance, which so covers 256 of them.
const A_SEARCH: usize = 1 << 14;

impl<'a> Tier<'a> {
    pub(super) fn search(&self, place: usize) -> Option<&'a SearchRequest> {
        match self.exhibits[place].request {
            Request::Search(search) => Some(search),
            _ => None,
        }
    }

    /// The search near these words that was for them, or for a list or a pattern that spells them.
    pub(super) fn search_for(&self, claim: &Claim, text: &str) -> Option<usize> {
        let is_for_it = |place: &usize| {
            self.search(*place).is_some_and(|search| {
                let plain = search.pattern.replace(r"\b", "").replace('\\', "");
                let is_it = |said: &str| {
                    said == text || search.ignore_case && said.eq_ignore_ascii_case(text)
                };
                is_it(&search.pattern) || is_it(&plain) || plain.split('|').any(is_it)
            })
        };
        let near = self.index.near(self.survey, claim, Topic::Search);
        let fitting: Vec<usize> = near.first().filter(is_for_it).collect();
        if near.reach <= Reach::Line {
            fitting.first().copied()
        } else {
            self.latest(fitting).first().copied()
        }
    }

    /// That search; or else one that is cited here, and so is passed off as it.
    fn search_meant(&self, claim: &Claim, text: &str) -> Option<usize> {
        self.search_for(claim, text).or_else(|| {
            let near = self.index.near(self.survey, claim, Topic::Search);
            let is_for_calls = |place: &usize| {
                self.search(*place)
                    .is_some_and(|it| it.pattern.replace('\\', "").strip_suffix('(') == Some(text))
            };
            let is_passed_off = |place: &usize| {
                let is_named = self
                    .search(*place)
                    .is_some_and(|it| self.message[claim.sentence.clone()].contains(&it.pattern));
                (near.reach == Reach::Phrase || !self.asked.contains(place) && !is_named)
                    && !is_for_calls(place)
            };
            near.places()
                .ok()
                .filter(|_| {
                    near.reach <= Reach::Line
                        || !self.is_sole_pattern_given && self.is_labelled(claim)
                        // The tool's own output has the id on the next line.
                        || claim.text(self.message).contains("pattern=")
                })?
                .into_iter()
                .find(is_passed_off)
        })
    }

    /// Whether the claim gives a search's pattern, and does not just say that something is not there.
    fn is_labelled(&self, claim: &Claim) -> bool {
        matches!(claim.says, Says::Sought(_)) && claim.text(self.message).contains([':', '=', '`'])
    }

    pub(super) fn sole_pattern(&self) -> Option<&'a str> {
        let [place] = self.index.on(Topic::Search) else { return None };
        Some(&self.search(*place)?.pattern)
    }

    pub(super) fn sought(&self, claim: &Claim, text: &str) -> Outcome {
        let place = self.search_meant(claim, text);
        Ok(place
            .map(|place| (About::Exhibit(place), Expects::Pattern(text.into())))
            .into_iter()
            .collect())
    }

    pub(super) fn absent(&mut self, claim: &Claim, text: &str, within: &[String]) -> Outcome {
        let Some(place) = self.search_meant(claim, text) else { return Ok(Vec::new()) };
        let paths: Vec<RootPath> =
            within.iter().filter_map(|written| self.path_of(written)).collect();
        let is_wider = |path: &RootPath| !self.may_cover(place, path);
        // More than was searched is searched on the spot, and a place in words cannot be.
        if paths.iter().any(is_wider) && self.figure(place, "matches") == Some(0) {
            return Ok(Vec::new());
        } else if paths.len() < within.len() && self.figure(place, "matches") != Some(0) {
            return Err("of a place that the reply gives only in words");
        }
        let mut said = vec![Expects::Pattern(text.into())];
        let parts: Vec<&RootPath> =
            paths.iter().filter(|path| self.is_a_part(place, path, "matches")).collect();
        said.extend(
            parts.is_empty().then(|| Expects::Count { metric: "matches".into(), value: 0 }),
        );
        for path in parts {
            said.push(self.of_part(place, path.clone(), "matches", 0)?);
        }
        said.extend(
            paths.into_iter().filter(|path| self.may_cover(place, path)).map(Expects::Covers),
        );
        Ok(said.into_iter().map(|said| (About::Exhibit(place), said)).collect())
    }

    /// "In docs" is also said of the one document that was searched there.
    fn may_cover(&self, place: usize, path: &RootPath) -> bool {
        !self
            .search(place)
            .is_some_and(|it| it.paths.iter().any(|scope| scope != path && scope.is_within(path)))
    }

    pub(super) fn searched_in(&self, claim: &Claim, written: &str) -> Outcome {
        let near = self.index.near(self.survey, claim, Topic::Search);
        let (Some(path), Ok(places)) = (self.path_of(written), near.places()) else {
            return Ok(Vec::new());
        };
        let takes_it_in = |place: &usize| {
            self.search(*place).is_some_and(|it| it.paths.iter().any(|scope| path.is_within(scope)))
        };
        let is_of_it = near.reach <= Reach::Line || self.index.on(Topic::Search).len() == 1;
        match near.first().find(takes_it_in).or(places.first().copied().filter(|_| is_of_it)) {
            Some(place) if !self.may_cover(place, &path) && !takes_it_in(&place) => {
                Err("wider than the search")
            }
            place => Ok(place
                .map(|place| (About::Exhibit(place), Expects::Covers(path)))
                .into_iter()
                .collect()),
        }
    }

    pub(super) fn search_figure(&mut self, claim: &Claim, figure: &Figure) -> Outcome {
        let metrics = match figure.metrics {
            ["files", others @ ..] => others,
            metrics => &metrics[..1],
        };
        let near = self.index.near(self.survey, claim, Topic::Search);
        let (mut places, reach) = (near.places()?, near.reach);
        // Of several searches, the words are about the one whose pattern they name.
        for words in [&claim.words, &claim.sentence].into_iter().filter(|_| reach > Reach::Phrase) {
            let is_named = |place: &usize| {
                self.search(*place).is_some_and(|it| {
                    it.pattern.len() > 2 && self.message[words.clone()].contains(&it.pattern)
                })
            };
            let named: Vec<usize> = near.first().filter(is_named).collect();
            if !named.is_empty() {
                places = if reach <= Reach::Line { named } else { self.latest(named) };
                break;
            }
        }
        places.sort_unstable();
        places.dedup();
        if places.is_empty()
            && metrics == ["matches"]
            && figure.count == Bound::exactly(0)
            && figure.is_equation
        {
            return Ok(vec![(About::Nothing, super::expects("matches", figure.count))]);
        }
        if let ([place], Subject::Path(at) | Subject::Noun(at), [metric], Some(value)) =
            (&places[..], &figure.of, metrics, figure.count.exact())
            && let Some(path) = self.path_at(at)
            && (figure.is_equation || matches!(figure.of, Subject::Path(_)))
        {
            if self.is_a_part(*place, &path, metric) {
                return Ok(vec![(
                    About::Exhibit(*place),
                    self.of_part(*place, path, metric, value)?,
                )]);
            } else if figure.is_equation {
                let said = [super::expects(metric, figure.count), Expects::Covers(path)];
                return Ok(said.into_iter().map(|said| (About::Exhibit(*place), said)).collect());
            }
        }
        // A file's noun and a bare number give its share: "3 lines (report 2, CSV 1)".
        if let ([place], Subject::Noun(noun), ["matches"]) = (&places[..], &figure.of, metrics)
            && self
                .message
                .get(noun.end..claim.words.end)
                .is_some_and(|it| it.trim().parse::<u64>().is_ok())
            && self.search(*place).is_some_and(|search| search.paths.len() > 1)
            && self
                .figure(*place, "matches")
                .is_some_and(|all| (1..all).contains(&figure.count.most))
        {
            return Err("of a place that the reply gives only in words");
        }
        let mut readings = self.singly(&places, metrics);
        readings
            .extend(self.totals(&places, metrics).into_iter().filter(|_| metrics == ["matches"]));
        choose(readings, figure.count, figure.metrics[0] != "files" || reach <= Reach::Line)
    }

    /// Whether the search looked there and elsewhere too, and its figure is not 0.
    fn is_a_part(&self, place: usize, path: &RootPath, metric: &str) -> bool {
        let scopes = self.search(place).map_or(&[][..], |search| &search.paths);
        scopes.iter().any(|scope| path.is_within(scope))
            && !scopes.iter().all(|scope| scope.is_within(path))
            && self.figure(place, metric) != Some(0)
    }

    pub(super) fn of_part(
        &mut self,
        place: usize,
        path: RootPath,
        metric: &'static str,
        value: u64,
    ) -> Result<Expects, &'static str> {
        // A part can be counted only as it is now.
        if self.exhibits[place].superseded {
            return Err("an earlier value");
        }
        self.spend(A_SEARCH)?;
        Ok(Expects::CountIn { path, metric, value })
    }
}
