//! The filled cells of one worksheet. All their texts share one string, so memory follows what is filled in.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use super::{
    Cell, CellKind, Limit, MOST_BYTES, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Result, SheetError, TITLE_ROWS,
    number_format::NumberFormat, unreadable,
};

/// No spreadsheet program has more.
const LAST_ROW: usize = 1 << 20;
/// In characters. It is enough to know a heading by.
const TOP_TEXT: usize = 300;

#[derive(Clone, Copy, Debug)]
struct Slot {
    row: u32,
    column: u16,
    style: u16,
    start: u32,
    end: u32,
    number: f64,
}

/// Rows and columns count from 0 here, as they do in the files.
#[derive(Clone, Debug)]
pub struct Area {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Grid {
    text: String,
    /// By row, and then by column.
    slots: Vec<Slot>,
    styles: Vec<(CellKind, String)>,
    hidden: HashSet<u32>,
    merged: Vec<Area>,
}

#[derive(Clone, Copy, Debug)]
pub struct Row<'s> {
    /// From 1, as the person's program shows it.
    pub number: usize,
    slots: &'s [Slot],
    grid: &'s Grid,
}

impl Grid {
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let rows = self.slots.chunk_by(|a, b| a.row == b.row);
        rows.map(|slots| Row { number: slots[0].row as usize + 1, slots, grid: self })
    }

    pub fn row(&self, number: usize) -> Row<'_> {
        let [start, end] = [number - 1, number].map(|row| self.slots.partition_point(|slot| (slot.row as usize) < row));
        Row { number, slots: &self.slots[start..end], grid: self }
    }

    /// The number of the last row that shares a merged cell with this one.
    pub fn merged_down_to(&self, number: usize) -> usize {
        let areas = self.merged.iter().filter(|area| area.rows.contains(&(number - 1)));
        areas.map(|area| area.rows.end).max().unwrap_or(number)
    }

    /// A merged cell shows its first value in each of its rows, and hides the others. A row that has nothing of its own
    /// stays blank: it is the lower half of the row above, and no second record.
    fn spread_merged_cells(&mut self) -> Result<()> {
        self.merged.sort_by_key(|area| area.rows.start);
        let (mut coming, mut open) = (self.merged.iter().peekable(), Vec::<(&Area, Option<Slot>)>::new());
        let (mut added, mut is_kept) = (Vec::new(), Vec::with_capacity(self.slots.len()));
        for slots in self.slots.chunk_by(|a, b| a.row == b.row) {
            let row = slots[0].row as usize;
            while let Some(area) = coming.next_if(|area| area.rows.start <= row) {
                let first = slots.iter().find(|slot| slot.column as usize == area.columns.start);
                open.push((area, first.copied().filter(|_| area.rows.start == row)));
            }
            open.retain(|(area, _)| area.rows.end > row);
            if open.len() > MOST_COLUMNS {
                return Err(unreadable("its merged cells overlap"));
            }
            let is_covered = |slot: &Slot| {
                let column = slot.column as usize;
                let covers = |area: &Area| (row, column) != (area.rows.start, area.columns.start);
                open.iter().any(|(area, _)| area.columns.contains(&column) && covers(area))
            };
            is_kept.extend(slots.iter().map(|slot| !is_covered(slot)));
            if is_kept[is_kept.len() - slots.len()..].contains(&true) {
                let above = open.iter().filter_map(|(_, first)| *first).filter(|first| (first.row as usize) < row);
                added.extend(above.map(|first| Slot { row: row as u32, ..first }));
            }
            if self.slots.len() + added.len() > MOST_CELLS {
                return Err(SheetError::TooLarge(Limit::Cells));
            }
        }
        if self.text.len() + added.iter().map(|slot| (slot.end - slot.start) as usize).sum::<usize>() > MOST_BYTES {
            return Err(SheetError::TooLarge(Limit::Bytes));
        }
        let mut is_kept = is_kept.into_iter();
        self.slots.retain(|_| is_kept.next() == Some(true));
        self.slots.extend(added);
        Ok(())
    }
}

