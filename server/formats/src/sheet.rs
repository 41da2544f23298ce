//! Reading a spreadsheet as people save it.

use std::io::Cursor;

use calamine::{Data, Reader};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use mynah_model::date::Date;

pub const MOST_SHEET_BYTES: usize = 50 << 20;
pub const MOST_SHEET_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 1000;
/// How far down the header may be.
const TITLE_ROWS: usize = 50;

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("The sheet is too large: it may have 50 MB, {MOST_SHEET_ROWS} rows and {MOST_COLUMNS} columns. Split it.")]
    TooLarge,
    #[error("The sheet cannot be read: {0}. Save it as CSV or XLSX, with no password.")]
    Unreadable(String),
    #[error(
        "No row of the sheet is a header: none has any of {wanted}. Its first row has {found}. Name a column after each variable."
    )]
    NoHeader { wanted: String, found: String },
    #[error("The columns “{0}” and “{1}” have the same name. Rename or remove one.")]
    Twice(String, String),
    #[error("The worksheets “{0}” and “{1}” both fit. Save the one that you want as a file of its own.")]
    TwoSheets(String, String),
    #[error("A quotation mark in row {0} is never closed. Close it, or remove it.")]
    OpenQuote(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    pub kind: CellKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CellKind {
    #[default]
    Text,
    Number,
    Date(Date),
    Error,
}

#[derive(Debug)]
pub struct Sheet {
    /// All of them, the title and blank ones too.
    pub rows: Vec<Vec<Cell>>,
    /// The index of the header.
    pub header: usize,
    /// `None` for a workbook.
    pub delimiter: Option<u8>,
}

/// A heading or a variable's name, as the two are compared.
pub fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

impl Sheet {
    /// The header is the row that has most of the `wanted` names. With none, it is the first of the fullest rows.
    pub fn read(bytes: &[u8], wanted: &[&str]) -> Result<Self, SheetError> {
        if bytes.len() > MOST_SHEET_BYTES {
            return Err(SheetError::TooLarge);
        }
        let is_workbook = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
        let readings = if is_workbook { worksheets(bytes)? } else { separations(&decoded(bytes)?)? };
        let names: Vec<_> = wanted.iter().map(|name| plain_name(name)).collect();
        let fit = |row: &Vec<Cell>| {
            let named = names.iter().filter(|name| row.iter().any(|cell| plain_name(&cell.text) == **name)).count();
            let filled = row.iter().filter(|cell| !cell.text.trim().is_empty()).count();
            (if names.is_empty() { filled } else { named }, row.len())
        };
        let mut ranked = Vec::new();
        for (title, mut sheet) in readings {
            let best = sheet
                .rows
                .iter()
                .take(TITLE_ROWS)
                .map(fit)
                .enumerate()
                .rev()
                .max_by_key(|(_, fit)| fit.0)
                .unwrap_or_default();
            sheet.header = best.0;
            ranked.push((best.1, title, sheet));
        }
        ranked.sort_by_key(|(fit, ..)| std::cmp::Reverse(*fit));
        if let [((most, _), first, _), ((next, _), second, _), ..] = ranked.as_slice()
            && is_workbook
            && most == next
            && *most > 0
        {
            return Err(SheetError::TwoSheets(first.clone(), second.clone()));
        }
        let ((matches, _), _, sheet) =
            ranked.into_iter().next().ok_or_else(|| SheetError::Unreadable("it is empty".into()))?;
        if matches == 0 {
            let first = sheet
                .rows
                .iter()
                .find(|row| !is_blank(row))
                .into_iter()
                .flatten()
                .take(8)
                .map(|cell| format!("“{}”", mynah_model::shorten(&cell.text, 40)));
            let found = Some(first.collect::<Vec<_>>().join(", "))
                .filter(|found| !found.is_empty())
                .unwrap_or("nothing".into());
            return Err(SheetError::NoHeader { wanted: wanted.join(", "), found });
        }
        match sheet.rows.iter().position(|row| row.last().is_some_and(|cell| cell.text.ends_with('\0'))) {
            Some(index) => Err(SheetError::OpenQuote(index + 1)),
            None => Ok(sheet),
        }
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.rows[self.header].iter().map(|cell| cell.text.trim())
    }

    pub fn column(&self, name: &str) -> Result<Option<usize>, SheetError> {
        let mut columns = self.headings().enumerate().filter(|(_, heading)| plain_name(heading) == plain_name(name));
        match (columns.next(), columns.next()) {
            (Some((_, first)), Some((_, second))) => Err(SheetError::Twice(first.into(), second.into())),
            (first, _) => Ok(first.map(|(index, _)| index)),
        }
    }

    /// The rows that hold data, each with its number. A header that is repeated further down is none.
    pub fn records(&self) -> impl Iterator<Item = (usize, &[Cell])> {
        let below = self.rows.iter().zip(1..).skip(self.header + 1);
        below
            .filter(|(row, _)| !is_blank(row) && **row != self.rows[self.header])
            .map(|(row, number)| (number, row.as_slice()))
    }
}

fn is_blank(row: &[Cell]) -> bool {
    row.iter().all(|cell| cell.text.trim().is_empty())
}

fn decoded(bytes: &[u8]) -> Result<String, SheetError> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    if text.contains('\0') { Err(SheetError::Unreadable("it is not text".into())) } else { Ok(text.into()) }
}

