//! The list of tools, with names and schemas that every client takes.

use mynah_model::{Plan, ProblemKind, RecipeInfo, template};
use mynah_server::{BrowserCommand, Mynah, REHEARSE, Result};
use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Map, Value, json};

use super::{
    chores::Chore,
    runs::{BACKGROUND, RunCommand},
};

/// The longest names of a tool and of a parameter that every client takes.
const LONGEST_NAME: usize = 60;
const LONGEST_KEY: usize = 64;
/// An underscore and eight digits.
const HASH_SUFFIX: usize = 9;
const READ_ONLY: &str = "browser_snapshot browser_inspect browser_find browser_wait chore_show chore_memory run_status";
/// These change something, but nothing that is lost by it.
const HARMLESS: &str = "browser_scroll browser_audio";

pub enum Purpose {
    Plan(String),
    Recipe(String),
    Browser(Value),
    Chore(Value),
    Run(Value),
}

pub struct Entry {
    pub tool: Tool,
    pub purpose: Purpose,
    /// Each parameter as it is listed, with its own name.
    keys: Vec<(String, String)>,
}

/// `wanted` in ASCII letters, digits and the `allowed` signs. Two names must not become one, nor swap when a third is added.
fn plain(wanted: &str, allowed: &str, longest: usize) -> String {
    let mut name = wanted.replace(|c: char| !c.is_ascii_alphanumeric() && !allowed.contains(c), "_");
    if name != wanted || name.len() > longest {
        name.truncate(longest - HASH_SUFFIX);
        name +=
            &format!("_{:08x}", wanted.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into())));
    }
    name
}

/// Some clients refuse a list whose schema has no object for its items.
fn give_lists_items(schema: &mut Value) {
    if schema["type"] == "array" && !schema["items"].is_object() {
        schema["items"] = json!({});
    }
    match schema {
        Value::Object(fields) => {
            fields.iter_mut().filter(|(name, _)| *name != "default").for_each(|(_, inner)| give_lists_items(inner))
        }
        Value::Array(items) => items.iter_mut().for_each(give_lists_items),
        _ => {}
    }
}

impl Entry {
    fn new(((wanted, about, mut schema), purpose): ((String, String, Value), Purpose)) -> Self {
        let key_of = |own: &str| plain(own, "_.-", LONGEST_KEY);
        let (mut keys, mut properties) = (Vec::new(), Map::new());
        for (own, mut property) in schema["properties"].as_object().cloned().unwrap_or_default() {
            let key = key_of(&own);
            if key != own {
                property["description"] =
                    format!("“{own}”. {}", property["description"].as_str().unwrap_or_default()).into();
            }
            properties.insert(key.clone(), property);
            keys.push((key, own));
        }
        schema["properties"] = properties.into();
        schema["required"] =
            schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).map(key_of).collect();
        give_lists_items(&mut schema);
        let [is_read_only, is_harmless] =
            [READ_ONLY, HARMLESS].map(|names| names.split(' ').any(|name| name == wanted));
        let hints = ToolAnnotations::new().read_only(is_read_only).destructive(!is_read_only && !is_harmless);
        let tool =
            Tool::new(plain(&wanted, "_-", LONGEST_NAME), about, schema.as_object().cloned().unwrap_or_default());
        Self { tool: tool.with_annotations(hints), purpose, keys }
    }

    /// The arguments by the names that the plan or the recipe has for them, which a caller may use too.
    pub fn with_own_names(&self, arguments: Map<String, Value>) -> Result<Map<String, Value>> {
        let own = |name: &str| self.keys.iter().find(|(key, _)| key == name).map_or(name, |(_, own)| own).to_owned();
        let arguments: Map<_, _> = arguments.into_iter().map(|(name, value)| (own(&name), value)).collect();
        let mut required =
            self.tool.input_schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        match required.find(|name| arguments.get(&own(name)).is_none_or(Value::is_null)) {
            Some(missing) => Err(ProblemKind::Invalid.because(format!("“{missing}” is required."))),
            None => Ok(arguments),
        }
    }
}

