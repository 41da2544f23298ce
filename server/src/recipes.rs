//! Finding recipes, and running one as a script in a tab or as a program. A plan's `recipe` steps are done here.

use std::{path::PathBuf, sync::Arc, time::Duration};

use futures::FutureExt;
use mynah_browser::Tab;
use mynah_model::{ActionKind, Plan, ProblemKind, Runtime, Vars};
use mynah_recipes::{Invocation, Recipe, Registry};
use mynah_replay::RecipeCaller;
use serde_json::{Map, Value, json};

use crate::{
    config,
    error::{Result, failed},
};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Recipes {
    home: PathBuf,
    further_folders: Vec<PathBuf>,
}

impl Recipes {
    pub(crate) fn new(home: PathBuf, further_folders: Vec<PathBuf>) -> Self {
        Self { home, further_folders }
    }

    pub fn registry(&self) -> Registry {
        Registry::new(&self.home, &self.further_folders, std::env::home_dir().as_deref())
    }

    /// What does a plan's `recipe` steps, once their recipes are known to be there.
    pub(crate) fn caller_for(&self, plan: &Plan) -> Result<RecipeCaller> {
        for (step, number) in
            plan.steps.iter().zip(1..).filter(|(step, _)| step.kind() == ActionKind::Recipe && !step.disabled)
        {
            if self.registry().get(step.value().unwrap_or_default())?.info.runtime == Runtime::Plan {
                return Err(ProblemKind::Invalid.because(format!(
                    "Step {number} calls a recipe that is a plan. Call both from a workflow instead."
                )));
            }
        }
        let recipes = self.clone();
        Ok(Arc::new(move |name, params, tab, limit| {
            let recipes = recipes.clone();
            async move { recipes.run_step(&name, &params, &tab, limit).await.map_err(|problem| problem.message) }
                .boxed()
        }))
    }

    /// It is not stored as a recipe's run: its parameters may be a plan's secrets, which its result may echo.
    async fn run_step(&self, name: &str, params: &Vars, tab: &Tab, limit: Option<Duration>) -> Result<Value> {
        let recipe = self.registry().get(name)?;
        let (params, limit) = (recipe.bind(typed_params(&recipe, params))?, limit.unwrap_or(DEFAULT_TIMEOUT));
        match recipe.info.runtime {
            Runtime::ChromeJs => evaluate_recipe(tab, &recipe.source, &params, limit).await,
            Runtime::Plan => Err(failed(format!("The recipe “{name}” has become a plan since this run began"))),
            _ => Ok(run_program(&recipe, &params, &Vars::new(), limit).await?.0),
        }
    }
}

/// Parameters that are text, each as the type that the recipe declares for it.
pub fn typed_params(recipe: &Recipe, params: &Vars) -> Value {
    let typed = |(name, text): (&String, &String)| {
        (name.clone(), recipe.info.inputs.get(name).map_or_else(|| json!(text), |input| input.value_of(text)))
    };
    params.iter().map(typed).collect::<Map<_, _>>().into()
}

/// Gives its result and its log.
pub async fn run_program(
    recipe: &Recipe,
    params: &Map<String, Value>,
    env: &Vars,
    limit: Duration,
) -> Result<(Value, String)> {
    Ok(recipe.run_program(Invocation { params, env, inherited: config::inherited, limit }).await?)
}

/// A recipe's value. Text that is not JSON is its `result`.
pub async fn evaluate_recipe(tab: &Tab, script: &str, params: &Map<String, Value>, limit: Duration) -> Result<Value> {
    tab.evaluate(&format!("window.__FRAGO_PARAMS__ = JSON.parse({})", json!(json!(params).to_string())), limit).await?;
    Ok(match tab.evaluate(script, limit).await? {
        Value::String(text) => serde_json::from_str(&text).unwrap_or_else(|_| json!({"result": text})),
        value => value,
    })
}
