//! Picks out the bytes that are markup and not text (spec Q5 to Q7).
//!
//! This is no Markdown parser: sources are also code, mail and logs, and a quotation is a fragment.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::inline::{self, Inline, Strike};
use super::rules::Rules;
use crate::script::is_word;

#[rustfmt::skip]
const ENTITIES: [(&str, char); 16] = [
    ("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&quot;", '"'), ("&apos;", '\''),
    ("&lsquo;", '‘'), ("&rsquo;", '’'), ("&ldquo;", '“'), ("&rdquo;", '”'), ("&ndash;", '–'),
    ("&mdash;", '—'), ("&hellip;", '…'), ("&times;", '×'), ("&nbsp;", '\u{a0}'), ("&ensp;", ' '),
    ("&emsp;", ' '),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Source,
    Quotation,
}

/// The default holds no markup, and so reads a text as it stands.
#[derive(Default)]
pub(super) struct Markup<'a> {
    is_markup: Vec<bool>,
    /// What the entity or tag at each offset stands for.
    entities: HashMap<usize, char>,
    link_targets: Vec<&'a str>,
    /// What is struck out, with its marks. In order, and apart.
    struck: Vec<Range<usize>>,
}

/// The offsets of what is still open in a paragraph.
#[derive(Default)]
struct Open {
    stars: Vec<usize>,
    underscores: Vec<usize>,
    brackets: Vec<usize>,
    tildes: Option<usize>,
    /// This alone runs on into the next paragraph.
    strike_tag: Option<usize>,
}

