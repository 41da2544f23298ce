//! One request beside one expected change, field by field.

use indexmap::IndexMap;
use mynah_model::{
    Control, ControlKind, ExpectedChange, FieldRule, MASK, Request, Source, Turn, shorten, template::WILDCARD,
};

use super::{state::RunState, ticks};
use crate::{
    endpoint::{self, family},
    form,
    learn::sources::{holds, is_named_after},
    meaning, words,
};

const QUOTE: usize = 80;

/// The first field in which a request is not what was shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub label: String,
    /// Absent if the field would be left out.
    pub sent: Option<String>,
    /// As in "You showed “EUR”".
    pub wanted: String,
    /// The field is empty though something was entered. The page may take its input in late.
    pub is_behind: bool,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { label, sent, wanted, .. } = self;
        match sent.as_deref() {
            None => write!(f, "{label} would be left out. {wanted}"),
            Some("") => write!(f, "{label} would be empty. {wanted}"),
            Some(sent) => write!(f, "{label} would be “{}”. {wanted}", shorten(sent, QUOTE)),
        }
    }
}

pub struct Comparison<'a> {
    change: &'a ExpectedChange,
    step: &'a str,
    pub fields: IndexMap<String, String>,
    state: &'a RunState,
}

fn is_input(source: &Source) -> bool {
    matches!(source, Source::Entered { .. } | Source::Picked { .. })
}

impl<'a> Comparison<'a> {
    pub fn of(change: &'a ExpectedChange, step: &'a str, request: &Request, state: &'a RunState) -> Self {
        let mut fields = endpoint::fields_of(request, &change.endpoint.path);
        let headers = change.fields.iter().filter_map(|rule| request.headers.get_key_value(&rule.name));
        fields.extend(headers.map(|(name, value)| (name.clone(), value.clone())));
        ticks::put_in_order(&mut fields, &change.fields, step, state);
        Self { change, step, fields, state }
    }

    /// The values that come from the steps. If none is known to, all that are no token and no time.
    pub fn signature(&self) -> String {
        let is_of_step = |source: &Source| {
            source.step().is_some() && !matches!(source, Source::Mark { mark, .. } if mark.starts_with("address"))
        };
        let own = self.change.fields.iter().filter(|rule| rule.from.iter().any(is_of_step));
        let mut values: Vec<_> = own.filter_map(|rule| self.fields.get(&rule.name)).collect();
        if values.is_empty() {
            values.extend(
                self.fields
                    .iter()
                    .filter(|(name, value)| name.starts_with('/') || !meaning::is_passing(value))
                    .map(|(_, value)| value),
            );
        }
        format!("{} {values:?}", self.step)
    }

    /// If the request agrees: the change in its new shape, if it has one.
    pub fn agreement(&self) -> Result<Option<ExpectedChange>, Difference> {
        let is_known = |name: &String| self.change.fields.iter().any(|rule| rule.name == *name);
        let mut new: Vec<_> = self.fields.iter().filter(|(name, _)| !is_known(name) && !self.is_range(name)).collect();
        let mut revised = self.change.clone();
        for (rule, own) in self.change.fields.iter().zip(&mut revised.fields) {
            let value = self.fields.get(&rule.name);
            if value.is_some_and(|value| self.allows(rule, value)) || self.is_range(&rule.name) {
                continue;
            }
            let is_telling = |value: &str| self.is_given(rule, value) == Some(true) && !meaning::is_nothing(value);
            // The items of a whole document move as it grows.
            if self.change.is_partial && self.fields.values().any(|value| is_telling(value)) {
                continue;
            }
            // A box that was off, and so not sent, is no new name for another box.
            let shown = self.state.forms.get(self.step).into_iter().flat_map(|form| &form.controls);
            let is_new_name = |name: &str| shown.clone().all(|control| control.key != name);
            let renamed =
                new.iter().position(|(name, value)| is_telling(value) && is_new_name(name)).filter(|_| value.is_none());
            match renamed {
                Some(place) => own.name.clone_from(new.remove(place).0),
                None if value.is_none() && self.may_be_missing(rule) => {}
                None => return Err(self.difference(rule, value)),
            }
        }
        let harmful =
            new.iter().filter(|_| !self.change.is_partial).find_map(|(name, value)| self.objection_to_new(name, value));
        harmful.map_or(Ok((revised != *self.change && !self.change.is_partial).then_some(revised)), Err)
    }

