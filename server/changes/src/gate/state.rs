//! What a run has entered, picked and read so far, and how that differs from the demonstration.

use std::collections::{HashMap, VecDeque};

use mynah_model::{Control, ControlKind, Facts, Form, Plan, Record, Request, Source, Turn, is_distinctive};

use crate::{
    endpoint,
    form::Variation,
    inputs::{Inputs, is_mark},
    learn::sources::{holds, is_record_of},
    meaning::{self, MIN_TELLING_LETTERS},
};

const KEPT_RECORDS: usize = 10_000;

pub struct RunState {
    /// Of the steps that have begun. A loop's are those of the item in hand.
    pub inputs: Vec<Inputs>,
    /// What each step entered and picked in the demonstration.
    shown: HashMap<String, (Option<String>, Option<String>)>,
    /// By the step that sends it.
    pub forms: HashMap<String, Form>,
    /// The sources of every change of the plan.
    sources: Vec<Source>,
    records: VecDeque<Record>,
    answers: VecDeque<Record>,
}

fn keep(kept: &mut VecDeque<Record>, records: Vec<Record>) {
    kept.extend(records);
    kept.drain(..kept.len().saturating_sub(KEPT_RECORDS));
}

impl RunState {
    pub fn new(plan: &Plan) -> Self {
        let traffic = plan.steps.iter().filter_map(|step| Some((step.id.clone(), step.traffic.as_ref()?)));
        let rules = plan.steps.iter().flat_map(|step| step.changes()).flat_map(|change| &change.fields);
        Self {
            inputs: Vec::new(),
            forms: traffic.clone().filter_map(|(id, traffic)| Some((id, traffic.form.clone()?))).collect(),
            shown: traffic.map(|(id, traffic)| (id, (traffic.entered.clone(), traffic.picked.clone()))).collect(),
            sources: rules.flat_map(|rule| rule.from.clone()).collect(),
            records: VecDeque::new(),
            answers: VecDeque::new(),
        }
    }

    /// A step that begins again ends what came after it. Gives the ids of those steps.
    pub fn begin(&mut self, inputs: Inputs) -> Vec<String> {
        let place = self.inputs.iter().position(|earlier| earlier.step == inputs.step).unwrap_or(self.inputs.len());
        let forgotten = self.inputs.drain(place..).map(|inputs| inputs.step).collect();
        self.inputs.push(inputs);
        forgotten
    }

    pub fn facts_of(&mut self, step: &str) -> Option<&mut Option<Facts>> {
        self.inputs.iter_mut().find(|inputs| inputs.step == step).map(|inputs| &mut inputs.facts)
    }

    pub fn note_records(&mut self, records: Vec<Record>) {
        keep(&mut self.records, records);
    }

    pub fn note_answer(&mut self, records: Vec<Record>) {
        keep(&mut self.answers, records.clone());
        self.note_records(records);
    }

    pub fn of_step(&self, step: &str) -> Option<&Inputs> {
        self.inputs.iter().find(|inputs| inputs.step == step)
    }

    pub fn controls_of(&self, step: &str) -> &[Control] {
        self.of_step(step).and_then(|inputs| inputs.facts.as_ref()).map_or(&[], |facts| &facts.controls)
    }

    pub fn enters_another(&self, inputs: &Inputs) -> bool {
        let shown = self.shown.get(&inputs.step).and_then(|(entered, _)| entered.as_ref());
        inputs.entered.is_some() && !inputs.is_secret && inputs.entered.as_ref() != shown
    }

    pub fn picks_another(&self, inputs: &Inputs) -> bool {
        inputs.picked.is_some()
            && inputs.picked.as_ref() != self.shown.get(&inputs.step).and_then(|(_, it)| it.as_ref())
    }

    /// Whether the step after this one's text picked a row that holds it, as after a search.
    pub fn is_search(&self, step: &str) -> bool {
        let mut from_it = self.inputs.iter().skip_while(|inputs| inputs.step != step);
        let Some(text) = from_it.next().and_then(|inputs| inputs.entered.as_deref()).map(meaning::fold) else {
            return false;
        };
        let has_it = |(name, cell): (&String, &String)| name.starts_with("cell") && meaning::fold(cell).contains(&text);
        from_it
            .filter(|inputs| inputs.picked.is_some())
            .filter_map(|it| it.facts.as_ref())
            .any(|it| it.marks.iter().any(has_it))
    }

    pub fn variation(&self) -> Variation {
        Variation {
            has_picks: self.inputs.iter().any(|inputs| inputs.picked.is_some()),
            picks_another: self.inputs.iter().any(|inputs| self.picks_another(inputs)),
            enters_another: self.inputs.iter().any(|inputs| self.enters_another(inputs)),
        }
    }

    /// Whether a value differs from the demonstrated one and goes into none of `sources`, or of the plan's. The page
    /// may then have made anything of it.
    pub fn has_unexplained(&self, sources: Option<&[&Source]>) -> bool {
        let all: Vec<_> = self.sources.iter().collect();
        let sources = sources.unwrap_or(&all);
        self.inputs.iter().enumerate().any(|(place, inputs)| {
            let own = inputs.facts.as_ref().and_then(|facts| facts.own.as_ref());
            let is_from = |source: &&Source| match source {
                Source::Control { key } => Some(key) == own,
                source => source.step() == Some(&inputs.step),
            };
            let (entered, picked) = (self.enters_another(inputs), self.picks_another(inputs));
            // A search only leads to a pick, and a row may be picked twice.
            let is_in = |other: &Inputs| {
                inputs.texts().any(|text| other.texts().any(|own| meaning::fold(own).contains(&meaning::fold(text))))
            };
            let is_explained = |other: &&Inputs| sources.iter().any(|source| source.step() == Some(&other.step));
            let mut others =
                self.inputs.iter().enumerate().filter(|(other, _)| *other != place).map(|(_, other)| other);
            (entered || picked) && !sources.iter().any(is_from) && !others.by_ref().filter(is_explained).any(is_in)
        })
    }

