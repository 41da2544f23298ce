//! Starting a batch: a drop zone for the sheet, and what would be made of it.

use base64::{Engine, prelude::BASE64_STANDARD};
use leptos::prelude::*;
use mynah_model::{Batch, Job, ProblemKind, SheetPreview, Vars};

use super::{Page, columns::columns_editor};
use crate::{
    api::{self, Manner, SheetFile},
    capture::bytes_of,
    components::{Work, chosen_profile, count, fetched, file_button, optional_choice, rows_view, use_go},
};

const MOST_BYTES: f64 = 52_428_800.0;
/// What spreadsheet programs write in each region.
const ENCODINGS: [(&str, &str); 15] = [
    ("utf-8", "Unicode"),
    ("windows-1252", "Western European"),
    ("macintosh", "Western European, from a Mac"),
    ("windows-1250", "Central European"),
    ("windows-1257", "Baltic"),
    ("windows-1251", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("windows-1255", "Hebrew"),
    ("windows-1256", "Arabic"),
    ("windows-874", "Thai"),
    ("shift_jis", "Japanese"),
    ("gbk", "Simplified Chinese"),
    ("big5", "Traditional Chinese"),
    ("euc-kr", "Korean"),
];

pub fn sheet_panel(page: Page) -> AnyView {
    let (work, draft, is_over) = (Work::new(), page.draft, RwSignal::new(false));
    let (chosen, headings) = (RwSignal::new(None::<(SheetFile, Option<SheetPreview>)>), StoredValue::new(Vec::new()));
    let is_open = RwSignal::new(false);
    // The values of the Run form that the preview was made with.
    let given = StoredValue::new(Vars::new());
    // A sheet that cannot be read as the plan stands can still have its columns chosen.
    let read = move |sheet: SheetFile| async move {
        given.set_value(page.form.changed_values());
        draft.revision_on_screen().await?;
        let preview = api::preview_batch(draft.name(), sheet.clone(), given.try_get_value()).await;
        let needs_choice = |it: &SheetPreview| {
            !it.warnings.is_empty() || !it.unclear.is_empty() || it.defaults.len() > it.allowed_defaults.len()
        };
        is_open.try_update(|is_open| *is_open |= preview.as_ref().ok().is_none_or(needs_choice));
        chosen.try_set(Some((sheet, preview.clone().ok())));
        preview.map(drop)
    };
    let reread =
        Callback::new(move |()| chosen.get_untracked().into_iter().for_each(|(sheet, _)| work.start(read(sheet))));
    Effect::new(move || {
        page.form.track();
        if !work.is_busy() && *given.read_value() != page.form.changed_values() {
            reread.run(());
        }
    });
    let columns = move |preview: Option<&SheetPreview>| {
        let named = preview
            .iter()
            .flat_map(|preview| &preview.columns)
            .filter_map(|(heading, name)| Some((name.clone()?, heading.clone())));
        let editor = columns_editor(draft, &headings.get_value(), &named.collect::<Vec<_>>(), reread);
        view! { <details class="card details" open=is_open.get_untracked()><summary>"Choose the columns"</summary>{editor}</details> }
    };
    let open = move |sheet: SheetFile| async move {
        headings.try_set_value(api::sheet_headings(sheet.clone()).await?);
        read(sheet).await
    };
    let encodings = move |sheet: &SheetFile, preview: Option<&SheetPreview>| {
        let is_in_doubt = sheet.encoding.is_some() || preview.is_none_or(|preview| preview.encoding.is_some());
        let (current, sheet) = (sheet.encoding.clone(), sheet.clone());
        let options = ENCODINGS.iter().map(|(name, region)| (name.to_string(), format!("{region} ({name})"))).collect();
        let choose = move |encoding| work.start(open(SheetFile { encoding, ..sheet.clone() }));
        is_in_doubt
            .then(|| optional_choice("Encoding of the file", "Guess it", options, move || current.clone(), choose))
    };
    let take = move |file: web_sys::File| {
        chosen.set(None);
        work.start(async move {
            let bytes = if file.size() <= MOST_BYTES { bytes_of(&file).await } else { None };
            let bytes = bytes.ok_or_else(|| {
                ProblemKind::Invalid
                    .because("This file cannot be read, or has more than 50 MB. Choose a CSV or XLSX file.")
            })?;
            open(SheetFile { name: file.name(), content: BASE64_STANDARD.encode(bytes), encoding: None }).await
        });
    };
    let hover = move |event: web_sys::DragEvent, on| {
        event.prevent_default();
        is_over.set(on);
    };
    let dropped = move |event: web_sys::DragEvent| {
        event.data_transfer().and_then(|data| data.files()?.get(0)).into_iter().for_each(take);
        hover(event, false);
    };
    view! {
        <div class="drop-zone" class:over=is_over on:dragover=move |event| hover(event, true) on:dragleave=move |event| hover(event, false) on:drop=dropped>
            <h2>"Run this plan for each row of a sheet"</h2>
            <p class="muted">{move || if work.is_busy() { "Reading…" } else { "Drop a CSV or XLSX file here. You can then choose which column fills what." }}</p>
            {file_button("Choose a sheet", ".csv,.tsv,.txt,.xlsx,.xls,.ods", take)}
        </div>
        {work.error_view()}
        {move || chosen.get().map(|(sheet, preview)| untrack(|| view! { {encodings(&sheet, preview.as_ref())}{columns(preview.as_ref())}{preview.map(|preview| preview_view(page, sheet, given.get_value(), preview))} }))}
        {fetched(move || api::list_batches(Some(draft.name())), crate::pages::batch_table)}
    }
    .into_any()
}

fn preview_view(page: Page, sheet: SheetFile, given: Vars, preview: SheetPreview) -> AnyView {
    let (work, go, title) = (
        Work::new(),
        use_go(),
        format!(
            "{}: {}",
            sheet.name,
            count(preview.rows, if page.draft.plan.read().group_by.is_some() { "run" } else { "row" })
        ),
    );
    let (sheet, has_repeats) = (StoredValue::new(sheet), preview.repeats + preview.old_repeats > 0);
    let (given, tempo) = (StoredValue::new(given), RwSignal::default());
    let start = move |again: bool| {
        move || {
            let vars = given.get_value().into_iter().chain(page.form.secrets()).collect();
            let (draft, sheet, profile) = (page.draft, sheet.get_value(), chosen_profile(page.form.profile));
            work.start(async move {
                let (skips, revision) = (has_repeats && !again, draft.revision_on_screen().await?);
                let id = api::start_batch(
                    draft.name(),
                    sheet,
                    Some(vars),
                    profile,
                    Some(again),
                    Some(skips),
                    Some(revision),
                    Some(tempo.get_untracked()),
                )
                .await?;
                go.try_run(format!("/batches/{id}"));
                Ok(())
            });
        }
    };
    let key =
        page.draft.plan.with_untracked(|plan| plan.group_by.as_deref().map(|key| plan.column_for(key).to_lowercase()));
    let columns = preview.columns.iter().map(|(heading, variable)| match variable {
        None if key == Some(heading.to_lowercase()) => {
            view! { <span class="badge good">{format!("{heading}: groups the rows")}</span> }
        }
        Some(name) => view! { <span class="badge good">{format!("{heading} → {name}")}</span> },
        None => view! { <span class="badge plain">{format!("{heading}: not used")}</span> },
    });
    let defaults = preview.defaults.iter().map(|(name, value)| view! { <p class="notice warn">{format!("There is no column for {name}, so every row gets “{value}”.")}</p> });
    let names: indexmap::IndexSet<_> = preview.sample.iter().flat_map(|job| job.vars.keys()).collect();
    let headings: Vec<_> =
        ["Row", "Plan"].into_iter().chain(names.iter().map(|name| name.as_str())).map(String::from).collect();
    let (refused, ready): (Vec<_>, Vec<_>) = preview.sample.iter().partition(|job| job.state.is_failure());
    let rows = ready.iter().map(|job| {
        let values =
            names.iter().map(|name| job.vars.get(*name).map(|value| value.replace('\n', " | ")).unwrap_or_default());
        [job.place.to_string(), job.plan.clone()].into_iter().chain(values).collect()
    });
    let refusals = refused
        .iter()
        .map(|job| view! { <p class="notice bad">{format!("Row {} will not be run. {}", job.place, job.error)}</p> });
    let suggestion =
        preview.sample.iter().find(|job| job.state.is_open()).map(|job| rehearsal_offer(page, job.clone()));
    let buttons = match &preview.earlier {
        None if has_repeats => view! {
            <p class="grow">{format!("{} batch has run {} of these rows.", if preview.repeats > 0 { "A recent" } else { "An earlier" }, preview.repeats + preview.old_repeats)}</p>
            {work.button("Run them too", start(true))}{work.primary("Run only the others", start(false))}
        }
        .into_any(),
        None if preview.passed > 0 => view! {
            <p class="grow">{format!("{} passed before, and will not be run again.", count(preview.passed, "row"))}</p>
            {work.primary("Run the rest", start(false))}
        }
        .into_any(),
        None => work.primary("Run every row", start(false)),
        Some(earlier) => view! {
            <p class="grow">{format!("This sheet was run before, and {} of its rows are left.", earlier.left())}</p>
            {work.button("Run all again", start(true))}{work.primary("Go on with that batch", start(false))}
        }
        .into_any(),
    };
    view! {
        <section class="card stack" aria-label="Preview">
            <h2>{title}</h2>
            <div class="actions">{columns.collect_view()}</div>
            {defaults.collect_view()}
            {preview.warnings.iter().map(|warning| view! { <p class="notice warn">{warning.clone()}</p> }).collect_view()}
            {(preview.done_before > 0).then(|| view! { <p>{format!("The plan's memory has {} of these, which will be skipped.", preview.done_before)}</p> })}
            {rows_view(&headings, rows.collect())}
            {refusals.collect_view()}
            {suggestion}
            {(!preview.secrets.is_empty()).then(|| view! { <small>"Secrets come from the Run form, or else from the environment or the keyring."</small> })}
            {crate::pages::tempo_fields(tempo)}
            {work.error_view()}
            <div class="actions">{buttons}</div>
        </section>
    }
    .into_any()
}

/// Before a plan's first batch.
fn rehearsal_offer(page: Page, row: Job) -> AnyView {
    let (work, row, started) = (Work::new(), StoredValue::new(row), RwSignal::new(None::<String>));
    let rehearse = move || {
        let (Job { plan, vars, .. }, manner) =
            (row.get_value(), Manner { rehearse: true, pictures: true, ..Manner::default() });
        let vars = vars.into_iter().chain(page.form.secrets()).collect();
        let starting = api::start_run(plan, Some(vars), chosen_profile(page.form.profile), None, None, Some(manner));
        work.start(async move { starting.await.map(|run| _ = started.try_set(Some(run.run_id))) });
    };
    let offer = move |batches: Vec<Batch>| {
        let link = move || {
            started
                .get()
                .map(|id| view! { <a href=format!("/runs/{id}") target="_blank">"Open the rehearsal in a new tab"</a> })
        };
        let offer = view! {
            <div class="notice busy">
                <p>"This is the plan's first batch. A rehearsal takes a row to the real site, shows its change, and sends nothing."</p>
                <div class="actions">{work.button("Rehearse the first row", rehearse)}{link}</div>
                {work.error_view()}
            </div>
        };
        (batches.is_empty() && page.draft.plan.read().can_hold_changes()).then_some(offer).into_any()
    };
    fetched(move || api::list_batches(Some(page.draft.name())), offer)
}
