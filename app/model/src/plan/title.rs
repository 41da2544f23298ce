//! A step in a sentence. Titles are templates.

use crate::{
    Action, ActionKind, Adjust, Button, Compute, Drag, Extract, Family, List, Locator, Operation, PickDate, Step,
    Target, Tick, TypingMode, shorten, template,
};

const LONGEST_ADDRESS: usize = 70;
const LONGEST_NAME: usize = 60;
const LONGEST_FIELD_LIST: usize = 80;

impl Step {
    /// The title, or something to show when a hand-written step has none. A template.
    pub fn heading(&self) -> String {
        use ActionKind::*;
        match (self.title.as_str(), self.kind()) {
            ("", Instruct | Each | Expect | Listen | StopListening | Recipe | Lines | Compute | Message | Call) => {
                self.sentence()
            }
            ("", kind) if self.target.locator.is_some() => format!("{kind:?} {}", self.target.describe()),
            ("", kind) => format!("{kind:?}"),
            (title, _) => title.into(),
        }
    }

    /// When it is done and what comes of it, beyond its title and its checks. Templates.
    pub fn remarks(&self) -> Vec<String> {
        let condition = self
            .condition()
            .map(|(check, wanted)| format!("{} {}", if wanted { "Only if" } else { "Unless" }, check.describe()));
        let remarks = [
            condition,
            self.only_if.as_ref().map(|comparison| format!("Only if {}", comparison.describe())),
            self.from_second_line.then(|| "Only from the second line on".into()),
            self.or_skip_item.then(|| "If this is not there, skip the row".into()),
            self.action
                .list()
                .and_then(|list| list.remember.as_ref())
                .map(|by| format!("Skip what is already done, by {by}")),
            self.save_as.as_ref().map(|path| format!("Save the file as {path}")),
        ];
        remarks.into_iter().flatten().chain(self.makes.iter().map(crate::Made::describe)).collect()
    }

    /// The title that says what the step does.
    pub fn sentence(&self) -> String {
        let (value, it) = (self.value().unwrap_or_default(), subject(&self.target));
        let has_element = self.target.locator.is_some();
        match &self.action {
            Action::Navigate { .. } => format!("Open {}", shorten(without_scheme_and_query(value), LONGEST_ADDRESS)),
            Action::Instruct { .. } => value.into(),
            Action::Expect => format!(
                "Check that {}",
                self.assert.as_ref().map_or("the page is as it should be".into(), |check| check.describe())
            ),
            Action::Each { list } => loop_title(list),
            Action::Recipe(_) => format!("Run the recipe {value}"),
            Action::Lines => "For each line".into(),
            Action::Call(_) => format!("Run the plan {value}"),
            Action::Message(_) => format!("Send the message “{}”", shorten(value, LONGEST_FIELD_LIST)),
            Action::Compute(Compute { how, with, into, .. }) => {
                let words = Operation::ALL.iter().find(|(own, _)| own == how).map_or("", |(_, words)| words);
                format!("Work out {into}: {value} {words} {}", if how.takes_two() { with } else { "" })
                    .trim_end()
                    .into()
            }
            Action::Listen => "Start capturing sound".into(),
            Action::StopListening => "Stop capturing sound, once it has ended".into(),
            Action::Extract(Extract { attribute, .. }) => match attribute.as_deref() {
                Some("href") => format!("Copy the link of {it}"),
                Some(attribute) => format!("Copy the {} of {it}", template::escape(attribute)),
                None => format!("Copy {it}"),
            },
            Action::Back => "Go back".into(),
            Action::Forward => "Go forward".into(),
            Action::Reload => "Reload the page".into(),
            Action::CloseTab => "Close the tab".into(),
            Action::Click(pointer) if pointer.double => format!("Double-click {it}"),
            Action::Click(pointer) if pointer.button == Button::Right => format!("Right-click {it}"),
            Action::Click(pointer) if pointer.hold_ms > 0 => format!("Press and hold {it}"),
            Action::Click(_) => format!("Click {it}"),
            Action::Hover(_) => format!("Point at {it}"),
            Action::Drag(Drag { to, .. }) if !to.path.is_empty() => format!("Draw on {it}"),
            Action::Drag(Drag { to, .. }) if to.target.fingerprint.is_some() => {
                format!("Drag {it} to {}", subject(&to.target))
            }
            Action::Drag(_) => format!("Drag {it} to its new place"),
            Action::Scroll { .. } => format!("Scroll {it} to the {value}"),
            Action::Highlight(highlight) => match highlight.typing.mode {
                TypingMode::Append => format!("Put the caret after {value} in {it}"),
                TypingMode::Prepend => format!("Put the caret before {value} in {it}"),
                _ if value.is_empty() => format!("Highlight the text of {it}"),
                _ => format!("Highlight {value} in {it}"),
            },
            Action::Wheel(_) => format!("Turn the wheel over {it}"),
            Action::Fill(_) if value.is_empty() => format!("Clear {it}"),
            Action::Fill(fill) if matches!(fill.typing.mode, TypingMode::Append | TypingMode::Prepend) => {
                format!("Add {value} to {it}")
            }
            Action::Fill(_) => format!("Enter {value} in {it}"),
            Action::Press { .. } if !has_element => format!("Press {value}"),
            Action::Press { .. } => format!("Press {value} in {it}"),
            Action::Select(_) => format!("Choose {value} in {it}"),
            Action::Check(_) if self.target.fingerprint.as_ref().is_some_and(|print| print.family == Family::Radio) => {
                format!("Choose {it}")
            }
            Action::Check(_) if template::names(value).next().is_some() => format!("Set {it} to {value}"),
            Action::Check(_) => format!("{} {it}", if Tick::state(value) == Some(false) { "Untick" } else { "Tick" }),
            Action::Date(_) if !has_element => format!("Pick {value} in the calendar"),
            Action::Date(PickDate { readout, .. }) | Action::Adjust(Adjust { readout, .. }) => {
                format!("Set {} to {value}", readout.as_ref().map_or(it, subject))
            }
            Action::Upload(_) => format!("Attach {}", crate::without_upload_folder(value)),
        }
    }
}

