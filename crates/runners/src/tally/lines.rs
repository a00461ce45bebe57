//! Cuts a program's output into lines without colour, in constant memory (spec X8). What it passes
//! over is never a summary.

const MAX_LINE: usize = 4096;

#[derive(Default)]
pub(super) struct Lines {
    /// The start of a line that has not ended yet, to one byte past the limit.
    held: Vec<u8>,
    plain: String,
}

impl Lines {
    pub fn feed(&mut self, bytes: &[u8], mut each: impl FnMut(&str)) {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            if self.held.is_empty() {
                deliver(&bytes[start..end], &mut self.plain, &mut each);
            } else {
                self.hold(&bytes[start..end]);
                deliver(&self.held, &mut self.plain, &mut each);
                self.held.clear();
            }
            start = end + 1;
        }
        self.hold(&bytes[start..]);
    }

    fn hold(&mut self, bytes: &[u8]) {
        let room = MAX_LINE + 1 - self.held.len();
        self.held.extend_from_slice(&bytes[..bytes.len().min(room)]);
    }
}

fn deliver(line: &[u8], plain: &mut String, each: &mut impl FnMut(&str)) {
    if line.len() > MAX_LINE {
        return;
    }
    let Ok(mut text) = str::from_utf8(line) else { return };
    if memchr::memchr(0x1b, line).is_some() {
        plain.clear();
        plain.extend(anstream::adapter::strip_str(text));
        text = plain;
    }
    let text = text.trim_ascii_end();
    if !text.is_empty() {
        each(text);
    }
}
