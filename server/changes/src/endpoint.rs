//! Where a request goes, and which parts of its path are data.

use indexmap::IndexMap;
use mynah_model::{Chatter, Endpoint, Request, template::WILDCARD};
use percent_encoding::percent_decode_str;

use crate::meaning;

pub fn segments(path: &str) -> impl Iterator<Item = String> {
    path.split('/').map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned())
}

/// A number or a token, and not a word such as `v2`.
pub fn is_id(segment: &str) -> bool {
    let digits = segment.chars().filter(char::is_ascii_digit).count();
    digits > 1 || digits == 1 && segment.len() == 1 || meaning::is_opaque(segment)
}

/// The path with a wildcard for each id, and for each segment that `is_data`.
pub fn pattern(path: &str, is_data: impl Fn(&str) -> bool) -> String {
    let parts = path.split('/').zip(segments(path));
    let parts =
        parts.map(|(raw, text)| if is_id(&text) || !text.is_empty() && is_data(&text) { WILDCARD } else { raw });
    parts.collect::<Vec<_>>().join("/")
}

pub fn fits(pattern: &str, path: &str) -> bool {
    let (wanted, own): (Vec<_>, Vec<_>) = (pattern.split('/').collect(), path.split('/').collect());
    wanted.len() == own.len() && wanted.iter().zip(own).all(|(wanted, own)| [WILDCARD, own].contains(wanted))
}

pub fn endpoint_of(request: &Request, is_data: impl Fn(&str) -> bool) -> Endpoint {
    Endpoint {
        method: request.method.clone(),
        origin: if request.is_own_origin { String::new() } else { request.origin.clone() },
        path: pattern(&request.path, is_data),
        operation: request.operation.clone(),
    }
}

/// All but the path agrees.
pub fn is_near(endpoint: &Endpoint, request: &Request) -> bool {
    let is_same_origin = endpoint.origin == request.origin || endpoint.origin.is_empty() && request.is_own_origin;
    is_same_origin && endpoint.method == request.method && endpoint.operation == request.operation
}

pub fn goes_to(endpoint: &Endpoint, request: &Request) -> bool {
    is_near(endpoint, request) && fits(&endpoint.path, &request.path)
}

/// The request's fields, after the segments of its path that `pattern` leaves open.
pub fn fields_of(request: &Request, pattern: &str) -> IndexMap<String, String> {
    let open = pattern.split('/').zip(segments(&request.path)).filter(|(wanted, _)| *wanted == WILDCARD);
    let in_path = open.zip(1..).map(|((_, segment), number)| (format!("/{number}"), segment));
    in_path.chain(request.fields.clone()).collect()
}

/// A field's name without the numbers of list items.
pub fn family(name: &str) -> String {
    let parts = name.split(['.', '[', ']']).filter(|part| !part.is_empty() && !is_id(part));
    parts.collect::<Vec<_>>().join(".")
}

/// The names at the top of a request, which stay the same whatever its data.
pub fn names_of(request: &Request) -> Vec<String> {
    let top = |name: &String| family(name).split('.').next().unwrap_or_default().to_owned();
    let mut names: Vec<_> = request.fields.keys().map(top).collect();
    names.sort();
    names.dedup();
    names
}

/// Whether it is this chatter. Where a change has the same endpoint, only the very same names tell.
pub fn is_chatter(chatter: &Chatter, request: &Request, is_shared: bool) -> bool {
    goes_to(&chatter.endpoint, request) && (!is_shared || chatter.names == names_of(request))
}
