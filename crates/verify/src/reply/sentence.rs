//! Sentences and their clauses. A table cell or a JSON field is a sentence too.

use std::{
    iter::{self, Peekable},
    ops::Range,
};

use super::{
    evidence::Evidence,
    grammar::{self, Frame},
    token::{Kind, Token, Tokens, names},
    words::{CONJUNCTION, Classes, DETERMINER, EXIT, FILLER, JOINER, UNDO, UNREAL, WRITE},
};

/// A longer run of tokens is cut, so that looking around within a sentence takes bounded time.
const LONGEST: usize = 120;

pub(super) struct Sentence<'a> {
    pub line: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// The classes of all its words.
    pub classes: Classes,
    /// The clause of each token.
    clauses: Vec<Range<usize>>,
    frames: Vec<Frame<'a>>,
}

pub(super) fn sentences<'a>(
    line: &'a str,
    evidence: &Evidence,
) -> impl Iterator<Item = Sentence<'a>> {
    let names = names::find(line, |name, is_likely| evidence.knows(name, is_likely));
    let mut tokens =
        Tokens::with_names(line, names).map(|token| evidence.recognise(token)).peekable();
    let mut held = Vec::new();
    iter::from_fn(move || {
        let sentence = take_one(&mut tokens, &mut held);
        (!sentence.is_empty()).then(|| Sentence::new(line, sentence))
    })
}

/// `held` carries tokens that were looked at, and belong to the next sentence.
fn take_one<'a>(
    tokens: &mut Peekable<impl Iterator<Item = Token<'a>>>,
    held: &mut Vec<Token<'a>>,
) -> Vec<Token<'a>> {
    let mut sentence = std::mem::take(held);
    let mut brackets = 0usize;
    while sentence.len() < LONGEST
        && let Some(token) = tokens.next()
    {
        let abbreviates =
            sentence.last().is_some_and(|last| last.spells("approx ca e g i vs incl excl etc"));
        let stops = token.marks(".!?。")
            && !abbreviates
            && tokens.peek().is_none_or(|next| !next.glued || next.kind == Kind::Id);
        brackets = (brackets + usize::from(token.marks("(")))
            .saturating_sub(usize::from(token.marks(")")));
        sentence.push(token);
        if token.marks("|") || token.marks(";") && brackets == 0 {
            break;
        }
        if stops {
            // An id that trails a full stop backs the sentence before it, unless it starts the next.
            held.extend(
                tokens.next_if(|next| next.marks("([") || next.spells("receipt evidence see")),
            );
            held.extend(tokens.next_if(|next| next.marks(":")));
            if let Some(id) = tokens.next_if(|next| next.kind == Kind::Id) {
                held.push(id);
                let goes_on = |next: &Token| {
                    next.marks(":")
                        || next.text.starts_with(char::is_lowercase) && next.kind == Kind::Word
                };
                if !tokens.peek().is_some_and(goes_on) {
                    sentence.append(held);
                    sentence.extend(
                        iter::from_fn(|| tokens.next_if(|next| next.kind == Kind::Id))
                            .take(LONGEST),
                    );
                    sentence.extend(tokens.next_if(|next| next.marks(")]")));
                }
            }
            break;
        }
    }
    sentence
}

impl<'a> Sentence<'a> {
    fn new(line: &'a str, mut tokens: Vec<Token<'a>>) -> Self {
        // "The finished report" tells of no writing, and "the cleaned data" of no undoing.
        for at in 1..tokens.len() {
            if tokens[at - 1].spells("the my") {
                let undoing = if tokens[at].is(DETERMINER) { UNDO } else { 0 };
                tokens[at].classes &= !(WRITE | undoing);
            }
            if tokens[at].spells("code") && tokens[..at].iter().rev().take(2).any(|it| it.is(EXIT))
            {
                tokens[at].classes |= FILLER;
            }
        }
        let (mut clauses, mut start, mut brackets) = (Vec::new(), 0, 0usize);
        for (at, token) in tokens.iter().enumerate() {
            brackets = (brackets + usize::from(token.marks("([")))
                .saturating_sub(usize::from(token.marks(")]")));
            if brackets == 0 && (token.marks(",—→") || token.is(CONJUNCTION)) {
                clauses.resize(at, start..at);
                start = at;
            }
        }
        clauses.resize(tokens.len(), start..tokens.len());
        let classes = tokens.iter().fold(0, |classes, token| classes | token.classes);
        let frames = grammar::parse(&tokens);
        Self { line, tokens, classes, clauses, frames }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The token at `at`, or an edge.
    pub fn get(&self, at: usize) -> &Token<'a> {
        self.tokens.get(at).unwrap_or(&Token::EDGE)
    }

