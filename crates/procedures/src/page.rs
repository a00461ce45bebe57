//! The text that a reader of a fetched page sees.
//!
//! 1. A page is HTML if its media type says so or, when it has none, if it starts with `<`. Any
//!    other `text/*`, JSON, XML, YAML, TOML or JavaScript is taken as it is, and so is a page with
//!    no type or `application/octet-stream`. Anything else, or with a NUL or PDF's signature at its
//!    start, is not text.
//! 2. The character set is the first of: a BOM's, the header's, a `<meta>` element's, UTF-8.
//! 3. Comments, attributes, scripts, styles, templates, the fallback content of frames and media,
//!    and ruby annotations are left out. So is an element with `hidden` (but for `until-found`),
//!    or with `display: none` or `visibility: hidden` in its own `style`, and a closed `<dialog>`.
//!    No style sheet is read and no script is run.
//! 4. Block elements part paragraphs, `<br>` ends a line, table cells are parted by a space, and
//!    other tags part nothing. Outside `<pre>`, a run of white space is one space. A superscript
//!    that would run two numbers together gets a `^`.

mod html;
#[cfg(test)]
mod tests;

use encoding_rs::{Encoding, UTF_8};

/// `None` if the page is not text.
pub fn visible_text(body: &[u8], content_type: Option<&str>) -> Option<String> {
    let content_type = content_type.unwrap_or_default().to_ascii_lowercase();
    let is_html = match content_type.split(';').next().unwrap_or_default().trim() {
        "text/html" | "application/xhtml+xml" => true,
        "" => {
            body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body).trim_ascii_start().starts_with(b"<")
        }
        media_type if may_be_text(media_type) => false,
        _ => return None,
    };
    let encoding = charset(&content_type).or_else(|| is_html.then(|| html::meta_charset(body))?);
    let (text, ..) = encoding.unwrap_or(UTF_8).decode(body);
    if text.starts_with("%PDF-") || text.bytes().take(8_000).any(|byte| byte == 0) {
        return None;
    }
    Some(if is_html { html::text(&text) } else { text.into_owned() })
}

fn may_be_text(media_type: &str) -> bool {
    let format = media_type.rsplit(['/', '+', '-']).next().unwrap_or_default();
    media_type.starts_with("text/")
        || media_type == "application/octet-stream"
        || matches!(format, "json" | "ndjson" | "xml" | "yaml" | "toml" | "javascript")
}

/// The encoding named in a lower-case `Content-Type` value.
fn charset(content_type: &str) -> Option<&'static Encoding> {
    let value = content_type.split_once("charset")?.1.trim_start().strip_prefix('=')?;
    let label = value.split(';').next()?.trim_matches([' ', '"', '\'']);
    Encoding::for_label_no_replacement(label.as_bytes())
}
