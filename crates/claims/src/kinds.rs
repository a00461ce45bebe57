//! The kinds of claim, a file each, and what they find in a sentence.

mod bounds;
mod checks;
mod counts;
mod extent;
mod figures;
mod files;
mod git;
mod lines;
mod quotes;
mod runs;
mod searches;

use std::ops::Range;

use crate::{
    Named, Run, Says,
    outline::Voice,
    sentence::Sentence,
    totals::{self, Example},
    words::*,
};

/// What one sentence gave, by the places of its tokens.
#[derive(Default)]
pub struct Found {
    pub claims: Vec<(Says, Range<usize>)>,
    pub asides: Vec<(&'static str, usize)>,
    pub mentions: Vec<(Named, usize)>,
    /// The numbers that have been read, or that are places and names.
    used: Vec<usize>,
    before: Before,
    /// How many tests the message has called new.
    new_tests: Option<u64>,
    pub examples: Option<Vec<Example>>,
}

/// What the paragraph has spoken of, for "it", "they" and "all" to stand for.
#[derive(Default)]
struct Before {
    runs: Vec<Run>,
    commits: Vec<String>,
    paths: Vec<String>,
    /// The last sentence spoke of a part of a file, and of no file.
    names_a_part: bool,
}

impl Found {
    fn say(&mut self, says: Says, from: usize, to: usize) {
        self.claims.push((says, from.min(to)..from.max(to) + 1));
    }

    pub fn forget(&mut self) {
        self.before = Before::default();
    }
}

pub fn read(sentence: &Sentence, found: &mut Found) {
    found.used.clear();
    let own = sentence.tokens.iter().position(|token| !token.borrowed).unwrap_or(0);
    // `PATH:12: TEXT` is a search's hit, in the file's words, unless it cites a receipt.
    let is_a_hit = sentence.is(own, PATH)
        && sentence.tokens[own].value.is_some()
        && sentence.among(own + 1, ":")
        && sentence.tokens[own].at
            == (sentence.tokens[own].start..sentence.tokens[own + 1].at.start)
        && !sentence.has(sentence.all(), ID);
    if sentence.voice == Voice::Own {
        lines::read(sentence, found);
    }
    if is_a_hit {
        return;
    }
    figures::read_equations(sentence, found);
    quotes::read(sentence, found);
    checks::note_failures(sentence, found);
    if sentence.voice != Voice::Quoted {
        if sentence.has(sentence.all(), NUMBER | NONE | NOT) {
            counts::read(sentence, found);
        }
        if sentence.has(sentence.all(), CHECK | COMMAND | PASS | FAIL | CLEAN | PATH)
            || !found.before.runs.is_empty()
        {
            checks::read(sentence, found);
        }
        git::read(sentence, found);
        files::read(sentence, found);
        extent::read(sentence, found);
        searches::read(sentence, found);
        figures::read(sentence, found);
    }
    found.before.names_a_part = !sentence.has(sentence.all(), PATH)
        && sentence.tokens.last().is_some_and(totals::names_a_part);
    found.claims.sort_by_key(|(_, part)| part.start);
    list_other_numbers(sentence, found);
}

fn list_other_numbers(sentence: &Sentence, found: &mut Found) {
    for (at, token) in sentence.tokens.iter().enumerate() {
        let is_a_count = token.is(NUMBER) && (token.word.len() < 2 || sentence.is(at + 1, UNIT));
        if is_a_count && !token.borrowed && !found.used.contains(&at) {
            let reason = match token.hedge {
                Some(Hedge::Plan) => "a plan or a requirement",
                Some(Hedge::Earlier) => "an earlier value",
                Some(Hedge::Disowned) => "denied, or somebody else's figure",
                None => "not a total that can be checked",
            };
            found.asides.push((reason, at));
        }
    }
}
