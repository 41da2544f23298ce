//! The recordings of a plan, cut where each of its steps began, with the copies of the pages that they kept.

use std::collections::HashMap;

use mynah_model::{Event, EventKind, FrameRef, Plan, Step};
use mynah_store::Store;
use serde_json::Value;

use crate::error::Result;

/// A recording, cut where each of its steps began.
pub struct Recorded {
    pub events: Vec<Event>,
    /// Each step's time, with the index of its first event.
    starts: Vec<(u64, usize)>,
}

/// The events before a step, and those from it until the next.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub before: &'a [Event],
    pub during: &'a [Event],
}

impl Recorded {
    pub fn new(events: Vec<Event>) -> Self {
        let is_action = |event: &Event| {
            event.what.target().is_some()
                || matches!(event.what, EventKind::Navigate { .. } | EventKind::Press | EventKind::Key { .. })
        };
        let times = mynah_learn::learn("", &events, "", &[]).steps.into_iter().filter_map(|step| step.at);
        let starts = times
            .filter_map(|at| Some((at, events.iter().position(|event| event.at >= at && is_action(event))?)))
            .collect();
        Self { events, starts }
    }

    pub fn moment(&self, at: u64) -> Option<Moment<'_>> {
        let place = self.starts.iter().position(|(began, _)| *began == at)?;
        let start = self.starts[place].1;
        let end = self.starts.get(place + 1).map_or(self.events.len(), |(_, next)| start.max(*next));
        Some(Moment { before: &self.events[..start], during: &self.events[start..end] })
    }
}

/// The copies of a frame among `events`, the newest first.
pub fn copies<'a>(events: &'a [Event], frame: &'a Option<FrameRef>) -> impl Iterator<Item = Option<&'a str>> {
    events.iter().rev().filter(move |event| event.frame == *frame).filter_map(|event| match &event.what {
        EventKind::Page { file } => Some(file.as_deref()),
        _ => None,
    })
}

/// Those of a plan's recordings that have not been deleted, by their ids.
pub struct Recordings<'a> {
    store: &'a Store,
    /// The id of the plan's own.
    first: Option<String>,
    by_id: HashMap<String, Recorded>,
}

impl<'a> Recordings<'a> {
    pub async fn of(store: &'a Store, plan: &Plan) -> Result<Self> {
        let mut by_id = HashMap::new();
        for id in plan.steps.iter().filter_map(|step| step.recording.as_ref()).chain(&plan.recording) {
            if !by_id.contains_key(id)
                && let Ok(recording) = store.recording(id).await
            {
                by_id.insert(id.clone(), Recorded::new(store.events_of(&recording)?));
            }
        }
        Ok(Self { store, first: plan.recording.clone(), by_id })
    }

    pub fn of_step(&self, step: &Step) -> Option<&Recorded> {
        self.by_id.get(step.recording.as_ref().or(self.first.as_ref())?)
    }

    /// The page as it was just before a step or, with none, at the end of the plan's own recording.
    pub fn page_before(&self, step: Option<&Step>) -> Option<Value> {
        let file = match step {
            Some(step) => {
                let Moment { before, during } = self.of_step(step)?.moment(step.at?)?;
                let is_copy =
                    |event: &Event| matches!(event.what, EventKind::Page { .. }) && event.frame == step.target.frame;
                let last = before
                    .iter()
                    .rposition(|event| is_copy(event) && during.first().is_none_or(|it| it.tab == event.tab))?;
                copies(&before[..=last], &step.target.frame).next()
            }
            None => copies(&self.by_id.get(self.first.as_ref()?)?.events, &None).next(),
        };
        self.store.page_copy(file??)
    }
}
