//! Plans on their way in and out, in the formats of `mynah_formats`.
//!
//! A plan from elsewhere may not run recipes or send files until the user allows it.

pub use mynah_formats::export;
use mynah_model::Imported;

use crate::error::Result;

/// Reads a plan or a Recorder flow, and names it.
pub fn import(text: &str, name: Option<&str>, file_name: &str) -> Result<Imported> {
    let mut imported = mynah_formats::import(text)?;
    let plan = &mut imported.plan;
    let own = Some(plan.name.as_str()).filter(|own| !own.is_empty());
    plan.name = name.or(own).unwrap_or(file_name.trim_end_matches(".json")).into();
    // Another person's plan must not choose whose logins it gets.
    plan.profile = None;
    plan.needs_consent = !plan.liberties(&Default::default()).is_empty();
    Ok(imported)
}
