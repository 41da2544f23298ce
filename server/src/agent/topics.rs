//! What was done in a topic: its log and transcripts, and the plan that its browser commands make.
//!
//! The daemon records while a topic is active. Its recordings are joined end to end, and learned as one.

use async_trait::async_trait;
use mynah_app::api::TopicsApi;
use mynah_model::{Event, LogLine, Plan, ProblemKind, Topic, TopicView, validate_name};
use mynah_store::{Overwrite, Store};
use mynah_topics::{Topics, Transcripts};

use super::client::BrowserClient;
use crate::{error::Result, plans::Plans};

/// Put between two recordings, so that nothing in one is taken for an effect of the other.
const GAP_MS: u64 = 60_000;
/// How many of the last actions that failed a plan's notes tell of.
const NOTED_FAILURES: usize = 3;
const SHOWN_LOG_LINES: usize = 500;
const SHOWN_TRANSCRIPT_STEPS: usize = 200;

#[derive(Clone)]
pub struct TopicHistory {
    store: Store,
    topics: Topics,
    plans: Plans,
    browser: BrowserClient,
}

impl TopicHistory {
    pub(crate) fn new(store: Store, topics: Topics, plans: Plans, browser: BrowserClient) -> Self {
        Self { store, topics, plans, browser }
    }

    /// Saves the browser commands that succeeded in a topic as a plan.
    pub async fn save_as_plan(&self, topic: Option<&str>, name: &str, said: Option<&str>) -> Result<Plan> {
        validate_name(name)?;
        let topic = self.topics.get(topic)?;
        self.browser.flush_all().await;
        let (ids, mut events) = (self.topics.recordings_of(&topic), Vec::<Event>::new());
        for id in &ids {
            let Ok(recording) = self.store.recording(id).await else { continue };
            let offset = events.last().map_or(0, |last| last.at + GAP_MS);
            events.extend(
                self.store.events_of(&recording)?.into_iter().map(|event| Event { at: offset + event.at, ..event }),
            );
        }
        let mut plan = mynah_learn::learn(name, &events, said.unwrap_or(&topic.description), &[]);
        if plan.steps.is_empty() {
            return Err(ProblemKind::Invalid
                .because("Nothing was done in the browser while this topic was active. Use “mynah browser” first."));
        }
        plan.recording = ids.first().cloned().filter(|_| ids.len() == 1);
        let is_script =
            |line: &LogLine| line.status == "success" && ["exec-js", "recipe"].contains(&line.action.as_str());
        let log = self.topics.log_of(&topic, usize::MAX);
        let has_scripts = log.iter().any(is_script);
        plan.notes.extend(has_scripts.then(|| "What scripts and recipes did in this topic is not in the plan.".into()));
        let is_failed_action =
            |line: &&LogLine| line.status == "error" && line.action_type.as_deref() == Some("interaction");
        let left_out = |line: &LogLine| {
            format!("A {} that failed is not in the plan: {}", line.action, line.error.as_deref().unwrap_or_default())
        };
        plan.notes.extend(log.iter().rev().filter(is_failed_action).take(NOTED_FAILURES).map(left_out));
        self.plans.save(&plan, Overwrite::Nothing, "Learned from a topic").await.map(|_| plan)
    }

    pub fn transcripts(&self) -> Transcripts {
        Transcripts::new(self.store.home())
    }
}

#[async_trait]
impl TopicsApi for TopicHistory {
    async fn list_topics(&self) -> Result<Vec<Topic>> {
        Ok(self.topics.list())
    }

    async fn get_topic(&self, id: String) -> Result<TopicView> {
        let (topic, transcripts) = (self.topics.get(Some(id.as_str()))?, self.transcripts());
        let own = transcripts.list().into_iter().filter(|summary| summary.topic.as_deref() == Some(id.as_str()));
        Ok(TopicView {
            log: self.topics.log_of(&topic, SHOWN_LOG_LINES),
            transcripts: own.filter_map(|summary| transcripts.get(&summary.id, SHOWN_TRANSCRIPT_STEPS).ok()).collect(),
            topic,
        })
    }
}
