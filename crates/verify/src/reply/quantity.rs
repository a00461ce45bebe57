//! A number with the words that say what it counts: `1,204 lines`, `rows=250`, `12 of 14 tests`.

use std::ops::Range;

use super::{
    sentence::Sentence,
    statement::{A_CHANGE, A_PART, AN_ESTIMATE, EARLIER, Force},
    token::{Kind, Token},
    words::*,
};

/// Words other than a file's units that a number can count.
const COUNTED: Classes = TESTS | PASS | FAIL | ERROR | SKIP | HITS;

pub(super) struct Quantity {
    /// Where the number is.
    pub at: usize,
    pub value: u64,
    /// The words that name what is counted, after the number or in a label before it.
    pub name: Range<usize>,
    /// All of its tokens.
    pub span: Range<usize>,
    /// What the marks and words that touch it make of it.
    pub force: Force,
    /// It is the 12 of `12 of 14`.
    pub out_of: Option<u64>,
    /// It is the 14.
    pub is_denominator: bool,
}

impl Quantity {
    pub fn read(sentence: &Sentence, at: usize) -> Option<Self> {
        let value = sentence.get(at).number()?;
        let denominator = denominator(sentence, at);
        let last = denominator.unwrap_or(at);
        let name = noun(sentence, last).or_else(|| label(sentence, at))?;
        let span = name.start.min(at)..name.end.max(last + 1);
        let is_denominator =
            (at.saturating_sub(4)..at).any(|other| self::denominator(sentence, other) == Some(at));
        let out_of = denominator.and_then(|at| sentence.get(at).number());
        let force = touch(sentence, at, span.end);
        Some(Self { at, value, name, span, force, out_of, is_denominator })
    }

    /// The number at `at`, as a count of a unit that stands elsewhere.
    pub fn bare(sentence: &Sentence, at: usize) -> Option<Self> {
        let (value, force) = (sentence.get(at).number()?, touch(sentence, at, at + 1));
        let end = sentence.skip(at + 1, |token| token.spells("of them"));
        Some(Self {
            at,
            value,
            name: at..at,
            span: at..end,
            force,
            out_of: None,
            is_denominator: false,
        })
    }

    pub fn is_labelled(&self) -> bool {
        self.span.start < self.at
    }

    pub fn words<'s, 'a>(&self, sentence: &'s Sentence<'a>) -> &'s [Token<'a>] {
        &sentence.tokens[self.name.clone()]
    }

    /// Whether it is denied, or is the object of a word that is not known: "stops at 500 matches".
    pub fn is_in_doubt(&self, sentence: &Sentence) -> bool {
        let start = self.span.start;
        let governor = sentence
            .get(sentence.skip_back(start, |token| token.is(DETERMINER) || token.spells("at out")));
        governor.is_unknown() && !self.is_labelled()
            || sentence.frame(start.wrapping_sub(1)).own_mood & (NEGATION | GUESS) != 0
    }

    /// The classes of the words in its name.
    pub fn classes(&self, sentence: &Sentence) -> Classes {
        self.words(sentence).iter().fold(0, |classes, word| classes | word.classes)
    }
}

fn counts(token: &Token) -> bool {
    token.is(COUNTED) || !token.metrics.is_empty() || token.spells("times results")
}

fn denominator(sentence: &Sentence, at: usize) -> Option<usize> {
    sentence.get(at).number()?;
    let end = sentence.skip(at + 1, |token| {
        token.marks("/")
            || token.spells("out of the its my our their")
            || token.is(WHOLE) && token.text.ends_with("'s")
    });
    let joined =
        (at + 1..end).any(|at| sentence.get(at).marks("/") || sentence.get(at).spells("of"));
    (joined && sentence.get(end).number().is_some()).then_some(end)
}

