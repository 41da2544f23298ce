//! `mynah record`: records in a running Chrome, or in a browser that it shows at an address of its own, until Ctrl+C.

use std::path::PathBuf;

use anyhow::Result;
use mynah_model::validate_name;
use mynah_server::{
    Mynah, Opening, Overwrite, Server,
    api::{AgainApi, PlansApi, RecordingsApi},
};

use super::plans::{print_plan, refine};
use crate::{client::CLIENT, output, signals::interruption};

#[derive(clap::Args)]
pub struct Arguments {
    /// The name for the plan. A plan of that name gets a new revision
    name: String,
    /// Show the task of this plan once more, and merge the two demonstrations
    #[arg(long)]
    again: bool,
    /// The page to start on
    #[arg(long)]
    url: Option<String>,
    /// Record in a running Chrome, such as http://127.0.0.1:9222, or “own” for yours
    #[arg(long, value_name = "URL")]
    cdp: Option<String>,
    /// Keep logins in the browser profile of this name
    #[arg(long, value_name = "NAME", conflicts_with = "cdp")]
    profile: Option<String>,
    /// Use a Chrome window that you can see
    #[arg(long, conflicts_with = "cdp")]
    window: bool,
    /// The narration, as text
    #[arg(long, value_name = "TEXT")]
    say: Option<String>,
    /// The narration, as a sound file that starts with the recording
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Print the plan as JSON
    #[arg(long)]
    json: bool,
}

pub async fn record(mynah: &Mynah, arguments: Arguments) -> Result<()> {
    let Arguments { name, again, url, cdp, profile, window, say, audio, json } = arguments;
    validate_name(&name)?;
    let earlier = if again { Some(mynah.plans.get_plan(name.clone()).await?.plan) } else { None };
    let site = earlier.as_ref().map(|plan| plan.browser.clone()).unwrap_or_default();
    let url = url.or_else(|| earlier.filter(|_| cdp.is_none())?.start_address());
    let sound = match &audio {
        Some(path) => Some(mynah.transcription.read_sound(path).await?),
        None => None,
    };
    mynah.config.sent_when_teaching().iter().filter(|_| !again).for_each(output::note);
    let interrupted = interruption()?;
    let is_in_hands = window || cdp.is_some();
    let session =
        mynah.sessions.open(Opening { url, profile, cdp, has_window: window, site, ..Opening::default() }).await?;
    let recording = mynah.sessions.record(&session, &name).await?;
    sound.into_iter().for_each(|samples| session.narrate(samples));
    if is_in_hands {
        output::note("Recording. Do the task in the browser, then press Ctrl+C here.");
    } else {
        let server = Server::bind(0).await?;
        output::note(format!(
            "Recording. Do the task at {}/browse/{} and then press Ctrl+C here.",
            server.address(),
            session.id
        ));
        tokio::spawn(server.run(mynah.clone(), CLIENT));
    }
    session.ended.run_until_cancelled(interrupted).await;
    mynah.sessions.stop(&session, &say.unwrap_or_default()).await?;
    if again {
        let revision = mynah.again.merge_recording(name.clone(), recording).await?.revision;
        let plan = mynah.plans.get_plan(name.clone()).await?.plan;
        plan.notes.iter().for_each(output::note);
        print_plan(&plan, json)?;
        output::note(format!("Merged, as version {revision}. Run it with: mynah run '{name}'"));
        return Ok(());
    }
    let plan = mynah.recordings.synthesize_plan(recording).await?;
    mynah.plans.save(&plan, Overwrite::Anything, "Taught").await?;
    print_plan(&refine(mynah, &name).await?, json)?;
    if mynah.plans.offered_loop(name.clone()).await?.is_some() {
        output::note(format!(
            "You did the same for more than one row. To do it for every row: mynah plans loop '{name}'"
        ));
    }
    output::note(format!("Saved. Run it with: mynah run '{name}'"));
    Ok(())
}
