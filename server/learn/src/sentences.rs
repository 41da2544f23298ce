//! Which task a sentence asks for, and with which values, going by the words in which each task was described.

use std::ops::Range;

use mynah_model::{Fit, Plan, RecipeInfo, Vars, template};

use crate::narration::{is_small, letters, words};

const FLOOR: f64 = 0.3;
const SURE: f64 = 0.7;
const MOST_WORDS: usize = 200;
const MARGIN: f64 = 0.15;
/// These may be left over, and change nothing. So may "could you" and the like at the start.
const IDLE: [&str; 5] = ["the", "a", "an", "please", "kindly"];
const BEFORE_LABEL: [&str; 3] = ["with", "and", "using"];
/// In a value, one of these means that the sentence goes on to say more.
const JOINING: [&str; 12] =
    ["and", "but", "not", "or", "except", "unless", "if", "then", "tomorrow", "later", "twice", "instead"];

/// A task as a sentence may speak of it.
pub struct Description {
    name: String,
    is_recipe: bool,
    phrases: Vec<String>,
    /// Each variable, with its value in the phrases. `None` if it must be given.
    variables: Vec<(String, Option<String>)>,
}

impl From<&Plan> for Description {
    fn from(plan: &Plan) -> Self {
        let said: Vec<_> = plan.steps.iter().filter_map(|step| step.voice_snippet.as_deref()).collect();
        let phrases = [template::render(&plan.goal, &plan.vars), said.join(" "), plan.name.replace(['-', '_'], " ")];
        let variables = plan.vars.iter().map(|(name, value)| (name.clone(), Some(value.clone()))).collect();
        Self {
            name: plan.name.clone(),
            is_recipe: false,
            phrases: phrases
                .into_iter()
                .chain(said.iter().map(|words| words.to_string()).filter(|_| said.len() == 1))
                .collect(),
            variables,
        }
    }
}

impl From<&RecipeInfo> for Description {
    fn from(recipe: &RecipeInfo) -> Self {
        let phrases = [recipe.description.clone(), recipe.name.replace(['-', '_'], " ")]
            .into_iter()
            .chain(recipe.use_cases.clone())
            .collect();
        let default = |input: &mynah_model::RecipeInput| match &input.default {
            Some(value) => Some(value.as_str().map_or_else(|| value.to_string(), String::from)),
            None => (!input.required).then(String::new),
        };
        Self {
            name: recipe.name.clone(),
            is_recipe: true,
            phrases,
            variables: recipe.inputs.iter().map(|(name, input)| (name.clone(), default(input))).collect(),
        }
    }
}

#[derive(Clone, PartialEq)]
enum Part {
    Word(String),
    Slot(String),
}

/// A word of the sentence, or several in quotation marks.
struct Token<'a> {
    /// Without the punctuation that follows it.
    text: &'a str,
    after: &'a str,
    /// Empty if it was quoted, which makes it a value.
    stem: String,
    is_quoted: bool,
}

fn stem(word: &str) -> String {
    let word = letters(word);
    word.strip_suffix('s').filter(|rest| rest.len() > 2).map_or(word.clone(), String::from)
}

fn is_filler(stem: &str) -> bool {
    !JOINING.contains(&stem) && (is_small(stem) || is_small(&format!("{stem}s")))
}

fn is_number(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic)
}

/// Without the courtesies at its ends.
fn tokens(sentence: &str) -> Vec<Token<'_>> {
    let mut all = Vec::new();
    for (index, piece) in sentence.split(['"', '“', '”']).enumerate() {
        if index % 2 == 1 {
            all.push(Token { text: piece, after: "", stem: String::new(), is_quoted: true });
            continue;
        }
        for word in piece.split_whitespace() {
            let (text, after) = word.split_at(word.trim_end_matches([',', '.', ';', ':', '!', '?']).len());
            match all.last_mut() {
                Some(last) if text.is_empty() => last.after = after,
                _ => all.push(Token { text, after, stem: stem(text), is_quoted: false }),
            }
        }
    }
    if matches!(all.as_slice(), [.., before, last] if before.after == "," && ["please", "thank"].contains(&last.stem.as_str()))
    {
        all.pop();
    }
    if matches!(all.as_slice(), [first, second, ..] if ["can", "could", "would"].contains(&first.stem.as_str()) && second.stem == "you")
    {
        all.drain(..2);
        all.last_mut().into_iter().for_each(|last| last.after = "");
    }
    all
}

/// A value as it was written, with nothing left out of it.
fn text_of(value: &[Token]) -> String {
    let words = value
        .iter()
        .enumerate()
        .map(|(index, token)| [token.text, if index + 1 < value.len() { token.after } else { "" }].concat());
    words.collect::<Vec<_>>().join(" ")
}

