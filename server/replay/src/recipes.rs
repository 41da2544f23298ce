//! The step that calls a recipe.

use std::{pin::Pin, sync::Arc, time::Duration};

use mynah_browser::Tab;
use mynah_model::{Step, Vars, template};
use serde_json::Value;

use crate::{
    runner::{Applied, Runner},
    stop::{NOT_REPEATED, Result, Stop},
};

type Calling = Pin<Box<dyn Future<Output = std::result::Result<Value, String>> + Send>>;
/// Runs the recipe of that name, with those inputs, in that tab, for up to that long.
pub type RecipeCaller = Arc<dyn Fn(String, Vars, Tab, Option<Duration>) -> Calling + Send + Sync>;

impl Runner {
    pub async fn call_recipe(&mut self, step: &Step) -> Result<Applied> {
        let call =
            self.run.recipes.clone().ok_or_else(|| Stop::because("A recipe cannot be run here. Run the whole plan"))?;
        self.until_idle().await;
        let (name, applied) = (step.value.clone().unwrap_or_default(), self.about_to_act(&self.tab.main_frame()));
        let params = step.params.iter().map(|(name, value)| (name.clone(), template::render(value, &self.run.vars)));
        let result =
            call(name.clone(), params.collect(), self.tab.clone(), step.timeout_ms.map(Duration::from_millis)).await;
        let result = result
            .map_err(|why| Stop::new(format!("a result from “{name}”"), why.trim_end_matches('.'), NOT_REPEATED))?;
        if let Some(into) = &step.into {
            let only = result.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.values().next());
            let value = only.unwrap_or(&result);
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            self.run.vars.insert(into.clone(), text.clone());
            self.captured.insert(into.clone(), text);
        }
        Ok(applied)
    }
}
