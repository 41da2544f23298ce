//! Writing a flow. A step that cannot be written stops the flow.

use mynah_model::{
    Action, ActionKind, Button, Check, CheckKind, Plan, Pointer, Select, Step, Target, Tick, TypingMode, template,
};
use serde_json::{Value, json};

use super::selectors::{script_for, selectors_of};
use crate::{
    script::{HAS_IN_ORDER, Unwritable, loss, quoted},
    shown::{Shown, viewport_of},
};

/// Where an element of unknown size is clicked: inside a box of 13 pixels, and inside a round corner of 27.
const BLIND_OFFSET: f64 = 8.0;

pub fn write(plan: &Plan, shown: &Shown, losses: &mut Vec<String>) -> Value {
    if !plan.vars.is_empty() {
        losses.push("A flow has no variables, so their defaults are written in.".into());
    }
    let (writer, size) = (Writer { plan, shown }, viewport_of(plan));
    let mut steps = vec![json!({
        "type": "setViewport", "width": size.width, "height": size.height,
        "deviceScaleFactor": 1, "isMobile": false, "hasTouch": false, "isLandscape": false,
    })];
    for step in &plan.steps {
        if step.disabled || step.optional {
            losses.push(loss(step, "it is left out, since a flow has no steps that are optional or turned off"));
            continue;
        }
        match writer.action_of(step) {
            Ok(written) => steps.extend(written),
            Err(why) => {
                losses.push(loss(step, &format!("{why}, so the flow stops here")));
                steps.push(json!({"type": "waitForExpression", "expression": format!("!{}", quoted(&loss(step, why))), "timeout": 1}));
                continue;
            }
        }
        for check in step.checks() {
            match writer.check_of(check, step) {
                Ok(written) => steps.extend(written),
                Err(_) => losses.push(loss(
                    step,
                    &format!("it is not checked that {}", template::render(&check.describe(), &plan.vars)),
                )),
            }
        }
    }
    json!({"title": plan.name, "steps": steps})
}

fn script(expression: String, stands_for: Value) -> Value {
    json!({"type": "waitForExpression", "expression": expression, "standsFor": stands_for})
}

/// `inner` while the keys are held.
fn with_keys(names: &[&str], inner: Vec<Value>) -> Vec<Value> {
    let down = names.iter().map(|key| json!({"type": "keyDown", "key": key}));
    down.chain(inner).chain(names.iter().rev().map(|key| json!({"type": "keyUp", "key": key}))).collect()
}

struct Writer<'p> {
    plan: &'p Plan,
    shown: &'p Shown,
}

