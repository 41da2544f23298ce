//! One step on its own, in a tab that is open already.

use mynah_browser::Tab;
use mynah_model::{Failure, Step};

use crate::{Replay, runner::Runner, stop::Stop};

impl Replay {
    /// Does the plan's first step in `tab`, and waits for the page that it leads to.
    pub async fn act_in(self, tab: Tab) -> Result<(), Box<Failure>> {
        let step: Step = self.plan.steps.first().cloned().unwrap_or_default();
        let mut runner = Runner::at(self, tab, None);
        let done: Result<(), Stop> = async {
            let applied = runner.apply(&step).await?;
            // A dialog is allowed, and need not come.
            runner.signals.heard.lock().dialogs.clear();
            runner.verify(&step, &applied, false).await?;
            runner.until_idle().await;
            runner.judge_signals(&step)
        }
        .await;
        done.map_err(|stop| Box::new(runner.failure(&stop, None)))
    }
}