impl<'s> Row<'s> {
    fn cell_of(&self, slot: &Slot) -> Cell<'s> {
        let (kind, format) = &self.grid.styles[slot.style as usize];
        Cell { text: &self.grid.text[slot.start as usize..slot.end as usize], kind: *kind, number: slot.number, format }
    }

    pub fn cell(&self, column: usize) -> Cell<'s> {
        let place = self.slots.binary_search_by_key(&column, |slot| slot.column.into());
        place.map(|place| self.cell_of(&self.slots[place])).unwrap_or_default()
    }

    /// Without the space around it.
    pub fn text(&self, column: usize) -> &'s str {
        self.cell(column).text.trim()
    }

    /// Those that are filled, each with its column.
    pub fn cells(self) -> impl Iterator<Item = (usize, Cell<'s>)> {
        self.slots.iter().map(move |slot| (slot.column.into(), self.cell_of(slot)))
    }

    /// Up to its last filled cell.
    pub fn width(&self) -> usize {
        self.slots.last().map_or(0, |slot| slot.column as usize + 1)
    }

    pub fn is_hidden(&self) -> bool {
        self.grid.hidden.contains(&(self.number as u32 - 1))
    }
}

/// Takes cells in any order, and refuses the first one that is past a limit.
#[derive(Default)]
pub struct GridBuilder {
    grid: Grid,
    styles: HashMap<(CellKind, String), u16>,
    is_top: bool,
}

impl GridBuilder {
    /// It keeps only the rows that may be the header.
    pub fn for_top() -> Self {
        Self { is_top: true, ..Self::default() }
    }

    pub fn is_top(&self) -> bool {
        self.is_top
    }

    /// A reader may stop at the first row that is not wanted.
    pub fn wants(&self, row: usize) -> bool {
        !self.is_top || row < TITLE_ROWS
    }

    pub fn put(&mut self, (row, column): (usize, usize), cell: Cell) -> Result<()> {
        let shortened = cell.text.char_indices().nth(TOP_TEXT).filter(|_| self.is_top);
        let text = shortened.map_or(cell.text, |(end, _)| &cell.text[..end]);
        let limit = match () {
            () if text.trim().is_empty() || !self.wants(row) || self.is_top && column >= MOST_COLUMNS => return Ok(()),
            () if column >= MOST_COLUMNS => Limit::Columns,
            () if row >= LAST_ROW => Limit::Rows,
            () if self.grid.slots.len() == MOST_CELLS => Limit::Cells,
            () if self.grid.text.len() + text.len() > MOST_BYTES => Limit::Bytes,
            () => {
                let (style, start) = (self.style_of(&cell)?, self.grid.text.len() as u32);
                self.grid.text.push_str(text);
                let (row, column, end) = (row as u32, column as u16, self.grid.text.len() as u32);
                self.grid.slots.push(Slot { row, column, style, start, end, number: cell.number });
                return Ok(());
            }
        };
        Err(SheetError::TooLarge(limit))
    }

    /// Shows `number` as its format does.
    pub fn put_number(&mut self, place: (usize, usize), number: f64, format: &NumberFormat) -> Result<()> {
        let (text, kind, number) = format.show(number);
        self.put(place, Cell { text: &text, kind, number, format: format.code() })
    }

    fn style_of(&mut self, cell: &Cell) -> Result<u16> {
        let (style, next) = ((cell.kind, cell.format.to_owned()), self.grid.styles.len());
        if let Some(known) = self.styles.get(&style) {
            return Ok(*known);
        }
        let next = u16::try_from(next).map_err(|_| unreadable("it has too many number formats"))?;
        self.grid.styles.push(style.clone());
        self.styles.insert(style, next);
        Ok(next)
    }

    pub fn hide(&mut self, row: usize) {
        self.grid.hidden.extend((row < LAST_ROW).then_some(row as u32));
    }

    pub fn merge(&mut self, area: Area) -> Result<()> {
        if self.grid.merged.len() == MOST_CELLS / 2 {
            return Err(SheetError::TooLarge(Limit::Cells));
        }
        self.grid.merged.extend((!self.is_top).then_some(area));
        Ok(())
    }

    pub fn finish(self) -> Result<Grid> {
        let mut grid = self.grid;
        let sort = |grid: &mut Grid| grid.slots.sort_unstable_by_key(|slot| (slot.row, slot.column));
        sort(&mut grid);
        if grid.rows().count() > MOST_ROWS + TITLE_ROWS {
            return Err(SheetError::TooLarge(Limit::Rows));
        }
        if !grid.merged.is_empty() {
            grid.spread_merged_cells()?;
            sort(&mut grid);
        }
        Ok(grid)
    }
}
