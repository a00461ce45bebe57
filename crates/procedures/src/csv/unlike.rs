//! Rows that are counted but may be no data: a row of units, a second header, a row of totals.
//! Only a reader can tell, so each is named and no figure changes.

/// How much of the end of a file is looked at.
pub(super) const TAIL_BYTES: usize = 8 * 1024;

const ROWS_COMPARED: usize = 50;

const TOTALS: [&str; 19] = [
    "total",
    "totals",
    "subtotal",
    "sub-total",
    "sum",
    "sums",
    "average",
    "mean",
    "overall",
    "gesamt",
    "summe",
    "totale",
    "totaal",
    "totaux",
    "suma",
    "итого",
    "всего",
    "合計",
    "合计",
];

const MISSING: [&str; 9] = ["", "-", "?", "na", "n/a", "nan", "null", "none", "unknown"];

pub(super) struct Row {
    pub line: u64,
    cells: Vec<String>,
}

/// The lines of `text` that are not blank, of which the first is number `first`.
pub(super) fn rows(text: &[u8], first: u64, delimiter: u8) -> Vec<Row> {
    let row = |(line, number): (&str, u64)| {
        let mut is_quoted = false;
        let cells = line.split(|c| {
            is_quoted ^= c == '"';
            c == char::from(delimiter) && !is_quoted
        });
        let cells = cells.map(|cell| cell.trim().trim_matches('"').trim().to_lowercase());
        Row { line: number, cells: cells.collect() }
    };
    let text = receipt_base::input::text(text);
    let rows = text.lines().zip(first..).map(row);
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).collect()
}

/// `table` starts with the header. It may lack the middle of a long file.
pub(super) fn notes(table: &[Row], is_whole: bool) -> Vec<String> {
    let [header, rows @ ..] = table else { return Vec::new() };
    let counted = |row: &Row, what: &str| {
        format!("line {} is counted in rows; if it is {what}, the counts are off", row.line)
    };
    let mut notes = Vec::new();
    if let [first, below @ ..] = rows
        && is_heading(header, first, &below[..below.len().min(ROWS_COMPARED)])
    {
        notes.push(counted(first, "a row of units or a second header"));
    }
    let sums = rows.split_last().filter(|(last, above)| is_whole && sums_up(last, above));
    let labelled = rows.iter().filter(|row| rows.len() > 1 && is_labelled_total(row));
    let mut totals: Vec<&Row> = labelled.chain(sums.map(|(last, _)| last)).collect();
    totals.dedup_by_key(|row| row.line);
    notes.extend(totals.iter().rev().take(3).rev().map(|row| counted(row, "a row of totals")));
    notes
}

fn is_heading(header: &Row, first: &Row, below: &[Row]) -> bool {
    let is_word = |cell: &String| number(cell).is_none() && !MISSING.contains(&cell.as_str());
    let is_bracketed = |cell: &String| cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
    let heads_numbers = |(column, cell): (usize, &String)| {
        let cells = below.iter().filter(|row| !is_labelled_total(row));
        let cells = cells.filter_map(|row| row.cells.get(column));
        is_word(cell)
            && !cells.clone().any(is_word)
            && cells.clone().any(|cell| number(cell).is_some())
    };
    let has_no_number = first.cells.iter().all(|cell| number(cell).is_none());
    has_no_number
        && !below.is_empty()
        && (first.cells == header.cells
            || first.cells.iter().all(|cell| cell.is_empty() || is_bracketed(cell))
            || first.cells.iter().enumerate().any(heads_numbers))
}

fn is_labelled_total(row: &Row) -> bool {
    let Some(label) = row.cells.iter().find(|cell| !cell.is_empty()) else { return false };
    let words: Vec<&str> = label.split([' ', ':', '*']).filter(|word| !word.is_empty()).collect();
    words.len() <= 3
        && [words.first(), words.last()].into_iter().flatten().any(|word| TOTALS.contains(word))
        && row.cells.iter().any(|cell| number(cell).is_some() || cell.starts_with('='))
}

/// Whether `last` has no label, and a cell that is the sum of its column.
fn sums_up(last: &Row, above: &[Row]) -> bool {
    let is_sum = |(column, cell): (usize, &String)| {
        let parts = above.iter().filter_map(|row| number(row.cells.get(column)?));
        let parts: Vec<f64> = parts.filter(|part| *part != 0.0).collect();
        let sum: f64 = parts.iter().sum();
        parts.len() > 1 && number(cell).is_some_and(|total| (total - sum).abs() < 0.006)
    };
    last.cells.first().is_some_and(String::is_empty) && last.cells.iter().enumerate().any(is_sum)
}

/// A number, in a currency or as a percentage too. The last `.` or `,` is the decimal one, unless
/// three digits follow it.
fn number(cell: &str) -> Option<f64> {
    let bare = cell.trim_matches(|c: char| "#$€£¥% \u{a0}".contains(c));
    let (whole, fraction) = match bare.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if fraction.len() != 3 => (whole, fraction),
        _ => (bare, "0"),
    };
    let digits = whole.replace(['.', ',', '\'', ' ', '\u{a0}'], "");
    let value = format!("{digits}.{fraction}").parse().or_else(|_| bare.parse());
    value.ok().filter(|_| bare.contains(|c: char| c.is_ascii_digit()))
}
