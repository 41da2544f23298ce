//! Reading a flow of Chrome DevTools' Recorder.

use mynah_model::{
    Action, ActionKind, Button, Check, CheckKind, Fill, FrameRef, Imported, Locator, PLAN_FORMAT, Plan, PlanError,
    Pointer, Size, Step, Target, Tick, Typing,
    address::{Address, is_same_site, path_pattern},
    names_password, template,
};
use serde_json::Value;

use super::{
    keys::{MODIFIERS, key_of},
    selectors,
};

/// A shorter value turns up in other texts by chance.
const LEAST_LINKED_VALUE: usize = 3;

#[derive(Default)]
struct Reader<'f> {
    steps: &'f [Value],
    plan: Plan,
    losses: Vec<String>,
    held: Vec<String>,
    /// The address of the first page, as far as the flow has told.
    address: String,
    /// The addresses of the tabs after the first.
    tabs: Vec<String>,
    /// What was typed, each with its variable's name.
    typed: Vec<(String, String)>,
}

pub fn read(flow: &Value) -> Result<Imported, PlanError> {
    let steps = flow["steps"].as_array().ok_or_else(|| PlanError::Malformed("the flow has no list of steps".into()))?;
    let title = flow["title"].as_str().unwrap_or_default();
    let name: String =
        title.chars().map(|c| if c.is_alphanumeric() || "._-".contains(c) { c } else { ' ' }).take(80).collect();
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric()).split_whitespace().collect::<Vec<_>>().join(" ");
    let plan = Plan { format: PLAN_FORMAT, name, goal: template::escape(title), ..Plan::default() };
    let mut reader = Reader { steps, plan, ..Reader::default() };
    for (step, number) in steps.iter().zip(1..) {
        let step = step.get("standsFor").filter(|inner| inner.is_object()).unwrap_or(step);
        if let Err(why) = reader.read(step, &flow["timeout"]) {
            let kind = step["type"].as_str().unwrap_or("no type");
            let mut loss = format!("Step {number} of the flow ({kind}) was left out: {why}.");
            if is_needed(step) {
                loss += " A run stops there until you replace that step.";
                reader.stop_at(number);
            }
            reader.losses.push(loss);
        }
    }
    let Reader { mut plan, losses, .. } = reader;
    plan.notes.clone_from(&losses);
    plan.validate()?;
    Ok(Imported { plan, losses })
}

/// Whether going on without the step could do the wrong thing: it acts, or it is there to stop the flow.
fn is_needed(step: &Value) -> bool {
    let script = step["expression"].as_str().unwrap_or_default();
    matches!(step["type"].as_str(), Some("click" | "doubleClick" | "change" | "setChecked"))
        || script.starts_with("!\"")
        || [".click(", ".submit(", ".requestSubmit(", ".dispatchEvent("].iter().any(|call| script.contains(call))
}

fn target_of(step: &Value) -> Result<Target, &'static str> {
    let frame = match step["frame"].as_array().map(Vec::as_slice) {
        None | Some([]) => None,
        Some([index]) => {
            let index = index.as_u64().unwrap_or(0) as usize;
            Some(FrameRef { url: template::WILDCARD.into(), index, ..FrameRef::default() })
        }
        Some(_) => return Err("it is in a frame inside a frame, which a plan knows by address and not by number"),
    };
    let target = Target { frame, ..selectors::target_of(step) };
    if target.locator.is_some() { Ok(target) } else { Err("it has no selector") }
}

fn size_of(step: &Value) -> Option<Size> {
    let side = |name: &str| step[name].as_u64()?.try_into().ok();
    Some(Size { width: side("width")?, height: side("height")? })
}

