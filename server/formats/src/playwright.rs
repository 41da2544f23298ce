//! Writing a Playwright test. A step that cannot be written fails the test where it stands.

use mynah_model::{
    Action, ActionKind, Button, Check, CheckKind, Drag, Extract, Locator, Plan, Select, Step, Target, ToldBy,
    TypingMode, secret_variable,
    template::{self, Piece},
};

use crate::script::{HAS_IN_ORDER, Unwritable, loss, quoted};

const IN_ROW: &str = "/** The element in the innermost part of the page that also has each of these texts. */
function inRow(root, element, texts) {
  const rows = texts.reduce((all, text) => all.filter({ has: root.getByText(text, { exact: true }) }), root.locator('*').filter({ has: element }));
  return rows.filter({ hasNot: rows }).locator(element);
}
";

pub fn write(plan: &Plan, losses: &mut Vec<String>) -> String {
    losses.push("The test does not heal, turn pages to find a row, or look for error messages.".into());
    let mut body = String::new();
    for step in &plan.steps {
        if step.disabled {
            losses.push(loss(step, "it is turned off, so it is left out"));
            continue;
        }
        let lines = lines_of(plan, step, losses).unwrap_or_else(|why| {
            losses.push(loss(step, &format!("{why}, so the test fails here until you write that step")));
            vec![format!("throw new Error({});", quoted(&loss(step, why)))]
        });
        let title = quoted(&template::render(&step.heading(), &Default::default()));
        body += &format!("  await test.step({title}, async () => {{\n    {}\n  }});\n", lines.join("\n    "));
    }
    let defaults = plan.vars.iter().map(|(name, value)| format!("  {}: {},\n", quoted(name), quoted(value)));
    let secrets = plan
        .secrets
        .iter()
        .map(|name| format!("  {}: process.env[{}],\n", quoted(name), quoted(&secret_variable(name))));
    let helpers = [("inRow(", IN_ROW.into()), ("hasInOrder(", format!("const hasInOrder = {HAS_IN_ORDER};\n"))];
    format!(
        "import {{ expect, test }} from '@playwright/test';\n\nconst vars = {{\n{}}};\n\n{}test({}, async ({{ page, context }}) => {{\n{body}}});\n",
        defaults.chain(secrets).collect::<String>(),
        helpers.iter().filter(|(call, _)| body.contains(call)).map(|(_, code)| format!("{code}\n")).collect::<String>(),
        quoted(&plan.name),
    )
}

/// The parts of a template between its wildcards, each as an expression.
fn parts_of(text: &str, wrap: impl Fn(usize, String) -> String) -> Vec<String> {
    let pieces = template::pieces(text);
    let part = |pieces: &[Piece]| {
        let terms = pieces.iter().enumerate().map(|(index, piece)| match piece {
            Piece::Var(name) => wrap(index, format!("vars[{}]", quoted(name))),
            Piece::Text(text) => quoted(text),
            Piece::Any => String::new(),
        });
        Some(terms.collect::<Vec<_>>().join(" + ")).filter(|sum| !sum.is_empty()).unwrap_or_else(|| quoted(""))
    };
    pieces.split(|piece| *piece == Piece::Any).map(part).collect()
}

fn text_of(text: &str) -> String {
    parts_of(text, |_, value| value).join(" + ")
}

fn root_of(target: &Target) -> String {
    match &target.frame {
        None => "page".into(),
        Some(frame) => {
            let parts = parts_of(&frame.url, |_, value| value).join(", ");
            format!(
                "(await expect.poll(() => page.frames().slice(1).filter(frame => hasInOrder(frame.url(), [{parts}])).length).toBeGreaterThan({0}), \
                     page.frames().slice(1).filter(frame => hasInOrder(frame.url(), [{parts}]))[{0}])",
                frame.index
            )
        }
    }
}

