//! The commands. Each has a file with its arguments, its help and its `run`.

mod add;
mod chat;
mod completions;
mod demo;
mod doctor;
mod eval;
mod export;
mod facts;
mod files;
mod forget;
mod import;
mod keys;
mod mcp;
mod profile;
mod recall;
mod reindex;
mod serve;
mod trust;

use std::process::ExitCode;

use clap::Subcommand;
use remanent::{Notice, NoticeKind};
use remanent_api::Result;

use crate::app::App;
use crate::args::Global;
use crate::console::Console;

#[derive(Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Add(add::Add),
    Import(import::Import),
    Recall(recall::Recall),
    Facts(facts::Facts),
    Profile(profile::Profile),
    Forget(forget::Forget),
    Chat(chat::Chat),
    Serve(serve::Serve),
    Mcp(mcp::Mcp),
    Keys(keys::Keys),
    Export(export::Export),
    Files(files::Files),
    Eval(eval::Eval),
    Reindex(reindex::Reindex),
    Doctor(doctor::Doctor),
    Trust(trust::Trust),
    Completions(completions::Completions),
}

impl Command {
    /// The caller prints an `Err`. A failing exit code means that errors were already printed.
    pub fn run(self, flags: Global, console: &Console) -> Result<ExitCode> {
        let app = || App::new(flags.clone(), console);
        match self {
            Self::Demo(command) => command.run(&app()?),
            Self::Add(command) => command.run(&app()?),
            Self::Import(command) => return command.run(&app()?),
            Self::Recall(command) => command.run(&app()?),
            Self::Facts(command) => command.run(&app()?),
            Self::Profile(command) => command.run(&app()?),
            Self::Forget(command) => command.run(&app()?),
            Self::Chat(command) => command.run(flags, console),
            Self::Serve(command) => command.run(&app()?),
            Self::Mcp(command) => {
                command.run(&App::new(Global { ignores_current_folder: true, ..flags }, console)?)
            }
            Self::Keys(command) => command.run(&app()?),
            Self::Export(command) => command.run(&app()?),
            Self::Files(command) => command.run(&app()?),
            Self::Eval(command) => return command.run(&app()?),
            Self::Reindex(command) => return command.run(&app()?),
            Self::Doctor(command) => return command.run(&app()?),
            Self::Trust(command) => command.run(console),
            // Shells run this at start-up, so it must work with an invalid settings file.
            Self::Completions(command) => command.run(console),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

fn status(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Whether all the queued work was done. After an outage, most of it is pending rather than failed.
fn is_finished(notices: &[Notice]) -> bool {
    notices.iter().all(|notice| notice.kind != NoticeKind::Unfinished)
}