impl Writer<'_> {
    fn selectors(&self, target: &Target) -> Result<Value, Unwritable> {
        selectors_of(target, &self.plan.vars)
    }

    /// A flow counts from the element's corner, which a rounded button does not have.
    fn pointing(&self, kind: &str, target: &Target) -> Result<Value, Unwritable> {
        let [x, y] = self
            .shown
            .size_of(target, self.plan)
            .map_or([BLIND_OFFSET; 2], |size| size.map(|side| (side / 2.0).floor()));
        Ok(json!({"type": kind, "selectors": self.selectors(target)?, "offsetX": x, "offsetY": y}))
    }

    fn click(&self, target: &Target, pointer: &Pointer) -> Result<Vec<Value>, Unwritable> {
        let mut click = self.pointing(if pointer.double { "doubleClick" } else { "click" }, target)?;
        click["button"] = match pointer.button {
            Button::Left => "primary",
            Button::Middle => "auxiliary",
            Button::Right => "secondary",
        }
        .into();
        Ok(with_keys(&pointer.modifiers.iter().map(String::as_str).collect::<Vec<_>>(), vec![click]))
    }

    /// A click would turn a box that is as wanted already.
    fn tick(&self, target: &Target, pointer: &Pointer, wanted: bool) -> Result<Vec<Value>, Unwritable> {
        let is_native = target.fingerprint.as_ref().is_none_or(|print| print.tag == "input");
        let Some(boxes) = script_for(target, &self.plan.vars) else {
            let guard = json!({"type": "waitForElement", "selectors": self.selectors(target)?, "properties": {"checked": !wanted}});
            return Ok(is_native.then_some(guard).into_iter().chain(self.click(target, pointer)?).collect());
        };
        if !pointer.modifiers.is_empty() {
            return self.click(target, pointer);
        }
        let expression = format!(
            "(boxes => {{ if (boxes.length !== 1) return false; const box = boxes[0].control ?? boxes[0]; \
             const state = box.checked ?? JSON.parse(box.ariaChecked ?? box.ariaPressed ?? 'null'); \
             if (state === {}) box.click(); return typeof state === 'boolean'; }})({boxes})",
            !wanted
        );
        Ok(vec![script(
            expression,
            json!({"type": "setChecked", "selectors": self.selectors(target)?, "checked": wanted}),
        )])
    }

    /// A flow's own `change` takes an option's hidden value, and a plan has its label.
    fn choice(&self, target: &Target, labels: &str) -> Result<Value, Unwritable> {
        let lists = script_for(target, &self.plan.vars).ok_or("a flow has no selector for its list")?;
        let expression = format!(
            "((lists, labels) => {{ const options = lists.length === 1 ? [...lists[0].options ?? []] : []; \
             const picks = options.filter(option => labels.includes(option.label.trim())); if (picks.length !== labels.length) return false; \
             for (const option of options) option.selected = picks.includes(option); \
             for (const type of ['input', 'change']) lists[0].dispatchEvent(new Event(type, {{ bubbles: true }})); return true; }})({lists}, {})",
            json!(labels.split('\n').collect::<Vec<_>>())
        );
        Ok(script(
            expression,
            json!({"type": "change", "selectors": self.selectors(target)?, "value": labels, "byLabel": true}),
        ))
    }

    fn action_of(&self, step: &Step) -> Result<Vec<Value>, Unwritable> {
        let plan = self.plan;
        if step.templates().flat_map(|text| template::names(text)).any(|name| !plan.vars.contains_key(name)) {
            return Err("it needs a secret, or text that is read during the run");
        } else if step.depth > 0 || step.kind() == ActionKind::Each || !plan.is_plain(step) {
            return Err("a flow has no loops or conditions");
        } else if let Some(why) = crate::beyond_exports(step) {
            return Err(why);
        } else if step.tab > 0 {
            return Err("a flow knows other tabs by their exact address");
        } else if !step.dialogs.is_empty() {
            return Err("a flow cannot answer a dialog");
        }
        let (value, target) = (template::render(step.value().unwrap_or_default(), &plan.vars), &step.target);
        let hovers = step.reveal.hover.iter().map(|target| self.pointing("hover", target));
        let mut steps = hovers.collect::<Result<Vec<_>, _>>()?;
        steps.extend(match &step.action {
            Action::Navigate { .. } => vec![json!({"type": "navigate", "url": value})],
            Action::Click(pointer) if pointer.position.is_none() => self.click(target, pointer)?,
            Action::Check(Tick { pointer, .. }) => {
                self.tick(target, pointer, Tick::state(&value).ok_or("its value is neither on nor off")?)?
            }
            Action::Hover(_) => vec![self.pointing("hover", target)?],
            Action::Fill(fill) if fill.typing.mode == TypingMode::Replace => {
                vec![json!({"type": "change", "selectors": self.selectors(target)?, "value": value})]
            }
            Action::Select(Select { picker: None, pointer, .. }) if !pointer.double => {
                vec![self.choice(target, &value)?]
            }
            Action::Select(Select { picker: Some(picker), .. }) if picker.typed.is_none() => {
                vec![self.pointing("click", target)?, self.pointing("click", &picker.option)?]
            }
            Action::Press { .. } => {
                let (held, key) =
                    value.split_at(value.strip_suffix('+').unwrap_or(&value).rfind('+').map_or(0, |at| at + 1));
                with_keys(&held.split_terminator('+').chain([key]).collect::<Vec<_>>(), Vec::new())
            }
            Action::CloseTab => vec![json!({"type": "close"})],
            Action::Expect => Vec::new(),
            _ => return Err("a flow has no such action"),
        });
        Ok(steps)
    }

    fn check_of(&self, check: &Check, step: &Step) -> Result<Option<Value>, Unwritable> {
        let (vars, target) =
            (&self.plan.vars, if check.target.locator.is_some() { &check.target } else { &step.target });
        let (parts, expect) = (json!(template::segments(&check.expect, vars)), template::render(&check.expect, vars));
        let has = |text: &str, kind: &str| {
            script(format!("({HAS_IN_ORDER})({text}, {parts})"), json!({"type": kind, "parts": parts}))
        };
        let element = |field: &str, wanted: Value| {
            Ok::<_, Unwritable>(json!({"type": "waitForElement", "selectors": self.selectors(target)?, field: wanted}))
        };
        let is_native =
            target.fingerprint.as_ref().is_none_or(|print| ["input", "textarea"].contains(&print.tag.as_str()));
        let mut written = match check.kind {
            CheckKind::Loaded | CheckKind::TabClosed => return Ok(None),
            CheckKind::Value if matches!(step.action, Action::Select(Select { picker: None, .. })) => return Ok(None),
            CheckKind::VisibleText if target.frame.is_none() => has("document.body?.innerText ?? ''", "waitForText"),
            CheckKind::Url => has("decodeURI(location.href)", "waitForAddress"),
            CheckKind::Visible => element("visible", true.into())?,
            // To a player, an element that is hidden is still there, unless it is sought by its name.
            CheckKind::Hidden => match (element("visible", false.into())?, script_for(target, vars)) {
                (step, Some(all)) if !step["selectors"][0][0].as_str().is_some_and(|it| it.starts_with("aria/")) => {
                    script(
                        format!("!{all}.some(element => element.checkVisibility({{ visibilityProperty: true }}))"),
                        step,
                    )
                }
                (step, _) => step,
            },
            CheckKind::Value if is_native && matches!(&step.action, Action::Fill(fill) if !fill.typing.masked) => {
                element("properties", json!({"value": expect}))?
            }
            CheckKind::Checked if is_native => {
                let is_on = Tick::state(&expect) != Some(false);
                let step = element("properties", json!({"checked": is_on}))?;
                // A player would wait for a box that the page hides behind its label.
                match script_for(target, vars) {
                    Some(boxes) => {
                        script(format!("{boxes}.map(box => (box.control ?? box).checked).join() === '{is_on}'"), step)
                    }
                    None => step,
                }
            }
            CheckKind::Attribute => element("attributes", json!({&check.name: expect}))?,
            _ => return Err("a flow has no such check"),
        };
        written["timeout"] = check.timeout_ms.unwrap_or(8000).clamp(1, 30_000).into();
        Ok(Some(written))
    }
}
