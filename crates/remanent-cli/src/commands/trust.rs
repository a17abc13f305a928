//! `remanent trust`.

use std::path::PathBuf;

use remanent_api::{Error, Result};
use serde_json::json;

use crate::console::Console;
use crate::console::text::printable;
use crate::settings::{Approval, File, NAME, folder_of};

const EXAMPLES: &str = "\
Examples:
  remanent trust
  remanent trust ../app/remanent.toml
  remanent trust --remove";

/// Approve a remanent.toml that commands find in the current folder
///
/// Until then it may not name a server, a key or a path outside its folder, or override your file in
/// the config folder. Read it first: the servers that it names are sent your memories. Any change to
/// the file needs approval again.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Trust {
    /// The file, or its folder
    #[arg(default_value = NAME)]
    file: PathBuf,
    /// Withdraw the approval
    #[arg(long)]
    remove: bool,
}

impl Trust {
    pub fn run(self, console: &Console) -> Result<()> {
        let path = if self.file.is_dir() { self.file.join(NAME) } else { self.file };
        if !path.ends_with(NAME) {
            let cause = format!("only a {NAME} needs trust: any other file is named with --config");
            return Err(Error::invalid(cause));
        }
        let folder = folder_of(&path);
        let file = folder.join(NAME).display().to_string();
        if self.remove {
            Approval::withdraw(&folder)?;
            let result = json!({ "file": file, "trusted": false, "settings": [] });
            return console.result(&result, || format!("{} is not trusted.", printable(&file)));
        }
        let (_, approval) = File::read_found(&path)?;
        approval.grant()?;
        let result = json!({ "file": file, "trusted": true, "settings": approval.settings });
        console.result(&result, || {
            let settings = match &approval.settings[..] {
                [] => "nothing that needs it".into(),
                settings => settings.join(", "),
            };
            printable(&format!("Trusted {file}, which sets {settings}.")).to_string()
        })
    }
}
