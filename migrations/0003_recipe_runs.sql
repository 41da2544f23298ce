CREATE TABLE recipe_runs (
    id TEXT PRIMARY KEY,
    recipe TEXT NOT NULL,
    body TEXT NOT NULL
);

CREATE INDEX recipe_runs_by_recipe ON recipe_runs (recipe, id);
