//! The rare workbooks, XLSB and Excel 95. calamine gives their values, but neither their formats nor their hidden rows.

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Sheets};

use super::{
    Cell, CellKind, Result, Top, Workbook, grid::GridBuilder, number_format::NumberFormat, ods::days_of, unreadable,
};

pub const BINARY_WORKBOOK: &str = "xl/workbook.bin";

pub struct Other<'b>(Sheets<Cursor<&'b [u8]>>);

/// The index and the name of each worksheet that a person sees.
pub fn visible_sheets(sheets: &[calamine::Sheet]) -> Vec<(usize, String)> {
    let is_seen = |sheet: &calamine::Sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
    sheets.iter().enumerate().filter(|(_, sheet)| is_seen(sheet)).map(|(index, it)| (index, it.name.clone())).collect()
}

pub fn put_value(grid: &mut GridBuilder, place: (usize, usize), value: &DataRef, format: &NumberFormat) -> Result<()> {
    let with_time = || NumberFormat::new(0, Some("yyyy-mm-dd hh:mm:ss"), false);
    match value {
        DataRef::Int(number) => grid.put_number(place, *number as f64, format),
        DataRef::Float(number) => grid.put_number(place, *number, format),
        DataRef::DateTime(time) if format.is_for_moments() => grid.put_number(place, time.as_f64(), format),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            grid.put_number(place, time.as_f64(), &NumberFormat::new(0, Some("[h]:mm:ss"), false))
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let text = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}");
            put_value(grid, place, &DataRef::DateTimeIso(text), format)
        }
        DataRef::DateTimeIso(text) => match days_of(text) {
            Some(days) => grid.put_number(place, days, &with_time()),
            None => grid.put(place, text.as_str().into()),
        },
        DataRef::String(text) | DataRef::DurationIso(text) => grid.put(place, text.as_str().into()),
        DataRef::SharedString(text) => grid.put(place, (*text).into()),
        DataRef::Bool(flag) => grid.put(place, flag.to_string().as_str().into()),
        DataRef::Error(error) => grid.put(place, Cell { kind: CellKind::Error, ..error.to_string().as_str().into() }),
        DataRef::Empty => Ok(()),
    }
}

fn as_reference(value: &Data) -> DataRef<'_> {
    match value {
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Bool(flag) => DataRef::Bool(*flag),
        Data::DateTime(time) => DataRef::DateTime(*time),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

impl<'b> Other<'b> {
    pub fn open(bytes: &'b [u8]) -> Result<Self> {
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map(Self).map_err(unreadable)
    }
}

impl Workbook for Other<'_> {
    fn tops(&mut self) -> Result<Vec<Top>> {
        let visible = visible_sheets(self.0.sheets_metadata());
        Top::of_each(self, visible)
    }

    fn read(&mut self, index: usize, grid: &mut GridBuilder) -> Result<()> {
        let (name, general) = (self.0.sheet_names().swap_remove(index), NumberFormat::general());
        if let Sheets::Xlsb(book) = &mut self.0 {
            let mut cells = book.worksheet_cells_reader(&name).map_err(unreadable)?;
            while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                let (row, column) = cell.get_position();
                put_value(grid, (row as usize, column as usize), cell.get_value(), &general)?;
            }
            return Ok(());
        }
        let range = self.0.worksheet_range(&name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, value)| {
            put_value(grid, (top as usize + row, left as usize + column), &as_reference(value), &general)
        })
    }
}
