//! The model that is asked for advice: about a plan, a sentence, or a page's controls. Its answer is JSON that the
//! caller checks, whichever model gave it.

mod chat;

use mynah_gemini::{Gemini, Part};
use mynah_model::Usage;
use serde_json::Value;

pub use self::chat::{Chat, ChatConfig};
use crate::error::{Result, failed};

#[derive(Clone)]
pub enum Advisor {
    /// With the model to ask.
    Gemini(Gemini, String),
    Chat(Chat),
}

/// An answer costs its tokens even when it is of no use.
pub struct Advice {
    pub text: Result<String>,
    pub usage: Usage,
}

impl Advisor {
    /// An endpoint of the user's own comes first, so that nothing of this goes to Google.
    pub fn of(chat: Option<ChatConfig>, gemini: Option<&Gemini>, http: reqwest::ClientBuilder) -> Result<Option<Self>> {
        let gemini = gemini.map(|gemini| Self::Gemini(gemini.clone(), gemini.settings.model.clone()));
        Ok(chat.map(|chat| Chat::new(chat, http)).transpose()?.map(Self::Chat).or(gemini))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Gemini(..) => "Gemini",
            Self::Chat(chat) => chat.model(),
        }
    }

    /// Whether it is sent media of this type.
    pub fn takes(&self, mime: &str) -> bool {
        match self {
            Self::Gemini(..) => true,
            Self::Chat(chat) => chat.sees_pictures() && mime.starts_with("image/"),
        }
    }

    pub async fn ask(&self, instruction: &str, parts: Vec<Part>, schema: Value) -> Result<Advice> {
        match self {
            Self::Gemini(gemini, model) => {
                let reply = gemini.ask_for_json(model, instruction, parts, schema).await.map_err(failed)?;
                Ok(Advice { text: reply.text().map_err(failed), usage: reply.usage })
            }
            Self::Chat(chat) => chat.ask(instruction, parts, schema).await,
        }
    }

    /// For a question that rules can answer too: `None` on any failure.
    pub async fn opinion<T: serde::de::DeserializeOwned>(
        &self,
        instruction: &str,
        question: Value,
        schema: Value,
    ) -> Option<T> {
        let answer =
            self.ask(instruction, vec![Part::Text(question.to_string())], schema).await.and_then(|advice| advice.text);
        serde_json::from_str(&answer.inspect_err(|problem| tracing::warn!(%problem, "the model gave no answer")).ok()?)
            .ok()
    }
}
