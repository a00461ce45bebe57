//! How far the tagger bears out what a shape has found.

use std::ops::Range;

use super::{NEVER, SURE, Tagged};
use crate::{
    Bound, Check, Outcome, Run, Says,
    cues::Cue,
    kinds::{bounds::bound, runs},
    tagger::{Scores, Tag::*},
    token::Token,
    words::*,
};

/// Above this, a tag may be there.
const WEAK: i32 = -5;

impl Tagged<'_> {
    /// "The fix is committed, and pushed as well" is of the fix, and not of all the work.
    pub(super) fn narrow(&self, says: &mut Says) {
        let Says::Pushed { all, .. } = says else { return };
        let sentence = self.sentence;
        let things = || sentence.all().filter(|at| !sentence.among(*at, "pushed"));
        let is_of_one =
            things().any(|at| self.score(at, Pushed).max(self.score(at, Unpushed)) > WEAK);
        *all &= !sentence.tokens.iter().any(|it| it.is(FOLDER) && it.text.ends_with('/'));
        *all &= !is_of_one
            || sentence.all().any(|at| self.score(at, AllPushed) > WEAK)
            || sentence.has(sentence.all(), EVERY)
            || sentence.says(sentence.all(), "both");
    }

    /// Whether the tagger is sure that the `words` of a shape do not say what the shape took them to.
    pub(super) fn overrules(&self, says: &Says, words: Range<usize>) -> bool {
        let (sentence, first) = (self.sentence, &self.sentence.tokens[0]);
        let casts_doubt = |token: &Token| {
            token.is(NOT | IF | PLAN | EXCEPT | HEARSAY | EARLIER | EXAMPLE)
                || token.among("neither nobody unknown")
                || matches!(token.cue, Some(Cue::Guess | Cue::Others | Cue::Former | Cue::Later))
        };
        let has_a_reason = sentence.tokens.iter().any(casts_doubt)
            || first.word == "to"
            || first.word.ends_with("ing");
        let bar = NEVER - if has_a_reason || matches!(says, Says::Fails(_)) { 0 } else { SURE };
        // "All green" is too short for it to know.
        let may_overrule = has_a_reason || !matches!(says, Says::Passes(_));
        may_overrule && self.support(says, words).is_some_and(|score| score < bar)
    }

    /// The best score for it, if the tagger has one.
    fn support(&self, says: &Says, words: Range<usize>) -> Option<i32> {
        let (sentence, all) = (self.sentence, self.sentence.all());
        let those = |is_it: &dyn Fn(usize) -> bool| -> Vec<usize> {
            sentence.all().filter(|at| is_it(*at)).collect()
        };
        let named = |name: &str| those(&|at| sentence.tokens[at].text == name);
        let number = |count: Bound| {
            those(&|at| {
                words.contains(&at) && sentence.is(at, NUMBER) && bound(sentence, at) == count
            })
        };
        let check = |check| those(&|at| runs::kind(&sentence.tokens[at]) == Some(check));
        let is_denied =
            sentence.has(all.clone(), NOT | NONE) || sentence.says(all.clone(), "unknown");
        let (places, tags): (Vec<usize>, &[_]) = match says {
            Says::Absent { within, .. }
                if within.is_empty() && self.makes_an_exception(words.start) =>
            {
                return Some(Scores::NONE);
            }
            Says::Edited(path) | Says::Created(path) => {
                (named(path), &[Edited, Created, To, From, Deleted])
            }
            Says::Unchanged(path)
                if named(path).iter().any(|at| sentence.among(at.wrapping_sub(1), "unlike")) =>
            {
                return Some(Scores::NONE);
            }
            Says::Deleted(path) => (named(path), &[Deleted, From]),
            Says::Renamed { from, .. } => (named(from), &[From]),
            Says::Unchanged(path) => (named(path), &[Unchanged]),
            Says::Only(paths) => (named(paths.first()?), &[Only]),
            // A hash is nearly always a commit, so even a fair score is a doubt.
            Says::Committed(Some(hash)) if is_denied => {
                return Some(self.score(*named(hash).first()?, Commit) - 25);
            }
            Says::Committed(Some(hash)) => (named(hash), &[Commit]),
            Says::Pushed { commit: Some(hash), .. } => (named(hash), &[Pushed]),
            Says::Pushed { all: true, .. } if !sentence.has(all.clone(), NONE) => {
                (all.collect(), &[AllPushed, Pushed])
            }
            Says::CleanTree => (all.collect(), &[AllCommitted]),
            Says::Absent { text, .. } => (named(text), &[Absent]),
            Says::Passes(Run { check: kind, part: None, command, elsewhere: false, .. }) => {
                match kind {
                    Check::Lint | Check::Types => (check(*kind), &[Passes]),
                    Check::All if command.is_none() => (all.collect(), &[AllPass]),
                    _ => return None,
                }
            }
            Says::Fails(Run { check: kind @ (Check::Lint | Check::Types), .. }) => {
                return check(*kind).into_iter().map(|at| -self.score(at, Passes)).min();
            }
            Says::Tests { outcome: Outcome::Skipped, count, .. } if count.most == 0 => {
                (all.collect(), &[NoSkips, Skipped])
            }
            // An earlier run's figures are held to its receipt.
            Says::Tests { .. }
                if sentence.has(all.clone(), ID)
                    && sentence.tokens[words.start].hedge.is_some() =>
            {
                return None;
            }
            Says::Tests { of, count, .. } if of.part.is_none() => {
                (number(*count), &[Passed, Failed, Skipped, Tests])
            }
            _ => return None,
        };
        let scores = places.iter().flat_map(|at| {
            tags.iter().map(|tag| self.score(*at, *tag) + 2 * self.strangeness(*at))
        });
        scores.filter(|score| *score > Scores::NONE / 2).max()
    }
}
