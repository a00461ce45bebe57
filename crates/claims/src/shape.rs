//! Patterns over tokens, in which the kinds of claim are written down.
//!
//! A shape is a row of steps. A step is `word`, `CLASS` or `LIST`, or several with `|` between them; `_` is any
//! token of the phrase. `!` before it turns it round, `@` marks the token that the match is about, and
//! `?` or `*` after it allows it once or a few times. `^` and `$` are the start and end of a phrase.
//! An adverb or a tick that no step asks for is passed over.
//!
//! `{ a b @c } d` is a bag: a whole phrase that has a token for each step in the braces, in any order, and
//! else only those of the last step and of `GLUE`. So any wording fits it, and a word that it does not know,
//! which may narrow the claim, does not. It runs on from a label into its value. With `!d` it is open:
//! it takes any word but those and the ones of `DOUBT`, and runs on over commas.

use std::{ops::Range, sync::OnceLock};

use crate::{
    token::{self, Token},
    words::{self, ADVERB, BREAK, Classes, FOLDER, LITERAL, NONE, NOT, NUMBER, PATH},
};

/// How often `*` may repeat, which keeps matching linear.
const FEW: usize = 6;
const LONGEST_BAG: usize = 24;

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
        if matches!(steps, [Step::Start, ..]) {
            opening.add(&(ADVERB, vec![token::key("✓")]));
        }
        for step in steps.iter().take_while(|step| !matches!(step, Step::Bag)) {
            let Step::Token { choices, not, times, .. } = step else { continue };
            if *not {
                break;
            }
            opening.add(choices.read());
            if times.start > 0 {
                return opening;
            }
        }
        Self { classes: 0, keys: [u64::MAX; 4] }
    }

    fn add(&mut self, (classes, words): &(Classes, Vec<u64>)) {
        self.classes |= classes;
        words.iter().for_each(|key| self.keys[(key >> 6) as usize % 4] |= 1 << (key % 64));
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
    /// The steps after it are those that a bag needs, and last what it allows.
    Bag,
    Token {
        choices: Choices,
        not: bool,
        marks: bool,
        times: Range<usize>,
    },
}

/// Classes and words, with `|` between them. A short message reaches few steps, so each is read only then.
struct Choices {
    source: &'static str,
    read: OnceLock<(Classes, Vec<u64>)>,
}

static GLUE: Choices = Choices::new("GLUE");
static DOUBT: Choices = Choices::new("DOUBT");

impl Choices {
    const fn new(source: &'static str) -> Self {
        Self { source, read: OnceLock::new() }
    }

    fn read(&self) -> &(Classes, Vec<u64>) {
        self.read.get_or_init(|| {
            let (mut classes, mut words) = (0, Vec::new());
            add(self.source, &mut classes, &mut words);
            (classes, words)
        })
    }

