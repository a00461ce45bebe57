//! Takes off the byte-order mark and cuts the text into blocks, whatever pieces it arrives in.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use crate::SimdLevel;
use crate::classify::{self, Spill};
use crate::planes::{Planes, Row};
use crate::tally::{BATCH, BLOCK, Tally, Totals};

/// Bytes that must be at hand to count a block: in UTF-16 the block itself, and in UTF-8 the block
/// and the next.
const WINDOW: usize = 2 * BLOCK;

/// How the text is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
}

const BOMS: [(&[u8], Form); 3] =
    [(b"\xEF\xBB\xBF", Form::Utf8Bom), (b"\xFF\xFE", Form::Utf16Le), (b"\xFE\xFF", Form::Utf16Be)];

impl Form {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf8Bom => "utf-8-bom",
            Self::Utf16Le => "utf-16le",
            Self::Utf16Be => "utf-16be",
        }
    }

    /// Bytes in a code unit.
    fn unit(self) -> usize {
        match self {
            Self::Utf8 | Self::Utf8Bom => 1,
            Self::Utf16Le | Self::Utf16Be => 2,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Scanner {
    level: SimdLevel,
    /// `None` while the bytes so far could be the start of a byte-order mark.
    form: Option<Form>,
    /// The first `held` bytes wait here for the rest of their window.
    buffer: [u8; 2 * WINDOW],
    held: usize,
    spill: Spill,
    tally: Tally,
}

impl Scanner {
    pub(crate) fn new(level: SimdLevel) -> Self {
        let (spill, tally) = (Spill::default(), Tally::new());
        Self { level, form: None, buffer: [0; _], held: 0, spill, tally }
    }

    pub(crate) fn form(&self) -> Form {
        self.form.unwrap_or(Form::Utf8)
    }

    /// Takes as many of `bytes` as are needed to settle the form, and returns the rest.
    pub(crate) fn read_bom<'a>(&mut self, mut bytes: &'a [u8]) -> &'a [u8] {
        while self.form.is_none()
            && let Some(&byte) = bytes.split_off_first()
        {
            self.buffer[self.held] = byte;
            self.held += 1;
            match BOMS.iter().find(|(bom, _)| bom.starts_with(&self.buffer[..self.held])) {
                Some(&(bom, form)) if bom.len() == self.held => {
                    (self.form, self.held) = (Some(form), 0)
                }
                Some(_) => {}
                None => self.form = Some(Form::Utf8),
            }
        }
        bytes
    }

    /// Counts what [`Self::read_bom`] left.
    pub(crate) fn feed(&mut self, mut bytes: &[u8]) {
        if self.held > 0 {
            // Borrow one window's worth, which completes every block that starts in the held bytes.
            let borrowed = bytes.len().min(WINDOW);
            let mut joined = self.buffer;
            let joined = &mut joined[..self.held + borrowed];
            joined[self.held..].copy_from_slice(&bytes[..borrowed]);
            let left = self.count_blocks(joined);
            if borrowed == bytes.len() {
                return self.hold(left);
            }
            bytes = &bytes[borrowed - left.len()..];
        }
        let left = self.count_blocks(bytes);
        self.hold(left);
    }

    pub(crate) fn finish(mut self) -> Totals {
        let form = self.form();
        self.buffer[self.held..].fill(0);
        if !self.held.is_multiple_of(form.unit()) {
            // An odd last byte counts as any other character that is not white space.
            self.buffer[self.held - 1..=self.held].fill(0xFF);
        }

        let (padded, units) = (self.buffer, self.held.div_ceil(form.unit()));
        let (whole, last) = (units / BLOCK, units % BLOCK);
        dispatch!(self.level.0, simd => for block in 0..=whole {
            let units = if block < whole { BLOCK } else { last };
            self.count_batch(simd, &padded[block * BLOCK * form.unit()..], 1, units);
        });
        self.tally.totals
    }

    fn hold(&mut self, bytes: &[u8]) {
        self.buffer[..bytes.len()].copy_from_slice(bytes);
        self.held = bytes.len();
    }

    /// Counts every block whose window is whole, and returns the rest: less than one window.
    fn count_blocks<'a>(&mut self, mut bytes: &'a [u8]) -> &'a [u8] {
        let stride = BLOCK * self.form().unit();
        dispatch!(self.level.0, simd => while let Some(beyond) = bytes.len().checked_sub(WINDOW) {
            let blocks = (1 + beyond / stride).min(BATCH);
            self.count_batch(simd, bytes, blocks, BLOCK);
            bytes = &bytes[blocks * stride..];
        });
        bytes
    }

    /// Counts the first `blocks` blocks of `bytes`, each of which has `units` of text.
    #[inline(always)]
    fn count_batch<S: Simd>(&mut self, simd: S, bytes: &[u8], blocks: usize, units: usize) {
        let (vectors, _) = bytes.as_chunks::<BLOCK>();
        let mut spill = self.spill;
        match self.form() {
            Form::Utf8 | Form::Utf8Bom => {
                let mut row = Row::<{ BATCH + 1 }>::new();
                for (at, vector) in vectors[..=blocks].iter().enumerate() {
                    row.set(at, Planes::of(u8x64::from_slice(simd, vector)));
                }
                if row.is_ascii(blocks) {
                    self.tally.add(
                        blocks,
                        units,
                        #[inline(always)]
                        |at| classify::ascii(row.get(at), u64::MAX),
                    );
                } else {
                    self.tally.add(
                        blocks,
                        units,
                        #[inline(always)]
                        |at| classify::utf8(row.get(at), row.get(at + 1), &mut spill),
                    );
                }
            }
            form @ (Form::Utf16Le | Form::Utf16Be) => {
                let (mut even, mut odd) = (Row::<BATCH>::new(), Row::<BATCH>::new());
                for (at, [front, back]) in vectors.as_chunks().0[..blocks].iter().enumerate() {
                    let (front, back) =
                        (u8x64::from_slice(simd, front), u8x64::from_slice(simd, back));
                    let (even_bytes, odd_bytes) = simd.deinterleave_u8x64(front, back);
                    even.set(at, Planes::of(even_bytes));
                    odd.set(at, Planes::of(odd_bytes));
                }
                let (high, low) = if form == Form::Utf16Be { (&even, &odd) } else { (&odd, &even) };
                self.tally.add(
                    blocks,
                    units,
                    #[inline(always)]
                    |at| classify::utf16(high.get(at), low.get(at), &mut spill),
                );
            }
        }
        self.spill = spill;
    }
}
