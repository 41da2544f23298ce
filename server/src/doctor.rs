//! Checks of the installation. Each tries the real thing, and one that fails does not stop the rest.

use std::sync::Arc;

use mynah_browser::{Browser, Script, Setup};
use mynah_gemini::Part;
use mynah_store::Store;
use serde::Serialize;

use crate::{
    advisor::Chat,
    config::{Config, SpeechModel},
    error::{Result, failed},
    launcher::Launcher,
    runs::Redis,
};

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

#[derive(Clone)]
pub struct Doctor {
    config: Arc<Config>,
    store: Store,
    launcher: Launcher,
    redis: Option<Redis>,
}

impl Doctor {
    pub(crate) fn new(config: Arc<Config>, store: Store, launcher: Launcher, redis: Option<Redis>) -> Self {
        Self { config, store, launcher, redis }
    }

    pub async fn examine(&self) -> Vec<Finding> {
        let mut findings =
            vec![
                Finding::new("Data", self.examine_store().await),
                Finding::new("Browser", self.examine_browser().await),
                Finding::new("Speech", self.examine_speech()),
                Finding::new(
                    "Gemini",
                    Ok(self.config.gemini.as_ref().map_or("No key; none is needed".into(), |gemini| {
                        format!("A key is set, for {}", gemini.model)
                    })),
                ),
            ];
        findings.extend(self.examine_model().await.map(|found| Finding::new("Model", found)));
        if self.store.shares_files() {
            let checked = self.store.check_artifacts().await.map(|()| "A file was written and deleted".into());
            findings.push(Finding::new("Artifacts", checked.map_err(Into::into)));
        }
        if let Some(redis) = &self.redis {
            findings.push(Finding::new("Redis", redis.check().await.map(|()| "It answers".into())));
        }
        findings
    }

    async fn examine_model(&self) -> Option<Result<String>> {
        let (config, schema) = (
            self.config.chat.clone()?,
            serde_json::json!({"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}),
        );
        let asking = async {
            let chat = Chat::new(config, self.config.network.client())?;
            chat.ask("Say that all is well.", vec![Part::Text("Is all well?".into())], schema).await?.text?;
            Ok(format!("{} answers in JSON", chat.model()))
        };
        Some(asking.await)
    }

    fn examine_speech(&self) -> Result<String> {
        match &self.config.speech.model {
            SpeechModel::Off => Ok("Turned off".into()),
            SpeechModel::Gemini if self.config.gemini.is_some() => Ok("Transcribed by Gemini".into()),
            SpeechModel::Local(weights) if weights.is_there() => Ok(weights.folder.display().to_string()),
            SpeechModel::Local(weights) if weights.can_be_fetched() => Ok(format!("The model will be downloaded to {} on first use", weights.folder.display())),
            _ => Err(mynah_model::ProblemKind::Invalid.because("MYNAH_SPEECH_MODEL cannot be used. Set it to tiny, base, small, off, a folder with a Whisper model, or gemini with a key.")),
        }
    }

    async fn examine_store(&self) -> Result<String> {
        let home = self.store.home().display();
        match self.store.check().await?.as_str() {
            "ok" if self.store.is_on_postgres() => {
                Ok(format!("Postgres, and {home}. PgBouncer works in session mode only"))
            }
            "ok" => Ok(home.to_string()),
            damage => Err(mynah_model::ProblemKind::Failed
                .because(format!("The database in {home} is damaged: {damage}. Restore it from a backup."))),
        }
    }

    /// Whether the browser can read a file in the data folder.
    async fn reaches_data(&self, browser: &Browser) -> Result<bool> {
        let probe =
            tempfile::Builder::new().suffix(".html").tempfile_in(self.store.profile_copies()?).map_err(failed)?;
        let path = std::path::absolute(probe.path()).map_err(failed)?;
        let url = url::Url::from_file_path(path).map_err(|()| failed("The data folder's path is no address."))?;
        match browser.front_tab().await?.navigate(url.as_str()).await {
            // A company's policy may forbid the address, which says nothing of the folder.
            Err(mynah_browser::Error::Unreachable { reason, .. }) => Ok(reason.starts_with("blocked")),
            opened => Ok(opened.map(|()| true)?),
        }
    }

    async fn examine_browser(&self) -> Result<String> {
        let browser = self.launcher.launch(Script::Replay, Setup::default()).await?;
        let (version, reaches_data) = (browser.version().await, self.reaches_data(&browser).await);
        browser.close().await;
        if !reaches_data? {
            return Err(mynah_model::ProblemKind::Failed.because(format!(
                "The browser cannot read {}, so it would lose logins, downloads and uploads. A snap or a Flatpak is kept out of hidden \
                 folders. Move that folder to a plain one in your home folder, such as ~/Mynah, and set MYNAH_HOME to it; or set \
                 CHROME_PATH to another Chrome.",
                self.store.home().display()
            )));
        }
        Ok(format!("{} at {}", version?, self.launcher.find_chrome()?.display()))
    }
}
