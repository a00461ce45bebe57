//! Procedure `search`: how many lines of a file match a pattern
//! (`spec/procedures/search.md`).
//!
//! A file with no match is also checked for each [`NearMiss`]. Those are advice, and no part of
//! what the version fixes.

mod blocks;
mod near;
mod rewrite;

use std::io::{self, BufRead};

use memchr::{memchr, memchr_iter, memrchr};
use receipt_base::{Code, Explain, secrets};
use regex_automata::Input;
use regex_automata::meta::{Cache, Regex};
use regex_syntax::hir::Hir;

use blocks::{Block, Blocks};
pub use near::NearMiss;
use near::Reading;

/// The most characters of a line that a hit shows, and how many of them precede a late match.
const HIT_CHARS: usize = 200;
const HIT_LEAD: usize = 60;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPattern {
    #[error("the pattern is empty")]
    Empty,
    #[error("the pattern asks for a line break, but each line is searched without its own")]
    LineBreak,
    #[error("the pattern is not a regular expression: {0}")]
    Syntax(String),
    #[error("the pattern is too large to compile")]
    TooLarge,
}

impl Explain for BadPattern {
    fn code(&self) -> Code {
        Code::BadPattern
    }

    fn hint(&self) -> String {
        match self {
            Self::Empty => "give the text to look for",
            Self::LineBreak => {
                "search for what lies on one line; $ matches before LF and CRLF alike"
            }
            Self::Syntax(_) => "pass -F to search for the text as it is, or escape it with \\",
            Self::TooLarge => "shorten it, or lower its {n} counts",
        }
        .into()
    }
}

/// A compiled pattern, shared by every thread of a search.
pub struct Search {
    /// Decides, on the text of one line.
    exact: Regex,
    /// Picks out, from raw bytes, the lines worth deciding.
    finder: Regex,
    /// Finds nothing in a block that has neither a hit nor a near miss. Only there with `readings`.
    sieve: Option<Regex>,
    readings: Vec<Reading>,
}

impl Search {
    pub fn new(pattern: &str, fixed: bool, ignore_case: bool) -> Result<Self, BadPattern> {
        let exact = parse(pattern, fixed, ignore_case)?;
        let plain = Self::of(&exact)?;
        let readings = near::readings(&exact, pattern, fixed, ignore_case);
        Ok(Self { sieve: Some(compile(&near::sieve(&exact, &readings))?), readings, ..plain })
    }

    /// Finds the same lines as [`Search::new`], and is many times quicker to compile.
    pub fn without_near_misses(
        pattern: &str,
        fixed: bool,
        ignore_case: bool,
    ) -> Result<Self, BadPattern> {
        Self::of(&parse(pattern, fixed, ignore_case)?)
    }

    fn of(exact: &Hir) -> Result<Self, BadPattern> {
        Ok(Self {
            exact: compile(exact)?,
            finder: compile(&rewrite::over_raw_bytes(exact))?,
            sieve: None,
            readings: Vec::new(),
        })
    }

    /// Make one for each thread, and keep it from file to file.
    pub fn scanner(&self) -> Scanner<'_> {
        let matcher = Matcher {
            search: self,
            exact: self.exact.create_cache(),
            finder: self.finder.create_cache(),
            sieve: self.sieve.as_ref().map(Regex::create_cache),
        };
        Scanner { blocks: Blocks::default(), matcher }
    }
}

fn parse(pattern: &str, fixed: bool, ignore_case: bool) -> Result<Hir, BadPattern> {
    if pattern.is_empty() {
        return Err(BadPattern::Empty);
    }
    if pattern.contains(['\n', '\r']) {
        return Err(BadPattern::LineBreak);
    }
    let pattern = if fixed { &regex_syntax::escape(pattern) } else { pattern };
    let mut parser = regex_syntax::ParserBuilder::new().case_insensitive(ignore_case).build();
    let hir = parser.parse(pattern).map_err(|error| {
        BadPattern::Syntax(match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })
    })?;
    rewrite::within_a_line(&hir).ok_or(BadPattern::LineBreak)
}

fn compile(hir: &Hir) -> Result<Regex, BadPattern> {
    let config = Regex::config().utf8_empty(false).nfa_size_limit(Some(64 << 20));
    Regex::builder().configure(config).build_from_hir(hir).map_err(|_| BadPattern::TooLarge)
}

/// What one file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// Matching lines, never capped.
    pub matches: u64,
    /// The first of them.
    pub hits: Vec<Hit>,
    /// In order, each once. Empty if anything matched.
    pub near_misses: Vec<NearMiss>,
    /// Its bytes were searched, and not what they unpack to.
    pub is_compressed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub line: u64,
    /// The line, clipped around the match with `…`. It may hold control characters.
    pub text: String,
}

pub struct Scanner<'s> {
    blocks: Blocks,
    matcher: Matcher<'s>,
}

