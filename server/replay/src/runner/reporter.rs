//! What a run tells as it goes: its events, and the measures of the step in hand.

use mynah_model::{Measures, RunEvent};
use tokio::sync::mpsc;

pub struct Reporter {
    events: mpsc::UnboundedSender<RunEvent>,
    /// The index of the step in hand.
    index: usize,
    measures: Measures,
    /// How many items loops have been at.
    items: usize,
    cost_usd: f64,
}

impl Reporter {
    pub fn new(events: mpsc::UnboundedSender<RunEvent>) -> Self {
        Self { events, index: 0, measures: Measures::default(), items: 0, cost_usd: 0.0 }
    }

    pub fn emit(&self, event: RunEvent) {
        self.events.send(event).ok();
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn turn_to(&mut self, index: usize) {
        self.index = index;
    }

    pub fn measures(&mut self) -> &mut Measures {
        &mut self.measures
    }

    /// Counts an item of a loop, and gives its number among those of all loops.
    pub fn count_item(&mut self) -> usize {
        self.items += 1;
        self.items
    }

    /// Pictures of each item would take much of a long loop's time.
    pub fn wants_pictures(&self) -> bool {
        const PICTURED_ITEMS: usize = 20;
        self.items <= PICTURED_ITEMS
    }

    pub fn charge(&mut self, usage: mynah_model::Usage) {
        self.cost_usd += usage.cost_usd;
        self.emit(RunEvent::TokenUsage(usage));
    }

    pub fn cost_usd(&self) -> f64 {
        self.cost_usd
    }
}
