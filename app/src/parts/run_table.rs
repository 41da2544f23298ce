//! A list of runs.

use leptos::prelude::*;
use mynah_model::{RunStatus, RunSummary, shorten};

use super::{duration, moment, status_badge};

pub fn run_table(runs: Vec<RunSummary>) -> AnyView {
    let rows = runs.into_iter().map(|run| {
        let values = run.vars.values().map(String::as_str).collect::<Vec<_>>().join(", ");
        let is_timed = !matches!(run.status, RunStatus::Running | RunStatus::Interrupted);
        view! {
            <tr>
                <td><a class="strong" href=format!("/runs/{}", run.run_id)>{run.plan}</a><div class="muted">{shorten(&values, 70)}</div></td>
                <td>{status_badge(run.status)}</td>
                <td class="muted">{moment(run.started_at)}</td>
                <td class="muted number">{is_timed.then(|| duration(run.duration_ms))}</td>
            </tr>
        }
    });
    view! {
        <table class="card">
            <thead><tr><th>"Run"</th><th>"Result"</th><th>"Started"</th><th class="number">"Took"</th></tr></thead>
            <tbody>{rows.collect_view()}</tbody>
        </table>
    }
    .into_any()
}
