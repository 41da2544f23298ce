//! The JSON Schema of a plan.
//!
//! A step is described as one object with the fields of all actions, which editors complete better than a choice
//! among 25 shapes, and which programs that read the schema rely on.

use mynah_model::{ActionKind, Plan};
use schemars::SchemaGenerator;
use serde_json::Value;

pub fn schema() -> String {
    let mut generator = SchemaGenerator::default();
    let kinds = generator.subschema_for::<ActionKind>();
    let mut schema = generator.into_root_schema_for::<Plan>().to_value();
    let step = &mut schema["$defs"]["Step"];
    let actions = step.as_object_mut().and_then(|step| step.shift_remove("oneOf")).unwrap_or_default();
    for fields in actions.as_array().into_iter().flatten().filter_map(|action| action["properties"].as_object()) {
        for (name, field) in fields.iter().filter(|(name, _)| *name != "action") {
            // Of two actions that have a field, the one that may do without it describes it.
            let known = &mut step["properties"][name];
            if !allows_null(known) && known["$ref"].is_null() {
                known.clone_from(field);
            }
        }
    }
    // A field that one action needs may be null for the others.
    for name in ["to", "list"] {
        let mut field = step["properties"][name].take();
        let shape = field.as_object_mut().and_then(|field| field.shift_remove("$ref"));
        field["anyOf"] = serde_json::json!([{"$ref": shape}, {"type": "null"}]);
        step["properties"][name] = field;
    }
    let to = &mut step["properties"]["to"];
    to["description"] = "Where a drag ends, or the webhook or mailbox that gets a message.".into();
    to["anyOf"].as_array_mut().into_iter().for_each(|shapes| shapes.push(serde_json::json!({"type": "string"})));
    step["properties"]["action"] = kinds.into();
    step["required"] = ["id", "action"].into();
    format!("{schema:#}\n")
}

fn allows_null(field: &Value) -> bool {
    field["type"].as_array().is_some_and(|kinds| kinds.contains(&"null".into()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_published_schema_is_current() {
        let published = include_str!("../../../docs/plan.schema.json");
        assert!(published == super::schema(), "run: mynah plans schema > docs/plan.schema.json");
    }
}
