//! XLS, as Excel has written it since 1997. The names of records are those of Microsoft's [MS-XLS].
//!
//! calamine holds such a file as a dense table, and tells neither its formats nor its hidden rows, so the few records that
//! make up cells are read here.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
};

use super::{
    Cell, CellKind, Result, SheetError, Top, Workbook,
    grid::{Area, GridBuilder},
    number_format::NumberFormat,
    unreadable,
};

const BIFF8: usize = 0x0600;
const BOF: u16 = 0x0809;
const BOOL_ERR: u16 = 0x0205;
const BOUND_SHEET: u16 = 0x0085;
const CONTINUE: u16 = 0x003c;
const DATE_1904: u16 = 0x0022;
const EOF: u16 = 0x000a;
const FILE_PASS: u16 = 0x002f;
const FORMAT: u16 = 0x041e;
const FORMULA: u16 = 0x0006;
const LABEL: u16 = 0x0204;
const LABEL_SST: u16 = 0x00fd;
const MERGE_CELLS: u16 = 0x00e5;
const MUL_RK: u16 = 0x00bd;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027e;
const ROW: u16 = 0x0208;
const SST: u16 = 0x00fc;
const STRING: u16 = 0x0207;
const XF: u16 = 0x00e0;

/// The flags of a string.
const IS_WIDE: usize = 0x01;
const HAS_PHONETICS: usize = 0x04;
const HAS_RUNS: usize = 0x08;
const IS_ROW_HIDDEN: usize = 0x20;

pub struct Xls {
    stream: Vec<u8>,
    /// Where each visible worksheet begins, with its name.
    sheets: Vec<(usize, String)>,
    strings: Vec<Box<str>>,
    /// By a cell's style.
    formats: Vec<NumberFormat>,
}

fn damaged() -> SheetError {
    unreadable("it is damaged")
}

/// Reads through records. A long one goes on in `CONTINUE` records.
struct Records<'b> {
    body: &'b [u8],
    after: &'b [u8],
}

impl<'b> Records<'b> {
    fn of(stream: &'b [u8]) -> Self {
        Self { body: &[], after: stream }
    }

    /// Moves to the next record, and gives its type.
    fn advance(&mut self) -> Result<u16> {
        let ([a, b, c, d], rest) = self.after.split_first_chunk().ok_or_else(damaged)?;
        (self.body, self.after) = rest.split_at_checked(u16::from_le_bytes([*c, *d]).into()).ok_or_else(damaged)?;
        Ok(u16::from_le_bytes([*a, *b]))
    }

    fn goes_on(&self) -> bool {
        !self.body.is_empty() || self.after.starts_with(&CONTINUE.to_le_bytes())
    }

    fn byte(&mut self) -> Result<u8> {
        while self.body.is_empty() && self.goes_on() {
            self.advance()?;
        }
        self.body.split_off_first().copied().ok_or_else(damaged)
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            *byte = self.byte()?;
        }
        Ok(bytes)
    }

    /// An unsigned number of `N` bytes.
    fn number<const N: usize>(&mut self) -> Result<usize> {
        Ok(self.bytes::<N>()?.iter().rev().fold(0, |sum, byte| sum << 8 | usize::from(*byte)))
    }

    /// One whose length takes `N` bytes.
    fn string<const N: usize>(&mut self) -> Result<String> {
        let (length, mut flags) = (self.number::<N>()?, self.number::<1>()?);
        let runs = if flags & HAS_RUNS != 0 { self.number::<2>()? } else { 0 };
        let phonetics = if flags & HAS_PHONETICS != 0 { self.number::<4>()? } else { 0 };
        let mut units = Vec::with_capacity(length);
        while units.len() < length {
            // Each continuation says anew how wide its characters are.
            if self.body.is_empty() {
                flags = self.number::<1>()?;
            }
            units.push(if flags & IS_WIDE != 0 { self.number::<2>()? } else { self.number::<1>()? } as u16);
        }
        (0..runs * 4 + phonetics).try_for_each(|_| self.byte().map(drop))?;
        Ok(String::from_utf16_lossy(&units))
    }

    /// A number in its short form: 30 bits of an integer or of a float, perhaps in hundredths.
    fn rk(&mut self) -> Result<f64> {
        let bits = u32::from_le_bytes(self.bytes()?);
        let value =
            if bits & 2 != 0 { f64::from(bits as i32 >> 2) } else { f64::from_bits(u64::from(bits & !3) << 32) };
        Ok(if bits & 1 != 0 { value / 100.0 } else { value })
    }
}

fn flag_or_error(value: u8, is_error: bool) -> Cell<'static> {
    let error = |text: &'static str| Cell { kind: CellKind::Error, ..text.into() };
    match (is_error, value) {
        (false, 0) => "false".into(),
        (false, _) => "true".into(),
        (true, 0x00) => error("#NULL!"),
        (true, 0x07) => error("#DIV/0!"),
        (true, 0x0f) => error("#VALUE!"),
        (true, 0x17) => error("#REF!"),
        (true, 0x1d) => error("#NAME?"),
        (true, 0x24) => error("#NUM!"),
        (true, _) => error("#N/A"),
    }
}

