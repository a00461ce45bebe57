//! Cuts a shell line into words and operators. What is left open at the end is taken as closed.

/// Substitutions and groups nest no deeper than this, so that no line can overflow the stack.
pub(super) const MAX_DEPTH: usize = 24;

/// The longest first.
const OPERATORS: [&str; 10] = ["&&", "||", "|&", ";;", ";", "&", "|", "(", ")", "\n"];
const REDIRECTS: [&str; 12] =
    ["<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", ">", "<"];

#[derive(Clone, Default)]
pub(super) struct Word {
    /// Without its quotes. Variables and substitutions stand as they were typed.
    pub text: String,
    pub is_quoted: bool,
    /// What each `$(…)` in it runs.
    pub substitutions: Vec<Vec<Token>>,
}

#[derive(Clone)]
pub(super) enum Token {
    Word(Word),
    Operator(&'static str),
    Output { file: String, is_stdout: bool },
    Input(String),
}

pub(super) fn tokens(line: &str, depth: usize) -> Vec<Token> {
    Lexer { rest: line }.tokens(depth, false)
}

struct Lexer<'a> {
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    fn tokens(&mut self, depth: usize, in_parentheses: bool) -> Vec<Token> {
        let (mut tokens, mut heredocs, mut open) = (Vec::new(), Vec::new(), 0_usize);
        loop {
            self.skip_blanks();
            if self.rest.is_empty() {
                return tokens;
            } else if self.rest.starts_with('#') {
                self.take_until("\n");
            } else if self.rest.starts_with("((") {
                self.balanced('(', ')');
                tokens.push(Token::Word(Word { text: ":".into(), ..Word::default() }));
            } else if let Some((descriptor, redirect)) = self.redirect() {
                self.skip_blanks();
                let target = self.word(depth).text;
                match redirect {
                    "<<<" => tokens.push(Token::Input(target)),
                    "<<" | "<<-" => {
                        heredocs.push((tokens.len(), target));
                        tokens.push(Token::Input(String::new()));
                    }
                    "<" | "<&" | "<>" => {}
                    ">&" if target.chars().all(|c| c.is_ascii_digit() || c == '-') => {}
                    _ => tokens.push(Token::Output {
                        file: target,
                        is_stdout: matches!(descriptor, "" | "1"),
                    }),
                }
            } else if let Some(operator) = OPERATORS.into_iter().find(|it| self.eat(it)) {
                match operator {
                    "(" => open += 1,
                    ")" if open == 0 && in_parentheses => return tokens,
                    ")" => open = open.saturating_sub(1),
                    "\n" => {
                        for (at, delimiter) in heredocs.drain(..) {
                            tokens[at] = Token::Input(self.heredoc(&delimiter));
                        }
                    }
                    _ => {}
                }
                tokens.push(Token::Operator(operator));
            } else {
                tokens.push(Token::Word(self.word(depth)));
            }
        }
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn take_until(&mut self, end: &str) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(end).unwrap_or(self.rest.len()));
        taken
    }

    fn skip_blanks(&mut self) {
        while [" ", "\t", "\r", "\\\n", "\\\r\n"].iter().any(|blank| self.eat(blank)) {}
    }

    fn redirect(&mut self) -> Option<(&'a str, &'static str)> {
        let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let redirect = REDIRECTS.into_iter().find(|it| after.starts_with(it))?;
        if after.starts_with("<(") || after.starts_with(">(") {
            return None;
        }
        let descriptor = &self.rest[..self.rest.len() - after.len()];
        self.rest = &after[redirect.len()..];
        Some((descriptor, redirect))
    }

    fn heredoc(&mut self, delimiter: &str) -> String {
        let mut text = String::new();
        while !self.rest.is_empty() {
            let line = self.take_until("\n");
            self.eat("\n");
            if line.trim() == delimiter {
                break;
            }
            text.extend([line, "\n"]);
        }
        text
    }

    /// Passes over all up to the `close` that matches the first `open`.
    fn balanced(&mut self, open: char, close: char) {
        let mut depth = 0_usize;
        while let Some(next) = self.next() {
            depth += usize::from(next == open);
            if next == close {
                depth = depth.saturating_sub(1);
                if depth == 0 {
                    break;
                }
            }
        }
    }

    fn word(&mut self, depth: usize) -> Word {
        let (mut word, mut in_quotes) = (Word::default(), false);
        loop {
            let start = self.rest;
            if self.expansion(&mut word, depth, in_quotes) {
                word.text.push_str(&start[..start.len() - self.rest.len()]);
                continue;
            }
            if !in_quotes && start.starts_with(|c| " \t\r\n;&|()<>".contains(c)) {
                return word;
            }
            match self.next() {
                None => return word,
                Some('"') => (in_quotes, word.is_quoted) = (!in_quotes, true),
                Some('$') if !in_quotes && self.eat("'") => self.escaped_quotation(&mut word),
                Some('\'') if !in_quotes => {
                    word.is_quoted = true;
                    word.text.push_str(self.take_until("'"));
                    self.eat("'");
                }
                Some('\\') => match self.next() {
                    None | Some('\n') => {}
                    Some(next) if in_quotes && !"\"\\$`".contains(next) => {
                        word.text.extend(['\\', next]);
                    }
                    Some(next) => word.text.push(next),
                },
                Some(next) => word.text.push(next),
            }
        }
    }

    /// The rest of `$'…'`.
    fn escaped_quotation(&mut self, word: &mut Word) {
        word.is_quoted = true;
        while let Some(next) = self.next().filter(|next| *next != '\'') {
            word.text.extend(match next {
                '\\' => self.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
                _ => Some(next),
            });
        }
    }

    /// Passes over a substitution, a variable in braces or an array, if one starts here.
    fn expansion(&mut self, word: &mut Word, depth: usize, in_quotes: bool) -> bool {
        let opens = |start| self.rest.starts_with(start);
        let substitutes = opens("$(") || !in_quotes && (opens("<(") || opens(">("));
        let is_array = !in_quotes && opens("(") && word.text.ends_with('=');
        if opens("${") {
            self.balanced('{', '}');
        } else if opens("$((") || is_array || substitutes && depth >= MAX_DEPTH {
            self.balanced('(', ')');
        } else if substitutes {
            self.rest = &self.rest[2..];
            word.substitutions.push(self.tokens(depth + 1, true));
        } else if self.eat("`") {
            word.substitutions.push(tokens(self.take_until("`"), depth + 1));
            self.eat("`");
        } else {
            return false;
        }
        true
    }
}
