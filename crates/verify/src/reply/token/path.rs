//! Paths and URLs in running text.

use super::{Kind, Tokens};
use crate::reply::words::{self, EXTENSION};

/// Names of software that look like names of files.
const PRODUCTS: [&str; 6] = ["node.js", "next.js", "vue.js", "react.js", "d3.js", "chart.js"];

impl<'a> Tokens<'a> {
    pub(super) fn path(&mut self, rest: &'a str) -> Option<usize> {
        if is_url(rest) {
            let url = rest.split(|c: char| c.is_whitespace() || ")>]`\"".contains(c)).next()?;
            return Some(self.push(
                Kind::Url,
                0,
                url.trim_end_matches(['.', ',', ';', ':', '*']).len(),
            ));
        }
        if self.at < self.pathless {
            return None;
        }
        let run = rest.split(|c: char| !in_path(c)).next()?;
        let name = run.trim_end_matches(['.', '-', '_']);
        let after = &rest[name.len()..];
        if !is_path(name) && !leads_figures(name, after) {
            self.pathless = self.at + run.len();
            return None;
        }
        // A closing underscore shows the opening one to be emphasis.
        if name.starts_with('_') && run[name.len()..].contains('_') {
            return None;
        }
        Some(self.named(rest, name.len()))
    }

    /// The path of this length that `rest` starts with, and the line or heading after it.
    pub(super) fn named(&mut self, rest: &'a str, length: usize) -> usize {
        let after = &rest[length..];
        let place = match after.as_bytes() {
            [b':', b'0'..=b'9' | b'L', ..] => {
                after.split(|c: char| !c.is_ascii_digit() && !":-–L".contains(c)).next()
            }
            [b'#', ..] => after.split(|c: char| !in_path(c) && c != '#').next(),
            _ => None,
        };
        let place = place.map_or("", |place| place.trim_end_matches([':', '.', 'L']));
        self.push(Kind::Path { placed: !place.is_empty() }, 0, length) + place.len()
    }
}

pub(super) fn is_url(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

pub(super) fn in_path(c: char) -> bool {
    c.is_alphanumeric() || "._-/@".contains(c)
}

pub(in crate::reply) fn is_path(text: &str) -> bool {
    let has_extension = text.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_known = || words::look_up(&extension.to_ascii_lowercase()).classes & EXTENSION != 0;
        let could_be_one = extension.len() <= 8
            && extension.starts_with(char::is_alphabetic)
            && !extension.contains('/');
        could_be_one && (stem.contains('/') || !stem.is_empty() && is_known())
    });
    let is_folder = text.ends_with('/') && text.contains(char::is_alphabetic);
    text.len() <= 1024
        && (has_extension || is_folder)
        && !text.starts_with('-')
        && !PRODUCTS.iter().any(|product| product.eq_ignore_ascii_case(text))
}

/// Whether `name` is a file of an unusual name, as the figures `after` it show: `Makefile lines=3`.
fn leads_figures(name: &str, after: &str) -> bool {
    let is_odd =
        name.ends_with("file") && name.starts_with(char::is_uppercase) && name != "Profile"
            || name.contains(['.', '/']) && name.ends_with(char::is_alphabetic)
            || ["LICENSE", "README"].contains(&name);
    let rest = after.trim_start_matches([':', '`', ' ']);
    is_odd && ["lines=", "words=", "bytes="].iter().any(|metric| rest.starts_with(metric))
}
