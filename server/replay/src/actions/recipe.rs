//! The step that calls a recipe.

use std::time::Duration;

use mynah_model::{RecipeCall, Step};

use crate::{
    runner::{Applied, Runner},
    stop::{Cause, Facility, Result},
};

pub async fn call(
    run: &mut Runner,
    step: &Step,
    RecipeCall { value: name, params, into }: &RecipeCall,
) -> Result<Applied> {
    let call = run.recipes.clone().ok_or(Cause::Unavailable(Facility::Recipes))?;
    run.tabs.until_idle().await;
    let applied = run.about_to_act(&run.tab().main_frame());
    let params = params.iter().map(|(name, value)| (name.clone(), run.values.render(value))).collect();
    let result = call(name.clone(), params, run.tab().clone(), step.timeout_ms.map(Duration::from_millis)).await;
    let result = result.map_err(|why| Cause::RecipeFailed { name: name.clone(), why })?;
    if let Some(into) = into {
        let only = result.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.values().next());
        let value = only.unwrap_or(&result);
        run.values.capture(into, &value.as_str().map_or_else(|| value.to_string(), String::from));
    }
    Ok(applied)
}
