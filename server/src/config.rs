//! The settings, read from the environment and checked once at the start, and passed down from there.
//!
//! Two are checked only by the command that uses them, so that a bad one stops no other: the token and the agent's
//! command. A run's secrets, and what a recipe's program inherits, are looked up when they are needed.

use std::{env, ffi::OsString, path::PathBuf, time::Duration};

use async_trait::async_trait;
use mynah_app::api::{Settings, SettingsApi};
use mynah_browser::Proxy;
use mynah_model::{ProblemKind, secret_variable};
use mynah_speech::Weights;
use mynah_store::{Sharing, Store};

use crate::{
    advisor::ChatConfig,
    error::Result,
    network::{Network, authorities_in, proxy_address},
};

/// The most queued runs that one process may have going at once.
pub const MAX_SLOTS: u8 = 64;
const DEFAULT_SPEECH_MODEL: &str = "base";
const DEFAULT_AGENT_COMMAND: &str = "claude -p";

/// It holds keys and passwords, so it is not `Debug`.
#[derive(Clone)]
pub struct Config {
    /// `MYNAH_HOME`.
    pub home: PathBuf,
    /// `DATABASE_URL`, `MYNAH_ARTIFACTS` and `AWS_*`.
    pub sharing: Sharing,
    /// `REDIS_URL`.
    pub redis_url: Option<String>,
    pub browser: mynah_browser::Settings,
    /// `MYNAH_PROXY` and `MYNAH_CA_FILE`.
    pub network: Network,
    /// `GEMINI_*`. `None` without a key.
    pub gemini: Option<mynah_gemini::Settings>,
    /// `MYNAH_MODEL*`. `None` without an address.
    pub chat: Option<ChatConfig>,
    pub speech: SpeechConfig,
    /// `MYNAH_SLOTS`: how many queued runs go on at once.
    pub slots: usize,
    /// `MYNAH_THROTTLE`: the least time between two starts, by domain, or by `*` for each other host.
    pub throttle: Vec<(String, Duration)>,
    pub outbox: OutboxConfig,
    /// `MYNAH_TOKEN`.
    pub token: Option<String>,
    /// `MYNAH_RECIPES`.
    pub recipe_folders: Vec<PathBuf>,
    /// `MYNAH_TOPIC`.
    pub topic: Option<String>,
    /// `MYNAH_AGENT_COMMAND`.
    pub agent_command: String,
    /// `CLAUDE_CONFIG_DIR`.
    pub claude_folder: Option<PathBuf>,
    /// `MYNAH_LOG`.
    pub log_filter: Option<String>,
}

#[derive(Clone)]
pub struct OutboxConfig {
    /// `MYNAH_FILES`: the folder from which a plan's paths are counted. Without it, the home folder.
    pub files: Option<PathBuf>,
    /// `MYNAH_SMTP_URL`.
    pub smtp_url: Option<String>,
    /// `MYNAH_MAIL_FROM`.
    pub mail_from: Option<String>,
}

#[derive(Clone)]
pub struct SpeechConfig {
    /// `MYNAH_SPEECH_MODEL`.
    pub model: SpeechModel,
    /// `MYNAH_SPEECH_LANGUAGE`.
    pub language: Option<String>,
    /// `HF_ENDPOINT`: where a model is downloaded from.
    pub hub: Option<String>,
}

/// What transcribes the narration.
#[derive(Clone, PartialEq)]
pub enum SpeechModel {
    Off,
    Local(Weights),
    Gemini,
}

impl Config {
    pub fn from_environment() -> Result<Self> {
        Self::read(env::vars_os())
    }

    /// What leaves Mynah after teaching, if a model is set. Users see this before it does.
    pub fn sent_when_teaching(&self) -> Option<String> {
        let to_chat = |chat: &ChatConfig| {
            let (pictures, host) =
                (if chat.sees_pictures { " and pictures" } else { "" }, chat.url.host_str().unwrap_or_default());
            format!(
                "To improve the plan, its steps and values, texts{pictures} of the pages, and the words of your narration are sent to {} at {host}. Passwords are not.",
                chat.model
            )
        };
        self.chat.as_ref().map(to_chat).or(self.gemini.as_ref().map(|_| mynah_model::SENT_WHEN_TEACHING.into()))
    }