impl<'a> Markup<'a> {
    pub(super) fn of(text: &'a str, role: Role, rules: Rules) -> Self {
        let mut markup = Self { is_markup: vec![false; text.len()], ..Self::default() };
        let mut open = Open::default();
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let end = start + line.len();
            let is_comparison = role == Role::Quotation && start == 0 && opens_with_sign(line);
            let content = if is_comparison { line } else { without_markers(line) };
            let mut at = end - content.len();
            if content.is_empty() {
                open = Open { strike_tag: open.strike_tag, ..Open::default() };
                markup.mark(start..start + line.trim_end().len());
            } else {
                markup.mark(start..at);
            }
            while at < end {
                let plain = text.as_bytes()[at..end].iter().position(|&byte| may_be_markup(byte));
                let Some(plain) = plain else { break };
                let line = &text[..end];
                at = markup
                    .newer_step(line, at + plain, role, rules, &mut open)
                    .unwrap_or_else(|| markup.step(line, at + plain, role, &mut open));
            }
            start = end;
        }
        markup
    }

    /// What the character `c` at `at` reads as, if anything.
    pub(super) fn read(&self, at: usize, c: char) -> Option<char> {
        match c {
            _ if self.covers(at) => None,
            '&' | '<' | '\\' => Some(*self.entities.get(&at).unwrap_or(&c)),
            _ => Some(c),
        }
    }

    pub(super) fn covers(&self, at: usize) -> bool {
        self.is_markup.get(at) == Some(&true)
    }

    pub(super) fn has_strikes(&self) -> bool {
        !self.struck.is_empty()
    }

    /// Whether `at` lies inside what is struck out.
    pub(super) fn strikes(&self, at: usize) -> bool {
        let next = self.struck.get(self.struck.partition_point(|range| range.end <= at));
        next.is_some_and(|range| range.start < at)
    }

    pub(super) fn link_targets(&self) -> impl Iterator<Item = &'a str> {
        self.link_targets.iter().copied()
    }

    /// Whether a quotation of this text may link to `targets`. A page's visible text has no links,
    /// though the Markdown that a quoter was shown of it does.
    pub(super) fn admits(&self, targets: &[String]) -> bool {
        if targets.is_empty() || self.link_targets.is_empty() {
            return true;
        }
        let own: HashSet<&str> = self.link_targets().collect();
        targets.iter().all(|target| own.contains(target.as_str()))
    }

    fn mark(&mut self, range: Range<usize>) {
        self.is_markup[range].fill(true);
    }

    /// As [`Markup::step`], for what only version 2 knows.
    fn newer_step(
        &mut self,
        text: &str,
        at: usize,
        role: Role,
        rules: Rules,
        open: &mut Open,
    ) -> Option<usize> {
        let (before, rest) = text.split_at_checked(at).filter(|_| rules.since_2())?;
        let (inline, length) = inline::read(before, rest, role == Role::Source, rules.medium)?;
        let end = at + length;
        match inline {
            Inline::Text => {}
            Inline::Nothing => self.mark(at..end),
            Inline::Character(c) => {
                self.entities.insert(at, c);
                self.mark(at + 1..end);
            }
            Inline::Strike(Strike { is_tag, opens, closes }) => {
                let open = if is_tag { &mut open.strike_tag } else { &mut open.tildes };
                if let Some(mut start) = open.take_if(|_| closes) {
                    while let Some(inner) = self.struck.pop_if(|inner| inner.end > start) {
                        start = start.min(inner.start);
                    }
                    self.struck.push(start..end);
                } else if opens {
                    *open = Some(at);
                }
            }
        }
        Some(end)
    }

    /// Deals with the byte at `at`, and returns where to go on. `text` ends with the current line.
    fn step(&mut self, text: &'a str, at: usize, role: Role, open: &mut Open) -> usize {
        let bytes = text.as_bytes();
        match bytes[at] {
            b'`' => self.mark(at..at + 1),
            b'\\' if bytes.get(at + 1).is_some_and(|next| b"*_[]()#<>|$`".contains(next)) => {
                self.mark(at..at + 1);
                return at + if bytes[at + 1] == b'`' { 1 } else { 2 };
            }
            b'\\' if matches!(&text[at + 1..], "\n" | "\r\n") => self.mark(at..at + 1),
            b'<' if ["<http://", "<https://"].iter().any(|url| text[at..].starts_with(url)) => {
                let url = text[at + 1..].split(['<', '>', ' ']).next().unwrap_or_default();
                let close = at + 1 + url.len();
                if bytes.get(close) == Some(&b'>') {
                    self.mark(at..at + 1);
                    self.mark(close..close + 1);
                }
            }
            b'&' => {
                if let Some((name, c)) =
                    ENTITIES.iter().find(|(name, _)| text[at..].starts_with(name))
                {
                    self.entities.insert(at, *c);
                    self.mark(at + 1..at + name.len());
                }
            }
            b'*' => return self.emphasis(text, at, &mut open.stars),
            b'_' => return self.emphasis(text, at, &mut open.underscores),
            b'[' => open.brackets.push(at),
            b']' => {
                if let Some(start) = open.brackets.pop() {
                    return self.brackets(text, start, at, role);
                }
            }
            _ => {}
        }
        at + 1
    }

    fn emphasis(&mut self, text: &str, at: usize, open: &mut Vec<usize>) -> usize {
        let sign = char::from(text.as_bytes()[at]);
        let rest = text[at..].trim_start_matches(sign);
        let mut run = at..text.len() - rest.len();
        let before = text[..at].chars().next_back().unwrap_or(' ');
        let after = rest.chars().next().unwrap_or(' ');
        let in_word = |c| c != '_' && is_word(c);
        // Inside a word only `**` between letters is emphasis: not `a_b`, `a*b` or `2**8`.
        let is_inner_bold =
            sign == '*' && run.len() > 1 && before.is_alphabetic() && after.is_alphabetic();
        if !before.is_whitespace() && (!in_word(after) || is_inner_bold) {
            while !run.is_empty()
                && let Some(opener) = open.pop()
            {
                self.mark(opener..opener + 1);
                self.mark(run.start..run.start + 1);
                run.start += 1;
            }
        }
        if !after.is_whitespace() && after != '=' && (!in_word(before) || is_inner_bold) {
            open.extend(run.clone());
        }
        run.end
    }

    fn brackets(&mut self, text: &'a str, start: usize, close: usize, role: Role) -> usize {
        let (before, inside, after) = (&text[..start], &text[start + 1..close], &text[close + 1..]);
        let follows_footnote = before.ends_with(']') && self.covers(start - 1);
        if role == Role::Source && is_footnote(before, inside, follows_footnote) {
            self.mark(start..close + 1);
            return close + 1;
        }
        // After a name, brackets are an index: `handlers[i](5)`.
        if before.ends_with(|c| (is_word(c) && c != '_') || c == ']' || c == ')') {
            return close + 1;
        }
        // `[text]` alone is a link too, or the quoter's `[T]he`; `[1, 2]` and `#[test]` are code.
        let is_prose = inside.starts_with(|c: char| c.is_alphabetic() || "`*_".contains(c))
            && !before.ends_with(['[', '#', '&', '<']);
        let target = link_target(after).filter(|target| is_prose || target.starts_with('('));
        if target.is_none() && !is_prose {
            return close + 1;
        }
        let end = close + 1 + target.map_or(0, str::len);
        self.link_targets.extend(target);
        let is_image = before.strip_suffix('!').is_some_and(|rest| !rest.ends_with(is_word));
        self.mark(start - usize::from(is_image)..start + 1);
        self.mark(close..end);
        end
    }
}

