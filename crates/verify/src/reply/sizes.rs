//! What a sentence says of files: how large they are, and that they were written.
//!
//! A count is a file's total only if the words on both sides of it leave no other reading. Words
//! that the reader does not know weaken it; they never make it false.

use super::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, A_PART, Force, Statement, Subject, UNTIED, What},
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
    let (metrics, after, follows) = after(sentence, quantity, unit.metrics);
    let mut walk = Walk { sentence, setting, metrics, seen: 0, apart: None, force: Force::Firm };
    let (subject, before) = walk.subject(quantity);

    let qualifies = |word: &&Token| {
        word.metrics.is_empty()
            && !word.is_path()
            && !word.is_mark()
            && !word.is(FILLER | TOTAL | NOW | WHOLE | PREPOSITION | WRITE)
    };
    let is_named = |word: &Token| word.kind == Kind::Word && (setting.names_a_file)(word.text);
    let adjectives = words.iter().filter(qualifies).filter(|word| !is_named(word)).fold(
        Force::Firm,
        |force, word| {
            let new = word.spells("new").then_some(Force::Hedged(A_CHANGE));
            force.weakest(Force::hedged_by(word.classes).or(new).unwrap_or(Force::Loose))
        },
    );
    let mut force = quantity.force.weakest(before).weakest(after).weakest(adjectives);
    if quantity.is_denominator
        && quantity.force == Force::Firm
        && !sentence.clause_has(quantity.at, HEDGE)
    {
        force = Force::Loose;
    } else if quantity.out_of.is_some() {
        force = Force::Hedged(A_PART);
    } else if !quantity.is_labelled()
        && (unit.spells("item items entries headers file files") || quantity.value == 1)
    {
        force = force.weakest(Force::IfSo);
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
    let of = match labelled.or(follows).unwrap_or(subject) {
        Subject::Path(_) if walk.seen & SEVERAL != 0 => Subject::Several,
        Subject::Unsaid if seen & SEVERAL != 0 || metrics == ["files"] => Subject::Several,
        Subject::Unsaid if seen & TOTAL != 0 => Subject::All,
        subject => subject,
    };
    Some(Statement {
        at: quantity.at,
        what: What::Size { metrics, value: quantity.value, of },
        force,
    })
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
            || classes & GRID != 0 && !is_text(metrics)
            || sentence.get(end).is_path()
            || sentence.get(end).is_numeric();
        // "A 3-column version is possible" speaks of no file at hand.
        let is_generic = sentence.back(quantity.at, 1).spells("a an") && sentence.get(end).is(HAS);
        force = Force::hedged_by(classes).unwrap_or(if is_whole && !is_generic {
            Force::Firm
        } else {
            Force::Loose
        });
        at = end;
    }
    at = sentence.skip(at, |token| token.spells("long total now written exported saved"));
    let named = sentence.skip(at + 1, |token| token.is(DETERMINER));
    let mut owner = None;
    if sentence.get(at).is_path() && is_adjective {
        owner = Some(Subject::Path(sentence.get(at).text.into()));
    } else if sentence.get(at).spells("in to at for into")
        && (sentence.get(named).is_path()
            || sentence.get(named).is(WHOLE) && !sentence.get(named).is(SEVERAL))
    {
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
    let says =
        |words| aside.clone().chain(quantity.words(sentence)).any(|token| token.spells(words));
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

/// A walk back from a count to whatever it is the size of.
struct Walk<'s, 'a> {
    sentence: &'s Sentence<'a>,
    setting: &'s Setting<'s>,
    metrics: &'static [&'static str],
    /// The classes of the words passed.
    seen: Classes,
    /// The first mark passed, such as the colon of `PATH: 3 lines`.
    apart: Option<char>,
    force: Force,
}

