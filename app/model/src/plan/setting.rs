//! What the app's editor sets around a plan's clicks, as edits that the command line and MCP can ask for.

use serde::Deserialize;

use crate::{
    Action, Blank, Comparison, Compute, Day, Filter, List, Message, Operation, Pager, Plan, PlanCall, PlanError,
    Spelling, Step, Target, Test, date::Date, template,
};

/// Steps are given by their number, from 1. A text may hold variables, as in {order}.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "commands", derive(clap::Subcommand, schemars::JsonSchema))]
#[serde(tag = "set", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Setting {
    /// Skip what is already done, by a text such as {order}. Without one, stop doing that
    Remember {
        by: Option<String>,
        /// The loop whose rows are meant. Without it, whole runs are
        #[cfg_attr(feature = "commands", arg(long))]
        step: Option<usize>,
    },
    /// Say how a variable gets its value
    Variable {
        name: String,
        /// The heading of its column
        #[cfg_attr(feature = "commands", arg(long))]
        column: Option<String>,
        /// How that column is written
        #[cfg_attr(feature = "commands", arg(long))]
        spelling: Option<Spelling>,
        /// What a blank cell does
        #[cfg_attr(feature = "commands", arg(long))]
        blank: Option<Blank>,
        /// Whether a sheet with no column for it may use its default
        #[cfg_attr(feature = "commands", arg(long))]
        keeps_default: Option<bool>,
        /// A day for its default, such as "yesterday" or "end of last month"
        #[cfg_attr(feature = "commands", arg(long))]
        day: Option<String>,
        /// How that day is written, such as yyyy-mm-dd
        #[cfg_attr(feature = "commands", arg(long, requires = "day"))]
        format: Option<String>,
    },
    /// Make one run of a sheet's rows that have the same value in this column. Without one, stop doing that
    GroupBy { column: Option<String> },
    /// Do the steps from one number to another for each line
    Lines { from: usize, to: usize },
    /// Change which rows a loop goes through
    Loop {
        step: usize,
        /// The name of the control that shows the next page
        #[cfg_attr(feature = "commands", arg(long))]
        pager: Option<String>,
        /// Whether it stays on the first page
        #[cfg_attr(feature = "commands", arg(long))]
        one_page: Option<bool>,
        /// Whether the same kind of rows under other headings are meant too
        #[cfg_attr(feature = "commands", arg(long))]
        other_headings: Option<bool>,
        /// Whether the first row that fails ends the run
        #[cfg_attr(feature = "commands", arg(long))]
        stops_at_failure: Option<bool>,
    },
    /// Add a filter to a loop
    Filter { step: usize, field: String, test: Test, with: Option<String> },
    /// Skip a loop's row where this step's element is not there
    OrSkipRow { step: usize },
    /// Do a step only if a value passes a test
    OnlyIf { step: usize, value: String, test: Test, with: Option<String> },
    /// Save the file that a step downloads, as in Reports/report-{day}.csv
    SaveAs { step: usize, path: String },
    /// Add a step, after the one with this number, that works out a value
    Compute { after: usize, into: String, value: String, how: Operation, with: Option<String> },
    /// Add a step, after the one with this number, that sends a text to a webhook or a mailbox
    Message { after: usize, to: String, text: String },
    /// Say where a step sends its message
    SendTo { step: usize, to: String },
    /// Add a step, after the one with this number, that runs another plan. Its variables get those of the same name
    Call {
        after: usize,
        plan: String,
        /// Other values for its variables, each as NAME=VALUE
        #[serde(default)]
        values: Vec<String>,
    },
}

impl Message {
    /// A plan's note, for as long as one of its messages has nowhere to go.
    pub const NO_ADDRESS: &str = "The message has no address yet. Give its step a webhook or a mail address.";
}

fn refusal(text: impl Into<String>) -> PlanError {
    PlanError::Setting(text.into())
}

