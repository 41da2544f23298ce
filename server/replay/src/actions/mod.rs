//! Applying a step's action. Each finds its element, acts as a person would, and says what `verify` needs to know.

mod adjust;
mod click;
mod date;
mod drag;
mod extract;
mod fill;
mod navigate;
mod point;
mod press;
mod recipe;
mod select;
mod upload;

use std::time::Duration;

use mynah_model::{Action, Step};

pub use self::navigate::{open, reload};
use crate::{
    audio::SOUND_TIMEOUT,
    runner::{Applied, Runner},
    stop::{Cause, Facility, Result},
};

/// By rules alone.
pub async fn apply(run: &mut Runner, step: &Step) -> Result<Applied> {
    run.expect_dialogs(step);
    let value = run.values.render(step.value().unwrap_or_default());
    match &step.action {
        Action::Navigate { value } => open(run, &navigate::address(value, &run.values)).await,
        Action::Back => navigate::travel(run, -1).await,
        Action::Forward => navigate::travel(run, 1).await,
        Action::Reload => reload(run).await,
        Action::CloseTab => navigate::close_tab(run).await,
        Action::Click(_) => click::click(run, step).await,
        Action::Check(tick) => click::tick(run, step, tick, &value).await,
        Action::Hover(_) => point::hover(run, step).await,
        Action::Wheel(_) => point::wheel(run, step, &value).await,
        Action::Scroll { .. } => point::scroll(run, step, &value).await,
        Action::Highlight(highlight) => point::highlight(run, step, highlight, &value).await,
        Action::Drag(drag) => drag::drag(run, step, drag).await,
        Action::Fill(fill) => fill::fill(run, step, &fill.typing, &value).await,
        Action::Press { .. } => press::press(run, step, &value).await,
        Action::Select(select) => select::select(run, step, select.picker.as_deref(), &value).await,
        Action::Date(date) => date::pick_date(run, step, date, &value).await,
        Action::Adjust(adjust) => adjust::adjust(run, step, adjust, &value).await,
        Action::Upload(_) => upload::upload(run, step, &value).await,
        Action::Extract(extract) => extract::extract(run, step, extract).await,
        Action::Recipe(call) => {
            run.changes.before_unseen(step).await?;
            run.changes.arm(run.tab());
            recipe::call(run, step, call).await
        }
        Action::Instruct { .. } => Err(Cause::Unavailable(Facility::ComputerUse).into()),
        Action::Listen => {
            run.audio()?.start();
            Ok(run.about_to_act(&run.tab().main_frame()))
        }
        Action::StopListening => {
            run.audio()?.stop(step.timeout_ms.map_or(SOUND_TIMEOUT, Duration::from_millis)).await?;
            Ok(run.about_to_act(&run.tab().main_frame()))
        }
        Action::Expect
        | Action::Each { .. }
        | Action::Lines
        | Action::Compute(_)
        | Action::Message(_)
        | Action::Call(_) => {
            run.tabs.until_idle().await;
            Ok(run.about_to_act(&run.tabs.frame_for(&step.target)))
        }
    }
}
