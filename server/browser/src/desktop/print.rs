//! Printing to a PDF file, which arrives as a download.
//!
//! A page may close or change itself as soon as it has asked to be printed. So it sends a still copy, and that is printed in
//! a tab of its own, without scripts.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use mynah_model::shorten;
use serde_json::Value;

use super::Desktop;
use crate::{
    Browser, BrowserEvent, Result,
    cdp::{emulation, page, target},
    page::text,
};

const LONGEST_NAME: usize = 60;

impl Desktop {
    pub fn is_printer(&self, target: &Value) -> bool {
        self.printers.contains(&text(&target["browserContextId"]))
    }
}

impl Browser {
    pub(super) async fn print(self, title: String, html: String, folder: PathBuf) {
        let title = title.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "_");
        let name =
            format!("{}.pdf", if title.trim().is_empty() { "page".into() } else { shorten(&title, LONGEST_NAME) });
        let id = format!("print-{}", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos());
        self.announce(Some(BrowserEvent::DownloadStarted { name: name.clone() }));
        let printed = self.print_apart(html, &folder.join(&id)).await;
        let ok = printed.inspect_err(|error| tracing::warn!(%error, "a page could not be printed")).is_ok();
        self.announce(Some(BrowserEvent::DownloadEnded { name, id, ok }));
    }

    async fn print_apart(&self, html: String, path: &Path) -> Result<()> {
        let cdp = &self.shared.cdp;
        let context = text(&cdp.call("", target::CreateBrowserContextParams::default()).await?["browserContextId"]);
        self.shared.state.lock().desktop.printers.insert(context.clone());
        let printing = async {
            let blank = target::CreateTargetParams {
                browser_context_id: Some(context.clone().into()),
                ..target::CreateTargetParams::new("about:blank")
            };
            let id = text(&cdp.call("", blank).await?["targetId"]);
            let attach = target::AttachToTargetParams { target_id: id.clone().into(), flatten: Some(true) };
            let session = text(&cdp.call("", attach).await?["sessionId"]);
            cdp.call(&session, emulation::SetScriptExecutionDisabledParams::new(true)).await?;
            cdp.call(&session, page::SetDocumentContentParams::new(id, html)).await?;
            cdp.call(&session, page::PrintToPdfParams { prefer_css_page_size: Some(true), ..Default::default() }).await
        };
        let printed = printing.await;
        cdp.send("", target::DisposeBrowserContextParams::new(context));
        let bytes = BASE64_STANDARD.decode(text(&printed?["data"])).map_err(std::io::Error::other)?;
        tokio::fs::create_dir_all(path.parent().unwrap_or(path)).await?;
        Ok(tokio::fs::write(path, bytes).await?)
    }
}
