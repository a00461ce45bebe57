//! The text of a PDF (`spec/sources.md`).
//!
//! A PDF can make its reader loop, recurse or allocate without end, so [`read`] is called only in a
//! process of its own.

mod glyphs;
mod lines;
mod paragraphs;

use hayro_interpret::{
    InterpreterCache,
    hayro_syntax::{self, LoadPdfError},
};
use receipt_procedures::pdf::{MAX_PAGES, Page, Pdf, Unreadable};

/// A scan may carry a stamp or a page number as text.
const GLYPHS_OF_A_STAMP: usize = 20;

pub fn read(bytes: Vec<u8>) -> Result<Pdf, Unreadable> {
    let pdf = hayro_syntax::Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Unreadable::Encrypted,
        LoadPdfError::Invalid => Unreadable::Damaged,
    })?;
    if pdf.pages().len() > MAX_PAGES {
        return Err(Unreadable::TooManyPages);
    }
    let cache = InterpreterCache::new();
    let (mut pages, mut lines) = (Vec::new(), Vec::new());
    let mut has_pictures = false;
    for page in pdf.pages().iter() {
        let drawn = glyphs::drawn_on(page, &cache);
        let is_damaged = page.raw().contains_key(b"Contents") && page.page_stream().is_none();
        has_pictures |= drawn.has_picture;
        pages.push(Page {
            glyphs: drawn.glyphs.len(),
            unsure: drawn.glyphs.iter().filter(|glyph| glyph.is_unsure).count(),
            is_unread: is_damaged || drawn.has_picture && drawn.glyphs.len() < GLYPHS_OF_A_STAMP,
        });
        lines.push(lines::of(drawn.glyphs));
    }
    let paragraphs = paragraphs::of(&lines);
    if paragraphs.iter().any(|paragraph| paragraph.text.contains(char::is_alphanumeric)) {
        Ok(Pdf { pages, paragraphs })
    } else if !has_pictures && pages.iter().all(|page| page.is_unread) {
        Err(Unreadable::Damaged)
    } else {
        Err(Unreadable::NoText)
    }
}
