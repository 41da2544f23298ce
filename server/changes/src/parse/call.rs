//! GraphQL and JSON-RPC calls share one address, so each is known by its operation.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Map, Value};

/// What a GraphQL operation that only reads begins with.
pub const QUERY: &str = "query";

static OPERATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(?:^|\})\s*(query|mutation|subscription)\b\s*(\w*)[^{]*\{\s*(\w*)").expect("the pattern is fixed")
});
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|#.*|[$@]?[\w.-]+|[{}():]"#).expect("the pattern is fixed"));

/// What a mutation does: its outermost fields, and the arguments that are written in them. The rest only asks for data.
fn read_mutation(text: &str) -> (Vec<&str>, Map<String, Value>) {
    let tokens: Vec<_> = TOKEN.find_iter(text).map(|token| token.as_str()).filter(|it| !it.starts_with('#')).collect();
    let (mut fields, mut arguments) = (Vec::new(), Map::new());
    let (mut depth, mut is_in_arguments, mut name) = (0, false, "");
    for (place, token) in tokens.iter().copied().enumerate() {
        let is_name = tokens.get(place + 1) == Some(&":");
        match token {
            "(" | ")" => is_in_arguments = token == "(",
            "{" if !is_in_arguments => depth += 1,
            "}" if !is_in_arguments && depth <= 1 => break,
            "}" if !is_in_arguments => depth -= 1,
            _ if depth != 1 || token.starts_with(['{', '}', ':', '$', '@']) || token == "__typename" => {}
            _ if is_name => name = token,
            _ if is_in_arguments => {
                let key =
                    if arguments.contains_key(name) { format!("{name}.{}", arguments.len()) } else { name.into() };
                arguments.insert(key, serde_json::from_str(token).unwrap_or_else(|_| token.into()));
            }
            _ => fields.push(token),
        }
    }
    (fields, arguments)
}

/// Takes out of a GraphQL or JSON-RPC call what is no data of the task.
pub fn take_operation(json: &mut Value) -> Option<String> {
    if let Value::Array(calls) = json {
        let operations: Option<Vec<_>> = calls.iter_mut().map(take_operation).collect();
        let (reads, writes): (Vec<_>, Vec<_>) = operations?.into_iter().partition(|name| name.starts_with(QUERY));
        return Some(if writes.is_empty() { reads } else { writes }.join(", "));
    }
    let call = json.as_object_mut()?;
    let text = |key: &str| call.get(key).and_then(Value::as_str).map(String::from);
    if let Some(method) = text("method").filter(|_| call.contains_key("jsonrpc") || call.contains_key("params")) {
        call.retain(|key, _| !["jsonrpc", "method", "id"].contains(&key.as_str()));
        return Some(format!("call {method}"));
    }
    let (named, document) = (text("operationName"), text("query").unwrap_or_default());
    let mut defined = OPERATION.captures_iter(&document);
    let (mut operation, mut arguments) = (QUERY.to_owned(), Map::new());
    match defined.find(|found| named.as_ref().is_none_or(|name| *name == found[2])) {
        Some(found) => {
            let name = if found[2].is_empty() { &found[3] } else { &found[2] };
            operation = format!("{} {name}", &found[1]);
            if &found[1] == "mutation" {
                let fields;
                (fields, arguments) = read_mutation(&document[found.get(1)?.start()..]);
                if !fields.join(" ").eq_ignore_ascii_case(name) {
                    operation = format!("{operation}: {}", fields.join(" "));
                }
            }
        }
        None if document.trim_start().starts_with('{') => {}
        None => operation = format!("call {}", named?),
    }
    call.retain(|key, _| key == "variables");
    call.insert("arguments".into(), arguments.into());
    Some(operation)
}
