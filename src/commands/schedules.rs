//! `mynah schedules`: keeps schedules. It is `mynah serve` that runs them.

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use mynah_model::{Schedule, ScheduleState};
use mynah_server::{Mynah, api::SchedulesApi};

use super::arguments::{Format, pairs_of};
use crate::output;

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
        /// Run the rows of this sheet that have not been run yet, and not the plan once
        #[arg(long, value_name = "FILE")]
        sheet: Option<PathBuf>,
        /// Run all of that sheet's rows each time
        #[arg(long, requires = "sheet")]
        all_rows: bool,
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

pub async fn schedules(mynah: &Mynah, command: Schedules) -> Result<()> {
    let pause = async |id: String, paused| {
        mynah.schedules.save_schedule(Schedule { paused, ..mynah.store.schedule(&id).await? }).await
    };
    match command {
        Schedules::Add { plan, when, zone, vars, profile, webhook, catch_up, sheet, all_rows, format } => {
            let schedule = Schedule {
                plan,
                when,
                zone: zone.unwrap_or_default(),
                vars: pairs_of(&vars)?,
                profile,
                webhook,
                catch_up,
                sheet: sheet.map(std::path::absolute).transpose()?.map(|path| path.to_string_lossy().into()),
                all_rows,
                ..Schedule::default()
            };
            let saved = mynah.schedules.save_schedule(schedule).await?;
            if format.json {
                output::json(&saved)?
            } else {
                print(&saved)
            }
            output::note("It runs while “mynah serve” does.");
        }
        Schedules::List(format) => match mynah.schedules.list_schedules().await? {
            all if format.json => output::json(&all)?,
            all if all.is_empty() => output::note("There are no schedules. Make one with “mynah schedules add”."),
            all => all.iter().for_each(print),
        },
        Schedules::Pause { id } => print(&pause(id, true).await?),
        Schedules::Resume { id } => print(&pause(id, false).await?),
        Schedules::Delete { id } => mynah.schedules.delete_schedule(id).await?,
    }
    Ok(())
}

fn print(state: &ScheduleState) {
    let Schedule { id, plan, when, zone, paused, .. } = &state.schedule;
    output::line(format!("{id}  {plan}, {when} {zone}").trim_end());
    state.schedule.sheet.iter().for_each(|sheet| output::line(format!("  Sheet: {sheet}")));
    output::line(if *paused { "  Paused".into() } else { format!("  Next: {}", state.next.join(", ")) });
    state.schedule.renewal().iter().for_each(|text| output::line(format!("  {text}")));
    for job in state.latest.iter().take(1).chain(state.failure().filter(|failed| Some(*failed) != state.latest.first()))
    {
        output::line(format!("  {}: {}. {}", output::moment(job.place), job.state.as_str(), job.error).trim_end());
    }
}
