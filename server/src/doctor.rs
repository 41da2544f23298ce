//! Checks of the installation.

use mynah_browser::{Script, find_chrome};
use serde::Serialize;

use crate::{Mynah, Result};

#[derive(Debug, Serialize)]
pub struct Finding {
    pub name: &'static str,
    pub ok: bool,
    pub details: String,
}

impl Finding {
    pub fn new(name: &'static str, result: Result<String>) -> Self {
        Self { name, ok: result.is_ok(), details: result.unwrap_or_else(|problem| problem.message) }
    }
}

impl Mynah {
    pub async fn examine(&self) -> Vec<Finding> {
        vec![Finding::new("Data", self.examine_store().await), Finding::new("Browser", self.examine_browser().await)]
    }

    async fn examine_store(&self) -> Result<String> {
        let home = self.store.home().display();
        match self.store.check().await?.as_str() {
            "ok" => Ok(home.to_string()),
            damage => Err(mynah_model::ProblemKind::Failed
                .because(format!("The database in {home} is damaged: {damage}. Restore it from a backup."))),
        }
    }

    async fn examine_browser(&self) -> Result<String> {
        let browser = self.launch(Script::Replay, None).await?;
        let version = browser.version().await;
        browser.close().await;
        Ok(format!("{} at {}", version?, find_chrome()?.display()))
    }
}
