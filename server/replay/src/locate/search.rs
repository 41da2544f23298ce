//! One search for an element: looking again and again until it is ready, or until its deadline.

use std::time::{Duration, Instant};

use mynah_browser::{
    Frame,
    injected_api::{Element, Query, Sighting, Slot, Use, WantedFacts},
};
use mynah_model::{Shot, Step, Target, template};

use super::{
    form::FormCheck,
    guarded::click_at,
    purpose::Purpose,
    query,
    reveal::{Move, Revealer},
};
use crate::{
    runner::{Runner, pause},
    stop::{Cause, Result, Stop, unless_replaced},
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(8);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(3600);
/// However busy the site is, and however long its list.
const MOST_EXTRA: Duration = Duration::from_secs(120);
/// The page must rest this long before anything but an exact match is believed.
const REST: Duration = Duration::from_millis(300);
/// A page that never rests, such as one with a clock, is taken as it is after this.
const RESTLESS: Duration = Duration::from_millis(1500);
const POLL_MS: u64 = 50;
const MOST_DISMISSALS: u32 = 3;

/// The one element that `target` means, ready for its purpose. Its point is in the tab's coordinates.
pub async fn find(run: &mut Runner, step: &Step, target: &Target, purpose: Purpose) -> Result<(Frame, Element)> {
    if purpose.seek.commits {
        run.tabs.until_idle().await;
    }
    let mut search = Search::new(run, step, target, purpose);
    loop {
        run.judge_signals(step)?;
        let waited = search.began.elapsed();
        let frame = run.tabs.find_titled_frame(target, waited > RESTLESS && !run.tab().is_busy()).await;
        match &frame {
            Some(frame) if !run.tab().is_loading() || waited > search.timeout => {
                if let Some(element) = search.look(run, frame).await? {
                    return Ok((frame.clone(), element));
                }
            }
            _ => {
                _ = run.tabs.until(Duration::from_millis(POLL_MS), || frame.is_some() && !run.tab().is_loading()).await
            }
        }
        let awaits_data =
            run.tabs.awaits_any_before(search.began + REST) && search.began.elapsed() < 3 * search.timeout;
        if run.tab().is_loading() || awaits_data {
            search.extend();
        }
        if Instant::now() > search.deadline || run.tabs.browser().is_closed() {
            return Err(search.give_up(run, frame).await);
        }
    }
}

struct Search<'a> {
    step: &'a Step,
    target: &'a Target,
    query: Query,
    purpose: Purpose,
    revealer: Revealer,
    form: FormCheck,
    began: Instant,
    timeout: Duration,
    deadline: Instant,
    hovered: Option<Instant>,
    dismissed: u32,
    obstacle: Option<String>,
    /// The last look found no row for the user's value, or several equally good elements.
    is_in_doubt: bool,
    is_ambiguous: bool,
}

impl<'a> Search<'a> {
    fn new(run: &Runner, step: &'a Step, target: &'a Target, mut purpose: Purpose) -> Self {
        let timeout = purpose.timeout.or(step.timeout_ms.map(Duration::from_millis)).unwrap_or(DEFAULT_TIMEOUT);
        let (began, timeout) = (Instant::now(), timeout.min(LONGEST_TIMEOUT));
        purpose.seek.first = true;
        purpose.seek.facts = match purpose.seek.slot {
            Slot::Target => run.changes.wanted_facts(step),
            Slot::Option => WantedFacts::Marks,
            _ => WantedFacts::None,
        };
        Self {
            step,
            target,
            query: Query {
                any_state: purpose.may_be_hidden,
                fresh: purpose.must_be_fresh,
                opener: step.reveal.opener.clone(),
                search: Some(purpose.seek.slot),
                ..query::of_target(target, &run.values)
            },
            revealer: Revealer::new(run, step, target, purpose.timeout.is_none()),
            form: FormCheck::default(),
            purpose,
            began,
            timeout,
            deadline: began + timeout,
            hovered: None,
            dismissed: 0,
            obstacle: None,
            is_in_doubt: true,
            is_ambiguous: false,
        }
    }

    fn extend(&mut self) {
        self.deadline =
            (Instant::now() + self.timeout / 2).max(self.deadline).min(self.began + self.timeout + MOST_EXTRA);
    }

