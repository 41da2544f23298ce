//! The passwords of one recording. They are held in memory only, to take them out of all that is stored.

use indexmap::{IndexMap, IndexSet};
use mynah_model::{Event, EventKind, MASK, PASSWORD_WORDS, Word, join_words, split_words, without_secret};
use serde_json::Value;

use crate::recording::clock::start_of;

/// Fields whose text is Mynah's own and would not parse if it were masked.
pub const STRUCTURAL: [&str; 15] = [
    "type", "kind", "strategy", "cause", "document", "file", "purpose", "remark", "test", "family", "toldBy", "action",
    "status", "runId", "stepId",
];
const NEAR_TYPING_MS: u64 = 10_000;
/// A password that is spelled out is heard as several words.
const MOST_PASSWORD_WORDS: usize = 12;
/// What follows “the password is” is masked up to a pause this long.
const SENTENCE_PAUSE_MS: u64 = 1000;
/// What stands between “password” and the password, in the languages of `PASSWORD_WORDS`.
const COPULAS: &str = "is ist lautet est es é è är er on to je это 是 は 는";

#[derive(Default)]
pub struct Secrets {
    seen: IndexSet<String>,
    /// What each field has held, less the beginnings of what was then typed in full.
    by_field: IndexMap<String, Vec<String>>,
}

impl Secrets {
    pub fn number(&mut self, field: String, value: &str) -> usize {
        let held = self.by_field.entry(field).or_default();
        held.retain(|earlier| !value.starts_with(earlier));
        if !value.is_empty() && held.iter().all(|earlier| !earlier.starts_with(value)) {
            held.push(value.into());
        }
        self.seen.insert_full(value.into()).0
    }

    pub fn values(&self) -> impl Iterator<Item = &String> {
        self.by_field.values().flatten()
    }

    pub fn scrub(&self, event: Event) -> Event {
        let Some(Ok(mut json)) = self.values().next().map(|_| serde_json::to_value(&event)) else { return event };
        self.scrub_json(&mut json);
        serde_json::from_value(json).unwrap_or(event)
    }

    pub fn scrub_json(&self, json: &mut Value) {
        match json {
            Value::String(text) => self.values().for_each(|secret| *text = without_secret(text, secret, MASK)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            Value::Object(fields) => {
                let texts = fields.iter_mut().filter(|(name, _)| !STRUCTURAL.contains(&name.as_str()));
                texts.for_each(|(_, value)| self.scrub_json(value));
            }
            _ => {}
        }
    }

    /// In speech even a plain word goes: nothing is lost by it.
    pub fn scrub_speech(&self, said: &str) -> String {
        self.values().fold(without_announced_passwords(said), |said, secret| {
            let is_secret =
                |word: &str| word.trim_matches(|c: char| c.is_ascii_punctuation()).eq_ignore_ascii_case(secret);
            let said = without_secret(&said, secret, MASK);
            said.split(' ')
                .map(|word| if word == secret || is_secret(word) { MASK } else { word })
                .collect::<Vec<_>>()
                .join(" ")
        })
    }
}

/// The same for a written narration, whose password may have been typed before the recording began.
pub fn without_announced_passwords(said: &str) -> String {
    let in_line = |line: &str| {
        let words = split_words(line).into_iter().map(|text| Word { text: text.into(), start: 0, end: 0 }).collect();
        let masked: Vec<_> = without_passwords(words, &[]).into_iter().map(|word| word.text).collect();
        if masked.iter().any(|word| word == MASK) { join_words(masked.iter().map(String::as_str)) } else { line.into() }
    };
    said.split('\n').map(in_line).collect::<Vec<_>>().join("\n")
}

/// Whether these words end as “the password is” does. A word of one language may be several here.
fn announces_password(words: &[String]) -> bool {
    let ends_with = |name: &str| {
        (1..=words.len().min(MOST_PASSWORD_WORDS)).any(|count| words[words.len() - count..].concat() == name)
    };
    let copulas = COPULAS.split(' ').filter(|copula| words.last().is_some_and(|last| last.ends_with(copula)));
    copulas.into_iter().any(|copula| PASSWORD_WORDS.iter().any(|word| ends_with(&format!("{word}{copula}"))))
}

/// Heard words, with a mask for a `known` password, and for whatever is said to be one: its spelling is anyone's guess.
pub fn without_passwords(mut words: Vec<Word>, known: &[String]) -> Vec<Word> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let heard: Vec<_> = words.iter().map(|word| letters(&word.text)).collect();
    let mut is_secret = vec![false; words.len()];
    for start in 0..words.len() {
        let end = (start + 1..=words.len().min(start + MOST_PASSWORD_WORDS))
            .find(|end| known.iter().any(|secret| letters(secret) == heard[start..*end].concat()));
        is_secret[start..end.unwrap_or(start)].fill(true);
        let is_announced = announces_password(&heard[..start]);
        let rest = (start..words.len()).find(|at| {
            words[*at].text.ends_with(['.', '?', '。', '？'])
                || words.get(at + 1).is_none_or(|next| next.start > words[*at].end + SENTENCE_PAUSE_MS)
        });
        is_secret[start..rest.filter(|_| is_announced).map_or(start, |last| last + 1)].fill(true);
    }
    words.iter_mut().zip(is_secret).filter(|(_, is_secret)| *is_secret).for_each(|(word, _)| word.text = MASK.into());
    words
}

