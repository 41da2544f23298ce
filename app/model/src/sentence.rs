//! A step in a sentence. Titles are templates.

use crate::{Action, Aim, Button, Family, Locator, Step, TypingMode, address, shorten, template};

impl Step {
    /// The title that says what the step does.
    pub fn sentence(&self) -> String {
        title_of(self)
    }
}

fn title_of(step: &Step) -> String {
    let value = step.value.as_deref().unwrap_or_default();
    let it = subject(&step.aim);
    let holder = step.readout.as_ref().map_or_else(|| it.clone(), subject);
    match step.action {
        Action::Navigate => {
            let (host, path, _) = address::split(value);
            format!("Open {}", shorten(&format!("{host}{}", path.trim_end_matches('/')), 70))
        }
        Action::Instruct => value.into(),
        Action::Expect => format!(
            "Check that {}",
            step.assert.as_ref().map_or("the page is as it should be".into(), |check| check.describe())
        ),
        Action::Each => {
            let list = step.list.clone().unwrap_or_default();
            let filters: Vec<_> = list.filters.iter().map(|filter| filter.describe()).collect();
            let only = if filters.is_empty() { String::new() } else { format!(" where {}", filters.join(" and ")) };
            let names: Vec<_> =
                list.fields.iter().filter(|field| !field.hidden).map(|field| field.name.as_str()).collect();
            let which = if list.first == Some(1) { "the first" } else { "each" };
            format!("For {which} item{only}: read {}", shorten(&names.join(", "), 80))
        }
        Action::Recipe => format!("Run the recipe {value}"),
        Action::Listen => "Start capturing sound".into(),
        Action::StopListening => "Stop capturing sound, once it has ended".into(),
        Action::Extract if step.attribute.as_deref() == Some("href") => format!("Copy the link of {it}"),
        Action::Extract if step.attribute.is_some() => {
            format!("Copy the {} of {it}", template::escape(step.attribute.as_deref().unwrap_or_default()))
        }
        Action::Back => "Go back".into(),
        Action::Forward => "Go forward".into(),
        Action::Reload => "Reload the page".into(),
        Action::CloseTab => "Close the tab".into(),
        Action::Click if step.pointer.double => format!("Double-click {it}"),
        Action::Click if step.pointer.button == Button::Right => format!("Right-click {it}"),
        Action::Click => format!("Click {it}"),
        Action::Hover => format!("Point at {it}"),
        Action::Drag => match step.to.as_ref().map(|to| (to, &to.aim.fingerprint)) {
            Some((to, _)) if !to.path.is_empty() => format!("Draw on {it}"),
            Some((to, Some(_))) => format!("Drag {it} to {}", subject(&to.aim)),
            _ => format!("Drag {it} to its new place"),
        },
        Action::Scroll => format!("Scroll {it} to the {value}"),
        Action::Highlight if step.typing.mode == TypingMode::Append => format!("Put the caret after {value} in {it}"),
        Action::Highlight if step.typing.mode == TypingMode::Prepend => format!("Put the caret before {value} in {it}"),
        Action::Highlight if value.is_empty() => format!("Highlight the text of {it}"),
        Action::Highlight => format!("Highlight {value} in {it}"),
        Action::Wheel => format!("Turn the wheel over {it}"),
        Action::Fill if value.is_empty() => format!("Clear {it}"),
        Action::Fill if matches!(step.typing.mode, TypingMode::Append | TypingMode::Prepend) => {
            format!("Add {value} to {it}")
        }
        Action::Fill => format!("Enter {value} in {it}"),
        Action::Press if step.aim.target.is_none() => format!("Press {value}"),
        Action::Press => format!("Press {value} in {it}"),
        Action::Select => format!("Choose {value} in {it}"),
        Action::Check if step.aim.fingerprint.as_ref().is_some_and(|print| print.family == Family::Radio) => {
            format!("Choose {it}")
        }
        Action::Check => format!("{} {it}", if value == "false" { "Untick" } else { "Tick" }),
        Action::Date if step.aim.target.is_none() => format!("Pick {value} in the calendar"),
        Action::Date | Action::Adjust => format!("Set {holder} to {value}"),
        Action::Upload => format!("Attach {value}"),
        Action::Extract => format!("Copy {it}"),
    }
}

fn subject(aim: &Aim) -> String {
    let print = aim.fingerprint.as_deref().cloned().unwrap_or_default();
    let named = aim.locators().filter(|locator| !matches!(locator, Locator::Testid { .. })).find_map(Locator::template);
    let mut words = match (named, print.family) {
        (Some(name), _) if template::names(name).next().is_some() => name.clone(),
        (Some(name), _) => shorten(name, 60),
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
    if aim.item.is_some() {
        words += " in this item";
    } else if !aim.scope.is_empty() {
        words +=
            &format!(" in the row of {}", aim.scope.iter().map(|key| key.text.as_str()).collect::<Vec<_>>().join(", "));
    } else if let Some(group) = print.telling_group() {
        words += &format!(" under {}", template::escape(group));
    }
    words
}
