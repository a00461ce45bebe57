//! The text that a reader of a fetched page sees (`spec/procedures/quote.md`, Q20 to Q22).

mod html;
#[cfg(test)]
mod tests;

use encoding_rs::{Encoding, UTF_8};

/// `None` if the page is not text.
pub fn visible_text(body: &[u8], content_type: Option<&str>) -> Option<String> {
    read(body, content_type).map(|page| page.text)
}

pub struct Page {
    pub text: String,
    /// The character set that it was read in, if some of its bytes are not valid in that.
    pub invalid_in: Option<&'static str>,
}

/// As [`visible_text`], with how well the page could be decoded.
pub fn read(body: &[u8], content_type: Option<&str>) -> Option<Page> {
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
    let (text, encoding, is_invalid) = encoding.unwrap_or(UTF_8).decode(body);
    if text.starts_with("%PDF-") || text.bytes().take(8_000).any(|byte| byte == 0) {
        return None;
    }
    let text = if is_html { html::text(&text) } else { text.into_owned() };
    // A bad byte in a script or a comment hides no word.
    let is_damaged = is_invalid && text.contains(char::REPLACEMENT_CHARACTER);
    Some(Page { text, invalid_in: is_damaged.then(|| encoding.name()) })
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
