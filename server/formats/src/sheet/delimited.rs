//! CSV and its kin.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use encoding_rs::{Encoding, UTF_8};

use super::{
    Limit, MOST_BYTES, MOST_COLUMNS, Result, SheetError, Top, Workbook, grid::GridBuilder, is_workbook, unreadable,
};

pub const DELIMITERS: [u8; 4] = *b",;\t|";
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Delimited<'b> {
    text: Cow<'b, str>,
    pub guess: Option<&'static str>,
}

/// A text file whose `encoding` is known, in a form that says so itself. A workbook stays as it is.
pub fn to_utf8(bytes: Vec<u8>, encoding: Option<&str>) -> Result<Vec<u8>> {
    let Some(label) = encoding.filter(|_| !is_workbook(&bytes)) else { return Ok(bytes) };
    if bytes.len() > MOST_BYTES {
        return Err(SheetError::TooLarge(Limit::Bytes));
    }
    let known = Encoding::for_label_no_replacement(label.as_bytes());
    match known.ok_or_else(|| SheetError::UnknownEncoding(label.into()))?.decode(&bytes) {
        (_, used, true) => Err(SheetError::OtherEncoding(used.name())),
        (text, ..) => Ok([BYTE_ORDER_MARK, &text].concat().into_bytes()),
    }
}

struct Field {
    content: Vec<u8>,
    /// How much of the input it took, with the delimiter or the line's end.
    length: usize,
    ends_row: bool,
}

fn read_field(reader: &mut Reader, input: &[u8]) -> Field {
    let (mut field, mut buffer) = (Field { content: Vec::new(), length: 0, ends_row: true }, [0; 256]);
    loop {
        let (result, read, written) = reader.read_field(&input[field.length..], &mut buffer);
        field.length += read;
        field.content.extend_from_slice(&buffer[..written]);
        match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            ReadFieldResult::Field { record_end } => return Field { ends_row: record_end, ..field },
            ReadFieldResult::End => return field,
        }
    }
}

/// People type a space after the comma, which makes the quotation marks of `Acme, "12"` part of the value.
fn spaces_before_quotation(trial: &mut Reader, input: &[u8], delimiter: u8) -> usize {
    let spaces = input.iter().take_while(|byte| **byte == b' ').count();
    if spaces == 0 || input.get(spaces) != Some(&b'"') {
        return 0;
    }
    trial.reset();
    let source = &input[spaces..spaces + read_field(trial, &input[spaces..]).length];
    let quoted = source.strip_suffix(&[delimiter]).unwrap_or(source).trim_ascii_end();
    if quoted.ends_with(b"\"") && !has_open_quote(quoted) { spaces } else { 0 }
}

/// Inside quotation marks each one is doubled, so the first that stands alone closes them.
fn has_open_quote(source: &[u8]) -> bool {
    let is_doubled = |run: &[u8]| run.len().is_multiple_of(2);
    source.strip_prefix(b"\"").is_some_and(|rest| rest.split(|byte| *byte != b'"').all(is_doubled))
}

impl<'b> Delimited<'b> {
    pub fn open(bytes: &'b [u8]) -> Result<Self> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let guess = detector.guess(None, Utf8Detection::Allow);
        let (text, used, _) = guess.decode(bytes);
        let start = text.trim_start().chars().take(4096).collect::<String>().to_lowercase();
        if text.contains('\0') {
            return Err(unreadable("it is not text"));
        } else if start.starts_with('<') && ["<html", "<table", "<?xml"].iter().any(|tag| start.contains(tag)) {
            return Err(SheetError::WebPage);
        }
        Ok(Self { text, guess: (used == guess && used != UTF_8).then(|| used.name()) })
    }
}

impl Workbook for Delimited<'_> {
    fn tops(&mut self) -> Result<Vec<Top>> {
        let used =
            DELIMITERS.iter().enumerate().filter(|(index, own)| *index == 0 || self.text.contains(**own as char));
        let used = used.map(|(index, _)| (index, String::new())).collect();
        Top::of_each(self, used)
    }

    fn read(&mut self, index: usize, grid: &mut GridBuilder) -> Result<()> {
        let delimiter = DELIMITERS[index];
        let [mut reader, mut trial] = [(); 2].map(|()| ReaderBuilder::new().delimiter(delimiter).build());
        let (mut rest, mut row, mut column) = (self.text.trim_end_matches('\x1a').as_bytes(), 0, 0);
        while !rest.is_empty() && grid.wants(row) {
            // The reader passes over blank lines, and they count in a row's number.
            let is_blank = column == 0 && matches!(rest[0], b'\r' | b'\n');
            rest = &rest[spaces_before_quotation(&mut trial, rest, delimiter)..];
            let field = match is_blank {
                true => Field { content: Vec::new(), length: 1, ends_row: true },
                false => read_field(&mut reader, rest),
            };
            let (source, after) = rest.split_at(field.length);
            if after.is_empty() && has_open_quote(source) && !grid.is_top() {
                return Err(SheetError::OpenQuote(row + 1));
            } else if column == MOST_COLUMNS {
                return Err(SheetError::TooLarge(Limit::Columns));
            }
            let text = String::from_utf8_lossy(&field.content);
            let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
            grid.put((row, column), text.as_ref().into())?;
            rest = after.strip_prefix(b"\n").filter(|_| source.ends_with(b"\r")).unwrap_or(after);
            (row, column) = if field.ends_row { (row + 1, 0) } else { (row, column + 1) };
        }
        Ok(())
    }
}
