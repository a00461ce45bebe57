//! Reads a message into typed claims. It sees no file and no figure, so it cannot bend a claim to fit.
//!
//! 1. `outline` cuts the message into lines, cells and fields, each under its heading or label.
//! 2. `token` cuts a line into words, paths and numbers, in the classes of `words`.
//! 3. `sentence` finds the phrases, and by `moods` marks what is planned, past, denied or somebody else's.
//! 4. `things` and `verbs` reword it, so that "the guide" is a path and "checked in" is "committed".
//! 5. Each of `kinds` finds one kind of claim in a sentence, by the patterns of `shape`.
//! 6. The `tagger` scores each word, and `kinds::tagged` weighs and adds to those claims by its scores.
//! 7. `doubts` drops what is only implied, where the message also says something against it.

mod admission;
mod blocked;
mod claim;
mod cues;
mod doubts;
mod ellipses;
mod ids;
mod kinds;
mod moods;
mod outline;
mod sentence;
mod shape;
mod survey;
pub mod tagger;
mod things;
mod token;
mod verbs;
mod words;

pub use admission::{admits, owns_up};
pub use blocked::blocked;
pub use claim::{Bound, Check, Claim, Figure, Files, Group, Named, Outcome, Run, Says, Subject};
pub use ids::cited;
pub use survey::{Aside, Likely, Mention, Reach, Search, Survey, Tally};
pub use things::is_a_marker;

/// What `message` says is so, in the order in which it says it.
pub fn read(message: &str) -> Vec<Claim> {
    Survey::of(message).claims
}
