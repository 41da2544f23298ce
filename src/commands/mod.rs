//! One module for each command: its arguments, its calls to the services, and what it prints.

pub mod agent;
pub mod app;
mod arguments;
pub mod batch;
pub mod doctor;
pub mod memory;
pub mod migrate;
pub mod plans;
pub mod profiles;
pub mod record;
pub mod recordings;
mod rehearsal;
pub mod run;
pub mod runs;
pub mod schedules;
pub mod secrets;
pub mod serve;
pub mod worker;