fn element_of(target: &Target) -> Result<String, Unwritable> {
    let twins = target.fingerprint.as_ref().and_then(|print| print.twins.as_ref());
    let is_named = target.locators().any(Locator::has_variable);
    let by_words = twins.is_none_or(|twins| twins.told_by == ToldBy::Order) || is_named;
    let exact = |method: &str, text: &str| Some(format!("{method}({}, {{ exact: true }})", text_of(text)));
    let is_hidden_role =
        target.fingerprint.as_ref().and_then(|print| print.attrs.get("type")).is_some_and(|kind| kind == "file");
    let call = target.locators().find_map(|locator| match locator {
        Locator::Css { value } if !is_named => Some(format!("locator({})", quoted(&value.replace(" >>> ", " ")))),
        Locator::Xpath { value } if !is_named => Some(format!("locator({})", quoted(&format!("xpath={value}")))),
        _ if !by_words || is_hidden_role => None,
        Locator::Role { role, .. } if role == "*" => None,
        Locator::Role { role, name: Some(name) } => {
            Some(format!("getByRole({}, {{ name: {}, exact: true }})", quoted(role), text_of(name)))
        }
        Locator::Role { role, name: None } => Some(format!("getByRole({})", quoted(role))),
        Locator::Testid { value } => Some(format!("getByTestId({})", text_of(value))),
        Locator::Label { value } => exact("getByLabel", value),
        Locator::Placeholder { value } => exact("getByPlaceholder", value),
        Locator::Text { value } => exact("getByText", value),
        _ => None,
    });
    let (root, call) = (root_of(target), call.ok_or("Playwright has no locator for its element")?);
    // A field's name may come from text that is only beside it, which Playwright does not read.
    let path = target.locators().find_map(|locator| match locator {
        Locator::Css { value }
            if !call.starts_with("locator") && !is_named && target.scope.is_empty() && twins.is_none() =>
        {
            target
                .locators()
                .any(|other| matches!(other, Locator::Label { .. }))
                .then(|| quoted(&value.replace(" >>> ", " ")))
        }
        _ => None,
    });
    let mut element =
        format!("{root}.{call}{}", path.map_or(String::new(), |path| format!(".or({root}.locator({path}))")));
    if !target.scope.is_empty() {
        let keys: Vec<_> = target.scope.iter().map(|key| text_of(&key.text)).collect();
        element = format!("inRow({root}, {element}, [{}])", keys.join(", "));
    }
    let by_order = twins.filter(|twins| twins.told_by == ToldBy::Order && !call.starts_with("locator"));
    Ok(element + &by_order.map_or(String::new(), |twins| format!(".nth({})", twins.index)))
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
            format!("await {}.setChecked({value} !== 'false');", it()?)
        }
        Action::Upload(_) if step.target.fingerprint.as_ref().is_none_or(|print| print.tag == "input") => {
            format!("await {}.setInputFiles(({value}).split('\\n'));", it()?)
        }
        Action::Drag(Drag { to, .. }) => {
            let to = Some(to).filter(|to| to.path.is_empty()).ok_or("Playwright has no action for drawing")?;
            format!("await {}.dragTo({});", it()?, element_of(&to.target)?)
        }
        Action::Extract(Extract { value: None, into, .. }) => {
            let name = quoted(into);
            format!("vars[{name}] = await {}.evaluate(element => element.value ?? element.innerText.trim());", it()?)
        }
        Action::Expect => String::new(),
        _ => return Err("Playwright has no such action"),
    })
}

/// A line for before the action, and one for after it.
fn check_of(check: &Check, step: &Step) -> Result<(String, String), Unwritable> {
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
        CheckKind::VisibleText => has(format!("await {}.locator('body').innerText()", root_of(&step.target))),
        CheckKind::Url => has("decodeURI(page.url())".into()),
        CheckKind::Visible => format!("await expect({}).toBeVisible({timeout});", it()?),
        CheckKind::Hidden => format!("await expect({}).toBeHidden({timeout});", it()?),
        CheckKind::Checked => format!("await expect({}).toBeChecked({{ checked: {expect} !== 'false' }});", it()?),
        CheckKind::Attribute => {
            format!("await expect({}).toHaveAttribute({}, {expect}, {timeout});", it()?, quoted(&check.name))
        }
        CheckKind::Value if matches!(step.action, Action::Select(Select { picker: None, .. })) => String::new(),
        CheckKind::Value if !matches!(&step.action, Action::Fill(fill) if fill.typing.masked) => {
            has(format!("await {}.evaluate(element => element.value ?? element.innerText)", it()?))
        }
        _ => return Err("Playwright has no such check"),
    };
    Ok((String::new(), after))
}

fn lines_of(plan: &Plan, step: &Step, losses: &mut Vec<String>) -> Result<Vec<String>, Unwritable> {
    if step.depth > 0 || step.kind() == ActionKind::Each || !plan.is_plain(step) {
        return Err("loops and conditions are not exported");
    } else if let Some(why) = crate::beyond_exports(step) {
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
    lines.retain(|line| !line.is_empty());
    Ok(lines)
}
