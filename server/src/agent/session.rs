//! An agent's browser: its tabs, the commands that act in it, and the recording that is made for a topic.
//!
//! A command that acts is replayed as a plan of one step, so it is found, guarded and checked like any other.

use std::{path::PathBuf, time::Duration};

use mynah_browser::{Browser, BrowserEvent, Chord, Script, Setup, Tab, capture_flags};
use mynah_model::{
    Action, Check, CheckKind, Dialog, Locator, PLAN_FORMAT, Plan, Pointer, ProblemKind, Step, Target, template,
};
use mynah_replay::{AudioCapture, Replay};
use mynah_store::Store;
use mynah_topics::Topics;
use serde_json::{Value, json};

use super::{
    commands::BrowserCommand,
    pages::{LOAD_TIMEOUT, PageReader, gone, page_of},
    protocol::{BrowserChoice, Order, Request},
};
use crate::{
    advisor::Advisor,
    error::{Result, failed},
    launcher::Launcher,
    recipes::evaluate_recipe,
    recording::{Recorder, reference_to},
};

const STEP_TIMEOUT_MS: u64 = 3000;
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(30);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);
/// A recording is named after its topic, and a name has a limit.
const LONGEST_RECORDING_NAME: usize = 70;

pub struct Session {
    store: Store,
    topics: Topics,
    browser: Browser,
    tab: Tab,
    reader: PageReader,
    choice: BrowserChoice,
    audio_capture: Option<AudioCapture>,
    /// With the id of its topic.
    recorder: Option<(String, Recorder)>,
}

impl Session {
    pub async fn open(
        launcher: &Launcher,
        choice: &BrowserChoice,
        store: Store,
        topics: Topics,
        advisor: Option<Advisor>,
    ) -> Result<Self> {
        let flags = capture_flags().into_iter().filter(|_| choice.sound).collect();
        let profile = choice.profile.as_deref().map(|name| launcher.profile(name, true)).transpose()?;
        let browser = match &choice.cdp {
            Some(address) => launcher.attach(Script::Agent, Setup::default(), address).await?,
            None => launcher.launch(Script::Agent, Setup { profile, flags, ..Setup::default() }).await?,
        };
        let downloads = (!browser.is_attached()).then(|| store.home().join("downloads"));
        browser.follow_downloads(downloads.as_deref()).await?;
        let (tab, reader) = (browser.front_tab().await?, PageReader::new(browser.clone(), advisor));
        Ok(Self { store, topics, browser, tab, reader, choice: choice.clone(), audio_capture: None, recorder: None })
    }

    pub fn browser(&self) -> &Browser {
        &self.browser
    }

    pub async fn close(mut self) {
        self.record_for(None).await.ok();
        self.browser.close().await;
    }

    /// A dialog that opens between commands would hold the page up for good.
    pub async fn on_event(&mut self, event: BrowserEvent) {
        if let BrowserEvent::DialogOpened { tab, .. } = event
            && !self.browser.is_attached()
        {
            self.browser.tabs()[tab].answer_dialog(false, None).await.ok();
        }
    }

    fn open_tabs(&self) -> Vec<Tab> {
        let is_listener =
            |tab: &Tab| self.audio_capture.as_ref().is_some_and(|audio_capture| audio_capture.listens_from(tab));
        self.browser.tabs().into_iter().filter(|tab| !tab.is_closed() && !is_listener(tab)).collect()
    }

    async fn record_for(&mut self, topic: Option<String>) -> Result<()> {
        if let Some((_, recorder)) = self.recorder.take_if(|(own, _)| Some(&*own) != topic.as_ref()) {
            recorder.stop("").await?;
        }
        if let Some(id) = topic.filter(|_| self.recorder.is_none()) {
            let topic = self.topics.get(Some(&id))?;
            let files =
                self.store.begin_recording(&topic.id.chars().take(LONGEST_RECORDING_NAME).collect::<String>()).await?;
            self.topics.add_recording(&topic, &files.id)?;
            self.recorder = Some((
                id,
                Recorder::start(&self.browser, &self.tab, files, tokio::sync::mpsc::unbounded_channel().0).await,
            ));
        }
        Ok(())
    }

