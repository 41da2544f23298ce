//! Plans and recipes as tools: a call runs one to its end, and gives what it brought back.
//!
//! A recipe's run is stored, and noted in the active topic without any secret among its parameters.

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use mynah_app::api::RecipesApi;
use mynah_model::{
    LogLine, Plan, ProblemKind, RecipeInfo, RecipeRun, RunOptions, RunSummary, Runtime, Sending, Vars, shorten,
};
use mynah_recipes::Recipe;
use mynah_store::Store;
use mynah_topics::Topics;
use serde_json::{Map, Value, json};

use super::{client::BrowserClient, commands::BrowserCommand, protocol::BrowserChoice};
use crate::{
    error::Result,
    plans::Plans,
    recipes::{DEFAULT_TIMEOUT, Recipes, run_program, typed_params},
    runs::{LiveRun, Runs},
    secrets::Secrets,
    topic_log,
};

/// How much of a recipe's result is stored.
const LONGEST_OUTPUT: usize = 200_000;

/// The parameter that makes a call of a plan a rehearsal.
pub const REHEARSE: &str = "rehearse";

#[derive(Clone, Default)]
pub struct RecipeOptions {
    pub env: Vars,
    pub limit: Option<Duration>,
    pub browser: BrowserChoice,
}

#[derive(Clone)]
pub struct Tools {
    store: Store,
    topics: Topics,
    plans: Plans,
    recipes: Recipes,
    runs: Runs,
    secrets: Secrets,
    browser: BrowserClient,
}

impl Tools {
    pub(crate) fn new(
        store: Store,
        topics: Topics,
        plans: Plans,
        recipes: Recipes,
        runs: Runs,
        secrets: Secrets,
        browser: BrowserClient,
    ) -> Self {
        Self { store, topics, plans, recipes, runs, secrets, browser }
    }

    /// The plans and the valid recipes.
    pub async fn list(&self) -> Result<(Vec<Plan>, Vec<RecipeInfo>)> {
        let (plans, mut recipes) = (self.plans.all().await?, self.list_recipes().await?);
        recipes.retain(|info| info.problem.is_none());
        Ok((plans, recipes))
    }

    /// Gives its result and its log.
    pub async fn call_recipe(&self, name: &str, params: Value, options: &RecipeOptions) -> Result<(Value, String)> {
        self.call(&self.recipes.registry().get(name)?, params, options).await
    }

    /// `params` are text, as a form or a sentence has them.
    pub async fn call_recipe_with_text(&self, name: &str, params: &Vars, options: &RecipeOptions) -> Result<Value> {
        let recipe = self.recipes.registry().get(name)?;
        Ok(self.call(&recipe, typed_params(&recipe, params), options).await?.0)
    }

    async fn call(&self, recipe: &Recipe, params: Value, options: &RecipeOptions) -> Result<(Value, String)> {
        let (params, limit, name) = (recipe.bind(params)?, options.limit.unwrap_or(DEFAULT_TIMEOUT), &recipe.info.name);
        let (started_at, began) = (mynah_store::now(), Instant::now());
        let (source, without_log) = (&recipe.source, |value| (value, String::new()));
        let result = match recipe.info.runtime {
            Runtime::ChromeJs => {
                self.browser.run_script(&options.browser, source.clone(), params.clone(), limit).await.map(without_log)
            }
            Runtime::Plan => self.call_plan(source, &params, &options.browser, limit).await.map(without_log),
            _ => run_program(recipe, &params, &options.env, limit).await,
        };
        let output =
            shorten(&result.as_ref().map_or_else(ToString::to_string, |(value, _)| value.to_string()), LONGEST_OUTPUT);
        let run = RecipeRun { ok: result.is_ok(), output, started_at, duration_ms: began.elapsed().as_millis() as u64 };
        self.store
            .add_recipe_run(name, &run)
            .await
            .unwrap_or_else(|error| tracing::warn!(%error, "a recipe's run could not be stored"));
        let plan = self.store.plan(&recipe.source).await.ok().filter(|_| recipe.info.runtime == Runtime::Plan);
        let secrets = plan.map(|stored| stored.plan.secrets).unwrap_or_default();
        let data = json!({"recipe": name, "params": params.into_iter().filter(|(name, _)| !secrets.contains(name)).collect::<Map<_, _>>()});
        let line = LogLine {
            action: "recipe".into(),
            action_type: Some("recipe_execution".into()),
            execution_method: Some("recipe".into()),
            data,
            ..LogLine::default()
        };
        topic_log::note(&self.topics, line, &result);
        result
    }

