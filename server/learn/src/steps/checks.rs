//! The checks of a step, drawn from what the demonstration changed.
//!
//! Effects beyond the page come first: a download, a tab, a message of success, a new address, a request. A step with
//! none of those, and no value to read back, gets the least check that the page allows.

use std::{ops::Range, sync::LazyLock};

use mynah_model::{ActionKind, Check, CheckKind, Shown, ShownKind, State, Step, Target};
use regex_lite::Regex;

use super::{patterns, variables::Variables};
use crate::{events::RecordedAction, vocabulary::english};

static SUCCESS: LazyLock<Regex> = LazyLock::new(|| Regex::new(english::SUCCESS_PATTERN).expect("the pattern is fixed"));
static PROGRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(english::PROGRESS_PATTERN).expect("the pattern is fixed"));

/// Success and redirection.
const ACCEPTED_STATUSES: Range<u16> = 200..400;
/// When more texts than this come at once, they are new content and not an answer.
const MAX_ANSWER_TEXTS: usize = 3;
/// A text of this length is prose, whichever words it has.
const PROSE_BYTES: usize = 160;
/// A page that is full of errors must not fill the plan.
const MAX_TOLERATED_ERRORS: usize = 20;
/// A page that answers at once is still looked at only about as late as the start. After the end, a change is not taken
/// for a reaction.
const REACTION_MS: Range<u64> = 180..3000;
/// A run allows the page this many times as long as it took in the demonstration.
const REACTION_MARGIN: u64 = 2;

pub struct Context<'a> {
    pub variables: &'a Variables,
    /// Texts of the rows that were acted on so far. They will differ when another row is meant.
    pub row_texts: &'a [&'a str],
    /// The next step's element, if this action brought it out and it does not depend on a value.
    pub revealed: Option<&'a Target>,
    /// Only checks follow it, in the plan or in its loop.
    pub is_last: bool,
    /// The action's own element depends on a value, and so may where it leads.
    pub varies: bool,
}

impl Context<'_> {
    fn address(&self, url: &str) -> String {
        patterns::address(url, self.variables, self.row_texts)
    }

    /// A pattern for a text, if enough is left of it to prove anything.
    fn message(&self, shown: &Shown) -> Option<String> {
        Some(patterns::message(&shown.text, self.variables, self.row_texts))
            .filter(|text| patterns::is_distinctive(text))
    }
}

/// At least one, beginning with the step's own if that still applies.
pub fn of_step(step: &Step, action: &RecordedAction, context: &Context) -> Vec<Check> {
    let is_fill = step.kind() == ActionKind::Fill;
    let is_gesture = action.target.is_some()
        || matches!(step.kind(), ActionKind::Click | ActionKind::Press | ActionKind::Drag | ActionKind::Wheel);
    let effects_count = is_gesture && !step.optional && (!is_fill || context.is_last);
    let effects = if effects_count { of_effects(action, context) } else { Vec::new() };
    // A field that sends the page elsewhere is not there to be read back.
    let is_gone = !action.effects.urls.is_empty() && !effects.is_empty() && !is_fill;
    let all: Vec<_> = step.assert.clone().filter(|_| !is_gone).into_iter().chain(effects).collect();
    if all.is_empty() { vec![of_page(action, context)] } else { all }
}

/// The checks for what an action set off, strongest first. Empty if the page did nothing worth checking.
fn of_effects(action: &RecordedAction, context: &Context) -> Vec<Check> {
    let effects = &action.effects;
    if effects.download.is_some() {
        return vec![Check::new(CheckKind::Download, "")];
    }
    if effects.closed_tab {
        return vec![Check::new(CheckKind::TabClosed, "")];
    }
    let accepted = effects.requests.iter().find(|(_, status)| ACCEPTED_STATUSES.contains(status));
    let message = result_message(action, context).filter(|_| accepted.is_some() || context.is_last);
    let request = accepted.filter(|_| message.is_none()).map(|(url, _)| context.address(url));
    let is_new = |address: &String| *address != context.address(&action.url) && patterns::is_distinctive(address);
    let arrival = effects.urls.last().filter(|_| !context.varies).map(|url| context.address(url)).filter(is_new);
    let checks = [
        (CheckKind::TabOpened, effects.opened_tab.then(String::new)),
        (CheckKind::VisibleText, message),
        (CheckKind::Url, arrival),
        (CheckKind::Request, request),
    ];
    checks
        .into_iter()
        .filter_map(|(kind, expect)| Some(Check { whole: kind == CheckKind::VisibleText, ..Check::new(kind, expect?) }))
        .collect()
}

