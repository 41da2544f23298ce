//! Following a coding agent's transcript as it grows, and keeping a digest of it.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{BufRead, BufReader, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use mynah_model::{TranscriptStep, TranscriptSummary};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result, append_lines, is_id, last_lines, read_json, write_json};

/// What is particular to one coding agent.
pub trait Adapter {
    fn name(&self) -> &'static str;
    /// Where it writes the transcripts of its work in `project`.
    fn folder_for(&self, project: &Path) -> Option<PathBuf>;
    fn read(&self, line: &Value) -> Record;
}

/// What one line says.
#[derive(Default)]
pub struct Record {
    /// A tool's call and its result come with the same id.
    pub steps: Vec<(TranscriptStep, Option<String>)>,
    /// The id of a reply, with its tokens: input, output, read from the cache and written to it.
    pub usage: Option<(String, [u64; 4])>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    agent: String,
    source: PathBuf,
    /// How far the source has been read, and how long `steps.jsonl` was then.
    offset: u64,
    written: u64,
    open_calls: HashMap<String, String>,
    usage: HashMap<String, [u64; 4]>,
    summary: TranscriptSummary,
}

pub struct Transcripts(PathBuf);

impl Transcripts {
    pub fn new(home: &Path) -> Self {
        Self(home.join("transcripts"))
    }

    /// Reads the whole lines that `source` has gained, and gives their steps. A new transcript is linked to `topic`.
    pub fn follow(
        &self,
        adapter: &dyn Adapter,
        source: &Path,
        topic: Option<&str>,
    ) -> Result<(TranscriptSummary, Vec<TranscriptStep>)> {
        let id = source
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let (folder, mut file) = (self.0.join(&id), File::open(source)?);
        fs::create_dir_all(&folder)?;
        let mut log = File::options().create(true).append(true).open(folder.join("steps.jsonl"))?;
        log.lock()?;
        let length = file.metadata()?.len();
        let known = read_json(&folder.join("metadata.json")).filter(|known: &Metadata| known.offset <= length);
        let is_new = known.is_none();
        let summary = TranscriptSummary { id, topic: topic.map(Into::into), ..TranscriptSummary::default() };
        let mut state = known.unwrap_or(Metadata {
            agent: adapter.name().into(),
            source: source.into(),
            summary,
            ..Metadata::default()
        });
        file.seek(SeekFrom::Start(state.offset))?;
        let (mut reader, mut line, mut steps, start) = (BufReader::new(file), Vec::new(), Vec::new(), state.offset);
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            state.offset += line.len() as u64;
            steps.extend(serde_json::from_slice(&line).into_iter().flat_map(|value| state.take(adapter.read(&value))));
            line.clear();
        }
        if is_new || state.offset > start {
            // Steps that were written by a reader that then died would otherwise be there twice.
            log.set_len(state.written)?;
            append_lines(&folder.join("steps.jsonl"), &steps)?;
            state.written = log.seek(SeekFrom::End(0))?;
            let total = |kind: usize| state.usage.values().map(|tokens| tokens[kind]).fold(0, u64::saturating_add);
            let summary = &mut state.summary;
            [summary.input_tokens, summary.output_tokens, summary.cache_read_tokens, summary.cache_write_tokens] =
                [0, 1, 2, 3].map(total);
            write_json(&folder.join("summary.json"), &state.summary)?;
            write_json(&folder.join("metadata.json"), &state)?;
        }
        Ok((state.summary, steps))
    }

    /// The newest first.
    pub fn list(&self) -> Vec<TranscriptSummary> {
        let folders = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut all: Vec<TranscriptSummary> =
            folders.filter_map(|folder| read_json(&folder.path().join("summary.json"))).collect();
        all.sort_by(|a, b| b.started.cmp(&a.started));
        all
    }

    /// With its last `limit` steps.
    pub fn get(&self, id: &str, limit: usize) -> Result<(TranscriptSummary, Vec<TranscriptStep>)> {
        let summary = read_json(&self.0.join(id).join("summary.json"))
            .filter(|_| is_id(id))
            .ok_or_else(|| Error::NoTranscript(id.into()))?;
        Ok((summary, last_lines(&self.0.join(id).join("steps.jsonl"), limit)))
    }
}

impl Metadata {
    fn take(&mut self, Record { steps, usage }: Record) -> Vec<TranscriptStep> {
        // A reply is split over lines that each repeat its tokens.
        self.usage.extend(usage);
        let complete = |(mut step, call): (TranscriptStep, Option<String>)| {
            match (call, &step.tool) {
                (Some(call), Some(tool)) => {
                    *self.summary.tool_calls.entry(tool.clone()).or_default() += 1;
                    self.open_calls.insert(call, tool.clone());
                }
                (Some(call), None) => step.tool = self.open_calls.remove(&call),
                _ => {}
            }
            self.summary.started = self.summary.started.take().or(step.timestamp.clone());
            (self.summary.steps, self.summary.errors) =
                (self.summary.steps + 1, self.summary.errors + usize::from(step.is_error));
            step
        };
        steps.into_iter().map(complete).collect()
    }
}
