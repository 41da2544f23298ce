//! A list of runs.

use leptos::prelude::*;
use mynah_model::{RunStatus, RunSummary, shorten};

use super::{duration, moment, paged, run_badge};

pub fn run_table(runs: Vec<RunSummary>) -> AnyView {
    paged(&["Run", "Result", "Started", "Took"], Signal::stored(runs), |run| {
        let values = run.vars.values().map(String::as_str).collect::<Vec<_>>().join(", ");
        let badge = run_badge(&run);
        let is_timed = !matches!(run.status, RunStatus::Running | RunStatus::Interrupted);
        view! {
            <tr>
                <td><a class="strong" href=format!("/runs/{}", run.run_id)>{run.plan}</a><div class="muted">{shorten(&values, 70)}</div></td>
                <td>{badge}</td>
                <td class="muted">{moment(run.started_at)}</td>
                <td class="muted">{is_timed.then(|| duration(run.duration_ms))}</td>
            </tr>
        }
        .into_any()
    })
}