impl Walk<'_, '_> {
    fn subject(&mut self, quantity: &Quantity) -> (Subject, Force) {
        let sentence = self.sentence;
        let mut at = quantity.span.start;
        let mut subject = Subject::Unsaid;
        let is_adjective = sentence.get(quantity.at + 1).marks("-") && !quantity.is_labelled();
        while let Some(previous) = self.step(at) {
            at = previous;
            let token = sentence.get(at);
            if let Some(named) = self.whole(token) {
                if subject == Subject::Unsaid
                    || token.is_path() && !matches!(subject, Subject::Path(_))
                {
                    subject = named;
                }
                self.seen |= token.classes & SEVERAL;
                let governor =
                    sentence.skip_back(at, |token| token.is(DETERMINER) && !token.is(PRONOUN));
                let word = sentence.get(governor);
                if word.spells("and")
                    && sentence
                        .get(
                            sentence.skip_back(governor, |token| {
                                token.is_mark() || token.kind == Kind::Id
                            }),
                        )
                        .is_path()
                    && !sentence.get(at + 1).marks("(:")
                    && self.seen & (HAS | TOTAL) == HAS | TOTAL
                {
                    self.seen |= SEVERAL;
                }
                if word.is(PREPOSITION) || word.marks("(") || token.spells("which that") {
                    // "The summary in PATH" is not the file, so read on.
                    continue;
                }
                return self.settle(subject, at, word);
            }
            if let Some(hedge) = self.hedge(at) {
                return (subject, hedge);
            }
            if token.is(EDIT) && self.seen & (NOW | TOTAL) == 0 {
                self.force = self.force.weakest(if self.apart.is_none() && self.seen & HAS == 0 {
                    Force::Hedged(A_CHANGE)
                } else {
                    Force::AtMost
                });
            } else if token.is(RESIZE)
                && self.seen & PREPOSITION == 0
                && !token.spells("leaves leaving")
            {
                return (subject, Force::Hedged(A_CHANGE));
            } else if token.is(WRITE)
                && self.apart.is_none()
                && is_text(self.metrics)
                && !is_adjective
                && self.seen & TOTAL == 0
                && !sentence.get(quantity.span.end).spells("to")
            {
                self.force = self.force.weakest(Force::AtMost);
            } else if token.is(CONJUNCTION)
                && (subject != Subject::Unsaid
                    || self.seen & (HAS | WRITE) != 0 && !token.spells("and"))
            {
                break;
            } else if token.is_literal()
                || token.kind == Kind::Word
                    && !token.is(FILLER
                        | DETERMINER
                        | HAS
                        | PREPOSITION
                        | JOINER
                        | NOW
                        | TOTAL
                        | WRITE
                        | RESIZE
                        | EDIT
                        | SEVERAL
                        | CONJUNCTION)
                    && token.metrics.is_empty()
            {
                return self.past_unknown(subject, at, quantity);
            }
            self.seen |= token.classes;
        }
        let is_insisted = self.seen & NOW != 0;
        if subject == Subject::Unsaid && self.setting.after_part && self.seen & (NOW | TOTAL) == 0 {
            self.force = self.force.weakest(Force::AtMost);
        }
        (subject, if is_insisted { self.force } else { self.force.weakest(self.setting.inherited) })
    }

    /// The place before `at` that matters, past marks, ids, closed brackets and other counts.
    fn step(&mut self, mut at: usize) -> Option<usize> {
        let sentence = self.sentence;
        loop {
            at = at.checked_sub(1)?;
            let token = sentence.get(at);
            match token.kind {
                Kind::Mark(')' | ']') => {
                    let open = sentence.skip_back(at, |token| !token.marks("(["));
                    let holds_path = sentence
                        .tokens
                        .get(open..at)
                        .is_some_and(|inside| inside.iter().any(Token::is_path));
                    if open < at && !holds_path {
                        at = open;
                    }
                }
                Kind::Mark(mark) => self.apart = self.apart.or(Some(mark)),
                Kind::Number(_) | Kind::Figure => {
                    // The hedge of another count, as in "from about 900 lines", is its own.
                    let own = |token: &Token| token.is(ESTIMATE) || token.spells("from was not");
                    while own(sentence.back(at, 1))
                        && (self.seen & (NOW | PREPOSITION) != 0
                            || !sentence.back(at, 1).spells("from was"))
                    {
                        at -= 1;
                    }
                }
                Kind::Id => {}
                _ => return Some(at),
            }
        }
    }

