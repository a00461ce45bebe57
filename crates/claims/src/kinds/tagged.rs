//! Weighs what the shapes have found by the tagger's scores, and adds what only the tagger finds.
//!
//! A score is log-odds in tenths. The bars were chosen on messages that the tagger was not trained on.

mod bar;
mod meaning;
mod numbers;
mod support;

use std::ops::Range;

use super::{Found, figures::Total, tallies};
use crate::{
    Check, Named, Says,
    sentence::Sentence,
    tagger::{Scores, Tag, Words},
    token::Token,
    words::*,
};

/// Below this, a tag is not there, whatever a shape has found.
const NEVER: i32 = -10;
/// Above this, the tagger overrules a shape on how far the words reach.
const SURE: i32 = 20;

struct Tagged<'a> {
    sentence: &'a Sentence<'a>,
    scores: Vec<Option<Scores>>,
    /// The file that the sentence before was about.
    topic: Option<Range<usize>>,
}

pub fn read(sentence: &Sentence, totals: &[Total], topic: Option<Range<usize>>, found: &mut Found) {
    let searches = &found.cited.searches;
    let is_sought = |token: &Token| searches.iter().any(|it| tallies::spells(token, &it.pattern));
    let words = Words::new(sentence, &found.before.stems, &found.claims, totals, is_sought);
    if let Some(examples) = &mut found.examples {
        examples.extend(sentence.all().filter_map(|at| words.example(at)));
        found.before.stems = words.stems();
        return;
    }
    let tagged = Tagged {
        sentence,
        scores: sentence.all().map(|at| Scores::of(&words, at)).collect(),
        topic,
    };
    found.before.stems = words.stems();
    found.claims.retain_mut(|(says, words)| {
        tagged.narrow(says);
        !tagged.overrules(says, words.clone())
    });
    for at in sentence.all().filter(|at| tagged.scores[*at].is_some()) {
        if sentence.is(at, NUMBER) && !sentence.tokens[at].borrowed && !found.used.contains(&at) {
            tagged.weigh(at, totals.iter().find(|total| total.at == at), found);
        }
        tagged.add(at, found);
    }
}

impl Tagged<'_> {
    fn score(&self, at: usize, tag: Tag) -> i32 {
        self.scores[at].as_ref().map_or(Scores::NONE, |scores| scores.get(tag))
    }

    fn with(&self, tag: Tag) -> impl Iterator<Item = usize> {
        self.sentence.all().filter(move |at| self.score(*at, tag) > 0)
    }

    fn add(&self, at: usize, found: &mut Found) {
        // "I fixed the failing test" owns up to nothing.
        if self.score(at, Tag::Red).max(self.score(at, Tag::Fails)) > SURE
            && !self.sentence.has(self.sentence.all(), CHANGE)
        {
            found.mentions.push((Named::Failure, at));
        }
        for &(tag, _) in Tag::ALL.iter().filter(|(tag, _)| self.score(at, *tag) > NEVER) {
            let Some(says) = self.meaning(at, tag, found) else { continue };
            let score = self.score(at, tag);
            let is_read = |(firm, words): &(Says, Range<usize>)| match (firm, &says) {
                (Says::Passes(firm), Says::Passes(run)) => {
                    firm.check == run.check
                        && (firm.part.as_ref().is_none_or(|part| part.contains('.'))
                            || score < SURE
                            || matches!(run.check, Check::Tests | Check::Build))
                }
                (Says::Tests { of, .. }, Says::Tests { .. }) if words.contains(&at) => {
                    of.part.is_some() || of.all
                }
                (Says::Figure(figure), Says::Tests { .. }) => {
                    figure.is_equation && words.contains(&at)
                }
                _ => *firm == says,
            };
            if self.bar(at, tag, found).is_none_or(|bar| score <= bar) {
                let is_an_admission = matches!(
                    tag,
                    Tag::Fails | Tag::Errors | Tag::Unpushed | Tag::Uncommitted | Tag::Unchanged
                );
                let hint = (says, self.sentence.tokens[at].at.start);
                found.hints.extend(Some(hint).filter(|_| score > 0 || is_an_admission));
            } else if !found.claims.iter().any(is_read) {
                found.say(Says::Implied(says.into()), at, at);
                found.used.push(at);
            }
        }
    }
}
