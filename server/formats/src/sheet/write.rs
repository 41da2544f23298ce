//! Writing rows as CSV or XLSX. No text ever becomes a formula.

use std::{borrow::Cow, collections::HashMap};

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::{Cell, CellKind, Row};

const LONGEST_CELL: usize = 32_767;
/// Up to here the columns are made as wide as their texts, which needs all cells in memory.
const FITTED_ROWS: usize = 2000;

/// A row to write: one of a sheet, cut to `width` cells, and then further texts.
pub struct Line<'s> {
    /// From 1, and rising.
    pub number: usize,
    pub row: Option<Row<'s>>,
    pub width: usize,
    pub added: Vec<String>,
}

impl Line<'_> {
    pub fn of_texts(number: usize, texts: Vec<String>) -> Self {
        Self { number, row: None, width: 0, added: texts }
    }

    fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let own = (0..self.width).map(|column| self.row.map(|row| row.cell(column)).unwrap_or_default());
        own.chain(self.added.iter().map(|text| text.as_str().into()))
    }
}

pub fn could_be_formula(text: &str) -> bool {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite) && !text.starts_with('+')
        || text.starts_with('-') && text[1..].chars().all(|c| c.is_ascii_digit() || c == ',');
    text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number || text.starts_with(['\t', '\r'])
}

/// With a byte-order mark, without which Excel misreads UTF-8.
pub fn write_csv<'s>(lines: impl Iterator<Item = Line<'s>>, delimiter: u8) -> csv::Result<Vec<u8>> {
    let (mut bytes, mut written) = ("\u{feff}".as_bytes().to_vec(), 0);
    for line in lines {
        bytes.extend(b"\r\n".repeat(line.number - written - 1));
        written = line.number;
        let mut writer =
            csv::WriterBuilder::new().delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(&mut bytes);
        writer.write_record(line.cells().map(|cell| match could_be_formula(cell.text) {
            true => Cow::from(format!("'{}", cell.text).into_bytes()),
            false => cell.text.as_bytes().into(),
        }))?;
        writer.flush()?;
    }
    Ok(bytes)
}

/// Numbers keep their formats and hidden rows stay hidden, so that the copy is read as the sheet was.
pub fn write_xlsx<'s>(lines: impl Iterator<Item = Line<'s>>, count: usize) -> Result<Vec<u8>, XlsxError> {
    let (mut book, mut formats) = (Workbook::new(), HashMap::new());
    let sheet = if count > FITTED_ROWS { book.add_worksheet_with_constant_memory()? } else { book.add_worksheet() };
    for line in lines {
        let top = line.number as u32 - 1;
        if line.row.is_some_and(|row| row.is_hidden()) {
            sheet.set_row_hidden(top)?;
        }
        for (cell, left) in line.cells().zip(0..).filter(|(cell, _)| !cell.text.is_empty()) {
            if matches!(cell.kind, CellKind::Text | CellKind::Error | CellKind::Uncalculated) {
                sheet.write_string(top, left, cell.text.chars().take(LONGEST_CELL).collect::<String>())?;
            } else {
                let format =
                    formats.entry(cell.format.to_owned()).or_insert_with(|| Format::new().set_num_format(cell.format));
                sheet.write_number_with_format(top, left, cell.number, format)?;
            }
        }
    }
    sheet.autofit();
    book.save_to_buffer()
}
