//! Saved plans, and the ways in which they are changed and tried without a run.
//!
//! `Plans` is the library, through which each of the others saves.

mod dry_run;
mod import_export;
mod redact;
mod refine;
mod repair;
mod service;
mod values;

pub use self::{
    dry_run::DryRunner, redact::Redactor, refine::Refiner, repair::Repairer, service::Plans, values::values_for,
};
