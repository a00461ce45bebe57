//! From the bytes of a PDF to its paragraphs.

use hayro_interpret::{
    InterpreterCache,
    hayro_syntax::{self, LoadPdfError},
};

use super::{
    damage, glyphs, lines, paragraphs,
    text::{MAX_PAGES, Page, Pdf, Unreadable},
};

/// A scan may carry a stamp or a page number as text.
const GLYPHS_OF_A_STAMP: usize = 20;

/// A PDF can make this loop, recurse or allocate without end, so it is called only in a process of its own.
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
    for page in pdf.pages().iter() {
        let drawn = glyphs::drawn_on(page, &cache);
        pages.push(Page {
            glyphs: drawn.glyphs.len(),
            unsure: drawn.glyphs.iter().filter(|glyph| glyph.is_unsure).count(),
            is_unread: drawn.has_picture && drawn.glyphs.len() < GLYPHS_OF_A_STAMP,
        });
        lines.push(lines::of(drawn.glyphs));
    }
    let is_damaged = damage::is_damaged(&pdf);
    let paragraphs = paragraphs::of(&lines);
    if paragraphs.iter().any(|paragraph| paragraph.text.contains(char::is_alphanumeric)) {
        Ok(Pdf { pages, paragraphs, is_damaged })
    } else if is_damaged {
        Err(Unreadable::Damaged)
    } else {
        Err(Unreadable::NoText)
    }
}
