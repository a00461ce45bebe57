//! What the classifier sees around a word. A feature is a slot's number and a few keys, hashed together.

use std::ops::Range;

use super::{
    Example,
    word::{Word, gist},
};
use crate::{
    Says, Subject,
    kinds::figures::Total,
    sentence::Sentence,
    token::{Token, key},
    words::*,
};

/// So many words on either side are looked at.
const REACH: usize = 16;

pub fn mix(one: u64, other: u64) -> u64 {
    (one.rotate_left(23) ^ other).wrapping_add(1).wrapping_mul(0x9e3779b97f4a7c15)
}

/// A sentence, as the classifier sees it.
pub struct Words<'a> {
    sentence: &'a Sentence<'a>,
    words: Vec<Word>,
    /// The stems of the sentence before.
    earlier: &'a [u64],
    /// What the shapes have found in it.
    claims: &'a [(Says, Range<usize>)],
    totals: &'a [Total],
}

impl<'a> Words<'a> {
    /// `is_sought` tells a cited search's pattern, which may be any word.
    pub fn new(
        sentence: &'a Sentence,
        earlier: &'a [u64],
        claims: &'a [(Says, Range<usize>)],
        totals: &'a [Total],
        is_sought: impl Fn(&Token) -> bool,
    ) -> Self {
        let word = |(at, token)| Word::new(at, token, is_sought(token));
        Self {
            sentence,
            words: sentence.tokens.iter().enumerate().map(word).collect(),
            earlier,
            claims,
            totals,
        }
    }

    pub fn stems(&self) -> Vec<u64> {
        self.words
            .iter()
            .rev()
            .filter(|it| !it.is_idle && !it.is(BREAK))
            .take(REACH)
            .map(|it| it.stem)
            .collect()
    }

    pub(super) fn spelling(&self, at: usize) -> Option<u64> {
        self.words.get(at).filter(|word| !word.is(BREAK)).map(|word| word.spelling)
    }

    pub fn example(&self, at: usize) -> Option<Example> {
        let (spelling, mut features, tokens) =
            (self.spelling(at)?, Vec::new(), &self.sentence.tokens);
        self.features(at, &mut |feature| features.push(feature));
        Some(Example {
            start: tokens[at].at.start,
            sentence: tokens.last()?.at.start,
            spelling,
            is_a_check: self.words[at].class == key("CHECK"),
            figure: self.totals.iter().find(|it| it.at == at).map(|it| it.figure.clone()),
            features,
        })
    }

    /// The words on one side, nearest first, and how many of its own kind are listed with it there.
    /// That list is left out, as is an id in brackets.
    fn side(&self, at: usize, step: isize) -> (Vec<Word>, u64) {
        let next = |at: &usize| at.checked_add_signed(step).filter(|at| *at < self.words.len());
        let is_cited = |at: usize| {
            let is_an_id = |at: usize| self.sentence.is(at, ID);
            is_an_id(at)
                || is_an_id(at + 1) && self.sentence.among(at, "(")
                || is_an_id(at.wrapping_sub(1)) && self.sentence.among(at, ")")
        };
        let places = std::iter::successors(next(&at), next).filter(|at| !is_cited(*at));
        let mut side: Vec<Word> = places.take(2 * REACH).map(|at| self.words[at]).collect();
        let (own, mut listed) = (self.words[at], 0);
        while !own.is(NUMBER)
            && own.class != 0
            && let Some(other) = side.iter().position(|it| !it.is_idle && !it.is_a_joint)
            && side[other].class == own.class
            && side[..other].iter().any(|it| it.is(BREAK))
        {
            side.drain(..=other);
            listed = 1;
        }
        side.truncate(REACH);
        (side, listed)
    }

    pub(super) fn features(&self, at: usize, take: &mut impl FnMut(u64)) {
        let (own, token) = (self.words[at], &self.sentence.tokens[at]);
        let mut add = |slot: u64, parts: &[u64]| {
            take(parts.iter().fold(mix(7, slot), |all, it| mix(all, *it)))
        };
        let hedge = token.hedge.map_or(0, |hedge| hedge as u64 + 1);
        let mood = 2 * hedge + u64::from(own.is_negated);
        let form = self.sentence.form as u64 * 8
            + self.sentence.voice as u64 * 2
            + u64::from(own.is_borrowed);
        add(1, &[]);
        add(2, &[own.spelling]);
        add(3, &[own.class, mood]);
        add(4, &[own.class, form]);
        add(5, &[mood]);
        add(
            6,
            &[
                own.spelling,
                mood,
                u64::from(token.is(PATH) && token.value.is_some()),
                u64::from(token.is_quoted),
            ],
        );

        self.of_total(at, &mut add);
        self.of_phrase(at, &mut add);
        let nearest =
            [(100, -1), (200, 1)].map(|(slot, step)| self.of_side(at, slot, step, &mut add));
        add(9, &[nearest[0][0], nearest[1][0]]);
        add(10, &[own.class, nearest[0][1], nearest[1][1]]);
        if self.words.len() < 12 {
            self.earlier.iter().for_each(|stem| add(13, &[*stem]));
        }
    }