impl Description {
    fn pattern(&self, phrase: &str) -> Vec<Part> {
        let mut parts: Vec<_> =
            phrase.split_whitespace().map(stem).filter(|word| !word.is_empty()).take(200).map(Part::Word).collect();
        for (name, value) in &self.variables {
            let own: Vec<_> =
                value.iter().flat_map(|value| value.split_whitespace()).map(|word| Part::Word(stem(word))).collect();
            if let Some(start) =
                (!own.is_empty()).then(|| parts.windows(own.len()).position(|window| window == own)).flatten()
            {
                parts.splice(start..start + own.len(), [Part::Slot(name.clone())]);
            }
        }
        parts
    }

    /// The place of each value that follows its variable's name, as in "reference 12", or is counted by it, as in
    /// "3 packets". The names, and the words that lead up to them, are marked as used.
    fn labelled(&self, pattern: &[Part], sentence: &[Token], is_used: &mut [bool]) -> Vec<(&str, Range<usize>)> {
        let mut spans = Vec::new();
        for (name, example) in self.variables.iter().filter(|(name, _)| !pattern.contains(&Part::Slot(name.clone()))) {
            let label: Vec<_> = words(name).iter().filter(|word| *word != "your").map(|word| stem(word)).collect();
            let is_free = |index: usize, words: &[&str], is_used: &[bool]| {
                sentence.get(index).is_some_and(|token| !is_used[index] && words.contains(&token.stem.as_str()))
            };
            let is_at =
                |start: &usize| label.iter().enumerate().all(|(nth, word)| is_free(start + nth, &[word], is_used));
            let Some(start) = (0..sentence.len()).find(is_at).filter(|_| !label.is_empty()) else { continue };
            let (before, end) = (start.wrapping_sub(1), start + label.len());
            let counts = example.as_deref().is_some_and(is_number)
                && start > 0
                && !is_used[before]
                && is_number(sentence[before].text)
                && sentence.get(end).is_none_or(|next| !is_number(next.text));
            let (lead, tail) = (
                usize::from(is_free(before, &BEFORE_LABEL, is_used)),
                usize::from(counts && is_free(end, &["of"], is_used)),
            );
            is_used[start - lead..end + tail].fill(true);
            spans.push((name.as_str(), if counts { before..start } else { end..sentence.len() }));
        }
        spans.sort_by_key(|(_, span)| span.len());
        spans
    }

    fn fit(&self, phrase: &str, sentence: &[Token]) -> Fit {
        let pattern = self.pattern(phrase);
        let pairs = common_words(&pattern, sentence);
        let mut is_used: Vec<_> =
            (0..sentence.len()).map(|index| pairs.iter().any(|(_, used)| *used == index)).collect();
        let mut spans = self.labelled(&pattern, sentence, &mut is_used);
        for (index, part) in pattern.iter().enumerate() {
            let Part::Slot(name) = part else { continue };
            let start = pairs.iter().rfind(|(own, _)| *own < index).map_or(0, |(_, used)| used + 1);
            let end = pairs.iter().find(|(own, _)| *own > index).map_or(sentence.len(), |(_, used)| *used);
            // A count may stand before it, as in "3 packets of Assam".
            let has_count = spans.iter().any(|(_, span)| span.start == start);
            spans.push((
                name,
                (start..end).find(|index| !has_count || *index > start && !is_used[*index]).unwrap_or(end)..end,
            ));
        }
        if let [(name, _)] = self
            .variables
            .iter()
            .filter(|(name, example)| example.is_none() && spans.iter().all(|(own, _)| own != name))
            .collect::<Vec<_>>()
            .as_slice()
        {
            let literal = sentence.iter().position(|token| token.is_quoted || token.text.contains("://"));
            spans.extend(literal.map(|index| (name.as_str(), index..index + 1)));
        }
        let (mut values, mut doubts) = (Vars::new(), Vec::new());
        for (name, span) in spans {
            let own = span.start..span.start + span.clone().take_while(|index| !is_used[*index]).count();
            is_used[own.clone()].fill(true);
            doubts.extend(self.doubt_about(name, &sentence[own.clone()]));
            values.extend((!own.is_empty()).then(|| (name.to_owned(), text_of(&sentence[own]))));
        }
        let is_telling = |part: &Part| matches!(part, Part::Word(word) if !is_filler(word));
        let (wanted, found) = (
            pattern.iter().filter(|part| is_telling(part)).count(),
            pairs.iter().filter(|(own, _)| is_telling(&pattern[*own])).count(),
        );
        let left: Vec<_> = sentence
            .iter()
            .zip(is_used)
            .filter(|(token, is_used)| !is_used && !IDLE.contains(&token.stem.as_str()))
            .map(|(token, _)| token)
            .collect();
        let confidence = (2 * found) as f64
            / (wanted + found + left.iter().filter(|token| !is_filler(&token.stem)).count()).max(1) as f64;
        let is_spoken_of =
            |name: &String| self.phrases.iter().any(|phrase| self.pattern(phrase).contains(&Part::Slot(name.clone())));
        let missing = self
            .variables
            .iter()
            .find(|(name, example)| !values.contains_key(name) && (example.is_none() || is_spoken_of(name)));
        let doubt = match missing {
            _ if !left.is_empty() => Some(format!(
                "It is not clear what “{}” asks for.",
                left.iter().map(|token| token.text).collect::<Vec<_>>().join(" ")
            )),
            _ if sentence.last().is_some_and(|last| last.after.contains('?')) => {
                Some("It may be only a question.".into())
            }
            Some((name, _)) => Some(format!("The sentence gives no {name}.")),
            None => doubts
                .into_iter()
                .next()
                .or((confidence < SURE).then(|| "The sentence has few of this task's words.".into())),
        };
        let defaults = self
            .variables
            .iter()
            .filter(|(name, _)| !values.contains_key(name))
            .filter_map(|(name, value)| Some((name.clone(), value.clone()?)));
        Fit {
            name: self.name.clone(),
            is_recipe: self.is_recipe,
            defaults: defaults.collect(),
            values,
            confidence,
            doubt,
        }
    }

