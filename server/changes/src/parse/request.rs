//! The fields of a request, whatever its encoding.

use std::convert::Infallible;

use futures::{FutureExt, stream};
use indexmap::IndexMap;
use mynah_model::{Request, Sender, address::is_same_site};
use serde_json::Value;
use url::{Url, form_urlencoded};

use super::{call::take_operation, plain_text};
use crate::words;

/// The value of a body that is no text.
const UNREADABLE: &str = "opaque~bytes";
/// A form can only POST, so it names another method in this field.
const METHOD_OVERRIDE: &str = "_method";

type Fields = IndexMap<String, String>;

/// A request as the browser holds it.
pub struct Raw<'a> {
    pub method: &'a str,
    pub url: &'a str,
    /// The address of the page that sends it.
    pub page: &'a str,
    pub sender: Sender,
    pub content_type: &'a str,
    pub headers: &'a [(String, String)],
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
    let headers = raw.headers.iter().filter(|(name, _)| !words::is_confidential(name));
    Request {
        method: fields
            .shift_remove(METHOD_OVERRIDE)
            .filter(|it| !it.is_empty())
            .map_or(raw.method.into(), |it| it.to_uppercase()),
        headers: headers.map(|(name, value)| (format!("^{name}"), value.clone())).collect(),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::QUERY;

    fn sent(content_type: &str, body: &str) -> (String, Vec<String>) {
        let (url, page) = ("https://shop.example/save?step=2", "https://shop.example/");
        let raw = Raw {
            method: "POST",
            url,
            page,
            sender: Sender::Script,
            content_type,
            headers: &[],
            body: body.as_bytes(),
        };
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
        let call =
            r#"{"query":"mutation Share($to: ID = 1) { ok: invite(to: $to, as: OWNER) { user(size: 2) } publish }"}"#;
        assert_eq!(sent("", call), ("mutation Share: invite publish".into(), vec!["arguments.as=OWNER".into()]));
        let call = r#"{"jsonrpc":"2.0","id":7,"method":"pay","params":[5]}"#;
        assert_eq!(sent("", call), ("call pay".into(), vec!["params.0=5".into()]));
    }
}
