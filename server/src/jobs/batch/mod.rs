//! Running a plan once for each row of a sheet.
//!
//! `sheet` reads the rows as jobs, with the help of `groups` and `columns`, and `preview` tells of them. `dedup` finds those that other batches have. `resume` decides whether the sheet
//! goes on with an earlier batch. `driver` hands the waiting rows to the queue, and `results` writes a copy of the
//! sheet with how each ended.

mod columns;
mod dedup;
mod driver;
mod groups;
mod preview;
mod results;
mod resume;
mod service;
mod sheet;

pub use self::service::{Batches, read_sheet};
