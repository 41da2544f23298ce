//! What a run brought back: values, files, sound and rows.

use leptos::prelude::*;
use mynah_model::{RunSummary, Sound};

use crate::{
    api,
    components::{Icon, count, fetched, file_href, rows_view},
};

const SHOWN_ROWS: u32 = 500;

pub fn results_view(run: &RunSummary) -> Option<AnyView> {
    let captured = run.captured.clone().into_iter().map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> });
    let files = run.downloads.iter().map(|path| {
        let name = path.rsplit('/').next().unwrap_or(path).to_owned();
        view! { <a class="button" href=file_href(path) download>{Icon::Download.view()}{name}</a> }
    });
    let (id, has_table) = (run.run_id.clone(), run.row_count > 0 || !run.captured.is_empty());
    let export = |format: &str| view! { <a class="button" href=format!("/export/runs/{}/{format}", run.run_id) download>{format.to_uppercase()}</a> };
    let table = (run.row_count > 0).then(|| {
        fetched(move || api::get_rows(id.clone(), Some(SHOWN_ROWS)), |table| rows_view(&table.columns, table.rows))
    });
    let title = if run.row_count > 0 { format!("Results: {}", count(run.row_count, "row")) } else { "Results".into() };
    (has_table || !run.downloads.is_empty() || !run.sounds.is_empty()).then(|| {
        view! {
            <section class="card stack" aria-label="Results">
                <div class="between"><h2>{title}</h2><div class="actions">{has_table.then(|| ["csv", "xlsx", "json"].map(export))}</div></div>
                {(!run.captured.is_empty()).then(|| view! { <dl>{captured.collect_view()}</dl> })}
                {table}
                {run.sounds.iter().map(sound_view).collect_view()}
                {(!run.downloads.is_empty()).then(|| view! { <div class="actions">{files.collect_view()}</div> })}
            </section>
        }
        .into_any()
    })
}

fn sound_view(sound: &Sound) -> AnyView {
    view! {
        <div class="sound">
            <svg viewBox=sound.view_box() preserveAspectRatio="none" role="img" aria-label=format!("The waveform of {:.1} s of sound", sound.seconds)><path d=sound.waveform() /></svg>
            <audio controls preload="metadata" src=file_href(&sound.path) />
        </div>
    }
    .into_any()
}
