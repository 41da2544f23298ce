//! The check on changes, in a run. `mynah_changes::Gate` judges; this holds each request while it does.
//!
//! `watch` is the task that sees to the browser's requests. A step tells `Changes` what it is about to do, and asks
//! afterwards what came of it.

mod items;
mod lesson;
mod watch;

use std::{collections::HashMap, sync::Arc, time::Duration};

use mynah_browser::{Browser, Holding, Tab, injected_api::WantedFacts};
use mynah_changes::{FormDifference, Gate, Inputs, Role, Ticket};
use mynah_model::{
    ActionKind, Answer, ChangeOutcome, Evidence, ExpectedChange, Facts, Receipt, Request, RunEvent, Sending, Sent,
    Source, Step, Traffic,
};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use self::{items::Items, lesson::Lesson, watch::Watcher};
pub use self::{
    items::Mark,
    watch::{answer_of, request_of},
};
use crate::{
    host::Host,
    options::{Answers, Journal, Replay},
    stop::{Cause, Result},
};

struct State {
    gate: Gate,
    step: String,
    /// By the browser's id: the changes that have left and have no answer yet. An unchecked one has no ticket.
    unanswered: HashMap<String, (Option<Ticket>, Request)>,
    /// A request is being judged, or waits for a person.
    is_deciding: bool,
    problem: Option<Cause>,
    /// A page came in answer that is not the demonstrated one. Its message may yet show success.
    doubt: Option<(Ticket, Cause)>,
    sent: Sent,
    /// The tab of the latest action, and how many documents it had shown.
    acted_in: Option<(usize, u64)>,
    is_person_there: bool,
    had_person: bool,
    by_hand: Vec<String>,
    /// The errors that the page showed before the step in hand.
    errors: Option<Vec<String>>,
    lesson: Option<Lesson>,
    /// The changes that have left since the run last stored something for good, each with its receipt's number.
    unsettled: Vec<(usize, Option<Answer>)>,
    items: Items,
    /// A pager is being clicked, which may ask for its page by one POST.
    is_turning_page: bool,
}

/// What the task and the steps share.
#[derive(Clone)]
struct Shared {
    state: Arc<Mutex<State>>,
    browser: Browser,
    events: mpsc::UnboundedSender<RunEvent>,
    journal: Option<Journal>,
    sending: Sending,
    answers: Option<Answers>,
    host: Option<Arc<dyn Host>>,
}

pub struct Changes {
    shared: Shared,
    /// The steps whose marks or options a change depends on.
    marked: Vec<String>,
    /// The step that is taken to change the site where no request shows it.
    unseen: Option<String>,
    reads_json: bool,
    has_autosave: bool,
    will_send: bool,
    watch: Option<(AbortOnDropHandle<()>, Holding)>,
}

/// What a step still waits for.
pub enum Awaited {
    Nothing,
    /// A decision on its change, or the site's answer.
    Outcome,
    /// The change itself, which took this long in the demonstration.
    Change(Duration),
}

impl Shared {
    /// Nothing that can change the site leaves before this is on disk.
    async fn about_to_send(&self) -> std::result::Result<(), Cause> {
        self.write_claims().await?;
        let (sent, step_id) = {
            let state = self.state.lock();
            (state.sent, state.step.clone())
        };
        if sent == Sent::No {
            // An abort may cut the writing short, and the record must never say less than the journal.
            self.state.lock().sent = Sent::Maybe;
            if let Some(Err(error)) =
                futures::future::OptionFuture::from(self.journal.as_ref().map(|write| write())).await
            {
                self.state.lock().sent = Sent::No;
                return Err(Cause::NotSaved { what: "The note that a change is about to be sent", error });
            }
            self.events.send(RunEvent::AboutToSend { step_id }).ok();
        }
        Ok(())
    }
}

