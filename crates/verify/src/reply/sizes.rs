//! What a sentence says of files: how large they are.
//!
//! A count is a file's total only if the words on both sides of it leave no other reading. Words
//! that the reader does not know weaken it.

mod after;
mod definite;
mod elided;
mod subject;

use self::after::After;
pub(super) use self::elided::{of_elided_unit, sole_unit};
use super::{
    grammar::{Frame, Noun},
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, A_PART, Force, Metrics, Size, Statement, Subject, What},
    token::{Kind, Token},
    words::*,
};

/// What is known around a sentence.
pub(super) struct Setting<'a> {
    /// What the heading or lead-in above makes of a bare figure.
    pub inherited: Force,
    /// What the sentence before it on its line named.
    pub earlier: Named,
    /// What that sentence counted.
    pub unit: Option<Token<'a>>,
}

/// The kinds of thing that some words name, any of which "it" may mean.
#[derive(Clone, Copy, Default)]
pub(super) struct Named {
    file: bool,
    part: bool,
    other: bool,
}

impl Named {
    /// These, and what `sentence` names before the token at `end`.
    pub fn and(mut self, sentence: &Sentence, end: usize) -> Self {
        for noun in (0..end).filter_map(|at| sentence.frame(at).last) {
            match noun {
                Noun::It | Noun::Speaker => {}
                Noun::Part => self.part = true,
                Noun::Other => self.other = true,
                _ => self.file = true,
            }
        }
        self.file |= sentence.has_id();
        self
    }
}

/// A quantity of something that files have, and the words around it.
struct Count<'s> {
    sentence: &'s Sentence<'s>,
    quantity: &'s Quantity,
    setting: &'s Setting<'s>,
    /// What has been said up to it.
    frame: Frame<'s>,
    metrics: Metrics,
}

/// The size that a quantity gives, if it counts something that files have: "PATH has 40 lines".
pub(super) fn size(
    sentence: &Sentence,
    quantity: &Quantity,
    setting: &Setting,
) -> Option<Statement> {
    let unit = unit(quantity.words(sentence))?;
    // "Non-blank" is used loosely, but the metric's own name is not.
    let is_exact = sentence.line[unit.start..].starts_with("nonblank_lines");
    let metrics = if is_exact { &unit.metrics[..1] } else { unit.metrics };
    Some(size_in(&Token { metrics, ..*unit }, sentence, quantity, setting))
}

fn size_in(unit: &Token, sentence: &Sentence, quantity: &Quantity, setting: &Setting) -> Statement {
    let frame = sentence.frame(quantity.span.start.wrapping_sub(1));
    let count = Count { sentence, quantity, setting, frame, metrics: unit.metrics };
    let (subject, before) = count.subject();
    let after = count.after();
    let force = count.force(unit, before, &after);
    let of = match sentence.field_owner(quantity.at) {
        Some(path) => Subject::Path(path.into()),
        None => count.owner(after.owner, subject),
    };
    let is_labelled = quantity.is_labelled();
    let what = What::Size(Size { metrics: after.metrics, value: quantity.value, of, is_labelled });
    Statement { at: quantity.at, what, force }
}

/// The most specific unit among the words: "non-empty lines", "H2 headings", "file lines".
fn unit<'s, 'a>(words: &'s [Token<'a>]) -> Option<&'s Token<'a>> {
    let rank = |word: &&Token| {
        ["files", "items", "lines", "headings"]
            .iter()
            .position(|unit| word.metrics[0] == *unit)
            .unwrap_or(4)
            + usize::from(word.spells("lexical"))
    };
    words.iter().filter(|word| !word.metrics.is_empty()).max_by_key(rank)
}

fn is_text(metrics: Metrics) -> bool {
    !["rows", "records", "columns", "items"].contains(&metrics[0])
}