    /// Whether `source` gives `value`. `None` if this run does not show that. `step` sends the change.
    pub fn gives(&self, source: &Source, step: &str, value: &str) -> Option<bool> {
        let inputs = || self.of_step(source.step()?);
        match source {
            Source::Entered { turn, .. } => {
                let (inputs, is_whole) = (inputs()?, matches!(turn, Turn::Same | Turn::Part));
                let text = inputs.entered.as_ref()?;
                let mut options = inputs.option_values(text).peekable();
                // The option's value stands only on the page, which has not shown it this time.
                let is_unknown = options.peek().is_none() && inputs.facts.is_none();
                let is_given = is_whole && options.any(|own| own == value) || meaning::is_turned(turn, text, value);
                Some(is_given).filter(|is_given| *is_given || !is_unknown || inputs.step == step)
            }
            Source::Picked { turn, .. } => {
                Some(meaning::is_turned(turn, inputs()?.picked.as_ref().filter(|text| !text.is_empty())?, value))
            }
            Source::Mark { mark, .. } => {
                let parts = inputs()?.mark_parts();
                let named = parts.iter().find(|(name, _)| name == mark).map(|(_, part)| *part);
                // In a new layout it stands elsewhere. But one id in the place of another is another record.
                let is_other_id = named.is_some_and(|part| endpoint::is_id(part) && mark.contains('@'));
                let is_elsewhere = !is_other_id && parts.iter().any(|(_, part)| is_mark(part, value));
                if is_elsewhere { Some(true) } else { named.map(|part| is_mark(part, value)) }
            }
            Source::Record { key, .. } => {
                let inputs = inputs()?;
                let own = self.records.iter().filter(|record| is_record_of(record, inputs));
                own.filter_map(|record| record.get(key)).map(|own| meaning::is_same(own, value)).reduce(|a, b| a || b)
            }
            Source::Answer => {
                self.answers.iter().flat_map(|record| record.values()).map(|own| own == value).reduce(|a, b| a || b)
            }
            Source::Control { key } => {
                let own = self.controls_of(step).iter().find(|it| it.key == *key)?;
                // Boxes with one name send a list, in which an item's place depends on which others are ticked.
                let is_kin = |it: &&Control| {
                    it.kind == ControlKind::Box && !it.in_row && !it.name.is_empty() && it.name == own.name
                };
                Some(
                    holds(own, value)
                        || self.controls_of(step).iter().filter(is_kin).any(|it| !it.is_blank() && holds(it, value)),
                )
            }
            Source::Secret => self.secrets().map(|secret| value.contains(secret)).reduce(|a, b| a || b),
        }
    }

    /// What `source` would give, in the page's words.
    pub fn words_for(&self, source: &Source, step: &str) -> Option<String> {
        let inputs = || self.of_step(source.step()?);
        match source {
            Source::Entered { .. } => inputs()?.entered.clone(),
            Source::Control { key } => Some(self.controls_of(step).iter().find(|it| it.key == *key)?.shown.clone()),
            Source::Answer | Source::Secret => None,
            _ => {
                let inputs = inputs()?;
                let first_cell =
                    || Some(inputs.facts.as_ref()?.marks.get("cell0:0")?.clone()).filter(|_| inputs.picked.is_some());
                inputs.texts().last().map(|text| text.replace('\n', ", ")).or_else(first_cell)
            }
        }
    }

    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        let typed = self.inputs.iter().filter(|inputs| inputs.is_secret).filter_map(|inputs| inputs.entered.as_deref());
        typed.filter(|secret| !secret.is_empty())
    }

    pub fn has_secret(&self, request: &Request) -> bool {
        let is_in = |secret: &str, value: &String| value == secret || is_distinctive(secret) && value.contains(secret);
        self.secrets().any(|secret| request.fields.values().any(|value| is_in(secret, value)))
    }

    /// The steps whose values or rows a request has.
    pub fn carried_by<'a>(&'a self, request: &'a Request) -> impl Iterator<Item = &'a Inputs> {
        let has = |text: &str| {
            let is_telling = meaning::fold(text).len() >= MIN_TELLING_LETTERS && meaning::flag(text).is_none();
            is_telling
                && request.fields.values().any(|value| meaning::is_same(text, value) || meaning::is_within(text, value))
        };
        self.inputs.iter().filter(move |inputs| inputs.texts().any(has))
    }

    /// Whether the only values that a request has are those of steps that were added by hand.
    pub fn is_of_added_steps(&self, request: &Request) -> bool {
        let mut steps = self.carried_by(request).peekable();
        steps.peek().is_some()
            && steps.all(|inputs| !self.shown.contains_key(&inputs.step))
            && !self.has_secret(request)
    }

    pub fn is_carried_by(&self, request: &Request) -> bool {
        self.carried_by(request).next().is_some() || self.has_secret(request)
    }
}