    fn whole(&self, token: &Token) -> Option<Subject> {
        let is_noun = token.is(WHOLE)
            || token.is(GRID) && !is_text(self.metrics)
            || token.kind == Kind::Word
                && token.metrics.is_empty()
                && (self.setting.names_a_file)(token.text);
        if token.is_path() {
            Some(Subject::Path(token.text.into()))
        } else if token.is(PRONOUN) || is_noun && token.is(SEVERAL) {
            Some(Subject::Unsaid)
        } else {
            is_noun.then(|| Subject::Noun(token.text.into()))
        }
    }

    /// What the word at `at` makes of the count, if it rules out a total.
    fn hedge(&mut self, at: usize) -> Option<Force> {
        let token = self.sentence.get(at);
        let is_aside = self.sentence.back(at, 1).spells("as")
            || token.spells("summary") && at == 0 && self.apart.is_some();
        // "Added a glossary, now 1,204 lines" has moved on from the change.
        let has_moved_on = self.apart.is_some_and(|mark| mark != '(') && self.seen & NOW != 0;
        if token.is(HEDGE) && (is_aside || has_moved_on) {
            self.force = self.force.weakest(Force::AtMost);
            return None;
        }
        Force::hedged_by(token.classes & HEDGE)
    }

    /// The subject stands at `at`, after `governor`. What is left to heed is the mood of its clause.
    fn settle(&self, subject: Subject, at: usize, governor: &Token) -> (Subject, Force) {
        let (sentence, token) = (self.sentence, self.sentence.get(at));
        let is_predicated = self.seen & (HAS | NOW) != 0;
        let lead = sentence.lead(at);
        let lead = lead.rsplit(|token| token.marks(":") && is_predicated).next().unwrap_or(lead);
        let mood = lead
            .iter()
            .enumerate()
            .filter(|(at, _)| *at == 0 || !lead[at - 1].spells("as"))
            .fold(0, |classes, (_, token)| classes | token.classes);
        let tense = if self.seen & NOW == 0 { PAST } else { 0 };
        let object = if is_predicated { 0 } else { CHANGE | NEGATION };
        let mut force = self.force;
        if let Some(hedge) = Force::hedged_by(
            mood & (UNREAL | HEARSAY)
                | governor.classes & (tense | object)
                | mood & tense & !FILLER,
        ) {
            // "Added PATH (3 lines)" may give the file's size or the change's.
            let may_be_whole = token.is_path() && mood & (UNREAL | HEARSAY | PAST | NEGATION) == 0;
            force = force.weakest(if may_be_whole { Force::AtMost } else { hedge });
        }
        let is_qualified =
            !token.is_path() && (governor.is_unknown() && !token.is(PRONOUN) || governor.is(PART));
        let follows_part =
            sentence.tokens[..at].iter().any(|token| token.is(PART)) || self.setting.after_part;
        let is_vague = token.is(PRONOUN)
            && self.seen & TOTAL == 0
            && follows_part
            && !sentence.tokens[..at].iter().any(|token| token.is_path() && self.seen & NOW != 0);
        if is_qualified && governor.text.contains(['\'', '’']) {
            force = force.weakest(Force::IfSo);
        } else if is_qualified {
            force = force.weakest(Force::Loose);
        } else if is_vague
            || governor.is(EDIT) && !is_predicated && !governor.spells("rewrote")
            || token.kind == (Kind::Path { placed: true })
        {
            force = force.weakest(Force::AtMost);
        }
        match self.setting.inherited {
            _ if self.seen & NOW != 0 => {}
            Force::Hedged(A_CHANGE | A_PART) if is_predicated => {}
            Force::Hedged(A_CHANGE | A_PART) if token.is_path() => {
                force = force.weakest(Force::AtMost)
            }
            inherited => force = force.weakest(inherited),
        }
        (subject, force)
    }