impl Reader<'_> {
    fn read(&mut self, source: &Value, timeout: &Value) -> Result<(), &'static str> {
        let text = |field: &str| source[field].as_str().ok_or("a field that it needs is missing");
        let mut step = Step { timeout_ms: source["timeout"].as_u64().or(timeout.as_u64()), ..Step::default() };
        match text("type")? {
            "navigate" if text("url")?.starts_with("http") => {
                self.address = text("url")?.into();
                step.action = Action::Navigate { value: template::escape(text("url")?) };
            }
            "navigate" => return Err("its address is not a web page"),
            kind @ ("click" | "doubleClick" | "hover") => {
                step.target = target_of(source)?;
                let button = match source["button"].as_str().unwrap_or("primary") {
                    "primary" => Button::Left,
                    "auxiliary" => Button::Middle,
                    "secondary" => Button::Right,
                    _ => return Err("a plan has no such mouse button"),
                };
                let pointer = Pointer {
                    hold_ms: 0,
                    button,
                    double: kind == "doubleClick",
                    modifiers: self.held.clone(),
                    position: None,
                };
                step.action = if kind == "hover" { Action::Hover(pointer) } else { Action::Click(pointer) };
            }
            "change" => {
                step.target = target_of(source)?;
                let is_on_it = |last: &Step| {
                    last.target.locator == step.target.locator && last.target.inside == step.target.inside
                };
                // The click only put the caret there, and the Recorder may tell of one typing in several parts.
                self.plan.steps.pop_if(|last| last.kind() == ActionKind::Click && is_on_it(last));
                let earlier = self.plan.steps.pop_if(|last| last.kind() == ActionKind::Fill && is_on_it(last));
                earlier.as_ref().and_then(Step::entered_variable).into_iter().for_each(|name| self.forget(name));
                let typing = Typing { by_value: source["byLabel"] != true, ..Typing::default() };
                step.action = Action::Fill(Fill { value: self.variable_for(&step.target, text("value")?), typing });
            }
            "setChecked" => {
                step.target = target_of(source)?;
                step.action =
                    Action::Check(Tick { value: Some((source["checked"] == true).to_string()), ..Tick::default() });
            }
            kind @ ("keyDown" | "keyUp") => {
                let Some(key) = key_of(text("key")?, self.held.iter().any(|held| held == "Shift")) else {
                    return Ok(());
                };
                if MODIFIERS.contains(&key.as_str()) {
                    self.held.retain(|held| *held != key);
                    self.held.extend((kind == "keyDown").then_some(key));
                    return Ok(());
                } else if kind == "keyUp" {
                    self.expect_navigation(source);
                    return Ok(());
                }
                let chord = self.held.iter().cloned().chain([key]).collect::<Vec<_>>().join("+");
                step.action = Action::Press { value: template::escape(&chord) };
            }
            "close" => step.action = Action::CloseTab,
            "waitForElement" => {
                step.action = Action::Expect;
                step.set_checks(checks_of(source, step.timeout_ms, |text| self.with_variables(text))?);
            }
            kind @ ("waitForText" | "waitForAddress") => {
                let parts = source["parts"].as_array().into_iter().flatten().filter_map(Value::as_str);
                let expect = parts.map(|part| self.with_variables(part)).collect::<Vec<_>>().join(template::WILDCARD);
                step.action = Action::Expect;
                step.assert = Some(Check::new(
                    if kind == "waitForText" { CheckKind::VisibleText } else { CheckKind::Url },
                    expect,
                ));
            }
            "scroll" => return Err("a run scrolls to each element by itself"),
            "setViewport" if source["isMobile"] == true => return Err("a run is in a desktop browser"),
            "setViewport" if self.plan.browser.viewport.is_some_and(|first| Some(first) != size_of(source)) => {
                return Err("a run keeps the size that it starts with");
            }
            "setViewport" => {
                self.plan.browser.viewport = Some(size_of(source).ok_or("a field that it needs is missing")?);
                return Ok(());
            }
            "emulateNetworkConditions" => return Err("a run cannot slow the network"),
            "waitForExpression" => return Err("a plan cannot run JavaScript"),
            _ => return Err("a plan has no such step"),
        }
        self.place(&mut step, source["target"].as_str().unwrap_or("main"));
        self.note_fixed_value(&step);
        (step.id, step.title) = (format!("s{}", self.plan.steps.len() + 1), step.sentence());
        self.plan.steps.push(step);
        self.expect_navigation(source);
        Ok(())
    }

    /// Gives the last step a check for the page that `source` led to. A record's number may differ in each run.
    fn expect_navigation(&mut self, source: &Value) {
        for event in source["assertedEvents"].as_array().into_iter().flatten() {
            let Some(url) = event["url"].as_str().filter(|url| url.starts_with("http")) else { continue };
            let Address { host, path, .. } = Address::parse(url);
            let is_typed = |segment: &str| self.typed.iter().any(|(value, _)| value.eq_ignore_ascii_case(segment));
            let check = Check::new(CheckKind::Url, template::escape(&host) + &path_pattern(&path, is_typed));
            if path == "/" && source["type"] != "navigate" {
                self.losses.push(format!(
                    "The flow goes to the front page of {host}. Any page of that site passes the check."
                ));
            }
            if source["target"].as_str().is_none_or(|target| target == "main") {
                self.address = url.into();
            }
            // A check on the address looks at the tab, so it cannot tell where a frame went.
            match self.plan.steps.last_mut() {
                Some(step) if step.target.frame.is_none() => {
                    step.set_checks(step.checks().cloned().chain([check]).collect())
                }
                _ => self.losses.push(format!("It is not checked that a frame goes to {host}{path}.")),
            }
        }
    }

    /// `text` as a template in which what was typed follows its variable.
    fn with_variables(&self, text: &str) -> String {
        let is_telling = |value: &str| value == text || value.chars().count() >= LEAST_LINKED_VALUE;
        let known = self.typed.iter().filter(|(value, _)| is_telling(value));
        let found = known.filter_map(|(value, name)| Some((value.len(), template::find_whole(text, value)?, name)));
        match found.max_by_key(|(length, ..)| *length) {
            Some((length, at, name)) => {
                self.with_variables(&text[..at])
                    + &template::placeholder(name)
                    + &self.with_variables(&text[at + length..])
            }
            None => template::escape(text),
        }
    }

    /// An element that has a typed value in its name may be that value's, or may be called so by chance.
    fn note_fixed_value(&mut self, step: &Step) {
        let names = step
            .target
            .templates()
            .flat_map(|text| template::names(&self.with_variables(text)).map(String::from).collect::<Vec<_>>());
        let name = names.into_iter().find(|name| step.kind() == ActionKind::Click && self.plan.vars.contains_key(name));
        self.losses.extend(name.map(|name| {
            format!("“{}” stays as it is when {name} has another value. Write {{{name}}} in its locator if it should follow.", step.sentence())
        }));
    }

    fn forget(&mut self, name: &str) {
        self.plan.vars.shift_remove(name);
        self.plan.secrets.retain(|secret| secret != name);
        self.typed.retain(|(_, own)| own != name);
    }

    fn stop_at(&mut self, number: usize) {
        let never = Check::new(CheckKind::VisibleText, format!("Step {number} of the flow was done"));
        self.plan.steps.push(Step {
            id: format!("s{}", self.plan.steps.len() + 1),
            title: format!("Replace this with step {number} of the flow, which could not be imported"),
            action: Action::Expect,
            assert: Some(Check { timeout_ms: Some(1), ..never }),
            ..Step::default()
        });
    }

    /// A flow names any other page by its address. That of another site may be a frame, unless the flow opens or closes it.
    fn place(&mut self, step: &mut Step, page: &str) {
        let is_steered =
            |other: &Value| other["target"] == page && (other["type"] == "close" || other["type"] == "navigate");
        if page == "main" {
            return;
        } else if is_same_site(page, &self.address) || step.target.frame.is_some() || self.steps.iter().any(is_steered)
        {
            self.tabs.extend((!self.tabs.iter().any(|known| known == page)).then(|| page.into()));
            step.tab = self.tabs.iter().position(|known| known == page).map_or(0, |index| index + 1);
            return;
        }
        let Address { host, path, .. } = Address::parse(page);
        let frame = FrameRef { url: template::escape(&host) + &path_pattern(&path, |_| false), index: 0, or_tab: true };
        for check in step.assert.iter_mut().chain(&mut step.also) {
            check.target.frame = Some(frame.clone());
        }
        step.target.frame = Some(frame);
    }

    /// A flow has passwords as they were typed. They become secrets.
    fn variable_for(&mut self, field: &Target, value: &str) -> String {
        let label = field.locators().find_map(Locator::template).map_or("value".into(), |label| label.to_lowercase());
        let words: Vec<_> =
            label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(4).collect();
        let name = self.plan.free_name(&words.join("_"));
        let marks = field.locators().map(Locator::describe).collect::<Vec<_>>().join(" ");
        self.typed.push((value.into(), name.clone()));
        if names_password(&marks) {
            self.plan.secrets.push(name.clone());
        } else {
            self.plan.vars.insert(name.clone(), value.into());
        }
        template::placeholder(&name)
    }
}

