//! The end of a program's output, in constant memory.

use std::collections::VecDeque;

#[derive(Clone, Debug)]
pub struct Tail {
    bytes: VecDeque<u8>,
    capacity: usize,
}

impl Tail {
    /// Keeps the last `capacity` bytes.
    pub fn new(capacity: usize) -> Self {
        Self { bytes: VecDeque::new(), capacity }
    }

    pub fn push(&mut self, output: &[u8]) {
        let output = &output[output.len().saturating_sub(self.capacity)..];
        self.bytes.drain(..(self.bytes.len() + output.len()).saturating_sub(self.capacity));
        self.bytes.extend(output);
    }

    /// The last `count` lines that are not blank, joined by LF. The first may have lost its start.
    /// Control characters are as the program wrote them.
    pub fn last_lines(&self, count: usize) -> String {
        let bytes = Vec::from(self.bytes.clone());
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(count)..].join("\n")
    }
}
