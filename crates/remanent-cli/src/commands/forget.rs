//! `remanent forget`.

use clap::ArgGroup;
use remanent::Forget as What;
use remanent_api::Result;

use crate::app::App;
use crate::console::text::{counted, printable};

const EXAMPLES: &str = "\
Examples:
  remanent forget --user ana --conversation trip --message m7
  remanent forget --user ana --conversation trip
  remanent forget --user ana --fact FACT_ID
  remanent forget --user ana --all

`remanent recall` and `remanent facts` show the ids.";

/// Erase a message, a conversation, a fact or a user, at once and for good
///
/// Afterwards the words are in no index, no export and no byte of the store's files. It does not
/// ask first. A message takes with it the facts that only it supported, and a fact's words are
/// blanked in the messages that it came from.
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
    #[arg(long, value_name = "ID", requires = "conversation", conflicts_with_all = ["all", "fact"])]
    message: Option<String>,
    /// Erase this fact, and the words that it came from
    #[arg(long, value_name = "ID", group = "what")]
    fact: Option<String>,
    /// Erase everything about the user
    #[arg(long, group = "what")]
    all: bool,
}

impl Forget {
    pub fn run(self, app: &App) -> Result<()> {
        let (what, absent) = match (&self.conversation, &self.message) {
            (Some(conversation), Some(id)) => (
                What::Message { conversation, id },
                format!("message \"{id}\" in conversation \"{conversation}\""),
            ),
            (Some(id), None) => (What::Conversation(id), format!("conversation \"{id}\"")),
            (None, _) => match &self.fact {
                Some(id) => (What::Fact(id), format!("fact \"{id}\"")),
                None => (What::All, "messages".into()),
            },
        };
        let memory = app.open_existing()?;
        let forgotten = memory.forget(&self.user, what)?;
        let counts = [(forgotten.messages, "message"), (forgotten.facts, "fact")];
        let erased = counts.iter().filter(|(count, _)| *count > 0);
        let erased: Vec<_> = erased.map(|&(count, noun)| counted(count, noun)).collect();
        app.console.result(&forgotten, || match erased.len() {
            0 => printable(&format!("Nothing matched: user \"{}\" has no {absent}.", self.user)),
            _ => format!("Erased {}.", erased.join(" and ")),
        })?;
        if forgotten.search_pending {
            app.console.note(
                "the store's search index was not reached, and still has their vectors and digests: \
                 the next write that reaches it deletes them, and `remanent doctor` says where it is",
            );
        }
        if !erased.is_empty() {
            app.settle(&memory, &self.user);
        }
        Ok(())
    }
}
