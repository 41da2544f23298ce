//! Runs across machines, through Redis: their events and pictures, aborts, and each site's turn.
//!
//! Both ends ask again and again and nothing is subscribed to, so a Redis that restarts is simply filled anew.

use std::{sync::Arc, time::Duration};

use mynah_model::{Problem, ProblemKind};
use redis::{
    Client, Pipeline,
    aio::{ConnectionManager, ConnectionManagerConfig},
};
use tokio::sync::OnceCell;

use super::live_run::LiveRun;
use crate::error::Result;

pub const POLL_INTERVAL: Duration = Duration::from_millis(60);
const TIMEOUT: Duration = Duration::from_secs(2);
/// How long what a run has left stays.
const KEPT_SECONDS: u64 = 600;
/// How long a run counts as watched after its picture was asked for.
const WATCHED_SECONDS: u64 = 3;

#[derive(Clone)]
pub struct Redis {
    client: Client,
    connection: Arc<OnceCell<ConnectionManager>>,
}

fn key(run: &str, part: &str) -> String {
    format!("mynah:run:{run}:{part}")
}

fn refused(error: redis::RedisError) -> Problem {
    ProblemKind::Failed.because(format!(
        "Redis at REDIS_URL cannot be used: {error}. Check the address and that Redis is up, or unset it."
    ))
}

impl Redis {
    /// It connects on first use.
    pub fn new(url: &str) -> Result<Self> {
        Ok(Self { client: Client::open(url).map_err(refused)?, connection: Arc::default() })
    }

    async fn ask<T: redis::FromRedisValue>(&self, commands: &Pipeline) -> Result<T> {
        let config = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(Some(TIMEOUT));
        let connection = self.connection.get_or_try_init(|| self.client.get_connection_manager_with_config(config));
        commands.query_async(&mut connection.await.map_err(refused)?.clone()).await.map_err(refused)
    }

    pub async fn check(&self) -> Result<()> {
        self.ask(redis::pipe().cmd("PING").ignore()).await
    }

    /// Tells other machines of a run, and heeds their abort, until it has ended.
    pub async fn broadcast(self, run: Arc<LiveRun>) {
        let (mut viewer, mut pictures) = (None, run.browser().pictures());
        let [events, picture, watched, aborted] =
            ["events", "picture", "watched", "aborted"].map(|part| key(&run.id, part));
        loop {
            let has_ended = run.has_ended();
            if let Ok((known, is_watched, is_aborted)) =
                self.ask::<(usize, bool, bool)>(redis::pipe().llen(&events).exists(&watched).exists(&aborted)).await
            {
                is_aborted.then(|| run.abort());
                viewer = is_watched.then(|| viewer.take().unwrap_or_else(|| run.add_viewer()));
                let mut news = redis::pipe();
                for event in run.events_from(known) {
                    news.rpush(&events, serde_json::to_string(&event).unwrap_or_default()).ignore();
                }
                if let Some(jpeg) = pictures
                    .has_changed()
                    .is_ok_and(|is_new| is_new && is_watched)
                    .then(|| pictures.borrow_and_update().clone())
                    .flatten()
                {
                    news.set_ex(&picture, &jpeg[..], KEPT_SECONDS).ignore().incr(key(&run.id, "pictures"), 1).ignore();
                }
                self.ask::<()>(
                    news.expire(&events, KEPT_SECONDS as i64)
                        .ignore()
                        .expire(key(&run.id, "pictures"), KEPT_SECONDS as i64)
                        .ignore(),
                )
                .await
                .ok();
            }
            if has_ended {
                return;
            }
            tokio::time::timeout(POLL_INTERVAL, run.result()).await.ok();
        }
    }

    /// A run's events from the one at `from` on, as JSON.
    pub async fn events(&self, run: &str, from: usize) -> Result<Vec<String>> {
        self.ask::<(Vec<String>,)>(redis::pipe().lrange(key(run, "events"), from as isize, -1))
            .await
            .map(|(events,)| events)
    }

    /// Asks for a run's pictures, and gives the newest unless its number is `seen`.
    pub async fn picture(&self, run: &str, seen: &mut Option<u64>) -> Result<Option<Vec<u8>>> {
        let (number,) = self
            .ask(redis::pipe().set_ex(key(run, "watched"), 1, WATCHED_SECONDS).ignore().get(key(run, "pictures")))
            .await?;
        if std::mem::replace(seen, number) == number {
            return Ok(None);
        }
        self.ask::<(Option<Vec<u8>>,)>(redis::pipe().get(key(run, "picture"))).await.map(|(picture,)| picture)
    }

    pub async fn abort(&self, run: &str) -> Result<()> {
        self.ask(redis::pipe().set_ex(key(run, "aborted"), 1, KEPT_SECONDS).ignore()).await
    }

    /// Whether nobody has had this site's turn within `gap`. The caller has it then.
    pub async fn take_turn(&self, site: &str, gap: Duration) -> Result<bool> {
        let mut turn = redis::pipe();
        turn.cmd("SET").arg(format!("mynah:site:{site}")).arg(1).arg("NX").arg("PX").arg(gap.as_millis().max(1) as u64);
        self.ask::<(Option<String>,)>(&turn).await.map(|(taken,)| taken.is_some())
    }
}
