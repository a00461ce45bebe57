//! Splits Rust source into items, far enough to tell tests from code. It needs only balanced tokens.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// Deeper modules are taken as single items.
const DEEPEST: usize = 32;

const KEYWORDS: [&str; 11] =
    ["fn", "mod", "struct", "enum", "union", "trait", "type", "const", "static", "use", "impl"];

/// A file, a module, an `impl` or a trait.
#[derive(Default)]
pub(super) struct Block {
    pub items: Vec<Item>,
    /// Its own `//!` comments.
    pub docs: Vec<Range<usize>>,
    /// Where an item can be added at its start, and at its end.
    pub inside: Range<usize>,
}

pub(super) struct Item {
    /// With its attributes.
    pub span: Range<usize>,
    /// What it is known by in another version of the file, such as `fn total`.
    pub key: String,
    /// Its tokens, which are the same however it is laid out.
    pub tokens: String,
    pub docs: Vec<Range<usize>>,
    /// It has `#[test]`, or the like from another crate.
    pub is_test: bool,
    /// It is compiled only for tests.
    pub is_for_tests: bool,
    pub block: Option<Block>,
}

impl Block {
    pub fn of(text: &str) -> Option<Self> {
        let block = text.parse().ok().map(|tokens| Self::read(tokens, 0..text.len(), 0));
        // The lexer would otherwise keep each text for as long as the thread lives.
        proc_macro2::extra::invalidate_current_thread_spans();
        block
    }

    /// Every item at any depth.
    pub fn all(&self) -> Vec<&Item> {
        let with_inner = |item| {
            let item: &Item = item;
            std::iter::once(item).chain(item.block.iter().flat_map(Self::all))
        };
        self.items.iter().flat_map(with_inner).collect()
    }

    fn read(tokens: TokenStream, inside: Range<usize>, depth: usize) -> Self {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let (mut block, mut rest) = (Self { inside, ..Self::default() }, &tokens[..]);
        while let [hash, bang, TokenTree::Group(attribute), after @ ..] = rest
            && is(hash, '#')
            && is(bang, '!')
        {
            block.docs.extend(is_doc(attribute).then(|| span(&rest[..3])));
            block.inside.start = span(&rest[..3]).end;
            rest = after;
        }
        while !rest.is_empty() {
            let (item, after) = rest.split_at(length_of_item(rest));
            block.items.push(Item::read(item, depth));
            rest = after;
        }
        block
    }
}

impl Item {
    fn read(tokens: &[TokenTree], depth: usize) -> Self {
        let (attributes, body) = tokens.split_at(length_of_attributes(tokens));
        let (mut docs, mut is_test, mut is_for_tests) = (Vec::new(), false, false);
        for pair in attributes.chunks(2) {
            let [_, TokenTree::Group(attribute)] = pair else { continue };
            docs.extend(is_doc(attribute).then(|| span(pair)));
            is_test |= marks_a_test(attribute);
            is_for_tests |= needs_cfg_test(attribute);
        }
        let keyword = keyword(body);
        let braces = match body.last() {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => Some(group),
            _ => None,
        };
        let words =
            |tokens: &[TokenTree]| TokenStream::from_iter(tokens.iter().cloned()).to_string();
        let head = &body[..body.len() - usize::from(braces.is_some())];
        let key = match &keyword {
            Some((at, word)) if word == "use" || word == "impl" => words(&head[*at..]),
            Some((at, _)) => words(&body[*at..body.len().min(at + 2)]),
            None => words(head),
        };
        let word = keyword.as_ref().map_or("", |(_, word)| word);
        let holds_items = ["mod", "impl", "trait"].contains(&word) && depth < DEEPEST;
        let mut block = braces.filter(|_| holds_items).map(|braces| {
            let inside =
                braces.span_open().byte_range().end..braces.span_close().byte_range().start;
            Block::read(braces.stream(), inside, depth + 1)
        });
        // In a module of tests, a macro that is called is taken to make some.
        for item in block.iter_mut().filter(|_| is_for_tests).flat_map(|block| &mut block.items) {
            item.is_test |=
                item.key.split(' ').nth(1) == Some("!") && !item.key.starts_with("macro_rules");
        }
        let tokens_text = words(tokens);
        // As `proptest! { #[test] fn … }` does.
        let makes_tests = keyword.is_none()
            && !key.starts_with("macro_rules")
            && tokens_text.contains("# [test]");
        let is_for_tests = is_for_tests || is_test || makes_tests;
        Self { span: span(tokens), key, tokens: tokens_text, docs, is_test, is_for_tests, block }
    }
}

fn length_of_attributes(tokens: &[TokenTree]) -> usize {
    let is_attribute =
        |pair: &&[TokenTree]| matches!(pair, [hash, TokenTree::Group(_)] if is(hash, '#'));
    tokens.chunks(2).take_while(is_attribute).count() * 2
}

fn length_of_item(tokens: &[TokenTree]) -> usize {
    let start = length_of_attributes(tokens);
    let body = &tokens[start..];
    let needs_semicolon = keyword(body)
        .is_some_and(|(_, word)| ["const", "static", "use", "type"].contains(&word.as_str()));
    let ends = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace && !needs_semicolon,
        token => is(token, ';'),
    };
    body.iter().position(ends).map_or(tokens.len(), |at| start + at + 1)
}

/// The word that says what kind of item this is, and its place.
fn keyword(body: &[TokenTree]) -> Option<(usize, String)> {
    let is_word = |token: &&TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Parenthesis,
        token => !matches!(token, TokenTree::Punct(_)),
    };
    let words = body.iter().take(8).take_while(is_word).enumerate();
    let words = words.filter(|(_, token)| matches!(token, TokenTree::Ident(_)));
    let found: Vec<_> = (words.map(|(at, token)| (at, token.to_string())))
        .filter(|(_, word)| KEYWORDS.contains(&word.as_str()))
        .take(2)
        .collect();
    match &found[..] {
        [(_, first), second] if first == "const" && second.1 == "fn" => Some(second.clone()),
        found => found.first().cloned(),
    }
}

/// The last part of an attribute's name, and its arguments.
fn parts(attribute: &Group) -> (String, Option<Group>) {
    let mut name = String::new();
    for token in attribute.stream() {
        match token {
            TokenTree::Ident(word) => name = word.to_string(),
            TokenTree::Group(arguments) => return (name, Some(arguments)),
            token if is(&token, ':') => {}
            _ => break,
        }
    }
    (name, None)
}

fn is_doc(attribute: &Group) -> bool {
    matches!(parts(attribute), (name, None) if name == "doc")
}

fn marks_a_test(attribute: &Group) -> bool {
    let (name, _) = parts(attribute);
    name.ends_with("test") || ["test_case", "quickcheck"].contains(&name.as_str())
}

fn needs_cfg_test(attribute: &Group) -> bool {
    let (name, Some(condition)) = parts(attribute) else { return false };
    let is_test = |token| matches!(token, TokenTree::Ident(word) if word == "test");
    let holds_test = |group: &Group| group.stream().into_iter().any(is_test);
    let is_one_of_all =
        || matches!(parts(&condition), (word, Some(all)) if word == "all" && holds_test(&all));
    name == "cfg" && (holds_test(&condition) || is_one_of_all())
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn span(tokens: &[TokenTree]) -> Range<usize> {
    let range = |token: Option<&TokenTree>| token.map_or(0..0, |token| token.span().byte_range());
    range(tokens.first()).start..range(tokens.last()).end
}
