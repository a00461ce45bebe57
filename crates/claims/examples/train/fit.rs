//! Fits one tag's weights: logistic regression by AdaGrad, with half of the features left out at each step.

use receipt_claims::tagger::{Tag, weights::UNIT};

use crate::corpus::{Corpus, Word, bit};

const ROUNDS: usize = 30;
const STEP: f32 = 0.1;
/// Damps the first steps of a feature that is seldom met.
const INERTIA: f32 = 10.0;
/// After a third of the rounds, a weight that has less effect than this is dropped for good.
const LEAST_EFFECT: f32 = 0.09;
/// The log-odds that a pinned word must reach if it has the tag, and stay under if not.
const PINNED: (f32, f32) = (1.2, -1.2);

/// The words of which any one may bear the tag, and whether one does.
struct Case<'a> {
    words: Vec<&'a Word>,
    has: bool,
    /// For how many rounds it is passed over, being plainly right.
    rest: u8,
}

#[derive(Clone, Copy)]
struct Weight {
    own: f32,
    /// What it takes from the tag that all share.
    shared: f32,
    /// The sum of its squared slopes. Infinite once it is dropped.
    squares: f32,
}

fn score(weights: &[Weight], features: &[u32]) -> f32 {
    features.iter().map(|at| weights[*at as usize].own + weights[*at as usize].shared).sum()
}

impl<'a> Case<'a> {
    fn all(corpus: &'a Corpus, tag: Tag) -> Vec<Self> {
        let bears = |word: &&Word| {
            word.label.known & bit(tag) != 0
                && tag.family().is_none_or(|family| word.label.has & bit(family) != 0)
        };
        let key = |word: &&Word| if tag.is_loose() { word.sentence } else { word.place };
        let mut words: Vec<&Word> = corpus.words.iter().filter(bears).collect();
        words.sort_by_key(key);
        let case = |words: &[&'a Word]| Self {
            words: words.into(),
            has: words[0].label.has & bit(tag) != 0,
            rest: 0,
        };
        words.chunk_by(|a, b| key(a) == key(b)).map(case).collect()
    }

    fn best(&self, weights: &[Weight]) -> &'a [u32] {
        if let [only] = self.words[..] {
            return &only.features;
        }
        let scored = self.words.iter().map(|word| (score(weights, &word.features), &word.features));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&[], |(_, features)| features)
    }
}

struct Random(u64);

impl Random {
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 32) as u32
    }
}

fn learn(case: &mut Case, weights: &mut [Weight], random: &mut Random) {
    let mut half = Vec::with_capacity(256);
    for features in case.best(weights).chunks(32) {
        let mut kept = random.next() >> (32 - features.len());
        while kept != 0 {
            half.push(features[kept.trailing_zeros() as usize]);
            kept &= kept - 1;
        }
    }
    let error = 1.0 / (1.0 + (-2.0 * score(weights, &half)).exp()) - f32::from(case.has);
    case.rest = if error.abs() < 2e-5 { 3 } else { 0 };
    for at in half.into_iter().filter(|_| error.abs() > 2e-3) {
        let weight = &mut weights[at as usize];
        weight.squares += error * error;
        weight.own -= STEP * error / weight.squares.sqrt();
    }
}

/// Moves what is still misread past its bar, mostly by the features that were met least.
fn pin(cases: &[Case], weights: &mut [Weight]) {
    for case in cases.iter().cycle().take(ROUNDS * cases.len()) {
        let features = case.best(weights);
        let short = if case.has { PINNED.0 } else { PINNED.1 } - score(weights, features);
        if (short > 0.0) == case.has {
            let share = |at: &u32| 1.0 + *at as f32;
            let step = short.clamp(-1.0, 1.0) / features.iter().map(share).sum::<f32>();
            features.iter().for_each(|at| weights[*at as usize].own += step * share(at));
        }
    }
}

/// A weight for each of the corpus's features, in the table's units.
pub fn fit(corpus: &Corpus, tag: Tag, shared: &[f32]) -> Vec<i8> {
    let start = |shared: &f32| Weight {
        own: 0.0,
        shared: if tag.family().is_some() { 0.0 } else { *shared },
        squares: INERTIA,
    };
    let mut weights: Vec<Weight> = shared.iter().map(start).collect();
    let (pinned, mut cases): (Vec<_>, Vec<_>) =
        Case::all(corpus, tag).into_iter().partition(|case| case.words[0].label.is_pinned);
    let (mut random, mut mean) = (Random(1), vec![0.0; weights.len()]);
    let rounds = if tag == Tag::Any { ROUNDS / 5 } else { ROUNDS };
    for round in 0..rounds {
        (1..cases.len()).for_each(|at| cases.swap(at, random.next() as usize % (at + 1)));
        for case in &mut cases {
            match case.rest {
                0 => learn(case, &mut weights, &mut random),
                _ => case.rest -= 1,
            }
        }
        if round + 1 == rounds / 3 {
            let is_idle =
                |it: &&mut Weight| it.own.abs() * (it.squares / INERTIA).sqrt() < LEAST_EFFECT;
            weights
                .iter_mut()
                .filter(is_idle)
                .for_each(|it| (it.own, it.squares) = (0.0, f32::INFINITY));
        } else if round >= rounds / 2 {
            mean.iter_mut()
                .zip(&weights)
                .for_each(|(mean, it)| *mean += it.own / (rounds / 2) as f32);
        }
    }
    weights.iter_mut().zip(mean).for_each(|(weight, mean)| weight.own = mean);
    pin(if tag == Tag::Any { &[] } else { &pinned }, &mut weights);
    weights.iter().map(|weight| (weight.own * UNIT).round() as i8).collect()
}
