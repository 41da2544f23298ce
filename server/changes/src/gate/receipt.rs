//! A request in the page's own words.

use mynah_model::{ControlKind, ExpectedChange, FieldRule, MASK, Receipt, ReceiptField, Request, Source, shorten};

use super::{compare::Comparison, state::RunState};
use crate::{endpoint, meaning, words};

const LONGEST_VALUE: usize = 300;
const MOST_FIELDS: usize = 60;

fn receipt(step: &str, request: &Request, state: &RunState, fields: impl Iterator<Item = (String, String)>) -> Receipt {
    let mut kept: Vec<ReceiptField> = Vec::new();
    for (label, value) in fields.filter(|(_, value)| !value.trim().is_empty()) {
        let is_secret = state.secrets().any(|secret| value.contains(secret));
        let field = ReceiptField { label, value: if is_secret { MASK.into() } else { shorten(&value, LONGEST_VALUE) } };
        if !kept.contains(&field) && kept.len() < MOST_FIELDS {
            kept.push(field);
        }
    }
    let path: Vec<_> =
        endpoint::segments(&request.path).map(|it| if meaning::is_opaque(&it) { "…".into() } else { it }).collect();
    let host = request.origin.split_once("://").map_or("", |(_, host)| host);
    let request = format!("{} {host}{} {}", request.method, path.join("/"), request.operation).trim_end().into();
    Receipt { step_id: step.into(), request, fields: kept, ..Receipt::default() }
}

/// A field that does not agree has the value that the request holds.
pub fn of(change: &ExpectedChange, step: &str, request: &Request, state: &RunState, agrees: bool) -> Receipt {
    let comparison = Comparison::of(change, step, request, state);
    let field = |rule: &FieldRule| {
        let value = comparison.fields.get(&rule.name)?;
        let source = rule.from.iter().find(|source| state.gives(source, step, value) == Some(true));
        let is_hidden =
            |key: &String| state.controls_of(step).iter().any(|it| it.key == *key && it.kind == ControlKind::Hidden);
        let shown = match source {
            _ if rule.from.contains(&Source::Secret) => MASK.into(),
            _ if !agrees && !comparison.allows(rule, value) => value.clone(),
            Some(Source::Control { key }) if is_hidden(key) => return None,
            // Of a row's many fields, each has its own name and value.
            Some(Source::Record { key, .. }) if !meaning::fold(key).ends_with("id") => {
                return Some((rule.name.clone(), value.clone()));
            }
            Some(source) if !rule.label.is_empty() => state.words_for(source, step).unwrap_or_else(|| value.clone()),
            _ if rule.shown.is_none() && (rule.from.is_empty() || !rule.name.starts_with('/')) => return None,
            _ if meaning::is_opaque(value) || words::is_confidential(&rule.name) => return None,
            _ => return Some((FieldRule { label: String::new(), ..rule.clone() }.title().into(), value.clone())),
        };
        Some((rule.title().into(), shown))
    };
    Receipt { is_sign_in: change.is_sign_in, ..receipt(step, request, state, change.fields.iter().filter_map(field)) }
}

pub fn of_unexpected(step: &str, request: &Request, state: &RunState) -> Receipt {
    let fields = state.carried_by(request).filter_map(|inputs| match &inputs.entered {
        Some(text) => Some((inputs.label.clone(), text.clone())),
        None => Some((inputs.pick_label.clone(), inputs.picked.clone()?)),
    });
    receipt(step, request, state, fields)
}
