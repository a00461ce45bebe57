//! The markup that version 2 added: tags, strikes, names and raised marks (spec Q26, Q27 and Q29).

use super::rules::Medium;
use super::vocabulary::is_negation;
use crate::script::{is_superscript, is_word};

/// Markdown writes these tags where it has no mark of its own.
const STYLES: [&str; 9] = ["b", "i", "u", "em", "strong", "code", "kbd", "mark", "ins"];
const STRIKES: [&str; 3] = ["del", "s", "strike"];

/// In Markdown `__word__` is bold type, but these are names wherever they stand.
const NAMES: &str = "init main name all file dict class call str repr version future pycache \
    new del doc len iter next enter exit eq hash slots getattr setattr getitem setitem proto \
    attribute tests snapshots mocks";

/// What a quoter adds, and a reader knows for the quoter's.
const REMARKS: [&str; 4] = ["[sic]", "[sic!]", "[emphasis added]", "[emphasis mine]"];

pub(super) struct Strike {
    pub is_tag: bool,
    pub opens: bool,
    pub closes: bool,
}

/// What a stretch reads as.
pub(super) enum Inline {
    /// Itself, although it looks like markup.
    Text,
    Nothing,
    Character(char),
    Strike(Strike),
}

/// What `rest` starts with, and its length. `before` is all that precedes it.
pub(super) fn read(
    before: &str,
    rest: &str,
    is_source: bool,
    medium: Medium,
) -> Option<(Inline, usize)> {
    match rest.chars().next()? {
        '<' => tag(before, rest, is_source, medium),
        '\u{1b}' => {
            let code = rest
                .strip_prefix("\u{1b}[")?
                .trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
            Some((Inline::Nothing, rest.len() - code.strip_prefix('m')?.len()))
        }
        '~' => Some(tildes(before, rest)),
        '_' => name(before, rest, medium).map(|length| (Inline::Text, length)),
        '[' if is_source => bracketed_mark(before, rest).map(|length| (Inline::Nothing, length)),
        '[' if before.is_empty() => quoters_opening(rest).map(|length| (Inline::Nothing, length)),
        '\\' if medium == Medium::Json => {
            escape(rest).map(|(c, length)| (Inline::Character(c), length))
        }
        '[' => {
            let remark = REMARKS.iter().find(|remark| rest.starts_with(**remark))?;
            Some((Inline::Nothing, remark.len()))
        }
        c if is_source && is_superscript(c) => {
            let run = &rest[..rest.len() - rest.trim_start_matches(is_in_raised_run).len()];
            let run = run.trim_end_matches([',', '–']);
            Some((if is_footnote(before, run) { Inline::Nothing } else { Inline::Text }, run.len()))
        }
        _ => None,
    }
}

/// The length of the "[It]" or "[The cache]" with which a quoter fits a quotation to a sentence.
fn quoters_opening(text: &str) -> Option<usize> {
    let (inside, rest) = text[1..].split_once(']')?;
    let is_plain =
        |word: &str| word.chars().all(char::is_alphabetic) && !is_negation(&word.to_lowercase());
    let is_short = inside.split(' ').nth(3).is_none();
    (is_short
        && inside.split(' ').all(is_plain)
        && rest.strip_prefix(' ')?.starts_with(char::is_lowercase))
    .then_some(inside.len() + 2)
}

/// The character that JSON's escape stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    match text[1..].chars().next()? {
        'n' | 'r' | 't' => Some((' ', 2)),
        c @ ('"' | '/' | '\\') => Some((c, 2)),
        _ => {
            let c = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?.ok()?;
            Some((c, 6 * c.len_utf16()))
        }
    }
}

fn is_in_raised_run(c: char) -> bool {
    is_superscript(c) || matches!(c, ',' | '–')
}

/// Raised digits that open a paragraph, or follow a word or its punctuation, are a footnote's mark. After a number, a unit or a
/// letter of a formula they are a power.
fn is_footnote(before: &str, mark: &str) -> bool {
    const SHORTEST_WORD: usize = 4;
    let word = before.trim_end_matches(['.', ',', ';', ':', '?', '!', '"', '”', '’']);
    let letters = word.chars().rev().take(SHORTEST_WORD).take_while(|c| c.is_alphabetic()).count();
    !mark.starts_with(['⁻', '⁺', '-', '+'])
        && (before.is_empty()
            || before.ends_with("\n\n")
            || letters == SHORTEST_WORD
            || word.len() < before.len() && !word.ends_with(' '))
}

