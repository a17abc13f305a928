//! `remanent chat`.

mod keyboard;
mod line;
mod memoryscope_args;
mod session;
mod show;

use remanent_api::Result;

use self::keyboard::Keyboard;
use self::memoryscope_args::MemoryScopeArgs;
use self::session::Session;
use crate::app::App;
use crate::args::Global;
use crate::console::Console;

const EXAMPLES: &str = "\
Examples:
  remanent chat --user ana --llm qwen3 --llm-url http://localhost:11434/v1
  remanent chat --config_path=memoryscope.yaml --human_name=Ana
  echo '/retrieve_memory query=Where do I live?' | remanent chat --user ana

In the chat, /help lists the commands. --help lists MemoryScope's arguments too.";

/// Chat with an LLM that has memory, and run operations on that memory
///
/// Facts are extracted in the background. Without an LLM, what you type is stored but not answered.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Chat {
    /// Whose memory to use [default: the setting human_name, or else user]
    #[arg(long, short)]
    user: Option<String>,
    /// Where the turns are stored, and history is read
    #[arg(long, value_name = "ID", default_value = "chat")]
    conversation: String,
    /// What the user is called
    #[arg(long)]
    name: Option<String>,
    /// Use only this agent's memories
    #[arg(long)]
    agent: Option<String>,
    /// Replace the default system prompt
    #[arg(long, value_name = "TEXT")]
    system_prompt: Option<String>,
    #[command(flatten)]
    memoryscope_args: MemoryScopeArgs,
}

impl Chat {
    pub fn run(self, mut flags: Global, console: &Console) -> Result<()> {
        flags.config = self.memoryscope_args.config_path.or(flags.config);
        let mut app = App::new(flags, console)?;
        let config = &mut app.settings.library.config;
        console.notices(&config.apply_memoryscope_arguments(&self.memoryscope_args.arguments)?);

        let user = self.user.or_else(|| config.human_name.clone());
        let mut turn = remanent::Chat::new(user.unwrap_or_else(|| "user".into()), "");
        (turn.conversation, turn.name) = (self.conversation, self.name);
        (turn.agent, turn.system_prompt) = (self.agent, self.system_prompt);
        let memory = app.open_with_background()?;
        // Validate the user id once, before reading any input.
        memory.outcomes(&turn.user, &[])?;
        Session::new(&app, &memory, turn, Keyboard::new()?).run()
    }
}
