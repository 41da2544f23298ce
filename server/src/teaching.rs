//! Browsers in which a person shows a task, and the recordings made in them.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_browser::{Browser, Script, Tab, web_address};
use mynah_model::{Plan, ProblemKind, template, validate_name};
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    Mynah, Result,
    recorder::{Journal, Recorder},
    stage::Stage,
};

/// A browser that nobody looks at for this long is closed.
const ABANDONED: Duration = Duration::from_secs(15 * 60);

/// One browser that is open for teaching.
pub struct Lesson {
    pub id: String,
    browser: Browser,
    /// `None` if the person has the browser's own window.
    pub(crate) stage: Option<Arc<Stage>>,
    recorder: Mutex<Option<Recorder>>,
    /// Each viewer holds a receiver.
    pub(crate) viewers: watch::Sender<()>,
    /// Cancelled when the lesson is over.
    pub ended: CancellationToken,
}

impl Lesson {
    fn new(id: String, browser: Browser, stage: Option<Arc<Stage>>, ended: CancellationToken) -> Arc<Self> {
        Arc::new(Self { id, browser, stage, recorder: Mutex::default(), viewers: watch::Sender::new(()), ended })
    }

    pub(crate) fn stage(&self) -> Result<&Arc<Stage>> {
        self.stage
            .as_ref()
            .ok_or_else(|| ProblemKind::Invalid.because("This browser is not shown in the app. Open the site there."))
    }

    async fn front(&self) -> Result<Tab> {
        match &self.stage {
            Some(stage) => Ok(stage.front()),
            None => Ok(self.browser.front_tab().await?),
        }
    }

    pub(crate) fn journal(&self) -> Option<Arc<Journal>> {
        self.recorder.lock().as_ref().map(|recorder| recorder.journal.clone())
    }

    /// Adds a narration that began with the recording.
    pub fn narrate(&self, samples: Vec<i16>) {
        if let Some(journal) = self.journal() {
            journal.begin_medium("audio", u64::MAX);
            journal.add_audio(samples);
        }
    }

    async fn until_abandoned(&self) {
        let mut seen = Instant::now();
        while !self.browser.is_closed()
            && !self.journal().is_some_and(|journal| journal.is_full())
            && (self.stage.is_none() || seen.elapsed() < ABANDONED)
        {
            tokio::time::sleep(Duration::from_millis(500)).await;
            if self.viewers.receiver_count() > 0 {
                seen = Instant::now();
            }
        }
    }
}

impl Mynah {
    /// Launches a browser for the viewport, or with `cdp` attaches to a running one.
    pub async fn open_lesson(
        &self,
        url: Option<&str>,
        profile: Option<&str>,
        cdp: Option<&str>,
    ) -> Result<Arc<Lesson>> {
        let url = url.map(web_address).transpose()?;
        let browser = match cdp {
            Some(address) => Browser::attach(Script::Teach, address).await?,
            None => self.launch(Script::Viewport, profile).await?,
        };
        let (id, ended) = (mynah_store::new_id(), CancellationToken::new());
        let downloads = (!browser.is_attached()).then(|| self.store.home().join("downloads"));
        let opening = async {
            browser.follow_downloads(downloads.as_deref()).await?;
            let tab = browser.front_tab().await?;
            // The stage comes first, because the page may open a dialog while it loads.
            let stage = (!browser.is_attached()).then(|| Stage::new(browser.clone(), tab.number, ended.clone()));
            if let Some(url) = &url {
                tab.navigate(url).await?;
            }
            Result::Ok(stage)
        };
        let stage = match opening.await {
            Ok(stage) => stage,
            Err(problem) => {
                browser.close().await;
                return Err(problem);
            }
        };
        let lesson = Lesson::new(id.clone(), browser, stage, ended);
        self.lessons.lock().insert(id, lesson.clone());
        let (mynah, kept) = (self.clone(), lesson.clone());
        self.tasks.spawn(async move {
            tokio::select! {
                () = kept.ended.cancelled() => return,
                () = kept.until_abandoned() => {}
                () = mynah.ending.cancelled() => {}
            }
            mynah.rescue(&kept).await;
        });
        Ok(lesson)
    }

    /// Shows a run's browser to a person, until `end_lesson`.
    pub(crate) fn lend_browser(&self, id: &str, browser: &Browser, tab: usize) -> Arc<Lesson> {
        let ended = CancellationToken::new();
        let lesson =
            Lesson::new(id.into(), browser.clone(), Some(Stage::new(browser.clone(), tab, ended.clone())), ended);
        self.lessons.lock().insert(id.into(), lesson.clone());
        lesson
    }