impl Changes {
    pub fn new(replay: &Replay) -> Self {
        let plan = &replay.plan;
        let sources =
            || plan.steps.iter().flat_map(Step::changes).flat_map(|change| &change.fields).flat_map(|rule| &rule.from);
        let in_forms =
            plan.steps.iter().filter_map(|step| step.traffic.as_ref()?.form.as_ref()).flat_map(|form| &form.controls);
        let lesson =
            plan.steps.iter().all(|step| step.traffic.is_none()).then(Lesson::new).filter(|_| replay.journal.is_some());
        let last_press = plan
            .steps
            .iter()
            .rfind(|step| !step.disabled && Role::of(step) == Role::Press && !step.action.is_off_page());
        let state = State {
            gate: Gate::new(plan, replay.sending != Sending::AtOnce),
            step: String::new(),
            unanswered: HashMap::new(),
            is_deciding: false,
            problem: None,
            doubt: None,
            sent: Sent::No,
            acted_in: None,
            is_person_there: false,
            had_person: false,
            by_hand: Vec::new(),
            errors: None,
            lesson,
            unsettled: Vec::new(),
            items: Items::default(),
            is_turning_page: false,
        };
        Self {
            marked: sources()
                .filter_map(Source::step)
                .map(String::from)
                .chain(in_forms.filter_map(|rule| rule.step.clone()))
                .collect(),
            unseen: last_press.filter(|_| !plan.can_hold_changes()).map(|step| step.id.clone()),
            reads_json: state.lesson.is_some() || sources().any(|source| matches!(source, Source::Record { .. })),
            has_autosave: plan.steps.iter().flat_map(Step::changes).any(|change| change.repeats),
            will_send: plan.can_hold_changes() && replay.sending != Sending::Rehearsal,
            shared: Shared {
                state: Arc::new(Mutex::new(state)),
                browser: replay.browser.clone(),
                events: replay.events.clone(),
                journal: replay.journal.clone(),
                sending: replay.sending,
                answers: replay.answers.clone(),
                host: replay.host.clone(),
            },
            watch: None,
        }
    }

    /// From now on, no request but a read leaves the browser unjudged.
    pub async fn start(&mut self) {
        let browser = &self.shared.browser;
        let watcher = tokio::spawn(Watcher::new(self.shared.clone(), self.reads_json).watch(browser.events()));
        self.watch = Some((AbortOnDropHandle::new(watcher), browser.hold_requests()));
        browser.watch_requests(self.reads_json).await;
        if self.will_send {
            browser.prepare_fresh_connections();
        }
    }

    pub fn begin(&self, step: &Step, inputs: Inputs) {
        let state = &mut *self.shared.state.lock();
        state.lesson.iter_mut().for_each(|lesson| lesson.begin(step, &inputs));
        state.gate.begin(step, inputs);
        (state.step, state.errors) = (step.id.clone(), None);
    }

    /// What is sent from now on is the step's own doing.
    pub fn arm(&self, tab: &Tab) {
        let acted_in = Some((tab.number, tab.documents()));
        let state = &mut *self.shared.state.lock();
        state.gate.arm(true);
        state.acted_in = acted_in;
    }

    /// Before a move that only brings an element out, and so must change nothing.
    pub fn look_around(&self) {
        self.shared.state.lock().gate.arm(false);
    }

    /// Says whether what is clicked next is known to be a pager.
    pub fn turn_page(&self, is_turning: bool) {
        self.shared.state.lock().is_turning_page = is_turning;
    }

    /// The run that the step in hand has started has ended. `before` is what this run had sent until then.
    pub fn note_call(&self, before: Sent, sent: Sent, receipts: Vec<Receipt>) {
        let state = &mut *self.shared.state.lock();
        let step_id = state.step.clone();
        state.gate.add_receipts(receipts.into_iter().map(|receipt| Receipt { step_id: step_id.clone(), ..receipt }));
        state.sent = before.max(sent);
        state.items.unchecked -= usize::from(sent != Sent::Maybe);
    }

