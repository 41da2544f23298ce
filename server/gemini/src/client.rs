//! Requests, with retries.

use std::time::Duration;

use reqwest::{RequestBuilder, Response};
use serde_json::{Value, json};

use crate::{Error, Part, Reply, Result, Settings};

const ATTEMPTS: u32 = 5;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(180);
const LONGEST_REASON: usize = 300;
const LONGEST_DELAY: Duration = Duration::from_secs(60);
const TRANSIENT_STATUSES: [u16; 7] = [408, 429, 500, 502, 503, 504, 529];

#[derive(Clone)]
pub struct Gemini {
    pub settings: Settings,
    pub(crate) http: reqwest::Client,
}

pub(crate) fn unreachable(error: reqwest::Error) -> Error {
    let cause = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source()).last();
    Error::Unreachable(cause.map(ToString::to_string).unwrap_or_default())
}

impl Gemini {
    pub fn new(settings: Settings) -> Result<Self> {
        // A redirect would carry the key to another host.
        let http =
            reqwest::Client::builder().timeout(REQUEST_TIMEOUT).redirect(reqwest::redirect::Policy::none()).build();
        Ok(Self { settings, http: http.map_err(unreachable)? })
    }

    /// Asks for JSON that fits `schema`. The reply's text is that JSON, still to be validated.
    pub async fn ask_for_json(&self, model: &str, instruction: &str, parts: Vec<Part>, schema: Value) -> Result<Reply> {
        let mut uploaded = Vec::new();
        let asking = async {
            let body = json!({
                "systemInstruction": {"parts": [{"text": instruction}]},
                "contents": [{"role": "user", "parts": self.encode(parts, &mut uploaded).await?}],
                "generationConfig": {"responseMimeType": "application/json", "responseJsonSchema": schema, "thinkingConfig": {"thinkingLevel": "LOW"}},
            });
            self.generate(model, &body).await
        };
        let reply = asking.await;
        self.delete_files(&uploaded).await;
        reply
    }

    pub(crate) async fn generate(&self, model: &str, body: &Value) -> Result<Reply> {
        let url = format!("{}/v1beta/models/{model}:generateContent", self.settings.base_url);
        let response = match self.send(|| self.http.post(&url).json(body)).await {
            Err(Error::Refused { status: 404, .. }) => return Err(Error::Model(model.into())),
            response => response?,
        };
        let answer = response.json().await.map_err(|_| Error::Unusable("it is not JSON".into()))?;
        Ok(Reply::read(answer, model, &self.settings))
    }

    pub(crate) async fn send(&self, request: impl Fn() -> RequestBuilder) -> Result<Response> {
        let mut attempt = 0;
        loop {
            let response = request().header("x-goog-api-key", &self.settings.key).send().await.map_err(unreachable)?;
            let status = response.status().as_u16();
            if response.status().is_success() {
                return Ok(response);
            }
            let body: Value = response.json().await.unwrap_or_default();
            let error = &body.get(0).unwrap_or(&body)["error"];
            let details = error["details"].to_string();
            let delay =
                asked_delay(error).unwrap_or(Duration::from_secs(1 << attempt).mul_f64(0.75 + fastrand::f64() / 2.0));
            attempt += 1;
            match status {
                429 if details.contains("PerDay") => return Err(Error::DailyQuota),
                _ if status == 401 || status == 403 || details.contains("API_KEY_INVALID") => return Err(Error::Key),
                _ if TRANSIENT_STATUSES.contains(&status) && attempt < ATTEMPTS && delay <= LONGEST_DELAY => {
                    tokio::time::sleep(delay).await
                }
                _ => {
                    return Err(Error::Refused {
                        status,
                        message: mynah_model::shorten(
                            error["message"].as_str().unwrap_or("no reason given"),
                            LONGEST_REASON,
                        ),
                    });
                }
            }
        }
    }
}

fn asked_delay(error: &Value) -> Option<Duration> {
    let delay = error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}