    pub(crate) fn end_lesson(&self, lesson: &Lesson) {
        self.lessons.lock().remove(&lesson.id);
        lesson.ended.cancel();
    }

    pub fn lesson(&self, id: &str) -> Result<Arc<Lesson>> {
        let lesson = self.lessons.lock().get(id).cloned();
        lesson.ok_or_else(|| ProblemKind::NotFound.because("This browser has closed. Open the site again."))
    }

    /// Gives the recording's id.
    pub async fn start_recording(&self, lesson: &Lesson, name: &str) -> Result<String> {
        validate_name(name)?;
        let front = lesson.front().await?;
        if lesson.recorder.lock().is_some() {
            return Err(
                ProblemKind::Conflict.because("This browser is being recorded already. Stop that recording first.")
            );
        }
        let files = self.store.begin_recording(name).await?;
        let (sender, sound) = mpsc::unbounded_channel();
        let recorder = Recorder::start(&lesson.browser, &front, files, sender).await;
        self.start_hearing(&recorder.id, sound, Some(recorder.journal.clone()));
        if let Some(stage) = &lesson.stage {
            stage.view.send_modify(|view| view.recording = true);
            tokio::spawn(
                lesson.ended.clone().run_until_cancelled_owned(list_steps(stage.clone(), recorder.journal.clone())),
            );
        }
        Ok(lesson.recorder.lock().insert(recorder).id.clone())
    }

    /// Ends the lesson, and gives the recording's id. `said` is the narration as text.
    pub async fn stop_recording(&self, lesson: &Lesson, said: &str) -> Result<String> {
        let recorder = lesson.recorder.lock().take();
        let recorder = recorder
            .ok_or_else(|| ProblemKind::Conflict.because("This browser is not being recorded. Press Record first."))?;
        let id = recorder.id.clone();
        let said = recorder.stop(said).await;
        self.close_lesson(lesson).await;
        self.store.set_said(&id, &said?).await?;
        Ok(id)
    }

    /// Ends the lesson, and deletes a recording that is under way.
    pub async fn discard_lesson(&self, lesson: &Lesson) -> Result<()> {
        if lesson.journal().is_some() {
            let id = self.stop_recording(lesson, "").await?;
            return Ok(self.store.delete_recording(&id).await?);
        }
        self.close_lesson(lesson).await;
        Ok(())
    }

    async fn close_lesson(&self, lesson: &Lesson) {
        self.lessons.lock().remove(&lesson.id);
        lesson.browser.close().await;
        lesson.ended.cancel();
    }

    /// Nobody pressed Stop. What was shown in the app so far is saved as a plan, so that it is not lost.
    async fn rescue(&self, lesson: &Lesson) {
        if lesson.stage.is_none() {
            // The command that attached is still there, and stops the recording itself.
            return lesson.ended.cancel();
        }
        let saving = async {
            let plan = self.synthesize(&self.stop_recording(lesson, "").await?).await?;
            let name = format!(
                "{} unfinished {}",
                plan.name.chars().take(60).collect::<String>(),
                &lesson.id[lesson.id.len() - 4..]
            );
            self.save_plan(&Plan { name, ..plan }, crate::Overwrite::Nothing, "Taught, and not stopped").await
        };
        if lesson.journal().is_some()
            && let Err(problem) = saving.await
        {
            tracing::warn!(%problem, "an unfinished recording gave no plan");
        }
        self.close_lesson(lesson).await;
    }
}

/// Keeps the viewport's list of steps up to date.
async fn list_steps(stage: Arc<Stage>, journal: Arc<Journal>) {
    let mut activity = journal.activity.subscribe();
    let mut is_reported = false;
    loop {
        let began = Instant::now();
        let plan = journal.draft();
        let shown = plan.shown_values(&plan.vars);
        let steps: Vec<_> = plan.steps.iter().map(|step| template::render(&step.heading(), &shown)).collect();
        let outline = (steps, plan.steps.iter().map(|step| step.depth).collect(), journal.open_loops());
        stage.view.send_if_modified(|view| {
            let is_changed = (&view.steps, &view.depths, view.open_loops) != (&outline.0, &outline.1, outline.2);
            (view.steps, view.depths, view.open_loops) = outline;
            is_changed
        });
        if let Some(trouble) = journal.trouble().filter(|_| !is_reported) {
            is_reported = true;
            stage.report(trouble);
        }
        // Learning takes longer as the recording grows, and must leave time for the page.
        tokio::time::sleep(Duration::from_millis(100).max(began.elapsed() * 10)).await;
        activity.changed().await.ok();
    }
}
