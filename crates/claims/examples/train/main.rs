//! Trains the tagger on the messages in `tagged/`, and writes `src/tagger/weights.bin`:
//!
//!     cargo run --release -p receipt-claims --example train
//!
//! It takes about a minute, and the same messages give the same weights.

mod corpus;
mod fit;
mod judged;

use std::{fs, io, path::Path};

use corpus::Corpus;
use receipt_claims::tagger::{Tag, weights};

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let corpus = Corpus::read(&folder.join("tagged"), &folder.join("../../tests/replies"))?;
    let mut all = Vec::new();
    let mut shared = vec![0.0; corpus.features.len()];
    for &(tag, _) in Tag::ALL {
        let fitted = fit::fit(&corpus, tag, &shared);
        let kept = corpus.features.iter().zip(&fitted).filter(|(_, weight)| **weight != 0);
        all.extend(kept.map(|(feature, weight)| (*feature, tag, *weight)));
        if tag == Tag::Any {
            shared = fitted.iter().map(|weight| f32::from(*weight) / weights::UNIT / 2.0).collect();
        }
    }
    for (spelling, tags) in &corpus.gates {
        let open = Tag::ALL.iter().filter(|(tag, _)| tags & corpus::bit(*tag) != 0);
        all.extend(open.map(|(tag, _)| (weights::gate(*spelling), *tag, 0)));
    }
    println!("{} words gave {} weights", corpus.words.len(), all.len());
    fs::write(folder.join("src/tagger/weights.bin"), weights::table(all))
}