    /// The step in hand has nothing to send.
    pub fn skip(&self) {
        self.shared.state.lock().gate.skip();
    }

    /// The step in hand left the page as it was, so its changes need not come.
    pub fn excuse(&self) {
        self.shared.state.lock().gate.excuse();
    }

    pub fn wanted_facts(&self, step: &Step) -> WantedFacts {
        let sends = step.traffic.as_ref().is_some_and(|traffic| traffic.form.is_some() || !traffic.changes.is_empty());
        match () {
            () if sends || self.shared.state.lock().lesson.is_some() && Role::of(step) != Role::Passive => {
                WantedFacts::Form
            }
            // A control that a step has set is not one that was left alone.
            () if self.watch.is_some() && Role::of(step) != Role::Passive || self.marked.contains(&step.id) => {
                WantedFacts::Marks
            }
            () => WantedFacts::None,
        }
    }

    /// Takes in what the page holds just before the step, and says how its form differs from the one that was shown.
    pub fn note_facts(&self, step: &Step, facts: Facts, errors: &[String]) -> Vec<FormDifference> {
        let state = &mut *self.shared.state.lock();
        let differences = if state.step == step.id { state.gate.compare_form(&facts) } else { Vec::new() };
        state.lesson.iter_mut().for_each(|lesson| lesson.note_facts(step, &facts));
        state.gate.note_facts(&step.id, facts);
        state.errors = Some(errors.to_vec());
        differences
    }

    pub fn note_option(&self, step: &Step, option: &Facts) {
        self.shared.state.lock().gate.note_option(&step.id, option);
    }

    pub fn errors_before(&self) -> Option<Vec<String>> {
        self.shared.state.lock().errors.clone()
    }

    /// Before an action that may change the site in a way that no request shows.
    pub async fn before_unseen(&self, step: &Step) -> Result<()> {
        let is_opaque = matches!(step.kind(), ActionKind::Recipe | ActionKind::Instruct | ActionKind::Call);
        if is_opaque && self.shared.sending != Sending::AtOnce {
            return Err(Cause::CannotHoldBack.into());
        }
        if is_opaque || step.kind() == ActionKind::Message || self.unseen.as_ref() == Some(&step.id) {
            self.shared.about_to_send().await?;
            self.shared.state.lock().items.unchecked += 1;
        }
        Ok(())
    }

    /// Stops on a change that was held back or refused.
    pub fn judge(&self) -> Result<()> {
        self.shared.state.lock().problem.clone().map_or(Ok(()), |cause| Err(cause.into()))
    }

    pub fn awaited(&self) -> Awaited {
        let state = self.shared.state.lock();
        let is_due = |(ticket, _): &(Option<Ticket>, Request)| ticket.as_ref().is_some_and(Ticket::needs_answer);
        match state.gate.awaited() {
            _ if state.problem.is_some() => Awaited::Nothing,
            _ if state.is_deciding || state.unanswered.values().any(is_due) => Awaited::Outcome,
            Some((change, _)) => Awaited::Change(Duration::from_millis(change.delay_ms)),
            None => Awaited::Nothing,
        }
    }

    pub fn is_deciding(&self) -> bool {
        self.shared.state.lock().is_deciding
    }

    /// Why the step's change has not come.
    pub fn missed(&self) -> Cause {
        match self.shared.state.lock().gate.awaited() {
            Some((_, Some(objection))) => Cause::ChangeHeld(objection.clone()),
            Some((change, None)) => Cause::ChangeMissing { endpoint: change.endpoint.describe() },
            None => Cause::NoAnswer,
        }
    }

    /// An answer that is unlike the demonstrated one, though no refusal.
    pub fn take_doubt(&self) -> Option<(Ticket, Cause)> {
        self.shared.state.lock().doubt.take()
    }

    pub fn accept_by_page(&self, ticket: &Ticket) {
        let words = "The site answered in another way than was shown, and its page confirmed the change.";
        self.shared.state.lock().gate.settle(ticket, ChangeOutcome::Accepted, words);
    }

