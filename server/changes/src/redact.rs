//! What a recording may keep of requests and forms: no secret in any encoding, and of a token only that it is one.
//!
//! A token becomes a digest, so that learning can still see that a request sent the id which a row had. The salt is
//! thrown away with the redactor.

use std::sync::LazyLock;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use mynah_model::{Answer, ControlKind, Facts, MASK, Record, Request, RequestLog, is_distinctive, without_secret};
use regex_lite::{Captures, Regex};
use sha2::{Digest, Sha256};

use crate::{
    meaning::{self, DIGEST, MIN_TELLING_LETTERS, fold},
    words,
};

const LONGEST_VALUE: usize = 20_000;
const DIGEST_BYTES: usize = 8;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w.~%+-]+").expect("the pattern is fixed"));

pub struct Redactor {
    secrets: Vec<String>,
    /// What the person entered. The recording has it anyway, however much it looks like a token.
    entered: Vec<String>,
    salt: String,
}

impl Redactor {
    pub fn new(secrets: Vec<String>, entered: Vec<String>) -> Self {
        let salt = uuid::Uuid::new_v4().to_string();
        Self { secrets, entered: entered.iter().map(|text| fold(text)).collect(), salt }
    }

    fn digest(&self, text: &str) -> String {
        let hash = Sha256::digest(format!("{}{text}", self.salt));
        DIGEST.to_owned() + &hash[..DIGEST_BYTES].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    }

    pub(crate) fn is_entered(&self, text: &str) -> bool {
        self.entered.contains(&fold(text))
    }

    fn was_entered(&self, text: &str) -> bool {
        let letters = fold(text);
        self.entered.iter().any(|entered| entered.contains(&letters))
    }

    /// A page may send a password as it is typed, a key at a time.
    fn is_secret(&self, text: &str) -> bool {
        let is_beginning = |secret: &str| secret.starts_with(text) && text.len() >= MIN_TELLING_LETTERS;
        self.secrets.iter().any(|secret| {
            let is_encoded = text.trim_end_matches('=') == BASE64_STANDARD_NO_PAD.encode(secret);
            let is_itself = text == secret && is_distinctive(secret);
            is_encoded || is_itself || (text == secret || is_beginning(secret)) && !self.is_entered(text)
        })
    }

    fn text(&self, text: &str) -> String {
        if self.is_secret(text) {
            return MASK.into();
        }
        let text: String = text.chars().take(LONGEST_VALUE).collect();
        let text = self.secrets.iter().fold(text, |text, secret| without_secret(&text, secret, MASK));
        if !meaning::is_opaque(&text) || self.was_entered(&text) {
            return text;
        }
        // In Base64 a slash cuts a token into pieces, each too short to be known for one.
        let is_base64 = text.ends_with('=') || text.contains('+') && !text.contains(' ');
        if is_base64 {
            return self.digest(&text);
        }
        let hide = |token: &Captures| match &token[0] {
            token if meaning::is_opaque(token) && !self.was_entered(token) => self.digest(token),
            token => token.into(),
        };
        TOKEN.replace_all(&text, hide).into_owned()
    }

    fn field(&self, name: &str, value: &str) -> String {
        match self.text(value) {
            text if text != value || value.is_empty() || !words::is_confidential(name) => text,
            _ if self.secrets.iter().any(|secret| secret == value) => MASK.into(),
            text if self.was_entered(value) || meaning::flag(value).is_some() => text,
            _ => self.digest(value),
        }
    }

    fn request(&self, request: &mut Request) {
        request.path = request.path.split('/').map(|segment| self.segment(segment)).collect::<Vec<_>>().join("/");
        let fields = request.fields.drain(..).map(|(name, value)| (self.segment(&name), self.field(&name, &value)));
        request.fields = fields.collect();
        request.headers.values_mut().for_each(|value| *value = self.text(value));
    }

    /// A plain word in a path or a name is no password, even if it is spelled like one.
    fn segment(&self, text: &str) -> String {
        if is_distinctive(text) { self.text(text) } else { text.into() }
    }

    fn answer(&self, answer: &mut Answer) {
        let texts = answer
            .error
            .iter_mut()
            .chain(&mut answer.text)
            .chain(answer.verdicts.values_mut())
            .chain(answer.traits.values_mut());
        texts.chain(&mut answer.redirect).for_each(|text| *text = self.text(text));
    }

    fn record(&self, record: &mut Record) {
        record.iter_mut().for_each(|(key, value)| *value = self.field(key, value));
    }

    pub fn log(&self, log: &mut RequestLog) {
        log.gestures.iter_mut().for_each(|gesture| self.facts(&mut gesture.facts));
        log.reads.iter_mut().flat_map(|(_, records)| records).for_each(|record| self.record(record));
        for logged in &mut log.requests {
            self.request(&mut logged.request);
            logged.answer.iter_mut().for_each(|answer| self.answer(answer));
            logged.records.iter_mut().for_each(|record| self.record(record));
        }
    }

    pub fn facts(&self, facts: &mut Facts) {
        facts.marks.values_mut().chain(facts.terms.values_mut()).for_each(|mark| *mark = self.text(mark));
        for control in &mut facts.controls {
            let name = if control.kind == ControlKind::Hidden { control.name.as_str() } else { "" };
            for text in control.value.iter_mut().chain([&mut control.shown]) {
                *text = self.field(name, text);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(name: &str, value: &str) -> String {
        let entered = ["DE89 3704 0044 0532 0130 00x1y2z".into(), "marta".into()];
        Redactor::new(vec!["maple-27".into(), "cat".into()], entered.into()).field(name, value)
    }

    #[test]
    fn a_password_goes_in_every_form() {
        for sent in ["maple-27", "maple-2", "bWFwbGUtMjc=", "cat", "marta:maple-27"] {
            assert!(kept("p", sent).ends_with(MASK), "{sent}");
        }
        assert!(kept("p", "bWFydGE6bWFwbGUtMjc=").starts_with(DIGEST));
    }

    #[test]
    fn a_token_is_kept_only_as_far_as_it_equals_another() {
        let id = "3b241101-e2bb-4255-8caf-4136c566a962";
        assert!(!kept("id", id).contains(id));
        let redactor = Redactor::new(Vec::new(), Vec::new());
        assert_eq!(redactor.text(&format!("/files/{id}/edit")), format!("/files/{}/edit", redactor.text(id)));
        assert!(kept("api_key", "short").starts_with(DIGEST));
    }

    #[test]
    fn what_was_entered_and_plain_words_stay() {
        for value in ["DE89370400440532013000x1y2z", "marta", "catalogue", "draft"] {
            assert_eq!(kept("field", value), value);
        }
    }
}
