//! Requests, with retries.

use std::time::Duration;

use reqwest::{RequestBuilder, header::HeaderMap};
use serde_json::{Value, json};

use crate::{Error, Part, Reply, Result, Settings};

const ATTEMPTS: u32 = 5;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(180);
/// How often an answer may ask to be continued.
const MOST_CONTINUATIONS: usize = 8;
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
    pub fn new(settings: Settings, http: reqwest::ClientBuilder) -> Result<Self> {
        // A redirect would carry the key to another host.
        let http = http.timeout(REQUEST_TIMEOUT).redirect(reqwest::redirect::Policy::none()).build();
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
            self.generate(model, body).await
        };
        let reply = asking.await;
        self.delete_files(&uploaded).await;
        reply
    }

    pub(crate) async fn generate(&self, model: &str, mut body: Value) -> Result<Reply> {
        let url = format!("{}/v1beta/models/{model}:generateContent", self.settings.base_url);
        let ask = async |body: &Value| match self.send(|| self.http.post(&url).json(body)).await {
            Err(Error::Refused { status: 404, .. }) => Err(Error::Model(model.into())),
            Ok((_, Value::Null)) => Err(Error::Unusable("it is not JSON".into())),
            answer => Ok(Reply::read(answer?.1, model, &self.settings)),
        };
        let mut reply = ask(&body).await?;
        for _ in 0..MOST_CONTINUATIONS {
            let Some(token) = reply.continuation() else { break };
            body["continuationToken"] = token.into();
            reply = reply.followed_by(ask(&body).await?);
        }
        Ok(reply)
    }

    /// Gives the answer's headers, and its JSON if it has any.
    pub(crate) async fn send(&self, request: impl Fn() -> RequestBuilder) -> Result<(HeaderMap, Value)> {
        let mut attempt = 0;
        loop {
            let answered = async {
                let response = request().header("x-goog-api-key", &self.settings.key).send().await?;
                Ok::<_, reqwest::Error>((
                    response.status().as_u16(),
                    response.headers().clone(),
                    response.bytes().await?,
                ))
            };
            let backoff = Duration::from_secs(1 << attempt).mul_f64(0.75 + fastrand::f64() / 2.0);
            let (error, delay) = match answered.await {
                Ok((status, headers, bytes)) => {
                    let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
                    if (200..300).contains(&status) {
                        return Ok((headers, body));
                    }
                    let error = &body.get(0).unwrap_or(&body)["error"];
                    let refusal = self.refusal(status, error);
                    let may_pass =
                        TRANSIENT_STATUSES.contains(&status) && !matches!(refusal, Error::DailyQuota | Error::NoQuota);
                    (refusal, may_pass.then(|| asked_delay(error).unwrap_or(backoff)))
                }
                // A connection that was made and then dropped may hold the next time.
                Err(error) => {
                    let was_dropped = !error.is_connect() && !error.is_timeout() && !error.is_builder();
                    (unreachable(error), was_dropped.then_some(backoff))
                }
            };
            attempt += 1;
            tokio::time::sleep(delay.filter(|delay| attempt < ATTEMPTS && *delay <= LONGEST_DELAY).ok_or(error)?).await;
        }
    }

    fn refusal(&self, status: u16, error: &Value) -> Error {
        let (details, message) =
            (error["details"].to_string(), error["message"].as_str().unwrap_or("No reason was given."));
        let message = mynah_model::shorten(message, LONGEST_REASON);
        match status {
            // Google reports a model that a free key may not use as a daily quota of 0.
            429 if details.contains(r#""quotaValue":"0""#) || error["message"].to_string().contains("limit: 0") => {
                Error::NoQuota
            }
            429 if details.contains("PerDay") => Error::DailyQuota,
            429 => Error::RateLimit,
            _ if status == 401 || details.contains("API_KEY_INVALID") => Error::Key(self.settings.key_variable),
            403 => Error::Forbidden(message),
            _ => Error::Refused { status, message },
        }
    }
}

fn asked_delay(error: &Value) -> Option<Duration> {
    let delay = error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}
