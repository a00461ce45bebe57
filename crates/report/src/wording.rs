//! How the table and the page both write a label, a percentage, a cost and the caveats.

use receipt_base::escape;

use super::{FailedAttempts, Interval, Report};

pub(super) const NO_DATA: &str = "no data";
pub(super) const NO_LABEL: &str = "(none)";

/// A label with escapes for whatever could start a line, drive a terminal or reorder text.
pub(super) fn visible(label: &str) -> String {
    if label.is_empty() {
        return "\"\"".into();
    }
    // Two labels that differ only by a character of no width would look like one.
    escape::line(label).replace('\u{200b}', r"\u{200b}").replace('\u{feff}', r"\u{feff}")
}

/// A percentage without its sign. Only none reads as 0, and only all as 100.
pub(super) fn percent(rate: f64) -> String {
    match rate * 100.0 {
        value if value == 0.0 || value == 100.0 || (9.95..=99.0).contains(&value) => {
            format!("{value:.0}")
        }
        ..0.1 => "<0.1".into(),
        value if value > 99.9 => ">99.9".into(),
        value => format!("{value:.1}"),
    }
}

pub(super) fn range(interval: Interval) -> String {
    format!("{}–{}", percent(interval.low), percent(interval.high))
}

/// The cost of failed attempts, with `+` where some of it is not known.
pub(super) fn cost(failed: &FailedAttempts) -> String {
    let Some(micro_usd) = failed.cost_micro_usd else { return "unknown".into() };
    let usd = micro_usd as f64 / 1e6;
    let places = match micro_usd {
        1..100 => 6,
        100..10_000 => 4,
        _ => 2,
    };
    let more = if failed.without_cost > 0 { "+" } else { "" };
    format!("${usd:.places$}{more}")
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    escape::counted(count as usize, noun)
}

/// What a reader must know before trusting the figures.
pub(super) fn caveats(report: &Report) -> Vec<String> {
    let all = &report.overall;
    let mut caveats = Vec::new();
    for (is_damaged, what) in [
        (true, "Damaged, so counted as no acceptance"),
        (false, "Left out, since no trusted key signed"),
    ] {
        let records = report.unreadable.iter().filter(|one| one.is_damaged == is_damaged);
        let named = escape::list(records.map(|one| format!("{} ({})", one.id, one.code)));
        caveats.extend((!named.is_empty()).then(|| format!("{what}: {named}.")));
    }
    if all.gaps.contracts > 0 {
        caveats.push(format!(
            "Gaps: no record of {} in {}.",
            counted(all.gaps.missing_attempts, "attempt"),
            counted(all.gaps.contracts, "contract")
        ));
    }
    if all.open > 0 {
        let open = counted(all.open, "contract");
        caveats.push(format!("Counted as failed: {open} that no parent has decided."));
    }
    if all.failed_attempts.without_cost > 0 {
        caveats.push(format!(
            "No cost is known for {} of {}.",
            all.failed_attempts.without_cost,
            counted(all.failed_attempts.count, "failed attempt")
        ));
    }
    caveats
}
