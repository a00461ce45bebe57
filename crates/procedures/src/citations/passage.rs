//! A block with its quotations, sources and sentences picked out.

use std::ops::Range;

use super::{
    blocks::Block,
    marks,
    mentions::{self, Mention},
    words::{self, ABBREVIATIONS, SAYING},
};

/// In `outline`, these stand for each byte of a quotation, a source, and a footnote's mark.
const QUOTED: u8 = 1;
const SOURCE: u8 = 2;
const MARK: u8 = 3;

pub(super) struct Passage<'a> {
    pub block: &'a Block,
    /// With their marks.
    pub pairs: Vec<Range<usize>>,
    /// An opening mark that nothing in the block closes.
    pub unclosed: Option<usize>,
    /// Not those that are only words of a quotation.
    pub mentions: Vec<Mention>,
    /// The text with the writer's own words alone left in it.
    pub outline: String,
    sentence_starts: Vec<usize>,
}

impl<'a> Passage<'a> {
    pub(super) fn of(block: &'a Block, has_numbers: bool, is_file: &dyn Fn(&str) -> bool) -> Self {
        let text = &block.text;
        let mut mentions = mentions::of(block, has_numbers, is_file);
        let (mut pairs, unclosed) =
            marks::pairs(if block.is_code { "" } else { text }, &block.code);
        // A path between quote marks is a path.
        pairs.retain(|pair| {
            let first = mentions.get(mentions.partition_point(|one| one.range.start < pair.start));
            let inside = marks::inside(&text[pair.clone()]).trim_matches(['`', '.', ',']);
            first.is_none_or(|first| text[first.range.clone()] != *inside || inside.contains(' '))
        });
        mentions.retain(|mention| {
            let pair = pairs.get(pairs.partition_point(|pair| pair.end <= mention.range.start));
            pair.filter(|pair| pair.start < mention.range.start).is_none_or(|pair| {
                let is_wordless =
                    |part: Option<&str>| !part.unwrap_or_default().contains(char::is_alphanumeric);
                let is_last = is_wordless(text.get(mention.range.end..pair.end));
                is_last
                    && (mention.is_mark || is_wordless(text.get(pair.start..mention.range.start)))
            })
        });

        pairs.extend(cited_code(block, &pairs, &mentions));
        pairs.sort_by_key(|pair| pair.start);

        let mut outline = text.clone().into_bytes();
        let covered =
            mentions.iter().map(|one| (&one.range, if one.is_mark { MARK } else { SOURCE }));
        for (range, byte) in covered.chain(pairs.iter().map(|pair| (pair, QUOTED))) {
            outline[range.clone()].fill(byte);
        }
        let outline = String::from_utf8_lossy(&outline).into_owned();
        let sentence_starts = sentence_starts(text, &outline, &pairs);
        Self { block, pairs, unclosed, mentions, outline, sentence_starts }
    }

    pub(super) fn sentence_at(&self, at: usize) -> Range<usize> {
        let next = self.sentence_starts.partition_point(|&start| start <= at);
        self.sentence_starts[next - 1]
            ..*self.sentence_starts.get(next).unwrap_or(&self.outline.len())
    }

    /// The places in `mentions` of those that start in `range`.
    pub(super) fn mentions_in(&self, range: Range<usize>) -> Range<usize> {
        let place = |at| self.mentions.partition_point(|mention| mention.range.start < at);
        place(range.start)..place(range.end.max(range.start))
    }

    /// The writer's own words in `range`, as far as is worth reading from its start.
    pub(super) fn after(&self, range: Range<usize>) -> &str {
        let text = self.outline.get(range).unwrap_or_default();
        &text[..text.floor_char_boundary(REACH)]
    }

    /// The same from its end.
    pub(super) fn before(&self, range: Range<usize>) -> &str {
        let text = self.outline.get(range).unwrap_or_default();
        &text[text.ceil_char_boundary(text.len().saturating_sub(REACH))..]
    }

    pub(super) fn opens_with_quotation(&self) -> bool {
        self.pairs
            .first()
            .is_some_and(|pair| !self.block.text[..pair.start].contains(char::is_alphabetic))
    }

