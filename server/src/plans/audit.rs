//! Whether each step of a new plan finds the element that was shown, and no other, in the page as it was just before.
//!
//! It runs the real locators on the recording's copies of the pages. A step that fails gets a note for the plan's reader.

use mynah_browser::Script;
use mynah_model::{Family, Plan, Step, template};
use mynah_replay::PageCopy;
use mynah_store::Store;

use super::recorded::Recordings;
use crate::{error::Result, launcher::Launcher};

#[derive(Clone)]
pub struct Auditor {
    store: Store,
    launcher: Launcher,
}

impl Auditor {
    pub(crate) fn new(store: Store, launcher: Launcher) -> Self {
        Self { store, launcher }
    }

    /// A plan is never lost for want of a browser to check it in.
    pub(crate) async fn notes_on(&self, plan: &Plan) -> Vec<String> {
        let audit = async {
            let browser = self.launcher.launch_offline(Script::Replay).await?;
            let notes = async { self.audit(&PageCopy(browser.front_tab().await?.main_frame()), plan).await }.await;
            browser.close().await;
            notes
        };
        audit.await.inspect_err(|problem| tracing::warn!(%problem, "a new plan was not checked")).unwrap_or_default()
    }

    async fn audit(&self, page: &PageCopy, plan: &Plan) -> Result<Vec<String>> {
        let (recordings, mut notes) = (Recordings::of(&self.store, plan).await?, Vec::new());
        for (step, number) in plan.steps.iter().zip(1..).filter(|(step, _)| can_be_tried(step, plan)) {
            let moment = recordings.of_step(step).zip(step.at).and_then(|(recorded, at)| recorded.moment(at));
            let gestures = moment.iter().flat_map(|moment| moment.during).filter_map(|event| event.what.target());
            let shown: Vec<_> = gestures.map(|element| without_input_number(&element.xpath)).collect();
            let Some(copy) = recordings.page_before(Some(step)).filter(|_| !shown.is_empty()) else { continue };
            page.show(&copy).await?;
            let problem =
                match &page.hits(&step.target, &plan.vars).await?[..] {
                    [only] if only.iter().any(|path| shown.contains(&without_input_number(path))) => continue,
                    // A copy has no layout, by which a field gets its label, and a wordless element is known.
                    [] if step.target.fingerprint.as_ref().is_none_or(|print| {
                        print.family != Family::Press || print.content || print.name.is_empty()
                    }) =>
                    {
                        continue;
                    }
                    [] => "does not find its element".into(),
                    [_] => "finds another element than the one that you used".into(),
                    several => format!("finds {} elements that are equally good", several.len()),
                };
            let title = template::render(&step.heading(), &plan.shown_values(&plan.vars));
            notes.push(format!(
                "Step {number} ({title}) {problem} on the page as you showed it. Point at its element again."
            ));
        }
        Ok(notes)
    }
}

/// The row of a loop, and a value that is read from the page, are known only in a run.
fn can_be_tried(step: &Step, plan: &Plan) -> bool {
    let mut names = step.target.templates().flat_map(|text| template::names(text));
    step.target.locator.is_some() && step.target.item.is_none() && names.all(|name| plan.vars.contains_key(name))
}

/// A copy has no hidden fields, so it counts its inputs differently.
fn without_input_number(xpath: &str) -> &str {
    xpath.rfind("/input[").map_or(xpath, |at| &xpath[..at])
}
