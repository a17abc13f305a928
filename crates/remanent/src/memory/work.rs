//! Queued work, operations and maintenance.

use serde_json::Value;

use super::Memory;
use crate::compat::memoryscope::{Answer, Run};
use crate::inference::StepCost;
use crate::model::{MessageId, Notice, Result};
use crate::pipeline::{Outcome, Reindexed};

impl Memory {
    /// Finishes the work that follows a write, for one user or for all: vectors, facts, the profile
    /// and a search engine's index. It tries everything once, even what has failed lately, and
    /// removes expired conversations.
    ///
    /// What cannot be done now stays queued, and the notices say why. [`outcomes`](Self::outcomes)
    /// and [`unfinished`](Self::unfinished) name the messages.
    pub fn settle(&self, user: Option<&str>) -> Result<Vec<Notice>> {
        self.pipeline.settle(user)
    }

    /// Extracts facts from a user's messages again, such as with a better LLM, and settles. Without
    /// an LLM, it also removes the quoted facts and the supersessions that it no longer finds. What
    /// people have added, edited or restored is kept, and so are facts whose messages are gone.
    pub fn reconsolidate(&self, user: &str) -> Result<Vec<Notice>> {
        self.pipeline.reconsolidate(user)
    }

    /// The outcomes of some of a user's messages, in the same order. Unknown ones are left out.
    pub fn outcomes(&self, user: &str, messages: &[MessageId]) -> Result<Vec<Outcome>> {
        self.pipeline.outcomes(user, messages)
    }

    /// Up to a page of the messages that wait for vectors or facts, and of the background
    /// operations that have failed, of one user or of all.
    pub fn unfinished(&self, user: Option<&str>) -> Result<Vec<Outcome>> {
        self.pipeline.unfinished(user)
    }

    /// Moves the whole store, for every tenant, to the model in use: it embeds each text that lacks
    /// that model's vectors, and resolves dates again. A search engine's index is rebuilt.
    ///
    /// Recall works meanwhile. If it is interrupted, running it again embeds only what is left.
    pub fn reindex(&self) -> Result<Reindexed> {
        self.pipeline.reindex()
    }

    /// Runs an operation for a user, with `arguments` as a JSON object or null.
    ///
    /// The stock workers read `query`, `timestamp`, `memory_id` and `conversation`, and filter by a
    /// `subject` or an `agent` if one is given.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let memory = remanent::Options::new().model("none").open(folder.path().join("memory.db"))?;
    /// use serde_json::json;
    ///
    /// memory.run_operation("ana", "add_memory", json!({ "query": "Keeps bees" }))?;
    /// let answer = memory.run_operation("ana", "retrieve_memory", json!({ "query": "my bees" }))?;
    /// assert!(answer.result.as_str().unwrap().ends_with("Keeps bees"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_operation(&self, user: &str, name: &str, arguments: Value) -> Result<Answer> {
        self.then_wake(self.service().run_operation(user, name, arguments))
    }

    /// Each operation's name and description.
    pub fn operations(&self) -> impl Iterator<Item = (&str, &str)> {
        self.workflows.iter().map(|plan| (&*plan.name, &*plan.description))
    }

    /// Deletes the store's index from the search engine, and the store's record of where it
    /// is. Nothing is lost: the next use of a search engine, in any cluster, makes another.
    pub fn remove_search_index(&self) -> Result<()> {
        self.db().access.require_admin("remove the search index")?;
        self.pipeline.indexes.remove_search_index()
    }

    /// Discards the store's record of its index, and any pending erasures for it. Use it if the
    /// cluster no longer exists, or in a copy of a store. The store can then no longer erase what
    /// the cluster still has.
    pub fn abandon_search_index(&self) -> Result<()> {
        self.db().access.require_admin("abandon the search index")?;
        self.pipeline.indexes.abandon_search_index()
    }

    /// Calls, tokens and time for each step that has run in this process, for all tenants.
    pub fn costs(&self) -> Vec<StepCost> {
        self.pipeline.models.llms.monitor.totals()
    }
}

impl Run<'_> {
    /// The memory, as the run's tenant sees it.
    pub fn memory(&self) -> &Memory {
        let new = || Memory::new(self.attempt.pipeline.clone(), self.workflows.clone(), None);
        self.handle.get_or_init(|| Box::new(new())).downcast_ref().expect("only this sets it")
    }
}
