//! Where the value of each field came from. The kinds of source are tried from the most telling to the least.

use mynah_model::{Control, ControlKind, ExpectedChange, FieldRule, MASK, Record, Request, Source, Turn};

use crate::{
    endpoint, form,
    inputs::{Inputs, is_mark},
    meaning::{self, MIN_TELLING_LETTERS, fold},
    words,
};

/// A request with more fields is a whole document, most of which is not the task's.
const MOST_FIELDS: usize = 200;
/// So is one that sends back more than this many values of the records that its page has read.
const MOST_ECHOED_FIELDS: usize = 20;
/// A longer text that no step entered is the page's own.
const LONGEST_CONSTANT: usize = 120;
const MOST_SOURCES: usize = 4;
const ADDRESS_ATTRIBUTES: [&str; 3] = ["@href", "@action", "@formaction"];

/// What was known when a request was sent.
pub struct Evidence<'a> {
    /// Up to the step that sent it.
    pub inputs: &'a [Inputs],
    pub records: &'a [&'a Record],
    /// The records in the answers to earlier changes.
    pub answers: &'a [&'a Record],
    pub is_imprecise: bool,
}

/// Whether the value may be there by chance, so that the demonstrated one must do as well.
#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    /// The field has the name of its control.
    Named,
    Sure,
    Doubtful,
}

/// Whether a request's field has the name of a control: `user[city]` and `user.city` have `city`.
pub fn is_named_after(field: &str, name: &str) -> bool {
    let last = |text: &str| fold(endpoint::family(text).rsplit('.').next().unwrap_or_default());
    field == name || !last(name).is_empty() && last(field) == last(name)
}

pub fn holds(control: &Control, value: &str) -> bool {
    let sends = |own: &String| meaning::is_same(own, value) || own.lines().any(|line| line == value);
    match control.kind {
        ControlKind::Box if control.is_blank() => meaning::is_nothing(value),
        ControlKind::Box => value == "1" || control.value.iter().chain([&control.shown]).any(sends),
        _ => control.value.iter().chain([&control.shown]).any(sends),
    }
}

fn is_short(value: &str) -> bool {
    fold(value).chars().count() < MIN_TELLING_LETTERS || meaning::flag(value).is_some()
}