fn object(properties: impl Iterator<Item = (String, Value)>, required: Vec<&String>) -> Value {
    json!({"type": "object", "properties": properties.collect::<Map<_, _>>(), "required": required})
}

fn of_plan(plan: &Plan) -> (String, String, Value) {
    let is_required = |name: &&String| !plan.dates.contains_key(*name);
    let property = |(name, example): (&String, &String)| {
        let about = plan
            .dates
            .get(name)
            .map_or_else(|| format!("For example: {example}"), |day| format!("By default: {}", day.describe()));
        let list = json!({"type": "array", "items": {"type": "string"}, "description": format!("One value for each line. {about}")});
        (
            name.clone(),
            if plan.line_variables().contains(&name.as_str()) {
                list
            } else {
                json!({"type": "string", "description": about})
            },
        )
    };
    let about = if plan.goal.is_empty() {
        format!("Runs the plan {}", plan.name)
    } else {
        template::render(&plan.goal, &plan.vars)
    };
    let flags = [
        (REHEARSE, "Go as far as the first change, give it back, and send nothing", plan.can_hold_changes()),
        (BACKGROUND, "Answer at once with a runId for run_status", true),
    ];
    let flags = flags.into_iter().filter(|(flag, _, applies)| *applies && plan.inputs().all(|name| name != *flag));
    let flags = flags.map(|(flag, about, _)| (flag.to_owned(), json!({"type": "boolean", "description": about})));
    // A value that an agent leaves out must not silently become the demonstrated one.
    (
        format!("plan_{}", plan.name),
        about,
        object(plan.vars.iter().map(property).chain(flags), plan.vars.keys().filter(is_required).collect()),
    )
}

fn of_recipe(recipe: &RecipeInfo) -> (String, String, Value) {
    let property = |(name, input): (&String, &mynah_model::RecipeInput)| {
        let mut property = json!({"description": input.description});
        if ["string", "number", "boolean", "array", "object"].contains(&input.kind.as_str()) {
            property["type"] = json!(input.kind);
        }
        input.default.iter().for_each(|default| property["default"] = default.clone());
        (name.clone(), property)
    };
    let required =
        recipe.inputs.iter().filter(|(_, input)| input.required && input.default.is_none()).map(|(name, _)| name);
    (
        format!("recipe_{}", recipe.name),
        recipe.description.clone(),
        object(recipe.inputs.iter().map(property), required.collect()),
    )
}

/// A tool for each variant of `Command`.
fn of_commands<Command: schemars::JsonSchema>(
    prefix: &str,
    purpose: fn(Value) -> Purpose,
) -> Vec<((String, String, Value), Purpose)> {
    let settings = schemars::generate::SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<Command>().to_value();
    let tool = |variant: &Value| {
        let mut schema = variant.clone();
        let command = schema["properties"].as_object_mut()?.shift_remove("command")?["const"].take();
        schema["required"].as_array_mut()?.retain(|name| name != "command");
        let about = schema.as_object_mut()?.shift_remove("description")?;
        Some(((format!("{prefix}_{}", command.as_str()?), about.as_str()?.into(), schema), purpose(command)))
    };
    schema["oneOf"].as_array().into_iter().flatten().filter_map(tool).collect()
}

pub async fn all(mynah: &Mynah) -> Result<Vec<Entry>> {
    let (mut plans, recipes) = mynah.tools.list().await?;
    plans.sort_by(|a, b| a.name.cmp(&b.name));
    let plans = plans.iter().map(|plan| (of_plan(plan), Purpose::Plan(plan.name.clone())));
    let recipes = recipes.iter().map(|recipe| (of_recipe(recipe), Purpose::Recipe(recipe.name.clone())));
    let commands = [
        of_commands::<BrowserCommand>("browser", Purpose::Browser),
        of_commands::<Chore>("chore", Purpose::Chore),
        of_commands::<RunCommand>("run", Purpose::Run),
    ];
    Ok(plans.chain(recipes).chain(commands.into_iter().flatten()).map(Entry::new).collect())
}
