//! Tells changes from chatter. In doubt a request is a change: that costs a check, and the other mistake a promise.

use mynah_model::{Endpoint, ExpectedChange, Sender, Source, template::WILDCARD};

use super::{Candidate, Role, ShownStep};
use crate::{endpoint, meaning, parse::QUERY};

pub enum Class {
    Change(Box<ExpectedChange>),
    Chatter {
        is_draft: bool,
    },
    /// A later request of its step takes its place.
    Superseded,
}

struct Sorter<'a> {
    all: &'a [Candidate<'a>],
    steps: &'a [ShownStep],
    keys: Vec<(Endpoint, Vec<String>)>,
}

/// One for each candidate.
pub fn classify(all: &[Candidate], steps: &[ShownStep]) -> Vec<Class> {
    let key =
        |it: &Candidate| (endpoint::endpoint_of(&it.shown.request, |_| false), endpoint::names_of(&it.shown.request));
    let sorter = Sorter { all, steps, keys: all.iter().map(key).collect() };
    let is_change: Vec<_> = (0..all.len()).map(|index| sorter.is_change(index)).collect();
    (0..all.len()).map(|index| sorter.class(index, &is_change)).collect()
}

impl Sorter<'_> {
    fn role(&self, index: usize) -> Role {
        if self.all[index].shown.is_unprompted { Role::Passive } else { self.steps[self.all[index].step].role }
    }

    /// The others that have its endpoint and its names.
    fn likes(&self, index: usize) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(move |other| *other != index && self.keys[*other] == self.keys[index])
    }

    fn is_list(&self, index: usize) -> bool {
        let shown = self.all[index].shown;
        shown.request.method == "POST" && shown.answer.as_ref().is_some_and(|answer| answer.is_list)
    }

    fn is_last(&self, index: usize) -> bool {
        self.steps[self.all[index].step + 1..].iter().all(|step| step.role == Role::Passive)
    }

    /// Whether a later press sends again the value that this one carries.
    fn is_sent_again(&self, index: usize) -> bool {
        let own = &self.all[index];
        let id = self.steps[own.step].inputs.step.as_str();
        let mut later = (index..self.all.len()).filter(|other| self.all[*other].step > own.step);
        later.any(|other| self.role(other) == Role::Press && self.all[other].carried().any(|step| step == id))
    }

    /// Whether it asks for the options of a list, with the letters that have been typed so far.
    fn is_search(&self, index: usize) -> bool {
        let own = &self.all[index];
        let chosen = meaning::fold(self.steps[own.step].inputs.entered.as_deref().unwrap_or_default());
        let is_typed = |value: &String| chosen.contains(&meaning::fold(value)) && !meaning::fold(value).is_empty();
        let is_try = |it: &Candidate| it.step == own.step && it.shown.request.fields.values().any(is_typed);
        let has_other_tries = self
            .likes(index)
            .any(|other| is_try(&self.all[other]) && self.all[other].shown.request != own.shown.request);
        self.role(index) == Role::Choice && !own.carries() && (has_other_tries || is_try(own) && self.is_list(index))
    }

    fn is_change(&self, index: usize) -> bool {
        let (own, role) = (&self.all[index], self.role(index));
        let request = &own.shown.request;
        if request.operation.starts_with(QUERY) || role == Role::Passive || self.is_search(index) {
            return false;
        }
        let is_unasked = |other: &usize| matches!(self.role(*other), Role::Passive | Role::Typing);
        let comes_by_itself = self.likes(index).any(|other| is_unasked(&other));
        if !own.carries() {
            let has_data = own.shown.answer.as_ref().is_some_and(|answer| !answer.keys.is_empty());
            let is_tracking = request.sender == Sender::Beacon || !request.is_own_site && !has_data;
            let is_plain = request.method == "POST" && request.sender != Sender::Form;
            // A task of one click may have no other request than this.
            let is_all_there_is = self.all.len() == 1 && role == Role::Press && self.is_last(index);
            return is_all_there_is || !(is_plain && (is_tracking || comes_by_itself || role == Role::Typing));
        }
        match role {
            Role::Press => !(comes_by_itself && self.is_list(index)),
            _ => self.is_last(index) || !(self.is_list(index) || self.is_sent_again(index)),
        }
    }

    /// Whether it writes to an address to which a later step sends this method.
    fn is_put_before(&self, index: usize, method: &str) -> bool {
        let own = &self.all[index];
        let is_next = |other: &Candidate| {
            let request = &other.shown.request;
            // A record may be deleted under another prefix.
            let is_same = request.path == own.shown.request.path
                || method == "DELETE"
                    && request.path.rsplit('/').take(2).eq(own.shown.request.path.rsplit('/').take(2));
            other.step > own.step && request.method == method && is_same
        };
        own.shown.request.method == "PUT" && self.all.iter().any(is_next)
    }

    fn class(&self, index: usize, is_change: &[bool]) -> Class {
        let (own, role) = (&self.all[index], self.role(index));
        let is_of_step = |other: &usize| self.all[*other].step == own.step && is_change[*other];
        let is_repeat = |other: usize| role == Role::Typing || self.all[other].shown.request == own.shown.request;
        if self.likes(index).filter(is_of_step).any(|other| other > index && is_repeat(other)) {
            return Class::Superseded;
        }
        let mut change = Box::new(own.change.clone());
        // What the task itself deletes or replaces later is a working copy, which a page saves when it sees fit.
        let is_deleted = self.is_put_before(index, "DELETE");
        if is_deleted && !change.endpoint.path.contains(WILDCARD) {
            return Class::Chatter { is_draft: true };
        }
        if is_deleted || role == Role::Press && self.is_put_before(index, "PUT") {
            (change.optional, change.repeats) = (true, true);
            return Class::Change(change);
        }
        if !is_change[index] {
            // As chatter it would let through a change that differs, so it must agree like one.
            let is_like_change = self.likes(index).any(|other| is_change[other]) && !self.is_list(index);
            if is_like_change {
                (change.optional, change.repeats) = (true, true);
                return Class::Change(change);
            }
            let keeps_something = own.carries() || own.shown.request.method != "POST";
            let only_reads =
                self.is_list(index) || self.is_search(index) || own.shown.request.operation.starts_with(QUERY);
            return Class::Chatter { is_draft: keeps_something && !only_reads };
        }
        let is_beside_another = !own.carries()
            && own.change.fields.iter().all(|rule| !rule.from.contains(&Source::Answer))
            && own.shown.request.method == "POST"
            && (0..self.all.len()).filter(is_of_step).any(|other| self.all[other].carries());
        let may_be_no_change = is_beside_another || self.is_list(index) && !self.is_last(index);
        if may_be_no_change {
            // Counters, sizes, and the random text by which an address gets past a cache.
            let is_word = |text: &str| text.chars().all(|c| c.is_lowercase() || c == '_');
            for rule in &mut change.fields {
                let is_in_query = rule.name.starts_with('?');
                rule.shown.take_if(|shown| {
                    meaning::is_number(shown) || is_in_query && (rule.name.len() <= 2 || !is_word(shown))
                });
            }
        }
        let was_refused = own.shown.answer.as_ref().is_some_and(|answer| answer.status >= 400);
        change.optional = may_be_no_change || was_refused;
        change.repeats = role == Role::Typing;
        Class::Change(change)
    }
}
