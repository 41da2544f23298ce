//! Whether heard words may be a text on the page. A speech model spells a name that it does not know by its sound.

/// The consonants of a text, with those that are easily confused made one.
fn sound_of(letters: &str) -> String {
    let spelled = [
        ("ph", "f"),
        ("gh", ""),
        ("x", "ks"),
        ("ce", "se"),
        ("ci", "si"),
        ("cy", "sy"),
        ("sh", "j"),
        ("tch", "j"),
        ("ge", "je"),
    ];
    let letters = spelled.iter().fold(letters.to_owned(), |text, (written, said)| text.replace(written, said));
    let said = letters.chars().filter(|c| !"aeiouwhy".contains(*c)).map(|c| match c {
        'c' | 'q' | 'g' => 'k',
        'z' => 's',
        'd' => 't',
        'b' => 'p',
        'v' => 'f',
        'm' => 'n',
        other => other,
    });
    let mut sound: Vec<_> = said.collect();
    sound.dedup();
    sound.into_iter().collect()
}

/// Both are lower-case letters and digits. Numbers must be the same.
pub fn sounds_like(heard: &str, text: &str) -> bool {
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    if heard == text || digits(heard) != digits(text) {
        return heard == text;
    }
    let (left, right) = (sound_of(heard), sound_of(text));
    let spelling = strsim::normalized_levenshtein(heard, text);
    match (right.chars().count(), strsim::levenshtein(&left, &right)) {
        (4.., 0) => spelling >= 0.3,
        (3, 0) if text.len() > 5 => spelling >= 0.4,
        (3, 0) | (5.., 1) => spelling >= 0.5,
        (_, 0 | 1) => spelling >= 0.7 && text.len() >= 5,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_known_by_its_sound_and_a_number_only_exactly() {
        for (heard, text) in
            [("innatek", "initech"), ("roybus", "rooibos"), ("fenwic", "fenwick"), ("so1030", "so1030")]
        {
            assert!(sounds_like(heard, text), "{heard} is {text}");
        }
        for (heard, text) in [("so1031", "so1030"), ("paid", "pat"), ("invoice", "initech"), ("then", "tea"), ("", "a")]
        {
            assert!(!sounds_like(heard, text), "{heard} is not {text}");
        }
    }
}
