//! JSON, XML and HTML, as records of fields. Broken ones are read as far as they go.

use super::{Form, Outliner, Span, Voice};

/// Tags that only lay text out. Any other is the name of a field.
const LAYOUT: &str = "article blockquote body br caption dd details div dl dt figcaption figure \
    html li ol p pre section summary table tbody tfoot thead ul";
const INLINE: &str = "a b code del em i kbd mark s samp small span strong sub sup tt u";

impl<'a> Outliner<'a> {
    /// Takes the JSON or markup that `line` starts, if it does, and gives the byte at which that ends.
    pub(super) fn record(&mut self, line: &'a str, rank: usize) -> Option<usize> {
        let start = Span::of(line, self.message).range().start;
        let rest = &self.message[start..];
        let is_json = rest.starts_with(['{', '['])
            && rest.bytes().take(200).find(|byte| !b"{[ \r\n\t".contains(byte)) == Some(b'"');
        if self.voice == Voice::Silent {
            None
        } else if is_json {
            Some(start + self.json(rest, rank))
        } else {
            // Figures in attributes are read as equations.
            let (name, _) = tag(line).filter(|(name, length)| {
                let has_values = line[..*length].ends_with("/>") && line[..*length].contains('=');
                !lists(INLINE, name) && !has_values
            })?;
            let end = if name == "tr" { rest.find("</tr>") } else { None };
            let markup = end.map_or(if name == "tr" { rest } else { line }, |end| &rest[..end]);
            self.markup(markup, rank);
            Some(start + markup.len())
        }
    }

    fn json(&mut self, text: &'a str, rank: usize) -> usize {
        let (mut depth, mut key, mut at) = (0, "", 0);
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let mut length = first.len_utf8();
            match first {
                '{' | '[' => {
                    self.push(rank + depth, &rest[..0], std::mem::take(&mut key), Form::Record);
                    depth += 1;
                }
                '}' | ']' if depth == 1 => return at + 1,
                '}' | ']' => depth -= 1,
                '"' => {
                    length = string_length(rest);
                    let inner = rest[1..length].strip_suffix('"').unwrap_or(&rest[1..length]);
                    if rest[length..].trim_start_matches(' ').starts_with(':') {
                        key = inner;
                    } else {
                        self.push(rank + depth, inner, std::mem::take(&mut key), Form::Field);
                    }
                }
                '\n' if rest[1..].starts_with(['\n', '\r', '`']) => return at,
                _ if first == ':' || first == ',' || first.is_whitespace() => {}
                _ => {
                    length = rest.find([',', '}', ']', '\n']).unwrap_or(rest.len());
                    self.push(rank + depth, &rest[..length], std::mem::take(&mut key), Form::Field);
                }
            }
            at += length;
        }
        at
    }

    fn markup(&mut self, text: &'a str, rank: usize) {
        let (mut opened, mut from, mut cells) = ("", 0, Vec::new());
        let tags = text.match_indices('<').filter_map(|(at, _)| Some((at, tag(&text[at..])?)));
        let tags = tags.filter(|(_, (name, _))| !lists(INLINE, name.trim_start_matches('/')));
        for (at, (name, length)) in tags.chain([(text.len(), ("/tr", 0))]) {
            let inner = text[from.min(at)..at].trim();
            match opened.as_bytes() {
                b"td" | b"th" => cells.push(inner),
                [b'h', level @ b'1'..=b'6'] => {
                    self.push(usize::from(level - b'0'), inner, "", Form::Heading)
                }
                [] if inner.is_empty() => {}
                [b'/', ..] if inner.is_empty() => {
                    let closes = |(_, line): &(usize, u32)| {
                        self.message[self.lines[*line as usize].key.range()] == opened[1..]
                    };
                    self.open.truncate(self.open.iter().rposition(closes).unwrap_or(usize::MAX));
                }
                _ if opened.starts_with('/') || lists(LAYOUT, opened) || opened == "tr" => {
                    if !inner.is_empty() {
                        self.push(rank, inner, "", Form::Item);
                    }
                }
                // A tag around other lines is their label.
                _ if inner.is_empty() => {
                    let rank =
                        self.open.iter().filter(|(rank, _)| *rank == 0).count().min(1) * (rank - 2);
                    self.push(rank, &opened[opened.len()..], opened, Form::Heading)
                }
                _ => self.push(rank, inner, opened, Form::Field),
            }
            if name == "/tr" && !cells.is_empty() {
                let row = &text[Span::of(cells[0], text).range().start..at];
                self.cells(std::mem::take(&mut cells), row, rank + 1);
            }
            (opened, from) = (name, at + length);
        }
    }
}

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(name))
}

/// The name of the tag that `text` starts with, after `/` if it closes, and the tag's length.
fn tag(text: &str) -> Option<(&str, usize)> {
    let rest = text.strip_prefix('<')?;
    let end = rest.bytes().take(200).position(|byte| byte == b'>' || byte == b'<')?;
    let name = rest[..end].split(' ').next()?.trim_end_matches('/');
    let is_a_name = name.trim_start_matches('/').chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_a_name && !name.is_empty() && rest[end..].starts_with('>')).then_some((name, end + 2))
}

/// With its quotation marks. One that is not closed ends with its line.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let ends = |byte: u8| {
        let ends = byte == b'\n' || byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    };
    text.bytes().skip(1).position(ends).map_or(text.len(), |at| at + 2)
}
