//! Weighs what the shapes have found by the tagger's scores, and adds what only the tagger finds.
//!
//! A score is log-odds in tenths. The bars were chosen on messages that the tagger was not trained on.

mod meaning;
mod numbers;
mod support;

use std::ops::Range;

use super::{Found, figures::Total, files, searches, tallies};
use crate::{
    Check, Named, Says,
    outline::Form,
    sentence::Sentence,
    tagger::{Scores, Tag, Words},
    token::Token,
    words::*,
};

/// Below this, a tag is not there, whatever a shape has found.
const NEVER: i32 = -10;
/// Above this, a tag is a claim, where nothing casts doubt on it.
const ENOUGH: i32 = 8;
/// Above this, the tagger overrules a shape on how far the words reach.
const SURE: i32 = 20;

/// Without one of these, "all clean" may be of the checks.
const OF_GIT: &str = "checkout commit commits committed dirty git pending repo repository staged tree uncommitted \
    unstaged untracked working workspace worktree";

const OF_PUSHES: &str = "ahead branch commit commits local locally pushed unpushed";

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

    /// Whether the words around `at` leave something out of what they say of a whole.
    fn makes_an_exception(&self, at: usize) -> bool {
        let clause = self.sentence.clause(at);
        self.sentence.has(clause.clone(), EXCEPT)
            || self.sentence.says(clause, "aside else otherwise")
    }

    /// It was trained on plain sentences, and knows less of notes that are thick with code, or of headings.
    fn strangeness(&self, at: usize) -> i32 {
        let is_code = |other: &usize| {
            *other != at
                && self.sentence.is(*other, LITERAL | FOLDER)
                && !self.sentence.is(*other, COMMAND | REMOTE)
        };
        6 * self.sentence.all().filter(is_code).count() as i32
            + 10 * i32::from(self.sentence.tokens[at].borrowed)
    }

    /// The score above which a tag at `at` is held against the message. A linear score adds up words, and
    /// is poor at how they bear on each other, so the bar is higher wherever they may.
    fn bar(&self, at: usize, tag: Tag, found: &Found) -> Option<i32> {
        use Tag::*;
        let (sentence, token, all) =
            (self.sentence, &self.sentence.tokens[at], self.sentence.all());
        let tells_of_a_failure = found.mentions.iter().any(|(named, _)| *named == Named::Failure);
        let is_answered_no = sentence.among(all.end - 1, "false no ✗");
        let own = match tag {
            _ if sentence.among(at.wrapping_sub(1), "unlike") => return None,
            AllPushed if sentence.tokens.iter().any(|it| it.text.ends_with('/')) => return None,
            _ if is_answered_no && tag != Unchanged => return None,
            Passes | Absent | Unchanged if self.makes_an_exception(at) => return None,
            _ if tag.is_loose() && self.makes_an_exception(at) => return None,
            Passes
                if token.is(TESTS | BUILD)
                    && (tells_of_a_failure || !sentence.has(all.clone(), PASS | CLEAN)) =>
            {
                return None;
            }
            Absent if !token.is(COMMAND) && !searches::is_textual(sentence, 0, all.end, at) => {
                return None;
            }
            Green
                if sentence.has(all.clone(), NOT | NONE | NUMBER | FAIL)
                    || sentence.says(all.clone(), "about most") =>
            {
                return None;
            }
            Green if sentence.form == Form::Field => return None,
            AllPass
                if sentence
                    .all()
                    .any(|at| sentence.among(at, "of") && sentence.is(at + 1, NUMBER)) =>
            {
                return None;
            }
            Edited if sentence.says(at.saturating_sub(5)..at, files::POINTS_AT) => return None,
            Edited if files::denies_edits(sentence, at) => return None,
            // "I removed the a.py import".
            Deleted
                if sentence
                    .tokens
                    .get(at + 1)
                    .is_some_and(|next| next.among("import imports entry line")) =>
            {
                return None;
            }
            Unchanged
                if sentence.has(all.clone(), HASH) || sentence.says(all.clone(), "existing") =>
            {
                return None;
            }
            // These only weigh against other claims. A cited search is for `tallies` to read.
            Fails => return None,
            Absent | Present | NoHits | Matches if !found.cited.searches.is_empty() => return None,
            AllPushed
                if !sentence.has(all.clone(), REMOTE) && !sentence.says(all.clone(), OF_PUSHES) =>
            {
                return None;
            }
            AllCommitted if !sentence.says(all.clone(), OF_GIT) => return None,
            Passed | Failed | Skipped | Tests
                if !sentence.has(all.clone(), TESTS | PASS | FAIL | SKIP) =>
            {
                return None;
            }
            Tests if sentence.has(sentence.phrase(at), CHANGE) => return None,
            // Sessions, builds and much else have longer hashes.
            Commit if token.text.len() > 7 => return None,
            _ if token.negated && tag.family() == Some(Count) => return None,
            Edited | Created | Deleted | Pushed | Committed if token.negated => 20,
            Edited if sentence.has(all.clone(), PROBLEM | FAIL) => 15,
            Commit if sentence.has(all.clone(), NOT | NONE) => 30,
            Only | Uncommitted | Unpushed | Commit => 10,
            Pushed if token.is(HASH) => 10,
            _ => 0,
        };
        let hedge = match token.hedge {
            None => 0,
            Some(Hedge::Plan)
                if sentence.has(all, IF) || sentence.says(sentence.all(), "will would") =>
            {
                return None;
            }
            Some(Hedge::Plan) => 20,
            Some(_) => 10,
        };
        Some(ENOUGH + own + hedge + self.strangeness(at))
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
