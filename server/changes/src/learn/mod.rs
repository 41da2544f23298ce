//! From the requests of a demonstration to what each step may send.
//!
//! `sources` finds where each field's value came from. `chatter` then sorts the requests: a change follows a step and
//! carries its values or its row, and chatter repeats, or comes by itself.

mod chatter;
pub mod sources;

use mynah_model::{
    ActionKind, Answer, Chatter, ExpectedChange, LoggedRequest, Record, Request, RequestLog, Sender, Source, Step,
    Traffic, template,
};

use self::{chatter::Class, sources::Evidence};
use crate::{answer, endpoint, form, inputs::Inputs, meaning};

/// A sign-in has a password, and at most a name and one box besides.
const SIGN_IN_INPUTS: usize = 3;
/// A request may seem to have been sent this long before its gesture, since the two are reported apart.
const CLOCK_SKEW_MS: u64 = 15;
const LONGEST_DEBOUNCE_MS: u64 = 5000;

#[derive(Clone, Debug, Default)]
pub struct ShownStep {
    pub inputs: Inputs,
    pub role: Role,
    /// It goes by a place on the screen, so the numbers that follow from it vary a little.
    pub is_imprecise: bool,
    /// It enters a one-time code.
    pub is_code: bool,
    only_looks: bool,
    /// A value or a loop says which row it is in. A fixed text may only tell two forms apart.
    picks_by_value: bool,
    /// When its first gesture began, and when its last one ended.
    pub period: (u64, u64),
    requests: Vec<ShownRequest>,
    /// What the page read between this step and the next.
    records: Vec<Record>,
}

impl ShownStep {
    pub fn new(step: &Step, inputs: Inputs, period: (u64, u64)) -> Self {
        let is_imprecise =
            matches!(step.kind(), ActionKind::Drag | ActionKind::Wheel) || step.action.pointer().position.is_some();
        let only_looks =
            matches!(step.kind(), ActionKind::Expect | ActionKind::Extract | ActionKind::Each | ActionKind::Hover);
        Self {
            inputs,
            role: Role::of(step),
            is_code: false,
            only_looks,
            picks_by_value: step.target.item.is_some()
                || step.target.templates().any(|text| template::names(text).next().is_some()),
            is_imprecise,
            period,
            requests: Vec::new(),
            records: Vec::new(),
        }
    }

    fn mark(&self, name: &str) -> Option<&str> {
        self.inputs.facts.as_ref()?.marks.get(name).map(String::as_str)
    }
}

impl Role {
    pub fn of(step: &Step) -> Self {
        use ActionKind::*;
        match step.kind() {
            Fill => Self::Typing,
            Select | Check | Date | Adjust | Upload => Self::Choice,
            Click | Press | Drag | Wheel | Instruct | Recipe | Message | Call => Self::Press,
            Navigate | Back | Forward | Reload | CloseTab | Hover | Scroll | Highlight => Self::Passive,
            Extract | Expect | Each | Listen | StopListening | Lines | Compute => Self::Passive,
        }
    }
}

/// How likely a step is to ask the site for a change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// Opening a page, reading, scrolling.
    #[default]
    Passive,
    Typing,
    /// Setting a list, a box or the like.
    Choice,
    /// A click, a key or a drag.
    Press,
}

#[derive(Clone, Debug, Default)]
struct ShownRequest {
    request: Request,
    answer: Option<Answer>,
    /// Those in its answer.
    records: Vec<Record>,
    delay_ms: u64,
    /// It came from a new page, or after a gesture that is no step.
    is_unprompted: bool,
}

/// A request with what is known of its fields.
struct Candidate<'a> {
    step: usize,
    shown: &'a ShownRequest,
    change: ExpectedChange,
}

impl Candidate<'_> {
    /// The steps whose values or rows it carries.
    fn carried(&self) -> impl Iterator<Item = &str> {
        let is_telling = |source: &&Source| !matches!(source, Source::Mark { mark, .. } if mark.starts_with("address"));
        let rules = self.change.fields.iter();
        rules.flat_map(|rule| &rule.from).filter(is_telling).filter_map(Source::step)
    }

    fn carries(&self) -> bool {
        self.carried().next().is_some() || self.change.fields.iter().any(|rule| rule.from.contains(&Source::Secret))
    }
}

