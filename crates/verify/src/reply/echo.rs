//! This tool's own commands and output, pasted into a reply.

use std::cell::OnceCell;

use receipt_procedures::Search;
use receipt_record::Request;
use receipt_runners::command;

use super::{
    evidence::{Evidence, Topic},
    statement::{Force, What},
};

/// How many of the latest searches and quotes a pasted line is held against.
const LATEST: usize = 16;

/// The options of `search` and `quote` that take a value.
const VALUED: [&str; 8] =
    ["--glob", "--contract", "-o", "--root", "--home", "--key", "--color", "--signer"];

/// Tells the lines of output that repeat a file's words, and so are not the worker's.
#[derive(Default)]
pub(super) struct Echoes {
    searches: OnceCell<Vec<Search>>,
}

impl Echoes {
    /// Whether `line` is a hit of a search at hand, or a signed note.
    pub fn has(&self, line: &str, evidence: &Evidence) -> bool {
        let latest = |topic| {
            evidence.on(topic).iter().rev().take(LATEST).map(|place| &evidence.exhibits[*place])
        };
        if let Some(said) = line.strip_prefix("note: ") {
            let exhibits = latest(Topic::Search).chain(latest(Topic::Quote));
            let mut notes = exhibits.flat_map(|exhibit| &exhibit.reading.notes);
            return notes.any(|note| said.starts_with(note));
        }
        let Some(text) = hit(line) else { return false };
        let searches = self.searches.get_or_init(|| {
            let with_hits = latest(Topic::Search)
                .filter(|exhibit| exhibit.reading.metrics.get("matches") != Some(0));
            let compiled = with_hits.filter_map(|exhibit| match exhibit.request {
                Request::Search(search) => receipt_observe::pattern(search).ok(),
                _ => None,
            });
            compiled.collect()
        });
        let finds = |search: &Search| {
            search.scanner().scan(&mut text.as_bytes(), 0).is_ok_and(|scan| scan.matches > 0)
        };
        searches.iter().any(finds)
    }
}

/// The TEXT of `PATH:12: TEXT`, unless it cites a receipt, as a worker's own remark on that line may.
fn hit(line: &str) -> Option<&str> {
    let (place, text) = line.split_once(": ")?;
    let is_placed = place.rsplit_once(':')?.1.parse::<u32>().is_ok();
    (is_placed && super::cited(text).is_empty()).then_some(text)
}

/// Whether `line` gives a quote's outcome or an id, as the tool prints them.
pub(super) fn is_output(line: &str) -> bool {
    line.starts_with("receipt r-") || line.contains("  found=")
}

/// What a `receipt search` or `receipt quote` command asks.
pub(super) fn asked(command: &str) -> Vec<(What, Force)> {
    let words = command.strip_prefix("receipt ").and_then(command::words).unwrap_or_default();
    let is_shell = |word: &String| word.starts_with(['>', '<', '|', '&', ';', '#']);
    let mut words = words.into_iter().take_while(|word| !is_shell(word));
    let mut operands = Vec::new();
    while let Some(word) = words.next() {
        match word.as_str() {
            "--" => operands.extend(&mut words),
            option if VALUED.contains(&option) => drop(words.next()),
            option if option.starts_with('-') => {}
            _ => operands.push(word),
        }
    }
    // What the shell puts in place of a variable is not known.
    let is_literal = |word: &str| !word.trim_end_matches('$').contains('$');
    match operands.as_slice() {
        [verb, pattern, paths @ ..] if verb == "search" && is_literal(pattern) => {
            // A path is typed from a folder that the reply does not name.
            let places = paths.iter().map(|path| (What::Searched(path.clone()), Force::Likely));
            places.chain([(What::Pattern(pattern.clone()), Force::Firm)]).collect()
        }
        [verb, _, text] if verb == "quote" && is_literal(text) => {
            vec![(What::Quotation(text.clone()), Force::Firm)]
        }
        _ => Vec::new(),
    }
}
