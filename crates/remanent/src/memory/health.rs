//! Health checks of the store and the models.

use remanent_store::{Finding, Store};
use serde::Serialize;

use super::Memory;
use crate::inference::Model;
use crate::model::{Notice, Result, counted};
use crate::pipeline::Pipeline;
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
    /// What was found and, if anything is wrong, what to do.
    pub detail: String,
}

#[derive(Default)]
struct Counts {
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
        let Pipeline { db, models, indexes, .. } = &self.pipeline;
        db.access.require_whole_tenant("check the store")?;
        let mut checks = Vec::new();
        for Finding { healthy, warning, detail } in db.diagnose()? {
            checks.push(Check { subject: "store".into(), healthy, warning, detail });
        }
        let mut note = |subject: &str, healthy, detail| {
            checks.push(Check { subject: subject.into(), healthy, warning: false, detail });
        };
        // Before loading, which would download a damaged model again and so hide a failing disk.
        let [embedder_damage, reranker_damage] = models.damage();
        reranker_damage.into_iter().for_each(|damage| note("model", false, damage.to_string()));
        let model = embedder_damage.map_or_else(|| models.refreshed_model(), Err);
        let counts = self.counts(model.as_ref().ok().copied())?;
        let (messages, users) =
            (counted(counts.messages, "message"), counted(counts.users, "user"));
        note("messages", true, format!("{messages} of {users}"));
        let unreadable = |count, noun| {
            format!("{} cannot be read: restore the store from a backup", counted(count, noun))
        };
        if counts.damaged > 0 {
            note("messages", false, unreadable(counts.damaged, "message"));
        }
        let reader = if self.pipeline.config().llm.is_some() { "by an LLM" } else { "locally" };
        let (facts, unread) =
            (counted(counts.facts, "fact"), counted(counts.unconsolidated, "message"));
        let detail = format!("{facts} and insights, with {unread} still to be read {reader}");
        note("facts", true, detail);
        if self.pipeline.config().facts
            && let Err(cause) = models.fact_model()
        {
            let detail = format!("only the plainest English sentences give facts: {cause}");
            note("facts", !models.lacks_fact_model(), detail);
        }
        if counts.damaged_facts > 0 {
            note("facts", false, unreadable(counts.damaged_facts, "fact"));
        }
        if let Some(cause) = &counts.last_failure {
            let failed = counted(counts.failed, "queued item");
            note("work", false, format!("{failed} failed, and will be tried again: {cause}"));
        }
        let fingerprint = model.as_ref().ok().map(|model| model.fingerprint());
        for (healthy, detail) in
            indexes.check_search(fingerprint, self.pipeline.config().search.distance)?
        {
            note("search", healthy, detail);
        }
        let info = match model {
            Ok(model) => model.info(),
            Err(cause) => {
                let wanted = !models.is_keywords_only();
                note("model", !wanted, Notice::keywords_only(cause).message);
                return Ok(checks);
            }
        };
        let instructions = remanent_models::instruction_set();
        let detail =
            format!("{}, {} dimensions, int8 on {instructions}", info.name, info.dimensions);
        note("model", true, detail);
        for (count, state) in
            [(counts.foreign, "embedded by another model"), (counts.waiting, "not yet embedded")]
        {
            if count > 0 {
                let messages = counted(count, "message");
                note("vectors", false, format!("{messages} {state}: run `remanent reindex`"));
            }
        }
        if counts.foreign + counts.waiting == 0 {
            note("vectors", true, "every message is embedded by this model".into());
        }
        Ok(checks)
    }

    fn counts(&self, model: Option<&Model>) -> Result<Counts> {
        let (db, mut counts) = (self.db(), Counts::default());
        db.for_each_user(None, |user| {
            counts.users += 1;
            counts.waiting += db.count(user, UNEMBEDDED)?;
            counts.unconsolidated += db.count(user, UNCONSOLIDATED)?;
            db.for_each(user, MESSAGES, |record| {
                counts.messages += 1;
                counts.damaged += u64::from(storage::decode_message(user, record).is_err());
                Ok(())
            })?;
            db.for_each(user, FACTS, |record| {
                counts.facts += 1;
                counts.damaged_facts += u64::from(StoredFact::decode(&record.value).is_err());
                Ok(())
            })?;
            for queue in [DUE, UNEMBEDDED_FACTS, UNEMBEDDED, UNCONSOLIDATED] {
                db.for_each(user, queue, |record| {
                    if let Some(error) = Retry::decode(&record.value).error {
                        (counts.failed, counts.last_failure) = (counts.failed + 1, Some(error));
                    }
                    Ok(())
                })?;
            }
            let Some(fingerprint) = model.map(Model::fingerprint) else {
                return Ok(());
            };
            db.for_each(user, VECTORS, |record| {
                counts.foreign +=
                    u64::from(storage::decode_vectors(&record.value, fingerprint).is_none());
                Ok(())
            })
        })?;
        Ok(counts)
    }
}
