//! Rewrites what means one thing in XHTML and another in HTML, keeping every line in its place.

use super::elements::is_void;

/// Whether a document names XHTML's namespace on its root element.
pub(super) fn is_in(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&start[..start.len().min(2048)]);
    let root = start.split('<').skip(1).find(|tag| tag.starts_with(char::is_alphabetic));
    root.is_some_and(|root| root.starts_with("html") && root.contains("www.w3.org/1999/xhtml"))
}

/// In HTML, `<script/>` would run on to the next `</script>`, and a CDATA section would be a comment.
pub(super) fn as_html(mut xml: &str) -> String {
    let mut html = String::with_capacity(xml.len());
    while let Some(open) = xml.find('<') {
        html.push_str(&xml[..open]);
        xml = &xml[open..];
        if let Some(section) = xml.strip_prefix("<![CDATA[") {
            let (data, rest) = section.split_once("]]>").unwrap_or((section, ""));
            html.push_str(&data.replace('&', "&amp;").replace('<', "&lt;"));
            xml = rest;
            continue;
        }
        let (tag, rest) = xml.split_at(tag_length(xml));
        html.push_str(tag);
        let name =
            tag[1..].split(|c: char| c.is_whitespace() || c == '/').next().unwrap_or_default();
        if tag.ends_with("/>") && name.starts_with(char::is_alphabetic) && !is_void(name) {
            html.truncate(html.len() - 2);
            html.extend(["></", name, ">"]);
        }
        xml = rest;
    }
    html + xml
}

/// `xml` starts with `<`. No attribute's value holds another, so the next one ends a broken tag.
fn tag_length(xml: &str) -> usize {
    if xml.starts_with("<!--") {
        return xml.find("-->").map_or(xml.len(), |end| end + 3);
    }
    let mut quote = None;
    for (at, byte) in xml.bytes().enumerate().skip(1) {
        match (byte, quote) {
            (b'<', _) => return at,
            (b'>', None) => return at + 1,
            (b'"' | b'\'', None) => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    xml.len()
}
