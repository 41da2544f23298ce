//! Attaching files: to a file input, or to the chooser that a button opens.

use std::time::Duration;

use mynah_browser::injected_api::{FieldKind, Slot, Use};
use mynah_model::{Family, Step};

use super::click::click_on;
use crate::{
    locate::{Purpose, find},
    runner::{Applied, Runner},
    stop::{Cause, Result, Wanted},
};

const CHOOSER_TIMEOUT: Duration = Duration::from_secs(5);

pub async fn upload(run: &mut Runner, step: &Step, paths: &str) -> Result<Applied> {
    let paths: Vec<_> = paths.split('\n').map(existing).collect::<Result<_>>()?;
    let may_be_hidden = step.target.fingerprint.as_ref().is_none_or(|print| print.family == Family::File);
    let (frame, element) = find(run, step, &step.target, Purpose { may_be_hidden, ..Purpose::to(Use::Look) }).await?;
    let applied = Applied { errors: Some(frame.errors().await?), ..run.about_to_act(&frame) };
    let (frame, input) = if element.kind == FieldKind::File {
        (frame.clone(), frame.node_in(Slot::Target).await?)
    } else {
        run.signals.take_chooser();
        click_on(run, step, &step.target, Purpose::to(Use::Click), |_| false).await?;
        run.tabs.browser().wait_for(CHOOSER_TIMEOUT, || run.signals.take_chooser()).await.ok_or(Cause::NoFileChooser)?
    };
    frame.set_files(input, &paths).await?;
    Ok(applied)
}

fn existing(path: &str) -> Result<String> {
    let file = std::path::absolute(path).ok().filter(|path| path.is_file());
    Ok(file.ok_or_else(|| Cause::BadValue { value: path.into(), wanted: Wanted::File })?.to_string_lossy().into_owned())
}
