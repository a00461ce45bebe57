//! A token, or a claim that a shape has found, as the classifier sees it: never a name, or a number's value.

use super::features::mix;
use crate::{
    Check, Run, Says, things,
    token::{Token, key},
    words::{self, *},
};

#[derive(Clone, Copy, Default)]
pub struct Word {
    /// Its token's place.
    pub at: usize,
    pub spelling: u64,
    /// The same for the forms of one word, and for the names of checks.
    pub stem: u64,
    /// Its class, or else its stem if it is a mark, or else one key for all other words.
    pub class: u64,
    pub classes: Classes,
    pub cue: Option<u64>,
    pub is_negated: bool,
    pub is_borrowed: bool,
    /// It bears on no claim, and a pattern passes over it.
    pub is_idle: bool,
    /// It joins the items of a list.
    pub is_a_joint: bool,
}

fn stem(word: &str) -> u64 {
    let cut = |ending: &str| word.strip_suffix(ending).filter(|stem| stem.len() > 3);
    key(["ing", "ed", "es", "ly", "s", "e"].into_iter().find_map(cut).unwrap_or(word))
}

impl Word {
    pub fn new(at: usize, token: &Token, is_sought: bool) -> Self {
        let name = |classes| words::name(token.classes & classes).map(key);
        let spelling = match () {
            _ if things::is_a_marker(token.text) => key("MARKER"),
            _ if is_sought => key("LITERAL"),
            _ if token.is(PROGRAM | COMMAND) && token.is(CHECK) => name(CHECK).unwrap_or_default(),
            _ if token.is(COMMAND) => {
                let words = if token.text.starts_with("git ") { 2 } else { 1 };
                token.text.split(' ').take(words).fold(1, |all, word| mix(all, key(word)))
            }
            _ if token.is(NUMBER) && token.value < Some(2) => mix(2, token.value.unwrap_or(0)),
            _ if token.is(REMOTE) && token.word.is_empty() => key("origin"),
            // The tagged messages count none of these, and they are spoken of alike.
            _ if token.among("bytes chars characters newlines") => key("words"),
            _ if token.among("records items entries") => key("rows"),
            _ if token.among("h1 h2 h3 h1s h2s h3s") => key("headings"),
            _ => name(NUMBER | PATH | FOLDER | LITERAL | HASH | ID | URL).unwrap_or(token.key),
        };
        let is_a_check = token.is(CHECK & !CHECKS) && !token.is(LITERAL) | token.is(COMMAND);
        let class = match token.cue {
            _ if is_a_check => key("CHECK"),
            _ if spelling == key("MARKER") || is_sought => key("LITERAL"),
            _ if token.is(REMOTE) => key("REMOTE"),
            _ if token.is(PATH | FOLDER) => key("PATH"),
            _ if token.is(PREPOSITION | BREAK) => token.key,
            _ if token.is(NOT | NONE) => key("NOT"),
            _ if token.is(EVERY) => key("EVERY"),
            _ if token.among("pushed push commit committed commits") => token.key,
            cue => name(!0).or(cue.map(|cue| cue as u64 + 2)).unwrap_or(0),
        };
        Self {
            at,
            spelling,
            stem: if spelling == token.key && !is_a_check { stem(&token.word) } else { class },
            class,
            classes: token.classes,
            cue: token.cue.map(|cue| cue as u64),
            is_negated: token.negated,
            is_borrowed: token.borrowed,
            is_a_joint: token.among(", and or nor"),
            is_idle: token.is(ADVERB | DETERMINER) && !token.is(EVERY),
        }
    }

    pub fn is(&self, classes: Classes) -> bool {
        self.classes & classes != 0
    }
}

/// The kind of a claim, and the name that it is about.
pub fn gist(says: &Says) -> (u64, Option<&str>) {
    let run = |run: &Run| {
        mix(
            u64::from(run.part.is_some()) + 2 * u64::from(run.elsewhere),
            u64::from(run.check == Check::All),
        )
    };
    let (kind, more, name) = match says {
        Says::Implied(says) => {
            let (kind, name) = gist(says);
            return (mix(kind, 1), name);
        }
        Says::Passes(of) => ("passes", run(of), None),
        Says::Fails(of) => ("fails", run(of), None),
        Says::NotRun(_) => ("not-run", 0, None),
        Says::Tests { of, outcome, .. } => ("count", mix(*outcome as u64, run(of)), None),
        Says::Figure(figure) => (figure.metrics[0], u64::from(figure.is_doubtful), None),
        Says::Edited(path) => ("edited", 0, Some(path)),
        Says::Created(path) => ("created", 0, Some(path)),
        Says::Wrote(path) => ("wrote", 0, Some(path)),
        Says::Deleted(path) => ("deleted", 0, Some(path)),
        Says::Unchanged(path) => ("unchanged", 0, Some(path)),
        Says::Undid(path) => ("undid", 0, Some(path)),
        Says::Renamed { from, .. } => ("renamed", 0, Some(from)),
        Says::Committed(hash) => ("committed", 0, hash.as_ref()),
        Says::Pushed { commit, all, .. } => ("pushed", u64::from(*all), commit.as_ref()),
        Says::Unpushed | Says::Local(_) => ("unpushed", 0, None),
        Says::HeldBack | Says::Uncommitted(_) => ("uncommitted", 0, None),
        Says::Absent { text, .. } => ("absent", 0, Some(text)),
        other => (other.kind(), 9, None),
    };
    (mix(key(kind), more), name.map(String::as_str))
}
