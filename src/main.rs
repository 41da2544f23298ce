//! The `mynah` command line.

mod batch;
mod history;
mod library;
mod output;
mod record;
mod run;
mod schedules;
mod serve;
mod tools;
mod window;
mod worker;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use mynah_model::{ProblemKind, shorten};
use mynah_server::{Finding, Mynah, Store};
use tracing_subscriber::EnvFilter;

/// Bad usage or input: nothing was done in a browser.
const REFUSED: u8 = 2;

#[derive(Parser)]
#[command(version, about, after_help = "Data lives in MYNAH_HOME. Set CHROME_PATH to choose the browser.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the web app (the default)
    Serve(serve::Arguments),
    /// Open the web app in a window of its own
    App,
    /// Record a task until Ctrl+C, and save it as a plan
    Record(record::Arguments),
    /// Run a plan
    Run(run::Arguments),
    /// Run a plan once for each row of a CSV or XLSX file
    Batch(batch::Arguments),
    /// Run plans at set times
    #[command(subcommand)]
    Schedules(schedules::Schedules),
    /// Keep secrets in the system keyring, for runs that nobody attends
    #[command(subcommand)]
    Secrets(schedules::Secrets),
    /// List, show, import, export or delete plans
    #[command(subcommand)]
    Plans(library::Plans),
    /// List, show, export or delete past runs
    #[command(subcommand)]
    Runs(history::Runs),
    /// List, learn or delete recordings
    #[command(subcommand)]
    Recordings(history::Recordings),
    #[command(flatten)]
    Tool(tools::Tool),
    /// Offer the plans, the recipes and the browser commands to an MCP client, on stdin and stdout
    Mcp {
        /// Act in a running Chrome, such as http://127.0.0.1:9222
        #[arg(long, value_name = "URL")]
        cdp: Option<String>,
        /// Use the logins of the browser profile of this name
        #[arg(long, value_name = "NAME", conflicts_with = "cdp")]
        profile: Option<String>,
    },
    /// Take batches' and schedules' runs from the queue
    Worker(worker::Arguments),
    /// Copy this data folder's SQLite database to the Postgres one at DATABASE_URL
    Migrate,
    /// Print the script that completes Mynah's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Check the installation
    Doctor {
        /// Print the findings as JSON
        #[arg(long)]
        json: bool,
    },
}

#[tokio::main]
async fn main() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command.unwrap_or(Command::Serve(serve::Arguments::default())),
        Err(error) if error.use_stderr() && tools::is_json_asked_for() => {
            return tools::refuse(
                &ProblemKind::Invalid.because(shorten(error.to_string().trim_start_matches("error: "), 400)),
                true,
            );
        }
        Err(error) => error.exit(),
    };
    let filter = EnvFilter::try_from_env("MYNAH_LOG").unwrap_or_else(|_| "error,mynah=warn".into());
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    execute(command)
        .await
        .unwrap_or_else(|error| tools::refuse(&ProblemKind::Invalid.because(error), tools::is_json_asked_for()))
}

async fn execute(command: Command) -> Result<ExitCode> {
    let done = |()| ExitCode::SUCCESS;
    // This one needs no data folder, and makes none.
    if let Command::Completions { shell } = command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "mynah", &mut script);
        output::bytes(&script);
        return Ok(ExitCode::SUCCESS);
    }
    let mynah = match (Mynah::open(&Store::default_home()?).await, &command) {
        (Err(problem), Command::Doctor { json }) => return report(&[Finding::new("Data", Err(problem))], *json),
        (opened, _) => opened?,
    };
    let result = match command {
        Command::Serve(arguments) => serve::serve(&mynah, arguments).await.map(done),
        Command::Record(arguments) => record::record(&mynah, arguments).await.map(done),
        Command::Run(arguments) => run::run(&mynah, arguments).await,
        Command::Plans(command) => library::plans(&mynah, command).await.map(done),
        Command::Runs(command) => history::runs(&mynah, command).await.map(done),
        Command::Recordings(command) => history::recordings(&mynah, command).await.map(done),
        Command::Batch(arguments) => batch::batch(&mynah, arguments).await,
        Command::Schedules(command) => schedules::schedules(&mynah, command).await.map(done),
        Command::Secrets(command) => schedules::secrets(&mynah, command).await.map(done),
        Command::Tool(tool) => Ok(tool.execute(&mynah).await),
        Command::Mcp { cdp, profile } => tools::serve_mcp(&mynah, cdp, profile).await.map(done),
        Command::Worker(arguments) => worker::work(&mynah, arguments).await.map(done),
        Command::Migrate => migrate(&mynah).await.map(done),
        Command::Completions { .. } => Ok(ExitCode::SUCCESS),
        Command::App => window::open(&mynah).await.map(done),
        Command::Doctor { json } => report(&mynah.examine().await, json),
    };
    mynah.shut_down().await;
    result
}

/// For an error that comes once work in a browser has begun, which `REFUSED` would deny.
fn broke_off(error: impl std::fmt::Display) -> ExitCode {
    output::note(error);
    ExitCode::FAILURE
}

async fn migrate(mynah: &Mynah) -> Result<()> {
    output::table(
        mynah.store.take_in_sqlite().await?.into_iter().map(|(table, rows)| [table.into(), rows.to_string()]),
    );
    output::note("Moved. Keep DATABASE_URL set from now on. The SQLite file stays, and is no longer used.");
    Ok(())
}

fn report(findings: &[Finding], json: bool) -> Result<ExitCode> {
    if json {
        output::json(&findings)?;
    } else {
        let verdict = |ok| if ok { "ok" } else { "PROBLEM" };
        output::table(
            findings.iter().map(|found| [found.name.into(), verdict(found.ok).into(), found.details.clone()]),
        );
    }
    Ok(if findings.iter().all(|finding| finding.ok) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
