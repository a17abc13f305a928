//! `remanent recall`.

use remanent::{HitKind, JsonObject, MessageId, Query, Recalled, Role, Time};
use remanent_api::Result;

use crate::app::App;
use crate::args::{metadata, named, time};
use crate::console::hits;
use crate::console::text::printable;
use crate::input;

const EXAMPLES: &str = "\
Examples:
  remanent recall --user ana \"Where did I leave the spare key?\"
  remanent recall --user ana --deep --explain \"What did I cook last week?\"
  remanent recall --user ana --as-of 2024-03-01 --role user \"Where do I live?\"
  remanent recall --user ana --context --max-tokens 500 \"Suggest a dinner\"

Each hit starts with its relevance, from 0 to 1. Times are local unless they have a zone.";

/// Find the messages and facts that answer a question, best first
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Recall {
    /// The question, or - to read it from standard input
    #[arg(required = true)]
    query: Vec<String>,
    /// Whose memory to search
    #[arg(long, short)]
    user: String,
    /// How many hits at most [default: 10]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    /// When it is asked, which "last week" is counted from [default: --as-of, or the present]
    #[arg(long, value_name = "TIME", value_parser = time::earliest)]
    now: Option<Time>,
    /// Answer as of this time, or of the end of this day
    #[arg(long, value_name = "TIME", value_parser = time::latest)]
    as_of: Option<Time>,
    /// Rerank the best candidates with a cross-encoder: slower, and English only
    #[arg(long)]
    deep: bool,
    /// Show the signals that contribute most to each hit's score
    #[arg(long)]
    explain: bool,
    /// Show keys, passwords and card numbers, which are otherwise masked
    #[arg(long)]
    reveal_secrets: bool,
    /// Print only the block for a prompt, which is empty when nothing is relevant
    #[arg(long)]
    context: bool,
    /// The context block's token limit [default: 1500]
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// Leave out hits of lower relevance, from 0 to 1 [default: 0]
    #[arg(long, value_name = "R")]
    min_relevance: Option<f32>,
    #[command(flatten)]
    filters: Filters,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
struct Filters {
    /// Only hits of the kind message, fact or insight. May be repeated
    #[arg(long, value_delimiter = ',', value_parser = named::variant::<HitKind>)]
    kind: Vec<HitKind>,
    /// Only this conversation. May be repeated
    #[arg(long, value_name = "ID")]
    conversation: Vec<String>,
    /// Only this agent's messages. May be repeated
    #[arg(long)]
    agent: Vec<String>,
    /// Only user, assistant, system or tool messages. May be repeated
    #[arg(long)]
    role: Vec<Role>,
    /// Only what was said from this time, or from the start of this day
    #[arg(long, value_name = "TIME", value_parser = time::earliest)]
    since: Option<Time>,
    /// Only what was said up to this time, or to the end of this day
    #[arg(long, value_name = "TIME", value_parser = time::latest)]
    until: Option<Time>,
    /// Only messages with this entry. VALUE is JSON if it parses. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = metadata::entry)]
    metadata: Vec<JsonObject>,
    /// Leave this message out. May be repeated
    #[arg(long, num_args = 2, value_names = ["CONVERSATION", "ID"])]
    exclude: Vec<String>,
}

impl Recall {
    pub fn run(self, app: &App) -> Result<()> {
        let limit = app.limits().query_bytes;
        let text = input::words_or_stdin(&self.query, limit, "query_bytes")?;
        let mut query = Query::new(self.user, text).deep(self.deep).explain(self.explain);
        query.limit = self.limit.unwrap_or(query.limit.min(app.limits().page_size));
        query.reveal_secrets = self.reveal_secrets;
        query.now = self.now;
        query.as_of = self.as_of;
        query.max_tokens = self.max_tokens.unwrap_or(query.max_tokens);
        query.min_relevance = self.min_relevance.unwrap_or(query.min_relevance);
        self.filters.apply(&mut query);

        let memory = app.open_existing()?;
        let recalled = memory.recall(&query)?;
        if !memory.is_scratch() {
            app.console.notices(&recalled.notices);
        }
        app.console.result(&recalled, || {
            if self.context {
                return recalled.context.lines().map(printable).collect::<Vec<_>>().join("\n");
            }
            if recalled.hits.is_empty() {
                app.console.note("nothing was found");
            }
            listing(&recalled)
        })
    }
}

impl Filters {
    fn apply(self, query: &mut Query) {
        query.kinds = self.kind;
        query.conversations = self.conversation;
        query.agents = self.agent;
        query.roles = self.role;
        query.since = self.since;
        query.until = self.until;
        query.metadata = metadata::merged(&self.metadata);
        let pairs = self.exclude.as_chunks().0.iter().cloned();
        query.exclude = pairs.map(|[conversation, id]| MessageId::new(conversation, id)).collect();
    }
}

fn listing(recalled: &Recalled) -> String {
    recalled.hits.iter().map(|hit| hits::describe(hit, 0)).collect::<Vec<_>>().join("\n\n")
}
