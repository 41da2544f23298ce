//! What an imported plan may not do to this computer until someone allows it.

use crate::{Action, ActionKind, Plan, PlanError, Step, Vars, deed_of, template};

impl Step {
    /// Whether it runs, sends or saves something outside the browser.
    pub fn reaches_outside(&self) -> bool {
        matches!(self.kind(), ActionKind::Recipe | ActionKind::Message | ActionKind::Call) || self.save_as.is_some()
    }
}

impl Plan {
    /// Each recipe and plan that it runs, each message, each permission, and each file that it saves or sends, but for a file to send that
    /// the user has named in `given`.
    pub fn liberties(&self, given: &Vars) -> Vec<String> {
        let is_users = |path: &str| match template::sole_name(path) {
            Some(name) if self.captured_names().all(|captured| captured != name) => {
                given.get(name).is_some_and(|value| !value.is_empty() && self.vars.get(name) != Some(value))
            }
            _ => false,
        };
        let values =
            |kind| self.steps.iter().filter(move |step| step.kind() == kind).filter_map(|step| step.action.value());
        let files = values(ActionKind::Upload).chain(&self.microphone).filter(|path| !is_users(path));
        let files = files.map(|path| format!("send the file “{}” to a site", template::render(path, &self.vars)));
        let beyond = self.steps.iter().filter_map(|step| match &step.action {
            Action::Call(call) => Some(format!("run the plan “{}”", call.value)),
            Action::Message(message) => {
                Some(format!("send a message to “{}”", template::render(&message.to, &self.vars)))
            }
            _ => None,
        });
        let saved = self
            .steps
            .iter()
            .filter_map(|step| step.save_as.as_ref())
            .map(|path| format!("save a file as “{}”", template::render(path, &self.vars)));
        let is_private = |permission: &&String| *permission != "notifications";
        values(ActionKind::Recipe)
            .map(|name| format!("run the recipe “{name}”"))
            .chain(files)
            .chain(beyond)
            .chain(saved)
            .chain(
                self.browser.permissions.iter().filter(is_private).map(|name| format!("let sites {}", deed_of(name))),
            )
            .collect()
    }

    pub fn check_consent(&self, given: &Vars) -> Result<(), PlanError> {
        match self.liberties(given) {
            liberties if self.needs_consent && !liberties.is_empty() => {
                Err(PlanError::NoConsent(liberties.join(", and ")))
            }
            _ => Ok(()),
        }
    }
}
