//! How well a sentence fits one phrase of a task, and which values it gives.
//!
//! The words that both have are paired in order. A value is then what stands in its slot, or after its variable's name.
//! Each token is used once, and those that stay unused count against the fit.

use std::ops::Range;

use mynah_model::{Fit, Vars};

use super::{
    description::{Description, Part},
    tokens::{Token, is_filler, is_number, stem, text_of},
};
use crate::{
    text::words,
    vocabulary::english::sentences::{AFTER_COUNT, BEFORE_LABEL, IGNORABLE, JOINING, UNSPOKEN_IN_LABEL},
};

/// With less confidence, a task is not run unasked.
const SURE_CONFIDENCE: f64 = 0.7;
/// A shared word with a meaning of its own outweighs two fillers.
const WORD_WEIGHT: usize = 3;
const FILLER_WEIGHT: usize = 1;

/// A variable, with the tokens that may hold its value.
type Span<'a> = (&'a str, Range<usize>);

struct PhraseMatch<'a> {
    task: &'a Description,
    pattern: &'a [Part],
    sentence: &'a [Token<'a>],
    /// The places of the shared words, in the pattern and in the sentence.
    pairs: Vec<(usize, usize)>,
    /// For each token.
    is_used: Vec<bool>,
}

pub fn fit(task: &Description, phrase: &str, sentence: &[Token]) -> Fit {
    let pattern = task.pattern(phrase);
    let pairs = common_words(&pattern, sentence);
    let is_used = (0..sentence.len()).map(|index| pairs.iter().any(|(_, used)| *used == index)).collect();
    let mut matched = PhraseMatch { task, pattern: &pattern, sentence, pairs, is_used };

    let (values, value_doubt) = matched.take_values();
    let confidence = matched.confidence();
    let weak_doubt = (confidence < SURE_CONFIDENCE).then(|| "The sentence has few of this task's words.".into());
    let doubt = matched.doubt_about_sentence(&values).or(value_doubt).or(weak_doubt);
    let not_given = task.variables.iter().filter(|(name, _)| !values.contains_key(name));
    let defaults = not_given.filter_map(|(name, value)| Some((name.clone(), value.clone()?))).collect();
    Fit { name: task.name.clone(), is_recipe: task.is_recipe, defaults, values, confidence, doubt }
}

impl<'a> PhraseMatch<'a> {
    /// The values, with the first doubt about one of them.
    fn take_values(&mut self) -> (Vars, Option<String>) {
        let mut spans = self.labelled_spans();
        self.add_slot_spans(&mut spans);
        spans.extend(self.literal_span(&spans));
        let (mut values, mut doubt) = (Vars::new(), None);
        for (name, span) in spans {
            let own = span.start..span.start + span.take_while(|index| !self.is_used[*index]).count();
            self.is_used[own.clone()].fill(true);
            let value = &self.sentence[own];
            doubt = doubt.or(doubt_about_value(name, self.task.example_of(name), value));
            values.extend((!value.is_empty()).then(|| (name.to_owned(), text_of(value))));
        }
        (values, doubt)
    }

    fn is_free(&self, index: usize, stems: &[&str]) -> bool {
        self.sentence.get(index).is_some_and(|token| !self.is_used[index] && token.is_one_of(stems))
    }