    /// Of a number with a unit.
    fn of_total(&self, at: usize, add: &mut impl FnMut(u64, &[u64])) {
        let Some(Total { unit, layout, figure, is_plain, .. }) =
            self.totals.iter().find(|it| it.at == at)
        else {
            return;
        };
        let token = &self.sentence.tokens[at];
        let subject = match &figure.of {
            Subject::Path(path) => u64::from(path.start > token.start),
            Subject::Noun(_) => 2,
            Subject::Several => 3,
            Subject::Unsaid => 4,
        };
        let (metric, layout) = (key(figure.metrics[0]), *layout as u64);
        let alike = self.totals.iter().filter(|it| it.figure.metrics[0] == figure.metrics[0]);
        add(20, &[metric]);
        add(21, &[layout, subject, u64::from(*is_plain)]);
        add(22, &[layout, metric]);
        add(23, &[u64::from(figure.count.exact().is_some())]);
        add(
            24,
            &[
                alike.clone().filter(|it| it.at < at).count().min(1) as u64,
                alike.filter(|it| it.at > at).count().min(1) as u64,
            ],
        );
        // What follows a unit may narrow it, whichever unit it is.
        let after = |more: usize| {
            self.words
                .get(at.max(*unit) + more)
                .filter(|it| !it.is(ID))
                .copied()
                .unwrap_or_default()
        };
        add(25, &[after(1).spelling]);
        add(26, &[after(1).spelling, after(2).spelling]);
        add(27, &[after(1).class, after(2).class, after(3).class]);
    }

    /// What the shapes have found near the word, and whether its phrase denies anything.
    fn of_phrase(&self, at: usize, add: &mut impl FnMut(u64, &[u64])) {
        let (own, token) = (self.words[at], &self.sentence.tokens[at]);
        let phrase = self.sentence.phrase(at);
        let mut is_read = false;
        for (says, words) in self.claims.iter().take(REACH) {
            let (kind, name) = gist(says);
            let is_near = words.start < phrase.end && phrase.start < words.end;
            let tie = if name == Some(token.text) {
                3
            } else {
                u64::from(is_near) + u64::from(words.contains(&at))
            };
            is_read |= tie > 1;
            add(14, &[kind, tie, u64::from(name.is_some())]);
            add(15, &[kind, tie, own.class]);
        }
        add(16, &[u64::from(is_read), own.class]);
        let nil = [NOT, NONE].map(|class| self.sentence.has(phrase.clone(), class));
        let nil = u64::from(nil[0])
            + 2 * u64::from(nil[1] || self.sentence.says(phrase.clone(), "0 zero"));
        add(17, &[nil, own.class]);
        for word in self.words[phrase].iter().filter(|it| !it.is_idle && it.at.abs_diff(at) < REACH)
        {
            add(18, &[nil, word.stem]);
            add(19, &[nil, word.class]);
        }
    }

    /// Of the words on one side. Gives the stem and the class of the nearest.
    fn of_side(
        &self,
        at: usize,
        slot: u64,
        step: isize,
        add: &mut impl FnMut(u64, &[u64]),
    ) -> [u64; 2] {
        let (own, (side, listed)) = (self.words[at], self.side(at, step));
        let telling = || side.iter().filter(|it| !it.is_idle);
        let row = |of: &mut dyn Iterator<Item = u64>| -> [u64; 6] {
            std::array::from_fn(|_| of.next().unwrap_or(1))
        };
        let spelled = row(&mut side.iter().map(|it| it.spelling));
        let stems = row(&mut telling().map(|it| it.stem));
        let mut last = 1;
        let classes = row(&mut telling()
            .map(|it| it.class)
            .filter(|it| std::mem::replace(&mut last, *it) != *it));
        for length in 1..=3 {
            add(slot, &spelled[..length]);
            add(slot + 1, &stems[..length]);
        }
        for length in 1..=5 {
            add(slot + 3, &classes[..length]);
        }
        add(slot + 5, &[own.spelling, spelled[0]]);
        add(slot + 6, &[own.class, stems[0]]);
        add(slot + 7, &[own.class, classes[0], classes[1]]);
        add(slot + 8, &[listed, classes[0]]);
        if own.is(NUMBER) {
            let unit = side.iter().position(|it| it.is(UNIT | PASS | FAIL | SKIP | PROBLEM));
            let between = side[..unit.unwrap_or(0)].iter().fold(0, |all, it| all | it.classes);
            let unit = unit.map_or(0, |at| side[at].stem);
            add(slot + 9, &[unit, between & (NUMBER | STOP | PAUSE)]);
            add(slot + 10, &[unit, between & NUMBER, classes[0]]);
        }

        // How far off a word is: in the phrase, in the next, in the clause, or beyond.
        let (mut zone, mut previous) = (0, own);
        for word in &side {
            if word.is(BREAK) {
                zone = if word.is(STOP) {
                    3
                } else {
                    zone.max((zone + u64::from(!previous.is(BREAK))).min(2))
                };
            }
            let zone = if word.is_borrowed != own.is_borrowed { 4 } else { zone };
            let denied = u64::from(word.is_negated);
            add(slot + 11, &[zone, word.spelling]);
            add(8, &[word.stem]);
            if let Some(cue) = word.cue {
                add(slot + 19, &[zone, cue]);
                add(slot + 20, &[zone, cue, own.class]);
            }
            if !word.is_idle {
                add(slot + 12, &[zone, denied, word.class]);
                add(slot + 13, &[zone.min(1), previous.stem, word.stem]);
                add(slot + 14, &[zone.min(1), previous.class, word.class]);
                if zone != 3 && !word.is(BREAK) {
                    add(slot + 15, &[denied, word.stem]);
                    add(slot + 16, &[zone.min(1), classes[0], word.stem]);
                }
                previous = *word;
            }
        }
        [stems[0], classes[0]]
    }
}
