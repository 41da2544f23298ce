//! The ladder: locate, reveal, heal, or stop.

use std::time::{Duration, Instant};

use mynah_browser::Frame;
use mynah_model::{Aim, Locator, Point, Pointer, Shot, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    query,
    revise::Healed,
    runner::Runner,
    stop::{CHECK_VALUES, Result, Stop, TEACH_AGAIN, unless_replaced},
};

const PATIENCE: Duration = Duration::from_secs(8);
/// However busy the site is, and however long its list.
const MOST_EXTRA: Duration = Duration::from_secs(120);
/// The page must rest this long before anything but an exact match is believed.
const REST: Duration = Duration::from_millis(300);
/// A page that never rests, such as one with a clock, is taken as it is after this.
const RESTLESS: Duration = Duration::from_millis(1500);
const MOST_REFILLS: usize = 2;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    #[default]
    Look,
    Hover,
    Click,
    Keys,
}

/// What an element is wanted for. The fields that the script reads are described in `acting.js`.
#[derive(Clone, Default, Serialize)]
pub struct Purpose {
    pub r#use: Use,
    pub slot: &'static str,
    pub position: Option<Point>,
    pub caret: Option<mynah_model::TypingMode>,
    pub commits: bool,
    pub precheck: Option<Value>,
    pub question: Option<Value>,
    pub heal: bool,
    pub first: bool,
    #[serde(skip)]
    pub may_be_hidden: bool,
    #[serde(skip)]
    pub must_be_fresh: bool,
    #[serde(skip)]
    pub patience: Option<Duration>,
}

