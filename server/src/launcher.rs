//! The one way to a browser: every launch and every attachment goes through the `Launcher`.
//!
//! It finds a profile's folder, and maps the demo shop's host to its port, starting the shop on first use.

use std::{path::PathBuf, sync::Arc};

use mynah_browser::{Browser, PlainWindow, Profile, Proxy, Script, Settings, Setup};
use mynah_model::validate_name;
use mynah_store::Store;
use tokio::sync::OnceCell;

use crate::{demo, error::Result, network::Network};

const OFFLINE_FLAG: &str = "--host-resolver-rules=MAP * ~NOTFOUND";

#[derive(Clone)]
pub struct Launcher {
    settings: Settings,
    store: Store,
    demo_port: Arc<OnceCell<u16>>,
}

impl Launcher {
    pub(crate) fn new(settings: Settings, store: Store) -> Self {
        Self { settings, store, demo_port: Arc::default() }
    }

    /// What a person typed, as an address that may be opened.
    pub(crate) fn web_address(&self, typed: &str) -> Result<String> {
        Ok(mynah_browser::web_address(typed, &self.settings.schemes)?)
    }

    pub fn find_chrome(&self) -> Result<PathBuf> {
        Ok(mynah_browser::find_chrome(&self.settings)?)
    }

    pub(crate) fn network(&self) -> Network {
        Network::of(&self.settings)
    }

    /// One that does not exist is made.
    pub(crate) fn profile(&self, name: &str, is_for_person: bool) -> Result<Profile> {
        validate_name(name)?;
        Ok(Profile { folder: self.store.profile(name)?, copies: self.store.profile_copies()?, is_for_person })
    }

    pub(crate) async fn launch(&self, script: Script, mut setup: Setup) -> Result<Browser> {
        let port = self.demo_port.get_or_try_init(demo::serve).await?;
        setup.flags.push(demo::browser_flag(*port));
        Ok(Browser::launch(&self.settings, script, setup).await?)
    }

    /// A browser that can reach no site.
    pub(crate) async fn launch_offline(&self, script: Script) -> Result<Browser> {
        let settings = Settings { proxy: Proxy::None, ..self.settings.clone() };
        Ok(Browser::launch(&settings, script, Setup { flags: vec![OFFLINE_FLAG.into()], ..Setup::default() }).await?)
    }

    pub(crate) async fn open_plain_window(&self, profile: &str, url: &str) -> Result<PlainWindow> {
        if !self.settings.has_display {
            return Err(mynah_browser::Error::NoDisplay.into());
        }
        Ok(PlainWindow::open(&self.settings, self.profile(profile, true)?, url).await?)
    }

    /// `address` is the debugging address of a running Chrome.
    pub(crate) async fn attach(&self, script: Script, setup: Setup, address: &str) -> Result<Browser> {
        Ok(Browser::attach(&self.settings, script, setup, address).await?)
    }
}