/// The length of a page's raised `[12]`, or of an encyclopedia's `[a]` or `[citation needed]`.
fn bracketed_mark(before: &str, rest: &str) -> Option<usize> {
    let close = rest.bytes().take(24).position(|byte| byte == b']')?;
    let inside = &rest[1..close];
    let is_raised = !inside.is_empty() && inside.chars().all(is_in_raised_run);
    let is_remark = inside.len() == 1 && inside.starts_with(|c: char| c.is_ascii_lowercase())
        || inside.starts_with("note ")
        || inside == "citation needed";
    let follows_clause =
        before.strip_suffix(['.', ',']).is_some_and(|word| word.ends_with(is_word));
    (is_raised || is_remark && follows_clause && !rest[close + 1..].starts_with(['(', '[']))
        .then_some(close + 1)
}

fn tag(before: &str, rest: &str, is_source: bool, medium: Medium) -> Option<(Inline, usize)> {
    const LONGEST: usize = 200;
    let close = rest.bytes().take(LONGEST).skip(1).position(|byte| b"<>".contains(&byte))? + 1;
    let (inside, after) = (&rest[1..close], rest[close..].strip_prefix('>')?);
    let name = inside.trim_start_matches('/').split([' ', '/']).next()?;
    let opens = !inside.starts_with('/');
    let is_digit = |c: char| c.is_ascii_digit();
    let is_markdown = medium == Medium::Markdown;
    let inline = match name {
        "sup" | "sub" if opens && before.ends_with(is_digit) => {
            let is_number = after.trim_start_matches(['-', '−', '+']).starts_with(is_digit);
            let sign = if name == "sup" { '^' } else { '_' };
            if is_number { Inline::Character(sign) } else { Inline::Nothing }
        }
        "sup" if opens && is_source => {
            let digits = after.len() - after.trim_start_matches(is_digit).len();
            let is_mark = digits > 0 && after[digits..].starts_with("</sup>");
            let hidden = if is_mark && is_footnote(before, after) { digits } else { 0 };
            return Some((Inline::Nothing, close + 1 + hidden));
        }
        "sup" | "sub" => Inline::Nothing,
        _ if STRIKES.contains(&name) && !before.ends_with('`') => {
            Inline::Strike(Strike { is_tag: true, opens, closes: !opens })
        }
        "br" if is_markdown && !before.ends_with('`') => Inline::Character(' '),
        _ if is_markdown && STYLES.contains(&name) && !before.ends_with('`') => Inline::Nothing,
        _ => return None,
    };
    Some((inline, close + 1))
}

fn tildes(before: &str, rest: &str) -> (Inline, usize) {
    let after = rest.trim_start_matches('~');
    let length = rest.len() - after.len();
    let is_solid = |c: char| !c.is_whitespace() && c != '`';
    let (opens, closes) = (after.starts_with(is_solid), before.ends_with(is_solid));
    let strike = Inline::Strike(Strike { is_tag: false, opens, closes });
    (if length == 2 { strike } else { Inline::Text }, length)
}

/// The length of a name such as `__init__`.
fn name(before: &str, rest: &str, medium: Medium) -> Option<usize> {
    if before.ends_with(is_word) {
        return None;
    }
    let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let word = &rest[..rest.len() - after.len()];
    let inside = word.strip_prefix("__")?.strip_suffix("__")?;
    let is_code = before.ends_with(['`', '.', '/'])
        || after.starts_with(['`', '(', '/', '['])
        || after.starts_with(" =")
        || after.strip_prefix('.').is_some_and(|more| more.starts_with(is_word));
    let is_name = medium != Medium::Markdown
        || is_code
        || inside.contains('_')
        || NAMES.split(' ').any(|name| name == inside);
    (inside.starts_with(|c: char| c.is_ascii_alphabetic()) && is_name).then_some(word.len())
}
