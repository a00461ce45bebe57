//! What a sentence says, before it is known which receipt bears on it.

use super::words::{CHANGE, Classes, ESTIMATE, GUESS, HEARSAY, NEGATION, PART, PAST, UNREAL};

/// What a unit may mean, the usual metric first.
pub(super) type Metrics = &'static [&'static str];

pub(super) struct Statement {
    /// The token of its sentence at which it stands.
    pub at: usize,
    pub what: What,
    pub force: Force,
}

pub(super) enum What {
    Size(Size),
    Written(String),
    /// A figure of a run.
    Run {
        metric: &'static str,
        value: u64,
    },
    TestsPass,
    Command(String),
    /// A figure of a search, or of its part `within` a path.
    Search {
        metric: &'static str,
        value: u64,
        within: Option<String>,
    },
    Pattern(String),
    Searched(String),
    Quotation(String),
    QuotedFrom(String),
    /// The URL that a quotation is from.
    Page(String),
    /// A figure of a quote.
    Found(u64),
    /// A number that is none of the above; its value, if it stands bare, as in "I count 12".
    Stray(Option<u64>),
}

/// The size of a file, in one of these metrics.
pub(super) struct Size {
    pub metrics: Metrics,
    pub value: u64,
    pub of: Subject,
    /// It is a label and a value, as in a record.
    pub is_labelled: bool,
}

/// Whose size it is, as far as the sentence says.
#[derive(Clone, PartialEq)]
pub(super) enum Subject {
    Path(String),
    /// "The report": the file with that word for its name, if there is one.
    Noun(String),
    /// The sum over the files at hand.
    Several,
    /// The files at hand, or the one file: "in total".
    All,
    Unsaid,
}

/// How far the words commit their writer, from most to least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Force {
    Firm,
    /// Of the whole, unless of a small part or change, so false only if it is over half the whole.
    Likely,
    /// Of the whole or of a part, so false only if it exceeds the whole.
    AtMost,
    /// As `AtMost`, but perhaps of something else, unless its own line names the evidence.
    Loose,
    /// Perhaps of something else, but set right before an id, so false if it is near the whole.
    Backed,
    /// Of an earlier time, so firm beside the id of a run that has been repeated since, and else as `IfSo`.
    Earlier,
    /// May be of another time or thing, so a claim only if the evidence at hand agrees.
    IfSo,
    /// No claim, for this reason.
    Hedged(&'static str),
}

pub(super) const A_PLAN: &str = "a plan or a requirement";
pub(super) const A_PART: &str = "a part, not a total";
pub(super) const A_CHANGE: &str = "a change, not a total";
pub(super) const AN_ESTIMATE: &str = "an estimate or a bound";
pub(super) const EARLIER: &str = "an earlier value";
pub(super) const UNTIED: &str = "not tied to any evidence";

impl Force {
    /// What words of these classes make of a figure that they govern.
    pub fn hedged_by(classes: Classes) -> Option<Self> {
        const HEDGES: [(Classes, &str); 6] = [
            (UNREAL, A_PLAN),
            (NEGATION | HEARSAY, "denied, or somebody else's figure"),
            (CHANGE, A_CHANGE),
            (PAST, EARLIER),
            (PART, A_PART),
            (ESTIMATE | GUESS, AN_ESTIMATE),
        ];
        HEDGES.iter().find(|(class, _)| classes & class != 0).map(|(_, why)| Self::Hedged(why))
    }

    pub fn weakest(self, other: Self) -> Self {
        let (firmer, weaker) = if other > self { (self, other) } else { (other, self) };
        match (firmer, weaker) {
            (Self::Hedged(_), _) => self,
            // The id settles which run is meant, and no other doubt.
            (Self::Likely | Self::AtMost | Self::Loose, Self::Earlier) => Self::IfSo,
            _ => weaker,
        }
    }

    /// What a label with this force makes of a run, a search or a quote below it.
    pub fn for_outcomes(self) -> Self {
        match self {
            Self::Hedged(A_CHANGE | A_PART) | Self::Likely => Self::Firm,
            Self::Hedged(_) => Self::IfSo,
            force => force,
        }
    }
}
