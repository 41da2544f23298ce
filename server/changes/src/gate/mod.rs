//! Decides, for each request of a run, whether it leaves the browser.
//!
//! A step opens a slot for each change that it is to send. A request that agrees with an open slot fills it, and
//! leaves. Chatter leaves too. Nothing else does.

mod compare;
mod receipt;
mod state;
mod ticks;

use mynah_model::{
    Answer, ChangeOutcome, Chatter, ExpectedChange, Facts, Plan, Receipt, Record, Request, Sender, Step, Traffic,
};

pub use self::compare::Difference;
use self::{compare::Comparison, state::RunState};
use crate::{
    answer::{Judgement, judge},
    endpoint,
    form::{self, FormDifference},
    inputs::Inputs,
    parse::{HEADING, QUERY},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// Chatter, or a read.
    Pass,
    /// Chatter that keeps a value on the site.
    Draft,
    /// The step has no demonstration to compare it with.
    Unchecked,
    /// It stays in the browser, and the run goes on.
    Hold,
    /// It stays in the browser, and the run stops.
    Stop(Objection),
    Send(Box<Ticket>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Objection {
    Differs(Difference),
    /// With its method and address.
    Unexpected(String),
}

/// A change that may leave.
#[derive(Clone, Debug, PartialEq)]
pub struct Ticket {
    /// Its place among the run's receipts.
    pub number: usize,
    pub is_sign_in: bool,
    pub is_optional: bool,
    /// The same for two changes that ask the same for the same record.
    pub signature: String,
    shown: Option<Answer>,
    /// Of a change that has moved: its answer as it was before, which may have stayed.
    unmoved: Option<Answer>,
}

impl Ticket {
    /// Whether the run waits for the site's answer, and stops on a bad one.
    pub fn needs_answer(&self) -> bool {
        self.shown.is_some()
    }
}

struct Slot {
    step: String,
    /// Its place among its step's changes.
    index: usize,
    change: ExpectedChange,
    is_filled: bool,
}

pub struct Gate {
    chatter: Vec<Chatter>,
    /// Every change of the plan, with its step.
    expected: Vec<(String, ExpectedChange)>,
    state: RunState,
    slots: Vec<Slot>,
    /// The step in hand, and what it may send.
    step: (String, Option<Traffic>),
    /// The step has acted. Until then Mynah only looks around.
    is_armed: bool,
    /// A step with no demonstration may send nothing.
    is_strict: bool,
    /// Why the step's latest request was held back in silence.
    held: Option<Objection>,
    receipts: Vec<Receipt>,
    /// The numbers of those that the task consists of.
    required: Vec<usize>,
    /// By step and place.
    revised: Vec<(String, usize, ExpectedChange)>,
}

impl Gate {
    pub fn new(plan: &Plan, is_strict: bool) -> Self {
        let traffic = plan.steps.iter().filter_map(|step| step.traffic.as_deref());
        let with_id =
            |step: &Step| step.changes().iter().map(|change| (step.id.clone(), change.clone())).collect::<Vec<_>>();
        Self {
            chatter: traffic.flat_map(|traffic| traffic.chatter.clone()).collect(),
            expected: plan.steps.iter().filter(|step| !step.disabled).flat_map(with_id).collect(),
            state: RunState::new(plan),
            slots: Vec::new(),
            step: (String::new(), Some(Traffic::default())),
            is_armed: false,
            is_strict,
            held: None,
            receipts: Vec::new(),
            required: Vec::new(),
            revised: Vec::new(),
        }
    }

    pub fn begin(&mut self, step: &Step, inputs: Inputs) {
        let forgotten = self.state.begin(inputs);
        self.slots.retain(|slot| !forgotten.contains(&slot.step));
        let slot = |(index, change): (usize, &ExpectedChange)| Slot {
            step: step.id.clone(),
            index,
            change: change.clone(),
            is_filled: false,
        };
        self.slots.extend(step.changes().iter().enumerate().map(slot));
        (self.step, self.is_armed, self.held) = ((step.id.clone(), step.traffic.as_deref().cloned()), false, None);
    }

    /// Says whether what happens next is the step's own action.
    pub fn arm(&mut self, is_armed: bool) {
        self.is_armed = is_armed;
    }

    /// The step in hand was not needed, so it sends nothing.
    pub fn skip(&mut self) {
        self.slots.retain(|slot| slot.step != self.step.0);
    }

    /// The changes of the step in hand may still leave, but none is waited for.
    pub fn excuse(&mut self) {
        self.slots.iter_mut().filter(|slot| slot.step == self.step.0).for_each(|slot| slot.change.optional = true);
    }

    pub fn note_facts(&mut self, step: &str, mut facts: Facts) {
        form::tell_presets_from_record(&mut facts, &self.state.inputs);
        self.state.facts_of(step).into_iter().for_each(|known| *known = Some(facts.clone()));
    }

    /// The facts of the option that a step picks from its list.
    pub fn note_option(&mut self, step: &str, option: &Facts) {
        self.state.facts_of(step).into_iter().flatten().for_each(|facts| facts.add_option(option));
    }

    pub fn note_records(&mut self, records: Vec<Record>) {
        self.state.note_records(records);
    }

    /// How the form of the step in hand differs from the one that was shown.
    pub fn compare_form(&self, facts: &Facts) -> Vec<FormDifference> {
        let shown = self.step.1.as_ref().and_then(|traffic| traffic.form.as_ref());
        let facts = &mut facts.clone();
        form::tell_presets_from_record(facts, &self.state.inputs);
        let compare = |shown| form::compare(shown, facts, &self.state.inputs, &self.state.variation());
        let mut differences = shown.map(compare).unwrap_or_default();
        // A new switch with no name may be a tab of the page. The change will show whether it adds anything.
        let is_whole = self.awaited().is_some_and(|(change, _)| !change.is_partial && change.fields.len() > 1);
        let is_nameless = |key: &str| facts.controls.iter().any(|it| it.key == key && it.name.is_empty());
        differences.retain(|it| !(is_whole && it.wanted.is_none() && is_nameless(&it.key)));
        differences
    }

    /// A change that the step in hand has yet to send, with the objection to what came in its place.
    pub fn awaited(&self) -> Option<(&ExpectedChange, Option<&Objection>)> {
        let is_due = |slot: &&Slot| slot.step == self.step.0 && !slot.is_filled && !slot.change.optional;
        self.slots.iter().find(is_due).map(|slot| (&slot.change, self.held.as_ref()))
    }

    /// `is_on_arrival` says that it comes from a page in which no step has acted yet.
    pub fn decide(&mut self, request: &Request, is_on_arrival: bool) -> Decision {
        let is_open =
            |slot: &Slot| (self.is_armed || slot.step != self.step.0) && (!slot.is_filled || slot.change.repeats);
        let mut open: Vec<_> = (0..self.slots.len()).filter(|index| is_open(&self.slots[*index])).collect();
        open.sort_by_key(|index| (self.slots[*index].is_filled, self.slots[*index].change.optional));
        let mut objection = None;
        for index in open
            .iter()
            .copied()
            .filter(|index| endpoint::goes_to(&self.slots[*index].change.endpoint, request))
            .collect::<Vec<_>>()
        {
            let slot = &self.slots[index];
            match Comparison::of(&slot.change, &slot.step, request, &self.state).agreement() {
                Ok(revised) => return self.fill(index, request, revised),
                Err(difference) if slot.step == self.step.0 => _ = objection.get_or_insert((index, difference)),
                Err(_) => {}
            }
        }
        let is_shared = self.expected.iter().any(|(_, change)| endpoint::goes_to(&change.endpoint, request));
        let chatter = self.chatter.iter().find(|chatter| endpoint::is_chatter(chatter, request, is_shared));
        if let Some(chatter) = chatter.filter(|_| !self.state.has_secret(request) || request.is_own_origin) {
            return if chatter.is_draft { Decision::Draft } else { Decision::Pass };
        }
        if let Some((index, difference)) = objection {
            return self.object(index, request, difference);
        }
        match open.into_iter().find_map(|index| Some((index, self.as_moved(index, request, is_shared)?))) {
            Some((index, revised)) => self.fill(index, request, Some(revised)),
            None => self.unexpected(request, is_on_arrival),
        }
    }

    fn object(&mut self, index: usize, request: &Request, difference: Difference) -> Decision {
        let slot = &self.slots[index];
        let signs_in = self.slots.iter().any(|other| other.step == slot.step && other.change.is_sign_in);
        // It may hold the value as far as it has been typed. And a task can do without what a page saves on signing in.
        if slot.change.repeats || slot.change.optional && signs_in {
            self.held = Some(Objection::Differs(difference));
            return Decision::Hold;
        }
        let receipt = receipt::of(&slot.change, &slot.step, request, &self.state, false);
        self.receipts.push(Receipt { answer: format!("{difference}."), ..receipt });
        Decision::Stop(Objection::Differs(difference))
    }

    /// The slot's change at the request's path, if a new release may have moved it there.
    fn as_moved(&self, index: usize, request: &Request, is_shared: bool) -> Option<ExpectedChange> {
        let Slot { step, change, is_filled, .. } = &self.slots[index];
        if *is_filled || change.optional || is_shared || !endpoint::is_near(&change.endpoint, request) {
            return None;
        }
        let moved = compare::moved(change, request)?;
        let revised = Comparison::of(&moved, step, request, &self.state).agreement().ok()?;
        Some(revised.unwrap_or(moved))
    }

    fn fill(&mut self, index: usize, request: &Request, revised: Option<ExpectedChange>) -> Decision {
        let slot = &mut self.slots[index];
        slot.is_filled = true;
        let change = revised.as_ref().unwrap_or(&slot.change);
        self.receipts.push(receipt::of(change, &slot.step, request, &self.state, true));
        let (number, mut shown) = (self.receipts.len() - 1, change.answer.clone());
        let unmoved = slot.change.answer.clone().filter(|before| Some(before) != shown.as_ref());
        shown.iter_mut().filter(|_| self.state.variation().picks_another).for_each(|shown| shown.traits.clear());
        // A page on the way to another change is checked by the steps that work in it.
        let mut later = self.expected.iter().skip_while(|(step, _)| *step != slot.step);
        if later.any(|(step, change)| *step != slot.step && !change.optional) && !change.is_sign_in {
            shown.iter_mut().for_each(|shown| shown.traits.retain(|key, _| key != HEADING));
        }
        let signature = Comparison::of(change, &slot.step, request, &self.state).signature();
        let ticket =
            Ticket { number, signature, is_sign_in: change.is_sign_in, is_optional: change.optional, shown, unmoved };
        self.required.extend((!change.is_sign_in && !change.optional).then_some(number));
        // With another row, a name or a path may differ because it holds the row's.
        if let Some(revised) = revised.filter(|_| !self.state.variation().picks_another) {
            self.revised.retain(|(step, index, _)| (step, *index) != (&slot.step, slot.index));
            self.revised.push((slot.step.clone(), slot.index, revised));
        }
        Decision::Send(Box::new(ticket))
    }

    fn unexpected(&mut self, request: &Request, is_on_arrival: bool) -> Decision {
        let carries = self.state.is_carried_by(request);
        let is_plain = request.method == "POST" && request.sender != Sender::Form;
        let is_second = self.slots.iter().any(|slot| {
            let agrees = || Comparison::of(&slot.change, &slot.step, request, &self.state).agreement().is_ok();
            slot.is_filled && endpoint::goes_to(&slot.change.endpoint, request) && agrees()
        });
        let is_expected_elsewhere =
            self.expected.iter().any(|(_, change)| endpoint::goes_to(&change.endpoint, request));
        let is_mutation = request.operation.starts_with("mutation");
        let only_loads = is_on_arrival && is_plain && !carries && !is_expected_elsewhere && !is_mutation;
        if request.operation.starts_with(QUERY) || only_loads && !self.state.has_secret(request) {
            return Decision::Pass;
        }
        // The first page was open before the demonstration began, so what it saves as it loads was not recorded.
        let is_first_page = is_on_arrival && self.state.inputs.iter().all(|inputs| inputs.facts.is_none());
        if is_first_page
            && request.sender != Sender::Form
            && ["PUT", "PATCH"].contains(&request.method.as_str())
            && !carries
        {
            return Decision::Draft;
        }
        // A field saves when it is left, which is in the step after its own.
        let is_late = is_plain && !is_expected_elsewhere && self.state.is_of_added_steps(request);
        if (self.step.1.is_none() || is_late) && !self.is_strict {
            return Decision::Unchecked;
        }
        let receipt = receipt::of_unexpected(&self.step.0, request, &self.state);
        let objection = Objection::Unexpected(receipt.request.clone());
        if is_second {
            let answer = "The page sent it a second time.".into();
            self.receipts.push(Receipt { answer, ..receipt });
            return Decision::Hold;
        }
        // A new draft or tracker can be done without. If it was the task's change, the step misses that.
        if is_plain && !(carries && is_expected_elsewhere && self.awaited().is_some()) {
            if carries || self.held.is_none() {
                self.held = Some(objection);
            }
            return Decision::Hold;
        }
        self.receipts.push(Receipt { answer: "The demonstration did not send it.".into(), ..receipt });
        Decision::Stop(objection)
    }

    pub fn receipt(&self, ticket: &Ticket) -> &Receipt {
        &self.receipts[ticket.number]
    }

    pub fn settle(&mut self, ticket: &Ticket, outcome: ChangeOutcome, answer: &str) {
        let receipt = &mut self.receipts[ticket.number];
        (receipt.outcome, receipt.answer) = (outcome, answer.into());
        self.required.retain(|number| outcome != ChangeOutcome::Held || *number != ticket.number);
    }

    pub fn note_answer(&mut self, ticket: &Ticket, answer: &Answer, records: Vec<Record>) -> Judgement {
        let mut judgement = judge(ticket.shown.as_ref(), answer);
        let as_before = ticket.unmoved.as_ref().map(|before| judge(Some(before), answer));
        if let (Judgement::Unlike(_), Some(accepted @ Judgement::Accepted(_))) = (&judgement, as_before) {
            judgement = accepted;
            let own = self.revised.iter_mut().filter(|(.., change)| change.answer == ticket.shown);
            own.for_each(|(.., change)| change.answer.clone_from(&ticket.unmoved));
        }
        match &judgement {
            Judgement::Accepted(words) => self.settle(ticket, ChangeOutcome::Accepted, words),
            Judgement::Refused(words) => self.settle(ticket, ChangeOutcome::Refused, words),
            Judgement::Unlike(words) => self.settle(ticket, ChangeOutcome::Sent, words),
        }
        self.receipts[ticket.number].http_status = Some(answer.status).filter(|status| *status > 0);
        self.state.note_answer(records);
        judgement
    }

    /// The site has turned down the change with this number for want of a sign-in, and the run will send it anew.
    pub fn withdraw(&mut self, number: usize) {
        self.required.retain(|own| *own != number);
        let receipt = &mut self.receipts[number];
        (receipt.outcome, receipt.answer) = (ChangeOutcome::Refused, "The site asked for a sign-in.".into());
    }

    /// Whether the site has accepted every change that the task consists of.
    pub fn has_proof(&self) -> bool {
        let is_accepted = |number: &usize| self.receipts[*number].outcome == ChangeOutcome::Accepted;
        !self.required.is_empty() && self.required.iter().all(is_accepted)
    }

    /// Those of a run that a step of this one has started.
    pub fn add_receipts(&mut self, receipts: impl IntoIterator<Item = Receipt>) {
        self.receipts.extend(receipts);
    }

    pub fn receipts(&self) -> &[Receipt] {
        &self.receipts
    }

    /// The changes that agreed in a new shape: each with its step's id and its place among that step's.
    pub fn take_revisions(&mut self) -> Vec<(String, usize, ExpectedChange)> {
        std::mem::take(&mut self.revised)
    }
}
