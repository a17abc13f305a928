//! Looks the store and the models over.

use remanent_store::{Finding, KeyRange};
use serde::Serialize;

use crate::inference::Model;
use crate::memory::Memory;
use crate::model::{Notice, Result, counted};
use crate::storage::{
    self, DUE, FACTS, MESSAGES, Retry, StoredFact, UNCONSOLIDATED, UNEMBEDDED, UNEMBEDDED_FACTS,
    VECTORS,
};

/// One thing that [`Memory::check`] looked at.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What it is about: `store`, `messages`, `facts`, `work`, `search`, `model` or `vectors`.
    pub subject: String,
    /// False when someone should act on it.
    pub healthy: bool,
    /// True for a risk that an operator may choose to take. It is still `healthy`.
    pub warning: bool,
    /// What was seen and, if anything is amiss, what to do.
    pub detail: String,
}

#[derive(Default)]
struct Census {
    users: u64,
    messages: u64,
    damaged: u64,
    waiting: u64,
    foreign: u64,
    facts: u64,
    damaged_facts: u64,
    unconsolidated: u64,
    failed: u64,
    last_failure: Option<String>,
}

impl Memory {
    /// Checks the whole store, for every tenant, and loads the embedding model. It reads everything.
    pub fn check(&self) -> Result<Vec<Check>> {
        self.require_whole_tenant("check the store")?;
        let mut checks = Vec::new();
        for Finding { healthy, warning, detail } in self.engine.store.diagnose()? {
            checks.push(Check { subject: "store".into(), healthy, warning, detail });
        }
        let mut note = |subject: &str, healthy, detail| {
            checks.push(Check { subject: subject.into(), healthy, warning: false, detail });
        };
        let model = self.engine.model();
        let census = self.census(model.as_ref().ok().copied())?;
        note(
            "messages",
            true,
            format!("{} of {}", counted(census.messages, "message"), counted(census.users, "user")),
        );
        if census.damaged > 0 {
            let damaged = counted(census.damaged, "message");
            note(
                "messages",
                false,
                format!("{damaged} cannot be read: restore the store from a backup"),
            );
        }
        let reader = if self.engine.options.config.llm.is_some() { "by an LLM" } else { "locally" };
        let (facts, unread) =
            (counted(census.facts, "fact"), counted(census.unconsolidated, "message"));
        note(
            "facts",
            true,
            format!("{facts} and insights, with {unread} still to be read {reader}"),
        );
        if census.damaged_facts > 0 {
            let damaged = counted(census.damaged_facts, "fact");
            note(
                "facts",
                false,
                format!("{damaged} cannot be read: restore the store from a backup"),
            );
        }
        if let Some(cause) = &census.last_failure {
            let failed = counted(census.failed, "queued item");
            note("work", false, format!("{failed} failed, and will be tried again: {cause}"));
        }
        let fingerprint = model.as_ref().ok().map(|model| model.info().fingerprint);
        for (healthy, detail) in self.engine.check_search(fingerprint)? {
            note("search", healthy, detail);
        }
        let info = match model {
            Ok(model) => model.info(),
            Err(cause) => {
                let wanted = !self.engine.is_without_model();
                note("model", !wanted, Notice::keywords_only(cause).message);
                return Ok(checks);
            }
        };
        let instructions = remanent_models::instruction_set();
        note(
            "model",
            true,
            format!("{}, {} dimensions, int8 on {instructions}", info.name, info.dimensions),
        );
        for (count, state) in
            [(census.foreign, "embedded by another model"), (census.waiting, "not yet embedded")]
        {
            if count > 0 {
                note(
                    "vectors",
                    false,
                    format!("{} {state}: run `remanent reindex`", counted(count, "message")),
                );
            }
        }
        if census.foreign + census.waiting == 0 {
            note("vectors", true, "every message is embedded by this model".into());
        }
        Ok(checks)
    }

    fn census(&self, model: Option<&Model>) -> Result<Census> {
        let store = &*self.engine.store;
        let mut census = Census::default();
        self.engine.for_each_user(None, |user| {
            census.users += 1;
            census.waiting += store.count(user, UNEMBEDDED)?;
            storage::for_each_page(store, user, MESSAGES, KeyRange::default(), |records| {
                census.messages += records.len() as u64;
                census.damaged += records
                    .iter()
                    .filter(|record| storage::decode_message(user, record).is_err())
                    .count() as u64;
                Ok(())
            })?;
            census.unconsolidated += store.count(user, UNCONSOLIDATED)?;
            storage::for_each_page(store, user, FACTS, KeyRange::default(), |records| {
                census.facts += records.len() as u64;
                let damaged = records.iter().filter(|it| StoredFact::decode(&it.value).is_err());
                census.damaged_facts += damaged.count() as u64;
                Ok(())
            })?;
            for queue in [DUE, UNEMBEDDED_FACTS, UNEMBEDDED, UNCONSOLIDATED] {
                storage::for_each_page(store, user, queue, KeyRange::default(), |records| {
                    for error in records.iter().filter_map(|it| Retry::decode(&it.value).error) {
                        (census.failed, census.last_failure) = (census.failed + 1, Some(error));
                    }
                    Ok(())
                })?;
            }
            let Some(fingerprint) = model.map(|model| model.info().fingerprint) else {
                return Ok(());
            };
            storage::for_each_page(store, user, VECTORS, KeyRange::default(), |records| {
                let foreign = records
                    .iter()
                    .filter(|record| storage::decode_vectors(&record.value, fingerprint).is_none());
                census.foreign += foreign.count() as u64;
                Ok(())
            })
        })?;
        Ok(census)
    }
}
