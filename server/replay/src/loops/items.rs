//! What becomes of each row of a loop with steps: it is done, skipped, known from before, or left for a person.

use std::{ops::Range, time::Duration};

use mynah_changes::Role;
use mynah_model::{ActionKind, LeftItem, List, Sent, Step};

use super::Visit;
use crate::{
    changes::Mark,
    locate::query,
    memory::{self, Claim, Recall},
    runner::Runner,
    stop::{Cause, Result, Stop, unless_replaced},
};

/// After this many failures in a row the loop gives up: if they may have done harm or lie with the site, and in any case.
const GRAVE_FAILURES: usize = 3;
const FAILURES: usize = 10;
/// A site that asks for a longer rest ends the loop.
const LONGEST_REST: Duration = Duration::from_secs(300);
const MAY_BE_DONE: &str = "A row of this name was done in this run, and nothing shows whether this is that one.";

/// How an item has left the page.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Done,
    /// No step was done.
    Untouched,
    /// Some steps were done, and then the others were found not to apply.
    Skipped,
    BrokenOff,
}

/// An item whose steps are being done.
pub struct InHand {
    claim: Option<Claim>,
    since: Mark,
}

pub struct Items<'a> {
    step: &'a Step,
    /// Tells it from other loops, and from itself in another row of an outer loop.
    number: usize,
    /// The first step, if it acts in the row. It does not apply to a row that lacks its element.
    entry: Option<(usize, Step)>,
    /// That element has been seen in a row, or has been sought in vain. No other row needs a long search.
    is_entry_known: bool,
    has_changes: bool,
    goes_on: bool,
    done: usize,
    /// How many rows lacked the first step's element, and whether the steps apply to any.
    lacking: usize,
    has_applied: bool,
    left: Vec<String>,
    failures: usize,
    grave_failures: usize,
}

impl<'a> Items<'a> {
    /// `body` are the indexes of the steps inside the loop.
    pub fn new(run: &mut Runner, step: &'a Step, list: &List, body: Range<usize>) -> Self {
        let number = run.reporter.count_item();
        let steps =
            || run.steps().iter().enumerate().take(body.end).skip(body.start).filter(|(_, step)| !step.disabled);
        let first = steps().find(|(_, step)| !matches!(step.kind(), ActionKind::Extract | ActionKind::Compute));
        let is_entry = |(_, own): &(usize, &Step)| {
            own.target.item == Some(step.depth)
                && Role::of(own) != Role::Passive
                && !own.optional
                && run.revisions.plan().is_plain(own)
        };
        let is_single = list.last || list.first == Some(1);
        Self {
            step,
            number,
            entry: first.filter(is_entry).filter(|_| !is_single).map(|(index, step)| (index, step.clone())),
            is_entry_known: false,
            has_changes: steps()
                .flat_map(|(_, step)| step.changes())
                .any(|change| !change.optional && !change.is_sign_in),
            goes_on: !is_single && !list.stops_at_failure && !run.changes.is_rehearsal(),
            done: 0,
            lacking: 0,
            has_applied: false,
            left: Vec::new(),
            failures: 0,
            grave_failures: 0,
        }
    }

    /// `None` if the row needs no steps, or cannot be given them.
    pub async fn begin(&mut self, run: &mut Runner, visit: &Visit) -> Result<Option<InHand>> {
        let claim = match memory::recall(run, Some(self.step)).await {
            Ok(Recall::New(claim)) => claim,
            Ok(Recall::Known(known)) if known.is_done => {
                run.tally.done_before += usize::from(!visit.is_doubtful);
                self.has_applied = true;
                return Ok(None);
            }
            Ok(Recall::Known(known)) => return Ok(self.leave(run, visit, known.reason().into(), Sent::Maybe)),
            Err(stop) if matches!(*stop.cause, Cause::BadValues { .. }) => {
                return Ok(self.leave(run, visit, why(run, &stop), Sent::No));
            }
            Err(stop) => return Err(stop),
        };
        let is_lacking = self.lacks_entry(run).await?;
        if is_lacking || visit.is_doubtful && !self.has_changes {
            memory::settle(run, claim, false).await?;
            if !is_lacking {
                return Ok(self.leave(run, visit, MAY_BE_DONE.into(), Sent::No));
            }
            self.note_lacking(run, visit);
            return Ok(None);
        }
        run.changes.enter_row(format!("{} {}", self.number, visit.key), visit.is_doubtful);
        Ok(Some(InHand { claim, since: run.changes.mark() }))
    }

    async fn lacks_entry(&mut self, run: &Runner) -> Result<bool> {
        // What comes out under the pointer may not be in the page until then.
        let Some((_, step)) = self.entry.as_ref().filter(|(_, step)| step.reveal.hover.is_empty()) else {
            return Ok(false);
        };
        let asking = run.tabs.frame_for(&step.target).row_has(&query::of_target(&step.target, &run.values)).await;
        let Some(row) = unless_replaced(asking)?.filter(|row| row.is_there) else { return Ok(false) };
        self.is_entry_known |= row.own || row.others;
        self.has_applied |= row.own;
        Ok(!row.own && self.is_entry_known)
    }