/// For words that are transcribed when the passwords are no longer known: all that was said around their typing goes.
pub fn without_unknown_passwords(mut words: Vec<Word>, events: &[Event]) -> Vec<Word> {
    let began = start_of("audio", events);
    let typings =
        events.iter().filter(|event| matches!(&event.what, EventKind::Input(input) if input.secret.is_some()));
    for typing in typings {
        let near = words.iter_mut().filter(|word| (began + word.start).abs_diff(typing.at) < NEAR_TYPING_MS);
        near.for_each(|word| word.text = MASK.into());
    }
    without_passwords(words, &[])
}

#[cfg(test)]
mod tests {
    use mynah_model::Cause;

    use super::*;

    fn typed(values: &[&str]) -> Secrets {
        let mut secrets = Secrets::default();
        values.iter().for_each(|value| _ = secrets.number("field".into(), value));
        secrets
    }

    fn visit(url: &str) -> Event {
        Event { at: 1, tab: 0, frame: None, what: EventKind::Navigate { url: url.into(), cause: Cause::Page } }
    }

    #[test]
    fn a_password_is_masked_whole_and_not_by_its_beginning() {
        let secrets = typed(&["Summer", "Summer-2026"]);
        assert_eq!(secrets.scrub(visit("/Summer?p=Summer-2026")), visit("/Summer?p=•••"));
    }

    #[test]
    fn a_password_that_was_cleared_stays_secret() {
        assert_eq!(typed(&["Summer-2026", "Summ", ""]).scrub(visit("/?p=Summer-2026")), visit("/?p=•••"));
    }

    #[test]
    fn a_spoken_password_is_masked_if_it_is_known_or_announced() {
        let speech = "type Summer 2026 then the PIN is four two. Go on".split(' ').map(|text| Word {
            text: text.into(),
            start: 0,
            end: 0,
        });
        let left: Vec<_> =
            without_passwords(speech.collect(), &["summer-2026".into()]).into_iter().map(|word| word.text).collect();
        assert_eq!(left.join(" "), "type ••• ••• then the PIN is ••• ••• Go on");
    }

    #[test]
    fn a_password_is_masked_in_a_sentence_that_has_no_spaces() {
        let masked = |text: &str, known: &[String]| {
            let words =
                split_words(text).into_iter().map(|text| Word { text: text.into(), start: 0, end: 0 }).collect();
            join_words(without_passwords(words, known).iter().map(|word| word.text.as_str()))
        };
        assert_eq!(masked("输入Summer2026然后登录", &["summer-2026".into()]), "输入•••然后登录");
        assert_eq!(masked("パスワードはSakura9。次へ", &[]), "パスワードは•••次へ");
        assert_eq!(masked("Das Passwort ist Sommer. Weiter", &[]), "Das Passwort ist ••• Weiter");
    }

    #[test]
    fn a_plain_password_goes_from_the_narration() {
        assert_eq!(
            typed(&["cat"]).scrub_speech("type Cat, then open the catalogue"),
            "type ••• then open the catalogue"
        );
    }
}
