//! Getting at what a tab plays, and playing a file into its microphone.

use std::{path::Path, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use mynah_model::DEMO_HOST;
use serde_json::Value;

use crate::{
    Browser, Error, Result, Tab,
    cdp::{browser, page},
};

/// The browser shares the tab with this title without asking.
const TITLE: &str = "Mynah listens here";
/// What Web Audio allows.
const SAMPLE_RATES: std::ops::RangeInclusive<u64> = 3000..=768_000;
const LISTENER_TIMEOUT: Duration = Duration::from_secs(10);
pub(crate) const TAP: &str = include_str!("../injected/dist/tap.js");

/// The flags for a browser whose tabs can be heard.
pub fn capture_flags() -> [String; 2] {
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
            rate: message["rate"].as_u64().filter(|rate| SAMPLE_RATES.contains(rate))? as u32,
            samples: bytes.as_chunks().0.iter().map(|pair| i16::from_le_bytes(*pair)).collect(),
        })
    }

    /// Hears pages from inside, where their tabs cannot be captured.
    pub fn tap_pages(&self) {
        let mut state = self.shared.state.lock();
        if !std::mem::replace(&mut state.taps_pages, true) {
            let sessions: std::collections::HashSet<_> = state.frames.values().map(|frame| &frame.session).collect();
            let script = page::AddScriptToEvaluateOnNewDocumentParams {
                run_immediately: Some(true),
                ..page::AddScriptToEvaluateOnNewDocumentParams::new(TAP)
            };
            sessions.into_iter().for_each(|session| self.shared.cdp.send(session, script.clone()));
        }
    }

    /// In a launched browser: a tab from which to `capture` others. Only a secure page may capture.
    pub async fn open_listener(&self) -> Result<Tab> {
        let tab = self.new_tab().await?;
        tab.navigate(&format!("http://{DEMO_HOST}/blank")).await?;
        self.wait_for(LISTENER_TIMEOUT, || (!tab.is_loading()).then_some(())).await;
        Ok(tab)
    }

    pub async fn allow_microphone(&self) -> Result<()> {
        let microphone = browser::PermissionDescriptor::new("microphone");
        self.shared
            .cdp
            .call("", browser::SetPermissionParams::new(microphone, browser::PermissionSetting::Granted))
            .await
            .map(drop)
    }
}

impl Tab {
    /// Has this listener hear `other`, across its navigations and in all its frames.
    pub async fn capture(&self, other: &Tab) -> Result<()> {
        let own = other.main_frame().swap_title(TITLE).await?;
        self.bring_to_front().await?;
        let captured = self.main_frame().capture_tab().await;
        other.main_frame().swap_title(&own).await?;
        other.bring_to_front().await?;
        if captured? { Ok(()) } else { Err(Error::Script("the tab's sound was not shared".into())) }
    }
}
