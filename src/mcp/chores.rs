//! The MCP tools for what is around a plan's clicks: its settings, its memory, its sheets and its schedules.

use std::path::{Path, PathBuf};

use mynah_model::{Repeats, Schedule, Setting, Vars};
use mynah_server::{
    Mynah, Result,
    api::{BatchesApi, MemoryApi, PlansApi, SchedulesApi},
    read_sheet,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::commands::plans::plan_in_words;

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "command", rename_all = "snake_case", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Chore {
    /// Shows a saved plan's variables and numbered steps.
    Show { plan: String },
    /// Changes what a plan does around its clicks: memory, columns, groups, conditions, files, messages and other plans.
    Set { plan: String, setting: Setting },
    /// Lists what a plan remembers as done.
    Memory { plan: String },
    /// Forgets an entry of a plan's memory, so that the next run does it.
    Forget { plan: String, key: String },
    /// Runs a plan for each row of a CSV or XLSX file that it has not run yet, or with `preview` only says how it would read it.
    Sheet {
        plan: String,
        path: PathBuf,
        #[serde(default)]
        preview: bool,
        /// That of a CSV file which is not UTF-8, such as windows-1252.
        encoding: Option<String>,
    },
    /// Runs a plan, or a sheet, at set times while “mynah serve” runs. `when` is a cron line or such as "every 15 minutes".
    Schedule { plan: String, when: String, zone: Option<String>, sheet: Option<String> },
}

impl Chore {
    pub async fn perform(self, mynah: &Mynah, profile: Option<String>) -> Result<Value> {
        Ok(match self {
            Self::Show { plan } => json!(plan_in_words(&mynah.plans.get_plan(plan).await?.plan)),
            Self::Set { plan, setting } => json!(plan_in_words(&mynah.plans.set(&plan, setting).await?)),
            Self::Memory { plan } => json!(mynah.memory.list_memory(plan).await?),
            Self::Forget { plan, key } => mynah.memory.forget(plan, key).await.map(|()| json!("Forgotten."))?,
            Self::Sheet { plan, path, preview, encoding } => {
                run_sheet(mynah, &plan, (&path, &read_sheet(&path, encoding.as_deref())?), preview, profile).await?
            }
            Self::Schedule { plan, when, zone, sheet } => {
                let schedule =
                    Schedule { plan, when, zone: zone.unwrap_or_default(), sheet, profile, ..Schedule::default() };
                json!(mynah.schedules.save_schedule(schedule).await?)
            }
        })
    }
}

async fn run_sheet(
    mynah: &Mynah,
    plan: &str,
    (path, bytes): (&Path, &[u8]),
    only_previews: bool,
    profile: Option<String>,
) -> Result<Value> {
    let preview = mynah.batches.preview(plan, bytes, &Vars::new()).await?;
    if only_previews {
        return Ok(json!(preview));
    }
    let done = tokio_util::sync::CancellationToken::new();
    let (_worker, _ending) = (mynah.worker.for_batches_only().serve(done.clone()), done.drop_guard());
    let (batch, results) = mynah.batches.run_file(plan, (path, bytes), &Vars::new(), profile, Repeats::Skip).await?;
    let state = mynah.batches.get_batch(batch.id).await?;
    let failures: Vec<_> = state
        .rows
        .iter()
        .filter(|job| job.state.is_failure())
        .map(|job| json!({"row": job.place, "error": job.error}))
        .collect();
    Ok(json!({"batch": state.batch, "failures": failures, "warnings": preview.warnings, "results": results}))
}
