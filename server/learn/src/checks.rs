//! The check of a step, drawn from what the demonstration changed.

use std::sync::LazyLock;

use mynah_model::{Aim, Check, CheckKind, Shown, ShownKind};
use regex_lite::Regex;

use crate::{deeds::Deed, patterns, variables::Variables};

static SUCCESS: LazyLock<Regex> = LazyLock::new(|| {
    let words = "saved|sent|thanks?|success(ful(ly)?)?|done|created|updated|added|deleted|removed|submitted|complete(d)?|confirmed|placed|received";
    Regex::new(&format!(r"(?i)\b({words})\b")).expect("the pattern is fixed")
});
static PROGRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(…|\.\.\.)$|^(\w+ing|please wait)$|^loading\b").expect("the pattern is fixed"));

/// A look at the page comes about this long after the gesture, even if the page answered at once.
const PROMPT_MS: u64 = 180;
const LONGEST_REACTION_MS: u64 = 3000;

pub struct Context<'a> {
    pub variables: &'a Variables,
    /// Texts of the rows that were acted on so far. They will differ when another row is meant.
    pub data: &'a [&'a str],
    /// The next step's element, if this deed brought it out and it does not depend on a value.
    pub revealed: Option<&'a Aim>,
    pub is_last: bool,
    /// The deed's own element depends on a value, and so may where it leads.
    pub varies: bool,
}

/// The checks for what a deed set off, strongest first. Empty if the page did nothing worth checking.
pub fn of_effects(deed: &Deed, context: &Context) -> Vec<Check> {
    let effects = &deed.effects;
    let mut checks = Vec::new();
    let mut add = |kind, expect: String| checks.push(Check::new(kind, expect));
    if effects.downloaded {
        return vec![Check::new(CheckKind::Download, "")];
    }
    if effects.closed_tab {
        return vec![Check::new(CheckKind::TabClosed, "")];
    }
    if effects.opened_tab {
        add(CheckKind::TabOpened, String::new());
    }
    let accepted = effects.requests.iter().find(|(_, status)| (200..400).contains(status));
    let message = message(deed, context).filter(|_| accepted.is_some() || context.is_last);
    if let Some(pattern) = &message {
        add(CheckKind::VisibleText, pattern.clone());
    }
    let pattern_of = |url: &str| patterns::address(url, context.variables, context.data);
    let arrival = effects.urls.last().map(|url| pattern_of(url)).filter(|pattern| *pattern != pattern_of(&deed.url));
    if let Some(pattern) = arrival.filter(|pattern| patterns::is_telling(pattern) && !context.varies) {
        add(CheckKind::Url, pattern);
    }
    if let Some((url, _)) = accepted.filter(|_| message.is_none()) {
        add(CheckKind::Request, pattern_of(url));
    }
    checks
}

/// The check for a click or a key that set off nothing beyond the page.
pub fn of_page(deed: &Deed, context: &Context) -> Check {
    let seen = deed.target.as_ref().and_then(|target| deed.effects.last_seen(target));
    if let Some((name, value)) =
        seen.filter(|seen| seen.visible && deed.clicked().is_some()).and_then(|seen| seen.attrs.iter().next())
    {
        return Check { name: name.clone(), ..Check::new(CheckKind::Attribute, value) };
    }
    if let Some(aim) = context.revealed {
        return Check::new(CheckKind::Visible, "").on(aim.clone());
    }
    let kind = match seen {
        _ if !deed.effects.urls.is_empty() => CheckKind::Changed,
        Some(seen) if !seen.visible && deed.clicked().is_some() => CheckKind::Hidden,
        _ if deed
            .effects
            .states()
            .any(|state| state.mutated && state.changed && state.appeared.iter().all(|shown| !shown.hovered)) =>
        {
            CheckKind::Changed
        }
        _ => CheckKind::NoError,
    };
    Check::new(kind, "")
}

fn message(deed: &Deed, context: &Context) -> Option<String> {
    let effects = &deed.effects;
    let is_new_page = !effects.urls.is_empty();
    let is_brief = effects.appeared().count() <= 3;
    let says_done = |shown: &Shown| SUCCESS.is_match(&shown.text) && shown.text.len() < 160;
    let is_result = |shown: &&Shown| match shown.kind {
        // A new page has its standing notices too, and a live region may only count a list's results.
        ShownKind::Message => {
            says_done(shown) || !is_new_page && (is_brief || !effects.requests.is_empty() && shown.text.contains(' '))
        }
        ShownKind::Heading => says_done(shown) && shown.text.contains(' '),
        ShownKind::Text => says_done(shown) && is_brief,
        ShownKind::Error | ShownKind::Control => false,
    };
    let mut results: Vec<_> =
        effects.appeared().filter(is_result).filter(|shown| !PROGRESS.is_match(&shown.text)).collect();
    results.sort_by_key(|shown| (shown.kind != ShownKind::Message, !says_done(shown)));
    results
        .iter()
        .map(|shown| patterns::message(&shown.text, context.variables, context.data))
        .find(|pattern| patterns::is_telling(pattern))
}

/// Errors that the demonstration met and went on from.
pub fn tolerated(deed: &Deed, context: &Context) -> Vec<String> {
    let errors = deed.effects.appeared().filter(|shown| shown.kind == ShownKind::Error).take(20);
    let refused = deed.effects.requests.iter().filter(|(_, status)| !(200..400).contains(status));
    let errors = errors
        .map(|shown| patterns::message(&shown.text, context.variables, context.data))
        .filter(|pattern| patterns::is_telling(pattern));
    let mut all: Vec<_> =
        errors.chain(refused.map(|(url, _)| patterns::address(url, context.variables, context.data))).collect();
    all.dedup();
    all
}

/// How long to allow a page that went on changing by itself after the deed.
pub fn reaction(deed: &Deed) -> Option<u64> {
    let is_own_doing = |state: &mynah_model::State| !state.fresh && state.appeared.iter().all(|shown| !shown.hovered);
    let has_news = |state: &mynah_model::State| {
        !(state.appeared.is_empty() && state.vanished.is_empty() && state.fields.is_empty())
    };
    let delays = deed
        .effects
        .states
        .iter()
        .filter(|(_, state)| has_news(state) && is_own_doing(state))
        .map(|(at, _)| at.saturating_sub(deed.at));
    delays.filter(|delay| (PROMPT_MS..LONGEST_REACTION_MS).contains(delay)).min().map(|delay| 2 * delay)
}
