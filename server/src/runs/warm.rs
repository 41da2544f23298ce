//! Browsers that wait for the next row of their batch. One that no row takes soon is closed.

use std::{sync::Arc, time::Duration};

use mynah_browser::{Browser, Setup};
use mynah_model::{Action, BrowserSettings, RunOptions, When, template};
use parking_lot::Mutex;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::prepare::Prepared;
use crate::shutdown::Shutdown;

const IDLE_TIMEOUT: Duration = Duration::from_secs(5);

/// All that two runs must share to share a browser.
#[derive(Clone, PartialEq)]
pub struct Fit {
    batch: String,
    plan: String,
    site: BrowserSettings,
    /// What its sign-in enters, and at which origin it begins.
    account: Vec<String>,
}

impl Fit {
    /// `None` for a run that needs a browser of its own: its microphone plays once, and a clipboard cannot be emptied.
    pub fn of(options: &RunOptions, Prepared { plan, vars, .. }: &Prepared, setup: &Setup) -> Option<Self> {
        let is_paste = |key: &str| key.to_lowercase().ends_with("+v") || key.ends_with("+Insert");
        let pastes = plan.steps.iter().any(|step| matches!(&step.action, Action::Press { value } if is_paste(value)));
        let batch = options.batch.clone().filter(|_| !pastes && setup.flags.is_empty())?;
        let signing_in = plan
            .steps
            .iter()
            .filter(|step| plan.branch_of(step).is_some_and(|it| matches!(it.when, When::SignIn { .. })));
        let entered = signing_in.flat_map(|step| step.templates()).map(|text| template::render(text, vars));
        let start = plan
            .steps
            .first()
            .and_then(|step| step.value())
            .map(|url| mynah_changes::parse::origin_of(&template::render(url, vars)));
        Some(Self { batch, plan: plan.name.clone(), site: setup.site.clone(), account: entered.chain(start).collect() })
    }
}

struct Waiting {
    fit: Fit,
    browser: Browser,
    /// Tells the task that would close it.
    taken: CancellationToken,
    /// Dropping it has that task close the browser at once.
    _wanted: DropGuard,
}

#[derive(Clone)]
pub struct WarmBrowsers {
    waiting: Arc<Mutex<Vec<Waiting>>>,
    shutdown: Shutdown,
}

impl WarmBrowsers {
    pub fn new(shutdown: Shutdown) -> Self {
        Self { waiting: Arc::default(), shutdown }
    }

    /// If none fits, one of the batch's that does not is closed, so that they do not pile up.
    pub fn take(&self, fit: &Fit) -> Option<Browser> {
        let mut all = self.waiting.lock();
        let fitting = all.iter().position(|it| it.fit == *fit && !it.browser.is_closed());
        let index = fitting.or_else(|| all.iter().position(|it| it.fit.batch == fit.batch))?;
        let found = all.remove(index);
        fitting.map(|_| {
            found.taken.cancel();
            found.browser.clone()
        })
    }

    pub async fn keep(&self, fit: Fit, used: &Browser) {
        let Some(browser) = used.renew().await else { return };
        let (taken, unwanted, all) = (CancellationToken::new(), self.shutdown.token(), self.waiting.clone());
        all.lock().push(Waiting {
            fit,
            browser: browser.clone(),
            taken: taken.clone(),
            _wanted: unwanted.clone().drop_guard(),
        });
        self.shutdown.spawn(async move {
            tokio::time::timeout(IDLE_TIMEOUT, unwanted.cancelled()).await.ok();
            all.lock().retain(|it| it.taken != taken);
            if !taken.is_cancelled() {
                browser.close().await;
            }
        });
    }
}
