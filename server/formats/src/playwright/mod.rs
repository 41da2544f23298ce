//! Writing a Playwright test. A step that cannot be written fails the test where it stands.
//!
//! This file lays out loops and conditions. `steps` writes each step, and `helpers.js` has the functions that a test may call.

mod locators;
mod steps;

use std::ops::Range;

use mynah_model::{Branch, Check, List, Plan, Step, Test, When, secret_variable, template};
use serde_json::json;

use self::{
    locators::{element_of, root_of, text_of},
    steps::{check_of, lines_of},
};
use crate::{
    script::{Unwritable, loss, quoted},
    shown::viewport_of,
};

const HELPERS: &str = include_str!("helpers.js");
/// How long a page gets to show which way a condition goes.
const CONDITION_MS: u64 = 1500;

pub fn write(plan: &Plan, losses: &mut Vec<String>) -> String {
    losses.push("The test does not heal, turn pages to find a row, or look for error messages.".into());
    if !plan.line_variables().is_empty() {
        losses.push("The steps for each line are written out for as many lines as the defaults have.".into());
    }
    let written_out = plan.with_lines(&mut plan.vars.clone());
    let plan = written_out.as_ref().unwrap_or(plan);
    let body = indented(Writer { plan, losses }.block(0..plan.steps.len())).join("\n");
    let defaults = plan.vars.iter().map(|(name, value)| format!("  {}: {},\n", quoted(name), quoted(value)));
    let secrets = plan
        .secrets
        .iter()
        .map(|name| format!("  {}: process.env[{}],\n", quoted(name), quoted(&secret_variable(name))));
    let (browser, size) = (&plan.browser, viewport_of(plan));
    let mut options =
        json!({"viewport": size, "actionTimeout": 15_000, "locale": browser.locale, "timezoneId": browser.time_zone});
    options.as_object_mut().into_iter().for_each(|options| options.retain(|_, value| !value.is_null()));
    let results = "  await test.info().attach('captured', { body: JSON.stringify({ vars: captured(), rows }), contentType: 'application/json' });";
    let ending = match json!(plan.captured_names().collect::<Vec<_>>()) {
        names if names == json!([]) => String::new(),
        names => {
            results.replace("captured()", &format!("Object.fromEntries({names}.map(name => [name, vars[name]]))"))
                + "\n"
        }
    };
    format!(
        "import {{ expect, test }} from '@playwright/test';\n\nconst vars = {{\n{}}};\n{}\n{}test.use({options});\n\n\
         test({}, async ({{ page, context }}) => {{\n{body}\n{ending}}});\n",
        defaults.chain(secrets).collect::<String>(),
        if ending.is_empty() { "" } else { "const rows = [];\n" },
        helpers_for(&body),
        quoted(&plan.name),
    )
}

/// Those that `code` calls, and those that they call. Each stands below the ones that it needs.
fn helpers_for(code: &str) -> String {
    let mut used = String::new();
    for helper in HELPERS.trim_end().rsplit("\n\n") {
        let name =
            helper.split_once("function").and_then(|(_, rest)| rest.trim_start_matches([' ', '*']).split_once('('));
        if name.is_some_and(|(name, _)| [code, &used].iter().any(|text| text.contains(&format!("{name}(")))) {
            used = format!("{}\n\n{used}", helper.replace("export ", ""));
        }
    }
    used
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("  {line}")).collect()
}

fn wrapped(head: String, lines: Vec<String>, end: &str) -> Vec<String> {
    [vec![head], indented(lines), vec![end.into()]].concat()
}

fn comparison(text: &str, test: Test, other: &str) -> Result<String, Unwritable> {
    match test {
        Test::Today => Err("it is not worked out which day it is"),
        _ => Ok(format!("passes({text}, {}, {})", json!(test), text_of(other))),
    }
}

/// An expression for whether the page passes all of `checks`.
fn page_passes<'c>(checks: impl IntoIterator<Item = &'c Check>, step: &Step) -> Result<String, Unwritable> {
    let line = |check: &Check| match check_of(
        &Check { timeout_ms: check.timeout_ms.or(Some(CONDITION_MS)), ..check.clone() },
        step,
    )? {
        (before, after) if before.is_empty() && !after.is_empty() => Ok(after),
        _ => Err("Playwright has no such condition"),
    };
    Ok(format!(
        "await holds(async () => {{ {} }})",
        checks.into_iter().map(line).collect::<Result<Vec<_>, _>>()?.join(" ")
    ))
}

struct Writer<'p> {
    plan: &'p Plan,
    losses: &'p mut Vec<String>,
}

