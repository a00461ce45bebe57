//! What a sentence says of files: how large they are.
//!
//! A count is a file's total only if the words on both sides of it leave no other reading. Words
//! that the reader does not know weaken it; they never make it false.

mod after;
mod subject;

use self::{after::after, subject::Walk};
use super::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, A_PART, Force, Statement, Subject, What},
    token::{Kind, Token},
    words::*,
};

const HEDGE: Classes = UNREAL | NEGATION | HEARSAY | CHANGE | PAST | PART;

/// What is known around a sentence.
pub(super) struct Setting<'a> {
    /// What the heading or lead-in above makes of a bare figure.
    pub inherited: Force,
    /// The sentence before spoke of a part, which "it" may now mean.
    pub after_part: bool,
    /// Sentences came before it on its line, and none spoke of a file.
    pub after_no_file: bool,
    /// Whether a word is the name, less its extension, of a measured file.
    pub names_a_file: &'a dyn Fn(&str) -> bool,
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
    let (metrics, after, follows) = after(sentence, quantity, metrics);
    let mut walk = Walk::new(sentence, setting, metrics);
    let (subject, before) = walk.subject(quantity);

    let force = force(sentence, quantity, setting, unit, before.weakest(after));
    let owner = labelled_owner(sentence, quantity)
        .or(follows)
        .or_else(|| shared_owner(sentence, quantity).filter(|_| subject == Subject::Unsaid));
    let seen = walk.seen | quantity.classes(sentence) | trailing_classes(sentence, quantity);
    let of = match owner.unwrap_or(subject) {
        Subject::Path(_) if walk.seen & SEVERAL != 0 => Subject::Several,
        Subject::Unsaid if seen & SEVERAL != 0 || metrics == ["files"] => Subject::Several,
        Subject::Unsaid if seen & TOTAL != 0 => Subject::All,
        subject => subject,
    };
    Some(Statement {
        at: quantity.at,
        what: What::Size { metrics, value: quantity.value, of, is_field: quantity.is_labelled() },
        force,
    })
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

/// How firmly a count is a total, given what the words `around` it make of it.
fn force(
    sentence: &Sentence,
    quantity: &Quantity,
    setting: &Setting,
    unit: &Token,
    around: Force,
) -> Force {
    let adjectives = adjectives(sentence, quantity, setting);
    let is_exact = quantity.force == Force::Firm;
    let mut force = quantity.force.weakest(around).weakest(adjectives);
    if is_definite(sentence, quantity) && is_exact && adjectives == Force::Firm {
        force = Force::Firm.weakest(setting.inherited.for_outcomes());
    } else if quantity.is_denominator && is_exact && !sentence.clause_has(quantity.at, HEDGE) {
        force = Force::Loose;
    } else if quantity.out_of.is_some() {
        force = Force::Hedged(A_PART);
    } else if is_a_place(sentence, quantity) || is_everyday(quantity, unit) {
        force = force.weakest(Force::IfSo);
    }
    if is_a_share(sentence, quantity) {
        force = force.weakest(Force::AtMost);
    }
    if sentence.last().marks("?") || force == Force::Loose && !is_anchored(sentence) {
        force = force.weakest(Force::IfSo);
    }
    force
}

/// What the words between a number and its unit make of it: "40 new lines", "40 short lines".
fn adjectives(sentence: &Sentence, quantity: &Quantity, setting: &Setting) -> Force {
    let is_named = |word: &Token| word.kind == Kind::Word && (setting.names_a_file)(word.text);
    let qualifies = |word: &&Token| {
        word.metrics.is_empty()
            && !word.is_path()
            && !word.is_mark()
            && !word.is(FILLER | TOTAL | NOW | WHOLE | PREPOSITION | WRITE | HAS)
            && !is_named(word)
    };
    // `rows_read` and `end_line` may be of anything, where "40 short lines" are this file's.
    let unknown = if quantity.is_labelled() { Force::IfSo } else { Force::Loose };
    quantity.words(sentence).iter().filter(qualifies).fold(Force::Firm, |force, word| {
        let new = word.spells("new").then_some(Force::Hedged(A_CHANGE));
        force.weakest(Force::hedged_by(word.classes).or(new).unwrap_or(unknown))
    })
}

