//! A copy of a batch's sheet with each row's result, in the format that it came in.
//!
//! Mynah's columns come last. In a sheet that has them already they are replaced, and a row that was not run again
//! keeps its values.

use std::collections::HashMap;

use indexmap::IndexSet;
use mynah_formats::{Line, Row, Sheet, plain_name, write_csv, write_xlsx};
use mynah_model::{Batch, Evidence, JobState, Sent, Vars};
use mynah_store::Store;

use super::sheet::{LINKS, OUTCOME, RECEIPT, earlier_results};
use crate::error::{Result, failed};

/// A file's name, and the sheet with each row's result.
pub async fn with_results(store: &Store, batch: &Batch, sheet: Sheet) -> Result<(String, Vec<u8>)> {
    let (mut results, mut columns) = (HashMap::new(), IndexSet::<String>::from_iter(OUTCOME.map(String::from)));
    for job in store.jobs(&batch.id, 0, u32::MAX).await? {
        let run = store.run_summary(if job.earlier.is_empty() { &job.id } else { &job.earlier }).await?;
        let link =
            |path: Option<&String>| path.map(|path| store.home().join(path).display().to_string()).unwrap_or_default();
        let has_run = run.is_some();
        let run = run.unwrap_or_default();
        for path in run.screenshot.iter().chain(run.sounds.first().map(|sound| &sound.path)) {
            store.fetch(path).await.ok();
        }
        let links = LINKS
            .map(String::from)
            .into_iter()
            .zip([link(run.screenshot.as_ref()), link(run.sounds.first().map(|sound| &sound.path))]);
        columns.extend(run.captured.keys().cloned());
        let state = if job.state == JobState::Queued { JobState::Waiting } else { job.state };
        let changes = run
            .changes
            .iter()
            .filter(|change| !change.is_sign_in)
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(" ");
        let (sent, evidence) = (job.sent.map_or("", Sent::as_str), run.evidence.map_or("", Evidence::as_str));
        let receipt = RECEIPT.map(String::from).into_iter().zip([sent.into(), changes, evidence.into(), job.id]);
        let outcome = OUTCOME.map(String::from).into_iter().zip([state.as_str().into(), job.error]);
        let result: Vars = receipt.chain(run.captured).chain(outcome).chain(links).collect();
        results.extend(job.lines.iter().chain([&job.place]).map(|place| (*place as usize, (result.clone(), has_run))));
    }
    columns.extend(LINKS.into_iter().chain(RECEIPT).map(String::from));
    let lines = lines_with(&sheet, &results, columns);
    Ok(match sheet.delimiter {
        Some(delimiter) => (results_name(batch, "csv"), write_csv(lines, delimiter).map_err(failed)?),
        None => (results_name(batch, "xlsx"), write_xlsx(lines, results.len()).map_err(failed)?),
    })
}

fn results_name(batch: &Batch, extension: &str) -> String {
    format!("{}.results.{extension}", batch.file.rsplit_once('.').map_or(batch.file.as_str(), |(stem, _)| stem))
}

/// `results` are by the row's number, each with whether it was run in this batch.
fn lines_with<'s>(
    sheet: &'s Sheet,
    results: &'s HashMap<usize, (Vars, bool)>,
    mut columns: IndexSet<String>,
) -> impl Iterator<Item = Line<'s>> {
    let widest = || sheet.rows().filter(|row| row.number >= sheet.header).map(|row| row.width()).max().unwrap_or(0);
    let width = earlier_results(sheet).unwrap_or_else(widest);
    let old: Vec<_> = sheet.headings().skip(width).map(|heading| heading.trim_start_matches("mynah_")).collect();
    columns.extend(old.iter().map(|name| name.to_string()));
    let own: Vec<_> = sheet.headings().take(width).map(plain_name).collect();
    sheet.rows().map(move |row: Row| {
        let heading =
            |name: &String| if own.contains(&plain_name(name)) { format!("mynah_{name}") } else { name.clone() };
        let before =
            |name: &String| old.iter().position(|known| known == name).map_or("", |at| row.cell(width + at).text);
        let added = match results.get(&row.number) {
            _ if row.number == sheet.header => columns.iter().map(heading).collect(),
            Some((result, has_run)) => {
                let value = |name: &String| match result.get(name).filter(|value| !value.is_empty()) {
                    None if !has_run => before(name).to_owned(),
                    value => value.cloned().unwrap_or_default(),
                };
                columns.iter().map(value).collect()
            }
            // A hidden row keeps its earlier result, under the headings as they now stand.
            None if row.number > sheet.header && row.is_hidden() => {
                columns.iter().map(|name| before(name).into()).collect()
            }
            None => return Line { number: row.number, row: Some(row), width: row.width(), added: Vec::new() },
        };
        Line { number: row.number, row: Some(row), width, added }
    })
}