    /// Whether the page is unlikely to change by itself, after it has rested for `quiet_ms`.
    fn is_settled(&self, run: &Runner, quiet_ms: f64) -> bool {
        let waited = self.began.elapsed();
        let has_rested = quiet_ms > REST.as_millis() as f64 || waited > RESTLESS;
        waited > REST && has_rested && (!run.tab().is_busy() || waited > self.timeout / 2)
    }

    /// What is left of the rest, if that is too short to be worth another look at a page that does not change.
    fn last_of_rest_ms(&self, run: &Runner, quiet_ms: f64) -> Option<u64> {
        let rested = self.began.elapsed().min(Duration::from_millis(quiet_ms as u64));
        let left_ms = REST.checked_sub(rested)?.as_millis() as u64 + 1;
        (left_ms <= 2 * POLL_MS && !run.tab().is_busy()).then_some(left_ms)
    }

    async fn look(&mut self, run: &mut Runner, frame: &Frame) -> Result<Option<Element>> {
        let sighting = unless_replaced(frame.seek(&self.query, &self.purpose.seek).await)?;
        self.purpose.seek.first &= sighting.is_none();
        self.take_note(run, sighting.as_ref());
        let is_final = |quiet_ms| self.is_settled(run, quiet_ms) && self.began.elapsed() > RESTLESS;
        match sighting {
            Some(Sighting::Ready(element)) => return self.accept(run, frame, *element).await,
            Some(Sighting::Wiped { steps }) => return Err(Cause::Wiped { steps }.into()),
            Some(Sighting::Ambiguous { seen, quiet_ms, .. }) if is_final(quiet_ms) => {
                return Err(Cause::Ambiguous { element: run.values.describe(self.target), seen }.into());
            }
            Some(Sighting::Refused { seen, quiet_ms }) if is_final(quiet_ms) => {
                return Err(Cause::Unsafe { element: run.values.describe(self.target), seen }.into());
            }
            Some(Sighting::Ambiguous { seen, .. } | Sighting::Refused { seen, .. }) => self.obstacle = Some(seen),
            Some(Sighting::Blocked { seen, is_covered }) => {
                self.obstacle = Some(seen);
                // What covers an element that is only to be pointed at may be the very dialog that the step is in.
                if is_covered && self.purpose.seek.slot != Slot::Hovered {
                    self.dismiss(run, frame).await?;
                }
                self.repeat_hover(run, frame).await?;
            }
            Some(Sighting::Missing { quiet_ms, row_found, .. }) => {
                self.obstacle = None;
                if unless_replaced(frame.open_closed_roots().await)? == Some(true) {
                    return Ok(None);
                }
                let is_on_its_way = self.purpose.seek.heal && !self.revealer.is_exhausted() && !run.tab().is_busy();
                let mut is_settled = self.is_settled(run, quiet_ms) || is_on_its_way;
                if let Some(ms) = self.last_of_rest_ms(run, quiet_ms).filter(|_| !is_settled) {
                    if frame.changes_within(ms).await.unwrap_or(true) {
                        return Ok(None);
                    }
                    is_settled = !run.tab().is_busy();
                }
                if self.repeat_hover(run, frame).await? || is_settled && self.reveal(run, frame, row_found).await? {
                    return Ok(None);
                }
                self.purpose.seek.heal &= is_settled;
            }
            None => {}
        }
        pause(frame, POLL_MS).await;
        Ok(None)
    }

    fn take_note(&mut self, run: &mut Runner, sighting: Option<&Sighting>) {
        let tried = match sighting {
            Some(Sighting::Ready(element)) => Some(&element.tried),
            Some(Sighting::Missing { tried, .. } | Sighting::Ambiguous { tried, .. }) => Some(tried),
            _ => None,
        };
        if let Some(tried) = tried.filter(|_| self.purpose.is_own()) {
            let locators = query::tried_locators(self.target).map(|locator| run.values.words(&locator.describe()));
            let measures = run.reporter.measures();
            measures.locators = locators.zip(tried.iter().copied()).collect();
            measures.find_ms = measures.find_ms.max(self.began.elapsed().as_millis() as u64);
        }
        self.is_ambiguous = matches!(sighting, Some(Sighting::Ambiguous { .. }));
        self.is_in_doubt = match sighting {
            Some(Sighting::Missing { row_found, .. }) => {
                self.query.named || self.target.item.is_some() || !self.target.scope.is_empty() && !row_found
            }
            Some(Sighting::Ambiguous { .. } | Sighting::Refused { .. }) => true,
            _ => false,
        };
    }

