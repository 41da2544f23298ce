//! The log-mel spectrogram that Whisper was trained on.

use std::f32::consts::TAU;

use realfft::RealFftPlanner;

const WINDOW: usize = 400;
const HOP: usize = 160;
/// Whisper always takes 30 seconds.
pub const COLUMNS: usize = 3000;

/// Slaney's scale: linear up to 1 kHz, and logarithmic above.
fn hertz(mel: f32) -> f32 {
    if mel < 15.0 { mel * 200.0 / 3.0 } else { 1000.0 * 6.4f32.powf((mel - 15.0) / 27.0) }
}

fn filters(bands: usize) -> Vec<Vec<f32>> {
    let top = 15.0 + 27.0 * 8f32.ln() / 6.4f32.ln();
    let edges: Vec<_> = (0..bands + 2).map(|edge| hertz(top * edge as f32 / (bands + 1) as f32)).collect();
    let triangle = |edges: &[f32]| {
        let (low, middle, high) = (edges[0], edges[1], edges[2]);
        let weight =
            |at: f32| ((at - low) / (middle - low)).min((high - at) / (high - middle)).max(0.0) * 2.0 / (high - low);
        (0..=WINDOW / 2).map(|bin| weight(bin as f32 * 16_000.0 / WINDOW as f32)).collect()
    };
    edges.windows(3).map(triangle).collect()
}

/// `bands` rows of `COLUMNS` values.
pub fn spectrogram(samples: &[f32], bands: usize) -> Vec<f32> {
    let (filters, transform) = (filters(bands), RealFftPlanner::<f32>::new().plan_fft_forward(WINDOW));
    let hann: Vec<_> = (0..WINDOW).map(|at| 0.5 - 0.5 * (TAU * at as f32 / WINDOW as f32).cos()).collect();
    let (mut slice, mut spectrum) = (transform.make_input_vec(), transform.make_output_vec());
    let mut levels = vec![-10.0f32; bands * COLUMNS];
    for column in 0..COLUMNS.min(samples.len() / HOP + 2) {
        for (at, value) in slice.iter_mut().enumerate() {
            *value = hann[at] * samples.get((column * HOP + at).abs_diff(WINDOW / 2)).unwrap_or(&0.0);
        }
        transform.process(&mut slice, &mut spectrum).expect("the transform made both buffers");
        for (band, filter) in filters.iter().enumerate() {
            let power: f32 = filter.iter().zip(&spectrum).map(|(weight, bin)| weight * bin.norm_sqr()).sum();
            levels[band * COLUMNS + column] = power.max(1e-10).log10();
        }
    }
    let floor = levels.iter().copied().fold(f32::MIN, f32::max) - 8.0;
    levels.into_iter().map(|level| (level.max(floor) + 4.0) / 4.0).collect()
}
