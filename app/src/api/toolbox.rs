//! The server functions for recipes, topics and sentences.

use leptos::{prelude::*, server_fn::codec::Json};
use mynah_model::*;
use serde_json::Value;

use super::*;

#[server(endpoint = "recipes/list", input = Json)]
pub async fn list_recipes() -> Result<Vec<RecipeInfo>, ApiError> {
    Ok(backend()?.recipes().await?)
}

#[server(endpoint = "recipes/runs", input = Json)]
pub async fn list_recipe_runs(name: String) -> Result<Vec<RecipeRun>, ApiError> {
    Ok(backend()?.recipe_runs(name).await?)
}

/// `url` is opened first, in the browser of the browser commands.
#[server(endpoint = "recipes/run", input = Json)]
pub async fn run_recipe(name: String, params: Option<Vars>, url: Option<String>) -> Result<Value, ApiError> {
    Ok(backend()?.run_recipe_at(name, params, url).await?)
}

#[server(endpoint = "topics/list", input = Json)]
pub async fn list_topics() -> Result<Vec<Topic>, ApiError> {
    Ok(backend()?.topic_list().await?)
}

#[server(endpoint = "topics/get", input = Json)]
pub async fn get_topic(id: String) -> Result<TopicView, ApiError> {
    Ok(backend()?.topic(id).await?)
}

/// What a sentence may mean, the likeliest first. Nothing is run.
#[server(endpoint = "tasks/match", input = Json)]
pub async fn match_task(sentence: String) -> Result<Vec<Fit>, ApiError> {
    Ok(backend()?.fits(sentence).await?)
}

/// Has Computer Use do the task, and gives the name of the plan that was learned from it.
#[server(endpoint = "tasks/explore", input = Json)]
pub async fn explore_task(sentence: String) -> Result<String, ApiError> {
    Ok(backend()?.explore_task(sentence).await?)
}
