//! Which task a sentence asks for, and with which values, going by the words in which each task was described.

use mynah_model::{Fit, Plan, RecipeInfo, Vars, template};

use crate::narration::{is_small, letters, words};

const FLOOR: f64 = 0.3;
const SURE: f64 = 0.7;
const MARGIN: f64 = 0.15;
const POLITE: [&str; 9] = ["please", "could", "would", "can", "you", "me", "kindly", "again", "using"];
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
    text: &'a str,
    /// Empty if it was quoted, which makes it a value.
    stem: String,
}

fn stem(word: &str) -> String {
    let word = letters(word);
    word.strip_suffix('s').filter(|rest| rest.len() > 2).map_or(word.clone(), String::from)
}

fn is_filler(stem: &str) -> bool {
    !JOINING.contains(&stem) && (is_small(stem) || is_small(&format!("{stem}s")) || POLITE.contains(&stem))
}

fn tokens(sentence: &str) -> Vec<Token<'_>> {
    let pieces = sentence.split(['"', '“', '”']).enumerate();
    let of_piece = |(index, piece): (usize, &'_ str)| -> Vec<(usize, usize, bool)> {
        let offset = |part: &str| part.as_ptr() as usize - sentence.as_ptr() as usize;
        let parts: Vec<_> = if index % 2 == 1 {
            vec![piece]
        } else {
            piece.split_whitespace().map(|word| word.trim_end_matches([',', '.', ';', ':', '!', '?'])).collect()
        };
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .map(|part| (offset(part), part.len(), index % 2 == 1))
            .collect()
    };
    let token = |(start, length, is_quoted): (usize, usize, bool)| {
        let text = &sentence[start..start + length];
        Token { text, stem: if is_quoted { String::new() } else { stem(text) } }
    };
    pieces.flat_map(of_piece).map(token).take(200).collect()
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

    fn fit(&self, phrase: &str, sentence: &[Token]) -> Fit {
        let pattern = self.pattern(phrase);
        let pairs = common_words(&pattern, sentence);
        let mut is_used: Vec<_> =
            (0..sentence.len()).map(|index| pairs.iter().any(|(_, used)| *used == index)).collect();
        let mut values = Vars::new();
        let mut take = |name: &str, span: std::ops::Range<usize>, is_used: &mut Vec<bool>| {
            let free: Vec<_> = span
                .skip_while(|index| is_used[*index] || is_filler(&sentence[*index].stem))
                .take_while(|index| !is_used[*index])
                .collect();
            let length = free
                .iter()
                .rposition(|index| !is_filler(&sentence[*index].stem) && sentence[*index].stem != "and")
                .map_or(0, |last| last + 1);
            if length > 0 && !values.contains_key(name) {
                free.iter().for_each(|index| is_used[*index] = true);
                values.insert(
                    name.into(),
                    free[..length].iter().map(|index| sentence[*index].text).collect::<Vec<_>>().join(" "),
                );
            }
        };
        // "Reference 12" names its variable, wherever it stands.
        let mut labels = Vec::new();
        for (name, _) in self.variables.iter().filter(|(name, _)| !pattern.contains(&Part::Slot(name.clone()))) {
            let label: Vec<_> = words(name).iter().filter(|word| *word != "your").map(|word| stem(word)).collect();
            let is_at = |start: &usize| {
                (0..label.len()).all(|nth| {
                    sentence.get(start + nth).is_some_and(|token| token.stem == label[nth]) && !is_used[start + nth]
                })
            };
            if let Some(start) = (0..sentence.len()).find(is_at).filter(|_| !label.is_empty()) {
                is_used[start..start + label.len()].fill(true);
                labels.push((name, start + label.len()));
            }
        }
        labels.into_iter().for_each(|(name, start)| take(name, start..sentence.len(), &mut is_used));
        for (index, part) in pattern.iter().enumerate() {
            let Part::Slot(name) = part else { continue };
            let start = pairs.iter().rfind(|(own, _)| *own < index).map_or(0, |(_, used)| used + 1);
            let end = pairs.iter().find(|(own, _)| *own > index).map_or(sentence.len(), |(_, used)| *used);
            take(name, start..end, &mut is_used);
        }
        if let [(name, None)] =
            self.variables.iter().filter(|(_, value)| value.is_none()).collect::<Vec<_>>().as_slice()
        {
            let literal = (0..sentence.len()).find(|index| {
                !is_used[*index] && (sentence[*index].stem.is_empty() || sentence[*index].text.contains("://"))
            });
            literal.into_iter().for_each(|index| take(name, index..index + 1, &mut is_used));
        }
        let is_telling = |part: &Part| matches!(part, Part::Word(word) if !is_filler(word));
        let (wanted, found) = (
            pattern.iter().filter(|part| is_telling(part)).count(),
            pairs.iter().filter(|(own, _)| is_telling(&pattern[*own])).count(),
        );
        let left: Vec<_> = sentence
            .iter()
            .zip(is_used)
            .filter(|(token, is_used)| !is_used && !is_filler(&token.stem))
            .map(|(token, _)| token.text)
            .collect();
        let confidence = (2 * found) as f64 / (wanted + found + left.len()).max(1) as f64;
        let defaults = self
            .variables
            .iter()
            .filter(|(name, _)| !values.contains_key(name))
            .filter_map(|(name, value)| Some((name.clone(), value.clone()?)));
        let doubt = self.doubt(&values, &left, confidence);
        Fit {
            name: self.name.clone(),
            is_recipe: self.is_recipe,
            defaults: defaults.collect(),
            values,
            confidence,
            doubt,
        }
    }

    fn doubt(&self, values: &Vars, left: &[&str], confidence: f64) -> Option<String> {
        let is_spoken_of =
            |name: &String| self.phrases.iter().any(|phrase| self.pattern(phrase).contains(&Part::Slot(name.clone())));
        let missing = self
            .variables
            .iter()
            .find(|(name, value)| !values.contains_key(name) && (value.is_none() || is_spoken_of(name)));
        let rambling = values.iter().find(|(_, value)| {
            value.split(' ').skip(1).any(|word| JOINING.contains(&word.to_lowercase().as_str()))
                || value.split(' ').count() > 6
        });
        match (missing, rambling) {
            _ if !left.is_empty() => Some(format!("It is not clear what “{}” asks for.", left.join(" "))),
            (Some((name, _)), _) => Some(format!("The sentence gives no {name}.")),
            (_, Some((name, value))) => Some(format!("“{value}” may be more than its {name}.")),
            _ => (confidence < SURE).then(|| "The sentence has few of this task's words.".into()),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn best(sentence: &str) -> Option<(String, Vec<String>, bool)> {
        let plan = |name: &str, goal: &str, vars: &[(&str, &str)]| {
            let vars = vars.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
            Description::from(&Plan { name: name.into(), goal: goal.into(), vars, ..Plan::default() })
        };
        let tasks = [
            plan("pay", "Pay the invoice from Northwind", &[("vendor", "Northwind"), ("reference", "R-1")]),
            plan("refund", "Refund the invoice from Northwind", &[("vendor", "Northwind")]),
            plan("tea", "Order 2 packets of Oolong", &[("packets", "2"), ("tea", "Oolong")]),
        ];
        let fit = fits_of(sentence, &tasks).into_iter().next()?;
        Some((
            fit.name,
            fit.values.into_iter().map(|(name, value)| format!("{name}={value}")).collect(),
            fit.doubt.is_none(),
        ))
    }

    #[test]
    fn a_sentence_picks_its_task_and_fills_its_variables() {
        for (sentence, name, values) in [
            ("Please pay the invoice from Acme Corp.", "pay", vec!["vendor=Acme Corp"]),
            ("pay invoice from \"Pay Day\" with reference X-77", "pay", vec!["reference=X-77", "vendor=Pay Day"]),
            ("refund the invoice from Borel", "refund", vec!["vendor=Borel"]),
            ("order 12 packets of Earl Grey", "tea", vec!["packets=12", "tea=Earl Grey"]),
        ] {
            assert_eq!(
                best(sentence),
                Some((name.into(), values.iter().map(|value| value.to_string()).collect(), true)),
                "{sentence}"
            );
        }
    }

    #[test]
    fn a_sentence_that_says_less_or_more_is_in_doubt() {
        for sentence in [
            "pay the invoice",
            "do not pay the invoice from Acme",
            "pay the invoice from Acme and Borel",
            "the invoice from Acme",
            "delete the invoice from Acme",
        ] {
            assert!(!best(sentence).unwrap().2, "{sentence}");
        }
        assert_eq!(best("water the plants"), None);
    }
}