/// The noun after the number at `at`, with its adjectives.
fn noun(sentence: &Sentence, at: usize) -> Option<Range<usize>> {
    let hyphen = sentence.get(at + 1).marks("-+") && sentence.get(at + 1).glued;
    let start = at + 1 + usize::from(hyphen);
    // "803 of them are non-empty"
    let predicate = sentence.skip(start, |token| token.spells("of them which these are"));
    if predicate > start && sentence.get(predicate).spells("non-empty non-blank") {
        return Some(predicate..predicate + 1);
    }
    let is_adjective = |token: &Token| {
        token.kind == Kind::Word
            && !counts(token)
            && !token.is(PREPOSITION | CONJUNCTION | PRONOUN | HAS | NEGATION)
            || token.spells("total")
            || token.is_literal()
    };
    let first = sentence.skip(start, is_adjective);
    let mut end = sentence.skip(first, counts);
    // "A two-line heading" counts lines.
    if hyphen {
        end = end.min(first + 1);
    }
    // In `lines: 3 words: 5`, the second label is not the first number's noun.
    let labels_another = sentence.get(end).marks("=")
        || sentence.get(end).marks(":")
            && sentence.get(end + 1).is_numeric()
            && sentence.back(at, 1).marks(":=");
    if first == end
        || first > start + 3
        || labels_another
        || sentence.back(at, 1).marks("=") && sentence.get(at).glued
    {
        // "14 run", "14 total", "3 still fail"
        end = sentence.skip(start, |token| token.spells("are were was still now"));
        let is_verb = sentence.get(end).is(RAN | PASS | FAIL | SKIP)
            && !labels_another
            && label(sentence, at)
                .is_none_or(|label| sentence.tokens[label].iter().any(|word| word.is(TESTS)));
        return is_verb.then_some(start..end + 1);
    }
    Some(start..end)
}

/// The label before the number at `at`: `Line count: 3`, `exit code 0`, `the word count is 3`.
fn label(sentence: &Sentence, at: usize) -> Option<Range<usize>> {
    // In `Lines: 640 → 1,204` the label is that of the first number.
    // So it is in "the count went from 640 to 1,204".
    let number = at;
    let at = match (sentence.back(at, 3), sentence.back(at, 1)) {
        _ if !sentence.back(at, 2).is_numeric() => at,
        (_, arrow) if arrow.marks("→") => at - 2,
        (from, to) if from.spells("from") && to.spells("to") => at - 3,
        _ => at,
    };
    let is_link = |token: &Token| {
        token.marks(":=~≈→")
            || token.is(HAS | NOW | ESTIMATE) && !token.is(PAST)
            || token.is(RESIZE) && at != number
            || token.spells("of at to exactly with up down")
    };
    let last = sentence.skip_back(at, |token| is_link(token) && !token.is(RAN));
    let links = sentence.tokens.get(last + 1..at)?;
    // `Lines (total): 3`
    let last = if sentence.get(last).marks(")") { last.checked_sub(1)? } else { last };
    let is_part = |token: &Token| {
        token.kind == Kind::Word && !token.is(CONJUNCTION)
            || token.marks("(")
            || token.is_path()
            || token.is_literal()
            || token.kind == Kind::Id
    };
    let start =
        (last.saturating_sub(5)..=last).rev().take_while(|&at| is_part(sentence.get(at))).last()?;
    let words = &sentence.tokens[start..=last];
    // In "failed with exit code 2", the label starts at "exit".
    let exit = words.iter().position(|word| word.is(EXIT));
    let first = start
        + exit.or(words.iter().position(|word| counts(word) || word.spells("found return")))?;
    // A row of two columns, with no mark between them.
    let is_aligned = start == 0
        && number + 1 == sentence.len()
        && sentence.line[..sentence.get(number).start].ends_with("  ");
    let is_field = is_aligned || links.iter().any(|link| link.marks(":=→"));
    let is_count = words.iter().any(|word| word.spells("count counts total number tally"));
    let is_exit = sentence.get(first).is(EXIT) && last - first <= 2;
    // "Fixed two lines: 40 and 52" has a noun before its colon, not a label.
    let is_noun = sentence.back(first, 1).is_numeric() && !sentence.back(first, 2).marks(":=")
        || sentence.back(first, 1).spells("on at these");
    (is_exit
        || !is_noun
            && (is_field || is_count && (!links.is_empty() || sentence.get(last).spells("count"))))
    .then_some(first..last + 1)
}

