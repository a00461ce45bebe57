//! Turns bit masks into counts. Nothing here depends on the encoding.

/// Code units in a block: one for each bit of a mask.
pub(crate) const BLOCK: usize = 64;
/// The most blocks counted in one go.
pub(crate) const BATCH: usize = 64;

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
    /// Not zero if some CR has no LF after it.
    pub after_lone_cr: u64,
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

    /// Adds `blocks` blocks, at most [`BATCH`], whose masks `classify` gives in order.
    ///
    /// If `units` is less than a block, the text ends that far into the only block, and NULs follow.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        blocks: usize,
        units: usize,
        mut classify: impl FnMut(usize) -> Masks,
    ) {
        let end = 1u64.unbounded_shl(units as u32);
        let text = end.wrapping_sub(1);
        let (mut inks, mut line_ends) = ([0; BATCH], [0; BATCH]);
        // A local copy can stay in registers.
        let mut tally = *self;
        for block in 0..blocks.min(BATCH) {
            let masks = classify(block);
            (inks[block], line_ends[block]) = (text & !masks.white, masks.lf | end);
            tally.count(masks, text, inks[block], line_ends[block]);
        }
        // This has a loop of its own because a carry through many blocks cannot be vectorised.
        for (&ink, &line_end) in inks.iter().zip(&line_ends).take(blocks) {
            // `!line_end` is a run of ones for each line. Adding any ink to a run starts a carry,
            // which stops in the zero at the line's end.
            let (sum, carry) = (!line_end).carrying_add(ink, tally.line_has_ink);
            tally.line_has_ink = carry;
            tally.totals.nonblank_lines += ones(sum & line_end);
        }
        *self = tally;
    }

    /// `text` marks the units that are text, and `ink` those that are not white space.
    #[inline(always)]
    fn count(&mut self, masks: Masks, text: u64, ink: u64, line_end: u64) {
        let Masks { lf, cr, hash, space_or_tab, trailing, unspaced, .. } = masks;
        let totals = &mut self.totals;
        let line_start = self.lf.after(lf) & text;

        totals.newlines += ones(lf);
        totals.lines += ones(line_start);
        totals.words += ones(ink & !self.ink.after(ink));
        totals.chars += ones(text & !trailing);
        totals.ink_chars += ones(ink & !trailing);
        totals.unspaced_chars += ones(ink & unspaced);

        totals.empty_lines += ones(lf & (line_start | self.leading_cr.after(line_start & cr)));
        totals.after_lone_cr |= self.cr.after(cr) & !lf;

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
