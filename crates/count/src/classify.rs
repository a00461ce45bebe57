//! Says what each code unit in a block of UTF-8 or UTF-16 is.
//!
//! Nothing here branches on the text, and all of it is inlined, so that the compiler can run it on
//! as many blocks at once as each SIMD level has room for.

use crate::planes::Planes;
use crate::tally::Masks;

/// What a character that starts in one block says about the first units of the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spill {
    trailing: u64,
    white: u64,
}

/// Classifies the bytes that `only` marks as ASCII characters, and leaves the rest plain.
#[inline(always)]
pub(crate) fn ascii(bytes: Planes, only: u64) -> Masks {
    Masks {
        lf: only & bytes.is(b'\n'),
        cr: only & bytes.is(b'\r'),
        hash: only & bytes.is(b'#'),
        space_or_tab: only & (bytes.is(b' ') | bytes.is(b'\t')),
        white: only & (bytes.is(b' ') | bytes.within(b'\t', b'\r')),
        trailing: 0,
        unspaced: 0,
    }
}

/// Classifies the block `first`; `next` is the block after it, where its last character may end.
///
/// No well-formed sequence starts inside another, so each is found from its own bytes alone, and
/// ill-formed text needs no separate path: a byte that no sequence claims stays one character.
#[inline(always)]
pub(crate) fn utf8(first: Planes, next: Planes, spill: &mut Spill) -> Masks {
    let (second, third) = (first.ahead(1, next), first.ahead(2, next));
    let fourth = first.ahead(3, next);

    // Where well-formed sequences of each length start (Unicode, table 3-7).
    let continues = second.within(0x80, 0xBF);
    let continues_twice = continues & third.within(0x80, 0xBF);
    let continues_thrice = continues_twice & fourth.within(0x80, 0xBF);
    let (below_90, below_a0) = (second.within(0x80, 0x8F), second.within(0x80, 0x9F));
    let overlong_or_surrogate = (first.is(0xE0) & below_a0) | (first.is(0xED) & !below_a0);
    let overlong_or_too_high = (first.is(0xF0) & below_90) | (first.is(0xF4) & !below_90);
    let two = first.within(0xC2, 0xDF) & continues;
    let three = first.within(0xE0, 0xEF) & continues_twice & !overlong_or_surrogate;
    let four = first.within(0xF0, 0xF4) & continues_thrice & !overlong_or_too_high;

    // U+0085 and U+00A0.
    let white_two = first.is(0xC2) & (second.is(0x85) | second.is(0xA0));
    // U+2000 to U+200A, U+2028, U+2029 and U+202F; then U+205F; then U+1680 and U+3000.
    let punctuation = third.within(0x80, 0x8A) | third.within(0xA8, 0xA9) | third.is(0xAF);
    let after_e2 = (second.is(0x80) & punctuation) | (second.is(0x81) & third.is(0x9F));
    let before_80 = (first.is(0xE1) & second.is(0x9A)) | (first.is(0xE3) & second.is(0x80));
    let white_three = (first.is(0xE2) & after_e2) | (before_80 & third.is(0x80));

    // The same ranges as in `utf16`.
    let unspaced = first.within(0xE3, 0xE9)
        | (first.is(0xE0) & second.within(0xB8, 0xBF))
        | (first.is(0xE1) & (second.within(0x80, 0x81) | second.within(0x9E, 0x9F)));

    let mut masks = ascii(first, u64::MAX);
    masks.white |= white_two | white_three;
    masks.white |= followers([white_two, white_three, 0], &mut spill.white);
    masks.trailing = followers([two, three, four], &mut spill.trailing);
    masks.unspaced = unspaced & three;
    masks
}

/// Classifies a block, given the high and the low byte of each unit.
#[inline(always)]
pub(crate) fn utf16(high: Planes, low: Planes, spill: &mut Spill) -> Masks {
    let mut masks = ascii(low, high.is(0x00));

    let punctuation = low.within(0x00, 0x0A) | low.within(0x28, 0x29) | low.is(0x2F) | low.is(0x5F);
    masks.white |= (high.is(0x00) & (low.is(0x85) | low.is(0xA0)))
        | (high.is(0x16) & low.is(0x80))
        | (high.is(0x20) & punctuation)
        | (high.is(0x30) & low.is(0x00));

    // Kana and Han (U+3000 to U+9FFF); Thai, Lao, Tibetan and Myanmar (U+0E00 to U+107F); Khmer
    // (U+1780 to U+17FF).
    masks.unspaced = high.within(0x30, 0x9F)
        | high.within(0x0E, 0x0F)
        | (high.is(0x10) & low.within(0x00, 0x7F))
        | (high.is(0x17) & low.within(0x80, 0xFF));

    let (high_surrogate, low_surrogate) = (high.within(0xD8, 0xDB), high.within(0xDC, 0xDF));
    masks.trailing = followers([high_surrogate, 0, 0], &mut spill.trailing) & low_surrogate;
    masks
}

/// Marks the later units of the sequences of two, three and four that start at the given bits.
#[inline(always)]
fn followers([two, three, four]: [u64; 3], spill: &mut u64) -> u64 {
    let (has_second, has_third) = (two | three | four, three | four);
    let here = has_second << 1 | has_third << 2 | four << 3 | *spill;
    *spill = has_second >> 63 | has_third >> 62 | four >> 61;
    here
}
