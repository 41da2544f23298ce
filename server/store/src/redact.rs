//! Taking a value out of everything that is stored about a plan.

use std::{collections::BTreeSet, fs, path::Path};

use mynah_model::Plan;
use serde_json::Value;

use crate::{Error, Result, Store, files, recordings::folder_of, run_folder};

impl Store {
    /// Rewrites a plan's revisions, runs and recordings. `in_plan` gets each stored plan, and `in_json` every other
    /// value. Pictures, sound and video cannot be rewritten, so they are deleted.
    pub async fn rewrite(
        &self,
        name: &str,
        in_plan: impl Fn(&mut Plan),
        in_json: impl Fn(&mut Value) + Sync,
    ) -> Result<()> {
        let plan = |body: &str| -> Result<Plan> {
            let mut plan = serde_json::from_str(body)?;
            in_plan(&mut plan);
            Ok(plan)
        };
        let json = |body: &str| -> Result<Value> {
            let mut value = serde_json::from_str(body)?;
            in_json(&mut value);
            Ok(value)
        };
        let recordings = self.recordings_of(name).await?;
        let runs: Vec<(String, String, String)> =
            sqlx::query_as("SELECT id, summary, followed FROM runs WHERE plan = $1")
                .bind(name)
                .fetch_all(&self.pool)
                .await?;
        // The rows come last: after a failure they still tell another try what to take out.
        for (id, ..) in &runs {
            self.rewrite_files(&run_folder(id), &json).await?;
        }
        for id in recordings {
            let recording = match self.recording(&id).await {
                Err(Error::NoRecording(_)) => continue,
                recording => recording?,
            };
            let said = json(&serde_json::json!({"said": recording.said}).to_string())?;
            self.rewrite_files(&folder_of(&id), &json).await?;
            self.set_said(&id, said["said"].as_str().unwrap_or_default()).await?;
        }
        let revisions: Vec<(i64, String)> =
            sqlx::query_as("SELECT revision, body FROM revisions WHERE plan = $1 ORDER BY revision")
                .bind(name)
                .fetch_all(&self.pool)
                .await?;
        let mut transaction = self.pool.begin().await?;
        for (revision, body) in revisions {
            let plan = plan(&body)?;
            let update = sqlx::query("UPDATE revisions SET body = $3 WHERE plan = $1 AND revision = $2");
            update.bind(name).bind(revision).bind(serde_json::to_string(&plan)?).execute(&mut *transaction).await?;
            sqlx::query("UPDATE plans SET goal = $2 WHERE name = $1")
                .bind(name)
                .bind(&plan.goal)
                .execute(&mut *transaction)
                .await?;
        }
        for (id, summary, followed) in runs {
            let update = sqlx::query("UPDATE runs SET summary = $2, followed = $3, proposal = NULL WHERE id = $1");
            update
                .bind(&id)
                .bind(json(&summary)?.to_string())
                .bind(serde_json::to_string(&plan(&followed)?)?)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await?;
        // The old text would stay in the file's free pages and in its journal.
        let sweep = if self.is_on_postgres() {
            "VACUUM FULL plans, revisions, runs, recordings, jobs, schedules"
        } else {
            "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
        };
        sqlx::raw_sql(sweep).execute(&self.pool).await?;
        Ok(())
    }

    async fn rewrite_files(&self, folder: &str, json: &(impl Fn(&str) -> Result<Value> + Sync)) -> Result<()> {
        // Another machine may have taken a value out of the shared files already.
        self.refresh(folder, "").await?;
        rewrite_folder(&self.home.join(folder), json)?;
        self.unshare(folder).await?;
        self.share(folder, &mut Default::default()).await
    }

    /// The recordings that any revision of a plan was learned from.
    pub async fn recordings_of(&self, name: &str) -> Result<BTreeSet<String>> {
        let bodies: Vec<String> =
            sqlx::query_scalar("SELECT body FROM revisions WHERE plan = $1").bind(name).fetch_all(&self.pool).await?;
        let mut ids = BTreeSet::new();
        for body in bodies {
            let plan: Plan = serde_json::from_str(&body)?;
            ids.extend(plan.steps.into_iter().filter_map(|step| step.recording).chain(plan.recording));
        }
        Ok(ids)
    }
}

fn rewrite_folder(folder: &Path, json: &impl Fn(&str) -> Result<Value>) -> Result<()> {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("json" | "jsonl") => {
                let lines: Vec<Value> = files::Log::read(&path)?;
                let lines = lines.iter().map(|line| json(&line.to_string())).collect::<Result<Vec<_>>>()?;
                files::Log::create(path)?.replace(&lines)?;
            }
            Some("jpg" | "webm" | "wav") => fs::remove_file(&path).map_err(files::at(&path))?,
            _ => {}
        }
    }
    Ok(())
}
