//! The state of a run, and the steps that concern tabs and addresses.

use std::time::{Duration, Instant};

use mynah_browser::{Frame, Tab, web_address};
use mynah_model::{
    Action, Failure, MASK, Measures, Plan, RunEvent, Step, Vars,
    template::{self, Piece},
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{
    Outcome, Replay,
    listening::{Ears, LONGEST_WAIT},
    pictures::Pictures,
    signals::{Expected, Signals},
    stop::{NOT_REPEATED, Result, Stop, TEACH_AGAIN},
};

const IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// How long a site gets to answer.
pub const SITE_PATIENCE: Duration = Duration::from_secs(60);

pub struct Runner {
    pub run: Replay,
    pub tab: Tab,
    pub signals: Signals,
    pub proposal: Option<Plan>,
    pub captured: Vars,
    pub began: Instant,
    pub cost_usd: f64,
    pub pictures: Pictures,
    pub current: usize,
    /// Of the current step.
    pub measures: Measures,
    pub repairs: Vec<(Step, Step)>,
    /// The browser's number for each of the plan's tabs, and how many of the browser's have been looked at.
    pub known_tabs: Vec<usize>,
    pub tabs_seen: usize,
    /// The page is as its address gives it: no step has acted on it since it loaded.
    pub has_just_arrived: bool,
    /// How many items loops have been at, and how many rows they have kept.
    pub turns: usize,
    pub rows: usize,
    pub ears: Option<Ears>,
}

/// What is known about an action once it has been applied.
pub struct Applied {
    pub at: Instant,
    pub frame: Frame,
    pub url: String,
    /// How many documents the tab had shown, how many tabs there were, and how many downloads.
    pub documents: u64,
    pub tabs: usize,
    pub downloads: usize,
    /// The errors that the page showed beforehand, if the action is one that the page may refuse.
    pub errors: Option<Vec<String>>,
    /// The step's message was on the page beforehand.
    pub stale: bool,
    /// The value that the element is to show, where the action knows better than the plan's text.
    pub value: Option<String>,
    /// The action has read its own result back.
    pub is_read_back: bool,
    /// The page was as the step wants it, so nothing was done.
    pub is_needless: bool,
}

impl Runner {
    pub async fn start(run: Replay) -> mynah_browser::Result<Self> {
        let browser = &run.browser;
        let folder = run.home.join(&run.folder).join("downloads");
        let is_downloading =
            run.plan.steps.iter().flat_map(Step::checks).any(|check| check.kind == mynah_model::CheckKind::Download);
        // In a shared browser the setting covers the person's own downloads too.
        if is_downloading || !browser.is_attached() {
            browser.follow_downloads(Some(&folder)).await?;
        }
        let ears = Ears::open(&run).await?;
        let tab = if browser.is_attached() { browser.new_tab().await? } else { browser.front_tab().await? };
        if let Some(ears) = &ears {
            ears.turn_to(&tab).await?;
        }
        Ok(Self::at(run, tab, ears))
    }

    pub fn at(run: Replay, tab: Tab, ears: Option<Ears>) -> Self {
        let (signals, pictures) = (Signals::listen(&run.browser), Pictures::new(run.home.clone(), run.folder.clone()));
        Self {
            known_tabs: vec![tab.number],
            tabs_seen: run.browser.tabs().len(),
            measures: Measures::default(),
            repairs: Vec::new(),
            has_just_arrived: false,
            turns: 0,
            rows: 0,
            ears,
            run,
            tab,
            signals,
            proposal: None,
            captured: Vars::new(),
            began: Instant::now(),
            cost_usd: 0.0,
            pictures,
            current: 0,
        }
    }

    pub async fn follow(mut self) -> Outcome {
        let abort = self.run.abort.clone();
        let result = abort.run_until_cancelled(self.all_steps()).await;
        let aborted = result.is_none();
        let result = match self.ears.as_ref().filter(|ears| ears.mixer.lock().is_keeping()) {
            Some(ears) => {
                let waited = if matches!(result, Some(Ok(()))) {
                    abort.run_until_cancelled(ears.stop(LONGEST_WAIT)).await
                } else {
                    None
                };
                let saved = waited.unwrap_or(Ok(())).and(ears.stop(Duration::ZERO).await);
                result.map(|result| result.and(saved))
            }
            None => result,
        };
        let shown = self
            .run
            .browser
            .tabs()
            .into_iter()
            .chain([self.tab.clone()])
            .rfind(|tab| !tab.is_closed())
            .unwrap_or_else(|| self.tab.clone());
        let screenshot =
            if !aborted && self.shows_secret().await { None } else { self.pictures.last(&shown, aborted).await };
        let stop = result
            .unwrap_or_else(|| Err(Stop::new("", "The run was aborted", "The step may have taken effect.")))
            .err();
        let failure = stop.map(|stop| self.failure(&stop, screenshot.clone()));
        if let Some(failure) = &failure {
            self.emit(RunEvent::AssertFailed {
                step_id: self.run.plan.steps[self.current].id.clone(),
                details: failure.to_string(),
            });
        }
        let captured = self.captured.iter().map(|(name, value)| (name.clone(), self.redact(value))).collect();
        Outcome {
            failure,
            aborted,
            cost_usd: self.cost_usd,
            captured,
            downloads: self.keep_downloads(),
            screenshot,
            proposal: self.proposal,
            repairs: self.repairs,
            rows: self.rows,
            sounds: self.ears.as_ref().map(Ears::sounds).unwrap_or_default(),
        }
    }

    pub fn failure(&self, stop: &Stop, screenshot: Option<String>) -> Failure {
        let step = &self.run.plan.steps[self.current];
        Failure {
            step_id: Some(step.id.clone()),
            step_title: mynah_model::shorten(&self.words(&step.heading()), 160),
            sought: self.redact(&stop.sought),
            found: self.redact(&stop.found),
            advice: stop.advice.into(),
            screenshot,
        }
    }

    /// A picture of the page as it is, unless that would show a secret.
    pub async fn picture(&mut self) -> Option<String> {
        if self.tab.is_closed() || self.shows_secret().await { None } else { self.pictures.now(&self.tab).await }
    }

    pub fn expect_dialogs(&self, step: &Step) {
        let vars = &self.run.vars;
        let expected = step.dialogs.iter().map(|dialog| Expected {
            message: template::segments(&dialog.message, vars),
            answer: mynah_model::Dialog {
                text: dialog.text.as_ref().map(|text| template::render(text, vars)),
                ..dialog.clone()
            },
        });
        self.signals.heard.lock().dialogs = expected.collect();
    }

    pub async fn apply(&mut self, step: &Step) -> Result<Applied> {
        self.expect_dialogs(step);
        let value = step.value.as_ref().map(|value| template::render(value, &self.run.vars)).unwrap_or_default();
        match step.action {
            Action::Navigate | Action::Back | Action::Forward | Action::Reload | Action::CloseTab => {
                self.leave(step).await
            }
            Action::Click => self.click(step).await,
            Action::Instruct => self.ask_model(step).await,
            Action::Recipe => self.call_recipe(step).await,
            Action::Listen => {
                self.ears()?.start();
                Ok(self.about_to_act(&self.tab.main_frame()))
            }
            Action::StopListening => {
                self.ears()?.stop(step.timeout_ms.map_or(LONGEST_WAIT, Duration::from_millis)).await?;
                Ok(self.about_to_act(&self.tab.main_frame()))
            }
            Action::Expect | Action::Each => {
                self.until_idle().await;
                Ok(self.about_to_act(
                    &crate::query::frame_of(&step.aim, &self.tab, true).unwrap_or_else(|| self.tab.main_frame()),
                ))
            }
            Action::Hover => self.hover(step).await,
            Action::Drag => self.drag(step).await,
            Action::Scroll => self.scroll(step, &value).await,
            Action::Wheel => self.wheel(step, &value).await,
            Action::Highlight => self.highlight(step, &value).await,
            Action::Check => self.tick(step, &value).await,
            Action::Fill => self.fill(step, &value).await,
            Action::Press => self.press(step, &value).await,
            Action::Extract => self.extract(step).await,
            Action::Select => self.select(step, &value).await,
            Action::Date => self.pick_date(step, &value).await,
            Action::Adjust => self.adjust(step, &value).await,
            Action::Upload => self.upload(step, &value).await,
        }
    }

    /// The state of things just before an action in `frame`.
    pub fn about_to_act(&self, frame: &Frame) -> Applied {
        Applied {
            at: Instant::now(),
            frame: frame.clone(),
            url: self.tab.url(),
            documents: self.tab.documents(),
            tabs: self.run.browser.tabs().len(),
            downloads: self.signals.heard.lock().downloads.len(),
            errors: None,
            stale: false,
            value: None,
            is_read_back: false,
            is_needless: false,
        }
    }

    pub fn note_new_tabs(&mut self) {
        let count = self.run.browser.tabs().len();
        self.known_tabs.extend(self.tabs_seen..count);
        self.tabs_seen = count;
    }

    fn tab_of(&mut self, step: &Step) -> Option<Tab> {
        self.note_new_tabs();
        self.run.browser.tabs().get(*self.known_tabs.get(step.tab)?).cloned()
    }

    pub async fn enter_tab(&mut self, step: &Step) -> Result<()> {
        if self.known_tabs.get(step.tab) == Some(&self.tab.number) {
            return Ok(());
        }
        let browser = self.run.browser.clone();
        self.finish_saving(self.began).await?;
        self.tab = match self.tab_of(step) {
            None if step.action == Action::Navigate => browser.new_tab().await?,
            _ => {
                let opened = browser.wait_for(Duration::from_secs(8), || self.tab_of(step)).await;
                opened.ok_or_else(|| Stop::new("a new tab", "none opened", TEACH_AGAIN))?
            }
        };
        if !self.tab.is_closed() {
            self.tab.bring_to_front().await?;
            self.run.front.send_replace(self.tab.number);
            self.until_idle().await;
            if let Some(ears) = &self.ears {
                ears.turn_to(&self.tab).await?;
            }
        }
        Ok(())
    }

    /// Waits for the answers to the changes that the page has sent since `moment`.
    pub async fn finish_saving(&self, moment: Instant) -> Result<()> {
        // What was sent before the last step and is still open is a long poll.
        let recent =
            Instant::now().checked_sub(Duration::from_secs(3)).filter(|_| moment == self.began).unwrap_or(moment);
        let period = recent..Instant::now();
        let done =
            self.run.browser.wait_for(SITE_PATIENCE, || (!self.tab.awaits(period.clone(), true)).then_some(())).await;
        done.ok_or_else(|| Stop::new("the site's answer", "none came in a minute", NOT_REPEATED))
    }

    /// Waits until the page has loaded and has what it asked the site for.
    pub async fn until_idle(&self) {
        self.run.browser.wait_for(SITE_PATIENCE, || (!self.tab.is_loading()).then_some(())).await;
        self.run.browser.wait_for(Duration::from_secs(5), || (!self.tab.is_busy()).then_some(())).await;
    }

    pub async fn leave(&mut self, step: &Step) -> Result<Applied> {
        self.finish_saving(self.began).await?;
        let applied = self.about_to_act(&self.tab.main_frame());
        match step.action {
            Action::Navigate => {
                self.tab.navigate(&web_address(&self.address(step.value.as_deref().unwrap_or_default()))?).await?
            }
            Action::Reload => self.tab.reload().await?,
            Action::CloseTab if self.tab.is_closed() => {}
            Action::CloseTab => self.tab.close().await?,
            _ if self.tab.travel(if step.action == Action::Back { -1 } else { 1 }).await? => {}
            _ => return Err(Stop::new("another page in the tab's history", "the history ends here", TEACH_AGAIN)),
        }
        if matches!(step.action, Action::Back | Action::Forward | Action::Reload) {
            let has_moved =
                || (self.tab.documents() > applied.documents || self.tab.url() != applied.url).then_some(());
            self.run.browser.wait_for(Duration::from_secs(5), has_moved).await;
        }
        Ok(applied)
    }

    /// A value inside an address stays one piece of it. A value at its start is the address.
    fn address(&self, text: &str) -> String {
        let render = |(index, piece): (usize, Piece)| match piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Any => template::WILDCARD.into(),
            Piece::Var(name) => {
                let value = self.run.vars.get(name).map_or("", String::as_str);
                if index == 0 { value.into() } else { utf8_percent_encode(value, IN_ADDRESS).to_string() }
            }
        };
        template::pieces(text).into_iter().enumerate().map(render).collect()
    }

    /// Gives the files the names that the site gave them.
    fn keep_downloads(&self) -> Vec<String> {
        let folder = format!("{}/downloads", self.run.folder);
        let mut kept: Vec<String> = Vec::new();
        for (name, id) in &self.signals.heard.lock().downloads {
            let name = name.replace(['/', '\\'], "_");
            let names = [name.clone()].into_iter().chain((2..).map(|number| format!("{number}-{name}")));
            let path =
                names.map(|name| format!("{folder}/{name}")).find(|path| !kept.contains(path)).unwrap_or_default();
            if std::fs::rename(self.run.home.join(&folder).join(id), self.run.home.join(&path)).is_ok() {
                kept.push(path);
            }
        }
        kept
    }

    pub fn emit(&self, event: RunEvent) {
        self.run.events.send(event).ok();
    }

    pub fn note_heal(&self, details: &str) {
        self.emit(RunEvent::Healed {
            step_id: self.run.plan.steps[self.current].id.clone(),
            details: self.redact(details),
        });
    }

    /// A template in words that may be shown and stored.
    pub fn words(&self, text: &str) -> String {
        let mut vars = self.run.vars.clone();
        vars.extend(self.run.plan.secrets.iter().map(|name| (name.clone(), MASK.into())));
        template::render(text, &vars)
    }

    /// Text from the page, which may echo a secret.
    pub fn redact(&self, text: &str) -> String {
        let secrets = self.run.plan.secrets.iter().filter_map(|name| self.run.vars.get(name));
        secrets.fold(text.into(), |text, secret| {
            mynah_model::without_secret(&text, secret, MASK).replace(&format!("“{secret}”"), MASK)
        })
    }

    /// Waits for the page's next change, or for `ms`.
    pub async fn pause(&self, frame: &Frame, ms: u64) {
        if frame.call::<Value>("nextChange", json!([ms])).await.is_err() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }
}
