//! The parts of a run. Each keeps its own state, and `Runner` has only what takes several of them.

mod files;
mod finish;
mod pictures;
mod reporter;
mod revisions;
mod signals;
mod tabs;
mod values;

use std::{sync::Arc, time::Instant};

use jiff::ZonedDateTime;

use mynah_browser::{Exchange, Frame, Tab};
use mynah_model::{
    ActionKind, CheckKind, Dialog, Failure, RunEvent, Sent, Step, Tally, Target,
    address::{self, Address},
    is_distinctive, shorten, template,
};

use self::{
    files::Files,
    pictures::Pictures,
    reporter::Reporter,
    revisions::Revisions,
    signals::{ExpectedDialog, Signals},
    tabs::Tabs,
};
pub use self::{
    revisions::revise,
    tabs::{SITE_TIMEOUT, TRAVEL_TIMEOUT, pause},
    values::Values,
};
use crate::{
    audio::AudioCapture,
    changes::{Changes, Mark},
    codes::Codes,
    host::Host,
    options::{Answers, RecipeCaller, Replay, Steering, Vision},
    stop::{Cause, Facility, Result, Stop},
};

const LONGEST_TITLE: usize = 160;

pub struct Runner {
    pub values: Values,
    pub codes: Codes,
    pub tabs: Tabs,
    pub signals: Signals,
    pub changes: Changes,
    pub reporter: Reporter,
    pub revisions: Revisions,
    pub pictures: Pictures,
    pub files: Files,
    pub audio: Option<AudioCapture>,
    pub vision: Option<Vision>,
    pub steering: Option<Steering>,
    pub answers: Option<Answers>,
    pub recipes: Option<RecipeCaller>,
    pub host: Option<Arc<dyn Host>>,
    /// When the run began, in the time zone that says which day it is.
    pub now: ZonedDateTime,
    pub tally: Tally,
    /// The files that were saved and the messages that were sent, each in a sentence.
    pub deliveries: Vec<String>,
    /// The buttons of notices that had not come when it was their turn.
    pub late_notices: Vec<Target>,
    /// The alerts that stood after the latest change in a loop. They are no warning about the next row.
    pub left_over: Vec<String>,
    /// The page has confirmed the latest action by more than the lack of an error.
    pub is_confirmed: bool,
    /// The latest action typed what its field held already.
    pub is_field_unchanged: bool,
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
    /// In the tab that a run starts in.
    pub async fn start(replay: Replay) -> mynah_browser::Result<Self> {
        let browser = replay.browser.clone();
        let downloads = replay.plan.steps.iter().flat_map(Step::checks).any(|check| check.kind == CheckKind::Download);
        let audio = AudioCapture::for_run(&replay).await?;
        let tab = if browser.is_attached() { browser.new_tab().await? } else { browser.front_tab().await? };
        if let Some(audio) = &audio {
            audio.turn_to(&tab).await?;
        }
        let mut runner = Self { audio, ..Self::in_tab(replay, tab) };
        runner.changes.start().await;
        // In a shared browser the setting covers the person's own downloads too.
        if downloads || !browser.is_attached() {
            browser.follow_downloads(Some(&runner.files.download_folder())).await?;
        }
        Ok(runner)
    }

    pub fn in_tab(replay: Replay, tab: Tab) -> Self {
        Self {
            changes: Changes::new(&replay),
            answers: replay.answers,
            late_notices: Vec::new(),
            left_over: Vec::new(),
            is_confirmed: false,
            is_field_unchanged: false,
            values: Values::new(replay.vars, replay.plan.secrets.clone()),
            codes: replay.codes,
            signals: Signals::listen(&replay.browser),
            tabs: Tabs::new(replay.browser, tab, replay.front),
            reporter: Reporter::new(replay.events),
            revisions: Revisions::new(replay.plan),
            pictures: Pictures::new(replay.home.clone(), replay.folder.clone()),
            files: Files::new(replay.home, replay.folder),
            audio: None,
            vision: replay.vision,
            steering: replay.steering,
            recipes: replay.recipes,
            host: replay.host,
            now: replay.now,
            tally: Tally::default(),
            deliveries: Vec::new(),
        }
    }

    /// The tab that is worked in.
    pub fn tab(&self) -> &Tab {
        self.tabs.current()
    }

    pub fn steps(&self) -> &[Step] {
        &self.revisions.plan().steps
    }

    /// The step in hand.
    pub fn step(&self) -> &Step {
        &self.steps()[self.reporter.index()]
    }

    pub fn audio(&mut self) -> Result<&mut AudioCapture> {
        Ok(self.audio.as_mut().ok_or(Cause::Unavailable(Facility::Sound))?)
    }

    pub fn host(&self) -> Result<Arc<dyn Host>> {
        Ok(self.host.clone().ok_or(Cause::Unavailable(Facility::Host))?)
    }

    pub async fn enter_tab(&mut self, step: &Step) -> Result<()> {
        if self.tabs.enter(step).await?
            && let Some(audio) = &self.audio
        {
            audio.turn_to(self.tab()).await?;
        }
        Ok(())
    }

    /// The state of things just before an action in `frame`.
    pub fn about_to_act(&self, frame: &Frame) -> Applied {
        self.changes.arm(self.tab());
        Applied {
            at: Instant::now(),
            frame: frame.clone(),
            url: self.tab().url(),
            documents: self.tab().documents(),
            tabs: self.tabs.browser().tabs().len(),
            downloads: self.signals.download_count(),
            errors: None,
            stale: false,
            value: None,
            is_read_back: false,
            is_needless: false,
        }
    }