/// Gives each request and each read to the step that it followed.
fn hand_out(steps: &mut [ShownStep], log: &RequestLog) {
    let place = |steps: &[ShownStep], at: u64| {
        let acted = steps.iter().rposition(|step| step.period.0 <= at + CLOCK_SKEW_MS && step.role != Role::Passive);
        let began = steps.iter().rposition(|step| step.period.0 <= at);
        // Pointing at a result or copying it asks the site for nothing, so a late request is still the earlier step's.
        let is_late = |acted: &usize| {
            began.is_none_or(|began| began <= *acted || steps[*acted + 1..=began].iter().all(|step| step.only_looks))
        };
        acted.filter(is_late).or(began).unwrap_or_default()
    };
    for LoggedRequest { at, request, answer, records, is_on_arrival } in log.requests.iter().cloned() {
        let Some(step) = steps.get_mut(place(steps, at)) else { return };
        let follows_another =
            log.gestures.iter().any(|gesture| (step.period.1 + CLOCK_SKEW_MS..at).contains(&gesture.at));
        let (delay_ms, is_unprompted) =
            (at.saturating_sub(step.period.1), is_on_arrival || follows_another && request.sender != Sender::Script);
        let is_unprompted =
            is_unprompted || follows_another && (step.role != Role::Typing || delay_ms > LONGEST_DEBOUNCE_MS);
        step.requests.push(ShownRequest { request, answer, records, delay_ms, is_unprompted });
    }
    for (at, records) in &log.reads {
        let index = place(steps, *at);
        let Some(step) = steps.get_mut(index) else { continue };
        // A flag that is read after the step has sent something may be what that has made of it.
        let is_late = log.requests.iter().any(|sent| {
            sent.request.method != "GET" && (step.period.1.saturating_sub(CLOCK_SKEW_MS)..*at).contains(&sent.at)
        });
        let earlier = |record: &Record| {
            let mut record = record.clone();
            record.retain(|_, value| !is_late || !["true", "false"].contains(&value.as_str()));
            record
        };
        step.records.extend(records.iter().map(earlier));
    }
}

/// One for each step.
pub fn learn(mut steps: Vec<ShownStep>, log: &RequestLog) -> Vec<Traffic> {
    hand_out(&mut steps, log);
    let mut inputs = Vec::new();
    for step in &mut steps {
        step.inputs.facts.iter_mut().for_each(|facts| form::tell_presets_from_record(facts, &inputs));
        inputs.push(step.inputs.clone());
    }
    let steps = steps.as_slice();

    let mut all: Vec<_> = steps.iter().map(own_traffic).collect();
    let candidates = candidates(steps, &inputs);
    let mut known: Vec<Chatter> = Vec::new();
    for (candidate, class) in candidates.iter().zip(chatter::classify(&candidates, steps)) {
        let traffic = &mut all[candidate.step];
        match class {
            Class::Change(change) => traffic.changes.push(*change),
            Class::Chatter { is_draft } => {
                let (endpoint, names) =
                    (candidate.change.endpoint.clone(), endpoint::names_of(&candidate.shown.request));
                let chatter = Chatter { endpoint, names, is_draft };
                if !known.contains(&chatter) {
                    known.push(chatter.clone());
                    traffic.chatter.push(chatter);
                }
            }
            Class::Superseded => {}
        }
    }
    mark_sign_in(&mut all, steps);
    for index in sending_steps(&all, steps) {
        let may_be_record = leads_to_record(&steps[..=index], &all[index]);
        all[index].form =
            steps[index].inputs.facts.as_ref().map(|facts| form::learn(facts, &inputs[..index], may_be_record));
    }
    all
}

/// Whether the form that the last of `steps` sends may hold a stored record: it replaces one, it has an id in its
/// address, or it came after a search.
fn leads_to_record(steps: &[ShownStep], traffic: &Traffic) -> bool {
    let Some((last, earlier)) = steps.split_last() else { return false };
    let address = last.mark("address").and_then(|address| url::Url::parse(address).ok());
    let has_id =
        address.is_some_and(|url| meaning::tokens(&url[url::Position::BeforePath..]).into_iter().any(endpoint::is_id));
    let mut after_entry = earlier.iter().skip_while(|step| step.inputs.entered.is_none());
    has_id
        || traffic.changes.iter().any(|change| change.endpoint.method != "POST")
        || after_entry.any(|step| step.role == Role::Press)
}

