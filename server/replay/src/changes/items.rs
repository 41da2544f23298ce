//! What is sent for one row of a loop, or for one entry of a plan's memory.

use std::collections::HashSet;

use mynah_changes::Ticket;
use mynah_model::{ChangeOutcome, Sent};

use super::{Changes, Shared};
use crate::stop::Cause;

#[derive(Default)]
pub(super) struct Items {
    /// The keys of the memory that are being worked on, outermost first, each with whether the memory has it yet.
    claims: Vec<(String, bool)>,
    /// The rows that loops are at: each one's name, and whether it may be one that was done already.
    rows: Vec<(String, bool)>,
    /// The signature of each change that has left, with the name of its row.
    sent: HashSet<(String, String)>,
    /// How many things that may change the site were done with no receipt.
    pub unchecked: usize,
}

/// A moment in a run.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    receipts: usize,
    unchecked: usize,
}

impl Items {
    /// Whether this change was sent for the row in hand when the list showed that row before.
    pub fn is_repeat(&mut self, ticket: &Ticket) -> bool {
        let rows = self.rows.iter().filter(|_| !ticket.is_optional && !ticket.is_sign_in);
        let is_known = |(name, is_doubtful): &(String, bool)| {
            !self.sent.insert((name.clone(), ticket.signature.clone())) && *is_doubtful
        };
        rows.map(is_known).filter(|is_known| *is_known).count() > 0
    }
}

impl Shared {
    pub(super) async fn write_claims(&self) -> Result<(), Cause> {
        let Some(host) = &self.host else { return Ok(()) };
        let claims = self.state.lock().items.claims.clone();
        for (place, (key, _)) in claims.iter().enumerate().filter(|(_, (_, is_written))| !is_written) {
            host.claim(key).await.map_err(Cause::Host)?;
            self.state.lock().items.claims.get_mut(place).into_iter().for_each(|claim| claim.1 = true);
        }
        Ok(())
    }
}

impl Changes {
    /// Until `close_claim`, no change leaves before the memory has this key.
    pub fn open_claim(&self, key: &str) {
        self.shared.state.lock().items.claims.push((key.into(), false));
    }

    pub fn close_claim(&self) {
        self.shared.state.lock().items.claims.pop();
    }

    pub fn enter_row(&self, name: String, is_doubtful: bool) {
        self.shared.state.lock().items.rows.push((name, is_doubtful));
    }

    pub fn leave_row(&self) {
        self.shared.state.lock().items.rows.pop();
    }

    pub fn mark(&self) -> Mark {
        let state = self.shared.state.lock();
        Mark { receipts: state.gate.receipts().len(), unchecked: state.items.unchecked }
    }

    /// Whether the site has stored anything since. What it has refused does not count.
    pub fn sent_since(&self, mark: Mark) -> Sent {
        let state = self.shared.state.lock();
        let stored =
            state.gate.receipts()[mark.receipts..].iter().filter(|receipt| !receipt.is_sign_in).map(|receipt| {
                match receipt.outcome {
                    ChangeOutcome::Accepted => Sent::Yes,
                    ChangeOutcome::Sent => Sent::Maybe,
                    _ => Sent::No,
                }
            });
        stored.chain((state.items.unchecked > mark.unchecked).then_some(Sent::Maybe)).max().unwrap_or_default()
    }
}
