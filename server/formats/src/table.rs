//! Writing rows as CSV or XLSX. No text ever becomes a formula.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};

use crate::{Cell, CellKind};

const LONGEST_CELL: usize = 32_767;

pub(crate) fn could_be_formula(text: &str) -> bool {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite) && !text.starts_with('+')
        || text.starts_with('-') && text[1..].chars().all(|c| c.is_ascii_digit() || c == ',');
    text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number || text.starts_with(['\t', '\r'])
}

/// With a byte-order mark, without which Excel misreads UTF-8.
pub fn write_csv(rows: &[Vec<Cell>], delimiter: u8) -> csv::Result<Vec<u8>> {
    let mut bytes = "\u{feff}".as_bytes().to_vec();
    for row in rows {
        let mut writer =
            csv::WriterBuilder::new().delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(&mut bytes);
        let texts = row
            .iter()
            .map(|cell| if could_be_formula(&cell.text) { format!("'{}", cell.text) } else { cell.text.clone() });
        writer.write_record(texts)?;
        writer.flush()?;
    }
    Ok(bytes)
}

pub fn write_xlsx(rows: &[Vec<Cell>]) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let (sheet, day) = (book.add_worksheet(), Format::new().set_num_format("yyyy-mm-dd"));
    for (row, top) in rows.iter().zip(0..) {
        for (cell, left) in row.iter().zip(0..).filter(|(cell, _)| !cell.text.is_empty()) {
            match (cell.kind, cell.text.parse::<f64>()) {
                (CellKind::Number, Ok(number)) => sheet.write_number(top, left, number)?,
                (CellKind::Date(date), _) => sheet.write_datetime_with_format(
                    top,
                    left,
                    ExcelDateTime::from_ymd(date.year as u16, date.month as u8, date.day as u8)?,
                    &day,
                )?,
                _ => sheet.write_string(top, left, cell.text.chars().take(LONGEST_CELL).collect::<String>())?,
            };
        }
    }
    sheet.autofit();
    book.save_to_buffer()
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, kind: CellKind::Text }
    }
}
