//! Where recipes are kept, and which of them hides which.

use std::path::{Path, PathBuf};

use crate::{Error, Recipe, Result, examples, recipe::MANIFEST};

const PROJECT: &str = ".mynah/recipes";
/// In this folder, in each above it, and in the user's home folder.
const FRAGO: [&str; 2] = [".frago/recipes", ".frago/community-recipes"];
/// As deep as `atomic/chrome/NAME`.
const DEPTH: usize = 3;

pub struct Registry {
    /// The nearest that exists, or else where one would be made.
    pub(crate) project: PathBuf,
    pub(crate) user: PathBuf,
    /// Searched after those two.
    further: Vec<PathBuf>,
}

fn folders_in(root: &Path, depth: usize) -> Vec<PathBuf> {
    if root.join(MANIFEST).exists() {
        return vec![root.into()];
    }
    let mut inner: Vec<_> = std::fs::read_dir(root)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| depth > 0 && path.is_dir())
        .collect();
    inner.sort();
    inner.iter().flat_map(|folder| folders_in(folder, depth - 1)).collect()
}

impl Registry {
    pub fn new(home: &Path, further: &[PathBuf], user_home: Option<&Path>) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let project = here
            .ancestors()
            .map(|folder| folder.join(PROJECT))
            .find(|path| path.is_dir())
            .unwrap_or_else(|| here.join(PROJECT));
        let of_frago = here.ancestors().chain(user_home).flat_map(|folder| FRAGO.map(|name| folder.join(name)));
        let further = further.iter().cloned().chain(of_frago.filter(|path| path.is_dir())).collect();
        Self { project, user: home.join("recipes"), further }
    }

    /// One of each name. One that is not valid is among them, and hides those behind it as any other would.
    pub fn all(&self) -> Vec<Recipe> {
        let roots = [(&self.project, "project"), (&self.user, "user")]
            .into_iter()
            .chain(self.further.iter().map(|root| (root, "user")));
        let kept = roots.flat_map(|(root, source)| {
            folders_in(root, DEPTH).into_iter().map(move |folder| Recipe::read(&folder, source))
        });
        let mut all: Vec<Recipe> = Vec::new();
        for recipe in kept.chain(examples::all()) {
            if all.iter().all(|earlier| earlier.info.name != recipe.info.name) {
                all.push(recipe);
            }
        }
        let names: Vec<_> = all.iter().map(|recipe| recipe.info.name.clone()).collect();
        for recipe in &mut all {
            let missing = recipe.dependencies.iter().find(|name| !names.contains(name));
            recipe.info.problem = recipe
                .info
                .problem
                .take()
                .or(missing.map(|name| format!("it depends on “{name}”, which is not there")));
        }
        all
    }

    /// A valid one.
    pub fn get(&self, name: &str) -> Result<Recipe> {
        let all = self.all();
        let named = |name: &str| all.iter().find(|recipe| recipe.info.name == name);
        let mut recipe = named(name).cloned().ok_or_else(|| Error::Missing(name.into()))?;
        let mut open = recipe.dependencies.clone();
        while let Some(callee) = open.pop() {
            if !recipe.callees.contains(&callee) {
                open.extend(named(&callee).into_iter().flat_map(|it| it.dependencies.clone()));
                recipe.callees.push(callee);
            }
        }
        match recipe.info.problem {
            Some(problem) => Err(Error::Invalid { name: name.into(), problem }),
            None => Ok(recipe),
        }
    }
}
