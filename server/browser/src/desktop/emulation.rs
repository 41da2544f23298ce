//! Giving each page the screen, language, clock and trust of the browser that it was taught in.

use serde_json::{Value, json};

use super::BINDING;
use crate::{
    Browser,
    cdp::{emulation, page, runtime},
};

const SCRIPT: &str = include_str!("../../injected/dist/desktop.js");
/// A usual monitor's width and height.
const SCREEN: (u32, u32) = (1920, 1080);

impl Browser {
    /// For a tab, or a frame in a process of its own, that has not started yet.
    pub(crate) fn make_like_desktop(&self, session: &str, is_tab: bool) {
        let (cdp, site) = (&self.shared.cdp, &self.shared.setup.site);
        if self.stands_in() {
            cdp.send(session, runtime::AddBindingParams::new(BINDING));
            let injection = page::AddScriptToEvaluateOnNewDocumentParams::new(SCRIPT);
            cdp.send(
                session,
                page::AddScriptToEvaluateOnNewDocumentParams { run_immediately: Some(true), ..injection },
            );
        }
        if self.stands_in() && is_tab {
            let size = site.viewport.unwrap_or_default();
            let metrics = emulation::SetDeviceMetricsOverrideParams {
                screen_width: Some(size.width.max(SCREEN.0).into()),
                screen_height: Some(size.height.max(SCREEN.1).into()),
                ..emulation::SetDeviceMetricsOverrideParams::new(size.width, size.height, 1.0, false)
            };
            cdp.send(session, metrics);
        }
        if let Some(locale) = &site.locale {
            let languages =
                locale.split_once('-').map_or(locale.clone(), |(language, _)| format!("{locale},{language}"));
            // With no text for the agent, the browser keeps its own.
            let agent = emulation::SetUserAgentOverrideParams::new("");
            cdp.send(session, emulation::SetUserAgentOverrideParams { accept_language: Some(languages), ..agent });
            cdp.send(session, emulation::SetLocaleOverrideParams { locale: Some(locale.clone()) });
        }
        if let Some(zone) = &site.time_zone {
            cdp.send(session, emulation::SetTimezoneOverrideParams::new(zone));
        }
        if !self.shared.settings.trusted_hosts.is_empty() && !self.is_attached() {
            cdp.send_raw(session, "Security.enable", json!({}));
            cdp.send_raw(session, "Security.setOverrideCertificateErrors", json!({"override": true}));
        }
    }

    pub(crate) fn judge_certificate(&self, params: &Value, session: &str) {
        let is_trusted = params["requestURL"].as_str().and_then(|url| url::Url::parse(url).ok()).is_some_and(|url| {
            let (host, port) = (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
            self.shared.settings.trusted_hosts.iter().any(|own| own == host || *own == format!("{host}:{port}"))
        });
        let answer = json!({"eventId": params["eventId"], "action": if is_trusted { "continue" } else { "cancel" }});
        self.shared.cdp.send_raw(session, "Security.handleCertificateError", answer);
    }
}
