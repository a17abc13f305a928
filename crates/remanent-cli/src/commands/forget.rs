//! `remanent forget`.

use std::process::ExitCode;

use clap::ArgGroup;
use remanent::Forget as What;

use crate::app::App;
use crate::console::text::{counted, printable};
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  remanent forget --user ana --conversation trip --message m7
  remanent forget --user ana --conversation trip
  remanent forget --user ana --all

`remanent recall` shows each hit's conversation and id.";

/// Erase a message, a conversation or a user, at once and for good
///
/// Afterwards the words are in no index, no export and no byte of the store's files. It does not
/// ask first.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("what").required(true)))]
pub struct Forget {
    /// Whose memory to erase from
    #[arg(long, short)]
    user: String,
    /// Erase this conversation
    #[arg(long, value_name = "ID", group = "what")]
    conversation: Option<String>,
    /// Erase only this message of the conversation
    #[arg(long, value_name = "ID", requires = "conversation", conflicts_with = "all")]
    message: Option<String>,
    /// Erase everything about the user
    #[arg(long, group = "what")]
    all: bool,
}

impl Forget {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let (what, absent) = match (&self.conversation, &self.message) {
            (Some(conversation), Some(id)) => (
                What::Message { conversation, id },
                format!("message \"{id}\" in conversation \"{conversation}\""),
            ),
            (Some(id), None) => (What::Conversation(id), format!("conversation \"{id}\"")),
            (None, _) => (What::All, "messages".into()),
        };
        let forgotten = app.open_existing()?.forget(&self.user, what)?;
        app.console.result(&forgotten, || match forgotten.messages {
            0 => printable(&format!("Nothing matched: user \"{}\" has no {absent}.", self.user)),
            count => format!("Erased {}.", counted(count, "message")),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
