//! What a person is told of a sheet before it runs: which column fills what, and what would be sent without one.

use mynah_formats::{Sheet, plain_name};
use mynah_model::{Plan, ProblemKind, SheetPreview, Vars};

use super::sheet::{PLAN, TASK, earlier_results, invalid};
use crate::error::Result;

pub fn describe(sheet: &Sheet, plans: &[Plan], given: &Vars) -> Result<SheetPreview> {
    let mut preview = SheetPreview::default();
    for plan in plans {
        for (name, default) in &plan.vars {
            if sheet.column(plan.column_for(name)).map_err(invalid)?.is_none()
                && !given.contains_key(name)
                && !plan.dates.contains_key(name)
            {
                preview.defaults.insert(name.clone(), default.clone());
                match plan.rule(name).keeps_default {
                    Some(true) => preview.allowed_defaults.push(name.clone()),
                    Some(false) => preview.forbidden_defaults.push(name.clone()),
                    None => {}
                }
            }
        }
        for name in plan.secrets.iter().filter(|name| !preview.secrets.contains(name)).collect::<Vec<_>>() {
            if sheet.column(name).map_err(invalid)?.is_some() {
                return Err(ProblemKind::Invalid.because(format!("“{name}” is a secret, and a batch keeps a copy of its sheet. Remove that column, and give the secret apart.")));
            }
            preview.secrets.push(name.clone());
        }
    }
    let known: Vec<_> = plans.iter().flat_map(Plan::inputs).chain([PLAN]).collect();
    if let Some(stranger) = given.keys().find(|name| !plans.is_empty() && !known.contains(&name.as_str())) {
        return Err(ProblemKind::Invalid.because(format!(
            "No plan of this sheet has a variable “{stranger}”. They have: {}.",
            known[..known.len() - 1].join(", ")
        )));
    }
    let sources: Vec<_> = plans
        .iter()
        .flat_map(|plan| plan.inputs().map(|name| (name, plan.column_for(name))))
        .chain([(PLAN, PLAN)])
        .collect();
    let filled = |heading: &str| {
        sources.iter().find(|(_, column)| plain_name(column) == plain_name(heading)).map(|(name, _)| name.to_string())
    };
    preview.columns = sheet
        .headings()
        .filter(|heading| !heading.is_empty())
        .map(|heading| (heading.into(), filled(heading)))
        .collect();
    preview.encoding = sheet.guessed_encoding.map(String::from);
    preview.warnings = about_file(sheet).chain(unused_columns(sheet, &preview, plans)).collect();
    if plans.iter().any(|plan| plan.group_by.is_none() && !plan.line_variables().is_empty()) {
        preview.warnings.push("Each row will be a run of one line. To give a run several, choose the column by which rows belong together.".into());
    }
    Ok(preview)
}

/// Where the file may not be read as the person expects.
fn about_file(sheet: &Sheet) -> impl Iterator<Item = String> {
    let guess = sheet.guessed_encoding.map(|encoding| {
        let cells = sheet.rows().flat_map(|row| row.cells().map(move |(_, cell)| (row.number, cell.text)));
        let example = cells.into_iter().find(|(_, text)| !text.is_ascii());
        let example = example.map(|(row, text)| format!(", so row {row} has “{}”", mynah_model::shorten(text, 40)));
        format!(
            "The file does not name its encoding. It is read as {encoding}{}. If that is wrong, choose the encoding (--encoding).",
            example.unwrap_or_default()
        )
    });
    let hidden = match sheet.hidden_records() {
        0 => None,
        1 => Some("1 row is hidden or filtered out, and is not run.".into()),
        count => Some(format!("{count} rows are hidden or filtered out, and are not run.")),
    };
    let layout =
        "In this kind of workbook Mynah sees neither hidden rows nor number formats. Save it as XLSX if it has any.";
    [guess, hidden, sheet.lacks_layout.then(|| layout.into())].into_iter().flatten()
}

/// A filled column that nothing uses may be one that the person expects to be entered.
fn unused_columns(sheet: &Sheet, preview: &SheetPreview, plans: &[Plan]) -> Vec<String> {
    let keys: Vec<_> = plans.iter().filter_map(|plan| plan.group_by.as_deref()).chain([TASK]).map(plain_name).collect();
    let is_unused =
        |heading: &str| preview.columns.contains(&(heading.into(), None)) && !keys.contains(&plain_name(heading));
    let is_filled = |index: usize| sheet.records().any(|row| !row.text(index).is_empty());
    let own = sheet.headings().take(earlier_results(sheet).unwrap_or(usize::MAX)).enumerate();
    own.filter(|(index, heading)| is_unused(heading) && is_filled(*index))
        .map(|(_, heading)| format!("The column “{heading}” is filled in, and nothing uses it."))
        .collect()
}
