//! What a span of code is: a path, a hash, a command, a name, or just more text.

use super::{Lexer, path};
use crate::{
    ids,
    words::{
        self, CHECK, CHECKS, COMMAND, Classes, FAIL, HASH, ID, LITERAL, PASS, PATH, PROGRAM, TESTS,
        URL,
    },
};

impl<'a> Lexer<'a> {
    pub(super) fn code(&mut self) -> Option<()> {
        let rest = self.rest();
        let ticks = &rest[..rest.bytes().take(3).take_while(|byte| *byte == b'`').count()];
        let inner = self.closed(ticks.len(), ticks)?;
        let (length, text) = (inner.len() + 2 * ticks.len(), inner.trim().trim_start_matches("$ "));
        if text.starts_with("git status") || text == "git diff HEAD" {
            self.push_word(length, "worktree");
        } else if let Some(paths) =
            text.strip_prefix("git mv ").filter(|it| it.split(' ').count() == 2)
        {
            let (from, to) = paths.split_once(' ')?;
            self.push_word(0, "renamed");
            self.name(0, from, LITERAL);
            self.push_word(0, "to");
            self.name(length, to, LITERAL);
        } else if text.starts_with("http") && text.contains("://") && !text.contains(' ') {
            self.push(length, text, URL, None);
        } else if let Some(checks) = command(text) {
            self.push(length, text, COMMAND | LITERAL | checks, None);
        } else if is_text(text) || rest[length..].starts_with('=') {
            self.inside(length, ticks.len(), inner.len(), false);
        } else {
            self.name(length, text, class(text));
        }
        Some(())
    }

    /// A path or an id if `text` is one, and else of the class `otherwise`.
    pub(super) fn name(&mut self, length: usize, text: &'a str, otherwise: Classes) {
        let (name, line) = path::located(text);
        match path::class(name) {
            _ if ids::leading(text) == Some(text) => self.push(length, text, ID, None),
            PATH => self.push(length, name, PATH, line),
            folder => self.push(length, text, otherwise | folder, None),
        }
    }

    /// A line of a shell session, as one command.
    pub fn shell_line(mut self) -> Vec<super::Token<'a>> {
        let text = self.rest().trim_start_matches("$ ");
        self.push(self.end - self.at, text, COMMAND | LITERAL | command(text).unwrap_or(0), None);
        self.tokens
    }
}

/// Output or figures that were only set as code.
fn is_text(code: &str) -> bool {
    let classes = |word: &str| words::look_up(&word.to_lowercase()).classes;
    let is_an_equation = |word: &str| {
        let (name, value) =
            word.rsplit(':').next().unwrap_or(word).split_once('=').unwrap_or_default();
        value.starts_with(|c: char| c.is_ascii_digit()) && !name.contains(['(', '-', '.'])
    };
    let mut words = code.split([' ', ',', '!', ':']);
    let is_a_result = code.contains(' ') && words.any(|word| classes(word) & (PASS | FAIL) != 0);
    code.starts_with(|c: char| c.is_ascii_digit())
        && code.chars().all(|c| c.is_ascii_digit() || c == ',')
        && code.len() < 7
        || is_a_result
        || code.starts_with("Ran ")
        || code.split(' ').next_back().is_some_and(is_an_equation) && !code.contains(['(', '-'])
        || code.split(' ').next().is_some_and(|first| is_hash(first) && code.contains(' '))
        || code.contains(' ') && !ids::cited(code).is_empty()
}

/// The kinds of check that the words of a command name, if it is a command.
fn command(text: &str) -> Option<Classes> {
    let mut words =
        text.split(' ').skip_while(|word| word.contains('=') || *word == "env").peekable();
    let first = *words.peek()?;
    let program = first.rsplit('/').next()?;
    let is_known = words::look_up(program).classes & PROGRAM != 0;
    let is_other =
        ["git", "gh", "grep", "rg", "wc", "cat", "receipt", "just", "true"].contains(&program);
    (is_known
        || is_other
        || first.starts_with("./")
            && (text.contains(' ')
                || text.ends_with(".sh")
                || !program.contains('.') && first.matches('/').count() == 1))
        .then_some(())?;
    if is_other && program != "just" && !text.starts_with("receipt run") {
        return Some(0);
    }
    // The first word of each command that names a kind decides: `ruff check tests` is no test.
    let kind = |command: &str| {
        let names = command
            .split(' ')
            .filter(|word| !word.contains('='))
            .flat_map(|word| word.split([':', '/']))
            .map(|word| words::look_up(word).classes & CHECK);
        names.into_iter().find(|classes| classes & !CHECKS != 0).unwrap_or(CHECKS)
    };
    let kinds = text.split("&&").fold(0, |kinds, command| kinds | kind(command));
    let is_format = text.contains("ruff format");
    Some(if is_format { words::FORMAT } else { kinds })
}

/// The class of an identifier.
pub(super) fn class(text: &str) -> Classes {
    let is_a_test = text.starts_with("test_")
        || text.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        || text.len() > 4 && text.ends_with("Test")
        || text.contains("::test");
    match words::look_up(text).classes & CHECK {
        _ if is_hash(text) => HASH,
        _ if is_a_test => LITERAL | TESTS,
        kinds => LITERAL | kinds,
    }
}

/// Digits alone are a hash only in code, and letters alone are a word.
pub fn is_hash(text: &str) -> bool {
    matches!(text.len(), 7..=12 | 40)
        && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        && (text.bytes().any(|byte| byte.is_ascii_digit()) || text.starts_with("dead"))
}
