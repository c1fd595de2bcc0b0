#![doc = include_str!("../README.md")]

mod commands;
mod flags;
mod output;
pub mod progress;
mod scores;
mod selection;
mod signals;
pub mod study;
mod text_file;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::num::NonZero;

use clap::Parser;
use fs_select::Toolbox;
pub use signals::finish_files_on_signals;
use tracing::Level;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
const MISUSE: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  genesift select example:wdbc                     try it on a built-in data set
  genesift inspect data.csv                        check how a file is read
  genesift select data.csv --out panel             panel, held-out estimate and report
  genesift predict panel/panel.json new.csv        predict new samples
  genesift validate panel new.csv --out check      test it on another cohort";

/// Picks small feature panels from medical data, and says truthfully how well they will predict new patients.
#[derive(Parser)]
#[command(name = "genesift", bin_name = "genesift", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Threads to use; the result is the same for any number [default: all cores]
    #[arg(
        long,
        global = true,
        value_name = "N",
        help_heading = "General",
        env = "SLURM_CPUS_PER_TASK",
        hide_env = true
    )]
    threads: Option<NonZero<u16>>,
}

impl Cli {
    fn run(self, toolbox: &Toolbox, words: &[String], launcher: &[OsString]) -> anyhow::Result<()> {
        let threads = self.threads.map_or(0, |threads| threads.get().into());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        pool.install(|| self.command.run(toolbox, words, launcher))
    }
}

/// Runs a command line, whose first word is the program's name, with the methods of `toolbox`.
/// Returns the exit code: 0 for success, 2 for flags that are wrong whatever the data, and 1 for any other failure.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>, toolbox: Toolbox) -> u8 {
    let program = std::env::current_exe().map_or_else(|_| "genesift".into(), OsString::from);
    run_hosted(&[program], args, toolbox)
}

/// As [`run`], inside another program such as Python. `launcher` is the command that starts genesift again from
/// any folder, which Slurm's tasks need.
pub fn run_hosted(
    launcher: &[OsString],
    args: impl IntoIterator<Item = impl Into<OsString>>,
    toolbox: Toolbox,
) -> u8 {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let words: Vec<String> = args.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => {
            // There is nowhere left to report that the help could not be printed.
            let _ = error.print();
            return if error.use_stderr() { MISUSE } else { SUCCESS };
        }
    };
    start_log();
    match cli.run(&toolbox, &words, launcher) {
        Err(error) if !is_closed_pipe(&error) => {
            output::remark("error", format_args!("{error:#}"));
            if error.is::<flags::Misuse>() { MISUSE } else { FAILURE }
        }
        _ => SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// Shows the libraries' warnings on stderr or, at the level that `GENESIFT_LOG` names, each span with its time.
fn start_log() {
    let level = std::env::var("GENESIFT_LOG").ok().and_then(|level| level.parse().ok());
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr).with_ansi(false).with_target(false);
    // A host program may have installed its own log already.
    let _ = match level {
        Some::<Level>(level) => {
            log.with_max_level(level).with_timer(uptime()).with_span_events(FmtSpan::CLOSE).try_init()
        }
        None => log.with_max_level(Level::WARN).without_time().try_init(),
    };
}
