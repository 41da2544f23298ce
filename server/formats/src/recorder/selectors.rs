//! Between a plan's targets and a flow's selectors. A selector is a chain that runs from an ancestor to the element.

use mynah_model::{Locator, Target, Vars, template};
use serde_json::Value;

use crate::script::{TEST_IDS, TWIN_LIST, Unwritable, quoted};

/// One part of a chain.
fn locator_of(part: &str) -> Locator {
    match part.split_once('/') {
        Some(("aria", name)) => {
            let (name, role) =
                name.strip_suffix("\"]").and_then(|name| name.rsplit_once("[role=\"")).unwrap_or((name, "*"));
            Locator::Role { role: role.into(), name: (!name.is_empty()).then(|| template::escape(name)) }
        }
        Some(("text", text)) => Locator::Text { value: template::escape(text) },
        Some(("xpath", path)) => Locator::Xpath { value: path.into() },
        // Mynah's CSS looks through shadow roots by itself.
        Some(("pierce", css)) => Locator::Css { value: css.into() },
        _ => Locator::Css { value: part.into() },
    }
}

/// The element's locator, and those of the ancestors that it needs.
fn chain_of(selector: &Value) -> Option<(Locator, Vec<Locator>)> {
    let parts = selector.as_array().map_or(std::slice::from_ref(selector), Vec::as_slice);
    let mut chain: Vec<_> = parts.iter().map(|part| part.as_str().map(locator_of)).collect::<Option<_>>()?;
    let css = chain.iter().map(|part| if let Locator::Css { value } = part { Some(value.as_str()) } else { None });
    match css.collect::<Option<Vec<_>>>().filter(|css| !css.is_empty()) {
        Some(css) => Some((Locator::Css { value: css.join(" >>> ") }, Vec::new())),
        None => Some((chain.pop()?, chain)),
    }
}

/// What one chain says of the element's ancestors holds for all its selectors. Without that, a path would find the
/// button in whichever row has come to stand in its place.
pub fn target_of(step: &Value) -> Target {
    let chains = step["selectors"].as_array().into_iter().flatten().filter_map(chain_of);
    let (mut locators, ancestors): (Vec<_>, Vec<_>) = chains.unzip();
    locators.retain(|locator| match locator {
        // For a field, the Recorder's text is whatever was in it.
        Locator::Text { value } => step["type"] != "change" && !value.is_empty(),
        Locator::Role { role, name: None } => role != "*",
        _ => true,
    });
    locators.sort_by_key(|locator| !matches!(locator, Locator::Role { name: Some(_), .. }));
    locators.dedup();
    let named = |chain: &Vec<Locator>| chain.iter().filter(|part| part.template().is_some()).count();
    let mut target =
        Target { inside: ancestors.into_iter().max_by_key(named).unwrap_or_default(), ..Target::default() };
    target.set_locators(locators);
    target
}

fn xpath_text(text: &str) -> String {
    match text.contains('"') {
        false => format!("\"{text}\""),
        true => format!("concat(\"{}\", \"\")", text.replace('"', "\", '\"', \"")),
    }
}

fn saying(text: &str) -> String {
    format!("normalize-space()={}", xpath_text(text))
}

/// The XPath step to an element that has this name, in one of the ways that a page can give it.
fn named(name: &str) -> String {
    let (says, name) = (saying(name), xpath_text(name));
    format!("*[{says} and not(*[{says}]) or @aria-label={name} or @title={name} or @value={name}]")
}

fn labelled(label: &str) -> String {
    let (says, name) = (saying(label), xpath_text(label));
    format!(
        "*[self::input or self::select or self::textarea][@aria-label={name} or ancestor::label[{says}] or @id=//label[{says}]/@for]"
    )
}

fn in_row(target: &Target, locators: &[Locator], vars: &Vars) -> Result<String, Unwritable> {
    let own = locators.iter().find_map(|locator| match locator {
        Locator::Role { name: Some(name), .. } | Locator::Text { value: name } => Some(named(name)),
        Locator::Role { role, name: None } if role == "checkbox" || role == "radio" => {
            Some(format!("input[@type=\"{role}\"]"))
        }
        _ => None,
    });
    if target.list_title().is_some() {
        return Err(TWIN_LIST);
    }
    let own = own.ok_or("its element has no name to find it by in its row")?;
    let keys = target.scope.iter().map(|key| format!("*[{}]", saying(&template::render(&key.text, vars))));
    let holds: String = keys.chain([own.clone()]).map(|part| format!("[.//{part}]")).collect();
    Ok(format!("xpath///*{holds}[not(.//*{holds})]//{own}"))
}

