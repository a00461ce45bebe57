//! Reads HTML as tokens, keeping just enough of its tree to know where a hidden element ends.

use std::collections::HashMap;

use super::elements::{self, StartTag, Token, is_block, is_void, tokens};
use super::head;
use super::scripted::Signs;
use crate::{definitions::Version, script};

/// What a browser shows of a page.
#[derive(Default)]
pub struct Shown {
    /// What is struck out stands between `~~`.
    pub text: String,
    /// Where in `text` each line of the HTML starts to show.
    pub lines: Vec<(usize, u64)>,
    /// Where it sends the reader on to.
    pub refresh: Option<String>,
    pub needs_scripts: bool,
}

pub(super) fn shown(html: &str, version: Version) -> Shown {
    let mut reader = Reader { version, ..Reader::default() };
    let (mut line, mut counted_to) = (1, 0);
    for token in tokens(html.as_bytes()) {
        match token {
            Token::StartTag(tag) => reader.start(&tag),
            Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => {
                let passed = html.as_bytes().get(counted_to..text.span.start).unwrap_or_default();
                line += memchr::memchr_iter(b'\n', passed).count() as u64;
                counted_to += passed.len();
                reader.write(&String::from_utf8_lossy(&text), line);
            }
            _ => {}
        }
    }
    reader.end_strike();
    Shown { needs_scripts: reader.signs.needs_scripts(), ..reader.shown }
}

/// What comes between the text so far and the next, from least to most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Parting {
    #[default]
    Nothing,
    Superscript,
    Space,
    Cell,
    Line,
    Paragraph,
}

#[derive(Default)]
struct Reader {
    version: Version,
    shown: Shown,
    signs: Signs,
    parting: Parting,
    open: Vec<String>,
    /// How many of each name are open, so that a stray end tag costs no search.
    counts: HashMap<String, usize>,
    /// The index in `open` of the outermost hidden element.
    hidden_from: Option<usize>,
    /// The same for one that is struck out.
    struck_from: Option<usize>,
    /// The text so far ends in an open `~~`.
    is_in_strike: bool,
}

impl Reader {
    fn start(&mut self, tag: &StartTag) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        self.close_implied_by(&name);
        self.signs.start(&name, tag);
        if name == "meta" && self.shown.refresh.is_none() && self.hidden_from.is_none() {
            self.shown.refresh = head::refresh(tag);
        }
        let is_hidden = elements::is_hidden(&name, tag, self.version);
        if !is_hidden {
            self.part_at(&name);
        }
        // Only in SVG and MathML does `/>` close an element.
        let is_foreign = ["svg", "math"].iter().any(|root| name == *root || self.is_open(root));
        if is_void(&name) || (tag.self_closing && is_foreign) {
            return;
        }
        if is_hidden {
            self.hidden_from.get_or_insert(self.open.len());
        }
        if self.version >= Version::Two && elements::is_struck(&name, tag) {
            self.struck_from.get_or_insert(self.open.len());
        }
        *self.counts.entry(name.clone()).or_default() += 1;
        self.open.push(name);
    }

    /// HTML lets some end tags be left out: a `<li>` ends the one before it, and its paragraph.
    fn close_implied_by(&mut self, name: &str) {
        while let Some(last) = self.open.last()
            && match last.as_str() {
                "p" => is_block(name) || matches!(name, "td" | "th"),
                "li" | "option" => name == last,
                "dt" | "dd" => matches!(name, "dt" | "dd"),
                "rt" | "rp" => matches!(name, "rt" | "rp" | "rb"),
                "td" | "th" => matches!(name, "td" | "th" | "tr" | "tbody" | "tfoot"),
                "tr" => matches!(name, "tr" | "tbody" | "tfoot"),
                "thead" | "tbody" => matches!(name, "tbody" | "tfoot"),
                _ => false,
            }
        {
            self.close_last();
        }
    }

    fn end(&mut self, name: &str) {
        self.signs.end(name);
        if self.is_open(name) {
            while self.close_last().is_some_and(|closed| closed != name) {}
        } else if matches!(name, "p" | "br") {
            self.part_at(name);
        }
    }

    fn close_last(&mut self) -> Option<String> {
        let name = self.open.pop()?;
        *self.counts.get_mut(&name)? -= 1;
        self.part_at(&name);
        self.hidden_from.take_if(|index| *index == self.open.len());
        self.struck_from.take_if(|index| *index == self.open.len());
        Some(name)
    }

    fn is_open(&self, name: &str) -> bool {
        self.counts.get(name).is_some_and(|count| *count > 0)
    }

    fn part_at(&mut self, name: &str) {
        let parting = match name {
            _ if self.hidden_from.is_some() => return,
            "br" if self.parting == Parting::Line => Parting::Paragraph,
            "br" => Parting::Line,
            "td" | "th" => Parting::Cell,
            "button" | "option" | "text" => Parting::Space,
            "sup" if self.version == Version::One => Parting::Superscript,
            _ if is_block(name) => Parting::Paragraph,
            _ => return,
        };
        self.parting = self.parting.max(parting);
    }

    fn write(&mut self, text: &str, mut line: u64) {
        let counts = &self.counts;
        let is_open = |name: &str| counts.get(name).is_some_and(|count| *count > 0);
        self.signs.text(text, self.hidden_from.is_some(), is_open);
        if self.hidden_from.is_some() {
            return;
        }
        let keeps_space = self.is_open("pre") || self.is_open("textarea");
        let since_2 = self.version >= Version::Two;
        let (is_raised, is_lowered) =
            (since_2 && self.is_open("sup"), since_2 && self.is_open("sub"));
        for c in text.chars() {
            if c.is_ascii_whitespace() && !keeps_space {
                self.parting = self.parting.max(Parting::Space);
            } else if is_raised {
                self.put(script::superscript(c).unwrap_or(c), line);
            } else {
                self.put(script::subscript(c).filter(|_| is_lowered).unwrap_or(c), line);
            }
            line += u64::from(c == '\n');
        }
    }

    fn put(&mut self, c: char, line: u64) {
        let is_struck = self.struck_from.is_some() && !c.is_whitespace();
        if !is_struck || self.parting == Parting::Paragraph {
            self.end_strike();
        }
        let text = &mut self.shown.text;
        text.push_str(match std::mem::take(&mut self.parting) {
            _ if text.is_empty() => "",
            Parting::Superscript if text.ends_with(char::is_numeric) && c.is_numeric() => "^",
            Parting::Nothing | Parting::Superscript => "",
            Parting::Space => " ",
            Parting::Cell => "\t",
            Parting::Line => "\n",
            Parting::Paragraph => "\n\n",
        });
        if self.shown.lines.last().is_none_or(|&(_, last)| last != line) {
            self.shown.lines.push((text.len(), line));
        }
        if is_struck && !std::mem::replace(&mut self.is_in_strike, true) {
            text.push_str("~~");
        }
        text.push(c);
    }

    fn end_strike(&mut self) {
        if std::mem::take(&mut self.is_in_strike) {
            self.shown.text.push_str("~~");
        }
    }
}
