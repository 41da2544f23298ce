//! Exit codes: 0 is done, 1 is a failure once work in a browser has begun, and 2 is a refusal with nothing done.

use std::process::ExitCode;

use mynah_model::{Problem, ProblemKind};
use serde_json::json;

use crate::output;

const REFUSED: u8 = 2;

/// Prints a problem, as an envelope if `json` is set.
pub fn refuse(problem: &Problem, json: bool) -> ExitCode {
    if json {
        output::bytes(format!("{}\n", json!({"success": false, "error": problem})).as_bytes())
    } else {
        output::note(problem)
    }
    if problem.kind == ProblemKind::Failed { ExitCode::FAILURE } else { ExitCode::from(REFUSED) }
}

/// For an error that comes once work in a browser has begun, which `REFUSED` would deny.
pub fn broke_off(error: impl std::fmt::Display) -> ExitCode {
    output::note(error);
    ExitCode::FAILURE
}
