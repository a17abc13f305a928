//! The worker that writes, adds and deletes facts.

use std::fmt::Write;

use serde::Deserialize;

use super::{Instance, Step};
use crate::compat::memoryscope::run::ALL;
use crate::compat::memoryscope::{Flow, Run};
use crate::features::facts::{FactTransaction, NewFact};
use crate::model::{Error, Result};
use crate::recall::one_line;
use crate::storage::{FactKey, StoredFact};

/// The first line of its result.
pub(crate) const ACTIONS: &str = "[MEMORY ACTIONS]:";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct UpdateMemory {
    method: Method,
    /// The set that `from_memory_key` writes. Default: every change.
    memory_key: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Method {
    FromQuery,
    #[default]
    FromMemoryKey,
    DeleteMemory,
    DeleteAll,
}

impl Step for UpdateMemory {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        let lines = match self.method {
            Method::FromQuery => add(run)?,
            Method::FromMemoryKey => {
                let set = self.memory_key.as_deref().filter(|&set| set != ALL);
                run.attempt.store(set.map(|set| run.keys(set)).as_deref())?;
                actions(&*run.attempt.transaction()?)
            }
            Method::DeleteMemory => match (run.text("query")?, run.text("memory_id")?) {
                (Some(text), _) => delete(run, |_, fact| {
                    fact.text == text || run.config().secrets.mask(&fact.text) == text
                })?,
                (None, Some(id)) => delete(run, |key, _| id.parse() == Ok(key))?,
                (None, None) => {
                    return Err(Error::invalid("give a `query` or a `memory_id` to delete"));
                }
            },
            Method::DeleteAll => delete(run, |_, _| true)?,
        };
        run.set("result", format!("{ACTIONS}{lines}"));
        Ok(Flow::Continue)
    }
}

fn add(run: &Run<'_>) -> Result<String> {
    let text = run.text("query")?.ok_or_else(|| Error::invalid("give a `query` to remember"))?;
    let mut new = NewFact::new(run.user(), text).time(run.time()?);
    (new.subject, new.agent) = (run.text("subject")?, run.id("agent")?);
    run.attempt.pipeline.facts().check_fact(&new)?;
    let mut tx = run.attempt.transaction()?;
    tx.add_manual(&new)?;
    tx.stage(None);
    Ok(actions(&tx))
}

/// A line for each staged change.
fn actions(tx: &FactTransaction<'_>) -> String {
    let mut lines = String::new();
    let mut differences = tx.differences();
    differences
        .sort_by_key(|(_, [old, new])| new.as_ref().or(old.as_ref()).map(|it| it.first_position()));
    for action in ["new", "content_modified", "modified", "delete"] {
        for (_, versions) in &differences {
            let (done, fact) = match versions {
                [None, Some(new)] => ("new", new),
                [Some(old), Some(new)] if old.text != new.text => ("content_modified", new),
                [Some(_), Some(new)] => ("modified", new),
                [Some(old), None] => ("delete", old),
                [None, None] => continue,
            };
            if done == action {
                describe(&mut lines, action, fact, tx);
            }
        }
    }
    lines
}

/// Forgets every matching fact in scope, however many an earlier worker has retrieved.
fn delete(run: &Run<'_>, matches: impl Fn(FactKey, &StoredFact) -> bool) -> Result<String> {
    let (in_scope, mut lines) = (run.scope()?, String::new());
    let tx = FactTransaction::without_model(run.attempt.pipeline.facts(), run.attempt.user)?;
    let mut facts = tx.select(in_scope);
    facts.retain(|(key, fact)| matches(*key, fact));
    for (_, fact) in &facts {
        describe(&mut lines, "delete", fact, &tx);
    }
    if !facts.is_empty() {
        run.attempt.forget_now(&facts.iter().map(|it| it.0).collect::<Vec<_>>())?;
    }
    Ok(lines)
}

fn describe(lines: &mut String, action: &str, fact: &StoredFact, tx: &FactTransaction<'_>) {
    let (holds, text) = (fact.holds_at(tx.as_of()), tx.facts.db.secrets().mask(&fact.text));
    let (kind, status) =
        (super::retrieve::memory_type(fact), if holds { "valid" } else { "expired" });
    let _ = write!(lines, "\n{action} {kind}: {} ({status})", one_line(&text));
}
