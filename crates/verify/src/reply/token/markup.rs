//! Decoration that Markdown leaves in a line.

use super::{Kind, Tokens};

const TAGS: &str = "a b blockquote br code dd details div dl dt em h1 h2 h3 h4 i kbd li ol p pre \
    span strong sub summary sup table tbody td th thead tr tt ul";

impl Tokens<'_> {
    /// An HTML tag or entity, a task's box, struck-out text, or a terminal's colour code.
    pub(super) fn markup(&mut self, rest: &str) -> Option<usize> {
        let window = &rest[..rest.floor_char_boundary(200)];
        // A box that is not ticked stands before what is yet to be so.
        match window.get(.."[ ]".len()).filter(|_| self.at == 0) {
            Some("[ ]") => return Some(self.push(Kind::Word, 0, 3)),
            Some("[x]" | "[X]") => return Some(3),
            _ => {}
        }
        if window.starts_with("\u{1b}[") {
            return Some(self.pass_over(window.find(|c: char| c.is_ascii_alphabetic())? + 1));
        }
        if let Some(struck) = window.strip_prefix("~~").and_then(|rest| rest.find("~~")) {
            return Some(struck + "~~~~".len());
        }
        if window.starts_with("&nbsp;") {
            return Some("&nbsp;".len());
        }
        let tag = window.strip_prefix('<')?.trim_start_matches('/');
        let name = tag.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
        // `<rows>250</rows>` is a field.
        if tag[name.len()..].starts_with('>') && !TAGS.split(' ').any(|known| known == name) {
            return self.field(window, name);
        }
        if !tag[name.len()..].starts_with([' ', '>', '/'])
            || !TAGS.split(' ').any(|known| known == name)
        {
            return None;
        }
        let length = window.find('>')? + 1;
        if ["br", "li", "p", "summary"].contains(&name) {
            self.push(Kind::Mark('|'), 0, length);
        }
        Some(length)
    }

    /// The XML tag `name` that `window` starts with, if its element closes there.
    fn field(&mut self, window: &str, name: &str) -> Option<usize> {
        let length = window.find('>')? + 1;
        if window.starts_with("</") {
            return Some(self.push(Kind::Mark('|'), 0, length));
        }
        window.find(&format!("</{name}>"))?;
        self.push(Kind::Word, 1, length - 1);
        Some(self.push(Kind::Mark(':'), length - 1, length))
    }
}
