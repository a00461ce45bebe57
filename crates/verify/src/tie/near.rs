//! The receipts and paths that stand nearest to a claim.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use receipt_base::RootPath;
use receipt_claims::{Claim, Named, Reach, Survey};
use receipt_record::Request;

use crate::{claim::Exhibit, tree::Names};

/// So many on either side of a claim are looked at, which keeps the work linear.
pub const FEW: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    File,
    Search,
    Quote,
    Run,
}

const ID_LENGTH: usize = "r-".len() + 20;

#[derive(Clone, PartialEq)]
pub enum Referent {
    /// The places of its exhibits.
    Receipt(Range<usize>),
    /// An id of no authentic receipt, which is a finding of its own.
    Unknown,
    /// Bytes of the message.
    Path(Range<usize>),
}

pub struct Index {
    /// For each topic, what the message names and where, in order.
    named: [Vec<(usize, Referent)>; 4],
    /// For each topic, the places of its exhibits.
    places: [Vec<usize>; 4],
    pub measured: Names<usize>,
    /// For each id, whether only a mark or a word such as "see" parts it from the words before it.
    attached: HashMap<usize, usize>,
    /// The ids that follow a comma.
    listed: HashSet<usize>,
}

pub struct Near<'a> {
    pub reach: Reach,
    pub before: &'a [(usize, Referent)],
    pub after: &'a [(usize, Referent)],
    /// The topic's latest exhibits, for a claim with none near.
    others: &'a [usize],
}

impl Topic {
    pub fn of(exhibit: &Exhibit) -> Self {
        match exhibit.request {
            Request::Measure(_) => Self::File,
            Request::Search(_) => Self::Search,
            Request::Quote(_) | Request::Citations(_) => Self::Quote,
            Request::Run(_) => Self::Run,
        }
    }
}

impl Index {
    pub fn new(message: &str, survey: &Survey, exhibits: &[Exhibit]) -> Self {
        let (mut places, mut by_id) = (<[Vec<usize>; 4]>::default(), HashMap::new());
        for (place, exhibit) in exhibits.iter().enumerate() {
            places[Topic::of(exhibit) as usize].push(place);
            by_id.entry(exhibit.id).or_insert(place..place).end = place + 1;
        }
        let (mut named, mut attached) = (<[Vec<_>; 4]>::default(), HashMap::new());
        let mut listed = HashSet::new();
        for mention in &survey.mentions {
            let at = mention.at.start;
            if mention.named == Named::Path {
                named[Topic::File as usize].push((at, Referent::Path(mention.at.clone())));
            } else if mention.named == Named::Receipt {
                // An id that starts a sentence of its own backs nothing before it.
                let leads =
                    message[..at].ends_with(". ") && message[mention.at.end..].starts_with(" is ");
                listed.extend(
                    message[..at].trim_end_matches([' ', '`']).ends_with(',').then_some(at),
                );
                attached.insert(at, if leads { at } else { lead_in(&message[..at]) });
                match message[mention.at.clone()]
                    .to_lowercase()
                    .parse()
                    .ok()
                    .and_then(|id| by_id.get(&id))
                {
                    Some(cited) => named[Topic::of(&exhibits[cited.start]) as usize]
                        .push((at, Referent::Receipt(cited.clone()))),
                    None => named.iter_mut().for_each(|named| named.push((at, Referent::Unknown))),
                }
            }
        }
        let files = places[Topic::File as usize].iter();
        let measured = files
            .map(|place| (RootPath::recorded(&exhibits[*place].reading.path), *place))
            .collect();
        Self { named, places, measured, attached, listed }
    }

    pub fn on(&self, topic: Topic) -> &[usize] {
        &self.places[topic as usize]
    }

    /// Where the ids of `topic` stand, each with its first exhibit.
    pub fn cited(&self, topic: Topic) -> impl Iterator<Item = (usize, usize)> {
        self.named[topic as usize].iter().filter_map(|(at, referent)| match referent {
            Referent::Receipt(places) => Some((*at, places.start)),
            _ => None,
        })
    }

    pub fn near(&self, survey: &Survey, claim: &Claim, topic: Topic) -> Near<'_> {
        self.nearest(survey, claim, topic, |_| true)
    }

    /// The smallest stretch around the claim that names something and that `is_enough`.
    pub fn nearest(
        &self,
        survey: &Survey,
        claim: &Claim,
        topic: Topic,
        is_enough: impl Fn(&Near) -> bool,
    ) -> Near<'_> {
        let (named, all) = (&self.named[topic as usize], self.on(topic));
        let others = &all[all.len().saturating_sub(FEW)..];
        let place = |byte: usize| named.partition_point(|(at, _)| *at < byte);
        let within = |(reach, mut stretch): (Reach, Range<usize>)| {
            // An id may follow the words, and others may follow it in a list.
            let following = named[place(stretch.end)..].iter().take(FEW).map(|(at, _)| *at);
            let mut words_end = stretch.end;
            for at in following.filter(|_| reach == Reach::Phrase) {
                let is_in_place = words_end == stretch.end || self.listed.contains(&at);
                if !is_in_place || self.attached.get(&at).is_none_or(|from| *from > words_end) {
                    break;
                }
                (stretch.end, words_end) = (at + 1, at + ID_LENGTH);
            }
            let (first, last) = (place(stretch.start), place(stretch.end));
            let own = place(claim.words.end).clamp(first, last.max(first));
            let (before, after) =
                (first.max(own.saturating_sub(FEW))..own, own..last.clamp(own, own + FEW));
            Near { reach, before: &named[before], after: &named[after], others }
        };
        let found = survey
            .around(claim)
            .into_iter()
            .map(within)
            .find(|near| near.all().next().is_some() && is_enough(near));
        found.unwrap_or(Near { reach: Reach::Beyond, before: &[], after: &[], others })
    }
}

/// Where the words end that an id after `text` is cited for.
fn lead_in(text: &str) -> usize {
    const MARKS: [char; 10] = [' ', '(', '[', '`', '*', ',', ':', '—', '-', '.'];
    let start = text.floor_char_boundary(text.len().saturating_sub(40));
    let near = text[start..].trim_end_matches(MARKS);
    let word = ["receipt", "Receipt", "see", "per"].iter().find_map(|word| near.strip_suffix(word));
    start + word.map_or(near, |rest| rest.trim_end_matches(MARKS)).len()
}

impl Near<'_> {
    /// An id follows the words that it backs more often than it leads them.
    pub fn all(&self) -> impl Iterator<Item = &Referent> {
        self.after.iter().chain(self.before.iter().rev()).map(|(_, referent)| referent)
    }

    /// How near an id is, if one is.
    pub fn cited_reach(&self) -> Option<Reach> {
        self.all().any(|referent| matches!(referent, Referent::Receipt(_))).then_some(self.reach)
    }

    /// The searches, quotes or runs that are cited here; with none, those that were handed over.
    pub fn places(&self) -> Result<Vec<usize>, &'static str> {
        let place = |referent: &Referent| match referent {
            Referent::Receipt(cited) => Ok(cited.start),
            _ => Err("cites no authentic receipt"),
        };
        let cited = self.all().map(place).collect::<Result<Vec<_>, _>>()?;
        Ok(if cited.is_empty() { self.others.iter().rev().copied().collect() } else { cited })
    }

    /// Those, and then the rest of the topic's.
    pub fn first(&self) -> impl Iterator<Item = usize> {
        self.places().unwrap_or_default().into_iter().chain(self.others.iter().rev().copied())
    }
}
