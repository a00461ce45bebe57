//! HTML without its tags, line for line. This is quick, and knows nothing of what is hidden.

use std::collections::HashMap;

use super::elements::{Token, is_block, tokens};

/// Each line of `html` less its tags, with its character references read and each run of white space as
/// one space.
pub fn without_tags(mut html: &str) -> String {
    let (mut text, mut references) = (String::with_capacity(html.len()), HashMap::new());
    // Once no `>` is left, none is looked for again.
    let mut has_close = true;
    while let Some(at) = memchr::memchr2(b'<', b'&', html.as_bytes()) {
        push(&mut text, &html[..at]);
        html = &html[at..];
        let opens_tag = html.starts_with('<')
            && html[1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/');
        let close = (opens_tag && has_close).then(|| memchr::memchr(b'>', html.as_bytes()));
        has_close &= close != Some(None);
        let length = if let Some(close) = close.flatten() {
            let name = html[1..close].trim_start_matches('/');
            let name = name.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
            let name = name.to_ascii_lowercase();
            if is_block(&name) || matches!(&*name, "br" | "td" | "th") {
                push(&mut text, " ");
            }
            text.extend(html[..close].matches('\n'));
            close + 1
        } else if let Some(reference) = reference(html) {
            push(&mut text, references.entry(reference).or_insert_with(|| meaning(reference)));
            reference.len()
        } else {
            text.push_str(&html[..1]);
            1
        };
        html = &html[length..];
    }
    push(&mut text, html);
    text
}

fn push(text: &mut String, more: &str) {
    for (place, piece) in more.split([' ', '\t', '\u{a0}']).enumerate() {
        if place > 0 && !text.ends_with(' ') {
            text.push(' ');
        }
        text.push_str(piece);
    }
}

/// The `&name;` or `&#8217;` that `html` starts with.
fn reference(html: &str) -> Option<&str> {
    let name = html.strip_prefix('&')?.bytes().take(32);
    let length = name.take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    html.get(..length + 2).filter(|reference| reference.ends_with(';'))
}

fn meaning(reference: &str) -> String {
    let text = tokens(reference.as_bytes()).filter_map(|token| match token {
        Token::String(text) => Some(String::from_utf8_lossy(&text).into_owned()),
        _ => None,
    });
    text.collect::<String>().replace(['\r', '\n'], " ").replace('\u{ad}', "")
}
