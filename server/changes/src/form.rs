//! The whole form, before the step that sends it. It needs no readable request.

use mynah_model::{Control, ControlKind, ControlRule, Facts, Form};

use crate::{
    inputs::Inputs,
    meaning::{self, fold},
    summary,
};

/// With this many digits, a default is a serial number or a year.
const SERIAL_DIGITS: usize = 3;
/// A number with a longer run of digits is a code, which the site may draw anew for each form.
const AMOUNT_DIGITS: usize = 4;

/// A control that does not stand as it should.
#[derive(Clone, Debug, PartialEq)]
pub struct FormDifference {
    pub key: String,
    pub label: String,
    pub now: String,
    /// Absent for a box that the demonstration did not have.
    pub wanted: Option<String>,
    /// `wanted` is a value of this run's, and not what the demonstration showed.
    pub was_entered: bool,
    /// It has another default on a new form, so setting it as it was shown overwrites nothing.
    pub may_be_put_back: bool,
}

/// The step that last entered a value in a control.
pub fn step_for<'a>(control: &Control, earlier: &'a [Inputs]) -> Option<&'a Inputs> {
    let is_its = |inputs: &&Inputs| inputs.facts.as_ref().is_some_and(|facts| facts.own.as_ref() == Some(&control.key));
    earlier.iter().rev().filter(|inputs| inputs.entered.is_some()).find(is_its)
}

/// A control that was hidden at first has a default only if the row was picked afterwards. On a page that the pick has
/// led to, it held the record's value all along.
pub fn tell_presets_from_record(facts: &mut Facts, earlier: &[Inputs]) {
    let address = |facts: &Facts| facts.marks.get("address").and_then(|it| it.split('#').next().map(String::from));
    let picks = earlier.iter().filter(|inputs| inputs.picked.is_some()).filter_map(|inputs| inputs.facts.as_ref());
    let last = picks.into_iter().rfind(|pick| pick.own.is_none());
    if last.is_some_and(|pick| address(pick) != address(facts)) {
        for control in facts.controls.iter_mut().filter(|control| control.preset) {
            control.prefilled = control.kind == ControlKind::Text && control.shown.contains(char::is_alphabetic);
            control.preset = false;
        }
    }
}

fn follows_calendar(control: &Control) -> bool {
    let digits = control.shown.chars().filter(char::is_ascii_digit).count();
    meaning::is_passing(&control.shown) || control.kind == ControlKind::Text && digits >= SERIAL_DIGITS
}

fn may_be_amount(control: &Control) -> bool {
    let is_short = control.shown.split(|c: char| !c.is_ascii_digit()).all(|digits| digits.len() <= AMOUNT_DIGITS);
    let is_number = meaning::is_number(&control.shown) && !meaning::is_date(&control.shown);
    control.kind == ControlKind::Text && is_number && is_short && !control.shown.starts_with('0')
}

/// A serial number or a year has gone up, and begins as it did. Any other number is another amount.
fn has_counted_on(shown: &str, now: &str) -> bool {
    let is_serial = |text: &str| text.len() >= SERIAL_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit());
    is_serial(shown) && is_serial(now) && shown.len() == now.len() && shown[..1] == now[..1] && now > shown
}

/// `earlier` are the steps before the one that sends it. `may_be_record` says that something leads to one stored record.
pub fn learn(facts: &Facts, earlier: &[Inputs], may_be_record: bool) -> Form {
    let controls = &facts.controls;
    let shown = controls.iter().filter(|control| control.kind != ControlKind::Hidden && !control.in_row);
    let has_dates = shown.clone().filter(|control| control.kind == ControlKind::Choice).any(follows_calendar);
    let rule = |control: &Control| {
        let step = step_for(control, earlier);
        let is_kept = |inputs: &&Inputs| {
            !inputs.is_secret && inputs.entered.as_ref().is_some_and(|text| meaning::is_same(text, &control.shown))
        };
        // A year in a list has its day and month in the lists beside it.
        let is_of_date =
            follows_calendar(control) && !may_be_amount(control) || has_dates && control.kind == ControlKind::Choice;
        let stands = step.is_none() && !control.touched && !control.moved && !is_of_date;
        ControlRule {
            key: control.key.clone(),
            label: control.label.clone(),
            kind: control.kind,
            shown: stands.then(|| control.shown.clone()),
            preset: stands && control.preset,
            step: step.filter(is_kept).map(|inputs| inputs.step.clone()),
        }
    };
    // Choosing among the form's own options opens no record.
    let is_option = |inputs: &Inputs| {
        shown.clone().filter_map(|control| step_for(control, earlier)).any(|own| own.step == inputs.step)
    };
    let has_picks = earlier.iter().any(|inputs| inputs.picked.is_some() && !is_option(inputs));
    let mut prefilled = shown.clone().filter(|control| control.prefilled);
    let is_record = prefilled
        .any(|control| control.touched && (may_be_record || has_picks) || has_picks && !follows_calendar(control));
    let mut controls: Vec<_> = shown.map(rule).collect();
    // A record's data is not the plan's to keep.
    controls.iter_mut().filter(|_| is_record).for_each(|rule| rule.shown = None);
    Form { controls, is_record, terms: summary::learn(facts, earlier) }
}

