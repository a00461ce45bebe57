//! The summary of `node --test` (spec X15).
//!
//! Node reports a file in which no test ran as one passing test, named by the file's path. A suite that
//! throws before or after its tests is in none of its figures.

use super::{Tally, number};

const EXTENSIONS: [&str; 8] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];

#[derive(Default)]
pub(super) struct Reader {
    /// The name of the top-level entry whose subtests the spec reporter last began.
    group: String,
    /// The line before was the TAP plan that ends an entry's subtests.
    after_subtests: bool,
    idle_files: u64,
    /// A top-level entry has failed.
    has_failed_entry: bool,
    /// Some summary has counted a failure.
    has_failure: bool,
    /// The summary so far, from its `tests` line on.
    summary: Option<Tally>,
}

impl Reader {
    pub fn read(&mut self, line: &str) -> Option<Tally> {
        let after_subtests =
            std::mem::replace(&mut self.after_subtests, line.starts_with("    1.."));
        if let Some(name) = line.strip_prefix("▶ ") {
            name.clone_into(&mut self.group);
        } else if let Some(entry) = line.strip_prefix("✔ ") {
            let (name, _time) = entry.strip_suffix("ms)")?.rsplit_once(" (")?;
            self.idle_files += u64::from(name != self.group && names_a_script(name));
        } else if let Some(entry) = line.strip_prefix("ok ") {
            let (_number, name) = entry.split_once(" - ")?;
            self.idle_files += u64::from(!after_subtests && names_a_script(name));
        } else if line.starts_with("not ok ") {
            self.has_failed_entry |= !line.contains(" # TODO");
        } else if line.starts_with("✖ ") {
            self.has_failed_entry |= line.ends_with("ms)");
        } else if let Some(figure) = line.strip_prefix("# ").or_else(|| line.strip_prefix("ℹ ")) {
            return self.read_figure(figure);
        }
        None
    }

    fn read_figure(&mut self, figure: &str) -> Option<Tally> {
        let (label, count) = figure.split_once(' ')?;
        if label == "duration_ms" {
            let mut summary = self.summary.take();
            self.has_failure |= summary?.failed > 0;
            if self.has_failed_entry && !std::mem::replace(&mut self.has_failure, true) {
                Tally::of(0, 1, 0).add_to(&mut summary);
            }
            return summary;
        }
        let count = number(count)?;
        let part = match label {
            "tests" => {
                self.summary = Some(Tally::default());
                return None;
            }
            _ if self.summary.is_none() => return None,
            "pass" => Tally::of(count.saturating_sub(std::mem::take(&mut self.idle_files)), 0, 0),
            "fail" | "cancelled" => Tally::of(0, count, 0),
            "skipped" | "todo" => Tally::of(0, 0, count),
            _ => return None,
        };
        part.add_to(&mut self.summary);
        None
    }
}

pub(super) fn names_a_script(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    let is_absolute = stem.starts_with('/') || stem.get(1..3) == Some(":\\");
    let bare = if is_absolute { stem.rsplit(['/', '\\']).next().unwrap_or(stem) } else { stem };
    EXTENSIONS.contains(&extension)
        && (!bare.contains(' ') || [".test", "-test", "_test"].iter().any(|it| stem.ends_with(it)))
}