    /// Whether a change has left since the last call. From then on, what came before cannot be done again.
    pub fn take_stored(&self) -> bool {
        !std::mem::take(&mut self.shared.state.lock().unsettled).is_empty()
    }

    /// Since `take_stored`.
    pub fn has_sent_nothing_new(&self) -> bool {
        self.shared.state.lock().unsettled.is_empty()
    }

    /// Whether the site wants a sign-in, and has turned down each change since `take_stored` for that reason. Those may
    /// then be sent anew. `is_asked` says that the page at `url` has the sign-in form.
    pub fn withdraw_if_signed_out(&self, is_asked: bool, url: &str) -> bool {
        let state = &mut *self.shared.state.lock();
        let here = mynah_model::address::Address::parse(url).path;
        let is_turned_down = |answer: &Answer| {
            let leads_here = answer.redirect.as_ref().is_some_and(|to| to.split('?').next() == Some(&here));
            answer.status == 401 || is_asked && (answer.asks_password || leads_here || answer.status == 403)
        };
        let is_unstored = |(number, answer): &(usize, Option<Answer>)| {
            state.gate.receipts()[*number].outcome != ChangeOutcome::Accepted
                && answer.as_ref().is_some_and(is_turned_down)
        };
        if !state.unsettled.iter().all(is_unstored) || state.unsettled.is_empty() && !is_asked {
            return false;
        }
        std::mem::take(&mut state.unsettled).into_iter().for_each(|(number, _)| state.gate.withdraw(number));
        true
    }

    pub fn hand_to_person(&self) {
        let state = &mut *self.shared.state.lock();
        (state.is_person_there, state.had_person) = (true, true);
    }

    /// A person has had the browser, and may have sent anything.
    pub fn had_person(&self) -> bool {
        self.shared.state.lock().had_person
    }

    /// What left unchecked while a person had the browser.
    pub fn by_hand(&self) -> Vec<String> {
        self.shared.state.lock().by_hand.clone()
    }

    pub fn take_back(&self) {
        let state = &mut *self.shared.state.lock();
        (state.is_person_there, state.problem, state.doubt) = (false, None, None);
    }

    pub fn sent(&self) -> Sent {
        self.shared.state.lock().sent
    }

    pub fn receipts(&self) -> Vec<Receipt> {
        self.shared.state.lock().gate.receipts().to_vec()
    }

    pub fn is_rehearsal(&self) -> bool {
        self.shared.sending == Sending::Rehearsal
    }

    /// Whether the page may still send what was typed or held back, once nothing guards it.
    pub fn may_send_later(&self, has_stopped: bool) -> bool {
        let was_held = |receipt: &Receipt| matches!(receipt.outcome, ChangeOutcome::Held | ChangeOutcome::Rehearsed);
        let may = self.is_rehearsal() || has_stopped && self.has_autosave || self.receipts().iter().any(was_held);
        may && self.shared.journal.is_some()
    }

    /// For a run that has passed. `is_shown` says that the page confirmed its last action.
    pub fn evidence(&self, is_shown: bool) -> Evidence {
        let state = self.shared.state.lock();
        match state.gate.has_proof() {
            _ if self.is_rehearsal() => Evidence::None,
            true => Evidence::Request,
            false if is_shown => Evidence::Page,
            false => Evidence::None,
        }
    }

    /// The changes that agreed in a new shape, each with its step's id and its place.
    pub fn take_revisions(&self) -> Vec<(String, usize, ExpectedChange)> {
        self.shared.state.lock().gate.take_revisions()
    }

    /// For a plan that knows none of its changes: what each step sent in this run, by the step's id.
    pub fn take_lesson(&self, secrets: Vec<String>) -> Vec<(String, Traffic)> {
        self.shared.state.lock().lesson.take().map(|lesson| lesson.finish(secrets)).unwrap_or_default()
    }
}
