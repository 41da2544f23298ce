//! The one way to a browser: every launch and every attachment goes through the `Launcher`.
//!
//! It finds a profile's folder, has a run that only waits for help give that profile up, and maps the demo shop's host
//! to its port, starting the shop on first use.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use mynah_browser::{Browser, Script, Settings};
use mynah_model::validate_name;
use mynah_store::Store;
use tokio::sync::OnceCell;

use crate::{demo, error::Result};

const OFFLINE_FLAG: &str = "--host-resolver-rules=MAP * ~NOTFOUND";

/// Whatever may keep a profile open without needing it.
#[async_trait]
pub trait ProfileHolders: Send + Sync {
    /// Returns once the profile is free, or at once if it is really in use.
    async fn release(&self, profile: &str);
}

#[derive(Clone)]
pub struct Launcher {
    settings: Settings,
    store: Store,
    holders: Arc<dyn ProfileHolders>,
    demo_port: Arc<OnceCell<u16>>,
}

impl Launcher {
    pub(crate) fn new(settings: Settings, store: Store, holders: Arc<dyn ProfileHolders>) -> Self {
        Self { settings, store, holders, demo_port: Arc::default() }
    }

    /// What a person typed, as an address that may be opened.
    pub(crate) fn web_address(&self, typed: &str) -> Result<String> {
        Ok(mynah_browser::web_address(typed, &self.settings.schemes)?)
    }

    pub fn find_chrome(&self) -> Result<PathBuf> {
        Ok(mynah_browser::find_chrome(&self.settings)?)
    }

    pub(crate) async fn launch(
        &self,
        script: Script,
        profile: Option<&str>,
        mut flags: Vec<String>,
    ) -> Result<Browser> {
        profile.map(validate_name).transpose()?;
        let folder = profile.map(|name| self.store.profile(name)).transpose()?;
        if let Some(name) = profile {
            self.holders.release(name).await;
        }
        let port = self.demo_port.get_or_try_init(demo::serve).await?;
        flags.push(demo::browser_flag(*port));
        Ok(Browser::launch(&self.settings, script, folder.as_deref(), &flags).await?)
    }

    /// A browser that can reach no site.
    pub(crate) async fn launch_offline(&self, script: Script) -> Result<Browser> {
        Ok(Browser::launch(&self.settings, script, None, &[OFFLINE_FLAG.into()]).await?)
    }

    /// `address` is the debugging address of a running Chrome.
    pub(crate) async fn attach(&self, script: Script, address: &str) -> Result<Browser> {
        Ok(Browser::attach(&self.settings, script, address).await?)
    }
}
