//! What a run needs to get in as the person did: their browser's settings, its HTTP sign-ins, and one-time codes.

use mynah_model::{Event, EventKind, Plan, template};

use crate::events::RecordedAction;

/// `actions` go one for one with the plan's steps.
pub fn add(plan: &mut Plan, events: &[Event], actions: &[RecordedAction]) {
    let typed = plan.steps.iter().zip(actions).filter(|(_, action)| action.edit().is_some_and(|edit| edit.is_code));
    let names: Vec<_> = typed.filter_map(|(step, _)| template::sole_name(step.value()?)).collect();
    plan.codes = plan.secrets.iter().filter(|name| names.contains(&name.as_str())).cloned().collect();

    let shown =
        events.iter().filter_map(|event| if let EventKind::Browser(it) = &event.what { Some(it) } else { None });
    let Some(mut browser) =
        shown.clone().find(|it| it.viewport.is_some()).or(shown.clone().next()).map(|it| (**it).clone())
    else {
        return;
    };
    shown.for_each(|other| browser.extend(other));
    for sign_in in &mut browser.http_auth {
        let mut secret = |stem| {
            let name = plan.free_name(stem);
            plan.secrets.push(name.clone());
            template::placeholder(&name)
        };
        // A window's own dialog does not tell Mynah who signed in.
        sign_in.user = if sign_in.user.is_empty() { secret("site_user") } else { template::escape(&sign_in.user) };
        sign_in.password = secret("site_password");
    }
    plan.browser = browser;
}
