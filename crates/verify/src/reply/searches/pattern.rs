//! What is said to have been searched for, and how often the words around it say it is there.

use super::{absence::is_said_absent, figure, is_marker, is_term};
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
    pattern: Option<&str>,
    out: &mut Vec<Statement>,
) {
    let (token, term) = (sentence.get(at), Term::new(sentence, at));
    // "Searched for `console.log`"
    let is_dotted = token.is_path()
        && !token.text.contains('/')
        && term.before.spells("for")
        && term.cue.is(SEARCH | HITS)
        && sentence.line[..token.start].ends_with(['`', '"', '\'']);
    if !(is_term(token) || is_dotted || term.is_bare_word()) || token.text.starts_with("receipt ") {
        return;
    }
    let is_absent = is_said_absent(sentence, at);
    let count = token.is(SOUGHT).then(|| term.count_before().or(term.count_after())).flatten();
    let absence = if token.is(SOUGHT) { Force::Firm } else { Force::Loose };
    out.extend(count.or(is_absent.then(|| figure(sentence, at, "matches", 0, absence))));

    let force = if term.is_unsearched() {
        Force::IfSo
    } else if term.is_object()
        || term.is_searched_for()
        || term.has_hits()
        || is_absent && term.is_swept_for()
    {
        Force::Firm
    } else if is_absent {
        Force::Loose
    } else {
        Force::IfSo
    };
    let singular = if is_marker(token) { token.text.trim_end_matches('s') } else { token.text };
    out.push(Statement { at, what: What::Pattern(pattern.unwrap_or(singular).into()), force });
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
        let lead = sentence.skip_back(at, |token| {
            token.spells("any more remaining leftover stray a the word string literal")
        });
        let (cue, before, next) =
            (sentence.back(lead, 1), sentence.get(lead), sentence.get(at + 1));
        Self { sentence, at, lead, cue, before, next }
    }

    /// The rest of its clause.
    fn rest(&self) -> &[Token<'s>] {
        &self.sentence.tokens[self.at + 1..self.sentence.clause(self.at).end]
    }

    /// Whether a word of these classes comes before the term in its clause.
    fn follows(&self, classes: Classes) -> bool {
        self.sentence.lead(self.at).iter().any(|token| token.is(classes))
    }

    /// "hits for alpha", "pattern: alpha"
    fn is_object(&self) -> bool {
        self.before.spells("for of on") && self.cue.is(HITS)
            || self.before.spells("pattern term")
            || self.before.marks(":=")
                && (self.cue.spells("pattern query regex term")
                    || self.cue.spells("search") && self.sentence.get(self.at).is_literal()
                    || self.cue.spells("for") && self.follows(SEARCH))
    }

    /// The plain word of "no hits for beta in PATH" or "searched for beta: no hits".
    fn is_bare_word(&self) -> bool {
        let (token, next) = (self.sentence.get(self.at), self.next);
        let is_sought = self.before.spells("for") && self.cue.is(SEARCH) && self.sentence.has(HITS);
        (self.is_object() || is_sought)
            && token.is_unknown()
            && !token.text.ends_with('s')
            && (next.is_mark()
                || next.is(PREPOSITION | REMAINS | HAS | YIELDS)
                || next.kind == Kind::Id)
    }

    /// "searched PATH for TODO", "grepped TODO", the second term of "no hits for TODO or FIXME"
    fn is_searched_for(&self) -> bool {
        let is_checked = self.sentence.lead(self.at).iter().any(|word| word.spells("checked"));
        // "Searched the report and the table for TODO"
        let is_place =
            |token: &Token| token.is(DETERMINER | WHOLE | GRID | JOINER) || token.is_path();
        let verb = self.sentence.get(self.sentence.skip_back(self.lead, is_place));
        self.before.spells("for") && (self.follows(SEARCH) || verb.is(SEARCH) || is_checked)
            || self.before.is(SEARCH)
            || self.before.spells("or")
                && is_term(self.cue)
                && self.follows(HITS | SEARCH | NEGATION)
    }

    /// "`alpha` does not appear anywhere", "could not find `alpha` in docs/": only a search shows that.
    fn is_swept_for(&self) -> bool {
        let is_wide = |token: &Token| {
            token.spells("anywhere nowhere") || token.is_path() && token.text.ends_with('/')
        };
        self.sentence.get(self.at).is_literal() && self.rest().iter().any(is_wide)
    }

    /// "TODO search", "TODO: 0 hits", "TODO in PATH: 0 hits", "alpha appears on 3 lines"
    fn has_hits(&self) -> bool {
        let is_link =
            |token: &&Token| token.is_mark() || token.is_path() || token.is(PREPOSITION | HAS);
        let mut rest = self.rest().iter().skip_while(is_link);
        let (first, second) = (rest.next(), rest.next());
        let is_counted = || self.rest().iter().take(4).any(Token::is_numeric);
        self.next.is(HITS | SEARCH) && !self.sentence.get(self.at).text.contains(' ')
            || first.is_some_and(Token::is_numeric) && second.is_some_and(|word| word.is(HITS))
            || self.next.is(OCCURS) && !self.sentence.get(self.at + 2).marks("=") && is_counted()
    }

    /// "I will look for FIXME", "I did not search for FIXME", `grep -n TODO`
    fn is_unsearched(&self) -> bool {
        let denies = |token: &Token| token.is(NEGATION) && !token.spells("no zero");
        let program = self.sentence.get(self.at).text.split_once(' ').map(|(program, _)| program);
        // "Searched `src` for TODO"
        let is_place = self.before.is(SEARCH)
            && self.before.text.ends_with("ed")
            && self.sentence.tokens[self.at..]
                .windows(2)
                .any(|pair| pair[0].spells("for") && is_term(&pair[1]));
        is_place
            || self.sentence.is_unreal(self.at)
            || self.sentence.clause_has(self.at, SEARCH)
                && self.sentence.lead(self.at).iter().any(denies)
            || matches!(program, Some("grep" | "rg" | "git"))
    }

    /// "TODO count: 4", "TODO: 4 (ID)", "alpha appears twice"
    fn count_after(&self) -> Option<Statement> {
        let (sentence, rest) = (self.sentence, self.rest());
        let colon = sentence.skip(self.at + 1, |token| token.spells("count") || token.is(REMAINS));
        if sentence.get(colon).marks(":=") && sentence.get(colon + 2).kind != Kind::Word {
            let value = sentence.get(colon + 1).number()?;
            return Some(figure(sentence, colon + 1, "matches", value, Force::Loose));
        }
        let adverb = rest.iter().take(5).position(|token| token.spells("once twice"))?;
        let is_present = rest[..adverb].iter().any(|token| token.is(OCCURS) || token.spells("up"));
        let is_placed = rest.get(adverb + 1).is_some_and(|next| next.spells("in on per"));
        let force = if is_present && !is_placed { Force::Firm } else { Force::IfSo };
        let value = if rest[adverb].spells("once") { 1 } else { 2 };
        Some(figure(sentence, self.at, "matches", value, force))
    }

    /// "3 TODOs remain", "found 3 TODOs"
    fn count_before(&self) -> Option<Statement> {
        let (sentence, at, next) = (self.sentence, self.at, self.next);
        let is_denied = self.cue.is(NEGATION)
            || self.before.number() == Some(1) && is_said_absent(sentence, at);
        let value = self.before.number().filter(|_| !is_denied)?;
        let is_of_a_run = next.marks("=")
            || sentence.get(at).is(PASS | FAIL | ERROR | SKIP) && sentence.has(TESTS | PASS);
        if is_of_a_run || next.is(HITS) || !next.metrics.is_empty() {
            return None;
        }
        let remains = |token: &Token| token.is(REMAINS | OCCURS);
        let is_found = self.cue.is(TELLS | HAS | PREPOSITION)
            && self.follows(OCCURS | HAS)
            && !next.is_unknown();
        let is_present = value == 0 || self.rest().iter().any(remains) || is_found;
        let force = if is_present { Force::Firm } else { Force::IfSo };
        Some(figure(sentence, self.lead, "matches", value, force))
    }
}
