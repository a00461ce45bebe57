//! The alphabet of folded text, and the forms in which that is compared.

// Three kinds of white space, which folding has freed, stand for things that match like `-` and ` `
// but differ from them in whether a match may end there, or need have them.
/// A dash that parts words, where a hyphen joins them.
pub(super) const DASH: char = '\t';
/// A space that groups digits.
pub(super) const DIGIT_SPACE: char = '\r';
/// A hyphen at a line's end, between letters. It may or may not belong to the word.
pub(super) const WRAP: char = '\u{b}';
pub(super) const MINUS: char = '\u{2212}';

/// A byte of folded text as it is compared.
pub(super) fn comparable(byte: u8) -> u8 {
    match char::from(byte) {
        DASH | WRAP => b'-',
        DIGIT_SPACE => b' ',
        '"' => b'\'',
        _ => byte,
    }
}

pub(super) fn is_parting(compared: u8) -> bool {
    matches!(compared, b' ' | b'-')
}

/// A folded word as a list would have it.
pub(super) fn spelling(word: &str) -> String {
    let word = word.to_lowercase();
    if word.contains(WRAP) { word.replace(WRAP, "") } else { word }
}

/// Folded text as it is compared, without its spaces and dashes.
#[derive(Default)]
pub(super) struct Tight {
    pub bytes: Vec<u8>,
    /// The offset in `bytes` at which each was left out.
    partings: Vec<usize>,
}

impl Tight {
    pub(super) fn of(compared: &[u8]) -> Self {
        let mut tight = Self::default();
        for &byte in compared {
            if is_parting(byte) {
                tight.partings.push(tight.bytes.len());
            } else {
                tight.bytes.push(byte);
            }
        }
        tight
    }

    /// The offset in the folded text of the byte at `at`.
    pub(super) fn position(&self, at: usize) -> usize {
        at + self.partings.partition_point(|&parting| parting <= at)
    }
}
