//! The classifier's weights and cues, hashed at compile time so that a short reply does not wait for them.

use crate::token::{key, keyed};

/// A line for each slot: its name, then words and their weights in hundredths.
#[allow(long_running_const_eval)]
static WEIGHTS: Table<{ 1 << 14 }> = {
    let (mut table, mut text) = (Table::EMPTY, include_bytes!("../totals.txt").as_slice());
    while !text.is_empty() {
        let (slot, mut is_last) = next(&mut text);
        let slot = keyed(keyed(key(""), slot), b" ");
        while !is_last {
            let (word, _) = next(&mut text);
            let weight;
            (weight, is_last) = next(&mut text);
            let Ok(weight) = str::from_utf8(weight) else { panic!("a weight is text") };
            let Ok(weight) = i16::from_str_radix(weight, 10) else {
                panic!("a weight is a number")
            };
            table.insert(keyed(slot, word), weight);
        }
    }
    table
};

const KINDS: [&str; 8] = ["DELTA", "HAS", "IDLE", "LIMIT", "PART", "RESIZE", "SOURCE", "WHOLE"];

/// Kinds of word that bear on a total, so that a word which training met seldom is still of use.
static CUES: Table<{ 1 << 10 }> = {
    let (mut table, mut text) = (Table::EMPTY, include_bytes!("../cues.txt").as_slice());
    while !text.is_empty() {
        let (name, mut is_last) = next(&mut text);
        let mut kind = 0;
        while key(KINDS[kind]) != keyed(key(""), name) {
            kind += 1;
        }
        while !is_last {
            let word;
            (word, is_last) = next(&mut text);
            table.insert(keyed(key(""), word), kind as i16);
        }
    }
    table
};

pub fn weight(slot: &str, word: &str) -> Option<i32> {
    WEIGHTS.get(keyed(keyed(key(slot), b" "), word.as_bytes())).map(i32::from)
}

/// Of the word with this key.
pub fn cue(key: u64) -> Option<&'static str> {
    CUES.get(key).map(|kind| KINDS[kind as usize])
}

/// Takes a word off `text`, and tells whether it ended its line.
const fn next<'a>(text: &mut &'a [u8]) -> (&'a [u8], bool) {
    let mut length = 0;
    while !matches!(text[length], b' ' | b'\n') {
        length += 1;
    }
    let (word, rest) = text.split_at(length);
    *text = rest.split_at(1).1;
    (word, rest[0] == b'\n')
}

/// Open addressing. Each place holds 48 bits of a key and its value, or 0.
struct Table<const SIZE: usize>([u64; SIZE]);

impl<const SIZE: usize> Table<SIZE> {
    const EMPTY: Self = Self([0; SIZE]);

    const fn place(&self, key: u64) -> usize {
        let mut at = (key >> 24) as usize % SIZE;
        while self.0[at] != 0 && self.0[at] >> 16 != key << 16 >> 16 {
            at = (at + 1) % SIZE;
        }
        at
    }

    const fn insert(&mut self, key: u64, value: i16) {
        self.0[self.place(key)] = key << 16 | value as u16 as u64;
    }

    fn get(&self, key: u64) -> Option<i16> {
        Some(self.0[self.place(key)]).filter(|entry| *entry != 0).map(|entry| entry as i16)
    }
}
