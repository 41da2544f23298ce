//! The runs that are going on in this process, by id.

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use mynah_model::Steer;
use parking_lot::Mutex;

use super::live_run::LiveRun;
use crate::launcher::ProfileHolders;

#[derive(Clone, Default)]
pub struct ActiveRuns(Arc<Mutex<HashMap<String, Arc<LiveRun>>>>);

impl ActiveRuns {
    pub(super) fn get(&self, id: &str) -> Option<Arc<LiveRun>> {
        self.0.lock().get(id).cloned()
    }

    pub(super) fn insert(&self, run: Arc<LiveRun>) {
        self.0.lock().insert(run.id.clone(), run);
    }

    pub(super) fn remove(&self, id: &str) {
        self.0.lock().remove(id);
    }
}

#[async_trait]
impl ProfileHolders for ActiveRuns {
    /// A run that only waits for help gives way to whatever needs its profile.
    async fn release(&self, profile: &str) {
        let holder = self.0.lock().values().find(|run| run.holds(profile)).cloned();
        if let Some(run) = holder {
            run.steer(Steer::End);
            run.result().await;
        }
    }
}
