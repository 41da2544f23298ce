//! Gathers the requests of a demonstration, or of a run that stands in for one. It is all in memory until `finish`.

use std::collections::{HashMap, HashSet};

use mynah_model::{Facts, LoggedGesture, LoggedRequest, Record, Request, RequestLog};

use crate::{
    endpoint,
    inputs::OPTION,
    parse::{self, RawAnswer},
    redact::Redactor,
};

/// A page that polls would otherwise fill the memory. The oldest reads go first.
const KEPT_READS: usize = 300;
const MOST_ALIKE: usize = 20;
/// A form is kept if a request follows within this many gestures, or the end does.
const GESTURES_TO_REQUEST: usize = 5;

#[derive(Default)]
pub struct Logger {
    log: RequestLog,
    /// By the browser's id of a request: its place in the log.
    unanswered: HashMap<String, usize>,
}

impl Logger {
    pub fn add_gesture(&mut self, gesture: LoggedGesture) {
        self.log.gestures.push(gesture);
    }

    pub fn add_request(&mut self, id: &str, at: u64, request: Request, is_on_arrival: bool) {
        let since = self.log.gestures.last().map_or(0, |gesture| gesture.at);
        let recent = self.log.requests.iter().rev().take_while(|earlier| earlier.at >= since);
        let is_poll = |earlier: &&LoggedRequest| {
            earlier.request.path == request.path && earlier.request.operation == request.operation
        };
        // Typing is one gesture, and its last autosave must not be lost.
        let alike = recent.filter(is_poll).filter(|earlier| {
            earlier.request.fields.values().map(String::len).eq(request.fields.values().map(String::len))
        });
        if alike.count() < MOST_ALIKE {
            self.unanswered.insert(id.into(), self.log.requests.len());
            self.log.requests.push(LoggedRequest { at, request, is_on_arrival, ..LoggedRequest::default() });
        }
    }

    pub fn add_answer(&mut self, id: &str, raw: &RawAnswer) {
        if let Some(logged) = self.unanswered.remove(id).and_then(|place| self.log.requests.get_mut(place)) {
            let (answer, records) = parse::answer(&logged.request, raw);
            (logged.answer, logged.records) = (Some(answer).filter(|answer| answer.status > 0), records);
        }
    }

    pub fn add_read(&mut self, at: u64, records: Vec<Record>) {
        self.log.reads.push((at, records));
        self.log.reads.drain(..self.log.reads.len().saturating_sub(KEPT_READS));
    }

    /// Forgets what came after this time.
    pub fn forget_after(&mut self, at: u64) {
        self.log.gestures.retain(|gesture| gesture.at <= at);
        self.log.requests.retain(|request| request.at <= at);
        self.unanswered.retain(|_, place| *place < self.log.requests.len());
    }

    /// The log, with no more of the site's data than explains a request, and fit to be stored.
    /// `facts` are those of any gestures that were not added.
    pub fn finish<'a>(self, redactor: &Redactor, facts: impl Iterator<Item = &'a Facts>) -> RequestLog {
        let (mut log, facts): (_, Vec<_>) = (self.log, facts.collect());
        let all_facts = log.gestures.iter().map(|gesture| &gesture.facts).chain(facts.iter().copied());
        let marks: HashSet<_> = all_facts.flat_map(|facts| facts.marks.values().cloned()).collect();
        for logged in &mut log.requests {
            logged.request.headers.retain(|_, value| marks.contains(value) || redactor.is_entered(value));
        }
        let requests = || log.requests.iter().map(|logged| &logged.request);
        let in_paths = requests().flat_map(|request| endpoint::segments(&request.path));
        let sent: HashSet<_> = requests()
            .flat_map(|request| request.fields.values().chain(request.headers.values()).cloned())
            .chain(in_paths)
            .collect();
        let texts = |facts: &Facts| {
            facts.marks.iter().filter(|(name, _)| !name.contains('@')).map(|(_, text)| text.clone()).collect::<Vec<_>>()
        };
        let shown: HashSet<_> = log
            .gestures
            .iter()
            .flat_map(|gesture| texts(&gesture.facts))
            .chain(facts.into_iter().flat_map(texts))
            .collect();
        let trim = |records: &mut Vec<Record>| {
            records.iter_mut().for_each(|record| {
                record.retain(|_, value| sent.contains(value) || shown.contains(value) || redactor.is_entered(value))
            });
            records.retain(|record| {
                record.values().any(|value| sent.contains(value) && !crate::meaning::is_nothing(value))
            });
        };
        log.requests.iter_mut().for_each(|logged| trim(&mut logged.records));
        log.reads.iter_mut().for_each(|(_, records)| trim(records));
        log.reads.retain(|(_, records)| !records.is_empty());
        let times: Vec<_> = log.gestures.iter().map(|gesture| gesture.at).collect();
        for (gesture, end) in log.gestures.iter_mut().zip(times.into_iter().skip(GESTURES_TO_REQUEST)) {
            if log.requests.iter().all(|logged| !(gesture.at..=end).contains(&logged.at)) {
                gesture.facts.controls.clear();
                gesture.facts.terms.clear();
            }
        }
        for marks in log.gestures.iter_mut().map(|gesture| &mut gesture.facts.marks) {
            marks.retain(|name, value| !name.starts_with(OPTION) || sent.contains(value));
        }
        redactor.log(&mut log);
        log
    }
}
