//! `mynah record`.

use std::path::PathBuf;

use anyhow::Result;
use mynah_model::{SENT_WHEN_TEACHING, validate_name};
use mynah_server::{Mynah, Overwrite, Server};

use crate::{
    library::{improve, print_plan},
    output,
    serve::{CLIENT, interruption},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// The name for the plan. A plan of that name gets a new revision
    name: String,
    /// The page to start on
    #[arg(long)]
    url: Option<String>,
    /// Record in a running Chrome, such as http://127.0.0.1:9222
    #[arg(long, value_name = "URL")]
    cdp: Option<String>,
    /// Keep logins in the browser profile of this name
    #[arg(long, value_name = "NAME", conflicts_with = "cdp")]
    profile: Option<String>,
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
    let Arguments { name, url, cdp, profile, say, audio, json } = arguments;
    validate_name(&name)?;
    let sound = match &audio {
        Some(path) => Some(mynah.read_sound(path).await?),
        None => None,
    };
    if mynah.has_gemini() {
        output::note(SENT_WHEN_TEACHING);
    }
    let interrupted = interruption()?;
    let lesson = mynah.open_lesson(url.as_deref(), profile.as_deref(), cdp.as_deref()).await?;
    let recording = mynah.start_recording(&lesson, &name).await?;
    sound.into_iter().for_each(|samples| lesson.narrate(samples));
    if cdp.is_some() {
        output::note("Recording. Do the task in the browser, then press Ctrl+C here.");
    } else {
        let server = Server::bind(0).await?;
        output::note(format!(
            "Recording. Do the task at {}/browse/{} and then press Ctrl+C here.",
            server.address(),
            lesson.id
        ));
        tokio::spawn(server.run(mynah.clone(), CLIENT));
    }
    lesson.ended.run_until_cancelled(interrupted).await;
    mynah.stop_recording(&lesson, &say.unwrap_or_default()).await?;
    let plan = mynah.synthesize(&recording).await?;
    mynah.save_plan(&plan, Overwrite::Anything, "Taught").await?;
    print_plan(&improve(mynah, &name).await?, json)?;
    if mynah.offered_loop(&name).await?.is_some() {
        output::note(format!(
            "You did the same for more than one row. To do it for every row: mynah plans loop '{name}'"
        ));
    }
    output::note(format!("Saved. Run it with: mynah run '{name}'"));
    Ok(())
}
