//! Puts tokens together as the shell's grammar does. A token that fits nowhere is passed over.

use std::{iter::Peekable, slice};

use super::lexer::{MAX_DEPTH, Token, Word};

/// Words that end a list, where a command would start.
const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

pub(super) type List<'a> = Vec<Chain<'a>>;

/// Pipelines joined by `&&` and `||`.
pub(super) struct Chain<'a> {
    pub pipelines: Vec<Pipeline<'a>>,
    pub background: bool,
}

pub(super) struct Pipeline<'a> {
    /// It follows `||`.
    pub is_fallback: bool,
    pub is_negated: bool,
    pub stages: Vec<Stage<'a>>,
}

pub(super) struct Stage<'a> {
    pub form: Form<'a>,
    pub redirects: Vec<&'a Token>,
}

pub(super) enum Form<'a> {
    Simple(Vec<&'a Word>),
    Group(List<'a>),
    Subshell(List<'a>),
    /// `if`, `case` or a loop.
    Branches {
        conditions: Vec<List<'a>>,
        bodies: Vec<List<'a>>,
        repeats: bool,
    },
}

pub(super) fn parse(tokens: &[Token], depth: usize) -> List<'_> {
    let mut parser = Parser { tokens: tokens.iter().peekable(), depth };
    let mut list = parser.list();
    while parser.tokens.next().is_some() {
        list.extend(parser.list());
    }
    list
}

struct Parser<'a> {
    tokens: Peekable<slice::Iter<'a, Token>>,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// The next token, if it can be an operator or a keyword.
    fn peek(&mut self) -> Option<&'a str> {
        self.tokens.peek().map(|token| match token {
            Token::Operator(operator) => *operator,
            Token::Word(word) if !word.is_quoted => word.text.as_str(),
            _ => "",
        })
    }

    fn eat(&mut self, any: &[&str]) -> Option<&'a str> {
        let next = self.peek().filter(|next| any.contains(next))?;
        self.tokens.next();
        Some(next)
    }

    fn skip_past(&mut self, any: &[&str]) {
        while self.eat(any).is_none() && self.tokens.next().is_some() {}
    }

    fn skip_line_breaks(&mut self) {
        while self.eat(&["\n"]).is_some() {}
    }

    fn list(&mut self) -> List<'a> {
        let mut list = Vec::new();
        loop {
            while self.eat(&["\n", ";"]).is_some() {}
            if self.peek().is_none_or(|next| matches!(next, ")" | ";;") || CLOSERS.contains(&next))
            {
                return list;
            }
            let mut pipelines = vec![self.pipeline(false)];
            while let Some(operator) = self.eat(&["&&", "||"]) {
                self.skip_line_breaks();
                pipelines.push(self.pipeline(operator == "||"));
            }
            list.push(Chain { pipelines, background: self.eat(&["&"]).is_some() });
        }
    }

    fn pipeline(&mut self, is_fallback: bool) -> Pipeline<'a> {
        self.eat(&["time"]);
        let is_negated = self.eat(&["!"]).is_some();
        let mut stages = vec![self.stage()];
        while self.eat(&["|", "|&"]).is_some() {
            self.skip_line_breaks();
            stages.push(self.stage());
        }
        Pipeline { is_fallback, is_negated, stages }
    }

    fn stage(&mut self) -> Stage<'a> {
        let opener = self.eat(&["(", "{", "if", "while", "until", "for", "case", "[["]);
        self.depth += 1;
        let compound = opener.filter(|_| self.depth < MAX_DEPTH).map(|it| self.compound(it));
        self.depth -= 1;
        let (mut words, mut redirects) = (Vec::new(), Vec::new());
        while let Some(token) = self.tokens.next_if(|token| match token {
            Token::Operator(_) => false,
            Token::Word(_) => compound.is_none(),
            _ => true,
        }) {
            match token {
                Token::Word(word) => words.push(word),
                _ => redirects.push(token),
            }
        }
        // `name()` defines a function, whose body is then read as if it ran.
        if !words.is_empty() && self.eat(&["("]).is_some() && self.eat(&[")"]).is_some() {
            words.clear();
        }
        Stage { form: compound.unwrap_or(Form::Simple(words)), redirects }
    }

    fn compound(&mut self, opener: &str) -> Form<'a> {
        let (mut conditions, mut bodies) = (Vec::new(), Vec::new());
        match opener {
            "(" | "{" => {
                let list = self.list();
                self.eat(&[")", "}"]);
                return if opener == "(" { Form::Subshell(list) } else { Form::Group(list) };
            }
            "[[" => self.skip_past(&["]]"]),
            "case" => {
                self.skip_past(&["in"]);
                self.skip_line_breaks();
                while self.peek().is_some() && self.eat(&["esac"]).is_none() {
                    self.skip_past(&[")"]);
                    bodies.push(self.list());
                    self.eat(&[";;"]);
                    self.skip_line_breaks();
                }
            }
            _ => {
                match opener {
                    "for" => self.skip_past(&[";", "\n"]),
                    _ => conditions.push(self.list()),
                }
                self.skip_line_breaks();
                while let Some(keyword) = self.eat(&["then", "elif", "else", "do"]) {
                    if keyword == "elif" { &mut conditions } else { &mut bodies }.push(self.list());
                }
                self.eat(&["fi", "done"]);
            }
        }
        Form::Branches { conditions, bodies, repeats: matches!(opener, "for" | "while" | "until") }
    }
}