impl Count<'_> {
    /// "a 40-line report"
    fn is_adjective(&self) -> bool {
        !self.quantity.is_labelled() && self.sentence.get(self.quantity.at + 1).marks("-")
    }

    /// Whose size it is. A path in its label, or right after it, outranks the sentence's subject.
    fn owner(&self, follows: Option<Subject>, subject: Subject) -> Subject {
        let (sentence, quantity) = (self.sentence, self.quantity);
        let labelled = quantity.words(sentence).iter().find(|word| word.is_path());
        let trailing = sentence.tokens[quantity.span.end..].iter().take(3);
        let around = trailing
            .take_while(|token| !token.is_mark())
            .chain(sentence.lead(quantity.at))
            .fold(quantity.classes(sentence), |all, token| all | token.classes);
        let is_apportioned = sentence.tokens.iter().any(|token| token.spells("respectively each"));
        match labelled.map(|path| Subject::Path(path.text.into())).or(follows).unwrap_or(subject) {
            Subject::Several if is_apportioned => Subject::Unsaid,
            Subject::Unsaid if around & SEVERAL != 0 || self.metrics == ["files"] => {
                Subject::Several
            }
            Subject::Unsaid if around & TOTAL != 0 => Subject::All,
            subject => subject,
        }
    }

    /// How firmly it is a total, given what the words `before` and `after` it make of it.
    fn force(&self, unit: &Token, before: Force, after: &After) -> Force {
        let (sentence, quantity) = (self.sentence, self.quantity);
        let mut force = self.definite(after).unwrap_or(before.weakest(after.force));
        force = quantity.force.weakest(force).weakest(self.adjectives());
        let is_a_width =
            sentence.lead(quantity.at).iter().any(|word| word.spells("wrap wraps wrapped"))
                && unit.spells("characters chars columns");
        // "803 of 1,204 lines are non-empty" is a total of its own.
        if quantity.out_of.is_some() && after.metrics == self.metrics || is_a_width {
            force = Force::Hedged(A_PART);
        }
        // "The price is missing for 12 rows"
        if sentence.back(quantity.at, 1).spells("for") && !sentence.clause_has(quantity.at, TOTAL) {
            force = force.weakest(Force::AtMost);
        }
        let is_unanchored = force == Force::Loose && !is_anchored(sentence);
        // More may be taken out of a file than is left in it.
        let is_removal = sentence.back(quantity.at, 1).marks("(")
            && sentence.back(quantity.at, 3).spells("from")
            && sentence.tokens[..quantity.at]
                .iter()
                .any(|word| word.spells("cut deleted dropped removed stripped"));
        if is_unanchored || is_removal || self.is_everyday(unit) || sentence.last().marks("?") {
            force = force.weakest(Force::IfSo);
        }
        force
    }

    /// What the words between a number and its unit make of it: "40 new lines", "40 short lines".
    fn adjectives(&self) -> Force {
        let qualifies = |word: &&Token| {
            word.metrics.is_empty()
                && (word.kind == Kind::Word || word.is_literal())
                && !word.is(FILLER | TOTAL | NOW | WHOLE | PREPOSITION | WRITE | HAS | OCCURS)
                || word.spells("per checked")
        };
        // `rows_read` and `end_line` may be of anything, where "40 short lines" are this file's.
        let unknown = if self.quantity.is_labelled() { Force::IfSo } else { Force::Loose };
        let words = self.quantity.words(self.sentence).iter();
        words.filter(qualifies).fold(Force::Firm, |force, word| {
            let new = word.spells("new").then_some(Force::Hedged(A_CHANGE));
            force.weakest(Force::hedged_by(word.classes).or(new).unwrap_or(unknown))
        })
    }

    /// "3 items" and "one line" are often of no file, and `line: 61` says where, not how many.
    fn is_everyday(&self, unit: &Token) -> bool {
        if self.quantity.is_labelled() {
            let lead = self.sentence.lead(self.quantity.name.end);
            unit.spells("line row column col heading")
                && !lead.iter().any(|word| word.spells("count counts total number"))
        } else if self.quantity.value == 1 {
            // "PATH has 1 line."
            !(self.frame.verb.is_some_and(|verb| verb & HAS != 0)
                && matches!(self.frame.subject, Some(Noun::Path(_)))
                && self.sentence.get(self.quantity.at).text == "1")
        } else if unit.spells("files") {
            // "Measured 25 files (ID)"
            let is_plain = |token: &Token| {
                token.kind != Kind::Word || token.is(FILLER) || token.spells("files")
            };
            !(self.sentence.has_id() && self.sentence.tokens.iter().all(is_plain))
        } else {
            unit.spells("item items entries headers file")
        }
    }
}

/// Whether the sentence is a table's cell, or names a path or a receipt.
fn is_anchored(sentence: &Sentence) -> bool {
    sentence.last().marks("|")
        || sentence.tokens.iter().any(|token| token.is_path() || token.kind == Kind::Id)
}
