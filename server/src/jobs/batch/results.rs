//! A copy of a batch's sheet with each row's result, in the format that it came in.
//!
//! Mynah's columns come last. In a sheet that has them already they are replaced, and a row that was not run again
//! keeps its values.

use std::collections::HashMap;

use indexmap::IndexSet;
use mynah_formats::{Cell, Sheet, plain_name, write_csv, write_xlsx};
use mynah_model::{Batch, Evidence, JobState, Sent, Vars};
use mynah_store::Store;

use super::sheet::{LINKS, OUTCOME, RECEIPT, earlier_results};
use crate::error::{Result, failed};

/// A file's name, and the sheet with each row's result.
pub async fn with_results(store: &Store, batch: &Batch, mut sheet: Sheet) -> Result<(String, Vec<u8>)> {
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
        results
            .extend(job.lines.iter().chain([&job.place]).map(|place| (*place as usize - 1, (result.clone(), has_run))));
    }
    columns.extend(LINKS.into_iter().chain(RECEIPT).map(String::from));
    add_results(&mut sheet, &results, columns);
    Ok(match sheet.delimiter {
        Some(delimiter) => (results_name(batch, "csv"), write_csv(&sheet.rows, delimiter).map_err(failed)?),
        None => (results_name(batch, "xlsx"), write_xlsx(&sheet.rows).map_err(failed)?),
    })
}

fn results_name(batch: &Batch, extension: &str) -> String {
    format!("{}.results.{extension}", batch.file.rsplit_once('.').map_or(batch.file.as_str(), |(stem, _)| stem))
}

/// `results` are by the row's index, each with whether it was run in this batch.
fn add_results(sheet: &mut Sheet, results: &HashMap<usize, (Vars, bool)>, mut columns: IndexSet<String>) {
    let earlier = earlier_results(sheet);
    let width = earlier.unwrap_or_else(|| sheet.rows[sheet.header..].iter().map(Vec::len).max().unwrap_or(0));
    let old: Vec<_> =
        sheet.headings().skip(width).map(|heading| heading.trim_start_matches("mynah_").to_owned()).collect();
    columns.extend(old.iter().cloned());
    let own: Vec<_> = sheet.headings().take(width).map(plain_name).collect();
    let heading = |name: &String| if own.contains(&plain_name(name)) { format!("mynah_{name}") } else { name.clone() };
    for (index, row) in sheet.rows.iter_mut().enumerate() {
        let added: Vec<String> = match results.get(&index) {
            _ if index == sheet.header => columns.iter().map(heading).collect(),
            Some((result, has_run)) => {
                let before = |name: &String| {
                    old.iter()
                        .position(|known| known == name)
                        .and_then(|place| row.get(width + place))
                        .filter(|_| !has_run)
                };
                let value = |name: &String| {
                    result.get(name).filter(|value| !value.is_empty()).or(before(name).map(|cell| &cell.text)).cloned()
                };
                columns.iter().map(|name| value(name).unwrap_or_default()).collect()
            }
            None => continue,
        };
        row.resize(width, Cell::default());
        row.extend(added.into_iter().map(Cell::from));
    }
}
