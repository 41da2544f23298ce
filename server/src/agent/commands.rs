//! The browser commands, as the command line and MCP both take them.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A target is an id from a snapshot such as e12, a CSS selector, or text=WORDS.
#[derive(Clone, Debug, clap::Subcommand, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "command", rename_all = "kebab-case", deny_unknown_fields)]
pub enum BrowserCommand {
    /// Open an address in the current tab
    Navigate { url: String },
    /// List the page's controls, each with an id that other commands take as a target
    Snapshot {
        /// Only what has changed since the last snapshot
        #[arg(long)]
        #[serde(default)]
        diff: bool,
    },
    /// Click an element
    Click {
        /// An id from a snapshot, a CSS selector, or text=WORDS
        target: String,
        #[arg(long)]
        #[serde(default)]
        double: bool,
        /// Accept a dialog that the click raises, with this text if it asks for any
        #[arg(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = "")]
        accept: Option<String>,
    },
    /// Put text in a field, or choose an option of a list by its label
    Fill {
        /// An id from a snapshot, a CSS selector, or text=WORDS
        target: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Press a key, such as Enter or Control+a
    Press {
        key: String,
        /// The element to press it in [default: the one that has the focus]
        #[arg(long)]
        target: Option<String>,
    },
    /// Scroll the page
    Scroll {
        /// up, down, top, bottom, a number of pixels, or a target to bring into view
        #[arg(allow_hyphen_values = true)]
        to: String,
    },
    /// Wait until the page has loaded, and shows what is asked for
    Wait {
        /// An element that must be shown
        target: Option<String>,
        /// Words that the page must say
        #[arg(long)]
        text: Option<String>,
        /// Text that the address must have
        #[arg(long)]
        url: Option<String>,
        /// In seconds [default: 8]
        #[arg(long)]
        timeout: Option<f64>,
    },
    /// Run JavaScript in the page, and give its value
    ExecJs {
        /// The script, or on the command line a file that has it
        script: String,
    },
    /// Save a picture of the page as JPEG
    Screenshot {
        /// The file [default: in the active topic, or else the data folder]
        output: Option<PathBuf>,
        /// Draw each control's id over it
        #[arg(long)]
        #[serde(default)]
        ids: bool,
        /// The whole page. A very tall one is saved in several files
        #[arg(long)]
        #[serde(default)]
        full: bool,
    },
    /// Tell an element's state, its row and section, and selectors for it
    Inspect { target: String },
    /// Find the control that a description means, with a confidence and alternatives
    Find { description: String },
    /// List the tabs, after any of these changes
    Tabs {
        /// Make this tab the current one
        #[arg(long, value_name = "NUMBER")]
        switch: Option<usize>,
        #[arg(long, value_name = "NUMBER")]
        close: Option<usize>,
        #[arg(long)]
        #[serde(default)]
        new: bool,
    },
    /// Capture what the current tab plays, as WAV
    Audio {
        /// start or stop
        #[arg(value_parser = ["start", "stop"])]
        action: String,
    },
    /// Do several commands in turn, until one fails
    Actions {
        /// Objects such as {"command": "fill", "target": "e3", "value": "Ada"}
        #[arg(value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Vec<Value>>(text))]
        actions: std::vec::Vec<Value>,
    },
}

fn line_of(element: &Value) -> String {
    let text = |field: &str| element[field].as_str().unwrap_or_default();
    let listed = |field: &str, between: &str| {
        element[field].as_array().map(|all| all.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(between))
    };
    let parts = [
        Some(text("id").to_owned()),
        Some(text("role").into()),
        element.get("name").map(Value::to_string),
        element.get("value").map(|value| format!("= {value}")),
        listed("states", " ").map(|states| format!("[{states}]")),
        listed("options", "|").map(|options| format!("({options})")),
    ];
    " ".repeat(element["depth"].as_u64().unwrap_or(0) as usize)
        + &parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// A command's answer in as few characters as will do.
pub fn words_for(command: &BrowserCommand, data: &Value) -> Vec<String> {
    let lines = |field: &str, sign: &str| {
        data[field]
            .as_array()
            .into_iter()
            .flatten()
            .map(|element| sign.to_owned() + &line_of(element))
            .collect::<Vec<_>>()
    };
    let page = vec![format!("{} {}", data["url"].as_str().unwrap_or_default(), data["title"])];
    match command {
        BrowserCommand::Snapshot { .. } => {
            [page, lines("elements", ""), lines("added", "+ "), lines("changed", "~ "), lines("removed", "- ")].concat()
        }
        BrowserCommand::Navigate { .. }
        | BrowserCommand::Click { .. }
        | BrowserCommand::Fill { .. }
        | BrowserCommand::Press { .. }
        | BrowserCommand::Wait { .. } => page,
        _ => vec![data.to_string()],
    }
}
