//! What a step may send, once it has been shown twice. A value that differed between the two is no constant.

use mynah_model::{Answer, ExpectedChange, FieldRule, Traffic, template::WILDCARD};

/// Widens `own` by `other`, whose sources name the same steps. Unless the task `goes_on_alike`, the site may answer
/// with either page.
pub fn blend(own: &mut Traffic, other: &Traffic, goes_on_alike: bool) {
    let mut theirs = other.changes.iter().filter(|change| !change.optional);
    for change in own.changes.iter_mut().filter(|change| !change.optional) {
        theirs.next().into_iter().for_each(|other| blend_change(change, other, goes_on_alike));
    }
    let is_new =
        |change: &&ExpectedChange| change.optional && own.changes.iter().all(|it| it.endpoint != change.endpoint);
    own.changes.extend(other.changes.iter().filter(is_new).cloned().collect::<Vec<_>>());
    own.chatter.extend(other.chatter.iter().filter(|it| !own.chatter.contains(it)).cloned().collect::<Vec<_>>());
    if let Some((form, other)) = own.form.as_mut().zip(other.form.as_ref()) {
        form.is_record |= other.is_record;
        for (rules, theirs) in [(&mut form.controls, &other.controls), (&mut form.terms, &other.terms)] {
            for rule in rules {
                let Some(same) = theirs.iter().find(|it| it.key == rule.key) else { continue };
                rule.shown.take_if(|shown| other.is_record || same.shown.as_ref().is_some_and(|it| it != shown));
                rule.step = rule.step.take().or(same.step.clone().filter(|_| rule.shown.is_none()));
            }
        }
    }
}

fn blend_change(own: &mut ExpectedChange, other: &ExpectedChange, goes_on_alike: bool) {
    // Fields of the path are numbered by its wildcards, so the one with more of those has the rules for them.
    if other.endpoint.path.matches(WILDCARD).count() > own.endpoint.path.matches(WILDCARD).count() {
        own.endpoint.clone_from(&other.endpoint);
        own.fields.retain(|rule| !rule.name.starts_with('/'));
    }
    for rule in &mut own.fields {
        match other.fields.iter().find(|it| it.name == rule.name) {
            Some(same) => blend_field(rule, same),
            None if rule.from.is_empty() => rule.shown = None,
            None => {}
        }
    }
    let is_new = |rule: &&FieldRule| !rule.from.is_empty() && own.fields.iter().all(|it| it.name != rule.name);
    own.fields.extend(other.fields.iter().filter(is_new).cloned().collect::<Vec<_>>());
    own.delay_ms = own.delay_ms.max(other.delay_ms);
    if let Some((answer, other)) = own.answer.as_mut().zip(other.answer.as_ref()) {
        blend_answer(answer, other, goes_on_alike);
    }
}

fn blend_field(own: &mut FieldRule, other: &FieldRule) {
    let shared: Vec<_> = own.from.iter().filter(|source| other.from.contains(source)).cloned().collect();
    let is_constant = own.shown.is_some() && own.shown == other.shown;
    // A source that explains both is no coincidence, and the others are.
    if !shared.is_empty() {
        own.from = shared;
    } else if !is_constant {
        own.from.extend(other.from.iter().cloned());
    }
    if own.label.is_empty() {
        own.label.clone_from(&other.label);
    }
    own.shown.take_if(|_| !is_constant);
}

fn blend_answer(own: &mut Answer, other: &Answer, goes_on_alike: bool) {
    own.traits.retain(|key, value| other.traits.get(key) == Some(value));
    own.verdicts.retain(|key, value| other.verdicts.get(key) == Some(value));
    own.keys.retain(|key| other.keys.contains(key));
    own.text.take_if(|text| other.text.as_ref() != Some(text));
    if let Some((one, other)) = own.redirect.as_mut().zip(other.redirect.as_ref()) {
        let [a, b] = [&*one, other].map(|path| path.split('/').collect::<Vec<_>>());
        let either = a.iter().zip(&b).map(|(a, b)| if a == b { a } else { WILDCARD }).collect::<Vec<_>>().join("/");
        if a.len() == b.len() && (!goes_on_alike || either == *other) {
            *one = either;
        }
    }
}