fn checks_of(
    source: &Value,
    timeout_ms: Option<u64>,
    template_of: impl Fn(&str) -> String,
) -> Result<Vec<Check>, &'static str> {
    if source["count"].as_u64().is_some_and(|count| count != 1) || source["operator"] == "<=" {
        return Err("a check cannot count elements");
    }
    let mut target = target_of(source)?;
    // A field's label is its own, whatever was typed.
    let is_field = source["properties"].get("value").is_some();
    let follow =
        |locator: &Locator| locator.map_template(|text| template_of(&template::render(text, &Default::default())));
    target.set_locators(target.locators().map(|it| if is_field { it.clone() } else { follow(it) }).collect());
    let check = |kind, expect: &str| Check { timeout_ms, ..Check::new(kind, template_of(expect)).on(target.clone()) };
    let mut checks = vec![check(if source["visible"] == false { CheckKind::Hidden } else { CheckKind::Visible }, "")];
    for (name, value) in source["attributes"].as_object().into_iter().flatten() {
        checks.push(Check { name: name.clone(), ..check(CheckKind::Attribute, value.as_str().unwrap_or_default()) });
    }
    for (name, value) in source["properties"].as_object().into_iter().flatten() {
        checks.push(match (name.as_str(), value) {
            ("checked", Value::Bool(on)) => Check { expect: on.to_string(), ..check(CheckKind::Checked, "") },
            ("value" | "innerText" | "textContent", Value::String(text)) => check(CheckKind::Value, text),
            _ => return Err("a check cannot read that property"),
        });
    }
    Ok(checks)
}
