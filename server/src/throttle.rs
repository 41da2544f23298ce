//! The least time between the starts of queued runs on one site.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_model::{Action, Plan, ProblemKind, Vars, template};
use parking_lot::Mutex;

use crate::{Mynah, Result};

#[derive(Clone, Default)]
pub struct Throttle {
    /// By domain, or `*` for each other host.
    gaps: Vec<(String, Duration)>,
    /// When each site's turn was last taken, if there is no Redis.
    turns: Arc<Mutex<HashMap<String, Instant>>>,
}

impl Throttle {
    pub fn from_environment() -> Result<Self> {
        let text = std::env::var("MYNAH_THROTTLE").unwrap_or_default();
        let rule = |rule: &str| {
            let (site, seconds) = rule.split_once('=')?;
            Some((site.trim().to_lowercase(), Duration::try_from_secs_f64(seconds.trim().parse().ok()?).ok()?))
        };
        let gaps = text.split(',').filter(|rule| !rule.trim().is_empty()).map(rule).collect::<Option<_>>();
        let refusal = || {
            ProblemKind::Invalid
                .because(format!("MYNAH_THROTTLE is “{text}”. Write it like example.com=5,*=1, in seconds."))
        };
        Ok(Self { gaps: gaps.ok_or_else(refusal)?, ..Self::default() })
    }

    /// The site that a plan opens first, with its gap.
    fn rule_for(&self, plan: &Plan, vars: &Vars) -> Option<(String, Duration)> {
        let first = plan.steps.iter().find(|step| step.action == Action::Navigate && !step.disabled)?.value.as_ref()?;
        let address = mynah_browser::web_address(&template::render(first, &plan.shown_values(vars))).ok()?;
        let host = url::Url::parse(&address).ok()?.host_str()?.to_owned();
        let named = self.gaps.iter().find(|(site, _)| host == *site || host.ends_with(&format!(".{site}"))).cloned();
        named.or_else(|| self.gaps.iter().find(|(site, _)| site == "*").map(|(_, gap)| (host, *gap)))
    }

    fn take_turn(&self, site: &str, gap: Duration) -> bool {
        let mut turns = self.turns.lock();
        let is_free = turns.get(site).is_none_or(|last| last.elapsed() >= gap);
        is_free.then(|| turns.insert(site.into(), Instant::now())).is_some()
    }
}

impl Mynah {
    /// Whether a run of this plan may start now. While Redis is away, no throttled one may.
    pub(crate) async fn take_turn(&self, plan: &Plan, vars: &Vars) -> bool {
        match (self.throttle.rule_for(plan, vars), &self.relay) {
            (None, _) => true,
            (Some((site, gap)), Some(relay)) => relay.take_turn(&site, gap).await.unwrap_or(false),
            (Some((site, gap)), None) => self.throttle.take_turn(&site, gap),
        }
    }
}
