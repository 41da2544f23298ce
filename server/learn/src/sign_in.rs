//! The steps of a sign-in become one branch, which a run takes only when the site asks for it.

use mynah_model::{ActionKind, Check, CheckKind, Locator, Plan, ShownKind, Step, Target, When, template};

use crate::{events::RecordedAction, text::MIN_VALUE_LETTERS};

/// A longer text with the user's name in it is no label for the account.
const MAX_ACCOUNT_CHARS: usize = 60;
/// A name, a password, and perhaps a server.
const MAX_FIELDS: usize = 3;

/// `actions` go one for one with the plan's steps.
pub fn mark(plan: &mut Plan, actions: &[RecordedAction]) {
    let by_request = plan.steps.iter().rposition(|step| step.changes().iter().any(|change| change.is_sign_in));
    let Some(end) = by_request.or_else(|| end_without_request(plan, actions)) else { return };
    let start = plan.steps[..end].iter().rposition(|step| step.kind() == ActionKind::Navigate).map_or(0, |at| at + 1);
    let start = start
        + plan.steps[start..end].iter().take_while(|step| step.optional && step.kind() == ActionKind::Click).count();
    if plan.steps[start..=end].iter().any(|step| step.depth > 0 || step.tab > 0) {
        return;
    }
    let user = plan.steps[start..end].iter().find_map(|step| user_of(step, plan));
    let account = user.and_then(|(name, value)| account_check(name, value, &actions[end..]));
    let id = plan.add_branch(None, When::SignIn { account });
    for step in &mut plan.steps[start..=end] {
        step.branch = Some(id.clone());
        // "If it asks me to sign in" is about all of these steps, and the branch sees to that.
        step.optional &= step.kind() != ActionKind::Fill;
    }
}

/// A page may keep the password, and send it with each read. Its sign-in is then the first password and the press
/// after it, which takes the field away and sends no change.
fn end_without_request(plan: &Plan, actions: &[RecordedAction]) -> Option<usize> {
    let secret = actions.iter().position(|action| action.edit().is_some_and(|edit| edit.secret.is_some()))?;
    let (field, press) = (actions[secret].target.as_ref()?, actions.get(secret + 1)?);
    let has_gone = press.effects.last_seen(field).is_none_or(|seen| !seen.visible) && press.edit().is_none();
    let (before, after) = plan.steps.split_at(secret + 2);
    let entries = before.iter().filter(|step| step.kind() == ActionKind::Fill).count();
    let is_only_sign_in = entries <= MAX_FIELDS
        && before.iter().all(|step| step.traffic.is_some() && step.changes().iter().all(|change| change.optional));
    (has_gone && is_only_sign_in && after.iter().any(|step| !step.changes().is_empty())).then_some(secret + 1)
}

fn user_of<'a>(step: &'a Step, plan: &'a Plan) -> Option<(&'a str, &'a String)> {
    let name = template::names(step.value().filter(|_| step.kind() == ActionKind::Fill)?).next()?;
    Some((name, plan.vars.get(name).filter(|value| value.len() >= MIN_VALUE_LETTERS)?))
}

/// The text by which the page says who is signed in. `actions` begin with the press that signs in.
fn account_check(name: &str, user: &str, actions: &[RecordedAction]) -> Option<Check> {
    // A greeting for the sign-in is not there on a later visit.
    let is_lasting =
        |text: &String| actions.iter().flat_map(|it| it.effects.states()).all(|it| !it.vanished.contains(text));
    let shown =
        actions[0].effects.appeared().filter(|shown| shown.kind != ShownKind::Message && is_lasting(&shown.text));
    let with_user = shown.filter(|shown| shown.text.len() <= MAX_ACCOUNT_CHARS).find_map(|shown| {
        let at = template::find_whole(&shown.text.to_ascii_lowercase(), &user.to_ascii_lowercase())?;
        let (before, after) = (&shown.text[..at], &shown.text[at + user.len()..]);
        Some(template::escape(before) + &template::placeholder(name) + &template::escape(after))
    });
    Some(Check::new(CheckKind::Visible, "").on(Target::of(Locator::Text { value: with_user? })))
}
