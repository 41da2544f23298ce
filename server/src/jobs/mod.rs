//! Runs that nobody attends: the rows of a batch, and the times of a schedule.
//!
//! Each is a job, a row in the database that belongs to its batch or schedule. A ticket in the queue names only that
//! owner, and the `Worker` that gets it claims one of the owner's jobs in a single statement. So a ticket may come
//! twice, or be replaced when it seems lost, and a job still starts at most once.

mod batch;
mod schedule;
mod setbacks;
mod throttle;
mod worker;

pub use self::{
    batch::{Batches, read_sheet},
    schedule::Schedules,
    throttle::Throttle,
    worker::Worker,
};