    pub async fn handle(&mut self, Request { topic, order, .. }: Request) -> Result<Value> {
        if self.tab.is_closed() {
            self.tab = match self.open_tabs().pop() {
                Some(tab) => tab,
                None => self.browser.new_tab().await?,
            };
        }
        match order {
            Order::Do(command) => {
                self.record_for(topic.clone()).await?;
                self.carry_out(command, topic).await
            }
            Order::Recipe { script, params, limit } => evaluate_recipe(&self.tab, &script, &params, limit).await,
            Order::Flush => self.record_for(None).await.map(|()| Value::Null),
            Order::Status | Order::Stop => Ok(
                json!({"pid": std::process::id(), "url": self.tab.url(), "profile": self.choice.profile, "sound": self.choice.sound}),
            ),
        }
    }

    async fn carry_out(&mut self, command: BrowserCommand, topic: Option<String>) -> Result<Value> {
        use BrowserCommand::*;
        let step =
            |action, target| Step { id: "s1".into(), timeout_ms: Some(STEP_TIMEOUT_MS), ..Step::new(action, target) };
        match command {
            Navigate { url } => {
                self.act(step(
                    Action::Navigate { value: template::escape(&self.browser.web_address(&url)?) },
                    Target::default(),
                ))
                .await
            }
            Click { target, double, accept } => {
                let mut click =
                    step(Action::Click(Pointer { double, ..Pointer::default() }), self.target_at(&target).await?);
                click.dialogs.extend(accept.map(|text| Dialog {
                    accept: true,
                    text: Some(template::escape(&text)),
                    ..Dialog::default()
                }));
                self.act(click).await
            }
            Fill { target, value } => {
                let (field, is_secret) = (
                    self.target_at(&target).await?,
                    self.reader.inspect(&self.tab, &target).await.map_or(true, |element| element["isSecret"] == true),
                );
                let filled = self
                    .act(step(
                        Action::Fill(mynah_model::Fill { value: template::escape(&value), ..Default::default() }),
                        field,
                    ))
                    .await;
                let hide = |problem: mynah_model::Problem| {
                    problem.kind.because(problem.message.replace(&format!("“{value}”"), mynah_model::MASK))
                };
                let mut page = filled.map_err(|problem| if is_secret { hide(problem) } else { problem })?;
                page["isSecret"] = is_secret.into();
                Ok(page)
            }
            Press { key, target } => {
                let target = self.target_or_page(target).await?;
                Chord::parse(&key)?;
                self.act(step(Action::Press { value: template::escape(&key) }, target)).await
            }
            Wait { target, text, url, timeout } => {
                let element = Some(self.target_or_page(target).await?).filter(|target| target.locator.is_some());
                let checks = [(CheckKind::VisibleText, text), (CheckKind::Url, url)]
                    .into_iter()
                    .filter_map(|(kind, text)| Some(Check::new(kind, template::escape(&text?))));
                let checks = checks.chain(element.map(|target| Check::new(CheckKind::Visible, "").on(target)));
                let mut wait = step(Action::Expect, Target::default());
                wait.set_checks(
                    checks
                        .map(|check| Check { timeout_ms: timeout.map(|seconds| (seconds * 1000.0) as u64), ..check })
                        .collect(),
                );
                self.act(wait).await
            }
            Scroll { to } => self.scroll(&to).await,
            ExecJs { script } => Ok(self.tab.evaluate(&script, SCRIPT_TIMEOUT).await?),
            Snapshot { diff } => self.reader.snapshot(&self.tab, diff).await,
            Inspect { target } => self.reader.inspect(&self.tab, &target).await,
            Find { description } => self.reader.find(&self.tab, &description).await,
            Screenshot { output, ids, full } => {
                self.reader.screenshot(&self.tab, &output.unwrap_or_default(), ids, full).await
            }
            Tabs { switch, close, new } => self.tabs(switch, close, new).await,
            Audio { action } => self.audio(action == "start", topic).await,
            Actions { .. } => Err(ProblemKind::Invalid.because("A list of actions cannot hold another.")),
        }
    }

    async fn target_or_page(&self, target: Option<String>) -> Result<Target> {
        match target {
            Some(target) => self.target_at(&target).await,
            None => Ok(Target::default()),
        }
    }

    async fn target_at(&self, target: &str) -> Result<Target> {
        let (frame, locator) = self.reader.place_of(&self.tab, target)?;
        if let Locator::Css { value } = &locator
            && value.starts_with('@')
            && !frame.has_id(&value[1..]).await?
        {
            return Err(gone(&value[1..]));
        }
        Ok(Target { locator: Some(locator), frame: reference_to(&frame), ..Target::default() })
    }

