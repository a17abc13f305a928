//! `remanent forget`.

use clap::ArgGroup;
use remanent::{Forget as What, Forgotten, RecordId, Time};
use remanent_api::Result;

use crate::app::App;
use crate::args::time;
use crate::console::text::{counted, printable};

const EXAMPLES: &str = "\
Examples:
  remanent forget --user ana --conversation trip --message m7
  remanent forget --user ana --conversation trip
  remanent forget --user ana --fact FACT_ID --dry-run
  remanent forget --user ana --text Biktarvy
  remanent forget --user ana --before 2024-01-01
  remanent forget --user ana --all

`remanent recall` and `remanent facts` show the ids.";

/// How many records of each list are named. `--json` has more.
const NAMED: usize = 10;

/// Erase a message, a conversation, a fact, a string, what is old or a user, for good
///
/// It does not ask first. What was derived from it goes too, and replies and notes that repeat it
/// are redacted. Records that may still hold it are listed. Importing it again does not bring it
/// back, unless with --revive.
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
    #[arg(long, value_name = "ID", requires = "conversation")]
    #[arg(conflicts_with_all = ["all", "fact", "before", "text"])]
    message: Option<String>,
    /// Erase this fact, and the words that it came from
    #[arg(long, value_name = "ID", group = "what")]
    fact: Option<String>,
    /// Erase what was said before this time
    #[arg(long, value_name = "TIME", group = "what", value_parser = time::earliest)]
    before: Option<Time>,
    /// Redact this string in all of the user's records
    #[arg(long, group = "what", allow_hyphen_values = true)]
    text: Option<String>,
    /// Erase everything about the user
    #[arg(long, group = "what")]
    all: bool,
    /// Say what would be erased, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Forget {
    pub fn run(self, app: &App) -> Result<()> {
        let (what, absent) = self.target();
        let memory = app.open_existing()?;
        let forgotten = match self.dry_run {
            true => memory.forget_dry_run(&self.user, what)?,
            false => memory.forget(&self.user, what)?,
        };
        let changes = self.changes(&forgotten);
        app.console.result(&forgotten, || {
            let nothing = format!("Nothing matched: user \"{}\" has no {absent}.", self.user);
            let lines = [changes.clone().unwrap_or(nothing)].into_iter().chain(left(&forgotten));
            Vec::from_iter(lines.map(|line| printable(&line))).join("\n")
        })?;
        if forgotten.search_pending {
            app.console.note(
                "the store's search index was not reached, and still has their vectors and digests: \
                 the next write that reaches it deletes them, and `remanent doctor` says where it is",
            );
        }
        if changes.is_some() && !self.dry_run {
            app.settle(&memory, &self.user);
        }
        Ok(())
    }

    /// What to erase, and what to call it if there is none.
    fn target(&self) -> (What<'_>, String) {
        match self {
            Self { conversation: Some(conversation), message: Some(id), .. } => (
                What::Message { conversation, id },
                format!("message \"{id}\" in conversation \"{conversation}\""),
            ),
            Self { conversation: Some(id), .. } => {
                (What::Conversation(id), format!("conversation \"{id}\""))
            }
            Self { fact: Some(id), .. } => (What::Fact(id), format!("fact \"{id}\"")),
            Self { before: Some(time), .. } => {
                (What::Before(*time), format!("messages before {time}"))
            }
            Self { text: Some(text), .. } => (What::Text(text), "record with that text".into()),
            _ => (What::All, "messages".into()),
        }
    }

    fn changes(&self, forgotten: &Forgotten) -> Option<String> {
        let counts = [(forgotten.messages, "message"), (forgotten.facts, "fact")];
        let erased = counts.iter().filter(|(count, _)| *count > 0);
        let erased: Vec<_> = erased.map(|&(count, noun)| counted(count, noun)).collect();
        let [erase, redact] =
            if self.dry_run { ["Would erase", "Would redact"] } else { ["Erased", "Redacted"] };
        let redacted = forgotten.redacted.len() as u64;
        let sentences = [
            (!erased.is_empty()).then(|| format!("{erase} {}.", erased.join(" and "))),
            (redacted > 0).then(|| format!("{redact} {}.", counted(redacted, "record"))),
        ];
        sentences.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
    }
}

/// Lines about the records that may still hold what was forgotten.
fn left(forgotten: &Forgotten) -> Vec<String> {
    let (copies, mut lines) = (&forgotten.possible_copies, Vec::new());
    if !copies.is_empty() {
        lines.push("Possible copies are left, which --text can redact:".into());
        lines.extend(copies.iter().take(NAMED).map(named));
        lines.extend((copies.len() > NAMED).then(|| "  and more, which --json lists".into()));
    }
    if !forgotten.exposed.is_empty() {
        let exposed = counted(forgotten.exposed.len() as u64, "record");
        lines.push(format!("{exposed} written after it may still say it: --json lists them."));
    }
    lines
}

fn named(record: &RecordId) -> String {
    let kind = serde_json::to_value(record.kind).unwrap_or_default();
    let kind = kind.as_str().unwrap_or_default().replace('_', " ");
    match record.conversation.as_ref().or(record.collection.as_ref()) {
        Some(parent) => format!("  {kind} {} in {parent}", record.id),
        None => format!("  {kind} {}", record.id),
    }
}
