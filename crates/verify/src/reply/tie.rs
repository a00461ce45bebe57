//! Ties each statement to the evidence that it is about, which makes it a claim.

mod contrast;
mod files;
mod questions;
mod runs;
mod searches;

use std::collections::{HashMap, HashSet};

use super::{
    Files, Statements,
    evidence::Evidence,
    scope::Map,
    statement::{A_PART, Force, UNTIED, What},
    survey::{Said, Survey},
};
use crate::claim::{About, Claim, Says, Unchecked};

/// A claim, or why there is none.
type Tied = Result<Claim, &'static str>;

struct Tier<'a> {
    evidence: &'a Evidence<'a>,
    files: &'a dyn Files,
    map: &'a Map,
    undone: HashSet<&'a str>,
    paths: HashMap<String, files::Target>,
    /// How many more exhibits may be summed, which keeps many totals of many files linear.
    allowance: usize,
    /// The exhibits whose question the reply has put rightly.
    asked: HashSet<usize>,
    /// The quotes whose URL it has given rightly.
    linked: HashSet<usize>,
    /// Where the reply last says that tests pass.
    last_pass: usize,
}

pub(super) fn tie(survey: &Survey, evidence: &Evidence, files: &dyn Files) -> Statements {
    let mut tier = Tier {
        evidence,
        files,
        map: &survey.map,
        undone: survey.undone.iter().map(String::as_str).collect(),
        paths: HashMap::new(),
        allowance: 1 << 22,
        asked: HashSet::new(),
        linked: HashSet::new(),
        last_pass: last_pass(&survey.said),
    };
    tier.asked = survey.said.iter().filter_map(|said| tier.fitting_question(said)).collect();
    tier.linked = survey.said.iter().flat_map(|said| tier.fitting_pages(said)).collect();

    let mut tied: Vec<Tied> = survey.said.iter().map(|said| tier.claim(said)).collect();
    contrast::excuse(&survey.said, &mut tied, evidence.exhibits);

    let mut statements = Statements::default();
    let (mut claimed, mut listed) = (HashSet::new(), HashSet::new());
    for (said, tied) in survey.said.iter().zip(tied) {
        match tied {
            Ok(claim) if claimed.insert(claim.clone()) => statements.claims.push(claim),
            Err(reason) if is_worth_listing(said) && listed.insert(&said.excerpt) => {
                statements.unchecked.push(Unchecked { text: said.excerpt.to_string(), reason });
            }
            _ => {}
        }
    }
    statements
}

/// "12 passed and 2 failed" does not say that tests pass.
fn last_pass(said: &[Said]) -> usize {
    let mut failing_line = None;
    let passes = |said: &&Said| match said.what {
        What::TestsPass | What::Run { metric: "passed", value: 1 } => true,
        What::Run { metric: "tests_passed", .. } => failing_line != Some(said.place.line),
        What::Run { metric: "tests_failed", value: 1.. } => {
            failing_line = Some(said.place.line);
            false
        }
        _ => false,
    };
    said.iter().rev().filter(passes).map(|said| said.place.at).max().unwrap_or(0)
}

/// A word or a literal that might have been part of a claim, and was not, is just prose.
fn is_worth_listing(said: &Said) -> bool {
    match said.what {
        What::Run { metric: "passed", .. }
        | What::Found(_)
        | What::Command(_)
        | What::Pattern(_)
        | What::Quotation(_) => said.force == Force::Firm,
        What::Searched(_) => said.force == Force::Loose,
        What::QuotedFrom(_) | What::Page(_) => false,
        _ => true,
    }
}

impl Tier<'_> {
    fn claim(&mut self, said: &Said) -> Tied {
        if let Force::Hedged(why) = said.force {
            return Err(why);
        }
        match &said.what {
            What::Size(size) => self.size(said, size),
            What::Written(path) => self.written(said, path),
            What::Run { metric, value } => self.run_figure(said, metric, *value),
            What::TestsPass => self.tests_pass(said),
            What::Search { metric, value, within } => {
                self.search_figure(said, metric, *value, within.as_deref())
            }
            What::Found(value) => self.found(said, *value),
            What::Command(_) | What::Pattern(_) | What::Quotation(_) => self.question(said),
            What::Searched(path) | What::QuotedFrom(path) => self.covers(said, path),
            What::Page(url) => self.page(said, url),
            What::Stray(_) => Err(UNTIED),
        }
    }
}

/// One thing that a figure may be about, and what the evidence has for it.
struct Reading {
    about: About,
    metric: &'static str,
    signed: u64,
}

/// Where the words leave several readings open, a figure is false only if it fits none.
fn choose(mut readings: Vec<Reading>, value: u64, force: Force) -> Tied {
    let fitting = readings.iter().position(|reading| reading.signed == value);
    let is_near =
        |reading: &Reading| value == 0 || reading.signed / 2 < value && value / 2 < reading.signed;
    let at = match (fitting, force) {
        (Some(at), _) => at,
        (None, _) if readings.is_empty() => return Err(UNTIED),
        (None, Force::Firm) => 0,
        (None, Force::Likely) if readings.iter().all(|reading| reading.signed / 2 < value) => 0,
        (None, Force::AtMost | Force::Loose)
            if readings.iter().all(|reading| reading.signed < value) =>
        {
            0
        }
        (None, Force::Backed) => readings.iter().position(is_near).ok_or(UNTIED)?,
        (None, Force::Likely | Force::AtMost) => return Err(A_PART),
        (None, _) => return Err(UNTIED),
    };
    let Reading { about, metric, .. } = readings.swap_remove(at);
    Ok(count(about, metric, value))
}

fn count(about: About, metric: &str, value: u64) -> Claim {
    Claim { about, says: Says::Count { metric: metric.into(), value } }
}
