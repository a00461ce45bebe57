//! Whether a PDF has lost some of its text. The library reads on past damage, and says nothing of it.

use std::io;

use flate2::read::ZlibDecoder;
use hayro_interpret::hayro_syntax::{
    Filter, Pdf,
    object::{Array, Dict, Object, Stream},
    page::Page,
};

/// It is cut short, has fewer pages than it says, or has a page that lacks its contents or a font.
pub(super) fn is_damaged(pdf: &Pdf) -> bool {
    let bytes: &[u8] = pdf.data().as_ref();
    let has_end =
        memchr::memmem::rfind(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_some();
    let catalogue = pdf.xref().get::<Dict>(pdf.xref().root_id());
    let count = catalogue.and_then(|all| all.get::<Dict>(b"Pages")?.get::<usize>(b"Count"));
    !has_end
        || count.is_none_or(|count| count > pdf.pages().len())
        || !pdf.pages().iter().all(|page| has_contents(page) && has_fonts(page))
}

fn has_contents(page: &Page) -> bool {
    match page.raw().get::<Object>(b"Contents") {
        Some(Object::Stream(stream)) => is_whole(&stream),
        Some(Object::Array(parts)) => all_whole(&parts),
        _ => !page.raw().contains_key(b"Contents"),
    }
}

fn all_whole(parts: &Array) -> bool {
    parts.filter_iter::<Stream>().filter(is_whole).count() == parts.raw_iter().count()
}

fn is_whole(stream: &Stream) -> bool {
    match stream.filters().first() {
        Some(Filter::FlateDecode) => {
            io::copy(&mut ZlibDecoder::new(&*stream.raw_data()), &mut io::sink()).is_ok()
        }
        _ => stream.decoded_data().is_ok(),
    }
}

fn has_fonts(page: &Page) -> bool {
    let fonts = &page.resources().fonts;
    fonts.keys().all(|name| fonts.get::<Dict>(&*name).is_some())
}
