//! `mynah schedules` and `mynah secrets`.

use std::io::{IsTerminal, stdin};

use anyhow::Result;
use clap::Subcommand;
use mynah_model::{Schedule, ScheduleState};
use mynah_server::Mynah;

use crate::{library::Format, output, run::pairs_of};

#[derive(Subcommand)]
pub enum Schedules {
    /// Run a plan at set times, for as long as “mynah serve” runs
    Add {
        plan: String,
        /// A cron line such as "0 9 * * MON-FRI", or an interval such as "every 15 minutes"
        when: String,
        /// The time zone, such as Europe/Lisbon [default: this machine's]
        #[arg(long)]
        zone: Option<String>,
        /// A value in place of the demonstrated one
        #[arg(long = "var", value_name = "NAME=VALUE")]
        vars: Vec<String>,
        /// Use the logins of the browser profile of this name
        #[arg(long, value_name = "NAME")]
        profile: Option<String>,
        /// An address to which each failure is posted
        #[arg(long, value_name = "URL")]
        webhook: Option<String>,
        /// Make up for missed times with one run
        #[arg(long)]
        catch_up: bool,
        #[command(flatten)]
        format: Format,
    },
    /// List the schedules, with their next times and last results
    List(Format),
    /// Keep a schedule, and start no more runs
    Pause { id: String },
    /// Go on with a paused schedule
    Resume { id: String },
    /// Delete a schedule. Its runs stay
    Delete { id: String },
}

#[derive(Subcommand)]
pub enum Secrets {
    /// Keep a plan's secret in the system keyring. It is read from a prompt, or from stdin
    Set { plan: String, name: String },
    /// Take a plan's secret out of the system keyring
    Delete { plan: String, name: String },
}

pub async fn schedules(mynah: &Mynah, command: Schedules) -> Result<()> {
    let pause =
        async |id: String, paused| mynah.save_schedule(Schedule { paused, ..mynah.store.schedule(&id).await? }).await;
    match command {
        Schedules::Add { plan, when, zone, vars, profile, webhook, catch_up, format } => {
            let schedule = Schedule {
                plan,
                when,
                zone: zone.unwrap_or_default(),
                vars: pairs_of(&vars)?,
                profile,
                webhook,
                catch_up,
                ..Schedule::default()
            };
            let saved = mynah.save_schedule(schedule).await?;
            if format.json {
                output::json(&saved)?
            } else {
                print(&saved)
            }
            output::note("It runs while “mynah serve” does.");
        }
        Schedules::List(format) => match mynah.schedules().await? {
            all if format.json => output::json(&all)?,
            all if all.is_empty() => output::note("There are no schedules. Make one with “mynah schedules add”."),
            all => all.iter().for_each(print),
        },
        Schedules::Pause { id } => print(&pause(id, true).await?),
        Schedules::Resume { id } => print(&pause(id, false).await?),
        Schedules::Delete { id } => mynah.store.delete_schedule(&id).await?,
    }
    Ok(())
}

fn print(state: &ScheduleState) {
    let Schedule { id, plan, when, zone, paused, .. } = &state.schedule;
    output::line(format!("{id}  {plan}, {when} {zone}").trim_end());
    output::line(if *paused { "  Paused".into() } else { format!("  Next: {}", state.next.join(", ")) });
    for job in state.latest.iter().take(1).chain(state.failure().filter(|failed| Some(*failed) != state.latest.first()))
    {
        output::line(format!("  {}: {}. {}", output::moment(job.place), job.state.as_str(), job.error).trim_end());
    }
}

pub async fn secrets(mynah: &Mynah, command: Secrets) -> Result<()> {
    match command {
        Secrets::Set { plan, name } => {
            let value = match stdin().is_terminal() {
                true => rpassword::prompt_password(format!("{name}: "))?,
                false => stdin().lines().next().transpose()?.unwrap_or_default(),
            };
            anyhow::ensure!(!value.is_empty(), "The secret is empty. Type it at the prompt, or pipe it in.");
            Ok(mynah.keep_secret(&plan, &name, Some(value)).await?)
        }
        Secrets::Delete { plan, name } => Ok(mynah.keep_secret(&plan, &name, None).await?),
    }
}
