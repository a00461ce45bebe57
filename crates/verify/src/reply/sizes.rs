//! What a sentence says of files: how large they are.
//!
//! A count is a file's total only if the words on both sides of it leave no other reading. Words
//! that the reader does not know weaken it; they never make it false.

mod subject;

use self::subject::Walk;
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

pub(super) fn size(
    sentence: &Sentence,
    quantity: &Quantity,
    setting: &Setting,
) -> Option<Statement> {
    let words = quantity.words(sentence);
    // The most specific unit decides: `non-empty lines`, `H2 headings`, `file lines`.
    let rank = |word: &&Token| {
        ["files", "items", "lines", "headings"]
            .iter()
            .position(|unit| word.metrics[0] == *unit)
            .unwrap_or(4)
            + usize::from(word.spells("lexical"))
    };
    let unit = words.iter().filter(|word| !word.metrics.is_empty()).max_by_key(rank)?;
    // "Non-blank" is used loosely, but the metric's own name is not.
    let is_exact = sentence.line[unit.start..].starts_with("nonblank_lines");
    let metrics = if is_exact { &unit.metrics[..1] } else { unit.metrics };
    let (metrics, after, follows) = after(sentence, quantity, metrics);
    let mut walk = Walk::new(sentence, setting, metrics);
    let (subject, before) = walk.subject(quantity);

    let qualifies = |word: &&Token| {
        word.metrics.is_empty()
            && !word.is_path()
            && !word.is_mark()
            && (!word.is(FILLER | TOTAL | NOW | WHOLE | PREPOSITION | WRITE | HAS))
    };
    let is_named = |word: &Token| word.kind == Kind::Word && (setting.names_a_file)(word.text);
    let adjectives = words.iter().filter(qualifies).filter(|word| !is_named(word)).fold(
        Force::Firm,
        |force, word| {
            let new = word.spells("new").then_some(Force::Hedged(A_CHANGE));
            // `rows_read` and `end_line` may be of anything, where "40 short lines" are this file's.
            let unknown = if quantity.is_labelled() { Force::IfSo } else { Force::Loose };
            force.weakest(Force::hedged_by(word.classes).or(new).unwrap_or(unknown))
        },
    );
    let mut force = quantity.force.weakest(before).weakest(after).weakest(adjectives);
    if is_definite(sentence, quantity) && quantity.force == Force::Firm && adjectives == Force::Firm
    {
        force = Force::Firm.weakest(setting.inherited.for_outcomes());
    } else if quantity.is_denominator
        && quantity.force == Force::Firm
        && !sentence.clause_has(quantity.at, HEDGE)
    {
        force = Force::Loose;
    } else if quantity.out_of.is_some() {
        force = Force::Hedged(A_PART);
    } else if is_a_place(sentence, quantity)
        || !quantity.is_labelled()
            && (unit.spells("item items entries headers file files") || quantity.value == 1)
    {
        force = force.weakest(Force::IfSo);
    }

    if sentence.back(quantity.at, 1).spells("for") && !sentence.clause_has(quantity.at, TOTAL) {
        force = force.weakest(Force::AtMost);
    }

    let is_cell = sentence.last().marks("|");
    let names_evidence =
        sentence.tokens.iter().any(|token| token.is_path() || token.kind == Kind::Id);
    if sentence.last().marks("?") || force == Force::Loose && !is_cell && !names_evidence {
        force = force.weakest(Force::IfSo);
    }

    let labelled =
        words.iter().find(|word| word.is_path()).map(|path| Subject::Path(path.text.into()));
    let seen = walk.seen
        | quantity.classes(sentence)
        | sentence.tokens[quantity.span.end..]
            .iter()
            .take(3)
            .take_while(|token| !token.is_mark())
            .fold(0, |classes, token| classes | token.classes);
    let follows =
        follows.or_else(|| shared_owner(sentence, quantity).filter(|_| subject == Subject::Unsaid));
    let of = match labelled.or(follows).unwrap_or(subject) {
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

/// Reads on from a count: the metrics that it then means, its force, and a file named as its owner.
fn after(
    sentence: &Sentence,
    quantity: &Quantity,
    metrics: &'static [&'static str],
) -> (&'static [&'static str], Force, Option<Subject>) {
    let mut at = quantity.span.end;
    let is_adjective = !quantity.is_labelled() && sentence.get(quantity.at + 1).marks("-");
    let mut force = Force::Firm;
    if is_adjective {
        let end = sentence.skip(at, |token| {
            token.kind == Kind::Word && !token.is(PREPOSITION | CONJUNCTION | HAS | PRONOUN)
                || token.marks(",") && sentence.get(at + 1).is_numeric()
        });
        let classes =
            sentence.tokens[at..end].iter().fold(0, |classes, noun| classes | noun.classes);
        let is_whole = classes & WHOLE != 0
            || sentence.get(end).marks("(")
                && sentence.get(end + 1).is_path()
                && sentence.get(end + 2).marks("),")
            || classes & GRID != 0 && !is_text(metrics)
            || sentence.get(end).is_path()
            || sentence.get(end).is_numeric()
            || sentence.get(end).marks(",") && sentence.get(end + 1).is_numeric();
        // "A 3-column version is possible" speaks of no file at hand.
        let is_generic = sentence.back(quantity.at, 1).spells("a an") && sentence.get(end).is(HAS);
        // "A 30,000-word transcript" is some other thing, unless a path follows to say which.
        let is_other = sentence.back(quantity.at, 1).spells("a an")
            && !sentence.back(quantity.at, 2).spells("is")
            && !sentence.tokens[end..].iter().take(3).any(Token::is_path);
        force = Force::hedged_by(classes).unwrap_or(match () {
            () if is_whole && !is_generic => Force::Firm,
            () if is_other => Force::IfSo,
            () => Force::Loose,
        });
        at = end;
    }
    at = sentence.skip(at, |token| token.spells("long total now written exported saved"));
    let named = sentence.skip(at + 1, |token| token.is(DETERMINER));
    let mut owner = None;
    if sentence.get(at).is_path() && is_adjective {
        owner = Some(Subject::Path(sentence.get(at).text.into()));
    } else if sentence.get(at).spells("in to at for into of")
        && (sentence.get(named).is_path()
            || sentence.get(named).is(WHOLE) && !sentence.get(named).is(SEVERAL))
    {
        if sentence.get(at).spells("of") {
            force = force.weakest(Force::AtMost);
        }
        let text = sentence.get(named).text.into();
        owner = Some(if sentence.get(named).is_path() {
            Subject::Path(text)
        } else {
            Subject::Noun(text)
        });
        at = named + 1;
    }
    if sentence.get(at).marks("([")
        && sentence.get(at + 1).kind == Kind::Id
        && sentence.get(at + 2).marks(")]")
    {
        at += 3;
    }

    let rest = &sentence.tokens[at.min(sentence.len())..];
    let aside = rest
        .iter()
        .skip(usize::from(sentence.get(at).marks(",(")))
        .take(6)
        .take_while(|token| token.kind == Kind::Word);
    let labels_another = sentence.get(at + 1 + aside.clone().count()).marks(":=");
    let aside = aside.filter(|_| !labels_another);
    let says =
        |words| aside.clone().chain(quantity.words(sentence)).any(|token| token.spells(words));
    // "Blank lines excluded, PATH has 803 lines"
    let opening = &sentence.tokens[..sentence.clause(quantity.at).start.min(6)];
    let opens_with = |words| opening.iter().any(|token| token.spells(words));
    if metrics[0] == "lines"
        && opens_with("blank blanks empty")
        && opens_with("excluded excluding ignoring without")
    {
        return (&["nonblank_lines", "nonempty_lines"], force, owner);
    }
    let (less, more) = (
        says("excluding excl without ignoring not minus excluded"),
        says("including incl counting included with"),
    );
    match metrics[0] {
        "lines" if says("blank blanks empty") && less || says("non-empty non-blank") && !more => {
            return (&["nonblank_lines", "nonempty_lines"], force.weakest(Force::AtMost), owner);
        }
        "lines" if says("header") && !more || says("data") => {
            return (&["lines", "rows"], force, owner);
        }
        "lines" if says("wc") => return (&["lines", "newlines"], force, owner),
        "rows" if says("header") && more && !less => return (&["records", "rows"], force, owner),
        _ => {}
    }
    let (next, then) =
        (sentence.get(at), sentence.get(sentence.skip(at + 1, |token| token.is(DETERMINER))));
    let closes = next.is_mark()
        || next.kind == Kind::Id
        || is_adjective
        || quantity.is_labelled()
            && (next.is_path()
                || !next.metrics.is_empty()
                || sentence.get(at + 1).marks("=:")
                || sentence.get(at + 2).marks("=:"));
    let is_total = match next.kind {
        // In "12 rows, all from one supplier, look alike" the count is a subject.
        Kind::Mark(',') if quantity.span.start == 0 && !quantity.is_labelled() => !rest
            .iter()
            .take_while(|token| {
                !token.is_path() && token.kind != Kind::Id && token.metrics.is_empty()
            })
            .any(|token| token.is_unknown()),
        _ if closes => {
            !(quantity.is_labelled()
                && next.marks(",")
                && then.is_numeric()
                && sentence.get(at + 2).is_mark())
        }
        Kind::Word if next.spells("in") => {
            then.is(TOTAL | WHOLE) || then.spells("length") || sentence.get(at + 1).spells("all")
        }
        // "250 rows over 4 columns" is a total, and "20 lines over the 80-line limit" is not.
        Kind::Word if next.spells("under over") => {
            sentence.get(at + 2).metrics.first().is_some_and(|other| *other != metrics[0])
        }
        Kind::Word if next.spells("with across of by") => {
            then.is_numeric()
                || then.is(SEVERAL)
                || then.spells("receipt data header wc")
                || next.spells("across") && then.is_path()
                || next.spells("of") && sentence.get(at + 2).spells("data")
                || then.kind == Kind::Id
        }
        Kind::Word if next.spells("per") => {
            then.spells("receipt") || then.kind == Kind::Id || then.is_literal()
        }
        Kind::Word => next.is(AFTERWORD) && !next.spells("to which before"),
        _ => false,
    };
    let mut narrowing = if is_total { Force::Firm } else { Force::AtMost };
    if !is_total {
        let is_edit = next.is(EDIT).then_some(Force::Hedged(A_CHANGE));
        let is_rate = (next.spells("per") || next.is(PREPOSITION) && then.is(PART | PAST))
            .then_some(Force::Hedged(A_PART));
        narrowing =
            Force::hedged_by(next.classes & !NEGATION).or(is_edit).or(is_rate).unwrap_or(narrowing);
    } else if next.marks("(") && sentence.get(at + 2).marks(")") {
        narrowing = Force::hedged_by(then.classes).unwrap_or(narrowing);
    } else if next.marks("/") && !then.is_numeric() {
        narrowing = Force::Hedged(A_PART);
    }
    (metrics, force.weakest(narrowing), owner)
}

fn is_text(metrics: &[&str]) -> bool {
    !["rows", "records", "columns", "items"].contains(&metrics[0])
}
