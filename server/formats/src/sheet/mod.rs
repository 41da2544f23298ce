//! Reading a spreadsheet as a person sees it in their program.
//!
//! Each kind of file has a reader that streams its filled cells into a `Grid`. The top of each visible worksheet is read
//! first, to find the one with the header, and only that one is read whole.

mod cell;
mod delimited;
mod grid;
mod number_format;
mod ods;
mod other;
mod totals;
mod write;
mod xls;
mod xlsx;
mod xml;

use std::{cmp::Reverse, collections::HashSet};

pub use self::{
    cell::{Cell, CellKind},
    delimited::to_utf8,
    grid::Row,
    write::{Line, write_csv, write_xlsx},
};
use self::{
    delimited::Delimited,
    grid::{Grid, GridBuilder},
    ods::Ods,
    other::Other,
    xls::Xls,
    xlsx::Xlsx,
};

pub const MOST_BYTES: usize = 50 << 20;
/// Below the header.
const MOST_ROWS: usize = 100_000;
const MOST_COLUMNS: usize = 1000;
const MOST_CELLS: usize = 3_000_000;
/// How far down the header may be.
const TITLE_ROWS: usize = 50;

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("The sheet is too large: it may have {0}. Split it.")]
    TooLarge(Limit),
    #[error("The sheet cannot be read: {0}. Save it as CSV or XLSX, with no password.")]
    Unreadable(String),
    #[error(
        "The file is a web page, whatever its name says. Open it in a spreadsheet program, and save it as CSV or XLSX."
    )]
    WebPage,
    #[error("“{0}” is no encoding. Give one such as utf-8, windows-1252 or shift_jis.")]
    UnknownEncoding(String),
    #[error("The file is not in the encoding {0}. Choose another, or save it as CSV in UTF-8.")]
    OtherEncoding(&'static str),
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

#[derive(Debug, thiserror::Error)]
pub enum Limit {
    #[error("50 MB, as a file and as text")]
    Bytes,
    #[error("100,000 rows below its header")]
    Rows,
    #[error("1,000 columns")]
    Columns,
    #[error("3,000,000 filled cells")]
    Cells,
    #[error("1,000,000 cells in the columns that fill variables")]
    Values,
}

type Result<T> = std::result::Result<T, SheetError>;

fn unreadable(cause: impl ToString) -> SheetError {
    SheetError::Unreadable(cause.to_string())
}

/// A file's worksheets. Those of a text are the ways in which it can be cut into cells.
trait Workbook {
    /// The first rows of each one that is visible.
    fn tops(&mut self) -> Result<Vec<Top>>;
    fn read(&mut self, index: usize, grid: &mut GridBuilder) -> Result<()>;
}

struct Top {
    index: usize,
    name: String,
    grid: Grid,
}

impl Top {
    /// For a file whose worksheets can be read apart. `visible` are their indexes and names.
    fn of_each(book: &mut impl Workbook, visible: Vec<(usize, String)>) -> Result<Vec<Self>> {
        let top = |(index, name)| {
            let mut grid = GridBuilder::for_top();
            book.read(index, &mut grid)?;
            Ok(Self { index, name, grid: grid.finish()? })
        };
        visible.into_iter().map(top).collect()
    }
}

#[derive(Debug)]
pub struct Sheet {
    grid: Grid,
    /// The header's number. Rows count from 1.
    pub header: usize,
    /// `None` for a workbook.
    pub delimiter: Option<u8>,
    /// The encoding of a text that does not say which it has, and is not UTF-8.
    pub guessed_encoding: Option<&'static str>,
    /// It is a kind of workbook whose number formats and hidden rows cannot be read.
    pub lacks_layout: bool,
}

/// A heading or a variable's name, as the two are compared.
pub fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// How many of `names` the best of a grid's rows has, then its width, and its number.
fn header_of(grid: &Grid, names: &[String]) -> ((usize, usize), usize) {
    let fit = |row: Row| {
        let headings: HashSet<_> = row.cells().map(|(_, cell)| plain_name(cell.text)).collect();
        let named = names.iter().filter(|name| headings.contains(*name)).count();
        ((if names.is_empty() { row.cells().count() } else { named }, row.width()), row.number)
    };
    grid.rows().map(fit).min_by_key(|((named, _), _)| Reverse(*named)).unwrap_or_default()
}

fn no_header(grid: &Grid, wanted: &[&str]) -> SheetError {
    let quoted = |(_, cell): (usize, Cell)| format!("“{}”", mynah_model::shorten(cell.text, 40));
    let found = grid.rows().next().map(|row| row.cells().take(8).map(quoted).collect::<Vec<_>>().join(", "));
    SheetError::NoHeader { wanted: wanted.join(", "), found: found.unwrap_or("nothing".into()) }
}

fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

fn is_workbook(bytes: &[u8]) -> bool {
    is_zip(bytes) || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// `None` for a kind that only `Other` reads.
fn open_workbook(bytes: &[u8]) -> Result<Option<Box<dyn Workbook + '_>>> {
    if !is_zip(bytes) {
        return Ok(Xls::open(bytes)?.map(|book| Box::new(book) as _));
    }
    let package = xml::Package::open(bytes)?;
    Ok(match () {
        () if package.has(ods::CONTENT) => Some(Box::new(Ods::new(package))),
        () if package.has(other::BINARY_WORKBOOK) => None,
        () => Some(Box::new(Xlsx::open(bytes, package)?)),
    })
}

impl Sheet {
    /// The header is the row that has most of the `wanted` names. With none, it is the first of the fullest rows.
    pub fn read(bytes: &[u8], wanted: &[&str]) -> Result<Self> {
        if bytes.len() > MOST_BYTES {
            return Err(SheetError::TooLarge(Limit::Bytes));
        } else if !is_workbook(bytes) {
            let mut text = Delimited::open(bytes)?;
            let (sheet, index) = Self::best_of(&mut text, wanted)?;
            return Ok(Self { delimiter: Some(delimited::DELIMITERS[index]), guessed_encoding: text.guess, ..sheet });
        }
        match open_workbook(bytes)? {
            Some(mut book) => Ok(Self::best_of(book.as_mut(), wanted)?.0),
            None => Ok(Self { lacks_layout: true, ..Self::best_of(&mut Other::open(bytes)?, wanted)?.0 }),
        }
    }

    /// With the index of the worksheet that it is.
    fn best_of(book: &mut dyn Workbook, wanted: &[&str]) -> Result<(Self, usize)> {
        let names: Vec<_> = wanted.iter().map(|name| plain_name(name)).collect();
        let mut ranked: Vec<_> = book.tops()?.into_iter().map(|top| (header_of(&top.grid, &names), top)).collect();
        ranked.sort_by_key(|((fit, _), _)| Reverse(*fit));
        let (((named, _), header), top) = ranked.first().ok_or_else(|| unreadable("it has no visible worksheet"))?;
        let rival = ranked.get(1).filter(|(((next, _), _), other)| next == named && !other.name.is_empty());
        if *named == 0 {
            return Err(no_header(&top.grid, wanted));
        } else if let Some((_, other)) = rival {
            return Err(SheetError::TwoSheets(top.name.clone(), other.name.clone()));
        }
        let mut grid = GridBuilder::default();
        book.read(top.index, &mut grid)?;
        let (grid, header) = (grid.finish()?, *header);
        if grid.rows().filter(|row| row.number > header).count() > MOST_ROWS {
            return Err(SheetError::TooLarge(Limit::Rows));
        }
        Ok((Self { grid, header, delimiter: None, guessed_encoding: None, lacks_layout: false }, top.index))
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        let row = self.grid.row(self.header);
        (0..row.width()).map(move |column| row.text(column))
    }

    pub fn column(&self, name: &str) -> Result<Option<usize>> {
        let mut columns = self.headings().enumerate().filter(|(_, heading)| plain_name(heading) == plain_name(name));
        match (columns.next(), columns.next()) {
            (Some((_, first)), Some((_, second))) => Err(SheetError::Twice(first.into(), second.into())),
            (first, _) => Ok(first.map(|(index, _)| index)),
        }
    }

    /// Every row that has a filled cell, the title and the hidden ones too.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.grid.rows()
    }

    /// A header that is repeated further down is no data, and nor is a row that the header's merged cells reach into.
    fn data(&self) -> impl Iterator<Item = Row<'_>> {
        let (header, end) = (self.grid.row(self.header), self.grid.merged_down_to(self.header));
        self.rows().filter(move |row| row.number > end && !row.cells().eq(header.cells()))
    }

    /// The rows that hold data, and that a person sees.
    pub fn records(&self) -> impl Iterator<Item = Row<'_>> {
        self.data().filter(|row| !row.is_hidden())
    }

    pub fn hidden_records(&self) -> usize {
        self.data().filter(Row::is_hidden).count()
    }
}
