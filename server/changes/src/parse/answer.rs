//! The shape of an answer, and the records in it.

use std::{borrow::Cow, sync::LazyLock};

use mynah_model::{Answer, Record, Request, shorten};
use regex_lite::Regex;
use serde_json::Value;
use url::Url;

use super::plain_text;
use crate::{meaning, words};

/// The trait that holds the heading of a page.
pub const HEADING: &str = "<heading>";
/// An answer with more keys is a record, whose flags and status are its own data.
const SMALL_ANSWER_KEYS: usize = 4;
/// How deep in an answer its verdicts and errors are looked for.
const ANSWER_DEPTH: usize = 3;
const LONGEST_SHORT_TEXT: usize = 200;
const MOST_RECORDS: usize = 2000;

static PASSWORD_FIELD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)<input[^>]+type=["']?password"#).expect("the pattern is fixed"));
static FIRST_HEADING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)<h[12][^<>]*>\s*([^<>\s][^<>]*)</h").expect("the pattern is fixed"));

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
        let is_word =
            |text: &str| text.chars().all(|c| c.is_alphabetic() || "-_".contains(c)) && !meaning::is_opaque(text);
        let item = |(name, value): (Cow<str>, Cow<str>)| match is_word(&value) && !words::is_confidential(&name) {
            true => format!("{name}={value}"),
            false => name.into_owned(),
        };
        // A number that the request's own address had, such as its page, says nothing of how it went.
        let is_carried = |(name, value): &(Cow<str>, Cow<str>)| {
            value.parse::<u64>().is_ok() && request.fields.get(&format!("?{name}")).is_some_and(|own| own == value)
        };
        let names: Vec<_> = url.query_pairs().filter(|pair| !is_carried(pair)).map(item).collect();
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
        let heading = FIRST_HEADING.captures(raw.body).map(|found| shorten(found[1].trim(), LONGEST_SHORT_TEXT));
        answer.traits.extend(heading.map(|heading| (HEADING.into(), heading)));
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
    // An edited record has a status of its own, but then it repeats what was sent.
    let mut edited =
        request.fields.keys().filter_map(|field| field.rsplit('.').next()).filter(|key| *key != "id").peekable();
    let is_about_call = request.method == "POST"
        || depth == 0
            && request.method != "DELETE"
            && edited.peek().is_some()
            && !edited.any(|key| entries.contains_key(key));
    let says_success = entries.iter().any(|(key, value)| value.is_boolean() && words::is_success_flag(key));
    for (key, value) in entries {
        let name = format!("{path}{key}");
        let mut sent = request.fields.iter().filter(|(field, _)| field.rsplit('.').next() == Some(key)).map(|it| it.1);
        let (first, is_only) = (sent.next(), sent.next().is_none());
        let is_echo = first.is_some();
        if let Some((sent, text)) = first.zip(plain_text(value)).filter(|_| is_only && !words::is_technical(key)) {
            answer.echoes.insert(name.clone(), meaning::is_same(sent, &text) || meaning::is_opaque(sent));
        }
        if depth == 0 && !is_empty(value) && !meaning::is_passing(key) && !meaning::is_number(key) {
            answer.keys.push(name.clone());
        }
        if words::is_error(key) && !is_empty(value) && !is_echo {
            let message = message_in(value).map_or_else(|| format!("{key}: {value}"), String::from);
            answer.error.get_or_insert(shorten(&message, LONGEST_SHORT_TEXT));
        }
        let is_small = entries.len() <= SMALL_ANSWER_KEYS && (depth == 0 || entries.len() == 1) && !is_echo;
        let is_flag = value.is_boolean() && (words::is_success_flag(key) || is_small);
        // With no id it is a report on the call, and no record.
        let is_report = (is_small || depth == 0 && !is_echo) && !entries.contains_key("id");
        let is_status = words::is_status(key) && !is_echo;
        let is_count = matches!(value.as_u64(), Some(0 | 1));
        if let Some(text) = plain_text(value).filter(|text| !meaning::is_passing(text)) {
            let entry = (name.clone(), shorten(&text, LONGEST_SHORT_TEXT));
            let is_status_word = is_status && text.chars().all(|c| c.is_alphabetic() || c == '_');
            // Beside "ok", a status is that of the call, whichever record it was about.
            let is_outcome = is_status_word && says_success;
            if is_flag || is_outcome || is_report && (is_status && (is_small || value.is_string()) || is_count) {
                answer.verdicts.extend([entry]);
            } else if is_status_word && is_about_call {
                answer.traits.extend([entry]);
            }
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
