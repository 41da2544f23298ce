//! The recipes that are in the binary.

use crate::Recipe;

macro_rules! example {
    ($name:literal) => {
        (
            $name,
            include_str!(concat!("../examples/", $name, "/recipe.md")),
            include_str!(concat!("../examples/", $name, "/recipe.js")),
        )
    };
}

/// Each one's name, `recipe.md` and `recipe.js`.
pub const EXAMPLES: [(&str, &str, &str); 4] =
    [example!("inspect_tab"), example!("article_markdown"), example!("thread_comments"), example!("video_captions")];

pub fn all() -> impl Iterator<Item = Recipe> {
    EXAMPLES.iter().filter_map(|(_, manifest, script)| {
        let mut recipe = Recipe::parse(manifest, |_| Ok(script.to_string())).ok()?;
        recipe.info.source = "example".into();
        Some(recipe)
    })
}
