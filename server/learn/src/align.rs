//! Which step each clause is about. People speak before, during and after they act, but in the same order.

use std::ops::Range;

use mynah_model::{Action, Step, Vars, template};

use crate::{
    clauses::{Clause, Cue},
    narration::{is_small, words},
    sounds::sounds_like,
};

/// How far ahead of or behind their actions a speaker may be, as a habit.
const LEADS_MS: [i64; 13] = [0, -500, 500, -1000, 1000, -1500, 1500, -2200, 2200, -3000, 3000, -4000, 4000];
/// At this distance, nearness in time no longer speaks for a step.
const NEAR_MS: f64 = 2500.0;
/// Speaks for one clause a step, where nothing else decides.
const SECOND_CLAUSE: f64 = 0.35;

/// A step, as the narration may speak of it.
pub struct Subject {
    words: Vec<String>,
    verbs: &'static [&'static str],
    /// `None` for the page that was open at the start.
    pub time: Option<Range<u64>>,
}

impl Subject {
    pub fn new(step: &Step, values: &Vars, time: Option<Range<u64>>) -> Self {
        let title = template::render(&step.title, values);
        let words = words(&title).into_iter().skip(1).filter(|word| !is_small(word) && word != "row").collect();
        let verbs: &[&str] = match step.action {
            Action::Fill => &["type", "enter", "write", "fill", "put"],
            Action::Select | Action::Date => &["choose", "pick", "select"],
            Action::Check => &["tick", "check", "untick", "box", "mark"],
            Action::Click => &["click", "press", "hit", "button", "open", "close"],
            Action::Upload => &["attach", "upload"],
            Action::Extract => &["copy"],
            Action::Drag => &["drag", "move"],
            _ => &[],
        };
        Self { words, verbs, time }
    }
}

/// How much of each step's wording each clause has. A word that many steps have says little.
fn wording(clauses: &[Clause], subjects: &[Subject]) -> Vec<Vec<f64>> {
    let of_clause = |clause: &Clause| {
        let said = words(&clause.text);
        let joined: Vec<_> = said
            .iter()
            .filter(|word| !is_small(word))
            .cloned()
            .chain(said.windows(2).map(<[String]>::concat))
            .collect();
        let is_said = |word: &&String| {
            joined
                .iter()
                .any(|heard| heard == *word || heard.len().abs_diff(word.len()) < 4 && sounds_like(heard, word))
        };
        let shared: Vec<Vec<_>> =
            subjects.iter().map(|subject| subject.words.iter().filter(is_said).collect()).collect();
        let weight = |word: &&String| 1.0 / (shared.iter().filter(|other| other.contains(word)).count() as f64).sqrt();
        let score = |(subject, own): (&Subject, &Vec<&String>)| {
            let has_verb = subject.verbs.iter().any(|verb| said.iter().any(|word| word == verb));
            own.iter().map(weight).sum::<f64>().min(2.0) + if has_verb { 0.25 } else { 0.0 }
        };
        subjects.iter().zip(&shared).map(score).collect()
    };
    clauses.iter().map(of_clause).collect()
}

fn nearness(clause: &Clause, subject: &Subject, lead: i64) -> f64 {
    let Some(said) = &clause.time else { return -0.3 };
    let Some(done) = &subject.time else { return -0.5 };
    let (start, end) = (said.start as i64 + lead, said.end as i64 + lead);
    let gap = (done.start as i64 - end).max(start - done.end as i64).max(0) as f64;
    let off_centre = ((start + end) - (done.start + done.end) as i64).abs() as f64 / 2.0;
    (1.0 - (0.75 * gap + 0.25 * off_centre) / NEAR_MS).max(-1.2)
}

/// The best total, and each clause's step, with no clause about an earlier step than the one before it.
fn in_order(clauses: &[Clause], steps: usize, score: impl Fn(usize, usize) -> f64) -> (f64, Vec<Option<usize>>) {
    // A state is the last step that was spoken of, plus one; 0 is none yet.
    let mut totals = vec![f64::MIN; steps + 1];
    totals[0] = 0.0;
    let mut came_from = vec![vec![None; steps + 1]; clauses.len()];
    for (clause, came_from) in came_from.iter_mut().enumerate() {
        let (before, mut best) = (totals.clone(), 0);
        // "Call this the total" is an afterthought.
        let staying =
            if matches!(clauses[clause].cue, Cue::Call(_) | Cue::Varies) { SECOND_CLAUSE } else { -SECOND_CLAUSE };
        for state in 1..=steps {
            best = if before[state - 1] > before[best] { state - 1 } else { best };
            let (from, base) = if before[state] + staying > before[best] {
                (state, before[state] + staying)
            } else {
                (best, before[best])
            };
            if base + score(clause, state - 1) > totals[state] {
                (totals[state], came_from[state]) = (base + score(clause, state - 1), Some(from));
            }
        }
    }
    let mut state = (0..=steps).rev().max_by(|a, b| totals[*a].total_cmp(&totals[*b])).unwrap_or(0);
    let (total, mut places) = (totals[state], vec![None; clauses.len()]);
    for clause in (0..clauses.len()).rev() {
        if let Some(from) = came_from[clause][state] {
            (places[clause], state) = (Some(state - 1), from);
        }
    }
    (total, places)
}

pub struct Alignment {
    /// Each clause's step.
    pub places: Vec<Option<usize>>,
    wording: Vec<Vec<f64>>,
}

pub fn align(clauses: &[Clause], subjects: &[Subject]) -> Alignment {
    let wording = wording(clauses, subjects);
    let attempt = |lead: &i64| {
        let score = |clause: usize, step: usize| match clauses[clause].cue {
            Cue::Mistake | Cue::Expect(_) => -1.0,
            Cue::Goal if clause == 0 && wording[clause][step] < 1.0 => -1.0,
            _ => 1.2 * wording[clause][step] + nearness(&clauses[clause], &subjects[step], *lead),
        };
        let (total, places) = in_order(clauses, subjects.len(), score);
        (total - lead.abs() as f64 / 10_000.0, places)
    };
    let leads = if clauses.iter().any(|clause| clause.time.is_some()) { &LEADS_MS[..] } else { &LEADS_MS[..1] };
    let places = leads.iter().map(attempt).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
    Alignment { places, wording }
}

impl Alignment {
    /// The clauses about a step. One that was spoken of only along with another shares that one's clause.
    pub fn clauses_of(&self, step: usize) -> Vec<usize> {
        let own: Vec<_> = (0..self.places.len()).filter(|clause| self.places[*clause] == Some(step)).collect();
        let is_near = |clause: &usize| {
            self.places[*clause].is_none_or(|place| place.abs_diff(step) <= 2) && self.wording[*clause][step] >= 0.6
        };
        let shared = (0..self.places.len())
            .filter(is_near)
            .max_by(|a, b| self.wording[*a][step].total_cmp(&self.wording[*b][step]));
        if own.is_empty() { shared.into_iter().collect() } else { own }
    }
}
