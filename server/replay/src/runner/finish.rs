//! The end of a run: its last picture, its receipts, and what it proposes for its plan.

use std::time::Duration;

use mynah_model::{ChangeOutcome, Evidence, Failure, Receipt, ReceiptField, RunEvent};

use super::Runner;
use crate::{
    audio::AudioCapture,
    options::Outcome,
    sign_in,
    stop::{Cause, Result},
};

const LEAVING_TIMEOUT: Duration = Duration::from_secs(3);

impl Runner {
    pub async fn finish(mut self, result: Result<()>) -> Outcome {
        let aborted = result.as_ref().is_err_and(|stop| matches!(*stop.cause, Cause::Aborted));
        if result.is_err() || self.changes.had_person() {
            self.pictures.keep_for_last(None);
        }
        let screenshot = self.pictures.last(&self.tabs.last_open(), &self.values, aborted).await;
        // A change that is held back makes the page fail in ways that say less than the reason for holding it.
        let result = if aborted { result } else { self.changes.judge().and(result) };
        let has_rehearsed = self.changes.receipts().iter().any(|receipt| receipt.outcome == ChangeOutcome::Rehearsed);
        let stop = result.err().filter(|stop| aborted || !has_rehearsed || matches!(*stop.cause, Cause::ChangeHeld(_)));
        let mut failure = stop.as_ref().map(|stop| Failure { screenshot: screenshot.clone(), ..self.failure(stop) });
        if let Some((stop, failure)) = stop.as_ref().zip(failure.as_mut()) {
            sign_in::explain(&self, stop, failure).await;
        }
        if self.changes.may_send_later(stop.is_some()) {
            tokio::time::timeout(LEAVING_TIMEOUT, self.leave_pages()).await.ok();
        }
        let failure = failure.map(|failure| Failure { sent: Some(self.changes.sent()), ..failure });
        let step_id = self.step().id.clone();
        match &failure {
            Some(failure) => self.reporter.emit(RunEvent::AssertFailed { step_id, details: failure.to_string() }),
            None if has_rehearsed => self
                .reporter
                .emit(RunEvent::AssertPassed { step_id, details: "its change agrees with what was shown".into() }),
            None => self.propose_changes(),
        }
        let changes = self.changes.receipts().into_iter().map(|receipt| self.without_secrets(receipt)).collect();
        let by_hand = self.changes.by_hand().iter().map(|request| self.values.redact(request)).collect();
        let (proposal, repairs) = self.revisions.finish();
        Outcome {
            evidence: if failure.is_none() { self.changes.evidence(self.is_confirmed) } else { Evidence::None },
            failure,
            aborted,
            changes,
            sent: self.changes.sent(),
            cost_usd: self.reporter.cost_usd(),
            captured: self.values.results(),
            downloads: self.files.keep_downloads(self.signals.downloads_after(0)),
            screenshot,
            // Only a whole run shows that its heals were right.
            proposal: proposal.filter(|_| !self.changes.is_rehearsal()),
            by_hand,
            repairs,
            rows: self.files.rows(),
            items: self.tally,
            deliveries: self.deliveries,
            sounds: self.audio.as_ref().map(AudioCapture::sounds).unwrap_or_default(),
        }
    }

    /// Ends the pages while what they send on leaving is still held back.
    pub async fn leave_pages(&mut self) {
        for tab in self.tabs.own() {
            self.signals.allow_leaving();
            tab.navigate("about:blank").await.ok();
        }
    }

    fn without_secrets(&self, receipt: Receipt) -> Receipt {
        let field = |field: ReceiptField| ReceiptField { value: self.values.redact(&field.value), ..field };
        Receipt {
            request: self.values.redact(&receipt.request),
            answer: self.values.redact(&receipt.answer),
            fields: receipt.fields.into_iter().map(field).collect(),
            ..receipt
        }
    }

    fn propose_changes(&mut self) {
        for (id, place, change) in self.changes.take_revisions() {
            let details =
                format!("The site now takes its change as {}, with the same values.", change.endpoint.describe());
            self.reporter.emit(RunEvent::Healed { step_id: id.clone(), details });
            let own = self.revisions.proposed_steps().iter_mut().find(|step| step.id == id);
            let known = own.and_then(|step| step.traffic.as_mut()?.changes.get_mut(place));
            known.into_iter().for_each(|known| known.clone_from(&change));
        }
        for (id, traffic) in self.changes.take_lesson(self.values.secrets().map(|(_, secret)| secret.into()).collect())
        {
            let own = self.revisions.proposed_steps().iter_mut().find(|step| step.id == id);
            own.into_iter().for_each(|step| step.traffic = Some(Box::new(traffic.clone())));
        }
    }
}
