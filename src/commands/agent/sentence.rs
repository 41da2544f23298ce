//! `mynah do`: runs what a sentence clearly means, asks where there is a doubt, and explores where nothing fits.

use std::{
    io::{IsTerminal, stdin},
    time::Duration,
};

use mynah_model::{Fit, ProblemKind};
use mynah_server::{BrowserChoice, Mynah, RecipeOptions, Result, api::TasksApi};
use serde_json::json;

use super::answer::{Answer, unless_interrupted};
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as "pay the invoice from Acme"
    sentence: String,
    /// Say what would be run, and run nothing
    #[arg(long)]
    preview: bool,
    /// The site to explore if nothing fits and there is a Gemini key
    #[arg(long)]
    url: Option<String>,
    /// Use the logins of the browser profile of this name
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Run in a running Chrome, such as http://127.0.0.1:9222
    #[arg(long, value_name = "URL", conflicts_with = "profile")]
    cdp: Option<String>,
}

fn describe(fit: &Fit) -> String {
    let given = fit.values.iter().map(|(name, value)| format!("{name} “{value}”"));
    let kept = fit
        .defaults
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| format!("{name} “{value}” (its default)"));
    let values: Vec<_> = given.chain(kept).collect();
    format!(
        "the {} “{}”{}{}",
        if fit.is_recipe { "recipe" } else { "plan" },
        fit.name,
        if values.is_empty() { "" } else { " with " },
        values.join(", ")
    )
}

fn confirmed(fits: Vec<Fit>) -> Result<Fit> {
    let options = fits.iter().map(describe).collect::<Vec<_>>().join("; or ");
    let doubt = fits.first().and_then(|fit| fit.doubt.clone()).unwrap_or_default();
    let agrees = |fit: &Fit| {
        stdin().is_terminal()
            && output::ask(format!("{} Run {}?", fit.doubt.as_deref().unwrap_or_default(), describe(fit)))
    };
    let unsure = || {
        ProblemKind::Conflict
            .because(format!("Nothing was run. {doubt} It may mean {options}. Say it another way, or use “mynah run”."))
    };
    fits.into_iter().find(|fit| fit.doubt.is_none() || agrees(fit)).ok_or_else(unsure)
}

pub async fn execute(mynah: &Mynah, Arguments { sentence, preview, url, profile, cdp }: Arguments) -> Result<Answer> {
    let fits = mynah.dispatcher.match_task(sentence.clone()).await?;
    if preview {
        return Ok(Answer::new(
            &fits,
            fits.iter().map(|fit| {
                fit.doubt.as_ref().map_or_else(
                    || format!("It would run {}.", describe(fit)),
                    |doubt| format!("It would ask about {}. {doubt}", describe(fit)),
                )
            }),
        ));
    } else if fits.is_empty() {
        mynah.config.gemini.is_some().then(|| output::note(mynah_model::SENT_WHEN_RUNNING));
        let name = unless_interrupted(mynah.dispatcher.explore(&sentence, url.as_deref(), profile.as_deref())).await?;
        return Ok(Answer::new(
            &json!({"name": name, "explored": true}),
            [format!("Computer Use says that it is done. What it did is saved as the plan “{name}”.")],
        ));
    }
    let (fit, browser) = (confirmed(fits)?, BrowserChoice { cdp, profile, sound: false });
    output::note(format!("Running {}.", describe(&fit)));
    let running = async {
        if fit.is_recipe {
            return mynah
                .tools
                .call_recipe_with_text(&fit.name, &fit.values, &RecipeOptions { browser, ..RecipeOptions::default() })
                .await;
        }
        mynah
            .tools
            .call_plan(
                &fit.name,
                &fit.values.iter().map(|(name, value)| (name.clone(), json!(value))).collect(),
                &browser,
                Duration::MAX,
            )
            .await
    };
    let result = unless_interrupted(running).await?;
    output::note("Done.");
    Ok(Answer {
        data: json!({"name": fit.name, "values": fit.values, "defaults": fit.defaults, "result": result}),
        ..Answer::plain(result)
    })
}