impl Scanner<'_> {
    /// Reads to the end, once, and lists at most `keep` hits.
    pub fn scan(&mut self, reader: &mut dyn BufRead, keep: usize) -> io::Result<Scan> {
        let mut scan = Scan::default();
        let mut first_line = 1;
        self.blocks.read(reader, |block| {
            let lines = &block.text[block.start..];
            scan.is_compressed |= block.start == 0 && near::is_compressed(lines);
            let is_close = scan.matches > 0 || self.matcher.is_close(&block);
            if is_close {
                self.matcher.count(lines, first_line, keep, &mut scan);
            }
            if scan.matches == 0 {
                self.matcher.note_near_misses(&block, is_close, &mut scan.near_misses);
            }
            if !block.is_last && scan.hits.len() < keep {
                first_line += count_lf(lines);
            }
        })?;
        if scan.matches > 0 {
            scan.near_misses.clear();
        }
        scan.near_misses.sort_unstable();
        Ok(scan)
    }

    /// Scans texts that have the same lines in different spellings. A line matches if it does in any.
    pub fn scan_spellings(&mut self, spellings: &[&[u8]], keep: usize) -> io::Result<Scan> {
        let mut all = Scan::default();
        for mut spelling in spellings.iter().copied() {
            let scan = self.scan(&mut spelling, usize::MAX)?;
            all.hits.extend(scan.hits);
            all.near_misses.extend(scan.near_misses);
        }
        all.hits.sort_by_key(|hit| hit.line);
        all.hits.dedup_by_key(|hit| hit.line);
        all.matches = all.hits.len() as u64;
        all.hits.truncate(keep);
        all.near_misses.retain(|_| all.matches == 0);
        all.near_misses.sort_unstable();
        all.near_misses.dedup();
        Ok(all)
    }
}

struct Matcher<'s> {
    search: &'s Search,
    exact: Cache,
    finder: Cache,
    sieve: Option<Cache>,
}

impl Matcher<'_> {
    fn is_close(&mut self, block: &Block) -> bool {
        let input = Input::new(block.text).earliest(true);
        let sieve = self.search.sieve.as_ref().zip(self.sieve.as_mut());
        sieve.is_none_or(|(sieve, cache)| sieve.search_half_with(cache, &input).is_some())
    }

    fn count(&mut self, lines: &[u8], mut line: u64, keep: usize, scan: &mut Scan) {
        let (mut from, mut counted_to) = (0, 0);
        while from < lines.len() {
            let input = Input::new(lines).range(from..).earliest(true);
            let Some(found) = self.search.finder.search_half_with(&mut self.finder, &input) else {
                return;
            };
            let at = found.offset();
            let start = memrchr(b'\n', &lines[..at]).map_or(0, |lf| lf + 1);
            if start == lines.len() {
                // No line follows the last LF.
                return;
            }
            from = memchr(b'\n', &lines[at..]).map_or(lines.len(), |lf| at + lf + 1);
            let text = String::from_utf8_lossy(content(&lines[start..from]));
            let Some(hit) = self.search.exact.search_with(&mut self.exact, &Input::new(&*text))
            else {
                continue;
            };
            scan.matches += 1;
            if scan.hits.len() < keep {
                line += count_lf(&lines[counted_to..start]);
                counted_to = start;
                scan.hits.push(Hit { line, text: clip(&text, hit.start()) });
            }
        }
    }

    fn note_near_misses(&self, block: &Block, is_close: bool, noted: &mut Vec<NearMiss>) {
        if self.search.sieve.is_some()
            && !noted.contains(&NearMiss::Utf8InUtf16)
            && self
                .search
                .exact
                .find(block.undecoded)
                .is_some_and(|found| is_text(&block.undecoded[found.range()]))
        {
            noted.push(NearMiss::Utf8InUtf16);
        }
        let has_nul = memchr(0, block.text).is_some();
        // The first byte of the context only shows whether a line or a word starts after it.
        let input = Input::new(block.text).range(block.start.min(1)..);
        for reading in &self.search.readings {
            let possible =
                if reading.kind == NearMiss::Utf16WithoutBom { has_nul } else { is_close };
            if possible && !noted.contains(&reading.kind) && reading.occurs_in(input.clone()) {
                noted.push(reading.kind);
            }
        }
    }
}

/// Whether these bytes of a UTF-16 file are more likely text that another program appended than chance.
fn is_text(bytes: &[u8]) -> bool {
    bytes.len() >= 3 && !bytes.iter().any(u8::is_ascii_control)
}

fn count_lf(text: &[u8]) -> u64 {
    memchr_iter(b'\n', text).count() as u64
}

fn content(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")).unwrap_or(line)
}

fn clip(line: &str, match_start: usize) -> String {
    if line.chars().nth(HIT_CHARS).is_none() {
        return line.to_owned();
    }
    // A secret that is cut in two can no longer be known.
    let match_start = secrets::mask(&line[..line.floor_char_boundary(match_start)]).len();
    let line = secrets::mask(line);
    let before = &line[..line.floor_char_boundary(match_start)];
    let start = before.char_indices().nth_back(HIT_LEAD - 1).map_or(0, |(at, _)| at);
    let mut rest = line[start..].chars();
    let mut shown = String::from(if start > 0 { "…" } else { "" });
    shown.extend(rest.by_ref().take(HIT_CHARS));
    shown.extend(rest.next().map(|_| '…'));
    shown
}
