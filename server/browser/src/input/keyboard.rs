//! Trusted key events.

use futures::future::try_join_all;
use mynah_model::Modifiers;

use crate::{
    Error, Result, Tab,
    cdp::{Call, input},
};

const MODIFIERS: [(&str, Modifiers); 4] = [("Alt", 1), ("Control", 2), ("Meta", 4), ("Shift", 8)];
const ALT: Modifiers = 1;
const CONTROL: Modifiers = 2;
const META: Modifiers = 4;
const SHIFT: Modifiers = 8;

/// Names with their Windows key codes, which older pages still read.
#[rustfmt::skip]
const NAMED: [(&str, u32); 21] = [
    ("Backspace", 8), ("Tab", 9), ("Enter", 13), ("Shift", 16), ("Control", 17), ("Alt", 18), ("CapsLock", 20),
    ("Escape", 27), ("PageUp", 33), ("PageDown", 34), ("End", 35), ("Home", 36), ("ArrowLeft", 37), ("ArrowUp", 38),
    ("ArrowRight", 39), ("ArrowDown", 40), ("Insert", 45), ("Delete", 46), ("Meta", 91), ("ContextMenu", 93), ("Pause", 19),
];

/// The characters of a US keyboard's other keys, plain and shifted.
#[rustfmt::skip]
const PUNCTUATION: [(&str, &str, u32); 12] = [
    (" ", "Space", 32), (";:", "Semicolon", 186), ("=+", "Equal", 187), (",<", "Comma", 188), ("-_", "Minus", 189),
    (".>", "Period", 190), ("/?", "Slash", 191), ("`~", "Backquote", 192), ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220), ("]}", "BracketRight", 221), ("'\"", "Quote", 222),
];

/// A key with the modifiers held for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Chord {
    pub key: String,
    pub modifiers: Modifiers,
}

impl Chord {
    pub fn modifier_bits(names: &[impl AsRef<str>]) -> Modifiers {
        let held = MODIFIERS.iter().filter(|(name, _)| names.iter().any(|held| held.as_ref() == *name));
        held.map(|(_, bit)| bit).sum()
    }