    /// One that has quote marks of its own is read as any paragraph is, unless they hold only its first word or two.
    pub(super) fn is_block_quote(&self) -> bool {
        let is_part = |pair: &Range<usize>| {
            let goes_on = self.outline[pair.end..].trim_start().starts_with(char::is_lowercase);
            goes_on && self.block.text[pair.clone()].split_whitespace().nth(3).is_none()
        };
        self.block.is_quoted
            && (!self.opens_with_quotation() || self.pairs.first().is_some_and(is_part))
            && !self.block.text.starts_with("[!")
    }

    /// The text of `range` without its footnotes' marks.
    pub(super) fn words_of(&self, range: Range<usize>) -> String {
        let (text, mut words, mut at) = (&self.block.text, String::new(), range.start);
        for mark in
            self.mentions[self.mentions_in(range.clone())].iter().filter(|one| one.is_note())
        {
            words.push_str(text.get(at..mark.range.start).unwrap_or_default());
            at = mark.range.end;
        }
        words + text.get(at..range.end).unwrap_or_default()
    }
}

/// Each stretch of code, backticks included, that is put forward as what a `path:line` holds.
fn cited_code(block: &Block, pairs: &[Range<usize>], mentions: &[Mention]) -> Vec<Range<usize>> {
    let is_cited = |span: &Range<usize>| {
        let next = mentions.partition_point(|one| one.range.start < span.end);
        let gap = mentions[..next]
            .last()
            .filter(|one| one.has_lines())
            .and_then(|one| block.text.get(one.range.end..span.start));
        let is_link = |gap: &str| {
            let gap = gap.trim_matches(['`', ' ', ':', '—', '–', '-']);
            gap.is_empty() || SAYING.has(gap)
        };
        let pair = pairs.get(pairs.partition_point(|pair| pair.end <= span.start));
        block.text[span.clone()].contains(' ')
            && gap.is_some_and(is_link)
            && pair.is_none_or(|pair| pair.start >= span.end)
    };
    block.code.iter().map(|code| code.start - 1..code.end + 1).filter(is_cited).collect()
}

/// This keeps the work on an endless sentence linear.
const REACH: usize = 300;

pub(super) fn has_quotation(outline: &str) -> bool {
    outline.contains(char::from(QUOTED))
}

pub(super) fn ends_with_colon(outline: &str) -> bool {
    outline.trim_end_matches([' ', char::from(MARK)]).ends_with([':', '：'])
}

fn sentence_starts(text: &str, outline: &str, pairs: &[Range<usize>]) -> Vec<usize> {
    let is_stop = |c| ".!?。".contains(c);
    let own = outline.match_indices(is_stop).filter(|&(at, _)| {
        let lead = &outline[outline.ceil_char_boundary(at.saturating_sub(8))..at];
        let last = words::of(lead).next_back().filter(|word| lead.ends_with(word));
        !last.is_some_and(|word| word.len() == 1 || ABBREVIATIONS.has(word))
    });
    let quoted =
        pairs.iter().filter(|pair| marks::inside(&text[(*pair).clone()]).ends_with(is_stop));
    let ends = own.map(|(at, stop)| at + stop.len()).chain(quoted.map(|pair| pair.end));
    let mut starts = vec![0];
    for end in ends {
        let rest = outline[end..].trim_start_matches(')');
        let next = rest.trim_start_matches([' ', '\n', char::from(MARK)]);
        let is_parted = next.len() < rest.len() || text[..end].ends_with('。');
        if is_parted
            && !next.is_empty()
            && !next.starts_with(|c: char| c.is_lowercase() || c == '\t')
        {
            starts.push(outline.len() - next.len());
        }
    }
    // Lines such as "Cause: …" and "Sign: …" are often left without a full stop.
    for (at, _) in outline.match_indices('\n') {
        let line = &outline[at + 1..];
        let label = line[..line.floor_char_boundary(30)].split_once(": ").map(|(label, _)| label);
        let is_label = |label: &str| label.chars().all(|c| c.is_alphabetic() || c == ' ');
        starts.extend(
            (line.starts_with(char::is_uppercase) && label.is_some_and(is_label)).then_some(at + 1),
        );
    }
    starts.sort();
    starts
}
