//! `remanent profile`.

use remanent::{Fact, internal};
use remanent_api::Result;

use crate::app::App;
use crate::console::style::{PLAIN, STRONG};
use crate::console::text::paragraph;

const EXAMPLES: &str = "\
Examples:
  remanent profile --user ana

`remanent facts --kind insight` shows the same entries with their ids and sources.";

/// Show what is known about a user, in brief
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Profile {
    /// Whose memory
    #[arg(long, short)]
    user: String,
}

impl Profile {
    pub fn run(self, app: &App) -> Result<()> {
        let insights = app.open_existing()?.profile(&self.user)?;
        app.console.result(&internal::page(insights.iter().collect(), None), || {
            if insights.is_empty() {
                app.console.note(&format!("user \"{}\" has no profile yet", self.user));
            }
            let people = insights.chunk_by(|a, b| (&a.subject, &a.agent) == (&b.subject, &b.agent));
            people.map(describe).collect::<Vec<_>>().join("\n\n")
        })
    }
}

fn describe(insights: &[Fact]) -> String {
    let heading = insights.first().map(|Fact { subject, agent, .. }| match agent {
        Some(agent) => paragraph(&format!("{subject}, as the agent {agent} knows them"), 0, STRONG),
        None => paragraph(subject, 0, STRONG),
    });
    let entries = insights.iter().map(|insight| paragraph(&insight.text, 2, PLAIN));
    heading.into_iter().chain(entries).collect::<Vec<_>>().join("\n")
}
