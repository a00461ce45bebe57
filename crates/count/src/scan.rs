//! Takes off the byte-order mark and cuts the text into blocks, whatever pieces it arrives in.

use fearless_simd::{Simd, dispatch};

use crate::SimdLevel;
use crate::classify::{self, Spill, UTF8_WINDOW, UTF16_WINDOW};
use crate::tally::{BLOCK, Masks, Tally, Totals};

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

    /// Bytes that must be at hand to classify a block.
    fn window(self) -> usize {
        match self {
            Self::Utf8 | Self::Utf8Bom => UTF8_WINDOW,
            Self::Utf16Le | Self::Utf16Be => UTF16_WINDOW,
        }
    }

    /// Classifies the block at the start of `bytes`, if a whole window is there.
    #[inline(always)]
    fn classify<S: Simd>(self, simd: S, bytes: &[u8], spill: &mut Spill) -> Option<Masks> {
        Some(match self {
            Self::Utf8 | Self::Utf8Bom => classify::utf8(simd, bytes.first_chunk()?, spill),
            Self::Utf16Le | Self::Utf16Be => {
                classify::utf16(simd, bytes.first_chunk()?, self == Self::Utf16Be, spill)
            }
        })
    }
}

#[derive(Debug)]
pub(crate) struct Scanner {
    level: SimdLevel,
    /// `None` while the bytes so far could be the start of a byte-order mark.
    form: Option<Form>,
    /// The first `held` bytes wait here for the rest of their window.
    buffer: [u8; 2 * UTF16_WINDOW],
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
            let borrowed = bytes.len().min(self.form().window());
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

        let mut units = self.held.div_ceil(form.unit());
        let mut padded = &self.buffer[..];
        dispatch!(self.level.0, simd => {
            while let Some(masks) = form.classify(simd, padded, &mut self.spill) {
                if units < BLOCK {
                    self.tally.add_last(masks, units);
                    break;
                }
                self.tally.add(masks);
                units -= BLOCK;
                padded = &padded[BLOCK * form.unit()..];
            }
        });
        self.tally.totals
    }

    fn hold(&mut self, bytes: &[u8]) {
        self.buffer[..bytes.len()].copy_from_slice(bytes);
        self.held = bytes.len();
    }

    /// Counts every block whose window is whole, and returns the rest: less than one window.
    fn count_blocks<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        // Naming the form in each arm gives each a loop of its own.
        dispatch!(self.level.0, simd => match self.form() {
            Form::Utf8 | Form::Utf8Bom => self.count_blocks_as(Form::Utf8, simd, bytes),
            Form::Utf16Le => self.count_blocks_as(Form::Utf16Le, simd, bytes),
            Form::Utf16Be => self.count_blocks_as(Form::Utf16Be, simd, bytes),
        })
    }

    #[inline(always)]
    fn count_blocks_as<'a, S: Simd>(
        &mut self,
        form: Form,
        simd: S,
        mut bytes: &'a [u8],
    ) -> &'a [u8] {
        // Local copies can stay in registers.
        let (mut spill, mut tally) = (self.spill, self.tally);
        while let Some(masks) = form.classify(simd, bytes, &mut spill) {
            tally.add(masks);
            bytes = &bytes[BLOCK * form.unit()..];
        }
        (self.spill, self.tally) = (spill, tally);
        bytes
    }
}
