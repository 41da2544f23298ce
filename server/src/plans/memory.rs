//! Seeing and correcting what a plan remembers as done.

use async_trait::async_trait;
use mynah_app::api::MemoryApi;
use mynah_model::{ProblemKind, Remembered};
use mynah_store::Store;

use crate::error::Result;

#[derive(Clone)]
pub struct Memory {
    store: Store,
}

impl Memory {
    pub(crate) fn new(store: Store) -> Self {
        Self { store }
    }
}

#[async_trait]
impl MemoryApi for Memory {
    async fn list_memory(&self, plan: String) -> Result<Vec<Remembered>> {
        let entries = self.store.memory(&plan).await?;
        // A plan that is run from a file has a memory too.
        if entries.is_empty() {
            self.store.plan(&plan).await?;
        }
        Ok(entries)
    }

    async fn mark_done(&self, plan: String, key: String) -> Result<()> {
        self.list_memory(plan.clone()).await?;
        match mynah_model::shorten(&key, usize::MAX) {
            key if key.is_empty() => {
                Err(ProblemKind::Invalid.because("The entry is blank. Give the text that a row is known by."))
            }
            key => Ok(self.store.remember(&plan, &key, "").await?),
        }
    }

    async fn forget(&self, plan: String, key: String) -> Result<()> {
        let missing =
            || ProblemKind::NotFound.because(format!("The memory of “{plan}” has no entry “{key}”. List its entries."));
        (self.store.forget(&plan, Some(&key)).await? > 0).then_some(()).ok_or_else(missing)
    }

    async fn forget_all(&self, plan: String) -> Result<()> {
        self.list_memory(plan.clone()).await?;
        Ok(self.store.forget(&plan, None).await.map(drop)?)
    }
}
