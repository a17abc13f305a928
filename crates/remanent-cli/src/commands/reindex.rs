//! `remanent reindex`.

use std::process::ExitCode;

use crate::app::App;
use crate::console::text::{counted, printable};
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  remanent reindex
  remanent reindex --model paraphrase-multilingual-MiniLM-L12-v2";

/// Embed the messages that lack vectors, or move the store to another model
///
/// The store remembers the model, so later commands need no --model. Recall works meanwhile, and a
/// run that was interrupted goes on where it stopped.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Reindex {}

impl Reindex {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let done = app.open_existing()?.reindex()?;
        app.console.result(&done, || {
            let (model, messages) = (printable(&done.model), counted(done.messages, "message"));
            format!("Embedded {} of {messages} with {model}.", done.embedded)
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
