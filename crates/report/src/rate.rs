//! A proportion with its 95% Wilson score interval, widened where outcomes come in clusters.
//!
//! There is no continuity correction. With clusters, the interval is that of a sample of `n / d`.
//! For `G` clusters with `kᵢ` of `nᵢ`, and an overall rate `p` of `n`, the design effect is
//! `d = max(1, G/(G−1) · Σ(kᵢ − p·nᵢ)² / (n·p·(1−p)))`. With few clusters `d` is itself uncertain,
//! and the interval makes no allowance for that.

use serde::Serialize;

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// `count` of `total`. With a total of 0 there is no rate and no interval.
#[derive(Debug, Serialize)]
pub struct Rate {
    pub count: u64,
    pub total: u64,
    pub rate: Option<f64>,
    pub interval: Option<Interval>,
    /// What the total was divided by for the interval; given only where clusters were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub design_effect: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// One cluster's part of a rate.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    count: u64,
    total: u64,
}

impl Share {
    pub fn add(&mut self, count: u64, total: u64) {
        self.count = self.count.saturating_add(count.min(total));
        self.total = self.total.saturating_add(total);
    }
}

impl Rate {
    pub(super) fn of(shares: impl Iterator<Item = Share>, clustered: bool) -> Self {
        let shares: Vec<Share> = shares.filter(|share| share.total > 0).collect();
        let mut sum = Share::default();
        shares.iter().for_each(|share| sum.add(share.count, share.total));
        let total = sum.total as f64;
        let rate = (sum.total > 0).then(|| sum.count as f64 / total);
        let design_effect =
            rate.filter(|_| clustered).map(|rate| design_effect(&shares, rate, total));
        let interval = rate.map(|rate| wilson(rate, total / design_effect.unwrap_or(1.0)));
        Self { count: sum.count, total: sum.total, rate, interval, design_effect }
    }
}

fn wilson(rate: f64, size: f64) -> Interval {
    let weight = Z * Z / size;
    let centre = (rate + weight / 2.0) / (1.0 + weight);
    let margin = Z * ((rate * (1.0 - rate) + weight / 4.0) / size).sqrt() / (1.0 + weight);
    // Rounding would leave these ends a hair off 0 and 1.
    Interval {
        low: if rate == 0.0 { 0.0 } else { (centre - margin).max(0.0) },
        high: if rate == 1.0 { 1.0 } else { (centre + margin).min(1.0) },
    }
}

/// The cluster-robust variance of the rate over its binomial variance. It is never below 1, so
/// asking for clusters cannot narrow an interval.
fn design_effect(shares: &[Share], rate: f64, total: f64) -> f64 {
    let clusters = shares.len() as f64;
    let spread = rate * (1.0 - rate);
    if shares.len() < 2 || spread == 0.0 {
        // Nothing shows how alike a cluster's outcomes are, so take them to be all alike.
        return shares.iter().map(|share| (share.total as f64).powi(2)).sum::<f64>() / total;
    }
    let residual = |share: &Share| share.count as f64 - rate * share.total as f64;
    let squares: f64 = shares.iter().map(|share| residual(share).powi(2)).sum();
    (clusters / (clusters - 1.0) * squares / (total * spread)).max(1.0)
}
