//! Says each figure of a file, a search or a run as firmly as the tagger's score allows.

use std::ops::Range;

use super::Tagged;
use crate::{
    Figure, Says, Subject,
    cues::Cue,
    kinds::{
        Found,
        bounds::bound,
        figures::{self, REPLACES, Total},
        likely::OF_TESTS,
    },
    tagger::Tag,
    token::Token,
    words::*,
};

/// The metrics that each tag may mean.
const METRICS: [(Tag, &[&str]); 9] = [
    (Tag::Lines, &["lines"]),
    (Tag::Nonempty, &["nonempty_lines", "nonblank_lines"]),
    (Tag::Words, &["words"]),
    (Tag::Headings, &["headings"]),
    (Tag::Rows, &["rows"]),
    (Tag::Columns, &["columns"]),
    (Tag::Tests, OF_TESTS),
    (Tag::Passed, &["tests_passed", "tests_run"]),
    (Tag::Failed, &["tests_failed"]),
];
/// From this score on, a number may be the total of a receipt that is cited for it.
const LIKELY: i32 = -8;
/// Below this score, a total may yet be a part's.
const FIRM: i32 = 10;
/// A tag that scores no further below the best may as well be meant.
const CLOSE: i32 = 10;

impl Tagged<'_> {
    /// `total` is what its unit says of the number at `at`, if it has one.
    pub(super) fn weigh(&self, at: usize, total: Option<&Total>, found: &mut Found) {
        let (sentence, token) = (self.sentence, &self.sentence.tokens[at]);
        let scored = METRICS.iter().map(|(tag, metrics)| (self.score(at, *tag), *metrics));
        let Some((best, metrics)) = scored.max_by_key(|(score, _)| *score) else { return };
        let of_unit = |total: &Total| {
            total.figure.metrics.iter().map(|it| self.score(at, Tag::of_metric(it))).max()
        };
        let is_a_place = self.score(at, Tag::Line) > 0
            || total.is_none() && sentence.among(at.wrapping_sub(2), "line");
        let (score, figure, firm) = match total.and_then(|total| Some((total, of_unit(total)?))) {
            Some((total, _)) if total.is_plain => {
                return total.say(
                    Figure { is_doubtful: false, ..total.figure.clone() },
                    sentence,
                    found,
                );
            }
            _ if is_a_place || self.is_of_an_edit(at) => return,
            Some((total, score)) if !total.is_weak && score > 0 && score >= best - CLOSE => {
                (score, total.figure.clone(), Some(total))
            }
            Some((total, score)) if score >= best => {
                (score - 5 * i32::from(total.is_weak), total.figure.clone(), None)
            }
            _ => {
                let of =
                    figures::subject(sentence, at, at + usize::from(sentence.is(at + 1, UNIT)));
                (
                    best,
                    Figure {
                        metrics,
                        count: bound(sentence, at),
                        of,
                        is_equation: false,
                        is_doubtful: true,
                    },
                    None,
                )
            }
        };
        if score < LIKELY {
            return;
        }
        // "It does not have 900 lines and 5,000 words."
        let is_denied = token.negated
            || sentence.tokens[at.saturating_sub(2)..at].iter().any(|it| {
                it.is(UNIT) && !it.borrowed && (it.negated || it.hedge == Some(Hedge::Disowned))
            });
        let is_supposed = token.hedge == Some(Hedge::Plan)
            && (sentence.has(sentence.all(), IF)
                || sentence.says(sentence.phrase(at), "will would"))
            && !sentence.among(at.wrapping_sub(1), "the");
        let is_of_another = firm.is_none()
            && (is_denied || is_supposed || sentence.among(at.wrapping_sub(1), "other"));
        let score = score - 20 * i32::from(is_of_another);

        let mut figure = Figure { is_doubtful: score < FIRM || !sentence.asserts(at), ..figure };
        if figure.metrics == ["lines"] && self.score(at, Tag::Nonempty) > best - CLOSE {
            figure.metrics = &["lines", "nonempty_lines", "nonblank_lines"];
        }
        let is_a_length = figure.metrics[0] == "lines"
            && score >= FIRM
            && !sentence.says(sentence.all(), REPLACES);
        if sentence.says(sentence.all(), "respectively") {
            let Some(file) = self.respective(at) else { return };
            figure.of = file;
        } else if let Some(file) = is_a_length.then(|| self.measured(at)).flatten() {
            figure.of = Subject::Path(file);
        }
        if let Some(total) = firm {
            total.say(figure, sentence, found);
        } else if is_a_length
            && matches!(figure.of, Subject::Path(_))
            && token.hedge != Some(Hedge::Plan)
        {
            found.say(Says::Figure(figure), at, at);
            found.used.push(at);
        } else if score >= LIKELY && !["exit_code", "matches"].contains(&figure.metrics[0]) {
            figure.metrics =
                if figure.metrics == ["tests_run"] { OF_TESTS } else { figure.metrics };
            found.cited.likely.push((figure, None, at));
        }
    }

    /// "I added a guard (a.py, 2 lines)" gives the size of the change.
    fn is_of_an_edit(&self, at: usize) -> bool {
        let sentence = self.sentence;
        let is_an_aside = sentence.among(at + 1, "line lines")
            && sentence.among(at + 2, ")")
            && sentence.is(at.wrapping_sub(1), PAUSE);
        let is_edited =
            |path: usize| self.score(path, Tag::Edited) > self.score(path, Tag::Created).max(0);
        is_an_aside
            && !sentence.has(sentence.all(), ID)
            && (at.saturating_sub(3)..at).any(|path| sentence.is(path, PATH) && is_edited(path))
    }

    /// With no id to go by, a length is of the one file that is spoken of.
    fn measured(&self, at: usize) -> Option<Range<usize>> {
        let sentence = self.sentence;
        let is_open = sentence.has(sentence.all(), ID)
            || sentence.has(0..at, LITERAL)
            || sentence.says(sentence.all(), "both together");
        let mut paths = sentence.all().filter(|at| sentence.is(*at, PATH));
        let sole_path = paths.next().filter(|path| paths.next().is_none() && path.abs_diff(at) < 4);
        self.place(self.sole_file().or(sole_path)?).filter(|_| !is_open)
    }

    /// The first file for the first number, and so on.
    fn respective(&self, at: usize) -> Option<Subject> {
        let rank = (0..at).filter(|at| self.sentence.is(*at, NUMBER)).count();
        let is_a_file = |it: &&Token| it.is(PATH) || it.cue == Some(Cue::Whole);
        let file = self.sentence.tokens.iter().filter(is_a_file).nth(rank)?;
        Some(if file.is(PATH) { Subject::Path(file.place()) } else { Subject::Noun(file.place()) })
    }
}