    /// The place of each value that follows its variable's name, as in "reference 12", or is counted by it, as in
    /// "3 packets". The names, and the words that lead up to them, are marked as used.
    fn labelled_spans(&mut self) -> Vec<Span<'a>> {
        let (pattern, sentence) = (self.pattern, self.sentence);
        let mut spans = Vec::new();
        for (name, example) in
            self.task.variables.iter().filter(|(name, _)| !pattern.contains(&Part::Slot(name.clone())))
        {
            let Some(Range { start, end }) = self.find_label(name) else { continue };
            let follows_number = start > 0 && !self.is_used[start - 1] && is_number(sentence[start - 1].text);
            let precedes_number = sentence.get(end).is_some_and(|next| is_number(next.text));
            let is_counted = example.as_deref().is_some_and(is_number) && follows_number && !precedes_number;
            let lead = usize::from(start > 0 && self.is_free(start - 1, BEFORE_LABEL));
            let tail = usize::from(is_counted && self.is_free(end, AFTER_COUNT));
            self.is_used[start - lead..end + tail].fill(true);
            spans.push((name.as_str(), if is_counted { start - 1..start } else { end..sentence.len() }));
        }
        spans.sort_by_key(|(_, span)| span.len());
        spans
    }

    /// Where the sentence says a variable's name.
    fn find_label(&self, name: &str) -> Option<Range<usize>> {
        let spoken = words(name).into_iter().filter(|word| !UNSPOKEN_IN_LABEL.contains(&word.as_str()));
        let label: Vec<_> = spoken.map(|word| stem(&word)).collect();
        let is_at = |start: &usize| label.iter().enumerate().all(|(nth, word)| self.is_free(start + nth, &[word]));
        (0..self.sentence.len()).find(is_at).filter(|_| !label.is_empty()).map(|start| start..start + label.len())
    }

    /// A slot's value is between the shared words on either side of it.
    fn add_slot_spans(&self, spans: &mut Vec<Span<'a>>) {
        for (place, part) in self.pattern.iter().enumerate() {
            let Part::Slot(name) = part else { continue };
            let start = self.pairs.iter().rfind(|(own, _)| *own < place).map_or(0, |(_, used)| used + 1);
            let end = self.pairs.iter().find(|(own, _)| *own > place).map_or(self.sentence.len(), |(_, used)| *used);
            // A count may stand before it, as in "3 packets of Assam".
            let has_count = spans.iter().any(|(_, span)| span.start == start);
            let may_begin = |index: &usize| !has_count || *index > start && !self.is_used[*index];
            spans.push((name, (start..end).find(may_begin).unwrap_or(end)..end));
        }
    }

    /// A quotation or an address is the value of the one required variable that has no span.
    fn literal_span(&self, spans: &[Span]) -> Option<Span<'a>> {
        let required = self.task.variables.iter().filter(|(_, example)| example.is_none()).map(|(name, _)| name);
        let unplaced: Vec<_> = required.filter(|name| spans.iter().all(|(own, _)| own != name)).collect();
        let [name] = unplaced[..] else { return None };
        let index = self.sentence.iter().position(|token| token.is_quoted || token.text.contains("://"))?;
        Some((name, index..index + 1))
    }

    fn left_over(&self) -> impl Iterator<Item = &Token<'a>> {
        let unused = self.sentence.iter().zip(&self.is_used).filter(|(_, is_used)| !**is_used);
        unused.map(|(token, _)| token).filter(|token| !token.is_one_of(IGNORABLE))
    }

    /// The Dice coefficient of the phrase's words and the sentence's, fillers and values aside.
    fn confidence(&self) -> f64 {
        let has_meaning = |part: &Part| matches!(part, Part::Word(word) if !is_filler(word));
        let wanted = self.pattern.iter().filter(|part| has_meaning(part)).count();
        let found = self.pairs.iter().filter(|(own, _)| has_meaning(&self.pattern[*own])).count();
        let extra = self.left_over().filter(|token| !is_filler(&token.stem)).count();
        (2 * found) as f64 / (wanted + found + extra).max(1) as f64
    }

    fn doubt_about_sentence(&self, values: &Vars) -> Option<String> {
        let left_over: Vec<_> = self.left_over().map(|token| token.text).collect();
        if !left_over.is_empty() {
            return Some(format!("It is not clear what “{}” asks for.", left_over.join(" ")));
        }
        if self.sentence.last().is_some_and(|last| last.after.contains('?')) {
            return Some("It may be only a question.".into());
        }
        let mut expected =
            self.task.variables.iter().filter(|(name, example)| example.is_none() || self.task.has_slot(name));
        expected.find(|(name, _)| !values.contains_key(name)).map(|(name, _)| format!("The sentence gives no {name}."))
    }
}

/// Outside quotation marks, only one word or a proper name is sure to be the value and nothing else.
fn doubt_about_value(name: &str, example: Option<&str>, value: &[Token]) -> Option<String> {
    let is_name_part = |token: &Token| token.text.starts_with(char::is_uppercase) && !token.is_one_of(JOINING);
    let is_sure = match value {
        [] => return Some(format!("The sentence gives no {name}.")),
        [one] if one.is_quoted => true,
        [one] => {
            let is_label = words(name).iter().any(|word| stem(word) == one.stem);
            let says_little = is_filler(&one.stem) || one.is_one_of(JOINING) || is_label;
            let is_vague = one.text.starts_with(char::is_lowercase) && says_little;
            !is_vague && example.is_none_or(|example| is_number(example) == is_number(one.text))
        }
        [first @ .., last] => {
            let is_one_name =
                first.iter().all(|token| is_name_part(token) && token.after.is_empty()) && is_name_part(last);
            is_one_name && !example.is_some_and(is_number)
        }
    };
    (!is_sure).then(|| format!("If its {name} is “{}”, put that in double quotation marks.", text_of(value)))
}

/// The places of the words that both have, in order: their heaviest common subsequence.
fn common_words(pattern: &[Part], sentence: &[Token]) -> Vec<(usize, usize)> {
    let weight = |own: usize, other: usize| match &pattern[own] {
        Part::Word(word) if *word == sentence[other].stem => {
            if is_filler(word) {
                FILLER_WEIGHT
            } else {
                WORD_WEIGHT
            }
        }
        _ => 0,
    };
    // The best weight of what is left from each pair of places on.
    let mut best = vec![vec![0; sentence.len() + 1]; pattern.len() + 1];
    for own in (0..pattern.len()).rev() {
        for other in (0..sentence.len()).rev() {
            let paired = best[own + 1][other + 1] + weight(own, other);
            best[own][other] = paired.max(best[own + 1][other]).max(best[own][other + 1]);
        }
    }
    let (mut own, mut other, mut pairs) = (0, 0, Vec::new());
    while own < pattern.len() && other < sentence.len() {
        if weight(own, other) > 0 && best[own][other] == best[own + 1][other + 1] + weight(own, other) {
            pairs.push((own, other));
            (own, other) = (own + 1, other + 1);
        } else if best[own + 1][other] >= best[own][other + 1] {
            own += 1;
        } else {
            other += 1;
        }
    }
    pairs
}
