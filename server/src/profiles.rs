//! Browser profiles: who uses each, signing in to one in an ordinary window, and deleting one.

use std::{collections::HashSet, sync::Arc};

use async_trait::async_trait;
use mynah_app::api::{ProfileState, ProfilesApi};
use mynah_browser::PlainWindow;
use mynah_model::ProblemKind;
use mynah_store::Store;
use parking_lot::Mutex;

use crate::{
    error::{Result, failed},
    launcher::Launcher,
    shutdown::Shutdown,
};

#[derive(Clone)]
pub struct Profiles {
    store: Store,
    launcher: Launcher,
    shutdown: Shutdown,
    /// Those on which the app has a window open.
    open: Arc<Mutex<HashSet<String>>>,
}

impl Profiles {
    pub(crate) fn new(store: Store, launcher: Launcher, shutdown: Shutdown) -> Self {
        Self { store, launcher, shutdown, open: Arc::default() }
    }

    /// With no `url`, it opens where a plan that uses the profile begins.
    pub async fn open_window(&self, name: &str, url: Option<&str>) -> Result<PlainWindow> {
        let url = match url.filter(|url| !url.trim().is_empty()) {
            Some(url) => Some(url.to_owned()),
            None => self.users().await?.into_iter().find(|user| user.profile == name).and_then(|user| user.start),
        };
        let url = url.map(|url| self.launcher.web_address(&url)).transpose()?;
        self.launcher.open_plain_window(name, url.as_deref().unwrap_or("about:blank")).await
    }

    /// The plans that were taught in a profile, or are scheduled with one.
    async fn users(&self) -> Result<Vec<User>> {
        let (schedules, mut users) = (self.store.schedules().await?, Vec::new());
        for summary in self.store.plans().await? {
            let Ok(stored) = self.store.plan(&summary.name).await else { continue };
            let scheduled = schedules.iter().filter(|(it, _)| it.plan == summary.name).flat_map(|(it, _)| &it.profile);
            let profiles: HashSet<_> = scheduled.chain(&stored.plan.profile).cloned().collect();
            let user = |profile| User { profile, plan: summary.name.clone(), start: stored.plan.start_address() };
            users.extend(profiles.into_iter().map(user));
        }
        Ok(users)
    }
}

struct User {
    profile: String,
    plan: String,
    start: Option<String>,
}

#[async_trait]
impl ProfilesApi for Profiles {
    async fn profile_states(&self) -> Result<Vec<ProfileState>> {
        let (users, schedules) = (self.users().await?, self.store.schedules().await?);
        let state = |name: String| {
            let mut scheduled = schedules.iter().filter(|(it, _)| it.profile.as_ref() == Some(&name));
            Ok(ProfileState {
                used_at: self.launcher.profile(&name, false)?.renewed_at(),
                plans: users.iter().filter(|user| user.profile == name).map(|user| user.plan.clone()).collect(),
                is_signed_out: scheduled.any(|(it, _)| it.signed_out_at.is_some()),
                is_open: self.open.lock().contains(&name),
                name,
            })
        };
        self.store.profiles().into_iter().filter(|name| mynah_model::validate_name(name).is_ok()).map(state).collect()
    }

    async fn sign_in_to_profile(&self, name: String, url: Option<String>) -> Result<()> {
        if self.open.lock().contains(&name) {
            return Err(ProblemKind::Conflict.because("A window on this profile is open already. Sign in there."));
        }
        let (window, open, shutdown) =
            (self.open_window(&name, url.as_deref()).await?, self.open.clone(), self.shutdown.token());
        open.lock().insert(name.clone());
        self.shutdown.spawn(async move {
            if let Err(error) = window.keep(shutdown.cancelled()).await {
                tracing::warn!(%error, "a sign-in was not kept");
            }
            open.lock().remove(&name);
        });
        Ok(())
    }

    async fn delete_profile(&self, name: String) -> Result<()> {
        if !self.store.profiles().contains(&name) {
            return Err(ProblemKind::NotFound
                .because(format!("There is no profile “{name}”. “mynah profiles list” names them.")));
        }
        let schedules = self.store.schedules().await?;
        if let Some((schedule, _)) = schedules.iter().find(|(it, _)| it.profile.as_ref() == Some(&name)) {
            let why = format!("A schedule of “{}” runs with this profile. Delete that schedule first.", schedule.plan);
            return Err(ProblemKind::Conflict.because(why));
        }
        let profile = self.launcher.profile(&name, true)?;
        tokio::task::spawn_blocking(move || profile.delete()).await.map_err(failed)?.map_err(failed)
    }
}
