//! Topics, of which one at a time is active.

use std::{
    fs,
    path::{Path, PathBuf},
};

use mynah_model::{LogLine, Topic};

use crate::{Error, Result, append_lines, is_id, last_lines, read_json, write_json};

const METADATA: &str = "topic.json";
const LOG: &str = "logs/execution.jsonl";
const RECORDINGS: &str = "recordings.jsonl";
const ACTIVE: &str = ".active";
const LEAST_LIKENESS: f64 = 0.35;
const SAME_WORK: f64 = 0.7;

#[derive(Clone)]
pub struct Topics {
    folder: PathBuf,
    /// The topic that this process was told to work in.
    pinned: Option<String>,
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// How much of `text` a description has, from 0 to 1.
fn likeness(text: &str, description: &str) -> f64 {
    let wanted: Vec<_> = words(text)
        .into_iter()
        .filter(|word| !["the", "a", "an", "of", "to", "for", "from", "in", "on", "that"].contains(&word.as_str()))
        .collect();
    let (own, whole) = (words(description), description.to_lowercase());
    let near = |word: &String| {
        own.iter().map(|other| strsim::jaro_winkler(word, other)).filter(|score| *score > 0.85).fold(0.0, f64::max)
    };
    // Some scripts put no spaces between words.
    let best = |word: &String| if !word.is_ascii() && whole.contains(word) { 1.0 } else { near(word) };
    wanted.iter().map(best).sum::<f64>() / wanted.len().max(1) as f64
}

impl Topics {
    pub fn new(home: &Path, pinned: Option<String>) -> Self {
        Self { folder: home.join("topics"), pinned }
    }

    /// The pinned one comes before the one that was last used.
    pub fn active(&self) -> Option<String> {
        let id = self.pinned.clone().or_else(|| read_json(&self.folder.join(ACTIVE)))?;
        (is_id(&id) && self.folder.join(&id).join(METADATA).exists()).then_some(id)
    }

    /// The active one, unless one is named.
    pub fn get(&self, id: Option<&str>) -> Result<Topic> {
        let id = id.map(String::from).or_else(|| self.active()).ok_or(Error::NoneActive)?;
        let topic: Topic = read_json(&self.folder.join(&id).join(METADATA))
            .filter(|_| is_id(&id))
            .ok_or_else(|| Error::NoTopic(id.clone()))?;
        Ok(Topic {
            active: self.active().as_ref() == Some(&id),
            path: self.folder.join(&id).display().to_string(),
            id,
            ..topic
        })
    }

    /// The newest first.
    pub fn list(&self) -> Vec<Topic> {
        let ids = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        let mut topics: Vec<_> = ids.filter_map(|id| self.get(Some(&id)).ok()).collect();
        topics.sort_by_key(|topic| std::cmp::Reverse(topic.created_at));
        topics
    }

    /// Makes a topic, and makes it the active one.
    pub fn init(&self, description: &str) -> Result<Topic> {
        let stem: String = words(description).join("-").chars().take(48).collect();
        let stem = Some(stem.trim_end_matches('-')).filter(|stem| is_id(stem)).ok_or(Error::Nameless)?;
        let ids = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let id = ids.into_iter().find(|id| !self.folder.join(id).exists()).ok_or(Error::Nameless)?;
        for folder in ["logs", "screenshots", "scripts", "outputs"] {
            fs::create_dir_all(self.folder.join(&id).join(folder))?;
        }
        fs::write(self.folder.join(&id).join(LOG), "")?;
        let topic = Topic {
            id,
            description: description.into(),
            created_at: jiff::Timestamp::now().as_millisecond(),
            ..Topic::default()
        };
        write_json(&self.folder.join(&topic.id).join(METADATA), &topic)?;
        self.activate(&topic.id)
    }

    /// The topic that a description means too, if there is one: each has the other's words.
    pub fn like(&self, description: &str) -> Option<Topic> {
        let is_mutual = |topic: &Topic| likeness(&topic.description, description) >= SAME_WORK;
        self.find(description)
            .into_iter()
            .find(|(topic, score)| *score >= SAME_WORK && is_mutual(topic))
            .map(|(topic, _)| topic)
    }

    /// An archived one is taken up again.
    pub fn activate(&self, id: &str) -> Result<Topic> {
        self.set_archived(id, false)?;
        write_json(&self.folder.join(ACTIVE), &id)?;
        self.get(Some(id))
    }

    pub fn deactivate(&self) {
        fs::remove_file(self.folder.join(ACTIVE)).ok();
    }

    pub fn set_archived(&self, id: &str, archived: bool) -> Result<Topic> {
        let topic = self.get(Some(id))?;
        if archived && topic.active {
            self.deactivate();
        }
        write_json(
            &self.folder.join(id).join(METADATA),
            &Topic { archived, active: false, path: String::new(), ..topic },
        )?;
        self.get(Some(id))
    }

    /// Those whose descriptions are like `text`, the likest first, each with how like from 0 to 1.
    pub fn find(&self, text: &str) -> Vec<(Topic, f64)> {
        let mut found: Vec<_> = self
            .list()
            .into_iter()
            .map(|topic| (likeness(text, &topic.description), topic))
            .filter(|(score, _)| *score >= LEAST_LIKENESS)
            .collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(score, topic)| (topic, score)).collect()
    }

    /// Adds a line to the active topic's log, with its time and id filled in. `None` if no topic is active.
    pub fn log(&self, line: LogLine) -> Result<Option<LogLine>> {
        let Some(id) = self.active() else { return Ok(None) };
        let line = LogLine { timestamp: format!("{:.3}", jiff::Timestamp::now()), run_id: id, ..line };
        append_lines(&self.folder.join(&line.run_id).join(LOG), &[&line])?;
        Ok(Some(line))
    }

    pub fn log_of(&self, topic: &Topic, limit: usize) -> Vec<LogLine> {
        last_lines(&self.folder.join(&topic.id).join(LOG), limit)
    }

    pub fn add_recording(&self, topic: &Topic, recording: &str) -> Result<()> {
        Ok(append_lines(&self.folder.join(&topic.id).join(RECORDINGS), &[recording])?)
    }

    /// The recordings of what was done in the browser while it was active, in order.
    pub fn recordings_of(&self, topic: &Topic) -> Vec<String> {
        last_lines(&self.folder.join(&topic.id).join(RECORDINGS), usize::MAX)
    }
}
