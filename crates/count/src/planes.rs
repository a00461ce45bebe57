//! Bytes turned on their side, so that a test of 64 of them is a few operations on integers.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// 64 bytes as eight masks: mask `n` holds bit `n` of every byte, the first byte's lowest.
///
/// Callers pass constants, so each test folds down to a handful of ANDs and ORs.
#[derive(Clone, Copy)]
pub(crate) struct Planes([u64; 8]);

impl Planes {
    #[inline(always)]
    pub(crate) fn of<S: Simd>(bytes: u8x64<S>) -> Self {
        let mut planes = [0; 8];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = (bytes & (1u8 << bit)).simd_eq(1u8 << bit).to_bitmask();
        }
        Self(planes)
    }

    /// For each byte, the one `distance` further on; the last few come from `next`.
    #[inline(always)]
    pub(crate) fn ahead(mut self, distance: u32, next: Self) -> Self {
        for (plane, next) in self.0.iter_mut().zip(next.0) {
            *plane = *plane >> distance | next << (u64::BITS - distance);
        }
        self
    }

    /// The bytes that equal `byte`.
    #[inline(always)]
    pub(crate) fn is(self, byte: u8) -> u64 {
        let mut same = u64::MAX;
        for bit in (0..8).rev() {
            same &= if byte >> bit & 1 == 1 { self.0[bit] } else { !self.0[bit] };
        }
        same
    }

    /// The bytes from `first` to `last` inclusive.
    #[inline(always)]
    pub(crate) fn within(self, first: u8, last: u8) -> u64 {
        // Going up from the lowest bit, each bit that differs from the bound's overrules the rest.
        let (mut at_least, mut at_most) = (u64::MAX, u64::MAX);
        for (bit, plane) in self.0.into_iter().enumerate() {
            at_least = if first >> bit & 1 == 1 { plane & at_least } else { plane | at_least };
            at_most = if last >> bit & 1 == 1 { !plane | at_most } else { !plane & at_most };
        }
        at_least & at_most
    }
}

/// A row of [`Planes`], stored plane by plane so that a loop along it can be vectorised.
pub(crate) struct Row<const N: usize>([[u64; N]; 8]);

impl<const N: usize> Row<N> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self([[0; N]; 8])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, at: usize, planes: Planes) {
        for bit in 0..8 {
            self.0[bit][at] = planes.0[bit];
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, at: usize) -> Planes {
        let mut planes = [0; 8];
        for (plane, row) in planes.iter_mut().zip(&self.0) {
            *plane = row[at];
        }
        Planes(planes)
    }

    /// Whether the first `len` of the row are all ASCII.
    #[inline(always)]
    pub(crate) fn is_ascii(&self, len: usize) -> bool {
        self.0[7][..len].iter().fold(0, |any, top_bits| any | top_bits) == 0
    }
}