    async fn act(&mut self, step: Step) -> Result<Value> {
        let (tabs, mark) =
            (self.browser.tabs().len(), self.recorder.as_ref().map(|(_, recorder)| recorder.journal.mark()));
        let plan = Plan { format: PLAN_FORMAT, steps: vec![step], ..Plan::default() };
        let acted = Replay::plain(self.browser.clone(), plan, self.store.home()).act_in(self.tab.clone()).await;
        if let Some(((_, recorder), mark)) = self.recorder.as_ref().zip(mark) {
            recorder.catch_up().await;
            // Only what succeeded belongs in the topic's plan.
            acted.is_err().then(|| recorder.journal.forget_since(mark));
        }
        if let Some(opened) = self.open_tabs().pop().filter(|tab| tab.number >= tabs) {
            self.browser.wait_for(LOAD_TIMEOUT, || (!opened.is_loading()).then_some(())).await;
            self.tab = opened;
        }
        acted.map_err(|failure| {
            let sought =
                if failure.sought.is_empty() { String::new() } else { format!("Sought: {}. Found: ", failure.sought) };
            let advice = if failure.found.starts_with("a dialog") {
                "It was dismissed. Give --accept to accept it."
            } else {
                "Take a snapshot to see the page."
            };
            ProblemKind::Failed.because(format!("{sought}{}. {advice}", failure.found.trim_end_matches('.')))
        })?;
        Ok(page_of(&self.tab).await)
    }

    async fn scroll(&mut self, to: &str) -> Result<Value> {
        let is_distance = ["up", "down", "top", "bottom"].contains(&to) || to.parse::<i32>().is_ok();
        let (frame, locator) = if is_distance {
            (self.tab.main_frame(), None)
        } else {
            self.reader.place_of(&self.tab, to).map(|(frame, locator)| (frame, Some(locator)))?
        };
        let place = frame.scroll_page(to, locator.as_ref()).await?;
        if place.is_null() { Err(gone(to)) } else { Ok(place) }
    }

    async fn tabs(&mut self, switch: Option<usize>, close: Option<usize>, new: bool) -> Result<Value> {
        let numbered = |number| {
            let tab = self.open_tabs().into_iter().find(|tab| tab.number == number);
            tab.ok_or_else(|| {
                ProblemKind::NotFound.because(format!("There is no tab {number}. “mynah browser tabs” lists the tabs."))
            })
        };
        let (switch, close) = (switch.map(numbered).transpose()?, close.map(numbered).transpose()?);
        if let Some(tab) = close {
            tab.close().await?;
            self.browser.wait_for(CLOSE_TIMEOUT, || tab.is_closed().then_some(())).await;
        }
        let after_closing = self.open_tabs().pop().filter(|_| self.tab.is_closed());
        if let Some(tab) = if new { Some(self.browser.new_tab().await?) } else { switch.or(after_closing) } {
            tab.bring_to_front().await?;
            self.tab = tab;
        }
        let describe = |tab: &Tab| json!({"tab": tab.number, "url": tab.url(), "title": tab.info().title, "current": tab.number == self.tab.number});
        Ok(self.open_tabs().iter().map(describe).collect())
    }

    async fn audio(&mut self, start: bool, topic: Option<String>) -> Result<Value> {
        if !start {
            let audio_capture = self.audio_capture.take().ok_or_else(|| {
                ProblemKind::Conflict.because("No sound is being captured. Run “mynah browser audio start” first.")
            })?;
            let sound = audio_capture.finish().await.map_err(failed)?.pop().unwrap_or_default();
            return Ok(
                json!({"path": self.store.home().join(&sound.path), "seconds": sound.seconds, "silent": sound.peaks.iter().all(|peak| *peak == 0)}),
            );
        } else if !self.choice.sound && !self.browser.is_attached() {
            return Err(
                ProblemKind::Conflict.because("This browser is muted. Stop it, and run “mynah browser start --sound”.")
            );
        } else if self.audio_capture.is_some() {
            return Err(
                ProblemKind::Conflict.because("Sound is being captured already. Run “mynah browser audio stop” first.")
            );
        }
        let folder = topic.map_or("sounds".into(), |id| format!("topics/{id}/outputs"));
        let home: PathBuf = self.store.home().into();
        std::fs::create_dir_all(home.join(&folder)).map_err(failed)?;
        let mut audio_capture =
            AudioCapture::new(&self.browser, (home, format!("{folder}/browser")), false, self.browser.is_attached())
                .await?;
        audio_capture.turn_to(&self.tab).await?;
        audio_capture.start();
        self.audio_capture = Some(audio_capture);
        Ok(json!({"capturing": true}))
    }
}