/// What the tokens next to the number at `at`, whose quantity ends at `end`, make of it.
fn touch(sentence: &Sentence, at: usize, end: usize) -> Force {
    let (before, number, after) = (sentence.back(at, 1), sentence.get(at), sentence.get(at + 1));
    let lead = sentence.get(sentence.skip_back(at, |token| token.spells("a an the of")));
    let is_bound = lead.is(ESTIMATE)
        && !(lead.spells("over") && after.marks("-"))
        && !(lead.spells("over")
            && sentence.lead(at).iter().rev().take(4).any(|word| word.is(RAN | SEARCH)))
        && !(lead.spells("over")
            && !sentence.back(at, 2).metrics.is_empty()
            && sentence.back(at, 3).is_numeric())
        && !(lead.spells("under")
            && after.spells("headings")
            && !sentence.back(at, 2).spells("has is just stays well kept"))
        || before.marks("~≈<>≤≥±")
        || before.marks("=") && sentence.back(at, 2).marks("<>")
        || before.spells("to")
            && (sentence.back(at, 2).spells("up close")
                && !sentence.has(RESIZE)
                && !sentence.back(at, 3).spells("add adds")
                || sentence.back(at, 2).is_numeric() && !sentence.back(at, 3).spells("from"))
        || before.spells("and") && sentence.back(at, 3).spells("between")
        || after.marks("+") && after.glued
        || after.spells("hundred thousand million or odd ish")
        || sentence.get(end).spells("or approx approximately roughly give");
    let is_signed =
        before.marks("+-−") && number.glued && (!before.glued || sentence.back(at, 2).marks("="));
    // "updated: 57 rows"
    let is_a_deed = at == 2
        && before.marks(":")
        && (sentence.get(0).is(CHANGE | EDIT) || sentence.get(0).spells("new updated"));
    let is_left_behind = sentence.get(end).marks("→") && sentence.get(end + 1).is_numeric();
    let is_a_sum = before.marks("=")
        && !before.glued
        && sentence.tokens[..at].iter().any(|token| token.marks("+"));
    // "Run 2 passed"
    let is_numbered_run = before.spells("attempt job round run shard stage try")
        && after.is(PASS | FAIL)
        && sentence
            .lead(at)
            .iter()
            .all(|token| token.start == before.start || token.is(CONJUNCTION) || token.is_mark());
    if is_bound {
        Force::Hedged(AN_ESTIMATE)
    } else if is_signed
        || is_a_deed
        || before.spells("up down")
            && !sentence.back(at, 2).is(HAS)
            && !sentence.has(SOUGHT | SEARCH)
        || before.spells("by") && !sentence.back(at, 3).is_numeric()
    {
        Force::Hedged(A_CHANGE)
    } else if is_left_behind || sentence.back(at, 1 + usize::from(before.marks(":"))).spells("from")
    {
        Force::Hedged(EARLIER)
    } else if before.is(LOCATOR) && !sentence.back(at, 2).is_numeric()
        || before.marks("#$€£")
        || is_numbered_run
        // "3 two-line headings"
        || before.is_numeric() && !before.text.eq_ignore_ascii_case("one") && after.marks("-") && sentence.get(at + 2).spells("line word")
        || before.spells("first last top other remaining next every each no not")
    {
        Force::Hedged(A_PART)
    } else if is_a_sum {
        Force::IfSo
    } else {
        Force::Firm
    }
}

/// Whether the number at `at` names a place or a step, and so needs no checking.
pub(super) fn is_locator(sentence: &Sentence, at: usize) -> bool {
    let before = sentence.back(at, 1);
    before.is(LOCATOR) || before.marks("#§") || at == 0 && sentence.get(1).marks(".)")
}