    /// The token `steps` before `at`, or an edge.
    pub fn back(&self, at: usize, steps: usize) -> &Token<'a> {
        self.get(at.wrapping_sub(steps))
    }

    /// What has been said up to and with the token at `at`.
    pub fn frame(&self, at: usize) -> Frame<'a> {
        self.frames.get(at).copied().unwrap_or_default()
    }

    pub fn last(&self) -> &Token<'a> {
        self.back(self.len(), 1)
    }

    /// The start of its line: all of a table's row or a record, and little enough to search often.
    pub fn line_start(&self) -> &'a str {
        &self.line[..self.line.floor_char_boundary(1000)]
    }

    /// Whether the token at `at` is the value of `name=value`.
    pub fn is_equation(&self, at: usize) -> bool {
        self.get(at).glued && self.back(at, 1).marks("=") && self.back(at, 1).glued
    }

    /// The one path that leads the fields among which the value at `at` stands: `PATH files=2 lines=40`.
    pub fn field_owner(&self, mut at: usize) -> Option<&'a str> {
        while self.back(at, 1).marks("=") {
            let key = self.skip_back(at - 1, |word| self.line[..word.start].ends_with('_'));
            let before = self.skip_back(key, |token| token.marks(":,"));
            // With nothing before it, a skip ends at the sentence's end.
            at = (before < key && key < at).then_some(before)?;
            if self.get(at).is_path() {
                let other = self.skip_back(at, |token| token.marks(",+&") || token.is(JOINER));
                return (!self.get(other).is_path()).then(|| self.get(at).text);
            }
        }
        None
    }

    pub fn has_id(&self) -> bool {
        self.tokens.iter().any(|token| token.kind == Kind::Id)
    }

    pub fn has(&self, classes: Classes) -> bool {
        self.classes & classes != 0
    }

    pub fn clause(&self, at: usize) -> Range<usize> {
        self.clauses.get(at).cloned().unwrap_or(0..0)
    }

    pub fn clause_has(&self, at: usize, classes: Classes) -> bool {
        self.tokens[self.clause(at)].iter().any(|token| token.is(classes))
    }

    /// The tokens of its clause that come before `at`.
    pub fn lead(&self, at: usize) -> &[Token<'a>] {
        &self.tokens[self.clause(at).start..at]
    }

    /// Whether the words that lead up to `at` make it a wish, a plan or a condition.
    pub fn is_unreal(&self, at: usize) -> bool {
        self.frame(at).own_mood & UNREAL != 0
    }

    /// The first place from `at` on whose token is not to be skipped.
    pub fn skip(&self, at: usize, skipped: impl Fn(&Token) -> bool) -> usize {
        (at..self.len()).find(|&at| !skipped(self.get(at))).unwrap_or(self.len().max(at))
    }

    /// The last place before `at` whose token is not to be skipped; past the end if there is none.
    pub fn skip_back(&self, at: usize, skipped: impl Fn(&Token) -> bool) -> usize {
        (0..at.min(self.len())).rev().find(|&at| !skipped(self.get(at))).unwrap_or(self.len())
    }

    /// The words around `at` as they were written.
    pub fn excerpt(&self, at: usize) -> &'a str {
        let clause = self.clause(at);
        let near = &self.tokens[clause.start.max(at.saturating_sub(4))..clause.end.min(at + 5)];
        let mut words = near.iter().filter(|token| !token.is_mark());
        let Some(first) = words.next() else { return "" };
        let last = words.next_back().unwrap_or(first);
        let (start, end) = (first.start, last.start + last.text.len());
        let start = self.line[..start].strip_suffix(['`', '"', '“']).map_or(start, str::len);
        let mut rest = self.line[end..].strip_prefix(['`', '"', '”']).unwrap_or(&self.line[end..]);
        if self.line[start..end].rfind('(') > self.line[start..end].rfind(')') {
            rest = rest.strip_prefix(')').unwrap_or(rest);
        }
        let text = &self.line[start..self.line.len() - rest.len()];
        &text[..text.floor_char_boundary(200)]
    }
}
