//! A run, from its input to its stored result.
//!
//! `Runs` starts one. `prepare` refuses bad input before a browser is opened; a `LiveRun` then drives the replay and
//! passes its events on; `results` stores how it ended. Meanwhile `sharing` and `redis` let other machines follow it.

mod active;
mod host;
mod live_run;
mod microphone;
mod prepare;
mod proposals;
mod redis;
mod report;
mod results;
mod service;
mod sharing;
mod warm;

pub use self::{
    active::ActiveRuns,
    live_run::LiveRun,
    proposals::Proposals,
    redis::{POLL_INTERVAL as REDIS_POLL_INTERVAL, Redis},
    report::ReportFormat,
    results::Results,
    service::Runs,
};
