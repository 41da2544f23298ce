//! Any model behind OpenAI's chat completions, which Ollama, llama.cpp, vLLM and company gateways all serve.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use mynah_gemini::Part;
use mynah_model::{Usage, shorten};
use serde_json::{Value, json};

use super::Advice;
use crate::error::{Result, failed};

/// A model on a laptop's processor is slow.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(300);
const RETRY_DELAYS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];
const LONGEST_REASON: usize = 300;

#[derive(Clone)]
pub struct ChatConfig {
    /// `MYNAH_MODEL_URL`, up to and with its `/v1`.
    pub url: reqwest::Url,
    /// `MYNAH_MODEL`.
    pub model: String,
    /// `MYNAH_MODEL_KEY`.
    pub key: Option<String>,
    /// `MYNAH_MODEL_PICTURES`.
    pub sees_pictures: bool,
}

#[derive(Clone)]
pub struct Chat {
    config: ChatConfig,
    http: reqwest::Client,
}

/// A strict schema allows no further fields, and must say so of each object.
fn closed(mut schema: Value) -> Value {
    if let Some(items) = schema.get_mut("items") {
        *items = closed(items.take());
    }
    if let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        properties.values_mut().for_each(|property| *property = closed(property.take()));
        schema["additionalProperties"] = false.into();
    }
    schema
}

/// A server that does not enforce the schema lets a model think aloud first, or put its JSON in a fence.
fn json_in(text: &str) -> Option<&str> {
    let answer = text.rsplit("</think>").next()?;
    answer.get(answer.find('{')?..=answer.rfind('}')?)
}

impl Chat {
    pub fn new(config: ChatConfig, http: reqwest::ClientBuilder) -> Result<Self> {
        // A redirect would carry the key to another host.
        let http = http.timeout(REQUEST_TIMEOUT).redirect(reqwest::redirect::Policy::none());
        Ok(Self { config, http: http.build().map_err(failed)? })
    }

    pub fn model(&self) -> &str {
        &self.config.model
    }

    pub fn sees_pictures(&self) -> bool {
        self.config.sees_pictures
    }

    pub async fn ask(&self, instruction: &str, parts: Vec<Part>, schema: Value) -> Result<Advice> {
        let part = |part: &Part| match part {
            Part::Text(text) => json!({"type": "text", "text": text}),
            Part::Media { mime, bytes } => {
                json!({"type": "image_url", "image_url": {"url": format!("data:{mime};base64,{}", BASE64_STANDARD.encode(bytes))}})
            }
        };
        // A model for text alone may refuse a list of parts.
        let content = if let [Part::Text(text)] = &parts[..] { json!(text) } else { parts.iter().map(part).collect() };
        let answer = self
            .send(&json!({
                "model": self.config.model,
                "messages": [{"role": "system", "content": format!("{instruction} Answer in JSON of this schema: {schema}")}, {"role": "user", "content": content}],
                "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": closed(schema)}},
            }))
            .await?;
        let (choice, count) = (&answer["choices"][0], |name: &str| answer["usage"][name].as_u64().unwrap_or(0));
        let text = match (
            choice["finish_reason"].as_str().unwrap_or("stop"),
            choice["message"]["content"].as_str().and_then(json_in),
        ) {
            ("stop", Some(text)) => Ok(text.into()),
            ("length", _) => Err("was cut off. Give the model a longer context"),
            _ => Err("holds no JSON"),
        };
        Ok(Advice {
            text: text.map_err(|why| failed(format!("The answer of {} {why}", self.config.model))),
            usage: Usage {
                model: self.config.model.clone(),
                input: count("prompt_tokens"),
                output: count("completion_tokens"),
                cost_usd: 0.0,
            },
        })
    }

    async fn send(&self, body: &Value) -> Result<Value> {
        let (mut url, mut delays) = (self.config.url.clone(), RETRY_DELAYS.into_iter());
        url.set_path(&format!("{}/chat/completions", url.path().trim_end_matches('/')));
        let host = url.host_str().unwrap_or_default();
        loop {
            let request =
                self.config.key.iter().fold(self.http.post(url.clone()).json(body), |it, key| it.bearer_auth(key));
            let answered = async {
                let response = request.send().await?;
                Ok::<_, reqwest::Error>((response.status().as_u16(), response.text().await?))
            };
            let (is_passing, why) = match answered.await {
                Ok((200, text)) => {
                    return serde_json::from_str(&text)
                        .map_err(|_| failed(format!("{host} is no model's server. Check MYNAH_MODEL_URL")));
                }
                Ok((401 | 403, _)) => (false, "refused the key. Check MYNAH_MODEL_KEY".into()),
                Ok((status, text)) => {
                    let error = serde_json::from_str::<Value>(&text).unwrap_or_default()["error"].take();
                    let reason = shorten(
                        error["message"].as_str().or(error.as_str()).unwrap_or("no reason given"),
                        LONGEST_REASON,
                    );
                    let advice =
                        if status == 404 { ". Check MYNAH_MODEL, and that MYNAH_MODEL_URL ends in /v1" } else { "" };
                    (status == 429 || status >= 500, format!("answered with error {status}: {reason}{advice}"))
                }
                Err(error) if error.is_timeout() => {
                    (false, "did not answer within five minutes. Choose a smaller model".into())
                }
                Err(error) => {
                    (!error.is_connect(), "cannot be reached. Check that it is running, and MYNAH_MODEL_URL".into())
                }
            };
            match delays.next().filter(|_| is_passing) {
                Some(delay) => tokio::time::sleep(delay).await,
                None => return Err(failed(format!("The model's server at {host} {why}"))),
            }
        }
    }
}
