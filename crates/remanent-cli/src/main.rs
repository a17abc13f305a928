//! The `remanent` command: parses arguments, calls the library, and prints the results.

mod app;
mod args;
mod commands;
mod console;
mod input;
mod scratch;
mod settings;

use std::process::ExitCode;

use clap::Parser;
use remanent_api::Error;

use crate::args::Cli;
use crate::console::Console;

const USAGE_ERROR: u8 = 2;

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(stop) => return explain_usage(&stop),
    };
    let console = Console::new(cli.global.json);
    cli.command.run(cli.global, &console).unwrap_or_else(|error| {
        console.failure(&error);
        ExitCode::FAILURE
    })
}

/// Prints the help, the version, or what is wrong with the arguments.
fn explain_usage(stop: &clap::Error) -> ExitCode {
    let _ = stop.print();
    if !stop.use_stderr() {
        return ExitCode::SUCCESS;
    }
    let wants_json = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
    let explanation = stop.to_string();
    let cause = explanation.trim_start_matches("error: ").lines().take_while(|l| !l.is_empty());
    let cause = cause.map(str::trim).collect::<Vec<_>>().join(" ");
    Console::new(wants_json).error_as_json(&Error::invalid(cause));
    ExitCode::from(USAGE_ERROR)
}
