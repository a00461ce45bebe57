//! Figures that differ from the evidence, and are honest all the same.
//!
//! No list of words knows every way to say "earlier", "elsewhere" or "a part". But a writer who gives
//! the true figure too, or parts that add up to it, is not passing another off for it.

use std::collections::{HashMap, HashSet};

use super::Tied;
use crate::{
    claim::{About, Claim, Exhibit, Says},
    reply::{
        statement::{A_CHANGE, A_PART, Force, Size, Subject, What},
        survey::Said,
    },
    typed::figure,
};

const A_CONTRAST: &str = "set beside the true figure, so of another time or thing";
const A_SERIES: &str = "one of a series, so of other things";

/// A figure of the evidence: whose, and which metric.
type Key<'a> = (&'a About, &'a str);

/// Takes back each wrong count that the rest of the reply explains. `tied` is what became of each of `said`.
pub(super) fn excuse(said: &[Said], tied: &mut [Tied], exhibits: &[Exhibit]) {
    let counts: Vec<_> = tied.iter().map(|tied| Count::of(tied, exhibits)).collect();
    let mut context = Context::default();
    for ((said, tied), count) in said.iter().zip(&*tied).zip(&counts) {
        context.note(said, tied, count.as_ref());
    }
    let why = |(said, count): (_, &Option<Count>)| context.excuse(said, count.as_ref()?);
    let reasons: Vec<_> = said.iter().zip(&counts).map(why).collect();
    for (tied, reason) in tied.iter_mut().zip(reasons) {
        if let Some(reason) = reason {
            *tied = Err(reason);
        }
    }
}

/// A count, beside the figure that it is about.
struct Count<'a> {
    key: Key<'a>,
    value: u64,
    signed: u64,
}

impl<'a> Count<'a> {
    fn of(tied: &'a Tied, exhibits: &[Exhibit]) -> Option<Self> {
        let Ok(Claim { about, says: Says::Count { metric, value } }) = tied else { return None };
        let signed = match about {
            About::Exhibit(place) => figure(&exhibits[*place], metric)?,
            About::Total(places) => places
                .iter()
                .filter_map(|place| figure(&exhibits[*place], metric))
                .fold(0, u64::saturating_add),
            About::File(_) | About::Uncovered(_) | About::Nothing => return None,
        };
        let is_a_flag = ["passed", "found"].contains(&metric.as_str());
        (!is_a_flag).then_some(Self { key: (about, metric), value: *value, signed })
    }
}

/// What the whole reply says.
#[derive(Default)]
struct Context<'a> {
    /// The figures that it gives rightly, and whether it does so in running text.
    confirmed: HashMap<Key<'a>, bool>,
    confirmed_on_line: HashSet<(Key<'a>, usize)>,
    /// The numbers that stand bare, each with its line.
    bare: HashSet<(u64, usize)>,
    /// The evidence whose id stands beside words that it bears out.
    spoken_for: HashSet<&'a About>,
    wrong: HashMap<Key<'a>, HashSet<u64>>,
    /// For each metric, the sum of its figures, and how often each is given.
    figures: HashMap<&'a str, (u128, HashMap<u64, u128>)>,
}

impl<'a> Context<'a> {
    fn note(&mut self, said: &Said, tied: &'a Tied, count: Option<&Count<'a>>) {
        match (count, tied) {
            (Some(count), _) if count.value != count.signed => {
                self.wrong.entry(count.key).or_default().insert(count.value);
            }
            (Some(count), _) => {
                *self.confirmed.entry(count.key).or_default() |=
                    !said.is_equation && !said.is_field;
                self.confirmed_on_line.insert((count.key, said.place.line));
                self.spoken_for.extend(said.is_cited.then_some(count.key.0));
            }
            (None, Ok(claim)) if matches!(said.what, What::TestsPass | What::Run { .. }) => {
                self.spoken_for.extend(said.is_cited.then_some(&claim.about));
            }
            (None, _) => {}
        }
        match said.what {
            What::Stray(Some(value)) => drop(self.bare.insert((value, said.place.line))),
            _ if said.force == Force::Hedged(A_CHANGE) => {}
            What::Size(Size { metrics: &[metric, ..], value, .. })
            | What::Run { metric, value }
            | What::Search { metric, value, .. } => {
                let (sum, times) = self.figures.entry(metric).or_default();
                *sum += u128::from(value);
                *times.entry(value).or_default() += 1;
            }
            _ => {}
        }
    }

    fn excuse(&self, said: &Said, count: &Count) -> Option<&'static str> {
        // `lines=3` is the tool's own wording, and a plain "no hits" is a denial. Neither has another reading.
        if count.value == count.signed || said.is_equation || count.value == 0 && said.is_plain {
            None
        } else if count.value > 0 && self.adds_up(count) {
            Some(A_PART)
        } else if self.is_contrast(said, count) {
            Some(A_CONTRAST)
        } else {
            (!said.is_plain && said.is_field && self.wrong[&count.key].len() > 1)
                .then_some(A_SERIES)
        }
    }

    /// Whether the figures for its metric add up to the true one, apart from those that give it outright.
    fn adds_up(&self, count: &Count) -> bool {
        self.figures.get(count.key.1).is_some_and(|(sum, times)| {
            *sum == u128::from(count.signed) * (1 + times.get(&count.signed).unwrap_or(&0))
        })
    }

    fn is_contrast(&self, said: &Said, count: &Count) -> bool {
        let is_beside = self.confirmed_on_line.contains(&(count.key, said.place.line))
            || self.bare.contains(&(count.signed, said.place.line));
        let is_firm = said.force == Force::Firm && (said.is_plain || !said.is_field);
        let confirmed = self.confirmed.get(&count.key);
        let is_given = self
            .figures
            .get(count.key.1)
            .is_some_and(|(_, times)| times.contains_key(&count.signed));
        if !is_firm && is_given {
            true
        } else if matches!(
            said.what,
            What::Size(Size { of: Subject::Path(_) | Subject::Noun(_), .. })
        ) {
            is_beside && !(is_firm && said.is_plain)
                || !said.is_cited
                    && confirmed == Some(&true)
                    && self.spoken_for.contains(count.key.0)
        } else {
            let is_of_its_own_subject = !said.is_cited && (!said.is_plain || said.is_field);
            is_beside
                || confirmed == Some(&true) && count.value < count.signed
                || is_of_its_own_subject && self.spoken_for.contains(count.key.0)
        }
    }
}