    fn note_lacking(&mut self, run: &mut Runner, visit: &Visit) {
        self.lacking += usize::from(!visit.is_doubtful);
        run.tally.skipped += usize::from(!visit.is_doubtful);
    }

    fn leave<T>(&mut self, run: &mut Runner, visit: &Visit, why: String, sent: Sent) -> Option<T> {
        self.left.push(format!("{}: {why}", visit.label));
        run.tally.left.push(LeftItem { label: visit.label.clone(), link: visit.link.clone(), why, sent });
        None
    }

    /// `result` says whether the steps applied to the row. `Err` if the loop cannot go on.
    pub async fn end(&mut self, run: &mut Runner, visit: &Visit, item: InHand, result: Result<bool>) -> Result<Ending> {
        run.changes.leave_row();
        memory::settle(run, item.claim, result.as_ref().is_ok_and(|has_applied| *has_applied)).await?;
        let stop = match result {
            Ok(has_applied) => {
                (self.failures, self.grave_failures, self.has_applied) = (0, 0, true);
                self.done += usize::from(has_applied);
                run.tally.done += usize::from(has_applied && self.step.depth == 0);
                run.tally.skipped += usize::from(!has_applied);
                return Ok(if has_applied { Ending::Done } else { Ending::Skipped });
            }
            Err(stop) if ends_run(run, &stop) => return Err(stop),
            Err(stop) => run.changes.judge().err().unwrap_or(stop),
        };
        if matches!(*stop.cause, Cause::SentAlready) {
            return Ok(Ending::BrokenOff);
        } else if self.has_missed_entry(run, &stop).await? {
            self.note_lacking(run, visit);
            return Ok(Ending::Untouched);
        } else if !self.goes_on || ends_run(run, &stop) {
            return Err(stop);
        }
        let sent = run.changes.sent_since(item.since);
        match &*stop.cause {
            Cause::ItemsLeft { first, .. } => self.left.push(format!("{}, {first}", visit.label)),
            _ => _ = self.leave::<()>(run, visit, why(run, &stop), sent),
        }
        self.failures += 1;
        self.grave_failures += usize::from(
            sent != Sent::No
                || run.is_general(&stop) && !matches!(*stop.cause, Cause::NotFound { .. } | Cause::CheckFailed { .. }),
        );
        let rest = run.signals.retry_after().unwrap_or_default();
        if self.failures == FAILURES || self.grave_failures == GRAVE_FAILURES || rest > LONGEST_REST {
            run.changes.take_back();
            return Err(self.items_left(true));
        }
        tokio::time::sleep(rest).await;
        Ok(Ending::BrokenOff)
    }

    /// Whether a stop is only that of the first step, in a row that is there and does not have its element.
    async fn has_missed_entry(&mut self, run: &Runner, stop: &Stop) -> Result<bool> {
        let entry = self.entry.as_ref().filter(|(index, _)| *index == run.reporter.index());
        let Some((_, step)) = entry.filter(|_| matches!(*stop.cause, Cause::NotFound { .. })) else { return Ok(false) };
        let asking = run.tabs.frame_for(&step.target).row_has(&query::of_target(&step.target, &run.values)).await;
        let is_lacking = unless_replaced(asking)?.is_some_and(|row| row.is_there && !row.own);
        // Where a reworded element has served for other rows, each row needs its search.
        self.is_entry_known |= is_lacking && self.done == 0 && self.lacking > 0;
        Ok(is_lacking)
    }

    fn items_left(&self, has_given_up: bool) -> Stop {
        let first = self.left.first().cloned().unwrap_or_default();
        Cause::ItemsLeft { left: self.left.len(), done: self.done, first, has_given_up }.into()
    }

    /// At the list's end. Rows that all lack the first step's element look like a site that has changed.
    pub fn conclude(&self, run: &Runner) -> Result<()> {
        match &self.entry {
            _ if !self.left.is_empty() => Err(self.items_left(false)),
            Some((_, step)) if self.lacking > 0 && !self.has_applied && self.step.depth == 0 => {
                Err(Cause::NoRowApplies { rows: self.lacking, element: run.values.describe(&step.target) }.into())
            }
            _ => Ok(()),
        }
    }
}

fn ends_run(run: &Runner, stop: &Stop) -> bool {
    use Cause::*;
    let is_of_run = matches!(
        *stop.cause,
        Aborted
            | EndedWhilePaused
            | Restart(_)
            | Rehearsed
            | NotApproved
            | CannotHoldBack
            | Unavailable(_)
            | NotSaved { .. }
            | TooManyItems { .. }
            | OtherAccount { .. }
            | SecretElsewhere { .. }
    );
    is_of_run || stop.is_final || run.tabs.browser().is_closed()
}

/// Whether anything was sent is said of the row, and not of the run.
fn why(run: &Runner, stop: &Stop) -> String {
    mynah_model::Failure { sent: None, advice: String::new(), ..run.failure(stop) }.to_string()
}
