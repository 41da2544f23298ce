//! The transcripts of Claude Code. Their format is not published, so what is not known is passed over.

use std::path::{Path, PathBuf};

use mynah_model::{TranscriptStep, shorten};
use serde_json::{Value, json};

use crate::{Adapter, Record};

/// A longer name is cut here, and given a hash.
const LONGEST_NAME: usize = 200;
const LONGEST_TEXT: usize = 400;

pub struct ClaudeCode {
    /// Where it keeps its files, if not in `~/.claude`.
    pub config_folder: Option<PathBuf>,
}

fn text_of(content: &Value) -> String {
    let parts = content.as_array().into_iter().flatten().filter_map(|block| block["text"].as_str());
    content.as_str().into_iter().chain(parts).collect::<Vec<_>>().join(" ")
}

impl Adapter for ClaudeCode {
    fn name(&self) -> &'static str {
        "claude-code"
    }

    fn folder_for(&self, project: &Path) -> Option<PathBuf> {
        let config = self.config_folder.clone().or_else(|| Some(dirs::home_dir()?.join(".claude")))?;
        let name = project.canonicalize().ok()?.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        if name.len() <= LONGEST_NAME {
            return Some(config.join("projects").join(name));
        }
        let mut folders = std::fs::read_dir(config.join("projects")).ok()?.flatten();
        folders
            .find(|folder| folder.file_name().to_string_lossy().starts_with(&name[..LONGEST_NAME]))
            .map(|folder| folder.path())
    }

    fn read(&self, line: &Value) -> Record {
        let (message, speaker) = (&line["message"], line["type"].as_str().unwrap_or_default());
        if !matches!(speaker, "user" | "assistant") {
            return Record::default();
        }
        let is_spoken = line["isMeta"] != true && line["isCompactSummary"] != true;
        let step = |block: &Value| {
            let (kind, text, call) = match block["type"].as_str()? {
                "text" if is_spoken => (speaker, text_of(&block["text"]), &Value::Null),
                "tool_use" => ("tool_call", block["input"].to_string(), &block["id"]),
                "tool_result" => ("tool_result", text_of(&block["content"]), &block["tool_use_id"]),
                _ => return None,
            };
            let step = TranscriptStep {
                timestamp: line["timestamp"].as_str().map(Into::into),
                kind: kind.into(),
                tool: block["name"].as_str().map(Into::into),
                text: shorten(&text, LONGEST_TEXT),
                is_error: block["is_error"] == true || line["isApiErrorMessage"] == true,
            };
            Some((step, call.as_str().map(String::from)))
        };
        let blocks = message["content"]
            .as_array()
            .cloned()
            .unwrap_or_else(|| vec![json!({"type": "text", "text": message["content"]})]);
        let reply = [&message["id"], &line["requestId"], &line["uuid"]]
            .into_iter()
            .find_map(Value::as_str)
            .filter(|_| message["usage"].is_object());
        let tokens = ["input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]
            .map(|name| message["usage"][name].as_u64().unwrap_or(0));
        Record { steps: blocks.iter().filter_map(step).collect(), usage: reply.map(|id| (id.into(), tokens)) }
    }
}
