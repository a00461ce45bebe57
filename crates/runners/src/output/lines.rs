//! Cuts a program's output into lines without colour, in constant memory.

/// The rest of a longer line is passed over.
const MAX_LINE: usize = 4096;

#[derive(Default)]
pub(super) struct Lines {
    /// The start of a line that has not ended yet, to one byte past the limit.
    held: Vec<u8>,
    /// The last line ended with a CR, so an LF now ends no other.
    after_return: bool,
}

impl Lines {
    pub fn feed(&mut self, bytes: &[u8], mut each: impl FnMut(&str)) {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let piece = &bytes[start..end];
            if !self.held.is_empty() {
                self.hold(piece);
                deliver(&self.held, &mut each);
                self.held.clear();
            } else if !(piece.is_empty() && self.after_return) {
                deliver(piece, &mut each);
            }
            (start, self.after_return) = (end + 1, bytes[end] == b'\r');
        }
        self.hold(&bytes[start..]);
    }

    fn hold(&mut self, bytes: &[u8]) {
        let room = MAX_LINE + 1 - self.held.len();
        self.held.extend_from_slice(&bytes[..bytes.len().min(room)]);
    }
}

fn deliver(line: &[u8], each: &mut impl FnMut(&str)) {
    let mut text = String::from_utf8_lossy(&line[..line.len().min(MAX_LINE)]);
    if memchr::memchr(0x1b, text.as_bytes()).is_some() {
        text = without_escapes(&text).into();
    }
    if line.len() > MAX_LINE {
        // So that the start of a line is never read as a whole summary.
        text.to_mut().push('…');
    }
    each(text.trim_start_matches('\u{feff}').trim_ascii_end());
}

fn without_escapes(line: &str) -> String {
    // What a program writes after going back to the first column replaces what was there.
    let shown = line.rsplit("\x1b[1G").next().unwrap_or(line);
    anstream::adapter::strip_str(shown).collect()
}

/// The text as a terminal would leave it: with no colour, and no line that was written over.
pub fn plain(text: &str) -> String {
    let shown = |line: &str| {
        without_escapes(line.trim_end_matches('\r').rsplit('\r').next().unwrap_or(line))
    };
    text.split('\n').map(shown).collect::<Vec<_>>().join("\n")
}