    /// The walk has met a word that it does not know, at `at`.
    fn past_unknown(
        &mut self,
        subject: Subject,
        at: usize,
        quantity: &Quantity,
    ) -> (Subject, Force) {
        let sentence = self.sentence;
        let earlier = &sentence.tokens[..=at];
        let classes = earlier.iter().fold(0, |classes, token| classes | token.classes);
        let clause = sentence.lead(at).iter().fold(0, |classes, token| classes | token.classes);
        let next = sentence.get(at + 1);
        // "PATH covers pricing and has 3 lines"
        let shares_subject = self.seen & HAS != 0 && (next.is(CONJUNCTION) || next.marks(","));
        let opener =
            sentence.skip(0, |token| token.is(DETERMINER) && !token.is(PRONOUN) || token.is_mark());
        if shares_subject
            && subject == Subject::Unsaid
            && let Some(whole) = self.whole(sentence.get(opener)).filter(|_| opener < at)
        {
            let has_rival = earlier[opener + 1..]
                .iter()
                .any(|token| token.is_path() || token.is(PRONOUN | UNREAL));
            let (subject, force) = self.settle(whole, opener, &Token::EDGE);
            return (subject, force.weakest(if has_rival { Force::Loose } else { Force::Firm }));
        }
        let is_set_apart = self.apart.is_some() && self.seen & HAS == 0;
        if let Some(hedge) = Force::hedged_by(clause & (HEDGE & !NEGATION))
            .filter(|_| self.seen & NOW == 0 || !is_set_apart)
        {
            return (subject, hedge);
        }
        // In "the notes on PATH are 3 lines", the path is not the subject.
        let is_relative =
            sentence.tokens[at..quantity.at].iter().any(|token| token.spells("which that"));
        if self.seen & HAS != 0 && !is_relative {
            let is_verb_phrase = self.whole(sentence.back(at, 1)).is_some();
            return (subject, if is_verb_phrase { Force::AtMost } else { Force::IfSo });
        }
        // A figure that is set apart and handed over with its receipt is the measurement.
        let cited = sentence.tokens[quantity.span.end..].iter().take(8).take_while(|token| {
            token.is_mark()
                || token.is_numeric()
                || !token.metrics.is_empty()
                || token.is(FILLER | JOINER)
                || token.kind == Kind::Id
                || token.is_path()
        });
        let is_cited = cited.clone().any(|token| token.kind == Kind::Id)
            && (self.apart != Some('(')
                || cited.take_while(|token| !token.marks(")")).any(|token| token.kind == Kind::Id));
        let is_insisted = self.seen & (NOW | TOTAL) != 0
            && (is_set_apart || subject != Subject::Unsaid)
            && classes & PART == 0;
        let is_label = at == 0 || at == 1 && subject == Subject::Unsaid;
        let force = if is_insisted
            || is_set_apart
                && is_cited
                && !is_label
                && classes & (HEDGE | EDIT | MENDED) == 0
                && !matches!(quantity.value, 0..=9)
        {
            Force::Firm
        } else if self.whole(sentence.back(at, 1)).is_some()
            || is_set_apart
            || subject != Subject::Unsaid
        {
            Force::Loose
        } else {
            Force::IfSo
        };
        let force = if classes & UNREAL != 0 && subject == Subject::Unsaid {
            Force::Hedged(UNTIED)
        } else {
            force
        };
        (subject, self.force.weakest(force).weakest(self.setting.inherited))
    }
}

/// "I wrote PATH", "PATH was created", for the path at `at`.
pub(super) fn written(sentence: &Sentence, at: usize) -> Option<Statement> {
    let is_beside = |token: &Token| {
        token.is(DETERMINER | WHOLE | JOINER)
            || token.is_path()
            || token.kind == Kind::Id
            || token.marks(",:()[]")
            || token.spells("to at as in into up out")
    };
    let verb = sentence.skip_back(at, |token| is_beside(token) && !token.is(WRITE));
    let passive = sentence.skip(at + 1, |token| token.spells("is was has been now"));
    let is_active = sentence.get(verb).is(WRITE) && !sentence.back(verb, 1).is(DETERMINER);
    let is_passive = sentence.get(passive).is(WRITE)
        && !sentence.get(passive + 1).spells("by at on when during each");
    let verb = if is_active { verb } else { passive };
    let is_real = !sentence.lead(verb.min(at)).iter().any(|token| {
        token.is(UNREAL | NEGATION | PAST) && !token.spells("was were requested")
            || token.spells("you when is are gets") && sentence.has(UNREAL)
    });
    let is_habit = sentence.back(verb, 1).spells("gets get")
        || sentence.has(UNDO)
        || sentence.tokens.iter().any(|token| token.spells("empty runtime"));
    ((is_active || is_passive) && is_real && !is_habit).then(|| Statement {
        at,
        what: What::Written(sentence.get(at).text.into()),
        force: Force::Firm,
    })
}