impl Purpose {
    pub fn to(r#use: Use) -> Self {
        Self { r#use, slot: "target", ..Self::default() }
    }

    pub fn kept_as(self, slot: &'static str) -> Self {
        Self { slot, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    Select,
    Picked,
    File,
    Text,
    Other,
}

#[derive(Debug, Deserialize)]
pub struct Element {
    /// In the tab's coordinates, once it has been found.
    pub point: Option<Point>,
    pub kind: FieldKind,
    /// The precheck passes.
    pub already: bool,
    pub focused: bool,
    pub checked: bool,
    pub readonly: bool,
    pub rich: bool,
    pub value: String,
    pub errors: Vec<String>,
    healed: Option<Healed>,
    tried: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Sighting {
    Ready(Box<Element>),
    Wiped { steps: Vec<String> },
    Missing { quiet_ms: f64, row_found: bool, tried: Vec<usize> },
    Ambiguous { seen: String, quiet_ms: f64, tried: Vec<usize> },
    Refused { seen: String, quiet_ms: f64 },
    Blocked { seen: String, exit: Option<String> },
}

#[derive(Deserialize)]
struct Opening {
    by: String,
    note: String,
    point: Option<Point>,
}

struct Search<'a> {
    step: &'a Step,
    aim: &'a Aim,
    query: Value,
    purpose: Purpose,
    began: Instant,
    patience: Duration,
    deadline: Instant,
    hovered: Option<Instant>,
    /// What the list held when every way of revealing had been tried.
    exhausted: Option<String>,
    pages: usize,
    dismissed: usize,
    refills: usize,
    obstacle: Option<String>,
    /// The last look found no row for the user's value, or several equally good elements.
    is_in_doubt: bool,
}

impl Search<'_> {
    fn extend(&mut self) {
        self.deadline =
            (Instant::now() + self.patience / 2).max(self.deadline).min(self.began + self.patience + MOST_EXTRA);
    }
}

impl Runner {
    /// The one element that `aim` means, ready for its purpose.
    pub async fn find(&mut self, step: &Step, aim: &Aim, purpose: Purpose) -> Result<(Frame, Element)> {
        let mut query = query::of_aim(aim, &self.run.vars);
        (query["anyState"], query["fresh"]) = (purpose.may_be_hidden.into(), purpose.must_be_fresh.into());
        (query["opener"], query["search"]) = (step.opener.clone().into(), purpose.slot.into());
        if purpose.commits {
            self.until_idle().await;
        }
        let (began, patience) =
            (Instant::now(), purpose.patience.or(step.timeout_ms.map(Duration::from_millis)).unwrap_or(PATIENCE));
        let patience = patience.min(Duration::from_secs(3600));
        let mut search = Search {
            step,
            aim,
            query,
            purpose: Purpose { first: true, ..purpose },
            began,
            patience,
            deadline: began + patience,
            hovered: None,
            exhausted: None,
            pages: 0,
            dismissed: 0,
            refills: 0,
            obstacle: None,
            is_in_doubt: true,
        };
        loop {
            self.judge_signals(step)?;
            let frame = query::frame_of(aim, &self.tab, began.elapsed() > RESTLESS && !self.tab.is_busy());
            match &frame {
                Some(frame) if !self.tab.is_loading() || began.elapsed() > patience => {
                    if let Some(element) = self.look(frame, &mut search).await? {
                        return Ok((frame.clone(), element));
                    }
                }
                _ => drop(
                    self.run
                        .browser
                        .wait_for(Duration::from_millis(50), || frame.as_ref().filter(|_| !self.tab.is_loading()))
                        .await,
                ),
            }
            if self.tab.is_loading()
                || self.tab.awaits(self.began..began + REST, false) && began.elapsed() < 3 * patience
            {
                search.extend();
            }
            if Instant::now() > search.deadline || self.run.browser.is_closed() {
                return Err(self.give_up(frame, search).await);
            }
        }
    }

    async fn look(&mut self, frame: &Frame, search: &mut Search<'_>) -> Result<Option<Element>> {
        let sighting = unless_replaced(frame.call("seek", json!([search.query, search.purpose])).await)?;
        search.purpose.first &= sighting.is_none();
        let tried = match &sighting {
            Some(Sighting::Ready(element)) => Some(&element.tried),
            Some(Sighting::Missing { tried, .. } | Sighting::Ambiguous { tried, .. }) => Some(tried),
            _ => None,
        };
        if let Some(tried) = tried.filter(|_| search.purpose.slot == "target") {
            let locators = query::tried_locators(search.aim).map(|locator| self.words(&locator.describe()));
            self.measures.locators = locators.zip(tried.iter().copied()).collect();
            self.measures.find_ms = self.measures.find_ms.max(search.began.elapsed().as_millis() as u64);
        }
        search.is_in_doubt = match &sighting {
            Some(Sighting::Missing { row_found, .. }) => {
                search.query["named"] == true || search.aim.item.is_some() || !search.aim.scope.is_empty() && !row_found
            }
            Some(Sighting::Ambiguous { .. } | Sighting::Refused { .. }) => true,
            _ => false,
        };
        let is_settled = |quiet_ms: f64| {
            let waited = search.began.elapsed();
            waited > REST
                && (quiet_ms > REST.as_millis() as f64 || waited > RESTLESS)
                && (!self.tab.is_busy() || waited > search.patience / 2)
        };
        match sighting {
            Some(Sighting::Ready(element)) => return self.accept(frame, *element, search).await,
            Some(Sighting::Wiped { steps }) => return self.refill(&steps, search).await.map(|()| None),
            Some(Sighting::Ambiguous { seen, quiet_ms, .. })
                if is_settled(quiet_ms) && search.began.elapsed() > RESTLESS =>
            {
                return Err(Stop::new(
                    self.words(&search.aim.describe()),
                    seen,
                    "Give a value that fits only one, or teach this step again.",
                ));
            }
            Some(Sighting::Refused { seen, quiet_ms }) if is_settled(quiet_ms) && search.began.elapsed() > RESTLESS => {
                let sought = format!("that it is safe to use {}", self.words(&search.aim.describe()));
                return Err(Stop::new(sought, seen, CHECK_VALUES));
            }
            Some(Sighting::Ambiguous { seen, .. } | Sighting::Refused { seen, .. }) => search.obstacle = Some(seen),
            Some(Sighting::Blocked { seen, exit }) => {
                search.obstacle = Some(seen);
                if let Some(exit) = exit
                    .filter(|_| search.dismissed < 3 && search.began.elapsed() > REST * (search.dismissed as u32 + 1))
                    && self
                        .click_at(frame, unless_replaced(frame.call("dismiss", json!([search.query])).await)?.flatten())
                        .await?
                {
                    search.dismissed += 1;
                    self.note_heal(&format!("Clicked “{exit}” to close what covered the page."));
                }
                self.repeat_hover(frame, search).await?;
            }
            Some(Sighting::Missing { quiet_ms, row_found, .. }) => {
                search.obstacle = None;
                let is_settled =
                    is_settled(quiet_ms) || search.purpose.heal && search.exhausted.is_none() && !self.tab.is_busy();
                if self.repeat_hover(frame, search).await?
                    || is_settled && self.reveal(frame, search, row_found).await?
                {
                    return Ok(None);
                }
                search.purpose.heal &= is_settled;
            }
            _ => {}
        }
        self.pause(frame, 50).await;
        Ok(None)
    }

    async fn accept(
        &mut self,
        frame: &Frame,
        mut element: Element,
        search: &mut Search<'_>,
    ) -> Result<Option<Element>> {
        if let Some(point) = element.point {
            element.point = unless_replaced(frame.to_tab(point).await)?.flatten();
            if element.point.is_none() {
                search.obstacle = Some("its frame is covered".into());
                self.pause(&self.tab.main_frame(), 50).await;
                return Ok(None);
            }
        }
        if search.pages > 0 {
            self.note_heal(&format!(
                "Found it after turning {} page{}.",
                search.pages,
                if search.pages == 1 { "" } else { "s" }
            ));
        }
        if let Some(healed) = &element.healed {
            self.note_heal(&healed.evidence);
            self.measures.healed = self.picture().await.map(|picture| Shot { picture, outline: healed.outline });
        }
        self.propose(search.aim, element.healed.as_ref());
        Ok(Some(element))
    }

    /// Writes what was found for `aim` into the plan that the run proposes.
    pub fn propose(&mut self, aim: &Aim, healed: Option<&Healed>) {
        let Some(healed) = healed else { return };
        let proposal = self.proposal.get_or_insert_with(|| self.run.plan.clone());
        let aims = proposal
            .steps
            .iter_mut()
            .flat_map(|step| [Some(&mut step.aim), step.assert.as_mut().map(|check| &mut check.aim)]);
        aims.flatten().filter(|own| *own == aim).for_each(|own| healed.revise(own));
    }

    async fn refill(&mut self, steps: &[String], search: &mut Search<'_>) -> Result<()> {
        search.refills += 1;
        if search.refills > MOST_REFILLS {
            return Err(Stop::new("the fields as they were filled in", "the page keeps emptying them", CHECK_VALUES));
        }
        let wiped: Vec<_> = self.run.plan.steps.iter().filter(|step| steps.contains(&step.id)).cloned().collect();
        let dialogs = std::mem::take(&mut self.signals.heard.lock().dialogs);
        for step in &wiped {
            self.note_heal(&format!("The page undid “{}”, so it was done again.", self.words(&step.heading())));
            let applied = Box::pin(self.apply(step)).await?;
            Box::pin(self.verify(step, &applied, false)).await?;
        }
        self.signals.heard.lock().dialogs = dialogs;
        self.until_idle().await;
        search.extend();
        Ok(())
    }

    /// Points at what the person pointed at. False if there is nothing to point at now.
    async fn repeat_hover(&mut self, frame: &Frame, search: &mut Search<'_>) -> Result<bool> {
        if search.step.hover.is_empty()
            || search.purpose.slot != "target"
            || search.hovered.is_some_and(|at| at.elapsed() < RESTLESS)
        {
            return Ok(false);
        }
        search.hovered = Some(Instant::now());
        for aim in &search.step.hover {
            let purpose = Purpose { patience: Some(REST), ..Purpose::to(Use::Hover).kept_as("hovered") };
            if let Ok((_, Element { point: Some(point), .. })) = Box::pin(self.find(search.step, aim, purpose)).await {
                self.tab.hover(point).await?;
            }
        }
        self.pause(frame, 0).await;
        Ok(true)
    }

    /// Makes the next harmless move that may bring the element out. False if none is left.
    async fn reveal(&mut self, frame: &Frame, search: &mut Search<'_>, row_found: bool) -> Result<bool> {
        let query = json!([search.query]);
        if let Some(content) = &search.exhausted {
            let has_changed =
                unless_replaced(frame.call::<String>("listContent", query).await)?.is_some_and(|now| now != *content);
            if has_changed && search.pages == 0 {
                (search.exhausted, search.purpose.first) = (None, true);
            }
            search.purpose.heal = true;
            return Ok(false);
        }
        if let Some(opening) = unless_replaced(frame.call::<Option<Opening>>("open", query.clone()).await)?.flatten() {
            if opening.by == "click" && self.click_at(frame, opening.point).await? {
                self.note_heal(&opening.note);
            } else if let Some(point) = opening.point
                && let Some(point) = unless_replaced(frame.to_tab(point).await)?.flatten()
            {
                self.tab.hover(point).await?;
            }
            search.purpose.heal = false;
            self.pause(frame, 100).await;
            return Ok(true);
        }
        if !std::mem::replace(&mut search.purpose.heal, true) {
            return Ok(true);
        }
        let may_be_further = !row_found && search.purpose.patience.is_none();
        if may_be_further
            && (unless_replaced(frame.call("scrollOn", query.clone()).await)? == Some(true)
                || self.turn_page(frame, search).await?)
        {
            // Hovering again would take the list back to its start.
            search.hovered = search.hovered.map(|_| Instant::now());
            search.extend();
            return Ok(true);
        }
        search.exhausted = unless_replaced(frame.call("listContent", query).await)?;
        Ok(false)
    }

    async fn turn_page(&mut self, frame: &Frame, search: &mut Search<'_>) -> Result<bool> {
        // Another page is no place to look for a fixed control such as Save.
        if search.aim.scope.is_empty()
            && search.step.pager.is_none()
            && !search.aim.locators().any(Locator::has_variable)
        {
            return Ok(false);
        }
        let content = async || unless_replaced(frame.call::<String>("listContent", json!([search.query])).await);
        let before = content().await?;
        let recorded = search.step.pager.as_ref().map(|pager| query::of_aim(pager, &self.run.vars));
        if !self
            .click_at(frame, unless_replaced(frame.call("turnPage", json!([search.query, recorded])).await)?.flatten())
            .await?
        {
            return Ok(false);
        }
        let clicked = Instant::now();
        while content().await? == before {
            if clicked.elapsed() > RESTLESS && !self.tab.is_busy() {
                return Ok(false);
            }
            self.pause(frame, 50).await;
        }
        self.until_idle().await;
        // The old rows often go a moment before the new ones come.
        unless_replaced(frame.call::<Value>("listFills", json!([search.query, 3000])).await)?;
        (search.pages, search.purpose.first) = (search.pages + 1, true);
        Ok(true)
    }

    /// Clicks a point of `frame` that the script has put a guard on. False if the click did not land.
    pub async fn click_at(&self, frame: &Frame, point: Option<Point>) -> Result<bool> {
        let Some(point) = point else { return Ok(false) };
        let Some(point) = unless_replaced(frame.to_tab(point).await)?.flatten() else { return Ok(false) };
        self.land(frame, self.tab.click(point, &Pointer::default())).await
    }

    async fn give_up(&self, frame: Option<Frame>, search: Search<'_>) -> Stop {
        let found = match (search.obstacle, frame) {
            (Some(obstacle), _) => obstacle,
            (_, Some(frame)) => {
                frame.call("whatIsThere", json!([search.query])).await.unwrap_or_else(|error| error.to_string())
            }
            (_, None) => "the page has no such frame".into(),
        };
        let has_values = search.aim.templates().any(|text| mynah_model::template::names(text).next().is_some());
        let is_open = !search.is_in_doubt && search.purpose.slot == "target";
        Stop {
            is_open,
            ..Stop::new(self.words(&search.aim.describe()), found, if has_values { CHECK_VALUES } else { TEACH_AGAIN })
        }
    }

    /// Whether an optional step's element turns up.
    pub async fn is_there(&mut self, step: &Step) -> Result<bool> {
        self.until_idle().await;
        let patience = Some(Duration::from_millis(step.timeout_ms.unwrap_or(1000)));
        let is_there = step.aim.target.is_none()
            || self.find(step, &step.aim, Purpose { patience, ..Purpose::to(Use::Look) }).await.is_ok();
        self.judge_signals(step).map(|()| is_there)
    }
}
