//! What a run of keystrokes did to a field.

use mynah_model::{Input, Probe, Typing, TypingMode};

use crate::{
    deeds::{Deed, Kind},
    effects::Effects,
    narration::letters,
};

#[derive(Clone, Debug, Default)]
pub struct Typed {
    pub before: String,
    pub value: String,
    pub keys: String,
    pub replaced: bool,
    pub pasted: Option<String>,
    pub secret: Option<usize>,
    pub spread: bool,
    /// The caret was put in the field by a click.
    pub clicked: bool,
}

impl From<&Input> for Typed {
    fn from(input: &Input) -> Self {
        let Input { before, value, typed: keys, replaced, pasted, secret, .. } = input.clone();
        Self { before, value, keys, replaced, pasted, secret, spread: false, clicked: false }
    }
}

impl Typed {
    /// Takes in a later edit of the same field.
    pub fn then(self, later: Self) -> Self {
        let keys = if later.replaced { later.keys } else { self.keys + &later.keys };
        Self {
            before: self.before,
            keys,
            replaced: self.replaced || later.replaced,
            pasted: later.pasted.or(self.pasted),
            ..later
        }
    }

    /// Whether the page took the start of the text out of the field: a console takes each key, and tags end at a comma.
    fn is_handed_on(&self, effects: &Effects) -> bool {
        let Some(start) = self.keys.strip_suffix(&self.value).filter(|start| !letters(start).is_empty()) else {
            return false;
        };
        let is_shown = |part: &str| effects.offered().any(|text| text.contains(part.trim()));
        self.value.chars().count() == 1 && is_shown(&self.keys)
            || start.trim_end().ends_with([',', ';']) && start.split([',', ';']).all(is_shown)
    }

    /// The text that the person meant to enter, and how. `next` holds the effects of leaving the field;
    /// `resumes` says that the caret was still where earlier typing had left it.
    pub fn intent(&self, field: &Probe, own: &Effects, next: Option<&Effects>, resumes: bool) -> (String, Typing) {
        let how = |mode| Typing { mode, ..Typing::default() };
        if self.spread {
            return (self.value.clone(), how(TypingMode::Spread));
        }
        let is_emptied = own.last_seen(field).is_some_and(|seen| seen.visible && seen.value.is_empty());
        if !self.keys.is_empty() && (field.conduit || is_emptied || self.is_handed_on(own) || self.value.is_empty()) {
            let mode = if field.conduit { TypingMode::Insert } else { TypingMode::Replace };
            return (self.keys.clone(), Typing { transient: true, ..how(mode) });
        }
        if field.rich && resumes && !self.keys.is_empty() {
            return (self.keys.clone(), how(TypingMode::Insert));
        }
        // A digit that is added to a number makes another number.
        let is_number = |text: &str| !text.contains(char::is_alphabetic) && text.trim().parse::<f64>().is_ok();
        let is_added =
            !self.replaced && self.value != self.before && !(is_number(&self.before) && is_number(&self.value));
        if is_added && !letters(&self.before).is_empty() {
            if let Some(added) = self.value.strip_prefix(&self.before) {
                let added = if field.rich && !self.keys.is_empty() { &self.keys } else { added };
                return (
                    added.into(),
                    how(if field.rich && resumes { TypingMode::Insert } else { TypingMode::Append }),
                );
            }
            if let Some(added) = self.value.strip_suffix(&self.before) {
                return (added.into(), how(TypingMode::Prepend));
            }
        }
        let settled =
            next.into_iter().chain([own]).find_map(|effects| effects.last_seen(field)).map(|seen| &seen.value);
        let value = settled.filter(|settled| is_reformatting(&self.value, settled)).unwrap_or(&self.value);
        let masked = !field.rich && *value != self.keys && is_reformatting(&self.keys, value);
        (value.clone(), Typing { masked, ..Typing::default() })
    }
}

pub fn is_reformatting(typed: &str, shown: &str) -> bool {
    let number = |text: &str| text.replace(|c: char| !c.is_ascii_digit() && c != '.', "").parse::<f64>().ok();
    let is_same_number = typed.parse::<f64>().is_ok() && number(typed) == number(shown);
    !letters(typed).is_empty() && (letters(typed) == letters(shown) || is_same_number)
}

/// A code typed across boxes that pass the focus on is one value.
pub fn join_boxes(deeds: Vec<Deed>) -> Vec<Deed> {
    let mut joined: Vec<Deed> = Vec::new();
    for deed in deeds {
        if let Some(first) = joined.last_mut()
            && !first.shares_target(&deed)
            && let (Kind::Type(code), Some(part)) = (&mut first.kind, deed.typed())
            && let (Some(one), Some(other)) = (&first.target, &deed.target)
            && one.document == other.document
            && one
                .ancestors
                .iter()
                .take(3)
                .any(|ancestor| other.ancestors.iter().take(3).any(|shared| shared == ancestor))
            && part.value.chars().count() <= 6
            && (code.spread || code.value.chars().count() <= 6)
            && part.secret.is_some() == code.secret.is_some()
            && (one.fingerprint.classes == other.fingerprint.classes && !is_labelled_apart(one, other))
        {
            code.value += &part.value;
            code.spread = true;
            first.absorb(deed);
        } else {
            joined.push(deed);
        }
    }
    joined
}

/// "Day" and "Month" are two facts, but "Digit 1" and "Digit 2" are one.
fn is_labelled_apart(one: &Probe, other: &Probe) -> bool {
    let words = |probe: &Probe| letters(&probe.fingerprint.name).replace(|c: char| c.is_ascii_digit(), "");
    (one.r#box[2] > 70.0 || one.fingerprint.role == "spinbutton")
        && !words(other).is_empty()
        && words(one) != words(other)
}
