//! `remanent keys`.

use remanent::internal::{self, Key};
use remanent_api::Result;
use serde_json::json;

use crate::app::App;
use crate::console::text::printable;

const EXAMPLES: &str = "\
Examples:
  remanent keys create --name my-app
  remanent keys create --tenant acme --user ana --read-only
  remanent keys list
  remanent keys revoke KEY_ID";

/// Make, list and revoke the keys that the server accepts
///
/// Once a key has been made, every server on the store needs one with each request.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Keys {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a key to one tenant, and print its secret, which cannot be shown again
    Create {
        /// What it is for
        #[arg(long, default_value = "", hide_default_value = true)]
        name: String,
        /// Limit it to this user
        #[arg(long, short)]
        user: Option<String>,
        /// Allow only reads
        #[arg(long)]
        read_only: bool,
    },
    /// List every tenant's keys, without their secrets
    List,
    /// Stop a key from working, at once
    Revoke {
        /// Its id, as `list` shows it
        id: String,
    },
}

impl Keys {
    pub fn run(self, app: &App) -> Result<()> {
        let console = app.console;
        match self.action {
            Action::Create { name, user, read_only } => {
                let memory = app.open()?;
                let limited = user.map(|user| memory.only_user(&user)).transpose()?;
                let (key, secret) =
                    internal::keys(limited.as_ref().unwrap_or(&memory)).create(&name, read_only)?;
                let mut shown = json!(key);
                shown["secret"] = secret.clone().into();
                console.result(&shown, || secret)?;
                let key = describe(&key);
                console.info(&format!("{key}. Keep the secret: it cannot be shown again."));
            }
            Action::List => {
                let keys = internal::keys(&*app.open_existing()?).list()?;
                if keys.is_empty() {
                    console.info("There are no keys, so the server answers only this machine.");
                }
                let lines = || keys.iter().map(describe).collect::<Vec<_>>().join("\n");
                console.result(&json!({ "items": keys }), lines)?;
            }
            Action::Revoke { id } => {
                let key = internal::keys(&*app.open_existing()?).revoke(&id)?;
                console.result(&key, || describe(&key))?;
            }
        }
        Ok(())
    }
}

fn describe(key: &Key) -> String {
    let name = if key.name.is_empty() { String::new() } else { format!(" ({})", key.name) };
    let rights = if key.read_only { "reads" } else { "reads and writes" };
    let user = key.user.as_ref().map_or("every user".into(), |user| format!("user \"{user}\""));
    let state = match key.revoked_at {
        Some(time) => format!("revoked {:.10}", time.to_string()),
        None => format!("made {:.10}", key.created_at.to_string()),
    };
    printable(&format!("{}{name} {rights} {user} of tenant \"{}\", {state}", key.id, key.tenant))
}