/// The text as each of the usual delimiters would cut it.
fn separations(text: &str) -> Result<Vec<(String, Sheet)>, SheetError> {
    // This last line is a record of its own unless a quotation runs on into it.
    let text = format!("{}\n\0", text.replace("\r\n", "\n").replace('\r', "\n").trim_end_matches('\x1a'));
    let separate = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut rows = Vec::new();
        for record in reader.records() {
            let record = record.map_err(|error| SheetError::Unreadable(error.to_string()))?;
            let start = record.position().map_or(0, |position| position.byte() as usize);
            rows.extend(text.bytes().skip(start).take_while(|byte| *byte == b'\n').map(|_| Vec::new()));
            rows.push(record.iter().map(|text| Cell { text: text.into(), kind: CellKind::Text }).collect::<Vec<_>>());
            if rows.len() > MOST_SHEET_ROWS + TITLE_ROWS || record.len() > MOST_COLUMNS {
                return Err(SheetError::TooLarge);
            }
        }
        rows.pop_if(|row| row.len() == 1 && row[0].text == "\0");
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        Ok((String::new(), Sheet { rows, header: 0, delimiter: Some(delimiter) }))
    };
    b",;\t|"
        .iter()
        .filter(|delimiter| **delimiter == b',' || text.contains(char::from(**delimiter)))
        .copied()
        .map(separate)
        .collect()
}

fn worksheets(bytes: &[u8]) -> Result<Vec<(String, Sheet)>, SheetError> {
    let unreadable = |error: calamine::Error| SheetError::Unreadable(error.to_string());
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    for name in book.sheet_names() {
        let range = book.worksheet_range(&name).map_err(unreadable)?;
        let (top, left) = range.start().map_or((0, 0), |(top, left)| (top as usize, left as usize));
        if top + range.height() > MOST_SHEET_ROWS + TITLE_ROWS || left + range.width() > MOST_COLUMNS {
            return Err(SheetError::TooLarge);
        }
        let rows =
            range.rows().map(|row| std::iter::repeat_n(Cell::default(), left).chain(row.iter().map(cell_of)).collect());
        sheets.push((
            name,
            Sheet { rows: std::iter::repeat_n(Vec::new(), top).chain(rows).collect(), header: 0, delimiter: None },
        ));
    }
    Ok(sheets)
}

fn cell_of(data: &Data) -> Cell {
    let (text, kind) = match data {
        // A spreadsheet shows 15 digits, and keeps the dust of its arithmetic beyond them.
        Data::Float(number) => (format!("{number:.14e}").parse().unwrap_or(*number).to_string(), CellKind::Number),
        Data::Int(number) => (number.to_string(), CellKind::Number),
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = Date { year: year.into(), month: month.into(), day: day.into() };
            let clock =
                format!("{hour:02}:{minute:02}") + &if second > 0 { format!(":{second:02}") } else { String::new() };
            match time.as_f64() {
                days if days < 1.0 => (clock, CellKind::Text),
                days if days.fract() == 0.0 => (date.to_string(), CellKind::Date(date)),
                _ => (format!("{date} {clock}"), CellKind::Text),
            }
        }
        Data::Error(error) => (error.to_string(), CellKind::Error),
        other => (other.to_string(), CellKind::Text),
    };
    Cell { text, kind }
}

impl Cell {
    /// The cell as the value of a variable whose default is `example`. `Err` says why it cannot be trusted.
    pub fn value_like(&self, example: &str) -> Result<String, String> {
        let text = self.text.trim();
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let is_scientific = text
            .split_once("E+")
            .is_some_and(|(start, power)| is_digits(power) && is_digits(&start.replace(['.', ','], "")));
        match self.kind {
            CellKind::Error => Err(format!("has the error {text}. Correct it")),
            CellKind::Number if is_digits(text) && text.len() > 15 => Err("has more digits than a spreadsheet keeps. Format the column as text, and enter it again".into()),
            CellKind::Number if is_digits(text) && is_digits(example) && example.starts_with('0') && text.len() < example.len() => {
                Err(format!("is the number {text}, and may have lost leading zeros, since the plan has “{example}”. Format the column as text"))
            }
            CellKind::Date(date) => date.written_like(example).ok_or_else(|| {
                format!("is a date, and the plan's “{example}” does not show whether the day comes first. Format the column as text, or give the variable a default with a day over 12")
            }),
            _ if is_scientific => Err(format!("is “{text}”, a long number that a spreadsheet has rounded. Format the column as text, and enter it again")),
            _ => Ok(text.strip_prefix('\'').filter(|rest| crate::table::could_be_formula(rest)).unwrap_or(text).into()),
        }
    }
}
