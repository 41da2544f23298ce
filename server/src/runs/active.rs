//! The runs that are going on in this process, by id.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;

use super::live_run::LiveRun;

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
