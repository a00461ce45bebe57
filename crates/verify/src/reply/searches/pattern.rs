//! What is said to have been searched for, and how often the words around it say it is there.

use super::{Patterns, counts::figure, governor, is_marker};
use crate::reply::{
    sentence::Sentence,
    statement::{Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

/// What the token at `at` says, if it may be a thing searched for.
pub(super) fn mention(
    sentence: &Sentence,
    at: usize,
    patterns: Patterns,
    out: &mut Vec<Statement>,
) {
    let (token, term) = (sentence.get(at), Term::new(sentence, at));
    let known = (token.kind == Kind::Word).then(|| patterns(token.text)).flatten();
    let is_term = token.is_literal() || known.is_some() || is_marker(token) || term.is_bare_word();
    if !is_term || token.text.starts_with("receipt ") {
        return;
    }

    let is_absent = term.is_said_absent();
    if known.is_some() {
        out.extend(term.count_after());
    }
    if let Some(count) = known.and_then(|_| term.count_before()) {
        out.push(count);
    } else if is_absent {
        let force = if known.is_some() { Force::Firm } else { Force::Loose };
        out.push(figure(sentence, at, "matches", 0, force));
    }

    let singular = if is_marker(token) { token.text.trim_end_matches('s') } else { token.text };
    let force = if term.is_unsearched() || is_command(token) {
        Force::IfSo
    } else if term.is_sought() {
        Force::Firm
    } else if is_absent {
        Force::Loose
    } else {
        Force::IfSo
    };
    out.push(Statement { at, what: What::Pattern(known.unwrap_or(singular).into()), force });
}

/// `grep -n TODO`
fn is_command(token: &Token) -> bool {
    let program = token.text.split_once(' ').map(|(program, _)| program);
    token.is_literal() && matches!(program, Some("grep" | "rg" | "git"))
}

/// A token that may be a pattern, and the words around it.
struct Term<'s> {
    sentence: &'s Sentence<'s>,
    at: usize,
    /// The place of `before`.
    lead: usize,
    /// The "hits" of "hits for the word alpha".
    cue: &'s Token<'s>,
    /// The "for".
    before: &'s Token<'s>,
    next: &'s Token<'s>,
}

impl<'s> Term<'s> {
    fn new(sentence: &'s Sentence<'s>, at: usize) -> Self {
        let lead = governor(sentence, at);
        let (cue, before, next) =
            (sentence.back(lead, 1), sentence.get(lead), sentence.get(at + 1));
        Self { sentence, at, lead, cue, before, next }
    }

    /// The token `steps` after the term.
    fn ahead(&self, steps: usize) -> &Token<'s> {
        self.sentence.get(self.at + steps)
    }

    /// Whether a word of these classes comes before the term in its clause.
    fn follows(&self, classes: Classes) -> bool {
        self.sentence.lead(self.at).iter().any(|token| token.is(classes))
    }

    /// The place of the "appear" of "TODO markers no longer appear".
    fn verb(&self) -> usize {
        self.sentence.skip(self.at + 1, |token| {
            token.spells("is are was does do did now still longer marker markers comments")
                || token.is(NEGATION)
        })
    }

    /// "hits for alpha", "pattern: alpha"
    fn is_object(&self) -> bool {
        self.before.spells("for of") && self.cue.is(HITS)
            || self.before.marks(":=") && self.cue.spells("pattern query term")
    }

    /// The plain word of "no hits for beta in PATH".
    fn is_bare_word(&self) -> bool {
        let (token, next) = (self.sentence.get(self.at), self.next);
        self.is_object()
            && token.is_unknown()
            && !token.text.ends_with('s')
            && (next.is_mark() || next.is(PREPOSITION | REMAINS) || next.kind == Kind::Id)
    }

    fn is_said_absent(&self) -> bool {
        self.is_none_left()
            || self.is_not_contained()
            || self.is_unreferenced()
            || self.has_left_no_trace()
            || self.is_one_of_two_absent()
            || self.does_not_appear()
    }

    /// "no TODOs remain", "no TODO or FIXME"
    fn is_none_left(&self) -> bool {
        let next = self.next;
        self.before.spells("no")
            && (next.is(REMAINS | OCCURS | PREPOSITION | CONJUNCTION)
                || next.is_mark()
                || next.kind == Kind::Id
                || next.spells("or")
                || self.sentence.get(self.verb()).is(REMAINS | OCCURS))
    }

    /// "no longer contains TODO", "nothing here mentions TODO"
    fn is_not_contained(&self) -> bool {
        let sentence = self.sentence;
        let adverb = sentence.get(sentence.skip_back(self.lead, |token| token.spells("longer")));
        self.before.spells("contain contains find has have mention mentions")
            && adverb.is(NEGATION | GONE)
            || self.before.spells("contains mentions")
                && sentence.lead(self.at).first().is_some_and(|first| first.spells("nothing"))
    }

    /// "no remaining references to `old_name`"
    fn is_unreferenced(&self) -> bool {
        let is_filler = |token: &Token| token.is(REMAINS) || token.spells("more");
        self.before.spells("to")
            && self.cue.spells("reference references")
            && self.sentence.get(self.sentence.skip_back(self.lead - 1, is_filler)).spells("no")
    }

    /// "free of TODOs", "no trace of TODO"
    fn has_left_no_trace(&self) -> bool {
        self.before.spells("of")
            && (self.cue.spells("free")
                || self.cue.spells("trace sign") && self.sentence.back(self.lead, 2).spells("no"))
    }

    /// "neither TODO nor FIXME appears"
    fn is_one_of_two_absent(&self) -> bool {
        self.before.spells("neither nor") && self.sentence.clause_has(self.at, HITS | OCCURS)
    }

    /// "TODO does not appear", "TODO appears nowhere", "TODO is gone"
    fn does_not_appear(&self) -> bool {
        let (sentence, verb) = (self.sentence, self.verb());
        let is_denied = (self.at + 1..verb).any(|at| sentence.get(at).is(NEGATION | GONE))
            || sentence.get(verb + 1).is(GONE);
        sentence.get(verb).is(OCCURS) && is_denied || sentence.get(verb).is(GONE)
    }

    fn is_sought(&self) -> bool {
        self.is_object()
            || self.is_searched_for()
            || self.is_alternative()
            || self.labels_hits()
            || self.appears_so_often()
    }

    /// "searched PATH for TODO", "grepped `TODO`"
    fn is_searched_for(&self) -> bool {
        self.before.spells("for") && self.follows(SEARCH)
            || self.before.is(SEARCH) && self.sentence.get(self.at).is_literal()
    }

    /// The second term of "no hits for TODO or FIXME".
    fn is_alternative(&self) -> bool {
        let opens = |token: &Token| token.is(HITS | SEARCH) || token.spells("no");
        self.before.spells("or")
            && (self.cue.is_literal() || is_marker(self.cue))
            && self.sentence.lead(self.at).iter().any(opens)
    }

    /// "TODO matches", "TODO: 0 hits", "TODO in PATH: 0 hits"
    fn labels_hits(&self) -> bool {
        self.next.is(HITS | SEARCH) && !self.sentence.get(self.at).text.contains(' ')
            || self.next.marks(":") && self.ahead(3).is(HITS)
            || self.next.spells("in") && self.ahead(3).marks(":") && self.ahead(5).is(HITS)
    }

    /// "alpha appears on 3 lines"
    fn appears_so_often(&self) -> bool {
        let (sentence, verb) = (self.sentence, self.verb());
        sentence.get(verb).is(OCCURS)
            && !sentence.get(verb + 1).marks("=")
            && sentence.tokens[verb..].iter().take(4).any(Token::is_numeric)
    }

    /// "I will look for FIXME", "I did not search for FIXME"
    fn is_unsearched(&self) -> bool {
        let denies = |token: &Token| token.is(NEGATION) && !token.spells("no zero");
        self.follows(UNREAL)
            || self.sentence.clause_has(self.at, SEARCH)
                && self.sentence.lead(self.at).iter().any(denies)
    }

    /// "TODO count: 4", "alpha appears twice"
    fn count_after(&self) -> Option<Statement> {
        let (sentence, verb) = (self.sentence, self.verb());
        let is_labelled = self.next.spells("count") && self.ahead(2).marks(":=");
        let adverb = sentence.skip(verb + 1, |token| token.spells("exactly just only up"));
        let times = [("once", 1), ("twice", 2)]
            .into_iter()
            .find(|(word, _)| sentence.get(verb).is(OCCURS) && sentence.get(adverb).spells(word))
            .map(|(_, times)| times);
        let value = self.ahead(3).number().filter(|_| is_labelled).or(times)?;
        let is_placed = sentence.get(adverb + 1).spells("in on per");
        let force = if is_placed { Force::IfSo } else { Force::Firm };
        Some(figure(sentence, self.at, "matches", value, force))
    }

    /// "3 TODOs remain"
    fn count_before(&self) -> Option<Statement> {
        let (sentence, at, next) = (self.sentence, self.at, self.next);
        let value = self.before.number()?;
        let is_of_a_run = next.marks("=")
            || sentence.get(at).is(PASS | FAIL | ERROR | SKIP) && sentence.has(TESTS | PASS);
        if is_of_a_run || next.is(HITS) || !next.metrics.is_empty() {
            return None;
        }
        let remains =
            |token: &Token| token.is(REMAINS | OCCURS) && !token.spells("comments marker markers");
        let is_present = value == 0
            || sentence.tokens[at..sentence.clause(at).end].iter().any(remains)
            || self.follows(OCCURS);
        let force = if is_present { Force::Firm } else { Force::IfSo };
        Some(figure(sentence, self.lead, "matches", value, force))
    }
}
