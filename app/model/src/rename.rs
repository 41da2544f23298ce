//! Renaming a variable wherever a plan uses it.

use serde_json::Value;

use crate::{Plan, PlanError, template};

/// Fields whose text is not a template.
const LITERAL: [&str; 5] = ["id", "fingerprint", "voice_snippet", "keyframe", "opener"];

impl Plan {
    pub fn rename_variable(&mut self, old: &str, new: &str) -> Result<(), PlanError> {
        self.check_names(&[(old.into(), String::new())].into())?;
        if !template::is_var_name(new) {
            return Err(PlanError::VarName(new.into()));
        }
        if self.inputs().chain(self.steps.iter().filter_map(|step| step.into.as_deref())).any(|name| name == new) {
            return Err(PlanError::VarTaken(new.into()));
        }
        let malformed = |error: serde_json::Error| PlanError::Malformed(error.to_string());
        let mut steps = serde_json::to_value(&self.steps).map_err(malformed)?;
        rename_in(&mut steps, old, new);
        self.steps = serde_json::from_value(steps).map_err(malformed)?;
        let renamed = |name: String| if name == old { new.into() } else { name };
        self.goal = renamed_text(&self.goal, old, new);
        self.vars = self.vars.drain(..).map(|(name, value)| (renamed(name), value)).collect();
        self.secrets = self.secrets.drain(..).map(renamed).collect();
        Ok(())
    }
}

fn rename_in(json: &mut Value, old: &str, new: &str) {
    match json {
        Value::String(text) => *text = renamed_text(text, old, new),
        Value::Array(items) => items.iter_mut().for_each(|item| rename_in(item, old, new)),
        Value::Object(fields) => {
            let is_css = fields.get("strategy").is_some_and(|strategy| strategy == "css");
            let templates =
                fields.iter_mut().filter(|(name, _)| !(LITERAL.contains(&name.as_str()) || is_css && *name == "value"));
            templates.for_each(|(_, value)| rename_in(value, old, new));
        }
        _ => {}
    }
}

fn renamed_text(text: &str, old: &str, new: &str) -> String {
    if template::names(text).all(|name| name != old) {
        return text.into();
    }
    let written = template::pieces(text).into_iter().map(|piece| match piece {
        template::Piece::Text(text) => template::escape(text),
        template::Piece::Any => template::WILDCARD.into(),
        template::Piece::Var(name) => template::placeholder(if name == old { new } else { name }),
    });
    written.collect()
}
