//! Turns bit masks into counts. Nothing here depends on the encoding.

/// Code units in a block: one for each bit of a mask.
pub(crate) const BLOCK: usize = 64;

/// What the code units of a block are. Bit 0 is the first unit.
#[derive(Clone, Copy)]
pub(crate) struct Masks {
    pub lf: u64,
    pub cr: u64,
    pub hash: u64,
    pub space_or_tab: u64,
    /// Every unit of a white-space character.
    pub white: u64,
    /// Every unit of a well-formed character but its first.
    pub trailing: u64,
    /// The first unit of a character from a script without spaces.
    pub unspaced: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub lines: u64,
    pub empty_lines: u64,
    pub nonblank_lines: u64,
    pub newlines: u64,
    pub words: u64,
    pub chars: u64,
    pub h2_lexical: u64,
    /// Characters that are not white space.
    pub ink_chars: u64,
    /// Those of `ink_chars` that are from a script without spaces.
    pub unspaced_chars: u64,
    pub has_lone_cr: bool,
}

/// Moves a mask on by one unit, carrying its last bit into the next block.
#[derive(Clone, Copy, Debug, Default)]
struct Step(u64);

impl Step {
    #[inline(always)]
    fn after(&mut self, mask: u64) -> u64 {
        mask << 1 | std::mem::replace(&mut self.0, mask >> 63)
    }
}

/// The running totals, and what the next block must know of those before it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub totals: Totals,
    lf: Step,
    ink: Step,
    cr: Step,
    leading_cr: Step,
    first_hash: Step,
    second_hash: Step,
    cr_after_hashes: Step,
    line_has_ink: bool,
}

impl Tally {
    pub(crate) fn new() -> Self {
        // The text starts as if after an LF.
        Self { lf: Step(1), ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, masks: Masks) {
        self.count(masks, u64::MAX, 0);
    }

    /// Adds the block in which the text ends: `units` of text, fewer than [`BLOCK`], then NULs.
    #[inline(always)]
    pub(crate) fn add_last(&mut self, masks: Masks, units: usize) {
        let end = 1 << units;
        self.count(masks, end - 1, end);
    }

    /// `text` marks the units that are text, and `end` the place after the last, if it is here.
    #[inline(always)]
    fn count(&mut self, masks: Masks, text: u64, end: u64) {
        let Masks { lf, cr, hash, space_or_tab, white, trailing, unspaced } = masks;
        let totals = &mut self.totals;
        let ink = text & !white;
        let line_start = self.lf.after(lf) & text;
        let line_end = lf | end;

        totals.newlines += ones(lf);
        totals.lines += ones(line_start);
        totals.words += ones(ink & !self.ink.after(ink));
        totals.chars += ones(text & !trailing);
        totals.ink_chars += ones(ink & !trailing);
        totals.unspaced_chars += ones(ink & unspaced);

        totals.empty_lines += ones(lf & (line_start | self.leading_cr.after(line_start & cr)));
        totals.has_lone_cr |= self.cr.after(cr) & !lf != 0;

        // `!line_end` is a run of ones for each line. Adding any ink to a run starts a carry,
        // which stops in the zero at the line's end.
        let (sum, carry) = (!line_end).carrying_add(ink, self.line_has_ink);
        self.line_has_ink = carry;
        totals.nonblank_lines += ones(sum & line_end);

        let after_hash = self.first_hash.after(line_start & hash);
        let after_hashes = self.second_hash.after(after_hash & hash);
        let before_crlf = self.cr_after_hashes.after(after_hashes & cr) & lf;
        totals.h2_lexical += ones((after_hashes & (space_or_tab | line_end)) | before_crlf);
    }
}

#[inline(always)]
fn ones(mask: u64) -> u64 {
    mask.count_ones().into()
}
