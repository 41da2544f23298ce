//! The task that sees to each request: it asks the gate, asks a person if the run wants that, writes the journal, and
//! only then lets the request go.

use mynah_browser::{BrowserEvent, Outgoing, Reply};
use mynah_changes::{
    Decision, Judgement, Ticket,
    parse::{self, Raw, RawAnswer},
};
use mynah_model::{ChangeOutcome, Request, RunEvent, Sender, Sending, Sent};
use tokio::sync::mpsc;

use super::Shared;
use crate::stop::Cause;

pub struct Watcher {
    shared: Shared,
    reads_json: bool,
    /// The chatter whose answers may hold the ids of later changes.
    searches: Vec<String>,
}

/// What the browser's request is to `mynah_changes`.
pub fn request_of(outgoing: &Outgoing) -> Request {
    let Outgoing { method, url, page, sender, content_type, headers, body, .. } = outgoing;
    parse::request(&Raw { method, url, page, sender: *sender, content_type, headers, body })
}

pub fn answer_of(reply: &Reply) -> RawAnswer<'_> {
    let Reply { status, location, content_type, body, .. } = reply;
    RawAnswer { status: *status, location: location.as_deref(), content_type, body }
}

impl Watcher {
    pub(super) fn new(shared: Shared, reads_json: bool) -> Self {
        Self { shared, reads_json, searches: Vec::new() }
    }

    pub async fn watch(mut self, mut events: mpsc::UnboundedReceiver<BrowserEvent>) {
        while let Some(event) = events.recv().await {
            match event {
                BrowserEvent::Requested(outgoing) => {
                    self.shared.state.lock().is_deciding = true;
                    match self.may_leave(&outgoing).await {
                        Ok(true) => self.shared.browser.release(&outgoing.id),
                        held => {
                            held.err()
                                .into_iter()
                                .for_each(|cause| _ = self.shared.state.lock().problem.get_or_insert(cause));
                            self.shared.browser.withhold(&outgoing.id);
                        }
                    }
                    self.shared.state.lock().is_deciding = false;
                }
                BrowserEvent::Replied(reply) => self.note_reply(&reply),
                BrowserEvent::Read(json) if self.reads_json => self.note_read(&json),
                _ => continue,
            }
            self.shared.browser.wake();
        }
    }

    async fn may_leave(&mut self, outgoing: &Outgoing) -> Result<bool, Cause> {
        let request = request_of(outgoing);
        let decision = {
            let state = &mut *self.shared.state.lock();
            let is_on_arrival = state.acted_in != Some((outgoing.tab, outgoing.documents));
            state.lesson.iter_mut().for_each(|lesson| lesson.note_request(&outgoing.id, &request, is_on_arrival));
            match state.is_person_there {
                true => Decision::Unchecked,
                // Whatever follows a change that was held back may depend on it.
                false if state.problem.is_some() => Decision::Hold,
                false
                    if state.is_turning_page
                        && request.method == "POST"
                        && request.is_own_origin
                        && !request.operation.starts_with("mutation") =>
                {
                    state.is_turning_page = false;
                    Decision::Pass
                }
                false => state.gate.decide(&request, is_on_arrival),
            }
        };
        let is_rehearsal = self.shared.sending == Sending::Rehearsal;
        let ticket = match decision {
            Decision::Hold => return Ok(false),
            Decision::Draft | Decision::Unchecked if is_rehearsal => return Ok(false),
            Decision::Stop(objection) => return Err(Cause::ChangeHeld(objection)),
            Decision::Pass | Decision::Draft => {
                self.searches.extend(self.reads_json.then(|| outgoing.id.clone()));
                return Ok(true);
            }
            Decision::Unchecked => None,
            Decision::Send(ticket) => Some(*ticket),
        };
        if let Some(ticket) = ticket.as_ref().filter(|ticket| !ticket.is_sign_in) {
            if is_rehearsal {
                self.shared.state.lock().gate.settle(ticket, ChangeOutcome::Rehearsed, "");
                return if ticket.is_optional { Ok(false) } else { Err(Cause::Rehearsed) };
            }
            if self.shared.state.lock().items.is_repeat(ticket) {
                self.shared.state.lock().gate.settle(ticket, ChangeOutcome::Held, "It was sent for this row already.");
                return Err(Cause::SentAlready);
            }
            self.await_approval(ticket).await?;
        }
        if ticket.as_ref().is_none_or(|ticket| !ticket.is_sign_in) {
            let is_tracking = ticket.is_none() && (!request.is_own_site || request.sender == Sender::Beacon);
            if !is_tracking && let Err(error) = self.shared.browser.close_idle_connections().await {
                tracing::warn!(%error, "a change may go over a used connection, and twice if that is cut");
            }
            self.shared.about_to_send().await?;
            let (state, is_unchecked) = (&mut *self.shared.state.lock(), ticket.is_none() && !is_tracking);
            state.items.unchecked += usize::from(is_unchecked);
            let path = outgoing.url.split(['?', '#']).next().unwrap_or_default();
            state.by_hand.extend((is_unchecked && state.is_person_there).then(|| format!("{} {path}", request.method)));
        }
        let state = &mut *self.shared.state.lock();
        ticket
            .iter()
            .for_each(|ticket| state.gate.settle(ticket, ChangeOutcome::Sent, "No answer of the site's was seen."));
        let stores = ticket.iter().filter(|ticket| !ticket.is_sign_in && !ticket.is_optional);
        state.unsettled.extend(stores.map(|ticket| (ticket.number, None)));
        state.unanswered.insert(outgoing.id.clone(), (ticket, request));
        Ok(true)
    }

