//! What a run of keystrokes did to a field. `steps::fill` works out what the person meant by it.

use mynah_model::Input;

#[derive(Clone, Debug, Default)]
pub struct TextEdit {
    pub before: String,
    pub value: String,
    /// The characters that were entered, less those taken back.
    pub keys: String,
    /// The earlier text was selected or deleted.
    pub replaced: bool,
    pub pasted: Option<String>,
    /// For a password: a number that is the same for equal values.
    pub secret: Option<usize>,
    pub is_code: bool,
    /// It went across several boxes.
    pub spread: bool,
    /// The caret was put in the field by a click.
    pub clicked: bool,
}

impl From<&Input> for TextEdit {
    fn from(input: &Input) -> Self {
        let Input { before, value, typed: keys, replaced, pasted, secret, is_code, .. } = input.clone();
        Self { before, value, keys, replaced, pasted, secret, is_code, spread: false, clicked: false }
    }
}

impl TextEdit {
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
}