/// The check for a click or a key that set off nothing beyond the page.
fn of_page(action: &RecordedAction, context: &Context) -> Check {
    let clicked = action.clicked().and_then(|element| action.effects.last_seen(element));
    if let Some((name, value)) = clicked.filter(|seen| seen.visible).and_then(|seen| seen.attrs.iter().next()) {
        return Check { name: name.clone(), ..Check::new(CheckKind::Attribute, value) };
    }
    if let Some(target) = context.revealed {
        return Check::new(CheckKind::Visible, "").on(target.clone());
    }
    let has_changed = |state: &State| state.mutated && state.changed && !shows_hover_text(state);
    let kind = match clicked {
        _ if !action.effects.urls.is_empty() => CheckKind::Changed,
        Some(seen) if !seen.visible => CheckKind::Hidden,
        _ if action.effects.states().any(has_changed) => CheckKind::Changed,
        _ => CheckKind::NoError,
    };
    Check::new(kind, "")
}

fn shows_hover_text(state: &State) -> bool {
    state.appeared.iter().any(|shown| shown.hovered)
}

/// A pattern for the text by which the page answered.
fn result_message(action: &RecordedAction, context: &Context) -> Option<String> {
    let effects = &action.effects;
    let is_new_page = !effects.urls.is_empty();
    let is_brief = effects.appeared().count() <= MAX_ANSWER_TEXTS;
    let says_done = |shown: &Shown| SUCCESS.is_match(&shown.text) && shown.text.len() < PROSE_BYTES;
    let is_phrase = |shown: &Shown| shown.text.contains(' ');
    let is_answer = |shown: &Shown| is_brief || !effects.requests.is_empty() && is_phrase(shown);
    let is_result = |shown: &&Shown| match shown.kind {
        // A new page has its standing notices too, and a live region may only count a list's results.
        ShownKind::Message => says_done(shown) || !is_new_page && is_answer(shown),
        ShownKind::Heading => says_done(shown) && is_phrase(shown),
        ShownKind::Text => says_done(shown) && is_brief,
        ShownKind::Error | ShownKind::Control => false,
    };
    let mut results: Vec<_> =
        effects.appeared().filter(is_result).filter(|shown| !PROGRESS.is_match(&shown.text)).collect();
    results.sort_by_key(|shown| (shown.kind != ShownKind::Message, !says_done(shown)));
    results.into_iter().find_map(|shown| context.message(shown))
}

/// Errors that the demonstration met and went on from.
pub fn tolerated(action: &RecordedAction, context: &Context) -> Vec<String> {
    let errors = action.effects.appeared().filter(|shown| shown.kind == ShownKind::Error).take(MAX_TOLERATED_ERRORS);
    let refused = action.effects.requests.iter().filter(|(_, status)| !ACCEPTED_STATUSES.contains(status));
    let mut all: Vec<_> = errors
        .filter_map(|shown| Some(context.message(shown)? + patterns::cut_off(&shown.text)))
        .chain(refused.map(|(url, _)| context.address(url)))
        .collect();
    all.dedup();
    all
}

/// How long to allow a page that went on changing by itself after the action.
pub fn reaction_ms(action: &RecordedAction) -> Option<u64> {
    let has_news = |state: &State| !(state.appeared.is_empty() && state.vanished.is_empty() && state.fields.is_empty());
    let is_reaction = |state: &State| has_news(state) && !state.fresh && !shows_hover_text(state);
    let reactions = action.effects.states.iter().filter(|(_, state)| is_reaction(state));
    let delays = reactions.map(|(at, _)| at.saturating_sub(action.at));
    delays.filter(|delay| REACTION_MS.contains(delay)).min().map(|delay| REACTION_MARGIN * delay)
}
