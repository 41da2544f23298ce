//! One step as lines of a test.

use mynah_model::{
    Action, ActionKind, Button, Check, CheckKind, Compute, Drag, Extract, MadeIn, Operation, Select, Step, TypingMode,
};

use super::locators::{element_of, parts_of, root_of, text_of};
use crate::script::{Unwritable, loss, quoted};

fn computed(Compute { value, how, with, .. }: &Compute) -> Result<String, Unwritable> {
    let (value, with) = (format!("({})", text_of(value)), text_of(with));
    let arithmetic = |sign: char| format!("String(Number((figure{value} {sign} figure({with})).toPrecision(15)))");
    Ok(match how {
        Operation::Text => value,
        Operation::Capitals => value + ".toUpperCase()",
        Operation::SmallLetters => value + ".toLowerCase()",
        Operation::Before => format!("between({value}, '', {with})"),
        Operation::After => format!("between({value}, {with})"),
        Operation::Add => arithmetic('+'),
        Operation::Subtract => arithmetic('-'),
        Operation::Multiply => arithmetic('*'),
        Operation::Divide => arithmetic('/'),
        Operation::Round => format!("figure{value}.toFixed(figure({with}))"),
        _ => return Err("dates and formulas are not worked out"),
    })
}

fn action_of(step: &Step) -> Result<String, Unwritable> {
    let (source, it) = (step.value().unwrap_or_default(), || element_of(&step.target));
    let value = text_of(source);
    Ok(match &step.action {
        Action::Navigate { .. } => {
            let address = parts_of(
                source,
                |index, value| if index == 0 { value } else { format!("encodeURIComponent({value})") },
            );
            format!("await page.goto({});", address.join(" + "))
        }
        Action::Back => "await page.goBack();".into(),
        Action::Forward => "await page.goForward();".into(),
        Action::Reload => "await page.reload();".into(),
        Action::CloseTab => "await page.close();".into(),
        Action::Click(pointer) if pointer.position.is_none() => {
            let button = match pointer.button {
                Button::Left => None,
                Button::Middle => Some("button: 'middle'".into()),
                Button::Right => Some("button: 'right'".into()),
            };
            let held =
                (!pointer.modifiers.is_empty()).then(|| format!("modifiers: {}", serde_json::json!(pointer.modifiers)));
            let options = button.into_iter().chain(held).collect::<Vec<_>>().join(", ");
            let options = if options.is_empty() { options } else { format!("{{ {options} }}") };
            format!("await {}.{}({options});", it()?, if pointer.double { "dblclick" } else { "click" })
        }
        Action::Hover(_) => format!("await {}.hover();", it()?),
        Action::Fill(fill) if fill.typing.mode == TypingMode::Replace && fill.typing.masked => {
            format!("await {0}.clear(); await {0}.pressSequentially({value});", it()?)
        }
        Action::Fill(fill) if fill.typing.mode == TypingMode::Replace => format!("await {}.fill({value});", it()?),
        Action::Press { .. } if step.target.locator.is_none() => format!("await page.keyboard.press({value});"),
        Action::Press { .. } => format!("await {}.press({value});", it()?),
        Action::Select(Select { picker: None, .. }) => {
            format!("await {}.selectOption(({value}).split('\\n').map(label => ({{ label }})));", it()?)
        }
        Action::Select(Select { picker: Some(picker), .. }) => {
            let typing =
                picker.typed.as_ref().map_or(String::new(), |_| format!(" await page.keyboard.type({value});"));
            format!("await {}.click();{typing} await {}.click();", it()?, element_of(&picker.option)?)
        }
        Action::Check(tick) if tick.pointer.modifiers.is_empty() => {
            format!("await setBox({}, isOn({value}));", it()?)
        }
        Action::Upload(_) if step.target.fingerprint.as_ref().is_none_or(|print| print.tag == "input") => {
            format!("await {}.setInputFiles(({value}).split('\\n'));", it()?)
        }
        Action::Drag(Drag { to, .. }) => {
            let to = Some(to).filter(|to| to.path.is_empty()).ok_or("Playwright has no action for drawing")?;
            format!("await {}.dragTo({});", it()?, element_of(&to.target)?)
        }
        Action::Extract(Extract { value: around, into, attribute }) => {
            let whole = match attribute {
                Some(name) => format!("await {}.getAttribute({})", it()?, quoted(name)),
                None => format!("await textIn({})", it()?),
            };
            let around = parts_of(around.as_deref().unwrap_or_default(), |_, value| value);
            format!("vars[{}] = between({whole}, {});", quoted(into), around.join(", "))
        }
        Action::Compute(compute) => format!("vars[{}] = {};", quoted(&compute.into), computed(compute)?),
        Action::Expect => String::new(),
        _ => return Err("Playwright has no such action"),
    })
}

