//! How sure the tagger must be of a tag for it to count, by the words around it.

use super::Tagged;
use crate::{
    Named,
    kinds::{Found, files, searches},
    outline::Form,
    tagger::Tag,
    words::*,
};

/// Above this, a tag is a claim, where nothing casts doubt on it.
const ENOUGH: i32 = 8;

/// Without one of these, "all clean" may be of the checks.
const OF_GIT: &str = "checkout commit commits committed dirty git pending repo repository staged tree uncommitted \
    unstaged untracked working workspace worktree";
/// Without one of these or a remote's name, "nothing to push" may be of code.
const OF_PUSHES: &str = "ahead branch commit commits local locally pushed unpushed";

impl Tagged<'_> {
    /// Whether the words around `at` leave something out of what they say of a whole.
    pub(super) fn makes_an_exception(&self, at: usize) -> bool {
        let clause = self.sentence.clause(at);
        self.sentence.has(clause.clone(), EXCEPT)
            || self.sentence.says(clause, "aside else otherwise")
    }

    /// It was trained on plain sentences, and knows less of notes that are thick with code, or of headings.
    pub(super) fn strangeness(&self, at: usize) -> i32 {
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
    pub(super) fn bar(&self, at: usize, tag: Tag, found: &Found) -> Option<i32> {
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
}
