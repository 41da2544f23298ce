//! ODS. A cell holds both its value and the text that is shown, so its format need not be read. One is made up for
//! the copy with the results.

use std::{
    collections::HashSet,
    ops::ControlFlow::{Break, Continue},
};

use jiff::civil;

use super::{
    Cell, CellKind, Limit, MOST_BYTES, MOST_COLUMNS, Result, SheetError, Top, Workbook,
    cell::{SECONDS_A_DAY, figure_in},
    grid::{Area, GridBuilder},
    number_format::{NumberFormat, without_dust},
    xml::{Node, Package, Tag},
};

pub const CONTENT: &str = "content.xml";

pub struct Ods<'b>(Package<'b>);

/// The days since a workbook's day 0, for a date or a moment in ISO 8601.
pub fn days_of(text: &str) -> Option<f64> {
    let moment: civil::DateTime = text.trim_end_matches('Z').parse().ok()?;
    Some(moment.duration_since(civil::date(1899, 12, 30).into()).as_secs_f64() / SECONDS_A_DAY)
}

/// A format that shows `number` as `shown` does, but for its marks.
fn format_like(shown: &str, number: f64) -> String {
    let Some(figure) = figure_in(shown, number).filter(|_| shown != number.to_string()) else { return String::new() };
    let (whole, fraction) = figure.trim_start_matches('-').split_once('.').unwrap_or((&figure, ""));
    let digits = "0".repeat(if whole.starts_with('0') { whole.len() } else { 1 }) + "." + &"0".repeat(fraction.len());
    let around = [shown.split(|c: char| c.is_ascii_digit()).next(), shown.rsplit(|c: char| c.is_ascii_digit()).next()];
    let signs: &[char] = if number < 0.0 { &['"', '-', '(', ')'] } else { &['"'] };
    let [before, after] = around.map(|text| match text.unwrap_or_default().replace(signs, "") {
        text if text.is_empty() || text.trim() == "%" => text,
        text => format!("\"{text}\""),
    });
    format!("{before}{}{after}", digits.trim_end_matches('.'))
}

#[derive(Default)]
struct Source {
    column: usize,
    repeats: usize,
    /// Rows and columns.
    span: (usize, usize),
    kind: CellKind,
    number: f64,
    text: String,
    /// A yes or a no, which is shown in the file's language.
    flag: Option<String>,
    paragraphs: usize,
}

impl Source {
    fn of(tag: &Tag, column: usize) -> Self {
        let (count, text) = (|name| count_in(tag, name), |name| tag.attribute::<String>(name));
        let duration = |text: String| Some(text.parse::<jiff::SignedDuration>().ok()?.as_secs_f64() / SECONDS_A_DAY);
        let (kind, number) = match text("value-type").as_deref() {
            Some("float" | "currency") => (CellKind::Number, tag.attribute("value")),
            Some("percentage") => (CellKind::Percent, tag.attribute("value")),
            Some("date") => (CellKind::Date, text("date-value").and_then(|text| days_of(&text))),
            Some("time") => (CellKind::Time, text("time-value").and_then(duration)),
            None if text("formula").is_some() => (CellKind::Uncalculated, Some(0.0)),
            _ => (CellKind::Text, None),
        };
        Self {
            column,
            repeats: count("number-columns-repeated"),
            span: (count("number-rows-spanned"), count("number-columns-spanned")),
            kind: number.map_or(CellKind::Text, |_| kind),
            number: without_dust(number.unwrap_or_default()),
            flag: text("boolean-value"),
            ..Self::default()
        }
    }

    fn is_filled(&self) -> bool {
        self.kind != CellKind::Text || self.flag.is_some() || !self.text.trim().is_empty()
    }

    fn put(&self, grid: &mut GridBuilder, place: (usize, usize)) -> Result<()> {
        let (text, has_clock) = (self.flag.as_ref().unwrap_or(&self.text).as_str(), self.text.contains(':'));
        let format = match self.kind {
            CellKind::Uncalculated if self.paragraphs == 0 => {
                return grid.put(place, Cell { kind: self.kind, .."#N/A".into() });
            }
            CellKind::Text | CellKind::Error | CellKind::Uncalculated => return grid.put(place, text.into()),
            // LibreOffice keeps a yes or a no as a number with a format.
            CellKind::Number if text.chars().all(char::is_alphabetic) && !text.is_empty() => {
                return grid.put(place, text.into());
            }
            CellKind::Number => format_like(text, self.number),
            CellKind::Percent if text.is_empty() => "0%".into(),
            CellKind::Percent => format_like(text, self.number * 100.0),
            CellKind::Date if has_clock && text.matches(':').count() == 1 => "yyyy-mm-dd hh:mm".into(),
            CellKind::Date if has_clock || text.is_empty() => "yyyy-mm-dd hh:mm:ss".into(),
            CellKind::Date => "yyyy-mm-dd".into(),
            CellKind::Time if text.matches(':').count() == 1 => "[h]:mm".into(),
            CellKind::Time => "[h]:mm:ss".into(),
        };
        if text.is_empty() {
            let code = Some(format.as_str()).filter(|code| !code.is_empty());
            return grid.put_number(place, self.number, &NumberFormat::new(0, code, false));
        }
        grid.put(place, Cell { text, kind: self.kind, number: self.number, format: &format })
    }
}

fn count_in(tag: &Tag, name: &str) -> usize {
    tag.attribute::<u32>(name).unwrap_or(1).max(1) as usize
}

