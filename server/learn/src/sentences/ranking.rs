//! Choosing among tasks. Each is judged by its best phrase, and only a clear winner is free of doubt.

use mynah_model::Fit;

use super::{
    description::Description,
    phrase_match::fit,
    tokens::{MAX_WORDS, tokens},
};

/// A task that fits worse is not even offered.
const MIN_CONFIDENCE: f64 = 0.3;
/// The best task must be this far ahead of the next.
const MIN_LEAD: f64 = 0.15;
/// Of two fits that are about as good, the one that accounts for every word goes first.
const NO_DOUBT_BONUS: f64 = 0.1;
/// As many as a person can choose from at a glance.
const MAX_FITS: usize = 3;

/// The tasks that `sentence` may mean, the likeliest first. Only one without a `doubt` may be run unasked.
pub fn fits_of(sentence: &str, tasks: &[Description]) -> Vec<Fit> {
    let sentence = tokens(sentence);
    if sentence.len() > MAX_WORDS {
        return Vec::new();
    }
    let rank = |fit: &Fit| fit.confidence + if fit.doubt.is_none() { NO_DOUBT_BONUS } else { 0.0 };
    let best = |task: &Description| {
        task.phrases.iter().map(|phrase| fit(task, phrase, &sentence)).max_by(|a, b| rank(a).total_cmp(&rank(b)))
    };
    let mut fits: Vec<_> = tasks.iter().filter_map(best).filter(|fit| fit.confidence >= MIN_CONFIDENCE).collect();
    fits.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    fits.truncate(MAX_FITS);
    if let [first, second, ..] = fits.as_mut_slice()
        && first.confidence - second.confidence < MIN_LEAD
    {
        first.doubt.get_or_insert(format!("“{}” fits about as well.", second.name));
    }
    for fit in fits.iter_mut().skip(1) {
        fit.doubt.get_or_insert("Another task fits better.".into());
    }
    fits
}
