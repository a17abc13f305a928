//! `remanent completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use remanent_api::Result;

use crate::args::Cli;
use crate::console::Console;

const EXAMPLES: &str = "\
Examples:
  remanent completions bash > ~/.local/share/bash-completion/completions/remanent
  remanent completions zsh > ~/.zfunc/_remanent
  remanent completions fish > ~/.config/fish/completions/remanent.fish";

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self, console: &Console) -> Result<()> {
        // Write to a buffer, because the generator panics on a write error such as a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "remanent", &mut script);
        console.print_raw(&script)
    }
}
