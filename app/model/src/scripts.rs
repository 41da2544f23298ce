//! Words in scripts that put no spaces between them. There, each character stands for a word.

/// Chinese, Japanese, Thai, Lao, Burmese and Khmer, with their punctuation.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether a new word begins between two characters that have no space between them. Punctuation stays with its word.
pub fn is_word_break(before: char, after: char) -> bool {
    after.is_alphanumeric() && (is_unspaced(before) || is_unspaced(after))
}

pub fn split_words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split_whitespace() {
        let pairs = run.chars().zip(run.char_indices().skip(1));
        let breaks = pairs.filter(|(before, (_, after))| is_word_break(*before, *after)).map(|(_, (at, _))| at);
        let mut start = 0;
        words.extend(breaks.chain([run.len()]).map(|end| &run[std::mem::replace(&mut start, end)..end]));
    }
    words
}

/// With spaces where the script has them.
pub fn join_words<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    words.into_iter().fold(String::new(), |text, word| {
        let is_joined = text.is_empty() || text.ends_with(is_unspaced) || word.starts_with(is_unspaced);
        text + if is_joined { "" } else { " " } + word
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_without_spaces_is_split_and_joined_again() {
        for (text, count) in [("支付Globex的发票。", 6), ("pay the invoice, now", 4), ("김민수 에게", 2)] {
            assert_eq!((split_words(text).len(), join_words(split_words(text))), (count, text.into()));
        }
    }
}
