//! Procedure `citations`, version 1: what a document cites (`spec/procedures/citations.md`).
//!
//! This reads the document alone. It sees no source, so it cannot bend a citation to fit one.

mod block_quote;
mod blocks;
mod credits;
mod marks;
mod mentions;
mod notes;
mod passage;
mod paths;
mod stance;
#[cfg(test)]
mod tests;
mod tidy;
mod tie;
mod words;

use std::collections::HashSet;

use crate::quote::Place;
use mentions::Mention;
pub use mentions::Named;
use notes::{Notes, Resolved};
use passage::Passage;
pub use stance::Stance;
use tie::Quoted;
use words::SAYING;

#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    /// Of the document.
    pub line: u64,
    /// `None` for a `path:line` with no quotation.
    pub text: Option<String>,
    /// Never empty. It holds if one of them bears it out.
    pub sources: Vec<Named>,
    /// The first and last page that the prose gives, as in "p. 9".
    pub pages: Option<(u64, u64)>,
    pub stance: Stance,
}

#[derive(Debug, Default, PartialEq)]
pub struct Document {
    /// In the order of their lines.
    pub citations: Vec<Citation>,
    /// The lines of the quotations, of a few words or more, that have no source beside them.
    pub unsourced: Vec<u64>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("its lists or quotes nest too deeply to be read")]
pub struct TooDeep;

/// `is_file` tells whether a word that only may be a path, such as `Makefile` or `Node.js`, is one.
pub fn read(
    text: &str,
    is_markdown: bool,
    is_file: &dyn Fn(&str) -> bool,
) -> Result<Document, TooDeep> {
    let (blocks, numbered_links) = blocks::of(text, is_markdown).ok_or(TooDeep)?;
    let has_numbers = !numbered_links.is_empty()
        || blocks
            .iter()
            .filter_map(|block| block.defines.as_ref())
            .any(|label| !label.starts_with('^'));
    let passages: Vec<_> =
        blocks.iter().map(|block| Passage::of(block, has_numbers, is_file)).collect();

    let notes = Notes::of(&passages, numbered_links);

    let mut document = Document::default();
    // A `path:line` that is a quotation's one source is checked with it.
    let mut used = HashSet::new();
    for Quoted { line, text, mentions, work, stance, is_sequel } in quotations(&passages) {
        let Resolved { spelled, others } = notes.resolve(&mentions, work.as_deref());
        if let ([only], [], Stance::Firm | Stance::Loose) = (&spelled[..], &others[..], stance) {
            used.insert(std::ptr::from_ref(*only));
        }
        let mut sources: Vec<_> =
            spelled.iter().map(|mention| mention.names.clone()).chain(others).collect();
        sources.dedup();
        for source in sources.iter_mut().filter(|_| is_sequel) {
            if let Named::File { place, .. } = source {
                *place = Place::Anywhere;
            }
        }
        // A reference gives the pages of a whole paper, and a footnote those of the words.
        let in_footnote = mentions
            .iter()
            .all(|one| matches!(&one.names, Named::Note(label) if label.starts_with('^')));
        let near =
            mentions.iter().chain(spelled.iter().filter(|_| in_footnote && !mentions.is_empty()));
        let pages = near.filter(|_| !is_sequel && sources.len() == 1).find_map(|one| one.pages);
        if sources.is_empty() {
            document.unsourced.push(line);
        } else {
            document.citations.push(Citation { line, text: Some(text), sources, pages, stance });
        }
    }
    for passage in &passages {
        let is_bare = |mention: &&Mention| {
            mention.has_lines() && !used.contains(&std::ptr::from_ref(*mention))
        };
        document.citations.extend(passage.mentions.iter().filter(is_bare).map(|mention| {
            Citation {
                line: passage.block.line_at(mention.range.start),
                text: None,
                sources: vec![mention.names.clone()],
                pages: None,
                stance: Stance::Firm,
            }
        }));
    }
    document.citations.sort_by_key(|citation| citation.line);
    Ok(document)
}

fn quotations<'a>(passages: &'a [Passage<'a>]) -> Vec<Quoted<'a>> {
    let (mut all, mut introduced) = (Vec::new(), Vec::new());
    for (place, passage) in passages.iter().enumerate() {
        let (block, next) = (passage.block, passages.get(place + 1));
        let credit = next.filter(|_| !block.is_heading).map(credits::attribution);
        let (below, is_explicit) = credit.unwrap_or_default();
        let around = if is_explicit || introduced.is_empty() { &below } else { &introduced };
        if block.is_code {
            all.extend(
                passages[..place].last().and_then(|above| code_block(passage, above, &introduced)),
            );
        } else if passage.is_block_quote() {
            all.extend(block_quote::quotations(passage, around));
        } else {
            all.extend(tie::quotations(passage, around, if is_explicit { &below } else { &[] }));
        }
        // One introduction serves a whole list of quotations.
        if block.is_code {
            introduced.clear();
        } else if !block.is_quoted && !passage.opens_with_quotation() {
            let has_children =
                block.depth > 0 && next.is_some_and(|next| next.block.depth > block.depth);
            introduced = credits::introduction(passage, has_children);
        }
    }
    all
}

/// Code below a `path:line` is as often what the line should be as what it is.
fn code_block<'a>(
    code: &Passage,
    above: &Passage,
    introduced: &[&'a Mention],
) -> Option<Quoted<'a>> {
    let text = &code.block.text;
    let is_said = words::of(&above.outline).next_back().is_some_and(|word| SAYING.has(word));
    let stance = if is_said && !text.contains("...") && !text.contains('…') {
        Stance::Firm
    } else {
        Stance::Aside
    };
    (introduced.iter().any(|one| one.has_lines()) && text.contains(char::is_alphanumeric)).then(
        || Quoted {
            stance,
            ..Quoted::of(code.block.line_at(0), text.trim().into(), introduced.to_vec())
        },
    )
}
