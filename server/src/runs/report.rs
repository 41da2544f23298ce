//! A stored run as a file: a report of its steps, or the rows that it collected.

use mynah_model::Table;
use mynah_store::Store;
use serde::Deserialize;

use crate::error::{Result, failed};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReportFormat {
    Html,
    Junit,
    /// These have the rows that it collected.
    Csv,
    Xlsx,
    Json,
}

/// A file's name, and its content.
pub async fn report(store: &Store, run: &str, format: ReportFormat) -> Result<(String, Vec<u8>)> {
    let run = store.run(run).await?;
    store.fetch_folder(&mynah_store::run_folder(&run.summary.run_id), "").await?;
    let records = store.rows_of(&run.summary.run_id).await?;
    let table = Table::of(&records);
    let lines = || {
        let rows = [&table.columns].into_iter().chain(&table.rows);
        rows.zip(1..).map(|(row, number)| mynah_formats::Line::of_texts(number, row.clone()))
    };
    let (extension, content) = match format {
        ReportFormat::Html => (
            "html",
            mynah_formats::html_report(&run, &table, |path| std::fs::read(store.home().join(path)).ok()).into(),
        ),
        ReportFormat::Junit => ("xml", mynah_formats::junit_report(&run).map_err(failed)?.into()),
        ReportFormat::Csv => ("csv", mynah_formats::write_csv(lines(), b',').map_err(failed)?),
        ReportFormat::Xlsx => ("xlsx", mynah_formats::write_xlsx(lines(), table.rows.len()).map_err(failed)?),
        ReportFormat::Json => ("json", serde_json::to_vec_pretty(&records).map_err(failed)?),
    };
    Ok((format!("{} {}.{extension}", run.summary.plan, run.summary.run_id), content))
}
