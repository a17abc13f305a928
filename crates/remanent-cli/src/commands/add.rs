//! `remanent add`.

use remanent::internal::DEFAULT_CONVERSATION;
use remanent::{JsonObject, MessageId, NewMessage, Outcome, Role, Time};
use remanent_api::Result;
use serde_json::json;

use crate::app::App;
use crate::args::{metadata, time};
use crate::console::text::{counted, printable};
use crate::input;

const EXAMPLES: &str = "\
Examples:
  remanent add --user ana \"I moved to Lyon last Friday.\"
  remanent add --user ana --conversation trip --role assistant \"Try the 7:40 train.\"
  remanent add --user ana --time 2024-03-01 --metadata source=diary - < entry.txt";

/// Store one message, and print its id once it is safe on disk
///
/// It then embeds the message, extracts facts from it, and reports how many it found.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Add {
    /// What was said, or - to read it from standard input
    #[arg(required = true)]
    text: Vec<String>,
    /// Whose memory it goes into
    #[arg(long, short)]
    user: String,
    /// When it was said, in local time unless it has a zone [default: now]
    #[arg(long, value_parser = time::earliest)]
    time: Option<Time>,
    /// When it is deleted by itself
    #[arg(long, value_name = "TIME", value_parser = time::latest)]
    expires: Option<Time>,
    /// The conversation that it belongs to
    #[arg(long, value_name = "ID", default_value = DEFAULT_CONVERSATION)]
    conversation: String,
    /// Its id in the conversation. A message with the same id is replaced [default: a new id]
    #[arg(long)]
    id: Option<String>,
    /// user, assistant, system or tool
    #[arg(long, default_value_t)]
    role: Role,
    /// Who spoke
    #[arg(long)]
    name: Option<String>,
    /// The agent that took part
    #[arg(long)]
    agent: Option<String>,
    /// Your own data. VALUE is JSON if it parses, and otherwise a string. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = metadata::entry)]
    metadata: Vec<JsonObject>,
}

impl Add {
    pub fn run(self, app: &App) -> Result<()> {
        let text = input::words_or_stdin(&self.text, app.limits().text_bytes, "text_bytes")?;
        let mut message = NewMessage::new(&self.user, text).conversation(&self.conversation);
        message.time = self.time;
        message.expires_at = self.expires;
        message.id = self.id;
        message.role = self.role;
        message.name = self.name;
        message.agent = self.agent;
        message.metadata = metadata::merged(&self.metadata);

        let memory = app.open()?;
        let id = memory.add([message])?.concat();
        app.console.print(&printable(&id))?;
        // Do not fail from here on, or the caller would retry and duplicate the message.
        app.settle(&memory, &self.user);
        let stored = [MessageId::new(self.conversation, &id)];
        let outcome = memory.outcomes(&self.user, &stored).unwrap_or_default().pop();
        let mut report = json!({ "ids": [id], "facts": outcome.as_ref().map(|it| it.facts) });
        match outcome {
            Some(Outcome { error: Some(_), .. }) => report["failed"] = json!([id]),
            Some(Outcome { pending: true, facts: 0, .. }) => report["pending"] = json!([id]),
            Some(Outcome { facts, .. }) => {
                app.console.info(&format!("It gave {}.", counted(facts, "fact")));
            }
            None => {}
        }
        app.console.result(&report, String::new)
    }
}
