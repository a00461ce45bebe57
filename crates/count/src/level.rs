//! Which SIMD instructions a counter uses.

use std::sync::LazyLock;

use fearless_simd::Level;

/// Lets the benchmark time, on any machine, what processors without AVX-512 run. It changes no count.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
const NO_AVX512: &str = "RECEIPT_NO_AVX512";

static BEST: LazyLock<Level> = LazyLock::new(|| {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if std::env::var_os(NO_AVX512).is_some() {
        return best.as_avx2().map_or(best, Level::Avx2);
    }
    best
});

/// A set of SIMD instructions that this machine has. Every level gives the same counts.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(pub(crate) Level);

impl SimdLevel {
    pub(crate) fn best() -> Self {
        Self(*BEST)
    }

    /// Every level that this machine can run, the best first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if !best.is_fallback() {
            let levels = [
                best.as_avx512().map(Level::Avx512),
                best.as_avx2().map(Level::Avx2),
                best.as_sse4_2().map(Level::Sse4_2),
                best.as_sse2().map(Level::Sse2),
            ];
            return levels.into_iter().flatten().map(Self).collect();
        }
        vec![Self(best)]
    }
}
