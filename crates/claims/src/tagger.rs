//! A linear classifier that tags the words of a sentence with what is claimed of them.
//!
//! `examples/train.rs` makes its weights from the tagged messages in `tagged/`, whose README defines each tag.

mod features;
mod tag;
pub mod weights;
mod word;

pub(crate) use features::Words;
pub use tag::Tag;

/// A word that may have a tag, as the trainer gets it.
pub struct Example {
    /// Its byte in the message.
    pub start: usize,
    /// The same for all the words of one sentence.
    pub sentence: usize,
    /// Its word, or the class that stands for it.
    pub spelling: u64,
    pub is_a_check: bool,
    /// What it says if it is a total.
    pub figure: Option<crate::Figure>,
    pub features: Vec<u64>,
}

/// For each tag, the log-odds in tenths that a word has it.
pub(crate) struct Scores([i32; Tag::ALL.len()]);

impl Scores {
    /// Of a tag that the word cannot have.
    pub const NONE: i32 = -100_000;

    /// `None` where training never saw this word with a tag.
    pub fn of(words: &Words, at: usize) -> Option<Self> {
        let mut tags = weights::of(weights::gate(words.spelling(at)?)).peekable();
        tags.peek()?;
        let mut scores = [10 * Self::NONE; Tag::ALL.len()];
        tags.for_each(|(tag, _)| scores[tag] = 0);
        words.features(at, &mut |feature| {
            weights::of(feature).for_each(|(tag, weight)| scores[tag] += weight);
        });
        Some(Self(scores))
    }

    pub fn get(&self, tag: Tag) -> i32 {
        let of = |tag: Tag| self.0[tag as usize];
        let first = of(tag.family().unwrap_or(tag)) + of(Tag::Any) / 2;
        tag.family().map_or(first, |_| first.min(of(tag))) * 10 / weights::UNIT as i32
    }
}
