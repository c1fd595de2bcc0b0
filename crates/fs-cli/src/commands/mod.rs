//! One module for each command.

mod compare;
mod evaluate;
mod inspect;
mod list;
mod predict;
mod rank;
mod report;
mod run;
mod select;
mod validate;

use anyhow::Result;
use clap::CommandFactory;
use fs_select::Toolbox;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what was read from a file, and what looks wrong with it
    Inspect(inspect::Inspect),
    /// List features by a filter's score, best first
    Rank(rank::Rank),
    /// Pick a panel, and estimate how well it will predict new patients
    Select(Box<select::Select>),
    /// Predict new samples with a saved panel
    Predict(predict::Predict),
    /// Test a saved panel on a new cohort whose outcomes are known, with a report
    Validate(validate::Validate),
    /// Cross-validate one classifier on all features, or on given ones
    Evaluate(evaluate::Evaluate),
    /// Rank methods by held-out score, on the same splits and at the same budget
    Compare(Box<compare::Compare>),
    /// Run an experiment file, or resume it
    Run(run::Run),
    /// Draw the report of a selection or an experiment again, from its stored results
    Report(report::Report),
    /// List the methods, filters, searches and models, with their parameters and citations
    List(list::List),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  genesift completions bash > ~/.local/share/bash-completion/completions/genesift"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// `words` is the whole command line, from the program's name on; `launcher` starts the program again.
    pub fn run(self, toolbox: &Toolbox, words: &[String], launcher: &[std::ffi::OsString]) -> Result<()> {
        match self {
            Self::Inspect(command) => command.run(),
            Self::Rank(command) => command.run(toolbox),
            Self::Select(command) => command.run(toolbox, words),
            Self::Predict(command) => command.run(toolbox),
            Self::Validate(command) => command.run(toolbox),
            Self::Evaluate(command) => command.run(toolbox),
            Self::Compare(command) => command.run(toolbox),
            Self::Run(command) => command.run(toolbox, launcher),
            Self::Report(command) => command.run(toolbox),
            Self::List(command) => command.run(toolbox),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "genesift", &mut script);
                crate::output::print(String::from_utf8(script)?)
            }
        }
    }
}