    /// Reads `Enter`, `a` or `Control+Shift+k`.
    pub fn parse(text: &str) -> Result<Self> {
        let unknown = || Error::UnknownKey(text.into());
        let split = text.strip_suffix('+').unwrap_or(text).rfind('+').map_or(0, |plus| plus + 1);
        let canonical = |name: &str| match name.to_lowercase().as_str() {
            "ctrl" => Some("Control".into()),
            "cmd" | "command" => Some("Meta".into()),
            "space" => Some(" ".into()),
            "option" => Some("Alt".into()),
            "left" | "right" | "up" | "down" => NAMED
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(&format!("arrow{name}")))
                .map(|(known, _)| (*known).into()),
            "esc" => Some("Escape".into()),
            "return" => Some("Enter".into()),
            _ if name.chars().count() == 1 || function_key(name).is_some() => Some(name.to_owned()),
            _ => NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(known, _)| (*known).to_owned()),
        };
        let held: Vec<String> =
            text[..split].split_terminator('+').map(canonical).collect::<Option<_>>().ok_or_else(unknown)?;
        let modifiers = Self::modifier_bits(&held);
        if modifiers.count_ones() as usize != held.len() {
            return Err(unknown());
        }
        Ok(Self { key: canonical(&text[split..]).ok_or_else(unknown)?, modifiers })
    }

    fn character(&self) -> Option<char> {
        self.key.chars().next().filter(|c| c.len_utf8() == self.key.len())
    }

    fn codes(&self) -> (String, u32) {
        let Some(c) = self.character() else {
            let named = NAMED.iter().find(|(name, _)| *name == self.key).map(|(_, code)| *code);
            return (self.key.clone(), named.or_else(|| function_key(&self.key)).unwrap_or(0));
        };
        let digit = ")!@#$%^&*(".find(c).map(|digit| digit as u32).or_else(|| c.to_digit(10));
        match (digit, PUNCTUATION.iter().find(|(characters, ..)| characters.contains(c))) {
            (Some(digit), _) => (format!("Digit{digit}"), 48 + digit),
            (_, Some((_, code, number))) => ((*code).into(), *number),
            _ if c.is_ascii_alphabetic() => (format!("Key{}", c.to_ascii_uppercase()), c.to_ascii_uppercase().into()),
            _ => (String::new(), 0),
        }
    }

    /// On a Mac these belong to the system and never reach a driven browser, and a Mac's viewer sends them to any.
    fn mac_command(&self) -> Option<String> {
        let is_shifted = self.modifiers & SHIFT != 0;
        let held = match self.modifiers & !SHIFT {
            CONTROL if cfg!(target_os = "macos") && self.character().is_some() => META,
            held => held,
        };
        let command = match (held, self.key.to_lowercase().as_str()) {
            (META, "a") => "selectAll",
            (META, "c") => "copy",
            (META, "v") => "paste",
            (META, "x") => "cut",
            (META, "z") if is_shifted => "redo",
            (META, "z") => "undo",
            (META, "arrowleft") => "moveToLeftEndOfLine",
            (META, "arrowright") => "moveToRightEndOfLine",
            (META, "arrowup") => "moveToBeginningOfDocument",
            (META, "arrowdown") => "moveToEndOfDocument",
            (META, "backspace") => "deleteToBeginningOfLine",
            (ALT, "arrowleft") => "moveWordLeft",
            (ALT, "arrowright") => "moveWordRight",
            (ALT, "backspace") => "deleteWordBackward",
            (ALT, "delete") => "deleteWordForward",
            _ => return None,
        };
        Some(command.to_owned() + if is_shifted && command.starts_with("move") { "AndModifySelection" } else { "" })
    }

    fn event(&self, down: bool) -> input::DispatchKeyEventParams {
        let (code, number) = self.codes();
        let text = match self.character() {
            _ if self.modifiers & !SHIFT != 0 => "",
            Some(_) => &self.key,
            None if self.key == "Enter" => "\r",
            None => "",
        };
        let kind = match (down, text) {
            (false, _) => input::DispatchKeyEventType::KeyUp,
            (true, "") => input::DispatchKeyEventType::RawKeyDown,
            (true, _) => input::DispatchKeyEventType::KeyDown,
        };
        input::DispatchKeyEventParams {
            key: Some(self.key.clone()),
            code: Some(code),
            windows_virtual_key_code: Some(number.into()),
            modifiers: Some(self.modifiers.into()),
            text: down.then(|| text.into()),
            commands: self.mac_command().filter(|_| down).map(|command| vec![command]),
            ..input::DispatchKeyEventParams::new(kind)
        }
    }
}

fn function_key(name: &str) -> Option<u32> {
    name.strip_prefix('F')?.parse::<u32>().ok().filter(|number| (1..=24).contains(number)).map(|number| 111 + number)
}

impl Tab {
    /// Like all input, it is sent at once and in order; awaiting it waits for the page to have handled it.
    pub fn key(&self, chord: &Chord, down: bool) -> Call {
        self.call(chord.event(down))
    }

    pub async fn press(&self, chord: &Chord) -> Result<()> {
        try_join_all([self.key(chord, true), self.key(chord, false)]).await.map(drop)
    }

    /// Enters text in one piece, as an input method or a paste does.
    pub fn insert(&self, text: &str) -> Call {
        self.call(input::InsertTextParams::new(text))
    }

    pub fn compose(&self, text: &str) -> Call {
        let end = text.encode_utf16().count() as i64;
        self.call(input::ImeSetCompositionParams::new(text, end, end))
    }

    /// Types each character with its own key. A line break or a tab is text here, and never submits or moves on.
    pub async fn type_text(&self, text: &str) -> Result<()> {
        let mut sent = Vec::new();
        for c in text.chars() {
            if c.is_control() || c.len_utf16() > 1 {
                try_join_all(sent.drain(..)).await?;
                self.insert(&c.to_string()).await?;
            } else {
                let chord = Chord { key: c.into(), modifiers: if c.is_ascii_uppercase() { SHIFT } else { 0 } };
                sent.extend([self.key(&chord, true), self.key(&chord, false)]);
            }
        }
        try_join_all(sent).await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_are_read_as_people_write_them() {
        for (text, key, modifiers) in
            [("enter", "Enter", 0), ("Ctrl+Shift+k", "k", 10), ("Control++", "+", 2), ("+", "+", 0), ("Space", " ", 0)]
        {
            assert_eq!(Chord::parse(text).unwrap(), Chord { key: key.into(), modifiers });
        }
        for text in ["", "Hyper+a", "a+b", "Banana", "Control+"] {
            assert!(Chord::parse(text).is_err(), "{text}");
        }
    }
}
