//! The whole form beside the demonstrated one, once the element that sends it has been found.

use mynah_browser::{
    Frame,
    injected_api::{Element, Slot},
};
use mynah_model::Step;

use crate::{
    runner::Runner,
    stop::{Cause, Result, form_words, unless_replaced},
};

#[derive(Default)]
pub struct FormCheck {
    /// The keys of the controls that have been put back. Each gets one try.
    put_back: Vec<String>,
    has_changed: bool,
}

impl FormCheck {
    /// Hands the element's facts on, and gives the reason not to use it yet. Another default is put back as it was shown.
    pub async fn check(
        &mut self,
        run: &Runner,
        step: &Step,
        frame: &Frame,
        element: &mut Element,
        slot: Slot,
    ) -> Result<Option<Cause>> {
        let Some(facts) = element.facts.take() else { return Ok(None) };
        if slot == Slot::Option {
            run.changes.note_option(step, &facts);
            return Ok(None);
        }
        let differences = run.changes.note_facts(step, facts, &element.errors);
        let Some(first) = differences.first() else { return Ok(None) };
        // The guard that was set for the step's input would swallow any other.
        unless_replaced(frame.input_outcome().await)?;
        let may_put_back = differences.iter().all(|it| it.may_be_put_back) && !self.put_back.contains(&first.key);
        if let Some(wanted) = first.wanted.as_ref().filter(|_| may_put_back) {
            run.changes.look_around();
            self.put_back.push(first.key.clone());
            if unless_replaced(frame.put_back(&first.key, wanted).await)? == Some(true) {
                run.note_heal(&format!("{}, so it was set to that.", form_words(first)));
                run.tabs.until_idle().await;
                self.has_changed = true;
            }
        }
        Ok(Some(Cause::FormDiffers(differences.iter().find(|it| !it.may_be_put_back).unwrap_or(first).clone())))
    }

    /// Whether it has put something back since it was last asked, so that the form deserves another look.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }
}
