//! A flow's names for keys. It has what the browser reported, or one of Puppeteer's codes for a key's place.

pub const MODIFIERS: [&str; 4] = ["Alt", "Control", "Meta", "Shift"];
/// By themselves these do nothing to a page. The text that they help to type is in a `change`.
const SILENT: &str =
    "AltGraph CapsLock NumLock ScrollLock Dead Process Unidentified Compose Convert NonConvert Fn OS Hyper Super";
#[rustfmt::skip]
const CODES: [(&str, &str); 20] = [
    ("Space", " "), ("Semicolon", ";"), ("Equal", "="), ("Comma", ","), ("Minus", "-"), ("Period", "."), ("Slash", "/"),
    ("Backquote", "`"), ("BracketLeft", "["), ("Backslash", "\\"), ("BracketRight", "]"), ("Quote", "'"), ("NumpadEnter", "Enter"),
    ("NumpadAdd", "+"), ("NumpadSubtract", "-"), ("NumpadMultiply", "*"), ("NumpadDivide", "/"), ("NumpadDecimal", "."),
    ("\r", "Enter"), ("\n", "Enter"),
];

/// As a plan names it. `None` for a key that is passed over.
pub fn key_of(name: &str, is_shifted: bool) -> Option<String> {
    let by_place =
        ["Key", "Digit", "Numpad"].iter().find_map(|start| name.strip_prefix(start).filter(|it| it.len() == 1));
    let modifier = MODIFIERS.iter().find(|own| matches!(name.strip_prefix(**own), Some("Left" | "Right")));
    let coded = CODES.iter().find(|(code, _)| *code == name).map(|(_, key)| key);
    match (by_place, modifier.or(coded)) {
        _ if SILENT.split(' ').any(|silent| silent == name) => None,
        (Some(key), _) => Some(if is_shifted { key.to_uppercase() } else { key.to_lowercase() }),
        (_, Some(key)) => Some((*key).into()),
        _ => Some(name.into()),
    }
}
