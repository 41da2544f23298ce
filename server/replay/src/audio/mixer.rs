//! Sound from several sources on one clock, and the WAV files that are cut from it as it comes.

use std::{
    collections::{HashMap, VecDeque},
    fs::File,
    io::BufWriter,
    path::PathBuf,
    time::Instant,
};

use hound::{SampleFormat, WavSpec, WavWriter};
use mynah_browser::Chunk;
use mynah_model::Sound;

const RATE: usize = 48_000;
/// About 50 dB below full scale.
const FAINTEST: u16 = 100;
/// How long sound is kept back for a source that is late.
const HELD: usize = 2 * RATE;
/// A source that is further behind the clock has been paused.
const MOST_LAG: usize = RATE;
/// A longer silence ends a file that began by itself.
const GAP: usize = 2 * RATE;
const PEAKS: usize = 160;

struct Clip {
    path: String,
    writer: WavWriter<BufWriter<File>>,
    /// A step started it, so silence belongs in it.
    is_asked_for: bool,
    /// Quiet samples that are written only if sound follows.
    quiet: Vec<i16>,
    /// The loudest sample of each twentieth of a second.
    peaks: Vec<u16>,
}

pub struct Mixer {
    began: Instant,
    /// The place on the clock of the first sample in `pending`.
    base: usize,
    pending: VecDeque<i32>,
    cursors: HashMap<String, usize>,
    home: PathBuf,
    /// The start of each file's path in the data folder.
    stem: String,
    /// A file begins whenever sound is heard.
    keeps_all: bool,
    clip: Option<Clip>,
    pub last_loud: Option<Instant>,
    pub sounds: Vec<Sound>,
    pub trouble: Option<hound::Error>,
}

impl Clip {
    fn write(&mut self, sample: i16) -> hound::Result<()> {
        if (self.writer.len() as usize).is_multiple_of(RATE / 20) {
            self.peaks.push(0);
        }
        self.peaks.last_mut().into_iter().for_each(|peak| *peak = sample.unsigned_abs().max(*peak));
        self.writer.write_sample(sample)
    }
}

impl Mixer {
    pub fn new(home: PathBuf, stem: String, keeps_all: bool) -> Self {
        let (pending, cursors) = Default::default();
        Self {
            began: Instant::now(),
            base: 0,
            pending,
            cursors,
            home,
            stem,
            keeps_all,
            clip: None,
            last_loud: None,
            sounds: Vec::new(),
            trouble: None,
        }
    }

    pub fn now(&self) -> usize {
        (self.began.elapsed().as_secs_f64() * RATE as f64) as usize
    }

    pub fn add(&mut self, Chunk { source, rate, samples }: Chunk) {
        if samples.iter().any(|sample| sample.unsigned_abs() > FAINTEST) {
            self.last_loud = Some(Instant::now());
        }
        let (now, length) = (self.now(), samples.len() * RATE / rate as usize);
        let cursor = self.cursors.get(&source).copied().filter(|cursor| (cursor + length).abs_diff(now) < MOST_LAG);
        let start = cursor.unwrap_or(now.saturating_sub(length));
        self.cursors.insert(source, start + length);
        self.pending.resize(self.pending.len().max((start + length).saturating_sub(self.base)), 0);
        for at in self.base.saturating_sub(start)..length {
            let place = at as f64 * f64::from(rate) / RATE as f64;
            let near = |offset: usize| f64::from(samples[(place as usize + offset).min(samples.len() - 1)]);
            self.pending[start + at - self.base] += (near(0) + (near(1) - near(0)) * place.fract()) as i32;
        }
        self.drain(now.saturating_sub(HELD));
    }

    fn drain(&mut self, end: usize) {
        while self.base < end {
            self.base += 1;
            let sample = self.pending.pop_front().unwrap_or(0).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            self.trouble = self.take(sample).err().or(self.trouble.take());
        }
        // The header is rewritten, so that a file that is cut off can still be played.
        self.trouble = self.clip.as_mut().and_then(|clip| clip.writer.flush().err()).or(self.trouble.take());
    }

    fn take(&mut self, sample: i16) -> hound::Result<()> {
        let is_loud = sample.unsigned_abs() > FAINTEST;
        if self.clip.is_none() && self.keeps_all && is_loud && self.trouble.is_none() {
            self.open(false)?;
        }
        let Some(clip) = &mut self.clip else { return Ok(()) };
        if is_loud || clip.is_asked_for {
            return std::mem::take(&mut clip.quiet)
                .into_iter()
                .chain([sample])
                .try_for_each(|sample| clip.write(sample));
        }
        clip.quiet.push(sample);
        if clip.quiet.len() > GAP { self.close() } else { Ok(()) }
    }

    fn open(&mut self, is_asked_for: bool) -> hound::Result<()> {
        let time = jiff::ZonedDateTime::now().strftime("%Y%m%d-%H%M%S");
        let path = format!("{}-{time}-{}.wav", self.stem, self.sounds.len() + 1);
        let spec =
            WavSpec { channels: 1, sample_rate: RATE as u32, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let writer = WavWriter::create(self.home.join(&path), spec)?;
        self.clip = Some(Clip { path, writer, is_asked_for, quiet: Vec::new(), peaks: Vec::new() });
        Ok(())
    }

    fn close(&mut self) -> hound::Result<()> {
        let Some(Clip { path, writer, peaks, .. }) = self.clip.take() else { return Ok(()) };
        let bars = peaks
            .chunks(peaks.len().div_ceil(PEAKS).max(1))
            .map(|part| (part.iter().max().unwrap_or(&0) >> 7).min(255) as u8);
        self.sounds.push(Sound { path, seconds: f64::from(writer.len()) / RATE as f64, peaks: bars.collect() });
        writer.finalize()
    }

    /// Ends the file that is open at `place` on the clock, and with `goes_on` starts another there.
    pub fn cut(&mut self, place: usize, goes_on: bool) {
        self.drain(place);
        let cut = self.close().and_then(|()| if goes_on { self.open(true) } else { Ok(()) });
        self.trouble = cut.err().or(self.trouble.take());
    }

    pub fn is_asked_for(&self) -> bool {
        self.clip.as_ref().is_some_and(|clip| clip.is_asked_for)
    }

    pub fn is_keeping(&self) -> bool {
        self.keeps_all || self.clip.is_some()
    }
}