    async fn await_approval(&self, ticket: &Ticket) -> Result<(), Cause> {
        let Shared { state, answers, events, sending: Sending::OnApproval, .. } = &self.shared else { return Ok(()) };
        let change = state.lock().gate.receipt(ticket).clone();
        let step_id = change.step_id.clone();
        let ask = || _ = events.send(RunEvent::ApprovalNeeded { step_id: step_id.clone(), change });
        let allowed = match answers {
            Some(answers) => answers.ask(ask).await,
            None => false,
        };
        events.send(RunEvent::ConfirmationGiven { step_id, allowed }).ok();
        if !allowed {
            state.lock().gate.settle(ticket, ChangeOutcome::Held, "It was not approved.");
            return Err(Cause::NotApproved);
        }
        Ok(())
    }

    fn note_reply(&mut self, reply: &Reply) {
        if let Some(place) = self.searches.iter().position(|id| *id == reply.id) {
            self.searches.swap_remove(place);
            self.shared.state.lock().gate.note_records(parse::records(&reply.body));
        }
        let state = &mut *self.shared.state.lock();
        state.lesson.iter_mut().for_each(|lesson| lesson.note_answer(&reply.id, &answer_of(reply)));
        let Some((ticket, request)) = state.unanswered.remove(&reply.id) else { return };
        let stores = ticket.as_ref().is_some_and(|ticket| !ticket.is_sign_in);
        let was_redirected = matches!(reply.status, 307 | 308);
        if was_redirected && (stores || ticket.is_none() && request.is_own_site) {
            let cause = Cause::AskedAgain;
            ticket.iter().for_each(|ticket| {
                state.gate.settle(ticket, ChangeOutcome::Sent, &format!("{}.", cause.prose().found))
            });
            (state.sent, state.problem) = (Sent::Yes, Some(cause));
            return;
        }
        let Some(ticket) = ticket else { return };
        if stores && reply.status > 0 {
            state.sent = Sent::Yes;
        }
        let (answer, records) = parse::answer(&request, &answer_of(reply));
        let own = state.unsettled.iter_mut().filter(|(number, _)| *number == ticket.number);
        own.for_each(|(_, known)| *known = Some(answer.clone()));
        match state.gate.note_answer(&ticket, &answer, records) {
            _ if !ticket.needs_answer() => {}
            Judgement::Accepted(_) => {}
            Judgement::Unlike(why) if request.sender == Sender::Form && (200..400).contains(&reply.status) => {
                state.doubt = Some((ticket, Cause::ChangeRefused { why }));
            }
            Judgement::Unlike(why) | Judgement::Refused(why) => {
                _ = state.problem.get_or_insert(Cause::ChangeRefused { why })
            }
        }
    }

    fn note_read(&self, json: &str) {
        let (records, state) = (parse::records(json), &mut *self.shared.state.lock());
        state.lesson.iter_mut().for_each(|lesson| lesson.note_read(&records));
        state.gate.note_records(records);
    }
}
