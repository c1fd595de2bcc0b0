//! The `genesift` command.

fn main() -> std::process::ExitCode {
    fs_cli::finish_files_on_signals();
    fs_cli::run(std::env::args_os(), fs_select::Toolbox::default()).into()
}
