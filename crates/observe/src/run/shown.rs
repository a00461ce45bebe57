//! Passes a program's output on, less the lines for passes that only its reader asked for.

use receipt_access::Tail;
use receipt_base::secrets;
use receipt_runners::{Setup, plain};

/// A longer line is no test's name.
const MAX_CHATTER: usize = 1024;

pub(super) struct Shown<'a> {
    setup: &'a Setup,
    echo: &'a mut dyn FnMut(&[u8]),
    tail: Tail,
    streams: [Line; 2],
}

/// The line that a stream is in the middle of.
#[derive(Default)]
struct Line {
    /// Its start, while it may still turn out to be about a pass.
    held: Vec<u8>,
    is_shown: bool,
}

impl<'a> Shown<'a> {
    pub fn new(setup: &'a Setup, echo: &'a mut dyn FnMut(&[u8])) -> Self {
        Self { setup, echo, tail: Tail::new(8192), streams: Default::default() }
    }

    pub fn feed(&mut self, stream: usize, output: &[u8]) {
        if !self.setup.has_chatter() {
            return self.show(output);
        }
        let (line, mut kept) = (&mut self.streams[stream], Vec::with_capacity(output.len()));
        for piece in output.split_inclusive(|&byte| byte == b'\n') {
            line.held.extend_from_slice(piece);
            let is_chatter = !line.is_shown
                && line.held.len() <= MAX_CHATTER
                && str::from_utf8(&line.held).is_ok_and(|text| self.setup.is_chatter(text));
            if !is_chatter {
                kept.append(&mut line.held);
            }
            line.is_shown = !is_chatter;
            if piece.ends_with(b"\n") {
                line.held.clear();
                line.is_shown = false;
            }
        }
        self.show(&kept);
    }

    fn show(&mut self, output: &[u8]) {
        self.tail.push(output);
        (self.echo)(output);
    }

    /// The last lines. A test that was started and never ended is among them.
    pub fn finish(mut self) -> String {
        for Line { held, .. } in std::mem::take(&mut self.streams) {
            if !held.is_empty() {
                self.show(&[&held[..], b"\n"].concat());
            }
        }
        let text = plain(&self.tail.last_lines(usize::MAX));
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        secrets::mask(&lines[lines.len().saturating_sub(20)..].join("\n")).into_owned()
    }
}