/// One worksheet, while it is read.
#[derive(Default)]
struct Table {
    row: usize,
    repeats: usize,
    is_hidden: bool,
    column: usize,
    /// The filled ones of the row, which may stand for many rows.
    cells: Vec<Source>,
    cell: Option<Source>,
    /// How deep the pass is in the cell. The paragraphs of a comment are deeper than the cell's own.
    depth: usize,
    is_in_paragraph: bool,
}

impl Table {
    fn visit(&mut self, node: Node, grid: &mut GridBuilder) -> Result<()> {
        if self.cell.is_some() {
            return self.visit_in_cell(node, grid);
        }
        match node {
            Node::Start(tag) if tag.name() == "table-row" => {
                (self.repeats, self.column) = (count_in(&tag, "number-rows-repeated"), 0);
                self.is_hidden = tag.attribute::<String>("visibility").is_some_and(|it| it != "visible");
            }
            Node::Start(tag) if tag.name().ends_with("table-cell") => self.cell = Some(Source::of(&tag, self.column)),
            Node::End("table-row") => self.end_row(grid)?,
            _ => {}
        }
        Ok(())
    }

    fn visit_in_cell(&mut self, node: Node, grid: &mut GridBuilder) -> Result<()> {
        let Some(cell) = &mut self.cell else { return Ok(()) };
        match node {
            Node::Start(tag) => {
                self.depth += 1;
                match tag.name() {
                    "p" if self.depth == 1 => {
                        cell.text += if cell.paragraphs > 0 { "\n" } else { "" };
                        (cell.paragraphs, self.is_in_paragraph) = (cell.paragraphs + 1, true);
                    }
                    _ if !self.is_in_paragraph => {}
                    "s" => cell.text += &" ".repeat(count_in(&tag, "c").min(u16::MAX.into())),
                    "tab" => cell.text += "\t",
                    "line-break" => cell.text += "\n",
                    _ => {}
                }
            }
            Node::Text(text) if self.is_in_paragraph => cell.text += text,
            Node::Text(_) => {}
            Node::End(_) if self.depth > 0 => {
                self.depth -= 1;
                self.is_in_paragraph &= self.depth > 0;
            }
            Node::End(_) => {
                let (rows, columns) = (self.row..self.row + cell.span.0, cell.column..cell.column + cell.span.1);
                if cell.span != (1, 1) {
                    grid.merge(Area { rows, columns })?;
                }
                self.column += cell.repeats;
                let has_room = self.cells.len() <= MOST_COLUMNS;
                self.cells.extend(self.cell.take().filter(|cell| cell.is_filled() && has_room));
                return Ok(());
            }
        }
        if cell.text.len() > MOST_BYTES { Err(SheetError::TooLarge(Limit::Bytes)) } else { Ok(()) }
    }

    fn end_row(&mut self, grid: &mut GridBuilder) -> Result<()> {
        let cells = std::mem::take(&mut self.cells);
        for row in (self.row..self.row + self.repeats).take_while(|_| !cells.is_empty()) {
            if !grid.wants(row) {
                break;
            } else if self.is_hidden {
                grid.hide(row);
            }
            for cell in &cells {
                let mut columns = cell.column..cell.column + cell.repeats.min(MOST_COLUMNS + 1);
                columns.try_for_each(|column| cell.put(grid, (row, column)))?;
            }
        }
        self.row += self.repeats;
        Ok(())
    }
}

impl<'b> Ods<'b> {
    pub fn new(package: Package<'b>) -> Self {
        Self(package)
    }
}

impl Workbook for Ods<'_> {
    fn tops(&mut self) -> Result<Vec<Top>> {
        let (mut tops, mut open, mut tables) = (Vec::new(), None, 0..);
        let (mut style, mut hidden_styles) = (None::<String>, HashSet::new());
        self.0.walk(CONTENT, |node| {
            match node {
                Node::Start(tag) if tag.name() == "style" => style = tag.attribute("name"),
                Node::Start(tag) if tag.name() == "table-properties" && tag.attribute("display") == Some(false) => {
                    hidden_styles.extend(style.take());
                }
                Node::Start(tag) if tag.name() == "table" => {
                    let is_hidden = tag.attribute("style-name").is_some_and(|own: String| hidden_styles.contains(&own));
                    let (index, name) =
                        (tables.next().unwrap_or_default(), tag.attribute("name").unwrap_or("Sheet".to_owned()));
                    open = (!is_hidden).then(|| (index, name, Table::default(), GridBuilder::for_top()));
                }
                Node::End("table") => {
                    if let Some((index, name, _, grid)) = open.take() {
                        tops.push(Top { index, name, grid: grid.finish()? });
                    }
                }
                node => {
                    if let Some((_, _, table, grid)) = open.as_mut().filter(|(_, _, table, grid)| grid.wants(table.row))
                    {
                        table.visit(node, grid)?;
                    }
                }
            }
            Ok(Continue(()))
        })?;
        Ok(tops)
    }

    fn read(&mut self, index: usize, grid: &mut GridBuilder) -> Result<()> {
        let (mut table, mut begun) = (Table::default(), 0);
        self.0.walk(CONTENT, |node| {
            match node {
                Node::Start(tag) if tag.name() == "table" => begun += 1,
                _ if begun != index + 1 => {}
                Node::End("table") => return Ok(Break(())),
                node => table.visit(node, grid)?,
            }
            Ok(Continue(()))
        })
    }
}