    /// Whether a field is an item of the list that holds a range of rows, and that list has both ends of this run's.
    /// With other ends, it has other items between them.
    fn is_range(&self, name: &str) -> bool {
        if !self.state.inputs.iter().any(|inputs| inputs.ends_range) || !self.state.variation().picks_another {
            return false;
        }
        let is_kin = |other: &str| family(other) == family(name) && family(other) != other;
        let is_end = |rule: &&FieldRule| is_kin(&rule.name) && rule.from.iter().any(|source| source.step().is_some());
        let is_in_list = |end: &FieldRule| {
            self.fields.iter().any(|(name, value)| is_kin(name) && self.is_given(end, value) == Some(true))
        };
        let mut ends = self.change.fields.iter().filter(is_end).peekable();
        is_kin(name) && ends.peek().is_some() && ends.all(is_in_list)
    }

    /// Whether one of its sources, or its constant, gives the value. `None` if nothing says.
    fn is_given(&self, rule: &FieldRule, value: &str) -> Option<bool> {
        if rule.from.is_empty() {
            return rule.shown.as_ref().map(|shown| is_constant(shown, value));
        }
        let answers = rule.from.iter().filter_map(|source| self.state.gives(source, self.step, value));
        // A text that is made of several values must have each.
        let needs_all = rule.from.iter().all(|source| matches!(source, Source::Entered { turn: Turn::Within, .. }));
        answers.reduce(|a, b| if needs_all { a && b } else { a || b })
    }

    pub fn allows(&self, rule: &FieldRule, value: &str) -> bool {
        match (self.is_given(rule, value), &rule.shown) {
            (None | Some(true), _) => true,
            (_, None) => false,
            (_, Some(shown)) if rule.from.is_empty() => self.may_vary(shown, value),
            (_, Some(shown)) => {
                is_constant(shown, value) && self.is_carried_elsewhere(rule) || self.is_loose_doubt(rule, shown, value)
            }
        }
    }

    /// A field that only may have come from its source is a constant otherwise, and varies as one does.
    fn is_loose_doubt(&self, rule: &FieldRule, shown: &str, value: &str) -> bool {
        !is_constant(shown, value)
            && !rule.from.iter().any(is_input)
            && !rule.name.starts_with('/')
            && self.may_vary(shown, value)
    }

    /// Where several fields had a step's value, one of them must have it again.
    fn is_carried_elsewhere(&self, rule: &FieldRule) -> bool {
        let shares = |other: &&FieldRule| {
            other.name != rule.name
                && other.from.iter().any(|source| rule.from.contains(source) && source.step().is_some())
        };
        let mut others = self.change.fields.iter().filter(shares).peekable();
        let has_it = |other: &FieldRule| {
            self.fields.get(&other.name).is_some_and(|value| self.is_given(other, value) == Some(true))
        };
        others.peek().is_none() || others.any(has_it)
    }

    /// Whether the page may have worked a constant out from a value that differs in this run.
    fn may_vary(&self, shown: &str, value: &str) -> bool {
        let (state, sources) = (self.state, self.change.fields.iter().flat_map(|rule| &rule.from).collect::<Vec<_>>());
        let picks_another = state.variation().picks_another;
        let has_record = sources.iter().any(|source| matches!(source, Source::Record { .. }));
        let is_record = matches!(self.change.endpoint.method.as_str(), "PUT" | "PATCH")
            || has_record && sources.len() > 2
            || state.controls_of(self.step).iter().any(|control| control.prefilled);
        let is_count = |text: &str| meaning::is_number(text) || endpoint::is_id(text) && !text.contains(' ');
        let has_other_number = || {
            let mut others = state.inputs.iter().filter(|inputs| state.enters_another(inputs));
            others.any(|inputs| {
                inputs.entered.as_deref().is_some_and(|text| meaning::is_number(text) || meaning::is_date(text))
            })
        };
        // A single word is a setting. Anything else may be a file's content, size or type.
        let is_of_file = !shown.chars().all(char::is_alphabetic)
            && state.inputs.iter().any(|inputs| inputs.is_file && state.enters_another(inputs));
        state.has_unexplained(None)
            || is_of_file
            || picks_another && is_record
            || is_count(shown)
                && is_count(value)
                && (picks_another || has_other_number() || state.has_unexplained(Some(&sources)))
    }

