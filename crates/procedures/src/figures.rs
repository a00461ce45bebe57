//! What the procedure of a file's format gives.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub level: u8,
    pub line: u64,
    pub text: String,
}

/// What a format's procedure found in one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    /// In the order of the procedure's definitions. Empty if the file is unreadable as this format.
    pub metrics: Vec<(&'static str, u64)>,
    pub outline: Option<Vec<Heading>>,
    pub delimiter: Option<char>,
    /// For people: their wording is not fixed by a procedure's version, and they quote no input.
    pub notes: Vec<String>,
}

impl Figures {
    pub(crate) fn unreadable(why: String) -> Self {
        Self { notes: vec![why], ..Self::default() }
    }
}
