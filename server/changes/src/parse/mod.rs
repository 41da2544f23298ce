//! From the bytes of a request to its fields, and from those of an answer to its shape.

mod answer;
mod call;
mod request;

use serde_json::Value;

pub use self::{
    answer::{HEADING, RawAnswer, answer, records},
    call::QUERY,
    request::{Raw, origin_of, request},
};

fn plain_text(json: &Value) -> Option<String> {
    match json {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(json.to_string()),
        _ => None,
    }
}
