//! When each token was said: the path through the decoder's attention that never goes back in time.

use std::ops::Range;

/// The frame at which each token starts. `attention` is by token, head and frame.
pub fn starts(attention: &[Vec<Vec<f32>>], frames: usize) -> Vec<usize> {
    let pull = standardised(attention, frames);
    // The best total with which a path can be at each token in each frame.
    let mut totals = vec![vec![f32::MIN; frames + 1]; pull.len() + 1];
    totals[0][0] = 0.0;
    let ways = |token: usize, frame: usize| [(token - 1, frame - 1), (token - 1, frame), (token, frame - 1)];
    for token in 1..=pull.len() {
        for frame in 1..=frames {
            let best =
                ways(token, frame).map(|(token, frame)| totals[token][frame]).into_iter().fold(f32::MIN, f32::max);
            totals[token][frame] = best + pull[token - 1][frame - 1];
        }
    }
    let (mut starts, mut at) = (vec![0; pull.len()], (pull.len(), frames));
    while at.0 > 0 && at.1 > 0 {
        starts[at.0 - 1] = at.1 - 1;
        at = ways(at.0, at.1)
            .into_iter()
            .max_by(|a, b| totals[a.0][a.1].total_cmp(&totals[b.0][b.1]))
            .unwrap_or_default();
    }
    starts
}

/// How much more each token looked at each frame than the other tokens did, summed over the heads.
fn standardised(attention: &[Vec<Vec<f32>>], frames: usize) -> Vec<Vec<f32>> {
    let (mut pull, count) = (vec![vec![0.0; frames]; attention.len()], attention.len() as f32);
    for head in 0..attention.first().map_or(0, Vec::len) {
        for frame in 0..frames {
            let looks = || attention.iter().map(|token| token[head][frame]);
            let mean = looks().sum::<f32>() / count;
            let spread = (looks().map(|look| (look - mean).powi(2)).sum::<f32>() / count).sqrt() + 1e-9;
            looks().zip(&mut pull).for_each(|(look, token)| token[frame] += (look - mean) / spread);
        }
    }
    pull
}

/// The path gives pauses to the words beside them. This cuts a word down to the voiced span that has most of it.
pub fn within_voice(word: Range<usize>, spans: &[Range<usize>]) -> Range<usize> {
    let overlap = |span: &&Range<usize>| span.end.min(word.end) as isize - span.start.max(word.start) as isize;
    spans
        .iter()
        .max_by_key(overlap)
        .map_or(word.clone(), |span| word.start.clamp(span.start, span.end)..word.end.clamp(span.start, span.end))
}
