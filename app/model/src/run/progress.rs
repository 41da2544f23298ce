//! What a run's events say about each of its steps.

use std::collections::HashMap;

use crate::{Measures, Run, RunEvent, template};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum StepState {
    #[default]
    Waiting,
    Running,
    Passed,
    Skipped,
    Failed,
}

impl StepState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Waiting => "Not started",
            Self::Running => "Running",
            Self::Passed => "Passed",
            Self::Skipped => "Skipped",
            Self::Failed => "Stopped",
        }
    }
}

/// The latest attempt at a step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepProgress {
    pub number: usize,
    pub title: String,
    pub state: StepState,
    /// What was healed, and why it was skipped.
    pub notes: Vec<String>,
    pub measures: Measures,
    page: Option<String>,
}

impl StepProgress {
    pub fn note(&mut self, event: &RunEvent) {
        match event {
            RunEvent::StepStarted { screenshot, .. } => {
                (self.state, self.page) = (StepState::Running, screenshot.clone());
                self.notes.clear();
            }
            RunEvent::Healed { details, .. } => self.notes.push(format!("Healed: {details}")),
            RunEvent::ModelTurn { calls, .. } if !calls.is_empty() => {
                let intents = calls.iter().filter_map(|call| call["args"]["intent"].as_str().or(call["name"].as_str()));
                self.notes.push(format!("Computer Use: {}", intents.collect::<Vec<_>>().join("; ")));
            }
            RunEvent::StepSkipped { details, .. } => {
                (self.state, self.notes) = (StepState::Skipped, vec![details.clone()])
            }
            RunEvent::ItemStarted { number, label, .. } if label.is_empty() => {
                self.notes = vec![format!("{number} so far")]
            }
            RunEvent::ItemStarted { number, label, .. } => self.notes = vec![format!("Item {number}: {label}")],
            RunEvent::LoopEnded { items, .. } => {
                self.notes = vec![format!("{items} item{}", if *items == 1 { "" } else { "s" })]
            }
            RunEvent::AssertPassed { .. } => self.state = StepState::Passed,
            RunEvent::AssertFailed { .. } | RunEvent::RunPaused { failure: Some(_), .. } => {
                self.state = StepState::Failed
            }
            RunEvent::StepMeasured { measures, .. } => self.measures = measures.clone(),
            _ => {}
        }
    }

    /// The page after the step, or else the one that it began on.
    pub fn picture(&self) -> Option<&str> {
        self.measures.screenshot.as_deref().or(self.page.as_deref())
    }
}

impl RunEvent {
    pub fn step_id(&self) -> Option<&str> {
        match self {
            Self::StepStarted { step_id, .. }
            | Self::ActionApplied { step_id, .. }
            | Self::Healed { step_id, .. }
            | Self::StepSkipped { step_id, .. }
            | Self::AssertPassed { step_id, .. }
            | Self::AssertFailed { step_id, .. }
            | Self::ModelTurn { step_id, .. }
            | Self::ConfirmationNeeded { step_id, .. }
            | Self::CodeNeeded { step_id, .. }
            | Self::ApprovalNeeded { step_id, .. }
            | Self::AboutToSend { step_id }
            | Self::ConfirmationGiven { step_id, .. }
            | Self::StepMeasured { step_id, .. }
            | Self::PageProblem { step_id, .. }
            | Self::ItemStarted { step_id, .. }
            | Self::LoopEnded { step_id, .. }
            | Self::RunPaused { step_id, .. } => Some(step_id),
            _ => None,
        }
    }

    /// A line for those who want to know how the run went about its work.
    pub fn detail(&self) -> Option<String> {
        Some(match self {
            Self::StepMeasured { measures, .. } => measures.describe(),
            Self::Healed { details, .. } => format!("Healed: {details}"),
            Self::PageProblem { details, .. } => details.clone(),
            Self::AboutToSend { .. } => "About to send".into(),
            Self::FrameRate { per_second } => format!("Viewport: {per_second:.0} frames a second"),
            Self::ModelTurn { text, calls, .. } => {
                let names: Vec<_> = calls.iter().filter_map(|call| call["name"].as_str()).collect();
                format!("Model turn: {} {text}", names.join(", "))
            }
            Self::TokenUsage(usage) => {
                format!("{}: {} tokens in, {} out, ${:.4}", usage.model, usage.input, usage.output, usage.cost_usd)
            }
            _ => return None,
        })
    }
}

impl Measures {
    pub fn describe(&self) -> String {
        let tried = self.locators.iter().map(|(locator, hits)| match hits {
            0 => format!("Tried {locator}: none"),
            1 => format!("Found {locator} in {} ms", self.find_ms),
            _ => format!("Tried {locator}: {hits} found"),
        });
        let times = [
            (self.check_tries > 0).then(|| format!("Checks: {} ms, tries: {}", self.check_ms, self.check_tries)),
            self.navigation_ms.map(|ms| format!("Page load: {ms} ms")),
            self.screenshot_ms.map(|ms| format!("Screenshot: {ms} ms")),
            Some(format!("Step: {} ms", self.ms)),
        ];
        tried.chain(times.into_iter().flatten()).collect::<Vec<_>>().join(" · ")
    }
}

impl Run {
    /// The values to show in its steps' titles.
    pub fn shown_values(&self) -> crate::Vars {
        let mut values = self.summary.vars.clone();
        // Where the plan was written out for a list, it has each line's value itself.
        values.retain(|name, lines| !lines.contains('\n') || self.followed.lines_of(name) != *lines);
        self.followed.shown_values(&values.into_iter().chain(self.summary.captured.clone()).collect())
    }

    /// One for each step of the plan.
    pub fn steps(&self) -> Vec<StepProgress> {
        let (values, steps) = (self.shown_values(), &self.followed.steps);
        let places: HashMap<_, _> = steps.iter().enumerate().map(|(index, step)| (step.id.as_str(), index)).collect();
        let start = |(step, number): (&crate::Step, usize)| StepProgress {
            number,
            title: template::render(&step.heading(), &values),
            ..StepProgress::default()
        };
        let mut progress: Vec<_> = steps.iter().zip(1..).map(start).collect();
        for event in &self.events {
            event.step_id().and_then(|id| places.get(id)).into_iter().for_each(|index| progress[*index].note(event));
        }
        progress
    }
}