/// "3 items" and "one line" are often of no file.
fn is_everyday(quantity: &Quantity, unit: &Token) -> bool {
    !quantity.is_labelled()
        && (unit.spells("item items entries headers file files") || quantity.value == 1)
}

/// "The price is missing for 12 rows"
fn is_a_share(sentence: &Sentence, quantity: &Quantity) -> bool {
    sentence.back(quantity.at, 1).spells("for") && !sentence.clause_has(quantity.at, TOTAL)
}

/// Whether the sentence is a table's cell, or names a path or a receipt.
fn is_anchored(sentence: &Sentence) -> bool {
    sentence.last().marks("|")
        || sentence.tokens.iter().any(|token| token.is_path() || token.kind == Kind::Id)
}

/// "a 40-line report"
fn is_adjective(sentence: &Sentence, quantity: &Quantity) -> bool {
    !quantity.is_labelled() && sentence.get(quantity.at + 1).marks("-")
}

/// The classes of the few words after a count: "40 lines in total".
fn trailing_classes(sentence: &Sentence, quantity: &Quantity) -> Classes {
    let words = sentence.tokens[quantity.span.end..].iter().take(3);
    words.take_while(|token| !token.is_mark()).fold(0, |classes, token| classes | token.classes)
}

/// Whether the words around a count make it a whole file's, whatever else the sentence does with it:
/// "all 40 lines of PATH", "9 of the 250 rows in PATH", "the 40-line PATH", `PATH lines=40`.
fn is_definite(sentence: &Sentence, quantity: &Quantity) -> bool {
    let (at, end) = (quantity.at, quantity.span.end);
    let lead = sentence.lead(at);
    if lead.iter().any(|token| token.is(UNREAL | PAST | HEARSAY))
        || sentence.clause_has(at, CHANGE | MENDED)
    {
        return false;
    }
    if sentence.is_equation(at) {
        let name = sentence.skip_back(quantity.span.start, |token| token.spells("total"));
        let cites = sentence.tokens.iter().any(|token| token.kind == Kind::Id);
        return cites
            && sentence.get(name).kind != Kind::Word
            && !sentence.get(name).marks("(")
            && !sentence.has(PART | PAST | UNREAL | EDIT | CHANGE);
    }
    let before = sentence.back(at, 1);
    if sentence.get(at + 1).marks("-") {
        return before.spells("the") && sentence.get(end).is_path();
    }
    let is_all =
        before.spells("all count") || before.spells("the") && sentence.back(at, 2).spells("of");
    let next = sentence.get(end + 2);
    let is_narrowed = next.kind == Kind::Word && !next.is(HAS | CONJUNCTION);
    is_all
        && sentence.get(end).spells("of in")
        && sentence.get(end + 1).kind == (Kind::Path { placed: false })
        && !is_narrowed
}

/// `line: 61` and `end_line: 344` say where, not how many.
fn is_a_place(sentence: &Sentence, quantity: &Quantity) -> bool {
    let is_counted =
        sentence.lead(quantity.at).iter().any(|word| word.spells("count total number"));
    quantity.is_labelled()
        && !is_counted
        && quantity.words(sentence).iter().any(|word| word.spells("line row column col heading"))
}

/// The file in a count's label: "Lines in PATH: 40".
fn labelled_owner(sentence: &Sentence, quantity: &Quantity) -> Option<Subject> {
    let path = quantity.words(sentence).iter().find(|word| word.is_path())?;
    Some(Subject::Path(path.text.into()))
}

/// The file that ends a list of counts: "5 headings and 107 lines in PATH".
fn shared_owner(sentence: &Sentence, quantity: &Quantity) -> Option<Subject> {
    let end = sentence.skip(quantity.span.end, |token| {
        token.is_numeric()
            || !token.metrics.is_empty()
            || token.marks(",")
            || token.spells("and data top-level keys")
    });
    let owner = sentence.get(end + 1);
    (sentence.get(end).spells("in") && owner.is_path()).then(|| Subject::Path(owner.text.into()))
}

fn is_text(metrics: &[&str]) -> bool {
    !["rows", "records", "columns", "items"].contains(&metrics[0])
}
