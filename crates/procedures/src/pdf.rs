//! The text of a PDF (`spec/sources.md`).

mod damage;
mod glyphs;
mod lines;
mod numbered;
mod paragraphs;
mod reader;
mod text;

pub use reader::read;
pub use text::{Paged, Pdf, Unreadable};

/// Whether these bytes start a PDF.
pub fn is_pdf(start: &[u8]) -> bool {
    start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start).trim_ascii_start().starts_with(b"%PDF-")
}
