//! The least time between the starts of queued runs on one site. With Redis it holds across machines.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_model::{ActionKind, Plan, Vars, template};
use parking_lot::Mutex;

use crate::runs::Redis;

#[derive(Clone)]
pub struct Throttle {
    /// By domain, or `*` for each other host.
    gaps: Vec<(String, Duration)>,
    redis: Option<Redis>,
    /// When each site's turn was last taken, if there is no Redis.
    turns: Arc<Mutex<HashMap<String, Instant>>>,
}

impl Throttle {
    pub fn new(gaps: Vec<(String, Duration)>, redis: Option<Redis>) -> Self {
        Self { gaps, redis, turns: Arc::default() }
    }

    /// The site that a plan opens first, with its gap.
    fn rule_for(&self, plan: &Plan, vars: &Vars) -> Option<(String, Duration)> {
        let first = plan.steps.iter().find(|step| step.kind() == ActionKind::Navigate && !step.disabled)?.value()?;
        let address = mynah_browser::web_address(&template::render(first, &plan.shown_values(vars)), &[]).ok()?;
        let host = url::Url::parse(&address).ok()?.host_str()?.to_owned();
        let named = self.gaps.iter().find(|(site, _)| host == *site || host.ends_with(&format!(".{site}"))).cloned();
        named.or_else(|| self.gaps.iter().find(|(site, _)| site == "*").map(|(_, gap)| (host, *gap)))
    }

    fn take_local_turn(&self, site: &str, gap: Duration) -> bool {
        let mut turns = self.turns.lock();
        let is_free = turns.get(site).is_none_or(|last| last.elapsed() >= gap);
        is_free.then(|| turns.insert(site.into(), Instant::now())).is_some()
    }

    /// Whether a run of this plan may start now. While Redis is away, no throttled one may.
    pub async fn take_turn(&self, plan: &Plan, vars: &Vars) -> bool {
        match (self.rule_for(plan, vars), &self.redis) {
            (None, _) => true,
            (Some((site, gap)), Some(redis)) => redis.take_turn(&site, gap).await.unwrap_or(false),
            (Some((site, gap)), None) => self.take_local_turn(&site, gap),
        }
    }
}
