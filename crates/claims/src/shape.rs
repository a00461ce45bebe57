//! Patterns over tokens, in which the kinds of claim are written down.
//!
//! A shape is a row of steps. A step is `word` or `CLASS`, or several with `|` between them; `_` is any
//! token of the phrase. `!` before it turns it round, `@` marks the token that the match is about, and
//! `?` or `*` after it allows it once or a few times. `^` and `$` are the start and end of a phrase.

use std::{ops::Range, sync::OnceLock};

use crate::{
    token::{self, Token},
    words::{self, BREAK, Classes},
};

/// How often `*` may repeat, which keeps matching linear.
const FEW: usize = 6;

pub struct Shapes {
    source: &'static [&'static str],
    compiled: OnceLock<Vec<Vec<Step>>>,
}

#[derive(Clone, Copy)]
pub struct Match {
    pub start: usize,
    pub end: usize,
    /// The token marked with `@`, or else the first.
    pub at: usize,
}

enum Step {
    Start,
    End,
    Token { classes: Classes, words: Vec<u64>, not: bool, marks: bool, times: Range<usize> },
}

impl Shapes {
    pub const fn new(source: &'static [&'static str]) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    /// The first of the shapes that fits from `start` on.
    pub fn at(&self, tokens: &[Token], start: usize) -> Option<Match> {
        let compile = |shape: &&'static str| shape.split_whitespace().map(Step::new).collect();
        let shapes = self.compiled.get_or_init(|| self.source.iter().map(compile).collect());
        shapes.iter().find_map(|steps| fit(steps, tokens, Match { start, end: start, at: start }))
    }

    pub fn all(&self, tokens: &[Token], starts: Range<usize>) -> impl Iterator<Item = Match> {
        starts.filter_map(move |start| self.at(tokens, start))
    }

    pub fn find(&self, tokens: &[Token], starts: Range<usize>) -> Option<Match> {
        self.all(tokens, starts).next()
    }

    pub fn anywhere(&self, tokens: &[Token]) -> Option<Match> {
        self.find(tokens, 0..tokens.len())
    }
}

impl Step {
    fn new(step: &'static str) -> Self {
        let times = match step.as_bytes() {
            b"^" => return Self::Start,
            b"$" => return Self::End,
            [_, .., b'?'] => 0..2,
            [_, .., b'*'] => 0..FEW + 1,
            _ => 1..2,
        };
        let (marks, step) = step.strip_prefix('@').map_or((false, step), |rest| (true, rest));
        let step = &step[..step.len() - usize::from(times.start == 0)];
        let choices = step
            .trim_start_matches('!')
            .split('|')
            .filter(|choice| *choice != "_")
            .flat_map(words::spell_out);
        let (names, words): (Vec<_>, Vec<_>) =
            choices.partition(|choice| choice.starts_with(|c: char| c.is_ascii_uppercase()));
        let classes = names.into_iter().fold(0, |classes, name| classes | words::class(name));
        let words = words.into_iter().map(token::key).collect();
        Self::Token { classes, words, not: step.starts_with(['!', '_']), marks, times }
    }
}

fn fit(steps: &[Step], tokens: &[Token], mut so_far: Match) -> Option<Match> {
    let Some((step, rest)) = steps.split_first() else { return Some(so_far) };
    let is_edge = |at: usize| tokens.get(at).is_none_or(|token| token.is(BREAK));
    let Step::Token { classes, words, not, marks, times } = step else {
        let edge =
            if matches!(step, Step::Start) { so_far.end.wrapping_sub(1) } else { so_far.end };
        return is_edge(edge).then(|| fit(rest, tokens, so_far))?;
    };
    for taken in 0..times.end {
        if taken > 0 {
            let token = tokens.get(so_far.end)?;
            let is_listed = token.is(*classes) || words.contains(&token.key);
            if is_listed == *not || *not && token.is(BREAK) {
                return None;
            }
            so_far.at = if *marks { so_far.end } else { so_far.at };
            so_far.end += 1;
        }
        if let Some(found) = (taken >= times.start).then(|| fit(rest, tokens, so_far)).flatten() {
            return Some(found);
        }
    }
    None
}
