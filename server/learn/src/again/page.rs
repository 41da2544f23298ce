//! What a copy of a page shows: its texts with their places, and its controls. The recorder's `page-copy.js` makes it.

use std::collections::HashMap;

use mynah_model::{Check, CheckKind, Fingerprint, Locator, Target, template};
use serde_json::Value;

const CONTROL_TAGS: [&str; 7] = ["a", "button", "label", "select", "option", "textarea", "summary"];
const HEADING_TAGS: [&str; 4] = ["h1", "h2", "h3", "legend"];
const ROW_TAGS: [&str; 3] = ["tr", "li", "article"];
const NAMING_ATTRIBUTES: [&str; 6] = ["aria-label", "title", "placeholder", "name", "id", "alt"];

#[derive(Default)]
pub struct Page {
    pub texts: Vec<PageText>,
    /// The texts and attributes by which its shown elements may be known.
    names: Vec<String>,
}

#[derive(Clone)]
pub struct PageText {
    pub text: String,
    pub xpath: String,
    tag: String,
    /// The term or the row's heading that stands before it.
    pub label: String,
    /// The XPath of the row that it is in.
    pub row: Option<String>,
    pub is_control: bool,
    pub is_in_dialog: bool,
}

#[derive(Clone, Default)]
struct Surroundings {
    xpath: String,
    label: String,
    row: Option<String>,
    is_control: bool,
    is_in_dialog: bool,
}

fn children(element: &Value) -> &[Value] {
    element["children"].as_array().map_or(&[], Vec::as_slice)
}

fn whole_text(node: &Value) -> String {
    let text =
        node.as_str().map_or_else(|| children(node).iter().map(whole_text).collect::<Vec<_>>().join(" "), String::from);
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Page {
    pub fn read(copy: &Value) -> Self {
        let mut page = Self::default();
        page.visit(copy, Surroundings { xpath: "/html/body".into(), ..Surroundings::default() });
        page
    }

    fn visit(&mut self, element: &Value, mut around: Surroundings) {
        let look = element["look"].as_str().unwrap_or_default();
        if look.contains("display:none") || look.contains("visibility:hidden") {
            return;
        }
        let (tag, role) =
            (element["tag"].as_str().unwrap_or_default(), element["attrs"]["role"].as_str().unwrap_or_default());
        around.is_control |= CONTROL_TAGS.contains(&tag) || role == "button";
        around.is_in_dialog |= tag == "dialog" || role.ends_with("dialog");
        around.row = (ROW_TAGS.contains(&tag) || role == "row").then(|| around.xpath.clone()).or(around.row);
        let named = NAMING_ATTRIBUTES.iter().map(|name| &element["attrs"][name]).chain([&element["value"]]);
        self.names.extend(named.filter_map(Value::as_str).map(String::from));
        if children(element).iter().filter_map(Value::as_str).any(|text| !text.trim().is_empty()) {
            let Surroundings { xpath, label, row, is_control, is_in_dialog } = around.clone();
            self.texts.push(PageText {
                text: whole_text(element),
                xpath,
                tag: tag.into(),
                label,
                row,
                is_control,
                is_in_dialog,
            });
        }
        let (mut counts, mut term) = (HashMap::new(), String::new());
        for child in children(element).iter().filter(|child| child.is_object()) {
            let tag = child["tag"].as_str().unwrap_or_default();
            let number = counts.entry(tag).and_modify(|count| *count += 1).or_insert(1);
            let xpath = format!("{}/{tag}[{number}]", around.xpath);
            let label = std::mem::replace(
                &mut term,
                if matches!(tag, "dt" | "th") { whole_text(child) } else { String::new() },
            );
            let label = if matches!(tag, "dd" | "td") { label } else { String::new() };
            self.visit(child, Surroundings { xpath, label, ..around.clone() });
        }
    }

    /// Whether it shows an element with this name, or with the marks of this one.
    pub fn has(&self, name: &str, print: Option<&Fingerprint>) -> bool {
        let marks = print.iter().flat_map(|print| ["name", "id"].map(|mark| print.attrs.get(mark))).flatten();
        let shown = || {
            self.names
                .iter()
                .chain(self.texts.iter().map(|it| &it.text))
                .map(|text| text.trim_end_matches([':', '*', ' ']))
        };
        marks.map(String::as_str).chain([name]).any(|wanted| !wanted.is_empty() && shown().any(|text| text == wanted))
    }

    /// The texts of the row that holds `key`, in order.
    pub fn row_of(&self, key: &str) -> Vec<&PageText> {
        let row = self.texts.iter().filter(|it| it.text == key).find_map(|it| it.row.as_ref());
        self.texts.iter().filter(|it| row.is_some() && it.row.as_ref() == row).collect()
    }

    /// What stands in the place that `other` has on its own page.
    pub fn in_place_of(&self, other: &PageText) -> Option<&PageText> {
        self.texts.iter().find(|it| it.label == other.label && (!it.label.is_empty() || it.xpath == other.xpath))
    }

    /// The title of the dialog that is open, or else of the page.
    pub fn title(&self) -> Option<&PageText> {
        let headings = || self.texts.iter().filter(|it| HEADING_TAGS.contains(&it.tag.as_str()));
        headings().find(|it| it.is_in_dialog).or_else(|| headings().min_by_key(|it| &it.tag))
    }
}

impl PageText {
    /// The check that this place says this again.
    pub fn check(&self) -> Check {
        let by_place = Locator::Xpath { value: self.xpath.clone() };
        let target = match self.label.as_str() {
            "" => Target::of(by_place),
            label => Target {
                alternatives: vec![by_place],
                fingerprint: Some(Box::new(Fingerprint {
                    tag: self.tag.clone(),
                    label: label.into(),
                    content: true,
                    ..Fingerprint::default()
                })),
                ..Target::of(Locator::Label { value: template::escape(label) })
            },
        };
        Check::new(CheckKind::Value, template::escape(&self.text)).on(target)
    }
}