    /// Outside quotation marks, only one word or a proper name is sure to be the value and nothing else.
    fn doubt_about(&self, name: &str, value: &[Token]) -> Option<String> {
        let example = self
            .variables
            .iter()
            .find(|(own, _)| own == name)
            .and_then(|(_, example)| example.as_deref())
            .filter(|example| !example.is_empty());
        let is_name_part =
            |token: &Token| token.text.starts_with(char::is_uppercase) && !JOINING.contains(&token.stem.as_str());
        let is_sure = match value {
            [] => return Some(format!("The sentence gives no {name}.")),
            [one] if one.is_quoted => true,
            [one] => {
                let is_vague = one.text.starts_with(char::is_lowercase)
                    && (is_filler(&one.stem)
                        || JOINING.contains(&one.stem.as_str())
                        || words(name).iter().any(|word| stem(word) == one.stem));
                !is_vague && example.is_none_or(|example| is_number(example) == is_number(one.text))
            }
            [first @ .., last] => {
                first.iter().all(|token| is_name_part(token) && token.after.is_empty())
                    && is_name_part(last)
                    && !example.is_some_and(is_number)
            }
        };
        (!is_sure).then(|| format!("If its {name} is “{}”, put that in double quotation marks.", text_of(value)))
    }
}

/// The places of the words that both have, in order.
fn common_words(pattern: &[Part], sentence: &[Token]) -> Vec<(usize, usize)> {
    let weight = |own: usize, other: usize| match &pattern[own] {
        Part::Word(word) if *word == sentence[other].stem => 1 + 2 * usize::from(!is_filler(word)),
        _ => 0,
    };
    let mut best = vec![vec![0; sentence.len() + 1]; pattern.len() + 1];
    for (own, other) in
        (0..pattern.len()).rev().flat_map(|own| (0..sentence.len()).rev().map(move |other| (own, other)))
    {
        best[own][other] =
            best[own + 1][other].max(best[own][other + 1]).max(best[own + 1][other + 1] + weight(own, other));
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

/// The tasks that `sentence` may mean, the likeliest first. Only one without a `doubt` may be run unasked.
pub fn fits_of(sentence: &str, tasks: &[Description]) -> Vec<Fit> {
    let sentence = tokens(sentence);
    if sentence.len() > MOST_WORDS {
        return Vec::new();
    }
    let rank = |fit: &Fit| fit.confidence + f64::from(fit.doubt.is_none()) * 0.1;
    let best = |task: &Description| {
        task.phrases.iter().map(|phrase| task.fit(phrase, &sentence)).max_by(|a, b| rank(a).total_cmp(&rank(b)))
    };
    let mut fits: Vec<_> = tasks.iter().filter_map(best).filter(|fit| fit.confidence >= FLOOR).collect();
    fits.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    fits.truncate(3);
    if let [first, second, ..] = fits.as_mut_slice()
        && first.confidence - second.confidence < MARGIN
    {
        first.doubt.get_or_insert(format!("“{}” fits about as well.", second.name));
    }
    fits.iter_mut().skip(1).for_each(|fit| _ = fit.doubt.get_or_insert("Another task fits better.".into()));
    fits
}
