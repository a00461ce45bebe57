//! Ties a reply's claims to the receipts that it cites, and to files that can be measured on the spot.
//!
//! Where the words leave several readings open, a claim is false only if it fits none.

mod likely;
mod near;
mod quotes;
mod runs;
mod searches;
mod sizes;

use std::collections::{HashMap, HashSet};

use receipt_claims::{Bound, Claim, Figure, Named, Reach, Says, Search, Subject, Survey};
use receipt_record::Request;

use self::near::{Index, Topic};
use crate::{
    claim::{About, Exhibit, Expects, Tied, Unchecked},
    parent::figure,
    tree::Tree,
    work::excerpt,
};

const UNTIED: &str = "not tied to any evidence";

#[derive(Default)]
pub struct Ties {
    pub tied: Vec<Tied>,
    pub unchecked: Vec<Unchecked>,
    /// The places of the claims that a receipt answers.
    pub answered: HashSet<usize>,
}

struct Tier<'a> {
    message: &'a str,
    survey: &'a Survey,
    exhibits: &'a [Exhibit<'a>],
    tree: &'a Tree<'a>,
    index: Index,
    /// The exhibits whose command, pattern or quotation the reply gives rightly.
    asked: HashSet<usize>,
    /// For the start of each sentence that gives a quote's words rightly, that quote.
    quoted: HashMap<usize, usize>,
    /// The paths that it says are gone.
    gone: HashSet<&'a str>,
    targets: HashMap<&'a str, sizes::Target>,
    /// How many more exhibits may be summed or searched again, which keeps the work linear.
    allowance: usize,
    /// Where it last says that tests pass.
    last_pass: Option<usize>,
    /// There is one search, and its pattern is somewhere in the reply.
    is_sole_pattern_given: bool,
}

/// What a claim comes to, or why it is unchecked. An empty list leaves it to other evidence.
type Outcome = Result<Vec<(About, Expects)>, &'static str>;

/// Reads a reply, with what its searches were for.
pub fn read(message: &str, exhibits: &[Exhibit]) -> Survey {
    let search = |exhibit: &Exhibit| match exhibit.request {
        Request::Search(it) => {
            Some(Search { id: exhibit.id.to_string(), pattern: it.pattern.clone() })
        }
        _ => None,
    };
    Survey::citing(message, &exhibits.iter().filter_map(search).collect::<Vec<_>>())
}

/// `knows_change`: the files that the reply says it wrote are judged by the change since the base.
pub fn tie(
    message: &str,
    survey: &Survey,
    exhibits: &[Exhibit],
    tree: &Tree,
    knows_change: bool,
) -> Ties {
    let gone = survey.claims.iter().filter_map(|claim| match &claim.says {
        Says::Deleted(path) | Says::Undid(path) | Says::Renamed { from: path, .. } => {
            Some(path.as_str())
        }
        _ => None,
    });
    let last_pass = survey.mentions.iter().rfind(|mention| mention.named == Named::Pass);
    let mut tier = Tier {
        message,
        survey,
        exhibits,
        tree,
        index: Index::new(message, survey, exhibits),
        asked: HashSet::new(),
        quoted: HashMap::new(),
        gone: gone.collect(),
        targets: HashMap::new(),
        allowance: 1 << 22,
        last_pass: last_pass.map(|mention| mention.at.start),
        is_sole_pattern_given: false,
    };
    tier.is_sole_pattern_given =
        tier.sole_pattern().is_none_or(|pattern| message.contains(pattern));
    for claim in &survey.claims {
        let Some(place) = tier.rightly_asked(claim) else { continue };
        tier.asked.insert(place);
        if matches!(claim.says, Says::Quotation { .. }) {
            tier.quoted.insert(claim.sentence.start, place);
        }
    }

    let mut outcomes: Vec<Outcome> =
        survey.claims.iter().map(|claim| tier.claim(claim, knows_change)).collect();
    tier.excuse_contrasts(&mut outcomes);
    let likely = tier.likely(&mut outcomes);
    let (mut ties, mut seen) = (Ties::default(), HashSet::new());
    let mut asides: Vec<_> =
        survey.asides.iter().map(|aside| (aside.words.clone(), aside.reason)).collect();
    for (place, (claim, outcome)) in survey.claims.iter().zip(outcomes).enumerate() {
        match outcome {
            Ok(found) => {
                ties.answered.extend((!found.is_empty()).then_some(place));
                let new = found.into_iter().filter(|found| seen.insert(found.clone()));
                ties.tied.extend(new.map(|(about, expects)| Tied {
                    about,
                    expects,
                    words: Some(excerpt(claim.text(message))),
                }));
            }
            Err(reason) => {
                ties.answered.insert(place);
                asides.push((claim.words.clone(), reason));
            }
        }
    }
    let mut judged = HashSet::new();
    for (place, found) in likely {
        let claim = &survey.likely[place].claim;
        judged.insert(claim.words.clone());
        let new = found.into_iter().filter(|found| seen.insert(found.clone()));
        let words = Some(excerpt(claim.text(message)));
        ties.tied.extend(new.map(|(about, expects)| Tied { about, expects, words: words.clone() }));
    }
    asides.retain(|(words, _)| !judged.contains(words));
    let admitted = tier.admissions().into_iter().filter(|found| seen.insert(found.clone()));
    ties.tied.extend(admitted.map(|(about, expects)| Tied { about, expects, words: None }));
    asides.sort_by_key(|(words, _)| words.start);
    let mut listed = HashSet::new();
    asides.retain(|(words, _)| listed.insert(&message[words.clone()]));
    ties.unchecked = asides
        .into_iter()
        .map(|(words, why)| Unchecked { text: excerpt(&message[words]), reason: why.into() })
        .collect();
    ties
}

