//! Turns one block of UTF-8 or UTF-16 into bit masks.
//!
//! Everything here is inlined, so that it is compiled anew for each SIMD level.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use crate::tally::{BLOCK, Masks};

/// A block of UTF-8, and the rest of any character that starts in it.
pub(crate) const UTF8_WINDOW: usize = BLOCK + 3;
pub(crate) const UTF16_WINDOW: usize = 2 * BLOCK;

/// What a character that starts in one block says about the first units of the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spill {
    trailing: u64,
    white: u64,
}

/// One byte from each position of a block.
#[derive(Clone, Copy)]
struct Lanes<S: Simd>(u8x64<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn load(simd: S, bytes: &[u8]) -> Self {
        Self(u8x64::from_slice(simd, &bytes[..BLOCK]))
    }

    #[inline(always)]
    fn is(self, byte: u8) -> mask8x64<S> {
        self.0.simd_eq(byte)
    }

    #[inline(always)]
    fn within(self, first: u8, last: u8) -> mask8x64<S> {
        (self.0 - first).simd_le(last - first)
    }

    /// The masks of text in which each of these bytes is a character.
    #[inline(always)]
    fn ascii_masks(self) -> Masks {
        Masks {
            lf: self.is(b'\n').to_bitmask(),
            cr: self.is(b'\r').to_bitmask(),
            hash: self.is(b'#').to_bitmask(),
            space_or_tab: (self.is(b' ') | self.is(b'\t')).to_bitmask(),
            white: (self.is(b' ') | self.within(b'\t', b'\r')).to_bitmask(),
            trailing: 0,
            unspaced: 0,
        }
    }
}

/// No well-formed sequence starts inside another, so each is found from its own bytes alone, and
/// ill-formed text needs no separate path: a byte that no sequence claims stays one character.
#[inline(always)]
pub(crate) fn utf8<S: Simd>(simd: S, window: &[u8; UTF8_WINDOW], spill: &mut Spill) -> Masks {
    let first = Lanes::load(simd, window);
    let mut masks = first.ascii_masks();
    if first.0.simd_ge(0x80).to_bitmask() == 0 {
        return masks;
    }
    let second = Lanes::load(simd, &window[1..]);
    let third = Lanes::load(simd, &window[2..]);
    let fourth = Lanes::load(simd, &window[3..]);

    // Where well-formed sequences of each length start (Unicode, table 3-7).
    let continues = second.within(0x80, 0xBF);
    let continues_twice = continues & third.within(0x80, 0xBF);
    let below_a0 = second.within(0x80, 0x9F);
    let overlong_or_surrogate = (first.is(0xE0) & below_a0) | (first.is(0xED) & !below_a0);
    let two = (first.within(0xC2, 0xDF) & continues).to_bitmask();
    let three = (first.within(0xE0, 0xEF) & continues_twice & !overlong_or_surrogate).to_bitmask();
    let below_90 = second.within(0x80, 0x8F);
    let overlong_or_too_high = (first.is(0xF0) & below_90) | (first.is(0xF4) & !below_90);
    let continues_thrice = continues_twice & fourth.within(0x80, 0xBF);
    let four = (first.within(0xF0, 0xF4) & continues_thrice & !overlong_or_too_high).to_bitmask();

    // U+0085 and U+00A0.
    let white_two = (first.is(0xC2) & (second.is(0x85) | second.is(0xA0))).to_bitmask();
    // U+2000 to U+200A, U+2028, U+2029 and U+202F; then U+205F; then U+1680 and U+3000.
    let punctuation = third.within(0x80, 0x8A) | third.within(0xA8, 0xA9) | third.is(0xAF);
    let after_e2 = (second.is(0x80) & punctuation) | (second.is(0x81) & third.is(0x9F));
    let before_80 = (first.is(0xE1) & second.is(0x9A)) | (first.is(0xE3) & second.is(0x80));
    let white_three = ((first.is(0xE2) & after_e2) | (before_80 & third.is(0x80))).to_bitmask();

    // The same ranges as in `utf16`.
    let unspaced = first.within(0xE3, 0xE9)
        | (first.is(0xE0) & second.within(0xB8, 0xBF))
        | (first.is(0xE1) & (second.within(0x80, 0x81) | second.within(0x9E, 0x9F)));
    masks.unspaced = unspaced.to_bitmask() & three;

    masks.trailing = followers([two, three, four], &mut spill.trailing);
    masks.white |=
        white_two | white_three | followers([white_two, white_three, 0], &mut spill.white);
    masks
}

/// Marks the later bytes of the sequences of two, three and four bytes that start at the given bits.
#[inline(always)]
fn followers([two, three, four]: [u64; 3], spill: &mut u64) -> u64 {
    let (has_second, has_third) = (two | three | four, three | four);
    let here = has_second << 1 | has_third << 2 | four << 3 | *spill;
    *spill = has_second >> 63 | has_third >> 62 | four >> 61;
    here
}

#[inline(always)]
pub(crate) fn utf16<S: Simd>(
    simd: S,
    window: &[u8; UTF16_WINDOW],
    big_endian: bool,
    spill: &mut Spill,
) -> Masks {
    let (front, back) = (Lanes::load(simd, window), Lanes::load(simd, &window[BLOCK..]));
    let (even, odd) = simd.deinterleave_u8x64(front.0, back.0);
    let (high, low) =
        if big_endian { (Lanes(even), Lanes(odd)) } else { (Lanes(odd), Lanes(even)) };

    let latin = high.is(0);
    let mut masks = Lanes(latin.select(low.0, u8x64::splat(simd, 0xFF))).ascii_masks();

    let punctuation = low.within(0x00, 0x0A) | low.within(0x28, 0x29) | low.is(0x2F) | low.is(0x5F);
    let white = (latin & (low.is(0x85) | low.is(0xA0)))
        | (high.is(0x16) & low.is(0x80))
        | (high.is(0x20) & punctuation)
        | (high.is(0x30) & low.is(0x00));
    masks.white |= white.to_bitmask();

    // Kana and Han (U+3000 to U+9FFF); Thai, Lao, Tibetan and Myanmar (U+0E00 to U+107F); Khmer
    // (U+1780 to U+17FF).
    let lower_half = low.within(0x00, 0x7F);
    let unspaced = high.within(0x30, 0x9F)
        | high.within(0x0E, 0x0F)
        | (high.is(0x10) & lower_half)
        | (high.is(0x17) & !lower_half);
    masks.unspaced = unspaced.to_bitmask();

    let high_surrogate = high.within(0xD8, 0xDB).to_bitmask();
    let low_surrogate = high.within(0xDC, 0xDF).to_bitmask();
    masks.trailing = followers([high_surrogate, 0, 0], &mut spill.trailing) & low_surrogate;
    masks
}
