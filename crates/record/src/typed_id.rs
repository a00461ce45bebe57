//! An id as a person types it: whole, or its start, with or without the letter of its kind.
//!
//! Only arguments are read so. A reply, a prompt, a file and a variable hold an [`Id`], since a
//! prefix that is unique today may be another record's tomorrow.

use std::{collections::BTreeSet, fmt, str::FromStr};

use receipt_base::{BadId, Code, Explain, Id, Kind, escape};

const DIGITS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct TypedId {
    /// In lower case.
    text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Unresolved {
    #[error("no id here starts with {0}")]
    Unknown(TypedId),
    #[error("{} is the start of {} ids: {}", .0, .1.len(), listed(.1))]
    Ambiguous(TypedId, BTreeSet<Id>),
}

fn listed(ids: &BTreeSet<Id>) -> String {
    let shown = Vec::from_iter(ids.iter().take(20).map(Id::to_string));
    match ids.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

impl Explain for Unresolved {
    fn code(&self) -> Code {
        match self {
            Self::Unknown(_) => Code::UnknownId,
            Self::Ambiguous(..) => Code::BadId,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Unknown(_) => "`receipt log` lists the records",
            Self::Ambiguous(..) => "type more of the one that you mean",
        }
        .into()
    }
}

impl FromStr for TypedId {
    type Err = BadId;

    fn from_str(typed: &str) -> Result<Self, BadId> {
        let text = typed.trim().to_ascii_lowercase();
        let digits = if Id::resembles(&text) { &text[2..] } else { &text };
        let is_a_start = (1..=DIGITS).contains(&digits.len())
            && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        if !is_a_start {
            typed.parse::<Id>()?;
        }
        Ok(Self { text })
    }
}

impl fmt::Display for TypedId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape::line(&self.text))
    }
}

impl TypedId {
    /// The one of the `known` ids that it starts. Where no letter was typed, only those of the
    /// `wanted` kind count. A whole id needs no list, and is not looked for.
    pub(crate) fn among<I: Iterator<Item = Id>>(
        &self,
        wanted: Option<Kind>,
        known: impl FnOnce() -> I,
    ) -> Result<Id, Unresolved> {
        if let Ok(whole) = self.text.parse() {
            return Ok(whole);
        }
        let fits = |id: &Id| match Id::resembles(&self.text) {
            true => id.to_string().starts_with(&self.text),
            false => {
                wanted.is_none_or(|kind| kind == id.kind())
                    && id.to_string()[2..].starts_with(&self.text)
            }
        };
        let fitting: BTreeSet<Id> = known().filter(fits).collect();
        match fitting.first() {
            None => Err(Unresolved::Unknown(self.clone())),
            Some(only) if fitting.len() == 1 => Ok(*only),
            Some(_) => Err(Unresolved::Ambiguous(self.clone(), fitting)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KNOWN: [&str; 3] =
        ["r-abc00000000000000000", "c-abd00000000000000000", "a-abd10000000000000000"];

    fn found(typed: &str, wanted: Option<Kind>) -> Result<String, Code> {
        let typed: TypedId = typed.parse().map_err(|error: BadId| error.code())?;
        let known = || KNOWN.iter().map(|id| id.parse().unwrap());
        typed.among(wanted, known).map(|id| id.to_string()).map_err(|error| error.code())
    }

    #[test]
    fn a_start_is_enough_if_one_id_has_it() {
        for typed in ["abc", "r-a", " R-ABC ", "abc00000000000000000"] {
            assert_eq!(found(typed, None).as_deref(), Ok(KNOWN[0]), "{typed}");
        }
        assert_eq!(found("abd", None), Err(Code::BadId));
        assert_eq!(found("abd", Some(Kind::Contract)).as_deref(), Ok(KNOWN[1]));
        assert_eq!(found("c-abc", None), Err(Code::UnknownId));
    }

    #[test]
    fn what_could_start_no_id_is_refused() {
        for typed in ["", "r-", "x-ab", "r-xyz", "é", "r-r-a", "abc000000000000000000"] {
            assert!(typed.parse::<TypedId>().is_err(), "{typed}");
        }
    }
}
