//! One conversation with the Computer Use model.

use serde_json::{Value, json};

use crate::{
    Gemini, Reply, Result,
    actions::{GIVE_UP, START_CAPTURE, STOP_CAPTURE},
    media::inline,
};

pub struct Call {
    id: Option<Value>,
    pub name: String,
    pub args: Value,
}

pub enum Safety {
    Allowed,
    /// A person must say yes first. It holds the model's explanation.
    Ask(String),
    Forbidden(String),
}

impl Call {
    pub fn safety(&self) -> Safety {
        let decision = &self.args["safety_decision"];
        let explanation = decision["explanation"].as_str().unwrap_or("No reason was given.").into();
        match decision["decision"].as_str() {
            _ if decision.is_null() => Safety::Allowed,
            Some("require_confirmation") => Safety::Ask(explanation),
            _ => Safety::Forbidden(explanation),
        }
    }
}

/// The page after a call.
pub struct Observation {
    pub url: String,
    pub png: Vec<u8>,
    /// Why the call was not carried out.
    pub error: Option<String>,
}

pub struct Conversation {
    gemini: Gemini,
    rules: &'static str,
    contents: Vec<Value>,
    /// The model is offered the functions that capture sound.
    pub can_listen: bool,
}

impl Conversation {
    pub fn new(gemini: Gemini, rules: &'static str, task: &str, png: &[u8]) -> Self {
        Self {
            gemini,
            rules,
            can_listen: false,
            contents: vec![json!({"role": "user", "parts": [{"text": task}, inline("image/png", png)]})],
        }
    }

    pub async fn ask(&self) -> Result<Reply> {
        let reason = json!({"type": "object", "properties": {"reason": {"type": "string"}}, "required": ["reason"]});
        let give_up = json!({"name": GIVE_UP, "description": "Call this if the step cannot be done exactly as asked.", "parametersJsonSchema": reason});
        let capturing = [
            (START_CAPTURE, "Starts recording the sound that the page plays. Call it before you make the page play."),
            (STOP_CAPTURE, "Waits for the sound to end, and saves the recording."),
        ];
        let capturing = capturing
            .iter()
            .filter(|_| self.can_listen)
            .map(|(name, description)| json!({"name": name, "description": description}));
        let functions: Vec<_> = [give_up].into_iter().chain(capturing).collect();
        let body = json!({
            "systemInstruction": {"parts": [{"text": self.rules}]},
            "contents": self.contents,
            "tools": [{"computerUse": {"environment": "ENVIRONMENT_BROWSER"}}, {"functionDeclarations": functions}],
        });
        self.gemini.generate(&self.gemini.settings.computer_model, body).await
    }

    /// Takes the reply into the conversation, and gives its calls. With none, the model has finished.
    pub fn accept(&mut self, reply: &Reply) -> Result<Vec<Call>> {
        self.contents.push(reply.content()?.clone());
        let calls = reply.parts().filter_map(|part| part.get("functionCall"));
        let read = |call: &Value| Call {
            id: call.get("id").cloned(),
            name: call["name"].as_str().unwrap_or_default().into(),
            args: call["args"].clone(),
        };
        Ok(calls.map(read).collect())
    }

    /// Answers all the calls of the last reply, in their order. Any that needed a yes has had one.
    pub fn answer(&mut self, results: Vec<(Call, Observation)>) {
        let parts = results.into_iter().map(|(call, seen)| {
            let mut response =
                json!({"name": call.name, "response": {"url": seen.url}, "parts": [inline("image/png", &seen.png)]});
            if let Safety::Ask(_) = call.safety() {
                response["response"]["safety_acknowledgement"] = "true".into();
            }
            if let Some(error) = seen.error {
                response["response"]["error"] = error.into();
            }
            if let Some(id) = call.id {
                response["id"] = id;
            }
            json!({"functionResponse": response})
        });
        self.contents.push(json!({"role": "user", "parts": parts.collect::<Vec<_>>()}));
        self.drop_old_screenshots();
    }

    fn drop_old_screenshots(&mut self) {
        let kept = Some(self.gemini.settings.kept_screenshots).filter(|kept| *kept > 0).unwrap_or(usize::MAX);
        let old = self.contents.iter_mut().rev().filter(|content| content["role"] == "user").skip(kept);
        for part in old.filter_map(|content| content["parts"].as_array_mut()).flatten() {
            part.get_mut("functionResponse").and_then(Value::as_object_mut).map(|response| response.remove("parts"));
        }
    }
}
