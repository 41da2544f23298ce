//! The zipped XML that XLSX and ODS are made of, as a stream.

use std::{
    io::{self, BufReader, Cursor, Read},
    ops::ControlFlow,
    str::FromStr,
};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use zip::ZipArchive;

use super::{Limit, Result, SheetError, unreadable};

/// The markup around the most cells that a sheet may have.
const MOST_MARKUP: u64 = 600 << 20;

pub struct Package<'b>(ZipArchive<Cursor<&'b [u8]>>);

pub enum Node<'n> {
    Start(Tag<'n>),
    Text(&'n str),
    /// With the name, less its prefix.
    End(&'n str),
}

pub struct Tag<'n>(&'n BytesStart<'n>);

impl Tag<'_> {
    /// Without its prefix.
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// `name` has no prefix.
    pub fn attribute<T: FromStr>(&self, name: &str) -> Option<T> {
        let mut attributes = self.0.attributes();
        let found = attributes.with_checks(false).flatten().find(|it| it.key.local_name().into_inner() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()?.parse().ok()
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.attribute::<String>(name).is_some_and(|value| value == "1" || value == "true")
    }
}

impl<'b> Package<'b> {
    pub fn open(bytes: &'b [u8]) -> Result<Self> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(unreadable)
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.index_for_name(path).is_some()
    }

    /// The path of the first part with this file name, in any case.
    pub fn find(&self, name: &str) -> Option<String> {
        let paths = self.0.file_names().flatten().map(String::from);
        paths.into_iter().find(|path| path.rsplit(['/', '\\']).next().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    }

    /// Refuses a part that unpacks to more than `most` bytes, whatever the archive claims.
    pub fn check_size(&mut self, path: &str, most: u64) -> Result<()> {
        let part = self.0.by_name(path).map_err(unreadable)?;
        let size = io::copy(&mut part.take(most + 1), &mut io::sink()).map_err(unreadable)?;
        if size > most { Err(SheetError::TooLarge(Limit::Bytes)) } else { Ok(()) }
    }

    pub fn walk(&mut self, path: &str, mut visit: impl FnMut(Node) -> Result<ControlFlow<()>>) -> Result<()> {
        let part = self.0.by_name(path).map_err(unreadable)?;
        if part.size() > MOST_MARKUP {
            return Err(SheetError::TooLarge(Limit::Bytes));
        }
        let size = part.size();
        let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(part.take(size))), Vec::new());
        reader.config_mut().expand_empty_elements = true;
        let mut depth = 0usize;
        loop {
            buffer.clear();
            let flow = match reader.read_event_into(&mut buffer).map_err(unreadable)? {
                Event::Start(tag) => {
                    depth += 1;
                    visit(Node::Start(Tag(&tag)))?
                }
                Event::End(tag) => {
                    depth = depth.saturating_sub(1);
                    visit(Node::End(tag.local_name().into_inner()))?
                }
                Event::Text(text) => visit(Node::Text(&text.xml10_content()))?,
                Event::CData(text) => visit(Node::Text(&text.xml10_content()))?,
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", name.xml10_content());
                    visit(Node::Text(&quick_xml::escape::unescape(&entity).map_err(unreadable)?))?
                }
                Event::Eof if depth > 0 => return Err(unreadable("it is cut off")),
                Event::Eof => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }
}
