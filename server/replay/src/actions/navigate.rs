//! Leaving a page. Each of these first waits for what the page is still saving.

use mynah_model::template::{self, Piece};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    runner::{Applied, Runner, TRAVEL_TIMEOUT, Values},
    stop::{Cause, Result},
};

const IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A value inside an address stays one piece of it. A value at its start is the address.
pub fn address(text: &str, values: &Values) -> String {
    let render = |(index, piece): (usize, Piece)| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Any => template::WILDCARD.into(),
        Piece::Var(name) => {
            let value = values.get(name).unwrap_or_default();
            if index == 0 { value.into() } else { utf8_percent_encode(value, IN_ADDRESS).to_string() }
        }
    };
    template::pieces(text).into_iter().enumerate().map(render).collect()
}

pub async fn open(run: &Runner, address: &str) -> Result<Applied> {
    let applied = about_to_leave(run).await?;
    run.tab().navigate(&run.tabs.browser().web_address(address)?).await?;
    Ok(applied)
}

pub async fn reload(run: &Runner) -> Result<Applied> {
    let applied = about_to_leave(run).await?;
    run.tab().reload().await?;
    Ok(once_moved(run, applied).await)
}

pub async fn travel(run: &Runner, by: isize) -> Result<Applied> {
    let applied = about_to_leave(run).await?;
    if run.tab().travel(by).await? { Ok(once_moved(run, applied).await) } else { Err(Cause::HistoryEnds.into()) }
}

pub async fn close_tab(run: &Runner) -> Result<Applied> {
    let applied = about_to_leave(run).await?;
    if !run.tab().is_closed() {
        run.tab().close().await?;
    }
    Ok(applied)
}

async fn about_to_leave(run: &Runner) -> Result<Applied> {
    run.tabs.finish_recent_saving().await?;
    Ok(run.about_to_act(&run.tab().main_frame()))
}

async fn once_moved(run: &Runner, applied: Applied) -> Applied {
    let before = (applied.documents, applied.url.clone());
    run.tabs.until(TRAVEL_TIMEOUT, || run.tabs.place() != before).await;
    applied
}
