//! From the bytes of a request to its fields, and from those of an answer to its shape.

use std::{convert::Infallible, sync::LazyLock};

use futures::{FutureExt, stream};
use indexmap::IndexMap;
use mynah_model::{Answer, Record, Request, Sender, address::is_same_site, shorten};
use regex_lite::Regex;
use serde_json::Value;
use url::{Url, form_urlencoded};

use crate::{meaning, words};

/// What a GraphQL operation that only reads begins with.
pub const QUERY: &str = "query";
/// The value of a body that is no text.
const UNREADABLE: &str = "opaque~bytes";
/// An answer with more keys is a record, whose flags and status are its own data.
const SMALL_ANSWER_KEYS: usize = 4;
/// How deep in an answer its verdicts and errors are looked for.
const ANSWER_DEPTH: usize = 3;
const LONGEST_SHORT_TEXT: usize = 200;
const MOST_RECORDS: usize = 2000;

static OPERATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(?:^|\})\s*(query|mutation|subscription)\b\s*(\w*)[^{]*\{\s*(\w*)").expect("the pattern is fixed")
});
static PASSWORD_FIELD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)<input[^>]+type=["']?password"#).expect("the pattern is fixed"));

type Fields = IndexMap<String, String>;

/// A request as the browser holds it.
pub struct Raw<'a> {
    pub method: &'a str,
    pub url: &'a str,
    /// The address of the page that sends it.
    pub page: &'a str,
    pub sender: Sender,
    pub content_type: &'a str,
    pub body: &'a [u8],
}

pub fn origin_of(url: &str) -> String {
    Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

pub fn request(raw: &Raw) -> Request {
    let (url, mut fields) = (Url::parse(raw.url).ok(), Fields::new());
    for (name, value) in url.iter().flat_map(Url::query_pairs) {
        add_text(&mut fields, &format!("?{name}"), &value);
    }
    let operation = read_body(raw, &mut fields).unwrap_or_default();
    let origin = origin_of(raw.url);
    Request {
        method: raw.method.into(),
        is_own_origin: origin == origin_of(raw.page),
        is_own_site: is_same_site(raw.url, raw.page),
        origin,
        path: url.map(|url| url.path().into()).unwrap_or_default(),
        operation,
        sender: raw.sender,
        fields,
    }
}

/// Gives the operation, if the body names one.
fn read_body(raw: &Raw, fields: &mut Fields) -> Option<String> {
    if let Ok(boundary) = multer::parse_boundary(raw.content_type) {
        // The whole body is at hand, so this never waits.
        read_multipart(raw.body.to_vec(), boundary, fields).now_or_never();
    } else if let Ok(mut json) = serde_json::from_slice::<Value>(raw.body) {
        let operation = take_operation(&mut json);
        add_json(fields, "", &json);
        return operation;
    } else if raw.content_type.contains("x-www-form-urlencoded") {
        form_urlencoded::parse(raw.body).for_each(|(name, value)| add_text(fields, &name, &value));
    } else if !raw.body.is_empty() {
        add(fields, "", str::from_utf8(raw.body).unwrap_or(UNREADABLE));
    }
    None
}

async fn read_multipart(body: Vec<u8>, boundary: String, fields: &mut Fields) {
    let mut parts = multer::Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
    while let Ok(Some(part)) = parts.next_field().await {
        let name = part.name().unwrap_or_default().to_owned();
        match part.file_name().map(String::from) {
            Some(file) => add(fields, &name, &file),
            None => add_text(fields, &name, &part.text().await.unwrap_or_default()),
        }
    }
}

/// Takes out of a GraphQL or JSON-RPC call what is no data of the task.
fn take_operation(json: &mut Value) -> Option<String> {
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
    let operation = match defined.find(|found| named.as_ref().is_none_or(|name| *name == found[2])) {
        Some(found) => format!("{} {}", &found[1], if found[2].is_empty() { &found[3] } else { &found[2] }),
        None if document.trim_start().starts_with('{') => QUERY.into(),
        None => format!("call {}", named?),
    };
    // A document with no variables has the values in its text.
    let has_variables = document.contains('$') || document.is_empty();
    call.retain(|key, _| key == "variables" || key == "query" && !has_variables);
    Some(operation)
}

/// A name that is taken gets a number, as the items of a list have.
fn add(fields: &mut Fields, name: &str, value: &str) {
    let numbered = (1..).map(|number| format!("{name}.{number}"));
    let free = [name.to_owned()].into_iter().chain(numbered).find(|name| !fields.contains_key(name));
    fields.insert(free.unwrap_or_default(), value.into());
}

/// Many a form has JSON in one of its fields.
fn add_text(fields: &mut Fields, name: &str, text: &str) {
    match serde_json::from_str::<Value>(text) {
        Ok(json) if json.is_object() || json.is_array() => add_json(fields, name, &json),
        _ => add(fields, name, text),
    }
}

fn add_json(fields: &mut Fields, name: &str, json: &Value) {
    let inner = |key: &dyn std::fmt::Display| if name.is_empty() { key.to_string() } else { format!("{name}.{key}") };
    match json {
        Value::Object(entries) => entries.iter().for_each(|(key, value)| add_json(fields, &inner(key), value)),
        Value::Array(items) => items.iter().zip(0..).for_each(|(item, index)| add_json(fields, &inner(&index), item)),
        Value::String(text) => add_text(fields, name, text),
        plain => add(fields, name, &plain_text(plain).unwrap_or_default()),
    }
}

fn plain_text(json: &Value) -> Option<String> {
    match json {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(json.to_string()),
        _ => None,
    }
}

/// An answer as the browser holds it.
#[derive(Default)]
pub struct RawAnswer<'a> {
    pub status: u16,
    pub location: Option<&'a str>,
    pub content_type: &'a str,
    pub body: &'a str,
}