    fn may_be_missing(&self, rule: &FieldRule) -> bool {
        let is_blank = |source: &Source| match source {
            Source::Control { key } => {
                self.state.controls_of(self.step).iter().all(|it| it.key != *key || it.is_blank())
            }
            // A list has as many items as were chosen.
            Source::Entered { turn: Turn::Part, .. } => family(&rule.name) != rule.name,
            // A filter of the page, which a request takes along in its address, only led to the row.
            Source::Entered { step, .. } if rule.name.starts_with('?') && self.state.is_search(step) => true,
            Source::Entered { step, .. } => {
                self.state.of_step(step).and_then(|inputs| inputs.entered.as_deref()).is_none_or(meaning::is_nothing)
            }
            Source::Record { .. } => self.state.gives(source, self.step, "").is_none_or(|is_empty| is_empty),
            // The name of the button that was pressed.
            Source::Mark { mark, .. } => mark == "own@value" && rule.label.is_empty(),
            _ => false,
        };
        match (&rule.shown, rule.from.is_empty()) {
            (None, true) => true,
            (Some(shown), true) => meaning::is_nothing(shown) || self.may_vary(shown, ""),
            (shown, false) => rule.from.iter().any(is_blank) || shown.as_deref().is_some_and(meaning::is_nothing),
        }
    }

    /// A new field is harmless if it is empty or hidden, and not if it asks for something.
    fn objection_to_new(&self, name: &str, value: &str) -> Option<Difference> {
        let controls = self.state.controls_of(self.step);
        let control = controls.iter().find(|it| it.name == name && holds(it, value));
        let control = control.or_else(|| controls.iter().find(|it| is_named_after(name, &it.name) && holds(it, value)));
        let kin: Vec<_> = self.change.fields.iter().filter(|rule| family(&rule.name) == family(name)).collect();
        let is_chosen_too = self.state.inputs.iter().any(|inputs| {
            let has = |text: &str| {
                text.lines().any(|line| meaning::is_same(line, value))
                    || inputs.option_values(text).any(|own| own == value)
            };
            self.state.enters_another(inputs) && inputs.entered.as_deref().is_some_and(has)
        });
        // A list of many rows may gain one.
        let is_of_rows = kin.len() > 1 && kin.iter().all(|rule| rule.from.iter().all(|source| source.step().is_none()));
        let is_part = kin.iter().flat_map(|rule| &rule.from).any(|source| {
            matches!(source, Source::Entered { turn: Turn::Part, .. })
                && self.state.gives(source, self.step, value) == Some(true)
        });
        let is_harmless = meaning::is_nothing(value)
            || words::is_technical(name)
            || is_chosen_too
            || is_part
            || is_of_rows && control.is_some_and(|it| it.in_row && it.kind != ControlKind::Box)
            || control.is_some_and(|it| it.touched)
            || control.zip(self.state.forms.get(self.step)).is_some_and(|(control, shown)| form::had(shown, control))
            || self.may_vary("", value);
        let asks = match control {
            Some(control) => control.kind != ControlKind::Hidden || control.in_row || !kin.is_empty(),
            None => meaning::flag(value) == Some(true) || !kin.is_empty() || self.is_new_item(name),
        };
        let label = control.map(|it| it.label.as_str()).filter(|label| !label.is_empty()).unwrap_or(name);
        let sent = control.map_or(value, |it| &it.shown);
        let is_new_box = |it: &Control| {
            let is_ticked = it.kind == ControlKind::Box && !it.is_blank() && !it.touched && !it.in_row;
            is_ticked && self.state.forms.get(self.step).is_some_and(|shown| !form::had(shown, it))
        };
        let may_be_of_new_box = !meaning::is_nothing(value)
            && !words::is_technical(name)
            && controls.iter().any(|it| it.name.is_empty() && is_new_box(it));
        (asks && !is_harmless || may_be_of_new_box).then(|| Difference {
            label: label.into(),
            sent: Some(self.masked(sent)),
            wanted: "The demonstration had no such field".into(),
            is_behind: false,
        })
    }

