//! The test figures of procedure `run`, version 1, from a runner's output or its JUnit report
//! (`spec/procedures/run.md`).

mod javascript;
mod junit;
mod lines;
mod node;
mod pytest;
mod rust;
mod summaries;
mod unittest;

pub use junit::{BadJunit, junit};
pub use summaries::Summaries;

/// The largest number that a record can sign.
const MAX_COUNT: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Tests that passed or failed. Skipped ones are not counted.
    pub run: u64,
    /// Errors too.
    pub failed: u64,
    pub skipped: u64,
}

impl Tally {
    fn of(passed: u64, failed: u64, skipped: u64) -> Self {
        Self { run: passed + failed, failed, skipped }
    }

    /// Adds to a total that is `None` until some runner has reported.
    fn add_to(self, total: &mut Option<Self>) {
        let total = total.get_or_insert_default();
        total.run = MAX_COUNT.min(total.run + self.run);
        total.failed = MAX_COUNT.min(total.failed + self.failed);
        total.skipped = MAX_COUNT.min(total.skipped + self.skipped);
    }
}

/// A count, small enough that the sum of one line's counts cannot overflow.
fn number(text: &str) -> Option<u64> {
    text.parse::<u32>().ok().map(u64::from)
}

/// A list such as `3 passed, 1 timed out`.
struct Counts<'a>(Vec<(u64, &'a str)>);

impl<'a> Counts<'a> {
    /// `None` unless every item is a number and then a label.
    fn parse(items: impl Iterator<Item = &'a str>) -> Option<Self> {
        let item = |item: &'a str| {
            let (count, label) = item.trim().split_once(' ')?;
            Some((number(count)?, label))
        };
        items.map(item).collect::<Option<_>>().map(Self)
    }

    fn has(&self, labels: &[&str]) -> bool {
        self.0.iter().any(|(_, label)| labels.contains(label))
    }

    fn sum(&self, labels: &[&str]) -> u64 {
        self.0.iter().filter(|(_, label)| labels.contains(label)).map(|(count, _)| count).sum()
    }
}
