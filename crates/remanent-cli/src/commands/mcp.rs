//! `remanent mcp`.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use remanent::Memory;
use remanent_api::Result;
use remanent_server::{LogFormat, serve_mcp_on_stdio, start_logging};

use crate::app::App;

const EXAMPLES: &str = "\
Examples:
  remanent mcp --user ana
  claude mcp add remanent -- remanent mcp --user ana";

/// How long to wait at exit for queued jobs. The rest stay queued for the next process.
const EXIT_TIMEOUT: Duration = Duration::from_secs(10);

/// Give an MCP host one user's memory, over standard input and output
///
/// The host starts this command. `serve` has the same tools over HTTP, at /mcp.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Mcp {
    /// Whose memory the model has
    #[arg(long, short)]
    user: String,
}

impl Mcp {
    pub fn run(self, app: &App) -> Result<()> {
        if app.settings.ignored_a_file {
            app.console
                .note("`mcp` does not read remanent.toml in this folder: give --config to use it");
        }
        let memory = app.open_for_serving()?;
        start_logging(LogFormat::Text);
        if io::stdin().is_terminal() {
            app.console.note("waiting for an MCP host: put this command in the host's settings");
        }
        // Load the model in the background, because hosts time out a slow handshake.
        in_thread(&memory, |memory| drop(memory.embedding_model()));
        serve_mcp_on_stdio(&memory, &self.user, &app.settings.server)?;

        let settled = in_thread(&memory, move |memory| memory.settle(Some(&self.user)));
        match settled.recv_timeout(EXIT_TIMEOUT) {
            Ok(Ok(notices)) => app.console.notices(&notices),
            _ => app.console.note("all is stored, but some vectors or facts are still to come"),
        }
        Ok(())
    }
}

/// Runs `work` on a detached thread. It must be safe to abandon, or never to start.
fn in_thread<T: Send + 'static>(
    memory: &Memory,
    work: impl FnOnce(Memory) -> T + Send + 'static,
) -> mpsc::Receiver<T> {
    let (memory, (report, done)) = (memory.clone(), mpsc::channel());
    let _ = thread::Builder::new().spawn(move || report.send(work(memory)));
    done
}
