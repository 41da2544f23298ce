//! What the narration asks for around the clicks: days, lines, a memory, filters, files and messages.
//!
//! Each is done to the finished plan. An instruction that no step carries out becomes a note, with what the person can do.

mod days;
mod lines;
mod rows;

use std::sync::LazyLock;

use mynah_model::{Action, ActionKind, CheckKind, Comparison, Message, Plan, Test, template};
use regex_lite::Regex;

pub use self::{days::Days, lines::mark_lines};
use crate::{
    events::RecordedAction,
    narration::clauses::{Clause, Cue},
    text::{with_values, words},
    vocabulary::english::instructions::*,
};

/// The reason in the note for a case that a further demonstration can show.
pub const OTHER_CASE: &str = "only one case was shown. Show the task again for the other case";

/// Why an instruction is not followed, and what to do about it.
type Outcome = Result<(), String>;

macro_rules! patterns {
    ($($name:ident = $source:ident;)*) => {$(
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!("(?i){}", $source)).expect("the pattern is fixed"));
    )*};
}

patterns! {
    REMEMBER = REMEMBER_PATTERN;
    KEY = KEY_PATTERN;
    SAVE = SAVE_PATTERN;
    MESSAGE = MESSAGE_PATTERN;
    ONLY = ONLY_PATTERN;
    EXCEPT = EXCEPT_PATTERN;
    NEGATION = NEGATION_PATTERN;
    IS_OTHER_CASE = OTHER_CASE_PATTERN;
    TIMES = TIMES_PATTERN;
    ASKS = ASKS_PATTERN;
}

pub fn follow<'c>(plan: &mut Plan, clauses: impl Iterator<Item = &'c Clause>, days: &Days, actions: &[RecordedAction]) {
    days.apply(plan);
    for clause in clauses.filter(|clause| matches!(clause.cue, Cue::None | Cue::Goal | Cue::Each | Cue::Lines)) {
        let (text, before) = (clause.text.replace('’', "'"), plan.clone());
        let followed = follow_clause(plan, &text, &clause.cue, days, actions);
        // A draft of a recording that has only begun is no valid plan either.
        let followed = followed.and_then(|()| match plan.validate() {
            Err(error) if before.validate().is_ok() => Err(error.to_string().trim_end_matches('.').into()),
            _ => Ok(()),
        });
        if let Err(reason) = followed {
            *plan = before;
            plan.notes.push(clause.ignored_because(&reason));
        }
    }
    if plan.steps.iter().filter_map(|step| step.action.list()).any(|list| list.wider.is_some()) {
        plan.notes.push(
            "The page has the same kind of rows under other headings. Say in the loop whether they are meant too."
                .into(),
        );
    }
}

fn follow_clause(plan: &mut Plan, text: &str, cue: &Cue, days: &Days, actions: &[RecordedAction]) -> Outcome {
    let has_loop = plan.steps.iter().any(|step| step.action.list().is_some());
    let downloads = plan.steps.iter().any(|step| step.checks().any(|check| check.kind == CheckKind::Download));
    if *cue == Cue::Lines {
        lines::repeat(plan)
    } else if let Some(found) = MESSAGE.captures(text) {
        add_message(plan, text, &found[1], &found[2], &found[3])
    } else if let Some(found) = SAVE.captures(text).filter(|_| downloads) {
        save_as(plan, &found[1], days)
    } else if REMEMBER.is_match(text) && !(has_loop && rows::names_state(text, actions)) {
        rows::remember(plan, KEY.captures(text).as_ref().map(|found| &found[1]), actions)
    } else if has_loop && (ONLY.is_match(text) || EXCEPT.is_match(text)) {
        rows::filter(plan, text, EXCEPT.is_match(text) != NEGATION.is_match(text), actions)
    } else if IS_OTHER_CASE.is_match(text) && !ASKS.is_match(text) {
        Err(OTHER_CASE.into())
    } else if ASKS.is_match(text) {
        Err("no step does that. Add one in the editor, or show the task again".into())
    } else if TIMES.is_match(text) && *cue != Cue::Each {
        Err("a plan does not start by itself. Give it a schedule".into())
    } else {
        days.check_followed(plan, text)
    }
}

fn add_message(plan: &mut Plan, text: &str, figure: &str, test: &str, limit: &str) -> Outcome {
    let said = words(figure);
    let is_said = |name: &&str| words(name).iter().any(|word| said.contains(word));
    let read =
        || plan.steps.iter().enumerate().flat_map(|(index, step)| step.captures().map(move |name| (index, name)));
    let pointed: Vec<_> = read().filter(|(index, _)| plan.steps[*index].kind() == ActionKind::Extract).collect();
    let named: Vec<_> = read().filter(|(_, name)| is_said(name)).collect();
    let (([(index, name)], _) | ([], [(index, name)])) = (&named[..], &pointed[..]) else {
        return Err("no step reads that figure. Point at it with Capture: Text while you record".into());
    };
    let test = TESTS.iter().find(|(words, _)| words.eq_ignore_ascii_case(test)).map_or(Test::Over, |(_, test)| *test);
    let (value, limit) = (template::placeholder(name), template::escape(limit));
    let is_address = |word: &&str| word.contains('@') || word.starts_with("http");
    let to = text.split(' ').find(is_address).unwrap_or_default().trim_end_matches([',', '.']);
    let subject = format!("{} is {value}, which", name.replace('_', " "));
    let message =
        Message { value: test.describe(&subject, &limit).replace(['“', '”'], ""), to: template::escape(to) };
    // It comes last among the steps that know the figure.
    let depth = plan.room_at(index + 1);
    let last = index + plan.steps[index + 1..].iter().take_while(|later| later.depth >= depth).count();
    let step = plan.add_after(last, Action::Message(message));
    (step.depth, step.branch, step.only_if) = (depth, None, Some(Comparison { value, test, with: limit }));
    plan.notes.extend(to.is_empty().then(|| Message::NO_ADDRESS.into()));
    Ok(())
}

fn save_as(plan: &mut Plan, path: &str, days: &Days) -> Outcome {
    let mut path = path.to_owned();
    for name in template::names(&path.clone())
        .filter(|name| !plan.vars.contains_key(*name) && plan.captured_names().all(|own| own != *name))
        .collect::<Vec<_>>()
    {
        let day = days.variable_for(plan, name).ok_or_else(|| format!("the plan has no variable {name}"))?;
        path = path.replace(&template::placeholder(name), &template::placeholder(&day));
    }
    if template::names(&path).next().is_none() {
        let values: Vec<_> =
            plan.dates.keys().map(|name| (plan.vars[name].clone(), template::placeholder(name))).collect();
        path = with_values(&path, &values);
    }
    let downloads = plan.steps.iter_mut().filter(|step| step.checks().any(|check| check.kind == CheckKind::Download));
    let step = { downloads }.find(|step| step.save_as.is_none()).ok_or("no further step downloads a file")?;
    step.save_as = Some(path);
    Ok(())
}
