//! A plan's secrets, for runs that nobody attends. They are looked up for each run, and Mynah stores none itself.

use async_trait::async_trait;
use mynah_app::api::SecretsApi;
use mynah_model::{Plan, ProblemKind, Vars, secret_variable};
use mynah_store::Store;

use crate::{
    config,
    error::{Result, failed},
};

const KEYRING_SERVICE: &str = "mynah";

/// Where the system keyring has a plan's secret.
fn keyring_entry(plan: &str, name: &str) -> keyring::Result<keyring::Entry> {
    keyring::Entry::new(KEYRING_SERVICE, &format!("{plan}/{name}"))
}

#[derive(Clone)]
pub struct Secrets {
    store: Store,
}

impl Secrets {
    pub(crate) fn new(store: Store) -> Self {
        Self { store }
    }

    /// Each of a plan's secrets that is `given`, in the environment, or in the system keyring.
    pub async fn for_plan(&self, plan: &Plan, given: &Vars) -> Vars {
        let mut secrets = Vars::new();
        for name in &plan.secrets {
            let known = given.get(name).cloned().filter(|value| !value.is_empty()).or_else(|| config::secret(name));
            let (plan, key) = (plan.name.clone(), name.clone());
            let value = match known {
                None => tokio::task::spawn_blocking(move || keyring_entry(&plan, &key).ok()?.get_password().ok())
                    .await
                    .ok()
                    .flatten(),
                known => known,
            };
            secrets.extend(value.map(|value| (name.clone(), value)));
        }
        secrets
    }

    /// What the keyring has for a plan goes to its new name.
    pub(crate) async fn rename(plan: Plan, to: String) {
        let shift = move || {
            for name in &plan.secrets {
                let (Ok(old), Ok(new)) = (keyring_entry(&plan.name, name), keyring_entry(&to, name)) else { continue };
                old.get_password()
                    .and_then(|value| new.set_password(&value))
                    .and_then(|()| old.delete_credential())
                    .ok();
            }
        };
        tokio::task::spawn_blocking(shift).await.ok();
    }

    /// Puts a secret in the system keyring, or with `None` takes it out.
    pub async fn keep(&self, plan: &str, name: &str, value: Option<String>) -> Result<()> {
        if value.is_some() && !self.store.plan(plan).await?.plan.secrets.iter().any(|secret| secret == name) {
            return Err(ProblemKind::Invalid
                .because(format!("“{plan}” has no secret “{name}”. “mynah plans show” lists its secrets.")));
        }
        let (plan, key) = (plan.to_owned(), name.to_owned());
        let keep = move || {
            keyring_entry(&plan, &key)
                .and_then(|entry| value.map_or_else(|| entry.delete_credential(), |value| entry.set_password(&value)))
        };
        let refused = |error| {
            ProblemKind::Failed.because(format!(
                "The system keyring refused: {error}. Unlock it, or set {} instead.",
                secret_variable(name)
            ))
        };
        tokio::task::spawn_blocking(keep).await.map_err(failed)?.map_err(refused)
    }
}

#[async_trait]
impl SecretsApi for Secrets {
    async fn lacking_secrets(&self, plan: String) -> Result<Vec<String>> {
        let plan = self.store.plan(&plan).await?.plan;
        let known = self.for_plan(&plan, &Vars::new()).await;
        Ok(plan.secrets.into_iter().filter(|name| !known.contains_key(name)).collect())
    }

    async fn keep_secret(&self, plan: String, name: String, value: String) -> Result<()> {
        self.keep(&plan, &name, Some(value)).await
    }
}