/// The shape of an answer, and the records in it. A redirect's record holds the parts of its address.
pub fn answer(request: &Request, raw: &RawAnswer) -> (Answer, Vec<Record>) {
    let mut answer = Answer { status: raw.status, ..Answer::default() };
    let base = Url::parse(&format!("{}{}", request.origin, request.path)).ok();
    if let Some(url) = raw.location.filter(|_| raw.status / 100 == 3).and_then(|location| base?.join(location).ok()) {
        let names: Vec<_> = url.query_pairs().map(|(name, _)| name).collect();
        answer.redirect = Some(format!("{}?{}", url.path(), names.join("&")).trim_end_matches('?').into());
        let parts = meaning::tokens(&url[url::Position::BeforePath..]).into_iter().zip(0..);
        return (answer, vec![parts.map(|(part, place)| (place.to_string(), part.into())).collect()]);
    }
    if let Ok(json) = serde_json::from_str::<Value>(raw.body) {
        read_json(&mut answer, request, "", &json, 0);
        answer.is_list = is_list(&json, 0);
        return (answer, records_in(&json));
    }
    if raw.content_type.contains("html") && raw.body.contains('<') {
        answer.asks_password = PASSWORD_FIELD.is_match(raw.body);
        let has =
            |name: &String| ['"', '\''].iter().any(|quote| raw.body.contains(&format!("name={quote}{name}{quote}")));
        let own: Vec<_> =
            request.fields.keys().filter(|name| !name.starts_with('?') && !words::is_technical(name)).collect();
        answer.has_form = 2 * own.iter().filter(|name| has(name)).count() > own.len();
    } else if (1..=LONGEST_SHORT_TEXT).contains(&raw.body.trim().len()) && !meaning::is_opaque(raw.body) {
        answer.text = Some(raw.body.trim().into());
    }
    (answer, Vec::new())
}

fn is_empty(json: &Value) -> bool {
    match json {
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.values().all(is_empty),
        plain => plain_text(plain).is_none_or(|text| meaning::is_nothing(&text)),
    }
}

/// The first text in an error, which is usually its message.
fn message_in(json: &Value) -> Option<&str> {
    match json {
        Value::Array(items) => items.iter().find_map(message_in),
        Value::Object(entries) => entries.get("message").into_iter().chain(entries.values()).find_map(message_in),
        plain => plain.as_str(),
    }
}