impl Writer<'_> {
    /// The steps in `range`, which are of one depth but for those inside loops.
    fn block(&mut self, range: Range<usize>) -> Vec<String> {
        let (plan, mut lines, mut decided) = (self.plan, Vec::new(), Vec::new());
        let starts =
            std::iter::successors(Some(range.start), |index| (*index < range.end).then(|| plan.end_of(*index)));
        for (index, step) in starts.take_while(|index| *index < range.end).map(|index| (index, &plan.steps[index])) {
            if step.disabled || plan.is_exception(step) {
                let why = if step.disabled { "it is turned off" } else { "it is only for when the step above stops" };
                self.losses.push(loss(step, &format!("{why}, so it is left out")));
                continue;
            }
            lines.extend(self.guarded(index, &mut decided).unwrap_or_else(|why| {
                self.losses.push(loss(step, &format!("{why}, so the test fails here until you write that step")));
                vec![format!("throw new Error({});", quoted(&loss(step, why)))]
            }));
        }
        lines
    }

    /// A step with its conditions. `decided` has the branches that this block has chosen among.
    fn guarded(&mut self, index: usize, decided: &mut Vec<String>) -> Result<Vec<String>, Unwritable> {
        let (plan, step) = (self.plan, &self.plan.steps[index]);
        let (mut before, mut conditions) = (Vec::new(), Vec::new());
        let outer = plan.steps[..index].iter().rfind(|outer| outer.depth < step.depth);
        let branch = plan.branch_of(step).filter(|branch| !matches!(branch.when, When::SignIn { .. }));
        if let Some(branch) = branch.filter(|_| outer.is_none_or(|outer| outer.branch != step.branch)) {
            if !decided.contains(&branch.id) {
                before = self.choice(branch, step)?;
                decided.extend(plan.alternatives(branch).map(|other| other.id.clone()));
            }
            conditions.push(flag_of(plan, branch));
        }
        if let Some(it) = &step.only_if {
            conditions.push(comparison(&text_of(&it.value), it.test, &it.with)?);
        }
        if let Some((check, wanted)) = step.condition() {
            conditions.push(format!("{}{}", if wanted { "" } else { "!" }, page_passes([check], step)?));
        }
        let own = match step.action.list() {
            Some(list) => self.each(index, list)?,
            None => self.step(step)?,
        };
        let own =
            if conditions.is_empty() { own } else { wrapped(format!("if ({}) {{", conditions.join(" && ")), own, "}") };
        Ok([before, own].concat())
    }

    /// Looks once which of a branch's alternatives apply. Of a fork, exactly one must.
    fn choice(&self, branch: &Branch, step: &Step) -> Result<Vec<String>, Unwritable> {
        let applies = |own: &Branch| match &own.when {
            When::Page { checks } => page_passes(checks, &Step { tab: step.tab, ..Step::default() }),
            When::Value { value, is: Some(is) } => comparison(&text_of(value), Test::Equals, &template::escape(is)),
            When::Value { value, is: None } => Ok(format!("({}).trim() !== ''", text_of(value))),
            _ => Err("Playwright has no such condition"),
        };
        let all = || self.plan.alternatives(branch);
        let looks = all().map(|own| Ok(format!("const {} = {};", flag_of(self.plan, own), applies(own)?)));
        let flags = all().map(|own| flag_of(self.plan, own)).collect::<Vec<_>>().join(", ");
        let rule = format!("expect([{flags}].filter(Boolean), 'one of the ways must apply').toHaveLength(1);");
        looks.chain(branch.fork.is_some().then_some(Ok(rule))).collect()
    }

    fn step(&mut self, step: &Step) -> Result<Vec<String>, Unwritable> {
        let title = quoted(&template::render(&step.heading(), &Default::default()));
        let own = wrapped(format!("await test.step({title}, async () => {{"), lines_of(step, self.losses)?, "});");
        if !step.or_skip_item || step.depth == 0 {
            return Ok(own);
        } else if step.tab > 0 {
            return Err("a row is not skipped from another tab");
        }
        let there = format!("await {}.waitFor({{ timeout: {CONDITION_MS} }})", element_of(&step.target)?);
        Ok([vec![format!("if (!await holds(async () => {{ {there}; }})) continue;")], own].concat())
    }

    fn each(&mut self, index: usize, list: &List) -> Result<Vec<String>, Unwritable> {
        let (step, body) = (&self.plan.steps[index], index + 1..self.plan.end_of(index));
        if list.last || step.tab > 0 {
            return Err("Playwright has no such loop");
        } else if !list.one_page && list.pager.is_none() {
            self.losses.push(loss(step, "it follows only a pager that is called Next or More, or is marked rel=next"));
        }
        let filters =
            list.filters.iter().map(|it| comparison(&format!("row[{}]", quoted(&it.field)), it.test, &it.value));
        let wanted = Some(filters.collect::<Result<Vec<_>, _>>()?.join(" && ")).filter(|all| !all.is_empty());
        let fields: Vec<_> = list
            .fields
            .iter()
            .map(|it| json!({"name": it.name, "css": it.css, "column": it.column, "attribute": it.attribute}))
            .collect();
        let shape = json!({
            "holder": list.holder.replace(" >>> ", " "), "row": list.row, "fields": fields, "pager": list.pager,
            "onePage": list.one_page, "first": list.first, "acts": !body.is_empty(),
        });
        let (root, wanted) = (root_of(&step.target), wanted.unwrap_or("true".into()));
        let head = format!(
            "for await (const [row{}, values] of eachRow(page, {root}, {shape}, row => {wanted})) {{",
            step.depth
        );
        let lines =
            [vec!["Object.assign(vars, values);".into(), "rows.push(values);".into()], self.block(body)].concat();
        Ok([vec!["test.setTimeout(0);".into()], wrapped(head, lines, "}")].concat())
    }
}

fn flag_of(plan: &Plan, branch: &Branch) -> String {
    format!("way{}", plan.branches.iter().position(|own| own.id == branch.id).unwrap_or_default() + 1)
}