impl Plan {
    pub fn set(&mut self, setting: Setting) -> Result<(), PlanError> {
        match setting {
            Setting::Remember { by, step: None } => self.remember = by,
            Setting::Remember { by, step: Some(step) } => self.edit_list(step, |list| list.remember = by)?,
            Setting::Variable { name, column, spelling, blank, keeps_default, day, format } => {
                self.check_names(&[(name.clone(), String::new())].into())?;
                self.change_rule(&name, |rule| {
                    (rule.column, rule.spelling) = (column.or(rule.column.take()), spelling.or(rule.spelling));
                    (rule.blank, rule.keeps_default) = (blank.or(rule.blank), keeps_default.or(rule.keeps_default));
                });
                day.map_or(Ok(()), |day| self.set_day(&name, &day, format))?;
            }
            Setting::GroupBy { column } => self.group_by = column,
            Setting::Lines { from, to } => {
                let (from, to) = (self.index_of(from)?, self.index_of(to)?);
                self.repeat_for_lines(from..to.max(from) + 1);
            }
            Setting::Loop { step, pager, one_page, other_headings, stops_at_failure } => {
                self.edit_list(step, |list| {
                    list.pager = pager.map(|name| Pager { name, ..Pager::default() }).or(list.pager.take());
                    (list.one_page, list.stops_at_failure) =
                        (one_page.unwrap_or(list.one_page), stops_at_failure.unwrap_or(list.stops_at_failure));
                    match other_headings {
                        Some(true) => list.widen(),
                        Some(false) => list.wider = None,
                        None => {}
                    }
                })?
            }
            Setting::Filter { step, field, test, with } => {
                self.edit_list(step, |list| list.filters.push(Filter { field, test, value: with.unwrap_or_default() }))?
            }
            Setting::OrSkipRow { step } => self.step_at(step)?.or_skip_item = true,
            Setting::OnlyIf { step, value, test, with } => {
                self.step_at(step)?.only_if = Some(Comparison { value, test, with: with.unwrap_or_default() })
            }
            Setting::SaveAs { step, path } => self.step_at(step)?.save_as = Some(path),
            Setting::Compute { after, into, value, how, with } => {
                self.add_after(
                    self.index_of(after)?,
                    Action::Compute(Compute { value, how, with: with.unwrap_or_default(), into }),
                );
            }
            Setting::Message { after, to, text } => {
                _ = self.add_after(self.index_of(after)?, Action::Message(Message { value: text, to }))
            }
            Setting::SendTo { step, to } => self.address_message(self.index_of(step)?, to)?,
            Setting::Call { after, plan, values } => {
                let pair = |text: &String| text.split_once('=').map(|(name, value)| (name.into(), value.into()));
                let params = values
                    .iter()
                    .map(pair)
                    .collect::<Option<_>>()
                    .ok_or_else(|| refusal("A value has no “=”. Write it as name=value"))?;
                self.add_after(
                    self.index_of(after)?,
                    Action::Call(PlanCall { value: template::escape(&plan), params, profile: None }),
                );
            }
        }
        self.validate()
    }

    fn index_of(&self, number: usize) -> Result<usize, PlanError> {
        let index = number.checked_sub(1).filter(|index| *index < self.steps.len());
        index.ok_or_else(|| {
            refusal(format!("The plan has no step {number}. Give a number from 1 to {}", self.steps.len()))
        })
    }

    fn step_at(&mut self, number: usize) -> Result<&mut Step, PlanError> {
        self.index_of(number).map(|index| &mut self.steps[index])
    }

    fn edit_list(&mut self, number: usize, change: impl FnOnce(&mut List)) -> Result<(), PlanError> {
        let step = self.step_at(number)?;
        step.action
            .list()
            .ok_or_else(|| refusal(format!("Step {number} is no loop. Give the number of a “For each item” step")))?;
        step.edit(|step| _ = step.action.list_mut().map(change));
        Ok(())
    }

    fn set_day(&mut self, variable: &str, name: &str, format: Option<String>) -> Result<(), PlanError> {
        let Some((_, month, offset)) = Day::NAMED.into_iter().find(|(own, ..)| own.eq_ignore_ascii_case(name.trim()))
        else {
            let names = Day::NAMED.map(|(name, ..)| name.to_lowercase()).join(", ");
            return Err(refusal(format!("“{name}” is no day that Mynah knows. Use one of: {names}")));
        };
        let format = format.or_else(|| Date::format_like(self.vars.get(variable)?));
        let format =
            format.ok_or_else(|| refusal("The default does not show whether the day comes first. Give a format"))?;
        self.dates.insert(variable.into(), Day { offset, month, format });
        Ok(())
    }

    /// Says where the step at `index` sends its message.
    pub fn address_message(&mut self, index: usize, to: String) -> Result<(), PlanError> {
        let Some(Action::Message(message)) = self.steps.get_mut(index).map(|step| &mut step.action) else {
            return Err(refusal(format!("Step {} sends no message. Give the number of one that does", index + 1)));
        };
        message.to = to;
        if !self.steps.iter().any(|step| matches!(&step.action, Action::Message(message) if message.to.is_empty())) {
            self.notes.retain(|note| note != Message::NO_ADDRESS);
        }
        Ok(())
    }

    /// Inserts a step after the one at `index`, inside it if that is a loop.
    pub fn add_after(&mut self, index: usize, action: Action) -> &mut Step {
        let before = &self.steps[index];
        let is_loop = before.action.repeats();
        let (id, branch) = (self.free_ids().next().unwrap_or_default(), before.branch.clone().filter(|_| !is_loop));
        let mut step = Step {
            id,
            branch,
            tab: before.tab,
            depth: self.room_at(index + 1),
            ..Step::new(action, Target::default())
        };
        step.title = step.sentence();
        self.steps.insert(index + 1, step);
        &mut self.steps[index + 1]
    }

    /// Puts these steps inside a new “For each line”.
    pub fn repeat_for_lines(&mut self, steps: std::ops::Range<usize>) {
        let (first, id) = (&self.steps[steps.start], self.free_ids().next().unwrap_or_default());
        let mut head = Step { id, tab: first.tab, depth: first.depth, ..Step::new(Action::Lines, Target::default()) };
        head.title = head.sentence();
        self.steps[steps.clone()].iter_mut().for_each(|step| step.depth += 1);
        self.steps.insert(steps.start, head);
    }
}
