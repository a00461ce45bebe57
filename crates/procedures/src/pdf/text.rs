//! The text of a PDF, as its reader hands it over.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::script::{is_apostrophe, is_quote_mark, on_the_line};

pub const MAX_PAGES: usize = 5_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Pdf {
    pub pages: Vec<Page>,
    pub paragraphs: Vec<Paragraph>,
    /// Some of its text may be lost.
    pub is_damaged: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Page {
    pub glyphs: usize,
    /// How many of the glyphs have a character that is a guess, or not known.
    pub unsure: usize,
    /// It shows a picture and next to no text.
    pub is_unread: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Paragraph {
    /// From 1.
    pub page: u64,
    /// Its lines, with an LF between them. A ligature is in it only where its font did not name it.
    pub text: String,
    /// If it breaks off in a sentence, the places of the paragraphs that may go on with that, past a
    /// footnote, a figure or the page's end.
    pub sequels: Vec<usize>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Unreadable {
    #[error("the PDF is damaged")]
    Damaged,
    #[error("the PDF is encrypted, and needs a password")]
    Encrypted,
    #[error("the PDF has no text layer; it may be a scan")]
    NoText,
    #[error("the PDF is over the limit of {MAX_PAGES} pages")]
    TooManyPages,
    /// The reader did not get as far as an answer.
    #[error("the PDF could not be read: {0}")]
    Stopped(String),
}

/// Text, and the offset in it at which each piece of a page starts.
#[derive(Default)]
pub struct Paged {
    pub text: String,
    pub pages: Vec<(usize, u64)>,
}

impl Paged {
    fn push(&mut self, parting: &str, paragraph: &Paragraph) {
        if !self.text.is_empty() {
            self.text.push_str(parting);
        }
        if self.pages.last().is_none_or(|&(_, page)| page != paragraph.page) {
            self.pages.push((self.text.len(), paragraph.page));
        }
        self.text.push_str(&paragraph.text);
    }
}

fn is_ligature(c: char) -> bool {
    matches!(c, 'ﬀ'..='ﬄ')
}

impl Pdf {
    /// Whether `number` is printed on `page`: at an end of a line of its first or last paragraphs.
    pub fn prints(&self, page: u64, number: u64) -> bool {
        const PARAGRAPHS: usize = 3;
        let start = self.paragraphs.partition_point(|one| one.page < page);
        let own = &self.paragraphs[start..self.paragraphs.partition_point(|one| one.page <= page)];
        let margins = own.iter().take(PARAGRAPHS).chain(own.iter().rev().take(PARAGRAPHS));
        margins
            .filter(|one| one.text.lines().nth(2).is_none())
            .flat_map(|one| one.text.lines())
            .any(|line| {
                let mut words =
                    line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
                [words.next(), words.next_back()].contains(&Some(&number.to_string()))
            })
    }

    /// Every paragraph in order, and then some once more: with the sequel of one that breaks off, and
    /// with the gap that copying leaves for a ligature with no name.
    pub fn for_quoting(&self) -> Paged {
        let mut paged = Paged::default();
        self.paragraphs.iter().for_each(|paragraph| paged.push("\n\n", paragraph));
        for (place, paragraph) in self.paragraphs.iter().enumerate() {
            // "Do not:" bears on the copy too.
            let lead = self.paragraphs[..place].last().filter(|lead| lead.text.ends_with(':'));
            if paragraph.text.contains(is_ligature) {
                let copied = Paragraph {
                    page: paragraph.page,
                    text: paragraph.text.replace(is_ligature, " "),
                    sequels: Vec::new(),
                };
                lead.into_iter().chain([&copied]).for_each(|part| paged.push("\n\n", part));
            }
            for sequel in paragraph.sequels.iter().filter_map(|&place| self.paragraphs.get(place)) {
                lead.into_iter().chain([paragraph]).for_each(|part| paged.push("\n\n", part));
                paged.push("\n", sequel);
            }
        }
        paged
    }

    /// The page of each line, and the lines in two spellings: as they are set, and as they would be typed.
    /// In both, a word that is broken at a line's end stands whole on that line.
    pub fn for_searching(&self) -> (Vec<u64>, [String; 2]) {
        let (mut pages, mut set, mut typed) = (Vec::new(), String::new(), String::new());
        let plain = |c| match c {
            _ if is_apostrophe(c) => '\'',
            _ if is_quote_mark(c) => '"',
            '\u{2010}' | '\u{2011}' | '\u{2212}' => '-',
            _ => on_the_line(c),
        };
        for paragraph in &self.paragraphs {
            let sequel = paragraph.sequels.last().and_then(|&place| self.paragraphs.get(place));
            let next_lines = paragraph.text.lines().skip(1).chain(sequel.map(|next| &*next.text));
            let mut moved = 0;
            for (line, next) in paragraph.text.lines().zip(next_lines.chain([""])) {
                let line = line.get(moved..).unwrap_or_default().trim_start();
                let stem = line.strip_suffix(['-', '\u{2010}']).filter(|stem| {
                    stem.ends_with(char::is_alphabetic) && next.starts_with(char::is_alphabetic)
                });
                let tail = stem.and_then(|_| next.split_whitespace().next()).unwrap_or_default();
                set.extend([line, tail, "\n"]);
                typed.extend(stem.unwrap_or(line).chars().chain(tail.chars()).map(plain));
                typed.push('\n');
                pages.push(paragraph.page);
                moved = tail.len();
            }
        }
        let letters = |c| if is_ligature(c) { Vec::from_iter(c.nfkc()) } else { vec![c] };
        let spelled = |text: String| {
            if text.contains(is_ligature) { text.chars().flat_map(letters).collect() } else { text }
        };
        (pages, [set, typed].map(spelled))
    }

    /// Why words that were not found may be in it all the same: on that `page`, or anywhere.
    pub fn doubt(&self, page: Option<u64>) -> Option<String> {
        if self.is_damaged {
            return Some(Unreadable::Damaged.to_string());
        }
        let one = page.and_then(|page| self.pages.get(usize::try_from(page).ok()?.checked_sub(1)?));
        let pages = one.map_or(&self.pages[..], std::slice::from_ref);
        let sum = |of: fn(&Page) -> usize| pages.iter().map(of).sum::<usize>();
        let unread = sum(|page| usize::from(page.is_unread));
        if unread * 10 > pages.len() {
            return Some(match one {
                Some(_) => "that page has no text that can be read".into(),
                None => format!("no text can be read on {unread} of its {} pages", pages.len()),
            });
        }
        (sum(|page| page.unsure) * 10 > sum(|page| page.glyphs))
            .then(|| "the PDF does not say for sure which characters it shows".into())
    }
}