fn own_traffic(step: &ShownStep) -> Traffic {
    let Inputs { entered, is_secret, picked, .. } = &step.inputs;
    Traffic {
        entered: entered.clone().filter(|_| !is_secret),
        picked: picked.clone().filter(|text| !text.is_empty()),
        secret_origin: step.mark("address").filter(|_| *is_secret).map(crate::parse::origin_of),
        ..Traffic::default()
    }
}

fn candidates<'a>(steps: &'a [ShownStep], inputs: &[Inputs]) -> Vec<Candidate<'a>> {
    let (mut candidates, mut records, mut answers) = (Vec::new(), Vec::new(), Vec::new());
    for (index, step) in steps.iter().enumerate() {
        records.extend(&step.records);
        for shown in &step.requests {
            let is_imprecise = steps[..=index].iter().any(|step| step.is_imprecise);
            let evidence = Evidence { inputs: &inputs[..=index], records: &records, answers: &answers, is_imprecise };
            let accepted = shown.answer.as_ref().filter(|answer| (200..400).contains(&answer.status));
            let change = ExpectedChange {
                answer: accepted.map(|answer| answer::generalised(answer, |text| evidence.is_data(text))),
                delay_ms: shown.delay_ms,
                ..evidence.explain(&shown.request)
            };
            candidates.push(Candidate { step: index, shown, change });
            records.extend(&shown.records);
            if accepted.is_some_and(|answer| !answer.is_list) {
                answers.extend(&shown.records);
            }
        }
    }
    candidates
}

/// The first change is a sign-in if it follows a password and little else, and the task goes on afterwards.
/// Taken wrongly, a rehearsal would let a change through, so any doubt makes it an ordinary change.
fn mark_sign_in(all: &mut [Traffic], steps: &[ShownStep]) {
    let Some(first) = all.iter().position(|traffic| !traffic.changes.is_empty()) else { return };
    let (before, after) = steps.split_at(first + 1);
    let entered = before.iter().filter(|step| step.inputs.entered.is_some() && !step.is_code);
    let secrets: Vec<_> = entered.clone().filter(|step| step.inputs.is_secret).collect();
    let is_small = entered.count() <= SIGN_IN_INPUTS && before.iter().all(|step| !step.picks_by_value);
    let is_sign_in = matches!(secrets[..], [only] if only.mark("own@autocomplete") != Some("new-password"))
        && is_small
        && after.iter().any(|step| step.role != Role::Passive);
    let last = code_change(all, steps, first).unwrap_or(first);
    let changes = all[first..=last].iter_mut().flat_map(|traffic| &mut traffic.changes);
    changes.filter(|change| change.endpoint.method == "POST").for_each(|change| change.is_sign_in = is_sign_in);
}

/// The step that sends a one-time code, if that is the very next thing after the step `first`, and the task goes on.
fn code_change(all: &[Traffic], steps: &[ShownStep], first: usize) -> Option<usize> {
    let last = (first + 1..all.len()).find(|index| !all[*index].changes.is_empty())?;
    let mut between = steps[first + 1..=last].iter().filter(|step| step.role != Role::Passive);
    let is_code_alone =
        between.next()?.is_code && between.all(|step| step.role != Role::Typing && !step.picks_by_value);
    (is_code_alone && steps[last + 1..].iter().any(|step| step.role != Role::Passive)).then_some(last)
}

/// Those with a change, or in a task that sends nothing readable its last press.
fn sending_steps(all: &[Traffic], steps: &[ShownStep]) -> Vec<usize> {
    let presses = (0..steps.len()).filter(|index| steps[*index].role == Role::Press);
    let stores = |index: &usize| all[*index].changes.iter().any(|change| !change.is_sign_in && !change.optional);
    match (0..steps.len()).any(|index| stores(&index)) {
        true => presses.filter(stores).collect(),
        false => presses.rev().take(1).collect(),
    }
}
