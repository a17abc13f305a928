//! `remanent export`.

use remanent_api::Result;

use crate::app::App;
use crate::console::JsonOut;

const EXAMPLES: &str = "\
Examples:
  remanent export > everything.jsonl
  remanent export --user ana | gzip > ana.jsonl.gz
  remanent --store old.db export | remanent --store new.db import -";

/// Print everything as JSON lines, which `import` reads back
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// Only this user's memory
    #[arg(long, short)]
    user: Option<String>,
}

impl Export {
    pub fn run(self, app: &App) -> Result<()> {
        let memory = app.open_existing()?;
        let mut output = JsonOut::new(std::io::stdout().lock());
        match memory.export(self.user.as_deref(), &mut output) {
            Ok(0) if !memory.is_scratch() => app.console.note(&match self.user {
                Some(user) => format!("user \"{user}\" has no messages"),
                None => "the store has no messages".into(),
            }),
            Err(error) if !output.pipe_closed() => return Err(error.into()),
            _ => {}
        }
        Ok(())
    }
}
