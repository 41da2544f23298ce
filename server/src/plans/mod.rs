//! Saved plans, and the ways in which they are changed and tried without a run.
//!
//! `Plans` is the library, through which each of the others saves.

mod again;
mod audit;
mod dry_run;
mod import_export;
mod memory;
mod recorded;
mod redact;
mod refine;
mod repair;
mod service;
mod ties;
mod values;

pub use self::{
    again::Again,
    audit::Auditor,
    dry_run::DryRunner,
    memory::Memory,
    redact::Redactor,
    refine::Refiner,
    repair::Repairer,
    service::Plans,
    values::{days_of, values_for},
};
