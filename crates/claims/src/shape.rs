//! Patterns over tokens, in which the kinds of claim are written down.
//!
//! A shape is a row of steps. A step is `word`, `CLASS` or `LIST`, or several with `|` between them; `_` is any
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
    compiled: OnceLock<Compiled>,
}

struct Compiled {
    shapes: Vec<(Opening, Vec<Step>)>,
    /// What any of them may start with.
    opening: Opening,
}

/// The tokens that a shape may start with, and a few more. Nearly all tries end here.
#[derive(Clone, Copy, Default)]
struct Opening {
    classes: Classes,
    /// A bit for the last byte of each word's key.
    keys: [u64; 4],
}

impl Opening {
    fn of(steps: &[Step]) -> Self {
        let mut opening = Self::default();
        for step in steps {
            let Step::Token { classes, words, not, times, .. } = step else { continue };
            if *not {
                break;
            }
            opening.classes |= classes;
            words.iter().for_each(|key| opening.keys[(key >> 6) as usize % 4] |= 1 << (key % 64));
            if times.start > 0 {
                return opening;
            }
        }
        Self { classes: 0, keys: [u64::MAX; 4] }
    }

    fn or(self, other: Self) -> Self {
        let keys = std::array::from_fn(|at| self.keys[at] | other.keys[at]);
        Self { classes: self.classes | other.classes, keys }
    }

    fn admits(&self, token: &Token) -> bool {
        token.is(self.classes)
            || self.keys[(token.key >> 6) as usize % 4] & 1 << (token.key % 64) != 0
    }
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
        let (first, compiled) = (tokens.get(start)?, self.compiled.get_or_init(|| self.compile()));
        compiled.opening.admits(first).then_some(())?;
        let mut shapes = compiled.shapes.iter().filter(|(opening, _)| opening.admits(first));
        shapes.find_map(|(_, steps)| fit(steps, tokens, Match { start, end: start, at: start }))
    }

    fn compile(&self) -> Compiled {
        let compile = |shape: &&'static str| {
            let steps: Vec<Step> = shape.split_ascii_whitespace().map(Step::new).collect();
            (Opening::of(&steps), steps)
        };
        let shapes: Vec<_> = self.source.iter().map(compile).collect();
        let opening = shapes.iter().fold(Opening::default(), |all, (one, _)| all.or(*one));
        Compiled { shapes, opening }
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
        let (mut classes, mut words) = (0, Vec::new());
        add(step.trim_start_matches('!'), &mut classes, &mut words);
        Self::Token { classes, words, not: step.starts_with(['!', '_']), marks, times }
    }
}

fn add(choices: &str, classes: &mut Classes, words: &mut Vec<u64>) {
    for choice in choices.split('|').filter(|choice| *choice != "_") {
        match choice.starts_with(|c: char| c.is_ascii_uppercase()).then(|| words::class(choice)) {
            None => words.push(token::key(choice)),
            Some(Some(class)) => *classes |= class,
            Some(None) => add(words::list(choice), classes, words),
        }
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
