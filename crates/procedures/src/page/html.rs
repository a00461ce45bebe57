//! Reads HTML as tokens, keeping just enough of its tree to know where a hidden element ends.

use std::collections::HashMap;

use encoding_rs::Encoding;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

fn tokens(html: &[u8]) -> impl Iterator<Item = Token> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).to_ascii_lowercase())
}

pub(super) fn meta_charset(html: &[u8]) -> Option<&'static Encoding> {
    // The standard asks for it within 1 KiB; browsers, and so pages, are more lenient.
    const REACH: usize = 64 * 1024;
    let encoding = tokens(&html[..html.len().min(REACH)]).find_map(|token| match token {
        Token::StartTag(tag) if *tag.name == b"meta" => match attribute(&tag, "charset") {
            Some(label) => Encoding::for_label_no_replacement(label.as_bytes()),
            None if attribute(&tag, "http-equiv")? == "content-type" => {
                super::charset(&attribute(&tag, "content")?)
            }
            None => None,
        },
        _ => None,
    })?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Some(encoding.output_encoding())
}

pub(super) fn text(html: &str) -> String {
    let mut reader = Reader::default();
    for token in tokens(html.as_bytes()) {
        match token {
            Token::StartTag(tag) => reader.start(&tag),
            Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => reader.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    reader.text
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
    text: String,
    parting: Parting,
    open: Vec<String>,
    /// How many of each name are open, so that a stray end tag costs no search.
    counts: HashMap<String, usize>,
    /// The index in `open` of the outermost hidden element.
    hidden_from: Option<usize>,
}

impl Reader {
    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        self.close_implied_by(&name);
        let is_hidden = is_hidden(&name, tag);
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
            "sup" => Parting::Superscript,
            _ if is_block(name) => Parting::Paragraph,
            _ => return,
        };
        self.parting = self.parting.max(parting);
    }

    fn write(&mut self, text: &str) {
        if self.hidden_from.is_some() {
            return;
        }
        let keeps_space = self.is_open("pre") || self.is_open("textarea");
        for c in text.chars() {
            if c.is_ascii_whitespace() && !keeps_space {
                self.parting = self.parting.max(Parting::Space);
                continue;
            }
            let parting = match std::mem::take(&mut self.parting) {
                _ if self.text.is_empty() => "",
                Parting::Superscript if self.text.ends_with(char::is_numeric) && c.is_numeric() => {
                    "^"
                }
                Parting::Nothing | Parting::Superscript => "",
                Parting::Space => " ",
                Parting::Cell => "\t",
                Parting::Line => "\n",
                Parting::Paragraph => "\n\n",
            };
            self.text.push_str(parting);
            self.text.push(c);
        }
    }
}

#[rustfmt::skip]
fn is_hidden(name: &str, tag: &StartTag<()>) -> bool {
    let hides = |style: String| {
        let style = style.replace(char::is_whitespace, "").replace("!important", "");
        style.split(';').any(|rule| matches!(rule, "display:none" | "visibility:hidden"))
    };
    matches!(
        name,
        "script" | "style" | "template" | "noscript" | "noembed" | "noframes" | "iframe"
            | "audio" | "video" | "canvas" | "datalist" | "rt" | "rp" | "desc" | "annotation"
    ) || attribute(tag, "hidden").is_some_and(|value| value != "until-found")
        || attribute(tag, "style").is_some_and(hides)
        || (name == "dialog" && attribute(tag, "open").is_none())
}

#[rustfmt::skip]
fn is_void(name: &str) -> bool {
    matches!(name, "area" | "base" | "br" | "col" | "embed" | "hr" | "img" | "input" | "link"
        | "meta" | "param" | "source" | "track" | "wbr")
}

#[rustfmt::skip]
fn is_block(name: &str) -> bool {
    matches!(name, "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center"
        | "dd" | "details" | "dialog" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure"
        | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr"
        | "legend" | "li" | "main" | "menu" | "nav" | "ol" | "p" | "pre" | "search" | "section"
        | "summary" | "table" | "title" | "tr" | "ul")
}