/// One thing that a figure may be about, and what the evidence has for it.
struct Reading {
    about: About,
    metric: &'static str,
    signed: u64,
}

impl Tier<'_> {
    fn claim(&mut self, claim: &Claim, knows_change: bool) -> Outcome {
        let says = match &claim.says {
            Says::Implied(says)
                if self.exhibits.is_empty()
                    || matches!(**says, Says::Created(_) | Says::Wrote(_)) =>
            {
                return Ok(Vec::new());
            }
            Says::Implied(says) => says,
            says => says,
        };
        match says {
            Says::Created(path) | Says::Wrote(path) if !knows_change => self.written(path),
            Says::Figure(figure) => match self.topic_of(claim, figure.metrics) {
                Topic::File => self.size(claim, figure),
                Topic::Search => self.search_figure(claim, figure),
                Topic::Run => self.run_figure(claim, figure),
                Topic::Quote => {
                    let near = self.index.near(self.survey, claim, Topic::Quote).places()?;
                    choose(self.singly(&near, figure.metrics), figure.count, true)
                }
            },
            Says::Passes(run) => self.passes(claim, run),
            Says::RunPassed(id) => Ok(self.run_passed(id)),
            Says::Fails(run) => self.fails(claim, run),
            Says::Tests { of, outcome, count } => self.test_count(claim, of, *outcome, *count),
            Says::Ran(command) => self.command(claim, command),
            Says::Absent { text, within } => self.absent(claim, text, within),
            Says::Lacks(word) if self.search_for(claim, word).is_some() => {
                self.absent(claim, word, &[])
            }
            Says::Sought(text) => self.sought(claim, text),
            Says::SearchedIn(place) => self.searched_in(claim, place),
            Says::Quotation { text, attributed } => self.quotation(claim, text, *attributed),
            Says::QuotedFrom(source) => self.quoted_from(claim, source),
            _ => Ok(Vec::new()),
        }
    }

    /// A unit such as "files" or "lines" is a search's if a search is cited as near as anything else.
    fn topic_of(&self, claim: &Claim, metrics: &[&str]) -> Topic {
        let reach = |topic| self.index.near(self.survey, claim, topic).cited_reach();
        match metrics {
            [
                "found" | "citations" | "verified" | "partial" | "absent" | "unresolved"
                | "unconfirmable",
            ] => Topic::Quote,
            ["passed" | "exit_code" | "tests_run" | "tests_passed" | "tests_failed", ..] => {
                Topic::Run
            }
            ["matches" | "files_searched" | "files_matched"] => Topic::Search,
            ["matches" | "files", ..] => match (reach(Topic::Search), reach(Topic::File)) {
                (Some(search), file) if file.is_none_or(|file| search <= file) => Topic::Search,
                _ => Topic::File,
            },
            _ => Topic::File,
        }
    }

    fn rightly_asked(&self, claim: &Claim) -> Option<usize> {
        match &claim.says {
            Says::Ran(command) => self.run_of(claim, command),
            Says::Absent { text, .. } | Says::Sought(text) => self.search_for(claim, text),
            Says::Quotation { text, .. } => self.quote_of(claim, text),
            _ => None,
        }
    }

    /// A figure that stands beside the right one is of another time or another thing: "388 lines on
    /// main, and 1,204 here".
    fn excuse_contrasts(&self, outcomes: &mut [Outcome]) {
        let counts = |outcome: &Outcome| match outcome.as_deref() {
            Ok([(About::Exhibit(place), Expects::Count { metric, value })]) => Some((
                (*place, metric.clone()),
                figure(&self.exhibits[*place], metric) == Some(*value),
            )),
            _ => None,
        };
        let claims = &self.survey.claims;
        // For each exhibit and metric, and for the metric of any, the last place where its figure is given rightly.
        let (mut right, mut in_sentence) = (HashMap::new(), HashSet::new());
        for (claim, (what, _)) in claims
            .iter()
            .zip(&*outcomes)
            .filter_map(|(claim, it)| Some((claim, counts(it).filter(|it| it.1)?)))
        {
            in_sentence.insert((claim.sentence.start, what.clone()));
            right.insert((usize::MAX, what.1.clone()), claim.words.start);
            right.insert(what, claim.words.start);
        }
        for (claim, outcome) in claims.iter().zip(outcomes) {
            let Some((what, false)) = counts(outcome) else { continue };
            let topic = Topic::of(&self.exhibits[what.0]);
            let is_cited =
                self.index.near(self.survey, claim, topic).cited_reach() == Some(Reach::Phrase);
            let is_contrast = match &claim.says {
                Says::Figure(Figure { of: Subject::Path(_), is_equation: true, .. }) => false,
                Says::Figure(Figure { of: Subject::Path(_) | Subject::Noun(_), .. }) => {
                    in_sentence.contains(&(claim.sentence.start, what))
                }
                Says::Figure(_) => !is_cited && right.contains_key(&what),
                _ if in_sentence.contains(&(claim.sentence.start, what.clone())) => true,
                _ => {
                    !is_cited
                        && right
                            .get(&(usize::MAX, what.1))
                            .is_some_and(|at| *at > claim.words.start)
                }
            };
            let insists = claim
                .text(self.message)
                .split(' ')
                .any(|it| ["actual", "real", "true"].contains(&it));
            if is_contrast && !insists {
                *outcome = Err("set beside the right figure");
            }
        }
    }

    fn figure(&self, place: usize, metric: &str) -> Option<u64> {
        figure(&self.exhibits[place], metric)
    }

    /// Leaves out what is superseded, unless all is.
    fn latest(&self, mut places: Vec<usize>) -> Vec<usize> {
        let is_current = |place: &usize| !self.exhibits[*place].superseded;
        if places.iter().any(is_current) {
            places.retain(is_current);
        }
        places
    }

    fn singly(&self, places: &[usize], metrics: &[&'static str]) -> Vec<Reading> {
        let read = |&place: &usize| {
            let reading = move |&metric: &&'static str| {
                Some(Reading {
                    about: About::Exhibit(place),
                    metric,
                    signed: self.figure(place, metric)?,
                })
            };
            metrics.iter().filter_map(reading)
        };
        places.iter().flat_map(read).collect()
    }

    fn totals(&self, places: &[usize], metrics: &[&'static str]) -> Vec<Reading> {
        let total = |&metric: &&'static str| {
            let mut parts = self.latest(places.to_vec());
            parts.retain(|place| self.figure(*place, metric).is_some());
            parts.sort_unstable();
            parts.dedup();
            let signed = parts
                .iter()
                .filter_map(|place| self.figure(*place, metric))
                .fold(0, u64::saturating_add);
            (parts.len() > 1).then_some(Reading { about: About::Total(parts), metric, signed })
        };
        metrics.iter().filter_map(total).collect()
    }

    fn spend(&mut self, exhibits: usize) -> Result<(), &'static str> {
        let left = self.allowance.checked_sub(exhibits.saturating_sub(1));
        self.allowance = left.ok_or("too many totals of too many files")?;
        Ok(())
    }
}

/// The reading that fits; or else the first, if the claim is surely of one of them.
fn choose(readings: Vec<Reading>, count: Bound, is_sure: bool) -> Outcome {
    let fitting = readings.iter().position(|reading| count.holds(reading.signed));
    let reading = fitting.or(is_sure.then_some(0)).and_then(|at| readings.into_iter().nth(at));
    let Reading { about, metric, .. } = reading.ok_or(UNTIED)?;
    Ok(vec![(about, expects(metric, count))])
}

fn expects(metric: &str, count: Bound) -> Expects {
    match count.exact() {
        Some(value) => Expects::Count { metric: metric.into(), value },
        None => Expects::Within { metric: metric.into(), range: count },
    }
}
