//! Procedure `citations`, version 1: what a document cites (`spec/procedures/citations.md`).
//!
//! This reads the document alone. It sees no source, so it cannot bend a citation to fit one.

mod block_quote;
mod blocks;
mod marks;
mod mentions;
mod passage;
#[cfg(test)]
mod tests;
mod tie;
mod words;

use std::collections::{HashMap, HashSet};

use crate::quote::Place;
use mentions::Mention;
pub use mentions::Named;
use passage::Passage;
use tie::Quoted;

#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    /// Of the document.
    pub line: u64,
    /// `None` for a `path:line` with no quotation.
    pub text: Option<String>,
    /// Never empty. It holds if one of them bears it out.
    pub sources: Vec<Named>,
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

    let mut notes: HashMap<&str, Vec<&Mention>> = HashMap::new();
    for passage in &passages {
        if let Some(label) = &passage.block.defines {
            let own = passage.mentions.iter().filter(|mention| !mention.is_note());
            notes.entry(label).or_default().extend(own.take(tie::MAX_SOURCES));
        }
    }

    let mut document = Document::default();
    // A `path:line` that is a quotation's one source is checked with it.
    let mut used = HashSet::new();
    for Quoted { line, text, mentions, is_sequel } in quotations(&passages) {
        let (mut sources, mut spelled) = (Vec::new(), Vec::new());
        for mention in mentions {
            match &mention.names {
                Named::Note(label) => {
                    match (numbered_links.get(label), notes.get(label.as_str())) {
                        (Some(target), _) => sources.extend(Named::of_link(target)),
                        (None, Some(within)) if within.is_empty() => {
                            sources.push(Named::Offline(label.clone()));
                        }
                        (None, Some(within)) => spelled.extend(within),
                        (None, None) => sources.push(mention.names.clone()),
                    }
                }
                _ => spelled.push(mention),
            }
        }
        if let ([only], []) = (&spelled[..], &sources[..]) {
            used.insert(std::ptr::from_ref(*only));
        }
        sources.splice(..0, spelled.iter().map(|mention| mention.names.clone()));
        sources.dedup();
        for source in sources.iter_mut().filter(|_| is_sequel) {
            if let Named::File { place, .. } = source {
                *place = Place::Anywhere;
            }
        }
        if sources.is_empty() {
            document.unsourced.push(line);
        } else {
            document.citations.push(Citation { line, text: Some(text), sources });
        }
    }
    for passage in &passages {
        let is_bare = |mention: &&Mention| {
            matches!(mention.names, Named::File { place: Place::Lines(..), .. })
                && !used.contains(&std::ptr::from_ref(*mention))
        };
        document.citations.extend(passage.mentions.iter().filter(is_bare).map(|mention| {
            Citation {
                line: passage.block.line_at(mention.range.start),
                text: None,
                sources: vec![mention.names.clone()],
            }
        }));
    }
    document.citations.sort_by_key(|citation| citation.line);
    Ok(document)
}

fn quotations<'a>(passages: &'a [Passage<'a>]) -> Vec<Quoted<'a>> {
    let (mut all, mut introduced) = (Vec::new(), Vec::new());
    for (place, passage) in passages.iter().enumerate() {
        let next = passages.get(place + 1).filter(|_| !passage.block.is_heading);
        let (below, is_explicit) = next.map(tie::attribution).unwrap_or_default();
        let around = if is_explicit || introduced.is_empty() { &below } else { &introduced };
        if passage.is_block_quote() {
            all.extend(block_quote::quotations(passage, around));
        } else {
            all.extend(tie::quotations(passage, around, if is_explicit { &below } else { &[] }));
        }
        // One introduction serves a whole list of quotations.
        if !passage.block.is_quoted && !passage.opens_with_quotation() {
            introduced = tie::introduction(passage);
        }
    }
    all
}
