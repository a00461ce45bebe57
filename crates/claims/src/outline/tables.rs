//! Tables of text, whether drawn with bars or lined up with spaces. Markdown's parser knows only the
//! ones with a rule under the heads, outside a fence.

use super::{Form, Outliner, Voice};

const BARS: [char; 2] = ['|', '│'];
const WIDEST: usize = 64;

impl<'a> Outliner<'a> {
    /// Takes `text` as a row, if it is one.
    pub(super) fn row(&mut self, text: &'a str, rank: usize) -> bool {
        let is_barred = text.starts_with(BARS) || text.contains(" | ");
        let cells: Vec<&str> = if is_barred {
            let inner = text.strip_prefix(BARS).unwrap_or(text).trim_end_matches(BARS);
            inner.splitn(WIDEST, BARS).map(str::trim).collect()
        } else if !text.contains(' ') {
            text.splitn(WIDEST, [',', '\t']).collect()
        } else {
            let parts = text.split('\t').flat_map(|part| part.split("  ")).map(str::trim);
            parts.filter(|cell| !cell.is_empty()).take(WIDEST).collect()
        };
        let is_a_head = |cell: &&str| {
            cell.len() < 24 && cell.chars().all(|c| c.is_alphabetic() || " -_#".contains(c))
        };
        let is_a_row = text.starts_with(BARS)
            || cells.len() > 1 && cells.len() == self.heads.len()
            || cells.len() > 1 && cells.iter().all(is_a_head);
        if is_a_row {
            self.cells(cells, text, rank);
        } else {
            self.heads.clear();
        }
        is_a_row
    }

    pub(super) fn cells(&mut self, cells: Vec<&'a str>, row: &'a str, rank: usize) {
        // A table of two columns may be all labels and values, with no heads.
        let has_value = |cell: &&str| cell.starts_with(|c: char| c.is_ascii_digit());
        let is_ticked = |cell: &str| cell.starts_with(['✅', '✓', '✔']);
        let is_a_result = matches!(cells[..], [label, value] if is_ticked(value) && label.starts_with(char::is_alphabetic));
        if self.heads.is_empty() && !cells.iter().any(has_value) && !is_a_result {
            let voice = std::mem::replace(&mut self.voice, Voice::Silent);
            self.push(rank, row, "", Form::Record);
            (self.voice, self.heads) = (voice, cells);
            return;
        }
        for (column, cell) in cells.into_iter().enumerate() {
            let head = self.heads.get(column).copied().unwrap_or_default();
            match column {
                0 => self.push(rank + 1, cell, head, Form::Record),
                _ if cell.is_empty() => {}
                _ => self.push(rank + 2, cell, head, Form::Field),
            }
        }
    }
}