fn read_json(answer: &mut Answer, request: &Request, path: &str, json: &Value, depth: usize) {
    let entries = match json {
        Value::Object(entries) if depth < ANSWER_DEPTH => entries,
        // The answers to a batch of calls.
        Value::Array(items) if depth == 0 && !request.operation.is_empty() => {
            return items.iter().for_each(|item| read_json(answer, request, path, item, depth));
        }
        Value::Bool(flag) if depth == 0 => return drop(answer.verdicts.insert("ok".into(), flag.to_string())),
        Value::String(text) if depth == 0 && !meaning::is_opaque(text) => {
            return answer.text = Some(shorten(text, LONGEST_SHORT_TEXT));
        }
        _ => return,
    };
    for (key, value) in entries {
        let name = format!("{path}{key}");
        let is_echo = request.fields.keys().any(|field| field.rsplit('.').next() == Some(key));
        if depth == 0 && !is_empty(value) && !meaning::is_passing(key) && !meaning::is_number(key) {
            answer.keys.push(name.clone());
        }
        if words::is_error(key) && !is_empty(value) && !is_echo {
            let message = message_in(value).map_or_else(|| format!("{key}: {value}"), String::from);
            answer.error.get_or_insert(shorten(&message, LONGEST_SHORT_TEXT));
        }
        let is_small = entries.len() <= SMALL_ANSWER_KEYS && (depth == 0 || entries.len() == 1) && !is_echo;
        let is_flag = value.is_boolean() && (words::is_success_flag(key) || is_small);
        let is_status = is_small && words::is_status(key) && !entries.contains_key("id");
        if let Some(text) = plain_text(value).filter(|text| (is_flag || is_status) && !meaning::is_passing(text)) {
            answer.verdicts.insert(name.clone(), shorten(&text, LONGEST_SHORT_TEXT));
        }
        read_json(answer, request, &format!("{name}."), value, depth + 1);
    }
}

/// A list, alone or in a wrapper that has no id of its own.
fn is_list(json: &Value, depth: usize) -> bool {
    match json {
        Value::Array(items) => depth == 0 || !items.is_empty(),
        Value::Object(entries) if depth < 2 && entries.len() <= SMALL_ANSWER_KEYS => {
            let is_record = entries.contains_key("id") && !entries.contains_key("jsonrpc");
            !is_record && entries.iter().any(|(key, value)| !words::is_error(key) && is_list(value, depth + 1))
        }
        _ => false,
    }
}

/// The objects in JSON that the page has read.
pub fn records(body: &str) -> Vec<Record> {
    serde_json::from_str(body).map(|json| records_in(&json)).unwrap_or_default()
}

fn records_in(json: &Value) -> Vec<Record> {
    let (mut records, mut left) = (Vec::new(), vec![json]);
    while let Some(json) = left.pop().filter(|_| records.len() < MOST_RECORDS) {
        match json {
            Value::Array(items) => left.extend(items.iter().rev()),
            Value::Object(entries) => {
                let plain = entries.iter().filter_map(|(key, value)| Some((key.clone(), plain_text(value)?)));
                records.push(plain.filter(|(_, text)| text.len() <= LONGEST_SHORT_TEXT).collect());
                left.extend(entries.values());
            }
            _ => {}
        }
    }
    records
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(content_type: &str, body: &str) -> (String, Vec<String>) {
        let (url, page) = ("https://shop.example/save?step=2", "https://shop.example/");
        let raw = Raw { method: "POST", url, page, sender: Sender::Script, content_type, body: body.as_bytes() };
        let Request { operation, fields, .. } = request(&raw);
        (operation, fields.iter().skip(1).map(|(name, value)| format!("{name}={value}")).collect())
    }

    #[test]
    fn each_kind_of_body_gives_fields() {
        assert_eq!(sent("application/x-www-form-urlencoded", "a=x+y&a=%C3%A9").1, ["a=x y", "a.1=é"]);
        assert_eq!(sent("text/plain", r#"{"a":[{"b":1}],"c":null}"#).1, ["a.0.b=1", "c="]);
        let parts = "--B\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\nx\r\n--B\r\n\
                     Content-Disposition: form-data; name=\"f\"; filename=\"s.csv\"\r\n\r\n\r\n--B--\r\n";
        assert_eq!(sent("multipart/form-data; boundary=B", parts).1, ["a=x", "f=s.csv"]);
    }

    #[test]
    fn a_call_is_known_by_its_operation() {
        let call = r#"{"operationName":"B","query":"query A { a }\nmutation B($n: Int) { b }","variables":{"n":1}}"#;
        assert_eq!(sent("", call), ("mutation B".into(), vec!["variables.n=1".into()]));
        assert_eq!(sent("", r#"{"query":"{ inbox }"}"#).0, QUERY);
        let call = r#"{"jsonrpc":"2.0","id":7,"method":"pay","params":[5]}"#;
        assert_eq!(sent("", call), ("call pay".into(), vec!["params.0=5".into()]));
    }
}