impl Evidence<'_> {
    fn controls(&self) -> &[Control] {
        self.inputs.last().and_then(|inputs| inputs.facts.as_ref()).map_or(&[], |facts| &facts.controls)
    }

    /// Whether a text holds a value of the task.
    pub fn is_data(&self, text: &str) -> bool {
        let has = |own: &str| meaning::is_within(own, text) || meaning::is_same(own, text);
        let is_of_pick = |inputs: &Inputs| {
            let parts = if inputs.picked.is_some() { inputs.mark_parts() } else { Vec::new() };
            parts.iter().filter(|(name, part)| !name.starts_with("address") && is_mark(part, text)).any(
                |(name, part)| {
                    let is_last_part =
                        parts.iter().rfind(|(other, _)| same_mark(other, name)).is_some_and(|last| last.0 == *name);
                    is_last_part || !name.contains('#') && part.contains(|c: char| c.is_ascii_digit())
                },
            )
        };
        self.inputs.iter().any(|inputs| inputs.texts().flat_map(str::lines).any(has) || is_of_pick(inputs))
    }

    pub fn explain(&self, request: &Request) -> ExpectedChange {
        let endpoint = endpoint::endpoint_of(request, |segment| self.is_data(segment));
        let fields = endpoint::fields_of(request, &endpoint.path);
        let explained: Vec<_> = fields.iter().map(|(name, value)| (value, self.rule(name, value))).collect();
        let is_shared = |value: &String| {
            explained.iter().filter(|(other, (rule, _))| *other == value && !rule.from.is_empty()).count() > 1
        };
        let rules = explained.iter().map(|(value, (rule, certainty))| {
            // Of two fields with one short value, one may be a constant.
            let may_be_constant = *certainty == Certainty::Doubtful
                || *certainty == Certainty::Sure && is_short(value) && is_shared(value);
            let shown = rule.shown.clone().or_else(|| may_be_constant.then(|| (*value).clone()));
            FieldRule { shown, ..rule.clone() }
        });
        let is_partial = fields.len() > MOST_FIELDS
            || fields.iter().filter(|(name, value)| self.is_echoed_item(name, value)).count() > MOST_ECHOED_FIELDS;
        let is_kept = |rule: &FieldRule| {
            let is_input = matches!(rule.from.first(), Some(Source::Entered { .. } | Source::Picked { .. }));
            !is_partial || !rule.name.contains(['.', '[']) || is_input && rule.shown.is_none()
        };
        let headers = request.headers.iter().map(|(name, value)| self.rule(name, value));
        let has_step = |(rule, certainty): &(FieldRule, Certainty)| {
            *certainty != Certainty::Doubtful && rule.from.iter().any(|source| source.step().is_some())
        };
        let fields = rules.filter(is_kept).take(MOST_FIELDS).chain(headers.filter(has_step).map(|it| it.0)).collect();
        ExpectedChange { endpoint, fields, is_partial, ..ExpectedChange::default() }
    }

    /// Whether a field is in an item of a list, and the page has read it from the site just so.
    fn is_echoed_item(&self, name: &str, value: &str) -> bool {
        let key = name.rsplit('.').next().unwrap_or_default();
        endpoint::family(name) != name
            && self.records.iter().any(|record| record.get(key).is_some_and(|own| own == value))
    }

    fn rule(&self, name: &str, value: &str) -> (FieldRule, Certainty) {
        let rule = |label: &str, from| FieldRule { name: name.into(), label: label.into(), from, shown: None };
        if value.contains(MASK) {
            let own = self.inputs.iter().rfind(|inputs| inputs.is_secret);
            return (rule(own.map_or("", |inputs| &inputs.label), vec![Source::Secret]), Certainty::Named);
        }
        let named = self.named_control(name, value);
        if let Some(control) = named.filter(|control| control.kind != ControlKind::Hidden) {
            let step = form::step_for(control, self.inputs).and_then(|inputs| entered_whole(inputs, value));
            // A box that is off sends nothing, which only the control can explain.
            let source = step.filter(|_| control.kind != ControlKind::Box);
            let source = source.unwrap_or_else(|| Source::Control { key: control.key.clone() });
            return (rule(&control.label, vec![source]), Certainty::Named);
        }
        if let Some((mut from, certainty)) = self.sources(name, value) {
            from.truncate(MOST_SOURCES);
            return (rule(&self.label_of(&from[0]), from), certainty);
        }
        let is_position = self.is_imprecise && (meaning::is_number(value) || endpoint::family(name) != name);
        // An editor gives each block of a document a random key.
        let is_block_key = name.ends_with(".key")
            && endpoint::family(name) != name
            && !meaning::is_number(value)
            && !self.records.iter().any(|record| record.values().any(|own| own == value));
        let is_free = is_block_key
            || meaning::is_passing(value)
            || value.len() > LONGEST_CONSTANT
            || words::is_technical(name)
            || is_position;
        let is_count_of_record = meaning::is_number(value)
            && !["0", "1"].contains(&value)
            && self.controls().iter().any(|control| control.prefilled);
        if let Some(source) = named.filter(|_| !is_free).and_then(|_| self.in_own_address(value)) {
            return (rule("", vec![source]), Certainty::Doubtful);
        }
        match named {
            // A stored record has counts of its own, and a page its address.
            Some(hidden)
                if !is_free && (is_count_of_record || value.starts_with(['/', '?']) || value.contains("://")) =>
            {
                (rule("", vec![Source::Control { key: hidden.key.clone() }]), Certainty::Named)
            }
            _ => (FieldRule { shown: (!is_free).then(|| value.into()), ..rule("", Vec::new()) }, Certainty::Named),
        }
    }

    /// A name that the page's address has, where a row has led to that page or the demonstration began on it.
    fn in_own_address(&self, value: &str) -> Option<Source> {
        let address = |inputs: &Inputs| inputs.facts.as_ref()?.marks.get("address").cloned();
        let last = self.inputs.last()?;
        let began_here = self.inputs.iter().filter_map(address).all(|own| Some(own) == address(last));
        let may_vary = began_here || self.inputs.iter().any(|inputs| inputs.picked.as_deref() == Some(""));
        let is_own = |inputs: &Inputs, mark: &str| may_vary && inputs.step == last.step && mark.starts_with("address");
        self.marks(value, is_own).pop().filter(|_| !is_short(value))
    }

    fn named_control(&self, name: &str, value: &str) -> Option<&Control> {
        let holders = || self.controls().iter().filter(|control| holds(control, value));
        // Boxes may be sent as a map from each one's value to its state.
        let is_its_key = |control: &Control| {
            control.kind == ControlKind::Box
                && control
                    .key
                    .split_once('=')
                    .is_some_and(|(_, own)| name.rsplit_once('.').is_some_and(|(_, key)| key == own))
        };
        let is_alike = |control: &&Control| {
            is_named_after(name, &control.name) || is_named_after(name, &control.label) || is_its_key(control)
        };
        let mut alike = holders().filter(is_alike);
        let only = alike.next().filter(|_| alike.next().is_none());
        // The box of a row says which row it is, which the control that happens to be ticked does not.
        holders()
            .find(|control| control.name == name)
            .or(only)
            .filter(|control| !(control.in_row && control.touched && control.kind != ControlKind::Text))
    }

    fn label_of(&self, source: &Source) -> String {
        let inputs = self.inputs.iter().find(|inputs| source.step() == Some(&inputs.step));
        match (source, inputs) {
            (Source::Control { key }, _) => self.controls().iter().find(|it| it.key == *key).map(|it| it.label.clone()),
            (Source::Entered { .. }, Some(inputs)) => Some(inputs.label.clone()),
            (_, Some(inputs)) if inputs.picked.is_some() => Some(inputs.pick_label.clone()),
            (_, Some(inputs)) if inputs.entered.is_some() => Some(inputs.label.clone()),
            _ => None,
        }
        .unwrap_or_default()
    }

    /// Each step's source of one kind, the latest first.
    fn of_steps(&self, source: impl Fn(&Inputs) -> Option<Source>) -> Vec<Source> {
        self.inputs.iter().rev().filter_map(source).collect()
    }

    fn sources(&self, name: &str, value: &str) -> Option<(Vec<Source>, Certainty)> {
        use Certainty::{Doubtful, Sure};
        let doubtful_if = |is_doubtful: bool| if is_doubtful { Doubtful } else { Sure };
        let is_flag = meaning::flag(value).is_some() || meaning::is_nothing(value);
        let is_pick = |inputs: &Inputs| inputs.picked.is_some();
        let tiers: [&dyn Fn() -> (Vec<Source>, Certainty); 10] = [
            &|| {
                let from = self.of_steps(|inputs| entered_whole(inputs, value));
                // 1 and 100 meet by chance.
                let is_scaled = matches!(from.first(), Some(Source::Entered { turn: Turn::Scaled(_), .. }));
                (from, doubtful_if(is_scaled && ["100", "1000"].contains(&value)))
            },
            &|| (self.of_steps(|inputs| picked_whole(inputs, value)), Sure),
            &|| {
                let counts = |inputs: &Inputs, mark: &str| {
                    (is_pick(inputs) || mark.starts_with("picked:")) && !is_flag && is_attribute(mark)
                };
                // A form around a later pick only repeats the id that the page means to send, right or wrong.
                let own = self.marks(value, |inputs, mark| counts(inputs, mark) && !mark.starts_with("around:"));
                (if own.is_empty() { self.marks(value, counts) } else { own }, doubtful_if(!endpoint::is_id(value)))
            },
            &|| (self.of_steps(|inputs| self.in_record(inputs, value, |key| is_named_after(name, key))), Sure),
            &|| (self.visible_controls(value), doubtful_if(is_short(value))),
            &|| {
                (
                    self.marks(value, |inputs, mark| is_pick(inputs) && !is_flag && is_text(mark)),
                    doubtful_if(is_short(value)),
                )
            },
            &|| {
                (
                    self.of_steps(|inputs| self.in_record(inputs, value, |_| !is_flag)),
                    doubtful_if(!endpoint::is_id(value)),
                )
            },
            &|| (self.ids_on_page(name, value), doubtful_if(is_short(value) && !name.starts_with('/'))),
            &|| (self.texts(value, Turn::Within, meaning::is_within), Sure),
            &|| (self.texts(value, Turn::Part, meaning::is_part), Doubtful),
        ];
        tiers.iter().map(|tier| tier()).find(|(from, _)| !from.is_empty())
    }

    fn marks(&self, value: &str, counts: impl Fn(&Inputs, &str) -> bool) -> Vec<Source> {
        self.of_steps(|inputs| {
            // A short id is in other attributes by chance. It is surest in a link, and then as the whole of one.
            let rank = |(mark, _): &(String, &str)| {
                (!ADDRESS_ATTRIBUTES.iter().any(|name| mark.contains(name)), mark.contains('#'))
            };
            inputs.facts.as_ref()?.marks.values().find(|mark| mark.contains(value) || mark.contains('%'))?;
            let fitting =
                inputs.mark_parts().into_iter().filter(|(mark, part)| is_mark(part, value) && counts(inputs, mark));
            let (mark, _) = fitting.min_by_key(|it| (!it.0.starts_with("own"), rank(it)))?;
            Some(Source::Mark { step: inputs.step.clone(), mark })
        })
    }

    /// An id in an element that is not picked, in the address or in an earlier answer; or the value of the button.
    fn ids_on_page(&self, name: &str, value: &str) -> Vec<Source> {
        let is_button = |inputs: &Inputs, mark: &str| {
            mark == "own@value" && inputs.mark_parts().contains(&("own@name".into(), name))
        };
        let is_id = endpoint::is_id(value) && !meaning::is_nothing(value);
        let last = self.inputs.last().map(|inputs| &inputs.step);
        let counts = |inputs: &Inputs, mark: &str| {
            let is_near = Some(&inputs.step) == last || !mark.starts_with("address");
            is_near && (is_id && !is_text(mark) || is_button(inputs, mark) && !is_technical_value(inputs, value))
        };
        let is_answer = is_id && self.answers.iter().any(|record| record.values().any(|own| own == value));
        self.marks(value, counts).into_iter().chain(is_answer.then_some(Source::Answer)).collect()
    }

    fn visible_controls(&self, value: &str) -> Vec<Source> {
        let shown = self.controls().iter().filter(|control| control.kind != ControlKind::Hidden && !control.in_row);
        shown
            .filter(|control| holds(control, value))
            .map(|control| Source::Control { key: control.key.clone() })
            .collect()
    }

    fn in_record(&self, inputs: &Inputs, value: &str, counts: impl Fn(&str) -> bool) -> Option<Source> {
        let holders = self.records.iter().rev().filter(|record| record.values().any(|own| own == value));
        let mut own = holders.filter(|record| is_record_of(record, inputs));
        // A state that the record has only when it is read again is what the change has made of it.
        let first = |key: &str| {
            self.records.iter().filter(|record| is_record_of(record, inputs)).find_map(|record| record.get(key))
        };
        let is_effect =
            |key: &str| value.chars().all(char::is_alphabetic) && first(key).is_some_and(|before| before != value);
        let (key, _) =
            own.find_map(|record| record.iter().find(|(key, own)| *own == value && counts(key) && !is_effect(key)))?;
        Some(Source::Record { step: inputs.step.clone(), key: key.clone() })
    }

    fn texts(&self, value: &str, turn: Turn, is_turned: fn(&str, &str) -> bool) -> Vec<Source> {
        self.of_steps(|inputs| {
            let (step, turn) = (inputs.step.clone(), turn.clone());
            let fits = |text: &Option<String>| text.as_ref().is_some_and(|text| is_turned(text, value));
            match () {
                () if !inputs.is_secret && fits(&inputs.entered) => Some(Source::Entered { step, turn }),
                () => fits(&inputs.picked).then_some(Source::Picked { step, turn }),
            }
        })
    }
}

