//! Telling a row that sums up the others from a row of data.

use std::collections::HashSet;

use mynah_model::number::Number;

use super::{Cell, CellKind, Row, Sheet, plain_name};

const TOTAL_WORDS: &str = "total totals subtotal grandtotal sum summe gesamt gesamtsumme zwischensumme ergebnis totaal \
    totale totalt summa suma somme soustotal razem celkem toplam итого всего 合計 合计 总计 합계";
/// A total may be shown rounded to cents.
const TOLERANCE: f64 = 0.006;

/// What the rows of data above one have in a column.
#[derive(Clone, Copy, Default)]
struct Column {
    sum: f64,
    sum_since_total: f64,
    filled: usize,
}

fn amount_in(cell: Cell) -> Option<f64> {
    match cell.kind {
        CellKind::Number | CellKind::Time => Some(cell.number),
        CellKind::Text if cell.text.contains(char::is_alphabetic) => None,
        CellKind::Text => cell.text.trim().parse().ok().or_else(|| Some(Number::within(cell.text, None).ok()?.0)),
        _ => None,
    }
}

fn is_total_word(text: &str) -> bool {
    let plain = plain_name(text);
    TOTAL_WORDS.split(' ').any(|word| word == plain)
}

/// No sign is enough by itself: a supplier may be called Total, and 10 and 20 may be followed by 30.
fn is_total(row: Row, above: &[Column], rows_above: usize, is_last: bool) -> bool {
    let label = row.cells().next().map_or("", |(_, cell)| cell.text);
    let has_gap = (0..above.len()).any(|column| row.text(column).is_empty());
    let has_new_gap =
        rows_above > 1 && above.iter().zip(0..).any(|(it, at)| it.filled == rows_above && row.text(at).is_empty());
    let adds_up = || {
        let is_sum = |(cell, column): (Cell, &Column)| {
            let amount = amount_in(cell).filter(|amount| *amount != 0.0);
            amount.is_some_and(|amount| {
                [column.sum, column.sum_since_total].iter().any(|sum| (sum - amount).abs() <= TOLERANCE)
            })
        };
        (0..).map(|column| row.cell(column)).zip(above).any(is_sum)
    };
    let mentions_total = label.split_whitespace().take(8).any(is_total_word);
    is_total_word(label) && (has_gap || is_last) || (mentions_total || is_last && has_new_gap) && adds_up()
}

impl Sheet {
    /// The numbers of the rows that are totals. Only the first `width` columns count.
    pub fn totals(&self, width: usize) -> HashSet<usize> {
        let (mut above, mut rows_above, mut totals) = (vec![Column::default(); width], 0, HashSet::new());
        let mut records = self.records().peekable();
        while let Some(row) = records.next() {
            if is_total(row, &above, rows_above, records.peek().is_none()) {
                totals.insert(row.number);
                above.iter_mut().for_each(|column| column.sum_since_total = 0.0);
                continue;
            }
            rows_above += 1;
            for (column, cell) in row.cells().take_while(|(column, _)| *column < width) {
                let (column, amount) = (&mut above[column], amount_in(cell).unwrap_or(0.0));
                column.filled += 1;
                column.sum += amount;
                column.sum_since_total += amount;
            }
        }
        totals
    }
}
