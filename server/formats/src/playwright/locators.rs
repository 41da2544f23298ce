//! Templates and targets as expressions of a test.

use mynah_model::{
    Locator, Target, ToldBy,
    template::{self, Piece},
};

use crate::script::{TWIN_LIST, Unwritable, quoted};

/// The parts of a template between its wildcards, each as an expression.
pub fn parts_of(text: &str, wrap: impl Fn(usize, String) -> String) -> Vec<String> {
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

pub fn text_of(text: &str) -> String {
    parts_of(text, |_, value| value).join(" + ")
}

pub fn root_of(target: &Target) -> String {
    match &target.frame {
        _ if target.item.is_some() => format!("row{}", target.item.unwrap_or_default()),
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

pub fn element_of(target: &Target) -> Result<String, Unwritable> {
    if !target.inside.is_empty() {
        return Err("Playwright has no locator for what its element is in");
    }
    let twins = target.fingerprint.as_ref().and_then(|print| print.twins.as_ref());
    // A path would find the element of the demonstrated line.
    let is_named = target.locators().any(Locator::has_variable) || target.line.is_some_and(|line| line > 0);
    let by_words = twins.is_none_or(|twins| twins.told_by == ToldBy::Order) || is_named;
    let exact = |method: &str, text: &str| Some(format!("{method}({}, {{ exact: true }})", text_of(text)));
    let is_hidden_role =
        target.fingerprint.as_ref().and_then(|print| print.attrs.get("type")).is_some_and(|kind| kind == "file");
    let call = target.locators().find_map(|locator| match locator {
        Locator::Css { value } if !is_named => Some(format!("locator({})", quoted(&value.replace(" >>> ", " ")))),
        Locator::Xpath { value } if !is_named && target.item.is_none() => {
            Some(format!("locator({})", quoted(&format!("xpath={value}"))))
        }
        _ if !by_words || is_hidden_role => None,
        Locator::Role { role, .. } if role == "*" => None,
        Locator::Role { role, name: Some(name) } => {
            let hidden =
                if matches!(role.as_str(), "checkbox" | "radio" | "switch") { ", includeHidden: true" } else { "" };
            Some(format!("getByRole({}, {{ name: {}, exact: true{hidden} }})", quoted(role), text_of(name)))
        }
        Locator::Role { role, name: None } => Some(format!("getByRole({})", quoted(role))),
        Locator::Testid { value } => Some(format!("locator(withTestId({}))", text_of(value))),
        Locator::Label { value } => exact("getByLabel", value),
        Locator::Placeholder { value } => exact("getByPlaceholder", value),
        Locator::Text { value } => exact("getByText", value),
        _ => None,
    });
    let (root, call) = (root_of(target), call.ok_or("Playwright has no locator for its element")?);
    let is_path = call.starts_with("locator(\"");
    // A field's name may come from text that is only beside it, which Playwright does not read.
    let path = target.locators().find_map(|locator| match locator {
        Locator::Css { value } if !is_path && !is_named && target.scope.is_empty() && twins.is_none() => target
            .locators()
            .any(|other| matches!(other, Locator::Label { .. }))
            .then(|| quoted(&value.replace(" >>> ", " "))),
        _ => None,
    });
    let mut element =
        format!("{root}.{call}{}", path.map_or(String::new(), |path| format!(".or({root}.locator({path}))")));
    if target.list_title().is_some() {
        return Err(TWIN_LIST);
    } else if !target.scope.is_empty() && target.item.is_none() {
        let keys: Vec<_> = target.scope.iter().map(|key| text_of(&key.text)).collect();
        element = format!("inRow({root}, {element}, [{}])", keys.join(", "));
    }
    let by_order = twins.filter(|twins| twins.told_by == ToldBy::Order).map(|twins| twins.index);
    let place = target.line.or(by_order).filter(|_| !is_path);
    Ok(element + &place.map_or(String::new(), |index| format!(".nth({index})")))
}
