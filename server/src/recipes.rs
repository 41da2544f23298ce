//! Running recipes, for a person, an agent or a step of a plan.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::FutureExt;
use mynah_browser::Tab;
use mynah_model::{Action, LogLine, Plan, ProblemKind, RecipeRun, RunOptions, Runtime, Vars, shorten};
use mynah_recipes::{Invocation, Recipe, Shelf};
use mynah_replay::RecipeCaller;
use serde_json::{Map, Value, json};

use crate::{BrowserChoice, Mynah, Result, agent::evaluate_recipe};

const LIMIT: Duration = Duration::from_secs(300);

#[derive(Clone, Default)]
pub struct RecipeOptions {
    pub env: Vars,
    pub limit: Option<Duration>,
    pub browser: BrowserChoice,
}

impl Mynah {
    pub fn shelf(&self) -> Shelf {
        Shelf::new(self.store.home())
    }

    /// Gives its result and its log.
    pub async fn run_recipe(&self, name: &str, params: Value, options: &RecipeOptions) -> Result<(Value, String)> {
        self.run_recipe_in(&self.shelf().get(name)?, params, options, None).await
    }

    /// `params` are text, as a form or a step has them.
    pub async fn run_recipe_with_text(
        &self,
        name: &str,
        params: &Vars,
        options: &RecipeOptions,
        tab: Option<Tab>,
    ) -> Result<Value> {
        let recipe = self.shelf().get(name)?;
        let typed = |(name, text): (&String, &String)| {
            (name.clone(), recipe.info.inputs.get(name).map_or_else(|| json!(text), |input| input.value_of(text)))
        };
        Ok(self.run_recipe_in(&recipe, params.iter().map(typed).collect::<Map<_, _>>().into(), options, tab).await?.0)
    }

    async fn run_recipe_in(
        &self,
        recipe: &Recipe,
        params: Value,
        options: &RecipeOptions,
        tab: Option<Tab>,
    ) -> Result<(Value, String)> {
        let (params, limit, name) = (recipe.bind(params)?, options.limit.unwrap_or(LIMIT), &recipe.info.name);
        let (started_at, began, is_step) = (mynah_store::now(), Instant::now(), tab.is_some());
        let result = match (recipe.info.runtime, tab) {
            (Runtime::ChromeJs, Some(tab)) => {
                evaluate_recipe(&tab, &recipe.source, &params, limit).await.map(|value| (value, String::new()))
            }
            (Runtime::ChromeJs, None) => self
                .run_in_browser(&options.browser, recipe.source.clone(), params.clone(), limit)
                .await
                .map(|value| (value, String::new())),
            (Runtime::Plan, _) => self
                .call_plan(&recipe.source, &params, &options.browser, limit)
                .await
                .map(|value| (value, String::new())),
            _ => recipe.run_program(Invocation { params: &params, env: &options.env, limit }).await.map_err(Into::into),
        };
        // A step's parameters may be a plan's secrets, which its result may echo. Its own run tells of it.
        if !is_step {
            let output =
                shorten(&result.as_ref().map_or_else(ToString::to_string, |(value, _)| value.to_string()), 1000);
            let run =
                RecipeRun { ok: result.is_ok(), output, started_at, duration_ms: began.elapsed().as_millis() as u64 };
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
            self.note_in_topic(line, &result);
        }
        result
    }

    /// Runs a saved plan to its end, and gives what it brought back. A stop is an error.
    pub async fn call_plan(
        &self,
        name: &str,
        params: &Map<String, Value>,
        browser: &BrowserChoice,
        limit: Duration,
    ) -> Result<Value> {
        let plan = self.store.plan(name).await?.plan;
        let mut vars: Vars = params
            .iter()
            .map(|(name, value)| (name.clone(), value.as_str().map_or_else(|| value.to_string(), String::from)))
            .collect();
        vars.extend(self.secrets_for(&plan, &vars).await);
        let run = self
            .start_run(
                plan,
                RunOptions {
                    vars,
                    cdp: browser.cdp.clone(),
                    profile: browser.profile.clone(),
                    ..RunOptions::default()
                },
            )
            .await?;
        // A caller that gives up takes the run with it.
        let abort = run.abort.clone().drop_guard();
        if tokio::time::timeout(limit, run.result()).await.is_err() {
            drop(abort);
        }
        let summary = run.result().await;
        if let Some(failure) = summary.failure {
            return Err(ProblemKind::Failed.because(failure));
        }
        let files: Vec<_> = summary
            .downloads
            .iter()
            .chain(summary.sounds.iter().map(|sound| &sound.path))
            .map(|path| self.store.home().join(path))
            .collect();
        let rows = if summary.row_count > 0 { self.store.rows_of(&run.id).await? } else { Vec::new() };
        let parts = [
            ("runId", json!(run.id)),
            ("captured", json!(summary.captured)),
            ("rows", json!(rows)),
            ("files", json!(files)),
        ];
        Ok(parts
            .into_iter()
            .filter(|(_, value)| *value != json!([]) && *value != json!({}))
            .map(|(name, value)| (name.to_owned(), value))
            .collect::<Map<_, _>>()
            .into())
    }

    /// What does a plan's `recipe` steps, once their recipes are known to be there.
    pub(crate) fn recipe_caller(&self, plan: &Plan) -> Result<RecipeCaller> {
        for step in plan.steps.iter().filter(|step| step.action == Action::Recipe && !step.disabled) {
            if self.shelf().get(step.value.as_deref().unwrap_or_default())?.info.runtime == Runtime::Plan {
                return Err(ProblemKind::Invalid.because(format!(
                    "Step {} calls a recipe that is a plan. Call both from a workflow instead.",
                    step.id
                )));
            }
        }
        let mynah = self.clone();
        Ok(Arc::new(move |name, params, tab, limit| {
            let (mynah, options) = (mynah.clone(), RecipeOptions { limit, ..RecipeOptions::default() });
            async move {
                mynah.run_recipe_with_text(&name, &params, &options, Some(tab)).await.map_err(|problem| problem.message)
            }
            .boxed()
        }))
    }
}