/// A line for before the action, and one for after it.
pub fn check_of(check: &Check, step: &Step) -> Result<(String, String), Unwritable> {
    let it = || element_of(if check.target.locator.is_some() { &check.target } else { &step.target });
    let (parts, expect) = (parts_of(&check.expect, |_, value| value).join(", "), text_of(&check.expect));
    let timeout = format!("{{ timeout: {} }}", check.timeout_ms.unwrap_or(8000));
    let has =
        |text: String| format!("await expect.poll(async () => hasInOrder({text}, [{parts}]), {timeout}).toBe(true);");
    let event = |name: &str, wait: String| Ok((format!("const {name} = {wait};"), format!("await {name};")));
    let after = match check.kind {
        CheckKind::Loaded | CheckKind::TabClosed => String::new(),
        CheckKind::Download => return event("download", "page.waitForEvent('download')".into()),
        CheckKind::TabOpened => return event("opened", "context.waitForEvent('page')".into()),
        CheckKind::Request => {
            let test = format!(
                "answer.request().method() !== 'GET' && answer.status() < 400 && hasInOrder(answer.url(), [{parts}])"
            );
            return event("accepted", format!("page.waitForResponse(answer => {test})"));
        }
        CheckKind::VisibleText if check.target.locator.is_some() => has(format!("await {}.innerText()", it()?)),
        CheckKind::VisibleText => {
            let outside_rows = mynah_model::Target { item: None, ..step.target.clone() };
            has(format!("await {}.locator('body').innerText()", root_of(&outside_rows)))
        }
        CheckKind::Url => has("decodeURI(page.url())".into()),
        CheckKind::Visible => format!("await expect({}).toBeVisible({timeout});", it()?),
        CheckKind::Hidden => format!("await expect({}).toBeHidden({timeout});", it()?),
        CheckKind::Checked => format!("await expect({}).toBeChecked({{ checked: isOn({expect}) }});", it()?),
        CheckKind::Attribute => {
            format!("await expect({}).toHaveAttribute({}, {expect}, {timeout});", it()?, quoted(&check.name))
        }
        CheckKind::Value if matches!(step.action, Action::Select(Select { picker: None, .. })) => String::new(),
        CheckKind::Value if !matches!(&step.action, Action::Fill(fill) if fill.typing.masked) => {
            has(format!("await textIn({})", it()?))
        }
        _ => return Err("Playwright has no such check"),
    };
    Ok((String::new(), after))
}

pub fn lines_of(step: &Step, losses: &mut Vec<String>) -> Result<Vec<String>, Unwritable> {
    if let Some(why) = crate::beyond_exports(step) {
        return Err(why);
    }
    let mut lines = Vec::new();
    if step.tab > 0 {
        let opening = if step.kind() == ActionKind::Navigate {
            "await context.newPage()"
        } else {
            "await context.waitForEvent('page')"
        };
        lines.push(format!("const page = context.pages()[{}] ?? {opening};", step.tab));
    }
    if step.optional && step.target.locator.is_some() {
        let timeout = step.timeout_ms.unwrap_or(1000);
        lines.push(format!(
            "if (await {}.waitFor({{ timeout: {timeout} }}).catch(() => true)) return;",
            element_of(&step.target)?
        ));
    }
    for target in &step.reveal.hover {
        lines.push(format!("await {}.hover();", element_of(target)?));
    }
    match step.dialogs.as_slice() {
        [] => {}
        [dialog] if dialog.accept => lines.push(format!(
            "page.once('dialog', dialog => dialog.accept({}));",
            dialog.text.as_deref().map(text_of).unwrap_or_default()
        )),
        [_] => lines.push("page.once('dialog', dialog => dialog.dismiss());".into()),
        _ => return Err("it raises several dialogs"),
    }
    let (action, mut afters) = (action_of(step)?, Vec::new());
    let change = step.changes().iter().rfind(|change| !change.optional && change.answer.is_some());
    let accepted = change.map(|change| Check::new(CheckKind::Request, &change.endpoint.path));
    let has_own = step.checks().any(|check| check.kind == CheckKind::Request);
    for check in step.checks().chain(accepted.iter().filter(|_| !has_own)) {
        match check_of(check, step) {
            Ok((before, after)) => {
                lines.push(before);
                afters.push(after);
            }
            Err(_) => losses.push(loss(step, &format!("it is not checked that {}", check.describe()))),
        }
    }
    lines.extend([action].into_iter().chain(afters));
    for made in &step.makes {
        let source = match made.from {
            MadeIn::Address => "decodeURI(page.url())",
            MadeIn::Text => "await page.locator('body').innerText()",
            MadeIn::Download => return Err("a downloaded file is not kept"),
        };
        let (name, before, after) = (quoted(&made.into), text_of(&made.before), text_of(&made.after));
        lines.push(format!("await expect(async () => {{ vars[{name}] = between({source}, {before}, {after}, /^[^\\s/?&#]+/); }}).toPass({{ timeout: 8000 }});"));
    }
    lines.retain(|line| !line.is_empty());
    Ok(lines)
}