impl Xls {
    /// `None` if it is another kind of compound file.
    pub fn open(bytes: &[u8]) -> Result<Option<Self>> {
        let Ok(mut file) = cfb::CompoundFile::open(Cursor::new(bytes)) else { return Ok(None) };
        let (Ok(workbook), mut stream) = (file.open_stream("Workbook"), Vec::new()) else { return Ok(None) };
        workbook.take(bytes.len() as u64).read_to_end(&mut stream).map_err(unreadable)?;
        let mut records = Records::of(&stream);
        if records.advance()? != BOF || records.number::<2>()? != BIFF8 {
            return Ok(None);
        }
        let (mut sheets, mut strings, mut styles) = (Vec::new(), Vec::new(), Vec::new());
        let (mut codes, mut is_1904) = (HashMap::new(), false);
        loop {
            match records.advance()? {
                EOF => break,
                FILE_PASS => return Err(unreadable("it has a password")),
                DATE_1904 => is_1904 = records.number::<2>()? == 1,
                FORMAT => _ = codes.insert(records.number::<2>()?, records.string::<2>()?),
                XF if styles.len() <= u16::MAX.into() => styles.push(records.number::<4>()? >> 16),
                BOUND_SHEET => {
                    let (start, [hidden, kind], name) =
                        (records.number::<4>()?, records.bytes()?, records.string::<1>()?);
                    sheets.extend((hidden & 3 == 0 && kind == 0).then_some((start, name)));
                }
                SST => {
                    records.bytes::<8>()?;
                    while records.goes_on() && strings.len() <= super::MOST_CELLS {
                        strings.push(records.string::<2>()?.into());
                    }
                }
                _ => {}
            }
        }
        let format = |id: &usize| NumberFormat::new(*id as u32, codes.get(id).map(String::as_str), is_1904);
        Ok(Some(Self { formats: styles.iter().map(format).collect(), stream, sheets, strings }))
    }

    /// Gives the place of a formula whose text is in the next `STRING` record.
    fn read_cells(&self, kind: u16, records: &mut Records, grid: &mut GridBuilder) -> Result<Option<(usize, usize)>> {
        let (place, style) = ((records.number::<2>()?, records.number::<2>()?), records.number::<2>()?);
        let general = NumberFormat::general();
        let format = |style: usize| self.formats.get(style).unwrap_or(&general);
        match kind {
            NUMBER => grid.put_number(place, f64::from_le_bytes(records.bytes()?), format(style))?,
            RK | MUL_RK => {
                let (mut column, mut style) = (place.1, style);
                loop {
                    grid.put_number((place.0, column), records.rk()?, format(style))?;
                    if records.body.len() < 6 {
                        break;
                    }
                    (column, style) = (column + 1, records.number::<2>()?);
                }
            }
            LABEL => grid.put(place, records.string::<2>()?.as_str().into())?,
            LABEL_SST => {
                grid.put(place, self.strings.get(records.number::<4>()?).ok_or_else(damaged)?.as_ref().into())?
            }
            BOOL_ERR => grid.put(place, flag_or_error(records.byte()?, records.byte()? == 1))?,
            _ => match records.bytes::<8>()? {
                [0, .., 0xff, 0xff] => return Ok(Some(place)),
                [kind @ (1 | 2), _, value, .., 0xff, 0xff] => grid.put(place, flag_or_error(value, kind == 2))?,
                // An empty text.
                [.., 0xff, 0xff] => {}
                number => grid.put_number(place, f64::from_le_bytes(number), format(style))?,
            },
        }
        Ok(None)
    }
}

impl Workbook for Xls {
    fn tops(&mut self) -> Result<Vec<Top>> {
        let visible = self.sheets.iter().map(|(_, name)| name.clone()).enumerate().collect();
        Top::of_each(self, visible)
    }

    fn read(&mut self, index: usize, grid: &mut GridBuilder) -> Result<()> {
        let mut records = Records::of(self.stream.get(self.sheets[index].0..).ok_or_else(damaged)?);
        // A chart has its own `BOF` and `EOF`, with cells of its own between them.
        let (mut depth, mut formula) = (0, None);
        loop {
            match records.advance()? {
                BOF => depth += 1,
                EOF if depth <= 1 => return Ok(()),
                EOF => depth -= 1,
                _ if depth != 1 => {}
                ROW => {
                    let (row, _, flags) = (records.number::<2>()?, records.bytes::<10>()?, records.number::<1>()?);
                    if flags & IS_ROW_HIDDEN != 0 {
                        grid.hide(row);
                    }
                }
                MERGE_CELLS => {
                    for _ in 0..records.number::<2>()? {
                        let mut span = || Ok::<_, SheetError>(records.number::<2>()?..records.number::<2>()? + 1);
                        grid.merge(Area { rows: span()?, columns: span()? })?;
                    }
                }
                STRING => {
                    let text = records.string::<2>()?;
                    formula.take().map_or(Ok(()), |place| grid.put(place, text.as_str().into()))?;
                }
                kind @ (NUMBER | RK | MUL_RK | LABEL | LABEL_SST | BOOL_ERR | FORMULA) => {
                    formula = self.read_cells(kind, &mut records, grid)?;
                }
                _ => {}
            }
        }
    }
}
