//! A run of a plan that knows none of its changes stands in for a demonstration. What it sent is offered as a revision,
//! so it becomes the plan's permission only when a person confirms that the run did the right thing.

use std::time::Instant;

use mynah_changes::{Inputs, Logger, Redactor, ShownStep, parse::RawAnswer};
use mynah_model::{Facts, Record, Request, Step, Traffic};

pub struct Lesson {
    began: Instant,
    steps: Vec<ShownStep>,
    logger: Logger,
    /// A loop has gone on to its second item, which teaches nothing new.
    is_repeating: bool,
}

impl Lesson {
    pub fn new() -> Self {
        Self { began: Instant::now(), steps: Vec::new(), logger: Logger::default(), is_repeating: false }
    }

    /// Stretched, since steps follow each other faster here than the margins for a person's gestures allow.
    fn now(&self) -> u64 {
        self.began.elapsed().as_micros() as u64
    }

    pub fn begin(&mut self, step: &Step, inputs: &Inputs) {
        self.is_repeating = self.steps.iter().any(|known| known.inputs.step == step.id);
        if !self.is_repeating {
            self.steps.push(ShownStep::new(step, inputs.clone(), (self.now(), u64::MAX / 2)));
        }
    }

    pub fn note_facts(&mut self, step: &Step, facts: &Facts) {
        let own = self.steps.last_mut().filter(|own| own.inputs.step == step.id && !self.is_repeating);
        own.into_iter().for_each(|own| own.inputs.facts = Some(facts.clone()));
    }

    pub fn note_request(&mut self, id: &str, request: &Request, is_on_arrival: bool) {
        if !self.is_repeating {
            self.logger.add_request(id, self.now(), request.clone(), is_on_arrival);
        }
    }

    pub fn note_answer(&mut self, id: &str, answer: &RawAnswer) {
        self.logger.add_answer(id, answer);
    }

    pub fn note_read(&mut self, records: &[Record]) {
        if !self.is_repeating {
            self.logger.add_read(self.now(), records.to_vec());
        }
    }

    /// Empty if nothing that was sent is a change.
    pub fn finish(mut self, secrets: Vec<String>) -> Vec<(String, Traffic)> {
        let entered =
            self.steps.iter().filter(|step| !step.inputs.is_secret).filter_map(|step| step.inputs.entered.clone());
        let redactor = Redactor::new(secrets, entered.collect());
        self.steps.iter_mut().filter_map(|step| step.inputs.facts.as_mut()).for_each(|facts| redactor.facts(facts));
        let ids: Vec<_> = self.steps.iter().map(|step| step.inputs.step.clone()).collect();
        let log = self.logger.finish(&redactor, self.steps.iter().filter_map(|step| step.inputs.facts.as_ref()));
        let learned = mynah_changes::learn(self.steps, &log);
        let has_change = learned.iter().any(|traffic| !traffic.changes.is_empty());
        ids.into_iter().zip(learned).filter(|_| has_change).collect()
    }
}