    /// Whether it is in an item of a list that had none.
    fn is_new_item(&self, name: &str) -> bool {
        let item = name
            .match_indices('.')
            .map(|(at, _)| &name[..=at])
            .chain([name])
            .find(|start| family(start) != start.trim_end_matches('.'));
        item.is_some_and(|item| self.change.fields.iter().all(|rule| !rule.name.starts_with(item)))
    }

    fn masked(&self, value: &str) -> String {
        if self.state.secrets().any(|secret| value.contains(secret)) { MASK.into() } else { value.into() }
    }

    fn difference(&self, rule: &FieldRule, value: Option<&String>) -> Difference {
        let source = rule.from.first();
        let words = source
            .and_then(|source| self.state.words_for(source, self.step))
            .map(|text| shorten(&self.masked(&text), QUOTE));
        let wanted = match (source, words) {
            (Some(Source::Entered { turn: Turn::Scaled(_), .. }), Some(words)) => {
                format!("That is not what the page should make of “{words}”")
            }
            (Some(Source::Entered { .. }), Some(words)) => format!("You gave “{words}”"),
            (Some(Source::Control { .. }), Some(words)) => format!("The form shows “{words}”"),
            (Some(Source::Picked { .. }), Some(words)) => format!("The run picked “{words}”"),
            (Some(Source::Secret), _) => "That is not the secret that you gave".into(),
            (Some(_), Some(words)) => format!("That does not belong to “{words}”"),
            (Some(_), None) => "That is not what the page had".into(),
            (None, _) => format!("You showed “{}”", shorten(rule.shown.as_deref().unwrap_or_default(), QUOTE)),
        };
        let is_secret = source == Some(&Source::Secret);
        let sent = value.map(|value| if is_secret { MASK.into() } else { self.masked(value) });
        let entered = source
            .filter(|it| matches!(it, Source::Entered { turn: Turn::Same, .. }))
            .and_then(|it| self.state.words_for(it, self.step));
        let is_behind = entered.zip(value).is_some_and(|(entered, value)| value.is_empty() && !entered.is_empty());
        Difference { label: rule.title().into(), sent, wanted, is_behind }
    }
}

fn is_constant(shown: &str, value: &str) -> bool {
    let signs = |text: &str| text.matches(['+', '-', '−']).collect::<String>();
    shown == value || meaning::is_same(shown, value) && signs(shown) == signs(value)
}

/// The change at the request's path, if that may be where a new release has put it.
///
/// A path may gain or change a prefix, and with that be renamed when the body shows what it is for. One that gains an
/// ending, or has only another one, asks for something else: `/orders/publish` is neither `/orders` nor `/orders/save`.
pub fn moved(change: &ExpectedChange, request: &Request) -> Option<ExpectedChange> {
    let path = endpoint::pattern(&request.path, |_| false);
    let words = |path: &str| {
        path.split('/').filter(|part| !part.is_empty() && *part != WILDCARD).map(String::from).collect::<Vec<_>>()
    };
    let (old, new) = (words(&change.endpoint.path), words(&path));
    let has_ending = old.last().is_some_and(|last| new.contains(last) && new.last() != Some(last));
    let is_sibling = old.split_last().zip(new.split_last()).is_some_and(|((old, before), (new, now))| {
        let (old, new) = (meaning::fold(old), meaning::fold(new));
        // `order` may become `orders`, and `lock` may not become `unlock`.
        before == now && old.trim_end_matches('s') != new.trim_end_matches('s')
    });
    let has_values =
        change.fields.iter().any(|rule| rule.from.iter().any(|source| matches!(source, Source::Entered { .. })));
    let is_same_kind = path.matches(WILDCARD).count() == change.endpoint.path.matches(WILDCARD).count();
    let may_be_moved = old.last() == new.last() || has_values && !has_ending && !is_sibling;
    let mut moved = change.clone();
    moved.endpoint.path = path;
    // Where it redirects to may have moved too.
    moved.answer.iter_mut().filter_map(|answer| answer.redirect.as_mut()).for_each(|redirect| {
        *redirect = redirect.replacen(&change.endpoint.path, &moved.endpoint.path, 1);
    });
    (is_same_kind && may_be_moved).then_some(moved)
}
