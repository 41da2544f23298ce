//! A client for Gemini: structured answers, media, and Computer Use.

mod actions;
mod client;
mod computer;
mod media;
mod reply;
mod settings;

pub use crate::{
    actions::{Move, to_pixels},
    client::Gemini,
    computer::{Call, Conversation, Observation, Safety},
    media::Part,
    reply::Reply,
    settings::Settings,
};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{name} is “{value}”. Write it like {example}, or unset it")]
    Setting { name: &'static str, value: String, example: &'static str },
    #[error("Gemini cannot be reached: {0}. Check the network and GEMINI_BASE_URL")]
    Unreachable(String),
    #[error("Gemini refused the key. Check {0}")]
    Key(&'static str),
    #[error("Google does not allow this: {0} Check that the key's project may use the Gemini API and this model")]
    Forbidden(String),
    #[error(
        "Gemini is being asked more often than the key's plan allows. Try again in a few minutes, or raise its limits"
    )]
    RateLimit,
    #[error(
        "The key's plan has no quota for this model. Turn billing on for its project, or choose another model in the settings"
    )]
    NoQuota,
    #[error("Gemini has no model “{0}”; it may have been retired. Choose another in the settings")]
    Model(String),
    #[error("The Gemini key has used up its quota for the day. It is renewed at midnight, Pacific time")]
    DailyQuota,
    #[error("Gemini answered with error {status}: {message}")]
    Refused { status: u16, message: String },
    #[error("Gemini blocked the request ({0})")]
    Blocked(String),
    #[error("Gemini gave no usable answer ({0})")]
    Unusable(String),
}
