//! The report as an aligned table for a terminal.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::wording::{NO_DATA, NO_LABEL, caveats, cost, percent, range, visible};
use super::{Rate, Report, Summary};

/// A longer label pushes its own row out, rather than every row.
const MAX_COLUMN_WIDTH: usize = 48;

type Column = Vec<String>;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let summaries: Vec<&Summary> =
            self.groups.iter().map(|group| &group.summary).chain([&self.overall]).collect();
        let rates = |title, pick: fn(&Summary) -> &Rate| {
            rate_column(title, &summaries.iter().map(|summary| pick(summary)).collect::<Vec<_>>())
        };
        let figures = |title: &str, show: fn(&Summary) -> String| -> Column {
            [title.to_owned()].into_iter().chain(summaries.iter().map(|s| show(s))).collect()
        };

        let mut columns = self.label_columns();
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

        let mut lines = vec![String::new(); summaries.len() + 1];
        for column in &columns {
            let width = widest(column).min(MAX_COLUMN_WIDTH);
            for (line, cell) in lines.iter_mut().zip(column) {
                line.push_str(cell);
                line.push_str(&" ".repeat(width.saturating_sub(cell.width()) + 2));
            }
        }
        lines.iter().try_for_each(|line| writeln!(f, "{}", line.trim_end()))?;

        write!(f, "\nIn brackets: 95% Wilson intervals")?;
        if let Some(cluster) = &self.cluster {
            write!(f, ", widened for clusters by {}", visible(cluster))?;
        }
        writeln!(f, ".")?;
        caveats(self).iter().try_for_each(|caveat| writeln!(f, "{caveat}"))
    }
}

impl Report {
    fn label_columns(&self) -> Vec<Column> {
        let mut columns: Vec<Column> = self.by.iter().map(|name| vec![visible(name)]).collect();
        for (values, _) in self.rows() {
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

fn widest(cells: &[String]) -> usize {
    cells.iter().map(|cell| cell.width()).max().unwrap_or(0)
}