/// The address is a template, which no URL parser takes.
fn without_scheme_and_query(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    rest.split(['?', '#']).next().unwrap_or(rest).trim_end_matches('/')
}

fn loop_title(list: &List) -> String {
    let filters: Vec<_> = list.filters.iter().map(|filter| filter.describe()).collect();
    let only = if filters.is_empty() { String::new() } else { format!(" where {}", filters.join(" and ")) };
    let names: Vec<_> = list.fields.iter().filter(|field| !field.hidden).map(|field| field.name.as_str()).collect();
    let which = match list.first {
        _ if list.last => "the last",
        Some(1) => "the first",
        _ => "each",
    };
    format!("For {which} item{only}: read {}", shorten(&names.join(", "), LONGEST_FIELD_LIST))
}

fn subject(target: &Target) -> String {
    let print = target.fingerprint.as_deref().cloned().unwrap_or_default();
    let named =
        target.locators().filter(|locator| !matches!(locator, Locator::Testid { .. })).find_map(Locator::template);
    let mut words = match (named, print.family) {
        (Some(name), _) if template::names(name).next().is_some() => name.clone(),
        (Some(name), _) => shorten(name, LONGEST_NAME),
        _ if print.attrs.get("type").is_some_and(|kind| kind == "password") => "the password field".into(),
        (_, Family::Text) if !print.group.is_empty() => template::escape(&print.group),
        (_, Family::Text) => "the field".into(),
        (_, Family::Choice) => "the list".into(),
        (_, Family::Toggle | Family::Radio) => "the box".into(),
        _ if matches!(print.tag.as_str(), "body" | "html") => "the page".into(),
        _ if print.tag == "canvas" => "the picture".into(),
        _ if print.content => "the text".into(),
        _ => match print
            .icon
            .split([' ', '-', '_'])
            .rfind(|word| word.len() > 2 && *word != "icon" && word.chars().all(char::is_alphabetic))
        {
            Some(icon) => format!("the {icon} icon"),
            None => "the element".into(),
        },
    };
    if target.item.is_some() {
        words += " in this item";
    } else if !target.scope.is_empty() {
        words += &format!(
            " in the row of {}",
            target.scope.iter().map(|key| key.text.as_str()).collect::<Vec<_>>().join(", ")
        );
        words.extend(target.list_title().map(|title| format!(" under {title}")));
    } else if let Some(group) = print.telling_group() {
        words += &format!(" under {}", template::escape(group));
    }
    words
}
