//! XLSX. calamine streams the values. A pass of our own finds what it does not tell: hidden rows, merged cells, and
//! formulas that were never worked out.

use std::{
    collections::{HashMap, HashSet},
    io::Cursor,
    ops::ControlFlow::Continue,
};

use calamine::{DataRef, Reader};

use super::{
    Cell, CellKind, Limit, MOST_BYTES, MOST_CELLS, Result, SheetError, Top, Workbook,
    grid::{Area, GridBuilder},
    number_format::NumberFormat,
    other::{put_value, visible_sheets},
    unreadable,
    xml::{Node, Package},
};

/// The parts that calamine holds whole. Their markup is about as long as their text.
const HELD_PARTS: [&str; 3] = ["sharedStrings.xml", "styles.xml", "workbook.xml"];

pub struct Xlsx<'b> {
    book: calamine::Xlsx<Cursor<&'b [u8]>>,
    package: Package<'b>,
    /// By the worksheet's name.
    paths: HashMap<String, String>,
    /// A program that cannot calculate wrote it, and such programs put 0 for each result.
    awaits_calculation: bool,
}

/// The row and the column of a reference such as `B2`, from 0.
fn place_of(reference: &str) -> Option<(usize, usize)> {
    let (letters, digits) = reference.split_at(reference.find(|c: char| c.is_ascii_digit())?);
    let add = |sum: usize, letter: char| sum.checked_mul(26)?.checked_add(letter.to_digit(36)? as usize - 9);
    Some((digits.parse::<u32>().ok()?.checked_sub(1)? as usize, letters.chars().try_fold(0, add)?.checked_sub(1)?))
}

fn area_of(reference: &str) -> Option<Area> {
    let (first, last) = reference.split_once(':')?;
    let ((top, left), (bottom, right)) = (place_of(first)?, place_of(last)?);
    Some(Area { rows: top..bottom + 1, columns: left..right + 1 })
}

/// The cell that the pass is in.
#[derive(Default)]
struct Formula {
    is_there: bool,
    gives_text: bool,
    is_in_result: bool,
    result: String,
}

impl<'b> Xlsx<'b> {
    pub fn open(bytes: &'b [u8], mut package: Package<'b>) -> Result<Self> {
        for path in HELD_PARTS.map(|name| package.find(name)).into_iter().flatten() {
            package.check_size(&path, 2 * MOST_BYTES as u64)?;
        }
        let book = calamine::Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
        let (mut targets, mut names, mut awaits_calculation) = (HashMap::new(), Vec::new(), false);
        for path in ["workbook.xml.rels", "workbook.xml"].map(|name| package.find(name)).into_iter().flatten() {
            package.walk(&path, |node| {
                let Node::Start(tag) = node else { return Ok(Continue(())) };
                let pair = |one, other| tag.attribute::<String>(one).zip(tag.attribute::<String>(other));
                match tag.name() {
                    "Relationship" => targets.extend(pair("Id", "Target")),
                    "sheet" => names.extend(pair("name", "id")),
                    "calcPr" => awaits_calculation = tag.is_set("fullCalcOnLoad"),
                    _ => {}
                }
                Ok(Continue(()))
            })?;
        }
        let path_of = |(name, id)| Some((name, package.find(targets.get(&id)?.rsplit('/').next()?)?));
        Ok(Self { paths: names.into_iter().filter_map(path_of).collect(), book, package, awaits_calculation })
    }

    /// Tells `grid` of hidden rows and merged cells, and gives the places of the formulas that have no result.
    fn read_layout(&mut self, name: &str, grid: &mut GridBuilder) -> Result<HashSet<(usize, usize)>> {
        let path = self.paths.get(name).ok_or_else(|| unreadable("a worksheet is missing"))?;
        let (mut row, mut column, mut formula, mut places) = (0, 0, Formula::default(), HashSet::new());
        self.package.walk(path, |node| {
            match node {
                Node::Start(tag) => match tag.name() {
                    "row" => {
                        (row, column) = (tag.attribute("r").map_or(row, |number: u32| number.max(1) as usize - 1), 0);
                        if tag.is_set("hidden") || tag.attribute("ht") == Some(0.0) {
                            grid.hide(row);
                        }
                    }
                    "c" => {
                        (row, column) =
                            tag.attribute("r").and_then(|it: String| place_of(&it)).unwrap_or((row, column));
                        formula =
                            Formula { gives_text: tag.attribute("t") == Some("str".to_owned()), ..Formula::default() };
                    }
                    "f" => formula.is_there = true,
                    "v" | "is" => formula.is_in_result = formula.is_there,
                    "mergeCell" => {
                        tag.attribute("ref").and_then(|it: String| area_of(&it)).map_or(Ok(()), |it| grid.merge(it))?
                    }
                    _ => {}
                },
                Node::Text(text) if formula.is_in_result => formula.result += text.trim(),
                Node::End("c") => {
                    let is_empty_text = formula.gives_text && formula.is_in_result;
                    let is_stand_in = self.awaits_calculation && formula.result == "0";
                    if formula.is_there && (formula.result.is_empty() && !is_empty_text || is_stand_in) {
                        places.insert((row, column));
                    }
                    column += 1;
                }
                Node::End("row") => row += 1,
                _ => {}
            }
            if places.len() > MOST_CELLS { Err(SheetError::TooLarge(Limit::Cells)) } else { Ok(Continue(())) }
        })?;
        Ok(places)
    }
}

impl Workbook for Xlsx<'_> {
    fn tops(&mut self) -> Result<Vec<Top>> {
        let visible = visible_sheets(self.book.sheets_metadata());
        Top::of_each(self, visible)
    }

    fn read(&mut self, index: usize, grid: &mut GridBuilder) -> Result<()> {
        let (name, is_1904) = (self.book.sheet_names().swap_remove(index), self.book.has_1904_epoch());
        let uncalculated = if grid.is_top() { HashSet::new() } else { self.read_layout(&name, grid)? };
        let mut cells = self.book.worksheet_cells_reader(&name).map_err(unreadable)?;
        let mut formats = HashMap::new();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let place = (cell.get_position().0 as usize, cell.get_position().1 as usize);
            if !grid.wants(place.0) {
                break;
            } else if uncalculated.contains(&place) {
                grid.put(place, Cell { kind: CellKind::Uncalculated, .."#N/A".into() })?;
            } else if *cell.get_value() != DataRef::Empty {
                let style = style.min(cells.styles().len());
                let format = formats.entry(style).or_insert_with(|| {
                    let own = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
                    let id = own.and_then(|own| own.format_id).unwrap_or(0);
                    // calamine says General for a built-in format that it has no code for.
                    NumberFormat::new(
                        id,
                        own.map(|own| own.format_code.as_str()).filter(|code| *code != "General"),
                        is_1904,
                    )
                });
                put_value(grid, place, cell.get_value(), format)?;
            }
        }
        Ok(())
    }
}
