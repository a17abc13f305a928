//! `remanent serve`.

use std::io::{self, BufRead, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use remanent::{ErrorKind, internal};
use remanent_api::{Error, Result};
use remanent_server::{LogFormat, Server, start_logging};
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::demo;
use crate::app::App;
use crate::args::named;

const EXAMPLES: &str = "\
Examples:
  remanent serve --demo
  remanent serve
  remanent keys create --name my-app
  remanent serve --listen 0.0.0.0:7432";

/// A shorter secret could be guessed.
const MIN_SECRET_LENGTH: usize = 24;

/// Serve the HTTP API, MCP, the chat proxy and the console
///
/// Until a key is made it serves only this machine, and needs none.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    /// The address. Port 0 takes any that is free [env: REMANENT_LISTEN] [default: 127.0.0.1:7432]
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    /// Serve a bundled sample from a scratch store. Your own store is not touched
    #[arg(long)]
    demo: bool,
    /// text, json or off [default: text on a terminal, and otherwise json]
    #[arg(long, value_name = "FORMAT", value_parser = named::variant::<LogFormat>)]
    log: Option<LogFormat>,
    /// Serve one parent process: accept only the secret on the first line of standard input, on a
    /// free port of loopback, and stop when standard input closes
    #[arg(long, conflicts_with = "listen")]
    private: bool,
    /// Only open the store, creating it if need be, and exit: it fails if a server could not
    #[arg(long, conflicts_with_all = ["private", "demo"])]
    check: bool,
}

impl Serve {
    pub fn run(self, app: &App) -> Result<()> {
        if self.check {
            app.open()?;
            return app.console.result(&json!({}), || "The store opens.".into());
        }
        let mut settings = app.settings.server.clone();
        let private = self.private.then(|| "127.0.0.1:0".into());
        settings.listen = private.or(self.listen).unwrap_or(settings.listen);
        let secret = self.private.then(read_secret).transpose()?;

        let memory = if self.demo { demo::open_sample(app)? } else { app.open_for_serving()? };
        let mut server = Server::bind(memory.clone(), settings)?;
        if let Some(secret) = secret {
            server = server.private(&secret);
            stop_with_parent(server.stopper())?;
        } else {
            // Load the model now, so that the first recall does not wait for it. A download
            // goes on while the server runs.
            match internal::model_change(&internal::without_waiting(&memory)) {
                Ok(change) => app.console.notices(change.as_slice()),
                Err(cause) if cause.kind() == ErrorKind::Unavailable => {
                    app.console.note(&cause.to_string())
                }
                Err(cause) => app.console.note(&format!("recall uses keywords only: {cause}")),
            }
        }
        stop_on_signal(server.stopper(), !self.private)?;

        let usual = if io::stderr().is_terminal() { LogFormat::Text } else { LogFormat::Json };
        start_logging(self.log.unwrap_or(usual));
        let url = format!("http://{}", server.address());
        app.console.result(&json!({ "url": url }), || format!("Serving at {url}"))?;
        server.run()
    }
}

fn read_secret() -> Result<String> {
    let line = io::stdin().lock().lines().next().transpose();
    let line = line.map_err(|cause| Error::io("read standard input", cause))?.unwrap_or_default();
    Some(line.trim().to_owned()).filter(|secret| secret.len() >= MIN_SECRET_LENGTH).ok_or_else(|| {
        Error::invalid(format!(
            "--private needs a secret of at least {MIN_SECRET_LENGTH} characters on standard input"
        ))
    })
}

/// Calls `stop` when standard input closes, which happens however the parent exits.
fn stop_with_parent(stop: impl Fn() + Send + 'static) -> Result<()> {
    let wait = move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        stop();
    };
    std::thread::Builder::new().spawn(wait).map(drop).map_err(|it| Error::io("start a thread", it))
}

/// The first signal begins the shutdown, and a second ends the process. A private server ignores
/// SIGINT: Ctrl-C reaches it too, but its parent may still have writes to make.
fn stop_on_signal(stop: impl Fn() + Send + 'static, stops_on_sigint: bool) -> Result<()> {
    let failed = |cause| Error::io("listen for signals", cause);
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        if signal == SIGINT && !stops_on_sigint {
            flag::register(signal, Arc::default()).map_err(failed)?;
            continue;
        }
        flag::register_conditional_default(signal, Arc::clone(&is_signalled)).map_err(failed)?;
        flag::register(signal, Arc::clone(&is_signalled)).map_err(failed)?;
    }
    let wait = move || {
        while !is_signalled.load(Ordering::Relaxed) {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        stop();
    };
    std::thread::Builder::new().spawn(wait).map(drop).map_err(failed)
}
