//! One recipe: reading its front matter, and checking parameters against it.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use mynah_model::{RecipeInfo, RecipeInput, Runtime};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Error, Result};

pub const MANIFEST: &str = "recipe.md";

#[derive(Deserialize)]
struct FrontMatter {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    runtime: Runtime,
    version: String,
    description: String,
    use_cases: Vec<String>,
    output_targets: Vec<String>,
    inputs: Option<IndexMap<String, RecipeInput>>,
    /// These two only describe, so no shape of them makes a recipe invalid.
    outputs: Option<Value>,
    tags: Option<Value>,
    dependencies: Option<Vec<String>>,
    env: Option<IndexMap<String, Setting>>,
    secrets: Option<IndexMap<String, Setting>>,
    system_packages: Option<Value>,
    /// For the runtime `plan`: the name of the plan.
    plan: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Setting {
    pub required: bool,
    pub default: Option<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub info: RecipeInfo,
    /// What follows the front matter.
    pub notes: String,
    /// The text of a `chrome-js` script, or the name of a plan.
    pub source: String,
    pub(crate) folder: PathBuf,
    pub(crate) dependencies: Vec<String>,
    /// Its dependencies and theirs. Their secrets must pass through it to reach them.
    pub(crate) callees: Vec<String>,
    pub(crate) env: IndexMap<String, Setting>,
    pub(crate) secrets: IndexMap<String, Setting>,
    pub(crate) uses_system_python: bool,
}

pub fn script_name(runtime: Runtime) -> Option<&'static str> {
    match runtime {
        Runtime::ChromeJs => Some("recipe.js"),
        Runtime::Python => Some("recipe.py"),
        Runtime::Shell => Some("recipe.sh"),
        Runtime::Plan => None,
    }
}

pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.len() <= 100 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

impl Recipe {
    /// One that is not valid has a `problem`, and its folder's name.
    pub fn read(folder: &Path, source: &str) -> Self {
        let file = |name: &str| {
            std::fs::read_to_string(folder.join(name)).map_err(|error| format!("{name} cannot be read: {error}"))
        };
        let mut recipe = file(MANIFEST).and_then(|text| Self::parse(&text, file)).unwrap_or_else(|problem| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().into();
            Self { info: RecipeInfo { name, problem: Some(problem), ..RecipeInfo::default() }, ..Self::default() }
        });
        (recipe.info.source, recipe.info.path, recipe.folder) =
            (source.into(), Some(folder.display().to_string()), folder.into());
        recipe
    }

    pub(crate) fn parse(
        text: &str,
        file: impl Fn(&str) -> std::result::Result<String, String>,
    ) -> std::result::Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (yaml, notes) = text
            .strip_prefix("---")
            .and_then(|rest| rest.split_once("\n---"))
            .ok_or("recipe.md must begin with front matter between two lines of ---")?;
        let front: FrontMatter = serde_saphyr::from_str(yaml).map_err(|error| {
            error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
        })?;
        let numbers: Vec<_> = front.version.split('.').collect();
        let rules = [
            (is_name(&front.name), "its name may have only letters, digits, _ and -"),
            (["atomic", "workflow"].contains(&front.kind.as_str()), "its type must be atomic or workflow"),
            (
                (2..=3).contains(&numbers.len()) && numbers.iter().all(|number| number.parse::<u32>().is_ok()),
                "its version must be like \"1.0\"",
            ),
            (
                (1..=200).contains(&front.description.trim().chars().count()),
                "its description must have 1 to 200 characters",
            ),
            (!front.use_cases.is_empty(), "it needs at least one of use_cases"),
            (
                !front.output_targets.is_empty()
                    && front
                        .output_targets
                        .iter()
                        .all(|target| ["stdout", "file", "clipboard"].contains(&target.as_str())),
                "its output_targets must be among stdout, file and clipboard",
            ),
        ];
        if let Some((_, rule)) = rules.iter().find(|(holds, _)| !holds) {
            return Err((*rule).into());
        }
        let source = match script_name(front.runtime) {
            Some(name) => file(name)?,
            None => front.plan.ok_or("its runtime is plan, so it needs “plan: NAME”")?,
        };
        let info = RecipeInfo {
            name: front.name,
            description: front.description.trim().into(),
            use_cases: front.use_cases,
            runtime: front.runtime,
            is_workflow: front.kind == "workflow",
            version: front.version,
            inputs: front.inputs.unwrap_or_default(),
            outputs: front.outputs.and_then(|outputs| serde_json::from_value(outputs).ok()).unwrap_or_default(),
            output_targets: front.output_targets,
            tags: front.tags.and_then(|tags| serde_json::from_value(tags).ok()).unwrap_or_default(),
            ..RecipeInfo::default()
        };
        Ok(Self {
            info,
            notes: notes.trim().into(),
            source,
            folder: PathBuf::new(),
            dependencies: front.dependencies.unwrap_or_default(),
            callees: Vec::new(),
            env: front.env.unwrap_or_default(),
            secrets: front.secrets.unwrap_or_default(),
            uses_system_python: front.system_packages == Some(true.into()),
        })
    }

    /// The parameters with the defaults filled in.
    pub fn bind(&self, params: Value) -> Result<Map<String, Value>> {
        let Value::Object(mut params) = params else {
            return Err(Error::Input("The parameters must be a JSON object, such as {\"url\": \"…\"}".into()));
        };
        params.retain(|_, value| !value.is_null());
        for (name, input) in &self.info.inputs {
            let fits = match (params.get(name), &input.default) {
                (None, Some(default)) => params.insert(name.clone(), default.clone()).is_none(),
                (None, None) if input.required => {
                    return Err(Error::Input(format!("The parameter “{name}” is required. Give it a value")));
                }
                (None, None) => true,
                (Some(value), _) => match input.kind.as_str() {
                    "string" => value.is_string(),
                    "number" => value.is_number(),
                    "boolean" => value.is_boolean(),
                    "array" => value.is_array(),
                    "object" => value.is_object(),
                    _ => true,
                },
            };
            if !fits {
                return Err(Error::Input(format!("The parameter “{name}” must be of the type {}", input.kind)));
            }
        }
        Ok(params)
    }
}
