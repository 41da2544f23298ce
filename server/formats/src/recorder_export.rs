//! Writing a flow of Chrome DevTools' Recorder.
//!
//! A player races a step's selectors, so only the best is written. A step that cannot be written stops the flow.

use mynah_model::{
    Action, ActionKind, Button, Check, CheckKind, Locator, Plan, Select, Step, Target, Tick, TypingMode, template,
};
use serde_json::{Value, json};

use crate::script::{HAS_IN_ORDER, Unwritable, loss, quoted};

pub fn write(plan: &Plan, losses: &mut Vec<String>) -> Value {
    if !plan.vars.is_empty() {
        losses.push("A flow has no variables, so their defaults are written in.".into());
    }
    let mut steps = Vec::new();
    for step in &plan.steps {
        if step.disabled || step.optional {
            losses.push(loss(step, "it is left out, since a flow has no steps that are optional or turned off"));
            continue;
        }
        match action_of(step, plan) {
            Ok(written) => steps.extend(written),
            Err(why) => {
                losses.push(loss(step, &format!("{why}, so the flow stops here")));
                steps.push(json!({"type": "waitForExpression", "expression": format!("!{}", quoted(&loss(step, why))), "timeout": 1}));
                continue;
            }
        }
        for check in step.checks() {
            match check_of(check, step, plan) {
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

fn xpath_text(text: &str) -> String {
    match text.contains('"') {
        false => format!("\"{text}\""),
        true => format!("concat(\"{}\", \"\")", text.replace('"', "\", '\"', \"")),
    }
}

fn selectors_of(target: &Target, plan: &Plan) -> Result<Value, Unwritable> {
    if target.frame.is_some() {
        return Err("a flow knows frames by number, and a plan by address");
    }
    let locators: Vec<_> =
        target.locators().map(|locator| locator.map_template(|text| template::render(text, &plan.vars))).collect();
    let saying = |text: &str| format!("normalize-space()={}", xpath_text(text));
    if !target.scope.is_empty() {
        let own = locators.iter().find_map(|locator| match locator {
            Locator::Role { name: Some(name), .. } | Locator::Text { value: name } => {
                let (says, name) = (saying(name), xpath_text(name));
                Some(format!("*[{says} and not(*[{says}]) or @aria-label={name} or @value={name}]"))
            }
            _ => None,
        });
        let own = own.ok_or("its element has no name to find it by in its row")?;
        let keys: Vec<_> =
            target.scope.iter().map(|key| format!("*[{}]", saying(&template::render(&key.text, &plan.vars)))).collect();
        let holds: String = keys.iter().chain([&own]).map(|part| format!("[.//{part}]")).collect();
        return Ok(json!([[format!("xpath///*{holds}[not(.//*{holds})]//{own}")]]));
    }
    // A name that several elements have would find the first of them.
    let has_twins = target.fingerprint.as_ref().is_some_and(|print| print.twins.is_some());
    let written = locators.iter().find_map(|locator| match locator {
        Locator::Css { value } => Some(json!(value.split(" >>> ").collect::<Vec<_>>())),
        Locator::Xpath { value } => Some(json!([format!("xpath/{value}")])),
        _ if has_twins => None,
        Locator::Role { role, name: Some(name) } if role != "*" => {
            Some(json!([format!("aria/{name}[role=\"{role}\"]")]))
        }
        Locator::Role { name: Some(name), .. } => Some(json!([format!("aria/{name}")])),
        Locator::Text { value } => Some(json!([format!("xpath///*[{0} and not(*[{0}])]", saying(value))])),
        Locator::Placeholder { value } => Some(json!([format!("xpath///*[@placeholder={}]", xpath_text(value))])),
        Locator::Testid { value } => Some(json!([format!("xpath///*[@data-testid={}]", xpath_text(value))])),
        Locator::Label { value } if target.fingerprint.is_none() => Some(json!([format!("aria/{value}")])),
        _ => None,
    });
    written.map(|selector| json!([selector])).ok_or("a flow has no selector for its element")
}

fn action_of(step: &Step, plan: &Plan) -> Result<Vec<Value>, Unwritable> {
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
    let value = template::render(step.value().unwrap_or_default(), &plan.vars);
    let on = |kind: &str, target: &Target| {
        Ok::<_, Unwritable>(json!({"type": kind, "selectors": selectors_of(target, plan)?, "offsetX": 4, "offsetY": 4}))
    };
    let keys = |names: &[&str], inner: Vec<Value>| {
        let down = names.iter().map(|key| json!({"type": "keyDown", "key": key}));
        down.chain(inner).chain(names.iter().rev().map(|key| json!({"type": "keyUp", "key": key}))).collect::<Vec<_>>()
    };
    let mut steps = step.reveal.hover.iter().map(|target| on("hover", target)).collect::<Result<Vec<_>, _>>()?;
    steps.extend(match &step.action {
        Action::Navigate { .. } => vec![json!({"type": "navigate", "url": value})],
        Action::Click(pointer) | Action::Check(Tick { pointer, .. }) if pointer.position.is_none() => {
            let mut click = on(if pointer.double { "doubleClick" } else { "click" }, &step.target)?;
            click["button"] = match pointer.button {
                Button::Left => "primary",
                Button::Middle => "auxiliary",
                Button::Right => "secondary",
            }
            .into();
            keys(&pointer.modifiers.iter().map(String::as_str).collect::<Vec<_>>(), vec![click])
        }
        Action::Hover(_) => vec![on("hover", &step.target)?],
        Action::Fill(fill) if fill.typing.mode == TypingMode::Replace => {
            vec![json!({"type": "change", "selectors": selectors_of(&step.target, plan)?, "value": value})]
        }
        Action::Select(Select { picker: None, .. }) if step.target.scope.is_empty() => vec![choice(step, &value, plan)],
        Action::Select(Select { picker: Some(picker), .. }) if picker.typed.is_none() => {
            vec![on("click", &step.target)?, on("click", &picker.option)?]
        }
        Action::Press { .. } => keys(&value.split('+').collect::<Vec<_>>(), Vec::new()),
        Action::CloseTab => vec![json!({"type": "close"})],
        Action::Expect => Vec::new(),
        _ => return Err("a flow has no such action"),
    });
    Ok(steps)
}

/// A flow's own `change` takes an option's hidden value, and a plan has its label.
fn choice(step: &Step, label: &str, plan: &Plan) -> Value {
    let css = step.target.locators().find_map(|locator| match locator {
        Locator::Css { value } if !value.contains(">>>") => Some(value.as_str()),
        _ => None,
    });
    let (css, wanted) = (quoted(css.unwrap_or("select")), quoted(label));
    let expression = format!(
        "(() => {{ const options = [...document.querySelectorAll({css})].flatMap(list => [...list.options]).filter(option => option.label.trim() === {wanted}); \
         if (options.length !== 1) return false; options[0].selected = true; \
         for (const type of ['input', 'change']) options[0].closest('select').dispatchEvent(new Event(type, {{ bubbles: true }})); return true; }})()"
    );
    // Players pass over a field that they do not know, and an import reads this one.
    let change = selectors_of(&step.target, plan)
        .map(|selectors| json!({"type": "change", "selectors": selectors, "value": label}));
    json!({"type": "waitForExpression", "expression": expression, "standsFor": change.ok()})
}

fn check_of(check: &Check, step: &Step, plan: &Plan) -> Result<Option<Value>, Unwritable> {
    let target = if check.target.locator.is_some() { &check.target } else { &step.target };
    let (parts, expect) =
        (json!(template::segments(&check.expect, &plan.vars)), template::render(&check.expect, &plan.vars));
    let has =
        |text: &str| json!({"type": "waitForExpression", "expression": format!("({HAS_IN_ORDER})({text}, {parts})")});
    let element = |field: &str, wanted: Value| {
        Ok::<_, Unwritable>(json!({"type": "waitForElement", "selectors": selectors_of(target, plan)?, field: wanted}))
    };
    let mut written = match check.kind {
        CheckKind::Loaded | CheckKind::TabClosed => return Ok(None),
        CheckKind::Value if matches!(step.action, Action::Select(Select { picker: None, .. })) => return Ok(None),
        CheckKind::VisibleText if target.frame.is_none() => has("document.body?.innerText ?? ''"),
        CheckKind::Url => has("decodeURI(location.href)"),
        CheckKind::Visible | CheckKind::Hidden => element("visible", (check.kind == CheckKind::Visible).into())?,
        CheckKind::Value if matches!(&step.action, Action::Fill(fill) if !fill.typing.masked) => {
            element("properties", json!({"value": expect}))?
        }
        CheckKind::Checked => element("properties", json!({"checked": expect != "false"}))?,
        CheckKind::Attribute => element("attributes", json!({&check.name: expect}))?,
        _ => return Err("a flow has no such check"),
    };
    written["timeout"] = check.timeout_ms.unwrap_or(8000).clamp(1, 30_000).into();
    Ok(Some(written))
}
