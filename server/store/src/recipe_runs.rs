//! The latest runs of each recipe.

use mynah_model::RecipeRun;

use crate::{Result, Store, new_id};

const KEPT: i64 = 50;

impl Store {
    pub async fn add_recipe_run(&self, recipe: &str, run: &RecipeRun) -> Result<()> {
        let insert = sqlx::query("INSERT INTO recipe_runs (id, recipe, body) VALUES ($1, $2, $3)");
        insert.bind(new_id()).bind(recipe).bind(serde_json::to_string(run)?).execute(&self.pool).await?;
        let trim = sqlx::query(
            "DELETE FROM recipe_runs WHERE recipe = $1 AND id <= (SELECT id FROM recipe_runs WHERE recipe = $1 ORDER BY id DESC LIMIT 1 OFFSET $2)",
        );
        trim.bind(recipe).bind(KEPT).execute(&self.pool).await?;
        Ok(())
    }

    /// The newest first.
    pub async fn recipe_runs(&self, recipe: &str) -> Result<Vec<RecipeRun>> {
        let bodies: Vec<String> = sqlx::query_scalar("SELECT body FROM recipe_runs WHERE recipe = $1 ORDER BY id DESC")
            .bind(recipe)
            .fetch_all(&self.pool)
            .await?;
        bodies.iter().map(|body| Ok(serde_json::from_str(body)?)).collect()
    }
}