    fn lists(&self, token: &Token) -> bool {
        let (classes, words) = self.read();
        token.is(*classes) || words.contains(&token.key)
    }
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
        let nothing = Match { start, end: start, at: start };
        shapes.find_map(|(_, steps)| match &steps[..] {
            [Step::Bag, needs @ .., allowed] => fill(needs, allowed, tokens, nothing),
            [Step::Start, rest @ ..] => {
                is_edge(tokens, start.wrapping_sub(1)).then(|| fit(rest, tokens, nothing, true))?
            }
            _ => fit(steps, tokens, nothing, false),
        })
    }

    fn compile(&self) -> Compiled {
        let compile = |shape: &&'static str| {
            let steps = shape.split_ascii_whitespace().filter(|step| *step != "}");
            let steps: Vec<Step> = steps.map(Step::new).collect();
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
            b"{" => return Self::Bag,
            [_, .., b'?'] => 0..2,
            [_, .., b'*'] => 0..FEW + 1,
            _ => 1..2,
        };
        let (marks, step) = step.strip_prefix('@').map_or((false, step), |rest| (true, rest));
        let step = &step[..step.len() - usize::from(times.start == 0)];
        let choices = Choices::new(step.trim_start_matches('!'));
        Self::Token { choices, not: step.starts_with(['!', '_']), marks, times }
    }

    fn is_of_names(&self) -> bool {
        matches!(self, Self::Token { choices, .. } if choices.read().0 & LITERAL != 0)
    }

    fn takes(&self, token: &Token) -> bool {
        let Self::Token { choices, not, .. } = self else { return false };
        choices.lists(token) != *not && !(*not && token.is(BREAK))
    }

    /// As the last step of a bag.
    fn allows(&self, token: &Token) -> bool {
        match self {
            Self::Token { not: true, .. } => self.takes(token) && !DOUBT.lists(token),
            _ => self.takes(token) || GLUE.lists(token),
        }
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

fn is_edge(tokens: &[Token], at: usize) -> bool {
    tokens.get(at).is_none_or(|token| token.is(BREAK))
}

fn is_idle(token: &Token) -> bool {
    token.is(ADVERB) || token.word == "✓"
}

/// `is_begun`: the match has its start, so what is idle may be passed over.
fn fit(steps: &[Step], tokens: &[Token], mut so_far: Match, is_begun: bool) -> Option<Match> {
    let Some((step, rest)) = steps.split_first() else { return Some(so_far) };
    let idle = |from: usize, step: &Step| {
        // "Too long" is not "long".
        let is_of_degree = |it: &Token| it.word == "too" && !matches!(step, Step::End);
        let rest = tokens[from..].iter().take(2 * FEW);
        rest.take_while(|it| is_idle(it) && !step.takes(it) && !is_of_degree(it)).count()
    };
    let Step::Token { marks, times, .. } = step else {
        let edge = match step {
            Step::Start => so_far.end.wrapping_sub(1),
            _ => so_far.end + idle(so_far.end, step),
        };
        return is_edge(tokens, edge).then(|| fit(rest, tokens, so_far, is_begun))?;
    };
    for taken in 0..times.end {
        if taken > 0 {
            so_far.end += if is_begun || taken > 1 { idle(so_far.end, step) } else { 0 };
            tokens.get(so_far.end).filter(|token| step.takes(token))?;
            so_far.at = if *marks { so_far.end } else { so_far.at };
            so_far.end += 1;
        }
        let found =
            (taken >= times.start).then(|| fit(rest, tokens, so_far, is_begun || taken > 0));
        if let Some(found) = found.flatten() {
            return Some(found);
        }
    }
    None
}

fn fill(needs: &[Step], allowed: &Step, tokens: &[Token], mut so_far: Match) -> Option<Match> {
    let (start, mut met) = (so_far.start, 0_u32);
    // A bare "No" answers a question, and denies nothing after it.
    let is_an_answer = tokens[start].is(NONE | NOT) && is_edge(tokens, start + 1);
    (is_edge(tokens, start.wrapping_sub(1)) && !is_edge(tokens, start) && !is_an_answer)
        .then_some(())?;
    for at in start..start + LONGEST_BAG {
        if is_edge(tokens, at) {
            if met.count_ones() as usize == needs.len() {
                return Some(Match { end: at, ..so_far });
            }
            let is_a_value = |mark: &&Token| {
                let is_open = matches!(allowed, Step::Token { not: true, .. });
                mark.among(": = →")
                    || mark.among(", - ( )") && is_open
                    || mark.among(", -") && is_edge(tokens, at + 2)
            };
            tokens.get(at).filter(is_a_value)?;
            continue;
        }
        let mut open = needs.iter().enumerate().filter(|(place, _)| met & 1 << place == 0);
        // A folder that is set as code is a place, and no name.
        let is_a_place = tokens[at].is(FOLDER);
        match open.find(|(_, need)| need.takes(&tokens[at]) && !(is_a_place && need.is_of_names()))
        {
            Some((place, need)) => {
                met |= 1 << place;
                so_far.at =
                    if matches!(need, Step::Token { marks: true, .. }) { at } else { so_far.at };
            }
            // A second denial, name or number would say something more.
            None if !tokens[at].is(NONE | NOT | NUMBER | LITERAL | PATH | FOLDER)
                && needs.iter().any(|need| need.takes(&tokens[at])) => {}
            None => allowed.allows(&tokens[at]).then_some(())?,
        }
    }
    None
}
