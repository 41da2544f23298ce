//! What came back. Every field may be missing, and a reply costs money even when it is of no use.

use mynah_model::Usage;
use serde_json::Value;

use crate::{Error, Result, Settings};

const FILTERS: [&str; 8] =
    ["SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED", "SPII", "ESCALATION", "PUP_"];

pub struct Reply {
    pub usage: Usage,
    answer: Value,
}

impl Reply {
    pub(crate) fn read(answer: Value, asked: &str, settings: &Settings) -> Self {
        let count = |name: &str| answer["usageMetadata"][name].as_u64().unwrap_or(0);
        let (input, cached) =
            (count("promptTokenCount") + count("toolUsePromptTokenCount"), count("cachedContentTokenCount"));
        let output = count("candidatesTokenCount") + count("thoughtsTokenCount");
        // A retired id is answered, and billed, by its successor.
        let model = answer["modelVersion"].as_str().unwrap_or(asked);
        let kinds = answer["usageMetadata"]["promptTokensDetails"].as_array().into_iter().flatten();
        let sound: u64 =
            kinds.filter(|kind| kind["modality"] == "AUDIO").filter_map(|kind| kind["tokenCount"].as_u64()).sum();
        let amounts = [input.saturating_sub(cached + sound), cached, output, sound];
        let cost_usd = amounts
            .iter()
            .zip(settings.price([model, asked], input))
            .map(|(tokens, price)| *tokens as f64 * price / 1e6)
            .sum();
        Self { usage: Usage { model: model.into(), input, output, cost_usd }, answer }
    }

    /// The token with which to ask for the rest of an answer that is not whole.
    pub(crate) fn continuation(&self) -> Option<String> {
        self.answer["candidates"][0]["continuationToken"].as_str().filter(|token| !token.is_empty()).map(String::from)
    }

    /// One reply of this and its `rest`.
    pub(crate) fn followed_by(self, mut rest: Self) -> Self {
        let parts =
            |reply: &Self| reply.answer["candidates"][0]["content"]["parts"].as_array().cloned().unwrap_or_default();
        let whole = serde_json::json!({"role": "model", "parts": ([parts(&self), parts(&rest)].concat())});
        if let Some(candidate) = rest.answer.pointer_mut("/candidates/0").and_then(Value::as_object_mut) {
            candidate.insert("content".into(), whole);
        }
        rest.usage.input += self.usage.input;
        rest.usage.output += self.usage.output;
        rest.usage.cost_usd += self.usage.cost_usd;
        rest
    }

    /// The model's turn as it was sent, with its thought signatures, if it ended well and says anything.
    pub(crate) fn content(&self) -> Result<&Value> {
        if let Some(reason) = self.answer["promptFeedback"]["blockReason"].as_str() {
            return Err(Error::Blocked(reason.into()));
        }
        let candidate = &self.answer["candidates"][0];
        let says_something = |part: &Value| {
            part["functionCall"].is_object() || part["text"].as_str().is_some_and(|text| !text.trim().is_empty())
        };
        match candidate["finishReason"].as_str().unwrap_or("STOP") {
            _ if self.continuation().is_some() => Err(Error::Unusable("it does not come to an end".into())),
            "STOP" if self.parts().any(says_something) => Ok(&candidate["content"]),
            "STOP" => Err(Error::Unusable("it is empty".into())),
            reason if FILTERS.iter().any(|filter| reason.contains(filter)) => Err(Error::Blocked(reason.into())),
            reason => Err(Error::Unusable(reason.into())),
        }
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &Value> {
        self.answer["candidates"][0]["content"]["parts"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|part| part["thought"] != true)
    }

    pub fn text(&self) -> Result<String> {
        self.content().map(|_| self.parts().filter_map(|part| part["text"].as_str()).collect())
    }
}