    /// From variables with the names that the environment has.
    pub fn read(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Result<Self> {
        let variables = Variables(variables.into_iter().collect());
        let gemini = mynah_gemini::Settings::read(&|name| variables.text(name));
        let recipe_folders = variables.get("MYNAH_RECIPES").map(|paths| env::split_paths(paths).collect());
        let browser = browser(&variables)?;
        Ok(Self {
            home: variables.path("MYNAH_HOME").map_or_else(Store::default_home, Ok)?,
            sharing: Sharing {
                database: variables.non_empty("DATABASE_URL"),
                artifacts: variables.non_empty("MYNAH_ARTIFACTS"),
                s3_settings: variables.with_prefix("AWS_"),
            },
            redis_url: variables.non_empty("REDIS_URL"),
            network: Network::of(&browser),
            browser,
            gemini: gemini.map_err(|error| ProblemKind::Invalid.because(format!("{error}.")))?,
            chat: variables.trimmed("MYNAH_MODEL_URL").map(|url| chat(&url, &variables)).transpose()?,
            speech: SpeechConfig {
                model: speech_model(variables.non_empty("MYNAH_SPEECH_MODEL").as_deref()),
                language: variables.non_empty("MYNAH_SPEECH_LANGUAGE"),
                hub: variables.text("HF_ENDPOINT"),
            },
            slots: variables.non_empty("MYNAH_SLOTS").as_deref().map_or(Ok(1), slots)?,
            throttle: throttle(&variables.text("MYNAH_THROTTLE").unwrap_or_default())?,
            outbox: OutboxConfig {
                files: variables.path("MYNAH_FILES"),
                smtp_url: variables.trimmed("MYNAH_SMTP_URL"),
                mail_from: variables.trimmed("MYNAH_MAIL_FROM"),
            },
            token: variables.trimmed("MYNAH_TOKEN"),
            recipe_folders: recipe_folders.unwrap_or_default(),
            topic: variables.non_empty("MYNAH_TOPIC"),
            agent_command: variables.trimmed("MYNAH_AGENT_COMMAND").unwrap_or(DEFAULT_AGENT_COMMAND.into()),
            claude_folder: variables.get("CLAUDE_CONFIG_DIR").map(PathBuf::from),
            log_filter: variables.text("MYNAH_LOG"),
        })
    }
}

#[async_trait]
impl SettingsApi for Config {
    async fn get_settings(&self) -> Result<Settings> {
        Ok(Settings {
            gemini: self.gemini.is_some(),
            sent_when_teaching: self.sent_when_teaching(),
            has_display: self.browser.has_display,
        })
    }
}

/// A plan's secret, from `MYNAH_SECRET_<NAME>`.
pub fn secret(name: &str) -> Option<String> {
    env::var(secret_variable(name)).ok()
}

/// A variable that a child process inherits.
pub fn inherited(name: &str) -> Option<OsString> {
    env::var_os(name)
}

struct Variables(Vec<(OsString, OsString)>);

impl Variables {
    fn get(&self, name: &str) -> Option<&OsString> {
        let is_meant = |key: &OsString| if cfg!(windows) { key.eq_ignore_ascii_case(name) } else { key == name };
        self.0.iter().find(|(key, _)| is_meant(key)).map(|(_, value)| value)
    }

    fn text(&self, name: &str) -> Option<String> {
        self.get(name)?.to_str().map(String::from)
    }

    fn non_empty(&self, name: &str) -> Option<String> {
        self.text(name).filter(|text| !text.is_empty())
    }