/// `None` for a locator that a flow has nothing like.
fn part_of(locator: &Locator, has_print: bool) -> Option<Vec<String>> {
    let one = |part: String| Some(vec![part]);
    match locator {
        Locator::Css { value } => Some(value.split(" >>> ").map(String::from).collect()),
        Locator::Xpath { value } => one(format!("xpath/{value}")),
        Locator::Role { role, name: Some(name) } if role != "*" => one(format!("aria/{name}[role=\"{role}\"]")),
        Locator::Role { name: Some(name), .. } => one(format!("aria/{name}")),
        Locator::Text { value } => one(format!("xpath///*[{0} and not(*[{0}])]", saying(value))),
        Locator::Placeholder { value } => one(format!("xpath///*[@placeholder={}]", xpath_text(value))),
        Locator::Testid { value } => {
            one(format!("xpath///*[{}]", TEST_IDS.map(|name| format!("@{name}={}", xpath_text(value))).join(" or ")))
        }
        Locator::Label { value } if !has_print => one(format!("aria/{value}")),
        _ => None,
    }
}

/// The chains that find a target, the best first.
fn chains_of(target: &Target, vars: &Vars) -> Result<Vec<Vec<String>>, Unwritable> {
    let filled = |locator: &Locator| locator.map_template(|text| template::render(text, vars));
    let locators: Vec<_> = target.locators().map(filled).collect();
    if target.frame.is_some() {
        return Err("a flow knows frames by number, and a plan by address");
    } else if !target.scope.is_empty() {
        return Ok(vec![vec![in_row(target, &locators, vars)?]]);
    }
    let ancestors = target.inside.iter().map(|part| part_of(&filled(part), false)).collect::<Option<Vec<_>>>();
    let ancestors = ancestors.ok_or("a flow has no selector for what its element is in")?.concat();
    // A name that several elements have would find the first of them.
    let has_twins = target.fingerprint.as_ref().is_some_and(|print| print.twins.is_some());
    let usable =
        locators.iter().filter(|locator| !has_twins || matches!(locator, Locator::Css { .. } | Locator::Xpath { .. }));
    let parts = usable.filter_map(|locator| part_of(locator, target.fingerprint.is_some()));
    Ok(parts.map(|own| [ancestors.clone(), own].concat()).collect())
}

/// A player races a step's selectors, so only the best is written.
pub fn selectors_of(target: &Target, vars: &Vars) -> Result<Value, Unwritable> {
    let best = chains_of(target, vars)?.into_iter().next().ok_or("a flow has no selector for its element")?;
    Ok(serde_json::json!([best]))
}

/// A script that gives the target's elements. `None` if it has only names that a page cannot work out by itself.
pub fn script_for(target: &Target, vars: &Vars) -> Option<String> {
    let is_in_page = |chain: &Vec<String>| chain.iter().all(|part| !part.starts_with("aria/"));
    let by_label = target.locators().filter(|_| target.inside.is_empty()).find_map(|locator| match locator {
        Locator::Role { role, name: Some(name) } if ["checkbox", "radio", "combobox"].contains(&role.as_str()) => {
            Some(name)
        }
        Locator::Label { value } => Some(value),
        _ => None,
    });
    let by_label = by_label.map(|label| vec![format!("xpath///{}", labelled(&template::render(label, vars)))]);
    let chain = chains_of(target, vars).ok()?.into_iter().find(is_in_page).or(by_label)?;
    Some(match chain.last()?.strip_prefix("xpath/") {
        Some(path) => format!(
            "(found => Array.from({{ length: found.snapshotLength }}, (_, i) => found.snapshotItem(i)))(document.evaluate({}, document, null, 7))",
            quoted(path)
        ),
        None => format!(
            "{}.reduce((roots, css) => roots.flatMap(root => [...(root.shadowRoot ?? root).querySelectorAll(css)]), [document])",
            serde_json::json!(chain)
        ),
    })
}
