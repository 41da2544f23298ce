//! The operations on recipes, topics and sentences.

use mynah_model::*;
use serde_json::Value;

use super::operations::operations;

operations! {
    /// Recipes, and their runs.
    trait RecipesApi {
        "recipes/list" => fn list_recipes() -> Vec<RecipeInfo>;
        "recipes/runs" => fn list_recipe_runs(name: String) -> Vec<RecipeRun>;
        /// `url` is opened first, in the browser of the browser commands.
        "recipes/run" => fn run_recipe(name: String, params: Option<Vars>, url: Option<String>) -> Value;
    }

    /// Topics, with their logs and transcripts.
    trait TopicsApi {
        "topics/list" => fn list_topics() -> Vec<Topic>;
        "topics/get" => fn get_topic(id: String) -> TopicView;
    }

    /// Tasks that are given as a sentence.
    trait TasksApi {
        /// What a sentence may mean, the likeliest first. Nothing is run.
        "tasks/match" => fn match_task(sentence: String) -> Vec<Fit>;
        /// Has Computer Use do the task, and gives the name of the plan that was learned from it.
        "tasks/explore" => fn explore_task(sentence: String) -> String;
    }
}
