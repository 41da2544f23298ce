//! A page that sums up what was entered before it. Its button may send only a token, and the lines say what for.

use mynah_model::{ControlRule, Facts};

use crate::{
    form::{FormDifference, Variation},
    inputs::Inputs,
    meaning::{self, MIN_TELLING_LETTERS, fold},
};

fn entered(inputs: &Inputs) -> Option<&str> {
    inputs.entered.as_deref().filter(|_| !inputs.is_secret)
}

/// Its numbers may be totals or serial numbers, so only its words are compared.
fn wording(text: &str) -> String {
    fold(text).replace(char::is_numeric, "")
}

/// Whether a line's value is the entered one. An amount may have its currency or its unit beside it.
fn repeats(entered: &str, value: &str) -> bool {
    let amount = value.trim_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
    meaning::is_same(entered, value) || meaning::is_number(entered) && meaning::is_same(entered, amount)
}

/// Empty unless a line repeats a value whose field is gone.
pub fn learn(facts: &Facts, earlier: &[Inputs]) -> Vec<ControlRule> {
    let is_gone = |inputs: &&Inputs| {
        let own = inputs.facts.as_ref().and_then(|facts| facts.own.as_ref());
        facts.controls.iter().all(|control| Some(&control.key) != own)
    };
    let rule = |(label, value): (&String, &String)| {
        let is_telling = |text: &str| fold(text).len() >= MIN_TELLING_LETTERS && repeats(text, value);
        let step = earlier.iter().rev().filter(is_gone).find(|inputs| entered(inputs).is_some_and(is_telling));
        ControlRule {
            key: label.clone(),
            label: label.clone(),
            shown: (step.is_none() && !meaning::is_passing(value)).then(|| value.clone()),
            step: step.map(|inputs| inputs.step.clone()),
            ..ControlRule::default()
        }
    };
    let rules: Vec<_> = facts.terms.iter().map(rule).collect();
    if rules.iter().any(|rule| rule.step.is_some()) { rules } else { Vec::new() }
}

pub fn compare(rules: &[ControlRule], facts: &Facts, inputs: &[Inputs], run: &Variation) -> Vec<FormDifference> {
    let differs = |rule: &ControlRule| {
        let now = facts.terms.get(&rule.key)?;
        let wanted = match &rule.step {
            Some(step) => entered(inputs.iter().find(|inputs| inputs.step == *step)?)
                .filter(|text| !text.is_empty() && !repeats(text, now))?,
            None if run.enters_another || run.picks_another => return None,
            None => rule.shown.as_deref().filter(|shown| wording(shown) != wording(now))?,
        };
        Some(FormDifference {
            key: rule.key.clone(),
            label: rule.label.clone(),
            now: now.clone(),
            wanted: Some(wanted.into()),
            was_entered: rule.step.is_some(),
            may_be_put_back: false,
        })
    };
    rules.iter().filter_map(differs).collect()
}
