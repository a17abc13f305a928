//! `remanent facts add`, `edit` and `restore`.

use clap::{ArgGroup, Args, Subcommand};
use remanent::{FactEdit, JsonObject, NewFact, Time};
use remanent_api::Result;

use crate::app::App;
use crate::args::{metadata, time};
use crate::console::facts::describe_all;
use crate::input;

#[derive(Subcommand)]
pub enum Change {
    /// Store a fact as it is given
    Add(Add),
    /// Correct a fact. It keeps its id, and its old wording stays in its history
    Edit(Edit),
    /// Undo a fact's supersession or expiry or, given an old wording, an edit
    Restore {
        /// The id that `facts --all` shows
        id: String,
    },
}

#[derive(Args)]
pub struct Add {
    /// The fact, or - to read it from standard input
    #[arg(required = true)]
    text: Vec<String>,
    /// Whom it is about [default: the subject of --replaces, or the user]
    #[arg(long, value_name = "NAME")]
    subject: Option<String>,
    /// The agent that it belongs to
    #[arg(long)]
    agent: Option<String>,
    /// When it became true [default: now]
    #[arg(long, value_parser = time::earliest)]
    time: Option<Time>,
    /// It expires at this time, or at the end of this day
    #[arg(long, value_name = "TIME", value_parser = time::latest)]
    expires: Option<Time>,
    /// The fact that it supersedes
    #[arg(long, value_name = "ID")]
    replaces: Option<String>,
    /// Your own data. VALUE is JSON if it parses, and otherwise a string. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = metadata::entry)]
    metadata: Vec<JsonObject>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true).multiple(true)))]
#[command(override_usage = "remanent facts edit --user <USER> [OPTIONS] <ID> [TEXT]...")]
pub struct Edit {
    /// The id that `facts` shows
    id: String,
    /// The corrected text, or - to read it from standard input
    #[arg(group = "what")]
    text: Vec<String>,
    /// It expires at this time, or at the end of this day
    #[arg(long, value_name = "TIME", value_parser = time::latest, group = "what")]
    expires: Option<Time>,
    /// It never expires
    #[arg(long, group = "what", conflicts_with = "expires")]
    never_expires: bool,
    /// Replace the metadata. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = metadata::entry, group = "what")]
    metadata: Vec<JsonObject>,
}

impl Change {
    pub fn run(self, app: &App, user: &str) -> Result<()> {
        let limit = app.limits().text_bytes;
        let read = |words: &[String]| input::words_or_stdin(words, limit, "text_bytes");
        let memory = if matches!(self, Self::Add(_)) { app.open()? } else { app.open_existing()? };
        let fact = match self {
            Self::Add(add) => {
                let mut new = NewFact::new(user, read(&add.text)?);
                (new.subject, new.agent, new.replaces) = (add.subject, add.agent, add.replaces);
                (new.time, new.expires_at) = (add.time, add.expires);
                memory.add_fact(&new.metadata(metadata::merged(&add.metadata)))
            }
            Self::Edit(Edit { id, text, expires, never_expires, metadata }) => {
                let mut edit = FactEdit::new();
                edit.text = (!text.is_empty()).then(|| read(&text)).transpose()?;
                edit.expires_at = (expires.is_some() || never_expires).then_some(expires);
                edit.metadata = (!metadata.is_empty()).then(|| metadata::merged(&metadata));
                memory.edit_fact(user, &id, &edit)
            }
            Self::Restore { id } => memory.restore_fact(user, &id),
        }?;
        app.console.result(&fact, || describe_all(std::slice::from_ref(&fact), &[], 0))?;
        app.settle(&memory, user);
        Ok(())
    }
}