/// Whether the form had this control, perhaps under another name, and it may stand as it does now.
pub fn had(form: &Form, control: &Control) -> bool {
    let is_its = |rule: &&ControlRule| rule.key == control.key || !rule.label.is_empty() && rule.label == control.label;
    let mut own = form.controls.iter().filter(|rule| rule.kind == control.kind).filter(is_its);
    !control.in_row
        && own.any(|rule| rule.shown.as_ref().map_or(form.is_record, |shown| meaning::is_same(shown, &control.shown)))
}

/// How this run differs from the demonstration so far.
pub struct Variation {
    pub has_picks: bool,
    pub picks_another: bool,
    pub enters_another: bool,
}

pub fn compare(form: &Form, facts: &Facts, inputs: &[Inputs], run: &Variation) -> Vec<FormDifference> {
    let controls = &facts.controls;
    let shown = controls.iter().filter(|control| control.kind != ControlKind::Hidden && !control.in_row);
    let is_new_form = !run.has_picks && controls.iter().all(|control| !control.prefilled);
    let differs = |control: &Control| {
        let is_gone = |rule: &ControlRule| controls.iter().all(|other| other.key != rule.key);
        let is_renamed =
            |rule: &&ControlRule| is_gone(rule) && rule.kind == control.kind && rule.label == control.label;
        let rule = form.controls.iter().find(|rule| rule.key == control.key);
        let rule = rule.or_else(|| form.controls.iter().find(is_renamed));
        let difference = |wanted: Option<&String>| FormDifference {
            key: control.key.clone(),
            label: if control.label.is_empty() { control.name.clone() } else { control.label.clone() },
            now: control.shown.clone(),
            wanted: wanted.cloned(),
            was_entered: false,
            may_be_put_back: wanted.is_some() && control.kind != ControlKind::Text && is_new_form && !control.moved,
        };
        if let Some(step) = rule.and_then(|rule| rule.step.as_ref()) {
            // A later step that was added by hand has the last word.
            let own = step_for(control, inputs).or_else(|| inputs.iter().find(|inputs| inputs.step == *step))?;
            // With another value, a step that picks its box by name has set another box.
            let is_elsewhere =
                own.picked.is_some() && own.facts.as_ref().is_some_and(|it| it.own.as_ref() != Some(&control.key));
            let entered = own.entered.as_ref().filter(|_| !(own.is_secret || is_elsewhere && run.picks_another))?;
            // A list takes a label that only begins with the value.
            let is_chosen = control.kind == ControlKind::Choice
                && entered
                    .lines()
                    .all(|line| fold(&control.shown).contains(&fold(line)) || control.value.as_deref() == Some(line));
            let is_kept = is_chosen || meaning::is_same(entered, &control.shown);
            let lost = FormDifference { was_entered: true, may_be_put_back: false, ..difference(Some(entered)) };
            return (!is_kept).then_some(lost);
        }
        if control.touched || step_for(control, inputs).is_some() || control.moved && run.enters_another {
            return None;
        }
        match rule {
            None => {
                // A box under a new name and label may be an old one that is ticked as it was.
                let was_ticked = |rule: &ControlRule| {
                    rule.kind == ControlKind::Box && is_gone(rule) && rule.shown.as_deref() != Some(Control::OFF)
                };
                let is_new = control.kind == ControlKind::Box && !form.controls.iter().any(was_ticked);
                (is_new && !control.is_blank()).then(|| difference(None))
            }
            Some(rule) if run.picks_another && !(rule.preset && control.preset) => None,
            Some(rule) => {
                let wanted = rule.shown.as_ref().filter(|wanted| !meaning::is_same(wanted, &control.shown))?;
                let is_next = control.kind == ControlKind::Text && has_counted_on(wanted, &control.shown);
                (!is_next).then(|| difference(Some(wanted)))
            }
        }
    };
    shown.filter_map(differs).chain(summary::compare(&form.terms, facts, inputs, run)).collect()
}
