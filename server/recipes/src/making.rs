//! New recipes, and copies of old ones.

use std::{
    fs,
    path::{Path, PathBuf},
};

use mynah_model::{Plan, Runtime, template};
use serde_json::{Value, json};

use crate::{
    Error, Registry, Result,
    examples::EXAMPLES,
    recipe::{MANIFEST, is_name, script_name},
};

fn starter(runtime: Runtime) -> &'static str {
    match runtime {
        Runtime::ChromeJs => {
            "(async () => {\n  const params = window.__FRAGO_PARAMS__;\n  return { title: document.title, params };\n})();\n"
        }
        Runtime::Python => {
            "import json\nimport sys\n\nparams = json.loads(sys.argv[1])\nprint(json.dumps({\"params\": params}))\n"
        }
        Runtime::Shell | Runtime::Plan => "#!/bin/sh\nprintf '{\"params\": %s}\\n' \"$1\"\n",
    }
}

fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (entry, target) = entry.map(|entry| (entry.path(), to.join(entry.file_name())))?;
        if entry.is_dir() { copy_folder(&entry, &target)? } else { _ = fs::copy(&entry, &target)? }
    }
    Ok(())
}

impl Registry {
    fn free_folder(&self, name: &str, kind: &str, in_project: bool) -> Result<PathBuf> {
        if !is_name(name) {
            return Err(Error::Input(format!("“{name}” cannot name a recipe. Use letters, digits, _ and -")));
        }
        let folder = if in_project { &self.project } else { &self.user }.join(kind).join(name);
        if folder.exists() { Err(Error::Exists(folder)) } else { Ok(folder) }
    }

    /// With a `plan`, its variables are the inputs.
    pub fn create(&self, name: &str, runtime: Runtime, plan: Option<&Plan>, in_project: bool) -> Result<PathBuf> {
        let folder = self.free_folder(name, kind_folder(runtime, false), in_project)?;
        let goal = plan.map(|plan| template::render(&plan.goal, &plan.vars)).filter(|goal| !goal.is_empty());
        let about = Value::from(mynah_model::shorten(goal.as_deref().unwrap_or("Say here what it does"), 200));
        let input = |(name, value): (&String, &String)| {
            format!(
                "\n  {}: {}",
                json!(name),
                json!({"type": "string", "required": true, "description": format!("For example: {value}")})
            )
        };
        let inputs: String = plan
            .iter()
            .flat_map(|plan| plan.vars.iter().filter(|(name, _)| !plan.dates.contains_key(*name)))
            .map(input)
            .collect();
        let lines = [
            format!("---\nname: {}\ntype: atomic\nruntime: {}", json!(name), runtime.as_str()),
            plan.map_or(String::new(), |plan| format!("\nplan: {}", json!(plan.name))),
            format!(
                "\nversion: \"1.0\"\ndescription: {about}\nuse_cases: [{about}]\noutput_targets: [stdout, file, clipboard]"
            ),
            format!("\ninputs:{}\n---\n", if inputs.is_empty() { " {}" } else { &inputs }),
        ];
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(MANIFEST), lines.concat())?;
        if let Some(script) = script_name(runtime) {
            fs::write(folder.join(script), starter(runtime))?;
        }
        Ok(folder)
    }

    /// The copy hides the recipe that it was made from.
    pub fn copy(&self, name: &str, in_project: bool) -> Result<PathBuf> {
        let recipe = self.get(name)?;
        let folder = self.free_folder(name, kind_folder(recipe.info.runtime, recipe.info.is_workflow), in_project)?;
        match EXAMPLES.iter().find(|(own, ..)| *own == name && recipe.info.path.is_none()) {
            Some((_, manifest, script)) => {
                fs::create_dir_all(&folder)?;
                fs::write(folder.join(MANIFEST), manifest)
                    .and_then(|()| fs::write(folder.join("recipe.js"), script))?;
            }
            None => copy_folder(&recipe.folder, &folder)?,
        }
        Ok(folder)
    }
}

fn kind_folder(runtime: Runtime, is_workflow: bool) -> &'static str {
    match runtime {
        _ if is_workflow => "workflows",
        Runtime::ChromeJs | Runtime::Plan => "atomic/chrome",
        Runtime::Python | Runtime::Shell => "atomic/system",
    }
}
