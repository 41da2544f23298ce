//! The file that a run plays into the page's microphone.

use std::path::Path;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use mynah_model::{Plan, ProblemKind, RunOptions, Vars, template};
use tempfile::TempPath;

use crate::error::Result;

/// Half a second of silence is added. A file that claims a higher rate than this gets less.
const HIGHEST_SAMPLE_RATE: u32 = 192_000;

/// A copy of the plan's file that ends in silence, since the browser repeats the last moment of it for good.
pub fn microphone_of(plan: &Plan, vars: &Vars, options: &RunOptions) -> Result<Option<TempPath>> {
    let Some(path) = plan.microphone.as_ref().map(|path| template::render(path, vars)) else { return Ok(None) };
    if options.cdp.is_some() {
        return Err(ProblemKind::Invalid
            .because("Only a browser that Mynah launches can have its microphone play a file. Leave out --cdp."));
    }
    let refused = |error| format!("“{path}” cannot be played into the microphone: {error}. Give a WAV file.");
    with_silence(Path::new(&path)).map(Some).map_err(|error| ProblemKind::Invalid.because(refused(error)))
}

fn with_silence(path: &Path) -> hound::Result<TempPath> {
    let mut reader = WavReader::open(path)?;
    let spec = reader.spec();
    let copy = tempfile::Builder::new().prefix("mynah-microphone-").suffix(".wav").tempfile()?.into_temp_path();
    let mut writer =
        WavWriter::create(&copy, WavSpec { bits_per_sample: 16, sample_format: SampleFormat::Int, ..spec })?;
    if spec.sample_format == SampleFormat::Float {
        reader.samples::<f32>().try_for_each(|sample| writer.write_sample((sample? * f32::from(i16::MAX)) as i16))?;
    } else {
        let scaled = |sample: i32| (i64::from(sample) << 16 >> spec.bits_per_sample.min(32)) as i16;
        reader.samples().try_for_each(|sample| writer.write_sample(scaled(sample?)))?;
    }
    (0..u64::from(spec.sample_rate.min(HIGHEST_SAMPLE_RATE) / 2) * u64::from(spec.channels))
        .try_for_each(|_| writer.write_sample(0_i16))?;
    writer.finalize().map(|()| copy)
}
