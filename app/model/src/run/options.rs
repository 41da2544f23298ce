//! How to run a plan.

use serde::{Deserialize, Serialize};

use crate::Vars;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunOptions {
    /// Values in place of the demonstrated ones, and the secrets.
    pub vars: Vars,
    pub profile: Option<String>,
    /// The debugging address of a running Chrome.
    pub cdp: Option<String>,
    /// A launched browser has a window.
    pub window: bool,
    pub computer_use: ComputerUse,
    /// Someone is there to answer the model's safety questions, and to give a one-time code.
    pub attended: bool,
    /// A stop waits for a person, who may get the run past it.
    pub hold: bool,
    /// It waits before its first step.
    pub paused: bool,
    /// A picture is taken after every step, and not only of each page.
    pub pictures: bool,
    /// Whatever sound the page plays is kept.
    pub sound: bool,
    pub sending: Sending,
    /// The time zone that says which day it is, if not the plan's or this machine's.
    pub zone: Option<String>,
    /// The batch whose row it is. Its rows hand their browsers on.
    pub batch: Option<String>,
    /// The plans whose steps have led to this run, the first one first.
    pub callers: Vec<String>,
}

/// What becomes of a change that agrees with the demonstration.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sending {
    #[default]
    AtOnce,
    /// It waits for a person's yes.
    OnApproval,
    /// It is shown, and the run ends there.
    Rehearsal,
}

impl Sending {
    pub fn of(rehearse: bool, approve: bool) -> Self {
        match (rehearse, approve) {
            (true, _) => Self::Rehearsal,
            (_, true) => Self::OnApproval,
            _ => Self::AtOnce,
        }
    }
}

/// When a run asks the Computer Use model, if there is a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ComputerUse {
    Never,
    /// For steps in plain words, and when an element is not found.
    #[default]
    Fallback,
    Always,
}

/// What leaves the machine when there is a Gemini key. Users see these words before it does.
pub const SENT_WHEN_TEACHING: &str = "A Gemini key is set. To improve the plan, its steps and values, texts and pictures of the pages, and \
your narration are sent to Google. Passwords are not, and nor is the sound if you type one.";

pub const SENT_WHEN_RUNNING: &str = "When Computer Use is asked, the step, its values, the address and pictures of the page are sent to Google. \
Secrets are not.";
