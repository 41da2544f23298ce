//! Pictures and sound in a request: inline while they fit, and through the Files API beyond that.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{Error, Gemini, Result, client::unreachable};

/// An uploaded file gets two minutes to become usable.
const PROCESSING_POLLS: u32 = 240;
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A request may be 20 MB, and base64 adds a third.
const INLINE_BYTES: usize = 14_000_000;

pub enum Part {
    Text(String),
    Media { mime: &'static str, bytes: Vec<u8> },
}

pub(crate) fn inline(mime: &str, bytes: &[u8]) -> Value {
    json!({"inlineData": {"mimeType": mime, "data": BASE64_STANDARD.encode(bytes)}})
}

impl Gemini {
    /// Adds the names of the files that it uploads to `uploaded`.
    pub(crate) async fn encode(&self, parts: Vec<Part>, uploaded: &mut Vec<String>) -> Result<Vec<Value>> {
        let (mut encoded, mut size) = (Vec::new(), 0);
        for part in parts {
            encoded.push(match part {
                Part::Text(text) => {
                    size += text.len();
                    json!({"text": text})
                }
                Part::Media { mime, bytes } if size + bytes.len() <= INLINE_BYTES => {
                    size += bytes.len();
                    inline(mime, &bytes)
                }
                Part::Media { mime, bytes } => {
                    json!({"fileData": {"mimeType": mime, "fileUri": self.upload(mime, bytes, uploaded).await?}})
                }
            });
        }
        Ok(encoded)
    }

    async fn upload(&self, mime: &str, bytes: Vec<u8>, uploaded: &mut Vec<String>) -> Result<Value> {
        let (base, failed) = (&self.settings.base_url, |why: &str| Error::Unusable(format!("the upload {why}")));
        let start = || {
            self.http
                .post(format!("{base}/upload/v1beta/files"))
                .header("x-goog-upload-protocol", "resumable")
                .header("x-goog-upload-command", "start")
                .header("x-goog-upload-header-content-length", bytes.len())
                .header("x-goog-upload-header-content-type", mime)
                .json(&json!({"file": {"displayName": "mynah"}}))
        };
        let (headers, _) = self.send(start).await?;
        let url = headers
            .get("x-goog-upload-url")
            .and_then(|url| url.to_str().ok())
            .ok_or_else(|| failed("got no address"))?;
        let sending =
            self.http.post(url).header("x-goog-upload-offset", 0).header("x-goog-upload-command", "upload, finalize");
        let sent =
            sending.body(bytes).send().await.and_then(reqwest::Response::error_for_status).map_err(unreachable)?;
        let mut file = sent.json::<Value>().await.map_err(unreachable)?["file"].take();
        let name = file["name"].as_str().ok_or_else(|| failed("got no name"))?.to_owned();
        uploaded.push(name.clone());
        for _ in 0..PROCESSING_POLLS {
            match file["state"].as_str() {
                Some("PROCESSING") => tokio::time::sleep(POLL_INTERVAL).await,
                Some("FAILED") => break,
                _ => return Ok(file["uri"].take()),
            }
            file = self.send(|| self.http.get(format!("{base}/v1beta/{name}"))).await?.1;
        }
        Err(failed("could not be processed"))
    }

    /// Google deletes them after two days in any case.
    pub(crate) async fn delete_files(&self, names: &[String]) {
        for name in names {
            self.send(|| self.http.delete(format!("{}/v1beta/{name}", self.settings.base_url))).await.ok();
        }
    }
}
