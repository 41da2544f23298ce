//! Plans and runs in other tools' formats. Whatever a format cannot express is named as a loss.

mod playwright;
mod recorder;
mod report;
mod schema;
mod script;
mod sheet;
mod shown;

use mynah_model::{Action, Exported, Imported, Plan, PlanError, PlanFormat, Select, Step};
use serde_json::Value;

pub use crate::{
    report::{html_report, junit_report},
    sheet::{
        Cell, CellKind, Limit, Line, MOST_BYTES as MOST_SHEET_BYTES, Row, Sheet, SheetError, plain_name, to_utf8,
        write_csv, write_xlsx,
    },
    shown::Shown,
};

/// Reads a plan or a Recorder flow, whichever it is.
pub fn import(text: &str) -> Result<Imported, PlanError> {
    match serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}')) {
        Ok(flow) if flow["format"].is_null() && flow["title"].is_string() => recorder::read(&flow),
        _ => Ok(Imported { plan: Plan::from_json(text)?, losses: Vec::new() }),
    }
}

/// Why neither a flow nor a test can do what a step does, if that is so. Done in part, it would be another action.
fn beyond_exports(step: &Step) -> Option<&'static str> {
    let has_columns =
        matches!(&step.action, Action::Select(Select { picker: Some(picker), .. }) if !picker.columns.is_empty());
    match () {
        () if step.action.pointer().hold_ms > 0 => Some("a long press is not exported"),
        () if has_columns => Some("a choice from columns is not exported"),
        () => step.page_elsewhere().map(|_| "it is not known whether its page is a frame or a tab"),
    }
}

pub fn export(plan: &Plan, shown: &Shown, format: PlanFormat) -> Exported {
    let mut losses = Vec::new();
    if format != PlanFormat::Json {
        losses.extend(
            plan.dates
                .keys()
                .map(|name| format!("The variable {name} has a fixed default, and does not follow today's date.")),
        );
        losses.extend(plan.can_hold_changes().then(|| "What is sent is not compared with the demonstration.".into()));
        losses.extend(plan.memories().map(|(_, by)| format!("What is already done, by {by}, is not skipped.")));
        losses.extend(
            plan.steps
                .iter()
                .filter_map(|step| step.save_as.as_ref())
                .map(|path| format!("No file is saved as {path}.")),
        );
        losses.extend(
            plan.browser.http_auth.iter().map(|it| format!("The sign-in that {} asks for is not given.", it.origin)),
        );
        losses.extend(plan.microphone.iter().map(|_| "No file is played into the microphone.".to_owned()));
    }
    let (extension, content) = match format {
        PlanFormat::Json => ("json", serde_json::to_string_pretty(plan).unwrap_or_default() + "\n"),
        PlanFormat::Recorder => ("flow.json", format!("{:#}\n", recorder::write(plan, shown, &mut losses))),
        PlanFormat::Playwright => ("spec.js", playwright::write(plan, &mut losses)),
    };
    Exported { file_name: format!("{}.{extension}", plan.name), content, losses }
}

pub use schema::schema;
