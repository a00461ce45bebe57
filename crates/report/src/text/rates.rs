//! The rates as an aligned table.

use super::{Column, align, widest};
use crate::wording::{NO_DATA, NO_LABEL, caveats, cost, percent, range, visible};
use crate::{Rate, Report, Summary};

impl Report {
    /// A row for each of the first `most` groups and one for all, then how to read them.
    pub(crate) fn rates(&self, most: usize) -> Vec<String> {
        let groups = self.groups.iter().take(most).map(|group| &group.summary);
        let summaries: Vec<&Summary> = groups.chain([&self.overall]).collect();
        let rates = |title, pick: fn(&Summary) -> &Rate| {
            rate_column(title, &summaries.iter().map(|summary| pick(summary)).collect::<Vec<_>>())
        };
        let figures = |title: &str, show: fn(&Summary) -> String| -> Column {
            [title.to_owned()].into_iter().chain(summaries.iter().map(|s| show(s))).collect()
        };

        let mut columns = self.label_columns(most);
        columns.extend([
            rates("first attempt", |summary| &summary.first_attempt_acceptance),
            rates("final", |summary| &summary.final_acceptance),
            rates("claim coverage", |summary| &summary.claim_coverage),
            rates("discrepancies", |summary| &summary.discrepancy_rate),
            figures("failed", |summary| summary.failed_attempts.count.to_string()),
            figures("their cost", |summary| cost(&summary.failed_attempts)),
        ]);
        if self.overall.gaps.contracts > 0 {
            columns.push(figures("gaps", |summary| summary.gaps.missing_attempts.to_string()));
        }

        let mut lines = align(&columns);
        lines.extend(super::more(self.groups.len(), most, "group"));
        let widened = self.cluster.as_deref().map(visible);
        let widened = widened.map(|by| format!(", widened for clusters by {by}"));
        lines.push(String::new());
        lines.push(format!("In brackets: 95% Wilson intervals{}.", widened.unwrap_or_default()));
        lines.extend(caveats(self));
        lines
    }

    fn label_columns(&self, most: usize) -> Vec<Column> {
        let mut columns: Vec<Column> = self.by.iter().map(|name| vec![visible(name)]).collect();
        for (values, _) in self.rows().take(most) {
            for (column, value) in columns.iter_mut().zip(values) {
                column.push(value.map_or(NO_LABEL.into(), visible));
            }
        }
        for (index, column) in columns.iter_mut().enumerate() {
            column.push(if index == 0 { "(all)" } else { "" }.into());
        }
        columns
    }
}

/// Cells such as `90% [70–97] 18/20`, with each of the three parts aligned.
fn rate_column(title: &str, rates: &[&Rate]) -> Column {
    let parts = rates.iter().map(|rate| match rate.rate.zip(rate.interval) {
        Some((value, interval)) => (percent(value) + "%", format!("[{}]", range(interval))),
        None => Default::default(),
    });
    let (values, ranges): (Column, Column) = parts.unzip();
    let (value_width, range_width) = (widest(&values), widest(&ranges));
    let cells = rates.iter().zip(values).zip(ranges).map(|((rate, value), range)| match rate {
        Rate { total: 0, .. } => NO_DATA.into(),
        Rate { count, total, .. } => {
            format!("{value:>value_width$} {range:range_width$} {count}/{total}")
        }
    });
    [title.to_owned()].into_iter().chain(cells).collect()
}
