//! HTML as tokens, and what is known of each kind of element.

use html5gum::{DefaultEmitter, Tokenizer};

use crate::definitions::Version;

pub(super) type Token = html5gum::Token<usize>;
pub(super) type StartTag = html5gum::StartTag<usize>;

pub(super) fn tokens(html: &[u8]) -> impl Iterator<Item = Token> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

/// In lower case.
pub(super) fn attribute(tag: &StartTag, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).to_ascii_lowercase())
}

/// Whether one of the rules in the element's own `style`, without its spaces, `is_it`.
fn has_style(tag: &StartTag, is_it: impl Fn(&str) -> bool) -> bool {
    attribute(tag, "style").is_some_and(|style| {
        style.replace(char::is_whitespace, "").replace("!important", "").split(';').any(is_it)
    })
}

#[rustfmt::skip]
pub(super) fn is_hidden(name: &str, tag: &StartTag, version: Version) -> bool {
    let is_shadow_root = || ["shadowrootmode", "shadowroot"].iter().any(|key| attribute(tag, key).is_some());
    matches!(
        name,
        "script" | "style" | "noscript" | "noembed" | "noframes" | "iframe"
            | "audio" | "video" | "canvas" | "datalist" | "rt" | "rp" | "desc" | "annotation"
    ) || (name == "template" && !(version >= Version::Two && is_shadow_root()))
        || attribute(tag, "hidden").is_some_and(|value| value != "until-found")
        || has_style(tag, |rule| matches!(rule, "display:none" | "visibility:hidden"))
        || (name == "dialog" && attribute(tag, "open").is_none())
}

pub(super) fn is_struck(name: &str, tag: &StartTag) -> bool {
    matches!(name, "del" | "s" | "strike")
        || has_style(tag, |rule| {
            rule.starts_with("text-decoration") && rule.contains("line-through")
        })
}

#[rustfmt::skip]
pub(super) fn is_void(name: &str) -> bool {
    matches!(name, "area" | "base" | "br" | "col" | "embed" | "hr" | "img" | "input" | "link"
        | "meta" | "param" | "source" | "track" | "wbr")
}

#[rustfmt::skip]
pub(super) fn is_block(name: &str) -> bool {
    matches!(name, "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center"
        | "dd" | "details" | "dialog" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure"
        | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr"
        | "legend" | "li" | "main" | "menu" | "nav" | "ol" | "p" | "pre" | "search" | "section"
        | "summary" | "table" | "title" | "tr" | "ul")
}
