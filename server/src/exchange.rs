//! Plans and runs on their way in and out.

use mynah_model::{Exported, Imported, PlanFormat, Table};
use serde::Deserialize;

use crate::{Mynah, Overwrite, Result, failed};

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

impl Mynah {
    /// Saves a plan or a Recorder flow. `name` comes before the one in the text, and that before `file_name`.
    pub async fn import_plan(
        &self,
        text: &str,
        (name, file_name): (Option<&str>, &str),
        overwrite: Overwrite,
    ) -> Result<Imported> {
        let mut imported = mynah_formats::import(text)?;
        let plan = &mut imported.plan;
        let own = Some(plan.name.as_str()).filter(|own| !own.is_empty());
        plan.name = name.or(own).unwrap_or(file_name.trim_end_matches(".json")).into();
        plan.needs_consent = !plan.liberties(&Default::default()).is_empty();
        self.save_plan(plan, overwrite, "Imported").await?;
        Ok(imported)
    }

    pub async fn export_plan(&self, name: &str, format: PlanFormat) -> Result<Exported> {
        Ok(mynah_formats::export(&self.store.plan(name).await?.plan, format))
    }

    /// A file's name, and its content.
    pub async fn report(&self, run: &str, format: ReportFormat) -> Result<(String, Vec<u8>)> {
        let run = self.store.run(run).await?;
        self.store.fetch_folder(&mynah_store::run_folder(&run.summary.run_id), "").await?;
        let records = self.store.rows_of(&run.summary.run_id).await?;
        let table = Table::of(&records);
        let cells = || {
            [&table.columns]
                .into_iter()
                .chain(&table.rows)
                .map(|row| row.iter().cloned().map(Into::into).collect())
                .collect::<Vec<_>>()
        };
        let (extension, content) = match format {
            ReportFormat::Html => (
                "html",
                mynah_formats::html_report(&run, &table, |path| std::fs::read(self.store.home().join(path)).ok())
                    .into(),
            ),
            ReportFormat::Junit => ("xml", mynah_formats::junit_report(&run).map_err(failed)?.into()),
            ReportFormat::Csv => ("csv", mynah_formats::write_csv(&cells(), b',').map_err(failed)?),
            ReportFormat::Xlsx => ("xlsx", mynah_formats::write_xlsx(&cells()).map_err(failed)?),
            ReportFormat::Json => ("json", serde_json::to_vec_pretty(&records).map_err(failed)?),
        };
        Ok((format!("{} {}.{extension}", run.summary.plan, run.summary.run_id), content))
    }
}
