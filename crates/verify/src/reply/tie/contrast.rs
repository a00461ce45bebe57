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

/// A count, beside the figure that it is about.
struct Count<'a> {
    key: (&'a About, &'a str),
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
        (!["passed", "found"].contains(&metric.as_str())).then_some(Self {
            key: (about, metric),
            value: *value,
            signed,
        })
    }
}

/// Takes back each wrong count that the rest of the reply explains. `tied` is what became of each of `said`.
pub(super) fn excuse(said: &[Said], tied: &mut [Tied], exhibits: &[Exhibit]) {
    let counts: Vec<_> = tied.iter().map(|tied| Count::of(tied, exhibits)).collect();
    let (mut confirmed, mut confirmed_on_line, mut bare_on_line) =
        (HashSet::new(), HashSet::new(), HashSet::new());
    let mut confirmed_in_prose = HashSet::new();
    let mut wrong_values = HashMap::<_, HashSet<u64>>::new();
    let mut figures = HashMap::<&str, Figures>::new();
    for (said, count) in said.iter().zip(&counts) {
        if let Some(count) = count.as_ref().filter(|count| count.value == count.signed) {
            confirmed.insert(count.key);
            confirmed_in_prose.extend((!said.is_equation && !said.is_field).then_some(count.key));
            confirmed_on_line.insert((count.key, said.place.line));
        }
        if let Some(count) = count.as_ref().filter(|count| count.value != count.signed) {
            wrong_values.entry(count.key).or_default().insert(count.value);
        }
        match said.what {
            What::Stray(Some(value)) => drop(bare_on_line.insert((value, said.place.line))),
            _ if said.force == Force::Hedged(A_CHANGE) => {}
            What::Size(Size { metrics: &[metric, ..], value, .. })
            | What::Run { metric, value }
            | What::Search { metric, value } => {
                figures.entry(metric).or_default().add(value);
            }
            _ => {}
        }
    }
    let why = |(said, count): (&Said, &Option<Count>)| {
        // `lines=3` is the tool's own wording, and zero is a claim of absence. Neither has another reading.
        let count = count
            .as_ref()
            .filter(|count| count.value != count.signed && count.value > 0 && !said.is_equation)?;
        let is_named =
            matches!(said.what, What::Size(Size { of: Subject::Path(_) | Subject::Noun(_), .. }));
        let is_firm = said.force == Force::Firm && (said.is_plain || !said.is_field);
        let is_beside = confirmed_on_line.contains(&(count.key, said.place.line))
            || bare_on_line.contains(&(count.signed, said.place.line));
        let is_contrast = is_beside && !(is_firm && is_named && said.is_plain)
            || !is_firm && confirmed.contains(&count.key)
            || !is_named && count.value < count.signed && confirmed_in_prose.contains(&count.key);
        let is_part =
            figures.get(count.key.1).is_some_and(|figures| figures.are_parts_of(count.signed));
        let is_series = !said.is_plain
            && said.is_field
            && wrong_values.get(&count.key).is_some_and(|values| values.len() > 1);
        is_part
            .then_some(A_PART)
            .or(is_contrast.then_some(A_CONTRAST))
            .or(is_series.then_some(A_SERIES))
    };
    let reasons: Vec<_> = said.iter().zip(&counts).map(why).collect();
    for (tied, reason) in tied.iter_mut().zip(reasons) {
        if let Some(reason) = reason {
            *tied = Err(reason);
        }
    }
}

/// All that a reply gives for one metric.
#[derive(Default)]
struct Figures {
    sum: u128,
    times: HashMap<u64, u128>,
}

impl Figures {
    fn add(&mut self, value: u64) {
        self.sum += u128::from(value);
        *self.times.entry(value).or_default() += 1;
    }

    /// Whether they add up to `whole`, apart from those that give it outright.
    fn are_parts_of(&self, whole: u64) -> bool {
        self.sum == u128::from(whole) * (1 + self.times.get(&whole).unwrap_or(&0))
    }
}
