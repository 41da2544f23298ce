//! Getting at what a tab plays, and playing a file into its microphone.

use std::{path::Path, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use mynah_model::DEMO_HOST;
use serde_json::{Value, json};

use crate::{Browser, Error, Result, Tab};

/// The browser shares the tab with this title without asking.
const TITLE: &str = "Mynah listens here";
pub(crate) const TAP: &str = include_str!(concat!(env!("OUT_DIR"), "/tap.js"));

/// The flags for a browser whose tabs can be heard.
pub fn hearing_flags() -> [String; 2] {
    [format!("--auto-select-tab-capture-source-by-title={TITLE}"), "--autoplay-policy=no-user-gesture-required".into()]
}

/// The flags for a browser whose microphone plays a WAV file once.
pub fn microphone_flags(file: &Path) -> [String; 2] {
    [
        "--use-fake-device-for-media-stream".into(),
        format!("--use-file-for-fake-audio-capture={}%noloop", file.display()),
    ]
}

/// A piece of one source's sound.
pub struct Chunk {
    pub source: String,
    pub rate: u32,
    pub samples: Vec<i16>,
}

impl Browser {
    /// The sound in a message from the injected script.
    pub fn sound_in(&self, message: &Value) -> Option<Chunk> {
        if message["type"] != "sound" || (message["isTapped"] == true) != self.shared.state.lock().taps_pages {
            return None;
        }
        let bytes = BASE64_STANDARD.decode(message["samples"].as_str()?).ok()?;
        Some(Chunk {
            source: message["source"].as_str()?.into(),
            rate: message["rate"].as_u64().filter(|rate| (3000..=768_000).contains(rate))? as u32,
            samples: bytes.as_chunks().0.iter().map(|pair| i16::from_le_bytes(*pair)).collect(),
        })
    }

    /// Hears pages from inside, where their tabs cannot be captured.
    pub fn tap_pages(&self) {
        let mut state = self.shared.state.lock();
        if !std::mem::replace(&mut state.taps_pages, true) {
            let sessions: std::collections::HashSet<_> = state.frames.values().map(|frame| &frame.session).collect();
            let script = json!({"source": TAP, "runImmediately": true});
            sessions.into_iter().for_each(|session| {
                self.shared.cdp.send(session, "Page.addScriptToEvaluateOnNewDocument", script.clone())
            });
        }
    }

    /// In a launched browser: a tab from which to `capture` others. Only a secure page may capture.
    pub async fn open_listener(&self) -> Result<Tab> {
        let tab = self.new_tab().await?;
        tab.navigate(&format!("http://{DEMO_HOST}/blank")).await?;
        self.wait_for(Duration::from_secs(10), || (!tab.is_loading()).then_some(())).await;
        Ok(tab)
    }

    pub async fn allow_microphone(&self) -> Result<()> {
        let setting = json!({"permission": {"name": "microphone"}, "setting": "granted"});
        self.shared.cdp.call("", "Browser.setPermission", setting).await.map(drop)
    }
}

impl Tab {
    /// Has this listener hear `other`, across its navigations and in all its frames.
    pub async fn capture(&self, other: &Tab) -> Result<()> {
        let own: String = other.main_frame().call("swapTitle", json!([TITLE])).await?;
        self.bring_to_front().await?;
        let captured = self.main_frame().call_as_user("captureTab").await;
        other.main_frame().call::<Value>("swapTitle", json!([own])).await?;
        other.bring_to_front().await?;
        if captured? == true { Ok(()) } else { Err(Error::Script("the tab's sound was not shared".into())) }
    }
}
