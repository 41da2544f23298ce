//! Runs at set times. `cron` says when one is due, `service` queues it, and `webhook` tells of a failure.

mod cron;
mod service;
mod sheet;
mod webhook;

pub use self::service::Schedules;
