//! What the narration asks of the plan, beyond saying what is done.

use std::sync::LazyLock;

use mynah_model::{Aim, Check, CheckKind, Locator, Plan, Shown, Step, shorten, template};
use regex_lite::Regex;

use crate::{
    align::{Subject, align},
    clauses::{Clause, Cue},
    deeds::Deed,
    narration::{Narration, is_small, letters, words},
    patterns,
};

static FILLERS: LazyLock<Regex> = LazyLock::new(|| {
    let fillers = r"(?i)^(?:(?:and|then|now|so|okay|ok|next|first|finally|um+|uh+|let's|let me|(?:I|we)(?:'m| am|'re| are|'ll| will)?(?: going to| want to| need to)?),? )+";
    Regex::new(fillers).expect("the pattern is fixed")
});

/// All by the index of the step.
#[derive(Default)]
pub struct Wishes {
    /// Texts on the page that are to be variables.
    pub named: Vec<String>,
    /// Demonstrated values, each with the name for its variable.
    pub called: Vec<(String, String)>,
    pub optional: Vec<usize>,
    pub mistakes: Vec<usize>,
    expected: Vec<(usize, String, Shown)>,
    snippets: Vec<Vec<String>>,
    goal: Option<String>,
    notes: Vec<String>,
}

/// A clause as an order.
fn as_order(text: &str) -> String {
    let text = FILLERS.replace(text.trim_end_matches(['.', ',', ';', '!']), "");
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The demonstrated text that a step's variable stands for, or would.
fn value_of(step: &Step, plan: &Plan, deed: &Deed) -> Option<String> {
    let templates = step.value.iter().chain(step.aim.templates());
    let variable = templates.flat_map(|text| template::names(text)).find_map(|name| plan.vars.get(name)).cloned();
    let row = || step.aim.scope.first().map(|key| template::render(&key.text, &plan.vars));
    let own = || deed.clicked().filter(|target| !target.command).map(|target| target.fingerprint.name.clone());
    variable.or_else(row).or_else(own).filter(|value| !value.is_empty())
}

impl Wishes {
    /// `draft` is the plan of `deeds` without any wishes. Each list of clauses is in an order of its own.
    pub fn read(narrations: [Vec<Clause>; 2], draft: &Plan, deeds: &[Deed]) -> Self {
        let mut wishes = Self { snippets: vec![Vec::new(); deeds.len()], ..Self::default() };
        let times = deeds
            .iter()
            .enumerate()
            .map(|(index, deed)| (index > 0 || deed.target.is_some()).then_some(deed.began..deed.at.max(deed.began)));
        let subjects: Vec<_> =
            draft.steps.iter().zip(times).map(|(step, time)| Subject::new(step, &draft.vars, time)).collect();
        for clauses in narrations.iter().filter(|clauses| !clauses.is_empty() && !deeds.is_empty()) {
            let alignment = align(clauses, &subjects);
            for (step, snippets) in wishes.snippets.iter_mut().enumerate() {
                snippets.extend(alignment.clauses_of(step).into_iter().map(|clause| clauses[clause].text.clone()));
            }
            for (index, clause) in clauses.iter().enumerate() {
                // What has just been done, as far as can be told.
                let latest = match &clause.time {
                    Some(time) => deeds.iter().rposition(|deed| deed.began <= time.start + 200),
                    None => alignment.places[..index].iter().rev().find_map(|place| *place),
                };
                wishes.hear(clause, index, alignment.places[index].or(latest), draft, deeds);
            }
        }
        wishes
    }

    fn hear(&mut self, clause: &Clause, index: usize, place: Option<usize>, draft: &Plan, deeds: &[Deed]) {
        let acted = place.filter(|step| deeds[*step].target.is_some());
        let near = place
            .into_iter()
            .flat_map(|step| [step, step.saturating_sub(1), step + 1])
            .filter(|step| *step < deeds.len());
        let mut values = near.filter_map(|step| value_of(&draft.steps[step], draft, &deeds[step]));
        let granted = match &clause.cue {
            Cue::Goal if index == 0 => return self.goal = Some(as_order(&clause.text)),
            Cue::None | Cue::Goal | Cue::Each => return,
            Cue::Varies => values.next().map(|value| self.named.push(value)),
            Cue::Call(name) => values.next().map(|value| {
                self.named.push(value.clone());
                self.called.push((
                    value,
                    words(name).into_iter().skip_while(|word| is_small(word)).collect::<Vec<_>>().join(" "),
                ));
            }),
            Cue::Optional => acted.map(|step| self.optional.push(step)),
            // A step that left the page is kept: the steps after it may depend on it.
            Cue::Mistake => {
                acted.filter(|step| deeds[*step].effects.urls.is_empty()).map(|step| self.mistakes.push(step))
            }
            Cue::Expect(words) => {
                shown_saying(words, place.unwrap_or(deeds.len() - 1), deeds).map(|(step, text, shown)| {
                    self.snippets[step].push(clause.text.clone());
                    self.expected.push((step, text, shown));
                })
            }
        };
        if granted.is_none() {
            let why =
                if let Cue::Expect(_) = clause.cue { "no step made the page say that" } else { "it fits no step" };
            self.notes.push(format!("“{}” changed nothing: {why}.", clause.text.trim_end_matches([',', '.'])));
        }
    }

    /// Does what is left once the steps have been built with the wished variables.
    pub fn grant(self, plan: &mut Plan) {
        let values = plan.vars.iter().filter(|(_, value)| letters(value).len() > 2);
        let values: Vec<_> = values.map(|(name, value)| (value.clone(), template::placeholder(name))).collect();
        for (step, text, shown) in self.expected {
            let step = &mut plan.steps[step];
            let (expect, keys) = (patterns::with_values(&text, &values), &step.aim.scope);
            let is_in_row =
                !keys.is_empty() && keys.iter().all(|key| shown.row.contains(&template::render(&key.text, &plan.vars)));
            // Other rows may say the same already.
            let check = if is_in_row && text == shown.text {
                let aim = Aim {
                    target: Some(Locator::Text { value: expect }),
                    scope: keys.clone(),
                    frame: step.aim.frame.clone(),
                    ..Aim::default()
                };
                Check::new(CheckKind::Visible, "").on(aim)
            } else {
                Check::new(CheckKind::VisibleText, expect)
            };
            if step.checks().all(|known| *known != check) {
                step.also.push(check);
            }
        }
        // What a later step uses must still be read, and reading changes nothing.
        let is_needed = |index: &usize| {
            plan.steps
                .get(*index)
                .and_then(|step| step.into.as_ref())
                .is_some_and(|name| plan.steps.iter().any(|later| later.uses(name)))
        };
        let dropped: Vec<_> = self.mistakes.iter().copied().filter(|index| !is_needed(index)).collect();
        for (index, (step, snippets)) in plan.steps.iter_mut().zip(self.snippets).enumerate() {
            step.disabled = dropped.contains(&index);
            step.optional &= !step.disabled;
            step.intent = Some(
                snippets
                    .first()
                    .map_or_else(|| step.title.clone(), |said| patterns::with_values(&as_order(said), &values)),
            );
            step.voice_snippet = Some(shorten(snippets.join(" ").trim_end_matches([',', '.', ';']), 300))
                .filter(|said| !said.is_empty());
        }
        plan.goal = self.goal.unwrap_or(std::mem::take(&mut plan.goal));
        plan.notes.extend(self.notes);
    }
}

/// The step nearest to `place` that made the page say the most of `words`, with the page's own spelling of them.
fn shown_saying(words: &str, place: usize, deeds: &[Deed]) -> Option<(usize, String, Shown)> {
    let words: Vec<_> = words.split(' ').collect();
    let mut steps: Vec<_> = (0..deeds.len()).filter(|step| deeds[*step].target.is_some()).collect();
    steps.sort_by_key(|step| step.abs_diff(place));
    // The clause may have more, as in "it is Paid at the top".
    (1..=words.len().min(12)).rev().flat_map(|count| words.windows(count)).find_map(|run| {
        let wanted = run.join(" ");
        steps.iter().find_map(|step| {
            let found = deeds[*step]
                .effects
                .appeared()
                .filter_map(|shown| Some((Narration::spelling_in(&shown.text, &wanted)?, shown)));
            found.min_by_key(|(_, shown)| shown.text.len()).map(|(text, shown)| (*step, text, shown.clone()))
        })
    })
}
