//! What a page says of itself: its character set, and that it has moved.

use encoding_rs::Encoding;

use super::elements::{StartTag, Token, attribute, tokens};

/// The encoding named in a lower-case `Content-Type` value.
pub(super) fn charset(content_type: &str) -> Option<&'static Encoding> {
    let value = content_type.split_once("charset")?.1.trim_start().strip_prefix('=')?;
    let label = value.split(';').next()?.trim_matches([' ', '"', '\'']);
    Encoding::for_label_no_replacement(label.as_bytes())
}

pub(super) fn meta_charset(html: &[u8]) -> Option<&'static Encoding> {
    // The standard asks for it within 1 KiB; browsers, and so pages, are more lenient.
    const REACH: usize = 64 * 1024;
    let encoding = tokens(&html[..html.len().min(REACH)]).find_map(|token| match token {
        Token::StartTag(tag) if *tag.name == b"meta" => match attribute(&tag, "charset") {
            Some(label) => Encoding::for_label_no_replacement(label.as_bytes()),
            None if attribute(&tag, "http-equiv")? == "content-type" => {
                charset(&attribute(&tag, "content")?)
            }
            None => None,
        },
        _ => None,
    })?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Some(encoding.output_encoding())
}

/// The encoding in `<?xml version="1.0" encoding="…"?>`.
pub(super) fn xml_charset(xml: &[u8]) -> Option<&'static Encoding> {
    let declaration = xml.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    let label = rest.split(['"', '\'']).nth(1)?;
    Some(Encoding::for_label_no_replacement(label.as_bytes())?.output_encoding())
}

/// Where a `<meta>` element sends the reader, if it leaves no time to read the page.
pub(super) fn refresh(meta: &StartTag) -> Option<String> {
    const LONGEST_SECONDS: f64 = 10.0;
    attribute(meta, "http-equiv").filter(|header| header == "refresh")?;
    let content = String::from_utf8_lossy(meta.attributes.get(b"content".as_slice())?);
    let (delay, target) = content.trim().split_once([';', ',', ' '])?;
    delay.parse().ok().filter(|delay: &f64| *delay <= LONGEST_SECONDS)?;
    let target = target.trim_start_matches([';', ',', ' ']);
    let target = match target.split_once('=') {
        Some((key, url)) if key.trim().eq_ignore_ascii_case("url") => url,
        _ => target,
    };
    Some(target.trim().trim_matches(['"', '\'']).into()).filter(|url: &String| !url.is_empty())
}
