//! Reading a flow of Chrome DevTools' Recorder.

use mynah_model::{
    Action, ActionKind, Button, Check, CheckKind, Fill, FrameRef, Imported, Locator, PLAN_FORMAT, Plan, PlanError,
    Pointer, Step, Target, template,
};
use serde_json::Value;

const MODIFIERS: [&str; 4] = ["Alt", "Control", "Meta", "Shift"];

#[derive(Default)]
struct Reader {
    plan: Plan,
    losses: Vec<String>,
    held: Vec<String>,
    /// The addresses of the pages after the first.
    pages: Vec<String>,
}

pub fn read(flow: &Value) -> Result<Imported, PlanError> {
    let steps = flow["steps"].as_array().ok_or_else(|| PlanError::Malformed("the flow has no list of steps".into()))?;
    let title = flow["title"].as_str().unwrap_or_default();
    let name: String =
        title.chars().map(|c| if c.is_alphanumeric() || "._-".contains(c) { c } else { ' ' }).take(80).collect();
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric()).split_whitespace().collect::<Vec<_>>().join(" ");
    let plan = Plan { format: PLAN_FORMAT, name, goal: template::escape(title), ..Plan::default() };
    let mut reader = Reader { plan, ..Reader::default() };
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
    matches!(step["type"].as_str(), Some("click" | "doubleClick" | "change"))
        || script.starts_with("!\"")
        || [".click(", ".submit(", ".requestSubmit(", ".dispatchEvent("].iter().any(|call| script.contains(call))
}

fn locator_of(selector: &Value) -> Option<Locator> {
    let parts: Vec<_> = match selector {
        Value::Array(parts) => parts.iter().map(Value::as_str).collect::<Option<_>>()?,
        one => vec![one.as_str()?],
    };
    Some(match parts.last()?.split_once('/') {
        Some(("aria", name)) => {
            let (name, role) =
                name.strip_suffix("\"]").and_then(|name| name.rsplit_once("[role=\"")).unwrap_or((name, "*"));
            Locator::Role { role: role.into(), name: Some(template::escape(name)) }
        }
        Some(("text", text)) => Locator::Text { value: template::escape(text) },
        Some(("xpath", path)) => Locator::Xpath { value: path.into() },
        // Mynah's CSS looks through shadow roots by itself.
        Some(("pierce", css)) => Locator::Css { value: css.into() },
        _ => Locator::Css { value: parts.join(" >>> ") },
    })
}

fn target_of(step: &Value) -> Result<Target, &'static str> {
    let mut locators: Vec<_> = step["selectors"].as_array().into_iter().flatten().filter_map(locator_of).collect();
    locators.retain(|locator| locator.template().is_none_or(|words| !words.is_empty()));
    // For a field, the Recorder's text is whatever was in it.
    locators.retain(|locator| step["type"] != "change" || !matches!(locator, Locator::Text { .. }));
    locators.sort_by_key(|locator| !matches!(locator, Locator::Role { .. }));
    locators.dedup();
    let frame = match step["frame"].as_array().map(Vec::as_slice) {
        None | Some([]) => None,
        Some([index]) => Some(FrameRef { url: template::WILDCARD.into(), index: index.as_u64().unwrap_or(0) as usize }),
        Some(_) => return Err("it is in a frame inside a frame, which a plan knows by address and not by number"),
    };
    let mut target = Target { frame, ..Target::default() };
    target.set_locators(locators);
    if target.locator.is_some() { Ok(target) } else { Err("it has no selector") }
}

impl Reader {
    fn read(&mut self, source: &Value, timeout: &Value) -> Result<(), &'static str> {
        let text = |field: &str| source[field].as_str().ok_or("a field that it needs is missing");
        let mut step = Step { timeout_ms: source["timeout"].as_u64().or(timeout.as_u64()), ..Step::default() };
        match text("type")? {
            "navigate" if text("url")?.starts_with("http") => {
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
                // The click only put the caret there.
                self.plan
                    .steps
                    .pop_if(|last| last.kind() == ActionKind::Click && last.target.locator == step.target.locator);
                let value = self.variable_for(&step.target, text("value")?);
                step.action = Action::Fill(Fill { value, ..Fill::default() });
            }
            kind @ ("keyDown" | "keyUp") if MODIFIERS.contains(&text("key")?) => {
                self.held.retain(|held| source["key"] != *held);
                self.held.extend(text("key").ok().filter(|_| kind == "keyDown").map(String::from));
                return Ok(());
            }
            "keyUp" => return Ok(()),
            "keyDown" => {
                let chord = self.held.iter().map(String::as_str).chain([text("key")?]).collect::<Vec<_>>().join("+");
                step.action = Action::Press { value: template::escape(&chord) };
            }
            "close" => step.action = Action::CloseTab,
            "waitForElement" => {
                step.action = Action::Expect;
                step.set_checks(checks_of(source, step.timeout_ms)?);
            }
            "scroll" => return Err("a run scrolls to each element by itself"),
            "setViewport" => return Err("a run has a window of its own size"),
            "emulateNetworkConditions" => return Err("a run cannot slow the network"),
            "waitForExpression" => return Err("a plan cannot run JavaScript"),
            _ => return Err("a plan has no such step"),
        }
        step.tab = self.tab_of(source["target"].as_str().unwrap_or("main"));
        (step.id, step.title) = (format!("s{}", self.plan.steps.len() + 1), step.sentence());
        self.plan.steps.push(step);
        Ok(())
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

    fn tab_of(&mut self, target: &str) -> usize {
        if target != "main" && self.pages.iter().all(|page| page != target) {
            self.pages.push(target.into());
        }
        self.pages.iter().position(|page| page == target).map_or(0, |index| index + 1)
    }

    /// A flow has passwords as they were typed. They become secrets.
    fn variable_for(&mut self, field: &Target, value: &str) -> String {
        let label = field.locators().find_map(Locator::template).map_or("value".into(), |label| label.to_lowercase());
        let words: Vec<_> =
            label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(4).collect();
        let name = self.plan.free_name(&words.join("_"));
        let marks = field.locators().map(Locator::describe).collect::<String>().to_lowercase();
        if ["password", "passwd", "pwd"].iter().any(|sign| marks.contains(sign)) {
            self.plan.secrets.push(name.clone());
        } else {
            self.plan.vars.insert(name.clone(), value.into());
        }
        template::placeholder(&name)
    }
}

fn checks_of(source: &Value, timeout_ms: Option<u64>) -> Result<Vec<Check>, &'static str> {
    if source["count"].as_u64().is_some_and(|count| count != 1) || source["operator"] == "<=" {
        return Err("a check cannot count elements");
    }
    let target = target_of(source)?;
    let check =
        |kind, expect: &str| Check { timeout_ms, ..Check::new(kind, template::escape(expect)).on(target.clone()) };
    let mut checks = vec![check(if source["visible"] == false { CheckKind::Hidden } else { CheckKind::Visible }, "")];
    for (name, value) in source["attributes"].as_object().into_iter().flatten() {
        checks.push(Check { name: name.clone(), ..check(CheckKind::Attribute, value.as_str().unwrap_or_default()) });
    }
    for (name, value) in source["properties"].as_object().into_iter().flatten() {
        checks.push(match (name.as_str(), value) {
            ("checked", Value::Bool(on)) => check(CheckKind::Checked, &on.to_string()),
            ("value" | "innerText" | "textContent", Value::String(text)) => check(CheckKind::Value, text),
            _ => return Err("a check cannot read that property"),
        });
    }
    Ok(checks)
}
