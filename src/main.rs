//! The `mynah` command line. It reads the arguments and settings, builds the services, and runs a command.

mod client;
mod commands;
mod exit;
mod mcp;
mod output;
mod signals;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use mynah_model::{ProblemKind, shorten};
use mynah_server::{Config, Finding, Mynah};
use tracing_subscriber::EnvFilter;

use crate::commands::{
    agent, app, batch, doctor, memory, migrate, plans, profiles, record, recordings, run, runs, schedules, secrets,
    serve, worker,
};

const DEFAULT_LOG_FILTER: &str = "error,mynah=warn";
/// How much of a usage error goes into an envelope.
const LONGEST_USAGE_ERROR: usize = 400;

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
    Secrets(secrets::Secrets),
    /// List, sign in to or delete browser profiles
    #[command(subcommand)]
    Profiles(profiles::Profiles),
    /// List, show, import, export or delete plans
    #[command(subcommand)]
    Plans(plans::Plans),
    /// See or forget what a plan remembers as done
    #[command(subcommand)]
    Memory(memory::Memory),
    /// List, show, export or delete past runs
    #[command(subcommand)]
    Runs(runs::Runs),
    /// List, learn or delete recordings
    #[command(subcommand)]
    Recordings(recordings::Recordings),
    #[command(flatten)]
    Tool(agent::Tool),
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
    // The clients of HTTP, Redis and S3 all take this for their TLS.
    #[expect(deprecated, reason = "only the lack of post-quantum key exchange is held against it")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let command = match Cli::try_parse_from(agent::arguments()) {
        Ok(cli) => cli.command.unwrap_or(Command::Serve(serve::Arguments::default())),
        Err(error) if error.use_stderr() && agent::is_json_asked_for() => {
            return exit::refuse(
                &ProblemKind::Invalid
                    .because(shorten(error.to_string().trim_start_matches("error: "), LONGEST_USAGE_ERROR)),
                true,
            );
        }
        Err(error) => error.exit(),
    };
    execute(command)
        .await
        .unwrap_or_else(|error| exit::refuse(&ProblemKind::Invalid.because(error), agent::is_json_asked_for()))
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
    let mynah = match (open().await, &command) {
        (Err(problem), Command::Doctor { json }) => {
            return doctor::report(&[Finding::new("Data", Err(problem))], *json);
        }
        (opened, _) => opened?,
    };
    let result = match command {
        Command::Serve(arguments) => serve::serve(&mynah, arguments).await.map(done),
        Command::Record(arguments) => record::record(&mynah, arguments).await.map(done),
        Command::Run(arguments) => run::run(&mynah, arguments).await,
        Command::Plans(command) => plans::plans(&mynah, command).await.map(done),
        Command::Profiles(command) => profiles::profiles(&mynah, command).await.map(done),
        Command::Memory(command) => memory::memory(&mynah, command).await.map(done),
        Command::Runs(command) => runs::runs(&mynah, command).await.map(done),
        Command::Recordings(command) => recordings::recordings(&mynah, command).await.map(done),
        Command::Batch(arguments) => batch::batch(&mynah, arguments).await,
        Command::Schedules(command) => schedules::schedules(&mynah, command).await.map(done),
        Command::Secrets(command) => secrets::secrets(&mynah, command).await.map(done),
        Command::Tool(tool) => Ok(tool.execute(&mynah).await),
        Command::Mcp { cdp, profile } => mcp::serve(&mynah, cdp, profile).await.map(done),
        Command::Worker(arguments) => worker::work(&mynah, arguments).await.map(done),
        Command::Migrate => migrate::migrate(&mynah).await.map(done),
        Command::Completions { .. } => Ok(ExitCode::SUCCESS),
        Command::App => app::open(&mynah).await.map(done),
        Command::Doctor { json } => doctor::report(&mynah.doctor.examine().await, json),
    };
    mynah.shut_down().await;
    result
}

/// Reads the settings, starts the log, and builds the services.
async fn open() -> mynah_server::Result<Mynah> {
    let config = Config::from_environment()?;
    let chosen = config.log_filter.as_ref().and_then(|filter| EnvFilter::builder().parse(filter).ok());
    let filter = chosen.unwrap_or_else(|| DEFAULT_LOG_FILTER.into());
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    Mynah::open(config).await
}
