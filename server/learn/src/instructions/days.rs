//! "Yesterday" and "last month". A value that was such a day when the task was shown is counted anew for each run.

use mynah_model::{ActionKind, Day, Event, EventKind, Plan, date::Date, template};

use super::Outcome;
use crate::{events::RecordedAction, narration::Narration, text::words, vocabulary::english::instructions::DAYS};

const MONTH_FORMATS: [&str; 7] = ["YYYY-MM", "MM/YYYY", "MM.YYYY", "MMMM YYYY", "MMM YYYY", "MMMM", "MMM"];
const ISO: &str = "YYYY-MM-DD";

pub struct Days {
    /// `None` for a recording of a release that did not keep it.
    today: Option<Date>,
    /// The `month` and `offset` of each day that the narration may mean.
    said: Vec<(Option<i32>, i32)>,
}

impl Days {
    pub fn new(events: &[Event], narration: &Narration) -> Self {
        let today = events
            .iter()
            .find_map(|event| if let EventKind::Today { date } = &event.what { Date::parse(date, ISO) } else { None });
        let said =
            DAYS.iter().filter(|(phrase, ..)| narration.says(phrase)).map(|(_, month, offset)| (*month, *offset));
        Self { today, said: said.collect() }
    }

    /// The day that was spoken of and that `text` is.
    fn day_of(&self, text: &str) -> Option<Day> {
        let own = Date::format_like(text).map_or_else(
            || vec!["MM/DD/YYYY".into(), "DD/MM/YYYY".into(), "M/D/YYYY".into(), "D/M/YYYY".into()],
            |format| vec![format],
        );
        let days = self.said.iter().flat_map(|&(month, offset)| {
            let of_months =
                MONTH_FORMATS.iter().filter(move |_| month.is_some() && offset == 0).map(|format| format.to_string());
            own.iter().cloned().chain(of_months).map(move |format| Day { offset, month, format })
        });
        { days }.find(|day| self.today.and_then(|today| day.from(today)).is_some_and(|written| written == text))
    }

    /// The texts of links and rows that were clicked because they are such a day.
    pub fn clicked_in(&self, actions: &[RecordedAction]) -> Vec<String> {
        let clicked = actions.iter().filter(|action| action.depth == 0).filter_map(RecordedAction::clicked);
        let texts = clicked.flat_map(|it| {
            it.rows.iter().take(1).flat_map(|row| &row.cells).map(|cell| &cell.text).chain([&it.fingerprint.name])
        });
        texts.filter(|text| self.day_of(text).is_some()).cloned().collect()
    }

    pub fn apply(&self, plan: &mut Plan) {
        for index in
            (0..plan.steps.len()).filter(|index| plan.steps[*index].kind() == ActionKind::Navigate).collect::<Vec<_>>()
        {
            let address = plan.steps[index].value().unwrap_or_default().to_owned();
            for part in address
                .split(['/', '=', '&', '?', '#'])
                .filter(|part| part.contains('-') && self.day_of(part).is_some())
            {
                let name = plan
                    .vars
                    .iter()
                    .find(|(_, value)| *value == part)
                    .map_or_else(|| plan.free_name("day"), |(name, _)| name.clone());
                plan.steps[index].change_templates(|text| text.replace(part, &template::placeholder(&name)));
                plan.vars.insert(name, part.into());
            }
        }
        plan.dates.extend(plan.vars.iter().filter_map(|(name, value)| Some((name.clone(), self.day_of(value)?))));
    }

    /// The variable for a placeholder such as `{day}` in a file's name: the plan's one day, or else a new one.
    pub fn variable_for(&self, plan: &mut Plan, name: &str) -> Option<String> {
        let said = DAYS.iter().find(|(phrase, ..)| *phrase == name).map(|(_, month, offset)| (*month, *offset));
        let is_day = ["day", "date", "month"].contains(&name);
        if let Some(own) = plan.dates.keys().next().filter(|_| is_day && plan.dates.len() == 1) {
            return Some(own.clone());
        }
        let (month, offset) = said.or_else(|| is_day.then(|| self.said.first().copied().unwrap_or_default()))?;
        let day = Day { offset, month, format: if name == "month" { MONTH_FORMATS[0] } else { ISO }.into() };
        plan.vars.insert(name.into(), day.from(self.today?)?);
        plan.dates.insert(name.into(), day);
        Some(name.into())
    }

    /// A clause that speaks of a day needs a value that follows it, if the plan has a date at all.
    pub fn check_followed(&self, plan: &Plan, text: &str) -> Outcome {
        let said = words(text).join(" ");
        let is_said = DAYS.iter().any(|(phrase, ..)| said.contains(phrase));
        let has_fixed_date = plan.vars.values().any(|value| !Date::readings(value).is_empty());
        match is_said && has_fixed_date && plan.dates.is_empty() {
            true => {
                Err("no value that you entered is that day. Under Variables, a default can follow the calendar".into())
            }
            false => Ok(()),
        }
    }
}
