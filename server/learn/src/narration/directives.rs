//! What the narration asks of the plan, beyond saying what is done: a variable, a check, an optional step, an undo.
//!
//! They are read against a draft of the plan. Those in public fields go into building the steps again, and `apply` does
//! the rest to the result. A clause that cannot be followed becomes a note.

use std::sync::LazyLock;

use mynah_model::{Check, CheckKind, Locator, Plan, Shown, Step, Target, Vars, shorten, template};
use regex_lite::Regex;

use super::{
    alignment::{StepSummary, align},
    clauses::{Clause, Cue},
    phonetics::spelling_in,
};
use crate::{
    events::RecordedAction,
    text::{MAX_SENTENCE_CHARS, MIN_VALUE_LETTERS, is_stop_word, letters, with_values, words},
    vocabulary::english,
};

/// A clause may begin this long before the action that it reacts to, since the times of words are rough.
const SPEECH_TIMING_SLACK_MS: u64 = 200;
/// The longest run of a clause's words that is sought on the page. The search is quadratic in it.
const MAX_EXPECTED_WORDS: usize = 12;

static FILLERS: LazyLock<Regex> = LazyLock::new(|| Regex::new(english::FILLER_PATTERN).expect("the pattern is fixed"));

/// Steps are given by their index.
#[derive(Default)]
pub struct Directives {
    /// Texts on the page that are to be variables.
    pub named: Vec<String>,
    /// Demonstrated values, each with the name for its variable.
    pub variable_names: Vec<(String, String)>,
    pub optional: Vec<usize>,
    pub mistakes: Vec<usize>,
    skip_items: Vec<usize>,
    expectations: Vec<Expectation>,
    /// The clauses about each step.
    snippets: Vec<Vec<String>>,
    goal: Option<String>,
    notes: Vec<String>,
}

/// Words that a step made the page show, and that a run is to check.
struct Expectation {
    step: usize,
    /// As the page spells them.
    text: String,
    /// The whole text that they are in.
    shown: Shown,
}

impl Directives {
    /// `draft` is the plan of `actions` without any directives. Each list of clauses is in an order of its own.
    pub fn read(narrations: &[Vec<Clause>; 2], draft: &Plan, actions: &[RecordedAction]) -> Self {
        let mut directives = Self { snippets: vec![Vec::new(); actions.len()], ..Self::default() };
        let summary = |(index, (step, action)): (usize, (&Step, &RecordedAction))| {
            let is_start_page = index == 0 && action.target.is_none();
            StepSummary::new(step, &draft.vars, (!is_start_page).then_some(action.began..action.at.max(action.began)))
        };
        let steps: Vec<_> = draft.steps.iter().zip(actions).enumerate().map(summary).collect();
        for clauses in narrations.iter().filter(|clauses| !clauses.is_empty() && !actions.is_empty()) {
            let alignment = align(clauses, &steps);
            for (step, snippets) in directives.snippets.iter_mut().enumerate() {
                snippets.extend(alignment.clauses_of(step).into_iter().map(|clause| clauses[clause].text.clone()));
            }
            for (index, clause) in clauses.iter().enumerate() {
                // What has just been done, as far as can be told.
                let latest = match &clause.time {
                    Some(time) => {
                        actions.iter().rposition(|action| action.began <= time.start + SPEECH_TIMING_SLACK_MS)
                    }
                    None => alignment.places[..index].iter().rev().find_map(|place| *place),
                };
                if index == 0 && clause.cue == Cue::Goal {
                    directives.goal = Some(as_imperative(&clause.text));
                }
                // An afterthought may come too late to be placed by its time, and is still about that step.
                let is_afterthought =
                    alignment.places[index].is_none() && matches!(clause.cue, Cue::Name(_) | Cue::Varies);
                let snippets = latest.filter(|_| is_afterthought).map(|step| &mut directives.snippets[step]);
                if let Some(snippets) = snippets.filter(|snippets| !snippets.contains(&clause.text)) {
                    snippets.push(clause.text.clone());
                }
                directives.add(clause, alignment.places[index].or(latest), draft, actions);
            }
        }
        directives
    }

    /// `place` is the step that the clause is about.
    fn add(&mut self, clause: &Clause, place: Option<usize>, draft: &Plan, actions: &[RecordedAction]) {
        let gesture = place.filter(|step| actions[*step].target.is_some());
        let near = place.into_iter().flat_map(|step| [step, step.saturating_sub(1), step + 1]);
        let value = near
            .filter(|step| *step < actions.len())
            .find_map(|step| value_of(&draft.steps[step], draft, &actions[step]));
        let followed = match &clause.cue {
            Cue::None | Cue::Goal | Cue::Each | Cue::Lines => return,
            Cue::SkipItem => gesture.filter(|step| actions[*step].depth > 0).map(|step| self.skip_items.push(step)),
            Cue::Varies => value.map(|value| self.named.push(value)),
            Cue::Name(name) => value.map(|value| {
                let name: Vec<_> = words(name).into_iter().skip_while(|word| is_stop_word(word)).collect();
                self.named.push(value.clone());
                self.variable_names.push((value, name.join(" ")));
            }),
            Cue::Optional => gesture.map(|step| self.optional.push(step)),
            // A step that left the page is kept: the steps after it may depend on it.
            Cue::Mistake => {
                gesture.filter(|step| actions[*step].effects.urls.is_empty()).map(|step| self.mistakes.push(step))
            }
            Cue::Expect(words) => Expectation::find(words, place.unwrap_or(actions.len() - 1), actions).map(|found| {
                self.snippets[found.step].push(clause.text.clone());
                self.expectations.push(found);
            }),
        };
        if followed.is_none() {
            let reason =
                if let Cue::Expect(_) = clause.cue { "no step made the page say that" } else { "it fits no step" };
            self.notes.push(clause.ignored_because(reason));
        }
    }