    async fn accept(&mut self, run: &mut Runner, frame: &Frame, mut element: Element) -> Result<Option<Element>> {
        if let Some(point) = element.point {
            element.point = unless_replaced(frame.to_tab(point).await)?.flatten();
            if element.point.is_none() {
                self.obstacle = Some("its frame is covered".into());
                pause(&run.tab().main_frame(), POLL_MS).await;
                return Ok(None);
            }
        }
        match self.form.check(run, self.step, frame, &mut element, self.purpose.seek.slot).await? {
            None => {}
            Some(cause) if !self.form.take_change() && self.began.elapsed() > RESTLESS => return Err(cause.into()),
            // The page may still be filling its form in.
            Some(_) => {
                self.extend();
                pause(frame, POLL_MS).await;
                return Ok(None);
            }
        }
        if self.purpose.is_own() && self.purpose.seek.r#use != Use::Look {
            run.changes.before_unseen(self.step).await?;
        }
        if let pages @ 1.. = self.revealer.pages_turned() {
            run.note_heal(&format!("Found it after turning {pages} page{}.", if pages == 1 { "" } else { "s" }));
        }
        if let Some(healed) = &element.healed {
            run.note_heal(&healed.evidence);
            run.reporter.measures().healed =
                run.picture().await.map(|picture| Shot { picture, outline: healed.outline });
            run.revisions.propose(self.target, healed);
        }
        Ok(Some(element))
    }

    /// Closes what covers the element, once that has had time to go by itself.
    async fn dismiss(&mut self, run: &Runner, frame: &Frame) -> Result<()> {
        run.changes.look_around();
        if self.dismissed == MOST_DISMISSALS || self.began.elapsed() < REST * (self.dismissed + 1) {
            return Ok(());
        }
        let notices: Vec<_> = run.late_notices.iter().map(|notice| query::of_target(notice, &run.values)).collect();
        let Some(exit) = unless_replaced(frame.way_out(&self.query, &notices).await)?.flatten() else { return Ok(()) };
        if click_at(frame, Some(exit.point)).await? {
            self.dismissed += 1;
            run.note_heal(&match exit.name.as_str() {
                "" => "Clicked beside a picker that had stayed open.".into(),
                name => format!("Clicked “{name}” to close what covered the page."),
            });
        }
        Ok(())
    }

    /// Points at what the person pointed at. False if there is nothing to point at now.
    async fn repeat_hover(&mut self, run: &mut Runner, frame: &Frame) -> Result<bool> {
        let has_just_hovered = self.hovered.is_some_and(|at| at.elapsed() < RESTLESS);
        if self.step.reveal.hover.is_empty() || !self.purpose.is_own() || has_just_hovered {
            return Ok(false);
        }
        self.hovered = Some(Instant::now());
        for target in &self.step.reveal.hover {
            let purpose = Purpose::to(Use::Hover).kept_as(Slot::Hovered).within(REST);
            if let Ok((_, Element { point: Some(point), .. })) = Box::pin(find(run, self.step, target, purpose)).await {
                run.tab().hover(point).await?;
            }
        }
        pause(frame, 0).await;
        Ok(true)
    }

    async fn reveal(&mut self, run: &Runner, frame: &Frame, row_found: bool) -> Result<bool> {
        run.changes.look_around();
        let made = self.revealer.next_move(run, frame, &self.query, &mut self.purpose.seek, row_found).await?;
        if made == Move::WentFurther {
            // Hovering again would take the list back to its start.
            self.hovered = self.hovered.map(|_| Instant::now());
            self.extend();
        }
        Ok(made != Move::None)
    }

    async fn give_up(self, run: &Runner, frame: Option<Frame>) -> Stop {
        let seen = match (self.obstacle, frame) {
            (Some(obstacle), _) => obstacle,
            (_, Some(frame)) => frame.what_is_there(&self.query).await.unwrap_or_else(|error| error.to_string()),
            (_, None) => "the page has no such frame".into(),
        };
        if self.is_ambiguous {
            return Cause::Ambiguous { element: run.values.describe(self.target), seen }.into();
        }
        Cause::NotFound {
            element: run.values.describe(self.target),
            seen,
            has_values: self.target.templates().any(|text| template::names(text).next().is_some()),
            is_open: !self.is_in_doubt && self.purpose.is_own(),
        }
        .into()
    }
}