    fn trimmed(&self, name: &str) -> Option<String> {
        Some(self.text(name)?.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// With commas between its items.
    fn list(&self, name: &str) -> Vec<String> {
        let text = self.text(name).unwrap_or_default();
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect()
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        self.get(name).filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    fn with_prefix(&self, prefix: &str) -> Vec<(String, String)> {
        let texts = self.0.iter().filter_map(|(name, value)| name.to_str().zip(value.to_str()));
        texts.filter(|(name, _)| name.starts_with(prefix)).map(|(name, value)| (name.into(), value.into())).collect()
    }
}

fn browser(variables: &Variables) -> Result<mynah_browser::Settings> {
    let first = |names: &[&str]| names.iter().find_map(|name| variables.trimmed(name));
    let refusal = |text: &str| ProblemKind::Invalid.because(text);
    let proxy = match variables.trimmed("MYNAH_PROXY").as_deref() {
        None => Proxy::System(first(&["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"]).as_deref().and_then(proxy_address)),
        Some("off") => Proxy::None,
        Some(text) => Proxy::At(proxy_address(text).ok_or_else(|| {
            refusal("MYNAH_PROXY is no address of an HTTP proxy. Write it like http://proxy.example:8080, or off, or unset it.")
        })?),
    };
    let flags = shlex::split(&variables.text("MYNAH_CHROME_FLAGS").unwrap_or_default());
    let host_of = |text: String| text.trim_start_matches("https://").trim_end_matches('/').to_lowercase();
    Ok(mynah_browser::Settings {
        chrome_path: variables.path("CHROME_PATH"),
        schemes: variables.list("MYNAH_SCHEMES"),
        has_display: cfg!(any(windows, target_os = "macos")) || first(&["DISPLAY", "WAYLAND_DISPLAY"]).is_some(),
        proxy,
        no_proxy: first(&["no_proxy", "NO_PROXY"]).unwrap_or_default(),
        authorities: variables.path("MYNAH_CA_FILE").map_or(Ok(Vec::new()), |path| authorities_in(&path))?,
        trusted_hosts: variables.list("MYNAH_TRUSTED_HOST").into_iter().map(host_of).collect(),
        flags: flags.filter(|flags| flags.iter().all(|flag| flag.starts_with('-'))).ok_or_else(|| {
            refusal("MYNAH_CHROME_FLAGS holds something that is no flag. Write it like --disable-gpu --lang=de, or unset it.")
        })?,
    })
}

fn chat(address: &str, variables: &Variables) -> Result<ChatConfig> {
    let url = reqwest::Url::parse(address).ok().filter(|url| url.scheme().starts_with("http"));
    let refusal = |text: &str| ProblemKind::Invalid.because(text);
    Ok(ChatConfig {
        url: url.ok_or_else(|| {
            refusal("MYNAH_MODEL_URL is no address. Write it like http://localhost:11434/v1, or unset it.")
        })?,
        model: variables
            .trimmed("MYNAH_MODEL")
            .ok_or_else(|| refusal("MYNAH_MODEL_URL needs MYNAH_MODEL. Set that to the model's name."))?,
        key: variables.trimmed("MYNAH_MODEL_KEY"),
        sees_pictures: variables
            .trimmed("MYNAH_MODEL_PICTURES")
            .is_some_and(|flag| mynah_model::Tick::state(&flag) == Some(true)),
    })
}

fn speech_model(name: Option<&str>) -> SpeechModel {
    match name.unwrap_or(DEFAULT_SPEECH_MODEL) {
        "off" => SpeechModel::Off,
        "gemini" => SpeechModel::Gemini,
        name => SpeechModel::Local(Weights::named(name)),
    }
}

fn slots(text: &str) -> Result<usize> {
    let slots = text.parse::<u8>().ok().filter(|slots| (1..=MAX_SLOTS).contains(slots));
    let refusal = format!("MYNAH_SLOTS is “{text}”. Set it to a number from 1 to {MAX_SLOTS}, or unset it.");
    slots.map(usize::from).ok_or_else(|| ProblemKind::Invalid.because(refusal))
}

fn throttle(text: &str) -> Result<Vec<(String, Duration)>> {
    let rule = |rule: &str| {
        let (site, seconds) = rule.split_once('=')?;
        Some((site.trim().to_lowercase(), Duration::try_from_secs_f64(seconds.trim().parse().ok()?).ok()?))
    };
    let gaps: Option<_> = text.split(',').filter(|rule| !rule.trim().is_empty()).map(rule).collect();
    let refusal = format!("MYNAH_THROTTLE is “{text}”. Write it like example.com=5,*=1, in seconds.");
    gaps.ok_or_else(|| ProblemKind::Invalid.because(refusal))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, value: &str) -> Result<Config> {
        Config::read([("MYNAH_HOME".into(), "home".into()), (name.into(), value.into())])
    }

    #[test]
    fn a_bad_setting_is_refused_by_its_name() {
        for (name, value) in [
            ("MYNAH_SLOTS", "0"),
            ("MYNAH_SLOTS", "65"),
            ("MYNAH_THROTTLE", "example.com"),
            ("MYNAH_PROXY", "ftp://a"),
            ("MYNAH_CA_FILE", "Cargo.toml"),
            ("MYNAH_CHROME_FLAGS", "fast"),
        ] {
            assert!(read(name, value).is_err_and(|problem| problem.message.starts_with(name)), "{name}={value}");
        }
    }

    #[test]
    fn a_setting_that_is_empty_or_not_in_use_stops_nothing() {
        for (name, value) in [("MYNAH_SLOTS", ""), ("MYNAH_TOKEN", "short"), ("GEMINI_MAX_TURNS", "many")] {
            assert!(read(name, value).is_ok(), "{name}={value}");
        }
    }
}