    /// Does what is left once the steps have been built with the variables that were asked for.
    pub fn apply(self, plan: &mut Plan) {
        let values = plan.vars.iter().filter(|(_, value)| letters(value).len() >= MIN_VALUE_LETTERS);
        let values: Vec<_> = values.map(|(name, value)| (value.clone(), template::placeholder(name))).collect();
        for expectation in self.expectations {
            let step = &mut plan.steps[expectation.step];
            let check = expectation.check(&step.target, with_values(&expectation.text, &values), &plan.vars);
            if step.checks().all(|known| *known != check) {
                step.also.push(check);
            }
        }
        // What a later step uses must still be read or made.
        let is_needed = |index: &usize| {
            let step = &plan.steps[*index];
            let mut captured = step.captures().filter(|_| step.action.list().is_none());
            captured.any(|name| plan.steps.iter().any(|later| later.uses(name)))
        };
        let undone: Vec<_> = self.mistakes.iter().copied().filter(|index| !is_needed(index)).collect();
        for (index, (step, snippets)) in plan.steps.iter_mut().zip(self.snippets).enumerate() {
            step.disabled = undone.contains(&index);
            step.optional &= !step.disabled;
            step.or_skip_item = self.skip_items.contains(&index);
            let intent = snippets.first().map(|said| with_values(&as_imperative(said), &values));
            step.intent = intent.or_else(|| Some(step.title.clone()));
            let said = shorten(snippets.join(" ").trim_end_matches([',', '.', ';']), MAX_SENTENCE_CHARS);
            step.voice_snippet = Some(said).filter(|said| !said.is_empty());
        }
        if let Some(goal) = self.goal {
            plan.goal = goal;
        }
        plan.notes.extend(self.notes);
    }
}

impl Expectation {
    /// Finds the step nearest to `place` that made the page say the most of `words`.
    fn find(words: &str, place: usize, actions: &[RecordedAction]) -> Option<Self> {
        let words: Vec<_> = words.split(' ').collect();
        let mut steps: Vec<_> = (0..actions.len()).filter(|step| actions[*step].target.is_some()).collect();
        steps.sort_by_key(|step| step.abs_diff(place));
        let shown_by = |step: usize, wanted: &str| {
            let appeared = actions[step].effects.appeared();
            let found = appeared.filter_map(|shown| Some((spelling_in(&shown.text, wanted)?, shown)));
            let (text, shown) = found.min_by_key(|(_, shown)| shown.text.len())?;
            Some(Self { step, text, shown: shown.clone() })
        };
        // The clause may have more, as in "it is Paid at the top".
        let runs = (1..=words.len().min(MAX_EXPECTED_WORDS)).rev().flat_map(|count| words.windows(count));
        runs.map(|run| run.join(" ")).find_map(|wanted| steps.iter().find_map(|step| shown_by(*step, &wanted)))
    }

    /// `target` is the step's, and `expect` is the text as a template.
    fn check(&self, target: &Target, expect: String, values: &Vars) -> Check {
        let is_in_row = !target.scope.is_empty()
            && target.scope.iter().all(|key| self.shown.row.contains(&template::render(&key.text, values)));
        if !is_in_row || self.text != self.shown.text {
            return Check::new(CheckKind::VisibleText, expect);
        }
        // Other rows may say the same already.
        Check::new(CheckKind::Visible, "").on(Target {
            scope: target.scope.clone(),
            frame: target.frame.clone(),
            ..Target::of(Locator::Text { value: expect })
        })
    }
}

/// "Now I will save it." gives "Save it".
fn as_imperative(text: &str) -> String {
    let text = FILLERS.replace(text.trim_end_matches(['.', ',', ';', '!']), "");
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The demonstrated text that a step's variable stands for, or would.
fn value_of(step: &Step, plan: &Plan, action: &RecordedAction) -> Option<String> {
    let templates = step.action.value().into_iter().chain(step.target.templates());
    let variable = templates.flat_map(|text| template::names(text)).find_map(|name| plan.vars.get(name)).cloned();
    let row = || step.target.scope.first().map(|key| template::render(&key.text, &plan.vars));
    let own = || action.clicked().filter(|element| !element.command).map(|element| element.fingerprint.name.clone());
    variable.or_else(row).or_else(own).filter(|value| !value.is_empty())
}
