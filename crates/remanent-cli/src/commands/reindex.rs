//! `remanent reindex`.

use std::collections::HashSet;
use std::process::ExitCode;

use remanent::FactQuery;
use remanent_api::{Error, Result};
use serde_json::json;

use super::facts::every_page;
use super::{is_finished, status};
use crate::app::App;
use crate::console::text::{counted, printable};

const EXAMPLES: &str = "\
Examples:
  remanent reindex
  remanent reindex --model paraphrase-multilingual-MiniLM-L12-v2
  remanent reindex --facts --user ana --llm qwen3 --llm-url http://localhost:11434/v1";

/// Embed the messages that lack vectors, move the store to another model, or extract facts again
///
/// The store records the model, so later commands need no --model. Recall works meanwhile, and an
/// interrupted run resumes where it stopped. With --search, that index is rebuilt too.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Reindex {
    /// Instead, extract facts from a user's messages again. What people added or edited is kept
    #[arg(long, requires = "user")]
    facts: bool,
    /// Whose messages to extract facts from
    #[arg(long, short, requires = "facts")]
    user: Option<String>,
    /// Instead, delete the store's index from the search engine, to leave it or move to another
    #[arg(long, conflicts_with = "facts")]
    remove_search_index: bool,
    /// Instead, give up the index of a search engine that no longer exists. Nothing is deleted from it
    #[arg(long, conflicts_with_all = ["facts", "remove_search_index"])]
    abandon_search_index: bool,
}

impl Reindex {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        if let Some(user) = self.user.filter(|_| self.facts) {
            return read_again(app, &user);
        }
        if self.remove_search_index || self.abandon_search_index {
            let memory = app.open_existing()?;
            match self.abandon_search_index {
                true => memory.abandon_search_index()?,
                false => memory.remove_search_index()?,
            }
            app.console
                .result(&json!({}), || "The store has no search engine's index now.".into())?;
            return Ok(ExitCode::SUCCESS);
        }
        let done = app.open_existing()?.reindex()?;
        app.console.notices(&done.notices);
        app.console.result(&done, || {
            let (model, messages) = (printable(&done.model), counted(done.messages, "message"));
            let indexed = done.indexed_users.map(|users| counted(users, "user"));
            let indexed = indexed
                .map_or(String::new(), |users| format!(" Rebuilt the search index for {users}."));
            format!("Embedded {} of {messages} with {model}.{indexed}", done.embedded)
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn read_again(app: &App, user: &str) -> Result<ExitCode> {
    if !app.settings.library.config.facts {
        return Err(Error::invalid(
            "facts are turned off, by --no-facts, REMANENT_FACTS or `facts`",
        ));
    }
    let memory = app.open_existing()?;
    let ids = || -> Result<HashSet<_>> {
        Ok(every_page(&memory, FactQuery::new(user).all(true))?
            .into_iter()
            .map(|it| it.id)
            .collect())
    };
    let before = ids()?;
    let notices = memory.reconsolidate(user)?;
    app.console.notices(&notices);
    let after = ids()?;
    let (facts, new) = (after.len(), after.difference(&before).count());
    let removed = before.difference(&after).count();
    let result = json!({ "facts": facts, "new": new, "removed": removed, "notices": notices });
    app.console.result(&result, || {
        let removed = if removed > 0 { format!(" and removed {removed}") } else { String::new() };
        format!("Found {}{removed}, which makes {facts} in all.", counted(new as u64, "new fact"))
    })?;
    Ok(status(is_finished(&notices)))
}
