//! Which step each clause is about. People speak before, during and after they act, but in the same order.
//!
//! Each pair of a clause and a step gets a score for shared words and for nearness in time. Dynamic programming finds
//! the best placing that keeps the order. That is tried for each lead that a speaker may have, and the best total wins.

use std::ops::Range;

use mynah_model::{ActionKind, Step, Vars, template};

use super::{
    clauses::{Clause, Cue},
    phonetics::sounds_like,
};
use crate::{
    text::{is_stop_word, spoken_words as words},
    vocabulary::english::{self, verbs},
};

// Wording. A word that only one step has scores 1.
/// More shared words than this make a match no surer.
const MAX_WORDS_SCORE: f64 = 2.0;
/// A verb fits every step of its kind, so it says little.
const VERB_SCORE: f64 = 0.25;
/// Words count for a little more than time.
const WORDING_WEIGHT: f64 = 1.2;
/// An opening "I am going to…" is about the whole task, unless it has this much of one step's wording.
const MIN_GOAL_WORDING: f64 = 1.0;
/// Words whose lengths differ by more are not compared by sound.
const MAX_LENGTH_DIFFERENCE: usize = 3;

// Time. A clause that is spoken just as its step is done scores 1.
/// How far ahead of or behind their actions a speaker may be, as a habit.
const LEADS_MS: [i64; 13] = [0, -500, 500, -1000, 1000, -1500, 1500, -2200, 2200, -3000, 3000, -4000, 4000];
/// A lead this long would cost 1, so that the shorter of two equally good ones wins.
const LEAD_COST_MS: f64 = 10_000.0;
/// At this distance, nearness in time no longer speaks for a step.
const NEAR_MS: f64 = 2500.0;
/// The share of the gap in that distance. The rest is from middle to middle, which tells overlapping steps apart.
const GAP_WEIGHT: f64 = 0.75;
/// However far off a step is, clear words can still outweigh that.
const MIN_NEARNESS: f64 = -1.2;
/// A written clause has no time, and needs more than a verb to be placed.
const WRITTEN_NEARNESS: f64 = -0.3;
/// The page that was open at the start has no time either, and is seldom spoken of.
const START_PAGE_NEARNESS: f64 = -0.5;

// Placing.
/// Speaks for one clause a step, where nothing else decides.
const SECOND_CLAUSE: f64 = 0.35;
/// Worse than leaving the clause out.
const UNPLACEABLE: f64 = -1.0;
/// A step with no clause may share one that is placed this many steps away…
const MAX_SHARING_DISTANCE: usize = 2;
/// …and has this much of its wording.
const MIN_SHARED_WORDING: f64 = 0.6;

/// A step, as the narration may speak of it.
pub struct StepSummary {
    words: Vec<String>,
    verbs: &'static [&'static str],
    /// `None` for the page that was open at the start.
    pub time: Option<Range<u64>>,
}

impl StepSummary {
    pub fn new(step: &Step, values: &Vars, time: Option<Range<u64>>) -> Self {
        let title = template::render(&step.title, values);
        // The first word is the verb.
        let words =
            words(&title).into_iter().skip(1).filter(|word| !is_stop_word(word) && word != english::ROW).collect();
        let verbs: &[&str] = match step.kind() {
            ActionKind::Fill => verbs::FILL,
            ActionKind::Select | ActionKind::Date => verbs::SELECT,
            ActionKind::Check => verbs::CHECK,
            ActionKind::Click => verbs::CLICK,
            ActionKind::Upload => verbs::UPLOAD,
            ActionKind::Extract => verbs::EXTRACT,
            ActionKind::Drag => verbs::DRAG,
            _ => &[],
        };
        Self { words, verbs, time }
    }
}

/// How much of each step's wording a clause has. A word that many steps have says little.
fn wording(clause: &Clause, steps: &[StepSummary]) -> Vec<f64> {
    let said = words(&clause.text);
    // A name may have been heard as two words.
    let pairs = said.windows(2).map(<[String]>::concat);
    let candidates: Vec<_> = said.iter().filter(|word| !is_stop_word(word)).cloned().chain(pairs).collect();
    let is_said = |word: &&String| {
        let is_as_long = |heard: &String| heard.len().abs_diff(word.len()) <= MAX_LENGTH_DIFFERENCE;
        candidates.iter().any(|heard| is_as_long(heard) && sounds_like(heard, word))
    };
    let shared: Vec<Vec<_>> = steps.iter().map(|step| step.words.iter().filter(is_said).collect()).collect();
    let weight = |word: &&String| 1.0 / (shared.iter().filter(|other| other.contains(word)).count() as f64).sqrt();
    let score = |(step, own): (&StepSummary, &Vec<&String>)| {
        let has_verb = step.verbs.iter().any(|verb| said.iter().any(|word| word == verb));
        own.iter().map(weight).sum::<f64>().min(MAX_WORDS_SCORE) + if has_verb { VERB_SCORE } else { 0.0 }
    };
    steps.iter().zip(&shared).map(score).collect()
}

fn nearness(clause: &Clause, step: &StepSummary, lead: i64) -> f64 {
    let Some(said) = &clause.time else { return WRITTEN_NEARNESS };
    let Some(done) = &step.time else { return START_PAGE_NEARNESS };
    let (start, end) = (said.start as i64 + lead, said.end as i64 + lead);
    let gap = (done.start as i64 - end).max(start - done.end as i64).max(0) as f64;
    let off_centre = ((start + end) - (done.start + done.end) as i64).abs() as f64 / 2.0;
    let distance = GAP_WEIGHT * gap + (1.0 - GAP_WEIGHT) * off_centre;
    (1.0 - distance / NEAR_MS).max(MIN_NEARNESS)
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
            if matches!(clauses[clause].cue, Cue::Name(_) | Cue::Varies) { SECOND_CLAUSE } else { -SECOND_CLAUSE };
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
    /// By clause, then by step.
    wording: Vec<Vec<f64>>,
}

pub fn align(clauses: &[Clause], steps: &[StepSummary]) -> Alignment {
    let wording: Vec<_> = clauses.iter().map(|clause| wording(clause, steps)).collect();
    let attempt = |lead: &i64| {
        let score = |clause: usize, step: usize| match clauses[clause].cue {
            Cue::Mistake | Cue::Expect(_) => UNPLACEABLE,
            Cue::Goal if clause == 0 && wording[clause][step] < MIN_GOAL_WORDING => UNPLACEABLE,
            _ => WORDING_WEIGHT * wording[clause][step] + nearness(&clauses[clause], &steps[step], *lead),
        };
        let (total, places) = in_order(clauses, steps.len(), score);
        (total - lead.abs() as f64 / LEAD_COST_MS, places)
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
            self.places[*clause].is_none_or(|place| place.abs_diff(step) <= MAX_SHARING_DISTANCE)
                && self.wording[*clause][step] >= MIN_SHARED_WORDING
        };
        let shared = (0..self.places.len())
            .filter(is_near)
            .max_by(|a, b| self.wording[*a][step].total_cmp(&self.wording[*b][step]));
        if own.is_empty() { shared.into_iter().collect() } else { own }
    }
}
