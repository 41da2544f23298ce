//! Actions that press nothing: hovering, turning the wheel, scrolling, and selecting text.

use mynah_browser::injected_api::Use;
use mynah_model::{Highlight, Point, Step};

use crate::{
    locate::{Purpose, find},
    runner::{Applied, Runner},
    stop::{Cause, Result, Wanted},
};

async fn point_at(run: &mut Runner, step: &Step) -> Result<(Applied, Point)> {
    let (frame, element) =
        find(run, step, &step.target, Purpose::to(Use::Hover).at(step.action.pointer().position)).await?;
    let (applied, point) = (run.about_to_act(&frame), element.point.unwrap_or_default());
    run.tab().hover(point).await?;
    Ok((applied, point))
}

pub async fn hover(run: &mut Runner, step: &Step) -> Result<Applied> {
    Ok(point_at(run, step).await?.0)
}

pub async fn wheel(run: &mut Runner, step: &Step, value: &str) -> Result<Applied> {
    let delta =
        value.split_once(',').and_then(|(x, y)| Some(Point { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? }));
    let delta = delta.ok_or_else(|| Cause::BadValue { value: value.into(), wanted: Wanted::WheelTurn })?;
    let (applied, point) = point_at(run, step).await?;
    run.tab().wheel(point, delta, 0).await?;
    Ok(applied)
}

pub async fn scroll(run: &mut Runner, step: &Step, edge: &str) -> Result<Applied> {
    let frame = match step.target.locator {
        Some(_) => find(run, step, &step.target, Purpose::to(Use::Look)).await?.0,
        None => run.tab().main_frame(),
    };
    let applied = run.about_to_act(&frame);
    frame.scroll_to_edge(edge, step.target.locator.is_some()).await?;
    Ok(applied)
}

pub async fn highlight(run: &mut Runner, step: &Step, highlight: &Highlight, text: &str) -> Result<Applied> {
    run.tabs.until_idle().await;
    let (frame, _) = find(run, step, &step.target, Purpose::to(Use::Look)).await?;
    let (applied, written) = (run.about_to_act(&frame), highlight.value.as_deref().unwrap_or_default());
    match frame.highlight((!written.is_empty()).then_some(text), highlight.typing.mode).await? {
        None => Ok(applied),
        Some(seen) => Err(Cause::ValueNotTaken {
            value: run.values.words(written),
            element: run.values.describe(&step.target),
            seen,
        }
        .into()),
    }
}
