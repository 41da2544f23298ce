//! The names that programmers give to fields. They are the same whatever language a site is in.

/// The last word of a field that belongs to the protocol and not to the task.
const TECHNICAL: [&str; 22] = [
    "csrf",
    "xsrf",
    "csrfmiddlewaretoken",
    "token",
    "nonce",
    "signature",
    "checksum",
    "hash",
    "etag",
    "rev",
    "revision",
    "version",
    "session",
    "sessionid",
    "timestamp",
    "ts",
    "viewstate",
    "eventvalidation",
    "seq",
    "elapsed",
    "referer",
    "referrer",
];
/// A word in the name of a field whose value is never stored.
const CONFIDENTIAL: [&str; 14] = [
    "password",
    "passwd",
    "pwd",
    "secret",
    "token",
    "csrf",
    "xsrf",
    "auth",
    "authorization",
    "apikey",
    "cookie",
    "session",
    "sessionid",
    "sid",
];
const ERRORS: [&str; 5] = ["error", "errors", "exception", "fault", "violations"];
/// Keys whose `false` is a refusal, however large the answer is.
const SUCCESS_FLAGS: [&str; 3] = ["ok", "success", "succeeded"];
/// Keys whose text says how a call went, in a small answer.
const STATUS_KEYS: [&str; 4] = ["status", "result", "code", "state"];

/// The words of a name in any case style, in lower case.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn ends_in(name: &str, list: &[&str]) -> bool {
    words_of(name).last().is_some_and(|word| list.contains(&word.as_str()))
}

pub fn is_technical(name: &str) -> bool {
    ends_in(name, &TECHNICAL)
}

pub fn is_confidential(name: &str) -> bool {
    let words = words_of(name);
    words.iter().chain([&words.concat()]).any(|word| CONFIDENTIAL.contains(&word.as_str()))
}

pub fn is_error(key: &str) -> bool {
    words_of(key).iter().any(|word| ERRORS.contains(&word.as_str()))
}

pub fn is_success_flag(key: &str) -> bool {
    ends_in(key, &SUCCESS_FLAGS)
}

pub fn is_status(key: &str) -> bool {
    ends_in(key, &STATUS_KEYS)
}
