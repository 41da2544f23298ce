//! Where in a sound someone may be speaking: it is well above the background there, for longer than a click.

use std::ops::Range;

/// 20 ms, which is also the step of Whisper's own clock.
pub const FRAME: usize = 320;
/// Frames of quiet that are kept around speech.
pub const MARGIN: usize = 12;
/// A gap of fewer frames is inside a phrase.
const PAUSE: usize = 20;
const SHORTEST_SOUND: usize = 5;
const FAINTEST: f32 = 0.003;

fn loudness(samples: &[f32]) -> Vec<f32> {
    samples
        .chunks_exact(FRAME)
        .map(|frame| (frame.iter().map(|sample| sample * sample).sum::<f32>() / FRAME as f32).sqrt())
        .collect()
}

/// The voiced stretches, in frames.
pub fn spans(samples: &[f32]) -> Vec<Range<usize>> {
    let levels = loudness(samples);
    let mut sorted = levels.clone();
    sorted.sort_by(f32::total_cmp);
    let floor = FAINTEST.max(2.5 * sorted.get(sorted.len() / 10).unwrap_or(&0.0));
    let mut spans: Vec<(Range<usize>, usize)> = Vec::new();
    let mut start = 0;
    for run in levels.chunk_by(|a, b| (*a > floor) == (*b > floor)) {
        let end = start + run.len();
        match spans.last_mut() {
            _ if run[0] <= floor => {}
            Some((span, longest)) if start - span.end < PAUSE => (span.end, *longest) = (end, run.len().max(*longest)),
            _ => spans.push((start..end, run.len())),
        }
        start = end;
    }
    spans.into_iter().filter(|(_, longest)| *longest >= SHORTEST_SOUND).map(|(span, _)| span).collect()
}

pub fn has_voice(samples: &[i16]) -> bool {
    !spans(&samples.iter().map(|sample| f32::from(*sample) / 32768.0).collect::<Vec<_>>()).is_empty()
}

/// A sample in the last pause.
pub fn last_pause(samples: &[f32]) -> Option<usize> {
    let (spans, frames) = (spans(samples), samples.len() / FRAME);
    let cut = match spans.last() {
        Some(last) if frames - last.end < PAUSE + MARGIN => last.start.checked_sub(PAUSE / 2)?,
        _ => frames.checked_sub(MARGIN)?,
    };
    Some(cut * FRAME)
}

/// The quietest sample from `earliest` on.
pub fn quietest(samples: &[f32], earliest: usize) -> usize {
    let levels = loudness(&samples[earliest..]).into_iter().enumerate();
    earliest + levels.min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(frame, _)| frame * FRAME)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise(frames: usize, level: f32) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..frames * FRAME).map(|_| level * (random.f32() - 0.5)).collect()
    }

    #[test]
    fn silence_steady_noise_and_clicks_are_no_voice() {
        let clicks = [noise(6, 0.01), noise(2, 0.8)].concat().repeat(20);
        for sound in [Vec::new(), noise(200, 0.0), noise(200, 0.5), clicks] {
            assert!(spans(&sound).is_empty());
        }
    }

    #[test]
    fn a_phrase_is_one_span_and_a_cut_falls_before_an_unfinished_one() {
        let sound =
            [noise(50, 0.01), noise(10, 0.3), noise(5, 0.01), noise(10, 0.3), noise(50, 0.01), noise(20, 0.3)].concat();
        assert_eq!(spans(&sound), [50..75, 125..145]);
        assert_eq!(last_pause(&sound), Some(115 * FRAME));
    }
}
