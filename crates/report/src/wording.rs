//! What the text and the page both say, and how they write a label, a percentage and a cost.

use receipt_base::escape;

use super::{FailedAttempts, Interval, Report, Standing, State};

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

/// Such as `12 tasks since 2026-03-01 00:00 CET: 1 undecided, 3 rejected, 8 accepted`.
pub(super) fn headline(report: &Report) -> String {
    let counts = State::ALL.into_iter().filter_map(|state| {
        let count = report.tasks.iter().filter(|task| task.decision == state).count();
        (count > 0).then(|| format!("{count} {}", state.name()))
    });
    let tasks = escape::counted(report.tasks.len(), "task");
    format!("{tasks}{}: {}", report.scope.words(), Vec::from_iter(counts).join(", "))
}

/// What else to know of a task, after its title.
pub(super) fn remarks(task: &Standing) -> impl Iterator<Item = String> {
    let attempts = (task.attempts > 1).then(|| escape::counted(task.attempts, "attempt"));
    let folder = task.folder.as_deref().map(|folder| format!("in {}", visible(folder)));
    folder
        .into_iter()
        .chain(attempts)
        .chain(task.replaced_by.map(|_| "reviewed again since".into()))
}

/// What can be done about these tasks: each command, and what it does.
pub(super) fn next_steps(tasks: &[Standing]) -> impl Iterator<Item = (&'static str, &'static str)> {
    type Step = (fn(&Standing) -> bool, &'static str, &'static str);
    const STEPS: [Step; 5] = [
        (|task| task.acceptance.is_some(), "receipt show a-…", "has all that was found"),
        (
            |task| !task.review && task.decision != State::Damaged && task.folder.is_none(),
            "receipt accept c-…",
            "judges a contract's work as it is now",
        ),
        (
            |task| !task.review && task.decision != State::Damaged && task.folder.is_some(),
            "receipt --root FOLDER accept c-…",
            "judges a contract's work in the folder that it names",
        ),
        (|task| task.review, "receipt review", "judges a reviewed folder as it is now"),
        (
            |task| task.decision != State::Damaged,
            "--judged pass|fail",
            "adds your own word; fail closes the task",
        ),
    ];
    let apply = STEPS.into_iter().filter(|(applies, ..)| tasks.iter().any(applies));
    apply.map(|(_, command, effect)| (command, effect))
}
