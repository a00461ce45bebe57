//! Whether a page is only a shell, which its scripts or a login would fill with text.

use super::elements::{StartTag, attribute};

/// With fewer words of its own than this, a page that has scripts is a shell.
const NEXT_TO_NONE: usize = 4;
/// With fewer than this it is one if it shows another sign. A notice about cookies has about 60.
const FEW: usize = 100;

/// Text in these is a site's, and not the page's own.
const FRAME: [&str; 7] = ["title", "nav", "header", "footer", "aside", "a", "button"];

#[derive(Default)]
pub(super) struct Signs {
    has_script: bool,
    /// It asks for a password, or for JavaScript to be enabled.
    is_wall: bool,
    words: usize,
    /// It speaks of JavaScript or of loading, has an empty place to fill, or is mostly script.
    has_other_sign: bool,
    /// The element that has just opened, if a script could fill it.
    container: Option<String>,
}

impl Signs {
    pub(super) fn start(&mut self, name: &str, tag: &StartTag) {
        self.has_script |= name == "script";
        self.is_wall |=
            name == "input" && attribute(tag, "type").is_some_and(|kind| kind == "password");
        let is_container =
            name.contains('-') || name == "main" || name == "div" && attribute(tag, "id").is_some();
        self.container = is_container.then(|| name.into());
    }

    pub(super) fn end(&mut self, name: &str) {
        self.has_other_sign |= self.container.take().is_some_and(|open| open == name);
    }

    pub(super) fn text(&mut self, text: &str, is_hidden: bool, is_open: impl Fn(&str) -> bool) {
        const LONG_SCRIPT: usize = 4 << 10;
        if self.words >= FEW || text.trim().is_empty() {
            return;
        }
        self.container = None;
        if is_open("script") {
            self.has_other_sign |= text.len() > LONG_SCRIPT;
        } else if !is_hidden || is_open("noscript") {
            let lower = text.trim().to_lowercase();
            self.is_wall |= !is_hidden && lower.contains("enable javascript");
            self.has_other_sign |= lower.contains("javascript") || lower.starts_with("loading");
        }
        if !is_hidden && !FRAME.iter().any(|name| is_open(name)) {
            // A script without spaces has about a word in two characters.
            let unspaced = text.chars().filter(|&c| crate::script::is_unspaced(c)).count();
            self.words += text.split_whitespace().count() + unspaced / 2;
        }
    }

    pub(super) fn needs_scripts(&self) -> bool {
        self.has_script && (self.words < NEXT_TO_NONE || self.words < FEW && self.has_other_sign)
            || self.is_wall && self.words < FEW
    }
}