/// The last two start the raised digits.
fn may_be_markup(byte: u8) -> bool {
    matches!(
        byte,
        b'`' | b'\\' | b'<' | b'&' | b'*' | b'_' | b'[' | b']' | b'~' | 0x1b | 0xc2 | 0xe2
    )
}

fn opens_with_sign(line: &str) -> bool {
    line.strip_prefix(['>', '-'])
        .is_some_and(|rest| rest.trim_start().starts_with(char::is_numeric))
}

fn without_markers(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let word = || line.split(char::is_whitespace).next().unwrap_or_default();
        line = match line.chars().next() {
            Some('>') if !line[1..].starts_with(|c: char| c == '=' || c.is_numeric()) => &line[1..],
            Some('/') if line.starts_with("//!") => &line[3..],
            Some('/') if line.starts_with("//") => line.trim_start_matches('/'),
            Some('/' | '*' | '•') if matches!(word(), "/*" | "/**" | "*/" | "•") => {
                &line[word().len()..]
            }
            Some(sign @ ('#' | '*' | '-' | ';')) if word().chars().all(|c| c == sign) => {
                &line[word().len()..]
            }
            _ => return line,
        };
    }
}

fn is_footnote(before: &str, inside: &str, follows_footnote: bool) -> bool {
    const LONGEST_NAME: usize = 40;
    if inside.is_empty() || inside.len() > LONGEST_NAME {
        return false;
    }
    let ends_word = |text: &str| text.ends_with(|c| is_word(c) || c == ')');
    let follows_clause = before.strip_suffix(['.', ',', ';', ':']).is_some_and(ends_word);
    match inside.strip_prefix('^') {
        Some(name) => (follows_clause || ends_word(before)) && name.chars().all(is_word),
        None => (follows_clause || follows_footnote) && inside.bytes().all(|b| b.is_ascii_digit()),
    }
}

/// The `(target)` or `[label]` that `text` starts with. Looking no further than the next square
/// bracket keeps all the looks together linear.
fn link_target(text: &str) -> Option<&str> {
    let reach = text.get(1..)?.find(['[', ']']).map_or(text.len(), |at| at + 1);
    if text.starts_with('[') {
        return text[reach..].starts_with(']').then(|| &text[..=reach]);
    }
    let mut depth = 1_usize;
    let inside = text[..reach].strip_prefix('(')?;
    let length = inside.bytes().position(|byte| {
        depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
        depth == 0
    })?;
    // Words in round brackets are prose, unless they are a link's title.
    let is_target = inside[..length].split_once(' ').is_none_or(|(_, rest)| rest.starts_with('"'));
    is_target.then(|| &text[..length + 2])
}