/// A button's value is its label, which may be reworded, unless it says something else.
fn is_technical_value(inputs: &Inputs, value: &str) -> bool {
    !inputs.mark_parts().iter().any(|(mark, text)| mark == "own:text" && *text == value)
}

/// Whether a record has the text that a step picks or enters.
pub fn is_record_of(record: &Record, inputs: &Inputs) -> bool {
    let shown = inputs
        .facts
        .as_ref()
        .and_then(|facts| facts.marks.get("cell0:0"))
        .filter(|_| inputs.picked.as_deref() == Some(""));
    let mut texts = inputs.texts().flat_map(str::lines).chain(shown.map(String::as_str));
    texts.any(|text| record.values().any(|own| own == text) && !is_short(text))
}

fn same_mark(a: &str, b: &str) -> bool {
    a.split('#').next() == b.split('#').next()
}

fn is_attribute(mark: &str) -> bool {
    mark.contains('@')
}

/// The whole text of a cell, or a number in it.
fn is_text(mark: &str) -> bool {
    !is_attribute(mark) && !mark.starts_with("address")
}

fn entered_whole(inputs: &Inputs, value: &str) -> Option<Source> {
    let text = inputs.entered.as_ref().filter(|_| !inputs.is_secret)?;
    let is_option = inputs.option_values(text).any(|own| own == value && !value.is_empty());
    let turn = match is_option {
        true if text.contains('\n') => Turn::Part,
        true => Turn::Same,
        false => meaning::whole_turn(text, value)?,
    };
    Some(Source::Entered { step: inputs.step.clone(), turn })
}

fn picked_whole(inputs: &Inputs, value: &str) -> Option<Source> {
    let text = inputs.picked.as_ref()?;
    let turn = meaning::whole_turn(text, value).filter(|turn| !matches!(turn, Turn::Scaled(_)));
    let turn = turn.or_else(|| {
        text.lines().any(|line| meaning::is_same(line, value) && !value.is_empty()).then_some(Turn::Part)
    })?;
    Some(Source::Picked { step: inputs.step.clone(), turn })
}
