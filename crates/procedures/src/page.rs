//! The text that a reader of a page sees (`spec/sources.md`).

mod elements;
mod head;
mod html;
mod scripted;
mod tagless;
#[cfg(test)]
mod tests;
mod xhtml;

use encoding_rs::UTF_8;

use crate::definitions::Version;
pub use html::Shown;
pub use tagless::without_tags;

pub struct Page {
    pub shown: Shown,
    pub is_html: bool,
    /// The character set that it was read in, if some of its bytes are not valid in that.
    pub invalid_in: Option<&'static str>,
}

/// The media type of a saved page, by its file's name.
pub fn type_of_file(path: &str) -> Option<&'static str> {
    let (_, extension) = path.rsplit_once('.')?;
    let is_one_of = |all: &[&str]| all.iter().any(|one| one.eq_ignore_ascii_case(extension));
    if is_one_of(&["html", "htm", "shtml"]) {
        Some("text/html")
    } else {
        is_one_of(&["xhtml", "xht"]).then_some("application/xhtml+xml")
    }
}

/// Whether a file's text says at its start that it is a page.
pub fn declares_html(text: &str) -> bool {
    let opens_with = |start: &str| {
        text.trim_start().get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
    };
    opens_with("<!doctype html")
        || opens_with("<html")
        || opens_with("<?xml") && xhtml::is_in(text.as_bytes())
}

/// `None` if the page is not text.
pub fn read(body: &[u8], content_type: Option<&str>, version: Version) -> Option<Page> {
    let content_type = content_type.unwrap_or_default().to_ascii_lowercase();
    let media_type = content_type.split(';').next().unwrap_or_default().trim();
    let start = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body).trim_ascii_start();
    let is_xhtml = version >= Version::Two
        && (media_type == "application/xhtml+xml"
            || xhtml::is_in(start)
                && (media_type.ends_with("/xml")
                    || matches!(media_type, "" | "text/html") && start.starts_with(b"<?xml")));
    let is_html = match media_type {
        "text/html" | "application/xhtml+xml" => true,
        "" => start.starts_with(b"<"),
        _ if may_be_text(media_type) => is_xhtml,
        _ => return None,
    };
    let encoding = head::charset(&content_type)
        .or_else(|| is_xhtml.then(|| head::xml_charset(start))?)
        .or_else(|| is_html.then(|| head::meta_charset(body))?);
    let (text, encoding, is_invalid) = encoding.unwrap_or(UTF_8).decode(body);
    if is_binary(&text) {
        return None;
    }
    let shown = match (is_html, is_xhtml) {
        (true, true) => html::shown(&xhtml::as_html(&text), version),
        (true, false) => html::shown(&text, version),
        (false, _) => Shown { text: text.into_owned(), ..Shown::default() },
    };
    // A bad byte in a script or a comment hides no word.
    let is_damaged = is_invalid && shown.text.contains(char::REPLACEMENT_CHARACTER);
    Some(Page { shown, is_html, invalid_in: is_damaged.then(|| encoding.name()) })
}

/// Whether decoded bytes are no text after all.
pub fn is_binary(text: &str) -> bool {
    text.starts_with("%PDF-") || text.as_bytes()[..text.len().min(8_000)].contains(&0)
}

fn may_be_text(media_type: &str) -> bool {
    let format = media_type.rsplit(['/', '+', '-']).next().unwrap_or_default();
    media_type.starts_with("text/")
        || media_type == "application/octet-stream"
        || matches!(format, "json" | "ndjson" | "xml" | "yaml" | "toml" | "javascript")
}
