//! Printing. Pages' text reaches the terminal, so control characters are taken out; a closed pipe is no error.

use std::{
    fmt::Display,
    io::{Write, stderr, stdin, stdout},
};

use anyhow::Result;
use serde::Serialize;

fn plain(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

/// One line of the answer, on stdout.
pub fn line(text: impl Display) {
    writeln!(stdout(), "{}", plain(text)).ok();
}

/// One line of progress, or an error, on stderr.
pub fn note(text: impl Display) {
    stderr().write_all(format!("{}\n", plain(text)).as_bytes()).ok();
}

/// Whether the person answers yes.
pub fn ask(question: impl Display) -> bool {
    note(format!("{question} [y/N]"));
    stdin().lines().next().and_then(Result::ok).is_some_and(|line| line.trim().to_lowercase().starts_with('y'))
}

pub fn json(value: &impl Serialize) -> Result<()> {
    writeln!(stdout(), "{}", serde_json::to_string_pretty(value)?).ok();
    Ok(())
}

/// A file's content, as it is.
pub fn bytes(content: &[u8]) {
    stdout().write_all(content).ok();
}

/// Milliseconds since 1970, as the local date and time.
pub fn moment(milliseconds: i64) -> String {
    let time = jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%F %R").to_string()
}

pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [_; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for row in &rows {
        let cells =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}  ", " ".repeat(width - cell.chars().count())));
        line(cells.collect::<String>().trim_end());
    }
}
