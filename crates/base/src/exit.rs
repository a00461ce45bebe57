//! The three ways in which a verb can end.

/// Ordered so that `max` gives the ending of the whole: refuted wins over unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Confirmed,
    Unchecked,
    Refuted,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Confirmed => 0,
            Self::Refuted => 1,
            Self::Unchecked => 2,
        }
    }
}