    /// A number that changes when a plan or a recipe does.
    pub async fn edition(&self) -> Result<u64> {
        let plans: BTreeSet<_> =
            self.store.plans().await?.into_iter().map(|plan| (plan.name, plan.updated_at)).collect();
        let mut hasher = DefaultHasher::new();
        (plans, json!(self.list_recipes().await?).to_string()).hash(&mut hasher);
        Ok(hasher.finish())
    }

    /// Runs a saved plan to its end, and gives what it brought back. A stop is an error.
    pub async fn call_plan(
        &self,
        name: &str,
        params: &Map<String, Value>,
        browser: &BrowserChoice,
        limit: Duration,
    ) -> Result<Value> {
        let run = self.start_plan(self.store.plan(name).await?.plan, params, browser).await?;
        // A caller that gives up takes the run with it.
        let abort = run.abort_guard();
        if tokio::time::timeout(limit, run.result()).await.is_err() {
            drop(abort);
        }
        self.result_of(run.result().await).await
    }

    pub async fn start_plan(
        &self,
        plan: Plan,
        params: &Map<String, Value>,
        browser: &BrowserChoice,
    ) -> Result<Arc<LiveRun>> {
        let mut params = params.clone();
        let sending = match plan.inputs().all(|name| name != REHEARSE).then(|| params.shift_remove(REHEARSE)).flatten()
        {
            None | Some(Value::Null | Value::Bool(false)) => Sending::AtOnce,
            Some(Value::Bool(true)) => Sending::Rehearsal,
            Some(_) => return Err(ProblemKind::Invalid.because(format!("“{REHEARSE}” must be true or false."))),
        };
        let lists = plan.line_variables();
        let mut vars: Vars =
            params.iter().map(|(name, value)| (name.clone(), text_of(value, lists.contains(&name.as_str())))).collect();
        vars.extend(self.secrets.for_plan(&plan, &vars).await);
        let (cdp, profile) = (browser.cdp.clone(), browser.profile.clone());
        self.runs.start(plan, RunOptions { vars, cdp, profile, sending, ..RunOptions::default() }).await
    }

    /// What a run that has ended brought back. A stop is an error.
    pub async fn result_of(&self, summary: RunSummary) -> Result<Value> {
        if let Some(failure) = summary.failure {
            let left = summary.items.left.iter().map(ToString::to_string);
            let lines =
                [failure.to_string()].into_iter().chain(left).chain(summary.changes.iter().map(ToString::to_string));
            return Err(ProblemKind::Failed.because(lines.collect::<Vec<_>>().join("\n")));
        }
        let files: Vec<_> = summary
            .downloads
            .iter()
            .chain(summary.sounds.iter().map(|sound| &sound.path))
            .map(|path| self.store.home().join(path))
            .collect();
        let rows = if summary.row_count > 0 { self.store.rows_of(&summary.run_id).await? } else { Vec::new() };
        let parts = [
            ("runId", json!(summary.run_id)),
            ("evidence", json!(summary.evidence)),
            ("sent", json!(summary.sent)),
            ("changes", json!(summary.changes)),
            ("captured", json!(summary.captured)),
            ("rows", json!(rows)),
            ("files", json!(files)),
            ("items", summary.items.describe().map_or(json!({}), |_| json!(summary.items))),
            ("deliveries", json!(summary.deliveries)),
        ];
        Ok(parts
            .into_iter()
            .filter(|(_, value)| *value != json!([]) && *value != json!({}))
            .map(|(name, value)| (name.to_owned(), value))
            .collect::<Map<_, _>>()
            .into())
    }
}

#[async_trait]
impl RecipesApi for Tools {
    async fn list_recipes(&self) -> Result<Vec<RecipeInfo>> {
        Ok(self
            .recipes
            .registry()
            .all()
            .into_iter()
            .map(|recipe| RecipeInfo {
                plan: (recipe.info.runtime == Runtime::Plan).then_some(recipe.source),
                ..recipe.info
            })
            .collect())
    }

    async fn list_recipe_runs(&self, name: String) -> Result<Vec<RecipeRun>> {
        Ok(self.store.recipe_runs(&name).await?)
    }

    async fn run_recipe(&self, name: String, params: Option<Vars>, url: Option<String>) -> Result<Value> {
        let options = RecipeOptions::default();
        if let Some(url) = url.filter(|url| !url.trim().is_empty()) {
            self.browser.browse(&options.browser, BrowserCommand::Navigate { url }).await?;
        }
        // It outlives the request, which a reload of its page ends.
        let tools = self.clone();
        let running = async move { tools.call_recipe_with_text(&name, &params.unwrap_or_default(), &options).await };
        tokio::spawn(running).await.map_err(crate::error::failed)?
    }
}

/// A variable that holds a list has one value a line.
fn text_of(value: &Value, is_list: bool) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(lines) if is_list => lines.iter().map(|line| text_of(line, false)).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}
