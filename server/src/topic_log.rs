//! Noting a command, a recipe or a run in the active topic. A log that cannot be written fails none of them.

use mynah_model::LogLine;
use mynah_topics::Topics;

use crate::error::Result;

/// Adds `line` to the active topic's log, if there is one, with how it ended.
pub fn note<T>(topics: &Topics, mut line: LogLine, result: &Result<T>) {
    let error = result.as_ref().err().map(ToString::to_string);
    // As frago logs it. The line's own `error` stays text.
    if let (Err(problem), true) = (result, line.data.is_object() || line.data.is_null()) {
        line.data["error"] = serde_json::json!({"type": problem.kind, "message": problem.message});
    }
    let status = if error.is_some() { "error" } else { "success" }.into();
    if let Err(error) = topics.log(LogLine { status, error, ..line }) {
        tracing::warn!(%error, "the topic's log could not be written");
    }
}