    pub fn expect_dialogs(&self, step: &Step) {
        self.signals.expect_dialogs(step.dialogs.iter().map(|dialog| ExpectedDialog {
            message: self.values.pattern(&dialog.message),
            answer: Dialog { text: dialog.text.as_ref().map(|text| self.values.render(text)), ..dialog.clone() },
        }));
    }

    /// Stops on a dialog that the plan does not know, and on a page or a change that the site refused.
    pub fn judge_signals(&self, step: &Step) -> Result<()> {
        self.changes.judge()?;
        let page = self.tab().url();
        self.signals.judge(|exchange: &Exchange| {
            // Some sites answer with their sign-in page under these codes.
            let is_sign_in = !exchange.is_change && matches!(exchange.status, 401 | 403);
            let is_bad = exchange.status >= 400 || exchange.status == 0 && exchange.is_change;
            let is_of_task = || exchange.is_page || address::is_same_site(&exchange.url, &page);
            let is_known = || {
                self.steps().iter().chain([step]).any(|step| {
                    self.tolerates(step, &Address::parse(&exchange.url).path)
                        || step.traffic.is_none() && self.tolerates(step, &exchange.url)
                })
            };
            // A change is judged by its demonstrated answer, and chatter may fail.
            let is_judged_apart = step.traffic.is_some() && exchange.is_change && !exchange.is_page;
            is_bad && !is_sign_in && !is_judged_apart && is_of_task() && !is_known()
        })
    }

    /// Whether the demonstration of `step` had this error too.
    pub fn tolerates(&self, step: &Step, text: &str) -> bool {
        // A plan that was written by hand may name only a part of the message.
        let is_whole = |pattern: &[String]| step.traffic.is_none() || template::matches_whole(text, pattern);
        let mut patterns = step.tolerate.iter().map(|pattern| self.values.pattern(pattern));
        patterns.any(|pattern| template::contains_in_order(text, &pattern) && is_whole(&pattern))
    }

    /// A click that was not needed may be the way out of a notice that comes later.
    pub fn expect_late(&mut self, step: &Step) {
        let is_plain_click = step.kind() == ActionKind::Click && step.changes().is_empty() && !step.picks();
        if is_plain_click && !self.late_notices.contains(&step.target) {
            self.late_notices.push(step.target.clone());
        }
    }

    pub fn note_heal(&self, details: &str) {
        self.reporter.emit(RunEvent::Healed { step_id: self.step().id.clone(), details: self.values.redact(details) });
    }

    pub fn note_skip(&self, step: &Step, why: &str) {
        self.reporter.emit(RunEvent::StepSkipped { step_id: step.id.clone(), details: why.into() });
    }

    pub fn failure(&self, stop: &Stop) -> Failure {
        let prose = stop.cause.prose();
        Failure {
            step_id: Some(self.step().id.clone()),
            step_number: Some(self.reporter.index() + 1),
            step_title: shorten(&self.values.words(&self.step().heading()), LONGEST_TITLE),
            sought: self.values.redact(&prose.sought),
            found: self.values.redact(&prose.found),
            advice: prose.advice.into(),
            sent: Some(self.changes.sent()),
            screenshot: None,
            is_general: self.is_general(stop),
            is_signed_out: false,
            retry_after_ms: self
                .signals
                .retry_after()
                .filter(|_| self.changes.sent_since(Mark::default()) == Sent::No)
                .map(|wait| wait.as_millis() as u64),
        }
    }

    /// Whether other values would have met the same stop.
    pub fn is_general(&self, stop: &Stop) -> bool {
        let has_values = self.steps()[..=self.reporter.index()]
            .iter()
            .flat_map(Step::templates)
            .any(|text| template::names(text).next().is_some());
        let last = self.changes.receipts().pop();
        let is_server_error =
            last.as_ref().is_some_and(|receipt| receipt.http_status.is_none_or(|status| status >= 500));
        self.signals.retry_after().is_some()
            || match *stop.cause {
                Cause::Browser(_) | Cause::NoAnswer | Cause::OtherAccount { .. } | Cause::NotSaved { .. } => true,
                Cause::RequestFailed { status: 0 | 502..=504, .. } => true,
                Cause::ChangeRefused { .. } | Cause::PageRefused { .. } => {
                    is_server_error
                        || last.is_some_and(|receipt| {
                            receipt.is_sign_in
                                && self
                                    .steps()
                                    .get(self.reporter.index())
                                    .is_some_and(|step| step.id == receipt.step_id)
                        })
                }
                Cause::RequestFailed { .. } | Cause::NotFound { .. } | Cause::CheckFailed { .. } => !has_values,
                _ => false,
            }
    }

    /// A picture of the page as it is.
    pub async fn picture(&mut self) -> Option<String> {
        if self.tab().is_closed() { None } else { self.pictures.now(self.tabs.current(), &self.values).await }
    }

    pub async fn shows_secret(&self) -> bool {
        let secrets: &[&str] = &self.values.secrets().map(|(_, secret)| secret).collect::<Vec<_>>();
        let distinctive: &[&str] = &secrets.iter().copied().filter(|secret| is_distinctive(secret)).collect::<Vec<_>>();
        let shows = |frame: Frame| async move { frame.shows_any(secrets, distinctive).await };
        !secrets.is_empty() && self.tabs.in_frames(shows).await.contains(&true)
    }
}
